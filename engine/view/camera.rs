//! A camera that orbits a point on the ground.

use bevy::input::mouse::{AccumulatedMouseMotion, AccumulatedMouseScroll, MouseScrollUnit};
use bevy::prelude::*;
use bevy_egui::input::egui_wants_any_pointer_input;

use super::on_ground;
use super::playback::Playback;
use super::scenery::TownMap;

const CLOSE_UP: f32 = 32.0;
/// The story covers the window's right, so the point of interest is put left of its middle.
const OFF_CENTRE: f32 = 0.19;

#[derive(Resource)]
pub struct Orbit {
    focus: Vec3,
    pub distance: f32,
    yaw: f32,
    pitch: f32,
}

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn)
        .add_systems(Update, (steer.run_if(not(egui_wants_any_pointer_input)), aim).chain());
}

fn spawn(mut commands: Commands, town: Res<TownMap>) {
    let extent = town.extent();
    let focus = on_ground([extent.x / 2.0, extent.y * 0.45]);
    commands.insert_resource(Orbit {
        focus,
        distance: extent.x.max(extent.y * 1.2) * 1.2,
        yaw: 0.0,
        pitch: 0.95,
    });
    commands.spawn((
        Camera3d::default(),
        Projection::from(PerspectiveProjection { near: 1.0, far: 50_000.0, ..default() }),
    ));
}

fn steer(
    mut orbit: ResMut<Orbit>,
    mut playback: ResMut<Playback>,
    buttons: Res<ButtonInput<MouseButton>>,
    motion: Res<AccumulatedMouseMotion>,
    scroll: Res<AccumulatedMouseScroll>,
) {
    let notches = scroll.delta.y / if scroll.unit == MouseScrollUnit::Pixel { 40.0 } else { 1.0 };
    orbit.distance = (orbit.distance * 0.88f32.powf(notches)).clamp(6.0, 20_000.0);
    if buttons.pressed(MouseButton::Right) {
        orbit.yaw -= motion.delta.x * 0.005;
        orbit.pitch = (orbit.pitch + motion.delta.y * 0.005).clamp(0.15, 1.5);
    }
    if buttons.pressed(MouseButton::Left) && motion.delta != Vec2::ZERO {
        let drag = Quat::from_rotation_y(orbit.yaw)
            * Vec3::new(motion.delta.x, 0.0, motion.delta.y)
            * orbit.distance
            / 850.0;
        orbit.focus -= drag;
        playback.following = None;
    }
}

fn aim(
    mut orbit: ResMut<Orbit>,
    playback: Res<Playback>,
    mut camera: Single<&mut Transform, With<Camera3d>>,
    mut was_following: Local<bool>,
) {
    let followed = playback
        .frame
        .figures
        .iter()
        .find(|figure| Some(&figure.id) == playback.following.as_ref());
    if let Some(figure) = followed {
        orbit.focus = on_ground(figure.position);
        orbit.distance = if *was_following { orbit.distance } else { CLOSE_UP };
    }
    *was_following = followed.is_some();
    let rotation = Quat::from_euler(EulerRot::YXZ, orbit.yaw, -orbit.pitch, 0.0);
    **camera = Transform::from_translation(
        orbit.focus + rotation * Vec3::new(OFF_CENTRE, 0.0, 1.0) * orbit.distance,
    )
    .with_rotation(rotation);
}
