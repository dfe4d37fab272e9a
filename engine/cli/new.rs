//! `folkways new`

use std::io::Write;
use std::path::PathBuf;

use super::output::{self, Stop};
use crate::project::{new_project, origin};

#[derive(clap::Args)]
pub struct Options {
    /// The folder to put it in
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The repository that its workflow builds Folkways from [default: the one that this came from]
    #[arg(long, value_name = "URL", value_parser = address)]
    git: Option<String>,
}

/// It goes between quotes in a workflow.
fn address(text: &str) -> Result<String, &'static str> {
    let is_plain = !text.contains(['"', '\\', '$', '@']) && !text.contains(char::is_whitespace);
    let is_sound = is_plain && url::Url::parse(text).is_ok();
    is_sound
        .then(|| text.to_owned())
        .ok_or("give an address that starts with https://, with no password")
}

pub fn run(Options { folder, git }: &Options) -> Result<(), Stop> {
    let files = new_project(folder, git.as_deref()).map_err(output::wrong_usage)?;
    let out = &mut output::Stdout;
    writeln!(out, "Made {} in `{}`.", files.join(", "), folder.display())?;
    writeln!(out, "Go into that folder, and try: folkways run .")?;
    if git.is_none() && origin().is_none() {
        output::note(
            "To use the workflow on GitHub, put the address of the Folkways repository in its FOLKWAYS_GIT.",
        );
    }
    Ok(())
}
