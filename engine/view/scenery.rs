//! The ground, streets and buildings, and the daylight. Buildings have no roofs, so that
//! whoever is inside can be seen.

use std::collections::{BTreeMap, BTreeSet};

use bevy::light::CascadeShadowConfigBuilder;
use bevy::prelude::*;

use super::on_ground;
use super::playback::Playback;
use crate::api::{Map, Plot, PlotKind};

const STREET_WIDTH: f32 = 6.0;
const WALL: f32 = 0.35;
const DOOR_WIDTH: f32 = 1.8;

#[derive(Resource)]
pub struct TownMap(pub Map);

impl TownMap {
    /// The corner of the map opposite the origin.
    pub fn extent(&self) -> Vec2 {
        self.0.streets.iter().flatten().fold(Vec2::ONE, |extent, &end| extent.max(end.into()))
    }
}

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, build).add_systems(Update, daylight);
}

/// Everything is a stretched cube, so that Bevy can draw it all in a few batches.
struct Builder<'a, 'w, 's> {
    commands: &'a mut Commands<'w, 's>,
    cube: Handle<Mesh>,
}

impl Builder<'_, '_, '_> {
    fn block(&mut self, area: Rect, top: f32, material: &Handle<StandardMaterial>) {
        let transform =
            Transform::from_translation(on_ground(area.center().into()).with_y((top - 1.0) / 2.0))
                .with_scale(Vec3::new(area.width(), top + 1.0, area.height()));
        self.commands.spawn((
            Mesh3d(self.cube.clone()),
            MeshMaterial3d(material.clone()),
            transform,
        ));
    }

    /// Four walls, each with a gap at every opening that lies in it.
    fn walls(
        &mut self,
        area: Rect,
        height: f32,
        openings: &[Vec2],
        material: &Handle<StandardMaterial>,
    ) {
        for (axis, level) in [(0, area.min.y), (0, area.max.y), (1, area.min.x), (1, area.max.x)] {
            let is_in_wall = |at: &&Vec2| {
                (at[1 - axis] - level).abs() < 0.05
                    && (area.min[axis]..area.max[axis]).contains(&at[axis])
            };
            let mut ends = vec![area.min[axis], area.max[axis]];
            ends.extend(
                openings
                    .iter()
                    .filter(is_in_wall)
                    .flat_map(|at| [at[axis] - DOOR_WIDTH / 2.0, at[axis] + DOOR_WIDTH / 2.0]),
            );
            ends.sort_by(f32::total_cmp);
            // A door in a wall is given twice, once for each side.
            ends.dedup();
            for pair in ends.chunks_exact(2) {
                let corner = |along: f32| {
                    if axis == 0 { Vec2::new(along, level) } else { Vec2::new(level, along) }
                };
                self.block(
                    Rect::from_corners(corner(pair[0]), corner(pair[1])).inflate(WALL / 2.0),
                    height,
                    material,
                );
            }
        }
    }
}

pub fn area(plot: &Plot) -> Rect {
    Rect::from_corners(plot.min.into(), plot.max.into())
}

fn build(
    mut commands: Commands,
    town: Res<TownMap>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let reach = town.extent().length().min(600.0);
    let shadows = CascadeShadowConfigBuilder {
        num_cascades: 2,
        first_cascade_far_bound: 80.0,
        maximum_distance: 2.0 * reach + 100.0,
        ..default()
    };
    commands.spawn((DirectionalLight { shadow_maps_enabled: true, ..default() }, shadows.build()));

    let mut paint = |colour: Color| {
        materials.add(StandardMaterial {
            base_color: colour,
            perceptual_roughness: 1.0,
            reflectance: 0.0,
            ..default()
        })
    };
    let [grass, lawn, paving, floor, plaster] = [
        (0.47, 0.60, 0.38),
        (0.33, 0.55, 0.30),
        (0.62, 0.60, 0.57),
        (0.80, 0.70, 0.55),
        (0.95, 0.92, 0.85),
    ]
    .map(|(r, g, b)| paint(Color::srgb(r, g, b)));
    // Places that offer the same thing share a colour.
    let offers: BTreeSet<&String> =
        town.0.plots.iter().filter_map(|plot| plot.affords.first()).collect();
    let hues =
        (0..).map(|step| paint(Color::hsl((210.0 + step as f32 * 163.0) % 360.0, 0.65, 0.58)));
    let signs: BTreeMap<_, _> = offers.into_iter().zip(hues).collect();

    let mut builder = Builder { commands: &mut commands, cube: meshes.add(Cuboid::default()) };
    builder.block(Rect::from_corners(Vec2::ZERO, town.extent()).inflate(2000.0), -0.2, &grass);
    for &[from, to] in &town.0.streets {
        builder.block(
            Rect::from_corners(from.into(), to.into()).inflate(STREET_WIDTH / 2.0),
            -0.05,
            &paving,
        );
    }
    let openings: Vec<Vec2> = town.0.openings.iter().flatten().map(|&point| point.into()).collect();
    for plot in &town.0.plots {
        let area = area(plot);
        let near: Vec<Vec2> =
            openings.iter().copied().filter(|&at| area.inflate(0.1).contains(at)).collect();
        match plot.kind {
            PlotKind::Building => {
                let sign = plot.affords.first().and_then(|offer| signs.get(offer));
                builder.block(area, 0.0, &floor);
                builder.walls(area, 2.4, &near, sign.unwrap_or(&plaster));
            }
            PlotKind::Room => builder.walls(area.inflate(-0.01), 1.6, &near, &plaster),
            PlotKind::Open => builder.block(area, -0.02, &lawn),
            _ => {}
        }
    }
}

fn daylight(
    playback: Res<Playback>,
    sun: Single<(&mut DirectionalLight, &mut Transform)>,
    mut ambient: ResMut<GlobalAmbientLight>,
    mut sky: ResMut<ClearColor>,
) {
    let hour = playback.frame.time.millis().rem_euclid(86_400_000) as f32 / 3_600_000.0;
    let day = ((8.5 - (hour - 13.0).abs()) / 2.0).clamp(0.0, 1.0);
    let (mut light, mut transform) = sun.into_inner();
    light.illuminance = 500.0 + 3000.0 * day;
    light.color = Color::srgb(0.55, 0.65, 1.0).mix(&Color::srgb(1.0, 0.97, 0.9), day);
    transform.look_to(Vec3::new((hour - 13.0).clamp(-6.0, 6.0) / 7.0, -1.0, -0.6), Vec3::Y);
    ambient.brightness = 150.0 + 450.0 * day;
    sky.0 = Color::srgb(0.04, 0.06, 0.14).mix(&Color::srgb(0.62, 0.78, 0.92), day);
}
