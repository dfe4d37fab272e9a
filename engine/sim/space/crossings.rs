//! Joins open places that touch, so that one can be walked into from another.

use std::cell::LazyCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::cover::Cover;
use super::zones::Zones;
use super::{GroundBuilder, NodeId, Role, Site};
use crate::base::{Point, Rect};
use crate::model::EntityId;

/// Places touch if they are no further apart than this, in millimetres.
const TOUCHING: i64 = 50;

#[derive(Default)]
pub struct Crossings {
    /// For each place that has a crossing: its nodes other than its middle. A walk goes straight
    /// from any one of them to any other.
    pub borders: FxHashMap<EntityId, Vec<NodeId>>,
    /// Each door whose path from the street would run over another place, with its kerb.
    /// Walks go by way of that place instead.
    pub cut_off_doors: FxHashMap<NodeId, NodeId>,
}

/// An open place that has no rooms.
#[derive(Clone, Copy)]
struct Clearing {
    site: Site,
    area: Rect,
}

/// The stretch of border that two places share, which at a corner is one point.
fn shared_border(a: Rect, b: Rect) -> Rect {
    Rect::spanning(a.nearest(b.min), a.nearest(b.max))
}

/// Where the line between the middles of two places meets their border, or as near as can be.
fn crossing_point(a: Rect, b: Rect) -> Point {
    let border = shared_border(a, b);
    let is_level = border.width() > border.max.y - border.min.y;
    let [from, to, on] = [a.centre(), b.centre(), border.min].map(|point| point.flipped(is_level));
    let (part, whole) = ((on.x - from.x).abs(), (to.x - from.x).abs());
    border.nearest(from.towards(to, part.into(), whole.into()).flipped(is_level))
}

/// Whether two places meet only at a corner, with a building on either hand.
fn is_pinched(a: Rect, b: Rect, buildings: impl Fn(Point) -> bool) -> bool {
    let border = shared_border(a, b);
    let (corner, step) = (border.centre(), 2 * TOUCHING as i32);
    let (east, north) = ((b.centre().x - corner.x).signum(), (b.centre().y - corner.y).signum());
    let flank =
        |side: i32| Point::new(corner.x + side * east * step, corner.y - side * north * step);
    border.min.distance(border.max) <= TOUCHING && [1, -1].map(flank).into_iter().all(buildings)
}

impl GroundBuilder {
    /// Each two that touch, with no wall or listed way between them, in the order of their nodes.
    fn touching_clearings(
        &self,
        holder: impl Fn(EntityId) -> Option<EntityId>,
    ) -> Vec<[Clearing; 2]> {
        let is_innermost = |site: &Site| {
            self.nodes[site.node.index()].place == site.place && site.role != Role::District
        };
        let innermost = || self.sites().filter(is_innermost);
        let open = || innermost().filter(|site| !site.is_roofed && !site.is_doorstep);
        let cover = Cover::new(open());
        let roofs = LazyCell::new(|| Cover::new(innermost().filter(|site| site.is_roofed)));
        let is_built_on = |point| !roofs.places_in(Rect::spanning(point, point)).is_empty();
        let walls_around = |site: Site| {
            holder(site.place).filter(|&outer| self.site(outer).is_some_and(|site| site.is_roofed))
        };
        let clearing = |site: Site| Some(Clearing { site, area: site.area? });
        let mut pairs = Vec::new();
        for a in open().filter_map(clearing) {
            for b in cover.places_in(a.area.grown(TOUCHING)).into_iter().filter_map(clearing) {
                if a.site.node < b.site.node
                    && walls_around(a.site) == walls_around(b.site)
                    && !self.has_way_between(a.site.place, b.site.place)
                    && !is_pinched(a.area, b.area, is_built_on)
                {
                    pairs.push([a, b]);
                }
            }
        }
        // What lies behind a gate comes last, so that it is what stays shut.
        let behind_gates: FxHashSet<EntityId> =
            self.gates.iter().map(|(_, [_, inner])| self.nodes[inner.index()].place).collect();
        pairs.sort_unstable_by_key(|pair| {
            let is_gated = pair.iter().any(|clearing| behind_gates.contains(&clearing.site.place));
            (is_gated, pair.map(|clearing| clearing.site.node))
        });
        pairs
    }

    /// Adds a node on either side of each border, except where that would lead round a gate.
    pub(super) fn add_crossings(
        &mut self,
        holder: impl Fn(EntityId) -> Option<EntityId>,
    ) -> Crossings {
        let pairs = self.touching_clearings(holder);
        if pairs.is_empty() {
            return Crossings::default();
        }
        let (mut zones, mut fields) = (self.zones(), Zones::new(self.nodes.len()));
        self.gates.iter().for_each(|&(_, ends)| zones.add_gate(ends));
        let mut sills: FxHashMap<(EntityId, Point), NodeId> = FxHashMap::default();
        let mut crossings = Crossings::default();
        for pair @ [a, b] in pairs {
            if zones.would_bypass_a_gate(a.site.node, b.site.node) {
                continue;
            }
            zones.join(a.site.node, b.site.node);
            fields.join(a.site.node, b.site.node);
            let point = crossing_point(a.area, b.area);
            let [near, far] = pair.map(|Clearing { site, area }| {
                crossings.borders.entry(site.place).or_default();
                *sills.entry((site.place, point)).or_insert_with(|| {
                    let sill = self.node(area.nearest(point), site.place);
                    self.join(site.node, sill, None);
                    sill
                })
            });
            self.join(near, far, None);
        }
        let mut joined = Vec::new();
        for (index, node) in self.nodes.iter().enumerate() {
            if let Some(borders) = crossings.borders.get_mut(&node.place) {
                match self.site(node.place).filter(|site| site.node.index() == index) {
                    Some(site) => joined.push(site),
                    None => borders.push(NodeId::new(index)),
                }
            }
        }
        crossings.cut_off_doors = self.cut_off_doors(&joined, &mut fields);
        crossings
    }

    /// A field of joined places keeps all its doors unless one of them is in the clear.
    fn cut_off_doors(&self, joined: &[Site], fields: &mut Zones) -> FxHashMap<NodeId, NodeId> {
        let cover = Cover::new(joined.iter().copied());
        let (mut cut_off, mut open_fields) = (Vec::new(), FxHashSet::default());
        for site in joined {
            let Some([kerb, door]) = self.forecourt(site.place) else { continue };
            if kerb == door || self.nodes[kerb.index()].place != self.nodes[door.index()].place {
                continue;
            }
            let field = fields.root(site.node);
            let mut run_over = cover.run_over(self.point(kerb), self.point(door));
            if run_over.any(|other| other.place != site.place && fields.root(other.node) == field) {
                cut_off.push((field, door, kerb));
            } else {
                open_fields.insert(field);
            }
        }
        cut_off.retain(|(field, ..)| open_fields.contains(field));
        cut_off.into_iter().map(|(_, door, kerb)| (door, kerb)).collect()
    }
}
