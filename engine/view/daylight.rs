//! Hands the light of the hour to Bevy.

use bevy::light::{CascadeShadowConfig, CascadeShadowConfigBuilder};
use bevy::pbr::{DistanceFog, FogFalloff};
use bevy::prelude::*;

use super::window::{Canvas, ViewerResource};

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
    let (camera, wanted) = (&viewer.show.camera, viewer.show.light());
    let colour = |levels: Vec3| Color::srgb_from_array(levels.into());

    let ((mut light, mut transform), mut shadows) = sun.into_inner();
    (light.color, light.illuminance) = (colour(wanted.sun.colour), wanted.sun.brightness);
    transform.look_to(wanted.sunbeam, Vec3::Y);
    let (near, far) = (1.6 * camera.distance + 3.0, 3.0 * camera.distance + 80.0);
    *shadows = CascadeShadowConfigBuilder {
        num_cascades: 2,
        first_cascade_far_bound: near,
        maximum_distance: far,
        ..default()
    }
    .build();

    let (mut light, mut transform) = fill.into_inner();
    (light.color, light.illuminance) = (colour(wanted.fill.colour), wanted.fill.brightness);
    transform.look_to(wanted.fill_beam, Vec3::Y);

    (ambient.color, ambient.brightness) =
        (colour(wanted.ambient.colour), wanted.ambient.brightness);
    (sky.0, haze.color) = (colour(wanted.sky), colour(wanted.sky));
    haze.falloff = FogFalloff::Linear { start: wanted.haze[0], end: wanted.haze[1] };
    let panes = colour(wanted.panes);
    if materials.get(canvas.glass()).is_some_and(|glass| glass.base_color != panes)
        && let Some(mut glass) = materials.get_mut(canvas.glass())
    {
        glass.base_color = panes;
    }
}
