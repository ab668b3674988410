//! Add Component.

use dunlin_core::{Command, Result, Session, commands::ComponentAdd, spatial::mask_for_characters};
use dunlin_data::{
    EntityId, Place, SmolStr,
    resolve::Presence,
    schema::{Component, Source},
};
use egui::{Align, Layout, Ui, vec2};

use super::{clipboard, component_title, names::summary, target::Entities};
use crate::{
    Context,
    actions::{Action, needs},
    dialogs, kinds,
    theme::{icons, size, space},
    widgets::{Button, Choice, Picker},
};

const SEARCH: &str = "Search for a component";

pub(super) fn register(cx: &mut Context) {
    let action = Action::new("entity.add_component", "Add component…", |cx| {
        dialogs::pick(cx, SEARCH, choices(cx), |_| None, add);
    });
    cx.actions
        .add(action.icon(icons::PLUS).needs(needs::selection));
}

pub(super) fn button(ui: &mut Ui, cx: &mut Context, entities: &Entities) {
    let row = vec2(ui.available_width(), size::ROW);
    ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), |ui| {
        clipboard::paste_button(ui, cx, entities);
        let button = ui.add(
            Button::new("Add component")
                .icon(icons::PLUS)
                .min_width(ui.available_width()),
        );
        if let Some(component) = Picker::new(SEARCH).popup(&button, || choices(cx)) {
            add(cx, component);
        }
    });
    ui.add_space(space::S);
}

fn category(component: &Component) -> &str {
    match (&component.category, component.source()) {
        (_, Source::Property) => "Properties",
        (Some(category), _) => category,
        (None, Source::Game) => "Game",
        (None, _) => "Other",
    }
}

/// Whether an entity has a component in its own right, and not only because another requires it.
fn has(cx: &Context, id: &EntityId, component: &Component) -> bool {
    cx.view()
        .and_then(|view| view.node(id)?.component(component))
        .is_some_and(|slot| slot.presence() != Presence::Required)
}

/// Every type by category, the game's own first.
fn choices(cx: &Context) -> Vec<Choice<SmolStr>> {
    let schema = cx.session.schema();
    let mut types: Vec<&Component> = schema.components().iter().collect();
    let is_games = |name: &str| {
        schema
            .components()
            .iter()
            .any(|c| c.source() == Source::Game && category(c) == name)
    };
    types.sort_by_cached_key(|component| {
        let category = category(component);
        (
            !is_games(category),
            category,
            component.unauthorable.is_some(),
            component_title(component),
        )
    });
    let choice = |component: &Component| {
        let present = cx
            .documents
            .selection()
            .iter()
            .all(|id| has(cx, id, component))
            .then(|| "Already added".to_owned());
        Choice::new(component.name().clone(), component_title(component))
            .icon(kinds::of_component(component))
            .group(category(component))
            .keywords(component.name().as_str())
            .tooltip(
                schema
                    .def(component.ty())
                    .map(|def| summary(&def.doc))
                    .unwrap_or_default(),
            )
            .disabled_because(component.unauthorable.clone().or(present))
    };
    types.into_iter().map(choice).collect()
}

/// An exit or a pickup that is put together here answers to characters alone, as one from the Create menu does.
fn add_with_mask(session: &mut Session, command: ComponentAdd) -> Result {
    let key = session
        .schema()
        .require(&command.component)?
        .identity()
        .clone();
    session.run(command.clone())?;
    for id in &command.entities {
        let node = session.view(&command.document)?.require(id)?;
        if let Some(mask) = mask_for_characters(&node, &key) {
            session.run(ComponentAdd {
                document: command.document.clone(),
                entities: vec![id.clone()],
                component: "dunlin.CollisionSettings".into(),
                value: Some(mask),
            })?;
        }
    }
    Ok(())
}

fn add(cx: &mut Context, component: SmolStr) {
    let Some(document) = cx.documents.active().cloned() else {
        return;
    };
    let known = cx.session.schema().component(&component);
    let starting_values = |id: &EntityId| {
        known.filter(|known| !has(cx, id, known))?;
        crate::create::starting_values(cx, &component, Some(id))
    };
    let command = |id: &EntityId| ComponentAdd {
        document: document.clone(),
        entities: vec![id.clone()],
        component: component.to_string(),
        value: starting_values(id),
    };
    let commands: Vec<_> = cx.documents.selection().iter().map(command).collect();
    let added = cx.session.transaction(ComponentAdd::TITLE, |session| {
        (commands.into_iter()).try_for_each(|command| add_with_mask(session, command))
    });
    if cx.report(added).is_some() {
        cx.documents.reveal(Place {
            component: Some(component),
            ..Place::default()
        });
    }
}
