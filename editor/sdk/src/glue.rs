//! The C functions behind an [`Extension`]. No panic gets past them.

#![allow(unsafe_code, reason = "implements the C interface")]

use std::{
    ffi::c_void,
    panic::{AssertUnwindSafe, catch_unwind},
};

use crate::{Editor, Error, Extension, Result, Setup, abi, setup::Handlers};

/// Makes the library export the given [`Extension`](crate::Extension).
#[macro_export]
macro_rules! export {
    ($extension:ty) => {
        const _: () = {
            #[unsafe(no_mangle)]
            extern "C" fn dunlin_extension() -> &'static $crate::abi::Table {
                static TABLE: $crate::abi::Table = $crate::table::<$extension>();
                &TABLE
            }
        };
    };
}

/// The functions that the editor calls for `E`.
pub const fn table<E: Extension>() -> abi::Table {
    abi::Table {
        api: abi::API,
        create: Some(create::<E>),
        call: Some(call::<E>),
        destroy: Some(destroy::<E>),
    }
}

struct State<E> {
    editor: Editor,
    handlers: Handlers<E>,
    extension: Option<E>,
}

impl<E: Extension> State<E> {
    fn handle(&mut self, method: &str, name: &str, json: &[u8]) -> Result<String> {
        match (method, &mut self.extension) {
            ("init", None) => {
                self.extension = Some(E::init(&mut Setup {
                    editor: &self.editor,
                    info: serde_json::from_slice(json)?,
                    handlers: &mut self.handlers,
                })?);
            }
            ("tick", Some(extension)) => extension.tick(&self.editor)?,
            ("shutdown", Some(extension)) => extension.shutdown(&self.editor),
            (_, Some(extension)) => {
                if let Some(handler) = self.handlers.get(&(method.to_owned(), name.to_owned())) {
                    return handler(extension, &self.editor, json);
                }
            }
            (_, None) => {}
        }
        Ok("null".to_owned())
    }
}

unsafe extern "C" fn create<E: Extension>(host: *const abi::Host) -> *mut c_void {
    let state = State::<E> {
        // SAFETY: the host lasts until `destroy`, which drops the state.
        editor: unsafe { Editor::new(host) },
        handlers: Handlers::default(),
        extension: None,
    };
    Box::into_raw(Box::new(state)).cast()
}

unsafe extern "C" fn call<E: Extension>(
    state: *mut c_void,
    message: *const abi::Message,
    reply: *const abi::Reply,
) {
    // SAFETY: the editor passes what `create` returned and a whole message, and never re-enters.
    let (state, names, json) = unsafe {
        let message = &*message;
        let json = abi::bytes(message.json, message.length);
        (&mut *state.cast::<State<E>>(), message.names(), json)
    };
    let (method, name) = names.unwrap_or_default();
    let failure = |error: Error| serde_json::to_string(&error).unwrap_or_default();
    let (status, json) = match catch_unwind(AssertUnwindSafe(|| state.handle(method, name, json))) {
        Ok(Ok(json)) => (abi::OK, json),
        Ok(Err(error)) => (abi::ERROR, failure(error)),
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or_else(|| panic.downcast_ref::<&str>().copied());
            let error = Error::new("panic", text.unwrap_or("no message"));
            (abi::PANIC, failure(error))
        }
    };
    // SAFETY: `reply` came with this call.
    unsafe { abi::Reply::answer(reply, status, json) };
}

unsafe extern "C" fn destroy<E: Extension>(state: *mut c_void) {
    // SAFETY: the editor passes what `create` returned, once.
    let state = unsafe { Box::from_raw(state.cast::<State<E>>()) };
    // The panic hook has already printed a panic in `Drop`, and the extension is gone either way.
    let _ = catch_unwind(AssertUnwindSafe(|| drop(state)));
}
