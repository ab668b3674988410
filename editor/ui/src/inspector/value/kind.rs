//! Which widget each type gets.

use dunlin_data::schema::{Field, Schema, Shape, Type, Variant};
use egui::Ui;

use super::{
    Node, Outcome, Reference, Walk, color, enumeration, keyed, leaf, list, number, option,
    rotation, structure,
};

/// A longer list starts folded.
const LONGEST_OPEN: usize = 8;

#[derive(Clone, Copy)]
pub(super) enum Kind<'a> {
    Bool,
    Number,
    /// Shown as one number of seconds.
    Duration,
    Text,
    Vector(&'a Type),
    Rotation,
    Color(color::Spelling),
    Reference,
    Option(&'a Type),
    List(&'a Type),
    /// A set, or with a value type a map.
    Keyed(&'a Type, Option<&'a Type>),
    Tuple(&'a [Type]),
    /// A tuple struct of one field, which is shown as that field.
    Newtype(&'a Field),
    Struct(&'a [Field]),
    Enum(&'a [Variant]),
    Opaque,
}

impl<'a> Kind<'a> {
    pub fn of(schema: &'a Schema, ty: &'a Type) -> Self {
        match ty {
            Type::Bool => Self::Bool,
            Type::Int(_) | Type::F32 | Type::F64 => Self::Number,
            _ if ty.is_duration() => Self::Duration,
            Type::Char | Type::String => Self::Text,
            Type::Vector(axis, _) => Self::Vector(axis),
            Type::Quat => Self::Rotation,
            Type::Entity | Type::Asset(_) | Type::Property(_) => Self::Reference,
            Type::Option(inner) => Self::Option(inner),
            Type::List(item) | Type::Array(item, _) => Self::List(item),
            Type::Set(key) => Self::Keyed(key, None),
            Type::Map(key, value) => Self::Keyed(key, Some(value)),
            Type::Tuple(places) => Self::Tuple(places),
            _ => match (
                color::Spelling::of(schema, ty),
                schema.def(ty).map(|def| &def.shape),
            ) {
                (Some(spelling), _) => Self::Color(spelling),
                (None, Some(Shape::Struct(fields))) => Self::of_fields(fields),
                (None, Some(Shape::Enum(variants))) => Self::Enum(variants),
                (None, None) => Self::Opaque,
            },
        }
    }

    pub fn of_fields(fields: &'a [Field]) -> Self {
        match fields {
            [only] if only.name == "0" => Self::Newtype(only),
            _ => Self::Struct(fields),
        }
    }
}

impl Walk<'_> {
    /// Fills the value column of the node's row.
    pub(super) fn inline(&mut self, ui: &mut Ui, node: &Node<'_>) -> Outcome {
        match Kind::of(self.schema, node.ty) {
            Kind::Bool => leaf::truth(ui, node),
            Kind::Number => number::scalar(self, ui, node),
            Kind::Duration => number::seconds(ui, node),
            Kind::Text => leaf::text(self, ui, node),
            Kind::Vector(axis) => number::vector(self, ui, node, axis),
            Kind::Rotation => rotation::inline(ui, node),
            Kind::Color(spelling) => color::inline(ui, node, spelling),
            Kind::Reference => self
                .reference(ui, node, node.ty)
                .and_then(|value| node.set(value)),
            Kind::Option(inner) => option::inline(self, ui, node, inner),
            Kind::List(item) => list::inline(self, ui, node, item),
            Kind::Keyed(_, value) => keyed::inline(self, ui, node, value),
            Kind::Newtype(field) => self.inline(ui, &structure::unwrapped(node, field)?),
            Kind::Enum(variants) => enumeration::inline(self, ui, node, variants),
            Kind::Tuple(_) | Kind::Struct(_) => None,
            Kind::Opaque => leaf::opaque(ui, node),
        }
    }

    /// Draws the rows under the node's row.
    pub(super) fn children(&mut self, ui: &mut Ui, node: &Node<'_>) -> Outcome {
        match Kind::of(self.schema, node.ty) {
            Kind::Option(inner) => option::children(self, ui, node, inner),
            Kind::List(item) => list::children(self, ui, node, item),
            Kind::Keyed(key, value) => keyed::children(self, ui, node, key, value),
            Kind::Tuple(places) => structure::places(self, ui, node, places),
            Kind::Newtype(field) => self.children(ui, &structure::unwrapped(node, field)?),
            Kind::Struct(fields) => structure::fields(self, ui, node, fields),
            Kind::Enum(variants) => enumeration::children(self, ui, node, variants),
            _ => None,
        }
    }

    /// Whether the node's row starts open, or `None` if it has no rows under it.
    pub(super) fn folds(&self, node: &Node<'_>) -> Option<bool> {
        let shallow = node.depth < 3;
        match Kind::of(self.schema, node.ty) {
            Kind::Option(inner) => self.folds(&option::held(node, inner)?),
            Kind::List(_) => list::length(node)
                .filter(|n| *n > 0)
                .map(|n| n <= LONGEST_OPEN && shallow),
            Kind::Keyed(..) => keyed::length(node).map(|n| n <= LONGEST_OPEN && shallow),
            Kind::Tuple(places) => (!places.is_empty()).then_some(shallow),
            Kind::Newtype(field) => self.folds(&structure::unwrapped(node, field)?),
            Kind::Struct(fields) => {
                let open = shallow && node.field.is_none_or(|field| !field.folded);
                fields.iter().any(|field| !field.hidden).then_some(open)
            }
            Kind::Enum(_) if enumeration::is_measure(node) => None,
            Kind::Enum(variants) => enumeration::body(node, variants).map(|_| shallow),
            _ => None,
        }
    }

    pub(super) fn reference(
        &mut self,
        ui: &mut Ui,
        node: &Node<'_>,
        ty: &Type,
    ) -> Option<dunlin_data::Value> {
        let value = match node.value() {
            dunlin_data::Value::Option(Some(held)) => held,
            plain => plain,
        };
        self.host.reference(
            ui,
            &Reference {
                label: &node.label,
                ty,
                value,
                mixed: node.mixed(),
            },
        )
    }
}
