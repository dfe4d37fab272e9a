//! The viewer: a window that shows frames of a run. The only layer that knows Bevy.

mod camera;
mod figures;
mod missiles;
mod panels;
mod playback;
mod scenery;
mod screenshot;

use std::path::PathBuf;

use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy_egui::EguiPlugin;

use crate::api::{Moment, Simulation};

/// What the user asked to see.
pub struct Show {
    pub title: String,
    pub at: Option<Moment>,
    pub follow: Option<String>,
    pub screenshot: Option<PathBuf>,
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
pub fn open(simulation: Simulation, show: Show) -> Result<(), String> {
    let needs_x = cfg!(all(unix, not(target_os = "macos")));
    if needs_x && std::env::var_os("DISPLAY").is_none_or(|display| display.is_empty()) {
        return Err(NO_DISPLAY.to_owned());
    }
    // Bevy panics when it finds no window system or no graphics adapter.
    std::panic::set_hook(Box::new(|info| {
        eprintln!("the viewer stopped: {}", info.payload_as_str().unwrap_or("no reason given"))
    }));
    let screenshot = show.screenshot.clone();
    let exit =
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| app(simulation, show).run()));
    match (exit, screenshot) {
        (Err(_), _) => Err(NO_WINDOW.to_owned()),
        (Ok(AppExit::Error(_)), _) => Err("the viewer stopped early".to_owned()),
        (_, Some(file)) if !file.exists() => {
            Err(format!("`{}` could not be written", file.display()))
        }
        _ => Ok(()),
    }
}

fn app(simulation: Simulation, show: Show) -> App {
    let window = Window {
        title: format!("Folkways: {}", show.title),
        resolution: (1280, 720).into(),
        ..default()
    };
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(LogPlugin { level: Level::ERROR, filter: String::new(), ..default() });
    let mut app = App::new();
    app.add_plugins((plugins, EguiPlugin::default()))
        .insert_resource(scenery::TownMap(simulation.map()))
        .insert_resource(playback::Playback::new(simulation, &show))
        .add_plugins((
            playback::plugin,
            scenery::plugin,
            figures::plugin,
            missiles::plugin,
            camera::plugin,
            panels::plugin,
        ));
    if let Some(file) = show.screenshot {
        app.insert_resource(screenshot::Wanted(file)).add_plugins(screenshot::plugin);
    }
    app
}

/// The town's east and north are Bevy's x and minus z.
fn on_ground([east, north]: [f32; 2]) -> Vec3 {
    Vec3::new(east, 0.0, -north)
}
