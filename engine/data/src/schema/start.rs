//! Starting values: what a new field, list item or variant holds.

use std::{collections::BTreeMap, iter::repeat_n, sync::Arc};

use foldhash::HashSet;
use smol_str::SmolStr;

use super::{Field, Schema, Shape, Type, TypeDef, Variant, members::Members, unit_length};
use crate::{Value, limits};

/// A longer array is surely a damaged schema, and would take memory without bound.
const LONGEST_ARRAY: usize = 1 << 16;

impl Schema {
    /// What a new value of this type holds.
    pub fn start(&self, ty: &Type) -> Value {
        match ty {
            Type::Bool => Value::Bool(false),
            Type::Int(_) => Value::Int(0),
            Type::F32 => Value::F32(0.0),
            Type::F64 => Value::F64(0.0),
            Type::Char => Value::Char('a'),
            Type::String => Value::from(""),
            Type::Vector(axis, axes) => Value::tuple(repeat_n(self.start(axis), (*axes).min(4))),
            Type::Quat => Value::floats([0.0, 0.0, 0.0, 1.0]),
            Type::Entity | Type::Asset(_) | Type::Property(_) | Type::Option(_) => Value::NONE,
            Type::List(_) | Type::Set(_) => Value::list([]),
            Type::Array(item, length) => {
                Value::list(repeat_n(self.start(item), (*length).min(LONGEST_ARRAY)))
            }
            Type::Map(..) => Value::map([]),
            Type::Tuple(items) => Value::tuple(items.iter().map(|item| self.start(item))),
            Type::Named(_) => self
                .def(ty)
                .and_then(|def| def.start.clone())
                .unwrap_or_else(Value::unit),
            Type::Opaque(_) => Value::unit(),
        }
    }

    /// The value that choosing this variant gives.
    pub fn variant_start(&self, variant: &Variant) -> Value {
        match &variant.start {
            Some(start) => start.clone(),
            None if variant.fields.is_empty() => Value::Ident(variant.name.clone()),
            None => Value::named(
                variant.name.clone(),
                self.start_members(Members::Fields(&variant.fields)),
            ),
        }
    }

    fn start_members(&self, members: Members<'_>) -> Value {
        members.build(|at| self.start(members.ty(at)))
    }

    /// Adds types, innermost first, with their starting values in the resolved spelling.
    pub(super) fn add_types(&mut self, types: &BTreeMap<SmolStr, TypeDef>) {
        for path in types.keys() {
            self.add_type(path, types, 0);
        }
    }

    fn add_type(&mut self, path: &SmolStr, types: &BTreeMap<SmolStr, TypeDef>, depth: usize) {
        let Some(given) = types.get(path) else { return };
        if self.types.contains_key(path) || depth > limits::VALUE_DEPTH {
            return;
        }
        let ty = Type::Named(path.clone());
        let mut def = TypeDef {
            start: None,
            ..given.clone()
        };
        if let Shape::Enum(variants) = &mut def.shape {
            variants.iter_mut().for_each(|variant| variant.start = None);
        }
        self.types.insert(path.clone(), Arc::new(def.clone()));
        let mut inner = Vec::new();
        given
            .field_types()
            .for_each(|field| field.leaves(&mut inner));
        for leaf in inner {
            if let Type::Named(inner) = leaf {
                self.add_type(inner, types, depth + 1);
            }
        }
        let mut start = Value::unit();
        match (&mut def.shape, &given.shape) {
            (Shape::Enum(variants), Shape::Enum(written)) => {
                for (variant, written) in variants.iter_mut().zip(written).rev() {
                    start = self.variant_start(variant);
                    start = written
                        .start
                        .iter()
                        .fold(start, |zero, patch| self.apply(&ty, &zero, patch));
                    variant.start = Some(start.clone());
                }
            }
            (Shape::Struct(fields), _) => start = self.start_members(Members::Fields(fields)),
            (Shape::Enum(_), Shape::Struct(_)) => {}
        }
        if unit_length::is_named(&ty) {
            let mut first = 1.0;
            start = unit_length::with_numbers(&start, &mut |_| std::mem::take(&mut first));
        }
        def.start = Some(
            given
                .start
                .iter()
                .fold(start, |zero, patch| self.apply(&ty, &zero, patch)),
        );
        self.types.insert(path.clone(), Arc::new(def));
    }

    /// Whether a value of this type can hold a `wanted` one.
    pub(super) fn reaches(&self, ty: &Type, wanted: impl Fn(&Type) -> bool) -> bool {
        let mut seen = HashSet::default();
        let mut open = Vec::new();
        ty.leaves(&mut open);
        while let Some(leaf) = open.pop() {
            match leaf {
                _ if wanted(leaf) => return true,
                Type::Named(path) if seen.insert(path) => {
                    self.def(leaf)
                        .into_iter()
                        .flat_map(TypeDef::field_types)
                        .for_each(|field| field.leaves(&mut open));
                }
                _ => {}
            }
        }
        false
    }
}

impl TypeDef {
    pub(super) fn has_former_names(&self) -> bool {
        let renamed_variant = matches!(&self.shape, Shape::Enum(variants) if variants.iter().any(|variant| !variant.former.is_empty()));
        renamed_variant || self.fields().any(|field| !field.former.is_empty())
    }

    fn field_types(&self) -> impl Iterator<Item = &Type> {
        self.fields().map(|field| &field.ty)
    }

    fn fields(&self) -> impl Iterator<Item = &Field> {
        let (fields, variants) = match &self.shape {
            Shape::Struct(fields) => (fields.as_slice(), [].as_slice()),
            Shape::Enum(variants) => ([].as_slice(), variants.as_slice()),
        };
        fields
            .iter()
            .chain(variants.iter().flat_map(|variant| &variant.fields))
    }
}

impl Type {
    /// Collects the types inside any containers.
    fn leaves<'a>(&'a self, into: &mut Vec<&'a Self>) {
        match self {
            Self::Option(item) | Self::List(item) | Self::Array(item, _) | Self::Set(item) => {
                item.leaves(into)
            }
            Self::Map(key, value) => [key, value].into_iter().for_each(|ty| ty.leaves(into)),
            Self::Tuple(items) => items.iter().for_each(|item| item.leaves(into)),
            leaf => into.push(leaf),
        }
    }
}
