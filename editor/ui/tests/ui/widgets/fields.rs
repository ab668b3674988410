//! What the value editors report for what a user does.

use dunlin_ui::widgets::*;
use egui::{Key, Modifiers, Ui, vec2};
use egui_kittest::Harness;

use crate::user::{User, harness};

/// The value that an editor shows, and every edit that it has reported.
type Edits<T> = Harness<'static, (T, Vec<Edit<T>>)>;

fn editing<T: Clone + 'static>(
    value: T,
    show: impl Fn(&mut Ui, &T) -> Edited<T> + 'static,
) -> Edits<T> {
    harness(
        [400.0, 400.0],
        (value, Vec::new()),
        move |ui, (value, edits)| {
            if let Some(edit) = show(ui, value).edit {
                *value = edit.clone().value().unwrap_or_else(|| value.clone());
                edits.push(edit);
            }
            ui.add_space(320.0);
            ui.add(Button::new("Elsewhere"));
        },
    )
}

fn number<T: Scalar>(value: T) -> Edits<T> {
    editing(value, |ui, value| {
        NumberField::new("N", *value).unit("m").show(ui)
    })
}

#[test]
fn arithmetic_is_worked_out() {
    for (text, value) in [
        ("2*16", Some(32.0)),
        ("1,5", Some(1.5)),
        (" (1,5 + 2) / 4 ", Some(0.875)),
        ("0.1+0.2", Some(0.3)),
        ("1e-3*2", Some(0.002)),
        ("-2^2", Some(-4.0)),
        ("2^-1", Some(0.5)),
        ("7 % 4 - -1", Some(4.0)),
        ("0xff", Some(255.0)),
        ("-inf", Some(f64::NEG_INFINITY)),
        ("1/0", None),
        ("nan", None),
        ("1e999", None),
        ("2*", None),
        ("(1", None),
        ("1 2", None),
        ("", None),
        (&"(".repeat(100_000), None),
    ] {
        assert_eq!(f64::evaluate(text), value, "{text:.20}");
    }
}

#[test]
fn whole_numbers_are_exact_and_stop_at_the_ends_of_their_type() {
    assert_eq!(u64::evaluate("2^64 - 2"), Some(u64::MAX - 1));
    assert_eq!(
        u128::evaluate(&format!("{} - 1", u128::MAX)),
        Some(u128::MAX - 1)
    );
    assert_eq!(i128::evaluate(&i128::MIN.to_string()), Some(i128::MIN));
    assert_eq!(u8::evaluate("300"), Some(255));
    assert_eq!(u8::evaluate("-1"), Some(0));
    assert_eq!(i32::evaluate("7/2"), Some(4));
    assert_eq!((u64::MAX - 5).offset(-2.0), u64::MAX - 7);
    assert_eq!(f32::evaluate("1e39"), Some(f32::MAX));
}

#[test]
fn a_typed_number_is_one_edit() {
    let mut field = number(1.0_f32);
    field.click("N");
    field.write("2*16 m");
    assert_eq!(field.state().1, []);
    field.press(Key::Enter);
    assert_eq!(field.state().1, [Edit::Committed(32.0)]);
}

#[test]
fn leaving_a_field_commits_only_what_was_typed() {
    let mut field = number(5_i32);
    field.click("N");
    field.click("Elsewhere");
    field.click("N");
    field.write("9");
    field.press(Key::Escape);
    assert_eq!(field.state().1, []);
    field.click("N");
    field.write("5");
    field.click("Elsewhere");
    assert_eq!(field.state().1, [Edit::Committed(5)]);
}

#[test]
fn a_typing_slip_stays_to_be_corrected() {
    let mut field = number(5_i32);
    field.enter("N", "2*");
    assert_eq!(field.value_of("N"), "2*");
    field.write("4");
    field.press(Key::Enter);
    assert_eq!(field.state().1, [Edit::Committed(8)]);
}

#[test]
fn a_scrub_changes_and_then_commits_a_short_number() {
    let mut field = number(1.0_f64);
    field.drag_by("N", vec2(40.0, 0.0));
    let (last, rest) = field.state().1.split_last().unwrap();
    assert_eq!(*last, Edit::Committed(1.4));
    assert!(rest.len() > 1 && rest.iter().all(|edit| matches!(edit, Edit::Changing(_))));
}

#[test]
fn escape_cancels_a_scrub() {
    let mut field = number(1.0_f64);
    let pointer = field.grab("N", vec2(40.0, 0.0));
    field.press(Key::Escape);
    field.release(pointer);
    assert_eq!(field.state().1.last(), Some(&Edit::Cancelled));
}

#[test]
fn a_slider_stays_in_its_range_and_on_its_steps() {
    let mut field = editing(0.5_f32, |ui, value| {
        NumberField::new("N", *value)
            .slider(0.0..=1.0)
            .step(0.1)
            .show(ui)
    });
    field.drag_by("N", vec2(-150.0, 0.0));
    assert_eq!(field.state().0.to_string(), "0.1");
    field.drag_by("N", vec2(-150.0, 0.0));
    assert_eq!(field.state().0, 0.0);
    field.enter("N", "7");
    assert_eq!(field.state().0, 1.0);
}

#[test]
fn tab_goes_from_axis_to_axis() {
    let mut field = harness([300.0, 60.0], [0.0_f32; 3], |ui, axes| {
        if let Some((axis, value)) = VectorField::new("At", axes).show(ui).committed() {
            axes[axis] = value;
        }
    });
    field.click("At X");
    for text in ["1", "2", "3"] {
        field.write(text);
        field.press(Key::Tab);
    }
    assert_eq!(*field.state(), [1.0, 2.0, 3.0]);
}

#[test]
fn text_of_several_lines_is_one_edit() {
    let mut field = editing(String::new(), |ui, text| {
        TextField::new("T", text).multiline(true).show(ui)
    });
    field.enter("T", "one");
    field.write("two");
    field.chord(Modifiers::COMMAND, Key::Enter);
    assert_eq!(field.state().1, [Edit::Committed("one\ntwo".to_owned())]);
}

#[test]
fn a_mixed_checkbox_turns_everything_on() {
    let mut field = editing(true, |ui, on| Checkbox::new("C", *on).mixed(true).show(ui));
    field.click("C");
    assert_eq!(field.state().1, [Edit::Committed(true)]);
}

#[test]
fn a_dropdown_reports_the_choice() {
    let mut field = editing(0, |ui, index| {
        Dropdown::new("D", &["Slow", "Fast"], *index).show(ui)
    });
    field.click("D");
    field.click("Fast");
    assert_eq!(field.state().1, [Edit::Committed(1)]);
    assert!(!field.shows("Slow"));
}

#[test]
fn a_colour_is_typed_or_dragged() {
    let mut field = editing([0.0; 4], |ui, color| {
        ColorField::new("Tint", *color).show(ui)
    });
    field.click("Tint");
    field.enter("Hex", "#f00");
    assert_eq!(field.state().1, [Edit::Committed([1.0, 0.0, 0.0, 1.0])]);
    field.drag_by("Opacity", vec2(68.0, 0.0));
    assert_eq!(
        field.state().1.last(),
        Some(&Edit::Committed([1.0, 0.0, 0.0, 0.75]))
    );
    let pointer = field.grab("Hue", vec2(20.0, 0.0));
    field.press(Key::Escape);
    field.release(pointer);
    assert_eq!(field.state().1.last(), Some(&Edit::Cancelled));
}
