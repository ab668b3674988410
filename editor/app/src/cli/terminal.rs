//! Printing results, problems and progress. Nothing here panics when a stream is closed.

use std::{
    fmt::Display,
    io::{self, Write},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use bevy::log::tracing_subscriber;
use dunlin_core::{
    Result,
    job::{Event, Progress},
};
use dunlin_data::Diagnostic;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// The code of an error that ends in exit status 2.
pub(super) const USAGE: &str = "usage";

/// An error in how the command was called.
pub(super) fn usage(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(USAGE, message)
}

/// Prints a result. A reader that has gone, as `head` does, is no failure.
pub(super) fn print(line: impl Display) -> Result {
    print_to(&mut io::stdout().lock(), line)
}

/// Standard output, for a command that loads extensions. Whatever they print goes to standard error.
pub(super) fn claim_stdout() -> Result<Output> {
    dunlin_core::extensions::claim_stdout()
        .map(|output| Output(Arc::new(Mutex::new(output))))
        .map_err(|error| Diagnostic::error("io", format!("cannot use standard output: {error}")))
}

/// What [`claim_stdout`] gives. A clone lets another thread report an extension's crash.
#[derive(Clone)]
pub(super) struct Output(Arc<Mutex<Box<dyn Write + Send>>>);

impl Output {
    fn lock(&self) -> MutexGuard<'_, Box<dyn Write + Send>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.lock().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.lock().flush()
    }
}

/// As [`print`], to what [`claim_stdout`] gave.
pub(super) fn print_to(output: &mut impl Write, line: impl Display) -> Result {
    match output.write_all(format!("{line}\n").as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Diagnostic::error(
            "io",
            format!("cannot write to standard output: {error}"),
        )),
        _ => Ok(()),
    }
}

/// Tells the user something that is not a result.
pub(super) fn note(line: impl Display) {
    writeln!(io::stderr().lock(), "{line}").ok();
}

/// `error: assets/main.scene.ron:12:5: the cause`.
pub(super) fn problem(problem: &Diagnostic) {
    note(format_args!("{}: {problem}", problem.severity));
}

/// `1 error` or `2 errors`.
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub(super) fn log_to_stderr() {
    let logger = tracing_subscriber::fmt()
        .with_writer(io::stderr)
        .log_internal_errors(false)
        .with_ansi(false);
    logger
        .with_max_level(tracing::Level::WARN)
        .without_time()
        .with_target(false)
        .try_init()
        .ok();
}

/// Shows long work on standard error: as a bar in a terminal, and as a line for each step elsewhere.
pub(super) fn progress() -> Progress {
    const LENGTH: f32 = 1000.0;
    let style = |template| {
        ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_spinner())
    };
    let (measured, endless) = (
        style("{spinner} {msg} {bar:30} {percent}%"),
        style("{spinner} {msg}"),
    );
    let bar = ProgressBar::new(LENGTH as u64).with_finish(ProgressFinish::AndClear);
    let last = Mutex::new(String::new());
    Progress::new(move |event| match event {
        Event::Step { title, fraction } => {
            let mut last = last.lock().unwrap_or_else(PoisonError::into_inner);
            if *last != title && bar.is_hidden() {
                note(&title);
            } else if *last != title {
                bar.set_message(title.clone());
                bar.enable_steady_tick(Duration::from_millis(100));
            }
            bar.set_style(
                if fraction.is_some() {
                    &measured
                } else {
                    &endless
                }
                .clone(),
            );
            bar.set_position((fraction.unwrap_or_default() * LENGTH) as u64);
            *last = title;
        }
        Event::Output(line) => bar.suspend(|| note(line)),
        // The compiler has printed its own, with the source beside it.
        Event::Problem(found) if found.code != "compiler" => bar.suspend(|| problem(&found)),
        Event::Playing => bar.finish_and_clear(),
        _ => {}
    })
}
