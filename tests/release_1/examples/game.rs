//! A small Bevy game of its own that drives the engine. You are the bakery's landlord: press Space to
//! shut it or open it, and watch the hungry change their plans.
//!
//! The game owns the clock and all that is drawn. It builds its level from `map`, moves the run on
//! each frame, puts its figures where `frame` says, and turns input into commands. The engine needs
//! no Bevy: the `view` feature only brings it in for this example.
//!
//!     cargo run --release --features view --example game

use std::collections::HashMap;
use std::time::Duration;

use bevy::prelude::*;
use folkways::{Answer, Moment, PlotKind, Project, Simulation};

/// Simulated seconds for each real one.
const SPEED: u32 = 30;

#[derive(Resource)]
struct Town {
    run: Simulation,
    closing_time: Moment,
    pawns: HashMap<String, Entity>,
}

fn main() -> Result<AppExit, Box<dyn std::error::Error>> {
    let project = Project::load("bakery")?;
    let run = project.start(project.seed());
    let minutes = std::env::args().nth(1).map(|text| text.parse::<u64>()).transpose()?;
    let closing_time =
        run.now() + minutes.map_or(project.duration(), |own| Duration::from_secs(60 * own));
    Ok(App::new()
        .add_plugins(DefaultPlugins)
        .insert_resource(Town { run, closing_time, pawns: HashMap::new() })
        .add_systems(Startup, build_level)
        .add_systems(Update, (take_input, run_town, move_pawns).chain())
        .run())
}

/// The town's east and north are Bevy's x and minus z.
fn on_ground([east, north]: [f32; 2], height: f32) -> Vec3 {
    Vec3::new(east, height, -north)
}

fn build_level(
    mut commands: Commands,
    town: Res<Town>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    for plot in town.run.map().plots {
        let (low, high) = (on_ground(plot.min, 0.0), on_ground(plot.max, 0.2));
        let colour = match plot.kind {
            _ if plot.id == "bakery" => Color::srgb(0.9, 0.6, 0.2),
            PlotKind::Open => Color::srgb(0.3, 0.6, 0.3),
            _ => Color::srgb(0.6, 0.6, 0.65),
        };
        commands.spawn((
            Mesh3d(meshes.add(Cuboid::from_corners(low, high))),
            MeshMaterial3d(materials.add(colour)),
            Transform::from_translation(low.midpoint(high)),
        ));
    }
    let middle = on_ground([120.0, 80.0], 0.0);
    commands.spawn((
        Camera3d::default(),
        Transform::from_translation(middle + Vec3::new(0.0, 190.0, 120.0))
            .looking_at(middle, Vec3::Y),
    ));
    commands.spawn((
        DirectionalLight::default(),
        Transform::default().looking_to(Vec3::new(0.3, -1.0, -0.4), Vec3::Y),
    ));
}

fn take_input(keys: Res<ButtonInput<KeyCode>>, mut town: ResMut<Town>) -> Result {
    if keys.just_pressed(KeyCode::Space) {
        let is_open = town.run.ask("bakery affords groceries")? == Answer::Truth(true);
        town.run.command(if is_open {
            "not bakery affords groceries"
        } else {
            "bakery affords groceries"
        })?;
    }
    Ok(())
}

/// However the frames fall, the story is the same.
fn run_town(
    time: Res<Time>,
    mut town: ResMut<Town>,
    mut window: Single<&mut Window>,
    mut exits: MessageWriter<AppExit>,
) {
    let end = town.closing_time.min(town.run.now() + time.delta() * SPEED);
    for happening in town.run.run_until(end) {
        if let Some(text) = happening.text {
            window.title = format!("{}  {text}", happening.time);
            println!("{}", window.title);
        }
    }
    if end == town.closing_time {
        exits.write(AppExit::Success);
    }
}

fn move_pawns(
    mut commands: Commands,
    mut town: ResMut<Town>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    for figure in town.run.frame().figures {
        let pawn = *town.pawns.entry(figure.id).or_insert_with(|| {
            let look = (
                Mesh3d(meshes.add(Capsule3d::new(1.2, 2.0))),
                MeshMaterial3d(materials.add(Color::srgb(0.8, 0.1, 0.2))),
            );
            commands.spawn(look).id()
        });
        commands.entity(pawn).insert(Transform::from_translation(on_ground(figure.position, 2.2)));
    }
}
