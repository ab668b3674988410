//! Finding which of a game's components are the two ends of a relationship.

use std::any::TypeId;

use bevy::{
    platform::collections::HashMap,
    prelude::*,
    reflect::{ReflectPath, TypeRegistry},
};
use dunlin_data::{SmolStr, schema::Component};

use super::{Binding, requires::insert_quietly};
use crate::reflect::{Body, Form, Forms};

/// Notes the field with each relationship's target, and refuses its list of sources, which Bevy keeps.
pub(super) fn describe(
    components: &mut [Component],
    bindings: &mut HashMap<SmolStr, Binding>,
    forms: &Forms,
    registry: &TypeRegistry,
) {
    let mut lists = Vec::new();
    for component in components.iter_mut() {
        if let Some(binding) = bindings.get_mut(&component.path)
            && let Some((field, list)) = probe(binding, forms, registry)
        {
            component.relationship = Some(field.clone());
            binding.relationship = Some(field);
            lists.push((list, component.path.clone()));
        }
    }
    for component in components {
        let id = bindings.get(&component.path).map(|binding| binding.id);
        if let Some((_, other)) = lists.iter().find(|(list, _)| Some(*list) == id) {
            let other = dunlin_data::schema::short_name(other);
            component.unauthorable = Some(format!(
                "Bevy fills it from the other end of its relationship; add {other} to the other entities"
            ));
        }
    }
}

/// The field with the target, and the type of the list of sources.
///
/// Bevy tells of a relationship only once both ends are in use, so it is tried in a world of its own.
fn probe(binding: &Binding, forms: &Forms, registry: &TypeRegistry) -> Option<(SmolStr, TypeId)> {
    let named = forms.get(binding.id).filter(|_| !binding.resource)?;
    let Body::Struct(members) = &named.body else {
        return None;
    };
    let fields = (members.list.iter()).filter(|member| matches!(member.form, Form::Entity));
    fields.clone().next()?;
    let (mut world, mut value, mut targets) = (World::new(), named.start()?.ok()?, Vec::new());
    for field in fields {
        let (path, target) = (format!(".{}", field.name), world.spawn_empty().id());
        *(path.as_str().element_mut(value.as_partial_reflect_mut())).ok()? = target;
        targets.push((field.name.clone(), target));
    }
    insert_quietly(&mut world, binding, &*value, registry);
    let all = world.components();
    let own = all.get_info(all.get_id(binding.id)?)?;
    let list = own.relationship_accessor()?.counterpart_id();
    let has_list = |target: Entity| {
        world
            .get_entity(target)
            .is_ok_and(|it| it.contains_id(list))
    };
    let (field, _) = targets.into_iter().find(|(_, target)| has_list(*target))?;
    Some((field, all.get_info(list)?.type_id()?))
}
