//! Long work on other threads, with progress in the status bar.

use dunlin_core::{
    Result,
    job::{Event, Job, Progress},
};
use dunlin_data::Diagnostic;

use super::Context;
use crate::theme::Tone;

/// How a job ended.
#[non_exhaustive]
pub struct Outcome<T> {
    /// What the work returned, or `None` if it was cancelled.
    pub result: Option<Result<T>>,
    /// The warnings and errors that it reported on the way.
    pub problems: Vec<Diagnostic>,
}

/// What the status bar shows of a job.
pub(crate) struct Status {
    pub id: String,
    pub title: String,
    pub step: String,
    pub fraction: Option<f32>,
    /// Whether it has started the game, and only waits for that to end.
    pub playing: bool,
}

trait Running {
    fn cancel(&self);

    /// Takes in what the job has reported, and returns what to do if it has ended.
    fn poll(&mut self, status: &mut Status, log: &crate::Log) -> Option<Ending>;
}

type Ending = Box<dyn FnOnce(&mut Context)>;

struct Watched<T> {
    job: Job<T>,
    problems: Vec<Diagnostic>,
    done: Option<Box<dyn FnOnce(&mut Context, Outcome<T>)>>,
}

impl<T: Send + 'static> Running for Watched<T> {
    fn cancel(&self) {
        self.job.cancel();
    }

    fn poll(&mut self, status: &mut Status, log: &crate::Log) -> Option<Ending> {
        let finished = self.job.finished();
        for event in self.job.events() {
            let source = if status.playing { "game" } else { "build" };
            match event {
                Event::Step { title, fraction } => {
                    (status.step, status.fraction) = (title, fraction)
                }
                Event::Output(line) => log.push_printed(source, &line),
                Event::Playing => status.playing = true,
                Event::Problem(problem) => {
                    log.push(Tone::of(&problem), source, &problem.to_string());
                    self.problems.push(problem);
                }
                _ => {}
            }
        }
        let cancelled =
            |result: &Result<T>| result.as_ref().is_err_and(|it| it.code == "cancelled");
        let outcome = Outcome {
            result: Some(finished?).filter(|result| !cancelled(result)),
            problems: std::mem::take(&mut self.problems),
        };
        let done = self.done.take()?;
        Some(Box::new(|cx| done(cx, outcome)))
    }
}

/// The jobs that are running. They are cancelled when the project closes.
pub struct Jobs {
    running: Vec<(Status, Box<dyn Running>)>,
    egui: egui::Context,
}

impl Jobs {
    pub(super) fn new(egui: &egui::Context) -> Self {
        Self {
            running: Vec::new(),
            egui: egui.clone(),
        }
    }

    /// Runs `work` on a thread of its own, and then `done` on the window's.
    pub fn start<T: Send + 'static>(
        &mut self,
        id: &str,
        title: &str,
        work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
        done: impl FnOnce(&mut Context, Outcome<T>) + 'static,
    ) {
        let window = self.egui.clone();
        let watched = Watched {
            job: Job::spawn(move || window.request_repaint(), work),
            problems: Vec::new(),
            done: Some(Box::new(done)),
        };
        let status = Status {
            id: id.to_owned(),
            title: title.to_owned(),
            step: title.to_owned(),
            fraction: None,
            playing: false,
        };
        self.running.push((status, Box::new(watched)));
        self.egui.request_repaint();
    }

    /// Whether a job with this id is running.
    pub fn is_running(&self, id: &str) -> bool {
        self.status(id).is_some()
    }

    /// Whether no job is running.
    pub fn is_idle(&self) -> bool {
        self.running.is_empty()
    }

    /// Asks the jobs with this id to stop.
    pub fn cancel(&self, id: &str) {
        let jobs = self.running.iter().filter(|(status, _)| status.id == id);
        jobs.for_each(|(_, job)| job.cancel());
    }

    pub(crate) fn status(&self, id: &str) -> Option<&Status> {
        let mut all = self.running.iter().map(|(status, _)| status);
        all.find(|status| status.id == id)
    }

    /// Those that have progress to show.
    pub(crate) fn shown(&self) -> impl Iterator<Item = &Status> {
        let all = self.running.iter().map(|(status, _)| status);
        all.filter(|status| !status.playing)
    }

    pub(crate) fn finish(cx: &mut Context) {
        let mut endings = Vec::new();
        cx.jobs.running.retain_mut(|(status, job)| {
            let ending = job.poll(status, &cx.log);
            ending.map(|ending| endings.push(ending)).is_none()
        });
        endings.into_iter().for_each(|ending| ending(cx));
    }
}

impl Drop for Jobs {
    /// Waits a moment for them to stop, so that no game or compiler outlives the editor.
    fn drop(&mut self) {
        self.running.iter().for_each(|(_, job)| job.cancel());
        let unread = crate::Log::default();
        for _ in 0..300 {
            self.running
                .retain_mut(|(status, job)| job.poll(status, &unread).is_none());
            if self.running.is_empty() {
                return;
            }
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
    }
}
