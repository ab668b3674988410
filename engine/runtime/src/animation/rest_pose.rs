//! Bevy leaves whatever the present clip has no keys for as the last clip left it. This takes it back
//! to the pose of the model's file, as that clip fades out.

use bevy::{
    animation::{AnimatedBy, AnimationTargetId, animated_field, animation_curves::EvaluatorId},
    mesh::morph::MorphWeights,
    prelude::*,
};

/// On an entity that Bevy animates from: what it moves, as that was before any clip played.
#[derive(Component)]
pub(super) struct RestPose {
    bones: Vec<Bone>,
    /// Whether its clips are changing. While one plays alone, the game may move what that has no keys for.
    changing: bool,
}

struct Bone {
    entity: Entity,
    id: AnimationTargetId,
    transform: Transform,
    morphs: Vec<f32>,
    /// Whether a clip had keys in the last frame for its translation, rotation, scale and morph weights.
    keyed: [bool; 4],
}

impl RestPose {
    /// A player is about to start another clip, or has stopped.
    pub fn clip_changed(world: &mut World, player: Entity) {
        if let Some(mut pose) = world.get_mut::<Self>(player) {
            pose.changing = true;
            return;
        }
        let (mut bones, mut open) = (Vec::new(), vec![player]);
        while let Some(entity) = open.pop() {
            open.extend(world.get::<Children>(entity).into_iter().flatten());
            bones.extend(Bone::of(world, entity, player));
        }
        if let Ok(mut player) = world.get_entity_mut(player) {
            player.insert(Self {
                bones,
                changing: true,
            });
        }
    }
}

impl Bone {
    fn of(world: &World, entity: Entity, player: Entity) -> Option<Self> {
        world
            .get::<AnimatedBy>(entity)
            .filter(|by| by.0 == player)?;
        let morphs = world.get::<MorphWeights>(entity);
        Some(Self {
            entity,
            id: *world.get(entity)?,
            transform: *world.get(entity)?,
            morphs: morphs.map(|it| it.weights().to_vec()).unwrap_or_default(),
            keyed: [false; 4],
        })
    }
}

pub(super) fn blend(
    mut players: Query<(&AnimationPlayer, &AnimationGraphHandle, &mut RestPose)>,
    mut targets: Query<(&mut Transform, Option<&mut MorphWeights>)>,
    graphs: If<Res<Assets<AnimationGraph>>>,
    clips: If<Res<Assets<AnimationClip>>>,
) {
    for (player, graph, mut pose) in players.iter_mut().filter(|(.., pose)| pose.changing) {
        let playing = player.playing_animations().filter_map(|(node, active)| {
            match &graphs.get(graph)?.get(*node)?.node_type {
                AnimationNodeType::Clip(clip) => Some((clips.get(clip)?, active.weight())),
                _ => None,
            }
        });
        let playing: Vec<_> = playing.collect();
        pose.changing = playing.len() > 1;
        let translation = animated_field!(Transform::translation);
        let rotation = animated_field!(Transform::rotation);
        let scale = animated_field!(Transform::scale);
        let fields = [
            translation.evaluator_id(),
            rotation.evaluator_id(),
            scale.evaluator_id(),
        ];
        for bone in &mut pose.bones {
            let Ok((mut transform, morphs)) = targets.get_mut(bone.entity) else {
                continue;
            };
            let weights = keyed_weights(&playing, bone.id, &fields);
            // For each channel that clips move only in part, or have just let go of: their share in it.
            let [translation, rotation, scale, morph] = std::array::from_fn(|at| {
                let was_keyed = std::mem::replace(&mut bone.keyed[at], weights[at] > 0.0);
                ((was_keyed || bone.keyed[at]) && weights[at] < 0.9999).then_some(weights[at])
            });
            let rest = bone.transform;
            if let Some(share) = translation {
                transform.translation = rest.translation.lerp(transform.translation, share);
            }
            if let Some(share) = rotation {
                transform.rotation = rest.rotation.slerp(transform.rotation, share);
            }
            if let Some(share) = scale {
                transform.scale = rest.scale.lerp(transform.scale, share);
            }
            if let Some((share, mut morphs)) = morph.zip(morphs) {
                for (weight, rest) in morphs.weights_mut().iter_mut().zip(&bone.morphs) {
                    *weight = rest + (*weight - rest) * share;
                }
            }
        }
    }
}

/// The summed weights of the clips that have keys for each of a bone's `fields`, and for its morph weights.
fn keyed_weights(
    playing: &[(&AnimationClip, f32)],
    bone: AnimationTargetId,
    fields: &[EvaluatorId; 3],
) -> [f32; 4] {
    let mut weights = [0.0; 4];
    for (clip, weight) in playing {
        for curve in clip.curves_for_target(bone).into_iter().flatten() {
            let field = fields.iter().position(|it| *it == curve.0.evaluator_id());
            weights[field.unwrap_or(3)] += weight;
        }
    }
    weights
}
