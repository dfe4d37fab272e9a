//! `folkways fmt`

use std::io::Write;
use std::path::PathBuf;

use super::output::{self, Stop, counted};
use crate::project::{Origin, Sort, format_file, gather};

#[derive(clap::Args)]
pub struct Options {
    /// KB files or folders
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Change nothing, and fail if a file would change
    #[arg(long)]
    check: bool,
}

pub fn format(options: &Options) -> Result<(), Stop> {
    let (mut errors, mut count, mut changed) = (Vec::new(), 0, 0);
    for (file, is_named) in
        gather(&options.paths.iter().map(PathBuf::as_path).collect::<Vec<_>>(), &mut errors)
    {
        let (Origin::Disk(path), Some(Sort::Kb)) = (&file, file.sort()) else {
            is_named.then(|| {
                output::note(&format!(
                    "`{}` is left as it is: only `.kb` files are formatted.",
                    file.label()
                ))
            });
            continue;
        };
        count += 1;
        match format_file(path, !options.check) {
            Ok(false) => {}
            Ok(true) => {
                writeln!(
                    output::LenientStdout { ignores_closed_pipe: true },
                    "{}",
                    path.display()
                )?;
                changed += 1;
            }
            Err(problems) => errors.extend(problems),
        }
    }
    output::report(&errors);
    let verb = if options.check { "would be changed by `folkways fmt`" } else { "changed" };
    output::note(&format!("{changed} of {} {verb}.", counted(count, "file")));
    if !errors.is_empty() || (options.check && changed > 0) { Err(Stop::Failed) } else { Ok(()) }
}
