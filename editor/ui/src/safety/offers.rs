//! The smaller questions: a second editor, files that were moved, and git's merge driver.

use std::collections::BTreeSet;

use dunlin_core::{
    commands::AssetRelink,
    disk::{self, git},
};
use dunlin_data::AssetPath;

use crate::{
    Context,
    actions::{Action, needs},
    context::{Outcome, Request},
    dialogs::{Confirm, Flow},
    theme::Tone,
    widgets::{Button, Dialog, dialog_buttons},
    words::count,
};

/// The file in `.dunlin` that says that the driver has been offered in this clone. It holds the command
/// that was registered then.
const OFFERED: &str = "merge-driver-offered";

pub(super) fn second_editor(ctx: &egui::Context, cx: &mut Context) -> Flow {
    let shown = Dialog::new("This project is already open").show(ctx, |ui| {
        ui.label(
            "Another editor has this project open. You can work in both: each sees what the other \
            saves, and asks if you have changed the same thing.",
        );
        dialog_buttons(ui, |ui| {
            let leave = ui.add(Button::primary("Close this one")).clicked();
            (leave, ui.add(Button::new("Work in both")).clicked())
        })
    });
    let (leave, stay) = shown.inner;
    if leave {
        cx.request(Request::Exit);
    }
    Flow::closed_if(leave || stay || shown.dismissed)
}

/// Offers to relink each file that another program moved, once.
#[derive(Default)]
pub(super) struct Relinker {
    /// The files at the last look.
    files: Option<BTreeSet<AssetPath>>,
    offered: BTreeSet<AssetPath>,
}

impl Relinker {
    pub(super) fn look(&mut self, cx: &mut Context) {
        let files = cx.session.assets().files();
        if self.files.as_ref() == Some(files) {
            return;
        }
        self.files = Some(files.clone());
        self.offered.retain(|from| !files.contains(from));
        let mut moves = cx.session.moved_outside();
        moves.retain(|step| self.offered.insert(step.from.clone()));
        if moves.is_empty() {
            return;
        }
        let text = format!(
            "Another program moved {} that the project refers to. Relinking rewrites the references.",
            count(moves.len(), "file")
        );
        let lines = moves
            .iter()
            .map(|step| format!("{} is now {}", step.from, step.to));
        let lines = lines.collect();
        let relink = |cx: &mut Context| drop(cx.run(AssetRelink { moves }));
        cx.dialog(Confirm::new("Relink moved files?", text, "Relink", relink).details(lines));
    }
}

/// In the stash while the project is in a clone that does not merge its documents with this program.
struct LacksDriver(git::Driver);

pub(super) fn driver_action() -> Action {
    Action::new(
        "file.register_driver",
        "Merge scenes in git…",
        ask_for_driver,
    )
    .needs(|cx| {
        let reason = "The project is not in a git clone, or Dunlin merges its scenes already";
        needs::that(cx.stash.get::<LacksDriver>().is_some(), reason)
    })
}

/// Asks once in each clone of a project that wants the driver, and once more whenever the registered
/// one no longer works. In other clones it waits in the File menu.
pub(super) fn driver(cx: &mut Context) {
    let project = cx.session.project();
    let (root, marker) = (project.root().to_owned(), project.private().join(OFFERED));
    if !root.ancestors().any(|folder| folder.join(".git").exists()) {
        return;
    }
    let found = move |cx: &mut Context, outcome: Outcome<(git::Driver, String)>| {
        use git::Driver::{Outdated, Unused, Wanted};
        let Some(Ok((state @ (Wanted | Unused | Outdated), command))) = outcome.result else {
            return;
        };
        cx.stash.insert(LacksDriver(state));
        let offered = disk::read(&marker).is_ok_and(|then| then == command.as_bytes());
        if state != Unused && !offered && disk::write(&marker, command.as_bytes()).is_ok() {
            ask_for_driver(cx);
        }
    };
    let look = move |_: &_| {
        Ok((
            git::driver(&root),
            git::driver_command(&root).unwrap_or_default(),
        ))
    };
    cx.jobs.start("git", "Looking at git", look, found);
}

fn ask_for_driver(cx: &mut Context) {
    let register = |cx: &mut Context| {
        let program = std::env::current_exe().unwrap_or_else(|_| "dunlin".into());
        let registered = git::register_driver(cx.session.project().root(), &program);
        if cx.report(registered).is_some() {
            cx.stash.take::<LacksDriver>();
            cx.toast(Tone::Success, "Git now merges scenes by entity and field");
        }
    };
    let (title, text) = match cx.stash.get::<LacksDriver>() {
        Some(LacksDriver(git::Driver::Outdated)) => (
            "Register the merge driver again?",
            "This clone's merge driver names a program that has moved, or was registered by an earlier \
            Dunlin or by hand. Registering points it at this Dunlin, and keeps both sides of a merge \
            even if that cannot run.",
        ),
        _ => (
            "Let Dunlin merge scenes?",
            "Git merges scenes line by line in this clone, so two people's changes may conflict for \
            no reason. Dunlin can merge them by entity and field. This adds a merge driver to the \
            clone's git configuration.",
        ),
    };
    cx.dialog(Confirm::new(title, text, "Register", register));
}
