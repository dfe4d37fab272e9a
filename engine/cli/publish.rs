//! `folkways publish` and `folkways studio`

use std::io::Write;
use std::path::{Path, PathBuf};

use super::SceneOptions;
use super::opening::Languages;
use super::output::{self, Stop};
use crate::project::{Destination, studio_file};
use crate::publish::{self, Format, Parts};

/// The engine, the player and the studio, or why this build has none. `build.rs` writes it.
const PAGES: Result<[&str; 3], &str> = include!(concat!(env!("OUT_DIR"), "/pages.rs"));

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    scene: SceneOptions,
    #[command(flatten)]
    languages: Languages,
    /// Write a page as FILE.html, or a SCORM 1.2 package as FILE.zip
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The resident to play [default: the scene's player; with none, the scene is watched]
    #[arg(long = "as", value_name = "AGENT")]
    agent: Option<String>,
    /// Make a page to watch, though the scene has a player
    #[arg(long, conflicts_with = "agent")]
    watch: bool,
    /// Let --out replace a file
    #[arg(long)]
    overwrite: bool,
}

#[derive(clap::Args)]
pub struct StudioOptions {
    /// Write it as FILE.html, and do not open it
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Let --out replace a file
    #[arg(long, requires = "out")]
    overwrite: bool,
}

/// Also gives the studio's template.
fn parts() -> Result<(Parts<'static>, &'static str), Stop> {
    let [engine, player, studio] = PAGES.map_err(|why| {
        output::note(&format!(
            "error: {why}\n  = help: download a release of Folkways, which has it. Or, in a clone and with Node 20 or \
             later, run `npm --prefix web run build`, and then build Folkways again"
        ));
        Stop::Failed
    })?;
    Ok((Parts { engine, player }, studio))
}

fn format_of(path: &Path) -> Option<Format> {
    match &*path.extension()?.to_string_lossy().to_lowercase() {
        "html" | "htm" => Some(Format::Page),
        "zip" => Some(Format::Scorm),
        _ => None,
    }
}

fn write(destination: Destination, path: &Path, bytes: &[u8], advice: &str) -> Result<(), Stop> {
    destination.write(bytes).map_err(|error| output::fail(&[error]))?;
    let megabytes = bytes.len() as f64 / 1e6;
    Ok(writeln!(output::Stdout, "Wrote `{}`, {megabytes:.1} MB. {advice}", path.display())?)
}

pub fn run(options: &Options) -> Result<(), Stop> {
    let format = format_of(&options.out).ok_or_else(|| {
        output::misuse("end `--out` in `.html` for a page, or in `.zip` for SCORM")
    })?;
    let destination =
        Destination::new(&options.out, options.overwrite).map_err(output::wrong_usage)?;
    let (project, seed) = options.scene.load()?;
    let mut start = project.start(seed);
    options.languages.apply(&mut start)?;
    let agent = super::agent(&start, options.agent.as_deref())?;
    let play = agent.or(project.player()).filter(|_| !options.watch);
    let bytes = publish::lesson(&start, play.as_deref(), format, parts()?.0)
        .map_err(|errors| output::fail(&errors))?;
    let advice = match format {
        Format::Page => "Open it in a browser, or send it as it is.",
        Format::Scorm => "Upload it to a learning platform as a SCORM 1.2 package.",
    };
    write(destination, &options.out, &bytes, advice)
}

pub fn studio(StudioOptions { out, overwrite }: &StudioOptions) -> Result<(), Stop> {
    if out.as_ref().is_some_and(|path| format_of(path) != Some(Format::Page)) {
        return Err(output::misuse("end `--out` in `.html`"));
    }
    let (parts, template) = parts()?;
    let path = out.clone().map_or_else(studio_file, Ok).map_err(|error| output::fail(&[error]))?;
    let destination =
        Destination::new(&path, *overwrite || out.is_none()).map_err(output::wrong_usage)?;
    write(
        destination,
        &path,
        publish::studio(template, parts).as_bytes(),
        "It opens in a browser.",
    )?;
    if out.is_none() && open::that_detached(&path).is_err() {
        output::note("No browser could be started, so open that file in one.");
    }
    Ok(())
}
