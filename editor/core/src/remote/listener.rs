//! The editor's end of the channel.

use std::{
    fs,
    io::{self, BufReader, Write},
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, Receiver, Sender},
    },
    thread,
    time::{Duration, Instant},
};

use interprocess::local_socket::{ListenerOptions, Stream, prelude::*};
use tempfile::TempDir;

use super::{Connection, address_file, name};
use crate::{
    Result, Session, disk,
    extensions::{diagnostic, on_crash},
    protocol::{self, Request},
};

const FRAME: Duration = Duration::from_millis(16);
/// How long a client's thread has to write a reply before the process ends.
const LAST_REPLY: Duration = Duration::from_millis(200);

/// A request, and where its reply goes.
type Pending = (Result<Request>, Sender<String>);

/// Takes requests for one project for as long as it lives.
pub struct Listener {
    pending: Receiver<Pending>,
    address: String,
    address_file: PathBuf,
    closed: Arc<AtomicBool>,
    _folder: TempDir,
}

impl Listener {
    /// Opens the channel. `wake` is called, on another thread, whenever a request is waiting.
    pub fn open(
        home: &Path,
        project: &Path,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Result<Self> {
        let address_file = address_file(home, project);
        let failed =
            |error: io::Error| disk::io_error("listen for scripts through", &address_file, &error);
        if Connection::find(home, project).is_some() {
            return Err(failed(io::Error::other(
                "another editor has this project open",
            )));
        }
        let (folder, address) = private_address().map_err(failed)?;
        let socket =
            name(&address).and_then(|name| ListenerOptions::new().name(name).create_sync());
        let socket = socket.map_err(failed)?;
        disk::write(&address_file, address.as_bytes())?;

        let (queue, pending) = mpsc::channel();
        let (wake, closed) = (Arc::new(wake), Arc::new(AtomicBool::new(false)));
        let is_closed = closed.clone();
        thread::spawn(move || {
            let streams = socket
                .incoming()
                .take_while(|_| !is_closed.load(Ordering::Relaxed));
            for stream in streams.map_while(io::Result::ok) {
                let (queue, wake) = (queue.clone(), wake.clone());
                thread::spawn(move || converse(&stream, &queue, &*wake));
            }
        });
        Ok(Self {
            pending,
            address,
            address_file,
            closed,
            _folder: folder,
        })
    }

    /// Runs the requests that are waiting, for about one frame, and returns how many those were.
    ///
    /// During a drag requests wait, because they would join its undo step.
    pub fn serve(&self, session: &mut Session) -> usize {
        let (start, mut served) = (Instant::now(), 0);
        while !session.in_gesture() && start.elapsed() < FRAME {
            // A script sends its next request at once, and should not wait a frame for each.
            let patience = if served == 0 {
                Duration::ZERO
            } else {
                FRAME / 8
            };
            let Ok((request, reply)) = self.pending.recv_timeout(patience) else {
                break;
            };
            let client = reply.clone();
            let _crash = on_crash(move |crash| {
                let _ = client.send(protocol::reply(Err(diagnostic(crash.clone()))));
                thread::sleep(LAST_REPLY);
            });
            let outcome = request.and_then(|request| request.run(session));
            // A client that has gone needs no reply.
            let _ = reply.send(protocol::reply(outcome));
            served += 1;
        }
        served
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.closed.store(true, Ordering::Relaxed);
        // A client passes over an address that is left behind, and one last connection ends the thread.
        let _ = fs::remove_file(&self.address_file);
        let _ = name(&self.address).and_then(Stream::connect);
    }
}

/// Answers one client until either side closes.
fn converse(mut stream: &Stream, queue: &Sender<Pending>, wake: &dyn Fn()) -> Option<()> {
    let (mut input, mut line) = (BufReader::new(stream), Vec::new());
    while protocol::read_line(&mut input, &mut line).ok()? {
        let (reply, answer) = mpsc::channel();
        queue.send((Request::parse(&line), reply)).ok()?;
        wake();
        stream
            .write_all((answer.recv().ok()? + "\n").as_bytes())
            .ok()?;
    }
    Some(())
}

/// A new folder that only the user can enter, and an address that it guards.
#[cfg(unix)]
fn private_address() -> io::Result<(TempDir, String)> {
    use std::os::unix::fs::PermissionsExt;

    // A socket's path holds about 100 bytes, which rules out the project's folder and some others.
    let short =
        |folder: &PathBuf| folder.to_str().is_some_and(|text| text.len() < 72) && folder.is_dir();
    let parent = [dirs::runtime_dir(), Some(std::env::temp_dir())]
        .into_iter()
        .flatten()
        .find(short);
    let folder = tempfile::Builder::new()
        .prefix("dunlin-")
        .permissions(fs::Permissions::from_mode(0o700))
        .tempdir_in(parent.unwrap_or("/tmp".into()))?;
    let address = folder.path().join("editor").to_string_lossy().into_owned();
    Ok((folder, address))
}

/// A pipe's name. By default only the user who made a pipe, and administrators, can write to it.
#[cfg(not(unix))]
fn private_address() -> io::Result<(TempDir, String)> {
    Ok((
        TempDir::new()?,
        format!(r"\\.\pipe\dunlin-{:032x}", fastrand::u128(..)),
    ))
}
