//! `folkways new`

use std::io::Write;
use std::path::PathBuf;

use super::output::{self, Stop};
use crate::project::{new_lesson, new_project, origin};

#[derive(clap::Args)]
pub struct Options {
    /// The folder to put it in
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Start from a small lesson, and not from a town
    #[arg(long, conflicts_with = "git")]
    lesson: bool,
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

pub fn run(Options { folder, lesson, git }: &Options) -> Result<(), Stop> {
    let files = if *lesson { new_lesson(folder) } else { new_project(folder, git.as_deref()) };
    let files = files.map_err(output::wrong_usage)?;
    let out = &mut output::Stdout;
    writeln!(out, "Made {} in `{}`.", files.join(", "), folder.display())?;
    writeln!(
        out,
        "Go into that folder, and try: folkways {} .",
        if *lesson { "play" } else { "run" }
    )?;
    if !lesson && git.is_none() && origin().is_none() {
        output::note(
            "To use the workflow on GitHub, put the address of the Folkways repository in its FOLKWAYS_GIT.",
        );
    }
    Ok(())
}
