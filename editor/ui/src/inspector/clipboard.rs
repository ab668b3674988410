//! Copying and pasting a component or one field, as RON text on the system's clipboard.

use dunlin_core::{Result, Session, commands::ComponentAdd};
use dunlin_data::{
    Diagnostic, FieldPath, TypeEntry, Value,
    schema::{Component, Schema, Type},
    text,
};
use egui::Ui;

use super::{
    sheet::Sheet,
    target::{Entities, Owner, Target},
};
use crate::{
    Context,
    actions::Clipboard,
    theme::icons,
    widgets::{IconButton, MenuItem},
};

/// A component is copied as `Component(type: "game::Enemy", version: 2, values: (..))`, and a field as its value.
const WRAPPER: &str = "Component";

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
        let mut value = field.value().clone();
        if path.is_empty() {
            let parts = [
                ("type", sheet.component.identity().as_str().into()),
                ("version", Value::Int(sheet.component.version.into())),
                ("values", value),
            ];
            value = Value::named(WRAPPER, Value::structure(parts));
        }
        Clipboard::put(cx, text::pretty(&value));
    }
    if ui
        .add(
            MenuItem::new(paste)
                .icon(icons::CLIPBOARD)
                .disabled_because(locked),
        )
        .clicked()
    {
        let result = copied(cx).and_then(|copied| {
            let value = &match unwrapped(&schema, &copied).transpose()? {
                None => copied,
                Some((kind, values)) if kind.path == sheet.component.path && path.is_empty() => {
                    values
                }
                Some(_) => return Err(refusal("the clipboard holds another type of component")),
            };
            cx.session.transaction(paste, |session| {
                paste_into(session, &sheet.target, path, field.ty(), value)
            })
        });
        cx.report(result);
    }
}

/// A button that gives `entities` the copied component.
pub(super) fn paste_button(ui: &mut Ui, cx: &mut Context, entities: &Entities) {
    if !ui
        .add(IconButton::new(icons::CLIPBOARD, "Paste component"))
        .clicked()
    {
        return;
    }
    let result = copied(cx).and_then(|copied| {
        let schema = cx.session.schema().clone();
        let (known, values) = unwrapped(&schema, &copied)
            .ok_or_else(|| refusal("copy a component first, from the menu of its header"))??;
        cx.session.transaction("Paste component", |session| {
            let component = known.name().clone();
            session.run(ComponentAdd {
                document: entities.document.clone(),
                entities: entities.ids.to_vec(),
                component: component.to_string(),
                value: None,
            })?;
            let target = Target {
                owner: Owner::Entities(entities.clone()),
                component,
            };
            paste_into(session, &target, &FieldPath::default(), known.ty(), &values)
        })
    });
    cx.report(result);
}

fn refusal(cause: &str) -> Diagnostic {
    Diagnostic::error("bad_clipboard", format!("Cannot paste: {cause}"))
}

fn copied(cx: &mut Context) -> Result<Value> {
    let text = cx.stash.entry::<Clipboard>().text().unwrap_or_default();
    text::parse(&text).map_err(|_| refusal("the clipboard holds no component or value"))
}

/// The type of a copied component, and its values brought up to that type's present version.
fn unwrapped<'s>(schema: &'s Schema, copied: &Value) -> Option<Result<(&'s Component, Value)>> {
    copied.variant().filter(|(name, _)| *name == WRAPPER)?;
    let (key, values) = (copied.field("type")?.as_str()?, copied.field("values")?);
    let version = copied.field("version").and_then(Value::as_f64);
    let version = version.map_or(TypeEntry::FIRST_VERSION, |version| version as u32);
    let entry = TypeEntry {
        key: key.into(),
        version,
        provider: None,
    };
    let component = schema
        .identify(&entry)
        .map_or_else(|| schema.require(key), Ok);
    Some(component.and_then(|component| {
        if version > component.version {
            return Err(refusal(
                "it was copied from a newer version of the component",
            ));
        }
        Ok((component, component.migrate(values, version, true)))
    }))
}

fn paste_into(
    session: &mut Session,
    target: &Target,
    path: &FieldPath,
    ty: &Type,
    value: &Value,
) -> Result {
    let value = &session.move_log().with_present_paths(ty, value);
    let Some(mut misfit) = session.schema().check(ty, value).into_iter().next() else {
        return target.paste(session, path, value);
    };
    misfit.field = path
        .steps()
        .iter()
        .chain(misfit.field.steps())
        .cloned()
        .collect();
    Err(refusal(&misfit.within(&target.component).message))
}
