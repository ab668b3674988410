//! Child processes that are read line by line, and never left behind.

use std::{
    io::{self, BufRead, BufReader, Read},
    process::{Child, ChildStdin, Command, ExitStatus, Stdio},
    sync::mpsc::{self, RecvTimeoutError, SyncSender},
    thread,
    time::{Duration, Instant},
};

use dunlin_data::Diagnostic;

use crate::{Result, job::Progress};

/// How often a cancellation is looked for.
const TICK: Duration = Duration::from_millis(10);
/// How long a child that has been asked to end has to do so.
const GRACE: Duration = Duration::from_millis(1500);
/// A longer line is passed on in pieces.
const LINE_BYTES: u64 = 128 << 20;

/// One line of a child's output, without its line end.
pub(crate) enum Line {
    Out(String),
    Err(String),
}

/// A running child. Dropping it ends the child.
pub(crate) struct Process<'a> {
    child: Child,
    name: String,
    progress: &'a Progress,
    ask_to_end: Option<Box<dyn FnOnce()>>,
}

/// What a finished child printed.
pub(crate) struct Captured {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

impl Captured {
    /// The end of what it said on standard error, on one line.
    pub(crate) fn last_words(&self) -> String {
        let said = |line: &&str| !line.is_empty() && !line.starts_with("note: run with");
        let lines: Vec<_> = self.stderr.lines().map(str::trim).filter(said).collect();
        let from = lines
            .iter()
            .position(|line| line.starts_with("error") || line.contains("panicked at"));
        let lines = lines
            .iter()
            .skip(from.unwrap_or(lines.len().saturating_sub(3)))
            .take(8);
        let words = lines.copied().collect::<Vec<_>>().join(" ");
        match words.strip_prefix("error: ").unwrap_or(&words) {
            "" => self.status.to_string(),
            words => words.to_owned(),
        }
    }
}

impl<'a> Process<'a> {
    /// Starts a command whose streams are set.
    pub(crate) fn start(command: &mut Command, progress: &'a Progress) -> Result<Self> {
        progress.go_on()?;
        // A group of its own lets a cancellation reach the compilers that cargo starts. In the
        // foreground the child stays in ours, where the terminal's Ctrl+C does the same.
        #[cfg(unix)]
        if progress.in_background() {
            std::os::unix::process::CommandExt::process_group(command, 0);
        }
        let name = command.get_program().display().to_string();
        let mut child = command.spawn();
        // A file that was just written is busy while another thread's child still holds it open.
        for _ in 0..100 {
            if child
                .as_ref()
                .is_err_and(|error| error.kind() == io::ErrorKind::ExecutableFileBusy)
            {
                thread::sleep(TICK);
                child = command.spawn();
            }
        }
        let child = child.map_err(|error| {
            let code = if error.kind() == io::ErrorKind::NotFound {
                "not_found"
            } else {
                "io"
            };
            Diagnostic::error(code, format!("cannot start {name}: {error}"))
        })?;
        Ok(Self {
            child,
            name,
            progress,
            ask_to_end: None,
        })
    }

    pub(crate) fn id(&self) -> u32 {
        self.child.id()
    }

    pub(crate) fn take_input(&mut self) -> Option<ChildStdin> {
        self.child.stdin.take()
    }

    /// Has a cancellation ask the child to end, and give it a moment before it is killed.
    pub(crate) fn on_cancel(&mut self, ask_to_end: impl FnOnce() + 'static) {
        self.ask_to_end = Some(Box::new(ask_to_end));
    }

    /// Waits for the end, passing on each line of the streams that are pipes.
    pub(crate) fn wait(
        mut self,
        limit: Option<Duration>,
        mut on_line: impl FnMut(Line),
    ) -> Result<ExitStatus> {
        let (send, lines) = mpsc::sync_channel(1024);
        forward(self.child.stdout.take(), send.clone(), Line::Out);
        forward(self.child.stderr.take(), send, Line::Err);
        let (started, mut ended) = (Instant::now(), None);
        let mut asked: Option<Instant> = None;
        loop {
            if let Err(cancelled) = self.progress.go_on() {
                if let Some(ask_to_end) = self.ask_to_end.take() {
                    ask_to_end();
                    asked = Some(Instant::now());
                }
                if asked.is_none_or(|asked| asked.elapsed() > GRACE) {
                    return Err(cancelled);
                }
            }
            let line = lines.recv_timeout(TICK);
            let (quiet, closed) = (
                line.is_err(),
                matches!(line, Err(RecvTimeoutError::Disconnected)),
            );
            line.into_iter().for_each(&mut on_line);
            let status = self.child.try_wait().map_err(|error| {
                Diagnostic::error("io", format!("cannot wait for {}: {error}", self.name))
            })?;
            match (status, limit) {
                // A grandchild may keep the pipes open for ever.
                (Some(status), _)
                    if closed
                        || quiet
                            && ended.get_or_insert_with(Instant::now).elapsed() > 200 * TICK =>
                {
                    return Ok(status);
                }
                (None, Some(limit)) if started.elapsed() > limit => {
                    let message = format!(
                        "{} did not finish within {} seconds",
                        self.name,
                        limit.as_secs()
                    );
                    return Err(Diagnostic::error("timed_out", message));
                }
                (None, _) if closed => thread::sleep(TICK),
                _ => {}
            }
        }
    }
}

impl Drop for Process<'_> {
    fn drop(&mut self) {
        if !matches!(self.child.try_wait(), Ok(None)) {
            return;
        }
        #[cfg(unix)]
        if self.progress.in_background() {
            use rustix::process::{Pid, Signal, kill_process_group};
            kill_process_group(Pid::from_child(&self.child), Signal::KILL).ok();
        }
        if let Err(error) = self.child.kill().and_then(|()| self.child.wait()) {
            tracing::warn!("cannot stop {}: {error}", self.name);
        }
    }
}

/// Gives a command no input, and pipes for its output.
pub(crate) fn piped(command: &mut Command) -> &mut Command {
    command
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .env("NO_COLOR", "1")
}

/// Runs a command to its end.
pub(crate) fn capture(
    command: &mut Command,
    limit: Option<Duration>,
    progress: &Progress,
) -> Result<Captured> {
    let (mut stdout, mut stderr) = (String::new(), String::new());
    let status = Process::start(piped(command), progress)?.wait(limit, |line| match line {
        Line::Out(line) => stdout.extend([line.as_str(), "\n"]),
        Line::Err(line) => stderr.extend([line.as_str(), "\n"]),
    })?;
    Ok(Captured {
        status,
        stdout,
        stderr,
    })
}

fn forward(
    pipe: Option<impl Read + Send + 'static>,
    to: SyncSender<Line>,
    wrap: fn(String) -> Line,
) {
    let Some(pipe) = pipe else { return };
    thread::spawn(move || {
        let (mut pipe, mut line) = (BufReader::new(pipe), Vec::new());
        while pipe
            .by_ref()
            .take(LINE_BYTES)
            .read_until(b'\n', &mut line)
            .is_ok_and(|length| length > 0)
        {
            let text = String::from_utf8_lossy(&line)
                .trim_end_matches(['\r', '\n'])
                .to_owned();
            if to.send(wrap(text)).is_err() {
                return;
            }
            line.clear();
        }
    });
}
