//! The sun, the sky, the haze and the lit windows, by the hour.

use bevy::light::{CascadeShadowConfig, CascadeShadowConfigBuilder};
use bevy::pbr::{DistanceFog, FogFalloff};
use bevy::prelude::*;

use super::window::{Canvas, ViewerResource};

/// It casts no shadow, and comes from over the camera's shoulder, so that no face is ever dark.
#[derive(Component)]
pub struct FillLight;

pub fn set_up(mut commands: Commands) {
    commands.spawn(DirectionalLight {
        shadow_maps_enabled: true,
        shadow_normal_bias: 2.2,
        ..default()
    });
    commands.spawn((DirectionalLight::default(), FillLight));
}

type Lamp<'a> = (&'a mut DirectionalLight, &'a mut Transform);

pub fn update(
    (viewer, canvas): (Res<ViewerResource>, Res<Canvas>),
    sun: Single<(Lamp, &mut CascadeShadowConfig), Without<FillLight>>,
    (fill, mut haze): (Single<Lamp, With<FillLight>>, Single<&mut DistanceFog>),
    (mut ambient, mut sky): (ResMut<GlobalAmbientLight>, ResMut<ClearColor>),
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let (camera, now) = (&viewer.camera, viewer.playback.simulation.now());
    let hour = now.millis().rem_euclid(86_400_000) as f32 / 3_600_000.0;
    // Each goes from 0 to 1: the first at dawn, and the second as the morning wears on.
    let (day, noon) =
        [7.8, 6.4].map(|half| ((half - (hour - 13.0).abs()) / 1.8).clamp(0.0, 1.0)).into();
    let by_hour =
        |night: Color, dusk: Color, midday: Color| night.mix(&dusk.mix(&midday, noon), day);

    let ((mut light, mut transform), mut shadows) = sun.into_inner();
    light.illuminance = 260.0 + 1_340.0 * day;
    light.color = by_hour(
        Color::srgb(0.6, 0.7, 1.0),
        Color::srgb(1.0, 0.84, 0.66),
        Color::srgb(1.0, 0.96, 0.88),
    );
    transform.look_to(Vec3::new((hour - 13.0).clamp(-6.0, 6.0) / 7.0, -1.0, -0.6), Vec3::Y);
    let (near, far) = (1.6 * camera.distance + 3.0, 3.0 * camera.distance + 80.0);
    *shadows = CascadeShadowConfigBuilder {
        num_cascades: 2,
        first_cascade_far_bound: near,
        maximum_distance: far,
        ..default()
    }
    .build();

    // After dark, a room that is looked into has a lamp.
    let is_indoors = viewer.roofs.opened().next().is_some();
    let (mut light, mut transform) = fill.into_inner();
    light.illuminance = 760.0 * day + (1.0 - day) * if is_indoors { 950.0 } else { 160.0 };
    light.color = Color::srgb(1.0, 0.82, 0.62).mix(&Color::WHITE, day);
    transform.rotation = Quat::from_euler(EulerRot::YXZ, camera.yaw + 0.5, -0.45, 0.0);

    ambient.brightness = 230.0 + 520.0 * day;
    ambient.color = Color::srgb(0.58, 0.66, 1.0).mix(&Color::srgb(0.98, 0.97, 1.0), day);
    sky.0 = by_hour(
        Color::srgb(0.07, 0.09, 0.2),
        Color::srgb(0.96, 0.82, 0.7),
        Color::srgb(0.76, 0.86, 0.94),
    );
    haze.color = sky.0;
    haze.falloff = FogFalloff::Linear {
        start: 1.3 * camera.distance + 30.0,
        end: 7.0 * camera.distance + 520.0,
    };
    let panes =
        if day < 0.8 { Color::srgb(1.0, 0.85, 0.45) } else { Color::srgb(0.45, 0.56, 0.64) };
    if materials.get(canvas.glass()).is_some_and(|glass| glass.base_color != panes)
        && let Some(mut glass) = materials.get_mut(canvas.glass())
    {
        glass.base_color = panes;
    }
}
