//! Saves one picture, or every frame of a recording, and closes the window.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use bevy::prelude::*;
use bevy::render::render_resource::PipelineCache;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured, save_to_disk};
use bevy::render::{ExtractSchedule, MainWorld, RenderApp};

use super::window::{FrameTime, ViewerResource, exit_status};
use super::{Capture, Film};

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
    /// A film's pictures that have come back ahead of their turn.
    waiting: BTreeMap<u32, image::RgbaImage>,
}

impl Capture {
    pub fn file(&self, index: u32) -> Option<PathBuf> {
        match self {
            Capture::Picture(file) => Some(file.clone()),
            Capture::Frames(folder) => Some(folder.join(format!("{index:05}.png"))),
            Capture::Film(_) => None,
        }
    }

    fn frame(&self) -> Duration {
        if matches!(self, Capture::Film(_)) { Film::FRAME } else { FRAME }
    }
}

pub fn add_to(app: &mut App, capture: Capture) {
    app.insert_resource(Recorder {
        capture,
        settled_frames: 0,
        taken: 0,
        saved: 0,
        waiting: BTreeMap::new(),
    })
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
    mut frame_time: ResMut<FrameTime>,
    mut exits: MessageWriter<AppExit>,
) {
    // No time passes while shaders compile, or a slow machine would make a shorter film.
    frame_time.0 = Duration::ZERO;
    if recorder.taken > 0
        && (matches!(recorder.capture, Capture::Picture(_)) || viewer.show.playback.is_over())
    {
        exits.write_batch((recorder.saved == recorder.taken).then(|| exit_status(&viewer)));
    } else if recorder.settled_frames >= SETTLING_FRAMES {
        let number = recorder.taken;
        frame_time.0 = if number > 0 { recorder.capture.frame() } else { Duration::ZERO };
        viewer.run(frame_time.0);
        let mut screenshot = commands.spawn(Screenshot::primary_window());
        if let Some(file) = recorder.capture.file(number) {
            screenshot.observe(save_to_disk(file));
        }
        screenshot.observe(move |taken: On<ScreenshotCaptured>, mut recorder: ResMut<Recorder>| {
            recorder.keep(number, &taken.image)
        });
        recorder.taken += 1;
    }
}

impl Recorder {
    fn keep(&mut self, number: u32, picture: &Image) {
        let Capture::Film(film) = &self.capture else { return self.saved += 1 };
        // The alpha channel holds brightness, not opacity.
        let opaque = picture
            .clone()
            .try_into_dynamic()
            .map(|picture| image::DynamicImage::from(picture.to_rgb8()).to_rgba8());
        self.waiting.insert(number, opaque.unwrap_or_default());
        while let Some(next) = self.waiting.remove(&self.saved) {
            let size = [next.width(), next.height()].map(|side| side as u16);
            film.lock().into_iter().for_each(|mut film| film.add(size, next.as_chunks().0));
            self.saved += 1;
        }
    }
}
