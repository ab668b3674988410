//! A world with a mirror in it, as the editor has, and a game that reads a folder.

use std::{fs, sync::Arc, thread, time::Duration};

use bevy::{log::LogPlugin, prelude::*};
use dunlin_data::{
    AssetPath, Entity as Stored, EntityId, SceneFile, pack,
    resolve::{Affected, Library, View},
    schema::Schema,
};
use dunlin_engine::{
    AssetProblem, Mirror, bevy_path, dump, headless, is_loading, memory::Saves, prelude::*,
    reload_asset, schema,
};
use serde_json::Value as Json;
use tempfile::TempDir;

pub const MAIN: &str = "main.scene.ron";

pub fn path(text: &str) -> AssetPath {
    text.parse().unwrap()
}

pub fn id(text: &str) -> EntityId {
    text.parse().unwrap()
}

/// The text of a scene with these entities.
pub fn scene(entities: &str) -> String {
    format!("Scene(format: 1, entities: {{{entities}}})")
}

/// What has been announced, in order.
#[derive(Resource, Default)]
pub struct Heard {
    pub ready: Vec<Entity>,
    pub failed: Vec<String>,
    pub problems: Vec<String>,
}

/// Where a test's game would keep its saves and choices, in place of the user's data folder.
#[derive(Resource)]
struct Scratch(TempDir);

/// An app with no window, to which plugins can still be added.
pub fn unfinished(assets: AssetPlugin, engine: DunlinPlugin) -> App {
    let (mut app, scratch) = (App::new(), Scratch(TempDir::new().unwrap()));
    app.insert_resource(Saves::new(scratch.0.path()))
        .insert_resource(scratch)
        .add_plugins((
            headless(DefaultPlugins.set(assets).disable::<LogPlugin>()),
            engine,
        ));
    app
}

fn app(folder: &str, watch: bool) -> App {
    app_with(folder, watch, DunlinPlugin::default())
}

fn app_with(folder: &str, watch: bool, engine: DunlinPlugin) -> App {
    let assets = AssetPlugin {
        file_path: folder.into(),
        watch_for_changes_override: Some(watch),
        ..default()
    };
    let mut app = unfinished(assets, engine);
    app.init_resource::<Heard>()
        .add_observer(|ready: On<SceneReady>, mut heard: ResMut<Heard>| {
            heard.ready.push(ready.entity)
        })
        .add_observer(|failed: On<SceneFailed>, mut heard: ResMut<Heard>| {
            heard.failed.push(failed.message.clone())
        })
        .add_systems(
            First,
            |mut problems: MessageReader<AssetProblem>, mut heard: ResMut<Heard>| {
                heard.problems.extend(
                    problems
                        .read()
                        .map(|problem| problem.diagnostic.to_string()),
                );
            },
        );
    app.finish();
    app.cleanup();
    app
}

/// The schema as the editor has it: read back from its files.
pub fn schema_of(app: &App) -> Schema {
    let reread = |file: dunlin_data::schema::SchemaFile| {
        dunlin_data::schema::SchemaFile::read(file.write().unwrap().as_bytes()).unwrap()
    };
    Schema::new(
        &reread(schema::builtin()),
        &reread(schema::game(
            &app.world().resource::<AppTypeRegistry>().read(),
        )),
    )
}

pub struct Bench {
    pub app: App,
    pub library: Library,
    pub mirror: Mirror,
    pub root: Entity,
}

impl Bench {
    /// With the main scene mirrored. Each of `others` is a prefab's entities or a property's text.
    pub fn new(entities: &str, others: &[(&str, &str)]) -> Self {
        Self::in_app(app("no assets", false), entities, others)
    }

    pub fn in_app(mut app: App, entities: &str, others: &[(&str, &str)]) -> Self {
        let mut library = Library::new(schema_of(&app));
        for (file, text) in others.iter().chain(&[(MAIN, entities)]) {
            if file.ends_with(".prop.ron") {
                let property = pack::read_property(text.as_bytes().into()).unwrap();
                library.set_properties([(path(file), Some(Arc::new(property)))]);
            } else {
                library.set_scene(
                    &path(file),
                    Some(Arc::new(SceneFile::read(scene(text).into()).unwrap().0)),
                );
            }
        }
        let root = app
            .world_mut()
            .spawn((Transform::default(), Visibility::default()))
            .id();
        let mut bench = Self {
            app,
            library,
            mirror: Mirror::new(root),
            root,
        };
        bench.sync();
        bench
    }

    pub fn view(&self) -> View<'_> {
        self.library.view(&path(MAIN)).unwrap()
    }

    /// Applies the library's changes, and checks that the world then agrees with the resolver.
    #[track_caller]
    pub fn sync(&mut self) {
        self.apply();
        assert_eq!(dump(self.app.world()), self.view().dump());
    }

    pub fn apply(&mut self) -> Affected {
        let changes = self.library.take_changes();
        let affected = self.library.affected(&path(MAIN), &changes);
        self.mirror.sync(
            self.app.world_mut(),
            self.library.view(&path(MAIN)).unwrap(),
            &affected,
        );
        affected
    }

    /// Replaces a stored entity by its text, or deletes it if that is empty.
    pub fn store(&mut self, file: &str, entity: &str, text: &str) {
        let stored = (!text.is_empty())
            .then(|| Arc::new(Stored::from_value(&text.parse().unwrap()).unwrap()));
        self.library.put(&path(file), &id(entity), stored);
    }

    #[track_caller]
    pub fn put(&mut self, entity: &str, text: &str) {
        self.store(MAIN, entity, text);
        self.sync();
    }

    #[track_caller]
    pub fn entity(&self, entity: &str) -> EntityRef<'_> {
        self.app
            .world()
            .entity(self.mirror.entity(&id(entity)).unwrap())
    }

    #[track_caller]
    pub fn get<C: Component>(&self, entity: &str) -> &C {
        self.entity(entity).get().unwrap()
    }

    /// The ids under an entity, or under the root, in the world's order.
    pub fn children(&self, parent: Option<&EntityId>) -> Vec<EntityId> {
        let world = self.app.world();
        let parent = parent.map_or(self.root, |parent| self.mirror.entity(parent).unwrap());
        let children = world.get::<Children>(parent).into_iter().flatten();
        children
            .filter_map(|child| Some(world.get::<Authored>(*child)?.id().clone()))
            .collect()
    }
}

pub struct Game {
    pub app: App,
    folder: TempDir,
}

impl Game {
    pub fn new(files: &[(&str, &str)]) -> Self {
        Self::watching(files, false)
    }

    /// With a project's settings, and no files yet.
    pub fn of_project(project: &dunlin_data::ProjectFile) -> Self {
        let folder = TempDir::new().unwrap();
        let app = app_with(
            folder.path().to_str().unwrap(),
            false,
            DunlinPlugin::new(project),
        );
        Self { app, folder }
    }

    pub fn watching(files: &[(&str, &str)], watch: bool) -> Self {
        let folder = TempDir::new().unwrap();
        let game = Self {
            app: app(
                folder.path().canonicalize().unwrap().to_str().unwrap(),
                watch,
            ),
            folder,
        };
        files.iter().for_each(|(file, text)| game.write(file, text));
        game
    }

    pub fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        let file = self.folder.path().join(file);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, content).unwrap();
    }

    /// Changes a file, and says so as a watcher would.
    pub fn rewrite(&mut self, file: &str, content: impl AsRef<[u8]>) {
        self.write(file, content);
        reload_asset(self.app.world_mut(), &path(file));
    }

    pub fn load(&self, file: &str) -> Handle<DunlinScene> {
        self.app
            .world()
            .resource::<AssetServer>()
            .load(bevy_path(&path(file)))
    }

    /// Spawns a scene, and runs until all that it uses is there.
    pub fn start(&mut self, file: &str) -> Entity {
        let scene = DunlinSceneRoot(self.load(file));
        let root = self.app.world_mut().spawn(scene).id();
        self.settle();
        root
    }

    pub fn settle(&mut self) {
        self.until(|game| !is_loading(game.app.world()));
        self.app.update();
    }

    #[track_caller]
    pub fn until(&mut self, state: impl Fn(&Self) -> bool) {
        for _ in 0..5_000 {
            self.app.update();
            if state(self) {
                return;
            }
            thread::sleep(Duration::from_millis(2));
        }
        panic!("the state was never reached; the world is {}", self.dump());
    }

    pub fn find(&self, root: Entity, id: &str) -> Option<EntityRef<'_>> {
        let world = self.app.world();
        world
            .get_entity(world.get::<SceneEntities>(root)?.get(id)?)
            .ok()
    }

    #[track_caller]
    pub fn get<C: Component>(&self, root: Entity, id: &str) -> &C {
        self.find(root, id).unwrap().get().unwrap()
    }

    pub fn all<C: Component>(&self) -> Vec<&C> {
        let world = self.app.world();
        world
            .try_query::<&C>()
            .map(|mut query| query.iter(world).collect())
            .unwrap_or_default()
    }

    pub fn heard(&self) -> &Heard {
        self.app.world().resource()
    }

    pub fn dump(&self) -> Json {
        dump(self.app.world())
    }
}
