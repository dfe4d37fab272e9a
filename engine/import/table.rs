//! The table that says which kind of place each of OpenStreetMap's tags makes.

use super::osm::Feature;
use crate::base::{FileId, Problem, Span};

pub struct Table(pub Vec<Row>);

pub struct Row {
    key: String,
    /// Or `*`.
    value: String,
    /// Empty for what is to be left out.
    pub kind: String,
    /// In place of the kind's own.
    pub affords: Vec<String>,
    pub span: Span,
}

impl Table {
    /// Spreadsheets part columns with commas, semicolons or tabs, and may put each in quotes.
    pub fn read(file: FileId, text: &str) -> Result<Self, Problem> {
        let mut rows = Vec::new();
        for line in text.lines() {
            let start = line.as_ptr() as usize - text.as_ptr() as usize;
            let span = Span::new(file, start, start + line.len());
            let mut cells =
                line.split([',', ';', '\t']).map(|own| own.trim().trim_matches('"').trim());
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
            let affords = cells.filter(|own| !own.is_empty()).map(str::to_owned).collect();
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
        Ok(Self(rows))
    }

    /// The first that fits.
    pub(super) fn row(&self, feature: &Feature) -> Option<&Row> {
        let fits = |row: &&Row| {
            feature
                .tag(&row.key)
                .is_some_and(|own| own == row.value || (row.value == "*" && own != "no"))
        };
        self.0.iter().find(fits)
    }
}
