//! Finding out what has changed under `assets/`, at the cost of what has changed where the system allows.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    ops::Bound,
    path::{Path, PathBuf},
    time::SystemTime,
};

use dunlin_data::AssetPath;

use super::change_queue::ChangeQueue;
use crate::{AssetIndex, disk::Stamp};

/// Looking at this many folders and documents is quick, and spares the system's few change queues.
const FEW: usize = 200;

/// Whether the list of assets leaves this out.
pub(super) fn is_hidden(path: &AssetPath) -> bool {
    path.as_str().split('/').any(|part| part.starts_with('.'))
}

/// What is known of the folders under `assets/`, and of that one.
#[derive(Default)]
pub(super) struct Folders {
    stamps: BTreeMap<PathBuf, Option<Stamp>>,
    queue: Option<ChangeQueue>,
    has_tried_queue: bool,
    /// The identity of `assets/`, if the queue has every folder under it.
    covered: Option<(u64, Option<SystemTime>)>,
}

impl Folders {
    /// The files that have changed since the last look, if it is certain that nothing else has.
    pub(super) fn changed_files(&mut self, assets: &Path) -> Option<BTreeSet<AssetPath>> {
        let files = self.queue.as_mut()?.take()?;
        // No folder of the queue hears that the whole project has been swapped for another.
        if self.covered.is_none() || self.covered != Stamp::identity(assets) {
            return None;
        }
        let files = files
            .iter()
            .filter_map(|file| AssetPath::under(assets, file));
        Some(files.filter(|path| !is_hidden(path)).collect())
    }

    /// Looks at every folder, and says whether one holds other names than `index` has for it.
    pub(super) fn differ_from(&mut self, index: &AssetIndex, assets: &Path, open: usize) -> bool {
        if !self.has_tried_queue && index.folders().len() + open > FEW {
            (self.queue, self.has_tried_queue) = (ChangeQueue::new(), true);
            self.stamps.clear();
        }
        let identity = Stamp::identity(assets);
        let (known, mut differs) = (std::mem::take(&mut self.stamps), false);
        for folder in [None].into_iter().chain(index.folders().iter().map(Some)) {
            let path = folder.map_or(assets.to_owned(), |folder| folder.to_path(assets));
            let stamp = Stamp::of(&path);
            if stamp.is_none() || known.get(&path) != Some(&stamp) {
                // The watch comes before the listing, so that no change falls between them.
                self.queue.take_if(|queue| !queue.add(&path));
                differs = differs || entries(assets, &path) != listed(index, folder);
            }
            self.stamps.insert(path, stamp);
        }
        self.covered = identity.filter(|_| !differs);
        differs
    }
}

/// The names in a folder on the disk, each with whether it is a folder.
fn entries(assets: &Path, folder: &Path) -> BTreeSet<(AssetPath, bool)> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let named = entries.filter_map(|entry| {
        let (file, kind) = (entry.path(), entry.file_type().ok()?);
        let is_folder = match kind.is_symlink() {
            true => file.metadata().ok()?.is_dir(),
            false => kind.is_dir(),
        };
        Some((AssetPath::under(assets, &file)?, is_folder))
    });
    named.filter(|(path, _)| !is_hidden(path)).collect()
}

/// The same, as `index` has them.
fn listed(index: &AssetIndex, folder: Option<&AssetPath>) -> BTreeSet<(AssetPath, bool)> {
    let prefix = folder.map_or(String::new(), |folder| format!("{folder}/"));
    let mut found = BTreeSet::new();
    for (names, is_folder) in [(index.files(), false), (index.folders(), true)] {
        let later = names.range::<str, _>((Bound::Included(prefix.as_str()), Bound::Unbounded));
        let under = later.map_while(|path| Some((path, path.as_str().strip_prefix(&prefix)?)));
        let own = under.filter(|(path, name)| !name.contains('/') && !is_hidden(path));
        found.extend(own.map(|(path, _)| (path.clone(), is_folder)));
    }
    found
}
