//! The game that a session plays, and keeping it in step with the documents.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::Duration,
};

use dunlin_data::{
    AssetPath, Diagnostic, ProjectFile, Property, SceneFile,
    link::{Edit, Reply, Request, Spelt},
};

use super::{GameState, Link, Pending, PlayOptions, link};
use crate::{Result, Session, disk};

/// How long a command waits for the game where that holds up a window, and where it does not.
const PATIENCE_IN_A_WINDOW: Duration = Duration::from_secs(2);
const PATIENCE: Duration = Duration::from_secs(120);

/// What a session keeps for live play. Dropping it stops the game.
#[derive(Default)]
pub(crate) struct Live {
    game: Option<Game>,
    /// Wakes the window, if there is one.
    wake: Option<Arc<dyn Fn() + Send + Sync>>,
}

struct Game {
    link: Link,
    /// The scenes that it has from us, and not from their files.
    edited: BTreeSet<AssetPath>,
    properties: BTreeMap<AssetPath, Arc<Property>>,
    settings: ProjectFile,
}

impl Drop for Game {
    fn drop(&mut self) {
        self.link.stop();
    }
}

impl Session {
    /// Says that a window shows this session. `wake` is called, from another thread, when a game answers.
    pub fn wake_for_game(&mut self, wake: impl Fn() + Send + Sync + 'static) {
        self.live.wake = Some(Arc::new(wake));
    }

    pub(crate) fn has_window(&self) -> bool {
        self.live.wake.is_some()
    }

    pub(crate) fn window_waker(&self) -> Option<&Arc<dyn Fn() + Send + Sync>> {
        self.live.wake.as_ref()
    }

    /// The game that was started last, which may have ended.
    pub fn game(&self) -> Option<&Link> {
        self.live.game.as_ref().map(|game| &game.link)
    }

    /// How far that game has got.
    pub fn game_state(&self) -> GameState {
        self.game().map(Link::state).unwrap_or_default()
    }

    /// The options with which [`play`](super::play) starts this session's game: one that has the
    /// documents as they are, takes every later edit, and answers requests.
    pub fn link_game(&mut self) -> Result<PlayOptions> {
        if self.game_state() != GameState::Stopped {
            let message = "the game is running already; game.stop ends it";
            return Err(Diagnostic::error("already_playing", message));
        }
        let wake = self.live.wake.clone();
        let link = Link::new(move || wake.iter().for_each(|wake| wake()));
        let dirty = self.documents().filter(|(_, it)| it.is_dirty());
        self.live.game = Some(Game {
            link: link.clone(),
            edited: dirty.map(|(path, _)| path.clone()).collect(),
            properties: self.property_files(),
            settings: self.project().settings().clone(),
        });
        let mut options = PlayOptions::from_session(self);
        options.link = Some(link);
        Ok(options)
    }

    /// Sends a request, after every edit so far, and does not wait.
    pub fn ask_game(&mut self, request: Request) -> Result<Pending> {
        self.update_game();
        let link = self.game().ok_or_else(|| link::ended(None))?;
        Ok(link.ask(request))
    }

    /// As [`Self::ask_game`], and waits for the answer.
    pub(crate) fn await_game(&mut self, request: Request) -> Result<Reply> {
        if !self.has_window() {
            return self.ask_game(request)?.wait(PATIENCE);
        }
        if self.game().is_some_and(Link::is_hung) {
            return Err(link::not_responding());
        }
        self.ask_game(request)?.wait(PATIENCE_IN_A_WINDOW)
    }

    fn property_files(&self) -> BTreeMap<AssetPath, Arc<Property>> {
        let record =
            |path: &AssetPath| Some((path.clone(), self.library().property(path)?.clone()));
        self.documents()
            .filter_map(|(path, _)| record(path))
            .collect()
    }

    /// Tells the game of the changes that have not been taken. Hearing of one twice does no harm.
    pub(crate) fn update_game(&mut self) {
        if self.game_state() == GameState::Stopped {
            return;
        }
        if let Some(mut game) = self.live.game.take() {
            game.follow(self);
            self.live.game = Some(game);
        }
    }
}

impl Game {
    fn follow(&mut self, session: &Session) {
        let (library, settings) = (session.library(), session.project().settings());
        let changes = library.changes();
        if self.settings != *settings {
            self.settings = settings.clone();
            self.link.tell(Edit::Settings(Box::new(settings.clone())));
        }
        if !changes.properties.is_empty() {
            let old = std::mem::replace(&mut self.properties, session.property_files());
            let paths: BTreeSet<_> = old.keys().chain(self.properties.keys()).collect();
            for path in paths {
                let new = self.properties.get(path);
                if new != old.get(path) {
                    self.link
                        .tell(Edit::Property(path.clone(), new.cloned().map(Spelt)));
                }
            }
        }
        for path in &changes.scenes {
            // One that has only been opened is as the game reads it from its file.
            let is_dirty = session.document(path).is_some_and(|it| it.is_dirty());
            if !is_dirty && !self.edited.contains(path) {
                continue;
            }
            // Closing a scene gives up its edits.
            let saved = || {
                let bytes = disk::read(&session.project().file(path).ok()?).ok()?;
                Some(Arc::new(SceneFile::read(bytes).ok()?.0))
            };
            if let Some(scene) = library.scene(path).cloned().or_else(saved) {
                self.edited.insert(path.clone());
                self.link.tell(Edit::Scene(path.clone(), Spelt(scene)));
            }
        }
        for (path, ids) in &changes.entities {
            let Some(scene) = library.scene(path) else {
                continue;
            };
            let entities = ids
                .iter()
                .map(|id| (id.clone(), scene.get(id).cloned().map(Spelt)));
            let header = Spelt(Arc::new(scene.header.clone()));
            self.edited.insert(path.clone());
            self.link
                .tell(Edit::Entities(path.clone(), header, entities.collect()));
        }
    }
}
