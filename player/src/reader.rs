//! The game's data as Bevy's default asset source.

mod conversions;

use std::{
    collections::{BTreeMap, BTreeSet},
    fs, io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, SystemTime},
};

use bevy::{
    asset::io::{
        AssetReader, AssetReaderError, AssetSourceBuilder, AssetSourceId, AssetWatcher, PathStream,
        Reader, VecReader,
        file::{FileAssetReader, FileWatcher},
    },
    prelude::*,
    tasks::futures_lite::{StreamExt, stream},
};
use conversions::Conversions;
use dunlin_data::{
    AssetPath,
    pack::{
        Pack,
        converted::{Meta, is_media},
    },
};
use dunlin_engine::Loaders;

use crate::{content::Content, failure::fail};

/// How long a changed file must rest before it is loaded again.
const DEBOUNCE: Duration = Duration::from_millis(200);

/// The files that Bevy has asked for, whoever wanted them.
#[derive(Clone, Default)]
pub(crate) struct Requested(Arc<Mutex<BTreeSet<PathBuf>>>);

impl Requested {
    pub(crate) fn any_loading(&self, server: &AssetServer) -> bool {
        let paths = self
            .0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone();
        let mut ids = paths
            .into_iter()
            .flat_map(|path| server.get_path_ids(bevy::asset::AssetPath::from_path_buf(path)));
        ids.any(|id| server.load_state(id).is_loading())
    }
}

/// Registers the source. It must come before `AssetPlugin`.
pub(crate) struct SourcePlugin(Source);

/// A pack, a folder, or a pack of unsaved documents over a folder.
#[derive(Clone)]
struct Source {
    pack: Option<Arc<Packed>>,
    folder: Option<Arc<FileAssetReader>>,
    /// The folder's files as the editor converts them. Those in a pack are converted already.
    conversions: Option<Arc<Conversions>>,
    loaders: Loaders,
    requested: Requested,
}

struct Packed {
    pack: Pack,
    /// The entries of each folder.
    folders: BTreeMap<PathBuf, BTreeSet<PathBuf>>,
    /// The time of the file under each unsaved document. Once that is saved, the file is the newer one.
    covered: BTreeMap<AssetPath, Option<SystemTime>>,
}

fn modified(path: &AssetPath, assets: &Path) -> Option<SystemTime> {
    fs::metadata(path.to_path(assets))
        .and_then(|about| about.modified())
        .ok()
}

impl Packed {
    fn new(pack: Pack, assets: Option<&Path>) -> Self {
        let (mut folders, mut covered) = (BTreeMap::<_, BTreeSet<_>>::new(), BTreeMap::new());
        for (path, _) in pack.files() {
            let file = Path::new(path.as_str());
            for (entry, folder) in file.ancestors().zip(file.ancestors().skip(1)) {
                folders
                    .entry(folder.to_owned())
                    .or_default()
                    .insert(entry.to_owned());
            }
            covered.extend(assets.map(|assets| (path.clone(), modified(path, assets))));
        }
        Self {
            pack,
            folders,
            covered,
        }
    }
}

impl SourcePlugin {
    pub(crate) fn new(content: Content) -> Self {
        let (pack, assets) = match content {
            Content::Export(pack) => (Some(pack), None),
            Content::Project {
                assets, unsaved, ..
            } => (unsaved, Some(assets)),
        };
        Self(Source {
            pack: pack.map(|pack| Arc::new(Packed::new(pack, assets.as_deref()))),
            conversions: (assets.as_deref().and_then(Path::parent))
                .map(|project| Arc::new(Conversions::new(project))),
            loaders: Loaders::default(),
            // The path is absolute, so Bevy's environment variables do not come into it.
            folder: assets.map(|assets| Arc::new(FileAssetReader::new(assets))),
            requested: Requested::default(),
        })
    }

    pub(crate) fn requested(&self) -> Requested {
        self.0.requested.clone()
    }
}

impl Plugin for SourcePlugin {
    fn build(&self, app: &mut App) {
        let source = self.0.clone();
        let mut builder = AssetSourceBuilder::new(move || Box::new(source.clone()));
        if let Some(assets) = self
            .0
            .folder
            .as_ref()
            .map(|folder| folder.root_path().clone())
            .filter(|assets| assets.is_dir())
        {
            builder = builder.with_watcher(move |sender| {
                match FileWatcher::new(assets.clone(), sender, DEBOUNCE) {
                    Ok(watcher) => Some(Box::new(watcher) as Box<dyn AssetWatcher>),
                    Err(error) => {
                        warn!("changed files will not be loaded again: {error}");
                        None
                    }
                }
            });
        }
        app.insert_resource(self.0.loaders.clone())
            .register_asset_source(AssetSourceId::Default, builder);
    }
}

impl Source {
    fn packed(&self, path: &Path) -> Option<Vec<u8>> {
        let (packed, path): (_, AssetPath) = (self.pack.as_ref()?, path.to_str()?.parse().ok()?);
        if self.folder.as_ref().is_some_and(|folder| {
            packed.covered.get(&path) != Some(&modified(&path, folder.root_path()))
        }) {
            return None;
        }
        (packed.pack.read(&path)).unwrap_or_else(|problem| fail(problem))
    }

    /// The `.meta` file beside a file, whichever program wrote it.
    fn meta(&self, path: &Path) -> Option<Vec<u8>> {
        let meta = path.with_added_extension("meta");
        let on_disk = || {
            let file = self.folder.as_ref()?.root_path().join(&meta);
            file.is_file().then(|| fs::read(file).ok())?
        };
        self.packed(&meta).or_else(on_disk)
    }

    fn packed_folder(&self, path: &Path) -> Option<&BTreeSet<PathBuf>> {
        self.pack.as_ref()?.folders.get(path)
    }

    fn folder(&self, wanted: &Path) -> Result<&FileAssetReader, AssetReaderError> {
        self.folder
            .as_deref()
            .ok_or_else(|| AssetReaderError::NotFound(wanted.to_owned()))
    }
}

impl AssetReader for Source {
    async fn read<'a>(&'a self, path: &'a Path) -> Result<Box<dyn Reader + 'a>, AssetReaderError> {
        self.requested
            .0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(path.to_owned());
        if let Some(bytes) = self.packed(path) {
            return Ok(Box::new(VecReader::new(bytes)));
        }
        let mut reader = self.folder(path)?.read(path).await?;
        let media = path.to_str().and_then(|path| path.parse().ok());
        let is_custom =
            |meta: Vec<u8>| Meta::read(&meta).is_some_and(|it| it.is_ok_and(|it| it.is_custom()));
        let media =
            media.filter(|media| is_media(media) && !self.meta(path).is_some_and(is_custom));
        let Some((media, conversions)) = media.zip(self.conversions.as_ref()) else {
            return Ok(Box::new(reader));
        };
        let mut bytes = Vec::new();
        Reader::read_to_end(&mut reader, &mut bytes).await?;
        let bytes = conversions.get(&media, bytes);
        let bytes = bytes.map_err(|problem| io::Error::other(problem.message))?;
        Ok(Box::new(VecReader::new(bytes)))
    }

    async fn read_meta<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        self.loaders.meta(path, self.meta(path)).await
    }

    async fn read_directory<'a>(
        &'a self,
        path: &'a Path,
    ) -> Result<Box<PathStream>, AssetReaderError> {
        let mut entries = self.packed_folder(path).cloned();
        match async { self.folder(path)?.read_directory(path).await }.await {
            Ok(on_disk) => {
                let on_disk: Vec<_> = on_disk.collect().await;
                entries.get_or_insert_default().extend(on_disk);
            }
            Err(error) if entries.is_none() => return Err(error),
            Err(_) => {}
        }
        let is_asset = |entry: &PathBuf| entry.extension().is_none_or(|ending| ending != "meta");
        Ok(Box::new(stream::iter(
            entries.into_iter().flatten().filter(is_asset),
        )))
    }

    async fn is_directory<'a>(&'a self, path: &'a Path) -> Result<bool, AssetReaderError> {
        let on_disk = self
            .folder
            .as_ref()
            .is_some_and(|folder| folder.root_path().join(path).is_dir());
        Ok(on_disk || self.packed_folder(path).is_some())
    }
}
