//! What WebAssembly exports. web/src/engine/instance.ts writes a request where `request` says, calls
//! `respond`, and reads each part of the answer.

#![allow(unsafe_code, reason = "exporting a name counts as unsafe; no pointer is followed here")]

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use super::Page;
use crate::protocol::rpc;

/// The request, and then the reply, its attachment, and the message of a panic.
static BUFFERS: Mutex<[Vec<u8>; 4]> = Mutex::new([const { Vec::new() }; 4]);

static PAGE: LazyLock<Mutex<Page>> = LazyLock::new(|| {
    std::panic::set_hook(Box::new(|panic| buffers()[3] = panic.to_string().into_bytes()));
    Mutex::default()
});

fn buffers() -> MutexGuard<'static, [Vec<u8>; 4]> {
    BUFFERS.lock().unwrap_or_else(PoisonError::into_inner)
}

#[unsafe(no_mangle)]
extern "C" fn folkways_request(length: usize) -> *mut u8 {
    let request = &mut buffers()[0];
    *request = vec![0; length];
    request.as_mut_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn folkways_respond() {
    let (request, mut reply) = (std::mem::take(&mut buffers()[0]), Vec::new());
    let page = &mut *PAGE.lock().unwrap_or_else(PoisonError::into_inner);
    rpc::respond(page, &request, &mut reply).expect("writing to memory cannot fail");
    let [_, text, attachment, _] = &mut *buffers();
    (*text, *attachment) = (reply, std::mem::take(&mut page.attachment));
}

#[unsafe(no_mangle)]
extern "C" fn folkways_start_of(part: usize) -> *const u8 {
    buffers()[part].as_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn folkways_length_of(part: usize) -> usize {
    buffers()[part].len()
}
