//! Errors in what a caller has typed, which have no place in any file.

use crate::base::{Diagnostic, Problem, Problems, Sources, Span};

pub fn refusal(message: String, hint: &str) -> Diagnostic {
    Problem::unplaced(message, hint).resolve(&Default::default())
}

pub fn nobody_is_played() -> Diagnostic {
    refusal("nobody is being played".to_owned(), "take an agent over with a `play` command first")
}

/// A name that a caller gave, and that matches none of `known`.
pub fn unknown<'k>(
    what: &str,
    name: &str,
    known: impl IntoIterator<Item = &'k str>,
    advice: &str,
) -> Diagnostic {
    let problem = Problem::unknown(Default::default(), "", name, known, advice);
    refusal(format!("there is no {what} called `{name}`"), &problem.hint)
}

/// Compiles one line that a caller gave, and gives its first error if it has any.
pub fn compile_line<T>(
    text: &str,
    compile: impl FnOnce(Span, &mut Problems) -> Option<T>,
) -> Result<T, Diagnostic> {
    let (mut sources, mut problems) = (Sources::default(), Problems::default());
    let span = Span::new(sources.add("question".to_owned(), text.to_owned()), 0, text.len());
    compile(span, &mut problems).ok_or_else(|| {
        let first = problems.resolve(&sources).into_iter().next();
        first.unwrap_or_else(|| refusal(format!("`{text}` cannot be read"), "write it as in a KB"))
    })
}
