//! Bevy lays out only the nodes whose topmost has no parent, and every entity of a scene has one. So each
//! top node is moved onto a screen: a parentless node that fills the window and stands in for its parent.

use bevy::{prelude::*, window::PrimaryWindow};
use dunlin_data::{EntityId, OrderKey};

use crate::Authored;

/// On a screen: the entity that its one child is under in the scene. The screen goes with that entity.
#[derive(Component, Debug)]
#[relationship(relationship_target = Screens)]
pub struct ScreenOf(pub Entity);

/// The screens that stand in for an entity.
#[derive(Component, Debug)]
#[relationship_target(relationship = ScreenOf, linked_spawn)]
pub struct Screens(Vec<Entity>);

/// Where a node comes among the top nodes: by its scene's age, and then by its order among its siblings.
#[derive(Component, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank(pub u64, pub Option<OrderKey>, pub EntityId);

/// An entity's parent as its scene has it. That is its `ChildOf`, unless it is a top UI node.
pub fn scene_parent(world: &World, entity: Entity) -> Option<Entity> {
    let parent = world.get::<ChildOf>(entity)?.parent();
    Some(
        world
            .get::<ScreenOf>(parent)
            .map_or(parent, |screen| screen.0),
    )
}

pub(super) fn lift(
    nodes: Query<(Entity, &ChildOf), (With<Node>, With<Authored>)>,
    is_node: Query<(), With<Node>>,
    mut commands: Commands,
) {
    for (entity, child) in nodes
        .iter()
        .filter(|(_, child)| !is_node.contains(child.parent()))
    {
        // As Bevy lays out a node that has no parent.
        let node = Node {
            display: Display::Grid,
            width: percent(100),
            height: percent(100),
            align_items: AlignItems::Start,
            justify_items: JustifyItems::Start,
            ..default()
        };
        let screen = (
            Name::new("Screen"),
            ScreenOf(child.parent()),
            node,
            Transform::IDENTITY,
            Pickable::IGNORE,
        );
        commands.spawn(screen).add_child(entity);
    }
}

pub(super) fn tend(
    mut screens: Query<(
        Entity,
        &ScreenOf,
        Option<&Children>,
        &mut Visibility,
        &mut ZIndex,
    )>,
    nodes: Query<Option<&Rank>, With<Node>>,
    others: Query<&Visibility, Without<ScreenOf>>,
    parents: Query<&ChildOf>,
    mut commands: Commands,
) {
    let mut ranked: Vec<_> = screens
        .iter_mut()
        .map(|screen| {
            (
                screen.2.and_then(|children| children.first().copied()),
                screen,
            )
        })
        .collect();
    ranked.sort_by_key(|(top, _)| top.and_then(|top| nodes.get(top).ok().flatten()));
    for ((top, (screen, of, _, mut visibility, mut z_index)), place) in ranked.into_iter().zip(0..)
    {
        if top.is_none_or(|top| !nodes.contains(top)) || nodes.contains(of.0) {
            if let Some(top) = top {
                commands.entity(top).insert(ChildOf(of.0));
            }
            commands.entity(screen).despawn();
            continue;
        }
        let above = std::iter::once(of.0).chain(parents.iter_ancestors(of.0));
        let set = others
            .iter_many(above)
            .find(|set| **set != Visibility::Inherited);
        visibility.set_if_neq(set.copied().unwrap_or_default());
        z_index.set_if_neq(ZIndex(place));
    }
}

/// With no camera Bevy has no size to lay out in, and yet buttons go by where they lie.
pub(super) fn fill_window(
    mut screens: Query<&mut Node, With<ScreenOf>>,
    cameras: Query<(), With<Camera>>,
    window: Single<&Window, With<PrimaryWindow>>,
) {
    let size = if cameras.is_empty() {
        (px(window.width()), px(window.height()))
    } else {
        (percent(100), percent(100))
    };
    for mut node in &mut screens {
        if (node.width, node.height) != size {
            (node.width, node.height) = size;
        }
    }
}
