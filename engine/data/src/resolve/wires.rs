//! Connections, resolved through prefabs and migrations.

use std::collections::BTreeSet;

use foldhash::HashSet;
use petgraph::{algo::kosaraju_scc, graph::DiGraph};

use super::{Node, View};
use crate::{
    Diagnostic, EntityId, FieldPath, Place, Port,
    schema::{Component, Role, Terminal, Type, short_name},
    wording,
};

/// One end of a [`Wire`].
#[derive(Clone, Debug, PartialEq)]
pub struct End<'a> {
    /// The entity, by its id in the viewed scene.
    pub entity: EntityId,
    /// The component.
    pub component: &'a Component,
    /// The field, under its present name.
    pub field: FieldPath,
}

/// A resolved connection.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wire<'a> {
    /// The output.
    pub from: End<'a>,
    /// The input.
    pub to: End<'a>,
    /// Whether the value arrives a frame late.
    pub delayed: bool,
    /// Whether a prefab makes it, and not the viewed scene.
    pub inherited: bool,
}

impl std::fmt::Display for End<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "{} of \"{}\"",
            self.field.within(self.component.name()),
            self.entity
        )
    }
}

impl<'a> Node<'a> {
    /// The connections to its inputs, whether or not they are sound; see [`View::wire_fault`].
    pub fn wires(&self) -> Vec<Wire<'a>> {
        let mut wires: Vec<Wire<'a>> = Vec::new();
        for (depth, frame) in self.frames().iter().enumerate().rev() {
            for name in &frame.layer.removed {
                let removed = frame
                    .view
                    .library
                    .usable_type(&frame.view.scene().header, name);
                wires.retain(|wire| {
                    removed.is_none_or(|(removed, _)| removed.path != wire.to.component.path)
                });
            }
            for (input, connection) in frame.layer.connections.iter() {
                let Some(to) = frame.view.end(self.id().clone(), input) else {
                    continue;
                };
                wires.retain(|wire| wire.to != to);
                let Some(connection) = connection else {
                    continue;
                };
                let source = self.id_from_frame(depth, &connection.entity);
                let source = if source.is_inner() {
                    self.view().canonical(&source).unwrap_or(source)
                } else {
                    source
                };
                let from = frame.view.end(source, &connection.output);
                wires.extend(from.map(|from| Wire {
                    from,
                    to,
                    delayed: connection.delayed,
                    inherited: depth > 0,
                }));
            }
        }
        wires
    }
}

impl<'a> View<'a> {
    /// What the scene means by a stored port, if its component is known.
    pub fn end(&self, entity: EntityId, port: &Port) -> Option<End<'a>> {
        let (component, version) = self
            .library
            .usable_type(&self.scene().header, &port.component)?;
        let field = component.migrate_path(&port.field, version);
        let field = self
            .library
            .schema()
            .terminal(component, &field)
            .map_or(field, |terminal| terminal.field);
        Some(End {
            entity,
            component,
            field,
        })
    }

    /// Every connection, with those inside instances. The cost follows their number.
    pub fn wires(&self) -> Vec<Wire<'a>> {
        let library = self.library;
        let is_wired = |prefab: &&_| {
            library.prefabs_under(prefab).iter().any(|path| {
                library
                    .scene(path)
                    .is_some_and(|scene| scene.wired().next().is_some())
            })
        };
        let instances = self
            .scene()
            .prefabs()
            .filter(is_wired)
            .flat_map(|prefab| self.scene().instances_of(prefab));
        self.wires_of(self.scene().wired().chain(instances).collect())
    }

    /// The connections that an entity's outputs feed.
    pub fn wires_from(&self, id: &EntityId) -> Vec<Wire<'a>> {
        let stored = id.split().0;
        let mut wires = self.wires_of(self.scene().fed_by(&stored).chain([&stored]).collect());
        wires.retain(|wire| wire.from.entity == *id);
        wires
    }

    fn wires_of(&self, stored: BTreeSet<&EntityId>) -> Vec<Wire<'a>> {
        let ids = stored
            .into_iter()
            .flat_map(|id| [id.clone()].into_iter().chain(self.inside(id)));
        ids.filter_map(|id| self.node(&id))
            .flat_map(|node| node.wires())
            .collect()
    }

    /// Why an output cannot be joined to an input.
    pub fn wire_fault(&self, from: &End<'a>, to: &End<'a>) -> Option<Diagnostic> {
        let terminal = |end: &End<'a>, role: Role, word: &str| {
            let dangling = |cause: String| {
                Diagnostic::error(
                    "dangling_connection",
                    format!("the connection from {from} to {to} is dangling: {cause}"),
                )
            };
            let node = self
                .node(&end.entity)
                .ok_or_else(|| dangling(format!("\"{}\" is missing", end.entity)))?;
            node.component(end.component).ok_or_else(|| {
                dangling(format!(
                    "\"{}\" has no {}",
                    end.entity,
                    end.component.name()
                ))
            })?;
            let terminal = self
                .library
                .schema()
                .terminal(end.component, &end.field)
                .map_err(|problem| problem.within(end.component.name()))?;
            if terminal.role == role {
                Ok(terminal)
            } else {
                Err(Diagnostic::error(
                    "wrong_role",
                    format!("{end} is not an {word}; a connection goes from an output to an input"),
                ))
            }
        };
        match (
            terminal(from, Role::Output, "output"),
            terminal(to, Role::Input, "input"),
        ) {
            (Err(fault), _) | (_, Err(fault)) => Some(fault),
            (Ok(output), Ok(input)) if output.agrees(&input) => None,
            (Ok(output), Ok(input)) => {
                let code = if output.ty == input.ty {
                    "dimension_mismatch"
                } else {
                    "type_mismatch"
                };
                Some(Diagnostic::error(
                    code,
                    format!(
                        "{from} gives {}, and {to} takes {}",
                        carried(&output),
                        carried(&input)
                    ),
                ))
            }
        }
    }

    /// The error for each cycle without a delay that lies upstream of these entities.
    pub fn wire_cycles<'i>(
        &self,
        entities: impl IntoIterator<Item = &'i EntityId>,
    ) -> Vec<Diagnostic> {
        // Each edge leads from a component to one that feeds it.
        let mut graph = DiGraph::<(EntityId, &Component), ()>::new();
        let mut places = foldhash::HashMap::default();
        let mut open: Vec<EntityId> = entities.into_iter().cloned().collect();
        let mut seen: HashSet<EntityId> = open.iter().cloned().collect();
        while let Some(id) = open.pop() {
            for wire in self
                .node(&id)
                .map(|node| node.wires())
                .unwrap_or_default()
                .into_iter()
                .filter(|wire| !wire.delayed)
            {
                open.extend(
                    seen.insert(wire.from.entity.clone())
                        .then(|| wire.from.entity.clone()),
                );
                let [to, from] = [wire.to, wire.from].map(|end| {
                    *places
                        .entry((end.entity.clone(), &end.component.path))
                        .or_insert_with(|| graph.add_node((end.entity, end.component)))
                });
                graph.add_edge(to, from, ());
            }
        }
        let cycles = kosaraju_scc(&graph).into_iter().filter_map(|group| {
            let members: HashSet<_> = group.iter().copied().collect();
            let (mut trail, mut visited) = (Vec::new(), HashSet::default());
            let mut at = *group.iter().min_by_key(|at| &graph[**at].0)?;
            while visited.insert(at) {
                trail.push(at);
                at = graph.neighbors(at).find(|next| members.contains(next))?;
            }
            let cycle = &trail[trail.iter().position(|step| *step == at)?..];
            let steps = [&at]
                .into_iter()
                .chain(cycle.iter().rev())
                .map(|at| format!("{} ({})", graph[*at].0, graph[*at].1.name()));
            let message = format!(
                "the connections form a cycle: {}; mark one of them as delayed",
                wording::trail(steps)
            );
            let place = Place {
                entity: Some(graph[at].0.clone()),
                key: Some("connections".into()),
                ..Place::default()
            };
            Some(Diagnostic::error("connection_cycle", message).on(place))
        });
        cycles.collect()
    }

    /// The faults of the connections that the scene itself makes to one entity.
    pub(super) fn check_wires(
        &self,
        id: &EntityId,
        layer: &crate::Layer,
        found: &mut Vec<Diagnostic>,
    ) {
        let made = layer
            .connections
            .iter()
            .filter_map(|(input, connection)| Some((input, connection.as_ref()?)));
        for (input, connection) in made {
            let in_missing_prefab = [id, &connection.entity]
                .iter()
                .any(|id| self.is_broken_instance(&id.split().0));
            let fault = match (
                self.end(connection.entity.clone(), &connection.output),
                self.end(id.clone(), input),
            ) {
                _ if in_missing_prefab => None,
                (Some(from), Some(to)) => self.wire_fault(&from, &to),
                (None, _) => self.type_fault(&connection.output.component),
                (_, None) => self.type_fault(&input.component),
            };
            let place = Place {
                entity: Some(id.clone()),
                key: Some("connections".into()),
                component: Some(input.component.clone()),
                field: input.field.clone(),
            };
            found.extend(fault.map(|fault| fault.on(place)));
        }
    }
}

fn carried(terminal: &Terminal<'_>) -> String {
    let ty = match terminal.ty {
        Type::Named(path) => short_name(path).to_string(),
        Type::Int(width) => format!("{width:?}"),
        Type::Vector(_, axes) => format!("Vec{axes}"),
        other => format!("{other:?}"),
    };
    terminal
        .dimension
        .map_or_else(|| ty.clone(), |dimension| format!("{ty} ({dimension:?})"))
}
