//! The indexes of space: what is in a thing, at it, around it, or within some distance of it.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{Bindings, Evaluator, Flow, GO_ON, Kinds, REACH, STOP, Visit};
use crate::base::{Point, Rect};
use crate::model::*;

/// A walk through what things hold recurses this deep, and then starts afresh from there.
const DEEPEST_RECURSION: usize = 16;
/// So few things are quicker to go through than to look up on the map.
const FEW_THINGS: usize = 8;

pub(super) type Things = SmallVec<[EntityId; 16]>;

/// A walk through all that one thing holds, however deep.
struct Descent<'d> {
    root: EntityId,
    kinds: KindRange,
    holders: &'d Kinds,
    /// Where the recursion has broken off, to go on later.
    deeper: Vec<EntityId>,
}

pub(super) fn sorted(mut things: Things) -> Things {
    things.sort_unstable();
    things.dedup();
    things
}

fn adding_to(things: &mut Things) -> impl FnMut(EntityId) -> Flow {
    |thing| {
        things.push(thing);
        GO_ON
    }
}

impl Evaluator<'_> {
    fn each_inside(&self, root: EntityId, kinds: KindRange, holders: &Kinds, visit: Visit) -> Flow {
        let mut descent = Descent { root, kinds, holders, deeper: Vec::new() };
        self.descend(root, 0, &mut descent, visit)?;
        let mut resumed = FxHashSet::default();
        while let Some(holder) = descent.deeper.pop() {
            if resumed.insert(holder) {
                self.descend(holder, 0, &mut descent, visit)?;
            }
        }
        GO_ON
    }

    fn descend(&self, holder: EntityId, depth: usize, descent: &mut Descent, visit: Visit) -> Flow {
        if depth == DEEPEST_RECURSION {
            descent.deeper.push(holder);
            return GO_ON;
        }
        let (attribute, Descent { root, kinds, holders, .. }) = (self.model.core.holder, &*descent);
        let (root, holders) = (*root, *holders);
        // Beliefs may put a thing inside what it holds.
        self.facts.each_referrer(attribute, holder, *kinds, &mut |inner| {
            if inner == root { GO_ON } else { visit(inner) }
        })?;
        let has_fixtures = self.facts.has_fixtures(holder);
        let could_be_there = |&&kind: &&KindId| has_fixtures || !self.model.is_fixed(kind);
        holders.iter().filter(could_be_there).try_for_each(|&kind| {
            self.facts.each_referrer(attribute, holder, KindRange::exactly(kind), &mut |inner| {
                if inner == root { GO_ON } else { self.descend(inner, depth + 1, descent, visit) }
            })
        })
    }

    /// Everything that could be at `target`.
    pub fn each_at(&self, target: EntityId, kinds: KindRange, visit: Visit) -> Flow {
        let (model, mut roots) = (self.model, self.places_at(target));
        let is_on_street = roots.is_empty();
        if is_on_street && self.facts.exists(target) {
            roots.extend(self.outwards(target).take_while(|&e| !model.is_place(e)).last());
        }
        let holders = self.facts.holder_kinds();
        // One side of a way may lie inside the other.
        let (mut seen, is_way) = (FxHashSet::default(), roots.len() > 1);
        let mut once = |entity| if !is_way || seen.insert(entity) { visit(entity) } else { GO_ON };
        roots.iter().try_for_each(|&root| {
            once(root)?;
            self.each_inside(root, kinds, &holders, &mut once)
        })?;
        let Some(&root) = roots.first().filter(|_| !model.is_fixed(target.kind())) else {
            return GO_ON;
        };
        // A house is at whoever is in one of its rooms.
        if model.overlap(kinds.first, model.core.place) {
            self.outwards(root).skip(1).try_for_each(&mut *visit)?;
        }
        if !is_on_street {
            return GO_ON;
        }
        let is_apart = |&other: &EntityId| {
            self.outwards(other).all(|outer| outer != root)
                && !(model.is_place(other) && self.outwards(root).any(|outer| outer == other))
        };
        self.within_reach(root, kinds).into_iter().filter(is_apart).try_for_each(visit)
    }

    /// Everything that `thing` could be at: what is around it, the things there, and the ways out.
    pub fn each_around(&self, thing: EntityId, kinds: KindRange, visit: Visit) -> Flow {
        let model = self.model;
        if model.overlap(kinds.first, thing.kind()) && !self.facts.exists(thing) {
            return GO_ON;
        }
        if model.is_a(kinds.first, model.core.place) {
            return self.outwards(thing).try_for_each(visit);
        }
        let mut seen = FxHashSet::default();
        let mut once = |entity| if seen.insert(entity) { visit(entity) } else { GO_ON };
        let holders = self.facts.holder_kinds();
        for around in self.outwards(thing) {
            once(around)?;
            if around == thing || self.facts.position(around, self.now).is_some() {
                self.each_inside(around, kinds, &holders, &mut once)?;
            }
            for side in model.core.sides.into_iter().filter(|_| model.is_place(around)) {
                self.facts.each_referrer(side, around, kinds, &mut once)?;
            }
        }
        if self.place_of(thing).is_some_and(|place| self.facts.position(place, self.now).is_none())
        {
            self.within_reach(thing, kinds).into_iter().try_for_each(once)?;
        }
        GO_ON
    }

    /// Everything that `viewer` could see. A way is seen from either side, whichever holds it.
    pub(super) fn each_seen(&self, viewer: EntityId, kinds: KindRange, visit: Visit) -> Flow {
        let Self { model, facts, now, .. } = *self;
        if !model.overlap(kinds.first, model.core.way) {
            return facts.each_in_sight(viewer, kinds, now, visit);
        }
        let mut seen = FxHashSet::default();
        let mut once = |thing| if seen.insert(thing) { visit(thing) } else { GO_ON };
        facts.each_in_sight(viewer, kinds, now, &mut once)?;
        facts.each_in_sight(viewer, model.family(model.core.place), now, &mut |place| {
            let mut sides = model.core.sides.into_iter();
            sides.try_for_each(|side| facts.each_referrer(side, place, kinds, &mut once))
        })
    }

    /// At least the things that are within reach of one that is on the street.
    fn within_reach(&self, thing: EntityId, kinds: KindRange) -> Things {
        let Some(centre) = self.position(thing) else { return Things::new() };
        let (area, mut roots) = (Rect::spanning(centre, centre).grown(REACH + 1), Things::new());
        let _ = self.facts.each_mover_in(area, kinds, self.now, &mut adding_to(&mut roots));
        let mut found = self.with_contents(roots, centre, REACH, kinds);
        if self.model.overlap(kinds.first, self.model.core.place) {
            let _ = self.facts.each_place_in(area, &mut adding_to(&mut found));
        }
        sorted(found)
    }

    /// Those of `roots` that are within some millimetres of a point, and all that they hold.
    fn with_contents(&self, roots: Things, centre: Point, radius: i64, kinds: KindRange) -> Things {
        self.count_looks(roots.len());
        let is_near = |&root: &EntityId| {
            let position = self.facts.position(root, self.now);
            position.is_some_and(|point| point.distance(centre) <= radius)
                && self.facts.exists(root)
        };
        let near: Things = sorted(roots).into_iter().filter(is_near).collect();
        let mut found: Things =
            near.iter().copied().filter(|root| kinds.contains(root.kind())).collect();
        if !near.is_empty() && !self.model.is_a(kinds.first, self.model.core.place) {
            let holders = self.facts.holder_kinds();
            for root in near {
                let _ = self.each_inside(root, kinds, &holders, &mut adding_to(&mut found));
            }
        }
        found
    }

    /// At least the things of some kinds from which `path` leads to within `radius` of `centre`.
    /// `None` if it is quicker to try them all.
    pub(super) fn near_by_path(
        &self,
        path: &Expr,
        centre: &Expr,
        radius: &Expr,
        kinds: KindRange,
        bindings: &mut Bindings,
    ) -> Option<Things> {
        let (model, population) = (self.model, self.facts.population(kinds).at_most);
        if population <= FEW_THINGS {
            return None;
        }
        let centre = self.entity(centre, bindings).and_then(|centre| self.position(centre));
        let Some((centre, radius)) = centre.zip(self.number(radius, bindings)) else {
            return Some(Things::new());
        };
        let radius = radius.thousandths().max(0);
        let kinds_of = |step: &Expr| match step.ty.kind() {
            Some(kind) if step.slot().is_none() => model.family(kind),
            _ => kinds,
        };
        let (area, sought) = (Rect::spanning(centre, centre).grown(radius + 1), kinds_of(path));
        let mut roots = Things::new();
        let mut add = |root| {
            roots.push(root);
            if roots.len() > 2 * population { STOP } else { GO_ON }
        };
        // Those who are near need not be values of the variable itself.
        let hoped_for = if path.slot().is_some() { sought } else { model.family(model.core.thing) };
        let is_crowded = self.facts.each_place_in(area, &mut add).is_break()
            || (!model.is_fixed(sought.first)
                && self.facts.each_mover_in(area, hoped_for, self.now, &mut add).is_break());
        if is_crowded {
            return None;
        }
        // From the things that are near, go back along the path to the variable.
        let (mut found, mut step) = (self.with_contents(roots, centre, radius, sought), path);
        while let [inner] = &step.args[..] {
            let (ends, kinds) = (sorted(std::mem::take(&mut found)), kinds_of(inner));
            let visit = &mut adding_to(&mut found);
            let _ = if let Op::Attribute(attribute) = step.op {
                ends.into_iter()
                    .try_for_each(|end| self.facts.each_referrer(attribute, end, kinds, visit))
            } else {
                let holders = self.facts.holder_kinds();
                ends.into_iter().try_for_each(|end| self.each_inside(end, kinds, &holders, visit))
            };
            step = inner;
        }
        Some(sorted(found))
    }
}
