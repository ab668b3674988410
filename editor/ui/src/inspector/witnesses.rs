//! Reduces the values of any number of entities to the few that show where they disagree.

use std::collections::HashSet;

use dunlin_data::Value;
use egui::Id;

/// The first value, and one more for each place in which some other value differs from it.
///
/// The rows look the same for these as for all of the values, and cost the same for any selection.
#[derive(Default)]
pub(super) struct Witnesses {
    values: Vec<Value>,
    places: HashSet<Id>,
}

impl Witnesses {
    pub fn add(&mut self, value: Value) {
        let places = &mut self.places;
        if self
            .values
            .first()
            .is_none_or(|first| differs_anew(first, &value, Id::NULL, places))
        {
            self.values.push(value);
        }
    }

    pub fn values(&self) -> &[Value] {
        &self.values
    }
}

/// Notes each place in which `a` and `b` differ, and returns whether any of them is new.
fn differs_anew(a: &Value, b: &Value, place: Id, places: &mut HashSet<Id>) -> bool {
    if a == b {
        return false;
    }
    let parts: Vec<(&Value, &Value)> = match (a, b) {
        (Value::Struct(a), Value::Struct(b)) => {
            a.iter().zip(b.iter()).map(|(a, b)| (&a.1, &b.1)).collect()
        }
        (Value::Tuple(a), Value::Tuple(b)) | (Value::List(a), Value::List(b))
            if a.len() == b.len() =>
        {
            a.iter().zip(b.iter()).collect()
        }
        (Value::Option(Some(a)), Value::Option(Some(b))) => vec![(a, b)],
        (Value::Named(a), Value::Named(b)) if a.0 == b.0 => vec![(&a.1, &b.1)],
        _ => return places.insert(place),
    };
    let mut new = false;
    for (index, (a, b)) in parts.into_iter().enumerate() {
        new |= differs_anew(a, b, place.with(index), places);
    }
    new
}
