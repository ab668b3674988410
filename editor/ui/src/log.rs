//! The lines that the console shows.

use std::{
    collections::VecDeque,
    fmt::{Debug, Write},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use tracing::{
    Event, Level, Subscriber,
    field::{Field, Visit},
};
use tracing_subscriber::layer::{Context, Layer};

use crate::theme::Tone;

const MOST_KEPT: usize = 10_000;
const LONGEST_LINE: usize = 8_000;

impl Tone {
    pub(crate) fn of(problem: &dunlin_data::Diagnostic) -> Self {
        if problem.is_error() {
            Self::Error
        } else {
            Self::Warning
        }
    }
}

#[derive(Clone)]
pub(crate) struct Line {
    /// Counts every line ever logged, so it still names a line after older ones are dropped.
    pub number: u64,
    pub tone: Tone,
    pub source: String,
    pub text: String,
    pub repeats: usize,
}

#[derive(Default)]
pub(crate) struct Lines {
    pub kept: VecDeque<Line>,
    pub revision: u64,
}

/// The latest messages of the editor and of the running game. Clones share them.
///
/// It is a [`tracing_subscriber::Layer`], which takes in events of level `INFO` and above.
#[derive(Clone, Default)]
pub struct Log(Arc<Mutex<Lines>>);

impl Log {
    /// Adds a line. One that repeats the last is counted instead.
    pub fn push(&self, tone: Tone, source: &str, text: &str) {
        let text = text[..text.floor_char_boundary(LONGEST_LINE)].trim_end();
        let mut lines = self.lines();
        lines.revision += 1;
        if let Some(last) = lines.kept.back_mut()
            && (last.tone, &*last.source, &*last.text) == (tone, source, text)
        {
            last.repeats += 1;
            return;
        }
        if lines.kept.len() == MOST_KEPT {
            lines.kept.pop_front();
        }
        let line = Line {
            number: lines.revision,
            tone,
            source: source.to_owned(),
            text: text.to_owned(),
            repeats: 1,
        };
        lines.kept.push_back(line);
    }

    /// Adds a line that another program printed, without its colours and with the level that it names.
    pub(crate) fn push_printed(&self, source: &str, line: &str) {
        let mut pieces = line.split('\u{1b}');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        text.extend(pieces.filter_map(|piece| Some(piece.split_once(char::is_alphabetic)?.1)));
        let has = |marks: &[&str]| {
            let mut first_words = text.split_whitespace().take(3);
            first_words.any(|word| marks.iter().any(|mark| word.starts_with(mark)))
        };
        let tone = if has(&["ERROR", "error:", "error["]) || text.contains(" panicked at ") {
            Tone::Error
        } else if has(&["WARN", "warning:"]) {
            Tone::Warning
        } else {
            Tone::Info
        };
        if !text.trim().is_empty() {
            self.push(tone, source, without_stamp(&text).unwrap_or(&text));
        }
    }

    pub(crate) fn tell(&self, tone: Tone, text: &str) {
        self.push(tone, "editor", text);
    }

    pub(crate) fn clear(&self) {
        let mut lines = self.lines();
        lines.revision += 1;
        lines.kept.clear();
    }

    /// Nothing may be logged while this is held.
    pub(crate) fn lines(&self) -> MutexGuard<'_, Lines> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A line of Bevy's log without the time and the level before it, which would hide that it repeats.
fn without_stamp(line: &str) -> Option<&str> {
    let (time, rest) = line.split_once(' ')?;
    let (level, words) = rest.trim_start().split_once(' ')?;
    let is_time = time.starts_with(|first: char| first.is_ascii_digit()) && time.ends_with('Z');
    (is_time && ["INFO", "WARN", "ERROR"].contains(&level)).then_some(words)
}

impl<S: Subscriber> Layer<S> for Log {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        let tone = match *event.metadata().level() {
            Level::ERROR => Tone::Error,
            Level::WARN => Tone::Warning,
            Level::INFO => Tone::Info,
            _ => return,
        };
        let mut words = Words {
            target: event.metadata().target().to_owned(),
            text: String::new(),
        };
        event.record(&mut words);
        let source = match words.target.split("::").next().unwrap_or_default() {
            ours if ours.starts_with("dunlin") => "editor",
            other => other,
        };
        self.push(tone, source, &words.text);
    }
}

struct Words {
    target: String,
    text: String,
}

impl Visit for Words {
    fn record_str(&mut self, field: &Field, value: &str) {
        // Events from the `log` crate carry their origin in fields.
        if field.name() == "log.target" {
            value.clone_into(&mut self.target);
        } else {
            self.record_debug(field, &format_args!("{value}"));
        }
    }

    fn record_debug(&mut self, field: &Field, value: &dyn Debug) {
        match field.name() {
            "message" => self.text.insert_str(0, &format!("{value:?}")),
            name if name.starts_with("log.") => {}
            name => write!(self.text, " {name}={value:?}").unwrap_or_default(),
        }
    }
}
