//! One place in the values being edited.

use dunlin_data::{
    FieldPath, Step, Value,
    schema::{Dimension, Field, Role, Type},
};
use egui::Id;

use super::{Change, Outcome};
use crate::{inspector::words, widgets::Edit};

#[derive(Clone)]
pub(super) struct Node<'a> {
    pub ty: &'a Type,
    /// What each of the things being edited holds here.
    pub values: Vec<&'a Value>,
    pub path: FieldPath,
    pub id: Id,
    pub label: String,
    pub doc: &'a str,
    /// The nearest field at or around it, whose range holds for every number inside.
    pub field: Option<&'a Field>,
    /// From the nearest field that has one, since the corners of a rectangle share its unit.
    pub dimension: Option<Dimension>,
    pub role: Role,
    pub depth: usize,
    pub read_only: bool,
    /// Whether it is a value of the running game.
    pub live: bool,
    /// Whether it is inherited by itself, and not as a part of something that is replaced whole.
    pub sparse: bool,
}

impl<'a> Node<'a> {
    pub fn root(ty: &'a Type, values: Vec<&'a Value>, read_only: bool) -> Self {
        Self {
            ty,
            values,
            path: FieldPath::default(),
            id: Id::new("value"),
            label: "Value".to_owned(),
            doc: "",
            field: None,
            dimension: None,
            role: Role::Parameter,
            depth: 0,
            read_only,
            live: false,
            sparse: true,
        }
    }

    /// The value that is shown.
    pub fn value(&self) -> &'a Value {
        self.values.first().copied().unwrap_or(&Value::NONE)
    }

    pub fn mixed(&self) -> bool {
        self.differ(|value| value)
    }

    /// Whether the values disagree in one respect.
    pub fn differ<T: PartialEq>(&self, aspect: impl Fn(&'a Value) -> T) -> bool {
        let first = aspect(self.value());
        self.values
            .iter()
            .skip(1)
            .any(|value| aspect(value) != first)
    }

    /// The part that `pick` finds, if every value has it. Without a step it shares this node's path.
    pub fn part(
        &self,
        step: Option<Step>,
        ty: &'a Type,
        pick: impl Fn(&'a Value) -> Option<&'a Value>,
    ) -> Option<Self> {
        Some(Self {
            ty,
            values: self
                .values
                .iter()
                .map(|value| pick(value))
                .collect::<Option<_>>()?,
            id: self.id.with(step.as_ref().map(Step::text)),
            path: step.map_or_else(|| self.path.clone(), |step| self.path.child(step)),
            label: self.label.clone(),
            ..*self
        })
    }

    /// Takes its label and attributes from `field`.
    pub fn described_by(mut self, field: &'a Field) -> Self {
        self.label = words(&field.name);
        self.doc = &field.doc;
        self.field = Some(field);
        self.dimension = field.dimension.or(self.dimension);
        self.role = self.role_of(field);
        self.read_only |= field.read_only;
        self
    }

    /// The role of one of its fields, which is its own role unless the field declares another.
    pub fn role_of(&self, field: &Field) -> Role {
        if field.role == Role::Parameter {
            self.role
        } else {
            field.role
        }
    }

    /// Whether the user may not change it. The game overwrites an output.
    pub fn locked(&self) -> bool {
        self.read_only || self.role == Role::Output || self.live && self.role == Role::Parameter
    }

    /// Marks it as a part of something that is replaced whole.
    pub fn inside_whole(mut self) -> Self {
        self.sparse = false;
        self
    }

    pub fn indented(&self) -> Self {
        Self {
            depth: self.depth + 1,
            ..self.clone()
        }
    }

    /// Reports a step of an edit to this node.
    pub fn edit(&self, edit: Option<Edit<Value>>) -> Outcome {
        Some(edit?.map(|value| Change::new(self.path.clone(), value)))
    }

    /// Reports a whole edit to this node.
    pub fn set(&self, value: Value) -> Outcome {
        self.edit(Some(Edit::Committed(value)))
    }
}
