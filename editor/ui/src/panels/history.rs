//! The undo steps of the document that is being edited.

use dunlin_core::{
    Session,
    commands::{DocumentRedo, DocumentUndo},
};
use dunlin_data::AssetPath;
use egui::{Frame, ScrollArea, Ui};

use super::{Panel, Side, ids, scrolling};
use crate::{
    Context,
    context::Subject,
    theme::{icons, size, space},
    widgets::{ListRow, caption, empty_state},
};

#[derive(Default)]
pub(super) struct History {
    /// The step that was last scrolled to.
    seen: usize,
}

impl Panel for History {
    fn id(&self) -> &str {
        ids::HISTORY
    }

    fn title(&self) -> &str {
        "History"
    }

    fn icon(&self) -> &'static str {
        icons::CLOCK_COUNTER_CLOCKWISE
    }

    fn side(&self) -> Side {
        Side::Right
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut Context) {
        let edited = match cx.documents.subject() {
            Subject::Project => Some(Session::settings_document()),
            _ => cx.session.next_in_history(cx.edited_document(), false),
        };
        let found = edited.and_then(|path| Some((cx.session.document(&path)?, path)));
        let found = found.filter(|(it, _)| it.done().len() + it.undone().len() > 0);
        let Some((document, path)) = found else {
            let hint = "Each edit is listed here. Click one to go back to it.";
            return empty_state(ui, self.icon(), "Nothing to undo yet", hint);
        };
        let (now, mut wanted) = (document.done().len(), None);
        let moved = (std::mem::replace(&mut self.seen, now) != now).then_some(now);
        Frame::new().inner_margin(space::XS).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            caption(ui, path.as_str());
            let count = 1 + now + document.undone().len();
            let area = ScrollArea::vertical().auto_shrink(false).animated(false);
            area.show_rows(ui, size::ROW, count, |ui, range| {
                scrolling::keep_in_sight(ui, &range, moved, size::ROW);
                let titles = ["Opened"]
                    .into_iter()
                    .chain(document.done())
                    .chain(document.undone());
                for (step, title) in range.clone().zip(titles.skip(range.start)) {
                    let icon = if step == now {
                        icons::CARET_RIGHT
                    } else {
                        icons::DOT
                    };
                    let row = ListRow::new(step, title).icon(icon).selected(step == now);
                    if row.dimmed(step > now).show(ui).response.clicked() {
                        wanted = Some(step);
                    }
                }
            });
        });
        if let Some(wanted) = wanted {
            travel(cx, &path, now, wanted);
        }
    }
}

fn travel(cx: &mut Context, document: &AssetPath, from: usize, to: usize) -> Option<()> {
    for _ in 0..from.abs_diff(to) {
        let document = document.clone();
        match to < from {
            true => cx.run(DocumentUndo { document })?,
            false => cx.run(DocumentRedo { document })?,
        };
    }
    Some(())
}
