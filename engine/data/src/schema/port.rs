//! The fields that connections can join.

use serde::{Deserialize, Serialize};

use super::{Change, Component, Dimension, Problem, Schema, Type, apply::unknown_field};
use crate::FieldPath;

/// When a field changes, and who changes it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Role {
    /// Set while editing, and constant during play.
    #[default]
    Parameter,
    /// May change at any time, and can take a connection.
    Input,
    /// Written by the game, and can feed connections.
    Output,
}

/// A field as a connection sees it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Terminal<'s> {
    /// Its path, with every field under its present name.
    pub field: FieldPath,
    /// What it holds.
    pub ty: &'s Type,
    /// Its own role, or that of the field or component around it.
    pub role: Role,
    /// What it measures.
    pub dimension: Option<Dimension>,
}

impl Terminal<'_> {
    /// Whether this output's values suit an input. A number that declares no dimension agrees with any.
    pub fn agrees(&self, input: &Terminal<'_>) -> bool {
        self.ty == input.ty
            && self
                .dimension
                .zip(input.dimension)
                .is_none_or(|(from, to)| from == to)
    }
}

impl Schema {
    /// Follows a path through structs and vectors. A connection cannot reach into anything that comes and goes.
    pub fn terminal<'s>(
        &'s self,
        component: &'s Component,
        path: &FieldPath,
    ) -> Result<Terminal<'s>, Problem> {
        let mut found = Terminal {
            field: FieldPath::default(),
            ty: component.ty(),
            role: component.role,
            dimension: None,
        };
        for step in path.steps() {
            let members = self.merged_members(found.ty);
            let Some((members, at)) =
                members.and_then(|members| Some((members, members.position(&step.text())?)))
            else {
                let names = members.map(|members| members.names()).unwrap_or_default();
                return Err(Problem::new(
                    found.field.child(step.clone()),
                    unknown_field(&step.text(), &names),
                ));
            };
            found = found.enter(members, at);
        }
        Ok(found)
    }

    /// The role of any field, even one inside a list or an enum.
    pub fn role(&self, component: &Component, path: &FieldPath) -> Role {
        let starts = (0..=path.steps().len()).rev();
        let mut starts = starts.map(|length| path.steps()[..length].iter().cloned().collect());
        starts
            .find_map(|start| self.terminal(component, &start).ok())
            .map_or(component.role, |terminal| terminal.role)
    }

    /// A component's inputs and outputs, each followed by its parts.
    pub fn terminals<'s>(&'s self, component: &'s Component) -> Vec<Terminal<'s>> {
        let mut found = Vec::new();
        let mut open: Vec<_> = self
            .terminal(component, &FieldPath::default())
            .into_iter()
            .collect();
        while let Some(terminal) = open.pop() {
            let members = self
                .merged_members(terminal.ty)
                .filter(|_| terminal.field.steps().len() < 4);
            open.extend(members.iter().flat_map(|members| {
                (0..members.len())
                    .rev()
                    .map(|at| terminal.enter(*members, at))
            }));
            if terminal.role != Role::Parameter && (members.is_none() || !terminal.field.is_empty())
            {
                found.push(terminal);
            }
        }
        found
    }
}

impl<'s> Terminal<'s> {
    fn enter(&self, members: super::members::Members<'s>, at: usize) -> Self {
        let field = members.field(at);
        Self {
            field: self.field.field(members.name(at)),
            ty: members.ty(at),
            role: field
                .map(|field| field.role)
                .filter(|role| *role != Role::Parameter)
                .unwrap_or(self.role),
            dimension: field.and_then(|field| field.dimension).or(self.dimension),
        }
    }
}

impl Component {
    /// Where a field of `version` is now.
    pub(crate) fn migrate_path(&self, path: &FieldPath, version: u32) -> FieldPath {
        let due = self
            .migrations
            .iter()
            .filter(|migration| migration.to > version);
        due.flat_map(|migration| &migration.changes)
            .fold(path.clone(), |path, change| match change {
                Change::Move { from, to } if path.starts_with(from) => to
                    .steps()
                    .iter()
                    .chain(&path.steps()[from.steps().len()..])
                    .cloned()
                    .collect(),
                _ => path,
            })
    }
}
