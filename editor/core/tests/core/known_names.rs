//! Misspelt input actions and animation clips.

mod landmarks;

use dunlin_core::Problems;
use serde_json::json;

use crate::support::{Fixture, MAIN, scene};

const HERO: &str =
    r#""hero": (components: {"SpriteAnimation": (clips: {"idle": (), "wave": ()})}),"#;
const MODEL: &str = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{}], "animations": [{"name": "Walk", "channels": [], "samplers": []}]}"#;

#[test]
fn a_name_that_leads_nowhere_is_a_warning() {
    let model = r#""Model": (path: "m.gltf"), "ModelAnimation""#;
    let sprite = r#""SpriteAnimation": (clips: {"idle": ()}), "CharacterAnimation""#;
    let cases = [
        (
            r#""InputAction": (action: "jmup")"#.into(),
            r#"InputAction.action of "e" is "jmup", which is not an input action in dunlin.ron; did you mean "jump"?"#,
        ),
        (r#""Rebind": (action: "dash")"#.into(), "Rebind.action"),
        (
            r#""Rebind": (), "InputAction": (action: "jump")"#.into(),
            "",
        ),
        (
            r#""SpriteAnimation": (clip: "0", clips: {"a": ()})"#.into(),
            "SpriteAnimation.clip",
        ),
        (r#""PlayClip": (clip: "wave")"#.into(), ""),
        (
            r#""PlayClip": (clip: "wvae")"#.into(),
            r#"did you mean "wave"?"#,
        ),
        (
            r#""PlayClip": (clip: "wave", target: "e"), "SpriteAnimation": ()"#.into(),
            "PlayClip.clip",
        ),
        (format!("{sprite}: ()"), ""),
        (
            format!(r#"{sprite}: (run: "dash")"#),
            "CharacterAnimation.run",
        ),
        (format!(r#"{model}: (clip: "0", once: ["Walk"])"#), ""),
        (
            format!(r#"{model}: (), "CharacterAnimation": (idle: "Walk", run: "", jump: "")"#),
            "CharacterAnimation.fall",
        ),
        (format!(r#"{model}: (clip: "1")"#), "ModelAnimation.clip"),
        (
            format!(r#"{model}: (once: ["Walk", "walk"])"#),
            "ModelAnimation.once[1]",
        ),
    ];
    for (components, expected) in cases {
        let main = scene(&format!(
            "{HERO}\n\"e\": (parent: \"hero\", components: {{{components}}}),"
        ));
        let found = Fixture::new(&[(MAIN, &main), ("m.gltf", MODEL)])
            .session
            .check();
        assert_eq!(
            found.len(),
            usize::from(!expected.is_empty()),
            "{components}: {found:?}"
        );
        for problem in found {
            assert!(
                problem.message.contains(expected) && !problem.is_error(),
                "{problem}"
            );
            assert_eq!(problem.position.unwrap().line, 5);
        }
    }
}

#[test]
fn the_live_warnings_follow_the_clips_and_the_settings() {
    let user = r#""e": (parent: "hero", components: {"PlayClip": (clip: "wave"), "InputAction": (action: "dash")}),"#;
    let (mut project, mut problems) =
        (Fixture::with(&format!("{HERO}{user}")), Problems::default());
    let mut codes = |project: &mut Fixture| {
        let mut changes = project.session.take_changes();
        // As the window does after a change to the settings, which no document has.
        changes.structure |= changes.is_empty();
        problems.update(&project.session, &changes);
        Vec::from_iter(problems.all().map(|problem| problem.code))
    };
    project.dump();
    assert_eq!(codes(&mut project), ["unknown_action"]);
    project.set("hero", "SpriteAnimation", "clips", json!({"idle": {}}));
    assert_eq!(codes(&mut project), ["unknown_action", "unknown_clip"]);
    project.undo();
    assert_eq!(codes(&mut project), ["unknown_action"]);
    let dash = json!({"settings": {"input": {"actions": {"dash": ["KeyQ"]}}}});
    project.ok("project.configure", dash);
    assert_eq!(codes(&mut project), [""; 0]);
}
