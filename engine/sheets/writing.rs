//! Writes tables.

use csv::{QuoteStyle, Terminator, WriterBuilder};
use rust_xlsxwriter::{Format, FormatAlign, Workbook, XlsxError};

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

/// The error says which of Excel's limits is passed.
pub fn workbook(sheets: &[Sheet]) -> Result<Vec<u8>, String> {
    let plain = Format::new().set_text_wrap().set_align(FormatAlign::Top);
    // So that what is typed into a cell later is not taken for a formula or a date either.
    let text = plain.clone().set_num_format("@");
    let heading = text.clone().set_bold();
    let write = || -> Result<Vec<u8>, XlsxError> {
        let mut book = Workbook::new();
        for Sheet { name, columns, rows } in sheets {
            let page = book.add_worksheet().set_name(*name)?.set_freeze_panes(1, 1)?;
            for ((title, width), column) in columns.iter().zip(0..=u16::MAX) {
                page.set_column_width(column, *width)?;
                page.write_string_with_format(0, column, title, &heading)?;
            }
            for (cells, row) in rows.iter().zip(1..) {
                for (cell, column) in cells.iter().zip(0..=u16::MAX) {
                    match cell {
                        Cell::Text(words) => {
                            page.write_string_with_format(row, column, words, &text)
                        }
                        Cell::Number(number) => {
                            page.write_number_with_format(row, column, *number, &plain)
                        }
                    }?;
                }
            }
        }
        book.save_to_buffer()
    };
    write().map_err(|error| error.to_string())
}
