//! Serves a project over the Model Context Protocol.
//!
//! Every command in the registry is a tool, so this crate knows none of them by name. It adds the
//! tools that run the game, and pages large results. The protocol has a thread of its own, and the
//! commands run on the caller's, because extensions must stay on one thread.

mod backend;
mod game;
mod pages;
mod server;
mod tools;

use std::{
    io::{self, Read, Write},
    sync::mpsc,
    thread,
};

use dunlin_core::{Project, Result, extensions::Options};
use dunlin_data::Diagnostic;
use rmcp::ServiceExt;
use tokio::io::{AsyncReadExt, AsyncWriteExt, DuplexStream};

use crate::{backend::Backend, server::Server};

/// Serves `project` until `input` ends.
pub fn serve(
    project: Project,
    options: Options,
    input: impl Read + Send + 'static,
    output: impl Write + Send + 'static,
) -> Result {
    let failed = |cause: String| Diagnostic::error("mcp", cause);
    let (requests, queue) = mpsc::channel();
    let server = Server::new(project.root().to_owned(), requests);
    let backend = Backend::open(project, options)?;
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build();
    let runtime = runtime.map_err(|error| failed(error.to_string()))?;
    let protocol = thread::spawn(move || {
        let (transport, writer) = bridge(runtime.handle(), input, output);
        let outcome = runtime.block_on(async {
            let running = server
                .serve(transport)
                .await
                .map_err(|error| error.to_string())?;
            running.waiting().await.map_err(|error| error.to_string())
        });
        drop(runtime);
        // A client that has stopped reading has no use for the last replies.
        let _ = writer.join();
        outcome
    });
    backend.run(&queue);
    match protocol.join() {
        Ok(outcome) => outcome.map(drop).map_err(failed),
        Err(panic) => std::panic::resume_unwind(panic),
    }
}

/// Joins blocking streams to the runtime. The thread that is returned ends once all output is written.
fn bridge(
    runtime: &tokio::runtime::Handle,
    mut input: impl Read + Send + 'static,
    mut output: impl Write + Send + 'static,
) -> (
    (DuplexStream, DuplexStream),
    thread::JoinHandle<io::Result<()>>,
) {
    const CHUNK: usize = 1 << 16;
    let ((mut feed, incoming), (outgoing, mut drain)) =
        (tokio::io::duplex(CHUNK), tokio::io::duplex(CHUNK));
    let (reading, writing) = (runtime.clone(), runtime.clone());
    thread::spawn(move || {
        let mut chunk = vec![0; CHUNK];
        while let Ok(length @ 1..) = input.read(&mut chunk) {
            if reading.block_on(feed.write_all(&chunk[..length])).is_err() {
                break;
            }
        }
    });
    let writer = thread::spawn(move || {
        let mut chunk = vec![0; CHUNK];
        while let length @ 1.. = writing.block_on(drain.read(&mut chunk))? {
            output.write_all(&chunk[..length])?;
            output.flush()?;
        }
        Ok(())
    });
    ((incoming, outgoing), writer)
}
