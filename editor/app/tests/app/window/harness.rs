//! The real binary on an X server of its own.
//!
//! Input is sent with xdotool. Widgets are found by their accessible labels, which the editor lists in the
//! file that `DUNLIN_PROBE` names. Every action returns once the editor has taken it in and is idle again.

use std::{
    fs::{self, File},
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Child, Command, ExitStatus, Stdio},
    sync::{Mutex, MutexGuard, PoisonError},
    thread,
    time::{Duration, Instant},
};

use egui::{Pos2, Rect, Vec2, pos2};
use serde_json::Value as Json;
use tempfile::TempDir;
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt};

use super::picture::Picture;

/// Long enough for software rendering on a busy machine. Nothing waits this long unless it fails.
pub const PATIENCE: Duration = Duration::from_secs(240);

/// A process that ends with its owner.
pub struct Owned(pub Child);

impl Drop for Owned {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

/// An X server. Only one runs at a time, since software rendering takes every core.
pub struct Display {
    server: Child,
    name: String,
    folder: TempDir,
    _turn: MutexGuard<'static, ()>,
}

impl Display {
    pub fn start() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let folder = tempfile::tempdir().expect("a temporary folder");
        let mut server = Command::new("Xvfb")
            .args([
                "-displayfd",
                "1",
                "-nolisten",
                "tcp",
                "-noreset",
                "-nocursor",
                "-screen",
                "0",
                "1920x1080x24",
                "-fbdir",
            ])
            .arg(folder.path())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .expect("Xvfb starts; scripts/test installs it");
        let mut number = String::new();
        let output = server.stdout.take().expect("its output is piped");
        BufReader::new(output)
            .read_line(&mut number)
            .expect("Xvfb names its display");
        Self {
            server,
            name: format!(":{}", number.trim()),
            folder,
            _turn: turn,
        }
    }

    /// A command that shows its windows here, and keeps out of the user's own folders.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .env("DISPLAY", &self.name)
            .env_remove("WAYLAND_DISPLAY")
            .env("WINIT_X11_SCALE_FACTOR", "1");
        command.env("DUNLIN_HOME", self.file("home"));
        command
    }

    /// The width and height of the icon of the window that has the keyboard, as a task bar would ask for them.
    pub fn icon_size(&self) -> Vec<u32> {
        let (server, _) = x11rb::connect(Some(&self.name)).unwrap();
        let window = server.get_input_focus().unwrap().reply().unwrap().focus;
        let name = server
            .intern_atom(false, b"_NET_WM_ICON")
            .unwrap()
            .reply()
            .unwrap()
            .atom;
        let asked = server.get_property(false, window, name, AtomEnum::CARDINAL, 0, 2);
        let icon = asked.unwrap().reply().unwrap();
        icon.value32().into_iter().flatten().collect()
    }

    pub fn picture(&self) -> Picture {
        Picture::from_xwd(&fs::read(self.file("Xvfb_screen0")).expect("the screen is read"))
    }

    /// A path for a file that lasts as long as the server.
    pub fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        // Asked to end, it removes its socket. Killed, it would leave that behind.
        if Command::new("kill")
            .arg(self.server.id().to_string())
            .status()
            .is_err()
        {
            self.server.kill().ok();
        }
        self.server.wait().ok();
    }
}

/// The editor's window, 1280 by 720 at the corner of its screen.
pub struct Window {
    editor: Owned,
    pub display: Display,
    pauses: u64,
    /// What the probe last said.
    state: Json,
}

impl Window {
    /// Opens the editor on a project.
    pub fn open(project: &Path) -> Self {
        Self::start(env!("CARGO_BIN_EXE_dunlin"), |command| command.arg(project))
    }

    /// Starts an editor with whatever `arrange` adds to its command.
    pub fn start(
        program: impl AsRef<Path>,
        arrange: impl FnOnce(&mut Command) -> &mut Command,
    ) -> Self {
        let display = Display::start();
        let mut command = display.command(program);
        command.env("DUNLIN_PROBE", display.file("probe.json"));
        command.stderr(File::create(display.file("log.txt")).expect("the log is made"));
        let editor = Owned(arrange(&mut command).spawn().expect("the editor starts"));
        let mut window = Self {
            editor,
            display,
            pauses: 0,
            state: Json::Null,
        };
        window.wait_until("the first frame", |window| {
            (window.state["frame"] != Json::Null).then_some(())
        });
        // With no window manager, nothing else gives it the keyboard.
        window.send(&[
            "search",
            "--sync",
            "--onlyvisible",
            "--class",
            "dunlin",
            "windowfocus",
            "--sync",
        ]);
        window.settle();
        window
    }

    /// Runs xdotool, and does not wait for the editor.
    pub fn send(&self, arguments: &[&str]) {
        let status = self.display.command("xdotool").args(arguments).status();
        assert!(
            status.is_ok_and(|status| status.success()),
            "xdotool {arguments:?} fails; scripts/test installs it"
        );
    }

    /// Runs xdotool with these words, and waits for their effect.
    pub fn act(&mut self, words: &str) {
        self.send(&words.split(' ').collect::<Vec<_>>());
        self.settle();
    }

    /// As [`Self::act`] while the editor is held up, so that it finds all of the input waiting.
    pub fn act_during_a_stall(&mut self, words: &str) {
        let signal = |name: &str| {
            let sent = Command::new("kill")
                .args([name, &self.editor.0.id().to_string()])
                .status();
            assert!(sent.unwrap().success());
        };
        signal("-STOP");
        self.send(&words.split(' ').collect::<Vec<_>>());
        signal("-CONT");
        self.settle();
    }

    /// Waits until all input so far has been taken in, and the picture is final.
    pub fn settle(&mut self) {
        self.send(&["key", "Pause"]);
        self.pauses += 1;
        self.wait_until("the editor to be idle", |window| {
            (window.state["pauses"] == window.pauses && window.state["idle"] == true).then_some(())
        });
    }

    /// Waits until `check` gives something. If it never does, the test fails with a screenshot and the log.
    #[track_caller]
    pub fn wait_until<T>(&mut self, what: &str, mut check: impl FnMut(&Self) -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            if let Ok(text) = fs::read(self.display.file("probe.json")) {
                self.state = serde_json::from_slice(&text).expect("the probe is JSON");
            }
            if let Some(found) = check(self) {
                return found;
            }
            let ended = self
                .editor
                .0
                .try_wait()
                .expect("the editor can be waited for");
            assert!(
                ended.is_none(),
                "the editor ended with {ended:?} while waiting for {what}"
            );
            assert!(start.elapsed() < PATIENCE, "waited in vain for {what}");
            thread::sleep(Duration::from_millis(20));
        }
    }

    /// Waits for the editor to end.
    pub fn exit_status(&mut self) -> ExitStatus {
        let start = Instant::now();
        loop {
            if let Some(status) = self
                .editor
                .0
                .try_wait()
                .expect("the editor can be waited for")
            {
                return status;
            }
            assert!(start.elapsed() < PATIENCE, "the editor does not end");
            thread::sleep(Duration::from_millis(20));
        }
    }

    fn widgets(&self) -> impl Iterator<Item = &Json> {
        self.state["widgets"].as_array().into_iter().flatten()
    }

    /// Every label on the screen.
    pub fn labels(&self) -> Vec<&str> {
        self.widgets()
            .filter_map(|widget| widget["label"].as_str())
            .collect()
    }

    /// Where the widgets with this label are, in reading order.
    pub fn find_all(&self, label: &str) -> Vec<Rect> {
        let edge =
            |widget: &Json, at: usize| widget["rect"][at].as_f64().unwrap_or_default() as f32;
        let rect = |widget: &Json| {
            Rect::from_min_max(
                pos2(edge(widget, 0), edge(widget, 1)),
                pos2(edge(widget, 2), edge(widget, 3)),
            )
        };
        let mut found: Vec<Rect> = self
            .widgets()
            .filter(|widget| widget["label"] == label)
            .map(rect)
            .collect();
        found.sort_by_key(|rect| (rect.top() as i32, rect.left() as i32));
        found
    }

    /// Where the first widget with this label is.
    #[track_caller]
    pub fn find(&self, label: &str) -> Rect {
        let found = self.find_all(label).first().copied();
        found.unwrap_or_else(|| panic!("nothing is called {label:?} among {:?}", self.labels()))
    }

    /// The value that the widget with this label shows.
    pub fn value(&self, label: &str) -> Option<&str> {
        self.widgets().find(|widget| widget["label"] == label)?["value"].as_str()
    }

    /// What the editor has written to standard error.
    pub fn log(&self) -> String {
        fs::read_to_string(self.display.file("log.txt")).unwrap_or_default()
    }

    pub fn picture(&self) -> Picture {
        self.display.picture()
    }

    /// Waits until the scene shows something of this colour that `expected` accepts, and gives its rectangle.
    #[track_caller]
    pub fn see(&mut self, color: [u8; 3], expected: impl Fn(Rect) -> bool) -> Rect {
        self.wait_until(&format!("the colour {color:?} in its place"), |window| {
            window
                .picture()
                .find(window.find("Scene"), color)
                .filter(|rect| expected(*rect))
        })
    }

    pub fn resize(&mut self, width: u32, height: u32) {
        self.act(&format!(
            "getwindowfocus windowsize --sync {width} {height}"
        ));
    }

    pub fn move_to(&mut self, at: Pos2) {
        self.act(&motion(at));
    }

    pub fn click_at(&mut self, at: Pos2) {
        self.act(&format!("{} click 1", motion(at)));
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        self.click_at(self.find(label).center());
    }

    /// Presses at `from` and moves by `by`, leaving the button down.
    pub fn grab(&mut self, from: Pos2, by: Vec2) {
        let from = from.round();
        self.act(&format!(
            "{} mousedown 1 {}",
            motion(from),
            motion(from + by / 2.0)
        ));
        self.move_to(from + by);
    }

    pub fn release(&mut self) {
        self.act("mouseup 1");
    }

    pub fn drag(&mut self, from: Pos2, by: Vec2) {
        self.grab(from, by);
        self.release();
    }

    /// Presses keys as xdotool names them, such as `ctrl+s` or `w Escape`.
    pub fn keys(&mut self, keys: &str) {
        self.act(&format!("key {keys}"));
    }

    pub fn write(&mut self, text: &str) {
        self.send(&["type", "--", text]);
        self.settle();
    }

    /// Runs an action by its title, through the palette.
    pub fn run(&mut self, title: &str) {
        self.keys("ctrl+p");
        self.write(title);
        self.keys("Return");
    }

    /// Saves the screen in Cargo's folder for tests' files, and says where.
    pub fn screenshot(&self, name: &str) {
        let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.png"));
        if fs::create_dir_all(env!("CARGO_TARGET_TMPDIR")).is_ok()
            && self.picture().0.save(&file).is_ok()
        {
            eprintln!("the screen is in {}", file.display());
        }
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        if thread::panicking() {
            self.screenshot(
                &thread::current()
                    .name()
                    .unwrap_or("window")
                    .replace("::", "-"),
            );
            eprintln!("the editor's log:\n{}", self.log());
        }
    }
}

fn motion(at: Pos2) -> String {
    format!("mousemove {} {}", at.x.round(), at.y.round())
}
