//! Saves one picture, or one for every frame of a recording, and closes the window.

use std::path::PathBuf;
use std::time::Duration;

use bevy::prelude::*;
use bevy::render::render_resource::PipelineCache;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured, save_to_disk};
use bevy::render::{ExtractSchedule, MainWorld, RenderApp};

use super::Capture;
use super::window::{FrameTime, ViewerResource, exit_status};

/// Shaders compile in the background, and until they have, things are simply not drawn.
const SETTLING_FRAMES: u32 = 8;
/// Each frame of a recording stands for this much real time, however long it takes to draw.
const FRAME: Duration = Duration::from_millis(50);

#[derive(Resource)]
struct Recorder {
    capture: Capture,
    /// How many frames in a row have had no shader waiting.
    settled_frames: u32,
    taken: u32,
    saved: u32,
}

impl Capture {
    pub fn file(&self, index: u32) -> PathBuf {
        match self {
            Capture::Picture(file) => file.clone(),
            Capture::Frames(folder) => folder.join(format!("{index:05}.png")),
        }
    }
}

pub fn add_to(app: &mut App, capture: Capture) {
    app.insert_resource(Recorder { capture, settled_frames: 0, taken: 0, saved: 0 })
        .insert_resource(FrameTime(FRAME))
        .add_systems(PreUpdate, take_screenshot);
    app.sub_app_mut(RenderApp).add_systems(ExtractSchedule, count_settled_frames);
}

fn count_settled_frames(mut main: ResMut<MainWorld>, pipelines: Res<PipelineCache>) {
    let mut recorder = main.resource_mut::<Recorder>();
    recorder.settled_frames = if pipelines.waiting_pipelines().next().is_none() {
        recorder.settled_frames + 1
    } else {
        0
    };
}

fn take_screenshot(
    mut commands: Commands,
    mut recorder: ResMut<Recorder>,
    mut viewer: ResMut<ViewerResource>,
    mut exits: MessageWriter<AppExit>,
) {
    if recorder.taken > 0
        && (matches!(recorder.capture, Capture::Picture(_)) || viewer.playback.is_over())
    {
        exits.write_batch((recorder.saved == recorder.taken).then(|| exit_status(&viewer)));
    } else if recorder.settled_frames >= SETTLING_FRAMES {
        viewer.run(if recorder.taken > 0 { FRAME } else { Duration::ZERO });
        let count = |_: On<ScreenshotCaptured>, mut recorder: ResMut<Recorder>| recorder.saved += 1;
        commands
            .spawn(Screenshot::primary_window())
            .observe(save_to_disk(recorder.capture.file(recorder.taken)))
            .observe(count);
        recorder.taken += 1;
    }
}
