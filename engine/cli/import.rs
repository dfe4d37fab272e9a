//! `folkways import`

use std::io::{self, Write};
use std::path::PathBuf;

use super::output::{self, Stop};

#[derive(clap::Args)]
pub struct Options {
    /// An extract in OpenStreetMap's XML
    #[arg(value_name = "MAP.osm")]
    map: PathBuf,
    /// The folder to put the project in; no file is replaced
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Take tags.csv and neighbourhood.kb from an earlier import, as you have edited them
    #[arg(long, value_name = "DIR")]
    like: Option<PathBuf>,
}

pub fn run(options: &Options) -> Result<(), Stop> {
    let report = crate::project::import_map(&options.map, &options.out, options.like.as_deref());
    let report = report.map_err(|errors| output::fail(&errors))?;
    Ok(writeln!(
        io::stdout(),
        "{}\nTry: folkways run {}",
        report.join("\n"),
        options.out.display()
    )?)
}
