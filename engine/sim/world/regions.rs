//! The painted ground.

use super::World;
use crate::base::{Point, Time};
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

impl World {
    /// A later region lies on top of the earlier ones.
    pub fn add_region(&mut self, region: EntityId, outline: Vec<Point>) {
        std::sync::Arc::make_mut(&mut self.regions).push((region, outline));
    }

    pub fn regions(&self) -> &[(EntityId, Vec<Point>)] {
        &self.regions
    }

    pub(super) fn paint_at(&self, layer: AttributeId, point: Point) -> Value {
        let tagged = self
            .regions
            .iter()
            .rev()
            .map(|(region, outline)| (self.value(*region, layer, Time::default()), outline));
        { tagged }
            .find(|(value, outline)| *value != Value::NOTHING && encloses(outline, point))
            .map(|own| own.0)
            .into()
    }
}
