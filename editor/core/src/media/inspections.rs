//! The inspections made so far, since one image may be used by thousands of entities.
//!
//! A window does not wait for a large file to be decoded. It gets an inspection that lacks the file's
//! own faults, and hears from [`Inspections::take_finished`] when to ask again.

use std::{
    cell::{OnceCell, RefCell},
    path::PathBuf,
    rc::Rc,
    sync::{
        Arc,
        mpsc::{self, Receiver, Sender},
    },
    thread,
};

use dunlin_data::AssetPath;
use foldhash::{HashMap, HashSet};

use super::{Inspection, Inspector, cache};
use crate::{AssetIndex, Project};

type Wake = Arc<dyn Fn() + Send + Sync>;

#[derive(Debug, Default)]
pub(crate) struct Inspections {
    known: RefCell<HashMap<AssetPath, Rc<Inspection>>>,
    /// Those whose files have been decoded. If the cache could not keep that, asking again is no quicker.
    decoded: RefCell<HashSet<AssetPath>>,
    decoder: OnceCell<Decoder>,
    /// Whether even a window waits, as it does for a check that was asked for.
    pub(crate) patient: bool,
}

/// A thread that fills the cache. It takes an inspected file with the files to decode for it.
#[derive(Debug)]
struct Decoder {
    wanted: Sender<(AssetPath, Vec<AssetPath>)>,
    finished: Receiver<AssetPath>,
}

impl Decoder {
    fn start(assets: PathBuf, wake: Wake) -> Self {
        let (wanted, queue) = mpsc::channel::<(AssetPath, Vec<AssetPath>)>();
        let (answer, finished) = mpsc::channel();
        thread::spawn(move || {
            for (path, files) in queue {
                for file in &files {
                    cache::verdict(&assets, file, false).ok();
                }
                if answer.send(path).is_err() {
                    return;
                }
                wake();
            }
        });
        Self { wanted, finished }
    }
}

impl Inspections {
    /// `window` wakes the window, if there is one.
    pub(crate) fn get(
        &self,
        project: &Project,
        assets: &AssetIndex,
        path: &AssetPath,
        window: Option<&Wake>,
    ) -> Rc<Inspection> {
        let window = window.filter(|_| !self.patient && !self.decoded.borrow().contains(path));
        let mut known = self.known.borrow_mut();
        let will_do = |found: &&Rc<Inspection>| window.is_some() || found.undecoded.is_empty();
        if let Some(found) = known.get(path).filter(will_do) {
            return found.clone();
        }
        let found = Rc::new(Inspector::run(project, assets, path, window.is_some()));
        if let Some(wake) = window.filter(|_| !found.undecoded.is_empty()) {
            let start = || Decoder::start(project.assets(), wake.clone());
            let request = (path.clone(), found.undecoded.clone());
            self.decoder.get_or_init(start).wanted.send(request).ok();
        }
        known.insert(path.clone(), found.clone());
        found
    }

    /// The files of which more is known than when they were last inspected.
    pub(crate) fn take_finished(&self) -> Vec<AssetPath> {
        let decoder = self.decoder.get().into_iter();
        let finished: Vec<_> = decoder.flat_map(|it| it.finished.try_iter()).collect();
        self.decoded.borrow_mut().extend(finished.iter().cloned());
        finished
    }

    /// Forgets what was learnt from a file.
    pub(crate) fn forget(&mut self, changed: &AssetPath) {
        let described = changed.as_str().strip_suffix(".meta");
        self.known.get_mut().retain(|path, known| {
            let stale = path == changed
                || described == Some(path.as_str())
                || known.side_files.contains(changed);
            if stale {
                self.decoded.get_mut().remove(path);
            }
            !stale
        });
    }

    /// Forgets what was learnt from every file.
    pub(crate) fn clear(&mut self) {
        self.known.get_mut().clear();
    }
}
