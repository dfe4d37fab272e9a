//! `folkways check`

use std::io::Write;
use std::path::PathBuf;

use super::output::{self, Stop, counted};
use crate::api::{Project, Severity};

#[derive(clap::Args)]
pub struct Options {
    /// Files or folders
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
}

pub fn run(options: &Options) -> Result<(), Stop> {
    let diagnostics = Project::check(&options.paths);
    output::report(&diagnostics);
    let errors =
        diagnostics.iter().filter(|diagnostic| diagnostic.severity() == Severity::Error).count()
            as u64;
    let (files, warnings) = (
        counted(diagnostics.files as u64, "file"),
        counted(diagnostics.len() as u64 - errors, "warning"),
    );
    let written =
        writeln!(std::io::stdout(), "Checked {files}: {}, {warnings}.", counted(errors, "error"));
    if errors > 0 { Err(Stop::Failed) } else { Ok(written?) }
}
