//! Streets that a scene draws for itself. They meet wherever they share a point.

use std::collections::BTreeMap;

use rstar::primitives::{GeomWithData, Line, Rectangle};
use rstar::{AABB, RTree, RTreeObject};

use super::lots::Claim;
use super::map::Street;
use crate::base::{Point, Problems, Rect, Span};
use crate::model::EntityId;
use crate::sim::{GroundBuilder, NodeId};

struct Stretch {
    ends: [Point; 2],
    is_path: bool,
    span: Span,
    /// Where places join it.
    kerbs: Vec<Point>,
}

pub struct Streets {
    stretches: Vec<Stretch>,
    index: RTree<GeomWithData<Line<[f64; 2]>, usize>>,
    nodes: BTreeMap<Point, NodeId>,
}

/// As an R-tree takes it.
pub fn flat(point: Point) -> [f64; 2] {
    [point.x.into(), point.y.into()]
}

/// Whether a line passes through the inside of a rectangle that its bounds overlap.
fn cuts([a, b]: [Point; 2], area: Rect) -> bool {
    let side = |x: i32, y: i32| {
        (i64::from(b.x - a.x) * i64::from(y - a.y) - i64::from(b.y - a.y) * i64::from(x - a.x))
            .signum()
    };
    let sides = [area.min.x, area.max.x].map(|x| [area.min.y, area.max.y].map(|y| side(x, y)));
    sides.as_flattened().contains(&1) && sides.as_flattened().contains(&-1)
}

impl Streets {
    pub fn new(streets: &[Street], problems: &mut Problems) -> Self {
        let mut stretches = Vec::new();
        for &Street { ref points, is_path, span } in streets {
            let pairs = points.windows(2).filter(|own| own[0] != own[1]);
            stretches.extend(pairs.map(|own| Stretch {
                ends: [own[0], own[1]],
                is_path,
                span,
                kerbs: Vec::new(),
            }));
        }
        let line = |(index, own): (usize, &Stretch)| {
            GeomWithData::new(Line::new(flat(own.ends[0]), flat(own.ends[1])), index)
        };
        let index = RTree::bulk_load(stretches.iter().enumerate().map(line).collect());
        let pieces = crate::base::pieces(&stretches.iter().map(|own| own.ends).collect::<Vec<_>>());
        for piece in pieces.iter().skip(1) {
            let hint = "streets meet only where they share a point; give it one with the others, or remove it";
            problems.error(
                stretches[piece[0]].span,
                "this is cut off from the other streets",
                hint,
            );
        }
        Self { stretches, index, nodes: BTreeMap::new() }
    }

    pub fn middle(&self) -> Point {
        let bounds = self.stretches.iter().map(|own| Rect::spanning(own.ends[0], own.ends[1]));
        bounds.reduce(Rect::union).unwrap_or_default().centre()
    }

    /// The footprint of each claim. A path may run through a place, as through a park.
    pub fn allot(&self, claims: &[Claim], problems: &mut Problems) -> Vec<Rect> {
        let (mut placed, mut footprints, mut last) = (RTree::new(), Vec::new(), None);
        for claim in claims {
            let [x, y] = claim.position.unwrap_or_default();
            let footprint =
                *footprints.push_mut(Rect::around(Point::new(x, y), claim.size[0], claim.size[1]));
            let inside = Rectangle::from_corners(
                flat(footprint.grown(-1).min),
                flat(footprint.grown(-1).max),
            );
            let bounds: AABB<[f64; 2]> = inside.envelope();
            let mut near = self
                .index
                .locate_in_envelope_intersecting(bounds)
                .map(|own| &self.stretches[own.data]);
            let (message, hint) = if claim.position.is_none() {
                (
                    "this place has no position",
                    "on a map with its own `streets`, each place needs a `position`, and a home cannot be `new`",
                )
            } else if near.any(|own| !own.is_path && cuts(own.ends, footprint)) {
                (
                    "this place stands on a street",
                    "change its `position`, which is its middle, or its `size`",
                )
            } else if placed.locate_in_envelope_intersecting(bounds).next().is_some() {
                ("this place overlaps an earlier one", "change its `position` or `size`")
            } else {
                placed.insert(inside);
                continue;
            };
            // The places of one entry share a span, and one error does for them all.
            if last.replace(claim.span) != Some(claim.span) {
                problems.error(claim.span, message, hint);
            }
        }
        footprints
    }

    /// The node on the nearest street or path that lies outside some ground.
    pub fn kerb(&mut self, area: Rect, ground: &mut GroundBuilder, outdoors: EntityId) -> NodeId {
        let middle = flat(area.centre());
        let nearest = self.index.nearest_neighbor_iter(middle).take(64).map(|own| {
            let [x, y] = own.geom().nearest_point(&middle);
            (Point::new(x.round() as i32, y.round() as i32), own.data)
        });
        let best = nearest.min_by_key(|&(point, index)| {
            (area.nearest(point) == point, point.distance(area.centre()), index)
        });
        let (point, index) = best.unwrap_or_default();
        self.stretches.get_mut(index).into_iter().for_each(|own| own.kerbs.push(point));
        *self.nodes.entry(point).or_insert_with(|| ground.node(point, outdoors))
    }

    pub fn pave(mut self, ground: &mut GroundBuilder, outdoors: EntityId) {
        for Stretch { ends, is_path, mut kerbs, .. } in self.stretches {
            kerbs.extend(ends);
            kerbs.sort_by_key(|&own| (own.distance(ends[0]), own));
            let nodes: Vec<NodeId> = kerbs
                .iter()
                .map(|&own| *self.nodes.entry(own).or_insert_with(|| ground.node(own, outdoors)))
                .collect();
            nodes.windows(2).for_each(|own| ground.join(own[0], own[1], None));
            if is_path { &mut ground.paths } else { &mut ground.streets }.push(ends);
        }
    }
}
