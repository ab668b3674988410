//! Changing some fields of a live component, and leaving the rest as the game has them.

use bevy::{
    prelude::*,
    reflect::{ReflectFromReflect, ReflectPath, TypeRegistry},
};
use dunlin_data::{SmolStr, Value};

use crate::schema::Binding;

/// The fields in which two values or patches of a struct differ. Anything else changes whole.
pub(crate) fn changed_fields(old: &Value, new: &Value) -> Option<Vec<SmolStr>> {
    let names = old.fields()?.iter().chain(new.fields()?);
    let names = names.map(|(name, _)| name.clone());
    let mut changed: Vec<_> = names
        .filter(|name| old.field(name) != new.field(name))
        .collect();
    changed.sort();
    changed.dedup();
    // A tuple struct's patch may name its fields by number.
    let named = |name: &SmolStr| name.parse::<usize>().is_err();
    changed.iter().all(named).then_some(changed)
}

/// Copies the `wanted` fields from one struct to another of its type, or none if one cannot be copied.
pub(crate) fn copy_fields(
    from: &dyn Reflect,
    to: &mut dyn Reflect,
    wanted: impl Fn(&str) -> bool,
) -> Option<()> {
    let (from, to) = (
        from.reflect_ref().as_struct().ok()?,
        to.reflect_mut().as_struct().ok()?,
    );
    let names = (0..from.field_len()).filter_map(|at| from.name_at(at));
    let copies = names
        .filter(|name| wanted(name))
        .map(|name| Some((name, from.field(name)?.reflect_clone().ok()?)));
    for (name, copy) in copies.collect::<Option<Vec<_>>>()? {
        to.field_mut(name)?.try_as_reflect_mut()?.set(copy).ok()?;
    }
    Some(())
}

/// Whether `name` is among `fields`, where `None` stands for all.
pub(crate) fn among(fields: Option<&[SmolStr]>, name: &str) -> bool {
    fields.is_none_or(|fields| fields.iter().any(|field| field == name))
}

impl Binding {
    /// A value of its own Rust type.
    pub fn concrete(
        &self,
        value: &dyn PartialReflect,
        registry: &TypeRegistry,
    ) -> Option<Box<dyn Reflect>> {
        registry
            .get_type_data::<ReflectFromReflect>(self.id)?
            .from_reflect(value)
    }

    /// Takes `fields` from `new` in place, so that fields which are not reflected stay too. A component
    /// that cannot be changed so is inserted anew.
    pub fn write_fields(
        &self,
        holder: &mut EntityWorldMut,
        new: &dyn PartialReflect,
        fields: Option<&[SmolStr]>,
        registry: &TypeRegistry,
    ) {
        let mut in_place = || {
            let components = holder.world().components();
            let info = components.get_info(components.get_id(self.id)?)?;
            let new = self.concrete(new, registry).filter(|_| info.mutable())?;
            let mut live = self.reflect.reflect_mut(&mut *holder)?;
            copy_fields(&*new, &mut *live, |name| among(fields, name))
        };
        if in_place().is_none() {
            self.reinsert(holder, new, fields, registry);
        }
    }

    /// Inserts the component anew, with `fields` from `new` and the others as they are.
    pub fn reinsert(
        &self,
        holder: &mut EntityWorldMut,
        new: &dyn PartialReflect,
        fields: Option<&[SmolStr]>,
        registry: &TypeRegistry,
    ) {
        let merged = fields.and_then(|_| {
            let mut merged = self.concrete(new, registry)?;
            let live = self.reflect.reflect(&*holder)?;
            copy_fields(live, &mut *merged, |name| !among(fields, name))?;
            Some(merged)
        });
        let value = merged
            .as_deref()
            .map_or(new, <dyn Reflect>::as_partial_reflect);
        self.insert(holder, value, registry);
    }

    /// Inserts the component. A relationship that leads to no entity is left out, since Bevy panics on one.
    pub fn insert(
        &self,
        holder: &mut EntityWorldMut,
        value: &dyn PartialReflect,
        registry: &TypeRegistry,
    ) {
        let leads_nowhere = self.relationship.as_ref().is_some_and(|field| {
            let path = format!(".{field}");
            let target = path.as_str().element::<Entity>(value);
            target.is_ok_and(|target| holder.world().get_entity(*target).is_err())
        });
        if leads_nowhere {
            self.reflect.remove(holder);
        } else {
            self.reflect.insert(holder, value, registry);
        }
    }
}
