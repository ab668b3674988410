//! The JSON of API 1, which extensions in other languages write by hand.

use dunlin_sdk::prelude::*;

#[test]
fn a_widget_tree_reads_with_its_optional_fields_left_out() {
    let json = json!({"type": "group", "title": "Tools", "children": [
        {"type": "text", "text": "Hello"},
        {"type": "button", "label": "Go", "action": {"command": "go"}, "disabled": "Not now."},
        {"type": "field", "label": "Size", "kind": {"type": "float"}, "value": 2, "action": {"command": "go"}},
        {"type": "list", "items": ["a"]},
        {"type": "progress"},
        {"type": "separator"},
    ]});
    let expected = Widget::group(
        "Tools",
        [
            Widget::text("Hello"),
            Widget::button("Go", Action::new("go")).disabled("Not now."),
            Widget::field("Size", Kind::FLOAT, 2, Action::new("go")),
            Widget::list(vec!["a".to_owned()], None, None),
            Widget::progress(None, ""),
            Widget::separator(),
        ],
    );
    assert_eq!(serde_json::from_value::<Widget>(json).unwrap(), expected);
    assert_eq!(
        serde_json::from_value::<Widget>(json!(expected)).unwrap(),
        expected
    );
}

#[test]
fn what_a_newer_side_adds_is_passed_over() {
    let widget: Widget = serde_json::from_value(json!({"type": "graph", "points": []})).unwrap();
    assert_eq!(widget.control, Control::Unknown);
    let shape: Shape = serde_json::from_value(json!({"type": "mesh"})).unwrap();
    assert_eq!(shape.figure, Figure::Unknown);
    let input: ToolInput =
        serde_json::from_value(json!({"event": "pinch", "pressure": 1})).unwrap();
    assert_eq!(input.event, ToolEvent::Unknown);
}

#[test]
fn an_inspector_names_its_target_in_one_field() {
    let inspector = Inspector::new("a", Target::FieldType("Pulse".to_owned()));
    assert_eq!(
        json!(inspector),
        json!({"name": "a", "field_type": "Pulse"})
    );
}
