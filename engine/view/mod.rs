//! The window. `window`, `daylight`, `textures` and `capture` are its shell, and the only users of
//! Bevy's app and renderer. The panels work on a `Show`, so a benchmark can drive them with no screen.

mod capture;
mod daylight;
mod editing;
mod film;
mod fonts;
mod headless;
mod overlay;
mod panels;
mod textures;
mod viewer;
mod window;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bevy::prelude::AppExit;

use crate::api::{Id, Moment, Simulation, Tale};
pub use crate::show::Listener;
pub use crate::show::playing::{Milestone, PlayWriter};
pub use film::Film;
pub use headless::Headless;
pub use panels::Subject as LinkSubject;
use viewer::Viewer;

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
