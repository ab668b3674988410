//! The components that are made to be wired, and adding one from the graph.

use dunlin_data::{
    SmolStr,
    schema::{Component, Role, Schema, Source},
};
use egui::Pos2;

use super::{Graph, model::place_name};
use crate::{Context, create, dialogs, inspector::component_title, kinds, widgets::Choice};

/// Those with an input or an output of their own. Where every field is an input, as in a transform or a
/// sprite, few are ever wired; a wire that is dropped on the background reaches those.
pub(super) fn wirable(schema: &Schema) -> impl Iterator<Item = &Component> {
    (schema.components().iter())
        .filter(|it| it.role != Role::Input && !schema.terminals(it).is_empty())
}

fn choices(schema: &Schema) -> Vec<Choice<SmolStr>> {
    let group = |component: &Component| match (component.category.as_deref(), component.source()) {
        (Some("Logic"), _) => (0, "Logic".to_owned()),
        (category, Source::Game) => (1, category.unwrap_or("Game").to_owned()),
        (category, _) => (2, category.unwrap_or("Other").to_owned()),
    };
    let mut parts: Vec<_> = (wirable(schema).filter(|it| it.unauthorable.is_none()))
        .map(|it| (group(it), component_title(it), it))
        .collect();
    parts.sort_by(|a, b| (&a.0, &a.1).cmp(&(&b.0, &b.1)));
    let choice = |((_, group), title, component): ((u8, String), String, &Component)| {
        Choice::new(component.name().clone(), title)
            .icon(kinds::of_component(component))
            .group(group)
    };
    parts.into_iter().map(choice).collect()
}

/// Asks for a part, and adds it to the active scene with its node at `at`, or else wherever there is room.
pub(super) fn add(cx: &mut Context, at: Option<Pos2>) {
    let choices = choices(cx.session.schema());
    let add = move |cx: &mut Context, component: SmolStr| {
        if let Some(id) = create::place_part(cx, &component)
            && let Some(document) = cx.documents.active().cloned()
            && let Some(state) = cx.documents.state_of(&document)
        {
            state.stash.entry::<Graph>().added = Some((place_name(&(id, component)), at));
        }
    };
    dialogs::pick(cx, "Search for a part", choices, |_| None, add);
}
