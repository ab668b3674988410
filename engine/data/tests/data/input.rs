//! Named actions in the project's settings.

use dunlin_data::{Control, ProjectFile};

fn read(actions: &str) -> Result<ProjectFile, String> {
    let text = format!("Project(\ninput: (actions: {{{actions}}}))");
    ProjectFile::read(text.as_bytes()).map_err(|problem| problem.to_string())
}

#[test]
fn a_project_adds_actions_and_replaces_stock_ones() {
    let project = read(r#""dash": ["ShiftLeft", "PadDPadUp"], "jump": ["KeyZ", "F10"]"#).unwrap();
    let actions = project.input.all_actions();
    let labels = |action: &str| Vec::from_iter(actions[action].iter().map(Control::to_string));
    assert_eq!(labels("dash"), ["Shift left", "D-pad up"]);
    assert_eq!(labels("jump"), ["Z", "F10"]);
    assert_eq!(labels("pause"), ["Escape", "Pad start"]);
    for control in actions.values().flatten() {
        assert_eq!(control.name().parse().as_ref(), Ok(control));
    }
}

#[test]
fn a_wrong_control_or_name_is_reported_at_its_line() {
    for (actions, cause) in [
        (r#""dash": ["Spcae"]"#, r#"did you mean "Space"?"#),
        (r#""dash": ["a"]"#, r#"did you mean "KeyA"?"#),
        (r#""wall jump": []"#, r#""wall jump" is not"#),
    ] {
        let message = read(actions).unwrap_err();
        assert!(
            message.starts_with("dunlin.ron:2:") && message.ends_with(cause),
            "{message}"
        );
    }
}
