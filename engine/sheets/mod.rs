//! Tables as CSV and as Excel workbooks. No cell that is written can act as a formula.

#[cfg(feature = "cli")]
mod reading;
#[cfg(feature = "cli")]
mod workbooks;
mod writing;

pub use writing::csv;
#[cfg(feature = "cli")]
pub use {
    reading::{Cells, read},
    workbooks::workbook,
};

use std::path::Path;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Csv,
    Workbook,
}

impl Format {
    pub fn of(path: &Path) -> Option<Self> {
        match &*path.extension()?.to_string_lossy().to_lowercase() {
            "csv" => Some(Self::Csv),
            "xlsx" => Some(Self::Workbook),
            _ => None,
        }
    }
}

pub enum Cell {
    Text(String),
    Number(f64),
}

impl<T: Into<String>> From<T> for Cell {
    fn from(text: T) -> Self {
        Self::Text(text.into())
    }
}

impl Cell {
    pub fn count(number: u32) -> Self {
        Self::Number(number.into())
    }
}

pub struct Sheet {
    pub name: &'static str,
    /// Each column's heading, and its width in characters.
    pub columns: Vec<(String, u8)>,
    pub rows: Vec<Vec<Cell>>,
}

/// Whether a spreadsheet would run a cell of a CSV file. It shows one that follows a `'` as text.
fn is_formula(cell: &str) -> bool {
    let cell = cell.trim_start_matches('\'');
    cell.trim_start().starts_with(['=', '+', '-', '@']) || cell.starts_with(['\t', '\r'])
}
