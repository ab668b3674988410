//! `include/dunlin.h` in Rust. The header says what each part means.

#![allow(unsafe_code, reason = "this is the C interface")]

use std::ffi::{CStr, c_char, c_void};

/// The version of the interface.
pub const API: u32 = 1;
/// The name of the function that returns an extension's [`Table`].
pub const ENTRY: &CStr = c"dunlin_extension";

/// The status of a reply that holds a result.
pub const OK: u32 = 0;
/// The status of a reply that holds an [`Error`](crate::Error).
pub const ERROR: u32 = 1;
/// The status of a reply from an extension that cannot go on.
pub const PANIC: u32 = 2;

/// The function that takes a message, on either side.
pub type Call = unsafe extern "C" fn(*mut c_void, *const Message, *const Reply);

/// `DunlinMessage`.
#[repr(C)]
pub struct Message {
    /// What to do.
    pub method: *const c_char,
    /// What to do it to.
    pub name: *const c_char,
    /// The parameters.
    pub json: *const c_char,
    /// Bytes in `json`.
    pub length: usize,
}

/// `DunlinReply`.
#[repr(C)]
pub struct Reply {
    /// The first argument of `send`.
    pub context: *mut c_void,
    /// Copies a status and its JSON.
    pub send: Option<unsafe extern "C" fn(*mut c_void, u32, *const c_char, usize)>,
}

/// `DunlinHost`.
#[repr(C)]
pub struct Host {
    /// The first argument of `call`.
    pub context: *mut c_void,
    /// Sends the editor a message.
    pub call: Option<Call>,
}

/// `DunlinExtension`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Table {
    /// The [`API`] that the library was compiled for.
    pub api: u32,
    /// Makes the extension's state.
    pub create: Option<unsafe extern "C" fn(*const Host) -> *mut c_void>,
    /// Sends the extension a message.
    pub call: Option<Call>,
    /// Frees the extension's state.
    pub destroy: Option<unsafe extern "C" fn(*mut c_void)>,
}

/// The bytes that a pointer and a length stand for. Null stands for none.
///
/// # Safety
/// `start` is null, or points to `length` bytes that last for `'a`.
pub unsafe fn bytes<'a>(start: *const c_char, length: usize) -> &'a [u8] {
    if start.is_null() {
        return &[];
    }
    // SAFETY: the caller vouches for the range.
    unsafe { std::slice::from_raw_parts(start.cast(), length) }
}

impl Message {
    /// Lends `then` a message made of these parts.
    pub fn lend<R>(method: &str, name: &str, json: &str, then: impl FnOnce(&Self) -> R) -> R {
        let text = format!("{method}\0{name}\0{json}\0");
        let at = |offset| text.as_ptr().wrapping_add(offset).cast();
        then(&Self {
            method: at(0),
            name: at(method.len() + 1),
            json: at(method.len() + name.len() + 2),
            length: json.len(),
        })
    }

    /// The method and the name, or nothing if either is not UTF-8. Null stands for the empty string.
    ///
    /// # Safety
    /// Each is null or ends in NUL, and lasts as long as `self`.
    pub unsafe fn names(&self) -> Option<(&str, &str)> {
        let text = |start: *const c_char| match start.is_null() {
            true => Some(""),
            // SAFETY: the caller vouches for the string.
            false => unsafe { CStr::from_ptr(start) }.to_str().ok(),
        };
        Some((text(self.method)?, text(self.name)?))
    }
}

impl Reply {
    /// Answers through `reply`, if there is one.
    ///
    /// # Safety
    /// `reply` is null, or came with the call that is in progress.
    pub unsafe fn answer(reply: *const Self, status: u32, mut json: String) {
        let length = json.len();
        json.push('\0');
        // SAFETY: the caller vouches for the pointer, and `json` outlives the callback.
        unsafe {
            if let Some(reply) = reply.as_ref()
                && let Some(send) = reply.send
            {
                send(reply.context, status, json.as_ptr().cast(), length);
            }
        }
    }
}
