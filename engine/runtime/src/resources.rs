//! Reflected resources that a project or a scene gives values to.
//!
//! `dunlin.ron` writes the fields that it names into the resource. An entity that has a resource among
//! its components claims all of it: the latest claim counts, and when the last one ends the resource is
//! as it was before the first.

use std::{any::TypeId, collections::BTreeMap};

use bevy::{platform::collections::HashMap, prelude::*};
use dunlin_data::{Diagnostic, ProjectFile, SmolStr, Value, schema::Schema};

use crate::{
    AppMode, DunlinSystems,
    assets::log,
    attributes::{Dimension, ValueRange},
    reflect::{among, build, changed_fields, copy_fields},
    schema::{Binding, Catalog, Note},
};

/// The `resources` of `dunlin.ron`, migrated by the time of `Startup`. Replacing it changes the fields in which the two differ.
#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub struct ProjectResources(pub BTreeMap<SmolStr, Value>);

/// Settings whose resources are yet to be migrated, which takes the game's types.
#[derive(Resource)]
struct Unmigrated(ProjectFile);

#[derive(Resource, Default)]
struct Applied(BTreeMap<SmolStr, Value>);

#[derive(Resource, Default)]
struct Claims(HashMap<TypeId, Claimed>);

struct Claimed {
    /// The resource as it was before the first claim, if there was one.
    before: Option<Box<dyn Reflect>>,
    /// The latest is last.
    claims: Vec<(Entity, Box<dyn PartialReflect>)>,
}

pub(crate) fn plugin(app: &mut App, project: &ProjectFile) {
    let due = resource_changed::<ProjectResources>;
    set_project(app.world_mut(), project.clone());
    app.init_resource::<Applied>()
        .init_resource::<Claims>()
        .add_systems(PreStartup, apply_project)
        .add_systems(
            SpawnScene,
            (apply_project.run_if(due), release_despawned)
                .chain()
                .after(DunlinSystems::Spawn)
                .before(DunlinSystems::Derive),
        );
}

#[rustfmt::skip]
pub(crate) fn notes() -> Vec<Note> {
    vec![
        #[cfg(feature = "3d")]
        Note::foreign::<GlobalAmbientLight>("bevy.GlobalAmbientLight", "Light", "The light that reaches everything in 3D, for cameras that have none of their own.").inputs()
            .field("color", "The colour of the light.")
            .field("brightness", "How bright it is.").with(ValueRange::at_least(0)).with(Dimension::Illuminance)
            .field("affects_lightmapped_meshes", "Whether it also lights meshes whose light is baked."),
        Note::foreign::<ClearColor>("bevy.ClearColor", "Camera", "What is behind the scene, for cameras that have no colour of their own.").inputs()
            .field("0", "The colour."),
    ]
}

impl Binding {
    /// The entity that holds what `entity` authors: itself, or that of the resource while its claim counts.
    pub fn holder(&self, world: &World, entity: Entity) -> Option<Entity> {
        holder(world, entity, self.id, self.resource)
    }
}

/// As [`Binding::holder`].
pub(crate) fn holder(world: &World, entity: Entity, id: TypeId, resource: bool) -> Option<Entity> {
    if !resource {
        return Some(entity);
    }
    let (latest, _) = world.get_resource::<Claims>()?.0.get(&id)?.claims.last()?;
    resource_entity(world, id).filter(|_| *latest == entity)
}

fn resource_entity(world: &World, id: TypeId) -> Option<Entity> {
    world
        .resource_entities()
        .get(world.components().get_id(id)?)
}

fn write(
    world: &mut World,
    catalog: &Catalog,
    binding: &Binding,
    new: &dyn PartialReflect,
    fields: Option<&[SmolStr]>,
) {
    let mut holder = match resource_entity(world, binding.id) {
        Some(entity) => world.entity_mut(entity),
        None => world.spawn_empty(),
    };
    binding.write_fields(&mut holder, new, fields, &catalog.registry);
}

/// Makes or changes an entity's claim. Of a changed one, only `fields` are written.
pub(crate) fn claim(
    world: &mut World,
    catalog: &Catalog,
    binding: &Binding,
    entity: Entity,
    new: Box<dyn PartialReflect>,
    fields: Option<&[SmolStr]>,
) {
    let earlier = world.get_resource_or_init::<Claims>().0.remove(&binding.id);
    let mut claimed = earlier.unwrap_or_else(|| Claimed {
        before: resource_entity(world, binding.id)
            .and_then(|holder| binding.reflect.reflect(world.entity(holder)))
            .and_then(|live| binding.concrete(live.as_partial_reflect(), &catalog.registry)),
        claims: Vec::new(),
    });
    let claims = &mut claimed.claims;
    match claims.iter().position(|(other, _)| *other == entity) {
        Some(at) => {
            if at + 1 == claims.len() {
                write(world, catalog, binding, &*new, fields);
            }
            claims[at].1 = new;
        }
        None => {
            write(world, catalog, binding, &*new, None);
            claims.push((entity, new));
        }
    }
    world.resource_mut::<Claims>().0.insert(binding.id, claimed);
}

/// Ends the claims on one resource of the entities that are `over`.
pub(crate) fn release(
    world: &mut World,
    catalog: &Catalog,
    binding: &Binding,
    over: impl Fn(&World, Entity) -> bool,
) {
    let Some(mut claimed) = world.get_resource_or_init::<Claims>().0.remove(&binding.id) else {
        return;
    };
    let latest_ends = claimed.claims.last().is_some_and(|it| over(world, it.0));
    claimed.claims.retain(|(entity, _)| !over(world, *entity));
    let Some((_, next)) = claimed.claims.last() else {
        match (claimed.before, world.components().get_id(binding.id)) {
            (Some(before), _) => write(world, catalog, binding, before.as_partial_reflect(), None),
            (None, Some(id)) => drop(world.remove_resource_by_id(id)),
            (None, None) => {}
        }
        return;
    };
    if latest_ends {
        write(world, catalog, binding, &**next, None);
    }
    world.resource_mut::<Claims>().0.insert(binding.id, claimed);
}

fn release_despawned(world: &mut World) {
    let gone = |world: &World, entity: Entity| world.get_entity(entity).is_err();
    let stale: Vec<TypeId> = (world.resource::<Claims>().0.iter())
        .filter(|(_, claimed)| claimed.claims.iter().any(|it| gone(world, it.0)))
        .map(|(id, _)| *id)
        .collect();
    if stale.is_empty() {
        return;
    }
    let catalog = Catalog::of(world);
    for binding in catalog.bindings.values() {
        if stale.contains(&binding.id) {
            release(world, &catalog, binding, gone);
        }
    }
}

/// Has [`apply_project`] give the resources the values in these settings.
pub(crate) fn set_project(world: &mut World, settings: ProjectFile) {
    world.insert_resource(ProjectResources(settings.resources.clone()));
    world.insert_resource(Unmigrated(settings));
}

fn migrate_project(world: &mut World) {
    let Some(Unmigrated(settings)) = world.remove_resource() else {
        return;
    };
    // The game may have put values of its own in their place, and those are current.
    if settings.resources.is_empty() || world.resource::<ProjectResources>().0 != settings.resources
    {
        return;
    }
    let catalog = Catalog::of(world);
    let schema = Schema::new(&catalog.builtin, &catalog.game);
    for problem in settings
        .resources
        .keys()
        .filter_map(|name| settings.resource(&schema, name).err())
    {
        report(world, problem);
    }
    world.insert_resource(ProjectResources(settings.current_resources(&schema)));
}

fn report(world: &World, problem: Diagnostic) {
    // The stock editor has none of a game's types.
    if *world.resource::<AppMode>() != AppMode::Editing {
        log(&problem.in_file(ProjectFile::NAME));
    }
}

pub(crate) fn apply_project(world: &mut World) {
    migrate_project(world);
    let new = world.resource::<ProjectResources>().0.clone();
    let old = std::mem::replace(&mut world.resource_mut::<Applied>().0, new.clone());
    if old == new {
        return;
    }
    let catalog = Catalog::of(world);
    let schema = Schema::new(&catalog.builtin, &catalog.game);
    let dropped = old.keys().filter(|name| !new.contains_key(*name));
    for name in new.keys().chain(dropped) {
        let patches = [&old, &new].map(|all| all.get(name));
        if patches[0] == patches[1] {
            continue;
        }
        if let Err(problem) = apply_one(world, &catalog, &schema, name, patches) {
            report(world, problem);
        }
    }
}

fn apply_one(
    world: &mut World,
    catalog: &Catalog,
    schema: &Schema,
    name: &str,
    patches: [Option<&Value>; 2],
) -> Result<(), Diagnostic> {
    let component = schema.require_resource(name)?;
    let Some(binding) = catalog.bindings.get(&component.path) else {
        return Ok(());
    };
    let ty = component.ty();
    let [old, new] =
        patches.map(|patch| patch.map_or_else(Value::unit, |it| schema.with_present_names(ty, it)));
    let value = schema.apply(ty, &schema.default_of(component), &new);
    let built = build(world, catalog, binding, &value, None, |_| None)
        .map_err(|cause| Diagnostic::error("bad_value", format!("{name}{cause}")))?;
    let fields = changed_fields(&old, &new);
    let fields = fields.as_deref();
    let mut claims = world.resource_mut::<Claims>();
    let Some(Claimed { before, .. }) = claims.0.get_mut(&binding.id) else {
        write(world, catalog, binding, &*built, fields);
        return Ok(());
    };
    let built = binding.concrete(&*built, &catalog.registry);
    let copied = (built.as_deref().zip(before.as_deref_mut()))
        .and_then(|(built, before)| copy_fields(built, before, |name| among(fields, name)));
    if copied.is_none() {
        *before = built;
    }
    Ok(())
}
