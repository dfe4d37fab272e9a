//! How another program drives a town: a typed request in, and a typed reply out. It does no I/O of
//! its own, so any transport can carry it. docs/embedding.md is its reference.

mod failure;
mod hosting;
pub mod json;
mod loading;
mod replies;
mod requests;
pub mod rpc;
mod server;

pub use failure::{ErrorCode, Failure};
pub use replies::Reply;
pub use server::{Holder, Server};
#[cfg(feature = "page")]
pub use {
    requests::{Params, typed},
    server::nothing_loaded,
};
