//! The files that components refer to: naming them, loading them, and knowing when they are there.

mod filter;
mod image_loader;
mod meta;
mod pending;

use std::{any::TypeId, path::PathBuf};

#[cfg(feature = "3d")]
use bevy::gltf::{GltfError, GltfLoaderSettings};
use bevy::{
    asset::{AssetLoadError, UntypedAssetId, UntypedAssetLoadFailedEvent, io::AssetReaderError},
    image::ImageLoaderSettings,
    platform::collections::HashSet,
    prelude::*,
};
use dunlin_data::{AssetKind, AssetPath, Diagnostic, schema::AssetRef};
pub use filter::ImageFilters;
#[cfg(feature = "3d")]
pub(crate) use image_loader::has_colors;
pub use meta::Loaders;
pub use pending::is_loading;
pub(crate) use pending::{Pending, Preparing, WaitForFiles, wait_for_files};

use crate::reflect::AssetForm;

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins(meta::LoadersPlugin)
        .add_message::<AssetProblem>()
        .init_resource::<Pending>()
        .add_systems(
            Last,
            (filter::apply, pending::forget_settled, report_failures),
        );
}

/// A file failed to load, or cannot be used as it is. The problem is in the log too.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct AssetProblem {
    /// The file.
    pub path: AssetPath,
    /// What is wrong with it.
    pub diagnostic: Diagnostic,
}

impl AssetProblem {
    fn new(file: &bevy::asset::AssetPath, diagnostic: Diagnostic) -> Option<Self> {
        let path = project_path(file)?;
        Some(Self {
            diagnostic: diagnostic.in_asset(&path),
            path,
        })
    }

    /// Logs and announces a problem with a file that Bevy loaded without complaint.
    pub(crate) fn report(
        messages: &mut MessageWriter<Self>,
        file: Option<&bevy::asset::AssetPath>,
        diagnostic: Diagnostic,
    ) {
        let problem = file.and_then(|file| Self::new(file, diagnostic.clone()));
        log(problem
            .as_ref()
            .map_or(&diagnostic, |problem| &problem.diagnostic));
        messages.write_batch(problem);
    }
}

pub(crate) fn log(diagnostic: &Diagnostic) {
    let entity = diagnostic
        .place
        .entity
        .as_ref()
        .map(|id| format!(" (entity \"{id}\")"))
        .unwrap_or_default();
    if diagnostic.is_error() {
        error!("{diagnostic}{entity}");
    } else {
        warn!("{diagnostic}{entity}");
    }
}

/// Bevy's name for a file. Parsing the text instead would take what follows a `#` for a label.
pub fn bevy_path(path: &AssetPath) -> bevy::asset::AssetPath<'static> {
    bevy::asset::AssetPath::from_path_buf(PathBuf::from(path.as_str()))
}

pub(crate) fn project_path(path: &bevy::asset::AssetPath) -> Option<AssetPath> {
    path.path().to_str()?.parse().ok()
}

/// The label that a field was given, which is not the one that [`load`] adds.
pub(crate) fn authored_label<'a>(path: &'a bevy::asset::AssetPath) -> Option<&'a str> {
    path.label().filter(|label| *label != image_loader::FLAT)
}

/// Loads a file again, if anything uses it. That also mends one that was missing or damaged.
pub fn reload_asset(world: &mut World, path: &AssetPath) {
    let Some(server) = world.get_resource::<AssetServer>().cloned() else {
        return;
    };
    let file = path.as_str();
    let file = file.strip_suffix(".meta").unwrap_or(file);
    server.reload(bevy::asset::AssetPath::from_path_buf(file.into()));
    server.reload(image_loader::as_data(file));
    // A glTF file's buffers are part of its own asset, and only Bevy's file watcher knows whose they are.
    #[cfg(feature = "3d")]
    if path.as_str().to_lowercase().ends_with(".bin") {
        let mut models = world.query::<&crate::components::Model>();
        let files = models
            .iter(world)
            .filter_map(|model| model.path.as_ref()?.path());
        let files: HashSet<_> = files
            .filter(|file| {
                file.get_extension()
                    .is_some_and(|end| end.eq_ignore_ascii_case("gltf"))
            })
            .collect();
        files.into_iter().for_each(|file| server.reload(file));
    }
}

/// The asset types that are known to have been initialised.
#[derive(Resource, Default)]
pub(crate) struct AssetTypes(HashSet<TypeId>);

impl AssetTypes {
    pub fn confirm(&mut self, loaded: &[UntypedAssetId]) {
        self.0.extend(loaded.iter().map(UntypedAssetId::type_id));
    }
}

/// Bevy panics on loading any other type, and cannot be asked about a type that is known only by its id.
fn is_initialised(form: &AssetForm, world: &World) -> bool {
    let is_store = |name: &str| {
        let asset = name
            .strip_prefix("bevy_asset::assets::Assets<")
            .and_then(|asset| asset.split(['<', '>']).next());
        asset.and_then(|asset| asset.rsplit("::").next()) == Some(form.name)
    };
    world
        .get_resource::<AssetTypes>()
        .is_some_and(|known| known.0.contains(&form.handle.asset_type_id()))
        || world
            .iter_resources()
            .any(|(info, _)| is_store(&info.name().to_string()))
}

/// Starts to load the file for a handle.
pub(crate) fn load(
    form: &AssetForm,
    file: &AssetRef,
    world: &World,
) -> Result<UntypedHandle, String> {
    let server = world
        .get_resource::<AssetServer>()
        .filter(|_| is_initialised(form, world));
    let server = server.ok_or_else(|| {
        format!(
            " cannot load {} before app.init_asset::<{}>() is called",
            file.path, form.name
        )
    })?;
    let has_own_loader = world.contains_resource::<meta::ReadsMeta>();
    let is_data =
        form.linear && file.path.kind() == AssetKind::Image && file.path.extension() != "hdr";
    let mut path = match is_data && has_own_loader {
        true => image_loader::as_data(file.path.as_str()),
        false => bevy_path(&file.path),
    };
    if let Some(label) = &file.label {
        path = path.with_label(label.to_string());
    } else if form.flat && file.path.extension() == "ktx2" && has_own_loader {
        // A cube map or a volume lacks this label, so it fails to load where it would end the renderer.
        path = path.with_label(image_loader::FLAT);
    }
    let request = server.load_builder();
    let request = match file.path.kind() {
        // A model's own cameras would draw over the scene's.
        #[cfg(feature = "3d")]
        AssetKind::Model => request.with_settings(|settings: &mut GltfLoaderSettings| {
            settings.load_cameras = false;
            settings.include_source = true;
        }),
        _ if is_data => {
            request.with_settings(|settings: &mut ImageLoaderSettings| settings.is_srgb = false)
        }
        _ => request,
    };
    Ok(request.load_erased(form.handle.asset_type_id(), path))
}

/// Bevy has logged these already.
fn report_failures(
    mut failures: MessageReader<UntypedAssetLoadFailedEvent>,
    mut problems: MessageWriter<AssetProblem>,
) {
    problems.write_batch(
        failures
            .read()
            .filter_map(|failure| AssetProblem::new(&failure.path, failure_cause(&failure.error))),
    );
}

/// Why a file did not load, in a user's words.
pub(crate) fn failure_cause(error: &AssetLoadError) -> Diagnostic {
    let message = match error {
        AssetLoadError::AssetReaderError(AssetReaderError::NotFound(_)) => {
            return Diagnostic::error("missing_asset", "there is no such file");
        }
        AssetLoadError::AssetReaderError(AssetReaderError::Io(cause)) => cause.to_string(),
        AssetLoadError::MissingLabel { label, .. } if label == image_loader::FLAT => {
            "it is not one picture, so only a sky or a game's own shader can draw it".to_owned()
        }
        AssetLoadError::AssetLoaderPanic { .. } => {
            "the file is damaged in a way that Bevy's loader cannot get past".to_owned()
        }
        AssetLoadError::AssetLoaderError(failure) => {
            let cause = failure.error();
            if let Some(own) = cause.downcast_ref::<Diagnostic>() {
                return own.clone();
            }
            #[cfg(feature = "3d")]
            if let Some(GltfError::UnsupportedPrimitive { mode }) = cause.downcast_ref() {
                let message = format!(
                    "Bevy cannot draw the glTF primitive mode {mode:?}; export the model as triangles"
                );
                return Diagnostic::error("bad_asset", message);
            }
            let text = cause.to_string();
            text.lines().next().unwrap_or_default().to_owned()
        }
        other => other.to_string(),
    };
    Diagnostic::error("bad_asset", message)
}
