//! Where things are seen to be. The run knows only which place a thing is in.

use glam::{Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::Interest;
use crate::base::{Point, Rect};
use crate::logic::{Facts, GO_ON, STOP};
use crate::model::{EntityId, KindId, KindRange, Model};
use crate::sim::{Opening, Role, Town, Underway};

/// All in metres.
const CELL: f32 = 16.0;
pub const TABLE_TOP: f32 = 0.8;
pub const SILL: f32 = 0.95;
const FLIGHT_HEIGHT: f32 = 1.45;
const FURTHEST_PROP: f32 = 80.0;
/// How many props of one kind are shown in one place.
const MAX_PROPS: usize = 18;

pub fn lifted(point: Point) -> Vec3 {
    Vec3::new(point.x as f32 / 1000.0, 0.0, -point.y as f32 / 1000.0)
}

/// A thing that lies about, or flies.
pub struct Prop {
    pub id: EntityId,
    /// Where its base is.
    pub position: Vec3,
    /// The middle of the table that it is on.
    pub table: Option<Vec3>,
}

/// A door or a window.
#[derive(Clone, Copy)]
pub struct Doorway {
    pub position: Vec3,
    /// One of the two directions through it.
    pub across: Vec3,
}

pub struct Doorways {
    cells: FxHashMap<[i32; 2], Vec<Doorway>>,
    ways: FxHashMap<EntityId, Doorway>,
}

fn cell(position: Vec3) -> [i32; 2] {
    [position.x, position.z].map(|metres| (metres / CELL).floor() as i32)
}

impl Doorways {
    pub fn new(town: &Town) -> Self {
        let mut doorways = Self { cells: FxHashMap::default(), ways: FxHashMap::default() };
        for &Opening { ends, way, leads_east } in &town.world.ground.openings {
            let sides = ends.map(|end| Doorway {
                position: lifted(end),
                across: if leads_east { Vec3::X } else { Vec3::Z },
            });
            doorways.ways.extend(way.map(|way| (way, sides[0])));
            for doorway in &sides[..1 + usize::from(ends[0] != ends[1])] {
                // In each cell that lies within half a cell of it.
                let [x, z] = cell(doorway.position - CELL / 2.0);
                [[x, z], [x + 1, z], [x, z + 1], [x + 1, z + 1]]
                    .into_iter()
                    .for_each(|cell| doorways.cells.entry(cell).or_default().push(*doorway));
            }
        }
        doorways
    }

    pub fn way(&self, way: EntityId) -> Option<Doorway> {
        self.ways.get(&way).copied()
    }

    /// `None` if there is no doorway within 8 m.
    pub fn nearest_doorway(&self, position: Vec3) -> Option<Doorway> {
        let distance = |doorway: &&Doorway| doorway.position.distance(position);
        self.cells
            .get(&cell(position))?
            .iter()
            .filter(|doorway| distance(doorway) < CELL / 2.0)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .copied()
    }
}

/// How high the middle of a thing is above its foot.
pub fn half_height(model: &Model, kind: KindId) -> f32 {
    model[kind]
        .shapes
        .iter()
        .map(|shape| shape.offset[1] + shape.size[1] / 2.0)
        .reduce(f32::max)
        .unwrap_or(0.16)
        / 2.0
}

/// The least and the greatest x and z of a place that has walls.
pub fn walls(town: &Town, place: EntityId) -> Option<[Vec3; 2]> {
    let area = town.world.ground.site(place).filter(|site| site.is_roofed)?.area?;
    let [a, b] = [area.min, area.max].map(lifted);
    Some([a.min(b), a.max(b)])
}

/// Each kind has a spot of its own by the walls, clear of the doors, and each thing a slot there.
pub fn prop(town: &Town, id: EntityId) -> Option<Prop> {
    let (world, thing) = (&town.world, town.world.carrier(id));
    if let Some(Underway::Flying(flight)) = world.underway(thing) {
        let progress = ((town.now - flight.departs) as f32
            / (flight.lands - flight.departs) as f32)
            .clamp(0.0, 1.0);
        let height = FLIGHT_HEIGHT * (4.0 * progress * (1.0 - progress)).powf(0.35);
        return Some(Prop {
            id,
            position: lifted(flight.point(town.now)).with_y(height),
            table: None,
        });
    }
    let (slot, is_small) = (thing.row() % MAX_PROPS, half_height(&town.model, thing.kind()) < 0.3);
    let shift = Vec3::new(
        [0.0, 1.0, -1.0, 2.0, -2.0, 3.0][slot % 6] * 0.26,
        0.0,
        [0.0, 1.0, -1.0][slot / 6] * 0.2,
    );
    let Some([least, most]) = world.holder(thing).and_then(|place| walls(town, place)) else {
        // In an open place, each kind has a heap of its own around the middle.
        let heap = glam::Quat::from_rotation_y(thing.kind().index() as f32 * 2.4) * Vec3::X;
        let heap = if world.underway(thing).is_some() { Vec3::ZERO } else { heap };
        return Some(Prop {
            id,
            position: lifted(world.stance(thing, town.now)?) + heap + shift,
            table: None,
        });
    };
    let corner = [(0.0, 0.0), (1.0, 1.0), (1.0, 0.0), (0.0, 1.0), (1.0, 0.3), (1.0, 0.7)]
        [thing.kind().index() % 6];
    let margin = Vec3::new(1.4, 0.0, 0.9).min((most - least) / 2.0);
    let spot =
        least + margin + (most - least - 2.0 * margin) * Vec2::from(corner).extend(0.0).xzy();
    Some(match is_small {
        true => Prop { id, position: (spot + shift).with_y(TABLE_TOP), table: Some(spot) },
        false => Prop { id, position: spot, table: None },
    })
}

/// The props that are near enough to see, and whose kinds have a shape.
pub fn props(town: &Town, interest: &Interest) -> Vec<Prop> {
    let (model, world, reach) = (&town.model, &town.world, interest.reach.min(FURTHEST_PROP));
    let is_drawn = |&kind: &KindId| {
        !model[kind].shapes.is_empty()
            && !model.is_a(kind, model.core.agent)
            && !model.is_fixed(kind)
    };
    let kinds: Vec<KindId> = model.family(model.core.thing).iter().filter(is_drawn).collect();
    let focus = Point::new((interest.focus.x * 1000.0) as i32, (-interest.focus.z * 1000.0) as i32);
    let sites =
        world.ground.cover().places_in(Rect::spanning(focus, focus).grown((reach * 1000.0) as i64));
    let is_shown = |site: &&crate::sim::Site| {
        site.role != Role::District
            && site.area.is_some_and(|area| {
                !site.is_roofed || (interest.shows)(lifted(area.centre()), true)
            })
    };
    let mut things: Vec<EntityId> = town.in_the_air().map(|(thing, ..)| thing).collect();
    for place in
        sites.iter().filter(is_shown).map(|site| site.place).chain([town.scenario.outdoors])
    {
        for &kind in &kinds {
            let most = things.len() + MAX_PROPS;
            let _ = world.each_referrer(
                model.core.holder,
                place,
                KindRange::exactly(kind),
                &mut |thing| {
                    things.push(thing);
                    if things.len() < most { GO_ON } else { STOP }
                },
            );
        }
    }
    things.sort_unstable();
    things.dedup();
    things
        .into_iter()
        .filter(|&thing| !interest.hides(town, thing))
        .filter_map(|id| prop(town, id))
        .collect()
}
