//! Generated projects, and a Bevy app that can hold their scenes.

use std::{fmt::Write, fs, path::Path};

use bevy::{log::LogPlugin, prelude::*};
use dunlin_core::{Problems, Session};
use dunlin_data::{AssetPath, OrderKey};
use dunlin_engine::{DunlinPlugin, headless, schema};
use tempfile::TempDir;

use crate::Result;

pub const SMALL: usize = 1_000;
pub const LARGE: usize = 100_000;
pub const MAIN: &str = "main.scene.ron";
/// A prefab that has ten instances in every scene, and a property that ten entities use.
pub const RARE: &str = "rare.scene.ron";
pub const TOUGH: &str = "tough";

/// What makes an entity show in 2D, and in 3D. Neither overlaps its neighbours.
pub const SPRITE: &str = r#""Sprite": (custom_size: Some((8.0, 4.0)))"#;
pub const BLOCK: &str = r#""Shape3d": (shape: Cuboid(size: (8.0, 4.0, 0.1)))"#;

/// The gameplay component of every entity.
#[derive(Component, Reflect, Clone, Default)]
#[reflect(Component, Default)]
pub struct Health {
    pub current: f32,
    pub most: f32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Flat,
    Grouped,
    Instances,
}

impl Layout {
    pub const ALL: [Self; 3] = [Self::Flat, Self::Grouped, Self::Instances];

    pub fn name(self) -> &'static str {
        match self {
            Self::Flat => "flat",
            Self::Grouped => "groups of 100",
            Self::Instances => "instances of 10",
        }
    }
}

/// A project whose start scene has some number of entities.
pub struct Sample {
    pub folder: TempDir,
    /// The ids of the stored entities, in the order in which they were made.
    pub ids: Vec<String>,
}

pub fn position(index: usize) -> Vec3 {
    Vec3::new((index % 317) as f32 * 8.5, (index / 317) as f32 * 4.25, 0.0)
}

pub fn health(index: usize) -> Health {
    let current = (index % 100) as f32;
    Health { current, most: 0.0 }
}

/// What a game with no scene files would spawn for one entity.
pub fn by_hand(index: usize) -> impl Bundle<Effect: bevy::ecs::bundle::NoBundleEffect> {
    let name = Name::new(format!("Entity {index}"));
    (
        name,
        Transform::from_translation(position(index)),
        health(index),
    )
}

pub fn app(assets: &Path) -> App {
    let assets = AssetPlugin {
        file_path: assets.to_string_lossy().into_owned(),
        watch_for_changes_override: Some(false),
        ..default()
    };
    let bevy = DefaultPlugins.set(assets).disable::<LogPlugin>();
    let mut app = App::new();
    app.add_plugins((headless(bevy), DunlinPlugin::default()));
    app.finish();
    app.cleanup();
    app
}

impl Sample {
    pub fn new(count: usize, layout: Layout) -> Result<Self> {
        Self::with(count, layout, None)
    }

    /// With one more component in each stored entity, given as its text.
    pub fn with(count: usize, layout: Layout, component: Option<&str>) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let registry = AppTypeRegistry::default();
        registry.write().register::<Health>();
        let (mut text, ids) = scene(count, layout)?;
        if let Some(component) = component {
            let next = "\"Transform\": (";
            text = text.replace(next, &format!("{component},\n                {next}"));
        }
        let tough = format!(
            "Property(format: 1, name: \"{TOUGH}\", guid: \"{:040}\", parent_name: \"Health\")",
            1
        );
        fs::create_dir(folder.path().join("assets"))?;
        for (file, text) in [
            (
                "dunlin.ron",
                format!("Project(name: \"Bench\", start_scene: \"{MAIN}\")"),
            ),
            ("dunlin.schema.ron", schema::game(&registry.read()).write()?),
            ("assets/main.scene.ron", text),
            ("assets/ten.scene.ron", prefab()?),
            ("assets/rare.scene.ron", prefab()?),
            ("assets/tough.prop.ron", tough),
        ] {
            fs::write(folder.path().join(file), text)?;
        }
        Ok(Self { folder, ids })
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }
}

/// Reads and checks the start scene, as the editor does before it shows it.
pub fn open(project: &Path) -> Result<(Session, Problems)> {
    let (mut session, mut problems) = (Session::open(project)?, Problems::default());
    session.open_document(&main())?;
    let changes = session.take_changes();
    problems.update(&session, &changes);
    let error = problems.all().find(|problem| problem.is_error()).cloned();
    error.map_or(Ok((session, problems)), |error| Err(error.into()))
}

pub fn main() -> AssetPath {
    MAIN.parse().expect("a constant path")
}

fn prefab() -> Result<String> {
    let ids: Vec<_> = (0..10).map(|index| format!("part{index}")).collect();
    let parent = |index| (index > 0).then_some(0);
    file(&ids, parent, None)
}

fn scene(count: usize, layout: Layout) -> Result<(String, Vec<String>)> {
    let mut random = fastrand::Rng::with_seed(7);
    let stored = if layout == Layout::Instances {
        count / 10
    } else {
        count
    };
    let ids: Vec<String> = (0..stored)
        .map(|_| (0..12).map(|_| random.digit(36)).collect())
        .collect();
    let parent =
        |index| (layout == Layout::Grouped && index % 100 != 0).then_some(index / 100 * 100);
    let prefab = (layout == Layout::Instances).then_some("ten.scene.ron");
    Ok((file(&ids, parent, prefab)?, ids))
}

/// A scene's text, laid out as the editor writes it.
fn file(
    ids: &[String],
    parent: impl Fn(usize) -> Option<usize>,
    prefab: Option<&str>,
) -> Result<String> {
    let (mut entities, mut order) = (Vec::new(), None);
    for (index, id) in ids.iter().enumerate() {
        let key = OrderKey::between(order.as_ref(), None).ok_or("no order key is left")?;
        let mut lines = vec![format!("name: \"Entity {index}\",")];
        lines.extend(parent(index).map(|parent| format!("parent: \"{}\",", ids[parent])));
        lines.push(format!("order: \"{key}\","));
        lines.extend(prefab.map(|prefab| format!("prefab: \"{prefab}\",")));
        let (current, place) = (
            health(index).current,
            <(f32, f32, f32)>::from(position(index)),
        );
        lines.extend([
            "components: {".to_owned(),
            "    \"Health\": (".to_owned(),
            format!("        current: {current:?},"),
            "    ),".to_owned(),
            "    \"Transform\": (".to_owned(),
            format!("        translation: {place:?},"),
            "    ),".to_owned(),
            "},".to_owned(),
        ]);
        entities.push((id, lines.join("\n            ")));
        order = Some(key);
    }
    entities.sort_unstable();
    let mut text = "Scene(\n    format: 1,\n    entities: {\n".to_owned();
    for (id, lines) in entities {
        writeln!(text, "        \"{id}\": (\n            {lines}\n        ),")?;
    }
    Ok(text + "    },\n)\n")
}
