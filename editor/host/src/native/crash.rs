//! Says which extension has brought the process down, before the process ends.
//!
//! A signal handler may do next to nothing. So it only wakes a thread that waits for this, and
//! that thread tells the user and any client.

use std::sync::{
    Arc, Mutex, MutexGuard, PoisonError,
    atomic::{AtomicBool, Ordering},
};

use crate::Error;

type Listener = Arc<dyn Fn(&Error) + Send + Sync>;

static LISTENERS: Mutex<Vec<Listener>> = Mutex::new(Vec::new());
/// The id of the extension whose code ran last.
static SUSPECT: Mutex<String> = Mutex::new(String::new());
/// Whether that code is still running. A signal handler can read this, and cannot take a lock.
static INSIDE: AtomicBool = AtomicBool::new(false);

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Keeps a listener of [`on_crash`] for as long as it lives.
#[must_use = "the listener is removed when this is dropped"]
pub struct CrashListener(Listener);

/// Has `tell` called, on another thread, if an extension crashes. The process then exits with status 1.
pub fn on_crash(tell: impl Fn(&Error) + Send + Sync + 'static) -> CrashListener {
    let listener: Listener = Arc::new(tell);
    lock(&LISTENERS).push(listener.clone());
    CrashListener(listener)
}

impl Drop for CrashListener {
    fn drop(&mut self) {
        lock(&LISTENERS).retain(|other| !Arc::ptr_eq(other, &self.0));
    }
}

/// Notes the extension whose code runs next, or that none does.
pub(super) fn suspect(id: Option<&str>) {
    if let Some(id) = id {
        #[cfg(unix)]
        signals::install();
        id.clone_into(&mut lock(&SUSPECT));
    }
    INSIDE.store(id.is_some(), Ordering::SeqCst);
}

#[cfg(unix)]
mod signals {
    use std::{
        ffi::{c_int, c_void},
        io::{self, PipeWriter, Read, Write},
        process,
        sync::{Once, OnceLock, atomic::Ordering},
        thread,
    };

    use nix::{
        libc,
        sys::signal::{SaFlags, SigAction, SigHandler, SigSet, Signal, raise, sigaction},
    };

    use super::{INSIDE, LISTENERS, SUSPECT, lock};
    use crate::Error;

    const FATAL: [Signal; 6] = [
        Signal::SIGABRT,
        Signal::SIGBUS,
        Signal::SIGFPE,
        Signal::SIGILL,
        Signal::SIGSEGV,
        Signal::SIGTRAP,
    ];
    /// Stands in the place of a signal's number when an extension calls `exit`.
    const EXIT: u8 = 0;
    /// How long the report may take. The crashed thread may hold a lock that it needs.
    const REPORT_SECONDS: u32 = 5;

    /// The pipe that wakes the reporting thread, and the process that the thread is in.
    static REPORTER: OnceLock<(PipeWriter, u32)> = OnceLock::new();
    static REPLACED: OnceLock<Vec<(Signal, SigAction)>> = OnceLock::new();

    pub(super) fn install() {
        static ONCE: Once = Once::new();
        ONCE.call_once(|| {
            if let Err(error) = try_install() {
                tracing::warn!(
                    "a crash in an extension will be named only at the next start: {error}"
                );
            }
        });
    }

    fn try_install() -> io::Result<()> {
        let (mut woken, wake) = io::pipe()?;
        thread::Builder::new()
            .name("crash reporter".into())
            .spawn(move || {
                let mut cause = [0];
                if woken.read_exact(&mut cause).is_ok() {
                    report(cause[0]);
                }
            })?;
        REPORTER.get_or_init(|| (wake, process::id()));
        // After a stack overflow, only the signal stack has room for a handler.
        let flags = SaFlags::SA_ONSTACK | SaFlags::SA_SIGINFO;
        let action = SigAction::new(SigHandler::SigAction(on_signal), flags, SigSet::empty());
        // SAFETY: the handler calls only functions that are safe in one.
        let replace = |signal| Some((signal, unsafe { sigaction(signal, &action) }.ok()?));
        REPLACED.get_or_init(|| FATAL.into_iter().filter_map(replace).collect());
        // SAFETY: the function takes nothing, and lasts as long as the process.
        unsafe { libc::atexit(on_exit) };
        Ok(())
    }

    extern "C" fn on_exit() {
        end_if_inside(EXIT);
    }

    extern "C" fn on_signal(number: c_int, info: *mut libc::siginfo_t, _: *mut c_void) {
        end_if_inside(number as u8);
        // It is no extension's doing, so it goes to the handler that was there before.
        let mut replaced = REPLACED.get().into_iter().flatten();
        let Some((signal, before)) = replaced.find(|(signal, _)| *signal as c_int == number) else {
            return;
        };
        // SAFETY: the action is one that the system gave, and `info` comes with `SA_SIGINFO`.
        let was_sent = unsafe { sigaction(*signal, before).is_ok() && (*info).si_code <= 0 };
        // A fault happens again when this returns. A signal that was sent does not, nor does a trap.
        if was_sent || *signal == Signal::SIGTRAP {
            raise(*signal).ok();
        }
    }

    /// Returns only if no extension's code is running.
    fn end_if_inside(cause: u8) {
        // A child that an extension has forked has the handlers too, and no reporting thread.
        let Some((wake, _)) = REPORTER.get().filter(|(_, id)| *id == process::id()) else {
            return;
        };
        if INSIDE.load(Ordering::SeqCst) && Write::write_all(&mut &*wake, &[cause]).is_ok() {
            // SAFETY: both take only a number, and are safe in a signal handler.
            unsafe {
                for _ in 0..REPORT_SECONDS {
                    libc::sleep(1);
                }
                libc::_exit(1);
            }
        }
    }

    fn report(cause: u8) -> ! {
        let how = match Signal::try_from(c_int::from(cause)) {
            Ok(signal) => format!("with {signal}"),
            Err(_) => "by calling exit".to_owned(),
        };
        let message = format!(
            "the extension {} crashed {how}, and Dunlin has to end; unsaved edits can be recovered",
            lock(&SUSPECT)
        );
        writeln!(io::stderr(), "error: {message}").ok();
        let error = Error::new("extension_crashed", message);
        lock(&LISTENERS).iter().for_each(|tell| tell(&error));
        // SAFETY: it takes only a number. Exit handlers would run on whatever the crash has left.
        unsafe { libc::_exit(1) }
    }
}
