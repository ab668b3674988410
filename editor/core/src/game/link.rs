//! The editor's end of the pipes to a game that it plays.
//!
//! Nothing here waits for the game unless it is asked to: a thread writes to it, and the thread that
//! runs it reads its answers.

use std::{
    collections::{BTreeMap, VecDeque},
    io::Write,
    process::ChildStdin,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    thread,
    time::{Duration, Instant},
};

use dunlin_data::{
    Diagnostic,
    link::{self, Answer, Edit, Refusal, Reply, Request, ToGame},
};
use serde::Serialize;

use crate::{Result, job::Progress};

/// A game that owes an answer for this long is said not to respond.
const SLOW: Duration = Duration::from_secs(3);
const LINES_KEPT: usize = 100;

/// How far a game has got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum GameState {
    /// None has been started, or it has ended.
    #[default]
    Stopped,
    /// It is being built, or its first scene is loading.
    Starting,
    /// It runs.
    Playing,
    /// The editor holds it still.
    Paused,
}

/// A game that the editor has started. Clones share it.
#[derive(Clone)]
pub struct Link(Arc<Shared>);

struct Shared {
    state: Mutex<State>,
    wake: Box<dyn Fn() + Send + Sync>,
}

#[derive(Default)]
struct State {
    state: GameState,
    frame: u64,
    pid: Option<u32>,
    /// Dropping it closes the game's input, which asks the game to end.
    outbox: Option<Sender<ToGame>>,
    /// What is sent before the game has started waits here.
    unsent: Option<Receiver<ToGame>>,
    asked: u64,
    owed: BTreeMap<u64, Sender<Result<Reply>>>,
    /// Since when an answer has been owed with none given.
    silent_since: Option<Instant>,
    output: VecDeque<String>,
    work: Option<Progress>,
    stopping: bool,
    ending: Option<Result>,
}

/// An answer that is on its way.
pub struct Pending(Receiver<Result<Reply>>);

impl std::fmt::Debug for Link {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Link").field(&self.state()).finish()
    }
}

impl Link {
    pub(super) fn new(wake: impl Fn() + Send + Sync + 'static) -> Self {
        let (outbox, unsent) = mpsc::channel();
        let state = Mutex::new(State {
            state: GameState::Starting,
            outbox: Some(outbox),
            unsent: Some(unsent),
            ..State::default()
        });
        let wake = Box::new(wake);
        let link = Self(Arc::new(Shared { state, wake }));
        // Its answer says that the game has begun.
        link.ask(Request::Status);
        link
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// How far the game had got when it last answered.
    pub fn state(&self) -> GameState {
        self.lock().state
    }

    /// How many frames of gameplay had run by then.
    pub fn frame(&self) -> u64 {
        self.lock().frame
    }

    /// The id of its process, while there is one.
    pub fn pid(&self) -> Option<u32> {
        self.lock().pid
    }

    /// Whether it has begun, and has now left a request unanswered for some seconds.
    pub fn is_hung(&self) -> bool {
        let state = self.lock();
        let silent = state.silent_since.is_some_and(|it| it.elapsed() > SLOW);
        silent && state.state != GameState::Starting
    }

    /// The last lines that it printed.
    pub fn output(&self) -> Vec<String> {
        self.lock().output.iter().cloned().collect()
    }

    /// Why it ended, if that was a failure.
    pub fn failure(&self) -> Option<Diagnostic> {
        let failure = self.lock().ending.clone()?.err();
        failure.filter(|failure| failure.code != "cancelled")
    }

    /// Asks it to end, and ends it if it does not.
    pub fn stop(&self) {
        let mut state = self.lock();
        state.stopping = true;
        state.work.iter().for_each(Progress::cancel);
    }

    /// Sends a request, and does not wait.
    pub fn ask(&self, request: Request) -> Pending {
        let (reply, pending) = mpsc::channel();
        let state = &mut *self.lock();
        state.asked += 1;
        let message = ToGame::Ask(state.asked, request);
        if state
            .outbox
            .as_ref()
            .is_some_and(|it| it.send(message).is_ok())
        {
            state.owed.insert(state.asked, reply);
            state.silent_since.get_or_insert_with(Instant::now);
        } else {
            reply.send(Err(ended(state.ending.as_ref()))).ok();
        }
        Pending(pending)
    }

    pub(super) fn tell(&self, edit: Edit) {
        if let Some(outbox) = &self.lock().outbox {
            outbox.send(ToGame::Edit(edit)).ok();
        }
    }

    /// Lets [`Self::stop`] cancel the work that builds and runs the game.
    pub(super) fn belongs_to(&self, work: &Progress) {
        let mut state = self.lock();
        if state.stopping {
            work.cancel();
        }
        state.work = Some(work.clone());
    }

    pub(super) fn attach(&self, pid: u32, input: Option<ChildStdin>) {
        let mut state = self.lock();
        state.pid = Some(pid);
        if let Some((mut input, messages)) = input.zip(state.unsent.take()) {
            thread::spawn(move || {
                messages.iter().try_for_each(|message| {
                    let line = serde_json::to_string(&message)? + "\n";
                    input.write_all(line.as_bytes())
                })
            });
        }
    }

    pub(super) fn hang_up(&self) {
        self.lock().outbox = None;
    }

    /// Takes in a line of the game's output, and returns what of it the game itself printed.
    pub(super) fn hear(&self, mut line: String) -> Option<String> {
        let mut state = self.lock();
        if let Some(at) = line.find(link::MARK) {
            match serde_json::from_str(&line[at + link::MARK.len()..]) {
                Ok(answer) => state.take(answer),
                Err(error) => tracing::warn!("an answer from the game cannot be read: {error}"),
            }
            line.truncate(at);
            // Waking takes the window's locks, which it may hold while it reads ours.
            drop(state);
            (self.0.wake)();
            state = self.lock();
            if line.is_empty() {
                return None;
            }
        }
        if state.output.len() == LINES_KEPT {
            state.output.pop_front();
        }
        state.output.push_back(line.clone());
        Some(line)
    }

    pub(super) fn end(&self, ending: &Result) {
        let mut state = self.lock();
        (state.state, state.ending) = (GameState::Stopped, Some(ending.clone()));
        (state.outbox, state.unsent, state.work) = (None, None, None);
        (state.pid, state.silent_since) = (None, None);
        for reply in std::mem::take(&mut state.owed).into_values() {
            reply.send(Err(ended(Some(ending)))).ok();
        }
        drop(state);
        (self.0.wake)();
    }
}

impl State {
    fn take(&mut self, answer: Answer) {
        self.frame = answer.frame;
        self.state = if answer.paused {
            GameState::Paused
        } else {
            GameState::Playing
        };
        let reply = match answer.reply {
            Reply::Refused(refusal, cause) => Err(Diagnostic::error(code(refusal), cause)),
            reply => Ok(reply),
        };
        if let Some(asker) = self.owed.remove(&answer.to) {
            asker.send(reply).ok();
        }
        self.silent_since = (!self.owed.is_empty()).then(Instant::now);
    }
}

fn code(refusal: Refusal) -> &'static str {
    match refusal {
        Refusal::Entity => "unknown_entity",
        Refusal::Component => "missing_component",
        Refusal::Role => "not_an_input",
        Refusal::Value => "bad_value",
    }
}

/// Why a game that has ended gives no answer.
pub(super) fn ended(ending: Option<&Result>) -> Diagnostic {
    match ending {
        Some(Err(failure)) if failure.code != "cancelled" => failure.clone(),
        _ => Diagnostic::error(
            "not_playing",
            "the game is not running; game.start starts it",
        ),
    }
}

impl Pending {
    /// The answer, once, if it has come.
    pub fn take(&self) -> Option<Result<Reply>> {
        self.0.try_recv().ok()
    }

    pub(crate) fn wait(&self, patience: Duration) -> Result<Reply> {
        match self.0.recv_timeout(patience) {
            Ok(reply) => reply,
            Err(RecvTimeoutError::Disconnected) => Err(ended(None)),
            Err(RecvTimeoutError::Timeout) => Err(not_responding()),
        }
    }
}

pub(super) fn not_responding() -> Diagnostic {
    Diagnostic::error(
        "not_responding",
        "the game has not answered; it is busy or has hung, and game.stop ends it",
    )
}
