//! All that stands still: which places and buildings there are, and where.

mod backdrop;
mod drawing;
pub mod palette;

pub use drawing::draw_tree;

use std::collections::BTreeSet;

use glam::{Vec2, Vec3};
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};

use super::buildings::{Area, Building, covers};
use super::on_ground;
use crate::api::{Id, Map, Plot, PlotKind, Simulation, blend};

/// In metres. Scenery is drawn in squares of this size, so that those off the screen are culled.
pub const CHUNK_SIZE: f32 = 100.0;
const STREET_WIDTH: f32 = 6.0;

pub type ChunkKey = [i32; 2];

/// A place as the viewer labels and picks it.
pub struct Place {
    pub id: Id,
    pub name: String,
    pub area: Area,
    pub kind: PlotKind,
    /// The colour of its ground, if the KB gives one.
    pub floor: Option<super::mesh::Colour>,
}

pub struct Scenery {
    /// The corner of the map opposite the origin.
    pub extent: Vec2,
    pub places: Vec<Place>,
    /// The scene's own, and then those of the backdrop.
    pub buildings: Vec<Building>,
    pub trees: Vec<Vec3>,
    /// The ways from the streets to the doors, and the footpaths.
    lanes: Vec<[Vec3; 2]>,
    pub map: Map,
}

pub fn chunk_at(point: Vec3) -> ChunkKey {
    [point.x, point.z].map(|metres| (metres / CHUNK_SIZE).floor() as i32)
}

fn area(plot: &Plot) -> Area {
    [on_ground([plot.min[0], plot.max[1]]), on_ground([plot.max[0], plot.min[1]])]
}

impl Scenery {
    pub fn new(simulation: &Simulation) -> Self {
        let map = simulation.map();
        let plots = || map.plots.iter().zip(simulation.plotted_places());
        let places: Vec<Place> = plots()
            .map(|(plot, id)| Place {
                id,
                name: plot.name.clone(),
                area: area(plot),
                kind: plot.kind,
                floor: simulation.colours(id, 0)[2],
            })
            .collect();
        let offers: Vec<&String> = map
            .plots
            .iter()
            .filter_map(|plot| plot.affords.first())
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect();
        let building = |(plot, id): (&Plot, Id)| {
            let awning = plot
                .affords
                .first()
                .and_then(|offer| offers.binary_search(&offer).ok())
                .map(|offer| blend(crate::api::palette(offer), palette::STONE, 0.3));
            let style = palette::Style::of(simulation, id, 0, area(plot)[0]);
            Building {
                id: Some(id),
                area: area(plot),
                rooms: Vec::new(),
                openings: Vec::new(),
                awning,
                style,
            }
        };
        let mut buildings: Vec<Building> =
            plots().filter(|(plot, _)| plot.kind == PlotKind::Building).map(building).collect();
        let outline = |(index, building): (usize, &Building)| {
            GeomWithData::new(
                Rectangle::from_corners(
                    [building.area[0].x - 0.1, building.area[0].z - 0.1],
                    [building.area[1].x + 0.1, building.area[1].z + 0.1],
                ),
                index,
            )
        };
        let outlines = RTree::bulk_load(buildings.iter().enumerate().map(outline).collect());
        let building_at =
            |point: Vec3| outlines.locate_at_point([point.x, point.z]).map(|found| found.data);
        for room in places.iter().filter(|place| place.kind == PlotKind::Room) {
            building_at(room.area[0].midpoint(room.area[1]))
                .into_iter()
                .for_each(|index| buildings[index].rooms.push((room.area, room.floor)));
        }
        for opening in &map.openings {
            for end in opening
                .ends
                .iter()
                .take(1 + usize::from(opening.ends[0] != opening.ends[1]))
                .map(|&end| on_ground(end))
            {
                building_at(end)
                    .into_iter()
                    .for_each(|index| buildings[index].openings.push((end, opening.is_window)));
            }
        }
        let extent = map
            .streets
            .iter()
            .chain(&map.paths)
            .flatten()
            .fold(Vec2::ONE, |extent, &end| extent.max(end.into()));
        let mut lanes: Vec<[Vec3; 2]> =
            simulation.walks().into_iter().map(|ends| ends.map(on_ground)).collect();
        let mut claims = backdrop::Claims::new(&map, &places, &lanes);
        lanes.retain(|[from, to]| !claims.is_on_a_street(from.midpoint(*to)));
        if simulation.has_backdrop() {
            lanes.extend(backdrop::back_lanes(&map, &mut claims));
            buildings.extend(backdrop::houses(simulation, &map, &places, &lanes, &mut claims));
        }
        Self { extent, trees: backdrop::trees(extent, &claims), places, buildings, lanes, map }
    }

    /// Whether a reload has changed anything that is drawn once and kept.
    pub fn looks_like(&self, other: &Self) -> bool {
        let styles = |scenery: &Self| {
            scenery.buildings.iter().map(|building| building.style).collect::<Vec<_>>()
        };
        let floors =
            |scenery: &Self| scenery.places.iter().map(|place| place.floor).collect::<Vec<_>>();
        self.map == other.map && styles(self) == styles(other) && floors(self) == floors(other)
    }

    /// The smallest place over a point of the ground.
    pub fn place_at(&self, point: Vec3) -> Option<&Place> {
        let size = |place: &&Place| (place.area[1] - place.area[0]).length();
        self.places
            .iter()
            .filter(|place| covers(place.area, point, 0.0))
            .min_by(|a, b| size(a).total_cmp(&size(b)))
    }
}
