//! Where this editor looks for extensions, and the ones that come with it.

use std::{env, path::Path};

use dunlin_core::{
    Project, Result, Session,
    extensions::{Memory, Options, diagnostic},
};
use dunlin_data::Diagnostic;
use dunlin_ui::Context;

/// Each is a dependency in this crate's `Cargo.toml`, so that its library is built with the editor.
const BUNDLED: &[&str] = &[
    include_str!("../../../plugins/beacon/editor/beacon.plugin.ron"),
    include_str!("../../../plugins/scatter/scatter.plugin.ron"),
    include_str!("../../../plugins/tiled/tiled.plugin.ron"),
];

/// Tells a custom editor which executable started it, so that it finds the same extensions.
pub(crate) const STOCK_EDITOR: &str = "DUNLIN_STOCK_EDITOR";

/// The workspace that this editor was compiled from. After `cargo install --git`, cargo keeps it.
pub(crate) fn source() -> &'static Path {
    let own = Path::new(env!("CARGO_MANIFEST_DIR"));
    own.ancestors().nth(2).unwrap_or(own)
}

/// The options for this user and this executable. `trust` trusts the project for this run.
pub(crate) fn options(trust: bool) -> Result<Options> {
    let no_home = || Diagnostic::error("no_home", "cannot find your home folder; set DUNLIN_HOME");
    let stock = env::var_os(STOCK_EDITOR).map(Into::into);
    let executable = stock.or_else(|| env::current_exe().ok());
    Ok(Options {
        home: dunlin_core::home().ok_or_else(no_home)?,
        installed: executable.as_deref().and_then(Path::parent).map(Into::into),
        bundled: BUNDLED,
        trust,
    })
}

/// Opens a project with its extensions running.
pub(crate) fn open(project: &Path, trust: bool) -> Result<Session> {
    let mut session = Session::open(project)?;
    session.start_extensions(&options(trust)?);
    Ok(session)
}

/// Starts the extensions of each project that a window opens. Only `trusted` is trusted unasked.
pub(crate) fn in_window(trusted: Option<&Path>) -> impl Fn(&mut Context) + use<> {
    let trusted = trusted.and_then(|path| Project::open(path).ok());
    move |cx| {
        let root = cx.session.project().root();
        let options = options(trusted.as_ref().is_some_and(|it| it.root() == root));
        if let Some(options) = cx.report(options) {
            dunlin_ui::extensions::install(cx, &options);
        }
    }
}

/// Whether the user lets `project` run its own code. `trust` does so for this run.
pub(crate) fn is_trusted(project: &Project, trust: bool) -> bool {
    options(trust).map_or(trust, |options| options.trusts(project))
}

/// Trusts `project` from now on, or stops trusting it.
pub(crate) fn set_trusted(project: &Project, trusted: bool) -> Result {
    let memory = Memory::of(&options(false)?.home, project.root());
    memory.set_trusted(trusted).map_err(diagnostic)
}
