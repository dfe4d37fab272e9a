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
    /// Print the layers, dimensions, groups and kinds of one scene or KB file as JSON
    #[arg(long)]
    ontology: bool,
}

fn print_ontology(paths: &[PathBuf]) -> Result<(), Stop> {
    let path = match paths {
        [path] if !path.is_dir() || path.join("scene.yaml").is_file() => path,
        _ => {
            return Err(output::misuse(
                "`--ontology` takes one scene or one KB file, as in `folkways check town --ontology`",
            ));
        }
    };
    let ontology = Project::ontology(path).map_err(|errors| output::fail(&errors))?;
    Ok(writeln!(std::io::stdout(), "{ontology:#}")?)
}

pub fn run(options: &Options) -> Result<(), Stop> {
    if options.ontology {
        return print_ontology(&options.paths);
    }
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
