//! The scene asset and its loader.

use std::sync::Arc;

use bevy::{
    asset::{AssetLoader, LoadContext, io::Reader},
    platform::collections::HashSet,
    prelude::*,
};
use dunlin_data::{AssetPath, Diagnostic, Scene, SceneFile, pack::CookedScene};

use crate::{assets::project_path, bevy_path};

/// A scene or a prefab: a `.scene.ron` file.
///
/// A field of type `Handle<DunlinScene>` refers to one. The prefab is then exported with the game, and
/// is loaded as soon as the component is spawned.
#[derive(Asset, TypePath, Debug)]
pub struct DunlinScene {
    pub(super) path: AssetPath,
    pub(super) content: Content,
    #[dependency]
    prefabs: Vec<Handle<DunlinScene>>,
}

#[derive(Clone, Debug)]
pub(super) enum Content {
    /// From a project's text, to be resolved here.
    Stored(Arc<Scene>),
    /// From an export, with its prefabs and properties worked in.
    Cooked(Arc<CookedScene>),
}

impl DunlinScene {
    /// Whether it has exactly one top entity.
    pub(super) fn is_prefab(&self) -> bool {
        match &self.content {
            Content::Stored(scene) => scene.root().is_some(),
            Content::Cooked(scene) => scene.root().is_some(),
        }
    }

    /// A scene and the prefabs under it, less any that failed, once none is still loading.
    ///
    /// Bevy's own state of dependencies never settles where prefabs hold one another in a cycle.
    pub(crate) fn with_prefabs(
        id: AssetId<Self>,
        world: &World,
    ) -> Option<Vec<(AssetId<Self>, &Self)>> {
        let (server, assets) = (
            world.get_resource::<AssetServer>()?,
            world.get_resource::<Assets<Self>>()?,
        );
        let (mut found, mut open, mut seen) = (Vec::new(), vec![id], HashSet::from([id]));
        while let Some(id) = open.pop() {
            match assets.get(id) {
                Some(scene) => {
                    open.extend(
                        scene
                            .prefabs
                            .iter()
                            .map(Handle::id)
                            .filter(|prefab| seen.insert(*prefab)),
                    );
                    found.push((id, scene));
                }
                None if server.load_state(id).is_loading() => return None,
                None => {}
            }
        }
        Some(found)
    }
}

/// The name and the content of the file that is being loaded.
pub(super) async fn read_file(
    reader: &mut dyn Reader,
    context: &LoadContext<'_>,
) -> Result<(AssetPath, Vec<u8>), Diagnostic> {
    let unreadable = |cause: String| {
        Diagnostic::error(
            "unreadable",
            format!("{} cannot be read: {cause}", context.path()),
        )
    };
    let path =
        project_path(context.path()).ok_or_else(|| unreadable("it is not under assets/".into()))?;
    let mut bytes = Vec::new();
    reader
        .read_to_end(&mut bytes)
        .await
        .map_err(|error| unreadable(error.to_string()))?;
    Ok((path, bytes))
}

/// Bevy picks it by the asset's type, so the extension may be in any letter case.
#[derive(TypePath)]
pub(super) struct SceneLoader;

impl AssetLoader for SceneLoader {
    type Asset = DunlinScene;
    type Settings = ();
    type Error = Diagnostic;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<DunlinScene, Diagnostic> {
        let (path, bytes) = read_file(reader, context).await?;
        let placed = |problem: Diagnostic| problem.in_asset(&path);
        if CookedScene::is_cooked(&bytes) {
            let scene = CookedScene::read(bytes).map_err(placed)?;
            return Ok(DunlinScene {
                path,
                content: Content::Cooked(Arc::new(scene)),
                prefabs: Vec::new(),
            });
        }
        let scene = SceneFile::read(bytes).map_err(placed)?.0;
        let source = context.path().source().clone_owned();
        let others = scene.prefabs().filter(|prefab| **prefab != path);
        let prefabs = others
            .map(|prefab| context.load(bevy_path(prefab).with_source(source.clone())))
            .collect();
        Ok(DunlinScene {
            path,
            content: Content::Stored(Arc::new(scene)),
            prefabs,
        })
    }

    fn extensions(&self) -> &[&str] {
        &["scene.ron", "world.ron"]
    }
}
