//! Things that seem further off or nearer, because they pass the camera at another speed.

use bevy::{math::Affine3A, prelude::*};

use crate::{
    attributes::{Dimension, FactoryKey},
    physics::CollisionSettings,
};

/// In the game, draws the entity and all under it as further off or nearer. Nothing that collides is moved.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.Parallax").category("2D"))]
#[require(Transform)]
pub struct Parallax {
    /// How fast it passes the camera: 0 stays on the screen, 1 is as usual, and more is nearer.
    #[reflect(@Dimension::Scale)]
    pub factor: Vec2,
    /// It is drawn where it was put while the camera is at this point of its own space.
    #[reflect(@Dimension::Length)]
    pub origin: Vec2,
}

impl Default for Parallax {
    fn default() -> Self {
        Self {
            factor: Vec2::splat(0.5),
            origin: Vec2::ZERO,
        }
    }
}

type Drawn = (
    Or<(With<Sprite>, With<Mesh2d>, With<Text2d>)>,
    Without<CollisionSettings>,
    Without<Camera>,
);

/// Changes only where things are drawn, so that gameplay, saves and dumps see the authored place.
pub(super) fn shift(
    cameras: Query<(&Camera, &GlobalTransform), With<Camera2d>>,
    roots: Query<(Entity, &Parallax)>,
    (locals, parents, families): (Query<&Transform>, Query<&ChildOf>, Query<&Children>),
    mut drawn: Query<&mut GlobalTransform, Drawn>,
) {
    let active = cameras.iter().filter(|(camera, _)| camera.is_active);
    let Some((_, eye)) = active.min_by_key(|(camera, _)| camera.order) else {
        return;
    };
    let local = |entity| {
        locals
            .get(entity)
            .map_or(Affine3A::IDENTITY, Transform::compute_affine)
    };
    for (root, parallax) in &roots {
        let place = parents
            .iter_ancestors(root)
            .fold(local(root), |place, above| local(above) * place);
        let away = eye.translation() - place.transform_point3(parallax.origin.extend(0.0));
        let shift = (away.truncate() * (1.0 - parallax.factor)).extend(0.0);
        if !shift.is_finite() {
            continue;
        }
        let mut open = vec![(root, Affine3A::from_translation(shift) * place)];
        while let Some((entity, place)) = open.pop() {
            if let Ok(mut global) = drawn.get_mut(entity) {
                global.set_if_neq(place.into());
            }
            let children = families
                .get(entity)
                .into_iter()
                .flatten()
                .filter(|child| !roots.contains(**child));
            open.extend(children.map(|child| (*child, place * local(*child))));
        }
    }
}

/// Has Bevy work the true places out again.
pub(super) fn restore(
    removed: On<Remove, Parallax>,
    families: Query<&Children>,
    mut locals: Query<&mut Transform>,
) {
    for entity in families
        .iter_descendants(removed.entity)
        .chain([removed.entity])
    {
        if let Ok(mut local) = locals.get_mut(entity) {
            local.set_changed();
        }
    }
}
