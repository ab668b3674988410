//! Actions as text: each line is a number of frames, and what is held during them.
//!
//! ```text
//! 10            # wait
//! 1 @start      # click the button with this id
//! 90 right
//! 12 jump right=0.5
//! ```

use std::{
    collections::{BTreeMap, VecDeque},
    fmt,
    fs::File,
    io::{self, Seek, SeekFrom, Write},
    path::Path,
};

use bevy::prelude::*;
use dunlin_data::{
    Diagnostic, Position, text,
    wording::{did_you_mean, quoted},
};

use super::Actions;

/// What is held in one frame, and the ids of the buttons that are clicked in it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Frame {
    pub values: BTreeMap<String, f32>,
    pub clicks: Vec<String>,
}

impl Frame {
    fn add(&mut self, word: &str, actions: &Actions) -> Result<(), String> {
        if let Some(id) = word.strip_prefix('@') {
            self.clicks.push(id.to_owned());
            return Ok(());
        }
        let (name, amount) = word.split_once('=').unwrap_or((word, "1"));
        if !actions.names().any(|known| known == name) {
            return Err(format!(
                "no action is called {}{}",
                quoted(name),
                did_you_mean(name, actions.names())
            ));
        }
        let value = amount
            .parse()
            .ok()
            .filter(|value| (0.0..=1.0).contains(value));
        let value = value
            .ok_or_else(|| format!("{name} takes a number from 0 to 1, not {}", quoted(amount)))?;
        self.values.insert(name.to_owned(), value);
        Ok(())
    }
}

impl fmt::Display for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, value) in &self.values {
            write!(f, " {name}")?;
            if *value < 1.0 {
                write!(f, "={value}")?;
            }
        }
        self.clicks.iter().try_for_each(|id| write!(f, " @{id}"))
    }
}

/// Insert this to have [`Actions`] follow a recording. The devices take over at its end.
#[derive(Resource, Clone, Debug)]
pub struct Replay(VecDeque<(u64, Frame)>);

impl Replay {
    /// Reads a recording, which may name only these actions.
    pub fn read(bytes: &[u8], actions: &Actions) -> Result<Self, Diagnostic> {
        let mut lines = VecDeque::new();
        let all = text::decode(bytes)?;
        for (text, line) in all.lines().flat_map(|it| it.split('\r')).zip(1..) {
            let wrong = |cause: String| {
                Diagnostic::error("bad_recording", cause).at(Position { line, column: 1 })
            };
            let mut words = text
                .split('#')
                .next()
                .unwrap_or_default()
                .split_whitespace();
            let Some(count) = words.next() else { continue };
            let count: u64 = count.parse().map_err(|_| {
                wrong(format!(
                    "a line starts with a number of frames, not {}",
                    quoted(count)
                ))
            })?;
            let mut frame = Frame::default();
            words
                .try_for_each(|word| frame.add(word, actions))
                .map_err(wrong)?;
            lines.extend((count > 0).then_some((count, frame)));
        }
        Ok(Self(lines))
    }

    /// How many frames are still to come.
    pub fn frames_left(&self) -> u64 {
        self.0
            .iter()
            .fold(0, |sum, (count, _)| sum.saturating_add(*count))
    }

    pub(super) fn advance(&mut self) -> Option<Frame> {
        let (count, frame) = self.0.front_mut()?;
        *count -= 1;
        // A click happens once, however long its line lasts.
        let now = Frame {
            values: frame.values.clone(),
            clicks: std::mem::take(&mut frame.clicks),
        };
        self.0.pop_front_if(|(count, _)| *count == 0);
        Some(now)
    }
}

/// Insert this to record [`Actions`]. The file is complete after every frame, so a crash loses nothing.
#[derive(Resource, Debug)]
pub struct Recorder {
    file: File,
    /// Where the last line starts, with what it says.
    last: Option<(u64, u64, Frame)>,
}

impl Recorder {
    /// Starts a recording, in place of any file of that name.
    pub fn create(path: &Path) -> io::Result<Self> {
        let mut file = File::create(path)?;
        file.write_all(
            b"# Each line is a number of frames, and the actions that are held during them.\n",
        )?;
        Ok(Self { file, last: None })
    }

    pub(super) fn add(&mut self, frame: Frame) -> io::Result<()> {
        let (start, count) = match self.last.take() {
            Some((start, count, last)) if last == frame && frame.clicks.is_empty() => {
                (self.file.seek(SeekFrom::Start(start))?, count + 1)
            }
            _ => (self.file.stream_position()?, 1),
        };
        self.file
            .write_all(format!("{count}{frame}\n").as_bytes())?;
        self.last = Some((start, count, frame));
        Ok(())
    }
}
