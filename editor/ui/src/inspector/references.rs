//! Fields that refer to an asset, an entity or a property: a picker that is also a drop target.

use std::sync::Arc;

use dunlin_core::media::Label;
use dunlin_data::{
    AssetKind, AssetPath, EntityId, PropertyNode, PropertyRef, Value,
    schema::{AssetRef, Type},
};
use egui::{DragAndDrop, Response, Ui, Vec2};

use super::value::Reference;
use crate::{
    Context,
    context::{DraggedAssets, DraggedEntities, DraggedProperty},
    kinds,
    theme::{icons, palette, size, space},
    widgets::{Choice, IconButton, Picker, PickerField, paint},
};

const PREVIEW: f32 = 128.0;

/// Draws a reference, and returns its new value. Entities can be picked only `in_scene`.
pub(super) fn show(
    ui: &mut Ui,
    cx: &mut Context,
    reference: &Reference<'_>,
    in_scene: bool,
) -> Option<Value> {
    match reference.ty {
        Type::Asset(kind) => asset(ui, cx, reference, *kind, true),
        Type::Property(base) => {
            let tree = cx.session.library().properties().clone();
            let fits = |node: &PropertyNode| {
                base.is_empty() || tree.ancestry(node).any(|above| above.name == *base)
            };
            property(ui, cx, reference, true, &fits)
        }
        _ if in_scene => entity(ui, cx, reference),
        _ => {
            let why = "This belongs to no scene, so it cannot refer to an entity. Set it on one.";
            ui.disable();
            face(ui, reference, None, icons::CUBE)
                .show(ui)
                .on_disabled_hover_text(why);
            None
        }
    }
}

/// The closed field: the name of what is referred to, or in red what is missing.
fn face<'a>(
    ui: &Ui,
    reference: &Reference<'a>,
    name: Option<&'a str>,
    icon: &'a str,
) -> PickerField<'a> {
    let palette = palette(ui);
    let (text, icon, color) = match name {
        _ if reference.mixed => ("", icon, None),
        Some(name) => (name, icon, None),
        None if *reference.value == Value::NONE => ("None", icon, Some(palette.text_faint)),
        None => {
            let stored = reference.value.field("path").unwrap_or(reference.value);
            (
                stored.as_str().unwrap_or("Missing"),
                icons::LINK_BREAK,
                Some(palette.error),
            )
        }
    };
    PickerField::new(reference.label, text)
        .icon(icon)
        .color(color)
        .mixed(reference.mixed)
}

fn nothing() -> Choice<Value> {
    Choice::new(Value::NONE, "None").icon(icons::PROHIBIT)
}

/// Lights up a field while something that it `accepts` is dragged, and takes that when it is dropped.
fn dropped<P: Send + Sync + 'static>(
    ui: &Ui,
    field: &Response,
    accepts: impl Fn(&P) -> Option<Value>,
) -> Option<Value> {
    let payload: Arc<P> = DragAndDrop::payload(ui.ctx()).filter(|_| field.enabled())?;
    let value = accepts(&payload)?;
    if !field.contains_pointer() {
        paint::outline(ui, field.rect, palette(ui).accent_text.gamma_multiply(0.5));
        return None;
    }
    paint::drop_target(ui, field.rect);
    field.dnd_release_payload::<P>().map(|_| value)
}

/// A field for a file of one kind, which may be emptied if it is `optional`.
pub(super) fn asset(
    ui: &mut Ui,
    cx: &Context,
    reference: &Reference<'_>,
    kind: AssetKind,
    optional: bool,
) -> Option<Value> {
    let (icon, _) = kinds::of_asset(kind, palette(ui));
    let current = AssetRef::from_value(reference.value);
    let fault = current
        .as_ref()
        .and_then(|asset| cx.session.asset_fault(&asset.path));
    let current = current.filter(|_| fault.is_none());
    let name = current.as_ref().map(|asset| match &asset.label {
        Some(label) => format!("{} · {label}", asset.path.file_name()),
        None if kind == AssetKind::Scene => asset.path.stem().to_owned(),
        None => asset.path.file_name().to_owned(),
    });
    let picture = current
        .as_ref()
        .and_then(|asset| cx.thumbnails.get(&asset.path));
    let mut field = face(ui, reference, name.as_deref(), icon)
        .thumbnail(picture)
        .show(ui);
    if let Some(fault) = &fault {
        field = field.on_hover_text(&fault.message);
    } else if let Some(asset) = current.filter(|_| !reference.mixed) {
        field = field.on_hover_ui(|ui| {
            if let Some(picture) = picture {
                let (_, rect) = ui.allocate_space(Vec2::splat(PREVIEW));
                paint::thumbnail(ui, rect, picture);
            }
            ui.label(asset.path.as_str());
        });
    }

    let files = cx.session.assets().files();
    let choices = || {
        let offered = files.iter().flat_map(|path| offers(cx, kind, path));
        let offered = offered.map(|(asset, name)| match name {
            Some(name) => Choice::new(asset.to_value(), name)
                .icon(icons::CUBE_TRANSPARENT)
                .detail(asset.path.as_str())
                .keywords(asset.path.as_str()),
            None => crate::dialogs::asset_choice(asset.to_value(), &asset.path),
        });
        optional.then(nothing).into_iter().chain(offered).collect()
    };
    let mut thumbnail = |value: &Value| cx.thumbnails.get(&AssetRef::from_value(value)?.path);
    let search = "Search for a file";
    let picked = Picker::new(search)
        .thumbnails(&mut thumbnail)
        .popup(&field, choices);
    let accepts = |dragged: &DraggedAssets| {
        let known = dragged.0.iter().filter(|path| files.contains(*path));
        let first = known.flat_map(|path| offers(cx, kind, path)).next();
        first.map(|(asset, _)| asset.to_value())
    };
    picked.or_else(|| dropped(ui, &field, accepts))
}

/// What a file has for a field of this kind: itself, or those of a model's parts that fit, with their names.
fn offers(cx: &Context, kind: AssetKind, path: &AssetPath) -> Vec<(AssetRef, Option<String>)> {
    if kind.is_part() && path.kind() == AssetKind::Model {
        let found = cx.session.inspect(path);
        let fitting = found.labels.iter().filter(|part| part.kind == kind);
        let offer = |part: &Label| {
            let asset = AssetRef::new(path.clone(), Some(part.label.as_str().into()));
            (
                asset,
                Some(part.name.as_ref().unwrap_or(&part.label).clone()),
            )
        };
        return fitting.map(offer).collect();
    }
    let fits = kind == AssetKind::Other || path.kind() == kind;
    Vec::from_iter(fits.then(|| (AssetRef::new(path.clone(), None), None)))
}

fn entity(ui: &mut Ui, cx: &mut Context, reference: &Reference<'_>) -> Option<Value> {
    let view = cx.view()?;
    let name_of = |id: &EntityId| Some(crate::words::entity_name(&view.node(id)?));
    let name = reference
        .value
        .as_str()
        .and_then(|id| name_of(&id.parse().ok()?));
    let width = ui.available_width() - size::FIELD - space::XS;
    let field = face(ui, reference, name.as_deref(), icons::CUBE)
        .width(width)
        .show(ui);
    let choice = |id: EntityId| {
        let parent = view
            .parent(&id)
            .and_then(|parent| name_of(&parent))
            .unwrap_or_default();
        Some(
            Choice::new(Value::from(&id), name_of(&id)?)
                .icon(icons::CUBE)
                .detail(parent),
        )
    };
    let choices = || {
        [nothing()]
            .into_iter()
            .chain(dunlin_core::tiles::listed(view).filter_map(choice))
            .collect()
    };
    let picked = Picker::new("Search for an entity").popup(&field, choices);
    let accepts = |dragged: &DraggedEntities| {
        dragged
            .entities
            .first()
            .filter(|_| dragged.document == *view.path())
            .map(Value::from)
    };
    let picked = picked.or_else(|| dropped(ui, &field, accepts));

    let waiting = cx.eyedropper.owner() == Some(field.id);
    let label = format!("Pick {} in the scene", reference.label);
    match (
        ui.add(
            IconButton::new(icons::EYEDROPPER, &label)
                .small()
                .selected(waiting),
        )
        .clicked(),
        waiting,
    ) {
        (true, true) => cx.eyedropper.cancel(),
        (true, false) => cx.eyedropper.start(field.id),
        (false, _) => {}
    }
    picked.or_else(|| cx.eyedropper.take(field.id).as_ref().map(Value::from))
}

/// A field for a property that `fits`, which may be emptied if it is `optional`.
pub(super) fn property(
    ui: &mut Ui,
    cx: &Context,
    reference: &Reference<'_>,
    optional: bool,
    fits: &dyn Fn(&PropertyNode) -> bool,
) -> Option<Value> {
    let tree = cx.session.library().properties();
    let stored = reference
        .value
        .as_str()
        .and_then(|text| text.parse::<PropertyRef>().ok());
    let name = stored
        .and_then(|stored| tree.referred(&stored))
        .map(|node| node.name.as_str());
    let field = face(ui, reference, name, icons::SWATCHES).show(ui);
    let refer = |node: &PropertyNode| Value::from(node.reference().as_str());
    let offered = || crate::properties::choices(tree, fits, refer);
    let choices = || {
        optional
            .then(nothing)
            .into_iter()
            .chain(offered())
            .collect()
    };
    let picked = Picker::new("Search for a property").popup(&field, choices);
    let accepts =
        |dragged: &DraggedProperty| tree.get(dragged.0).filter(|node| fits(node)).map(refer);
    picked.or_else(|| dropped(ui, &field, accepts))
}
