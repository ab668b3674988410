//! Carries the protocol over two blocking streams, one message a line, and sees that every request is answered.
//!
//! The library's own transport passes over a line that it cannot read, and gives the requests that are
//! under way five seconds when the input ends.

use std::{
    collections::HashSet,
    future::{pending, ready},
    io::{self, BufReader, Read, Write},
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::Duration,
};

use dunlin_core::extensions::{CrashListener, on_crash};
use dunlin_data::json;
use rmcp::{
    ErrorData, RoleServer,
    model::{
        ClientJsonRpcMessage, ClientNotification, JsonRpcMessage, RequestId, ServerJsonRpcMessage,
    },
    transport::Transport,
};
use serde_json::json;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use crate::{
    incoming::{self, Incoming},
    server::lock,
};

/// Enough to read the deepest request that is allowed, in a build that is not optimised.
const READER_STACK: usize = 16 << 20;
/// After a crash, how long the replies to the calls before it have to go out.
const LAST_REPLIES: Duration = Duration::from_millis(200);

pub(crate) struct Lines {
    incoming: UnboundedReceiver<Incoming>,
    input_ended: Arc<AtomicBool>,
    client: Arc<Mutex<Client>>,
}

struct Client {
    output: Box<dyn Write + Send>,
    unanswered: HashSet<RequestId>,
}

impl Client {
    fn write(&mut self, message: &ServerJsonRpcMessage) {
        let line = json::print(&json!(message)) + "\n";
        // What a client asked for before it stopped reading is still done.
        let _ = (self.output.write_all(line.as_bytes())).and_then(|()| self.output.flush());
    }

    /// Keeps track of what a message asks for. Returns whether the server is to have it.
    fn admit(&mut self, message: &ClientJsonRpcMessage) -> bool {
        match message {
            JsonRpcMessage::Request(request) if !self.unanswered.insert(request.id.clone()) => {
                let cause = format!(
                    "the id {} is that of a request that is under way",
                    request.id
                );
                let error = ErrorData::invalid_request(cause, None);
                self.write(&JsonRpcMessage::error(error, Some(request.id.clone())));
                return false;
            }
            // The protocol gives a cancelled request no reply.
            JsonRpcMessage::Notification(note) => {
                if let ClientNotification::CancelledNotification(cancelled) = &note.notification
                    && let Some(id) = &cancelled.params.request_id
                {
                    self.unanswered.remove(id);
                }
            }
            _ => {}
        }
        true
    }
}

impl Lines {
    /// Starts to read `input`, on a thread of its own.
    pub fn new(
        input: impl Read + Send + 'static,
        output: impl Write + Send + 'static,
    ) -> io::Result<Self> {
        let (queue, incoming) = unbounded_channel();
        thread::Builder::new()
            .stack_size(READER_STACK)
            .spawn(move || {
                let mut input = BufReader::new(input);
                while let Some(next) = incoming::next(&mut input)
                    && queue.send(next).is_ok()
                {}
            })?;
        Ok(Self {
            incoming,
            input_ended: Arc::default(),
            client: Arc::new(Mutex::new(Client {
                output: Box::new(output),
                unanswered: HashSet::new(),
            })),
        })
    }

    /// A flag that is set once the input has ended.
    pub fn input_ended(&self) -> Arc<AtomicBool> {
        self.input_ended.clone()
    }

    /// Has an extension's crash, which ends the process, answer every request that is under way.
    pub fn answer_a_crash(&self) -> CrashListener {
        let client = Arc::downgrade(&self.client);
        on_crash(move |crash| {
            thread::sleep(LAST_REPLIES);
            let Some(client) = client.upgrade() else {
                return;
            };
            let mut client = lock(&client);
            let code = json!({"code": crash.code});
            let error = ErrorData::internal_error(crash.message.clone(), Some(code));
            for id in std::mem::take(&mut client.unanswered) {
                client.write(&JsonRpcMessage::error(error.clone(), Some(id)));
            }
        })
    }
}

impl Transport<RoleServer> for Lines {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let answered = match &message {
            JsonRpcMessage::Response(response) => Some(&response.id),
            JsonRpcMessage::Error(error) => error.id.as_ref(),
            _ => None,
        };
        let mut client = lock(&self.client);
        if let Some(id) = answered {
            client.unanswered.remove(id);
        }
        client.write(&message);
        ready(Ok(()))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        while let Some(next) = self.incoming.recv().await {
            let mut client = lock(&self.client);
            match next {
                Incoming::Message(message) if client.admit(&message) => return Some(*message),
                Incoming::Refused(id, error) => client.write(&JsonRpcMessage::error(error, id)),
                Incoming::Message(_) | Incoming::Nothing => {}
            }
        }
        self.input_ended.store(true, Ordering::Relaxed);
        let is_done = lock(&self.client).unanswered.is_empty();
        // The server cannot send while this borrows the transport, so it asks again after each reply.
        if is_done { None } else { pending().await }
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
