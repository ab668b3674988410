//! Connections as the window shows and makes them: in the inspector, the graph and the viewport.

mod graph;
mod overlay;
mod readings;

use std::collections::HashMap;

use dunlin_core::commands::{Connected, ConnectionAdd, ConnectionRemove, Endpoint};
use dunlin_data::{
    AssetPath, EntityId, FieldPath, Place, SmolStr,
    resolve::{End, Node, View, Wire},
    schema::Role,
};

use crate::{
    Context,
    dialogs::Confirm,
    inspector::{component_title, words},
    kinds,
    theme::Tone,
    widgets::Choice,
    words::{entity_name, sentence},
};

/// Rises with every change to the project, for views that are not drawn in every frame.
#[derive(Clone, Copy, Default, PartialEq)]
struct Generation(u64);

pub(crate) fn register(cx: &mut Context) {
    cx.add_panel(graph::GraphPanel);
    cx.add_overlay("wires", overlay::Wires::default());
}

/// One field of one entity.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Pin {
    pub entity: EntityId,
    pub component: SmolStr,
    pub field: FieldPath,
}

/// A connection.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Wired {
    pub from: Pin,
    pub to: Pin,
    pub delayed: bool,
    /// Why it carries nothing.
    pub fault: Option<String>,
}

impl Pin {
    fn of(end: &End<'_>) -> Self {
        Self {
            entity: end.entity.clone(),
            component: end.component.name().clone(),
            field: end.field.clone(),
        }
    }

    fn endpoint(&self) -> Endpoint {
        Endpoint {
            entity: self.entity.clone(),
            component: self.component.to_string(),
            field: self.field.clone(),
        }
    }

    pub fn place(&self) -> Place {
        Place {
            entity: Some(self.entity.clone()),
            component: Some(self.component.clone()),
            field: self.field.clone(),
            ..Place::default()
        }
    }

    /// The field in words: "Translation y".
    pub fn title(&self) -> String {
        let named = self
            .field
            .steps()
            .iter()
            .filter(|step| step.index().is_none());
        match named.map(|step| step.text()).collect::<Vec<_>>().join("_") {
            whole if whole.is_empty() => words(&self.component),
            path => words(&path),
        }
    }

    /// The entity and the field: "Plate · Occupied".
    pub fn describe(&self, view: View<'_>) -> String {
        let name = view.node(&self.entity).map(|node| entity_name(&node));
        format!(
            "{} · {}",
            name.unwrap_or_else(|| self.entity.to_string()),
            self.title()
        )
    }
}

impl Wired {
    pub fn of(view: View<'_>, wire: &Wire<'_>) -> Self {
        Self {
            from: Pin::of(&wire.from),
            to: Pin::of(&wire.to),
            delayed: wire.delayed,
            fault: view
                .wire_fault(&wire.from, &wire.to)
                .map(|it| sentence(&it.message)),
        }
    }

    /// The connections to and from an entity.
    pub fn around(node: &Node<'_>) -> Vec<Self> {
        let (view, incoming) = (node.view(), node.wires());
        let outgoing = view.wires_from(node.id());
        let outgoing = outgoing.iter().filter(|wire| wire.to.entity != *node.id());
        incoming
            .iter()
            .chain(outgoing)
            .map(|wire| Self::of(view, wire))
            .collect()
    }
}

/// For a field of this role, what the search for the other end reads, and what it says if there is none.
pub(crate) fn prompts(role: Role) -> (&'static str, &'static str) {
    match role {
        Role::Input => (
            "Search for an output",
            "No output in this scene has this type",
        ),
        _ => (
            "Search for an input",
            "No input in this scene has this type",
        ),
    }
}

/// Every connection that a field, or a part of it, can make: each as its output and its input.
pub(crate) fn choices(cx: &Context, document: &AssetPath, pin: &Pin) -> Vec<Choice<(Pin, Pin)>> {
    let schema = cx.session.schema();
    let (Ok(view), Some(component)) = (cx.session.view(document), schema.component(&pin.component))
    else {
        return Vec::new();
    };
    let mut own = schema.terminals(component);
    own.retain(|terminal| terminal.field.starts_with(&pin.field));
    let (mut terminals, mut found) = (HashMap::new(), Vec::new());
    for node in view.walk(None).filter_map(|id| view.node(&id)) {
        for component in node.components().iter().map(|slot| slot.component()) {
            let others = terminals
                .entry(&component.path)
                .or_insert_with(|| schema.terminals(component));
            let pairs = own
                .iter()
                .flat_map(|own| others.iter().map(move |other| (own, other)));
            for (own, other) in
                pairs.filter(|(own, other)| own.role != other.role && own.agrees(other))
            {
                let here = Pin {
                    field: own.field.clone(),
                    ..pin.clone()
                };
                let there = Pin {
                    entity: node.id().clone(),
                    component: component.name().clone(),
                    field: other.field.clone(),
                };
                let label = format!("{} · {}", entity_name(&node), there.title());
                // The parts of a transform or a sprite come after the fields that are made to be wired,
                // and an input is offered its own entity's outputs first.
                let elsewhere = own.role == Role::Input && there.entity != pin.entity;
                let (rank, group) = (
                    (own.field.clone(), component.role == Role::Input, elsewhere),
                    here.title(),
                );
                let ends = if own.role == Role::Input {
                    (there, here)
                } else {
                    (here, there)
                };
                let choice = Choice::new(ends, label).icon(kinds::of_component(component));
                found.push((rank, choice.detail(component_title(component)).group(group)));
            }
        }
    }
    found.sort_by(|a, b| a.0.cmp(&b.0));
    found.into_iter().map(|(_, choice)| choice).collect()
}

/// Connects two fields, in place of what feeds the input. If that closes a cycle, it offers a delay.
pub(crate) fn connect(cx: &mut Context, document: &AssetPath, from: &Pin, to: &Pin, delayed: bool) {
    let add = ConnectionAdd {
        document: document.clone(),
        from: from.endpoint(),
        to: to.endpoint(),
        delayed: Some(delayed),
        replace: Some(true),
    };
    match cx.session.run(add.clone()) {
        Err(cycle) if cycle.code == "connection_cycle" => {
            let add = ConnectionAdd {
                delayed: Some(true),
                ..add
            };
            let accept = move |cx: &mut Context| {
                let outcome = cx.session.run(add.clone());
                report(cx, &add.document, outcome);
            };
            cx.dialog(Confirm::new(
                "This closes a cycle",
                sentence(&cycle.message),
                "Delay it by a frame",
                accept,
            ));
        }
        outcome => report(cx, document, outcome),
    }
}

/// Tells the user why a connection was refused, or which one made way for it.
fn report(cx: &mut Context, document: &AssetPath, outcome: dunlin_core::Result<Connected>) {
    let replaced = cx.report(outcome).and_then(|made| made.replaced);
    let Some((old, view)) = replaced.zip(cx.session.view(document).ok()) else {
        return;
    };
    let [from, to] = [old.from, old.to].map(|end| {
        let (entity, component, field) = (end.entity, end.component.into(), end.field);
        Pin {
            entity,
            component,
            field,
        }
        .describe(view)
    });
    let text = format!("Removed the connection from {from} to {to}: an input takes one connection");
    cx.toast(Tone::Warning, text);
}

pub(crate) fn disconnect(cx: &mut Context, document: &AssetPath, from: &Pin, to: &Pin) {
    cx.run(ConnectionRemove {
        document: document.clone(),
        from: from.endpoint(),
        to: to.endpoint(),
    });
}
