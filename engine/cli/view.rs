//! `folkways view`

use std::path::PathBuf;
use std::time::Duration;

use super::opening::Opening;
use super::output::{self, Stop};

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    opening: Opening,
    /// Start at this moment, such as 18:00, 18:00:30 or "tuesday 09:00"
    #[arg(long, value_name = "TIME")]
    at: Option<String>,
    /// Close the window after this much simulated time, such as 30s or 2h
    #[arg(long = "for", value_name = "DURATION", value_parser = super::duration)]
    duration: Option<Duration>,
    /// Keep the camera on this resident
    #[arg(long, value_name = "AGENT")]
    follow: Option<String>,
    /// Open the inspector on this resident
    #[arg(long, value_name = "AGENT")]
    inspect: Option<String>,
    /// Colour the ground by this layer
    #[arg(long, value_name = "LAYER")]
    layer: Option<String>,
    /// Metres away, and then degrees round from the south and degrees down, such as 6,90,15
    #[arg(long, value_name = "FAR,ROUND,DOWN", value_parser = camera)]
    camera: Option<Placement>,
    /// Simulated seconds for each real one
    #[arg(long, value_name = "N", default_value = "1", value_parser = super::speed)]
    speed: f32,
    /// Start with the clock stopped
    #[arg(long, conflicts_with = "frames")]
    paused: bool,
    /// Show the town with no panels or names
    #[arg(long)]
    bare: bool,
    /// Print every happening as one line of JSON, as `run` does
    #[arg(long)]
    json: bool,
    /// Save a picture of that moment as a new PNG file, and exit
    #[arg(long, value_name = "FILE", conflicts_with_all = ["frames", "duration"])]
    screenshot: Option<PathBuf>,
    /// Save 20 pictures for each real second into a new folder, and exit
    #[arg(long, value_name = "FOLDER", requires = "duration")]
    frames: Option<PathBuf>,
}

/// Under this name, clap takes it as one value and not as a list.
type Placement = Vec<f32>;

fn camera(text: &str) -> Result<Placement, &'static str> {
    let ranges = [2.0..=50_000.0, -360.0..=360.0, 1.0..=89.0];
    let number = |(index, own): (usize, &str)| {
        own.trim()
            .parse()
            .ok()
            .filter(|own| ranges.get(index).is_some_and(|range| range.contains(own)))
    };
    text.split(',')
        .enumerate()
        .map(number)
        .collect::<Option<_>>()
        .ok_or("give metres from 2, then degrees round, then degrees down from 1 to 89")
}

#[cfg(not(feature = "view"))]
pub fn run(options: &Options) -> Result<(), Stop> {
    let scene = options.opening.as_typed();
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
    use std::io::Write;

    use crate::view::{Capture, Listener, Show};

    let simulation = options.opening.open()?;
    let agent = |name: &Option<String>| {
        name.as_deref()
            .map(|name| simulation.agent(Some(name)))
            .transpose()
            .map_err(output::wrong_usage)
    };
    let is_new_png = |file: &&PathBuf| {
        !file.exists() && file.extension().is_some_and(|extension| extension == "png")
    };
    if let Some(file) = options.screenshot.as_ref().filter(|file| !is_new_png(file)) {
        return Err(output::misuse(&format!(
            "`{}` cannot take the screenshot: name a .png file that does not exist yet",
            file.display()
        )));
    }
    let print = || -> Listener {
        Box::new(|happening| _ = writeln!(std::io::stdout(), "{}", super::run::as_json(happening)))
    };
    let show = Show {
        title: options.opening.title(&simulation),
        at: super::opening::moment(&simulation, options.at.as_deref())?,
        duration: options.duration,
        follow: agent(&options.follow)?,
        inspect: agent(&options.inspect)?,
        layer: options
            .layer
            .as_deref()
            .map(|name| simulation.layer_index(name))
            .transpose()
            .map_err(output::wrong_usage)?,
        camera: options.camera.clone().unwrap_or_default(),
        speed: options.speed,
        is_paused: options.paused,
        is_bare: options.bare,
        capture: options
            .screenshot
            .clone()
            .map(Capture::Picture)
            .or(options.frames.clone().map(Capture::Frames)),
        listener: options.json.then(print),
    };
    options
        .frames
        .as_deref()
        .map(crate::project::new_folder)
        .transpose()
        .map_err(output::wrong_usage)?;
    crate::view::open(simulation, show).map_err(|trouble| {
        output::note(&format!("error: {trouble}"));
        Stop::Failed
    })
}
