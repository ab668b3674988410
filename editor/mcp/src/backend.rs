//! Where commands run: in the editor that has the project open, or else in a session of our own.
//!
//! A server outlives many starts and stops of the editor, so this is decided again for each request.

use std::sync::mpsc::{Receiver, RecvTimeoutError};

use dunlin_core::{
    Project, Result, Session,
    extensions::{Options, POLL},
    protocol::Request,
    remote::Connection,
};
use serde_json::Value as Json;
use tokio::sync::oneshot;

/// A request, and where its outcome goes.
pub(crate) type Pending = (Request, oneshot::Sender<Result<Json>>);

pub(crate) struct Backend {
    project: Project,
    options: Options,
    own: Option<Session>,
}

impl Backend {
    /// Opens the project at once, unless an editor has it, so that a broken one is reported at the start.
    pub fn open(project: Project, options: Options) -> Result<Self> {
        let mut backend = Self {
            project,
            options,
            own: None,
        };
        if backend.editor().is_none() {
            backend.session()?;
        }
        Ok(backend)
    }

    /// Answers requests until the server is gone.
    pub fn run(mut self, queue: &Receiver<Pending>) {
        loop {
            let tick = self
                .own
                .as_ref()
                .and_then(|session| session.extensions().next_tick());
            let next = queue.recv_timeout(tick.map_or(POLL, |tick| tick.min(POLL)));
            match next {
                // A cancelled call has nobody waiting for it.
                Ok((request, reply)) => drop(reply.send(self.answer(request))),
                Err(RecvTimeoutError::Timeout) => {
                    self.own.iter_mut().for_each(Session::poll_extensions)
                }
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        if let Some(session) = &mut self.own {
            dunlin_core::protocol::finish(session);
        }
    }

    fn answer(&mut self, request: Request) -> Result<Json> {
        match self.editor() {
            Some(mut editor) => {
                self.own = None;
                editor.run(&request)
            }
            None => dunlin_core::protocol::answer(self.session()?, request),
        }
    }

    /// The open editor. Unsaved edits of our own keep us where they are, until they are saved.
    fn editor(&self) -> Option<Connection> {
        let mut documents = self.own.iter().flat_map(Session::documents);
        let is_free = !documents.any(|(_, document)| document.is_dirty());
        is_free.then(|| Connection::find(&self.options.home, self.project.root()))?
    }

    fn session(&mut self) -> Result<&mut Session> {
        let session = match self.own.take() {
            Some(session) => session,
            None => {
                let mut session = Session::open(self.project.root())?;
                session.claim_for_script();
                session.start_extensions(&self.options);
                session
            }
        };
        Ok(self.own.insert(session))
    }
}
