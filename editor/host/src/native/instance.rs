//! One created extension, and the calls in both directions.
//!
//! The contexts that an extension is given are numbers, never pointers. Each callback looks its number
//! up among the calls in progress on its own thread, so one that comes late or from another thread
//! finds nothing and gets an error.

use std::{
    any::Any,
    cell::RefCell,
    ffi::{c_char, c_void},
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    ptr,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    thread::{self, ThreadId},
};

use dunlin_data::limits::REQUEST_BYTES;
use dunlin_sdk::abi;
use serde_json::Value;

use super::{RunFolder, library, run_folder::Inside};
use crate::{Error, Result, discovery::Found};

/// The largest reply that an extension may send.
const REPLY_BYTES: usize = 16 << 20;

/// Answers a message from the extension: its method, name and parameters.
type Serve<'a> = dyn FnMut(&str, &str, Value) -> Result<Value> + 'a;

/// How a call ended.
pub(crate) enum Outcome {
    Replied(Result<Value>),
    /// The extension cannot go on, for this reason.
    Panicked(String),
}

pub(crate) struct Instance {
    id: String,
    stamp: String,
    /// Its start is tested with the editor's, so a run that ends there was interrupted, and is no crash.
    bundled: bool,
    run: Arc<RunFolder>,
    thread: ThreadId,
    token: usize,
    call: abi::Call,
    destroy: unsafe extern "C" fn(*mut c_void),
    state: *mut c_void,
}

// SAFETY: `state` is only ever passed to the extension, and only on `thread`.
unsafe impl Send for Instance {}
// SAFETY: as for `Send`.
unsafe impl Sync for Instance {}

/// A call into an extension that has not returned yet.
struct Frame {
    token: usize,
    serve: *mut Serve<'static>,
    /// The status and the JSON, or the length of a reply that is too long.
    answer: Result<(u32, Vec<u8>), usize>,
    /// A panic of the editor's own, held back because it cannot unwind through the extension.
    panic: Option<Box<dyn Any + Send>>,
}

thread_local! {
    static FRAMES: RefCell<Vec<Frame>> = const { RefCell::new(Vec::new()) };
}

impl Instance {
    /// Opens the library and creates the extension's state.
    pub fn create(found: &Found, run: &Arc<RunFolder>) -> Result<Self, String> {
        let instance = Self::open(found, run);
        run.note(None);
        instance
    }

    fn open(found: &Found, run: &Arc<RunFolder>) -> Result<Self, String> {
        static TOKENS: AtomicUsize = AtomicUsize::new(1);
        let bundled = found.file.is_none();
        let inside = Inside {
            id: &found.id,
            stamp: &found.stamp,
            checking: false,
        };
        let entering = || run.note((!bundled).then_some(inside));
        let table = library::open(&found.library, run.path(), !bundled, entering)?;
        let (Some(create), Some(call), Some(destroy)) = (table.create, table.call, table.destroy)
        else {
            return Err("its library leaves create, call or destroy NULL".to_owned());
        };
        let token = TOKENS.fetch_add(1, Ordering::Relaxed);
        // Leaked like the library, so that a thread that was not stopped finds it still there.
        let host = Box::leak(Box::new(abi::Host {
            context: ptr::without_provenance_mut(token),
            call: Some(serve_extension),
        }));
        Ok(Self {
            id: found.id.clone(),
            stamp: found.stamp.clone(),
            bundled,
            run: run.clone(),
            thread: thread::current().id(),
            token,
            call,
            destroy,
            // SAFETY: the table has this API version, and `host` is never freed.
            state: unsafe { create(host) },
        })
    }

    /// Sends a message, with `serve` answering the extension's own until it returns.
    pub fn call(&self, method: &str, name: &str, params: &Value, serve: &mut Serve) -> Outcome {
        let refuse =
            |code, why: &str| Outcome::Replied(Err(Error::new(code, format!("{} {why}", self.id))));
        if thread::current().id() != self.thread {
            return refuse("wrong_thread", "can be called only on the editor's thread");
        }
        if FRAMES.with_borrow(|frames| frames.iter().any(|frame| frame.token == self.token)) {
            return refuse(
                "reentered",
                "cannot be called while it is already in a call",
            );
        }
        let blamed = !(self.bundled && method == "init");
        let inside = blamed.then(|| self.inside(method));
        let serve: &mut Serve = &mut |method, name, params| {
            self.run.note(None);
            let result = serve(method, name, params);
            self.run.note(inside);
            result
        };
        let frame = Frame {
            token: self.token,
            // SAFETY: only the lifetime changes, and the frame is gone before this function returns.
            serve: unsafe { std::mem::transmute::<*mut Serve<'_>, *mut Serve<'static>>(serve) },
            answer: Ok((abi::OK, b"null".to_vec())),
            panic: None,
        };
        let reply = abi::Reply {
            context: ptr::without_provenance_mut(self.token),
            send: Some(take_reply),
        };
        let json = params.to_string();
        FRAMES.with_borrow_mut(|frames| frames.push(frame));
        self.run.note(inside);
        abi::Message::lend(method, name, &json, |message| {
            // SAFETY: the state is live, this is its thread, and the extension is not in a call.
            unsafe { (self.call)(self.state, message, &reply) }
        });
        self.run.note(None);
        match FRAMES.with_borrow_mut(Vec::pop) {
            Some(Frame {
                panic: Some(panic), ..
            }) => resume_unwind(panic),
            Some(frame) => self.read(frame.answer),
            None => Outcome::Replied(Ok(Value::Null)),
        }
    }

    fn inside(&self, method: &str) -> Inside<'_> {
        Inside {
            id: &self.id,
            stamp: &self.stamp,
            checking: method == "validator",
        }
    }

    fn read(&self, answer: Result<(u32, Vec<u8>), usize>) -> Outcome {
        let bad = |why: String| Error::new("invalid_reply", format!("{} sent {why}", self.id));
        let malformed = |error| bad(format!("a malformed reply: {error}"));
        let failure = |json: &[u8]| serde_json::from_slice::<Error>(json).unwrap_or_else(malformed);
        Outcome::Replied(match answer {
            Ok((abi::OK, json)) => serde_json::from_slice(&json).map_err(malformed),
            Ok((abi::ERROR, json)) => Err(failure(&json)),
            Ok((abi::PANIC, json)) => return Outcome::Panicked(failure(&json).message),
            Ok((status, _)) => Err(bad(format!("the unknown status {status}"))),
            Err(length) => Err(bad(format!(
                "a reply of {length} bytes, which is over the limit of {REPLY_BYTES}"
            ))),
        })
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        if thread::current().id() == self.thread {
            self.run.note(Some(self.inside("destroy")));
            // SAFETY: the state is live, this is its thread, and nothing uses it afterwards.
            unsafe { (self.destroy)(self.state) };
            self.run.note(None);
        }
    }
}

/// Applies `change` to the innermost call on this thread, if that is a call of this extension.
fn with_frame<R>(context: *mut c_void, change: impl FnOnce(&mut Frame) -> R) -> Option<R> {
    let found = FRAMES.try_with(|frames| {
        let mut frames = frames.borrow_mut();
        let frame = frames.last_mut();
        frame
            .filter(|frame| frame.token == context.addr())
            .map(change)
    });
    found.ok().flatten()
}

unsafe extern "C" fn take_reply(
    context: *mut c_void,
    status: u32,
    json: *const c_char,
    length: usize,
) {
    with_frame(context, |frame| {
        frame.answer = match length > REPLY_BYTES {
            true => Err(length),
            // SAFETY: the header has the extension lend `length` bytes for this call.
            false => Ok((status, unsafe { abi::bytes(json, length) }.to_vec())),
        };
    });
}

unsafe extern "C" fn serve_extension(
    context: *mut c_void,
    message: *const abi::Message,
    reply: *const abi::Reply,
) {
    let result = match with_frame(context, |frame| frame.serve) {
        Some(serve) => catch_unwind(AssertUnwindSafe(|| {
            // SAFETY: the extension lends the message. The frame keeps `serve` alive, and a nested
            // call has a frame and a `serve` of its own.
            let ((method, name, params), serve) = unsafe { (read_message(message)?, &mut *serve) };
            serve(method, name, params)
        }))
        .unwrap_or_else(|panic| {
            with_frame(context, |frame| frame.panic = Some(panic));
            Err(Error::new("internal", "the editor failed"))
        }),
        None => Err(Error::new(
            "wrong_thread",
            "the editor answers only on its own thread, while it is calling the extension",
        )),
    };
    let (status, json) = match result {
        Ok(value) => (abi::OK, value.to_string()),
        Err(error) => (
            abi::ERROR,
            serde_json::to_string(&error).unwrap_or_default(),
        ),
    };
    // SAFETY: `reply` came with this call.
    unsafe { abi::Reply::answer(reply, status, json) };
}

/// # Safety
/// `message` is null, or is as the header describes and lasts for `'a`.
unsafe fn read_message<'a>(message: *const abi::Message) -> Result<(&'a str, &'a str, Value)> {
    let invalid = |why: String| Error::new("invalid_message", why);
    // SAFETY: the caller vouches for the message.
    let message =
        unsafe { message.as_ref() }.ok_or_else(|| invalid("the message is NULL".into()))?;
    if message.length > REQUEST_BYTES {
        return Err(invalid(format!(
            "the message is over {REQUEST_BYTES} bytes"
        )));
    }
    // SAFETY: the caller vouches for its parts.
    let (names, json) = unsafe { (message.names(), abi::bytes(message.json, message.length)) };
    let (method, name) = names.ok_or_else(|| invalid("the method or name is not UTF-8".into()))?;
    let params = match json {
        [] => Value::Null,
        _ => serde_json::from_slice(json)
            .map_err(|error| invalid(format!("malformed JSON: {error}")))?,
    };
    Ok((method, name, params))
}
