//! JSON-RPC 2.0 around the [`Server`]: one message in, and at most one out.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::requests::Params;
use super::{ErrorCode, Failure, Holder, Reply, Server, json};

const VERSION: &str = "2.0";
const SHAPE: &str = r#"a request looks like {"jsonrpc": "2.0", "id": 1, "method": "step", "params": {"for": 1000}}"#;

/// In bytes. Only a `load` or a `reload`, which may carry a save or files, can be longer than the first.
pub const LONGEST_REQUEST: usize = 1 << 20;
pub const LONGEST_LOAD: usize = 256 << 20;

/// A [`Server`], or something that adds methods to one.
pub trait Service {
    fn server(&mut self) -> &mut Server<impl Holder>;

    fn call(&mut self, method: &str, params: Params) -> Result<Reply, Failure> {
        self.server().call(method, params)
    }
}

impl Service for Server {
    fn server(&mut self) -> &mut Server<impl Holder> {
        self
    }
}

#[derive(Deserialize, Serialize)]
#[serde(untagged)]
enum Id {
    Null,
    Number(serde_json::Number),
    Text(String),
}

/// A request without its `id`, which is read first so that even a malformed one is answered by it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Call {
    jsonrpc: String,
    method: String,
    #[serde(default)]
    params: Value,
}

#[derive(Serialize)]
struct Response {
    jsonrpc: &'static str,
    id: Id,
    #[serde(flatten)]
    outcome: Outcome,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Outcome {
    Result(Box<Reply>),
    Error { code: i32, message: String, data: ErrorData },
}

#[derive(Serialize)]
struct ErrorData {
    diagnostics: Vec<json::Diagnostic>,
}

impl Response {
    fn new(id: Id, outcome: Result<Reply, Failure>) -> Self {
        let outcome = match outcome {
            Ok(reply) => Outcome::Result(Box::new(reply)),
            Err(Failure { code, message, diagnostics }) => {
                let data = ErrorData { diagnostics: json::list(&diagnostics) };
                Outcome::Error { code: code as i32, message, data }
            }
        };
        Self { jsonrpc: VERSION, id, outcome }
    }

    fn not_a_request(id: Option<Id>, message: &str) -> Self {
        Self::new(id.unwrap_or(Id::Null), Err(Failure::new(ErrorCode::NotARequest, message)))
    }
}

/// The response to a message that cannot be read far enough to find its `id`.
pub fn reject(failure: Failure) -> String {
    json::line(&Response::new(Id::Null, Err(failure)))
}

/// A message is read into a tree of values, which can be many times its size.
pub fn check_length(message: &[u8]) -> Result<(), Failure> {
    #[derive(Deserialize)]
    struct Head {
        method: String,
    }
    let values = || message.iter().filter(|byte| b",[{".contains(byte)).count();
    let is_a_load = || {
        let head = serde_json::from_slice::<Head>(without_byte_order_mark(message));
        head.is_ok_and(|head| matches!(&*head.method, "load" | "reload"))
    };
    let is_short = message.len() <= LONGEST_REQUEST;
    if is_short || (message.len() <= LONGEST_LOAD && values() <= 2 * LONGEST_REQUEST && is_a_load())
    {
        return Ok(());
    }
    let message =
        format!("a line may have {LONGEST_REQUEST} bytes, or {LONGEST_LOAD} for a save or files");
    Err(Failure::new(ErrorCode::NotARequest, message))
}

/// .NET's writers begin with one unless told not to.
fn without_byte_order_mark(message: &[u8]) -> &[u8] {
    message.strip_prefix("\u{feff}".as_bytes()).unwrap_or(message)
}

/// Carries out a request or a batch of them, and writes the response as one line. There is none to a
/// blank message, or to a request with no `id`.
pub fn respond(service: &mut impl Service, message: &[u8], out: &mut impl Write) -> io::Result<()> {
    let message = without_byte_order_mark(message);
    if message.trim_ascii().is_empty() {
        return Ok(());
    }
    let (requests, [opening, closing]) = match serde_json::from_slice(message) {
        Err(error) => {
            let message = format!("this is not one line of JSON in UTF-8: {error}");
            return writeln!(out, "{}", reject(Failure::new(ErrorCode::NotJson, message)));
        }
        Ok(Value::Array(batch)) if !batch.is_empty() => (batch, ["[", "]"]),
        Ok(request) => (vec![request], ["", ""]),
    };
    let mut has_begun = false;
    for request in requests {
        let Some(response) = respond_to_one(service, request) else {
            while service.server().next_piece().is_some() {}
            continue;
        };
        let lead = if std::mem::replace(&mut has_begun, true) { "," } else { opening };
        match response.outcome {
            Outcome::Result(first) if service.server().is_in_a_step() => {
                let id = json::line(&response.id);
                write!(out, r#"{lead}{{"jsonrpc":"{VERSION}","id":{id},"result":"#)?;
                write_long_step(service, *first, out)?;
                write!(out, "}}")?;
            }
            _ => write!(out, "{lead}{}", json::line(&response))?,
        }
    }
    if has_begun { writeln!(out, "{closing}") } else { Ok(()) }
}

/// Writes the happenings as they come, and then the rest of the result, which only the last piece has.
fn write_long_step(
    service: &mut impl Service,
    first: Reply,
    out: &mut impl Write,
) -> io::Result<()> {
    let (mut lead, mut rest) = (r#"{"happenings":["#, Value::Null);
    for mut piece in
        std::iter::once(first).chain(std::iter::from_fn(|| service.server().next_piece()))
    {
        if let Reply::Step { happenings, .. } = &mut piece {
            for happening in happenings.drain(..) {
                write!(out, "{}{}", std::mem::replace(&mut lead, ","), json::line(&happening))?;
            }
        }
        rest = serde_json::to_value(piece)?;
    }
    write!(out, "]")?;
    for (key, value) in
        rest.as_object().into_iter().flatten().filter(|(key, _)| *key != "happenings")
    {
        write!(out, r#","{key}":{value}"#)?;
    }
    write!(out, "}}")
}

fn respond_to_one(service: &mut impl Service, request: Value) -> Option<Response> {
    let Value::Object(mut members) = request else {
        return Some(Response::not_a_request(None, SHAPE));
    };
    let Ok(id) = members.remove("id").map(Id::deserialize).transpose() else {
        return Some(Response::not_a_request(None, "an `id` is a number or a string"));
    };
    let Some(call) = Call::deserialize(members).ok().filter(|call| call.jsonrpc == VERSION) else {
        return Some(Response::not_a_request(id, SHAPE));
    };
    let outcome = match call.params {
        Value::Null => service.call(&call.method, Params::new()),
        Value::Object(params) => service.call(&call.method, params),
        Value::Array(params) if params.is_empty() => service.call(&call.method, Params::new()),
        Value::Array(_) => {
            Err(Failure::bad_params("`params` must be an object, with each one by its name"))
        }
        _ => return Some(Response::not_a_request(id, "`params` must be an object")),
    };
    Some(Response::new(id?, outcome))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn response(message: &str) -> Option<Value> {
        let mut line = Vec::new();
        respond(&mut <Server>::default(), message.as_bytes(), &mut line).unwrap();
        (!line.is_empty()).then(|| serde_json::from_slice(&line).unwrap())
    }

    #[test]
    fn a_null_id_is_answered_and_a_missing_one_is_not() {
        let answered = response(r#"{"jsonrpc": "2.0", "id": null, "method": "version"}"#).unwrap();
        assert_eq!(answered["result"]["protocol"], 1);
        assert_eq!(response(r#"{"jsonrpc": "2.0", "method": "version"}"#), None);
    }

    #[test]
    fn a_malformed_request_is_answered_by_its_id() {
        let answered = response(r#"{"jsonrpc": "2.0", "id": "a", "methd": "version"}"#).unwrap();
        assert_eq!((&answered["id"], &answered["error"]["code"]), (&"a".into(), &(-32600).into()));
    }

    #[test]
    fn parameters_may_be_an_empty_list_and_any_whole_number_a_float() {
        let call = |method, params| {
            response(&format!(
                r#"{{"jsonrpc": "2.0", "id": 1, "method": "{method}", "params": {params}}}"#
            ))
            .unwrap()
        };
        assert_eq!(call("version", "[]")["result"]["protocol"], 1);
        assert_eq!(call("load", r#"{"protocol": 1.0, "scene": "bakery"}"#)["result"]["seed"], 1);
        assert_eq!(call("version", "[1]")["error"]["code"], -32602);
        assert_eq!(call("version", "1")["error"]["code"], -32600);
    }

    #[test]
    fn a_list_of_a_requests_members_is_not_a_request() {
        assert_eq!(response(r#"[["2.0", "version"]]"#).unwrap()[0]["error"]["code"], -32600);
    }

    #[test]
    fn having_no_run_is_reported_ahead_of_bad_parameters() {
        let request = r#"{"jsonrpc": "2.0", "id": 1, "method": "step", "params": {"fr": 1}}"#;
        assert_eq!(response(request).unwrap()["error"]["code"], 2);
    }
}
