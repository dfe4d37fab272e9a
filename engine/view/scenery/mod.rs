//! All that stands still: which places and buildings there are, and where.

mod drawing;

use std::collections::BTreeSet;

use glam::{Vec2, Vec3};
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};

use super::buildings::{Area, Building, covers};
use super::on_ground;
use crate::api::{Id, Map, Plot, PlotKind, Simulation, palette};

/// In metres. Scenery is drawn in squares of this size, so that those off the screen are culled.
const CHUNK_SIZE: f32 = 160.0;

pub type ChunkKey = [i32; 2];

/// A place as the viewer labels and picks it.
pub struct Place {
    pub id: Id,
    pub name: String,
    pub area: Area,
    pub kind: PlotKind,
}

pub struct Scenery {
    /// The corner of the map opposite the origin.
    pub extent: Vec2,
    pub places: Vec<Place>,
    pub buildings: Vec<Building>,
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
                .map(palette);
            Building { id, area: area(plot), rooms: Vec::new(), openings: Vec::new(), awning }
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
                .for_each(|index| buildings[index].rooms.push(room.area));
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
        Self { extent, places, buildings, map }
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
