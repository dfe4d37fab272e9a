//! Applies a table that has come back. A row is applied whole, or is named and left out.

use rustc_hash::FxHashMap;

use super::edits::{Change, Original, Splice, splices};
use super::rows::{FIXED_HEADINGS, File, ORIGINAL, Row, files, mark, rows};
use crate::base::{Diagnostic, canonical_tag, composed, is_language};
use crate::project::{Destination, FileContents, Loaded, Origin, encode_like};
use crate::sheets::Cells;

#[derive(Default)]
pub struct Applied {
    /// Each file that has changed, and by how many rows.
    pub files: Vec<(String, usize)>,
    /// Each row that was left out, by its number in the table, and why.
    pub refused: Vec<(u32, String)>,
    /// The headings that are neither the table's own nor a language's code.
    pub other_columns: Vec<String>,
}

pub enum Failure {
    /// What is wrong with the table as a whole.
    Table(String),
    Writing(Diagnostic),
}

struct Edit {
    number: u32,
    file: usize,
    splices: Vec<Splice>,
}

/// Which column is which.
struct Headings {
    original: u32,
    languages: Vec<(u32, String)>,
}

fn headings(table: &Cells) -> Result<Headings, Failure> {
    let first = table
        .values()
        .next()
        .into_iter()
        .flatten()
        .map(|(&column, heading)| (column, heading.trim()));
    let original = first.clone().find(|(_, heading)| heading.eq_ignore_ascii_case(ORIGINAL));
    let (original, _) = original
        .ok_or_else(|| Failure::Table(format!("has no `{ORIGINAL}` heading in its first row")))?;
    let languages = first.filter(|(_, heading)| is_language(heading));
    let languages: Vec<(u32, String)> =
        languages.map(|(column, tag)| (column, canonical_tag(tag))).collect();
    match languages
        .iter()
        .find(|one| languages.iter().any(|other| other.1 == one.1 && other.0 != one.0))
    {
        Some((_, tag)) => Err(Failure::Table(format!("has two columns for `{tag}`"))),
        None => Ok(Headings { original, languages }),
    }
}

/// The edit for each row that differs from what it was written with.
fn edits(
    table: &Cells,
    files: &[File],
    rows: &[Row],
    refused: &mut Vec<(u32, String)>,
) -> Result<Vec<Edit>, Failure> {
    let Headings { original, languages } = headings(table)?;
    let mut by_place: FxHashMap<&str, Vec<&Row>> = FxHashMap::default();
    rows.iter().for_each(|row| by_place.entry(&row.place).or_default().push(row));
    let (mut edits, mut edited) = (Vec::new(), FxHashMap::<(usize, &str, usize), u32>::default());
    for (index, cells) in table.iter().skip(1) {
        let number = index.saturating_add(1);
        let text = |column| cells.get(column).map(|cell| composed(cell.trim())).unwrap_or_default();
        let texts: Vec<(&str, String)> =
            languages.iter().map(|(column, tag)| (&**tag, text(column))).collect();
        let mut edit = || {
            let Some(original) = cells.get(&original).and_then(|cell| Original::read(cell)) else {
                let is_a_note = texts.iter().all(|(_, text)| text.is_empty());
                return if is_a_note {
                    Ok(None)
                } else {
                    Err(format!(
                        "its `{ORIGINAL}` cell is missing or changed; a new line goes in a file"
                    ))
                };
            };
            let changed = texts.iter().filter(|(language, text)| !original.had(language, text));
            let changed: Vec<(&str, String)> = changed
                .map(|(language, text)| (*language, text.replace(char::is_control, " ")))
                .collect();
            let mut changes: Vec<Change> =
                changed.iter().map(|(language, text)| (*language, &**text)).collect();
            if changes.is_empty() {
                return Ok(None);
            }
            let row = by_place.get(original.place).and_then(|rows| original.find(rows, &changes));
            let row = row.ok_or(
                "it is stale: its line has been changed or removed since the table was written",
            )?;
            if let Some(earlier) = edited.insert((row.file, &row.place, row.position), number) {
                return Err(format!("it is for the same line as row {earlier}"));
            }
            if let Origin::Library(..) = files[row.file].contents.0 {
                return Err("its file is built in; copy that into your project first".to_owned());
            }
            changes.retain(|(language, text)| row.cell(language).map(mark) != Some(mark(text)));
            let splices = splices(row, &changes)?;
            Ok((!changes.is_empty()).then_some(Edit { number, file: row.file, splices }))
        };
        match edit() {
            Ok(edit) => edits.extend(edit),
            Err(why) => refused.push((number, why)),
        }
    }
    // A table may have been sorted, and new variants must go in in their own order.
    let order: FxHashMap<u32, usize> =
        edited.into_iter().map(|((.., position), number)| (number, position)).collect();
    edits.sort_by_key(|edit| order.get(&edit.number).copied());
    Ok(edits)
}

/// Each file that some edits change, as it would be.
fn edited_files(files: &[File], edits: &[&Edit]) -> Vec<(usize, FileContents)> {
    let edited = |(index, File { contents: (origin, bytes), text }): (usize, &File)| {
        let mut splices: Vec<&Splice> =
            edits.iter().filter(|edit| edit.file == index).flat_map(|edit| &edit.splices).collect();
        splices.sort_by_key(|(range, _)| range.start);
        let (mut new, mut copied) = (String::new(), 0);
        for (range, words) in &splices {
            new.extend([&text[copied..range.start], words]);
            copied = range.end;
        }
        (!splices.is_empty()).then(|| {
            (index, (origin.identity(), encode_like(&(new + &text[copied..]), bytes).into()))
        })
    };
    files.iter().enumerate().filter_map(edited).collect()
}

/// Those of some edits with which the scene still loads. It halves them to find each that is at fault.
fn sound_edits<'e>(
    loaded: &Loaded,
    files: &[File],
    edits: &[&'e Edit],
    refused: &mut Vec<(u32, String)>,
) -> Vec<&'e Edit> {
    let stand_ins: Vec<FileContents> =
        edited_files(files, edits).into_iter().map(|file| file.1).collect();
    match (loaded.again(&stand_ins).0, edits) {
        (Ok(_), _) | (_, []) => edits.to_vec(),
        (Err(errors), [only]) => {
            let error =
                errors.iter().find(|error| error.severity() == crate::base::Severity::Error);
            let why = error.map(|error| format!("{}; {}", error.message(), error.hint()));
            refused.push((only.number, format!("it no longer fits: {}", why.unwrap_or_default())));
            Vec::new()
        }
        (Err(_), _) => {
            let (first, second) = edits.split_at(edits.len() / 2);
            [first, second].map(|half| sound_edits(loaded, files, half, refused)).concat()
        }
    }
}

pub fn apply(loaded: &Loaded, table: &Cells) -> Result<Applied, Failure> {
    let (files, mut applied) = (files(loaded), Applied::default());
    let edits = edits(table, &files, &rows(loaded, &files), &mut applied.refused)?;
    let edits =
        sound_edits(loaded, &files, &edits.iter().collect::<Vec<_>>(), &mut applied.refused);
    let edited = edited_files(&files, &edits);
    // No file is written unless all can be.
    let destinations =
        edited.iter().map(|(index, _)| Destination::new(files[*index].contents.0.path(), true));
    let destinations: Vec<Destination> =
        destinations.collect::<Result<_, _>>().map_err(Failure::Writing)?;
    for (destination, (index, (_, bytes))) in destinations.into_iter().zip(edited) {
        destination.write(&bytes).map_err(Failure::Writing)?;
        applied.files.push((
            files[index].contents.0.label(),
            edits.iter().filter(|edit| edit.file == index).count(),
        ));
    }
    applied.refused.sort();
    let is_known = |heading: &str| {
        is_language(heading)
            || FIXED_HEADINGS.iter().any(|fixed| fixed.eq_ignore_ascii_case(heading))
    };
    let headings = table.values().next().into_iter().flat_map(|first| first.values());
    applied.other_columns = headings.filter(|heading| !is_known(heading.trim())).cloned().collect();
    Ok(applied)
}
