//! Folkways for C, and for any language that can call it. Requests and responses are those of
//! `folkways serve`. The comments on what is public become the header's.

use std::ffi::{CStr, CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use folkways::Server;
use serde_json::{Value, json};

#[cfg(panic = "abort")]
compile_error!("with `panic = \"abort\"`, a fault in the engine would end the game");

/// JSON-RPC's codes.
const NOT_A_REQUEST: i32 = -32600;
const INTERNAL_ERROR: i32 = -32603;

const NO_ENGINE: &CStr = cr#"{"jsonrpc":"2.0","id":null,"error":{"code":-32600,"message":"the engine is NULL: make one with `folkways_new`","data":{"diagnostics":[]}}}"#;

/// An engine, which has one run at a time. Engines share nothing, so each may have its own thread.
#[derive(Default)]
pub struct Folkways {
    server: Server,
    response: CString,
}

fn failure(id: &Value, code: i32, message: &str) -> String {
    let error = json!({"code": code, "message": message, "data": {"diagnostics": []}});
    json!({"jsonrpc": "2.0", "id": id, "error": error}).to_string()
}

/// After a panic the run could be half changed, so it is let go of.
fn guarded(
    server: &mut Server,
    request: &[u8],
    respond: fn(&mut Server, &[u8]) -> String,
) -> String {
    catch_unwind(AssertUnwindSafe(|| respond(server, request))).unwrap_or_else(|panic| {
        let broken = std::mem::take(server);
        _ = catch_unwind(AssertUnwindSafe(|| drop(broken)));
        let why = panic.downcast_ref::<String>().map(String::as_str);
        let why = why.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no reason is known");
        let message = format!("Folkways has a fault, and has dropped the run; load a save ({why})");
        let request: Value = serde_json::from_slice(request).unwrap_or_default();
        failure(&request["id"], INTERNAL_ERROR, &message)
    })
}

/// Makes an engine with nothing loaded. Free it with `folkways_free`.
#[unsafe(no_mangle)]
pub extern "C" fn folkways_new() -> *mut Folkways {
    Box::into_raw(Box::default())
}

/// Carries out one JSON-RPC request, or a batch, and gives the response. Both are in UTF-8.
///
/// The response is never NULL. It is empty if no request has an `id`. It belongs to the engine, and
/// lasts until that is next called or freed.
///
/// # Safety
///
/// `engine` is NULL, or is from `folkways_new`, has not been freed, and is in no other call.
/// `request` is NULL, or ends in a zero byte.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn folkways_call(
    engine: *mut Folkways,
    request: *const c_char,
) -> *const c_char {
    // SAFETY: the caller vouches for both pointers.
    let request = (!request.is_null()).then(|| unsafe { CStr::from_ptr(request) }.to_owned());
    let Some(engine) = (unsafe { engine.as_mut() }) else { return NO_ENGINE.as_ptr() };
    let response = match request {
        Some(request) => guarded(&mut engine.server, request.to_bytes(), Server::respond),
        None => failure(&Value::Null, NOT_A_REQUEST, "the request is NULL"),
    };
    // JSON has no zero byte.
    engine.response = CString::new(response).unwrap_or_default();
    engine.response.as_ptr()
}

/// Frees an engine, with its run and its last response. NULL is ignored.
///
/// # Safety
///
/// As for `folkways_call`. The engine is not used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn folkways_free(engine: *mut Folkways) {
    if !engine.is_null() {
        // SAFETY: it came from `Box::into_raw`, and is given up here.
        let engine = unsafe { Box::from_raw(engine) };
        _ = catch_unwind(AssertUnwindSafe(|| drop(engine)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LOAD: &[u8] =
        br#"{"jsonrpc":"2.0","id":1,"method":"load","params":{"scene":"burglary"}}"#;
    const MAP: &[u8] = br#"{"jsonrpc":"2.0","id":"m","method":"map"}"#;

    #[test]
    fn a_panic_becomes_an_error_and_the_engine_can_load_again() {
        let server = &mut Server::default();
        let mut call = |request, respond| -> Value {
            serde_json::from_str(&guarded(server, request, respond)).unwrap()
        };
        assert!(call(LOAD, Server::respond)["result"].is_object());
        let response = call(MAP, |_, _| panic!("a \"slip\""));
        assert_eq!((&response["id"], &response["error"]["code"]), (&json!("m"), &json!(-32603)));
        assert!(response["error"]["message"].as_str().unwrap().contains("a \"slip\""));
        assert_eq!(call(MAP, Server::respond)["error"]["code"], 2);
        assert!(call(LOAD, Server::respond)["result"].is_object());
    }

    #[test]
    fn null_and_bytes_that_are_not_text_get_an_error() {
        let engine = folkways_new();
        let code = |engine, request| {
            let response = unsafe { CStr::from_ptr(folkways_call(engine, request)) };
            serde_json::from_slice::<Value>(response.to_bytes()).unwrap()["error"]["code"].clone()
        };
        assert_eq!(code(std::ptr::null_mut(), c"{}".as_ptr()), -32600);
        assert_eq!(code(engine, std::ptr::null()), -32600);
        assert_eq!(code(engine, c"\xff\xfe".as_ptr()), -32700);
        [engine, std::ptr::null_mut()].into_iter().for_each(|it| unsafe { folkways_free(it) });
    }
}
