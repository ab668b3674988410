//! Running the real binaries on a project in a temporary folder.

use std::{
    env, fs,
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use serde_json::{Value as Json, json};
use tempfile::TempDir;

/// The scene that a project starts in.
pub const MAIN: &str = "main.scene.ron";

/// What a finished process said.
#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// Runs a command to its end, with this as its input.
pub fn run(command: &mut Command, input: &str) -> Ran {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(input.as_bytes())
        .unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    Ran {
        status: output.status.code(),
        stdout: text(&output.stdout),
        stderr: text(&output.stderr),
    }
}

impl Ran {
    #[track_caller]
    pub fn ok(self) -> Self {
        self.ends(0, &[])
    }

    /// Asserts the exit status, and that standard error holds each of `words`.
    #[track_caller]
    pub fn ends(self, status: i32, words: &[&str]) -> Self {
        let as_expected =
            self.status == Some(status) && words.iter().all(|word| self.stderr.contains(word));
        assert!(
            as_expected,
            "wanted {status} and {words:?}, got {:?}\n{}\n{}",
            self.status, self.stdout, self.stderr
        );
        self
    }

    /// The path on the last line of standard output.
    #[track_caller]
    pub fn path(self) -> PathBuf {
        self.ok().stdout.lines().last().unwrap().into()
    }
}

/// A project, in a temporary folder that is also the working folder of what runs on it.
pub struct Project {
    pub outside: TempDir,
    root: PathBuf,
}

impl Project {
    /// A place for a project that is not made yet.
    pub fn at(name: &str) -> Self {
        let outside = tempfile::tempdir().unwrap();
        Self {
            root: outside.path().join(name),
            outside,
        }
    }

    /// What `dunlin new` makes with these flags.
    pub fn new(name: &str, flags: &[&str]) -> Self {
        let project = Self::at(name);
        project.run("new", flags).ok();
        if flags.contains(&"--rust") {
            project.hasten_builds();
        }
        project
    }

    /// A project whose start scene has these entities, each as its name, which is also its id, and its components.
    pub fn with(entities: &[(&str, Json)]) -> Self {
        let project = Self::new("Trial", &[]);
        project.add(MAIN, entities);
        project
    }

    pub fn path(&self) -> &Path {
        &self.root
    }

    /// Has cargo compile the engine unoptimised for this game, which takes a third of the time.
    ///
    /// Every game of the tests does so, since one with other profiles would compile the engine again.
    pub fn hasten_builds(&self) {
        let tables = ["data", "geometry", "tiles", "engine", "player"]
            .map(|name| format!("[profile.dev.package.dunlin_{name}]\nopt-level = 0\n"));
        fs::create_dir_all(self.beside(".cargo")).unwrap();
        fs::write(self.beside(".cargo/config.toml"), tables.concat()).unwrap();
    }

    /// A path beside the project.
    pub fn beside(&self, name: &str) -> PathBuf {
        self.outside.path().join(name)
    }

    /// A program with no display, that keeps out of the user's own folders.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .current_dir(&self.outside)
            .env("DUNLIN_HOME", self.beside("home"));
        command
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY")
            .env_remove("CARGO_MANIFEST_DIR");
        command
    }

    /// `dunlin VERB PROJECT FLAGS`.
    pub fn dunlin(&self, verb: &str, flags: &[&str]) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_dunlin"));
        command.arg(verb).arg(&self.root).args(flags);
        command
    }

    pub fn run(&self, verb: &str, flags: &[&str]) -> Ran {
        run(&mut self.dunlin(verb, flags), "")
    }

    /// Runs commands that must succeed, saves, and returns their results.
    #[track_caller]
    pub fn exec(&self, requests: &[(&str, Json)]) -> Vec<Json> {
        let save = ("project.save", json!({}));
        let lines = requests
            .iter()
            .chain([&save])
            .map(|(command, args)| json!({ "command": command, "args": args }).to_string() + "\n");
        let replies = run(&mut self.dunlin("exec", &[]), &lines.collect::<String>())
            .ok()
            .stdout;
        replies
            .lines()
            .map(|reply| serde_json::from_str::<Json>(reply).unwrap()["result"].take())
            .collect()
    }

    /// Adds entities to a scene, as [`Self::with`] takes them.
    #[track_caller]
    pub fn add(&self, document: &str, entities: &[(&str, Json)]) {
        let create = |(name, components): &(&str, Json)| {
            (
                "entity.create",
                json!({ "document": document, "id": name, "name": name, "components": components }),
            )
        };
        self.exec(&entities.iter().map(create).collect::<Vec<_>>());
    }

    /// The entities in the start scene's file, as the editor dumps them.
    #[track_caller]
    pub fn saved(&self) -> Vec<Json> {
        entities(
            self.exec(&[("document.dump", json!({ "document": MAIN }))])
                .remove(0),
        )
    }

    /// A vector or a quaternion of the `Transform` that the start scene's file gives an entity.
    #[track_caller]
    pub fn saved_transform(&self, id: &str, field: &str) -> Vec<f32> {
        serde_json::from_value(component(&self.saved(), id, "Transform")[field].clone()).unwrap()
    }

    /// What a player dumps after so many frames, headless.
    #[track_caller]
    pub fn dump_of(&self, player: &mut Command, frames: u32) -> Vec<Json> {
        run(
            player.args([
                "--headless",
                "--frames",
                &frames.to_string(),
                "--dump",
                "dump.json",
            ]),
            "",
        )
        .ok();
        entities(serde_json::from_slice(&fs::read(self.beside("dump.json")).unwrap()).unwrap())
    }

    /// What `dunlin play` dumps after so many frames.
    #[track_caller]
    pub fn played(&self, frames: u32) -> Vec<Json> {
        self.dump_of(&mut self.dunlin("play", &["--"]), frames)
    }

    /// Exports the development build to `out` beside the project.
    pub fn export(&self) -> Ran {
        self.run("export", &["--debug", "--out", "out"])
    }

    /// The diagnostics of `dunlin check --json`.
    pub fn diagnostics(&self) -> Vec<Json> {
        let report: Json = serde_json::from_str(&self.run("check", &["--json"]).stdout).unwrap();
        report["diagnostics"].as_array().unwrap().clone()
    }

    /// Where an asset lies. Its folder is made if need be.
    pub fn asset(&self, name: &str) -> PathBuf {
        let file = self.root.join("assets").join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        file
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.asset(name), content).unwrap();
    }

    /// Replaces text in one of the project's files.
    #[track_caller]
    pub fn replace(&self, file: &str, old: &str, new: &str) {
        let text = fs::read_to_string(self.root.join(file)).unwrap();
        assert!(text.contains(old), "{file} has no {old}");
        fs::write(self.root.join(file), text.replacen(old, new, 1)).unwrap();
    }

    /// Writes an image of one colour.
    pub fn paint(&self, name: &str, side: u32, color: [u8; 3]) {
        image::RgbImage::from_pixel(side, side, color.into())
            .save(self.asset(name))
            .unwrap();
    }

    /// Copies a folder's content to a folder of the assets.
    pub fn copy(&self, from: &Path, to: &str) {
        for entry in fs::read_dir(from).unwrap().flatten() {
            let name = format!("{to}/{}", entry.file_name().to_string_lossy());
            if entry.path().is_dir() {
                self.copy(&entry.path(), &name);
            } else {
                self.write(&name, fs::read(entry.path()).unwrap());
            }
        }
    }
}

fn entities(mut dump: Json) -> Vec<Json> {
    serde_json::from_value(dump["entities"].take()).unwrap()
}

/// One component of one entity in a dump.
#[track_caller]
pub fn component<'a>(dump: &'a [Json], id: &str, name: &str) -> &'a Json {
    &dump.iter().find(|entity| entity["id"] == id).unwrap()["components"][name]
}

/// A colour, as a command takes it.
pub fn color([red, green, blue]: [u8; 3]) -> Json {
    let part = |part: u8| f32::from(part) / 255.0;
    json!({ "Srgba": { "red": part(red), "green": part(green), "blue": part(blue), "alpha": 1.0 } })
}

/// The components of a plain rectangle.
pub fn rectangle(at: [f32; 3], size: [f32; 2], fill: [u8; 3]) -> Json {
    json!({ "Sprite": { "color": color(fill), "custom_size": size }, "Transform": { "translation": at } })
}

/// A folder of this repository.
pub fn repository(folder: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(2)
        .unwrap()
        .join(folder)
}

/// A folder of the public test data. Without that, it says that the test is skipped.
pub fn test_data(folder: &str) -> Option<PathBuf> {
    let data = env::var_os("DUNLIN_TEST_DATA").map(|data| Path::new(&data).join(folder));
    if data.is_none() {
        eprintln!("skipped: DUNLIN_TEST_DATA is not set");
    }
    data
}

/// What a player draws after so many frames, on a display of its own.
#[track_caller]
pub fn screenshot(player: &Path, frames: u32) -> image::RgbImage {
    static TURN: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _turn = TURN.lock();
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("shot.png");
    let mut command = Command::new("xvfb-run");
    run(
        command
            .arg("-a")
            .arg(player)
            .args(["--frames", &frames.to_string(), "--screenshot"])
            .arg(&file),
        "",
    )
    .ok();
    image::open(file).unwrap().to_rgb8()
}
