//! The page of the project: which modules run, and the project-wide values of resources.

use dunlin_core::commands::{ModuleEnable, ResourceRevert, ResourceSet};
use dunlin_data::{
    FieldPath, SmolStr, Value,
    schema::{Component, Source},
};
use egui::{Align, Layout, RichText, Ui};

use super::{
    ValueEditor, component_title,
    fields::is_flat,
    names::summary,
    references,
    value::{Host, Reference, Standing, StandingMark},
};
use crate::{
    Context,
    actions::Action,
    context::Subject,
    kinds,
    panels::ids,
    theme::{Tone, font, icons, size, space},
    widgets::{Checkbox, Edit, PropertyResponse, SectionHeader, notice, toolbar},
};

pub(super) fn register(cx: &mut Context) {
    let action = Action::new("project.resources", "Modules and resources", |cx| {
        cx.documents.inspect(Subject::Project);
        cx.show_panel(ids::INSPECTOR);
    });
    cx.actions
        .add(action.icon(icons::PLUGS).menu("Game", "settings"));
}

#[derive(Default)]
pub(super) struct SettingsPage {
    /// The resource that is being scrubbed, and its value. The file is written when the scrub ends.
    draft: Option<(SmolStr, Value)>,
}

impl SettingsPage {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        let schema = cx.session.schema().clone();
        super::page(ui, |ui| {
            toolbar(ui, |ui| {
                ui.label(RichText::new("Modules and resources").font(font::strong(ui.ctx())))
            });
            let text = "These hold for the whole project, and are written to dunlin.ron at once. \
                For one scene, add a resource to an entity as a component.";
            notice(ui, Tone::Info, text, |_| ());
            ui.add_space(space::XS);
            let mut resources: Vec<_> = schema
                .components()
                .iter()
                .filter(|it| it.resource)
                .collect();
            resources.sort_by_key(|resource| resource.source() != Source::Game);
            for resource in resources {
                ui.push_id(resource.name(), |ui| self.resource(ui, cx, resource));
            }
            modules(ui, cx);
        });
    }

    fn resource(&mut self, ui: &mut Ui, cx: &mut Context, resource: &Component) {
        let (schema, title) = (cx.session.schema().clone(), component_title(resource));
        let header = SectionHeader::new(&title).icon(kinds::of_component(resource));
        let header = header.show_with(ui, |_| ());
        let doc = schema.def(resource.ty()).map(|def| summary(&def.doc));
        if let Some(doc) = doc.filter(|doc| !doc.is_empty()) {
            header.response.on_hover_text(doc);
        }
        ui.add_space(space::XS);
        if !header.open {
            return;
        }
        let draft = self.draft.take_if(|(name, _)| name == resource.name());
        let value = draft
            .clone()
            .map_or_else(|| cx.session.resource_value(resource), |it| it.1);
        let patch = cx.session.resource_patch(resource);
        let set = patch
            .map(|patch| schema.set_fields(resource.ty(), &patch))
            .unwrap_or_default();
        // These hold for every scene, whichever is open.
        let flat = match resource.identity().as_str() {
            "dunlin.Gravity2d" => true,
            "dunlin.Gravity3d" => false,
            _ => is_flat(cx),
        };
        let editor = ValueEditor::new(&schema).flat(flat).role(resource.role);
        let mut host = Setting { cx, resource, set };
        let values = std::slice::from_ref(&value);
        match editor.show(ui, &mut host, resource.ty(), values, &FieldPath::default()) {
            Some(Edit::Changing(change)) => {
                let value = change.applied(&schema, resource.ty(), &value);
                self.draft = Some((resource.name().clone(), value));
            }
            Some(Edit::Committed(change)) => {
                if let Ok(field) = schema.field(resource.ty(), &value, &change.path) {
                    cx.run(ResourceSet {
                        resource: resource.name().to_string(),
                        value: schema.to_json(field.ty(), &change.value),
                        field: change.path,
                    });
                    cx.problems.recheck_project();
                }
            }
            None if ui.input(|input| input.pointer.any_down()) => {
                self.draft = self.draft.take().or(draft)
            }
            _ => {}
        }
        ui.add_space(space::S);
    }
}

fn modules(ui: &mut Ui, cx: &mut Context) {
    let open = SectionHeader::new("Modules").icon(icons::PLUGS).show(ui);
    ui.add_space(space::XS);
    let schema = cx.session.schema().clone();
    for module in schema.modules().iter().filter(|_| open) {
        let off = &cx.session.project().settings().modules_off;
        let switch = Checkbox::new(&module.name, off.iter().all(|name| *name != module.name));
        let managed = schema
            .components()
            .iter()
            .filter(|it| it.modules.contains(module));
        let managed: Vec<_> = managed.map(component_title).collect();
        let about = match managed.is_empty() {
            true => "Switched off, it never joins the game.".to_owned(),
            false => format!("Manages {}.", managed.join(", ")),
        };
        let row = egui::vec2(ui.available_width(), size::ROW);
        let row = ui.allocate_ui_with_layout(row, Layout::left_to_right(Align::Center), |ui| {
            ui.add_space(space::XS + space::L);
            switch.with_text().show(ui)
        });
        row.inner.response.clone().on_hover_text(about);
        if let Some(enabled) = row.inner.committed() {
            cx.run(ModuleEnable {
                module: module.name.to_string(),
                enabled,
            });
        }
    }
}

struct Setting<'a> {
    cx: &'a mut Context,
    resource: &'a Component,
    /// The fields that `dunlin.ron` sets.
    set: Vec<FieldPath>,
}

impl Host for Setting<'_> {
    fn reference(&mut self, ui: &mut Ui, reference: &Reference<'_>) -> Option<Value> {
        references::show(ui, self.cx, reference, false)
    }

    fn refuse(&mut self, reason: String) {
        self.cx.toast(Tone::Warning, reason);
    }

    fn standing(&self, _: &Ui, path: &FieldPath) -> Standing {
        if !self
            .set
            .iter()
            .any(|set| set.starts_with(path) || path.starts_with(set))
        {
            return Standing::default();
        }
        Standing {
            mark: StandingMark::Set,
            origin: "Set in dunlin.ron".to_owned(),
        }
    }

    fn field_row(&mut self, _: &mut Ui, path: &FieldPath, row: &PropertyResponse<()>) {
        if row.mark_clicked {
            self.cx.run(ResourceRevert {
                resource: self.resource.name().to_string(),
                field: path.clone(),
            });
            self.cx.problems.recheck_project();
        }
    }
}
