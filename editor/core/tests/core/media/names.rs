//! Names that not every system can hold.

use dunlin_core::commands::AssetImport;
use serde_json::json;

use crate::support::Fixture;

#[test]
fn no_command_makes_such_a_name() {
    let mut project = Fixture::new(&[("art/a.txt", ""), ("caf\u{e9}/a.txt", "")]);
    let stems = [
        "a:b",
        "a?",
        "aux",
        "COM1",
        "nul.old",
        "old./a",
        "old /a",
        "con/a",
        "Art/b",
        "cafe\u{301}/b",
    ];
    for stem in stems {
        let requests = [
            (
                "asset.move",
                json!({ "from": "art/a.txt", "to": format!("{stem}.txt") }),
            ),
            ("asset.create_folder", json!({ "folder": stem })),
            (
                "document.create",
                json!({ "document": format!("{stem}.scene.ron") }),
            ),
        ];
        for (command, arguments) in requests {
            project.refused(command, arguments, "unportable_name");
        }
    }
    project.ok("asset.move", json!({ "from": "art", "to": "Art" }));
    project.ok(
        "asset.move",
        json!({ "from": "Art/a.txt", "to": "Art/auxiliary.txt" }),
    );
    assert_eq!(project.codes(), [""; 0]);
}

#[cfg(target_os = "linux")]
#[test]
fn check_reports_each_that_is_there_and_it_can_be_renamed() {
    let names = [
        "a:b.txt",
        "aux.txt",
        "a.txt",
        "A.txt",
        "art/a.txt",
        "Art/b.txt",
    ];
    let mut project = Fixture::new(&names.map(|name| (name, "")));
    let wanted = ["a.txt", "a:b.txt", "art", "aux.txt"]
        .map(|name| format!("unportable_name assets/{name}:0"));
    assert_eq!(project.problems(), wanted);
    for (from, to) in [
        ("a:b.txt", "b.txt"),
        ("aux.txt", "c.txt"),
        ("A.txt", "d.txt"),
        ("Art", "more"),
    ] {
        project.ok("asset.move", json!({ "from": from, "to": to }));
    }
    assert_eq!(project.codes(), [""; 0]);
}

#[cfg(target_os = "linux")]
#[test]
fn an_import_gives_a_file_a_name_that_is_free_everywhere() {
    let model = r#"{"images": [{"uri": "Art/x%3F.png"}]}"#;
    let names = ["a:b.txt", "aux.txt", "a.txt", "A.txt", "m.gltf"];
    let source = Fixture::new(&[
        ("a:b.txt", "1"),
        ("aux.txt", "2"),
        ("a.txt", "3"),
        ("A.txt", "4"),
        ("m.gltf", model),
        ("Art/x?.png", "5"),
        ("both/a.txt", "6"),
        ("both/A.txt", "7"),
    ]);
    let mut project = Fixture::new(&[("art/a.txt", "")]);
    let mut import = |names: &[&str]| {
        let files = names.iter().map(|name| source.file(name)).collect();
        project.session.run(AssetImport {
            files,
            folder: None,
        })
    };
    let imported = json!(import(&names).unwrap().assets);
    assert_eq!(
        imported,
        json!(["a_b.txt", "_aux.txt", "a.txt", "A 2.txt", "m 2/m.gltf"])
    );
    assert_eq!(import(&["both"]).unwrap_err().code, "unportable_name");
    assert!(project.read("m 2/m.gltf").contains("Art/x_.png"));
    assert_eq!(project.codes(), [""; 0]);
}
