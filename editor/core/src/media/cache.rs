//! The cache of verdicts and converted files, by the hash of what each was made from.

use std::{
    fs,
    io::{self, BufRead, BufWriter, Write},
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Path, PathBuf},
    sync::{Once, OnceLock},
    time::Duration,
};

use dunlin_data::{
    AssetKind, AssetPath, Diagnostic,
    pack::converted::{Entry, FOLDER, Meta, Refusal, Verdict, entry_file, is_media},
    text::is_lfs_pointer,
};

use super::{Decoded, Decoding, damaged, font, model_data, picture, sound};
use crate::{Project, Result, disk};

/// A file up to this size is decoded within a frame.
const QUICK_BYTES: usize = 128 << 10;
/// An older entry is deleted, and made again if it is still wanted.
const KEPT_FOR: Duration = Duration::from_secs(60 * 24 * 60 * 60);

static CONVERTER: OnceLock<Option<PathBuf>> = OnceLock::new();

/// The bytes that Bevy gets for a file in the folder `assets`: its own, or those that it is converted to.
pub fn load(assets: &Path, path: &AssetPath) -> Result<Vec<u8>> {
    let inputs = Inputs::read(assets, path)?;
    match is_converted(assets, path) {
        true => inputs.entry().into_bytes(path, inputs.bytes),
        false => Ok(inputs.bytes),
    }
}

/// What ships in place of a file, if that is not the file itself.
pub(crate) fn converted(assets: &Path, path: &AssetPath) -> Result<Option<Vec<u8>>> {
    if !is_converted(assets, path) {
        return Ok(None);
    }
    let Entry { verdict, converted } = Inputs::read(assets, path)?.entry();
    verdict.map_err(|refusal| refusal.of(path))?;
    Ok(converted)
}

/// Says that this program has the command `convert`, which the games that it starts then use.
pub fn offer_to_convert() {
    CONVERTER.get_or_init(|| std::env::current_exe().ok());
}

/// The program that converts files for a game, if this one has offered to.
pub(crate) fn converter() -> Option<&'static Path> {
    CONVERTER.get()?.as_deref()
}

/// Answers a game that plays the project: for each line, which names a file, it writes that file's entry.
pub fn serve(project: &Project, requests: impl BufRead, answers: &mut dyn Write) -> io::Result<()> {
    for line in requests.lines() {
        let path = line?.parse::<AssetPath>().map_err(|it| it.to_string());
        let inputs = path.and_then(|path| {
            let inputs = Inputs::read(&project.assets(), &path);
            inputs.map_err(|problem| problem.message)
        });
        let entry = inputs.map_or_else(
            |cause| refused(Refusal::Unsupported(format!("cannot be read: {cause}"))),
            |inputs| inputs.entry(),
        );
        entry.write(answers)?;
    }
    Ok(())
}

/// Whether the game can use a file. In a `hurry` there is no answer for a large one that is not in the cache.
pub(super) fn verdict(assets: &Path, path: &AssetPath, hurry: bool) -> Result<Option<Verdict>> {
    let inputs = Inputs::read(assets, path)?;
    let size = inputs.bytes.len() + inputs.sides.values().map(Vec::len).sum::<usize>();
    let decode = || (!hurry || size <= QUICK_BYTES).then(|| inputs.entry().verdict);
    Ok(Entry::verdict_in(&inputs.entry_file).or_else(decode))
}

fn is_converted(assets: &Path, path: &AssetPath) -> bool {
    let has_own_loader = || {
        let meta = disk::read(&path.to_path(assets).with_added_extension("meta")).ok()?;
        Some(Meta::read(&meta)?.ok()?.is_custom())
    };
    is_media(path) && has_own_loader() != Some(true)
}

fn refused(refusal: Refusal) -> Entry {
    Entry {
        verdict: Err(refusal),
        converted: None,
    }
}

/// Refuses what is not a file's content at all.
pub(super) fn require_content(bytes: &[u8]) -> Decoding<()> {
    match bytes {
        [] => Err(damaged("the file is empty")),
        _ if is_lfs_pointer(bytes) => Err(Refusal::LfsPointer),
        _ => Ok(()),
    }
}

/// Runs a decoder. Some panic at damage that their authors did not foresee.
pub(super) fn guarded<T>(decode: impl FnOnce() -> Decoding<T>) -> Decoding<T> {
    catch_unwind(AssertUnwindSafe(decode))
        .unwrap_or_else(|_| Err(damaged("its decoder cannot get past something in it")))
}

/// All that a file's entry depends on.
pub(super) struct Inputs {
    project: PathBuf,
    path: AssetPath,
    pub bytes: Vec<u8>,
    pub sides: model_data::SideFiles,
    entry_file: PathBuf,
}

impl Inputs {
    pub fn read(assets: &Path, path: &AssetPath) -> Result<Self> {
        let project = assets.parent().unwrap_or(assets);
        let read = |path: &AssetPath| {
            let file = path.to_path(assets);
            if !disk::is_inside(project, &file) {
                let message = format!("{path} is behind a link that leads outside the project");
                return Err(Diagnostic::error("outside_project", message));
            }
            disk::read(&file)
        };
        let (bytes, mut sides) = (read(path)?, model_data::SideFiles::new());
        let mut hasher = blake3::Hasher::new();
        hasher.update(&bytes);
        if path.kind() == AssetKind::Model {
            for (uri, name) in model_data::inputs(&bytes) {
                let side = path.sibling(&name).ok().and_then(|side| read(&side).ok());
                hasher.update(blake3::hash(side.as_deref().unwrap_or_default()).as_bytes());
                sides.extend(side.map(|side| (uri, side)));
            }
        }
        Ok(Self {
            entry_file: entry_file(project, path, &hasher.finalize().to_hex()),
            project: project.to_owned(),
            path: path.clone(),
            bytes,
            sides,
        })
    }

    fn entry(&self) -> Entry {
        Entry::open(&self.entry_file).unwrap_or_else(|| {
            let entry = guarded(|| self.decode()).map_or_else(refused, |decoded| Entry {
                verdict: Ok(decoded.texture),
                converted: decoded.converted,
            });
            // Without the cache, as in a folder that cannot be written, it is only slower.
            self.keep(&entry).ok();
            entry
        })
    }

    fn decode(&self) -> Decoding {
        require_content(&self.bytes)?;
        match self.path.kind() {
            AssetKind::Image => picture::decode(&self.path.extension(), &self.bytes),
            AssetKind::Sound => sound::decode(&self.bytes),
            AssetKind::Font => font::decode(&self.bytes),
            AssetKind::Model => model_data::decode(&self.bytes, &self.sides),
            _ => Ok(Decoded::default()),
        }
    }

    fn keep(&self, entry: &Entry) -> io::Result<()> {
        static PRUNED: Once = Once::new();
        if !disk::is_inside(&self.project, &self.project.join(FOLDER)) {
            return Ok(());
        }
        let folder = disk::private_folder(&self.project, FOLDER)?;
        PRUNED.call_once(|| prune(&folder));
        let mut file = tempfile::NamedTempFile::new_in(&folder)?;
        entry.write(&mut BufWriter::new(&mut file))?;
        file.persist(&self.entry_file)?;
        Ok(())
    }
}

/// Each save of an image leaves an entry behind.
fn prune(folder: &Path) {
    if !folder.canonicalize().is_ok_and(|real| real == folder) {
        return;
    }
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let modified = entry.metadata().and_then(|about| about.modified());
        if modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > KEPT_FOR)) {
            fs::remove_file(entry.path()).ok();
        }
    }
}
