//! A small ball for each thing that is in the air.

use bevy::prelude::*;

use super::on_ground;
use super::playback::Playback;

const HEIGHT: f32 = 1.2;

#[derive(Component)]
struct Missile;

#[derive(Resource)]
struct Look(Handle<Mesh>, Handle<StandardMaterial>);

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, prepare).add_systems(Update, follow_frame);
}

fn prepare(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    commands.insert_resource(Look(
        meshes.add(Sphere::new(0.25)),
        materials.add(Color::srgb(0.95, 0.35, 0.1)),
    ));
}

fn follow_frame(
    mut commands: Commands,
    playback: Res<Playback>,
    look: Res<Look>,
    mut shown: Query<(Entity, &mut Transform), With<Missile>>,
) {
    let mut points =
        playback.frame.missiles.iter().map(|own| on_ground(own.position) + Vec3::Y * HEIGHT);
    for (entity, mut transform) in &mut shown {
        match points.next() {
            Some(point) => transform.translation = point,
            None => commands.entity(entity).despawn(),
        }
    }
    for point in points {
        commands.spawn((
            Missile,
            Mesh3d(look.0.clone()),
            MeshMaterial3d(look.1.clone()),
            Transform::from_translation(point),
        ));
    }
}
