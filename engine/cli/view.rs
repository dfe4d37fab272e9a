//! `folkways view`

use std::path::PathBuf;

use super::SceneOptions;
use super::output::{self, Stop};

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    scene: SceneOptions,
    /// Start at this moment, such as 18:00 or "tuesday 09:00"
    #[arg(long, value_name = "TIME")]
    at: Option<String>,
    /// Keep the camera on this resident
    #[arg(long, value_name = "AGENT")]
    follow: Option<String>,
    /// Save a picture of that moment as a new PNG file, and exit
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
}

#[cfg(not(feature = "view"))]
pub fn run(options: &Options) -> Result<(), Stop> {
    let scene = options.scene.scene.display();
    output::note(&format!(
        "error: this build of folkways has no viewer\n\n\
         The viewer is left out by default, because it takes some minutes to compile.\n\
         In a clone of the repository, run it with:\n\n    \
         cargo run --release --features view -- view {scene}\n\n\
         or install it with:\n\n    \
         cargo install --path . --features view"
    ));
    Err(Stop::WrongUsage)
}

#[cfg(feature = "view")]
pub fn run(options: &Options) -> Result<(), Stop> {
    let (project, seed) = options.scene.load()?;
    let simulation = project.start(seed);
    let follow = super::agent(&simulation, options.follow.as_deref())?;
    let at = options
        .at
        .as_deref()
        .map(|at| project.moment(at))
        .transpose()
        .map_err(output::wrong_usage)?;
    let is_new_png = |file: &&PathBuf| {
        !file.exists() && file.extension().is_some_and(|extension| extension == "png")
    };
    if let Some(file) = options.screenshot.as_ref().filter(|file| !is_new_png(file)) {
        output::note(&format!(
            "error: `{}` cannot take the screenshot: name a .png file that does not exist yet",
            file.display()
        ));
        return Err(Stop::WrongUsage);
    }
    let title = options.scene.title(&project);
    let show = crate::view::Show { title, at, follow, screenshot: options.screenshot.clone() };
    crate::view::open(simulation, show).map_err(|trouble| {
        output::note(&format!("error: {trouble}"));
        Stop::Failed
    })
}
