//! The editor, as an extension sees it.

#![allow(unsafe_code, reason = "calls the editor through the C interface")]

use std::{
    ffi::{c_char, c_void},
    time::Duration,
};

use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

use crate::{
    Error, Result, abi,
    message::{Context, Level},
};

/// The editor. Each handler borrows it, and it cannot leave the editor's thread.
pub struct Editor {
    host: *const abi::Host,
}

impl Editor {
    /// # Safety
    /// `host` outlives the result.
    pub(crate) unsafe fn new(host: *const abi::Host) -> Self {
        Self { host }
    }

    /// Runs one of the editor's commands, or one of an extension that this one depends on.
    pub fn run(&self, command: &str, args: impl Serialize) -> Result<Value> {
        self.send("command", command, args)
    }

    /// The active document and its selection.
    pub fn context(&self) -> Result<Context> {
        self.send("context", "", ())
    }

    /// A setting that [`Self::set_setting`] stored, unless it is missing or of another type.
    pub fn setting<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        self.send("setting.get", key, ()).ok().flatten()
    }

    /// Stores a setting for this user and this project.
    pub fn set_setting(&self, key: &str, value: impl Serialize) -> Result<()> {
        self.send("setting.set", key, value)
    }

    /// Sends the event `ID.name` to the extensions that depend on this one, once this call is over.
    /// It is not sent if the command or the drag that it is part of is rolled back.
    pub fn emit(&self, name: &str, data: impl Serialize) -> Result<()> {
        self.send("emit", name, data)
    }

    /// Asks for [`Extension::tick`](crate::Extension::tick) at this interval, or for no more ticks.
    pub fn tick_every(&self, interval: Option<Duration>) -> Result<()> {
        self.send("tick", "", interval.map(|time| time.as_secs_f64()))
    }

    /// Writes a line to the editor's log.
    pub fn log(&self, level: Level, text: &str) {
        // The log is where a failure would be reported, so there is nowhere left to report this one.
        let _ = self.send::<()>("log", level.name(), text);
    }

    /// Sends any message, also one that is newer than this crate.
    pub fn send<R: DeserializeOwned>(
        &self,
        method: &str,
        name: &str,
        params: impl Serialize,
    ) -> Result<R> {
        if method.contains('\0') || name.contains('\0') {
            return Err(Error::new("invalid_message", "a name cannot hold NUL"));
        }
        let mut answer: Answer = (abi::OK, b"null".to_vec());
        let reply = abi::Reply {
            context: (&raw mut answer).cast(),
            send: Some(receive),
        };
        abi::Message::lend(method, name, &serde_json::to_string(&params)?, |message| {
            // SAFETY: the host outlives `self`, and the message and the reply outlive the call.
            unsafe {
                if let Some(host) = self.host.as_ref()
                    && let Some(call) = host.call
                {
                    call(host.context, message, &reply);
                }
            }
        });
        match answer {
            (abi::OK, json) => Ok(serde_json::from_slice(&json)?),
            (_, json) => Err(serde_json::from_slice(&json)?),
        }
    }
}

type Answer = (u32, Vec<u8>);

unsafe extern "C" fn receive(answer: *mut c_void, status: u32, json: *const c_char, length: usize) {
    // SAFETY: `answer` is the local of `Editor::send`, which is waiting for this call.
    unsafe { *answer.cast::<Answer>() = (status, abi::bytes(json, length).to_vec()) };
}
