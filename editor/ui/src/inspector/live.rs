//! The page of an entity of the running game: its present values, of which the inputs can be changed.

use dunlin_data::{
    FieldPath, SmolStr, Value,
    link::{self, Reply, Request, Row},
    resolve::{Presence, Slot},
    schema::{Component, Role, Schema},
};
use egui::{RichText, Ui};

use super::{
    Change, ValueEditor,
    component::is_transform,
    component_title,
    fields::is_flat,
    references,
    value::{Host, Reference, Standing, StandingMark},
};
use crate::{
    Context, kinds,
    live::{self, Poll},
    theme::{Tone, font, icons, palette, space},
    widgets::{Edit, MenuItem, PropertyResponse, SectionHeader, empty_state, notice, toolbar},
    words::sentence,
};

const KEEP: &str = "Keep this value";

#[derive(Default)]
pub(super) struct LivePage {
    target: Option<link::Target>,
    poll: Poll,
    /// What the game last said, or why it has no such entity.
    seen: Option<Result<Seen, String>>,
    /// What puts back the field that is being scrubbed.
    undo: Option<Change>,
}

struct Seen {
    row: Row,
    components: Vec<(SmolStr, Value)>,
}

/// The component as the entity's scene has it.
fn authored<'a>(cx: &'a Context, row: &Row, component: &Component) -> Option<Slot<'a>> {
    let (scene, id) = row.source.as_ref()?;
    cx.session.view(scene).ok()?.node(id)?.component(component)
}

fn is_secondary(cx: &Context, row: &Row, component: &Component) -> bool {
    let required = |slot: Slot<'_>| slot.presence() == Presence::Required;
    !is_transform(component) && authored(cx, row, component).map_or(row.source.is_some(), required)
}

impl Seen {
    fn new(cx: &mut Context, row: Row, components: Vec<(SmolStr, link::Spelt<Value>)>) -> Self {
        // The scene is wanted to tell which values differ from it.
        if let Some((scene, _)) = row
            .source
            .as_ref()
            .filter(|it| cx.session.document(&it.0).is_none())
        {
            cx.session.open_document(scene).ok();
        }
        let schema = cx.session.schema();
        let mut known: Vec<_> = (components.iter())
            .filter_map(|(name, value)| Some((schema.component(name)?, value)))
            .collect();
        known.sort_by_cached_key(|(it, _)| (!is_transform(it), is_secondary(cx, &row, it)));
        let resolved = known.into_iter().map(|(component, value)| {
            let value = schema.apply(component.ty(), &schema.default_of(component), &value.0);
            (component.name().clone(), value)
        });
        Self {
            components: resolved.collect(),
            row,
        }
    }
}

impl LivePage {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        let target = live::selected(cx);
        if self.target != target {
            *self = Self {
                target: target.clone(),
                ..Self::default()
            };
        }
        let Some(target) = target else {
            let hint =
                "Select an entity of the running game to watch its fields and tune its inputs.";
            return empty_state(ui, icons::BROADCAST, "Nothing selected", hint);
        };
        match self.poll.run(cx, || Request::Get(target)) {
            Some(Ok(Reply::Entity(row, components))) => {
                self.seen = Some(Ok(Seen::new(cx, row, components)))
            }
            Some(Err(problem)) => self.seen = Some(Err(sentence(&problem.message))),
            _ => {}
        }
        let mut seen = match self.seen.take() {
            Some(Ok(seen)) => seen,
            Some(Err(cause)) => {
                empty_state(ui, icons::GHOST, "Not in the game", &cause);
                return self.seen = Some(Err(cause));
            }
            None => return empty_state(ui, icons::BROADCAST, "Asking the game…", ""),
        };
        super::page(ui, |ui| {
            heading(ui, &seen.row);
            let schema = cx.session.schema().clone();
            for (name, value) in &mut seen.components {
                let Some(component) = schema.component(name) else {
                    continue;
                };
                let section = egui::UiBuilder::new().id(ui.id().with(("live", &*name)));
                let edit = ui.scope_builder(section, |ui| {
                    section_of(ui, cx, &seen.row, component, value)
                });
                if let Some(edit) = edit.inner {
                    self.perform(cx, &seen.row, component, value, edit);
                }
            }
        });
        self.seen = Some(Ok(seen));
    }

    fn perform(
        &mut self,
        cx: &mut Context,
        row: &Row,
        component: &Component,
        value: &mut Value,
        edit: Edit<Change>,
    ) {
        let (schema, undo) = (cx.session.schema().clone(), self.undo.take());
        if let Edit::Changing(change) = &edit {
            let old = schema.field(component.ty(), value, &change.path).ok();
            self.undo = undo
                .clone()
                .or(old.map(|old| Change::new(change.path.clone(), old.value().clone())));
        }
        let Some(change) = edit.value().or(undo) else {
            return;
        };
        *value = change.applied(&schema, component.ty(), value);
        // An answer that is on its way still has the old value.
        self.poll = Poll::default();
        let request = Request::Set {
            target: link::Target::Key(row.key),
            component: component.name().clone(),
            field: change.path,
            value: change.value.into(),
        };
        live::order(cx, request);
    }
}

fn heading(ui: &mut Ui, row: &Row) {
    toolbar(ui, |ui| {
        ui.label(RichText::new(icons::BROADCAST).color(palette(ui).success));
        let name = if row.name.is_empty() {
            "Unnamed"
        } else {
            &row.name
        };
        ui.add(egui::Label::new(RichText::new(name).font(font::strong(ui.ctx()))).truncate());
    });
    let text = match row.source {
        Some(_) => "Live values. Changes end with the game, unless you keep them with the pin.",
        None => "Live values of an entity that the game's code has spawned.",
    };
    notice(ui, Tone::Info, text, |_| ());
    ui.add_space(space::XS);
}

fn section_of(
    ui: &mut Ui,
    cx: &mut Context,
    row: &Row,
    component: &Component,
    value: &Value,
) -> Option<Edit<Change>> {
    let (title, schema) = (component_title(component), cx.session.schema().clone());
    let header = SectionHeader::new(&title).icon(kinds::of_component(component));
    let open = header
        .default_open(!is_secondary(cx, row, component))
        .show(ui);
    ui.add_space(space::XS);
    if !open {
        return None;
    }
    let editor = ValueEditor::new(&schema)
        .flat(is_flat(cx))
        .role(component.role)
        .live();
    let mut host = Tuning {
        authored: authored(cx, row, component).map(|slot| slot.value()),
        schema: &schema,
        cx,
        row,
        component,
        value,
    };
    let values = std::slice::from_ref(value);
    let edit = editor.show(ui, &mut host, component.ty(), values, &FieldPath::default());
    ui.add_space(space::S);
    edit
}

struct Tuning<'a> {
    cx: &'a mut Context,
    schema: &'a Schema,
    row: &'a Row,
    component: &'a Component,
    value: &'a Value,
    authored: Option<Value>,
}

impl Tuning<'_> {
    fn cannot_keep(&self, path: &FieldPath) -> Option<&'static str> {
        let at = |whole| {
            Some(
                self.schema
                    .field(self.component.ty(), whole, path)
                    .ok()?
                    .value()
                    .clone(),
            )
        };
        match &self.authored {
            None => Some("No scene has this component"),
            Some(_) if self.schema.role(self.component, path) == Role::Output => {
                Some("The game writes an output")
            }
            Some(authored) => {
                (at(authored) == at(self.value)).then_some("The scene has this value")
            }
        }
    }

    /// Gives an input of the game the value that the scene has.
    fn restore(&mut self, path: &FieldPath) {
        let field = (self.authored.as_ref())
            .and_then(|whole| self.schema.field(self.component.ty(), whole, path).ok());
        let Some(value) = field.map(|field| field.value().clone()) else {
            return;
        };
        let request = Request::Set {
            target: link::Target::Key(self.row.key),
            component: self.component.name().clone(),
            field: path.clone(),
            value: value.into(),
        };
        live::order(self.cx, request);
    }

    fn keep(&mut self, path: &FieldPath) {
        let Some((document, entity)) = &self.row.source else {
            return;
        };
        let kept = (self.cx.session).keep_value(document, entity, self.component, path, self.value);
        self.cx.report(kept);
    }
}

impl Host for Tuning<'_> {
    fn reference(&mut self, ui: &mut Ui, reference: &Reference<'_>) -> Option<Value> {
        references::show(ui, self.cx, reference, true)
    }

    fn refuse(&mut self, reason: String) {
        self.cx.toast(Tone::Warning, reason);
    }

    fn standing(&self, ui: &Ui, path: &FieldPath) -> Standing {
        if self.cannot_keep(path).is_some() {
            return Standing::default();
        }
        Standing {
            mark: StandingMark::Inherited(icons::PUSH_PIN, palette(ui).overridden),
            origin: KEEP.to_owned(),
        }
    }

    fn field_row(&mut self, ui: &mut Ui, path: &FieldPath, row: &PropertyResponse<()>) {
        let mut keep = row.mark_clicked;
        row.label.context_menu(|ui| {
            let item = MenuItem::new(KEEP).icon(icons::PUSH_PIN);
            keep |= ui
                .add(item.disabled_because(self.cannot_keep(path)))
                .clicked();
            let fixed = (self.schema.role(self.component, path) == Role::Parameter)
                .then_some("A parameter changes in the scene");
            let item = MenuItem::new("Back to the scene's value")
                .icon(icons::ARROW_COUNTER_CLOCKWISE)
                .disabled_because(self.cannot_keep(path).or(fixed));
            if ui.add(item).clicked() {
                self.restore(path);
            }
        });
        if keep {
            self.keep(path);
        }
        if let Some((scene, id)) = &self.row.source {
            super::ports::sources(ui, self.cx, scene, id, self.component, path);
        }
    }
}
