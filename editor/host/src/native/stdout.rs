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

/// Returns the process's standard output.
#[cfg(not(unix))]
pub fn claim_stdout() -> io::Result<Box<dyn Write + Send>> {
    Ok(Box::new(io::stdout()))
}
