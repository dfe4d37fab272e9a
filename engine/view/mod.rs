//! The viewer. `window`, `daylight`, `textures` and `capture` are its shell, and the only users of
//! Bevy's app and renderer. All else works on plain data, so a benchmark can drive it with no screen.

mod buildings;
mod camera;
mod capture;
mod crowd;
mod daylight;
mod director;
mod editing;
mod film;
mod fonts;
mod forms;
mod headless;
mod mesh;
mod overlay;
mod panels;
mod picture;
mod playback;
mod playing;
mod roofs;
mod scenery;
mod textures;
mod viewer;
mod window;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bevy::prelude::AppExit;

use crate::api::{Happening, Id, Moment, Simulation, Tale};
pub use film::Film;
pub use headless::Headless;
pub use panels::Subject as LinkSubject;
pub use playing::{Milestone, PlayWriter};
use viewer::Viewer;

pub type Listener = Box<dyn Fn(&Happening) + Send + Sync>;

/// What the user asked to see.
#[derive(Default)]
pub struct ViewOptions {
    pub title: String,
    pub at: Option<Moment>,
    pub duration: Option<Duration>,
    pub follow: Option<Id>,
    pub inspect: Option<Id>,
    pub layer: Option<usize>,
    /// Up to three numbers: the camera's distance in metres, and its yaw and pitch in degrees.
    pub camera: Vec<f32>,
    pub speed: f32,
    pub is_paused: bool,
    pub is_bare: bool,
    pub is_wordless: bool,
    pub has_panels: bool,
    pub place: Option<Id>,
    pub is_directed: bool,
    pub story: Option<Tale>,
    pub links: Option<LinkSubject>,
    /// Of the window, in points.
    pub size: Option<[u32; 2]>,
    pub capture: Option<Capture>,
    pub listener: Option<Listener>,
    /// Who to play from `at` on, unless someone is played already, and what writes the files.
    pub play: Option<(String, PlayWriter)>,
    pub learner: Option<String>,
}

#[derive(Clone)]
pub enum Capture {
    Picture(PathBuf),
    /// A picture of every frame, in this folder.
    Frames(PathBuf),
    /// Whoever asks for it writes it, once the window has closed.
    Film(Arc<Mutex<Film>>),
}

const NO_DISPLAY: &str = "there is no display to open a window on\n\n\
    Run this from a desktop session, or over `ssh -X`. On a machine with no screen, install\n\
    `xvfb` and `mesa-vulkan-drivers`, and take a picture instead:\n\n    \
    xvfb-run -a folkways view SCENE --at 09:00 --screenshot town.png\n\n\
    `folkways run SCENE` tells the same story as text.";

const NO_WINDOW: &str = "the window could not be opened\n\n\
    It needs a working display and a graphics driver. On Debian or Ubuntu, check DISPLAY and run:\n\n    \
    apt-get install mesa-vulkan-drivers libvulkan1 libxkbcommon-x11-0 libxcursor1 libxi6 libxrandr2";

/// Returns when the window is closed. The error is a message for the user.
pub fn open(
    simulation: Simulation,
    options: ViewOptions,
    is_interrupted: fn() -> bool,
) -> Result<(), String> {
    let needs_x = cfg!(all(unix, not(target_os = "macos")));
    if needs_x && std::env::var_os("DISPLAY").is_none_or(|display| display.is_empty()) {
        return Err(NO_DISPLAY.to_owned());
    }
    let capture = options.capture.clone();
    let mut viewer = Viewer::new(simulation, options);
    if capture.is_none() {
        viewer.watch_files();
    }
    // Bevy panics when it finds no window system or no graphics adapter.
    std::panic::set_hook(Box::new(|info| {
        crate::api::note(&format!(
            "the viewer stopped: {}",
            info.payload_as_str().unwrap_or("no reason given")
        ))
    }));
    let exit = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        window::app(viewer, capture.clone(), is_interrupted).run()
    }));
    match (exit, capture.and_then(|capture| capture.file(0))) {
        (Err(_), _) => Err(NO_WINDOW.to_owned()),
        (_, Some(file)) if !file.exists() => {
            Err(format!("`{}` could not be written", file.display()))
        }
        (Ok(AppExit::Error(_)), _) => Err("something failed during the run".to_owned()),
        _ => Ok(()),
    }
}

/// A number from 0 up to 1 that looks random, and is always the same for the same keys.
fn pseudo_random(keys: [i32; 3]) -> f32 {
    let mixed = keys.iter().fold(0x811c_9dc5_u32, |hash, &key| {
        let hash = (hash ^ key as u32).wrapping_mul(0x9e37_79b1);
        (hash ^ (hash >> 15)).wrapping_mul(0x85eb_ca6b)
    });
    (mixed >> 8) as f32 / (1 << 24) as f32
}

/// The town's east and north are the stage's x and minus z.
fn on_ground([east, north]: [f32; 2]) -> glam::Vec3 {
    glam::Vec3::new(east, 0.0, -north)
}
