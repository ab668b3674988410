//! Every component that can be authored, with its Rust type and its description.

use std::{any::TypeId, sync::Arc};

use bevy::{
    platform::collections::HashMap,
    prelude::*,
    reflect::{TypeRegistration, TypeRegistry},
};
use dunlin_data::{SmolStr, schema::SchemaFile};

use super::{Note, describe, requires::Requirements};
use crate::reflect::{Form, Forms};

pub(crate) struct Catalog {
    /// A copy, so that no lock is held while a game's observers run.
    pub registry: TypeRegistry,
    pub forms: Forms,
    /// By type path.
    pub bindings: HashMap<SmolStr, Binding>,
    pub builtin: SchemaFile,
    pub game: SchemaFile,
}

/// The Rust type behind a component of the schema.
pub(crate) struct Binding {
    pub id: TypeId,
    pub form: Form,
    pub reflect: ReflectComponent,
    pub resource: bool,
    /// If it is a relationship, the field that holds its target.
    pub relationship: Option<SmolStr>,
}

#[derive(Resource)]
struct Shared(Arc<Catalog>);

impl Catalog {
    /// The catalog of a world's types, which is made when it is first wanted.
    pub fn of(world: &mut World) -> Arc<Self> {
        Self::existing(world).unwrap_or_else(|| {
            let catalog = Arc::new(Self::new(
                &world.get_resource_or_init::<AppTypeRegistry>().read(),
            ));
            world.insert_resource(Shared(catalog.clone()));
            catalog
        })
    }

    pub fn existing(world: &World) -> Option<Arc<Self>> {
        world
            .get_resource::<Shared>()
            .map(|shared| shared.0.clone())
    }

    pub fn new(registered: &TypeRegistry) -> Self {
        let mut registry = TypeRegistry::empty();
        for registration in registered.iter() {
            registry.add_registration(registration.clone());
        }
        Note::all()
            .iter()
            .for_each(|note| (note.register)(&mut registry));

        let (mut forms, mut bindings) = (Forms::default(), HashMap::new());
        let (mut builtin, mut game) = (SchemaFile::default(), SchemaFile::default());
        let mut components: Vec<_> = registry.iter_with_data::<ReflectComponent>().collect();
        components.sort_by_key(|(registration, _)| registration.type_info().type_path());
        for (registration, reflect) in components {
            let file = match Note::find(registration.type_id()) {
                Some(note) if note.builtin => &mut builtin,
                _ if is_games(registration) => &mut game,
                _ => continue,
            };
            let form = forms.classify(registration.type_info(), &registry);
            let resource = registration.contains::<ReflectResource>();
            // Most resources that cannot be authored were never meant to be, so they are not listed.
            if resource && describe::obstacle(registration, &form, &forms).is_some() {
                continue;
            }
            let mut component = describe::component(registration, &form, &forms, &mut file.types);
            component.resource = resource;
            if component.unauthorable.is_none() {
                let binding = Binding {
                    id: registration.type_id(),
                    form,
                    reflect: reflect.clone(),
                    resource,
                    relationship: None,
                };
                bindings.insert(component.path.clone(), binding);
            }
            file.components.push(component);
        }

        game.modules = crate::modules::of_game(&registry);

        super::relationship::describe(&mut game.components, &mut bindings, &forms, &registry);

        let requirements = Requirements::new(&registry, &forms, &bindings);
        for component in builtin.components.iter_mut().chain(&mut game.components) {
            match bindings
                .get(&component.path)
                .map(|binding| requirements.of(binding))
            {
                Some(Ok(requires)) => component.requires = requires,
                Some(Err(panic)) => {
                    component.unauthorable = Some(format!("Bevy refuses it ({panic})"))
                }
                None => {}
            }
        }
        drop(requirements);
        Self {
            registry,
            forms,
            bindings,
            builtin,
            game,
        }
    }
}

/// Whether a reflected component or resource is the game's, or that of a crate which the game chose.
fn is_games(registration: &TypeRegistration) -> bool {
    !is_engines(registration.type_info().ty().crate_name())
}

/// The crates are listed, since a game or a plugin may well be called `bevy_something`.
pub(super) fn is_engines(name: Option<&str>) -> bool {
    const BEVY: &str = "a11y animation anti_alias app asset audio camera camera_controller clipboard color \
        core_pipeline dev_tools diagnostic ecs egui feathers gilrs gizmos gizmos_render gltf heavy image input \
        input_focus light log material math mesh pbr picking platform post_process reflect remote render scene \
        settings shader solari sprite sprite_render state text time transform transform_interpolation ui \
        ui_render ui_widgets window winit world_serialization";
    const OTHERS: [&str; 7] = [
        "avian2d",
        "avian3d",
        "core",
        "dunlin",
        "dunlin_engine",
        "dunlin_player",
        "glam",
    ];
    name.is_none_or(|name| match name.strip_prefix("bevy_") {
        Some(part) => BEVY.split(' ').any(|known| known == part),
        None => OTHERS.contains(&name),
    })
}
