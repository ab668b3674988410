//! The clips of a glTF file.

use std::time::Duration;

use bevy::{animation::RepeatAnimation, prelude::*};
use dunlin_data::{Value, wording::quoted};

use super::{ClipFinished, may_run, rest_pose::RestPose, usable};
use crate::{
    Managed, Module,
    attributes::{Dimension, FactoryKey, InputField, OutputField, ValueRange},
    components::Model,
    memory::InnerState,
};

/// Plays the clips in the model's file, and fades from one to the next.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.ModelAnimation").category("Animation"))]
#[require(Model)]
pub struct ModelAnimation {
    /// How long one clip takes to give way to the next.
    #[reflect(@Dimension::Time, @ValueRange::at_least(0).step(0.05))]
    pub fade: f32,
    /// The names of the clips that play once and stay at their end. The others loop.
    pub once: Vec<String>,
    /// The clip's name, or its number from 0. A change starts that clip. With none, it is the first.
    #[reflect(@InputField)]
    pub clip: String,
    /// How fast it plays.
    #[reflect(@InputField, @Dimension::Scale, @ValueRange::at_least(0).step(0.05))]
    pub speed: f32,
    /// Whether it moves on. Off holds the present pose.
    #[reflect(@InputField)]
    pub playing: bool,
    /// On once a clip that plays once has reached its end.
    #[reflect(@OutputField)]
    pub finished: bool,
    #[reflect(ignore)]
    restart: bool,
}

impl Default for ModelAnimation {
    fn default() -> Self {
        Self {
            fade: 0.2,
            once: Vec::new(),
            clip: String::new(),
            speed: 1.0,
            playing: true,
            finished: false,
            restart: false,
        }
    }
}

impl ModelAnimation {
    /// Starts a clip from its beginning, even if it is the present one.
    pub fn play(&mut self, clip: &str) {
        (self.clip, self.playing, self.finished, self.restart) =
            (clip.to_owned(), true, false, true);
    }
}

/// On a model: the entities under it that Bevy animates from, and what they were last told.
#[derive(Component, Clone, Default)]
pub(super) struct Rig {
    players: Vec<Entity>,
    /// The graph's node for each clip of the file, once the players have a graph.
    nodes: Vec<AnimationNodeIndex>,
    clip: Option<String>,
    /// If the clip was found to have ended in the last frame: for how many seconds it has been over.
    spare: Option<f32>,
}

/// The second of its clip at which a remembered animation goes on, once its model has loaded.
#[derive(Component)]
#[component(storage = "SparseSet")]
struct ResumeAt(f32);

impl InnerState for ModelAnimation {
    fn save(world: &World, entity: Entity) -> Option<Value> {
        let playing = || {
            let player = *world.get::<Rig>(entity)?.players.first()?;
            let node = world
                .get::<AnimationTransitions>(player)?
                .get_main_animation()?;
            let active = world.get::<AnimationPlayer>(player)?.animation(node)?;
            Some(active.seek_time())
        };
        let waiting = world.get::<ResumeAt>(entity).map(|resume| resume.0);
        waiting.or_else(playing).map(Value::F32)
    }

    fn restore(world: &mut World, entity: Entity, state: Option<&Value>) -> Option<()> {
        let seconds = usable(state?.as_f32()?);
        world.entity_mut(entity).insert(ResumeAt(seconds));
        Some(())
    }
}

pub(super) fn find_players(
    new: Query<Entity, Added<AnimationPlayer>>,
    parents: Query<&ChildOf>,
    models: Query<(), With<Model>>,
    mut commands: Commands,
) {
    for player in &new {
        if let Some(model) = parents
            .iter_ancestors(player)
            .find(|above| models.contains(*above))
        {
            commands
                .entity(model)
                .queue_silenced(move |mut model: EntityWorldMut| {
                    let mut players = model.take::<Rig>().unwrap_or_default().players;
                    players.retain(|old| model.world().get::<AnimationPlayer>(*old).is_some());
                    players.push(player);
                    model.insert(Rig {
                        players,
                        ..default()
                    });
                });
        }
    }
}

#[derive(Resource)]
pub(super) struct Models;

impl Module for Models {
    const NAME: &'static str = "Model animations";
    const WHILE_EDITING: bool = true;

    fn manages(managed: &mut Managed) {
        managed.component::<ModelAnimation>();
    }

    fn removed(&mut self, world: &mut World, entity: Entity) {
        if world.get::<ModelAnimation>(entity).is_none()
            && let Some(mut rig) = world.get_mut::<Rig>(entity)
        {
            rig.clip = None;
            for player in rig.players.clone() {
                if let Some(mut player) = world.get_mut::<AnimationPlayer>(player) {
                    player.stop_all();
                }
                RestPose::clip_changed(world, player);
            }
        }
    }

    fn update_entity(&mut self, world: &mut World, entity: Entity) {
        drive(world, entity);
    }
}

fn file(world: &World, entity: Entity) -> Option<&Gltf> {
    world
        .get_resource::<Assets<Gltf>>()?
        .get(world.get::<Model>(entity)?.path.as_ref()?)
}

/// The place of a clip among those of a file.
fn find(file: &Gltf, clip: &str) -> Result<usize, String> {
    let named = file
        .named_animations
        .get(clip)
        .and_then(|named| file.animations.iter().position(|other| other == named));
    let found = named.or(clip.parse().ok()).or(clip.is_empty().then_some(0));
    found
        .filter(|at| *at < file.animations.len())
        .ok_or_else(|| {
            let mut names: Vec<_> = file
                .named_animations
                .keys()
                .map(|name| quoted(name))
                .collect();
            names.sort();
            format!(
                "the model has no clip called {}; of its {}, these have names: {}",
                quoted(clip),
                file.animations.len(),
                names.join(", ")
            )
        })
}

fn duration(world: &World, entity: Entity, clip: &str) -> Option<f32> {
    let file = file(world, entity)?;
    let clips = world.get_resource::<Assets<AnimationClip>>()?;
    Some(
        clips
            .get(&file.animations[find(file, clip).ok()?])?
            .duration(),
    )
}

fn drive(world: &mut World, entity: Entity) -> Option<()> {
    let (mut rig, animation) = (
        world.get::<Rig>(entity)?.clone(),
        world.get::<ModelAnimation>(entity)?.clone(),
    );
    if rig.nodes.is_empty() {
        let (graph, nodes) = AnimationGraph::from_clips(file(world, entity)?.animations.clone());
        let graph = AnimationGraphHandle(
            world
                .get_resource_mut::<Assets<AnimationGraph>>()?
                .add(graph),
        );
        for player in &rig.players {
            world
                .get_entity_mut(*player)
                .ok()?
                .insert((graph.clone(), AnimationTransitions::new()));
        }
        rig.nodes = nodes;
    }
    let mut start = None;
    if animation.restart || rig.clip.as_ref() != Some(&animation.clip) {
        let found =
            find(file(world, entity)?, &animation.clip).inspect_err(|cause| warn!("{cause}"));
        start = found.ok().and_then(|at| rig.nodes.get(at).copied());
        rig.clip = Some(animation.clip.clone());
    }

    let runs = may_run(world, entity);
    let fade = Duration::try_from_secs_f32(animation.fade)
        .ok()
        .filter(|_| runs)
        .unwrap_or_default();
    let repeat = if animation.once.contains(&animation.clip) {
        RepeatAnimation::Never
    } else {
        RepeatAnimation::Forever
    };
    let resume = world.entity_mut(entity).take::<ResumeAt>();
    let resume = resume.filter(|_| !animation.restart);
    let spare = rig.spare.take().filter(|_| animation.playing && runs);
    let speed = usable(animation.speed);
    let mut finished = resume.is_some() && animation.finished;
    let mut end = None;
    for player in &rig.players {
        if start.is_some() {
            RestPose::clip_changed(world, *player);
        }
        let mut found = world.get_entity_mut(*player).ok()?;
        let (mut player, mut transitions) = found
            .get_components_mut::<(&mut AnimationPlayer, &mut AnimationTransitions)>()
            .ok()?;
        if let Some(node) = start {
            let active = transitions.play(&mut player, node, fade);
            if let Some(ResumeAt(seconds)) = resume {
                active.set_seek_time(seconds);
            } else if let Some(seconds) = spare {
                // A clip that follows another loses no time, so a chain lasts as long at any frame rate.
                active.set_seek_time(seconds * speed);
            }
        }
        if let Some(active) = transitions
            .get_main_animation()
            .and_then(|node| player.animation_mut(node))
        {
            // Bevy never fades a paused clip out, so one is held by its speed.
            active
                .set_repeat(repeat)
                .set_speed(if animation.playing && runs {
                    speed
                } else {
                    0.0
                });
            if !runs {
                active.replay();
            }
            finished |= active.is_finished();
            end = Some(active.seek_time());
        }
    }
    if finished && !animation.finished {
        let frame = world.resource::<Time>().delta_secs();
        let over = end.zip(duration(world, entity, &animation.clip));
        rig.spare = over.map(|(end, duration)| usable((end - duration) / speed).min(frame) + frame);
    }
    world.entity_mut(entity).insert(rig);
    let ended = (finished && !animation.finished).then(|| ClipFinished {
        entity,
        clip: animation.clip.clone(),
    });
    world
        .get_mut::<ModelAnimation>(entity)?
        .set_if_neq(ModelAnimation {
            finished,
            restart: false,
            ..animation
        });
    world.write_message(ended?);
    Some(())
}
