//! An edit to an extension in Rust, until the editor runs the new code.

use std::{fs, path::Path, sync::mpsc, time::Duration};

use dunlin_core::{
    Session,
    extensions::{Options, Watcher, diagnostic, workshop::scaffold},
};

use crate::{
    Result,
    table::{Goal, medians, time, times},
    workshop::{self, Workshop, succeed},
};

pub fn run(workshop: &mut Workshop, runs: usize) -> Result {
    let game = workshop.game()?;
    let options = Options {
        home: workshop.home(),
        trust: true,
        ..Options::default()
    };
    let folders = options.folders(&game.project);
    let source = scaffold(&folders, "bench.tools").map_err(diagnostic)?;
    let mut build = workshop.dunlin()?;
    succeed(build.args(["plugin", "build"]).arg(game.project.root()))?;

    // As in a window, which a watcher wakes.
    let mut session = Session::open(game.project.root())?;
    session.start_extensions(&options);
    let (wake, woken) = mpsc::channel();
    let _watcher = Watcher::new(folders, move || wake.send(()).unwrap_or_default());
    let (mut title, mut speed) = ("Add marker".to_owned(), "speed: 1.0".to_owned());
    let [ours, theirs] = medians(runs, || {
        append(&source.join("src/lib.rs"), &mut title, 's')?;
        let ours = time(|| {
            succeed(&mut build)?;
            while session.commands().all(|command| command.title != title) {
                let woken = woken.recv_timeout(Duration::from_secs(20));
                woken.map_err(|_| "the extension was not reloaded")?;
                session.reload_extensions();
            }
            Ok(())
        })?;
        append(&game.project.root().join("src/main.rs"), &mut speed, '5')?;
        Ok([ours, time(|| workshop::build(&game.project))?])
    })?;
    let peer = format!("rebuilding a game crate ({})", game.profile);
    let work = "Edit an extension, rebuild, reload";
    times(work, ours, (&peer, theirs), Goal::Faster(3.0));
    Ok(())
}

/// Adds a character to `words`, both there and where a source file has them.
fn append(file: &Path, words: &mut String, more: char) -> Result {
    let (text, old) = (fs::read_to_string(file)?, words.clone());
    if !text.contains(&old) {
        return Err(format!("{} has no {old} to edit", file.display()).into());
    }
    words.push(more);
    Ok(fs::write(file, text.replace(&old, words))?)
}
