//! The handle layer and the tool trait, as another tool would use them.

use std::{cell::RefCell, rc::Rc};

use dunlin_ui::{
    theme::icons,
    viewport::{Drag, Handle, Overlay, Phase, Sketch, Stage, Tool, ToolEvent, ToolInfo},
};
use egui::{Key, vec2};
use glam::Vec3;

use super::rig::{Rig, assert_near, at};
use crate::user::User;

/// Two vertices eight units apart, which writes down what it hears.
#[derive(Clone, Default)]
struct Vertices {
    drags: Rc<RefCell<Vec<(String, Phase, Vec3)>>>,
    events: Rc<RefCell<Vec<ToolEvent>>>,
}

impl Overlay for Vertices {
    fn sketch(&mut self, _: &mut Stage<'_>, sketch: &mut Sketch<'_>) {
        sketch.handle(Handle::new(0, "First", Vec3::ZERO));
        sketch.handle(Handle::new(1, "Second", Vec3::X * 8.0));
    }

    fn drag(&mut self, _: &mut Stage<'_>, drag: &Drag) {
        self.drags
            .borrow_mut()
            .push((drag.handle.title.clone(), drag.phase, drag.point()));
    }
}

impl Tool for Vertices {
    fn event(&mut self, _: &mut Stage<'_>, event: ToolEvent) {
        let mut events = self.events.borrow_mut();
        if event != ToolEvent::Hover && events.last() != Some(&event) {
            events.push(event);
        }
    }

    fn hints(&self, stage: &mut Stage<'_>) {
        stage.cx.hint("Drag", "Paint");
    }
}

#[test]
fn the_nearest_handle_owns_the_pointer_and_does_not_jump() {
    let (mut rig, vertices) = (
        Rig::new(&[at("under", "Sprite", [0.0; 3])]),
        Vertices::default(),
    );
    rig.cx().add_overlay("vertices", vertices.clone());
    rig.window.settle();
    // This is 3 points off the first vertex's centre and 5 off the second's, and the drag crosses the second.
    rig.drag(rig.screen(Vec3::X * 3.0), vec2(10.0, 0.0));
    let drags = vertices.drags.take();
    assert!(drags.iter().all(|(title, ..)| title == "First"));
    assert_eq!((drags[0].1, drags[0].2), (Phase::Begin, Vec3::ZERO));
    let (_, phase, point) = drags[drags.len() - 1];
    assert_eq!(phase, Phase::End);
    assert_near(point, Vec3::X * 10.0, 1e-4);
    assert!(
        rig.selected().is_empty(),
        "the handle takes the press from the tool"
    );

    rig.grab(rig.screen(Vec3::X * 5.0), vec2(0.0, 10.0));
    rig.key(Key::Escape);
    assert_eq!(
        vertices
            .drags
            .take()
            .pop()
            .map(|(title, phase, _)| (title, phase)),
        Some(("Second".into(), Phase::Cancel))
    );
    rig.cx().remove_overlay("vertices");
    rig.window.settle();
    assert!(!rig.window.shows("First"));
}

#[test]
fn a_tool_can_be_added_used_and_removed_in_the_middle_of_a_drag() {
    let (mut rig, tool) = (Rig::new(&[]), Vertices::default());
    rig.cx().add_tool(
        ToolInfo::new("tool.paint", "Paint tool", icons::PAINT_BRUSH, None),
        tool.clone(),
    );
    rig.window.settle();
    rig.window.click("Paint tool");
    let empty = rig.screen([-60.0, 50.0, 0.0]);
    rig.drag(empty, vec2(20.0, 0.0));
    rig.key(Key::OpenBracket);
    rig.grab(empty, vec2(20.0, 0.0));
    rig.cx().remove_tool("tool.paint");
    rig.window.settle();
    use ToolEvent::{Activate, Cancel, Deactivate, Drag, Press, Release};
    let expected = [
        Activate,
        Press,
        Drag,
        Release,
        ToolEvent::Key(Key::OpenBracket),
        Press,
        Drag,
        Cancel,
        Deactivate,
    ];
    assert_eq!(tool.events.take(), expected);
    assert_eq!(rig.cx().tool(), "tool.select");
}
