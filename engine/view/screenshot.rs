//! Takes one picture, and closes the window.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy::render::render_resource::PipelineCache;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured, save_to_disk};
use bevy::render::{ExtractSchedule, MainWorld, RenderApp};

/// Shaders compile in the background, and until they have, things are simply not drawn.
const SETTLING_FRAMES: u32 = 8;

#[derive(Resource)]
pub struct Wanted(pub PathBuf);

/// How many frames in a row have had no shader waiting.
#[derive(Resource, Default)]
struct Calm(u32);

pub fn plugin(app: &mut App) {
    app.init_resource::<Calm>().add_systems(Update, shoot.run_if(resource_exists::<Wanted>));
    app.sub_app_mut(RenderApp).add_systems(ExtractSchedule, count_calm_frames);
}

fn count_calm_frames(mut main: ResMut<MainWorld>, pipelines: Res<PipelineCache>) {
    let mut calm = main.resource_mut::<Calm>();
    calm.0 = if pipelines.waiting_pipelines().next().is_none() { calm.0 + 1 } else { 0 };
}

fn shoot(mut commands: Commands, wanted: Res<Wanted>, calm: Res<Calm>) {
    if calm.0 >= SETTLING_FRAMES {
        let close = |_: On<ScreenshotCaptured>, mut exit: MessageWriter<AppExit>| {
            _ = exit.write(AppExit::Success)
        };
        commands
            .spawn(Screenshot::primary_window())
            .observe(save_to_disk(wanted.0.clone()))
            .observe(close);
        commands.remove_resource::<Wanted>();
    }
}
