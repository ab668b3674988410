//! Extensions in a session. Their commands join the registry, so every client of it can run them.

mod codes;
mod events;
mod findings;
mod watcher;

use std::{
    collections::BTreeSet,
    path::PathBuf,
    rc::Rc,
    time::{Duration, Instant},
};

pub use codes::diagnostic;
use dunlin_data::{Diagnostic, ProjectFile};
pub use dunlin_host::{
    CrashListener, Driver, Entry, Error, Extensions, Folders, Manifest, Memory, Need, Origin,
    State, claim_stdout, fill, message, on_crash, workshop,
};
use dunlin_host::{
    Editor,
    message::{Action, Context},
};
use serde_json::{Value as Json, json};
pub use watcher::Watcher;

use crate::{CommandInfo, Effect, Project, Result, Session};

/// How often the extension folders are looked at for a rebuilt library while nothing else happens.
pub const POLL: Duration = Duration::from_millis(250);

/// What a session needs to know, beyond its project, to find extensions.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The user's own folder; see [`crate::home`].
    pub home: PathBuf,
    /// The folder of the editor's executable.
    pub installed: Option<PathBuf>,
    /// The manifests of the extensions that are compiled along with the editor.
    pub bundled: &'static [&'static str],
    /// Trusts the project for this run.
    pub trust: bool,
}

impl Options {
    /// Whether `project` may run its own code: for this run, or because the user has said so for good.
    pub fn trusts(&self, project: &Project) -> bool {
        self.trust || Memory::of(&self.home, project.root()).is_trusted()
    }

    /// Where extensions are looked for in `project`.
    pub fn folders(&self, project: &Project) -> Folders {
        Folders {
            project: project.root().to_owned(),
            further: further(project.settings()),
            home: self.home.clone(),
            installed: self.installed.clone(),
            bundled: self.bundled,
        }
    }
}

fn further(settings: &ProjectFile) -> Vec<PathBuf> {
    let folders = settings.plugin_folders.iter();
    folders.map(|path| path.replace('\\', "/").into()).collect()
}

/// A session's part of the extension host.
#[derive(Default)]
pub(crate) struct Hosted {
    pub extensions: Extensions,
    /// The commands in the registry that are extensions', and the generation that they are from.
    commands: BTreeSet<String>,
    generation: u64,
    heard: events::Heard,
    polled: Option<Instant>,
}

impl Session {
    /// Loads the extensions. From here on the session must stay on this thread.
    pub fn start_extensions(&mut self, options: &Options) {
        Driver(self).shut_down();
        self.hosted.extensions = Extensions::new(options.folders(self.project()), options.trust);
        self.hosted.generation = 0;
        self.with_extensions(|driver| driver.refresh());
    }

    /// The extensions, and what they have added.
    pub fn extensions(&self) -> &Extensions {
        &self.hosted.extensions
    }

    /// Calls, starts or stops extensions.
    pub fn with_extensions<T>(&mut self, work: impl FnOnce(&mut Driver) -> T) -> T {
        let outcome = work(&mut Driver(self));
        self.settle_extensions();
        outcome
    }

    /// Reloads the extensions that were rebuilt, added or removed, and says whether there were any.
    pub fn reload_extensions(&mut self) -> bool {
        let further = further(self.project().settings());
        self.hosted.extensions.set_further_folders(further);
        self.with_extensions(|driver| driver.poll())
    }

    /// Reloads the extensions that were rebuilt, and sends the ticks that are due. It is cheap to call often.
    pub fn poll_extensions(&mut self) {
        if self.in_transaction() {
            return;
        }
        if self
            .hosted
            .polled
            .is_none_or(|last| last.elapsed() >= POLL / 10)
        {
            self.reload_extensions();
            self.hosted.polled = Some(Instant::now());
        }
        self.with_extensions(|driver| driver.tick());
    }

    /// Tells extensions which document is active and what is selected in it.
    pub fn tell_selection(&mut self, context: Context) {
        self.hosted.extensions.set_context(context);
    }

    /// Tells extensions that the game has started or stopped.
    pub fn tell_playing(&mut self, playing: bool) {
        self.hosted
            .extensions
            .announce("play", || json!({"playing": playing}));
    }

    /// Runs the action of a control that the extension `id` describes, with `value` as its `$value`.
    pub fn run_action(&mut self, id: &str, action: &Action, value: &Json) -> Result<Json> {
        let extensions = self.extensions();
        let owner = extensions.running().find(|entry| entry.id() == id);
        let owner = owner
            .ok_or_else(|| Diagnostic::error("not_running", format!("{id} is not running")))?;
        let command = owner
            .added()
            .owned(id, action)
            .map_err(diagnostic)?
            .to_owned();
        let arguments = fill(action, extensions.context(), value).map_err(diagnostic)?;
        self.execute(&command, arguments)
    }

    /// Delivers events and brings the registry up to date, unless a command or a drag is under way.
    pub(crate) fn settle_extensions(&mut self) {
        if self.in_transaction() || self.extensions().is_busy() {
            return;
        }
        self.announce_changes();
        Driver(self).settle();
        self.register_extension_commands();
    }

    fn register_extension_commands(&mut self) {
        let generation = self.extensions().generation();
        if std::mem::replace(&mut self.hosted.generation, generation) == generation {
            return;
        }
        let commands = self
            .extensions()
            .running()
            .flat_map(|entry| &entry.added().commands);
        let commands: Vec<_> = commands.map(describe).collect();
        let names = commands.iter().map(|info| info.name.clone()).collect();
        for name in std::mem::replace(&mut self.hosted.commands, names) {
            self.commands.remove(&name);
        }
        self.commands
            .extend(commands.into_iter().map(|info| (info.name.clone(), info)));
    }
}

fn describe(command: &message::Command) -> CommandInfo {
    let mut schema = dunlin_host::json_schema(&command.arguments);
    if !command.description.is_empty() {
        schema["description"] = command.description.as_str().into();
    }
    let name = command.name.clone();
    CommandInfo {
        name: name.clone(),
        title: if command.title.is_empty() {
            &command.name
        } else {
            &command.title
        }
        .clone(),
        effect: Effect::Edit,
        schema: Rc::new(move || schema.clone()),
        runner: Rc::new(move |session, arguments| {
            Driver(session)
                .command(&name, &arguments)
                .map_err(diagnostic)
        }),
    }
}

impl Editor for Session {
    fn extensions(&mut self) -> &mut Extensions {
        &mut self.hosted.extensions
    }

    fn is_built_in(&self, command: &str) -> bool {
        self.commands.contains_key(command) && !self.hosted.commands.contains(command)
    }

    fn run_for_extension(
        &mut self,
        command: &str,
        args: Json,
        may_edit: bool,
    ) -> dunlin_host::Result<Json> {
        let outcome = if let Some((_, known)) = self.hosted.extensions.command(command) {
            // The host is asked, because during `init` the registry has yet to hear of a dependency's commands.
            let CommandInfo { title, runner, .. } = describe(known);
            self.transaction(&title, |session| runner(session, args))
        } else if !may_edit
            && self
                .commands
                .get(command)
                .is_some_and(|info| info.effect != Effect::Query)
        {
            let message =
                format!("{command} changes things, and a view or a validator may only read");
            Err(Diagnostic::error("read_only", message))
        } else {
            self.execute(command, args)
        };
        outcome.map_err(|problem| Error::new(problem.code, problem.to_string()))
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            Driver(self).shut_down();
        }
    }
}
