//! One figure for each agent, which swings its limbs as it walks.

use std::collections::HashMap;
use std::f32::consts::TAU;

use bevy::prelude::*;

use super::camera::Orbit;
use super::on_ground;
use super::playback::Playback;

const STRIDE: f32 = 1.5;

#[derive(Component)]
pub struct Figure {
    pub id: String,
    pub name: String,
    /// How far its limbs are swung, in radians.
    swing: f32,
    /// Where the run last had it, and how far it has walked.
    spot: Vec3,
    walked: f32,
}

/// Its factor says which way it swings.
#[derive(Component)]
struct Limb(f32);

#[derive(Resource)]
struct Wardrobe {
    cube: Handle<Mesh>,
    head: Handle<Mesh>,
    skin: Handle<StandardMaterial>,
    trousers: Handle<StandardMaterial>,
    shirts: Vec<Handle<StandardMaterial>>,
}

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, fill_wardrobe)
        .add_systems(Update, (follow_frame, swing_limbs).chain());
}

/// From 0 up to 1, and always the same for one name.
fn scatter(name: &str) -> f32 {
    let mixed = name.bytes().fold(0u32, |hash, byte| {
        (hash ^ u32::from(byte)).wrapping_mul(0x9e37_79b1).rotate_left(13)
    });
    (mixed % 1000) as f32 / 1000.0
}

fn fill_wardrobe(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    commands.insert_resource(Wardrobe {
        cube: meshes.add(Cuboid::default()),
        head: meshes.add(Sphere::new(0.17).mesh().uv(10, 6)),
        skin: materials.add(Color::srgb(0.80, 0.62, 0.48)),
        trousers: materials.add(Color::srgb(0.20, 0.22, 0.30)),
        shirts: (0..12)
            .map(|step| materials.add(Color::hsl(step as f32 * 30.0, 0.8, 0.5)))
            .collect(),
    });
}

fn spawn(commands: &mut Commands, wardrobe: &Wardrobe, shown: &crate::api::Figure) {
    let shirt = &wardrobe.shirts[(scatter(&shown.id) * wardrobe.shirts.len() as f32) as usize];
    let block = |material: &Handle<StandardMaterial>, y: f32, size: Vec3| {
        (
            Mesh3d(wardrobe.cube.clone()),
            MeshMaterial3d(material.clone()),
            Transform::from_xyz(0.0, y, 0.0).with_scale(size),
        )
    };
    let spot = on_ground(shown.position);
    let figure = Figure {
        id: shown.id.clone(),
        name: shown.name.clone(),
        swing: 0.0,
        spot,
        walked: scatter(&shown.id),
    };
    commands
        .spawn((figure, Transform::from_translation(spot), Visibility::default()))
        .with_children(|body| {
            body.spawn(block(shirt, 1.12, Vec3::new(0.44, 0.6, 0.24)));
            body.spawn((
                Mesh3d(wardrobe.head.clone()),
                MeshMaterial3d(wardrobe.skin.clone()),
                Transform::from_xyz(0.0, 1.6, 0.0),
            ));
            for side in [-1.0, 1.0] {
                body.spawn((
                    Limb(side),
                    Transform::from_xyz(side * 0.12, 0.82, 0.0),
                    Visibility::default(),
                ))
                .with_child(block(
                    &wardrobe.trousers,
                    -0.41,
                    Vec3::new(0.17, 0.82, 0.18),
                ));
                body.spawn((
                    Limb(-side),
                    Transform::from_xyz(side * 0.29, 1.4, 0.0),
                    Visibility::default(),
                ))
                .with_child(block(shirt, -0.3, Vec3::new(0.12, 0.62, 0.13)));
            }
        });
}

/// Those who walk together are at one point, so they are spread out in a spiral.
fn elbow_room(number: usize) -> Vec3 {
    Quat::from_rotation_y(number as f32 * 2.4) * Vec3::X * 0.8 * (number as f32).sqrt()
}

fn follow_frame(
    mut commands: Commands,
    playback: Res<Playback>,
    orbit: Res<Orbit>,
    wardrobe: Res<Wardrobe>,
    mut figures: Query<(Entity, &mut Figure, &mut Transform)>,
) {
    let mut crowds: HashMap<[u32; 2], usize> = HashMap::new();
    let mut unshown: HashMap<&str, _> = HashMap::new();
    for shown in &playback.frame.figures {
        let earlier = crowds.entry(shown.position.map(f32::to_bits)).or_default();
        unshown.insert(&shown.id, (shown, *earlier));
        *earlier += 1;
    }
    for (entity, mut figure, mut transform) in &mut figures {
        let Some((shown, number)) = unshown.remove(figure.id.as_str()) else {
            commands.entity(entity).despawn();
            continue;
        };
        let spot = on_ground(shown.position);
        let step = spot - std::mem::replace(&mut figure.spot, spot);
        if step.length() > 0.001 {
            transform.look_to(step, Vec3::Y);
        }
        figure.walked += step.length();
        figure.swing =
            if shown.is_walking { 0.6 * (figure.walked / STRIDE * TAU).sin() } else { 0.0 };
        transform.translation = spot + elbow_room(number);
        // From far off, a figure of its true size would be a speck.
        transform.scale = Vec3::splat((orbit.distance / 90.0).clamp(1.0, 3.5));
    }
    unshown.into_values().for_each(|(shown, _)| spawn(&mut commands, &wardrobe, shown));
}

fn swing_limbs(figures: Query<&Figure>, mut limbs: Query<(&Limb, &ChildOf, &mut Transform)>) {
    for (limb, body, mut transform) in &mut limbs {
        let swing = figures.get(body.parent()).map_or(0.0, |figure| figure.swing);
        transform.rotation = Quat::from_rotation_x(limb.0 * swing);
    }
}
