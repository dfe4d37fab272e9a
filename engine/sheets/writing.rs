//! Writes a table as CSV.

use csv::{QuoteStyle, Terminator, WriterBuilder};

use super::{Cell, Sheet, is_formula};

/// Some spreadsheets also split cells at `;` or a tab, and what follows could be a formula, so both
/// must be within quotes. The writer quotes one such character of our choosing, as its `comment`.
/// For the other, the whole row is quoted.
fn write_row(table: &mut Vec<u8>, cells: Vec<String>) {
    let has_tab = cells.iter().any(|cell| cell.contains('\t'));
    let mut writer = WriterBuilder::new()
        .terminator(Terminator::CRLF)
        .comment(Some(b';'))
        .quote_style(if has_tab { QuoteStyle::Always } else { QuoteStyle::Necessary })
        .from_writer(table);
    writer.write_record(cells).expect("writing to memory cannot fail");
}

fn as_text(cell: &str) -> String {
    format!("{}{cell}", if is_formula(cell) { "'" } else { "" })
}

pub fn csv(sheet: &Sheet) -> Vec<u8> {
    // Without this mark, Excel reads the table in the system's old code page.
    let mut table = Vec::from("\u{feff}");
    write_row(&mut table, sheet.columns.iter().map(|(heading, _)| as_text(heading)).collect());
    let written = |cell: &Cell| match cell {
        Cell::Text(text) => as_text(text),
        Cell::Number(number) => number.to_string(),
    };
    sheet.rows.iter().for_each(|row| write_row(&mut table, row.iter().map(written).collect()));
    table
}
