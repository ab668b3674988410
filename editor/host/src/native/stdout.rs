//! Keeps what extensions print out of a protocol that is spoken on standard output.

use std::io::{self, Write};

/// Returns the process's standard output, and sends whatever else is printed to standard error.
#[cfg(unix)]
pub fn claim_stdout() -> io::Result<Box<dyn Write + Send>> {
    use std::{ffi::c_int, fs::File, os::fd::AsFd};

    unsafe extern "C" {
        fn dup2(from: c_int, to: c_int) -> c_int;
    }
    let claimed = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    // SAFETY: descriptor 1 stays open throughout, and only comes to name another file.
    if unsafe { dup2(2, 1) } < 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(Box::new(claimed))
}

/// Returns the process's standard output, and sends whatever else is printed to standard error.
#[cfg(windows)]
pub fn claim_stdout() -> io::Result<Box<dyn Write + Send>> {
    use std::{
        ffi::c_int,
        fs::File,
        io::IsTerminal,
        os::windows::io::{AsHandle, AsRawHandle, RawHandle},
    };

    const STD_OUTPUT_HANDLE: u32 = (-11_i32).cast_unsigned();
    unsafe extern "C" {
        fn _dup2(from: c_int, to: c_int) -> c_int;
    }
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn SetStdHandle(which: u32, handle: RawHandle) -> c_int;
    }
    // A console takes UTF-8 only through the standard library's own stream, and no program reads it.
    if io::stdout().is_terminal() {
        return Ok(Box::new(io::stdout()));
    }
    let claimed = File::from(io::stdout().as_handle().try_clone_to_owned()?);
    // SAFETY: both only have standard output name the open standard error: for C code, and for the rest.
    let redirected = unsafe {
        _dup2(2, 1);
        SetStdHandle(STD_OUTPUT_HANDLE, io::stderr().as_raw_handle())
    };
    if redirected == 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(Box::new(claimed))
}
