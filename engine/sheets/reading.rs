//! Reads a table that has come back from a spreadsheet.

use std::collections::BTreeMap;
use std::io::Cursor;

use calamine::{Data, Reader, Xlsx, XlsxError};

use super::{Format, is_formula};

/// The cells that are not empty, by row and then by column. Both count from 0.
pub type Cells = BTreeMap<u32, BTreeMap<u32, String>>;

/// `text` is the same bytes as text, if they are that. The error says what is wrong with the file.
pub fn read(format: Format, bytes: &[u8], text: Option<&str>) -> Result<Cells, String> {
    match format {
        Format::Csv => from_csv(text.ok_or("is not UTF-8, so some of its letters may be lost")?),
        Format::Workbook => {
            from_workbook(bytes).map_err(|error| format!("is no workbook: {error}"))
        }
    }
}

fn from_csv(text: &str) -> Result<Cells, String> {
    // The first heading is one word, and whatever follows it parts the cells.
    let separator = text.bytes().find(|byte| b",;\t".contains(byte)).unwrap_or(b',');
    let mut reader = csv::ReaderBuilder::new();
    let reader = reader.has_headers(false).flexible(true).delimiter(separator);
    let mut cells = Cells::new();
    for (record, row) in reader.from_reader(text.as_bytes()).into_records().zip(0..) {
        let record = record.map_err(|error| format!("is no table: {error}"))?;
        for (cell, column) in record.iter().zip(0..).filter(|(cell, _)| !cell.is_empty()) {
            let cell = cell.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(cell);
            cells.entry(row).or_default().insert(column, cell.to_owned());
        }
    }
    Ok(cells)
}

/// Of its first sheet. It goes cell by cell, since one stray cell far off would make a grid huge.
fn from_workbook(bytes: &[u8]) -> Result<Cells, XlsxError> {
    let mut book = Xlsx::new(Cursor::new(bytes))?;
    let first = book.sheet_names().into_iter().next().unwrap_or_default();
    let (mut reader, mut cells) = (book.worksheet_cells_reader(&first)?, Cells::new());
    while let Some(cell) = reader.next_cell()? {
        let ((row, column), text) =
            (cell.get_position(), Data::from(cell.get_value().clone()).to_string());
        if !text.is_empty() {
            cells.entry(row).or_default().insert(column, text);
        }
    }
    Ok(cells)
}
