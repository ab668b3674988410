//! An X server of our own, whose screen is watched for a window's first picture.

use std::{
    collections::HashSet,
    fs::File,
    io::{BufRead, BufReader, Read, Seek, SeekFrom},
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use tempfile::TempDir;

use crate::Result;

/// A process that ends with its owner.
pub struct Owned(pub Child);

impl Drop for Owned {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

pub struct Display {
    server: Owned,
    name: String,
    folder: TempDir,
}

/// Asks until the answer is yes. It fails if `process` ends first.
pub fn wait_until(
    what: &str,
    process: &mut Owned,
    mut done: impl FnMut() -> Result<bool>,
) -> Result {
    let start = Instant::now();
    while !done()? {
        if let Some(status) = process.0.try_wait()? {
            return Err(format!("the process ended with {status} before {what}").into());
        }
        if start.elapsed() > Duration::from_secs(60) {
            return Err(format!("a minute passed without {what}").into());
        }
        thread::sleep(Duration::from_millis(4));
    }
    Ok(())
}

impl Display {
    pub fn start() -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let server = Command::new("Xvfb")
            .args("-displayfd 1 -nolisten tcp -noreset -nocursor -screen 0 1280x720x24".split(' '))
            .arg("-fbdir")
            .arg(folder.path())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn();
        let missing = |error| format!("its rows need Xvfb, which does not start: {error}");
        let (mut server, mut number) = (Owned(server.map_err(missing)?), String::new());
        let output = server.0.stdout.take().ok_or("Xvfb has no output")?;
        if BufReader::new(output).read_line(&mut number)? == 0 {
            return Err("Xvfb named no display".into());
        }
        Ok(Self {
            server,
            name: format!(":{}", number.trim()),
            folder,
        })
    }

    /// Starts a command whose windows show here.
    pub fn show(&self, command: &mut Command) -> Result<Owned> {
        command
            .env("DISPLAY", &self.name)
            .env_remove("WAYLAND_DISPLAY")
            .env("WINIT_X11_SCALE_FACTOR", "1")
            .stderr(Stdio::null());
        Ok(Owned(command.spawn()?))
    }

    /// Waits until the last window has gone.
    pub fn await_blank(&mut self) -> Result {
        let screen = self.folder.path().join("Xvfb_screen0");
        let is_blank = || Ok(!has_picture(File::open(&screen)?)?);
        wait_until("a blank screen", &mut self.server, is_blank)
    }

    /// Waits until `process` has drawn more than a background.
    pub fn await_picture(&self, process: &mut Owned) -> Result {
        let screen = self.folder.path().join("Xvfb_screen0");
        wait_until("a first picture", process, || {
            has_picture(File::open(&screen)?)
        })
    }
}

/// Whether some sampled pixels of an XWD file have three colours between them.
fn has_picture(mut screen: File) -> Result<bool> {
    let mut header = [0; 80];
    screen.read_exact(&mut header)?;
    let field = |at: usize| u64::from(u32::from_be_bytes(header.as_chunks().0[at]));
    let (start, stride, height) = (field(0) + field(19) * 12, field(12), field(5));
    let (mut row, mut colours) = (vec![0; stride as usize], HashSet::new());
    for y in (0..height).step_by(16) {
        screen.seek(SeekFrom::Start(start + y * stride))?;
        screen.read_exact(&mut row)?;
        let mut last = None;
        let pixels = row.as_chunks::<4>().0.iter().step_by(8);
        let pixels = pixels.map(|[blue, green, red, _]| [*red, *green, *blue]);
        colours.extend(pixels.filter(|pixel| last.replace(*pixel) != Some(*pixel)));
    }
    Ok(colours.len() >= 3)
}

impl Drop for Display {
    fn drop(&mut self) {
        // Asked to end, it removes its socket. Killed, it would leave that behind.
        let asked = Command::new("kill")
            .arg(self.server.0.id().to_string())
            .status();
        if asked.is_ok_and(|status| status.success()) {
            self.server.0.wait().ok();
        }
    }
}
