//! Random prefabs, variants and properties under random edits and undos.

use std::sync::Arc;

use bevy::prelude::*;
use dunlin_data::{
    AssetPath, Entity as Stored, EntityId, Guid, Layer, Property, Scene, Value, pack,
    resolve::Library,
};
use dunlin_engine::{Authored, DunlinSceneRoot};
use fastrand::Rng;

use crate::{
    naive,
    support::{Bench, Game, MAIN, id, path},
};

#[derive(Component, Reflect, Default)]
#[reflect(Component, Default)]
struct Stats {
    power: i32,
    reach: IVec2,
    target: Option<Entity>,
}

#[derive(Component, Reflect, Default)]
#[reflect(Component, Default)]
#[require(Stats { power: 7, ..default() })]
struct Armed {
    shots: u8,
}

/// A scene may hold instances of those before it.
const SCENES: [&str; 4] = ["a.scene.ron", "b.scene.ron", "c.scene.ron", MAIN];
const ENTITIES: usize = 5;
const PROPERTIES: usize = 4;

enum Undo {
    Entity(AssetPath, EntityId, Option<Arc<Stored>>),
    Property(usize, Option<Arc<Property>>),
}

struct Editor {
    random: Rng,
    /// Whether edits may also make cycles, and take a prefab's root away.
    reckless: bool,
    history: Vec<Undo>,
}

fn property_file(at: usize) -> AssetPath {
    path(&format!("{at}.prop.ron"))
}

fn property_guid(at: usize) -> Guid {
    Guid::of_name(&format!("guid {at}"))
}

/// The root is number 0.
fn entity_id(scene: usize, at: usize) -> EntityId {
    id(&format!("e{scene}{at}"))
}

impl Editor {
    fn sometimes<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        (self.random.u8(..3) == 0).then(|| make(self))
    }

    fn stats(&mut self, targets: &[EntityId]) -> Value {
        let number = |this: &mut Self| Value::Int(this.random.i128(1..100));
        let axis = |this: &mut Self| {
            Value::structure([(if this.random.bool() { "x" } else { "y" }, number(this))])
        };
        let target = self
            .random
            .choice(targets)
            .filter(|_| self.random.bool())
            .map(Value::from);
        let fields = [
            ("power", self.sometimes(number)),
            ("reach", self.sometimes(axis)),
            ("target", target),
        ];
        Value::structure(
            fields
                .into_iter()
                .filter_map(|(name, value)| Some((name, value?))),
        )
    }

    fn layer(&mut self, targets: &[EntityId]) -> Layer {
        let mut layer = Layer::default();
        layer.name = self.sometimes(|this| this.random.alphabetic().to_string().into());
        layer.enabled = self.sometimes(|this| this.random.u8(..4) != 0);
        layer.removed.extend(self.sometimes(|this| {
            if this.random.bool() {
                "Stats".into()
            } else {
                "Armed".into()
            }
        }));
        if self.random.bool() {
            layer.components.insert("Stats".into(), self.stats(targets));
        }
        if let Some(shots) = self.sometimes(|this| Value::Int(this.random.i128(0..9))) {
            layer
                .components
                .insert("Armed".into(), Value::structure([("shots", shots)]));
        }
        if let Some(property) =
            self.sometimes(|this| property_guid(this.random.usize(..PROPERTIES)))
        {
            layer.properties.insert("Stats".into(), property.into());
        }
        layer
    }

    fn edit_property(&mut self, library: &mut Library, at: usize) {
        let mut property = Property::new(format!("property {at}"));
        let parent = self
            .random
            .usize(..=if self.reckless { PROPERTIES } else { at });
        let base = library.schema().component("Stats").unwrap().guid();
        property.guid = Some(property_guid(at));
        property.parent = Some(parent.checked_sub(1).map_or(base, property_guid));
        property.values = self.stats(&[]);
        self.history.push(Undo::Property(
            at,
            library.property(&property_file(at)).cloned(),
        ));
        library.set_properties([(property_file(at), Some(Arc::new(property)))]);
    }

    fn edit_entity(&mut self, library: &mut Library, scene: usize, at: usize) {
        let (file, own) = (path(SCENES[scene]), entity_id(scene, at));
        let view = library.view(&file).unwrap();
        let everything: Vec<EntityId> = view.walk(None).collect();
        let inside = view.inside(&own);
        let mut entity = view
            .scene()
            .get(&own)
            .map(|old| Stored::clone(old))
            .unwrap_or_default();
        let action = self.random.u8(..8);
        if action == 0 || (at > 0 && entity.parent.is_none()) {
            let parents: Vec<_> = everything
                .iter()
                .filter(|id| self.reckless || id.split().0 < own)
                .collect();
            entity.parent = self.random.choice(parents).cloned();
        }
        match (action, self.random.choice(&inside)) {
            (1, _) => entity.order = Some(format!("a{}", self.random.u8(1..10)).parse().unwrap()),
            (2 | 3, _) => {
                let prefab = self
                    .random
                    .usize(..=if self.reckless { SCENES.len() } else { scene });
                entity.prefab = prefab.checked_sub(1).map(|prefab| path(SCENES[prefab]));
            }
            (4 | 5, Some(inner)) => drop(
                entity
                    .overrides
                    .insert(inner.split().1.unwrap(), self.layer(&everything)),
            ),
            _ => entity.layer = self.layer(&everything),
        }
        let delete = self.random.u8(..10) == 0 && (at > 0 || self.reckless);
        let old = library.put(&file, &own, (!delete).then(|| Arc::new(entity)));
        self.history.push(Undo::Entity(file, own, old));
    }

    fn step(&mut self, library: &mut Library) {
        let (scene, at) = (
            self.random.usize(..SCENES.len()),
            self.random.usize(..ENTITIES),
        );
        match self.random.u8(..10) {
            0 => self.edit_property(library, at % PROPERTIES),
            1 | 2 => match self.history.pop() {
                Some(Undo::Entity(file, id, old)) => drop(library.put(&file, &id, old)),
                Some(Undo::Property(at, old)) => library.set_properties([(property_file(at), old)]),
                None => {}
            },
            _ => self.edit_entity(library, scene, at),
        }
    }
}

fn run(seeds: std::ops::Range<u64>, reckless: bool) {
    let mut bench = Bench::new("", &[]);
    let properties: Vec<_> = (0..PROPERTIES).map(property_file).collect();
    let (mut largest, mut game) = (0, Game::new(&[]));
    for seed in seeds {
        let mut editor = Editor {
            random: Rng::with_seed(seed),
            reckless,
            history: Vec::new(),
        };
        for (at, file) in SCENES.iter().enumerate() {
            bench.library.set_scene(
                &path(file),
                Some(Arc::new(Scene::new(
                    default(),
                    [(entity_id(at, 0), default())],
                ))),
            );
        }
        (0..PROPERTIES).for_each(|at| editor.edit_property(&mut bench.library, at));
        editor.history.clear();
        (0..60).for_each(|_| editor.step(&mut bench.library));
        for round in 0..60 {
            (0..editor.random.u8(1..4)).for_each(|_| editor.step(&mut bench.library));
            bench.apply();
            let (view, at) = (bench.view(), format!("seed {seed}, round {round}"));
            let resolved = view.dump();
            assert_eq!(dunlin_engine::dump(bench.app.world()), resolved, "{at}");
            if !reckless {
                assert_eq!(
                    naive::dump(&bench.library, &path(MAIN), &properties),
                    resolved,
                    "{at}"
                );
            }
            for parent in view
                .active()
                .map(|node| Some(node.id().clone()))
                .chain([None])
            {
                let mut children = view.children(parent.as_ref());
                children.retain(|child| view.is_active(child));
                assert_eq!(bench.children(parent.as_ref()), children, "{at}");
            }
            check_references(&bench, &at);
            largest = largest.max(bench.mirror.entities().count());
        }
        check_cooked(&bench, &mut game, seed);
    }
    assert!(
        largest > 2 * ENTITIES,
        "the scenes are too small to show anything"
    );
}

fn check_cooked(bench: &Bench, game: &mut Game, seed: u64) {
    let file = format!("{seed}.scene.ron");
    game.write(&file, pack::cook(bench.view()));
    let scene = DunlinSceneRoot(game.load(&file));
    let root = game.app.world_mut().spawn(scene).id();
    game.app.update();
    assert_eq!(game.dump(), bench.view().dump(), "seed {seed}");
    let links = |world: &World, entity: EntityRef| {
        let target = entity.get::<Stats>().and_then(|stats| stats.target);
        let children = entity.get::<Children>().into_iter().flatten();
        let id = |other: &Entity| world.get::<Authored>(*other).unwrap().id().clone();
        (target.as_ref().map(id), Vec::from_iter(children.map(id)))
    };
    for (id, _) in bench.mirror.entities() {
        assert_eq!(
            links(game.app.world(), game.find(root, id.as_str()).unwrap()),
            links(bench.app.world(), bench.entity(id.as_str())),
            "{id} at seed {seed}"
        );
    }
    game.app.world_mut().despawn(root);
}

/// A dump lists a dangling reference as it is written, so it cannot show one that has failed to heal.
fn check_references(bench: &Bench, at: &str) {
    let (view, stats) = (
        bench.view(),
        bench.library.schema().component("Stats").unwrap(),
    );
    for node in view.active() {
        let expected = node.component(stats).map(|slot| {
            let value = slot.value();
            let target = value
                .field("target")
                .and_then(Value::as_str)
                .and_then(|target| view.canonical(&id(target)));
            (
                value.field("power").cloned().unwrap(),
                target.and_then(|target| bench.mirror.entity(&target)),
            )
        });
        let live = bench.entity(node.id().as_str()).get::<Stats>();
        assert_eq!(
            live.map(|live| (Value::Int(live.power.into()), live.target)),
            expected,
            "{} at {at}",
            node.id()
        );
    }
}

#[test]
fn the_resolver_a_naive_resolver_and_the_world_agree() {
    run(0..SEEDS, false);
}

#[test]
fn the_world_follows_the_resolver_through_cycles_and_broken_prefabs() {
    run(0..SEEDS, true);
}

const SEEDS: u64 = 150;
