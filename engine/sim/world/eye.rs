//! What one agent can see: its own place, what a window shows, and in the open, whatever is in
//! range with no building in between.

use std::cell::OnceCell;

use smallvec::SmallVec;

use super::{Surroundings, World};
use crate::base::{Point, Rect, Time};
use crate::logic::{Evaluator, Flow, GO_ON, REACH, Visit};
use crate::model::*;
use crate::sim::space::Ground;

/// Nobody sees further, in millimetres, so witnesses need not be looked for further off.
pub const LONGEST_SIGHT: i64 = 150_000;
const MAX_NESTING: usize = 16;

pub struct Eye<'a, F: Surroundings + ?Sized = World> {
    model: &'a Model,
    ground: &'a Ground,
    facts: &'a F,
    agent: EntityId,
    now: Time,
    /// What the agent is in, innermost first, less the street.
    pub around: SmallVec<[EntityId; 4]>,
    through_windows: OnceCell<SmallVec<[EntityId; 2]>>,
    field: OnceCell<Option<(Point, i64)>>,
}

impl<'a, F: Surroundings + ?Sized> Eye<'a, F> {
    pub fn new(
        model: &'a Model,
        ground: &'a Ground,
        facts: &'a F,
        agent: EntityId,
        now: Time,
    ) -> Self {
        let (mut around, mut inner) = (SmallVec::new(), agent);
        for _ in 0..MAX_NESTING {
            let Some(outer) = facts.holder_of(model, inner, now) else { break };
            if !ground.is_street(outer) {
                around.push(outer);
            }
            inner = outer;
        }
        let (through_windows, field) = (OnceCell::new(), OnceCell::new());
        Self { model, ground, facts, agent, now, around, through_windows, field }
    }

    /// The places behind the see-through ways of the agent's own place.
    pub fn through_windows(&self) -> &[EntityId] {
        self.through_windows.get_or_init(|| {
            let (facts, core, mut places) = (self.facts, self.model.core, SmallVec::new());
            let here = self.around.iter().find(|&&outer| self.model.is_place(outer));
            for (&here, side) in here.into_iter().flat_map(|here| [(here, 0), (here, 1)]) {
                let ways = self.model.family(core.way);
                let _ = facts.each_referrer(core.sides[side], here, ways, &mut |way| {
                    if facts.value(way, core.see_through, self.now) == Value::YES {
                        places.extend(facts.value(way, core.sides[1 - side], self.now).entity());
                    }
                    GO_ON
                });
            }
            places
        })
    }

    /// Where the agent stands and how far it sees, if it is in the open.
    pub fn field(&self) -> Option<(Point, i64)> {
        *self.field.get_or_init(|| {
            let truth = Evaluator::new(self.model, self.facts.as_facts(), self.now);
            truth.place_of(self.agent).filter(|&place| self.ground.is_open(place))?;
            let sight = truth.attribute(self.agent, self.model.core.sight).number();
            Some((
                truth.position(self.agent)?,
                sight.map_or(REACH, |sight| sight.thousandths().min(LONGEST_SIGHT)),
            ))
        })
    }

    /// Whether a point in the open is in view.
    pub fn reaches(&self, point: Point) -> bool {
        self.field().is_some_and(|(standpoint, range)| {
            standpoint.distance(point) <= range && self.ground.cover().is_clear(standpoint, point)
        })
    }

    fn looks_into(&self, place: EntityId) -> bool {
        let site = self.ground.site(place).filter(|site| !site.is_roofed);
        self.around.contains(&place)
            || self.through_windows().contains(&place)
            || site.and_then(|site| site.area).is_some_and(|area| self.reaches(area.centre()))
    }

    pub fn sees(&self, thing: EntityId) -> bool {
        self.sees_within(thing, MAX_NESTING)
    }

    /// Nothing is seen that lies more than `depth` things deep.
    fn sees_within(&self, thing: EntityId, depth: usize) -> bool {
        let Self { facts, model, now, .. } = *self;
        if thing == self.agent || self.around.contains(&thing) {
            return true;
        }
        if model.is_place(thing) {
            return self.looks_into(thing);
        }
        if model.is_way(thing) {
            let side = |&side: &AttributeId| facts.value(thing, side, now).entity();
            return model.core.sides.iter().filter_map(side).any(|place| self.looks_into(place));
        }
        let Some(holder) = facts.holder_of(model, thing, now) else { return false };
        if self.ground.is_open(holder) && facts.has_position(thing, now) {
            self.around.contains(&holder)
                || self.through_windows().contains(&holder)
                || facts.position(thing, now).is_some_and(|point| self.reaches(point))
        } else {
            self.shows_within(holder, thing.kind(), depth)
        }
    }

    /// Whether the agent would see a thing of this kind if `holder` held it.
    pub fn shows(&self, holder: EntityId, kind: KindId) -> bool {
        self.shows_within(holder, kind, MAX_NESTING)
    }

    fn shows_within(&self, holder: EntityId, kind: KindId, depth: usize) -> bool {
        if self.model.is_place(holder) {
            return self.looks_into(holder);
        }
        let is_pocketed = self.model[kind].secrets.contains(&self.model.core.holder);
        holder == self.agent
            || self.around.contains(&holder)
            || (!is_pocketed && depth > 0 && self.sees_within(holder, depth - 1))
    }

    /// Visits each thing of some kinds that the agent sees.
    pub fn each(&self, kinds: KindRange, visit: Visit) -> Flow {
        let Self { facts, model, ground, now, .. } = *self;
        let holders = facts.holder_kinds();
        let mut visit_if_seen = |thing: EntityId| {
            if kinds.contains(thing.kind()) && self.sees(thing) { visit(thing) } else { GO_ON }
        };
        let near = self.around.iter().chain(self.through_windows()).copied();
        let mut places: SmallVec<[EntityId; 8]> =
            near.filter(|&outer| model.is_place(outer)).collect();
        let mut outside = Vec::new();
        if let Some((point, range)) = self.field() {
            let area = Rect::spanning(point, point).grown(range);
            let open = ground.cover().places_in(area).into_iter().filter(|site| !site.is_roofed);
            places.extend(open.map(|site| site.place));
            facts.each_on_the_street(model, ground, area, |thing| {
                if (kinds.contains(thing.kind()) || holders.contains(&thing.kind()))
                    && facts.holder_of(model, thing, now).is_some_and(|at| ground.is_street(at))
                {
                    outside.push(thing);
                }
            });
            outside.sort_unstable();
            outside.dedup();
        }
        let is_first = |&(index, place): &(usize, &EntityId)| !places[..index].contains(place);
        let places = places.iter().enumerate().filter(is_first).map(|(_, place)| place);
        for &root in places.chain(&outside) {
            visit_if_seen(root)?;
            self.each_held(root, kinds, &holders, 0, &mut visit_if_seen)?;
        }
        GO_ON
    }

    fn each_held(
        &self,
        holder: EntityId,
        kinds: KindRange,
        holders: &[KindId],
        depth: usize,
        visit: Visit,
    ) -> Flow {
        let Self { facts, model, .. } = *self;
        facts.each_referrer(model.core.holder, holder, kinds, &mut |inner| {
            if model.is_place(inner) { GO_ON } else { visit(inner) }
        })?;
        let mut containers =
            holders.iter().filter(|&&kind| depth < MAX_NESTING && !model.is_fixed(kind));
        containers.try_for_each(|&kind| {
            facts.each_referrer(model.core.holder, holder, KindRange::exactly(kind), &mut |inner| {
                self.each_held(inner, kinds, holders, depth + 1, visit)
            })
        })
    }
}
