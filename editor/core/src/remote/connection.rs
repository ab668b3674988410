//! A script's end of the channel.

use std::{
    fs,
    io::{self, BufRead, BufReader, Write},
    path::Path,
};

use dunlin_data::{Diagnostic, json};
use interprocess::local_socket::{Stream, prelude::*};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::{address_file, name};
use crate::{
    Result,
    extensions::diagnostic,
    protocol::{self, Request},
};

/// A connection to the editor that has a project open.
pub struct Connection(BufReader<Stream>);

impl Connection {
    /// Connects to that editor, if there is one.
    pub fn find(home: &Path, project: &Path) -> Option<Self> {
        let address = fs::read_to_string(address_file(home, project)).ok()?;
        if !is_ours(&address, home) {
            return None;
        }
        let stream = name(&address).and_then(Stream::connect).ok()?;
        Some(Self(BufReader::new(stream)))
    }

    /// Runs a command in the editor.
    pub fn run(&mut self, request: &Request) -> Result<Json> {
        let mut line = String::new();
        let sent = self
            .0
            .get_mut()
            .write_all((json::print(&json!(request)) + "\n").as_bytes());
        let reply = sent
            .and_then(|()| self.0.read_line(&mut line))
            .ok()
            .and_then(|_| json::parse(&line).or_else(|_| parse_deep(&line)).ok());
        let mut reply = reply.filter(Json::is_object).ok_or_else(|| {
            Diagnostic::error(
                "editor_closed",
                "the editor that had the project open has closed",
            )
        })?;
        match serde_json::from_value(reply["error"].take()) {
            Ok(error) => Err(diagnostic(error)),
            Err(_) => Ok(reply["result"].take()),
        }
    }

    /// As [`protocol::serve`], with the editor running the commands. Unsaved edits stay in it.
    pub fn relay(&mut self, input: impl BufRead, output: impl Write) -> io::Result<bool> {
        protocol::answer_lines(input, output, |request| self.run(&request))
    }
}

/// A reply wraps a value that may itself be as deep as a request can be.
fn parse_deep(reply: &str) -> serde_json::Result<Json> {
    let mut reader = serde_json::Deserializer::from_str(reply);
    reader.disable_recursion_limit();
    Json::deserialize(&mut reader)
}

/// Whether the socket is still the user's. Once a dead editor's folder is cleared away, anyone can take its name.
#[cfg(unix)]
fn is_ours(address: &str, home: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;

    let owner = |path: &Path| fs::metadata(path).ok().map(|about| about.uid());
    owner(Path::new(address)) == owner(&home.join("open"))
}

#[cfg(not(unix))]
fn is_ours(_address: &str, _home: &Path) -> bool {
    true
}
