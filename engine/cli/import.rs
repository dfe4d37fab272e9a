//! `folkways import`

use std::io::Write;
use std::path::PathBuf;

use super::output::{self, Stop};
use crate::project::{import_map, import_problem};
use crate::run::refusal;

#[derive(clap::Args)]
pub struct Options {
    /// An extract of OpenStreetMap (.osm, .osm.gz or .pbf), or a domain in PDDL or HDDL
    #[arg(value_name = "MAP.osm|DOMAIN")]
    file: PathBuf,
    /// A problem in that domain
    problem: Option<PathBuf>,
    /// The folder to put the project in; no file is replaced
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Take tags.csv and neighbourhood.kb from an earlier import, as you have edited them
    #[arg(long, value_name = "DIR", conflicts_with = "problem")]
    like: Option<PathBuf>,
}

pub fn run(options: &Options) -> Result<(), Stop> {
    let Options { file, problem, out, like } = options;
    let is_domain = |extension: &std::ffi::OsStr| {
        ["pddl", "hddl"].iter().any(|sort| extension.eq_ignore_ascii_case(sort))
    };
    let (report, command) = match problem {
        Some(problem) => {
            let warnings =
                import_problem([file, problem], out).map_err(|error| output::fail(&[error]))?;
            output::report(&warnings);
            ("Wrote domain.kb, problem.kb and scene.yaml.".to_owned(), "plan")
        }
        None if file.extension().is_some_and(is_domain) => {
            let hint = "name both files: `folkways import DOMAIN PROBLEM --out DIR`";
            return Err(output::wrong_usage(refusal("a domain needs a problem".to_owned(), hint)));
        }
        None => {
            let report =
                import_map(file, out, like.as_deref()).map_err(|errors| output::fail(&errors))?;
            (report.join("\n"), "run")
        }
    };
    Ok(writeln!(output::Stdout, "{report}\nTry: folkways {command} {}", out.display())?)
}
