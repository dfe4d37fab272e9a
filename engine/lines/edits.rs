//! Turns the cells of one row that has come back into changes to a file's text.

use std::ops::Range;

use super::rows::{Row, Source, mark};
use crate::scene::WrittenText;
use crate::syntax::{Addition, WrittenLine, blanks_in};

/// A stretch of a file, and what takes its place.
pub type Splice = (Range<usize>, String);

/// A language, and its new text.
pub type Change<'c> = (&'c str, &'c str);

/// What the `original` column says.
pub struct Original<'c> {
    pub place: &'c str,
    position: usize,
    marks: Vec<(&'c str, &'c str)>,
}

impl<'c> Original<'c> {
    pub fn read(cell: &'c str) -> Option<Self> {
        let pairs = cell.split_whitespace().map(|pair| pair.split_once('='));
        let mut marks: Vec<_> = pairs.collect::<Option<_>>()?;
        let (place, position) = marks.first().filter(|first| first.0 == "at")?.1.split_once('.')?;
        marks.remove(0);
        Some(Self { place, position: position.parse().ok()?, marks })
    }

    /// Whether a text, or the lack of one, is what the row had in some language.
    pub fn had(&self, language: &str, text: &str) -> bool {
        match self.marks.iter().find(|given| given.0 == language) {
            Some((_, given)) => *given == mark(text),
            None => text.trim().is_empty(),
        }
    }

    /// The one of some rows, all of its place, that it was written from. The file may have gained
    /// lines since, and may have these very changes already.
    pub fn find<'r>(&self, rows: &[&'r Row], changes: &[Change]) -> Option<&'r Row> {
        let is_as_expected = |row: &&&Row| {
            let languages =
                self.marks.iter().map(|given| given.0).chain(changes.iter().map(|change| change.0));
            languages.into_iter().all(|language| {
                let now = row.cell(language).unwrap_or_default();
                self.had(language, now)
                    || changes
                        .iter()
                        .any(|&(changed, text)| changed == language && mark(text) == mark(now))
            })
        };
        let fitting: Vec<&Row> = rows.iter().filter(is_as_expected).copied().collect();
        match fitting[..] {
            [only] => Some(only),
            _ => fitting.into_iter().find(|row| row.position == self.position),
        }
    }
}

/// The error says why the row cannot be applied.
pub fn splices(row: &Row, changes: &[Change]) -> Result<Vec<Splice>, String> {
    for (language, text) in changes {
        if text.is_empty() {
            return Err(format!("its `{language}` has been emptied; remove a line in its file"));
        }
        if ["#NAME?", "#VALUE!", "#REF!", "#ERROR!"].contains(text) {
            return Err(format!("its `{language}` was taken for a formula; type `'` before it"));
        }
    }
    match &row.source {
        Source::Kb(line) => changes.iter().map(|&change| in_kb(row, line, change)).collect(),
        Source::Scene(text) => Ok(in_scene(row, text, changes)),
    }
}

fn escaped(cell: &str) -> String {
    cell.replace('"', "\\\"")
}

fn in_kb(row: &Row, line: &WrittenLine, (language, text): Change) -> Result<Splice, String> {
    let written = escaped(text);
    let blanks = blanks_in(&written).ok_or_else(|| {
        format!("its `{language}` has a blank that cannot be read; write each as `{{name}}`, and a plain brace as `\\{{`")
    })?;
    // What every language shows is part of the meaning.
    let mut earlier = row.cells.iter().filter_map(|(_, text)| blanks_in(&escaped(text)));
    let shared = earlier.next().unwrap_or_default();
    let shared = earlier.fold(shared, |shared, next| {
        shared.into_iter().filter(|blank| next.contains(blank)).collect()
    });
    if let Some(lost) = shared.iter().find(|blank| !blanks.contains(blank)) {
        return Err(format!(
            "its `{language}` lacks the blank `{{{lost}}}`; put it back, or edit the line in its file"
        ));
    }
    match (line.texts.iter().find(|given| given.0 == language), &line.addition) {
        (Some((_, range)), _) => Ok((range.clone(), written)),
        (None, Some(Addition { at, before, after })) => {
            Ok((*at..*at, format!("{before}{language} \"{written}\"{after}")))
        }
        (None, None) => {
            Err(format!("it has no `{language}` yet; add that in a `language {language}` block"))
        }
    }
}

fn in_scene(row: &Row, written: &WrittenText, changes: &[Change]) -> Vec<Splice> {
    // JSON's strings are YAML's too.
    let quoted = |text: &str| serde_json::Value::from(text).to_string();
    let changed =
        |language: &str| changes.iter().find(|change| change.0 == language).map(|change| change.1);
    let added = changes.iter().filter(|change| row.cell(change.0).is_none());
    let added = |before: &str| -> String {
        added
            .clone()
            .map(|(language, text)| format!("{before}{language}: {}", quoted(text)))
            .collect()
    };
    if let ([plain], [(usual, old)]) = (&written.texts[..], &row.cells[..])
        && plain.language.is_empty()
        && !added("").is_empty()
    {
        let first = quoted(changed(usual).unwrap_or(old));
        return vec![(plain.range.clone(), format!("{{{usual}: {first}{}}}", added(", ")))];
    }
    let given = written.texts.iter().zip(&row.cells);
    let replaced = given
        .filter_map(|(text, (language, _))| Some((text.range.clone(), quoted(changed(language)?))));
    let end = written.texts.last().map_or(0, |last| last.range.end);
    replaced.chain([(end..end, added(&written.before_another))]).collect()
}
