//! Icons for the entities that draw nothing.

use dunlin_data::EntityId;
use egui::{Align2, Color32, Pos2, Stroke, vec2};

use super::{Hit, Lens, Marker, MarkerKind, Sketch, Stage, colors};
use crate::theme::{font, icons};

/// More icons than this would only hide the scene.
const MOST: usize = 400;
const BADGE: f32 = 13.0;
const CROSS: f32 = 7.0;

impl MarkerKind {
    pub(super) fn shows_in(self, lens: &Lens) -> bool {
        match self {
            Self::Sound | Self::Empty => true,
            kind => (kind == Self::Camera2d) == lens.is_flat(),
        }
    }

    fn icon(self) -> Option<(&'static str, Color32)> {
        Some(match self {
            Self::Camera2d | Self::Camera3d => (icons::VIDEO_CAMERA, colors().property),
            Self::PointLight => (icons::LIGHTBULB, colors().warning),
            Self::SpotLight => (icons::FLASHLIGHT, colors().warning),
            Self::DirectionalLight => (icons::SUN, colors().warning),
            Self::Sound => (icons::SPEAKER_HIGH, colors().prefab),
            Self::Empty => return None,
        })
    }
}

/// The markers in view, from back to front. A 2D camera counts wherever it is, since its frame may be in view.
pub(super) fn gather(stage: &mut Stage<'_>) -> Vec<Marker> {
    if !stage.cx.switches().icons {
        return Vec::new();
    }
    let lens = stage.lens;
    let margin = if lens.is_flat() {
        stage.cx.session.project().settings().window.width as f32 / lens.point_size(lens.eye)
    } else {
        0.0
    };
    let (near, wide) = (
        lens.volume(lens.rect.expand(BADGE)),
        lens.volume(lens.rect.expand(margin)),
    );
    let mut markers = stage.backend.markers(MOST, &|bounds| near.touches(bounds));
    if lens.is_flat() {
        let outside = stage
            .backend
            .markers(MOST, &|bounds| wide.touches(bounds))
            .into_iter();
        markers.extend(outside.filter(|marker| {
            marker.kind == MarkerKind::Camera2d && !near.contains(marker.position)
        }));
    }
    markers.retain(|marker| marker.kind.shows_in(&lens));
    markers.sort_by(|a, b| lens.depth(b.position).total_cmp(&lens.depth(a.position)));
    markers
}

/// The markers at a point of the screen, nearest to it first.
pub(super) fn under(markers: &[Marker], lens: &Lens, at: Pos2) -> Vec<Hit> {
    let measured = markers.iter().rev().filter_map(|marker| {
        let distance = lens.project(marker.position)?.distance(at);
        let reach = if marker.kind == MarkerKind::Empty {
            CROSS
        } else {
            BADGE
        };
        (distance <= reach).then_some((distance, marker))
    });
    let mut found: Vec<_> = measured.collect();
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    let hit = |(_, marker): (f32, &Marker)| Hit {
        entity: marker.entity.clone(),
        point: marker.position,
    };
    found.into_iter().map(hit).collect()
}

pub(super) fn paint(stage: &Stage<'_>, sketch: &Sketch<'_>, hovered: Option<&EntityId>) {
    let painter = sketch.painter();
    for marker in &stage.markers {
        let Some(at) = stage.lens.project(marker.position) else {
            continue;
        };
        let rim = if stage.cx.documents.selection().contains(&marker.entity) {
            Some(colors().outline)
        } else {
            (hovered == Some(&marker.entity)).then(|| colors().text_strong)
        };
        match marker.kind.icon() {
            Some((icon, color)) => {
                let stroke = rim.map_or(Stroke::new(1.0, color.gamma_multiply(0.3)), |rim| {
                    Stroke::new(1.5, rim)
                });
                painter.circle(at, BADGE, colors().backdrop.gamma_multiply(0.7), stroke);
                painter.text(
                    at,
                    Align2::CENTER_CENTER,
                    icon,
                    font::icon(painter.ctx(), 16.0),
                    color,
                );
            }
            None => {
                let color = rim.unwrap_or(colors().text_weak);
                for stroke in [
                    Stroke::new(3.0, Color32::from_black_alpha(80)),
                    Stroke::new(1.2, color),
                ] {
                    for arm in [vec2(CROSS, 0.0), vec2(0.0, CROSS)] {
                        painter.line_segment([at - arm, at + arm], stroke);
                    }
                }
            }
        }
    }
}
