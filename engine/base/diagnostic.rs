//! What is wrong with a user's files: collected as [`Problem`]s, shown as [`Diagnostic`]s.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use unicode_normalization::UnicodeNormalization;

use super::{Code, Sources, Span, closest, harmless, is_invisible, listed, without_commands};

const MAX_ERRORS: usize = 1_000;
/// A message, the marked text and the rest of its line are each cut to this many bytes.
const LONGEST_SHOWN: usize = 1_000;

fn clipped(text: &str) -> String {
    let end = text.floor_char_boundary(LONGEST_SHOWN);
    format!("{}{}", &text[..end], if end < text.len() { "…" } else { "" })
}

/// How many known names are gone through for hints, in all. Past it, a hint suggests no name.
const MAX_SUGGESTED: usize = 300_000;

fn code_point(letter: char) -> String {
    format!("U+{:04X}", letter as u32)
}

/// Whether a [`Diagnostic`] stops a project from running.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Severity {
    /// The files cannot be used as they are.
    Error,
    /// The files work, but probably not as their author meant.
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    pub span: Option<Span>,
    pub severity: Severity,
    pub message: String,
    pub hint: String,
    pub code: Option<Code>,
}

impl Problem {
    pub fn new(span: Span, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { span: Some(span), ..Self::unplaced(message, hint) }
    }

    pub fn unplaced(message: impl Into<String>, hint: impl Into<String>) -> Self {
        let (message, hint) = (message.into(), hint.into());
        Self { span: None, severity: Severity::Error, message, hint, code: None }
    }

    /// A name that matches none of `known`. The hint is the likeliest match, or else the choices.
    pub fn unknown<'a>(
        span: Span,
        message: impl Into<String>,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
        advice: &str,
    ) -> Self {
        let mut known: Vec<&str> = known.into_iter().collect();
        known.sort_unstable();
        known.dedup();
        let hint = match closest(name, known.iter().copied()) {
            Some(near) if near.to_lowercase() == name.to_lowercase() => {
                format!("did you mean `{near}`? Capital letters count")
            }
            Some(near) if name.nfkc().eq(near.chars()) => {
                format!("did you mean `{near}`? Type it in ordinary letters, not full-width ones")
            }
            Some(near) => format!("did you mean `{near}`?"),
            None if advice.is_empty() => format!("expected {}", listed(&known)),
            None if known.is_empty() || known.len() > 8 => advice.to_owned(),
            None => format!("use {}, or {advice}", listed(&known)),
        };
        Self::new(span, message, hint)
    }

    pub fn into_warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    /// A warning that can be allowed by its code.
    pub fn into_finding(self, code: Code) -> Self {
        Self { code: Some(code), ..self.into_warning() }
    }

    pub fn resolve(&self, sources: &Sources) -> Diagnostic {
        self.resolve_after(None, sources)
    }

    /// Shares the text of the previous diagnostic's line if it is the same, since a line can be huge.
    fn resolve_after(&self, before: Option<&Place>, sources: &Sources) -> Diagnostic {
        let place = self.span.map(|span| {
            let (line, column, line_start) = sources.locate(span);
            let rest = &sources.text(span.file)[line_start..];
            let text = before
                .filter(|place| place.line == line && place.path == sources.path(span.file))
                .map_or_else(
                    || rest.lines().next().unwrap_or_default().into(),
                    |place| place.text.clone(),
                );
            let clamp =
                |at: u32| text.floor_char_boundary((at as usize).saturating_sub(line_start));
            Place {
                path: sources.path(span.file).to_owned(),
                line,
                column,
                marked: clamp(span.start)..clamp(span.end.max(span.start)),
                text,
            }
        });
        let (mut message, mut hint) = (clipped(&self.message), clipped(&self.hint));
        let at_fault = place.as_ref().map_or("", Place::marked_and_beside);
        if self.severity == Severity::Error
            && let Some(hidden) = message.chars().chain(at_fault.chars()).find(|&c| is_invisible(c))
        {
            message = message.replace(hidden, &format!("<{}>", code_point(hidden)));
            let remark = format!("there is an invisible character here, {}", code_point(hidden));
            // Some scripts need the two joiners.
            let may_be_meant = matches!(hidden, '\u{200c}' | '\u{200d}');
            hint = if may_be_meant { format!("{hint} ({remark})") } else { remark + "; remove it" };
        }
        Diagnostic {
            severity: self.severity,
            code: self.code,
            message,
            hint,
            place: place.map(Box::new),
        }
    }
}

/// A failure whose error is among the [`Problems`] already, or follows from one that is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reported;

#[derive(Debug, Default)]
pub struct Problems {
    list: Vec<Problem>,
    /// How much has been copied so far by expanding definitions and the like. It is capped, since a
    /// small file could otherwise fill the memory.
    pub copied: usize,
    suggested: usize,
}

impl Problems {
    /// The names for a hint to choose from. If thousands are unknown, only the first get any, or
    /// the hints would take the square of the time.
    pub fn candidates<'n, Names: IntoIterator<Item = &'n str>>(
        &mut self,
        known: impl FnOnce() -> Names,
    ) -> Vec<&'n str> {
        let wanted = (self.suggested < MAX_SUGGESTED).then(known);
        let names: Vec<&str> = wanted.into_iter().flatten().collect();
        self.suggested += names.len();
        names
    }

    pub fn push(&mut self, problem: Problem) {
        self.list.push(problem);
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>, hint: impl Into<String>) {
        self.push(Problem::new(span, message, hint));
    }

    /// Records an error and gives `None`, for code that has nothing to return after one.
    pub fn fail<T>(
        &mut self,
        span: Span,
        message: impl Into<String>,
        hint: impl Into<String>,
    ) -> Option<T> {
        self.error(span, message, hint);
        None
    }

    /// Records an error and gives `Err`, for a check that has no value to return.
    pub fn reject<T>(
        &mut self,
        span: Span,
        message: impl Into<String>,
        hint: impl Into<String>,
    ) -> Result<T, Reported> {
        self.error(span, message, hint);
        Err(Reported)
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn truncate(&mut self, count: usize) {
        self.list.truncate(count);
    }

    /// Of those from a position on, keeps the one that stands first in the text.
    pub fn keep_earliest_from(&mut self, first: usize) {
        self.list[first..].sort_by_key(|problem| problem.span);
        self.list.truncate(first + 1);
    }

    pub fn has_errors(&self) -> bool {
        self.list.iter().any(|problem| problem.severity == Severity::Error)
    }

    /// Takes out what a comment in its file allows.
    pub fn drop_allowed(&mut self, sources: &Sources) {
        let mut files = std::collections::BTreeMap::new();
        self.list.retain(|problem| {
            problem.span.zip(problem.code).is_none_or(|(span, code)| {
                !files
                    .entry(span.file)
                    .or_insert_with(|| super::Allowances::new(sources.text(span.file)))
                    .cover(code, sources.locate(span).0)
            })
        });
    }

    /// The newest problem's message, if it is at or after some position.
    pub fn last_message_from(&self, first: usize) -> Option<&str> {
        Some(&self.list.get(first..)?.last()?.message)
    }

    /// Gives a code to each problem from some position on that has none.
    pub fn label_from(&mut self, first: usize, code: Code) {
        self.list[first..]
            .iter_mut()
            .for_each(|problem| problem.code = problem.code.or(Some(code)));
    }

    /// In the order of the files, each once.
    pub fn resolve(mut self, sources: &Sources) -> Vec<Diagnostic> {
        self.list.sort();
        self.list.dedup();
        let mut errors =
            (0..self.list.len()).filter(|&index| self.list[index].severity == Severity::Error);
        if let Some(first_too_many) = errors.nth(MAX_ERRORS) {
            let message = format!("there are more errors than these {MAX_ERRORS}");
            let last = Problem::unplaced(message, "mend these first");
            self.list.truncate(first_too_many + 1);
            self.list[first_too_many] = Problem { span: self.list[first_too_many].span, ..last };
        }
        let mut all: Vec<Diagnostic> = Vec::new();
        for problem in &self.list {
            all.push(
                problem.resolve_after(
                    all.last().and_then(|previous| previous.place.as_deref()),
                    sources,
                ),
            );
        }
        all
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Place {
    path: String,
    line: usize,
    column: usize,
    text: Arc<str>,
    marked: Range<usize>,
}

impl Place {
    /// The text at fault, with one character more on each side. Nothing, if it is a long passage.
    fn marked_and_beside(&self) -> &str {
        let start = self.text.floor_char_boundary(self.marked.start.saturating_sub(1));
        let text = &self.text[start..self.text.ceil_char_boundary(self.marked.end + 1)];
        if text.trim().contains(' ') { "" } else { text }
    }

    /// The line as a terminal may show it, and the bytes of that which are at fault.
    fn shown(&self) -> (String, Range<usize>) {
        let Range { start, end } = self.marked;
        // One replacement for each control character keeps the columns right.
        let sign = |text: &str| {
            text.replace(|letter: char| letter.is_control() && letter != '\t', "\u{fffd}")
        };
        let [before, marked, after] =
            [&self.text[..start], &clipped(&self.text[start..end]), &clipped(&self.text[end..])]
                .map(sign);
        (format!("{before}{marked}{after}"), before.len()..before.len() + marked.len())
    }
}

/// An error or warning about a user's file. It displays with its source line, a caret and a hint.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    severity: Severity,
    message: String,
    hint: String,
    code: Option<Code>,
    place: Option<Box<Place>>,
}

/// As `check --json` has it.
#[cfg(feature = "serde")]
impl serde::Serialize for Diagnostic {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeStruct;
        let (mut fields, location) =
            (serializer.serialize_struct("Diagnostic", 7)?, self.location());
        fields.serialize_field("severity", &self.severity)?;
        fields.serialize_field("code", &self.code())?;
        fields.serialize_field("message", self.message())?;
        fields.serialize_field("hint", self.hint())?;
        fields.serialize_field("path", &location.map(|(path, ..)| path))?;
        fields.serialize_field("line", &location.map(|(_, line, _)| line))?;
        fields.serialize_field("column", &location.map(|(.., column)| column))?;
        fields.end()
    }
}

impl Diagnostic {
    /// Whether this is an error or a warning.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// The stable name of this sort of finding, such as `unused`, by which it can be allowed.
    pub fn code(&self) -> Option<&'static str> {
        self.code.map(Code::name)
    }

    /// The text of its line, and the bytes of that which are at fault.
    pub(crate) fn marked(&self) -> Option<(&str, Range<usize>)> {
        self.place.as_ref().map(|place| (&*place.text, place.marked.clone()))
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What to do about it.
    pub fn hint(&self) -> &str {
        &self.hint
    }

    /// The path, line and column, when the fault lies inside a file. Both count from 1.
    pub fn location(&self) -> Option<(&str, usize, usize)> {
        self.place.as_ref().map(|place| (place.path.as_str(), place.line, place.column))
    }

    pub(crate) fn render(&self, colour: bool) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let title = level.primary_title(harmless(&self.message));
        let group =
            Group::with_title(self.code().into_iter().fold(title, |title, code| title.id(code)));
        let hint = harmless(&self.hint).replace('\n', " ");
        let group = match &self.place {
            Some(place) => {
                let (text, marked) = place.shown();
                let line = Snippet::source(text).line_start(place.line).path(harmless(&place.path));
                group.element(line.annotation(AnnotationKind::Primary.span(marked).label(&hint)))
            }
            None => group.element(Level::HELP.message(&hint)),
        };
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        without_commands(&renderer.render(&[group])).into_owned()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl std::error::Error for Diagnostic {}
