//! Why a request was not carried out.

use crate::api::{Diagnostic, Diagnostics, Severity};

/// The negative numbers are JSON-RPC's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorCode {
    NotJson = -32700,
    NotARequest = -32600,
    NoSuchMethod = -32601,
    BadParams = -32602,
    Refused = 1,
    NothingLoaded = 2,
}

#[derive(Debug)]
pub struct Failure {
    pub code: ErrorCode,
    pub message: String,
    pub diagnostics: Vec<Diagnostic>,
}

impl Failure {
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), diagnostics: Vec::new() }
    }

    pub fn bad_params(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::BadParams, message)
    }

    pub fn refused(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::Refused, message)
    }
}

impl From<Diagnostics> for Failure {
    fn from(all: Diagnostics) -> Self {
        let first = all.iter().find(|diagnostic| diagnostic.severity() == Severity::Error);
        let message = first.map(|error| format!("{}: {}", error.message(), error.hint()));
        Self { diagnostics: all.to_vec(), ..Self::refused(message.unwrap_or_default()) }
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Diagnostics::from(vec![diagnostic]).into()
    }
}
