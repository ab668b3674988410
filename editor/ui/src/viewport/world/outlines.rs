//! Draws the rooms' bounds, names and overlaps, and offers the handles that resize one.

use dunlin_core::commands::{PlacedRoom, RoomResize};
use dunlin_data::{AssetPath, EntityId};
use egui::{Align2, Color32, Id, PointerButton, Pos2, Rect, Shape, Stroke, vec2};
use glam::{Vec2, Vec3};

use super::{
    atlas::Atlas,
    plan::{Area, settle},
};
use crate::viewport::{
    Constraint, Drag, Handle, HandleShape, Lens, Overlay, Phase, Sketch, Stage, colors,
    signs::{Rank, Sign},
    tools,
};

/// Each handle, by the sides that it moves: -1 for the least and 1 for the greatest.
const GRIPS: [([i8; 2], &str); 8] = [
    ([-1, 0], "left edge"),
    ([1, 0], "right edge"),
    ([0, -1], "bottom edge"),
    ([0, 1], "top edge"),
    ([-1, -1], "bottom left corner"),
    ([1, -1], "bottom right corner"),
    ([-1, 1], "top left corner"),
    ([1, 1], "top right corner"),
];
/// A room that is narrower than this on the screen has no room for its name.
const NAMED_FROM: f32 = 56.0;

#[derive(Default)]
pub(super) struct Outlines {
    /// The room that is being resized, as it was.
    resizing: Option<(EntityId, Area)>,
}

impl Overlay for Outlines {
    fn sketch(&mut self, stage: &mut Stage<'_>, sketch: &mut Sketch<'_>) {
        let Some(atlas) = stage.cx.atlas().filter(|atlas| atlas.world.is_some()) else {
            return;
        };
        if let Some(here) = atlas.here.as_ref().filter(|here| !here.always_loaded) {
            veil(sketch, &stage.lens, &corners(atlas, Area::of(here)));
        }
        let seen = stage.lens.volume(stage.lens.rect);
        let mut drawn = Vec::new();
        for room in atlas.rooms.iter().filter(|room| !room.always_loaded) {
            let bounds = Area::of(room).bounds();
            if seen.touches(&bounds.transformed(&atlas.active_from_world)) {
                drawn.push((room, outline(stage, sketch, atlas, room)));
            }
        }
        for (room, color) in drawn {
            name(stage, sketch, atlas, room, color);
        }
        if let Some(room) = selected(stage) {
            offer_handles(sketch, Area::of(room));
        }
        if let Some(room) = selected(stage).filter(|_| self.resizing.is_some()) {
            show_size(sketch, Area::of(room));
        }
        // In a room, other tools have their own use for a double click, and so has an entity that juts out.
        let leads_on = atlas.here.is_none()
            || (tools::selects(stage.cx) && stage.cx.documents.selection().is_empty());
        if let Some(scene) = double_clicked(stage, atlas).filter(|_| leads_on) {
            stage.cx.open(&scene);
        }
    }

    fn drag(&mut self, stage: &mut Stage<'_>, drag: &Drag) {
        match drag.phase {
            Phase::Begin => {
                self.resizing = selected(stage).map(|room| (room.id.clone(), Area::of(room)));
            }
            Phase::Move => drop(self.resize(stage, drag)),
            Phase::End | Phase::Cancel => self.resizing = None,
        }
    }
}

impl Outlines {
    fn resize(&self, stage: &mut Stage<'_>, drag: &Drag) -> Option<()> {
        let (id, before) = self.resizing.as_ref()?;
        let is_held = |(sides, _): &&([i8; 2], &str)| Id::new(sides) == drag.handle.id;
        let (sides, _) = GRIPS.iter().find(is_held)?;
        let (plane, grip) = (before.plane, before.plane.flatten(drag.handle.at));
        let moving = std::slice::from_ref(id);
        let to = grip + settle(stage, plane, &[grip], plane.flatten(drag.offset), moving);
        let (mut area, least) = (*before, stage.step_at(drag.handle.at));
        for axis in 0..2 {
            match sides[axis] {
                -1 => area.min[axis] = to[axis].min(area.max[axis] - least),
                1 => area.max[axis] = to[axis].max(area.min[axis] + least),
                _ => {}
            }
        }
        stage.cx.run(RoomResize {
            document: stage.document.clone(),
            entity: id.clone(),
            min: area.min.into(),
            max: area.max.into(),
        })?;
        Some(())
    }
}

/// The one room that is selected in a world.
fn selected<'a>(stage: &'a Stage<'_>) -> Option<&'a PlacedRoom> {
    let selection = stage.cx.documents.selection();
    let id = selection.primary().filter(|_| selection.len() == 1)?;
    let room = stage.cx.rooms().iter().find(|room| room.id == *id);
    room.filter(|room| !room.always_loaded && stage.can_pick(id))
}

fn offer_handles(sketch: &mut Sketch<'_>, area: Area) {
    for (sides, name) in GRIPS {
        let arm = Vec2::from(sides.map(f32::from)) * area.size() / 2.0;
        let at = area.center() + area.plane.lift(arm);
        let handle = Handle::new(sides, format!("Resize room: {name}"), at);
        let constraint = Constraint::Plane(area.plane.normal());
        sketch.handle(
            handle
                .shape(HandleShape::Square, 4.5)
                .constraint(constraint),
        );
    }
}

pub(super) fn show_size(sketch: &Sketch<'_>, area: Area) {
    let size = (area.size() * 100.0).round() / 100.0;
    let text = format!("{} × {}", size.x, size.y);
    sketch.label(area.center(), &text, colors().text_strong);
}

fn corners(atlas: &Atlas, area: Area) -> [Vec3; 4] {
    (area.corners()).map(|corner| atlas.active_from_world.transform_point3(corner))
}

fn on_screen(lens: &Lens, corners: &[Vec3; 4]) -> Option<Vec<Pos2>> {
    corners.iter().map(|corner| lens.project(*corner)).collect()
}

pub(super) fn frame(sketch: &Sketch<'_>, corners: [Vec3; 4], stroke: impl Into<Stroke>) {
    sketch.path([0, 1, 2, 3, 0].map(|at| corners[at]), stroke);
}

/// Returns the colour that it is drawn in.
fn outline(stage: &Stage<'_>, sketch: &Sketch<'_>, atlas: &Atlas, room: &PlacedRoom) -> Color32 {
    let (area, colors) = (Area::of(room), colors());
    let is_current = match &atlas.here {
        Some(here) => here.id == room.id,
        None => stage.cx.documents.selection().contains(&room.id),
    };
    let (width, color) = match (is_current, room.overlaps.is_empty()) {
        (true, _) if atlas.here.is_none() => (2.0, colors.outline),
        (_, false) => (1.5, colors.error),
        (true, true) => (1.5, colors.accent_text),
        (false, true) => (1.0, colors.text_weak),
    };
    let later = |other: &&PlacedRoom| other.id > room.id && room.overlaps.contains(&other.id);
    for other in atlas.rooms.iter().filter(later) {
        let shared = corners(atlas, area.shared_with(Area::of(other)));
        fill(
            sketch,
            &stage.lens,
            &shared,
            colors.error.gamma_multiply(0.35),
        );
    }
    frame(sketch, corners(atlas, area), (width, color));
    color
}

fn name(
    stage: &Stage<'_>,
    sketch: &mut Sketch<'_>,
    atlas: &Atlas,
    room: &PlacedRoom,
    color: Color32,
) {
    let corners = corners(atlas, Area::of(room));
    let rect = on_screen(&stage.lens, &corners).map(|points| Rect::from_points(&points));
    let rect = rect.map(|rect| rect.intersect(stage.lens.rect));
    let world = atlas.world.as_ref();
    let node = world.and_then(|world| stage.cx.session.library().view(world)?.node(&room.id));
    if let Some((rect, node)) = rect.zip(node)
        && rect.width() >= NAMED_FROM
        && rect.height() >= NAMED_FROM / 2.0
    {
        let (at, anchor) = match stage.lens.is_flat() {
            true => (rect.min + vec2(6.0, 6.0), Align2::LEFT_TOP),
            false => (rect.center(), Align2::CENTER_CENTER),
        };
        let is_selected = stage.cx.documents.selection().contains(&room.id);
        sketch.signs.push(Sign {
            rank: if is_selected {
                Rank::Selected
            } else {
                Rank::Room
            },
            at,
            anchor,
            text: node.name().to_owned(),
            color: color.lerp_to_gamma(colors().text_strong, 0.5),
        });
    }
}

fn fill(sketch: &Sketch<'_>, lens: &Lens, corners: &[Vec3; 4], color: Color32) {
    if let Some(points) = on_screen(lens, corners) {
        (sketch.painter()).add(Shape::convex_polygon(points, color, Stroke::NONE));
    }
}

/// Dims all that lies around a room in 2D. In 3D that would take in the room itself, so the backend dims its neighbours.
fn veil(sketch: &Sketch<'_>, lens: &Lens, corners: &[Vec3; 4]) {
    let Some(points) = on_screen(lens, corners).filter(|_| lens.is_flat()) else {
        return;
    };
    let (all, room) = (lens.rect, Rect::from_points(&points));
    let band = all.intersect(Rect::from_x_y_ranges(all.x_range(), room.y_range()));
    for side in [
        all.with_max_y(room.top()),
        all.with_min_y(room.bottom()),
        band.with_max_x(room.left()),
        band.with_min_x(room.right()),
    ] {
        let side = side.intersect(all);
        if side.is_positive() {
            (sketch.painter()).rect_filled(side, 0.0, colors().backdrop.gamma_multiply(0.6));
        }
    }
}

/// The scene of the room that was double-clicked in this frame, unless it is the active one.
fn double_clicked(stage: &Stage<'_>, atlas: &Atlas) -> Option<AssetPath> {
    let egui = &stage.cx.egui;
    let twice = egui.input(|input| input.pointer.button_double_clicked(PointerButton::Primary));
    let at = stage.pointer.filter(|_| twice)?;
    let world_from_active = atlas.active_from_world.inverse();
    let is_under = |room: &&PlacedRoom| {
        let plane = Area::of(room).plane;
        let point = plane.under(&stage.lens, at).map(|point| plane.lift(point));
        let point = point.map(|point| plane.flatten(world_from_active.transform_point3(point)));
        !room.always_loaded && point.is_some_and(|point| Area::of(room).contains(point))
    };
    let mut rooms = atlas.here.iter().chain(&atlas.rooms);
    let scene = rooms.find(is_under)?.scene.clone();
    scene.filter(|scene| *scene != stage.document)
}
