//! One row for each line, with a column for each language.

use std::ops::Range;
use std::path::Path;

use crate::base::{composed, stable_hash};
use crate::project::{FileContents, Loaded, Origin, Sort, decode};
use crate::run::listed_languages;
use crate::scene::{WrittenText, written_texts};
use crate::sheets::{Cell, Sheet};
use crate::syntax::{WrittenLine, written_lines};

/// The heading of the column that says which line a row is, and what it said when it was written.
pub const ORIGINAL: &str = "original";
/// Those of the languages go after the second.
pub const FIXED_HEADINGS: [&str; 5] = ["context", "speaker", "file", "line", ORIGINAL];

pub struct File<'l> {
    pub contents: &'l FileContents,
    pub text: String,
}

pub enum Source {
    Kb(WrittenLine),
    Scene(WrittenText),
}

pub struct Row {
    /// A position among the files.
    pub file: usize,
    /// A mark of its rule and clause, which is the same wherever in the file they move.
    pub place: String,
    /// How many rows with that mark come before it.
    pub position: usize,
    /// By language, as people read them.
    pub cells: Vec<(String, String)>,
    pub source: Source,
}

/// Spaces at the ends do not count, since spreadsheets drop them.
pub fn mark(text: &str) -> String {
    format!("{:08x}", stable_hash(&composed(text.trim())) as u32)
}

impl Row {
    pub fn cell(&self, language: &str) -> Option<&str> {
        self.cells.iter().find(|cell| cell.0 == language).map(|cell| &*cell.1)
    }

    fn start(&self) -> usize {
        match &self.source {
            Source::Kb(line) => line.texts[0].1.start,
            Source::Scene(text) => text.texts[0].range.start,
        }
    }

    fn original(&self) -> String {
        let marks = self.cells.iter().map(|(language, text)| format!(" {language}={}", mark(text)));
        format!("at={}.{}{}", self.place, self.position, marks.collect::<String>())
    }
}

impl Source {
    fn context(&self) -> String {
        match self {
            Source::Kb(WrittenLine { rule, clause, condition, .. }) => {
                format!("{rule}: {clause} {}", condition.as_deref().unwrap_or_default())
                    .trim_end()
                    .to_owned()
            }
            Source::Scene(text) => text.path.clone(),
        }
    }
}

/// It is in the library's `std`, or stands in for a file that is.
fn is_standard(file: &Origin) -> bool {
    let name = Path::new("std").join(file.path().file_name().unwrap_or_default());
    file.path().ends_with(&name) && Origin::Library(Sort::Kb, name).read().is_ok()
}

/// The project's own, or for a shipped scene, all of its files but the standard library.
pub fn files(loaded: &Loaded) -> Vec<File<'_>> {
    let is_shipped = matches!(loaded.scene(), Origin::Library(..));
    let is_listed = |(origin, _): &&FileContents| {
        !is_standard(origin) && (is_shipped || !matches!(origin, Origin::Library(..)))
    };
    let file = |contents| File { contents, text: decode(&contents.1).0 };
    loaded.files.iter().filter(is_listed).map(file).collect()
}

pub fn rows(loaded: &Loaded, files: &[File]) -> Vec<Row> {
    let (usual, mut rows) = (listed_languages(loaded)[0], Vec::new());
    for (index, File { contents: (origin, _), text }) in files.iter().enumerate() {
        let of_kb = |line: WrittenLine| {
            let cell = |(tag, range): &(String, Range<usize>)| {
                (tag.clone(), text[range.clone()].replace("\\\"", "\""))
            };
            (line.texts.iter().map(cell).collect(), Source::Kb(line))
        };
        let of_scene = |written: WrittenText| {
            let tag = |given: &str| if given.is_empty() { usual } else { given }.to_owned();
            (
                written
                    .texts
                    .iter()
                    .map(|text| (tag(&text.language), text.value.clone()))
                    .collect(),
                Source::Scene(written),
            )
        };
        let lines: Vec<(Vec<_>, Source)> = match origin.sort() {
            _ if index == 0 => written_texts(text).into_iter().map(of_scene).collect(),
            Some(Sort::Kb) => written_lines(text).into_iter().map(of_kb).collect(),
            _ => Vec::new(),
        };
        let mut counts = rustc_hash::FxHashMap::<String, usize>::default();
        for (cells, source) in lines {
            let name = origin.path().file_name().unwrap_or_default().display();
            let place = mark(&format!("{name} {}", source.context()));
            let count = counts.entry(place.clone()).or_default();
            rows.push(Row { file: index, place, position: *count, cells, source });
            *count += 1;
        }
    }
    rows
}

pub fn table(loaded: &Loaded) -> Sheet {
    let files = files(loaded);
    let (rows, mut languages) = (rows(loaded, &files), listed_languages(loaded));
    for (language, _) in rows.iter().flat_map(|row| &row.cells) {
        languages.extend((!languages.contains(&&**language)).then_some(&**language));
    }
    let line_ends: Vec<Vec<usize>> =
        files.iter().map(|file| file.text.match_indices('\n').map(|end| end.0).collect()).collect();
    let cells = |row: &Row| {
        let line = line_ends[row.file].partition_point(|&end| end < row.start()) + 1;
        let speaker = match &row.source {
            Source::Kb(line) => line.speaker.as_deref(),
            Source::Scene(_) => None,
        };
        let about = [row.source.context().into(), speaker.unwrap_or_default().into()];
        let texts = languages.iter().map(|language| row.cell(language).unwrap_or_default().into());
        let whereabouts = [
            files[row.file].contents.0.label().into(),
            Cell::Number(line as f64),
            row.original().into(),
        ];
        about.into_iter().chain(texts).chain(whereabouts).collect()
    };
    let mut columns: Vec<_> = FIXED_HEADINGS.into_iter().zip([32, 14, 20, 6, 44]).collect();
    columns.splice(2..2, languages.iter().map(|&tag| (tag, 48)));
    Sheet {
        name: "Lines",
        columns: columns.into_iter().map(|(heading, width)| (heading.to_owned(), width)).collect(),
        rows: rows.iter().map(cells).collect(),
    }
}
