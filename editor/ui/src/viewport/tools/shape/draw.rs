//! The tool that draws shapes and holes, point by point or as a rectangle.

use dunlin_core::shapes::Polygon;
use dunlin_data::AssetPath;
use egui::{Align2, Color32, CursorIcon, Key, Mesh, Pos2, vec2};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{
    super::{near, transform::CLICK},
    SHAPE_TOOL, paint,
    pen::{Pen, finish},
    snap::{self, Magnet},
};
use crate::viewport::{Overlay, Sketch, Stage, Tool, ToolEvent, colors};

/// How many points from the first vertex a click closes the outline.
const CLOSING: f32 = 9.0;

#[derive(Default)]
pub(super) struct DrawTool {
    /// The vertices so far, in the world, and the scene that they are for.
    points: Vec<Vec3>,
    document: Option<AssetPath>,
    /// Where the button went down, on the screen and in the world.
    press: Option<(Pos2, Vec3)>,
    /// Whether that press has become the corner of a rectangle.
    boxing: bool,
}

impl DrawTool {
    /// Where a click would put a vertex, and whether that is on another shape's.
    fn aim(&self, stage: &mut Stage<'_>, at: Pos2) -> (Vec3, bool) {
        let wanted = stage.lens.unproject(at).with_z(0.0);
        if stage.modifiers.shift
            && let Some(last) = self.points.last()
        {
            let ends = [*last, self.points[0]];
            let anchors = &ends[..self.points.len().min(2)];
            // The first vertex counts only where its line crosses that of the last, which squares off an outline.
            let [both, one] = [anchors, &ends[..1]]
                .map(|anchors| snap::angled(stage, anchors, wanted).unwrap_or(wanted));
            let on_line = (both - *last).reject_from(one - *last).length()
                < 0.01 * stage.lens.point_size(wanted);
            return (if on_line { both } else { one }, false);
        }
        let magnet = if stage.snaps() {
            Magnet::gather(stage, |_, _| true)
        } else {
            Magnet::default()
        };
        let stuck = magnet
            .attract(stage, &[Vec3::ZERO], wanted)
            .map(|(place, _)| place);
        (
            stuck.unwrap_or_else(|| snap::rounded(stage, Vec3::ZERO, wanted)),
            stuck.is_some(),
        )
    }

    fn rectangle(&self, stage: &Stage<'_>, corner: Vec3) -> Option<Polygon> {
        let (_, from) = self.press.filter(|_| self.boxing)?;
        let span = (corner - from).xy();
        let square = from.xy() + span.signum() * span.abs().max_element();
        Some(Polygon::rectangle(
            from.xy(),
            if stage.modifiers.shift {
                square
            } else {
                corner.xy()
            },
        ))
    }

    fn is_at(stage: &Stage<'_>, vertex: Option<&Vec3>, at: Pos2, reach: f32) -> bool {
        vertex
            .and_then(|vertex| stage.lens.project(*vertex))
            .is_some_and(|seen| seen.distance(at) <= reach)
    }

    fn closes(&self, stage: &Stage<'_>, at: Pos2) -> bool {
        self.points.len() >= 3 && Self::is_at(stage, self.points.first(), at, CLOSING)
    }

    fn release(&mut self, stage: &mut Stage<'_>, at: Pos2) {
        let (place, _) = self.aim(stage, at);
        if let Some(rectangle) = self.rectangle(stage, place) {
            if rectangle.area() > 0.0 {
                finish(stage, &rectangle);
            }
        } else if self.closes(stage, at)
            || self.points.last() == Some(&place)
            || Self::is_at(stage, self.points.last(), at, CLICK)
        {
            self.close(stage);
        } else {
            self.points.push(place);
        }
    }

    fn close(&mut self, stage: &mut Stage<'_>) {
        if self.points.len() >= 3 {
            let outline = self.points.drain(..).map(Vec3::truncate).collect();
            finish(stage, &Polygon::new(outline, Vec::new()));
        }
    }

    /// Drops a drawing that was begun in another scene or view.
    fn follow(&mut self, stage: &Stage<'_>) {
        if self.document.as_ref() != Some(&stage.document) || !stage.lens.is_flat() {
            *self = Self {
                document: Some(stage.document.clone()),
                ..Self::default()
            };
        }
    }
}

impl Tool for DrawTool {
    fn event(&mut self, stage: &mut Stage<'_>, event: ToolEvent) {
        self.follow(stage);
        match (event, stage.pointer) {
            (ToolEvent::Activate, _) => stage.cx.change_camera(|camera| camera.flat = true),
            (ToolEvent::Press, Some(at)) if stage.lens.is_flat() => {
                self.press = Some((at, self.aim(stage, at).0))
            }
            (ToolEvent::Drag, Some(at)) => {
                self.boxing |= self.points.is_empty()
                    && self
                        .press
                        .is_some_and(|(from, _)| from.distance(at) >= CLICK)
            }
            (ToolEvent::Release, Some(at)) if self.press.is_some() => self.release(stage, at),
            (ToolEvent::Key(Key::Enter), _) => self.close(stage),
            (ToolEvent::Key(Key::Backspace), _) => drop(self.points.pop()),
            (ToolEvent::Key(Key::Escape), _) if self.points.is_empty() => {
                stage.cx.choose_tool(SHAPE_TOOL)
            }
            (ToolEvent::Key(Key::Escape) | ToolEvent::Deactivate, _) => self.points.clear(),
            _ => {}
        }
        if matches!(event, ToolEvent::Release | ToolEvent::Cancel) {
            (self.press, self.boxing) = (None, false);
        }
    }

    fn hints(&self, stage: &mut Stage<'_>) {
        if !stage.lens.is_flat() {
            near::hints(stage, &[("view.2d", "Turn to the 2D view to draw")]);
        } else if self.boxing {
            near::drag_hints(stage, Some("Square"));
        } else if self.points.is_empty() {
            near::hints(
                stage,
                &[
                    ("Click", "Start an outline"),
                    ("Drag", "Rectangle"),
                    ("Ctrl", near::snap_words(stage)),
                    ("Esc", "Edit shapes"),
                ],
            );
        } else {
            near::hints(
                stage,
                &[
                    ("Enter", "Finish"),
                    ("Backspace", "Take back a vertex"),
                    ("Shift", "Keep to round angles"),
                    ("Ctrl", near::snap_words(stage)),
                    ("Esc", "Cancel"),
                ],
            );
        }
    }
}

impl Overlay for DrawTool {
    fn sketch(&mut self, stage: &mut Stage<'_>, sketch: &mut Sketch<'_>) {
        self.follow(stage);
        let pointer = stage.pointer.filter(|_| stage.lens.is_flat());
        let closes = pointer.is_some_and(|at| self.closes(stage, at));
        let aim = pointer.filter(|_| !closes).map(|at| self.aim(stage, at));
        let next = aim.map(|(place, _)| place);
        let drawn = next.and_then(|corner| self.rectangle(stage, corner));
        let drawn = drawn.unwrap_or_else(|| {
            Polygon::new(
                self.points
                    .iter()
                    .copied()
                    .chain(next)
                    .map(Vec3::truncate)
                    .collect(),
                Vec::new(),
            )
        });
        let color = match *stage.cx.stash.entry::<Pen>() {
            _ if drawn.area() > 0.0 && !drawn.problems().is_empty() => colors().error,
            Pen::Cut => colors().warning,
            Pen::Trigger => colors().property,
            _ => colors().accent_text,
        };
        preview(stage, sketch, &drawn, color, closes || self.boxing);
        paint::stuck(
            stage,
            sketch,
            aim.filter(|(_, stuck)| *stuck)
                .map(|(place, _)| place)
                .or(self.points.first().copied().filter(|_| closes)),
        );

        let Some(at) = pointer else { return };
        stage.cx.egui.set_cursor_icon(CursorIcon::Crosshair);
        let words = match (
            drawn.bounds().filter(|_| self.boxing),
            self.points.last().zip(next),
        ) {
            (Some(bounds), _) => format!(
                "{} × {}",
                paint::length(stage, bounds.size().x),
                paint::length(stage, bounds.size().y)
            ),
            (_, Some((last, next))) if *last != next => format!(
                "{}   {:.0}°",
                paint::length(stage, last.distance(next)),
                (next - *last).xy().to_angle().to_degrees().round() + 0.0
            ),
            _ => return,
        };
        sketch.plate(
            at + vec2(18.0, 18.0),
            Align2::LEFT_TOP,
            &words,
            colors().text_strong,
        );
    }
}

fn preview(stage: &Stage<'_>, sketch: &Sketch<'_>, drawn: &Polygon, color: Color32, closed: bool) {
    let screen = |point: &Vec2| stage.lens.project(point.extend(0.0)).unwrap_or_default();
    let (triangles, mut fill) = (drawn.triangles(), Mesh::default());
    triangles
        .vertices
        .iter()
        .for_each(|point| fill.colored_vertex(screen(point), color.gamma_multiply(0.2)));
    fill.indices = triangles.indices.into_flattened();
    sketch.painter().add(fill);
    sketch.path(
        drawn.outline.iter().map(|point| point.extend(0.0)),
        (2.0, color),
    );
    if let [first, _, .., last] = drawn.outline[..] {
        sketch.line(
            last.extend(0.0),
            first.extend(0.0),
            if closed {
                (2.0, color)
            } else {
                (1.0, color.gamma_multiply(0.5))
            },
        );
    }
    for point in &drawn.outline {
        sketch.painter().circle(
            screen(point),
            4.0,
            colors().text_strong,
            (1.0, colors().backdrop),
        );
    }
}
