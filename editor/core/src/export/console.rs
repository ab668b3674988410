//! Keeping Windows from opening a console beside the game.
//!
//! One field of an executable's header decides that, so it can be set for any build and any `main`.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    path::Path,
};

use crate::{Result, disk};

/// Where the DOS header says where the PE header is.
const PE_OFFSET: u64 = 0x3c;
/// From the PE header's start, in 32-bit and 64-bit executables alike.
const SUBSYSTEM: u64 = 92;
const CONSOLE: [u8; 2] = [3, 0];
const WINDOWED: [u8; 2] = [2, 0];

/// Makes a Windows console program a windowed one. Any other file stays as it is.
pub(super) fn hide(executable: &Path) -> Result {
    let attempt = || {
        let Some(at) = console_field(&mut File::open(executable)?) else {
            return Ok(());
        };
        let mut file = File::options().write(true).open(executable)?;
        file.seek(SeekFrom::Start(at))?;
        file.write_all(&WINDOWED)
    };
    attempt().map_err(|error: io::Error| disk::io_error("write", executable, &error))
}

fn console_field(file: &mut File) -> Option<u64> {
    let header = u64::from(u32::from_le_bytes(bytes_at(file, PE_OFFSET)?));
    let is_console = bytes_at(file, 0)? == *b"MZ"
        && bytes_at(file, header)? == *b"PE\0\0"
        && bytes_at(file, header + SUBSYSTEM)? == CONSOLE;
    is_console.then_some(header + SUBSYSTEM)
}

fn bytes_at<const N: usize>(file: &mut File, at: u64) -> Option<[u8; N]> {
    let mut bytes = [0; N];
    file.seek(SeekFrom::Start(at)).ok()?;
    file.read_exact(&mut bytes).ok().map(|()| bytes)
}
