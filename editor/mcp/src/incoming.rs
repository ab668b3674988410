//! Reads a client's lines, and works out the error for one that cannot be served.

use std::io::{self, BufRead, Read};

use dunlin_core::protocol::parse_json;
use dunlin_data::wording::shortened;
use rmcp::{
    ErrorData,
    model::{
        CallToolRequestParams, ClientJsonRpcMessage, ClientRequest, JsonRpcMessage, JsonRpcRequest,
        RequestId,
    },
};
use serde::Deserialize;
use serde_json::Value as Json;

/// The longest message, with its line end.
const MESSAGE_BYTES: usize = 16 << 20;
/// A member of a message that is longer than this is not its id.
const MEMBER_BYTES: usize = 1024;

/// What one line comes to.
pub(crate) enum Incoming {
    Message(Box<ClientJsonRpcMessage>),
    /// The error that answers it, with its id if that can be told.
    Refused(Option<RequestId>, ErrorData),
    /// It is blank, or is broken and of a kind that gets no reply.
    Nothing,
}

/// Reads the next line, unless the input has ended.
pub(crate) fn next(input: &mut impl BufRead) -> Option<Incoming> {
    let mut line = Vec::new();
    if read_part(input, &mut line).ok()? == 0 {
        return None;
    }
    let mut envelope = Envelope::default();
    if line.len() > MESSAGE_BYTES {
        // The id may come last, so the rest is scanned too, though it is not kept.
        envelope.scan(&line);
        while !line.ends_with(b"\n") && read_part(input, &mut line).ok()? > 0 {
            envelope.scan(&line);
        }
        let cause = format!(
            "the request is too large: the limit is {} MiB",
            MESSAGE_BYTES >> 20
        );
        return Some(envelope.refuse(ErrorData::invalid_request(cause, None)));
    }
    if line.trim_ascii().is_empty() {
        return Some(Incoming::Nothing);
    }
    let parsed = parse_json(&line).map_err(|cause| ErrorData::parse_error(cause, None));
    Some(match parsed.and_then(|json| message(&json)) {
        Ok(message) => Incoming::Message(Box::new(message)),
        Err(error) => {
            envelope.scan(&line);
            envelope.refuse(error)
        }
    })
}

/// Reads to the end of the line, or to one byte past the limit.
fn read_part(input: &mut impl BufRead, part: &mut Vec<u8>) -> io::Result<usize> {
    part.clear();
    input.take(MESSAGE_BYTES as u64 + 1).read_until(b'\n', part)
}

/// The library takes whatever is not a proper request for a message of another kind, so it is asked for one kind.
fn message(json: &Json) -> Result<ClientJsonRpcMessage, ErrorData> {
    let invalid = |cause: &str| ErrorData::invalid_request(cause.to_owned(), None);
    let unreadable = |error: serde_json::Error| {
        invalid(&format!(
            "the message is not JSON-RPC 2.0: {}",
            shortened(&error.to_string())
        ))
    };
    if !json.is_object() {
        return Err(invalid(
            "a message is one JSON object, and there are no batches",
        ));
    }
    let is_reply = json.get("result").or(json.get("error")).is_some();
    let Some(id) = json.get("id").filter(|_| !is_reply) else {
        return ClientJsonRpcMessage::deserialize(json).map_err(unreadable);
    };
    if RequestId::deserialize(id).is_err() {
        return Err(invalid("the id must be a string or a whole number"));
    }
    if !json["method"].is_string() {
        return Err(invalid("the request needs a method, which is a string"));
    }
    let request = JsonRpcRequest::<ClientRequest>::deserialize(json);
    let is_call = |request: &JsonRpcRequest<ClientRequest>| {
        matches!(request.request, ClientRequest::CallToolRequest(_))
    };
    if json["method"] == "tools/call"
        && !request.as_ref().is_ok_and(is_call)
        && let Err(error) = CallToolRequestParams::deserialize(&json["params"])
    {
        let cause = format!(
            "the params of tools/call are a name and an object of arguments: {}",
            shortened(&error.to_string())
        );
        return Err(ErrorData::invalid_params(cause, None));
    }
    request.map(JsonRpcMessage::Request).map_err(unreadable)
}

/// What the outermost members of a message say, whatever is wrong inside the others.
#[derive(Default)]
struct Envelope {
    /// The id is `Some(None)` if there is one that cannot be read.
    id: Option<Option<RequestId>>,
    has_method: bool,
    is_reply: bool,
    /// The start of the member that is being scanned.
    member: Vec<u8>,
    depth: usize,
    in_string: bool,
    escaped: bool,
}

impl Envelope {
    fn scan(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            let was_inside = self.depth > 0;
            match byte {
                _ if self.escaped => self.escaped = false,
                b'\\' if self.in_string => self.escaped = true,
                b'"' => self.in_string = !self.in_string,
                _ if self.in_string => {}
                b',' | b'}' | b']' if self.depth == 1 => {
                    self.end_member();
                    self.depth -= usize::from(byte != b',');
                    continue;
                }
                b'{' | b'[' => self.depth += 1,
                b'}' | b']' => self.depth = self.depth.saturating_sub(1),
                _ => {}
            }
            if was_inside && self.member.len() < MEMBER_BYTES {
                self.member.push(byte);
            }
        }
    }

    fn end_member(&mut self) {
        let member = std::mem::take(&mut self.member);
        let member = String::from_utf8_lossy(&member);
        let (key, value) = member.split_once(':').unwrap_or_default();
        match key.trim() {
            "\"id\"" => self.id = Some(serde_json::from_str(value).ok()),
            "\"method\"" => self.has_method = true,
            "\"result\"" | "\"error\"" => self.is_reply = true,
            _ => {}
        }
    }

    /// Two programs that answer each other's errors with errors never stop, so a reply gets none.
    fn refuse(mut self, error: ErrorData) -> Incoming {
        let is_closed = self.depth == 0;
        self.end_member();
        let is_notification = is_closed && self.has_method && self.id.is_none();
        if is_notification || self.is_reply && !self.has_method {
            tracing::warn!(
                "a message that gets no reply is passed over: {}",
                error.message
            );
            return Incoming::Nothing;
        }
        Incoming::Refused(self.id.flatten(), error)
    }
}
