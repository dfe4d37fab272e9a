//! `folkways view`

use std::path::PathBuf;
use std::time::Duration;

use super::opening::Opening;
use super::output::{self, Stop};

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    opening: Opening,
    #[command(flatten)]
    languages: super::opening::Languages,
    /// Play a resident [default: the scene's player, or else its first]
    #[arg(long, value_name = "AGENT", num_args = 0..=1, conflicts_with_all = ["follow", "inspect", "layer", "bare", "wordless", "frames", "film", "place", "direct", "story", "ties", "rumour"])]
    play: Option<Option<String>>,
    #[command(flatten)]
    play_files: super::keeping::PlayOptions,
    /// Start at this moment, such as 18:00, 18:00:30 or "tuesday 09:00"
    #[arg(long, value_name = "TIME")]
    at: Option<String>,
    /// Close the window after this much simulated time, such as 30s or 2h
    #[arg(long = "for", value_name = "DURATION", value_parser = super::duration)]
    duration: Option<Duration>,
    /// Keep the camera on this resident
    #[arg(long, value_name = "AGENT")]
    follow: Option<String>,
    /// Look at this place [default: the one where most is going on]
    #[arg(long, value_name = "PLACE", conflicts_with = "follow")]
    place: Option<String>,
    /// Let the camera go to whoever is talking, or with --follow, to that resident's talk
    #[arg(long)]
    direct: bool,
    /// Show the best story of this pattern that `stories` finds within --for, shot by shot
    #[arg(long, value_name = "NAME", value_parser = super::name, conflicts_with_all = ["at", "follow", "place", "direct", "camera"])]
    story: Option<String>,
    /// Draw the ties of this name between people
    #[arg(long, value_name = "NAME", value_parser = super::name)]
    ties: Option<String>,
    /// Draw who told whom the deed that most have been told of
    #[arg(long, conflicts_with = "ties")]
    rumour: bool,
    /// Open the inspector on this resident
    #[arg(long, value_name = "AGENT")]
    inspect: Option<String>,
    /// Colour the ground by this layer
    #[arg(long, value_name = "LAYER", value_parser = super::name)]
    layer: Option<String>,
    /// Metres away, and then degrees round from the south and degrees down, such as 6,90,15
    #[arg(long, value_name = "FAR,ROUND,DOWN", value_parser = camera)]
    camera: Option<Placement>,
    /// Simulated seconds for each real one
    #[arg(long, value_name = "N", default_value = "1", value_parser = super::speed)]
    speed: f32,
    /// Start with the clock stopped
    #[arg(long, conflicts_with_all = ["frames", "film"])]
    paused: bool,
    /// Open the panel with the controls and the story
    #[arg(long, conflicts_with_all = ["bare", "wordless"])]
    panel: bool,
    /// Show the town with no clock, panels or names
    #[arg(long)]
    bare: bool,
    /// The same, with no speech or captions either
    #[arg(long)]
    wordless: bool,
    /// The window's width and height, such as 960x540
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
    /// Print every happening as one line of JSON, as `run` does
    #[arg(long)]
    json: bool,
    /// Save a picture of that moment as a new PNG file, and exit
    #[arg(long, value_name = "FILE", conflicts_with_all = ["frames", "film", "duration"])]
    screenshot: Option<PathBuf>,
    /// Save 20 pictures for each real second into a new folder, and exit
    #[arg(long, value_name = "FOLDER", requires = "duration")]
    frames: Option<PathBuf>,
    /// Record a new animated GIF, and exit
    #[arg(long, value_name = "FILE", requires = "duration", conflicts_with = "frames")]
    film: Option<PathBuf>,
}

/// Under this name, clap takes it as one value and not as a list.
type Placement = Vec<f32>;

fn camera(text: &str) -> Result<Placement, &'static str> {
    let ranges = [2.0..=50_000.0, -360.0..=360.0, 1.0..=89.0];
    let number = |(index, part): (usize, &str)| {
        part.trim()
            .parse()
            .ok()
            .filter(|number| ranges.get(index).is_some_and(|range| range.contains(number)))
    };
    text.split(',')
        .enumerate()
        .map(number)
        .collect::<Option<_>>()
        .ok_or("give metres from 2, then degrees round, then degrees down from 1 to 89")
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let side = |side: &str| side.trim().parse().ok().filter(|side| (240..=4096).contains(side));
    let sides = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or("write it like 960x540, with each from 240 to 4096")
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

    use super::filming;
    use crate::protocol::json;
    use crate::view::{Capture, Listener, Milestone, PlayWriter, ViewOptions};

    let mut simulation = options.opening.open()?;
    options.languages.apply(&mut simulation)?;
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
        Box::new(|happening| {
            _ = writeln!(
                output::Stdout,
                "{}",
                json::line(&json::Happening::from(happening.clone()))
            )
        })
    };
    let is_played = options.play.is_some() || simulation.player().is_some();
    let play_files = options.play_files.open(&options.opening, &simulation, is_played)?;
    let (has_files, is_json) = (play_files.are_wanted(), options.json);
    if !is_played && has_files {
        return Err(output::misuse("`--save`, `--result` and `--phrases` go with `--play`"));
    }
    let is_recorded = options.frames.is_some() || options.film.is_some();
    if simulation.player().is_some()
        && (options.at.is_some() || options.story.is_some() || is_recorded)
    {
        return Err(output::misuse(
            "this save is of a play, which goes on only as you choose; leave out `--at`, `--story`, `--frames` and `--film`",
        ));
    }
    let (now, at) = (simulation.now(), super::opening::moment(&simulation, options.at.as_deref())?);
    if at.is_some_and(|at| at < now) {
        let day = now.weekday();
        return Err(output::misuse(&format!(
            "the save begins on {day} at {now}; `--at` cannot be earlier"
        )));
    }
    let player = is_played
        .then(|| super::play::player(&simulation, options.play.clone().flatten().as_deref()));
    let writer: PlayWriter = Box::new(move |run, milestone| match (milestone, is_json) {
        (Milestone::Turn, _) => play_files.save_play(run),
        (Milestone::End, true) => play_files.conclude(run, &mut std::io::sink()).is_ok(),
        (Milestone::End, false) => play_files.conclude(run, &mut output::Stdout).is_ok(),
        (Milestone::AnotherTry, _) => {
            play_files.begin_another_try();
            true
        }
    });
    let links = filming::links(&simulation, options.ties.as_deref(), options.rumour)?;
    let playback = options
        .duration
        .filter(|_| options.story.is_none())
        .map(|duration| duration.as_secs_f32() / options.speed);
    let film =
        options.film.as_deref().map(|file| filming::Reel::new(file, playback)).transpose()?;
    let story = options
        .story
        .as_deref()
        .map(|name| filming::find_story(&simulation, name, options.duration))
        .transpose()?;
    let show = ViewOptions {
        place: options
            .place
            .as_deref()
            .map(|name| simulation.place_called(name))
            .transpose()
            .map_err(output::wrong_usage)?,
        is_directed: options.direct,
        is_wordless: options.wordless,
        has_panels: options.panel,
        size: options.size,
        links,
        play: player.transpose()?.map(|player| (player, writer)),
        learner: options.play_files.learner.clone(),
        title: options.opening.title(&simulation),
        at,
        duration: options.duration.filter(|_| story.is_none()),
        story,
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
            .or(options.frames.clone().map(Capture::Frames))
            .or(film.as_ref().map(filming::Reel::capture)),
        listener: options.json.then(print),
    };
    options
        .frames
        .as_deref()
        .map(crate::project::new_folder)
        .transpose()
        .map_err(output::wrong_usage)?;
    super::interrupt::listen(has_files);
    crate::view::open(simulation, show, super::interrupt::has_come).map_err(|trouble| {
        output::note(&format!("error: {trouble}"));
        Stop::Failed
    })?;
    film.map_or(Ok(()), filming::Reel::write)
}
