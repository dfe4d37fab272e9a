//! The painted ground.

use super::World;
use crate::base::{Point, Rect, Time};
use crate::logic::Facts;
use crate::model::{AttributeId, EntityId, Value};

/// Whether a point is inside an outline. Of two that share an edge, just one has the points on it.
fn encloses(outline: &[Point], point: Point) -> bool {
    let edges = outline.iter().zip(outline.iter().cycle().skip(1));
    let lies_east = |&(a, b): &(&Point, &Point)| {
        let (low, high) = if a.y < b.y { (a, b) } else { (b, a) };
        let span = |from: i32, to: i32| i128::from(to) - i128::from(from);
        (low.y..high.y).contains(&point.y)
            && span(low.x, point.x) * span(low.y, high.y)
                < span(low.x, high.x) * span(low.y, point.y)
    };
    edges.filter(lies_east).count() % 2 == 1
}

#[derive(Clone, Default)]
pub struct Regions {
    outlines: Vec<(EntityId, Vec<Point>)>,
    /// With each, whether that is all there is to its outline.
    bounds: Vec<(Rect, bool)>,
}

impl World {
    /// A later region lies on top of the earlier ones.
    pub fn add_region(&mut self, region: EntityId, outline: Vec<Point>) {
        let corners = outline.iter().map(|&corner| Rect::spanning(corner, corner));
        let bounds = corners.reduce(Rect::union).unwrap_or_default();
        let mut edges = outline.iter().zip(outline.iter().cycle().skip(1));
        let is_box = outline.len() == 4
            && [0, 1]
                .iter()
                .all(|&first| Rect::spanning(outline[first], outline[first + 2]) == bounds)
            && edges.all(|(a, b)| (a.x == b.x) != (a.y == b.y));
        let regions = std::sync::Arc::make_mut(&mut self.regions);
        regions.bounds.push((bounds, is_box));
        regions.outlines.push((region, outline));
    }

    pub fn regions(&self) -> &[(EntityId, Vec<Point>)] {
        &self.regions.outlines
    }

    pub(super) fn paint_at(&self, layer: AttributeId, point: Point) -> Value {
        for (&(bounds, is_box), (region, outline)) in
            self.regions.bounds.iter().zip(self.regions()).rev()
        {
            if bounds.contains(point) {
                let value = self.value(*region, layer, Time::default());
                if value != Value::NOTHING && (is_box || encloses(outline, point)) {
                    return value;
                }
            }
        }
        Value::NOTHING
    }
}
