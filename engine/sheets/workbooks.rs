//! Writes tables as an Excel workbook.

use rust_xlsxwriter::{Format, FormatAlign, Workbook, XlsxError};

use super::{Cell, Sheet};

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
