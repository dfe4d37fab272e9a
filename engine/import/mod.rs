//! Other people's formats to the text of a project. It reads and writes no files.

mod fitting;
mod neighbourhood;
mod osm;
mod planning;
mod projection;
mod table;
mod writing;

pub use planning::planning;
pub use table::Table;

use crate::base::{FileId, Problem};

pub struct Imported {
    pub scene: String,
    /// What was made and what was left out, a line to each.
    pub report: Vec<String>,
}

/// `name` is what the map's file is called.
pub fn map(file: FileId, text: &str, name: &str, table: &Table) -> Result<Imported, Problem> {
    let neighbourhood = neighbourhood::Neighbourhood::new(&osm::read(file, text)?, table)?;
    Ok(Imported {
        scene: writing::scene(&neighbourhood, name),
        report: writing::report(&neighbourhood),
    })
}
