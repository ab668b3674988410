//! Brings what is running into line with the folders and the user's choices.
//!
//! Starting, reloading, enabling and disabling are all [`Driver::refresh`].

use std::{collections::HashSet, sync::Arc, thread, time::Duration};

use dunlin_data::wording::{did_you_mean, quoted};
use dunlin_sdk::message::Info;
use serde_json::{Value, json};

use super::{Driver, Entry, Extensions, State};
use crate::{
    Error, Folders, Need, Origin, Result,
    discovery::Found,
    fingerprint,
    graph::{self, Candidate},
    memory::Record,
    native::{Instance, RunFolder},
};

/// How long changed files must stay as they are before they are loaded.
const SETTLING: Duration = Duration::from_millis(40);

impl Driver<'_> {
    /// Reads the folders, stops what has changed or gone along with its dependents, and starts the rest.
    pub fn refresh(&mut self) {
        let extensions = self.0.extensions();
        extensions.stale = extensions.is_busy();
        let (Some(folders), Some(memory), false) = (
            extensions.folders.clone(),
            extensions.memory(),
            extensions.stale,
        ) else {
            return;
        };
        extensions.seen = folders.discover();
        if extensions.run.is_none() && !extensions.seen.is_empty() {
            match RunFolder::open(&folders.home, &memory) {
                Ok(run) => extensions.run = Some(Arc::new(run)),
                Err(error) => tracing::warn!("cannot make a folder for extensions: {error}"),
            }
        }
        let trusted = extensions.is_trusted();
        let mut planned = plan(&extensions.seen, &folders, &memory.read(), trusted);
        let reported: HashSet<_> = extensions.list().filter_map(Entry::diagnostic).collect();

        let kept = extensions.unchanged(&planned);
        self.stop(|entry| !kept.contains(entry.id()));
        let extensions = self.0.extensions();
        for old in std::mem::take(&mut extensions.entries) {
            let same = |new: &&mut Entry| kept.contains(new.id()) && new.found == old.found;
            if let Some(new) = planned.iter_mut().find(same) {
                *new = old;
            }
        }
        extensions.entries = planned;
        extensions.load();
        self.initialise(&folders);

        let extensions = self.0.extensions();
        extensions.generation += 1;
        extensions.activity += 1;
        let problems = extensions.list().filter_map(Entry::diagnostic);
        for problem in problems.filter(|problem| !reported.contains(problem)) {
            tracing::warn!("{problem}");
        }
    }

    /// Refreshes if a manifest or a library has changed on disk, and says whether it did.
    pub fn poll(&mut self) -> bool {
        let extensions = self.0.extensions();
        let Some(folders) = &extensions.folders else {
            return false;
        };
        let now = folders.discover();
        let retry = extensions.entries.iter().any(Entry::is_worth_retrying);
        // A linker may still be writing, and most finish before the extension has to be stopped for it.
        let changed = (retry || now != extensions.seen) && {
            thread::sleep(SETTLING);
            now == folders.discover()
        };
        if changed {
            self.refresh();
        }
        changed
    }

    /// Switches an extension on or off for this project. Switching on also forgives a panic or a crash.
    pub fn set_enabled(&mut self, id: &str, enabled: bool) -> Result<()> {
        let extensions = self.0.extensions();
        let known = extensions.list().any(|entry| entry.id() == id);
        let memory = extensions.memory().filter(|_| known).ok_or_else(|| {
            let hint = did_you_mean(id, extensions.list().map(Entry::id));
            Error::new(
                "not_found",
                format!("there is no extension {}{hint}", quoted(id)),
            )
        })?;
        memory.change(|record| {
            if enabled {
                record.disabled.remove(id);
                record.crashed.remove(id);
            } else {
                record.disabled.insert(id.to_owned());
            }
        })?;
        for entry in &mut extensions.entries {
            entry.faulty &= entry.id() != id;
        }
        self.refresh();
        Ok(())
    }

    /// Trusts the project from now on, or stops trusting it.
    pub fn set_trusted(&mut self, trusted: bool) -> Result<()> {
        let extensions = self.0.extensions();
        if let Some(memory) = extensions.memory() {
            memory.set_trusted(trusted)?;
        }
        extensions.trusted_for_now &= trusted;
        self.refresh();
        Ok(())
    }

    /// Shuts every extension down in load order, then destroys them in reverse.
    pub fn shut_down(&mut self) {
        self.stop(|_| true);
        *self.0.extensions() = Extensions::default();
    }

    fn stop(&mut self, chosen: impl Fn(&Entry) -> bool) {
        let running = self.0.extensions().running().filter(|entry| chosen(entry));
        for id in running
            .map(|entry| entry.id().to_owned())
            .collect::<Vec<_>>()
        {
            if let Err(error) = self.send(&id, "shutdown", "", &Value::Null) {
                tracing::warn!("{id} failed to shut down: {error}");
            }
            if let Some(entry) = self.0.extensions().loaded(&id) {
                entry.halt(State::Loaded, None);
            }
        }
        for entry in self.0.extensions().entries.iter_mut().rev() {
            if chosen(entry) || !entry.is_running() {
                entry.instance = None;
            }
        }
    }

    fn initialise(&mut self, folders: &Folders) {
        for index in 0..self.0.extensions().entries.len() {
            let extensions = self.0.extensions();
            let entry = &extensions.entries[index];
            if entry.state != State::Loaded || entry.faulty {
                continue;
            }
            let (present, blocker) = extensions.dependencies(entry, Entry::is_running);
            let entry = &mut extensions.entries[index];
            entry.started_with = present;
            if blocker.is_some() {
                entry.halt(State::Loaded, blocker);
                continue;
            }
            let mut info = Info::default();
            info.id = entry.id().to_owned();
            // JSON cannot hold a path that is not UTF-8.
            info.folder = lossy(entry.found.library.parent().unwrap_or(&folders.project));
            info.project = lossy(&folders.project);
            let result = self.send(&info.id, "init", "", &json!(info));

            let entry = &mut self.0.extensions().entries[index];
            let unowned = entry
                .added
                .items
                .iter()
                .map(|item| entry.added.owned(&info.id, &item.action));
            let problem = result.err().or(unowned.filter_map(Result::err).next());
            match problem {
                _ if entry.faulty => {}
                Some(error) => entry.fail(State::Loaded, format!("it failed to start: {error}")),
                None => entry.state = State::Running,
            }
        }
        self.stop(|_| false);
    }
}

fn lossy(path: &std::path::Path) -> std::path::PathBuf {
    let path = std::path::absolute(path).unwrap_or(path.to_owned());
    path.to_string_lossy().into_owned().into()
}

impl Extensions {
    /// The ids of the extensions that can stay as they are, whether running or failed.
    fn unchanged(&self, planned: &[Entry]) -> HashSet<String> {
        let mut kept = HashSet::new();
        for new in planned.iter().filter(|new| new.state == State::Resolved) {
            let Some(old) = self.entries.iter().find(|old| old.found == new.found) else {
                continue;
            };
            let same_ground = old.dependencies == new.dependencies
                && new.dependencies.iter().all(|(id, _)| kept.contains(id));
            let same_company = self.dependencies(old, Entry::is_running).0 == old.started_with;
            let still_faulty = old.faulty && !old.is_worth_retrying();
            if same_ground && (still_faulty || old.is_running() && same_company) {
                kept.insert(new.id().to_owned());
            }
        }
        kept
    }

    /// Which of an entry's dependencies are `ready`, and what to say if a required one is not.
    fn dependencies(
        &self,
        entry: &Entry,
        ready: fn(&Entry) -> bool,
    ) -> (Vec<String>, Option<String>) {
        let (mut present, mut blocker) = (Vec::new(), None);
        for (id, need) in &entry.dependencies {
            if self
                .entries
                .iter()
                .any(|other| other.id() == id && ready(other))
            {
                present.push(id.clone());
            } else if *need == Need::Required {
                blocker.get_or_insert_with(|| graph::stopped_by(id));
            }
        }
        (present, blocker)
    }

    fn load(&mut self) {
        for index in 0..self.entries.len() {
            let entry = &self.entries[index];
            if entry.state != State::Resolved || entry.faulty {
                continue;
            }
            let (_, blocker) = self.dependencies(entry, |other| other.instance.is_some());
            let entry = &mut self.entries[index];
            let neighbours = entry.found.neighbour_stamps();
            let created = match (&self.run, blocker) {
                (Some(run), None) => Instance::create(&entry.found, run),
                (None, None) => Err("there is no folder to copy its library to".to_owned()),
                (_, blocker) => {
                    entry.error = blocker;
                    continue;
                }
            };
            match created {
                Ok(instance) => {
                    entry.instance = Some(Arc::new(instance));
                    entry.state = State::Loaded;
                }
                Err(error) => {
                    entry.fail(State::Resolved, error);
                    entry.failed_beside = Some(neighbours);
                }
            }
        }
    }
}

/// The entries for what was found, as far as they get without a library being opened.
fn plan(seen: &[Found], folders: &Folders, record: &Record, trusted: bool) -> Vec<Entry> {
    let allowed = |found: &Found| trusted || found.origin != Origin::Project;
    let replaced = |found: &Found| {
        let rival = |other: &Found| other.origin != Origin::Installed && other.id == found.id;
        found.origin == Origin::Installed && seen.iter().any(|other| rival(other) && allowed(other))
    };
    let mut entries = Vec::new();
    let mut excuses = Vec::new();
    for found in seen.iter().filter(|found| !replaced(found)) {
        let mut entry = Entry::new(found.clone(), &folders.project);
        excuses.push(if let Err(cause) = &found.manifest {
            let error = cause.clone().in_file(&entry.place).to_string();
            entry.halt(State::Invalid, Some(error));
            "has an invalid manifest"
        } else if record.disabled.contains(&found.id) {
            entry.halt(State::Disabled, None);
            "is disabled"
        } else if !allowed(found) {
            let error = "the project is not trusted; trust it in the editor, or pass --trust";
            entry.halt(State::Read, Some(error.to_owned()));
            "is not trusted"
        } else if found.is_unbuilt() {
            let error = "it is not built yet; run `dunlin plugin build PROJECT` once";
            entry.halt(State::Read, Some(error.to_owned()));
            "is not built"
        } else if record.crashed.get(&found.id) == Some(&found.stamp) {
            let error = format!(
                "the editor crashed or was killed inside {}, so it stays off until it is rebuilt or enabled again",
                found.id
            );
            entry.halt(State::Disabled, Some(error));
            entry.crashed_checking = record.crashed_checking.contains(&found.id);
            "crashed"
        } else {
            ""
        });
        entries.push(entry);
    }

    let candidates = entries
        .iter()
        .zip(&excuses)
        .map(|(entry, &excuse)| Candidate {
            id: entry.id(),
            place: &entry.place,
            manifest: entry.manifest().filter(|_| excuse.is_empty()).ok_or(excuse),
        });
    let plan = graph::resolve(&candidates.collect::<Vec<_>>(), &fingerprint());
    let ids: Vec<_> = entries.iter().map(|entry| entry.id().to_owned()).collect();
    let mut ranked = Vec::new();
    for (index, mut entry) in entries.into_iter().enumerate() {
        let rank = plan.order.iter().position(|&other| other == index);
        if rank.is_some() {
            entry.state = State::Resolved;
            let matched = plan.dependencies[index].iter();
            entry.dependencies = matched
                .map(|&(other, need)| (ids[other].clone(), need))
                .collect();
        }
        entry.error = entry.error.or_else(|| plan.errors[index].clone());
        ranked.push((rank.unwrap_or(usize::MAX), entry));
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, entry)| entry).collect()
}
