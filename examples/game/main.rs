//! Windfall, a small game on the Bevy plugin. You are a pedlar who needs a bed for the night. The
//! villagers remember what they see you do, and tell each other.
//!
//!     cargo run --release --features view --example game
//!
//! The game has the level, the walking and the keys. All that anyone thinks or says comes from
//! `assets/hamlet.kb`, which you can edit while you play.

mod level;
mod panel;
mod pedlar;
mod villagers;

use bevy::prelude::*;
use bevy_egui::{EguiPlugin, EguiPrimaryContextPass};
use folkways::plugin::{FolkwaysPlugin, OpenTown, Pace, Town};

/// The town's seconds in each real one.
const SPEED: f32 = 3.0;
const SCENE: &str = "scene.yaml";

fn main() -> AppExit {
    let file_path = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/game/assets").to_owned();
    let window = Window { title: "Windfall".to_owned(), ..default() };
    let bevy = DefaultPlugins
        .set(AssetPlugin { file_path, ..default() })
        .set(WindowPlugin { primary_window: Some(window), ..default() });
    let each_frame = (
        level::build.run_if(resource_added::<Town>),
        (level::dress, pedlar::take_over, pedlar::walk, pedlar::find_options, pedlar::act),
        (pedlar::save_or_load, villagers::host_those_near, villagers::obey, level::follow),
        panel::listen,
    );
    App::new()
        .add_plugins((bevy, EguiPlugin::default(), FolkwaysPlugin))
        .insert_resource(Pace { speed: SPEED, budget: Some(2_000) })
        .init_resource::<pedlar::Options>()
        .init_resource::<panel::Talk>()
        .add_systems(Startup, (open, level::light))
        .add_systems(Update, each_frame.chain().run_if(resource_exists::<Town>))
        .add_systems(EguiPrimaryContextPass, panel::show.run_if(resource_exists::<Town>))
        .run()
}

fn open(mut commands: Commands, assets: Res<AssetServer>) {
    commands.insert_resource(OpenTown::new(assets.load(SCENE)));
}
