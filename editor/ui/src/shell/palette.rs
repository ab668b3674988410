//! One search over actions, the entities of the active scene, and assets.

use dunlin_data::{AssetKind, AssetPath, EntityId};

use crate::{
    Context,
    dialogs::{self, asset_choice},
    kinds, panels,
    theme::icons,
    widgets::Choice,
    words::entity_name,
};

/// In a larger scene, finding each entity's own icon would delay the palette.
const MOST_ICONS: usize = 5000;

#[derive(Clone)]
enum Found {
    Action(String),
    Entity(EntityId),
    Asset(AssetPath),
}

impl Found {
    fn asset(&self) -> Option<&AssetPath> {
        match self {
            Self::Asset(asset) => Some(asset),
            _ => None,
        }
    }
}

pub(crate) fn open(cx: &mut Context) {
    let choices = actions(cx).chain(entities(cx)).chain(assets(cx)).collect();
    let title = "Search commands, entities and assets";
    dialogs::pick(cx, title, choices, Found::asset, |cx, found| match found {
        Found::Action(id) => cx.act(&id),
        Found::Entity(id) => {
            cx.documents.select().set([id]);
            cx.act("view.frame");
        }
        Found::Asset(asset) => match asset.kind() {
            AssetKind::Scene | AssetKind::Property => drop(cx.open(&asset)),
            _ => panels::show_asset(cx, &asset),
        },
    });
}

fn actions(cx: &Context) -> impl Iterator<Item = Choice<Found>> {
    let actions = cx
        .actions
        .iter()
        .filter(|action| action.id != "window.palette");
    actions.map(|action| {
        Choice::new(Found::Action(action.id.clone()), action.full_title())
            .icon(action.icon.unwrap_or(icons::CARET_RIGHT))
            .detail(action.keys_label(cx).unwrap_or_default())
            .group("Commands")
            .disabled_because(action.refusal(cx))
    })
}

fn entities(cx: &Context) -> impl Iterator<Item = Choice<Found>> {
    let nodes = cx
        .view()
        .into_iter()
        .flat_map(|view| dunlin_core::tiles::listed(view).filter_map(move |id| view.node(&id)));
    nodes.enumerate().map(|(index, node)| {
        let icon = if index < MOST_ICONS {
            kinds::of_entity(&node)
        } else {
            icons::DIAMOND
        };
        let parent = node
            .view()
            .parent(node.id())
            .and_then(|id| node.view().node(&id));
        let detail = parent.map_or("Entity".to_owned(), |it| format!("In {}", entity_name(&it)));
        Choice::new(Found::Entity(node.id().clone()), entity_name(&node))
            .icon(icon)
            .detail(detail)
            .group("Entities")
    })
}

fn assets(cx: &Context) -> impl Iterator<Item = Choice<Found>> {
    let files = cx.session.assets().files().iter();
    files.map(|file| asset_choice(Found::Asset(file.clone()), file).group("Assets"))
}
