//! Making, placing and taking apart prefabs.

use dunlin_core::commands::{
    PrefabCreate, PrefabReplace, PrefabRevert, PrefabUnpack, PrefabVariant,
};
use dunlin_data::{AssetKind, AssetPath, EntityId};

use super::{Action, ask_for_scene_name, needs, on_selection};
use crate::{
    Context, create, dialogs,
    theme::{Tone, icons},
    words::slug,
};

pub(super) fn actions() -> Vec<Action> {
    let place = |cx: &mut Context| {
        dialogs::pick_asset(cx, "Place a prefab", &[AssetKind::Scene], |cx, prefab| {
            create::place_in_view(cx, &prefab, None);
        });
    };
    let variant = |cx: &mut Context| {
        if let Some((base, instance)) = placed_instance(cx) {
            ask_for_variant_of(cx, base, instance);
        } else if let Some(base) = cx.documents.active().cloned() {
            ask_for_variant(cx, base);
        }
    };
    let revert = |cx: &mut Context, document, entities| {
        cx.run(PrefabRevert {
            document,
            entities,
            only: None,
        });
    };
    vec![
        Action::new("prefab.create", "Make prefab…", on_selection(make))
            .icon(icons::PACKAGE)
            .menu("Prefab", "make")
            .needs(needs::selection),
        Action::new("prefab.variant", "Make variant…", variant)
            .icon(icons::GIT_FORK)
            .menu("Prefab", "make")
            .needs(|cx| {
                let is_prefab = cx.view().is_some_and(|view| view.scene().root().is_some());
                let reason = "Select an instance, or open a scene that has one root";
                needs::that(is_prefab || source(cx).is_some(), reason)
            }),
        Action::new("prefab.place", "Place prefab…", place)
            .icon(icons::MAP_PIN_PLUS)
            .menu("Prefab", "make")
            .needs(needs::scene),
        Action::new("prefab.open", "Open prefab", open)
            .icon(icons::ARROW_SQUARE_OUT)
            .menu("Prefab", "instance")
            .needs(in_instance),
        Action::new("prefab.replace", "Replace prefab…", on_selection(replace))
            .icon(icons::SWAP)
            .menu("Prefab", "instance")
            .needs(instance),
        Action::new(
            "prefab.revert",
            "Revert all overrides",
            on_selection(revert),
        )
        .icon(icons::ARROW_COUNTER_CLOCKWISE)
        .menu("Prefab", "instance")
        .needs(in_instance),
        Action::new("prefab.unpack", "Unpack", on_selection(unpack))
            .icon(icons::BOX_ARROW_UP)
            .menu("Prefab", "instance")
            .needs(instance),
    ]
}

/// The prefab that the selected entity comes from, and its id there.
pub(super) fn source(cx: &Context) -> Option<(AssetPath, EntityId)> {
    let node = cx.view()?.node(cx.documents.selection().primary()?)?;
    let frame = node.frames().get(1)?;
    Some((frame.view.path().clone(), frame.id.clone()))
}

fn in_instance(cx: &Context) -> Result<(), String> {
    needs::that(
        source(cx).is_some(),
        "Select an instance, or an entity inside one",
    )
}

fn instance(cx: &Context) -> Result<(), String> {
    let selected = cx.view().zip(cx.documents.selection().primary());
    let stored = selected.and_then(|(view, id)| view.scene().get(id));
    let is_root = stored.is_some_and(|entity| entity.prefab.is_some());
    needs::that(is_root, "Select the root of an instance")
}

fn make(cx: &mut Context, document: AssetPath, entities: Vec<EntityId>) {
    let first = cx
        .view()
        .zip(entities.first())
        .and_then(|(view, id)| view.node(id));
    let name = first
        .map(|node| slug(node.name()))
        .filter(|name| !name.is_empty());
    let name = name.as_deref().unwrap_or("prefab");
    let prompt = ask_for_scene_name(cx, ("Make a prefab", "Make"), name, move |cx, file| {
        let made = cx.session.run(PrefabCreate {
            document: document.clone(),
            entities: entities.clone(),
            file: file.clone(),
        })?;
        cx.documents.select().set([made.id]);
        cx.toast(Tone::Success, format!("Made the prefab {file}"));
        Ok(())
    });
    cx.dialog(prompt);
}

pub(crate) fn ask_for_variant(cx: &mut Context, prefab: AssetPath) {
    let name = format!("{}_variant", prefab.stem());
    let prompt = ask_for_scene_name(cx, ("Make a variant", "Make"), &name, move |cx, file| {
        let root = cx.session.run(PrefabVariant {
            prefab: Some(prefab.clone()),
            file: file.clone(),
            document: None,
            entity: None,
        })?;
        cx.open(&file);
        cx.documents.select().set([root.id]);
        Ok(())
    });
    cx.dialog(prompt);
}

/// The instance that the selected entity is or is inside, and its prefab. The root of an open variant is
/// not one: it stands for that variant.
fn placed_instance(cx: &Context) -> Option<(AssetPath, EntityId)> {
    let (view, id) = (cx.view()?, cx.documents.selection().primary()?.split().0);
    let prefab = view.scene().get(&id)?.prefab.clone()?;
    (create::usual_parent(view).as_ref() != Some(&id)).then_some((prefab, id))
}

fn ask_for_variant_of(cx: &mut Context, base: AssetPath, instance: EntityId) {
    let (name, document) = (
        format!("{}_variant", base.stem()),
        cx.documents.active().cloned(),
    );
    let prompt = ask_for_scene_name(cx, ("Make a variant", "Make"), &name, move |cx, file| {
        let made = cx.session.run(PrefabVariant {
            prefab: None,
            file: file.clone(),
            document: document.clone(),
            entity: Some(instance.clone()),
        })?;
        cx.documents.select().set([made.id]);
        cx.toast(Tone::Success, format!("Made the variant {file}"));
        Ok(())
    });
    cx.dialog(prompt);
}

fn open(cx: &mut Context) {
    if let Some((prefab, id)) = source(cx)
        && cx.open(&prefab)
    {
        cx.documents.select().set([id]);
    }
}

fn replace(cx: &mut Context, document: AssetPath, entities: Vec<EntityId>) {
    dialogs::pick_asset(
        cx,
        "Replace the prefab with",
        &[AssetKind::Scene],
        |cx, prefab| {
            cx.run(PrefabReplace {
                document,
                entities,
                prefab,
            });
        },
    );
}

fn unpack(cx: &mut Context, document: AssetPath, entities: Vec<EntityId>) {
    if let Some(unpacked) = cx.run(PrefabUnpack { document, entities }) {
        cx.show_warnings(&unpacked.warnings);
    }
}
