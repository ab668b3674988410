//! Darkens the neighbours of a room in 3D, by giving their meshes darker copies of their materials.

use std::{collections::HashMap, sync::Arc};

use bevy::prelude::*;

use crate::window::Pacing;

/// How much of its light a neighbour keeps: as much as the interface leaves it in 2D.
const KEPT: f32 = 0.15;

/// On the root of what is darkened.
#[derive(Component)]
pub(super) struct Dimmed;

/// The darker copy of each material, which is kept loaded so that a change to it is heard of.
#[derive(Resource, Default)]
struct Copies(HashMap<Handle<StandardMaterial>, Handle<StandardMaterial>>);

pub(super) fn plugin(app: &mut App) {
    let dim = dim.run_if(any_with_component::<Dimmed>);
    app.init_resource::<Copies>()
        .add_systems(Update, (follow_originals, dim).chain());
}

fn darker(mut material: StandardMaterial) -> StandardMaterial {
    let color = material.base_color.to_linear();
    material.base_color = (color * KEPT).with_alpha(color.alpha).into();
    material.emissive = (material.emissive * KEPT).with_alpha(material.emissive.alpha);
    material.reflectance *= KEPT.sqrt();
    material
}

fn dim(
    mut meshes: Query<
        (Entity, &mut MeshMaterial3d<StandardMaterial>),
        Changed<MeshMaterial3d<StandardMaterial>>,
    >,
    parents: Query<&ChildOf>,
    roots: Query<(), With<Dimmed>>,
    mut copies: ResMut<Copies>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut pacing: ResMut<Pacing>,
) {
    for (entity, mut material) in &mut meshes {
        // A model that loses its `PbrMaterial` gets back what it had before, which may be a copy.
        if !roots.contains(parents.root_ancestor(entity))
            || copies.0.values().any(|copy| *copy == material.0)
        {
            continue;
        }
        let copy = copies
            .0
            .entry(material.0.clone())
            .or_insert_with_key(|original| {
                let original = materials.get(original).cloned().unwrap_or_default();
                materials.add(darker(original))
            });
        material.0 = copy.clone();
        pacing.stir();
    }
}

fn follow_originals(
    mut events: MessageReader<AssetEvent<StandardMaterial>>,
    mut copies: ResMut<Copies>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    copies
        .0
        .retain(|_, copy| matches!(copy, Handle::Strong(users) if Arc::strong_count(users) > 1));
    for event in events.read() {
        let is_changed = |original| event.is_added(original) || event.is_modified(original);
        if let Some((original, copy)) = copies
            .0
            .iter()
            .find(|(original, _)| is_changed(original.id()))
            && let Some(original) = materials.get(original).cloned()
            && let Some(mut copy) = materials.get_mut(copy)
        {
            *copy = darker(original);
        }
    }
}
