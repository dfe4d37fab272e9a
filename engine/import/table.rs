//! The table that says which kind of place each of OpenStreetMap's tags makes.

use super::osm::Feature;
use crate::base::{FileId, Problem, Span};

pub struct Table {
    pub rows: Vec<Row>,
}

pub struct Row {
    key: String,
    /// `*` stands for any value.
    value: String,
    /// Empty for what is to be left out.
    pub kind: String,
    /// Replaces what the kind affords.
    pub affords: Vec<String>,
    pub span: Span,
}

/// A record's position lies before any empty lines that lead up to it.
fn line_of(record: &csv::StringRecord, file: FileId, text: &str) -> Span {
    let position = record.position().map_or(0, |position| position.byte() as usize);
    let rest = text[position..].trim_start_matches(['\r', '\n']);
    let start = text.len() - rest.len();
    Span::new(file, start, start + rest.lines().next().map_or(0, str::len))
}

impl Table {
    /// Commas, semicolons and tabs all part cells, in any mix. They do so inside quotes too, since
    /// a spreadsheet of another locale takes a whole row for one cell and may quote it.
    pub fn read(file: FileId, text: &str) -> Result<Self, Problem> {
        let with_commas = text.replace([';', '\t'], ",");
        let mut reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .quoting(false)
            .from_reader(with_commas.as_bytes());
        let mut rows = Vec::new();
        for record in reader.records() {
            let record = record.map_err(|error| {
                Problem::new(Span::new(file, 0, 0), error.to_string(), "save the table as CSV")
            })?;
            let span = line_of(&record, file, text);
            let mut cells = record.iter().map(|cell| cell.trim().trim_matches('"').trim());
            let tag = cells.next().unwrap_or_default();
            if tag.starts_with('#')
                || tag.eq_ignore_ascii_case("tag")
                || (tag.is_empty() && cells.clone().all(str::is_empty))
            {
                continue;
            }
            let (Some((key, value)), Some(kind)) = (tag.split_once('='), cells.next()) else {
                return Err(Problem::new(
                    span,
                    "this row is not a tag and a kind",
                    "write them in that order, like `amenity=cafe,Kitchen`",
                ));
            };
            let affords = cells.filter(|cell| !cell.is_empty()).map(str::to_owned).collect();
            rows.push(Row {
                key: key.trim().to_owned(),
                value: value.trim().to_owned(),
                kind: kind.to_owned(),
                affords,
                span,
            });
        }
        if rows.is_empty() {
            let hint = "add some like `amenity=cafe,Kitchen`";
            return Err(Problem::new(Span::new(file, 0, 0), "this table has no rows", hint));
        }
        Ok(Self { rows })
    }

    /// The first row that fits.
    pub(super) fn row(&self, feature: &Feature) -> Option<&Row> {
        let fits = |row: &&Row| {
            feature
                .tag(&row.key)
                .is_some_and(|value| value == row.value || (row.value == "*" && value != "no"))
        };
        self.rows.iter().find(fits)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(text: &str) -> Vec<String> {
        let table = Table::read(FileId::new(0), text).ok().unwrap();
        let show = |row: &Row| format!("{}={} {} {:?}", row.key, row.value, row.kind, row.affords);
        table.rows.iter().map(show).collect()
    }

    #[test]
    fn a_row_means_the_same_with_any_separator_and_any_quotes() {
        for text in [
            "a=b,Inn,x,y",
            "a=b;Inn\tx,y\r\n",
            "Tag;Kind\n;;\n\"a = b\"; \"Inn\";\"x,y\";;",
            "# A lone \" hides no row.\n\"a=b,Inn,x,y\"",
        ] {
            assert_eq!(rows(text), [r#"a=b Inn ["x", "y"]"#], "{text}");
        }
    }

    #[test]
    fn a_bad_row_is_placed_at_its_own_line_after_empty_ones() {
        let text = "é=b,Inn\r\n\n\nwrong;row\nc=d,Inn";
        let span = Table::read(FileId::new(0), text).err().unwrap().span.unwrap();
        assert_eq!(&text[span.start as usize..span.end as usize], "wrong;row");
    }
}
