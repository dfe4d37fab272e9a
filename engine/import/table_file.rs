//! Reads the table of tags, as a spreadsheet saves it or a person types it.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::table::{Row, Table, Tag};
use crate::base::{FileId, Problem, Problems, Span, closest};
use crate::syntax::tree::Name;

const SEPARATORS: [u8; 3] = [b'\t', b',', b';'];
const EXAMPLE: &str = "write a tag and then a kind, like `amenity=cafe,Kitchen`";

/// Each row's cells, and where it lies.
fn records(text: &str, separator: u8) -> Vec<(Vec<String>, Range<usize>)> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator).comment(Some(b'#'));
    // With rows of any length, text cannot fail to be read.
    let all: Vec<csv::StringRecord> =
        builder.from_reader(text.as_bytes()).into_records().flatten().collect();
    let offset = |record: &csv::StringRecord| {
        record.position().map_or(0, |position| position.byte() as usize)
    };
    let ends = all.iter().skip(1).map(offset).chain([text.len()]);
    let cells = |(record, end): (&csv::StringRecord, usize)| {
        // A record's position lies before any comments that lead up to it.
        let lines = text[offset(record)..end].split_inclusive('\n');
        let comments = lines.take_while(|line| line.starts_with(['#', '\n']));
        let start = offset(record) + comments.map(str::len).sum::<usize>();
        let bare = |cell: &str| cell.trim().trim_matches('"').trim().to_owned();
        (record.iter().map(bare).collect(), start..end)
    };
    all.iter().zip(ends).map(cells).collect()
}

/// Finds each cell of a row in the file.
fn placed(cells: Vec<String>, row: Range<usize>, file: FileId, text: &str) -> Vec<Name> {
    let mut at = row.start;
    let place = |cell: String| {
        let found = text[at..row.end].find(&cell).map(|skipped| at + skipped);
        let first = found.unwrap_or(at);
        at = first + found.map_or(0, |_| cell.len());
        Name { text: cell, span: Span::new(file, first, at) }
    };
    cells.into_iter().map(place).collect()
}

/// The separator that sets a tag apart in most rows. A tab is never part of a cell, so it wins a tie.
fn separator(text: &str) -> u8 {
    let rows_parted = |&separator: &u8| {
        let is_a_tag = |cell: &String| cell.contains('=') && !cell.contains([',', '\t']);
        let all = records(text, separator);
        all.iter().filter(|(cells, _)| cells.len() > 1 && cells.iter().any(is_a_tag)).count()
    };
    SEPARATORS.into_iter().rev().max_by_key(rows_parted).unwrap_or(b',')
}

/// A spreadsheet that expects another separator takes a whole row for one cell.
fn split_if_whole(cells: Vec<String>, separator: u8) -> Vec<String> {
    let Some((only, rest)) = cells.split_first() else { return cells };
    let is_in_it = |other: &u8| only.contains(char::from(*other));
    // With an empty kind beside it, a `;` is part of the tag's value.
    let inner = [b',', b'\t', b';']
        .into_iter()
        .find(is_in_it)
        .filter(|&inner| inner != b';' || rest.is_empty() || separator == b';');
    match inner.filter(|_| rest.iter().all(String::is_empty)) {
        Some(inner) => records(only, inner).into_iter().flat_map(|(cells, _)| cells).collect(),
        None => cells,
    }
}

/// Which cell of a row is which.
struct Columns {
    tag: usize,
    kind: usize,
    /// Those with a heading that means nothing here, such as `notes`.
    others: Vec<usize>,
}

impl Columns {
    fn of_heading(cells: &[Name]) -> Option<Self> {
        let is = |cell: &Name, name: &str| {
            let text = cell.text.to_lowercase();
            !text.contains('=')
                && (text.split([' ', '_']).any(|word| word.starts_with(name))
                    || closest(&text, [name]).is_some())
        };
        let column = |name| cells.iter().position(|cell| is(cell, name));
        let (tag, kind) = (column("tag")?, column("kind")?);
        let is_other = |&index: &usize| {
            ![tag, kind].contains(&index)
                && !cells[index].text.is_empty()
                && !is(&cells[index], "afford")
        };
        (tag != kind).then(|| Self {
            tag,
            kind,
            others: (0..cells.len()).filter(is_other).collect(),
        })
    }
}

fn tags(cell: &Name) -> Option<Vec<Tag>> {
    let tag = |text: &str| {
        let (key, value) = text.split_once('=')?;
        let is_sound = |part: &str| !part.trim().is_empty() && !part.contains(['=', '\n']);
        (is_sound(key) && is_sound(value)).then(|| (key.trim().to_owned(), value.trim().to_owned()))
    };
    let text = cell
        .text
        .to_lowercase()
        .replace(|letter: char| letter.is_whitespace() && letter != '\n', " ");
    let mut all: Vec<Tag> =
        tag(&text).map(|only| vec![only]).or_else(|| text.split(" and ").map(tag).collect())?;
    all.sort();
    Some(all)
}

/// One cell may list several.
fn offers(cell: &Name) -> impl Iterator<Item = Name> {
    cell.text.split([',', ';', '\n']).map(str::trim).filter(|offer| !offer.is_empty()).map(
        |offer| {
            let start =
                cell.span.start as usize + offer.as_ptr() as usize - cell.text.as_ptr() as usize;
            // A cell with a quote in it is written otherwise than it reads.
            let is_as_written = (cell.span.end - cell.span.start) as usize == cell.text.len();
            let span = Span::new(cell.span.file, start, start + offer.len());
            Name { text: offer.to_owned(), span: if is_as_written { span } else { cell.span } }
        },
    )
}

fn row(cells: &[Name], columns: &Columns) -> Result<Row, Problem> {
    let holds_a_row = |cell: &&Name| {
        cell.text
            .lines()
            .skip(1)
            .any(|line| line.contains('=') && line.contains(SEPARATORS.map(char::from)))
    };
    if let Some(cell) = cells.iter().find(holds_a_row) {
        return Err(Problem::new(
            cell.span,
            "this cell has taken in the rows below it",
            "close its quote, or remove that",
        ));
    }
    let title = cells.get(columns.tag).unwrap_or(&cells[0]);
    let Some(tags) = tags(title) else {
        let first =
            cells.iter().find(|cell| !cell.text.is_empty()).filter(|_| title.text.is_empty());
        let message = if first.is_some() {
            "this row has no tag".to_owned()
        } else {
            format!("`{}` is not a tag", title.text)
        };
        return Err(Problem::new(first.unwrap_or(title).span, message, EXAMPLE));
    };
    let Some(kind) = cells.get(columns.kind) else {
        return Err(Problem::new(title.span, "this row is not a tag and a kind", EXAMPLE));
    };
    // A column may have been given its heading when some rows had a second offer in it already.
    let is_an_offer = |&(index, cell): &(usize, &Name)| match columns.others.contains(&index) {
        true => {
            crate::syntax::parse_offer(&cell.text, cell.span, &mut Problems::default()).is_some()
                && cell.text.contains(':')
        }
        false => ![columns.tag, columns.kind].contains(&index),
    };
    let affords: Vec<Name> =
        cells.iter().enumerate().filter(is_an_offer).flat_map(|(_, cell)| offers(cell)).collect();
    if let Some(first) = affords.first().filter(|_| kind.text.is_empty()) {
        let message = format!(
            "`{}` is in the column for what a place affords, and this row has no kind",
            first.text
        );
        return Err(Problem::new(
            first.span,
            message,
            "move it to the column for the kind; to leave the tag out, empty both",
        ));
    }
    Ok(Row { title: title.clone(), tags, kind: kind.clone(), affords, signs: Vec::new() })
}

/// A spreadsheet leaves these where a formula has failed, and they would pass for comments.
fn report_failed_formulas(file: FileId, text: &str, problems: &mut Problems) {
    for sign in ["#NAME?", "#REF!", "#VALUE!", "#N/A", "#DIV/0!", "#NUM!", "#NULL!"] {
        for (at, _) in text.match_indices(sign) {
            if at == 0 || text[..at].ends_with('\n') {
                let span = Span::new(file, at, at + sign.len());
                problems.error(span, "a formula has failed here", EXAMPLE);
            }
        }
    }
}

impl Table {
    pub fn read(file: FileId, text: &str, problems: &mut Problems) -> Self {
        report_failed_formulas(file, text, problems);
        let separator = separator(text);
        let mut all: Vec<_> = records(text, separator)
            .into_iter()
            .map(|(cells, row)| placed(split_if_whole(cells, separator), row, file, text))
            .collect();
        let is_a_remark = |first: &Name| {
            first.text.starts_with('#') || first.text.to_lowercase().starts_with("sep=")
        };
        all.retain(|cells| {
            cells.iter().find(|cell| !cell.text.is_empty()).is_some_and(|first| !is_a_remark(first))
        });
        let heading = all
            .iter()
            .enumerate()
            .find_map(|(index, cells)| Some((index, Columns::of_heading(cells)?)));
        let has_a_tag = |cells: &Vec<Name>| cells.iter().any(|cell| cell.text.contains('='));
        // With no heading, any title is what comes before the first tag.
        let first_row = heading
            .as_ref()
            .map_or_else(|| all.iter().position(has_a_tag).unwrap_or(0), |(index, _)| index + 1);
        let columns =
            heading.map_or(Columns { tag: 0, kind: 1, others: Vec::new() }, |(_, columns)| columns);
        let (mut rows, mut positions) = (Vec::<Row>::new(), FxHashMap::default());
        for (index, cells) in all.iter().enumerate() {
            if !has_a_tag(cells) && (index < first_row || Columns::of_heading(cells).is_some()) {
                continue;
            }
            let Ok(row) = row(cells, &columns).map_err(|problem| problems.push(problem)) else {
                continue;
            };
            let position = *positions.entry(row.tags.clone()).or_insert(rows.len());
            let texts = |row: &Row| -> Vec<String> {
                row.affords.iter().chain([&row.kind]).map(|cell| cell.text.clone()).collect()
            };
            match rows.get(position) {
                None => rows.push(row),
                Some(earlier) if texts(earlier) == texts(&row) => {}
                Some(earlier) => {
                    let line = text[..earlier.title.span.start as usize].matches('\n').count() + 1;
                    let message = format!("`{}` has a row already, on line {line}", row.title.text);
                    problems.error(row.title.span, message, "keep one of the two");
                }
            }
        }
        if rows.is_empty() && !problems.has_errors() {
            problems.error(Span::new(file, 0, 0), "this table has no rows", EXAMPLE);
        }
        Table::new(rows)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Sources;

    /// Each row, or else each error with the text that it marks.
    fn read(text: &str) -> Vec<String> {
        let (mut sources, mut problems) = (Sources::default(), Problems::default());
        let table = Table::read(sources.add(String::new(), text.to_owned()), text, &mut problems);
        if problems.has_errors() {
            let errors = problems.resolve(&sources);
            let show = |error: &crate::base::Diagnostic| {
                let (line, marked) = error.marked().unwrap();
                format!("{}: {}", &line[marked], error.message())
            };
            return errors.iter().map(show).collect();
        }
        let show = |row: &Row| {
            let offers: Vec<&str> = row.affords.iter().map(|offer| &*offer.text).collect();
            format!("{:?} {} {offers:?}", row.tags, row.kind.text)
        };
        table.rows.iter().map(show).collect()
    }

    #[test]
    fn a_row_means_the_same_however_a_spreadsheet_lays_it_out() {
        for text in [
            "a=b;c,Inn,x,y",
            "A = B;C\tInn\tx, y\n",
            "sep=;\nTag;Kind\n;;\n\"a=b;c\"; \"Inn\";\"x,y\";;",
            "# A lone \" hides no row.\n\"a=b;c,Inn,x,y\"",
            "My places,,\n,,\nNotes,Kinds,OSM tags,Affords\n\"see\nabove, too\",Inn,a=b;c,\"x, y\"",
            ",tag,kind,affords,notes\n,a=b;c,Inn,x;y,z\n,tag,kind,affords,notes\n,a=b;c,Inn,x;y",
        ] {
            assert_eq!(read(text), [r#"[("a", "b;c")] Inn ["x", "y"]"#], "{text}");
        }
    }

    #[test]
    fn each_bad_cell_is_named_at_its_own_place() {
        let text =
            "é=b,Inn\n\n# wrong\nwrong,row\nc=*,,Inn\n,Inn\nÉ=b,Hut\nd=e\nf=g,\"Inn\nh=i,Inn";
        let wanted = [
            "wrong: `wrong` is not a tag",
            "Inn: `Inn` is in the column for what a place affords, and this row has no kind",
            "Inn: this row has no tag",
            "É=b: `É=b` has a row already, on line 1",
            "d=e: this row is not a tag and a kind",
            "Inn: this cell has taken in the rows below it",
        ];
        assert_eq!(read(text), wanted);
        assert_eq!(read("a=b,Inn\n#NAME?,Inn"), ["#NAME?: a formula has failed here"]);
    }
}
