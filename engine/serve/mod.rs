//! `folkways serve`: JSON-RPC 2.0, one message to a line. Nothing that a client sends ends it.

pub mod json;
mod methods;

use std::io::{self, BufRead, Read, Write};

use serde_json::{Value, json};

use crate::api::{Diagnostic, Diagnostics, Severity};
use methods::Server;

/// In bytes.
const LONGEST_REQUEST: u64 = 1 << 20;

const UNREADABLE: i32 = -32700;
const NO_REQUEST: i32 = -32600;
const NO_METHOD: i32 = -32601;
const BAD_PARAMS: i32 = -32602;
const REFUSED: i32 = 1;
const NOTHING_LOADED: i32 = 2;

struct Failure {
    code: i32,
    message: String,
    diagnostics: Vec<Diagnostic>,
}

impl Failure {
    fn new(code: i32, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), diagnostics: Vec::new() }
    }
}

impl From<Diagnostics> for Failure {
    fn from(all: Diagnostics) -> Self {
        let first = all.iter().find(|diagnostic| diagnostic.severity() == Severity::Error);
        let message =
            first.map(|error| format!("{}: {}", error.message(), error.hint())).unwrap_or_default();
        Self { code: REFUSED, message, diagnostics: all.to_vec() }
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Diagnostics::from(vec![diagnostic]).into()
    }
}

fn reply(id: &Value, outcome: Result<Value, Failure>) -> Value {
    match outcome {
        Ok(result) => json!({ "jsonrpc": "2.0", "id": id, "result": result }),
        Err(Failure { code, message, diagnostics }) => {
            let error = json!({ "code": code, "message": message, "data": { "diagnostics": json::diagnostics(&diagnostics) } });
            json!({ "jsonrpc": "2.0", "id": id, "error": error })
        }
    }
}

fn refusal(code: i32, message: impl Into<String>) -> Option<Value> {
    Some(reply(&Value::Null, Err(Failure::new(code, message))))
}

/// A request with no `id` is carried out, and gets no reply.
fn answer(server: &mut Server, request: &Value) -> Option<Value> {
    const SHAPE: &str = r#"a request looks like {"jsonrpc": "2.0", "id": 1, "method": "step", "params": {"for": 1000}}"#;
    let id = request.get("id");
    if id.is_some_and(|id| !(id.is_number() || id.is_string() || id.is_null())) {
        return refusal(NO_REQUEST, "an `id` is a number or a string");
    }
    let is_known = |key: &String| ["jsonrpc", "id", "method", "params"].contains(&&**key);
    let is_sound = request["jsonrpc"] == "2.0"
        && request.as_object().is_some_and(|members| members.keys().all(is_known));
    let Some(method) = request["method"].as_str().filter(|_| is_sound) else {
        return Some(reply(id.unwrap_or(&Value::Null), Err(Failure::new(NO_REQUEST, SHAPE))));
    };
    let outcome = match &request["params"] {
        Value::Null => server.call(method, json!({})),
        params @ Value::Object(_) => server.call(method, params.clone()),
        _ => Err(Failure::new(BAD_PARAMS, "`params` must be an object, with each one by its name")),
    };
    Some(reply(id?, outcome))
}

fn respond(server: &mut Server, line: &[u8]) -> Option<Value> {
    // .NET's writers begin with a byte-order mark unless told not to.
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    match serde_json::from_slice(line) {
        _ if line.trim_ascii().is_empty() => None,
        Err(error) => {
            refusal(UNREADABLE, format!("this is not one line of JSON in UTF-8: {error}"))
        }
        Ok(Value::Array(batch)) if !batch.is_empty() => {
            let replies: Vec<Value> =
                batch.iter().filter_map(|request| answer(server, request)).collect();
            (!replies.is_empty()).then_some(replies.into())
        }
        Ok(request) => answer(server, &request),
    }
}

/// Returns when the input ends.
pub fn serve(mut input: impl BufRead, mut output: impl Write) -> io::Result<()> {
    let (mut server, mut line) = (Server::default(), Vec::new());
    while input.by_ref().take(LONGEST_REQUEST + 1).read_until(b'\n', &mut line)? > 0 {
        let response = if line.len() as u64 > LONGEST_REQUEST && !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
            refusal(NO_REQUEST, format!("a line may have {LONGEST_REQUEST} bytes"))
        } else {
            respond(&mut server, &line)
        };
        if let Some(response) = response {
            output.write_all(format!("{response}\n").as_bytes())?;
            output.flush()?;
        }
        line.clear();
    }
    Ok(())
}
