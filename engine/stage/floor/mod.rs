//! The layout of each place: where its furniture, its things and their spots are. It is worked out
//! from the scene when first asked for, and is the same for every seed that has the same things.

mod area;
mod arranging;
mod laying;
mod outline;
mod paths;

pub use area::{Area, on_floor};
pub use laying::things_in;

use std::sync::{Arc, OnceLock};

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};
use rstar::primitives::GeomWithData;
use rstar::{AABB, RTree};
use rustc_hash::FxHashMap;

use super::dress::Dress;
use super::lifted;
use crate::model::{EntityId, KindId, Look, Model, PropId, SpotId};
use crate::sim::{Scenario, TakenSpot, Town};
use outline::Outline;

/// In metres. A piece that is higher would hide somebody behind it.
pub const TALL: f32 = 1.4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Prop(PropId),
    Thing(EntityId),
}

impl Source {
    pub fn look(self, model: &Model) -> &Look {
        match self {
            Source::Prop(prop) => &model[prop].look,
            Source::Thing(thing) => &model[thing.kind()].look,
        }
    }
}

pub struct Piece {
    pub source: Source,
    pub frame: Affine3A,
    pub blocks: Vec<Area>,
    pub height: f32,
}

#[derive(Clone, Copy)]
pub struct PlacedSpot {
    pub position: Vec3,
    pub forward: Vec3,
    pub source: Source,
    /// Among its source's spots.
    pub index: usize,
}

pub struct Floor {
    pub place: EntityId,
    pub area: Area,
    pub is_roofed: bool,
    /// The place itself comes first. A thing that has left keeps its room.
    pub pieces: Vec<Piece>,
    pub spots: FxHashMap<(EntityId, SpotId), Vec<PlacedSpot>>,
    /// Where small things are put, and the one that each began in.
    pub(super) cells: Vec<Affine3A>,
    pub(super) first_cells: FxHashMap<EntityId, usize>,
    /// Its props as they are drawn, once they have been.
    pub(super) dress: OnceLock<Vec<Dress>>,
    blocks: Vec<Area>,
    /// The pieces with their spots.
    taken: Vec<Area>,
    newcomers: Vec<EntityId>,
}

impl Floor {
    fn bare(place: EntityId, area: Area, is_roofed: bool) -> Self {
        Self {
            place,
            area,
            is_roofed,
            pieces: Vec::new(),
            spots: FxHashMap::default(),
            cells: Vec::new(),
            first_cells: FxHashMap::default(),
            dress: OnceLock::new(),
            blocks: Vec::new(),
            taken: Vec::new(),
            newcomers: Vec::new(),
        }
    }

    /// `None` if the place has no room for so many.
    pub fn spot(&self, taken: TakenSpot) -> Option<PlacedSpot> {
        self.spots.get(&(taken.host, taken.name))?.get(taken.number as usize).copied()
    }

    pub fn piece(&self, thing: EntityId) -> Option<&Piece> {
        self.pieces.iter().find(|piece| piece.source == Source::Thing(thing))
    }
}

/// The floors of one scene that have been asked for.
#[derive(Default)]
pub struct Floors {
    scenario: Option<Arc<Scenario>>,
    /// Each with the step of the run at which it was last checked for newcomers.
    laid: FxHashMap<EntityId, (u64, Option<Arc<Floor>>)>,
    outlines: FxHashMap<(Option<PropId>, Option<KindId>), Arc<Outline>>,
    doors: Option<RTree<GeomWithData<[f32; 2], usize>>>,
    /// The kinds of thing that are seen lying about, and those of them that stand on the floor.
    pub(super) drawn_kinds: Vec<KindId>,
    large_kinds: Vec<KindId>,
}

impl Floors {
    /// Forgets all that was worked out for another scene.
    pub fn prepare(&mut self, town: &Town) {
        if self.scenario.as_ref().is_some_and(|known| Arc::ptr_eq(known, &town.scenario)) {
            return;
        }
        let model = &*town.model;
        let is_drawn = |&kind: &KindId| {
            let look = &model[kind].look;
            let is_bare = look.is_bare() && look.file.is_none();
            !is_bare && !model.is_a(kind, model.core.agent) && !model.is_fixed(kind)
        };
        let drawn_kinds: Vec<KindId> =
            model.family(model.core.thing).iter().filter(is_drawn).collect();
        let is_large = |kind: &KindId| !Outline::of(model, &model[*kind].look).is_small;
        let large_kinds = drawn_kinds.iter().copied().filter(is_large).collect();
        *self = Self {
            scenario: Some(town.scenario.clone()),
            drawn_kinds,
            large_kinds,
            ..Self::default()
        };
    }

    fn outline(&mut self, model: &Model, source: Source) -> Arc<Outline> {
        let key = match source {
            Source::Prop(prop) => (Some(prop), None),
            Source::Thing(thing) => (None, Some(thing.kind())),
        };
        self.outlines
            .entry(key)
            .or_insert_with(|| Arc::new(Outline::of(model, source.look(model))))
            .clone()
    }

    pub fn height(&mut self, model: &Model, thing: EntityId) -> f32 {
        self.outline(model, Source::Thing(thing)).height
    }

    /// In the order in which the scene made them, so the front door is first.
    fn doors_of(&mut self, town: &Town, area: Area) -> Vec<Vec2> {
        let doors = self.doors.get_or_insert_with(|| {
            let ends =
                town.world.ground.openings.iter().flat_map(|opening| opening.ends).enumerate();
            RTree::bulk_load(
                ends.map(|(index, end)| GeomWithData::new(lifted(end).xz().into(), index))
                    .collect(),
            )
        });
        let around = AABB::from_corners((area.min - 0.05).into(), (area.max + 0.05).into());
        let mut found: Vec<_> = doors.locate_in_envelope(around).collect();
        found.sort_unstable_by_key(|door| door.data);
        found.into_iter().map(|door| Vec2::from(*door.geom())).collect()
    }

    /// The floor on which whatever is in a place stands. The street and districts have none.
    pub fn of(&mut self, town: &Town, place: EntityId) -> Option<Arc<Floor>> {
        let ground = &town.world.ground;
        let site = ground.site(ground.node(ground.site(place)?.node).place)?;
        if !ground.is_innermost(site) || site.is_doorstep {
            return None;
        }
        let (place, known) = (site.place, self.laid.get(&site.place).cloned());
        if let Some((_, floor)) = known.as_ref().filter(|(checked, _)| *checked == town.steps) {
            return floor.clone();
        }
        let mut newcomers = things_in(&town.world, place, &self.large_kinds);
        newcomers.retain(|&thing| town.scenario.world.holder(thing) != town.world.holder(thing));
        let known = known.and_then(|(_, floor)| floor).filter(|floor| floor.newcomers == newcomers);
        let floor = known.or_else(|| laying::lay_out(self, town, site, newcomers).map(Arc::new));
        self.laid.insert(place, (town.steps, floor.clone()));
        floor
    }
}
