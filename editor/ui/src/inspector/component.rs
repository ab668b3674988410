//! The section of one component: its header, its property and its fields.

use dunlin_core::commands::{ComponentRemove, PropertyAssign, PropertyExtract, PropertyUnassign};
use dunlin_data::{
    FieldPath, PropertyNode, Value,
    resolve::Presence,
    schema::{Component, Source, Type},
};
use egui::{Align, Frame, Margin, Popup, RichText, Ui};

use super::{
    Reveal, component_title, fields, names::summary, references, sheet::Sheet, target::Entities,
    value::Reference,
};
use crate::{
    Context,
    context::Subject,
    kinds, properties,
    theme::{font, icons, palette, space},
    widgets::{
        Choice, IconButton, Mark, MenuItem, Picker, PropertyRow, SectionHeader, menu_separator,
    },
};

/// What the property button of a header offers.
#[derive(Clone)]
enum Offer {
    Extract,
    Assign(Value),
}

pub(super) fn is_transform(component: &Component) -> bool {
    component.identity() == dunlin_core::spatial::TRANSFORM
}

/// Whether a component is there only because another needs it, and is seldom edited.
pub(super) fn is_secondary(sheet: &Sheet) -> bool {
    sheet.presence == Presence::Required && !is_transform(&sheet.component)
}

pub(super) fn show(
    ui: &mut Ui,
    cx: &mut Context,
    sheet: &Sheet,
    entities: &Entities,
    reveal: Option<&Reveal>,
) {
    let reveal =
        reveal.filter(|reveal| reveal.place.component.as_ref() == Some(&sheet.target.component));
    if header(
        ui,
        cx,
        sheet,
        entities,
        reveal.is_some_and(|reveal| reveal.fresh),
    ) {
        ui.add_space(space::XS);
        if sheet.property.0.is_some() || sheet.property.1 {
            property_row(ui, cx, sheet, entities);
        }
        fields::show_extended(ui, cx, sheet, reveal);
        for fault in &sheet.faults {
            fault.show(ui, cx, &sheet.target, false);
        }
        for line in footnotes(cx, &sheet.component) {
            let text = RichText::new(line)
                .font(font::small())
                .color(palette(ui).text_faint);
            let margin = Margin {
                left: (space::XS + space::L) as i8,
                ..Margin::symmetric(0, 2)
            };
            Frame::new()
                .inner_margin(margin)
                .show(ui, |ui| ui.label(text));
        }
        ui.add_space(space::XS);
    }
    ui.add_space(space::XS);
}

fn header(
    ui: &mut Ui,
    cx: &mut Context,
    sheet: &Sheet,
    entities: &Entities,
    revealed: bool,
) -> bool {
    let (title, palette) = (component_title(&sheet.component), palette(ui));
    let added =
        sheet.presence == Presence::Own && sheet.required_by.is_none() && !sheet.prefabs.is_empty();
    let detail = match &sheet.required_by {
        Some(by) if is_secondary(sheet) => format!("with {by}"),
        _ if added => "added here".to_owned(),
        _ => String::new(),
    };
    let (icon, color) = match sheet.presence {
        _ if !sheet.faults.is_empty() => (icons::WARNING, Some(palette.error)),
        _ if added => (
            kinds::of_component(&sheet.component),
            Some(palette.overridden),
        ),
        Presence::Inherited => (kinds::of_component(&sheet.component), Some(palette.prefab)),
        _ => (kinds::of_component(&sheet.component), None),
    };
    let header = SectionHeader::new(&title)
        .icon(icon)
        .icon_color(color)
        .detail(&detail);
    let shown = header
        .default_open(!is_secondary(sheet))
        .opening(revealed)
        .show_with(ui, |ui| {
            let more = ui.add(IconButton::new(
                icons::DOTS_THREE,
                &format!("{title} actions"),
            ));
            Popup::menu(&more).show(|ui| menu(ui, cx, sheet, entities));
            property_button(ui, cx, sheet, entities, &title);
            super::helpers::header_buttons(ui, cx, sheet);
        });
    if revealed {
        shown.response.scroll_to_me(Some(Align::Min));
    }
    shown
        .response
        .context_menu(|ui| menu(ui, cx, sheet, entities));
    let about = about(cx, &sheet.component);
    if !about.is_empty() {
        shown.response.on_hover_text(about);
    }
    shown.open
}

/// What a type is for.
fn about(cx: &Context, component: &Component) -> String {
    let def = cx.session.schema().def(component.ty());
    def.map(|def| summary(&def.doc)).unwrap_or_default()
}

/// Which modules manage a component, and whether it is a resource.
fn footnotes(cx: &Context, component: &Component) -> Vec<String> {
    let off = &cx.session.project().settings().modules_off;
    let managers = component.modules.iter().map(|module| {
        let when = match (module.editing, component.source()) {
            _ if off.iter().any(|name| *name == module.name) => ", which dunlin.ron switches off",
            (false, _) => "",
            (true, Source::Game) => ", which also runs while editing in a custom editor",
            (true, _) => ", which also runs while editing",
        };
        format!("Managed by the module {}{when}", module.name)
    });
    let resource = "A resource: it has these values while this entity lives";
    managers
        .chain(component.resource.then(|| resource.to_owned()))
        .collect()
}

fn menu(ui: &mut Ui, cx: &mut Context, sheet: &Sheet, entities: &Entities) {
    fields::menu(ui, cx, sheet, &FieldPath::default());
    menu_separator(ui);
    let make = MenuItem::new("Make a property from these values…").icon(icons::SWATCHES);
    if ui.add(make.disabled_because(several(entities))).clicked() {
        extract(cx, sheet, entities);
    }
    menu_separator(ui);
    let needed = sheet
        .required_by
        .as_ref()
        .map(|by| format!("{by} requires it"));
    let remove = MenuItem::new("Remove component")
        .icon(icons::TRASH)
        .danger();
    if ui.add(remove.disabled_because(needed.as_deref())).clicked() {
        cx.run(ComponentRemove {
            document: entities.document.clone(),
            entities: entities.ids.to_vec(),
            component: sheet.target.component.to_string(),
        });
    }
}

fn several(entities: &Entities) -> Option<&'static str> {
    (entities.ids.len() > 1).then_some("Select one entity")
}

fn holds_values_for(sheet: &Sheet) -> impl Fn(&PropertyNode) -> bool {
    |node| !node.is_type && node.component.as_ref() == Some(&sheet.component.path)
}

fn property_button(ui: &mut Ui, cx: &mut Context, sheet: &Sheet, entities: &Entities, title: &str) {
    let label = format!("Take {title} from a property");
    let color = if sheet.property.0.is_some() {
        palette(ui).property
    } else {
        palette(ui).text_faint
    };
    let button = ui.add(
        IconButton::new(icons::SWATCHES, &label)
            .small()
            .color(color),
    );
    let choices = || {
        let new = Choice::new(Offer::Extract, "New from these values…").icon(icons::PLUS);
        let assign = |node: &PropertyNode| Offer::Assign(node.guid.to_string().as_str().into());
        let existing = properties::choices(
            cx.session.library().properties(),
            &holds_values_for(sheet),
            assign,
        );
        [new.disabled_because(several(entities).map(str::to_owned))]
            .into_iter()
            .chain(existing)
            .collect()
    };
    match Picker::new("Search for a property").popup(&button, choices) {
        Some(Offer::Extract) => extract(cx, sheet, entities),
        Some(Offer::Assign(property)) => assign(cx, sheet, entities, &property),
        None => {}
    }
}

fn property_row(ui: &mut Ui, cx: &mut Context, sheet: &Sheet, entities: &Entities) {
    let (stored, mixed) = &sheet.property;
    let found = stored
        .as_ref()
        .and_then(|stored| Some(cx.session.library().properties().referred(stored)?.guid));
    let go = Mark::Note {
        icon: icons::ARROW_SQUARE_OUT,
        color: palette(ui).property,
        text: "Edit the property",
    };
    let row = PropertyRow::new("Property").tooltip("The fields that are not set here follow it.");
    let row = row
        .mark(if found.is_some() && !mixed {
            go
        } else {
            Mark::None
        })
        .show(ui, |ui| {
            let value = stored
                .as_ref()
                .map_or(Value::NONE, |stored| stored.as_str().into());
            let reference = Reference {
                label: "Property",
                ty: &Type::Property("".into()),
                value: &value,
                mixed: *mixed,
            };
            references::property(ui, cx, &reference, true, &holds_values_for(sheet))
        });
    if let Some(property) = row.inner {
        assign(cx, sheet, entities, &property);
    }
    if let Some(guid) = found.filter(|_| row.mark_clicked) {
        cx.documents.inspect(Subject::Property(guid));
    }
}

fn assign(cx: &mut Context, sheet: &Sheet, entities: &Entities, property: &Value) {
    let (document, entities) = (entities.document.clone(), entities.ids.to_vec());
    match property.as_str() {
        Some(property) => cx.run(PropertyAssign {
            document,
            entities,
            property: property.to_owned(),
        }),
        None => cx.run(PropertyUnassign {
            document,
            entities,
            component: sheet.target.component.to_string(),
        }),
    };
}

fn extract(cx: &mut Context, sheet: &Sheet, entities: &Entities) {
    let Some(entity) = entities.ids.first().cloned() else {
        return;
    };
    let (document, component) = (
        entities.document.clone(),
        sheet.target.component.to_string(),
    );
    let owner = cx
        .view()
        .and_then(|view| Some(view.node(&entity)?.name()))
        .unwrap_or_default();
    let stem = crate::words::slug(&format!("{owner} {}", component_title(&sheet.component)));
    properties::ask_name(
        cx,
        "New property from these values",
        &stem,
        None,
        move |cx, file, name| {
            let (document, entity, component) =
                (document.clone(), entity.clone(), component.clone());
            cx.session
                .run(PropertyExtract {
                    document,
                    entity,
                    component,
                    file,
                    name,
                })
                .map(drop)
        },
    );
}
