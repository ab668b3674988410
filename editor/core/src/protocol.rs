//! The line protocol of `dunlin exec`: one JSON request a line in, one reply a line out.

use std::io::{self, BufRead, Read, Write};

use dunlin_data::{Diagnostic, json, limits, text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::{Result, Session};

/// A command by name, with its arguments.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Request {
    /// The command's name.
    pub command: String,
    /// Its arguments.
    #[serde(default)]
    pub args: Option<serde_json::Map<String, Json>>,
}

impl Request {
    /// Reads one line.
    pub fn parse(line: &[u8]) -> Result<Self> {
        let bad = |cause: String| {
            Diagnostic::error(
                "bad_request",
                format!(r#"{cause}; a request is {{"command": "...", "args": {{...}}}}"#),
            )
        };
        if line.len() > limits::REQUEST_BYTES {
            return Err(Diagnostic::error(
                "too_large",
                format!(
                    "the request is past the limit of {} bytes",
                    limits::REQUEST_BYTES
                ),
            ));
        }
        let request = parse_json(line).map_err(bad)?;
        if !request.is_object() {
            return Err(bad("the line is not a JSON object".into()));
        }
        serde_json::from_value(request)
            .map_err(|error| bad(dunlin_data::wording::shortened(&error.to_string())))
    }

    /// Runs the command.
    pub fn run(self, session: &mut Session) -> Result<Json> {
        session.execute(&self.command, self.args.unwrap_or_default().into())
    }
}

/// Reads a line as JSON, or gives the reason why it cannot be read.
pub fn parse_json(line: &[u8]) -> std::result::Result<Json, String> {
    let text = str::from_utf8(line).map_err(|error| format!("the line is not UTF-8: {error}"))?;
    let text = text.trim_start_matches('\u{feff}').trim();
    if text.is_empty() {
        return Err("the line is blank".into());
    }
    json::parse(text).map_err(|error| {
        // These three are JSON by its grammar, and serde_json tells them apart only by its words.
        let words = error.to_string();
        let cause = if words.contains("surrogate") || words.contains("end of hex escape") {
            "a \\u escape is a lone surrogate, which is only half of a Unicode character"
        } else if words.contains("number out of range") {
            "a number is too large, past the limit of about 1.8e308"
        } else if words.contains("recursion limit") {
            "a value is nested too deep: a request must stay under the depth limit of 128 levels"
        } else {
            "the line is not JSON"
        };
        format!("{cause}: {words}")
    })
}

/// The line that answers a request, without its line end.
pub fn reply(outcome: Result<Json>) -> String {
    let mut reply = json!({ "ok": outcome.is_ok() });
    match outcome {
        Ok(result) => reply["result"] = result,
        Err(error) => reply["error"] = json!({ "code": error.code, "message": error.to_string() }),
    }
    json::print(&reply)
}

/// Reads the next line into `line`, keeping no more of it than shows that it is too long.
pub(crate) fn read_line(input: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    line.clear();
    input
        .by_ref()
        .take(limits::REQUEST_BYTES as u64 + 1)
        .read_until(b'\n', line)?;
    if line.len() > limits::REQUEST_BYTES && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
    }
    Ok(!line.is_empty())
}

/// `input` as UTF-8. Requests in UTF-16 come from a file, as Windows saves one, so they are read whole.
fn decoded<'a>(mut input: impl BufRead + 'a) -> io::Result<Box<dyn BufRead + 'a>> {
    if !matches!(input.fill_buf()?, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) {
        return Ok(Box::new(input));
    }
    let mut bytes = Vec::new();
    input.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes)?;
    let requests = text::decode(&bytes).map_err(|cause| io::Error::other(cause.to_string()))?;
    Ok(Box::new(io::Cursor::new(requests.into_owned())))
}

/// Answers every line of `input`, and returns whether all the requests succeeded.
///
/// A script says what to save, so one that comes to its end drops the rest. After a failure to read or
/// to answer, that stays in the journal.
pub fn serve(session: &mut Session, input: impl BufRead, output: impl Write) -> io::Result<bool> {
    session.claim_for_script();
    let succeeded = answer_lines(input, output, |request| answer(session, request))?;
    for path in unsaved(session) {
        tracing::warn!(
            "{path} has unsaved edits, which are dropped; document.save or project.save keeps them"
        );
    }
    session.close();
    Ok(succeeded)
}

/// Has `run` answer every line of `input`, and returns whether all the requests succeeded.
pub(crate) fn answer_lines(
    input: impl BufRead,
    mut output: impl Write,
    mut run: impl FnMut(Request) -> Result<Json>,
) -> io::Result<bool> {
    let mut input = decoded(input)?;
    let (mut line, mut succeeded) = (Vec::new(), true);
    while read_line(&mut input, &mut line)? {
        let outcome = Request::parse(&line).and_then(&mut run);
        succeeded &= outcome.is_ok();
        output.write_all((reply(outcome) + "\n").as_bytes())?;
        output.flush()?;
    }
    Ok(succeeded)
}

/// Runs a request in a session that has no window.
pub fn answer(session: &mut Session, request: Request) -> Result<Json> {
    session.poll_extensions();
    let outcome = request.run(session);
    // Nothing mirrors this session, so the record of changes would only grow.
    session.take_changes();
    outcome
}

fn unsaved(session: &Session) -> Vec<dunlin_data::AssetPath> {
    let dirty = (session.documents()).filter(|(_, document)| document.is_dirty());
    dirty.map(|(path, _)| path.clone()).collect()
}

/// Ends a session whose client has left. Its unsaved edits stay in the journal, to be recovered.
pub fn finish(session: &mut Session) {
    let unsaved = unsaved(session);
    let fate = match session.unprotected() {
        None => "the editor offers to recover them, and so does document.recover",
        Some(_) => "they are lost, because the journal cannot be written",
    };
    for path in &unsaved {
        tracing::warn!("{path} has unsaved edits, which are not in its file; {fate}");
    }
    if unsaved.is_empty() {
        session.close();
    }
}
