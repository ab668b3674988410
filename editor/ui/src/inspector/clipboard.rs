//! Copying and pasting a component or one field, as RON text on the system's clipboard.

use dunlin_core::{Result, Session, commands::ComponentAdd};
use dunlin_data::{Diagnostic, FieldPath, Value, schema::Type, text};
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

/// A component is copied as `Component(type: "game::Enemy", values: (..))`, and a field as its value.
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
            let (kind, value) =
                unwrapped(&copied).map_or((None, &copied), |(kind, values)| (Some(kind), values));
            if kind.is_some_and(|kind| kind != sheet.component.identity() || !path.is_empty()) {
                return Err(refusal("the clipboard holds another type of component"));
            }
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
        let (kind, values) = unwrapped(&copied)
            .ok_or_else(|| refusal("copy a component first, from the menu of its header"))?;
        cx.session.transaction("Paste component", |session| {
            let schema = session.schema().clone();
            let known = schema.require(kind)?;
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
            paste_into(session, &target, &FieldPath::default(), known.ty(), values)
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

/// The type and the values of a copied component.
fn unwrapped(copied: &Value) -> Option<(&str, &Value)> {
    copied.variant().filter(|(name, _)| *name == WRAPPER)?;
    Some((copied.field("type")?.as_str()?, copied.field("values")?))
}

fn paste_into(
    session: &mut Session,
    target: &Target,
    path: &FieldPath,
    ty: &Type,
    value: &Value,
) -> Result {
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
