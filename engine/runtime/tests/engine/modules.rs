//! The order and the balance of modules' hooks.

use bevy::{ecs::entity::EntityHashSet, prelude::*, reflect::reflect_trait};
use dunlin_engine::{
    prelude::*,
    rooms::{RoomFocus, RoomUnloaded},
};

use crate::support::{Game, MAIN, scene};

#[derive(Resource, Default)]
struct Log(Vec<String>);

macro_rules! logger {
    ($name:ident, $priorities:expr, $editing:literal) => {
        #[derive(Resource)]
        struct $name;

        impl $name {
            fn log(world: &mut World, hook: &str) {
                world
                    .resource_mut::<Log>()
                    .0
                    .push(format!("{}.{hook}", Self::NAME));
            }
        }

        impl Module for $name {
            const NAME: &str = stringify!($name);
            const PRIORITIES: Priorities = $priorities;
            const WHILE_EDITING: bool = $editing;

            fn join(&mut self, world: &mut World) {
                Self::log(world, "join");
            }

            fn leave(&mut self, world: &mut World) {
                Self::log(world, "leave");
            }

            fn pre_update(&mut self, world: &mut World, _: AppMode) {
                Self::log(world, "pre");
            }

            fn update(&mut self, world: &mut World, mode: AppMode) {
                Self::log(world, &format!("{mode:?}"));
            }

            fn post_update(&mut self, world: &mut World, _: AppMode) {
                Self::log(world, "post");
            }

            fn mode_changing(&mut self, world: &mut World, from: AppMode, to: AppMode) {
                assert_eq!(*world.resource::<AppMode>(), from);
                Self::log(world, &format!("to{to:?}"));
            }
        }
    };
}

logger!(
    A,
    Priorities {
        pre_update: 1,
        update: 0,
        post_update: -1
    },
    false
);
logger!(B, Priorities::all(0), true);

fn frame(app: &mut App) -> String {
    app.update();
    std::mem::take(&mut app.world_mut().resource_mut::<Log>().0).join(" ")
}

#[test]
fn hooks_run_by_priority_around_physics_and_hear_of_the_mode() {
    let mut game = Game::new(&[]);
    let app = game.app.init_resource::<Log>().add_module(B).add_module(A);
    app.insert_resource(Time::<Fixed>::from_duration(
        std::time::Duration::from_secs_f64(1.0 / 60.0),
    ));
    app.add_systems(FixedUpdate, |mut log: ResMut<Log>| {
        log.0.push("physics".into())
    });
    assert_eq!(
        frame(app),
        "A.join B.join B.pre A.pre physics A.Playing B.Playing A.post B.post"
    );
    app.insert_resource(NextAppMode(Some(AppMode::Paused)));
    assert_eq!(
        frame(app),
        "A.toPaused B.toPaused B.pre A.pre A.Paused B.Paused A.post B.post"
    );
    app.insert_resource(NextAppMode(Some(AppMode::Editing)));
    assert_eq!(
        frame(app),
        "A.toEditing B.toEditing A.leave B.pre physics B.Editing B.post"
    );
    app.world_mut().write_message(AppExit::Success);
    assert!(frame(app).ends_with("B.post B.leave"));
}

#[reflect_trait]
trait Loud {
    fn volume(&self) -> u8;
}

macro_rules! loud {
    ($($name:ident),*) => {$(
        #[derive(Component, Reflect, Default)]
        #[reflect(Component, Default, Loud)]
        struct $name(u8);

        impl Loud for $name {
            fn volume(&self) -> u8 {
                self.0
            }
        }
    )*};
}

loud!(Bell, Horn);

/// Declines a silent bell, and despawns from inside its own hooks.
#[derive(Resource, Default)]
struct Noise {
    has: EntityHashSet,
    accepted: usize,
}

impl Module for Noise {
    const NAME: &str = "Noise";

    fn manages(managed: &mut Managed) {
        managed.reflected_trait::<ReflectLoud>();
    }

    fn added(&mut self, world: &mut World, entity: Entity) -> bool {
        match world.get::<Bell>(entity).map(Loud::volume) {
            Some(0) => return false,
            Some(1) => world.entity_mut(entity).despawn(),
            _ => {}
        }
        assert!(self.has.insert(entity), "added twice");
        self.accepted += 1;
        true
    }

    fn removed(&mut self, _: &mut World, entity: Entity) {
        assert!(self.has.remove(&entity), "removed without being added");
    }

    fn update_entity(&mut self, world: &mut World, entity: Entity) {
        assert!(self.has.contains(&entity));
        if world.get::<Horn>(entity).is_some_and(|horn| horn.0 == 1) {
            world.despawn(entity);
        }
    }
}

#[derive(Resource, Default)]
struct Active(EntityHashSet);

#[test]
fn activation_balances_whatever_comes_and_goes() {
    let room = |volume: u8| {
        scene(&format!(
            r#""a": (components: {{"Bell": ({volume})}}), "b": (parent: "a", components: {{"Horn": (5)}})"#
        ))
    };
    let map = (0..4).map(|n| {
        format!(
            r#""r{n}": (components: {{"Transform": (translation: (x: {n}000)), "Room": (scene: "{MAIN}", bounds: (max: (100, 100)))}}),"#
        )
    });
    let map = map.collect::<String>() + r#""hero": (components: {"RoomFocus": (distance: 60)})"#;
    let mut game = Game::new(&[(MAIN, &room(5)), ("map.world.ron", &scene(&map))]);
    game.app
        .add_observer(|_: On<RoomUnloaded>, mut log: ResMut<Log>| log.0.push("unloaded".into()))
        .init_resource::<Log>();
    game.app
        .add_module(Noise::default())
        .init_resource::<Active>();
    game.app
        .add_observer(|event: On<Activated>, mut active: ResMut<Active>| {
            assert!(active.0.insert(event.entity))
        });
    game.app
        .add_observer(|event: On<Deactivated>, mut active: ResMut<Active>| {
            assert!(active.0.remove(&event.entity))
        });
    game.start("map.world.ron");
    let (mut random, mut spawned) = (fastrand::Rng::with_seed(7), vec![game.start(MAIN)]);
    for _ in 0..600 {
        let (volume, streamed) = (random.u8(0..5), DunlinSceneRoot(game.load(MAIN)));
        let world = game.app.world_mut();
        let chosen = random
            .choice(&spawned)
            .copied()
            .filter(|entity| world.get_entity(*entity).is_ok());
        match (random.u8(0..10), chosen) {
            (0, _) | (_, None) => spawned.push(world.spawn(Bell(volume)).id()),
            (1, _) => spawned.push(world.spawn(streamed).id()),
            (2, Some(entity)) => _ = world.entity_mut(entity).insert(Bell(volume)),
            (3, Some(entity)) => _ = world.entity_mut(entity).insert(Horn(volume)),
            (4, Some(entity)) => _ = world.entity_mut(entity).remove::<Bell>(),
            (5, Some(entity)) => world.entity_mut(entity).despawn(),
            (6, _) if volume == 0 => game.rewrite(MAIN, room(random.u8(0..9))),
            (7, _) => {
                let mut heroes = world.query_filtered::<&mut Transform, With<RoomFocus>>();
                heroes.single_mut(world).unwrap().translation.x = f32::from(volume) * 1000.0;
            }
            _ => {
                game.app.update();
                let world = game.app.world();
                let managed: EntityHashSet =
                    world.resource::<Modules>().entities::<Noise>().collect();
                assert!(
                    managed == world.resource::<Noise>().has
                        && managed == world.resource::<Active>().0
                );
                let loud =
                    |entity: &Entity| world.get::<Bell>(*entity).is_some_and(|bell| bell.0 > 1);
                assert!(
                    spawned
                        .iter()
                        .copied()
                        .filter(loud)
                        .all(|entity| managed.contains(&entity))
                );
            }
        }
    }
    assert!(!game.app.world().resource::<Noise>().has.is_empty());
    assert!(game.app.world().resource::<Log>().0.len() > 3);
    game.app.world_mut().write_message(AppExit::Success);
    game.app.update();
    let noise = game.app.world().resource::<Noise>();
    assert!(
        noise.accepted > 100
            && noise.has.is_empty()
            && game.app.world().resource::<Active>().0.is_empty()
    );
}

#[test]
fn the_schema_says_which_module_manages_a_component() {
    let mut game = Game::new(&[]);
    let schema = crate::support::schema_of(game.app.add_module(Noise::default()));
    let managers = |name| {
        schema
            .component(name)
            .unwrap()
            .modules
            .iter()
            .map(|module| module.name.as_str())
            .collect::<String>()
    };
    assert_eq!(
        ["Horn", "Not", "WorldShape", "Transform"].map(managers),
        ["Noise", "Not gates", "Shapes", ""]
    );
}

#[test]
fn a_module_can_be_switched_off() {
    let mut project = dunlin_data::ProjectFile::default();
    project.modules_off.push("A".into());
    let mut app = crate::support::unfinished(default(), DunlinPlugin::new(&project));
    app.init_resource::<Log>().add_module(A).add_module(B);
    app.finish();
    let log = frame(&mut app);
    assert!(log.contains("B.join") && !log.contains("A."), "{log}");
}

#[test]
fn a_weak_reference_reads_as_none_once_its_target_is_gone() {
    let mut world = World::new();
    let target = world.spawn_empty().id();
    let weak = WeakEntity::from(target);
    assert_eq!(weak.get(world.entities()), Some(target));
    world.despawn(target);
    world.spawn_empty();
    assert_eq!(weak.get(world.entities()), None);
}
