//! The tool that draws new rooms on the map, and moves rooms so that they meet.

use dunlin_data::EntityId;
use egui::{Align2, Pos2};
use glam::{Vec2, Vec3};

use super::{
    actions, outlines,
    plan::{Area, Plane, settle},
};
use crate::viewport::{Hit, Overlay, Sketch, Stage, Tool, ToolEvent, colors, tools::place};

/// The pointer goes this many points before a press is a drag.
const SLACK: f32 = 4.0;

#[derive(Default)]
pub(super) enum RoomTool {
    #[default]
    Idle,
    Pressed(Pos2),
    Drawing {
        from: Vec2,
        area: Area,
    },
    Moving {
        grab: Vec2,
        /// The room that was grabbed, as it was.
        area: Area,
        starts: Vec<(EntityId, Vec3)>,
    },
}

impl Overlay for RoomTool {
    fn sketch(&mut self, stage: &mut Stage<'_>, sketch: &mut Sketch<'_>) {
        if matches!(self, Self::Idle) && stage.cx.rooms().is_empty() {
            let words = "Drag out a rectangle to make the first room";
            sketch.plate(
                stage.lens.rect.center(),
                Align2::CENTER_CENTER,
                words,
                colors().text,
            );
        }
        if let Self::Drawing { area, .. } = self {
            outlines::frame(sketch, area.corners(), (2.0, colors().accent_text));
            outlines::show_size(sketch, *area);
        }
    }
}

impl Tool for RoomTool {
    fn event(&mut self, stage: &mut Stage<'_>, event: ToolEvent) {
        match (event, stage.pointer) {
            (ToolEvent::Press, Some(at)) => {
                choose(stage, at);
                *self = Self::Pressed(at);
            }
            (ToolEvent::Drag, Some(at)) => {
                if let Self::Pressed(from) = *self
                    && from.distance(at) > SLACK
                {
                    *self = start(stage, from).unwrap_or_default();
                }
                self.follow(stage, at);
            }
            (ToolEvent::Release, _) => {
                if let Self::Drawing { area, .. } = std::mem::take(self)
                    && area.size().min_element() > 0.0
                {
                    actions::ask_for_room(stage.cx, area);
                }
            }
            (ToolEvent::Cancel | ToolEvent::Deactivate, _) => *self = Self::Idle,
            _ => {}
        }
    }

    fn hints(&self, stage: &mut Stage<'_>) {
        let hints: &[_] = match self {
            Self::Idle | Self::Pressed(_) => &[
                ("Drag", "Move a room, or draw a new one"),
                ("Double-click", "Edit the room"),
            ],
            _ => &[
                ("Shift", "Ignore other rooms' edges"),
                ("Ctrl", "Ignore the grid"),
                ("Esc", "Cancel"),
            ],
        };
        for (input, effect) in hints {
            stage.cx.hint(*input, *effect);
        }
    }
}

impl RoomTool {
    fn follow(&mut self, stage: &mut Stage<'_>, at: Pos2) -> Option<()> {
        match self {
            Self::Drawing { from, area } => {
                let to = area.plane.under(&stage.lens, at)?;
                *area = Area::between(area.plane, *from, settled(stage, area.plane, to));
            }
            Self::Moving { grab, area, starts } => {
                let offset = area.plane.under(&stage.lens, at)? - *grab;
                let moving: Vec<_> = starts.iter().map(|(id, _)| id.clone()).collect();
                let offset = settle(stage, area.plane, &[area.min, area.max], offset, &moving);
                for (id, start) in starts {
                    let moved = place::put(stage, id, *start + area.plane.lift(offset));
                    stage.cx.report(moved)?;
                }
            }
            Self::Idle | Self::Pressed(_) => {}
        }
        Some(())
    }
}

fn settled(stage: &Stage<'_>, plane: Plane, point: Vec2) -> Vec2 {
    settle(stage, plane, &[Vec2::ZERO], point, &[])
}

/// What is at `at`. The mark of a room's origin does not count outside it, where the next room would be begun.
fn under(stage: &mut Stage<'_>, at: Pos2) -> Option<Hit> {
    let (hits, inside) = (stage.pick(at, 8), super::rooms_at(stage, at));
    hits.into_iter().find(|hit| {
        super::bounds(stage.cx, Some(&hit.entity)).is_none()
            || inside.iter().any(|room| room.entity == hit.entity)
    })
}

/// Selects what is at `at`. What is selected already stays so, to be dragged together.
fn choose(stage: &mut Stage<'_>, at: Pos2) {
    let hit = under(stage, at).map(|hit| hit.entity.split().0);
    let adding = stage.modifiers.shift || stage.modifiers.command;
    let selection = stage.cx.documents.select();
    match hit {
        Some(id) if adding => selection.toggle(id),
        Some(id) if selection.contains(&id) => {}
        _ if adding => {}
        hit => selection.set(hit),
    }
}

fn start(stage: &mut Stage<'_>, from: Pos2) -> Option<RoomTool> {
    let seen = Plane::seen_by(&stage.lens);
    let Some(hit) = under(stage, from) else {
        let from = settled(stage, seen, seen.under(&stage.lens, from)?);
        let area = Area::between(seen, from, from);
        return Some(RoomTool::Drawing { from, area });
    };
    let room = stage.cx.rooms().iter().find(|room| room.id == hit.entity);
    let origin = seen.flatten(stage.world_from_local(&hit.entity).translation.into());
    let area = room.map_or(Area::between(seen, origin, origin), Area::of);
    let roots = stage.cx.documents.selection().roots(stage.view()?);
    let starts = (roots.into_iter().filter(|id| stage.can_pick(id)))
        .map(|id| (id.clone(), stage.world_from_local(&id).translation.into()))
        .collect();
    let grab = area.plane.under(&stage.lens, from)?;
    (stage.begin("Move room")).then_some(RoomTool::Moving { grab, area, starts })
}
