//! The page of a property.

use dunlin_core::{Session, commands::PropertyRename};
use dunlin_data::{
    Diagnostic, FieldPath, Guid, PropertyKind, PropertyNode, Value, schema::Type, text,
};
use egui::{RichText, Ui};

use super::{
    Reveal, component_title, faults::raw_text, fields, references, sheet::Sheet, value::Reference,
};
use crate::{
    Context,
    context::Subject,
    kinds, properties,
    theme::{Tone, font, icons, palette, size, space},
    widgets::{
        Button, IconButton, Mark, PropertyRow, SectionHeader, TextField, notice, paint, toolbar,
    },
};

pub(super) struct PropertyPage {
    node: PropertyNode,
    sheet: Option<Sheet>,
    /// What is wrong with it, apart from its values, which the sheet tells.
    problems: Vec<Diagnostic>,
}

impl PropertyPage {
    pub fn read(session: &Session, guid: Guid) -> Option<Self> {
        let library = session.library();
        let node = library.properties().get(guid)?;
        let mut problems = node
            .file
            .as_ref()
            .map(|file| library.check(file))
            .unwrap_or_default();
        problems.retain(|problem| problem.place.key.as_deref() != Some("values"));
        Some(Self {
            node: node.clone(),
            sheet: Sheet::of_property(library, node),
            problems,
        })
    }

    pub fn show(&self, ui: &mut Ui, cx: &mut Context, reveal: Option<&Reveal>) {
        toolbar(ui, |ui| self.heading(ui, cx));
        if self.node.kind != PropertyKind::Base {
            self.parent_row(ui, cx);
        }
        ui.add_space(space::XS);
        self.notices(ui, cx);
        let Some(sheet) = &self.sheet else {
            return raw_text(ui, text::pretty(&self.node.patch).trim_end());
        };
        let title = component_title(&sheet.component);
        let header = SectionHeader::new(&title)
            .icon(kinds::of_component(&sheet.component))
            .show_with(ui, |ui| {
                let more = ui.add(IconButton::new(
                    icons::DOTS_THREE,
                    &format!("{title} actions"),
                ));
                egui::Popup::menu(&more)
                    .show(|ui| fields::menu(ui, cx, sheet, &FieldPath::default()));
            });
        if header.open {
            ui.add_space(space::XS);
            fields::show(ui, cx, sheet, &FieldPath::default(), reveal);
            for fault in &sheet.faults {
                fault.show(ui, cx, &sheet.target, sheet.read_only);
            }
        }
    }

    fn heading(&self, ui: &mut Ui, cx: &mut Context) {
        let node = &self.node;
        if !cx.documents.selection().is_empty()
            && ui
                .add(IconButton::new(icons::ARROW_LEFT, "Back to the selection"))
                .clicked()
        {
            cx.documents.inspect(Subject::Entities);
        }
        let (_, slot) = ui.allocate_space(egui::Vec2::splat(size::FIELD));
        paint::icon(
            ui,
            slot.center(),
            icons::SWATCHES,
            size::ICON_LARGE,
            palette(ui).property,
        );
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let more = ui.add(IconButton::new(icons::DOTS_THREE, "Property actions"));
            egui::Popup::menu(&more).show(|ui| properties::menu(ui, cx, node));
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                if node.kind != PropertyKind::User {
                    ui.add(
                        egui::Label::new(
                            RichText::new(node.name.as_str()).font(font::strong(ui.ctx())),
                        )
                        .truncate(),
                    );
                } else if let Some(name) = TextField::new("Property name", &node.name)
                    .show(ui)
                    .committed()
                {
                    cx.run(PropertyRename {
                        property: node.guid.to_string(),
                        name,
                    });
                }
            });
        });
    }

    fn parent_row(&self, ui: &mut Ui, cx: &mut Context) {
        let node = &self.node;
        let go = Mark::Note {
            icon: icons::ARROW_SQUARE_OUT,
            color: palette(ui).property,
            text: "Go to the parent",
        };
        let row = PropertyRow::new("Parent").tooltip("The fields that are not set here follow it.");
        let row = row
            .mark(node.parent.map_or(Mark::None, |_| go))
            .show(ui, |ui| {
                if node.kind != PropertyKind::User {
                    ui.disable();
                }
                let value = properties::stored_parent(node)
                    .map_or(Value::NONE, |parent| parent.as_str().into());
                let reference = Reference {
                    label: "Parent",
                    ty: &Type::Property("".into()),
                    value: &value,
                    mixed: false,
                };
                let tree = cx.session.library().properties();
                references::property(ui, cx, &reference, false, &|parent| {
                    properties::may_adopt(tree, parent, node)
                })
            });
        if let Some(parent) = row.inner.as_ref().and_then(Value::as_str) {
            properties::reparent(cx, node.guid, parent);
        }
        if let Some(parent) = node.parent.filter(|_| row.mark_clicked) {
            cx.documents.inspect(Subject::Property(parent));
        }
    }

    fn notices(&self, ui: &mut Ui, cx: &mut Context) {
        let node = &self.node;
        let missing = properties::missing_parent(cx.session.library().properties(), node).is_some();
        for problem in &self.problems {
            let repairable = missing && problem.code == "missing_parent";
            let button =
                |ui: &mut Ui| repairable && ui.add(Button::new("Repair…").small()).clicked();
            if notice(
                ui,
                Tone::of(problem),
                &crate::words::sentence(&problem.message),
                button,
            ) {
                properties::repair(cx, node);
            }
            ui.add_space(space::XS);
        }
        let why = match (node.kind, &node.file) {
            (PropertyKind::User, _) => return,
            (_, Some(file)) => format!("It is written by hand, in {file}."),
            (_, None) => "It holds the defaults of its type.".to_owned(),
        };
        let about = node
            .record
            .as_ref()
            .and_then(|record| record.description.as_ref());
        let about = about.map(|about| format!("{about}\n")).unwrap_or_default();
        let text = format!("{about}{why} Inherit from it to choose other values.");
        if notice(ui, Tone::Info, &text, |ui| {
            ui.add(Button::primary("Inherit…").small()).clicked()
        }) {
            properties::inherit(cx, node);
        }
        ui.add_space(space::XS);
    }
}
