//! Godot 3 as a peer: the same count of named, placed nodes.

use std::{fs, process::Command};

use crate::{Result, table::median};

const SCRIPT: &str = r#"extends SceneTree

func _init():
	var top = Node2D.new()
	for index in range(COUNT):
		var node = Node2D.new()
		node.name = "Entity %d" % index
		node.position = Vector2(index % 317 * 8.5, index / 317 * 4.25)
		# In groups, since Godot's time for the children of one node is not linear.
		var parent = top if index % 100 == 0 else top.get_child(index / 100)
		parent.add_child(node)
		node.owner = top
	var scene = PackedScene.new()
	scene.pack(top)
	ResourceSaver.save("res://big.KIND", scene)
	top.free()
	for _run in range(3):
		var start = OS.get_ticks_usec()
		var made = ResourceLoader.load("res://big.KIND", "", true).instance()
		print("took ", OS.get_ticks_usec() - start)
		made.free()
	quit()
"#;

/// The seconds that Godot takes to load and instance a `tscn` or `scn` file, if it is installed.
pub fn load(kind: &str, count: usize) -> Result<Option<f64>> {
    let folder = tempfile::tempdir()?;
    let script = SCRIPT
        .replace("KIND", kind)
        .replace("COUNT", &count.to_string());
    fs::write(folder.path().join("project.godot"), "config_version=4\n")?;
    fs::write(folder.path().join("load.gd"), script)?;
    let mut godot = Command::new("godot3-server");
    let Ok(output) = godot.args(["-s", "load.gd"]).current_dir(&folder).output() else {
        eprintln!("godot3-server is not installed, so its row is left out");
        return Ok(None);
    };
    let printed = String::from_utf8_lossy(&output.stdout);
    let mut took = printed
        .lines()
        .filter_map(|line| line.strip_prefix("took "));
    let next = || Ok(took.next().ok_or("Godot printed no time")?.parse::<f64>()? / 1e6);
    median(3, next).map(Some)
}
