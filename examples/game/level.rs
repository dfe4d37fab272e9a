//! What is drawn, and the walls that stop the pedlar. A larger game would make its level by hand,
//! and give each place its `position` and `size` in the scene.

use bevy::prelude::*;
use folkways::PlotKind;
use folkways::plugin::{Agent, Town, on_ground, on_map};

use crate::pedlar::Pedlar;

const DOOR_WIDTH: f32 = 2.4;
const WALL_HEIGHT: f32 = 1.4;

#[derive(Resource)]
pub struct Level {
    houses: Vec<Rect>,
    doors: Vec<Vec2>,
    extent: Rect,
    /// The name of each place, and the middle of its near side.
    pub signs: Vec<(String, Vec3)>,
}

impl Level {
    pub fn allows(&self, from: Vec3, to: Vec3) -> bool {
        let [from, to] = [from, to].map(|point| Vec2::from(on_map(point)));
        let is_through_a_wall = |house: &Rect| house.contains(from) != house.contains(to);
        let is_at_a_door = self.doors.iter().any(|door| door.distance(to) < DOOR_WIDTH / 2.0);
        self.extent.contains(to) && (is_at_a_door || !self.houses.iter().any(is_through_a_wall))
    }
}

pub fn light(mut commands: Commands) {
    let sun = Transform::default().looking_to(Vec3::new(0.5, -1.0, -0.3), Vec3::Y);
    commands.spawn((DirectionalLight { illuminance: 5_000.0, ..default() }, sun));
    commands.spawn((Camera3d::default(), Msaa::Off));
}

pub fn build(
    mut commands: Commands,
    town: Res<Town>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let mut block = |area: Rect, height: f32, [red, green, blue]: [f32; 3]| {
        let size = Vec3::new(area.width(), height, area.height());
        commands.spawn((
            Mesh3d(meshes.add(Cuboid::from_size(size))),
            MeshMaterial3d(materials.add(Color::srgb(red, green, blue))),
            Transform::from_translation(on_ground(area.center().into()).with_y(height / 2.0)),
        ));
    };
    let (map, between) =
        (town.map(), |[a, b]: [[f32; 2]; 2]| Rect::from_corners(a.into(), b.into()));
    let streets = map.streets.iter().map(|&ends| between(ends).inflate(2.0));
    let extent = streets.clone().fold(Rect::EMPTY, |all, street| all.union(street)).inflate(8.0);
    block(extent.inflate(60.0), 0.01, [0.33, 0.5, 0.25]);
    streets.for_each(|street| block(street, 0.03, [0.62, 0.56, 0.45]));

    let doors = map.openings.iter().map(|door| door.ends[0].into()).collect();
    let mut level = Level { houses: Vec::new(), doors, extent, signs: Vec::new() };
    for plot in map.plots {
        let area = between([plot.min, plot.max]);
        level.signs.push((plot.name, on_ground([area.center().x, area.min.y + 0.3])));
        if plot.kind == PlotKind::Open {
            block(area, 0.05, [0.55, 0.62, 0.35]);
            let corner = Vec2::new(area.min.x + 1.4, area.max.y - 1.2);
            let prop = Rect::from_center_size(corner, Vec2::new(2.0, 1.4));
            match &*plot.id {
                "stall" => block(prop, 1.0, [0.75, 0.12, 0.1]),
                "well" => block(prop, 1.0, [0.5, 0.5, 0.55]),
                _ => block(prop, 2.6, [0.15, 0.35, 0.15]),
            }
            continue;
        }
        block(area, 0.05, [0.6, 0.45, 0.3]);
        level.houses.push(area);
        let corners = [plot.min, [plot.max[0], plot.min[1]], plot.max, [plot.min[0], plot.max[1]]];
        for side in 0..4 {
            let [from, to] = [side, (side + 1) % 4].map(|corner| Vec2::from(corners[corner]));
            let (along, wall) = (from.move_towards(to, 1.0) - from, Rect::from_corners(from, to));
            let pieces = match level.doors.iter().find(|&&door| wall.inflate(0.1).contains(door)) {
                Some(&door) => {
                    [from, to].map(|end| [end, door.move_towards(end, DOOR_WIDTH / 2.0)])
                }
                None => [[from, from + along], [from + along, to]],
            };
            for [a, b] in pieces {
                block(Rect::from_corners(a, b).inflate(0.15), WALL_HEIGHT, [0.85, 0.8, 0.7]);
            }
        }
    }
    commands.insert_resource(level);
}

/// The plugin has made an entity for each agent, with no look.
pub fn dress(
    mut commands: Commands,
    town: Res<Town>,
    newcomers: Query<(Entity, &Agent), Added<Agent>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    for (entity, agent) in &newcomers {
        let is_pedlar = town.project().player().is_some_and(|player| **agent == *player);
        let colour =
            if is_pedlar { Color::srgb(0.9, 0.3, 0.15) } else { Color::srgb(0.2, 0.35, 0.7) };
        commands.entity(entity).insert(Visibility::default()).with_child((
            Mesh3d(meshes.add(Capsule3d::new(0.4, 1.0))),
            MeshMaterial3d(materials.add(colour)),
            Transform::from_xyz(0.0, 0.9, 0.0),
        ));
    }
}

pub fn follow(
    pedlar: Single<&Transform, With<Pedlar>>,
    mut camera: Single<&mut Transform, (With<Camera3d>, Without<Pedlar>)>,
) {
    let eye = pedlar.translation + Vec3::new(0.0, 34.0, 26.0);
    **camera = Transform::from_translation(eye).looking_at(pedlar.translation, Vec3::Y);
}
