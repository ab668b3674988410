//! The inspector: the fields of the selected entities, or of a property.
//!
//! What is selected is read into a `Sheet` for each component, once for each change to the project.
//! `ValueEditor` draws a sheet, and a `Target` turns its edits into commands.

mod add;
mod clipboard;
mod component;
mod entities;
mod faults;
mod fields;
mod gesture;
mod helpers;
mod instance;
mod known_names;
mod live;
mod names;
mod overrides;
mod ports;
mod property;
mod references;
mod settings;
mod sheet;
mod target;
mod value;
mod vertices;
mod witnesses;

use dunlin_data::{AssetPath, Guid, Place};
use egui::{Frame, ScrollArea, Ui};
pub(crate) use fields::{foreign_field, selection_field};
pub use names::{component_title, words};
use value::{Change, ValueEditor};

use self::{entities::EntityPage, property::PropertyPage};
use crate::{
    Context,
    context::Subject,
    panels::{Panel, Side, ids},
    theme::{icons, space},
    widgets::empty_state,
};

/// How long a field that was asked for stays lit.
const REVEAL_SECONDS: f64 = 1.5;

/// What the inspector is turned to.
#[derive(Clone, PartialEq)]
enum Topic {
    Nothing,
    /// A scene, and the revision of its selection.
    Entities(AssetPath, u64),
    Property(Guid),
}

enum Page {
    Entities(Box<EntityPage>),
    Property(Box<PropertyPage>),
}

/// A component or field to scroll to and light up.
struct Reveal {
    place: Place,
    /// Whether this is the first frame of it, in which sections open and the panel scrolls.
    fresh: bool,
    until: f64,
}

/// The panel that shows and edits what is selected.
#[derive(Default)]
pub struct InspectorPanel {
    shown: Option<(Topic, Option<Page>)>,
    stale: bool,
    /// The field of this panel that had the keyboard at the end of the last frame.
    typing: Option<egui::Id>,
    reveal: Option<Reveal>,
    live: live::LivePage,
    settings: settings::SettingsPage,
}

impl Topic {
    fn of(cx: &Context) -> Self {
        match (cx.documents.subject(), cx.documents.active()) {
            (Subject::Property(guid), _) => Self::Property(*guid),
            (_, Some(scene)) => Self::Entities(scene.clone(), cx.documents.selection().revision()),
            (_, None) => Self::Nothing,
        }
    }

    fn read(&self, cx: &mut Context) -> Option<Page> {
        match self {
            Self::Nothing => None,
            Self::Entities(..) => EntityPage::read(cx).map(Box::new).map(Page::Entities),
            Self::Property(guid) => PropertyPage::read(&cx.session, *guid)
                .map(Box::new)
                .map(Page::Property),
        }
    }
}

impl InspectorPanel {
    fn refresh(&mut self, ui: &Ui, cx: &mut Context) {
        let topic = Topic::of(cx);
        let turned = self.shown.as_ref().is_none_or(|(shown, _)| *shown != topic);
        // What was being typed belongs to the old selection, which stays for a frame to receive it.
        if let Some(field) = self.typing.take().filter(|_| turned) {
            ui.memory_mut(|memory| memory.surrender_focus(field));
            ui.ctx().request_repaint();
            return;
        }
        if std::mem::take(&mut self.stale) || turned {
            let page = topic.read(cx);
            self.shown = Some((topic, page));
        }
        let now = ui.input(|input| input.time);
        self.reveal = match cx.documents.take_revealed() {
            Some(place) => Some(Reveal {
                place,
                fresh: true,
                until: now + REVEAL_SECONDS,
            }),
            None => self
                .reveal
                .take()
                .filter(|old| now < old.until)
                .map(|old| Reveal {
                    fresh: false,
                    ..old
                }),
        };
        if let Some(reveal) = &self.reveal {
            ui.ctx()
                .request_repaint_after_secs((reveal.until - now) as f32);
        }
    }
}

impl Panel for InspectorPanel {
    fn id(&self) -> &str {
        ids::INSPECTOR
    }

    fn title(&self) -> &str {
        "Inspector"
    }

    fn icon(&self) -> &'static str {
        icons::SLIDERS_HORIZONTAL
    }

    fn side(&self) -> Side {
        Side::Right
    }

    fn setup(&mut self, cx: &mut Context) {
        add::register(cx);
        settings::register(cx);
    }

    fn update(&mut self, cx: &mut Context) {
        self.stale |= !cx.changes.is_empty();
        gesture::end_if_abandoned(cx);
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut Context) {
        match cx.documents.subject() {
            Subject::Project => return self.settings.show(ui, cx),
            Subject::Entities if crate::live::is_shown(cx) => return self.live.show(ui, cx),
            _ => self.live = live::LivePage::default(),
        }
        self.refresh(ui, cx);
        let panel = ui.max_rect();
        let Some((_, Some(page))) = &self.shown else {
            let hint = "Select an entity or a property to see and edit its fields.";
            return empty_state(ui, icons::CURSOR_CLICK, "Nothing selected", hint);
        };
        self::page(ui, |ui| match page {
            Page::Entities(page) => page.show(ui, cx, self.reveal.as_ref()),
            Page::Property(page) => page.show(ui, cx, self.reveal.as_ref()),
        });
        if let Page::Entities(page) = page {
            page.take_dropped_property(ui, cx, panel);
        }
        let inside = |id: &egui::Id| {
            ui.ctx()
                .read_response(*id)
                .is_some_and(|field| panel.intersects(field.rect))
        };
        self.typing = ui.memory(|memory| memory.focused()).filter(inside);
    }
}

/// The scrolling column that every page is drawn in.
fn page(ui: &mut Ui, content: impl FnOnce(&mut Ui)) {
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        Frame::new().inner_margin(space::XS).show(ui, |ui| {
            ui.spacing_mut().item_spacing = egui::vec2(space::XS, 0.0);
            content(ui);
        });
    });
}
