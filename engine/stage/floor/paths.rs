//! Where on a floor a body can stand, and its way round the furniture.

use glam::{Vec2, Vec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::{Area, Floor, on_floor};

/// In metres: how far the middle of a body keeps from furniture, at the least and on its way.
pub const CLEARANCE: f32 = 0.2;
const BERTH: f32 = 0.3;
/// Only furniture this near to the straight line is looked at for a way round.
const WIDEST_DETOUR: f32 = 4.0;

/// The nearest point that is `margin` clear of some areas, and inside another.
fn nearest_free(point: Vec2, areas: &[Area], margin: f32, inside: Area) -> Option<Vec2> {
    let is_free = |point: &Vec2| {
        inside.contains(*point) && !areas.iter().any(|area| area.grown(margin).contains(*point))
    };
    if is_free(&point) {
        return Some(point);
    }
    let point = inside.nearest(point);
    let met =
        areas.iter().map(|area| area.grown(margin + 0.01)).filter(|area| area.contains(point));
    let edges = met.flat_map(|Area { min, max }| {
        [point.with_x(min.x), point.with_x(max.x), point.with_y(min.y), point.with_y(max.y)]
    });
    let nearest = edges
        .chain([point])
        .filter(is_free)
        .min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)));
    let mut spiral = (1..400)
        .map(|step| point + Vec2::from_angle(step as f32 * 2.4) * 0.22 * (step as f32).sqrt());
    nearest.or_else(|| spiral.find(is_free))
}

impl Floor {
    pub fn contains(&self, point: Vec3) -> bool {
        self.area.contains(point.xz())
    }

    /// Walls hold a body in, and the edge of an open place does not.
    fn bounds(&self, margin: f32) -> Area {
        self.area.grown(if self.is_roofed { -0.1 - margin } else { WIDEST_DETOUR })
    }

    /// The nearest point at which a body of some radius is in nobody's seat.
    pub fn standing_room(&self, point: Vec3, radius: f32) -> Vec3 {
        let found = nearest_free(point.xz(), &self.taken, radius, self.bounds(radius));
        found.map_or_else(|| self.clear_of_furniture(point), on_floor)
    }

    pub fn has_room_at(&self, point: Vec3, radius: f32) -> bool {
        let is_clear = !self.taken.iter().any(|area| area.grown(radius).contains(point.xz()));
        is_clear && self.bounds(radius).contains(point.xz())
    }

    pub fn is_clear_at(&self, point: Vec3) -> bool {
        let is_clear = !self.blocks.iter().any(|block| block.grown(CLEARANCE).contains(point.xz()));
        is_clear && self.bounds(BERTH).contains(point.xz())
    }

    /// A point that is clear already stays as it is, even in a doorway.
    pub fn clear_of_furniture(&self, point: Vec3) -> Vec3 {
        if !self.blocks.iter().any(|block| block.grown(BERTH).contains(point.xz())) {
            return point;
        }
        nearest_free(point.xz(), &self.blocks, BERTH, self.bounds(CLEARANCE))
            .map_or(point, on_floor)
    }

    /// Where a body that has strayed into furniture is pushed, but for the piece that it is making for.
    pub fn pushed_out(&self, point: Vec3, spot: Option<Vec3>) -> Vec3 {
        let is_met = |block: &Area, point: Vec3| block.grown(CLEARANCE).contains(point.xz());
        let is_in_the_way =
            |block: &Area| is_met(block, point) && spot.is_none_or(|spot| !is_met(block, spot));
        if !self.blocks.iter().any(is_in_the_way) {
            return point;
        }
        nearest_free(point.xz(), &self.blocks, CLEARANCE, self.bounds(CLEARANCE))
            .map_or(point, on_floor)
    }

    fn is_in_furniture(&self, point: Vec3) -> bool {
        self.blocks.iter().any(|block| block.contains(point.xz()))
    }

    /// Where a body gets on and off a piece that `point` is in, such as the side of a bed, unless
    /// `other` is as near already.
    fn way_in(&self, point: Vec3, other: Vec3) -> Option<Vec3> {
        let side = self.is_in_furniture(point).then(|| self.clear_of_furniture(point))?;
        (other.distance(point) > side.distance(point) + CLEARANCE).then_some(side)
    }

    /// The corners of the shortest way between two points, without the first.
    pub fn path(&self, from: Vec3, to: Vec3) -> SmallVec<[Vec3; 4]> {
        let on = self.way_in(to, from);
        let off = self.way_in(from, to).filter(|_| on.is_some() || !self.is_in_furniture(to));
        let between = self.way_round(off.unwrap_or(from), on.unwrap_or(to));
        off.into_iter().chain(between).chain(on.map(|_| to)).collect()
    }

    /// If there is no way round, it goes straight.
    fn way_round(&self, from: Vec3, to: Vec3) -> SmallVec<[Vec3; 4]> {
        let (start, end) = (from.xz(), to.xz());
        // What a body is in, or is making for, is not in its way.
        let obstacle = |block: &Area| {
            let sizes = [block.grown(CLEARANCE), *block];
            sizes.into_iter().find(|area| !area.contains(start) && !area.contains(end))
        };
        let near = Area::spanning(start, end).grown(WIDEST_DETOUR);
        let blocks = self.blocks.iter().filter(|block| block.overlaps(near));
        let obstacles: SmallVec<[Area; 16]> = blocks.clone().filter_map(obstacle).collect();
        let is_open = |a: Vec2, b: Vec2| !obstacles.iter().any(|area| area.is_crossed(a, b));
        if is_open(start, end) {
            return smallvec::smallvec![to];
        }
        let is_usable = |&corner: &Vec2| {
            self.bounds(CLEARANCE).contains(corner)
                && !obstacles.iter().any(|area| area.contains(corner))
        };
        let corners = blocks.flat_map(|block| block.grown(BERTH).corners()).filter(is_usable);
        let points: Vec<Vec2> = [start, end].into_iter().chain(corners).collect();
        // For each point: how far it is, by way of which other, and whether that is final.
        let mut reached = vec![(f32::MAX, 0, false); points.len()];
        reached[0].0 = 0.0;
        loop {
            let promise = |&index: &usize| reached[index].0 + points[index].distance(end);
            let open =
                (0..points.len()).filter(|&index| !reached[index].2 && reached[index].0 < f32::MAX);
            let Some(here) =
                open.min_by(|a, b| promise(a).total_cmp(&promise(b))).filter(|&here| here != 1)
            else {
                break;
            };
            reached[here].2 = true;
            for (next, &point) in points.iter().enumerate() {
                let length = reached[here].0 + points[here].distance(point);
                if length < reached[next].0 && is_open(points[here], point) {
                    reached[next] = (length, here, false);
                }
            }
        }
        let back = std::iter::successors(Some(1), |&index| {
            Some(reached[index].1).filter(|&before| before != 0)
        });
        let mut path: SmallVec<[Vec3; 4]> = back.map(|index| on_floor(points[index])).collect();
        path.reverse();
        path
    }
}
