//! glTF models.

use std::collections::BTreeMap;

use bevy::{
    ecs::system::SystemParam,
    gltf::{GltfMaterialName, GltfMeshName, gltf::Document},
    platform::collections::HashMap,
    prelude::*,
    world_serialization::{WorldAsset, WorldAssetRoot, WorldInstanceReady},
};
use dunlin_data::{Diagnostic, SURFACE_BASE};

use super::{PbrMaterial, SourceMesh, Surface, material::Materials};
use crate::{
    AssetProblem, Properties, PropertyLink,
    assets::Preparing,
    attributes::{FactoryKey, PropertyOf},
};

/// Draws a glTF file, with its materials and lights and without its cameras.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default, @FactoryKey::new("dunlin.Model").category("3D"))]
#[require(Transform, Visibility)]
pub struct Model {
    /// The `.glb` or `.gltf` file.
    pub path: Option<Handle<Gltf>>,
    /// Which of the file's scenes to draw, counting from 0, in place of the one that it names as its default.
    pub scene: Option<u32>,
    /// Surface properties, each by the name of a mesh, a node or a material in the file.
    #[reflect(@PropertyOf(SURFACE_BASE))]
    pub surfaces: BTreeMap<String, PropertyLink>,
}

/// What a [`Model`] shows now.
#[derive(Component)]
pub(super) struct Shown {
    scene: AssetId<WorldAsset>,
    /// The child that the glTF scene is spawned under.
    holder: Entity,
}

/// Marks that child.
#[derive(Component)]
pub(super) struct Holder;

/// The material that a mesh came with, while a `PbrMaterial` takes its place.
#[derive(Component)]
pub(super) struct OwnMaterial(Handle<StandardMaterial>);

/// `waiting` has the models whose files were still loading.
pub(super) fn spawn(
    models: Query<(Entity, &Model)>,
    changed: Query<Entity, Changed<Model>>,
    shown: Query<&Shown>,
    mut removed: RemovedComponents<Model>,
    mut events: If<MessageReader<AssetEvent<Gltf>>>,
    (mut files, server): (If<ResMut<Assets<Gltf>>>, Res<AssetServer>),
    mut materials: Materials,
    mut waiting: Local<Vec<Entity>>,
    mut problems: MessageWriter<AssetProblem>,
    mut commands: Commands,
) {
    let mut due: Vec<Entity> = waiting
        .drain(..)
        .chain(&changed)
        .chain(removed.read())
        .collect();
    // Each file that has arrived, and whether it replaces an earlier version.
    let arrived: HashMap<_, _> = (events.read())
        .filter_map(|event| match event {
            AssetEvent::Added { id } => Some((*id, false)),
            AssetEvent::Modified { id } => Some((*id, true)),
            _ => None,
        })
        .collect();
    if !arrived.is_empty() {
        let uses = |model: &Model| {
            model
                .path
                .as_ref()
                .is_some_and(|file| arrived.contains_key(&file.id()))
        };
        due.extend(
            models
                .iter()
                .filter(|(_, model)| uses(model))
                .map(|(entity, _)| entity),
        );
    }
    due.sort_unstable_by_key(|entity| (entity.index(), entity.to_bits()));
    due.dedup();

    for entity in due {
        let model = models.get(entity).ok().map(|(_, model)| model);
        let handle = model.and_then(|model| model.path.as_ref());
        let file = handle.and_then(|handle| files.get_mut_untracked(handle));
        if file.is_none() && handle.is_some_and(|handle| server.load_state(handle).is_loading()) {
            waiting.push(entity);
            commands.entity(entity).try_insert(Preparing);
            continue;
        }
        let mut report =
            |problem| AssetProblem::report(&mut problems, handle.and_then(Handle::path), problem);
        let scene = file.zip(model).and_then(|(file, model)| {
            // Only a file that has just loaded still has its source.
            if let Some((source, path)) = file.source.take().zip(handle.and_then(Handle::path)) {
                materials.complete(&source, path, &server);
                instancing_warning(&source)
                    .into_iter()
                    .for_each(&mut report);
            }
            choose_scene(file, model).map_err(&mut report).ok()
        });
        let old = shown.get(entity).ok();
        // Bevy passes over a reload that comes within a few frames of the last, and an idle editor draws few.
        let reloaded = handle.is_some_and(|handle| arrived.get(&handle.id()) == Some(&true));
        if !reloaded && old.is_some() && old.map(|old| old.scene) == scene.as_ref().map(Handle::id)
        {
            continue;
        }
        if let Some(mut holder) = old.and_then(|old| commands.get_entity(old.holder).ok()) {
            holder.try_despawn();
        }
        match scene {
            Some(scene) => {
                let id = scene.id();
                let holder = commands
                    .spawn((Holder, WorldAssetRoot(scene), Preparing, ChildOf(entity)))
                    .id();
                commands
                    .entity(entity)
                    .try_insert(Shown { scene: id, holder })
                    .try_remove::<Preparing>();
            }
            None => {
                super::shared::underive::<(Shown, Preparing)>([entity].into_iter(), &mut commands)
            }
        }
    }
}

/// Bevy leaves the instances out without a word.
fn instancing_warning(source: &Document) -> Option<Diagnostic> {
    const INSTANCING: &str = "EXT_mesh_gpu_instancing";
    let instanced = source.extensions_used().any(|used| used == INSTANCING);
    let message =
        format!("Bevy lacks the glTF extension {INSTANCING}, so each instanced mesh is drawn once");
    instanced.then(|| Diagnostic::warning("unsupported_gltf", message))
}

fn choose_scene(file: &Gltf, model: &Model) -> Result<Handle<WorldAsset>, Diagnostic> {
    let scene = match model.scene {
        Some(index) => file.scenes.get(index as usize),
        None => file.default_scene.as_ref().or(file.scenes.first()),
    };
    scene.cloned().ok_or_else(|| {
        let message = format!(
            "the model has no scene {}; it has {}",
            model.scene.unwrap_or(0),
            file.scenes.len()
        );
        Diagnostic::error("bad_asset", message)
    })
}

/// Gives the meshes of a model their surfaces and materials.
#[derive(SystemParam)]
pub(super) struct Dresser<'w, 's> {
    models: Query<'w, 's, (&'static Model, &'static Shown, Option<&'static PbrMaterial>)>,
    meshes: Query<
        'w,
        's,
        (
            (
                Option<&'static GltfMeshName>,
                Option<&'static GltfMaterialName>,
                &'static ChildOf,
            ),
            (
                Option<&'static MeshMaterial3d<StandardMaterial>>,
                Option<&'static OwnMaterial>,
                Option<&'static Surface>,
            ),
            &'static Mesh3d,
        ),
    >,
    names: Query<'w, 's, &'static Name>,
    children: Query<'w, 's, &'static Children>,
    properties: Res<'w, Properties>,
    materials: Materials<'w>,
    commands: Commands<'w, 's>,
}

impl Dresser<'_, '_> {
    fn dress(&mut self, entity: Entity) {
        let Ok((model, shown, material)) = self.models.get(entity) else {
            return;
        };
        for part in self.children.iter_descendants(shown.holder) {
            let Ok(((mesh_name, material_name, node), (present, own, old), mesh)) =
                self.meshes.get(part)
            else {
                continue;
            };
            let node = self.names.get(node.parent()).ok().map(Name::as_str);
            let names = [
                node,
                mesh_name.map(|name| name.0.as_str()),
                material_name.map(|name| name.0.as_str()),
            ];
            let link = names
                .into_iter()
                .flatten()
                .find_map(|name| model.surfaces.get(name));
            let mut part = self.commands.entity(part);
            part.try_insert_if_new(SourceMesh::new(mesh.0.clone()));
            match link
                .and_then(|link| self.properties.follow(link))
                .map(Surface)
            {
                surface if surface.as_ref() == old => {}
                Some(surface) => {
                    part.try_insert(surface);
                }
                None => {
                    part.try_remove::<Surface>();
                }
            }
            match (material, own, present) {
                (Some(material), _, Some(present)) => {
                    let own = own.map_or(&present.0, |own| &own.0);
                    if let Some(made) = self.materials.in_place_of(material, own) {
                        part.try_insert((OwnMaterial(own.clone()), MeshMaterial3d(made)));
                    }
                }
                (None, Some(own), _) => {
                    part.try_insert(MeshMaterial3d(own.0.clone()))
                        .try_remove::<OwnMaterial>();
                }
                _ => {}
            }
        }
    }
}

pub(super) fn on_spawned(
    ready: On<WorldInstanceReady>,
    holders: Query<&ChildOf, With<Holder>>,
    mut dresser: Dresser,
) {
    if let Ok(model) = holders.get(ready.entity) {
        dresser
            .commands
            .entity(ready.entity)
            .try_remove::<Preparing>();
        dresser.dress(model.parent());
    }
}

/// Bevy 0.19's loader takes a light's linear colour for sRGB, and a spot light's range for its radius.
pub(super) fn correct_lights(
    ready: On<WorldInstanceReady>,
    (holders, children): (Query<(), With<Holder>>, Query<&Children>),
    mut lights: Query<AnyOf<(&mut PointLight, &mut SpotLight, &mut DirectionalLight)>>,
) {
    if !holders.contains(ready.entity) {
        return;
    }
    let linear = |color: Color| Color::from(LinearRgba::from_vec4(color.to_srgba().to_vec4()));
    let mut lights = lights.iter_many_mut(children.iter_descendants(ready.entity));
    while let Some((point, spot, directional)) = lights.fetch_next() {
        if let Some(mut light) = point {
            light.color = linear(light.color);
        }
        if let Some(mut light) = spot {
            (light.color, light.radius) = (linear(light.color), 0.0);
        }
        if let Some(mut light) = directional {
            light.color = linear(light.color);
        }
    }
}

pub(super) fn redress(
    changed: Query<Entity, (With<Shown>, Or<(Changed<Model>, Changed<PbrMaterial>)>)>,
    models: Query<(Entity, &Model)>,
    mut bare: RemovedComponents<PbrMaterial>,
    mut dresser: Dresser,
) {
    let mut due: Vec<Entity> = changed.iter().chain(bare.read()).collect();
    if dresser.properties.is_changed() {
        due.extend(
            models
                .iter()
                .filter(|(_, model)| !model.surfaces.is_empty())
                .map(|(entity, _)| entity),
        );
    }
    due.into_iter().for_each(|entity| dresser.dress(entity));
}
