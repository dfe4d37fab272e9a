//! `folkways lines`

use std::io::Write;
use std::path::{Path, PathBuf};

use super::output::{self, Stop, counted};
use crate::lines::{self, Applied, Failure};
use crate::project::{self, Destination, Loaded, refuse_file};
use crate::sheets::{self, Format};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("job").required(true))]
pub struct Options {
    #[arg(help = super::scene_help())]
    scene: PathBuf,
    /// Write every line, in every language, as FILE.csv or FILE.xlsx
    #[arg(long, value_name = "FILE", group = "job")]
    out: Option<PathBuf>,
    /// Put the edits that have been made in such a table back in the scene's files
    #[arg(long, value_name = "FILE", group = "job")]
    apply: Option<PathBuf>,
    /// Let --out replace a file
    #[arg(long, conflicts_with = "apply")]
    overwrite: bool,
}

pub fn run(options: &Options) -> Result<(), Stop> {
    let Some(path) = options.out.as_ref().or(options.apply.as_ref()) else { return Ok(()) };
    let format = Format::of(path)
        .ok_or_else(|| output::misuse("a table's name ends in `.csv` or `.xlsx`"))?;
    let loaded =
        project::load(&options.scene, None, None).map_err(|errors| output::fail(&errors))?;
    if options.apply.is_some() {
        return apply(&loaded, path, format);
    }
    let destination = Destination::new(path, options.overwrite).map_err(output::wrong_usage)?;
    let table = lines::table(&loaded);
    let bytes = match format {
        Format::Csv => Ok(sheets::csv(&table)),
        Format::Workbook => sheets::workbook(std::slice::from_ref(&table)),
    };
    let bytes =
        bytes.map_err(|why| refuse_file(path, format!("cannot be made: {why}"), "write a `.csv`"));
    bytes.and_then(|bytes| destination.write(&bytes)).map_err(|error| output::fail(&[error]))?;
    let count = counted(table.rows.len() as u64, "line");
    Ok(writeln!(output::Stdout, "Wrote {count} to `{}`.", path.display())?)
}

fn apply(loaded: &Loaded, path: &Path, format: Format) -> Result<(), Stop> {
    let refusal = |why: String| {
        let hint = "give a table that `--out` has written, saved as `.xlsx` or as \"CSV UTF-8\"";
        output::fail(&[refuse_file(path, why, hint)])
    };
    let bytes = project::read_handed_in(path).map_err(|error| output::fail(&[error]))?;
    let (text, flaw) = project::decode(&bytes);
    let table = sheets::read(format, &bytes, flaw.is_none().then_some(&text)).map_err(refusal)?;
    let Applied { files, refused, other_columns } =
        lines::apply(loaded, &table).map_err(|failure| match failure {
            Failure::Table(why) => refusal(why),
            Failure::Writing(error) => output::fail(&[error]),
        })?;
    let out = &mut output::LenientStdout { ignores_closed_pipe: true };
    for (file, count) in &files {
        writeln!(out, "Changed {} in `{file}`.", counted(*count as u64, "line"))?;
    }
    for heading in &other_columns {
        let heading = heading.escape_debug();
        output::note(&format!(
            "warning: the column `{heading}` is not read; head a language's column with its code, such as `es`"
        ));
    }
    for (number, why) in &refused {
        output::note(&format!("error: row {number} of `{}` was left out: {why}", path.display()));
    }
    if files.is_empty() {
        writeln!(out, "No line was changed.")?;
    }
    if refused.is_empty() { Ok(()) } else { Err(Stop::Failed) }
}
