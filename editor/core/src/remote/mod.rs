//! The channel through which `dunlin exec` and `dunlin mcp` work in an open editor.
//!
//! It carries the lines of [`crate::protocol`] over a local socket, in a folder that only the user can
//! enter. The socket's address is kept in the user's own folder, never in the project, so a project
//! cannot point a client at a socket of its choosing.

mod connection;
mod listener;

use std::{
    io,
    path::{Path, PathBuf},
};

pub use connection::Connection;
use dunlin_host::Memory;
use interprocess::local_socket::{GenericFilePath, Name, ToFsName};
pub use listener::Listener;

/// The file that holds the address of the editor that has `project` open.
fn address_file(home: &Path, project: &Path) -> PathBuf {
    home.join("open").join(Memory::of(home, project).key())
}

fn name(address: &str) -> io::Result<Name<'_>> {
    address.to_fs_name::<GenericFilePath>()
}
