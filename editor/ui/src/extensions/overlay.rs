//! An extension's shapes and handles over the scene.

use std::collections::HashMap;

use dunlin_core::extensions::message::{Action, Figure, Inspected, Shape};
use dunlin_data::EntityId;
use egui::{Color32, Id, Stroke};
use glam::{Affine3A, Vec3};
use serde_json::json;

use super::{Cached, Part, controls::Owner};
use crate::{
    Context,
    viewport::{Constraint, Drag, Handle, Overlay, Phase, Sketch, Stage, colors},
};

/// Only this many of the selected entities get an overlay, which keeps a huge selection cheap.
const MOST_ENTITIES: usize = 64;

/// Draws shapes, and keeps what their handles do.
#[derive(Default)]
pub(super) struct Shapes {
    /// Each handle that was last offered, with its action and the space that its `$value` is in.
    offered: HashMap<Id, (Action, Affine3A)>,
    held: Option<(Action, Affine3A)>,
}

impl Shapes {
    pub fn clear(&mut self) {
        self.offered.clear();
    }

    pub fn sketch(
        &mut self,
        cx: &Context,
        extension: &str,
        sketch: &mut Sketch<'_>,
        group: Id,
        shapes: &[Shape],
        world_from_local: Affine3A,
    ) {
        let place = |point: &[f32; 3]| world_from_local.transform_point3(Vec3::from(*point));
        for (index, shape) in shapes.iter().enumerate() {
            let color = shape.color.map_or(colors().accent_text, |color| {
                let [r, g, b, a] = color.map(|part| (part * 255.0).round() as u8);
                Color32::from_rgba_unmultiplied(r, g, b, a)
            });
            let stroke = Stroke::new(1.5, color);
            match &shape.figure {
                Figure::Line { points, .. } => sketch.path(
                    points.iter().map(place).filter(|point| point.is_finite()),
                    stroke,
                ),
                Figure::Circle {
                    center,
                    normal,
                    radius,
                    ..
                } => {
                    let ring = crate::viewport::circle((*center).into(), (*normal).into(), *radius);
                    sketch.path(
                        ring.map(|point| place(&point.into()))
                            .filter(|point| point.is_finite()),
                        stroke,
                    );
                }
                Figure::Label { at, text, .. } => sketch.label(place(at), text, color),
                Figure::Handle {
                    at, axis, action, ..
                } => {
                    let axis = axis.and_then(|axis| {
                        world_from_local
                            .transform_vector3(axis.into())
                            .try_normalize()
                    });
                    let handle =
                        Handle::new((group, index), title(cx, extension, action), place(at));
                    self.offered
                        .insert(handle.id, (action.clone(), world_from_local));
                    sketch.handle(
                        handle
                            .color(color)
                            .constraint(axis.map_or(Constraint::Free, Constraint::Axis)),
                    );
                }
                _ => {}
            }
        }
    }

    pub fn drag(&mut self, cx: &mut Context, extension: &str, drag: &Drag) {
        match (drag.phase, &self.held) {
            (Phase::Begin, _) => self.held = self.offered.get(&drag.handle.id).cloned(),
            (Phase::Move, Some((action, world_from_local))) => {
                let point = world_from_local.inverse().transform_point3(drag.point());
                // One error is enough: the rest of the drag does nothing.
                if point.is_finite()
                    && !(Owner { cx, extension }).run(action, &json!(point.to_array()))
                {
                    self.held = None;
                }
            }
            _ => self.held = None,
        }
    }
}

/// The title of the command that an action runs.
fn title(cx: &Context, extension: &str, action: &Action) -> String {
    let extensions = cx.session.extensions();
    let found = extensions
        .command(&action.command)
        .or_else(|| extensions.command(&format!("{extension}.{}", action.command)));
    let title = found
        .map(|(_, command)| &command.title)
        .filter(|title| !title.is_empty());
    title.unwrap_or(&action.command).clone()
}

pub(super) struct ExtensionOverlay {
    part: Part,
    component: String,
    /// The shapes of each entity, or of the whole scene.
    answers: Cached<Vec<(Option<EntityId>, Vec<Shape>)>>,
    shapes: Shapes,
    last_error: String,
}

impl ExtensionOverlay {
    pub fn new(part: Part, component: String) -> Self {
        Self {
            part,
            component,
            answers: Cached::default(),
            shapes: Shapes::default(),
            last_error: String::new(),
        }
    }
}

/// What an overlay for `component` is asked to draw.
fn subjects(cx: &Context, component: &str) -> Option<Vec<(Option<EntityId>, Inspected)>> {
    let (view, schema) = (cx.view()?, cx.session.schema());
    let selected = cx.documents.selection().iter().take(MOST_ENTITIES);
    let mut subject = Inspected::default();
    subject.document = view.path().to_string();
    if component.is_empty() {
        subject.entities = selected.map(ToString::to_string).collect();
        return Some(vec![(None, subject)]);
    }
    let component = schema.component(component)?;
    subject.component = component.name().to_string();
    let describe = |id: &EntityId| {
        let mut subject = subject.clone();
        subject.value = schema.to_json(
            component.ty(),
            &view.node(id)?.component(component)?.value(),
        );
        subject.entities = vec![id.to_string()];
        Some((Some(id.clone()), subject))
    };
    Some(selected.filter_map(describe).collect())
}

impl Overlay for ExtensionOverlay {
    fn sketch(&mut self, stage: &mut Stage<'_>, sketch: &mut Sketch<'_>) {
        let Part { extension, name } = &self.part;
        let answers = self.answers.get(stage.cx, |cx| {
            let mut answers = Vec::new();
            for (entity, subject) in subjects(cx, &self.component).unwrap_or_default() {
                match cx
                    .session
                    .with_extensions(|driver| driver.overlay(extension, name, &subject))
                {
                    Ok(shapes) => answers.push((entity, shapes)),
                    Err(error) if error.message == self.last_error => {}
                    Err(error) => {
                        tracing::warn!("the overlay {name} of {extension} failed: {error}");
                        self.last_error = error.message;
                    }
                }
            }
            answers
        });
        self.shapes.clear();
        for (entity, shapes) in answers.iter() {
            let space = entity
                .as_ref()
                .map_or(Affine3A::IDENTITY, |id| stage.world_from_local(id));
            self.shapes
                .sketch(stage.cx, extension, sketch, Id::new(entity), shapes, space);
        }
    }

    fn drag(&mut self, stage: &mut Stage<'_>, drag: &Drag) {
        self.shapes.drag(stage.cx, &self.part.extension, drag);
    }
}
