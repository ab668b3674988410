//! Serves a project over the Model Context Protocol.
//!
//! Every command in the registry is a tool, so this crate knows none of them by name. It adds the
//! tools that run the game, and pages large results. The protocol has a thread of its own, and the
//! commands run on the caller's, because extensions must stay on one thread.

mod backend;
mod game;
mod incoming;
mod pages;
mod server;
mod tools;
mod transport;

use std::{
    io::{Read, Write},
    sync::mpsc,
    thread,
};

use dunlin_core::{Project, Result, extensions::Options};
use dunlin_data::Diagnostic;
use rmcp::ServiceExt;

use crate::{backend::Backend, server::Server, transport::Lines};

/// Serves `project` until `input` has ended and every request in it is answered.
pub fn serve(
    project: Project,
    options: Options,
    input: impl Read + Send + 'static,
    output: impl Write + Send + 'static,
) -> Result {
    let failed = |cause: String| Diagnostic::error("mcp", cause);
    let (requests, queue) = mpsc::channel();
    let backend = Backend::open(project.clone(), options.clone())?;
    let transport = Lines::new(input, output).map_err(|error| failed(error.to_string()))?;
    let _crash = transport.answer_a_crash();
    let server = Server::new(
        project.root().to_owned(),
        options,
        requests,
        transport.input_ended(),
    );
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build();
    let runtime = runtime.map_err(|error| failed(error.to_string()))?;
    let protocol = thread::spawn(move || {
        runtime.block_on(async {
            let running = server
                .serve(transport)
                .await
                .map_err(|error| error.to_string())?;
            running.waiting().await.map_err(|error| error.to_string())
        })
    });
    backend.run(&queue);
    match protocol.join() {
        Ok(outcome) => outcome.map(drop).map_err(failed),
        Err(panic) => std::panic::resume_unwind(panic),
    }
}
