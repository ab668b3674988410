//! Commands and their arguments. An input is a row of choices, which make a series of requests.

use std::{cell::OnceCell, slice::Iter};

use dunlin_core::protocol::{self, Request};
use serde_json::{Value as Json, json};

use crate::{
    Target,
    sandbox::{MAIN, Sandbox, contents, documents, recover},
};

pub(crate) const TARGET: Target = Target {
    name: "commands",
    run,
    seeds,
};

/// The commands that work on documents alone, by how their names start. Deleting uses the system's trash.
const TRIED: [&str; 17] = [
    "asset.create",
    "asset.mov",
    "asset.relink",
    "asset.usages",
    "batch",
    "component.",
    "connection.",
    "document.",
    "entity.",
    "field.",
    "prefab.",
    "project.check",
    "project.migrate",
    "project.save",
    "property.",
    "room.",
    "shape.",
];

const MOST_REQUESTS: usize = 64;

fn seeds() -> Vec<Vec<u8>> {
    let noise = |seed: u32| {
        (0..128)
            .flat_map(move |at| crc32fast::hash(format!("{seed} {at}").as_bytes()).to_le_bytes())
    };
    (0..8).map(|seed| noise(seed).collect()).collect()
}

struct Choices<'a> {
    bytes: Iter<'a, u8>,
    /// Each command, with the JSON Schema of its arguments.
    commands: &'a [(String, Json)],
}

impl Choices<'_> {
    fn below(&mut self, count: usize) -> usize {
        self.bytes
            .next()
            .map_or(0, |byte| usize::from(*byte) % count)
    }

    fn pick(&mut self, options: &[&str]) -> Json {
        options[self.below(options.len())].into()
    }

    fn request(&mut self, depth: usize) -> Json {
        let (command, schema) = &self.commands[self.below(self.commands.len())];
        json!({"command": command, "args": self.members(schema, depth)})
    }

    fn members(&mut self, schema: &Json, depth: usize) -> Json {
        let mut members = json!({});
        for (name, inner) in schema["properties"].as_object().into_iter().flatten() {
            let required = schema["required"].as_array();
            if required.is_some_and(|all| all.contains(&json!(name))) || self.below(2) == 1 {
                members[name] = self.argument(name, inner, depth);
            }
        }
        members
    }

    /// Mostly what an argument of this name could be, so that commands get past their first check.
    fn argument(&mut self, name: &str, schema: &Json, depth: usize) -> Json {
        let entities = ["a", "b", "i", "i/pet", "i/none", "new"];
        let options: &[&str] = match name {
            _ if self.below(16) == 15 => return self.anything(2),
            "commands" if depth > 0 => {
                return (0..self.below(4))
                    .map(|_| self.request(depth - 1))
                    .collect();
            }
            "entities" => return (0..=self.below(3)).map(|_| self.pick(&entities)).collect(),
            _ if schema["properties"].is_object() => return self.members(schema, depth),
            _ if schema["type"].to_string().contains("boolean") => {
                return (self.below(2) == 1).into();
            }
            "document" => &[
                MAIN,
                MAIN,
                MAIN,
                MAIN,
                "p.scene.ron",
                "new.scene.ron",
                "q.prop.ron",
            ],
            "asset" | "file" | "folder" | "from" | "prefab" | "to" => &[
                MAIN,
                "p.scene.ron",
                "new.scene.ron",
                "q.prop.ron",
                "r.prop.ron",
                "sub",
                "sub\\P.SCENE.RON",
                "../../out.scene.ron",
            ],
            "before" | "entity" | "id" => &entities,
            "parent" => &["a", "b", "i", "i/pet", "Enemy", "q", "loot"],
            "name" | "property" => &["q", "loot", "Enemy", "r \"\n"],
            "component" => &[
                "Enemy",
                "Everything",
                "Transform",
                "Link",
                "Health",
                "Mode",
                "Not",
                "Lost",
            ],
            "field" => &[
                "",
                "hp",
                "0",
                "translation.y",
                "scale",
                "rotation",
                "points[0].x",
                "points[9]",
                "prices[\"a\"]",
                "mode",
                "maybe",
                "near",
                "waves",
                "text",
                "input",
                "output",
                "gold",
            ],
            "side" => &["ours", "theirs"],
            _ => return self.anything(2),
        };
        self.pick(options)
    }

    fn anything(&mut self, depth: usize) -> Json {
        let leaves = json!([
            null, true, 0, -1, 1, 0.5, 255, 1e30, 1e308, u64::MAX, i64::MIN, "", "a", "Open", "é\u{0}\"\n",
            [0, 0], [1, 2, 3], [0, 0, 0, 0], {"Locked": 2}, {"hp": 3}, {"Enemy": {}}, {"Transform": {"scale": [0, 0, 0]}},
        ]);
        match self.below(if depth == 0 { 5 } else { 7 }) {
            4 => {
                // With no separator, it cannot be a path that leaves the sandbox.
                let length = self.below(12);
                let bytes: Vec<_> = self.bytes.by_ref().take(length).copied().collect();
                String::from_utf8_lossy(&bytes)
                    .replace(['/', '\\'], "")
                    .into()
            }
            5 => (0..self.below(4))
                .map(|_| self.anything(depth - 1))
                .collect(),
            6 => {
                let key = ["x", "hp", "0", "", "a b", "Enemy"][self.below(6)];
                json!({key: self.anything(depth - 1)})
            }
            _ => leaves[self.below(leaves.as_array().unwrap().len())].clone(),
        }
    }
}

thread_local! {
    static COMMANDS: OnceCell<Vec<(String, Json)>> = const { OnceCell::new() };
}

fn run(input: &[u8]) {
    drop(Request::parse(input));
    // New ids are random, and an input must do the same each time.
    fastrand::seed(0);
    let sandbox = Sandbox::new();
    let mut session = sandbox.open();
    let requests: Vec<_> = COMMANDS.with(|commands| {
        let commands = commands.get_or_init(|| {
            let tried = session
                .commands()
                .filter(|info| TRIED.iter().any(|start| info.name.starts_with(start)));
            tried
                .map(|info| (info.name.clone(), info.arguments()))
                .collect()
        });
        let mut choices = Choices {
            bytes: input.iter(),
            commands,
        };
        let next = || (choices.bytes.len() > 0).then(|| choices.request(2).to_string());
        std::iter::from_fn(next).take(MOST_REQUESTS).collect()
    });
    // A failure is told with the requests that led to it.
    let mut story = String::new();
    for line in requests {
        story += &format!("\n{line}");
        let open = documents(&session);
        let texts = |session: &dunlin_core::Session| {
            open.iter()
                .map(|path| session.bytes(path).ok())
                .collect::<Vec<_>>()
        };
        let before = texts(&session);
        let request = Request::parse(line.as_bytes()).unwrap();
        if let Err(error) = protocol::answer(&mut session, request) {
            assert_ne!(error.code, "internal", "{error}{story}");
            assert!(
                texts(&session) == before,
                "a failure left a change: {error}{story}"
            );
        }
    }

    let open = documents(&session);
    let acknowledged = contents(&mut session, &open);
    drop(session);
    let mut session = sandbox.open();
    assert!(recover(&mut session), "recovery fails{story}");
    assert_eq!(
        contents(&mut session, &open),
        acknowledged,
        "after a crash{story}"
    );
    // A folder may have taken the name of a document that was never saved.
    if session.execute("project.save", json!({})).is_ok() {
        assert_eq!(
            contents(&mut sandbox.open(), &open),
            acknowledged,
            "after a save{story}"
        );
    }
    sandbox.assert_contained();
}
