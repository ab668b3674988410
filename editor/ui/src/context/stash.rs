//! One value of each type.

use std::{
    any::{Any, TypeId},
    collections::HashMap,
};

/// Holds a feature's state under a type that only the feature knows.
#[derive(Default)]
pub struct Stash(HashMap<TypeId, Box<dyn Any>>);

impl Stash {
    /// The value of this type, if there is one.
    pub fn get<T: Any>(&self) -> Option<&T> {
        self.0.get(&TypeId::of::<T>())?.downcast_ref()
    }

    /// The value of this type, which starts as its default.
    pub fn entry<T: Any + Default>(&mut self) -> &mut T {
        let entry = self.0.entry(TypeId::of::<T>());
        entry
            .or_insert_with(|| Box::new(T::default()))
            .downcast_mut()
            .expect("a value is stored under its own type")
    }

    /// Sets the value of this type.
    pub fn insert<T: Any>(&mut self, value: T) {
        self.0.insert(TypeId::of::<T>(), Box::new(value));
    }

    /// Takes the value of this type out.
    pub fn take<T: Any>(&mut self) -> Option<T> {
        let value = self.0.remove(&TypeId::of::<T>())?;
        value.downcast().ok().map(|value| *value)
    }
}
