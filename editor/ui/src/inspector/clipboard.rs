//! Copying and pasting a component or one field.

use dunlin_core::commands::ComponentAdd;
use dunlin_data::{FieldPath, SmolStr, Value, schema::Type, text};
use egui::Ui;

use super::{
    component_title,
    sheet::Sheet,
    target::{Entities, Owner, Target},
};
use crate::{
    Context,
    theme::icons,
    widgets::{IconButton, MenuItem},
};

/// In the stash once something is copied. egui cannot read the system's clipboard for a menu item.
#[derive(Clone)]
struct Copied {
    ty: Type,
    value: Value,
    /// The name and title of the component, if it is a whole one.
    component: Option<(SmolStr, String)>,
}

pub(super) fn menu(
    ui: &mut Ui,
    cx: &mut Context,
    sheet: &Sheet,
    path: &FieldPath,
    locked: Option<&str>,
) {
    let schema = cx.session.schema().clone();
    let Ok(field) = schema.field(sheet.component.ty(), sheet.value(), path) else {
        return;
    };
    let (copy, paste) = if path.is_empty() {
        ("Copy component", "Paste values")
    } else {
        ("Copy value", "Paste value")
    };
    if ui.add(MenuItem::new(copy).icon(icons::COPY)).clicked() {
        ui.ctx().copy_text(text::pretty(field.value()));
        cx.stash.insert(Copied {
            ty: field.ty().clone(),
            value: field.value().clone(),
            component: path.is_empty().then(|| {
                (
                    sheet.target.component.clone(),
                    component_title(&sheet.component),
                )
            }),
        });
    }
    let copied = cx
        .stash
        .get::<Copied>()
        .filter(|copied| copied.ty == *field.ty())
        .cloned();
    let reason = locked.or(copied
        .is_none()
        .then_some("Copy something of the same type first"));
    let clicked = ui
        .add(
            MenuItem::new(paste)
                .icon(icons::CLIPBOARD)
                .disabled_because(reason),
        )
        .clicked();
    if let Some(copied) = copied.filter(|_| clicked) {
        let result = cx.session.transaction(paste, |session| {
            sheet.target.paste(session, path, &copied.value)
        });
        cx.report(result);
    }
}

/// A button that gives `entities` the copied component, if one is copied.
pub(super) fn paste_button(ui: &mut Ui, cx: &mut Context, entities: &Entities) {
    let Some(Copied {
        value,
        component: Some((name, title)),
        ..
    }) = cx.stash.get::<Copied>().cloned()
    else {
        return;
    };
    if !ui
        .add(IconButton::new(icons::CLIPBOARD, &format!("Paste {title}")))
        .clicked()
    {
        return;
    }
    let result = cx.session.transaction("Paste component", |session| {
        session.run(ComponentAdd {
            document: entities.document.clone(),
            entities: entities.ids.to_vec(),
            component: name.to_string(),
            value: None,
        })?;
        let target = Target {
            owner: Owner::Entities(entities.clone()),
            component: name,
        };
        target.paste(session, &FieldPath::default(), &value)
    });
    cx.report(result);
}
