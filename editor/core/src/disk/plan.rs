//! Changes to several files that are made wholly or not at all.
//!
//! A plan writes its intent to `.dunlin/plans`, stages each new content beside its file, and then
//! commits by adding one line to the intent. After a kill, the next session finishes a plan that was
//! committed, and sweeps away one that was not.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::{Component, Path, PathBuf},
};

use dunlin_data::Diagnostic;
use serde::{Deserialize, Serialize};

use super::{
    Digest,
    lock::{Held, WriteLock},
    replace, write_error,
};

const FOLDER: &str = ".dunlin/plans";
const COMMITTED: &str = "\ncommitted\n";

/// Files to write and to move. Paths are from the project's folder, with `/`.
#[derive(Debug, Default)]
pub(crate) struct Plan {
    intent: Intent,
    contents: Vec<Vec<u8>>,
    /// The files that the new contents were made from, and what each held.
    expected: Vec<(String, Option<Digest>)>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
struct Intent {
    token: u64,
    writes: Vec<Written>,
    moves: Vec<(String, String)>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Written {
    /// Its path before the moves.
    path: String,
    /// Whether folders are made for it.
    new: bool,
    /// What it held, so that finishing later never overwrites what somebody wrote meanwhile.
    old: Option<Digest>,
}

impl Plan {
    /// The code of the error for a file that is not as [required](Self::require).
    pub const CHANGED: &'static str = "changed_on_disk";

    /// Refuses the plan if, at the last moment, this file is there and holds anything else. Other
    /// programs take no [`WriteLock`], and a large file takes a while to prepare.
    pub fn require(&mut self, path: impl Into<String>, content: Option<Digest>) {
        self.expected.push((path.into(), content));
    }

    /// Replaces a file, which is named by the path that it has before any move.
    pub fn write(&mut self, path: impl Into<String>, bytes: Vec<u8>) {
        self.add(path.into(), false, bytes);
    }

    /// Writes a file, and makes the folders that it needs.
    pub fn create(&mut self, path: impl Into<String>, bytes: Vec<u8>) {
        self.add(path.into(), true, bytes);
    }

    fn add(&mut self, path: String, new: bool, bytes: Vec<u8>) {
        let old = None;
        self.intent.writes.push(Written { path, new, old });
        self.contents.push(bytes);
    }

    /// Moves a file or folder to a path that is free.
    pub fn rename(&mut self, from: impl Into<String>, to: impl Into<String>) {
        self.intent.moves.push((from.into(), to.into()));
    }

    /// Makes the changes in the project at `root`. After an error, no file has changed, unless the
    /// message says otherwise.
    pub fn run(self, root: &Path) -> Result<(), Diagnostic> {
        let Self {
            mut intent,
            contents,
            expected,
        } = self;
        intent.token = fastrand::u64(..);
        // One rename needs no record to be whole, so a single save works where none can be kept.
        let one_step = match (&intent.writes[..], &intent.moves[..]) {
            ([], []) => return Ok(()),
            ([only], []) => !replace::has_hard_links(&root.join(&only.path)),
            _ => false,
        };
        for written in intent.writes.iter_mut().filter(|_| !one_step) {
            written.old = Digest::of_file(&root.join(&written.path)).ok();
        }
        let path = root.join(FOLDER).join(format!("{:016x}", intent.token));
        let mut record = intent.record(root, &path);
        let mut prepare = || {
            let mut staged = intent.stage(root, &contents);
            if one_step && staged.is_err() && record.is_ok() {
                // The record may have taken the last room on the disk.
                record = Err(io::ErrorKind::StorageFull.into());
                replace::discard(&path);
                intent.sweep(root);
                staged = intent.stage(root, &contents);
            }
            staged?;
            for (path, content) in &expected {
                if Digest::of_file(&root.join(path)).is_ok_and(|now| Some(now) != *content) {
                    let message = format!("{path} was just written by another program; try again");
                    return Err(Diagnostic::error(Self::CHANGED, message));
                }
            }
            if !one_step {
                let refuse = |error: &io::Error| write_error("write to", FOLDER, error);
                let record = &mut record.as_mut().map_err(|error| refuse(error))?.0;
                let committed = record.write_all(COMMITTED.as_bytes());
                (committed.and_then(|()| record.sync_all())).map_err(|error| refuse(&error))?;
                replace::sync_folder_of(&path);
            }
            intent.make_moves(root)
        };
        let outcome = match prepare().map(|()| intent.install(root, false)) {
            Ok(Err(mut problem)) if intent.writes.len() + intent.moves.len() > 1 => {
                problem.message += "; the change is finished when the project is next opened";
                return Err(problem);
            }
            Ok(installed) => installed,
            Err(problem) => Err(problem),
        };
        replace::discard(&path);
        intent.sweep(root);
        outcome
    }
}

impl Intent {
    /// The lock tells other sessions that the plan is still being run.
    fn record(&self, root: &Path, path: &Path) -> io::Result<Held> {
        super::private_folder(root, FOLDER)?;
        let mut record = super::lock::hold(File::create_new(path)?);
        record.0.write_all(&serde_json::to_vec(self)?)?;
        Ok(record)
    }

    fn staged(&self, file: &Path, at: usize) -> PathBuf {
        replace::beside(
            &replace::followed(file),
            &format!("{:016x}-{at}", self.token),
        )
    }

    fn stage(&self, root: &Path, contents: &[Vec<u8>]) -> Result<(), Diagnostic> {
        for (at, (written, bytes)) in self.writes.iter().zip(contents).enumerate() {
            let file = root.join(&written.path);
            let folder = file.parent().filter(|_| written.new);
            let staged = self.staged(&file, at);
            (folder.map_or(Ok(()), fs::create_dir_all))
                .and_then(|()| replace::stage(&replace::followed(&file), &staged, bytes))
                .map_err(|error| write_error("write", &written.path, &error))?;
            replace::sync_folder_of(&staged);
        }
        Ok(())
    }

    fn sweep(&self, root: &Path) {
        for (at, written) in self.writes.iter().enumerate() {
            replace::discard(&self.staged(&root.join(&written.path), at));
        }
    }

    /// Makes the moves that are still to be made, and takes them all back if one fails.
    fn make_moves(&self, root: &Path) -> Result<(), Diagnostic> {
        let rename = |from: &str, to: &str| {
            let (from, to) = (root.join(from), root.join(to));
            if super::exists_as_spelt(&from) && !super::exists_as_spelt(&to) {
                to.parent().map_or(Ok(()), fs::create_dir_all)?;
                fs::rename(&from, &to)?;
                replace::sync_folder_of(&from);
                replace::sync_folder_of(&to);
            }
            io::Result::Ok(())
        };
        for (made, (from, to)) in self.moves.iter().enumerate() {
            let Err(error) = rename(from, to) else {
                continue;
            };
            let mut problem = write_error("move", from, &error);
            for (from, to) in self.moves[..made].iter().rev() {
                if rename(to, from).is_err() {
                    problem.message += &format!("; {from} could not be moved back from {to}");
                }
            }
            return Err(problem);
        }
        Ok(())
    }

    fn after_moves(&self, path: &str) -> String {
        let moved = |(from, to): &(String, String)| {
            let rest = path.strip_prefix(from.as_str())?;
            (rest.is_empty() || rest.starts_with('/')).then(|| format!("{to}{rest}"))
        };
        self.moves.iter().find_map(moved).unwrap_or(path.to_owned())
    }

    /// Puts in place the staged contents that are still waiting.
    fn install(&self, root: &Path, late: bool) -> Result<(), Diagnostic> {
        for (at, written) in self.writes.iter().enumerate() {
            let path = self.after_moves(&written.path);
            let target = replace::followed(&root.join(&path));
            // Staged content goes along with a folder, and stays behind a file that moves alone.
            let places = [&target, &root.join(&written.path)].map(|file| self.staged(file, at));
            let Some(staged) = places.iter().find(|staged| staged.is_file()) else {
                continue;
            };
            if late && !super::is_inside(root, &target) {
                let message = format!("{path} is behind a link that leads outside the project");
                return Err(Diagnostic::error("outside_project", message));
            }
            let ours =
                || replace::has_hard_links(&target) || Digest::of_file(&target).ok() == written.old;
            let installed = if !late || ours() {
                replace::install(staged, &target)
            } else {
                tracing::warn!(
                    "{path} changed after a write to it was interrupted; \
                    what was being written is in {path}.recovered"
                );
                fs::rename(staged, root.join(format!("{path}.recovered")))
            };
            installed.map_err(|error| write_error("write", &path, &error))?;
        }
        Ok(())
    }

    /// A project may come from anybody, with any `.dunlin`, so a plan that is found there must not
    /// reach outside it.
    fn stays_within(&self, root: &Path) -> bool {
        let plain = |path: &String| {
            let mut parts = Path::new(path).components();
            parts.all(|part| matches!(part, Component::Normal(_))) && !path.starts_with(".git")
        };
        let inside = |path: &String| {
            let file = root.join(path);
            let real = (file.ancestors().skip(1)).find_map(|folder| folder.canonicalize().ok());
            let assets = root.canonicalize().map(|root| root.join("assets"));
            real.zip(assets.ok())
                .is_some_and(|(real, assets)| real.starts_with(assets))
        };
        let mut moved = self.moves.iter().flat_map(|(from, to)| [from, to]);
        let written = |written: &Written| {
            let path = &written.path;
            let ours = path.starts_with("assets/") || path.starts_with(".dunlin/");
            plain(path) && (ours || (path.ends_with(".ron") && !path.contains('/')))
        };
        self.writes.iter().all(written) && moved.all(|path| plain(path) && inside(path))
    }
}

/// Finishes or sweeps away the plans of sessions that were killed, and says whether it finished any.
pub(crate) fn finish_interrupted(root: &Path) -> bool {
    let any = fs::read_dir(root.join(FOLDER)).is_ok_and(|mut records| records.next().is_some());
    any && WriteLock::take(root).is_ok_and(|lock| lock.finished_a_change)
}

/// As [`finish_interrupted`], for the holder of the [`WriteLock`].
pub(super) fn finish_abandoned(root: &Path) -> bool {
    let mut finished = false;
    let records = fs::read_dir(root.join(FOLDER)).into_iter().flatten();
    for path in records.flatten().map(|entry| entry.path()) {
        let mut text = String::new();
        let Some(mut record) = super::lock::abandoned(&path) else {
            continue;
        };
        let read = record.0.read_to_string(&mut text);
        let intent = read
            .ok()
            .and_then(|_| serde_json::from_str(text.lines().next()?).ok());
        match intent {
            Some(intent) if !Intent::stays_within(&intent, root) => {
                let path = path.display();
                tracing::warn!(
                    "the interrupted change in {path} reaches outside the project, and is left"
                );
                continue;
            }
            Some(intent) if text.ends_with(COMMITTED) => {
                match intent.make_moves(root).map(|()| intent.install(root, true)) {
                    Ok(Ok(())) => finished = true,
                    Ok(Err(problem)) => {
                        tracing::error!("an interrupted change is still unfinished: {problem}");
                        continue;
                    }
                    Err(problem) => {
                        tracing::warn!("an interrupted change was rolled back: {problem}");
                        replace::discard(&path);
                        intent.sweep(root);
                    }
                }
            }
            Some(intent) => intent.sweep(root),
            // Its session may be about to lock it.
            None if text.is_empty() => continue,
            None => {}
        }
        replace::discard(&path);
    }
    finished
}
