//! The running game's world, which the hierarchy and the inspector can show in place of the scene.
//!
//! A panel asks the game for what it draws, a few times a second, and never waits for the answer.

mod poll;
mod tree;

use dunlin_core::game::{GameState, Pending};
use dunlin_data::{
    AssetPath,
    link::{Request, Target},
};
use egui::Ui;

pub(crate) use self::poll::Poll;
use crate::{
    Context,
    actions::{Action, needs},
    theme::icons,
    widgets::{Segment, segmented, toolbar},
};

/// Seconds from one check that the game still answers to the next.
const PULSE: f64 = 2.0;

#[derive(Default)]
struct Live {
    /// The process that all this is about.
    pid: Option<u32>,
    showing: bool,
    selected: Option<Target>,
    /// The scene and the revision of its selection that `selected` has followed.
    followed: Option<(AssetPath, u64)>,
    tree: tree::Tree,
    /// Requests whose answers matter only if they are refusals.
    orders: Vec<Pending>,
    /// Keeps a request on its way, so that a hang shows even while no panel asks for anything.
    pulse: Poll,
}

pub(crate) fn register(cx: &mut Context) {
    let toggle = Action::new("game.show_live", "Show the running game's entities", |cx| {
        cx.stash.entry::<Live>().showing ^= true;
    });
    let toggle = toggle.icon(icons::BROADCAST).menu("Game", "play");
    cx.actions.add(toggle.checked(is_shown).needs(has_begun));
    cx.add_service(|cx: &mut Context| {
        let pid = cx.session.game().and_then(|game| game.pid());
        let live = cx.stash.entry::<Live>();
        if live.pid != pid {
            *live = Live {
                pid,
                ..Live::default()
            };
        }
        let mut answers = Vec::new();
        live.orders
            .retain(|order| order.take().map(|it| answers.push(it)).is_none());
        let mut pulse = std::mem::take(&mut live.pulse);
        for answer in answers {
            cx.report(answer);
        }
        if has_begun(cx).is_ok() {
            pulse.run_every(PULSE, cx, || Request::Status);
        }
        cx.stash.entry::<Live>().pulse = pulse;
    });
}

/// The game has spawned its first scene, and answers requests.
pub(crate) fn has_begun(cx: &Context) -> Result<(), String> {
    let begun = matches!(
        cx.session.game_state(),
        GameState::Playing | GameState::Paused
    );
    needs::that(begun, "The game is not running")
}

/// Whether the hierarchy and the inspector show the running game.
pub(crate) fn is_shown(cx: &Context) -> bool {
    cx.stash.get::<Live>().is_some_and(|live| live.showing) && has_begun(cx).is_ok()
}

/// Has the game do something. If it refuses, the user is told why.
pub(crate) fn order(cx: &mut Context, request: Request) {
    let asked = cx.session.ask_game(request);
    let pending = cx.report(asked);
    cx.stash.entry::<Live>().orders.extend(pending);
}

/// The live entity to inspect: the one that was clicked last, in the game's tree or in the scene.
pub(crate) fn selected(cx: &mut Context) -> Option<Target> {
    let (scene, selection) = (cx.documents.active(), cx.documents.selection());
    let now = scene.map(|scene| (scene.clone(), selection.revision()));
    let live = cx.stash.entry::<Live>();
    if live.followed != now {
        live.followed = now;
        live.selected = selection
            .primary()
            .map(|id| Target::Id(scene.cloned(), id.clone()));
    }
    live.selected.clone()
}

/// While the game runs, draws the choice between scene and game. Returns whether it has also filled the
/// rest of the panel with the game's entities.
pub(crate) fn hierarchy(ui: &mut Ui, cx: &mut Context) -> bool {
    if has_begun(cx).is_err() {
        return false;
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    let live = cx.stash.entry::<Live>();
    let choices = [
        Segment::new(false, "Scene"),
        Segment::new(true, "Running game"),
    ];
    let chosen = toolbar(ui, |ui| segmented(ui, &live.showing, choices));
    live.showing = chosen.unwrap_or(live.showing);
    if !live.showing {
        return false;
    }
    let mut tree = std::mem::take(&mut live.tree);
    let target = selected(cx);
    if let Some(row) = tree.show(ui, cx, target.as_ref()) {
        let in_scene = row
            .source
            .filter(|(scene, _)| Some(scene) == cx.documents.active());
        cx.documents.select().set(in_scene.map(|(_, id)| id));
        selected(cx);
        cx.stash.entry::<Live>().selected = Some(Target::Key(row.key));
    }
    cx.stash.entry::<Live>().tree = tree;
    true
}
