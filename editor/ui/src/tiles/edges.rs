//! The outlines with which the selected layer stops bodies.

use std::rc::Rc;

use dunlin_core::tiles::{Area, Chunk, Layer, TileEdge};
use egui::Stroke;

use super::{board::Board, subject::Subject};
use crate::viewport::{Overlay, Sketch, Stage, colors};

/// With more chunks in view the outlines would be a blur, and a frame's work must have a limit.
const MOST_CHUNKS: usize = 30;

#[derive(Default)]
pub(super) struct Edges {
    /// What they were worked out from. Each edit makes a new subject.
    source: Option<(Rc<Subject>, Area)>,
    edges: Vec<TileEdge>,
}

impl Overlay for Edges {
    fn sketch(&mut self, stage: &mut Stage<'_>, sketch: &mut Sketch<'_>) {
        let shown = stage.cx.shows_colliders() && stage.lens.is_flat();
        let Some(board) = Board::of(stage).filter(|_| shown) else {
            return;
        };
        let rect = stage.lens.rect;
        let corners = [
            rect.left_top(),
            rect.right_top(),
            rect.left_bottom(),
            rect.right_bottom(),
        ];
        let chunks = corners
            .into_iter()
            .filter_map(|at| board.cell_at(&stage.lens, at))
            .map(Chunk::of);
        let in_view = chunks.map(|at| Area::between(at, at)).reduce(Area::union);
        let Some(in_view) = in_view.filter(|area| area.count() <= MOST_CHUNKS) else {
            return;
        };

        // A stroke does not wait for its outlines.
        let is_current = |(subject, area): &(Rc<Subject>, Area)| {
            *area == in_view
                && (Rc::ptr_eq(subject, &board.subject)
                    || (stage.cx.session.in_gesture() && subject.layer == board.subject.layer))
        };
        if !self.source.as_ref().is_some_and(is_current) {
            let layer = stage
                .view()
                .and_then(|view| Layer::of(view, &board.layer).ok());
            self.edges = layer
                .and_then(|layer| layer.edges(&board.subject.set, in_view).ok())
                .unwrap_or_default();
            self.source = Some((board.subject.clone(), in_view));
        }
        for edge in &self.edges {
            let [from, to] = edge.ends.map(|end| board.point(end));
            let color = if edge.one_way {
                colors().warning
            } else {
                colors().success
            };
            sketch.line(from, to, Stroke::new(1.5, color));
        }
    }
}
