//! Answering the editor that started the game, between frames.

use std::{
    collections::VecDeque,
    env,
    io::{self, BufRead, Write},
    sync::{
        Mutex, PoisonError,
        mpsc::{self, Receiver, Sender},
    },
    thread,
    time::Duration,
};

use bevy::{app::MainScheduleOrder, ecs::schedule::ScheduleLabel, prelude::*, time::TimeSystems};
use dunlin_data::link::{self, Answer, Reply, Request, ToGame};
use dunlin_engine::{AppMode, live};

use crate::frames::{self, Run};

pub(crate) struct LinkPlugin {
    pub headless: bool,
}

#[derive(Resource)]
struct Link {
    inbox: Mutex<Receiver<ToGame>>,
    /// What came while the start scene was loading.
    early: VecDeque<ToGame>,
    outbox: Sender<Answer>,
    /// Whether frames follow one another without waiting for a display.
    headless: bool,
    /// While the editor has paused: the mode before that, and whether the game had stopped its own time.
    paused: Option<(AppMode, bool)>,
    /// The requests to step, each with the frame after which it is answered.
    steps: Vec<(u64, u64)>,
}

/// Before `First`, so that a whole frame is either held or played.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Listen;

impl Plugin for LinkPlugin {
    fn build(&self, app: &mut App) {
        let ((heard, inbox), (outbox, answers)) = (mpsc::channel(), mpsc::channel());
        // The pipes have threads of their own, so that neither a frame nor the editor waits for the other.
        thread::spawn(move || {
            for line in io::stdin().lock().lines().map_while(Result::ok) {
                match serde_json::from_str(&line) {
                    Ok(message) => drop(heard.send(message)),
                    Err(error) => warn!("a message from the editor cannot be read: {error}"),
                }
            }
            frames::end_with_editor();
        });
        thread::spawn(move || answers.iter().try_for_each(|answer| say(&answer)));
        let paused = env::var(link::VARIABLE).is_ok_and(|value| value == link::PAUSED);
        app.world_mut().resource_mut::<Run>().held = paused;
        app.insert_resource(Link {
            inbox: Mutex::new(inbox),
            early: VecDeque::new(),
            outbox,
            headless: self.headless,
            paused: paused.then_some((AppMode::Playing, false)),
            steps: Vec::new(),
        })
        .add_systems(First, advance_one_step.after(TimeSystems))
        .add_systems(
            PreUpdate,
            live::run_while_held
                .after(dunlin_engine::DunlinSystems::Spawn)
                .run_if(|run: Res<Run>| run.held && run.frame().is_some()),
        );
    }

    fn cleanup(&self, app: &mut App) {
        let mut order = app.world_mut().resource_mut::<MainScheduleOrder>();
        order.labels.insert(0, Listen.intern());
        frames::add_schedule(app, Listen, listen);
    }
}

fn say(answer: &Answer) -> io::Result<()> {
    let line = format!("{}{}\n", link::MARK, serde_json::to_string(answer)?);
    let mut out = io::stdout().lock();
    out.write_all(line.as_bytes())?;
    out.flush()
}

fn listen(world: &mut World) {
    let frame = world.resource::<Run>().frame();
    let idle = world.resource::<Run>().held && frame.is_some();
    let messages = world.resource_mut::<Link>().receive(idle);
    for message in messages {
        let mut link = world.resource_mut::<Link>();
        match (message, frame) {
            (ToGame::Edit(edit), _) if frame.is_some() || link.early.is_empty() => {
                live::edit(world, edit);
            }
            (ToGame::Ask(to, request), Some(frame)) => carry_out(world, to, request, frame),
            (message, _) => link.early.push_back(message),
        }
    }
    if let Some(frame) = frame {
        hold_or_step(world, frame);
    }
}

impl Link {
    fn receive(&mut self, idle: bool) -> VecDeque<ToGame> {
        let mut messages = std::mem::take(&mut self.early);
        let inbox = self.inbox.get_mut().unwrap_or_else(PoisonError::into_inner);
        if idle && self.headless && messages.is_empty() {
            messages.extend(inbox.recv_timeout(Duration::from_millis(16)));
        }
        messages.extend(inbox.try_iter());
        messages
    }

    fn answer(&self, to: u64, frame: u64, reply: Reply) {
        let answer = Answer {
            to,
            frame,
            paused: self.paused.is_some(),
            reply,
        };
        self.outbox.send(answer).ok();
    }
}

fn carry_out(world: &mut World, to: u64, request: Request, frame: u64) {
    match request {
        Request::Pause(true) => pause(world),
        Request::Pause(false) => resume(world),
        Request::Step(frames) => {
            pause(world);
            let steps = &mut world.resource_mut::<Link>().into_inner().steps;
            let from = steps.last().map_or(frame, |(_, until)| *until);
            return steps.push((to, from + u64::from(frames)));
        }
        _ => {}
    }
    if let Request::Pause(_) = request {
        let mut link = world.resource_mut::<Link>();
        link.steps.iter_mut().for_each(|(_, until)| *until = frame);
    }
    let reply = live::answer(world, request);
    world.resource::<Link>().answer(to, frame, reply);
}

fn pause(world: &mut World) {
    let before = (
        *world.resource::<AppMode>(),
        world.resource::<Time<Virtual>>().is_paused(),
    );
    world.resource_mut::<Link>().paused.get_or_insert(before);
}

fn resume(world: &mut World) {
    if let Some((mode, stopped)) = world.resource_mut::<Link>().paused.take() {
        mode.enter(world);
        let mut time = world.resource_mut::<Time<Virtual>>();
        if stopped {
            time.pause()
        } else {
            time.unpause()
        }
    }
}

/// Decides whether the frame that is about to start is played.
fn hold_or_step(world: &mut World, frame: u64) {
    let mut link = world.resource_mut::<Link>();
    let done = link.steps.partition_point(|(_, until)| *until <= frame);
    for (to, _) in link.steps.drain(..done).collect::<Vec<_>>() {
        link.answer(to, frame, Reply::Done);
    }
    let (paused, stepping) = (link.paused, !link.steps.is_empty());
    world.resource_mut::<Run>().held = paused.is_some() && !stepping;
    if let Some((before, _)) = paused {
        if stepping { before } else { AppMode::Paused }.enter(world);
        world.resource_mut::<Time<Virtual>>().pause();
    }
}

/// A step is 1/60 s long, however long its frame takes.
fn advance_one_step(
    link: Res<Link>,
    mut virtual_time: ResMut<Time<Virtual>>,
    mut time: ResMut<Time>,
) {
    if !link.steps.is_empty() && link.paused.is_some_and(|(_, stopped)| !stopped) {
        virtual_time.advance_by(Duration::from_secs_f64(1.0 / 60.0));
        *time = virtual_time.as_generic();
    }
}
