//! Decides what stands in a place, and lays it out.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};

use super::arranging::{Arranger, Stand};
use super::outline::Outline;
use super::{Area, Floor, Floors, Piece, PlacedSpot, Source};
use crate::base::draw_lot;
use crate::logic::{Bindings, Facts, GO_ON, STOP};
use crate::model::*;
use crate::motion::vector;
use crate::sim::{Placing, Site, Town, World};
use crate::stage::dress::spot_frame;
use crate::stage::lifted;

/// How many things of one kind are shown in one place.
const MOST_OF_A_KIND: usize = 24;
/// In metres: the least room that a small thing gets, and half a wall.
const SMALLEST_CELL: f32 = 0.3;
const HALF_WALL: f32 = 0.12;
const MOST_CELLS_IN_A_ROW: f32 = 40.0;

/// The things of some kinds that stand in a place, by name. A building's are in its first room.
pub fn things_in(world: &World, place: EntityId, kinds: &[KindId]) -> Vec<EntityId> {
    let is_first_room = |building: &EntityId| {
        let site = world.ground.site(*building);
        site.is_some_and(|site| world.ground.node(site.node).place == place)
    };
    let mut things = Vec::new();
    for holder in world.holder(place).filter(is_first_room).into_iter().chain([place]) {
        for &kind in kinds {
            let (most, holds) = (things.len() + MOST_OF_A_KIND, world.model.core.holder);
            let _ = world.each_referrer(holds, holder, KindRange::exactly(kind), &mut |thing| {
                things.push(thing);
                if things.len() < most { GO_ON } else { STOP }
            });
        }
    }
    things.sort_by_cached_key(|&thing| world.lots.roster.key(&world.model, thing));
    things
}

fn count(world: &World, place: EntityId, area: Area, ration: Ration<u32>) -> u32 {
    let count = match ration {
        Ration::Count(count) => count,
        Ration::SquareMetres(each) => (area.size().element_product() / each as f32) as u32,
        Ration::Residents(each) => {
            let (model, mut residents) = (&world.model, 0_u32);
            let _ = world.each_referrer(
                model.core.home,
                place,
                model.family(model.core.agent),
                &mut |_| {
                    residents += 1;
                    if residents < MOST_PIECES * each { GO_ON } else { STOP }
                },
            );
            residents.div_ceil(each)
        }
    };
    count.min(MOST_PIECES)
}

struct Layer<'a> {
    floors: &'a mut Floors,
    town: &'a Town,
    arranger: Arranger,
    floor: Floor,
}

/// It goes by the scene as it began, so that nothing shifts as things come and go.
/// `newcomers` are the large things that have come since.
pub fn lay_out(
    floors: &mut Floors,
    town: &Town,
    site: &Site,
    newcomers: Vec<EntityId>,
) -> Option<Floor> {
    let ([a, b], place) =
        ([site.area?.min, site.area?.max].map(|corner| lifted(corner).xz()), site.place);
    let area = Area::spanning(a, b);
    let inside = area.grown(if site.is_roofed { -HALF_WALL } else { 0.0 });
    let arranger = Arranger::new(inside, site.is_roofed, &floors.doors_of(town, area));
    let floor = Floor::bare(place, area, site.is_roofed);
    let mut layer = Layer { floors, town, arranger, floor };
    let (start, decor) = (&town.scenario.world, &town.scenario.decor);

    let of_place = layer.outline(Source::Thing(place));
    let stand = Stand(layer.arranger.middle(), layer.arranger.front);
    layer.arranger.put(&of_place, stand);
    layer.add(Source::Thing(place), stand);

    let things = things_in(start, place, &layer.floors.drawn_kinds);
    let placing = |thing: &EntityId| decor.placings.get(thing).copied().unwrap_or_default();
    let (small, large): (Vec<_>, Vec<_>) = things.into_iter().partition(|thing| {
        layer.outline(Source::Thing(*thing)).is_small && placing(thing).offset.is_none()
    });
    let things = large.iter().map(|thing| (Source::Thing(*thing), 1, placing(thing)));
    let listed = decor.furniture.get(&place).into_iter().flat_map(|list| list.iter());
    let mut wanted: Vec<_> = things
        .chain(listed.map(|&(prop, count, placing)| (Source::Prop(prop), count, placing)))
        .collect();
    wanted.sort_by_key(|(_, _, placing)| placing.offset.is_none());
    wanted.into_iter().for_each(|(source, count, placing)| layer.place(source, count, placing));
    if !decor.furniture.contains_key(&place) {
        layer.furnish();
    }
    newcomers.iter().for_each(|&thing| layer.place(Source::Thing(thing), 1, Placing::default()));
    layer.mark_cells(&small);
    Some(Floor { newcomers, ..layer.floor })
}

impl Layer<'_> {
    fn outline(&mut self, source: Source) -> Arc<Outline> {
        self.floors.outline(&self.town.model, source)
    }

    fn add(&mut self, source: Source, stand: Stand) {
        let (outline, frame) = (self.outline(source), stand.frame());
        let floor = &mut self.floor;
        let host = if let Source::Thing(thing) = source { thing } else { floor.place };
        for (index, spot) in source.look(&self.town.model).spots.iter().enumerate() {
            let frame = frame * spot_frame(spot);
            let (position, forward) =
                (frame.translation.into(), frame.transform_vector3(Vec3::NEG_Z));
            floor.spots.entry((host, spot.name)).or_default().push(PlacedSpot {
                position,
                forward,
                source,
                index,
            });
        }
        let blocks: Vec<Area> = outline.blocks.iter().map(|block| block.placed(frame)).collect();
        floor.blocks.extend(&blocks);
        // The spots of a whole place may lie far apart, with free ground between.
        if source == Source::Thing(floor.place) {
            let spots =
                floor.spots.values().flatten().map(|spot| Area::around(spot.position.xz(), 0.3));
            floor.taken.extend(spots.chain(blocks.iter().copied()));
        } else if !blocks.is_empty() || !source.look(&self.town.model).spots.is_empty() {
            floor.taken.push(outline.reach.placed(frame));
        }
        floor.pieces.push(Piece { source, frame, blocks, height: outline.height });
    }

    fn place(&mut self, source: Source, count: u32, Placing { offset, facing }: Placing) {
        let (outline, arranger) = (self.outline(source), &mut self.arranger);
        let stands = match (offset, source) {
            (Some([east, north]), _) => {
                let point = arranger.middle() + Vec2::new(east as f32, -north as f32) / 1000.0;
                vec![arranger.put(&outline, Stand(point, facing.unwrap_or(arranger.front)))]
            }
            (None, Source::Thing(_)) => vec![arranger.squeeze_in(&outline, facing)],
            (None, Source::Prop(_)) => arranger.arrange(&outline, outline.siting, facing, count),
        };
        stands.into_iter().for_each(|stand| self.add(source, stand));
    }

    fn furnish(&mut self) {
        let (town, place) = (self.town, self.floor.place);
        let world = &town.scenario.world;
        let truth = world.evaluator_of_all_layers(town.scenario.start);
        let key = town.scenario.roster.key(&town.model, place);
        for (position, line) in (0..).zip(&town.model[place.kind()].look.furnishings) {
            let bindings = &mut Bindings::from_slice(&[place.into()]);
            if line.condition.as_ref().is_some_and(|condition| !truth.holds(condition, bindings)) {
                continue;
            }
            let count = count(world, place, self.floor.area, line.ration);
            // Each gets the room that the largest of them would take.
            let outlines = line.props.iter().map(|&prop| self.outline(Source::Prop(prop)));
            let ground = |outline: &Arc<Outline>| outline.reach.size().element_product();
            let Some(largest) = outlines.max_by(|a, b| ground(a).total_cmp(&ground(b))) else {
                continue;
            };
            let first = draw_lot([key, position]) as u32 as usize / 2;
            for (number, stand) in
                self.arranger.arrange(&largest, line.siting, None, count).into_iter().enumerate()
            {
                self.add(Source::Prop(line.props[(first + number) % line.props.len()]), stand);
            }
        }
    }

    /// Divides the surfaces into cells, the most central first, and gives one to each small thing.
    fn mark_cells(&mut self, small: &[EntityId]) {
        let widths = small
            .iter()
            .map(|&thing| self.outline(Source::Thing(thing)).reach.size().max_element() + 0.04);
        let (size, floor) = (widths.fold(SMALLEST_CELL, f32::max), &mut self.floor);
        for piece in &floor.pieces {
            for surface in &piece.source.look(&self.town.model).surfaces {
                let counts = (Vec2::from(surface.size) / size)
                    .floor()
                    .clamp(Vec2::ONE, Vec2::splat(MOST_CELLS_IN_A_ROW));
                let cell = |place: u32| {
                    Vec2::new((place % counts.x as u32) as f32, (place / counts.x as u32) as f32)
                };
                let cells = (0..counts.element_product() as u32)
                    .map(|place| (cell(place) + 0.5 - counts / 2.0) * size);
                let mut cells: Vec<Vec2> = cells.collect();
                cells.sort_by(|a, b| a.length().total_cmp(&b.length()));
                let frame = |cell| {
                    piece.frame
                        * Affine3A::from_translation(vector(surface.offset) + super::on_floor(cell))
                };
                floor.cells.extend(cells.into_iter().map(frame));
            }
        }
        if floor.cells.is_empty() {
            let heap =
                floor.standing_room(super::on_floor(floor.area.middle() + Vec2::X), 1.5 * size);
            let cell = |place: usize| {
                let aside =
                    Vec2::from_angle(place as f32 * 2.4) * 0.65 * size * (place as f32).sqrt();
                Affine3A::from_translation(heap + super::on_floor(aside))
            };
            floor.cells.extend((0..MOST_OF_A_KIND).map(cell));
        }
        floor.first_cells.extend(small.iter().copied().zip(0..));
    }
}
