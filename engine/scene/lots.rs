//! The street grid, and where on it each building stands.

use std::collections::BTreeMap;

use rstar::primitives::Rectangle;
use rstar::{RTree, RTreeObject};

use super::map::MapSpec;
use super::streets::inside;
use super::values::MAX_LENGTH;
use crate::base::{Dice, Point, Problems, Rect, Reported, Span};
use crate::model::EntityId;
use crate::sim::{GroundBuilder, NodeId};

/// All in millimetres. A building stands back this far from the middle of a street.
const SETBACK: i32 = 7_000;
const HALF_STREET: i32 = 4_000;
const LOT_WIDTH: i32 = 16_000;
/// Left free beside a building, so that one can walk round it.
pub const ALLEY: i32 = 1_500;
pub const USUAL_SIZE: [i32; 2] = [12_000, 10_000];

/// What one building asks of the map.
pub struct LotRequest {
    pub size: [i32; 2],
    pub position: Option<[i32; 2]>,
    /// Buildings with the same number stand together.
    pub district: Option<usize>,
    /// The lower is given its lot first.
    pub rank: usize,
    pub span: Span,
}

pub struct Grid {
    pub columns: i32,
    pub rows: i32,
    pub block: i32,
    /// Each block has two rows of lots, one along each of its east-west streets.
    per_row: i32,
    taken: Vec<bool>,
    /// By east-west street, and then by how far along it.
    kerbs: BTreeMap<(i32, i32), NodeId>,
}

impl Grid {
    pub fn new(map: &MapSpec, requests: &[LotRequest], problems: &mut Problems) -> Self {
        let block = map.block;
        let mut grid = Grid {
            columns: 1,
            rows: 1,
            block,
            per_row: (block - 2 * SETBACK) / LOT_WIDTH,
            taken: Vec::new(),
            kerbs: BTreeMap::new(),
        };
        // A third of the lots stay empty, so that the wide buildings find room.
        let lots: u64 = requests
            .iter()
            .map(|request| grid.lots_for(request.size).min(grid.per_row) as u64)
            .sum();
        let blocks = (lots * 3 / 2).div_ceil(2 * grid.per_row as u64).max(1);
        let columns = (1..).find(|columns| columns * columns >= blocks).unwrap_or(1);
        let reach = |axis: usize| {
            requests
                .iter()
                .filter_map(|request| Some(request.position?[axis] / block + 1))
                .max()
                .unwrap_or(1)
        };
        let fitting =
            [(columns as i32).max(reach(0)), (blocks.div_ceil(columns) as i32).max(reach(1))];
        [grid.columns, grid.rows] = map.grid.map_or(fitting, |grid| grid.map(|count| count as i32));
        let lots = i64::from(grid.columns) * i64::from(grid.rows) * 2 * i64::from(grid.per_row);
        if i64::from(grid.columns.max(grid.rows)) * i64::from(block) > MAX_LENGTH
            || lots > 40_000_000
        {
            problems.error(
                map.span,
                "this map is too large",
                "it may be 1000 km across, with 40 million building lots",
            );
            (grid.columns, grid.rows) = (1, 1);
        }
        grid.taken = vec![false; (grid.columns * grid.rows * 2 * grid.per_row) as usize];
        grid
    }

    fn lot_width(&self) -> i32 {
        (self.block - 2 * SETBACK) / self.per_row
    }

    fn lots_for(&self, size: [i32; 2]) -> i32 {
        (size[0] + 2 * ALLEY - 1) / self.lot_width() + 1
    }

    /// The ground of a run of lots, from the front of its buildings to the middle of the block.
    fn ground(&self, lot: usize, run: i32) -> (Rect, bool) {
        let (row, along) = (lot as i32 / self.per_row, lot as i32 % self.per_row);
        let (block, faces_south) = (row / 2, row % 2 == 0);
        let corner =
            Point::new(block % self.columns * self.block, block / self.columns * self.block);
        let left = corner.x + SETBACK + along * self.lot_width();
        let (bottom, top) = if faces_south {
            (SETBACK, self.block / 2)
        } else {
            (self.block / 2, self.block - SETBACK)
        };
        (
            Rect {
                min: Point::new(left, corner.y + bottom),
                max: Point::new(left + run * self.lot_width(), corner.y + top),
            },
            faces_south,
        )
    }

    /// The footprint of each request. Where one cannot be met, there is an error and a stand-in.
    pub fn allot(&mut self, requests: &[LotRequest], problems: &mut Problems) -> Vec<Rect> {
        let mut footprints =
            vec![
                Rect::around(Point::new(self.block / 2, self.block / 4), 2000, 2000);
                requests.len()
            ];
        let mut placed = RTree::new();
        for (index, request) in requests.iter().enumerate() {
            let Some([x, y]) = request.position else { continue };
            let footprint = Rect::around(Point::new(x, y), request.size[0], request.size[1]);
            if self.reserve(footprint, &placed, request.span, problems).is_ok() {
                footprints[index] = footprint;
                placed.insert(inside(footprint));
            }
        }
        let mut scattered: Vec<usize> = (0..self.taken.len()).collect();
        let in_order = scattered.clone();
        Dice::new(&[0]).shuffle(&mut scattered);
        let mut waiting: Vec<usize> =
            (0..requests.len()).filter(|&index| requests[index].position.is_none()).collect();
        waiting.sort_by_key(|&index| {
            let LotRequest { district, size, rank, .. } = requests[index];
            (district.unwrap_or(usize::MAX), -self.lots_for(size), rank)
        });
        // A lot that has been passed over will never do for a building of that width.
        let mut cursors = BTreeMap::new();
        for index in waiting {
            let request = &requests[index];
            let order = if request.district.is_some() { &in_order } else { &scattered };
            let key = (request.district.is_some(), self.lots_for(request.size));
            let left = cursors.entry(key).or_insert(&order[..]);
            footprints[index] =
                self.find_lots(request, left, problems).unwrap_or(footprints[index]);
        }
        footprints
    }

    fn reserve(
        &mut self,
        footprint: Rect,
        placed: &RTree<Rectangle<[f64; 2]>>,
        span: Span,
        problems: &mut Problems,
    ) -> Result<(), Reported> {
        let centre = footprint.centre();
        let (column, row) = (centre.x / self.block, centre.y / self.block);
        if column >= self.columns || row >= self.rows {
            let hint = format!(
                "the map is {} m by {} m",
                self.columns * self.block / 1000,
                self.rows * self.block / 1000
            );
            return problems.reject(span, "this place lies off the map", hint);
        }
        let middle =
            Point::new(column * self.block + self.block / 2, row * self.block + self.block / 2);
        let between_streets =
            Rect::around(middle, self.block - 2 * HALF_STREET, self.block - 2 * HALF_STREET);
        if between_streets.union(footprint) != between_streets {
            let hint = format!(
                "streets are 8 m wide and run every {} m; `position` is a place's middle",
                self.block / 1000
            );
            return problems.reject(span, "this place stands on a street", hint);
        }
        if placed.locate_in_envelope_intersecting(inside(footprint).envelope()).next().is_some() {
            return problems.reject(
                span,
                "this place overlaps an earlier one",
                "change its `position` or `size`",
            );
        }
        let first = ((row * self.columns + column) * 2 * self.per_row) as usize;
        for lot in first..first + 2 * self.per_row as usize {
            self.taken[lot] |= self.ground(lot, 1).0.overlaps(footprint);
        }
        Ok(())
    }

    fn find_lots(
        &mut self,
        request: &LotRequest,
        left: &mut &[usize],
        problems: &mut Problems,
    ) -> Option<Rect> {
        let ([width, depth], run) = (request.size, self.lots_for(request.size));
        if run > self.per_row || depth + ALLEY > self.block / 2 - SETBACK {
            return problems.fail(
                request.span,
                "this place is too large for a block",
                "make the map's `block` larger, or give it a `position`",
            );
        }
        let is_free = |&lot: &usize| {
            lot as i32 % self.per_row + run <= self.per_row
                && !self.taken[lot..lot + run as usize].contains(&true)
        };
        *left = &left[left.iter().position(is_free).unwrap_or(left.len())..];
        let Some(&lot) = left.first() else {
            return problems.fail(
                request.span,
                "the map has no room left for this place",
                "make the map's `grid` larger, or leave it out",
            );
        };
        self.taken[lot..lot + run as usize].fill(true);
        let (ground, faces_south) = self.ground(lot, run);
        let y = if faces_south { ground.min.y + depth / 2 } else { ground.max.y - depth / 2 };
        Some(Rect::around(Point::new(ground.centre().x, y), width, depth))
    }

    /// The node on the east-west street nearest to a point.
    pub fn kerb(&mut self, near: Point, ground: &mut GroundBuilder, outdoors: EntityId) -> NodeId {
        let street = (near.y + self.block / 2) / self.block;
        *self
            .kerbs
            .entry((street, near.x))
            .or_insert_with(|| ground.node(Point::new(near.x, street * self.block), outdoors))
    }

    /// Joins the crossings and all the kerbs into streets.
    pub fn pave(mut self, ground: &mut GroundBuilder, outdoors: EntityId) {
        let block = self.block;
        let crossing = |column: i32, row: i32| Point::new(column * block, row * block);
        for column in 0..=self.columns {
            let nodes: Vec<NodeId> = (0..=self.rows)
                .map(|row| self.kerb(crossing(column, row), ground, outdoors))
                .collect();
            nodes.windows(2).for_each(|pair| ground.join(pair[0], pair[1], None));
            ground.streets.push([crossing(column, 0), crossing(column, self.rows)]);
        }
        ground
            .streets
            .extend((0..=self.rows).map(|row| [crossing(0, row), crossing(self.columns, row)]));
        for (((street, _), kerb), ((next_street, _), next_kerb)) in
            self.kerbs.iter().zip(self.kerbs.iter().skip(1))
        {
            if street == next_street {
                ground.join(*kerb, *next_kerb, None);
            }
        }
    }
}
