//! The page of the selected entities.

use dunlin_core::commands::{EntityEnable, EntityRename, PropertyAssign};
use dunlin_data::resolve::Node;
use egui::{DragAndDrop, Rect, RichText, Ui};

use super::{
    Reveal, add, component, faults::Unreadable, instance::Instance, sheet::Sheet, target::Entities,
};
use crate::{
    Context,
    context::DraggedProperty,
    theme::{font, space},
    widgets::{Checkbox, TextField, caption, paint, toolbar},
};

pub(super) struct EntityPage {
    entities: Entities,
    /// The first entity's.
    name: String,
    enabled: bool,
    enabled_differs: bool,
    instance: Option<Instance>,
    sheets: Vec<Sheet>,
    unreadable: Vec<Unreadable>,
    /// How many components only some of the entities have.
    left_out: usize,
}

impl EntityPage {
    pub fn read(cx: &mut Context) -> Option<Self> {
        let view = cx.view()?;
        let ids = cx
            .documents
            .selection()
            .iter()
            .filter_map(|id| view.canonical(id))
            .collect();
        let entities = Entities {
            document: view.path().clone(),
            ids,
        };
        let first = view.node(entities.ids.first()?)?;
        let differs = |node: Node<'_>| node.enabled() != first.enabled();
        let (mut sheets, left_out) = Sheet::shared(cx.session.library(), &entities);
        sheets.sort_by_key(|sheet| {
            (
                !component::is_transform(&sheet.component),
                component::is_secondary(sheet),
            )
        });
        let alone = entities.ids.len() == 1;
        let wires = alone.then(|| crate::wiring::Wired::around(&first).into());
        sheets
            .iter_mut()
            .for_each(|sheet| sheet.wires.clone_from(&wires));
        let mut page = Self {
            name: first.name().to_owned(),
            enabled: first.enabled(),
            enabled_differs: entities
                .ids
                .iter()
                .filter_map(|id| view.node(id))
                .any(differs),
            instance: None,
            unreadable: if alone {
                Unreadable::all(&first)
            } else {
                Vec::new()
            },
            sheets,
            left_out,
            entities,
        };
        page.instance = Instance::read(&mut cx.session, &page.entities);
        Some(page)
    }

    pub fn show(&self, ui: &mut Ui, cx: &mut Context, reveal: Option<&Reveal>) {
        toolbar(ui, |ui| self.heading(ui, cx));
        if let Some(instance) = &self.instance {
            instance.show(ui, cx, &self.entities);
        }
        ui.add_space(space::XS);
        super::vertices::show(ui, cx);
        for sheet in &self.sheets {
            // The id comes from the type alone, so that a section stays folded from one entity to the next.
            let section = egui::UiBuilder::new().id(ui.id().with(&sheet.target.component));
            ui.scope_builder(section, |ui| {
                component::show(ui, cx, sheet, &self.entities, reveal)
            });
        }
        for unreadable in &self.unreadable {
            unreadable.show(ui, cx, &self.entities);
        }
        match self.left_out {
            0 => {}
            1 => drop(caption(ui, "1 more component is on only some of them")),
            count => drop(caption(
                ui,
                &format!("{count} more components are on only some of them"),
            )),
        }
        ui.add_space(space::XS);
        add::button(ui, cx, &self.entities);
    }

    fn heading(&self, ui: &mut Ui, cx: &mut Context) {
        let Entities { document, ids } = &self.entities;
        ui.spacing_mut().item_spacing.x = space::S;
        let switch = Checkbox::new("In the game", self.enabled)
            .mixed(self.enabled_differs)
            .show(ui);
        switch
            .response
            .clone()
            .on_hover_text("Switched off, it is left out of the game with all that is under it");
        if let Some(enabled) = switch.committed() {
            cx.run(EntityEnable {
                document: document.clone(),
                entities: ids.to_vec(),
                enabled,
            });
        }
        let [entity] = &ids[..] else {
            ui.label(RichText::new(format!("{} entities", ids.len())).font(font::strong(ui.ctx())));
            return;
        };
        let field = TextField::new("Entity name", &self.name)
            .hint("Unnamed")
            .show(ui);
        field
            .response
            .clone()
            .on_hover_text(format!("Its id is {entity}"));
        if let Some(name) = field.committed().filter(|name| *name != self.name) {
            cx.run(EntityRename {
                document: document.clone(),
                entity: entity.clone(),
                name,
            });
        }
    }

    /// Assigns a property that is dropped anywhere on the panel, if no field has taken it.
    pub fn take_dropped_property(&self, ui: &Ui, cx: &mut Context, panel: Rect) {
        let dragged = DragAndDrop::payload::<DraggedProperty>(ui.ctx());
        let Some(dragged) = dragged.filter(|_| ui.rect_contains_pointer(panel)) else {
            return;
        };
        paint::outline(ui, panel, crate::theme::palette(ui).accent_text);
        if ui.input(|input| input.pointer.any_released()) {
            DragAndDrop::clear_payload(ui.ctx());
            cx.run(PropertyAssign {
                document: self.entities.document.clone(),
                entities: self.entities.ids.to_vec(),
                property: dragged.0.to_string(),
            });
        }
    }
}
