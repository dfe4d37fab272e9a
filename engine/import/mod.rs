//! Other people's formats to the text of a project. It reads and writes no files.

mod fitting;
mod joining;
mod neighbourhood;
mod opening_hours;
mod osm;
mod planning;
mod projection;
mod roads;
mod table;
mod table_file;
mod writing;

pub use osm::{Extract, read_pbf, read_xml};
pub use planning::planning;
pub use table::Table;

use crate::base::Problem;

pub struct Imported {
    pub scene: String,
    /// What was made and what was left out, a line to each.
    pub report: Vec<String>,
}

/// `name` is what the map's file is called. Rows of `table` that `usual` lacks are reported if they make nothing.
pub fn map(
    extract: &Extract,
    name: &str,
    table: &Table,
    usual: &Table,
) -> Result<Imported, Problem> {
    let neighbourhood = neighbourhood::Neighbourhood::new(extract, table)?;
    let mut report = writing::report(&neighbourhood);
    report.extend(writing::idle_rows(&neighbourhood, table, usual));
    report.extend(
        extract
            .remarks
            .iter()
            .map(|remark| format!("The server remarks: {}", writing::one_line(remark))),
    );
    Ok(Imported { scene: writing::scene(&neighbourhood, name), report })
}
