//! A component that is built once, and serves many entities which differ only in numbers.

use bevy::{prelude::*, reflect::ReflectMut};
use dunlin_data::Value;

use super::{Body, Form, leaf::Leaf};
use crate::schema::{Binding, Catalog};

pub(crate) struct Stamp {
    value: Box<dyn PartialReflect>,
    /// Each field that is written for each entity: its place in the Rust type, and its type.
    fields: Vec<(usize, &'static Leaf)>,
}

impl Stamp {
    /// `places` counts among the fields of the resolved value. There is no stamp unless all of those are leaves.
    pub fn new(
        catalog: &Catalog,
        binding: &Binding,
        built: Box<dyn PartialReflect>,
        places: &[usize],
    ) -> Option<Self> {
        // Bevy copies the real type much faster than a dynamic one.
        let concrete = binding.concrete(&*built, &catalog.registry);
        let value = concrete.map_or(built, PartialReflect::into_partial_reflect);
        let field = |&at: &usize| {
            let Body::Struct(members) = &catalog.forms.get(binding.id)?.body else {
                return None;
            };
            let member = members.list.get(at)?;
            let Form::Leaf(leaf) = member.form else {
                return None;
            };
            if members.numbered {
                return Some((at, leaf));
            }
            let rust = value.reflect_ref().as_struct().ok()?;
            let at = (0..rust.field_len()).find(|at| rust.name_at(*at) == Some(&member.name))?;
            Some((at, leaf))
        };
        let fields = places.iter().map(field).collect::<Option<_>>()?;
        Some(Self { value, fields })
    }

    /// The component with these numbers, if they fit.
    pub fn with(&mut self, numbers: &[Value]) -> Option<&dyn PartialReflect> {
        for ((at, leaf), number) in self.fields.iter().zip(numbers) {
            let field = match self.value.reflect_mut() {
                ReflectMut::Struct(fields) => fields.field_at_mut(*at),
                ReflectMut::TupleStruct(fields) => fields.field_mut(*at),
                _ => None,
            };
            (leaf.set)(number, field?)?;
        }
        Some(&*self.value)
    }
}
