//! What an editor is told of a project's names, in no editor's own terms.

mod columns;
mod completing;
mod describing;
mod workspace;

pub use columns::{marked_columns, offset, width};
pub use completing::{Completion, CompletionKind};
pub use workspace::{Document, Workspace};
