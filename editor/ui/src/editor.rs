//! The whole window: the launcher, or one open project.

use std::{
    path::{Path, PathBuf},
    rc::Rc,
};

use dunlin_core::Session;
use dunlin_data::resolve::Changes;
use egui::Ui;

use crate::{
    Context, Log,
    actions::Clipboard,
    preferences::Preferences,
    shell::{Departure, Launcher, Stored, Workspace},
    theme::{self, Tone},
};

/// What an [`Editor`] needs from the system.
#[derive(Clone, Default)]
pub struct Options {
    /// The folder of the user's preferences and layout. Without one they last until the editor exits.
    pub home: Option<PathBuf>,
    /// What the console shows.
    pub log: Log,
    /// Reads the system's clipboard, for Paste in a menu. A key press brings the text with it.
    pub read_clipboard: Option<Rc<dyn Fn() -> Option<String>>>,
}

enum Screen {
    Launcher(Box<Launcher>),
    Project(Box<Workspace>),
}

/// The editor. It asks egui for a repaint whenever it needs another frame, from any thread.
pub struct Editor {
    options: Options,
    preferences: Stored<Preferences>,
    on_open: Vec<Box<dyn Fn(&mut Context)>>,
    screen: Screen,
    /// The theme and the scale that egui was last given.
    applied: Option<(egui::ThemePreference, f32)>,
    to_open: Option<PathBuf>,
    exiting: bool,
}

impl Editor {
    /// An editor that shows the launcher.
    pub fn new(options: Options) -> Self {
        let file = options
            .home
            .as_ref()
            .map(|home| home.join("preferences.ron"));
        let mut preferences: Stored<Preferences> = Stored::load(file);
        preferences.value = preferences.value.clone().sanitized();
        Self {
            options,
            preferences,
            on_open: Vec::new(),
            screen: Screen::Launcher(Box::default()),
            applied: None,
            to_open: None,
            exiting: false,
        }
    }

    /// Runs `setup` for each project that opens: the place to add panels, actions and services.
    pub fn on_open(&mut self, setup: impl Fn(&mut Context) + 'static) {
        self.on_open.push(Box::new(setup));
    }

    /// Opens a project in the next frame. If that fails, the launcher says why.
    pub fn open(&mut self, project: &Path) {
        self.to_open = Some(project.to_owned());
    }

    /// Draws one frame, over the whole of `ui`.
    pub fn show(&mut self, ui: &mut Ui) {
        let ctx = ui.ctx().clone();
        theme::apply(&ctx);
        if let Some(project) = self.to_open.take() {
            self.enter(&project, &ctx);
        }
        self.apply_preferences(&ctx);
        let departure = match &mut self.screen {
            Screen::Launcher(launcher) => {
                let home = self.options.home.as_deref();
                let chosen = launcher.show(ui, &mut self.preferences.value, home);
                chosen.map(|project| Departure::To(Some(project)))
            }
            Screen::Project(workspace) => {
                let departure = workspace.show(ui);
                if self.preferences.value != workspace.cx.preferences {
                    self.preferences.value = workspace.cx.preferences.clone();
                    ctx.request_repaint();
                }
                departure
            }
        };
        if !ctx.input(|input| input.pointer.any_down()) {
            self.preferences.save();
        }
        if let Some(departure) = departure {
            self.leave();
            match departure {
                Departure::To(project) => self.to_open = project,
                Departure::Exit => self.exiting = true,
            }
            ctx.request_repaint();
        }
    }

    fn apply_preferences(&mut self, ctx: &egui::Context) {
        let preferences = &self.preferences.value;
        // The zoom keys are actions, so that the scale that they choose is kept.
        ctx.options_mut(|options| options.zoom_with_keyboard = false);
        let look = (preferences.theme, preferences.scale);
        if self.applied.replace(look) != Some(look) {
            ctx.set_theme(look.0);
            ctx.set_zoom_factor(look.1);
        }
    }

    fn enter(&mut self, project: &Path, ctx: &egui::Context) {
        self.leave();
        let session = match Session::open(project) {
            Ok(session) => session,
            Err(problem) => {
                self.options.log.tell(Tone::Error, &problem.to_string());
                self.screen = Screen::Launcher(Box::new(Launcher::failed(&problem)));
                return;
            }
        };
        self.preferences.value.note_recent(session.project().root());
        let mut cx = Context::new(session, ctx);
        cx.preferences = self.preferences.value.clone();
        cx.log = self.options.log.clone();
        cx.stash.entry::<Clipboard>().read = self.options.read_clipboard.clone();
        let setup = |cx: &mut Context| self.on_open.iter().for_each(|setup| setup(cx));
        let workspace = Workspace::new(cx, self.options.home.as_deref(), setup);
        self.screen = Screen::Project(Box::new(workspace));
    }

    fn leave(&mut self) {
        let screen = std::mem::replace(&mut self.screen, Screen::Launcher(Box::default()));
        if let Screen::Project(workspace) = screen {
            workspace.close();
        }
    }

    /// The user has asked to close the window. With unsaved work, the editor asks first.
    pub fn request_close(&mut self) {
        match &mut self.screen {
            Screen::Project(workspace) => workspace.ask_to_quit(),
            Screen::Launcher(_) => self.exiting = true,
        }
    }

    /// Whether the window should close now.
    pub fn wants_exit(&self) -> bool {
        self.exiting
    }

    /// What the window's title bar reads.
    pub fn title(&self) -> String {
        let Some(cx) = self.context() else {
            return "Dunlin".to_owned();
        };
        let project = &cx.session.project().settings().name;
        let mark = if cx.unsaved().next().is_some() {
            "*"
        } else {
            ""
        };
        match cx.documents.active() {
            Some(document) => format!("{mark}{} - {project} - Dunlin", document.stem()),
            None => format!("{mark}{project} - Dunlin"),
        }
    }

    /// The open project.
    pub fn context(&self) -> Option<&Context> {
        match &self.screen {
            Screen::Project(workspace) => Some(&workspace.cx),
            Screen::Launcher(_) => None,
        }
    }

    /// The open project, to change.
    pub fn context_mut(&mut self) -> Option<&mut Context> {
        match &mut self.screen {
            Screen::Project(workspace) => Some(&mut workspace.cx),
            Screen::Launcher(_) => None,
        }
    }

    /// What has changed since this was last called, up to the end of the last frame. It is ahead of
    /// [`Context::changes`], so that a drag is drawn in the frame that it happens in.
    pub fn take_changes(&mut self) -> Changes {
        match &mut self.screen {
            Screen::Project(workspace) => workspace.take_changes(),
            Screen::Launcher(_) => Changes::default(),
        }
    }
}
