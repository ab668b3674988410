//! The handles of one frame.

use egui::{Id, Painter, Pos2, Rect, Sense, Ui, Vec2, WidgetInfo, WidgetType};

use super::{Handle, figure::Figure};
use crate::viewport::Lens;

/// How many points from a handle still count as on it.
const REACH: f32 = 7.0;

/// The handles that were last drawn, each with the id of the tool or overlay that offered it.
#[derive(Default)]
pub(crate) struct Layer {
    handles: Vec<(String, Handle)>,
}

impl Layer {
    pub(crate) fn clear(&mut self) {
        self.handles.clear();
    }

    pub(crate) fn offer(&mut self, owner: &str, handles: impl IntoIterator<Item = Handle>) {
        let owned = handles.into_iter().map(|handle| (owner.to_owned(), handle));
        self.handles.extend(owned);
    }

    /// The nearest handle under the pointer.
    pub(crate) fn under(&self, lens: &Lens, pointer: Pos2) -> Option<&(String, Handle)> {
        let measured = self.handles.iter().filter_map(|offered| {
            let distance = Figure::of(&offered.1, lens, false)?.distance(pointer);
            (distance <= REACH).then_some((distance, offered))
        });
        measured
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, offered)| offered)
    }

    /// Draws the handles, with the `hot` one highlighted and on top.
    pub(crate) fn paint(
        &self,
        ui: &Ui,
        painter: &Painter,
        lens: &Lens,
        hot: Option<(&str, Id)>,
        held: bool,
    ) {
        let is_hot = |(owner, handle): &&(String, Handle)| hot == Some((owner, handle.id));
        let others = self.handles.iter().filter(|offered| !is_hot(offered));
        for offered in others.chain(self.handles.iter().filter(is_hot)) {
            let (hot, (owner, handle)) = (is_hot(&offered), offered);
            let Some(figure) = Figure::of(handle, lens, hot && held) else {
                continue;
            };
            figure.paint(painter, handle.color, hot);
            if let Some(at) = figure.grab_point() {
                let spot = Rect::from_center_size(at, Vec2::splat(REACH));
                ui.interact(spot, handle.id.with(owner), Sense::hover())
                    .widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, &handle.title));
            }
        }
    }
}
