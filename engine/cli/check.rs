//! `folkways check`

use std::io::Write;
use std::path::PathBuf;

use super::ontology::Ontology;
use super::output::{self, Stop, counted};
use crate::api::{Diagnostic, Project, Severity};
use crate::base::{BUILT_IN, Code, without_commands};
use crate::protocol::json;

#[derive(clap::Args)]
pub struct Options {
    /// Files or folders
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Print the layers, dimensions, groups and kinds of one scene or KB file as JSON
    #[arg(long)]
    ontology: bool,
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// Leave out the warnings with this code; may be given more than once
    #[arg(long, value_name = "CODE", value_parser = Code::NAMES)]
    allow: Vec<String>,
    /// How to print what is found
    #[arg(long, value_enum, default_value = "text", conflicts_with = "ontology")]
    format: Format,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// With the line and a hint, on stderr
    Text,
    /// One object to a line
    Json,
    /// As annotations for GitHub Actions
    Github,
}

fn severity(diagnostic: &Diagnostic) -> &'static str {
    if diagnostic.severity() == Severity::Error { "error" } else { "warning" }
}

fn as_annotation(diagnostic: &Diagnostic) -> String {
    let data = |text: &str| {
        without_commands(text)
            .replace('%', "%25")
            .replace('\r', "%0D")
            .replace('\n', "%0A")
            .replace(char::is_control, " ")
    };
    let mut text = format!("{}\n{}", diagnostic.message(), diagnostic.hint());
    let place = match diagnostic.location() {
        // The repository has no such file to annotate.
        Some((path, line, _)) if path.starts_with(BUILT_IN) => {
            text += &format!("\nat {path}:{line}");
            String::new()
        }
        Some((path, line, column)) => {
            let path = path.replace(std::path::MAIN_SEPARATOR, "/");
            let path = data(path.trim_start_matches("./")).replace(':', "%3A").replace(',', "%2C");
            format!("file={path},line={line},col={column},")
        }
        None => String::new(),
    };
    let text = data(&text);
    format!(
        "::{} {}title={}::{text}",
        severity(diagnostic),
        place,
        diagnostic.code().unwrap_or("folkways")
    )
}

fn print_ontology(paths: &[PathBuf]) -> Result<(), Stop> {
    let path = match paths {
        [path] if !path.is_dir() || crate::project::scene_in(path).is_some() => path,
        _ => {
            return Err(output::misuse(
                "`--ontology` takes one scene or one KB file, as in `folkways check town --ontology`",
            ));
        }
    };
    let model = crate::project::model_of(path).map_err(|errors| output::fail(&errors))?;
    Ok(writeln!(output::Stdout, "{}", json::indented(&Ontology::of(&model)))?)
}

pub fn run(options: &Options) -> Result<(), Stop> {
    if options.ontology {
        return print_ontology(&options.paths);
    }
    let all = Project::check(&options.paths);
    let is_allowed = |diagnostic: &Diagnostic| {
        diagnostic.severity() != Severity::Error
            && options.allow.iter().any(|code| diagnostic.code() == Some(code))
    };
    let (diagnostics, mut out): (Vec<_>, _) = (
        all.iter().filter(|diagnostic| !is_allowed(diagnostic)).cloned().collect(),
        output::Stdout,
    );
    let errors =
        diagnostics.iter().filter(|diagnostic| diagnostic.severity() == Severity::Error).count()
            as u64;
    let warnings = diagnostics.len() as u64 - errors;
    let summary = format!(
        "Checked {}: {}, {}.",
        counted(all.files as u64, "file"),
        counted(errors, "error"),
        counted(warnings, "warning")
    );
    let format = if options.json { Format::Json } else { options.format };
    let written = match format {
        Format::Text => {
            output::report(&diagnostics);
            writeln!(out, "{summary}")
        }
        Format::Json => diagnostics.iter().try_for_each(|diagnostic| {
            writeln!(out, "{}", json::line(&json::Diagnostic::from(diagnostic)))
        }),
        // These are commands for the runner, so they go round the guard on the usual output.
        Format::Github => diagnostics.iter().try_for_each(|diagnostic| {
            writeln!(std::io::stdout(), "{}", as_annotation(diagnostic))
        }),
    };
    (format != Format::Text).then(|| output::note(&summary));
    if errors > 0 || (options.deny_warnings && warnings > 0) {
        Err(Stop::Failed)
    } else {
        Ok(written?)
    }
}
