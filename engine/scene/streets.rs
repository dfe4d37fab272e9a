//! Streets that a scene draws for itself. They meet wherever they share a point.

use std::collections::BTreeMap;

use rstar::primitives::{GeomWithData, Line, Rectangle};
use rstar::{AABB, RTree, RTreeObject};

use super::lots::LotRequest;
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

/// A point in the form that an R-tree takes.
pub fn coordinates(point: Point) -> [f64; 2] {
    [point.x.into(), point.y.into()]
}

/// A footprint less its edges, so that two which only touch do not meet in an R-tree.
pub fn inside(footprint: Rect) -> Rectangle<[f64; 2]> {
    let Rect { min, max } = footprint.grown(-1);
    Rectangle::from_corners(coordinates(min), coordinates(max))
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
            let pairs = points.windows(2).filter(|ends| ends[0] != ends[1]);
            stretches.extend(pairs.map(|ends| Stretch {
                ends: [ends[0], ends[1]],
                is_path,
                span,
                kerbs: Vec::new(),
            }));
        }
        let line = |(index, stretch): (usize, &Stretch)| {
            GeomWithData::new(
                Line::new(coordinates(stretch.ends[0]), coordinates(stretch.ends[1])),
                index,
            )
        };
        let index = RTree::bulk_load(stretches.iter().enumerate().map(line).collect());
        let pieces =
            crate::base::pieces(&stretches.iter().map(|stretch| stretch.ends).collect::<Vec<_>>());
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
        let bounds =
            self.stretches.iter().map(|stretch| Rect::spanning(stretch.ends[0], stretch.ends[1]));
        bounds.reduce(Rect::union).unwrap_or_default().centre()
    }

    /// The footprint of each request. A path may run through a place, as through a park.
    pub fn allot(&self, requests: &[LotRequest], problems: &mut Problems) -> Vec<Rect> {
        let (mut placed, mut footprints, mut last) = (RTree::new(), Vec::new(), None);
        for request in requests {
            let [x, y] = request.position.unwrap_or_default();
            let footprint = *footprints.push_mut(Rect::around(
                Point::new(x, y),
                request.size[0],
                request.size[1],
            ));
            let inside = inside(footprint);
            let bounds: AABB<[f64; 2]> = inside.envelope();
            let mut near = self
                .index
                .locate_in_envelope_intersecting(bounds)
                .map(|found| &self.stretches[found.data]);
            let (message, hint) = if request.position.is_none() {
                (
                    "this place has no position",
                    "on a map with its own `streets`, each place needs a `position`, and a home cannot be `new`",
                )
            } else if near.any(|stretch| !stretch.is_path && cuts(stretch.ends, footprint)) {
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
            if last.replace(request.span) != Some(request.span) {
                problems.error(request.span, message, hint);
            }
        }
        footprints
    }

    /// The node on the nearest street or path that lies outside some ground.
    pub fn kerb(&mut self, area: Rect, ground: &mut GroundBuilder, outdoors: EntityId) -> NodeId {
        let middle = coordinates(area.centre());
        let nearest = self.index.nearest_neighbor_iter(middle).map(|found| {
            let [x, y] = found.geom().nearest_point(&middle);
            (Point::new(x.round() as i32, y.round() as i32), found.data)
        });
        let mut best: Option<(bool, i64, usize, Point)> = None;
        for (point, index) in nearest {
            let distance = point.distance(area.centre());
            // Rounding can put two that are nearly as far in the wrong order.
            if best.is_some_and(|(is_inside, least, ..)| !is_inside && distance > least + 2) {
                break;
            }
            let found = (area.nearest(point) == point, distance, index, point);
            best = best.into_iter().chain([found]).min();
        }
        let (.., index, point) = best.unwrap_or_default();
        self.stretches.get_mut(index).into_iter().for_each(|stretch| stretch.kerbs.push(point));
        *self.nodes.entry(point).or_insert_with(|| ground.node(point, outdoors))
    }

    pub fn pave(mut self, ground: &mut GroundBuilder, outdoors: EntityId) {
        for Stretch { ends, is_path, mut kerbs, .. } in self.stretches {
            kerbs.extend(ends);
            kerbs.sort_by_key(|&kerb| (kerb.distance(ends[0]), kerb));
            let nodes: Vec<NodeId> = kerbs
                .iter()
                .map(|&kerb| *self.nodes.entry(kerb).or_insert_with(|| ground.node(kerb, outdoors)))
                .collect();
            nodes.windows(2).for_each(|pair| ground.join(pair[0], pair[1], None));
            if is_path { &mut ground.paths } else { &mut ground.streets }.push(ends);
        }
    }
}
