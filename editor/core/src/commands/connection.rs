//! Wiring outputs to inputs.

use dunlin_data::{
    AssetPath, Connection, Diagnostic, EntityId, FieldPath, Port,
    resolve::{End, View, Wire},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Command, Done, Effect, Result, Session};

/// One field of one entity.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Endpoint {
    /// The entity's id.
    pub entity: EntityId,
    /// The component's name.
    pub component: String,
    /// The field's path.
    pub field: FieldPath,
}

impl From<&End<'_>> for Endpoint {
    fn from(end: &End<'_>) -> Self {
        Self {
            entity: end.entity.clone(),
            component: end.component.name().to_string(),
            field: end.field.clone(),
        }
    }
}

impl Endpoint {
    /// The end as the resolver spells it. Its entity or field may be missing.
    fn resolve<'a>(&self, view: View<'a>) -> Result<End<'a>> {
        let schema = view.library().schema();
        let component = schema.require(&self.component)?;
        let field = schema
            .terminal(component, &self.field)
            .map_or_else(|_| self.field.clone(), |terminal| terminal.field);
        Ok(End {
            entity: view
                .canonical(&self.entity)
                .unwrap_or_else(|| self.entity.clone()),
            component,
            field,
        })
    }
}

/// Joins an output to an input. Their types and dimensions must agree, and an input takes one connection.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ConnectionAdd {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
    /// The output.
    pub from: Endpoint,
    /// The input.
    pub to: Endpoint,
    /// The value arrives a frame late, which lets the connection close a cycle.
    pub delayed: Option<bool>,
    /// Drops the connection that the input has, instead of refusing. The result names it.
    pub replace: Option<bool>,
}

/// The result of [`ConnectionAdd`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Connected {
    /// The connection that made way for the new one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replaced: Option<ListedConnection>,
}

impl Command for ConnectionAdd {
    const NAME: &str = "connection.add";
    const TITLE: &str = "Connect";
    type Output = Connected;

    fn run(self, session: &mut Session) -> Result<Connected> {
        let document = &self.document;
        session.targets(
            document,
            &[self.from.entity.clone(), self.to.entity.clone()],
        )?;
        let schema = session.schema().clone();
        let view = session.view(document)?;
        let (from, to) = (self.from.resolve(view)?, self.to.resolve(view)?);
        for end in [&from, &to] {
            session.slot(&view.require(&end.entity)?, end.component)?;
        }
        view.wire_fault(&from, &to).map_or(Ok(()), Err)?;
        let present = view
            .require(&to.entity)?
            .wires()
            .into_iter()
            .find(|wire| wire.to == to && wire.from != from);
        if let Some(wire) = present.as_ref().filter(|_| self.replace != Some(true)) {
            return Err(Diagnostic::error(
                "already_connected",
                format!(
                    "{to} is already connected to {}; an input takes one connection",
                    wire.from
                ),
            ));
        }
        let replaced = present.as_ref().map(ListedConnection::from);
        let (from, to) = (Endpoint::from(&from), Endpoint::from(&to));
        let mut port = |end: Endpoint| -> Result<Port> {
            Ok(Port {
                component: session.stored_key(
                    document,
                    Some(&end.entity),
                    schema.require(&end.component)?,
                )?,
                field: end.field,
            })
        };
        let (target, source) = (to.entity.clone(), from.entity.clone());
        let (input, connection) = (
            port(to)?,
            Connection::new(source, port(from)?, self.delayed.unwrap_or(false)),
        );
        session.edit_layer(document, &target, |layer| {
            drop(layer.connections.insert(input, Some(connection)))
        })?;
        let view = session.view(document)?;
        // An entity that feeds nothing closes no cycle, and a chain is mostly built from its start.
        let cycles = if view.wires_from(&target).is_empty() {
            Vec::new()
        } else {
            view.wire_cycles([&target])
        };
        cycles
            .into_iter()
            .next()
            .map_or(Ok(Connected { replaced }), Err)
    }
}

/// Removes a connection, even a dangling one or one that a prefab makes.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ConnectionRemove {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
    /// The output.
    pub from: Endpoint,
    /// The input.
    pub to: Endpoint,
}

impl Command for ConnectionRemove {
    const NAME: &str = "connection.remove";
    const TITLE: &str = "Disconnect";
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        let (document, schema) = (&self.document, session.schema().clone());
        let id = session
            .target(document, Some(&self.to.entity))?
            .unwrap_or_else(|| self.to.entity.clone());
        let view = session.view(document)?;
        let node = view.require(&id)?;
        let is_as_written = |(input, connection): &(&Port, &Option<Connection>)| {
            input.component == self.to.component
                && input.field == self.to.field
                && connection
                    .as_ref()
                    .is_some_and(|made| made.entity == self.from.entity)
        };
        let ends = self
            .from
            .resolve(view)
            .and_then(|from| Ok((from, self.to.resolve(view)?)));
        let wire = ends.as_ref().ok().and_then(|(from, to)| {
            node.wires()
                .into_iter()
                .find(|wire| wire.from == *from && wire.to == *to)
        });
        let written = node.frames()[0]
            .layer
            .connections
            .iter()
            .find(is_as_written)
            .map(|(input, _)| input.clone());
        let input = match (wire, written) {
            (Some(Wire { to, .. }), _) => {
                let (name, field) = (to.component.name().clone(), to.field);
                Port {
                    component: session.stored_key(document, Some(&id), schema.require(&name)?)?,
                    field,
                }
            }
            (None, Some(input)) => input,
            (None, None) => {
                let (from, to) = ends?;
                return Err(Diagnostic::error(
                    "not_connected",
                    format!("{from} is not connected to {to}"),
                ));
            }
        };
        session.edit_layer(document, &id, |layer| {
            drop(layer.connections.remove(&input))
        })?;
        let view = session.view(document)?;
        let cut = view.end(id.clone(), &input);
        if view
            .require(&id)?
            .wires()
            .iter()
            .any(|inherited| Some(&inherited.to) == cut.as_ref())
        {
            session.edit_layer(document, &id, |layer| {
                drop(layer.connections.insert(input, None))
            })?;
        }
        Ok(Done {})
    }
}

/// Lists a scene's connections, with those inside instances.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ConnectionList {
    /// The scene, by its path under assets/.
    pub document: AssetPath,
}

/// The result of [`ConnectionList`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Connections {
    /// In the order of the entities that have the inputs.
    pub connections: Vec<ListedConnection>,
}

/// One entry of [`Connections`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ListedConnection {
    /// The output.
    pub from: Endpoint,
    /// The input.
    pub to: Endpoint,
    /// Whether the value arrives a frame late.
    pub delayed: bool,
}

impl From<&Wire<'_>> for ListedConnection {
    fn from(wire: &Wire<'_>) -> Self {
        Self {
            from: (&wire.from).into(),
            to: (&wire.to).into(),
            delayed: wire.delayed,
        }
    }
}

impl Command for ConnectionList {
    const NAME: &str = "connection.list";
    const TITLE: &str = "List connections";
    const EFFECT: Effect = Effect::Query;
    type Output = Connections;

    fn run(self, session: &mut Session) -> Result<Connections> {
        let wires = session.scene(&self.document)?.wires();
        Ok(Connections {
            connections: wires.iter().map(ListedConnection::from).collect(),
        })
    }
}

impl Session {
    /// Drops the scene's connections that a stored entity, or one inside it, feeds and that are `doomed`.
    pub(crate) fn disconnect(
        &mut self,
        document: &AssetPath,
        source: &EntityId,
        doomed: impl Fn(&Connection) -> bool,
    ) -> Result {
        let fed: Vec<_> = self
            .view(document)?
            .scene()
            .fed_by(&source.split().0)
            .cloned()
            .collect();
        for id in fed {
            self.edit_entity(document, &id, |entity| {
                entity.layers_mut().for_each(|layer| {
                    layer
                        .connections
                        .retain(|_, made| !made.as_ref().is_some_and(&doomed))
                });
                entity.overrides.retain(|_, layer| !layer.is_empty());
            })?;
        }
        Ok(())
    }
}
