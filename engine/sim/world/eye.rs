//! What one agent can see: its own place, what a window shows, and in the open, whatever is in
//! range with no building in between. What it is doing may shorten that, or shut it off. A host may
//! say which agents it sees.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{Surroundings, World};
use crate::base::{Point, Rect, Time};
use crate::logic::{Evaluator, Flow, GO_ON, REACH, Visit};
use crate::model::*;
use crate::sim::space::Ground;

pub struct Eye<'a, F: Surroundings + ?Sized = World> {
    model: &'a Model,
    ground: &'a Ground,
    facts: &'a F,
    agent: EntityId,
    now: Time,
    /// How far what the agent is doing lets it see, if that sets a limit.
    limit: Option<i64>,
    around: OnceCell<SmallVec<[EntityId; 4]>>,
    through_windows: OnceCell<SmallVec<[EntityId; 2]>>,
    field: OnceCell<Option<(Point, i64)>>,
}

/// The places behind the see-through ways of a place.
pub(super) fn behind_windows<F: Surroundings + ?Sized>(
    model: &Model,
    facts: &F,
    place: EntityId,
    now: Time,
) -> SmallVec<[EntityId; 2]> {
    let (core, mut places) = (model.core, SmallVec::new());
    for side in [0, 1] {
        let _ = facts.each_referrer(core.sides[side], place, model.family(core.way), &mut |way| {
            if facts.value(way, core.see_through, now) == Value::YES {
                places.extend(facts.value(way, core.sides[1 - side], now).entity());
            }
            GO_ON
        });
    }
    places
}

impl<'a, F: Surroundings + ?Sized> Eye<'a, F> {
    pub fn new(
        model: &'a Model,
        ground: &'a Ground,
        facts: &'a F,
        agent: EntityId,
        now: Time,
    ) -> Self {
        let (around, through_windows, field) = Default::default();
        let limit = facts.sight_limit(agent);
        Self { model, ground, facts, agent, now, limit, around, through_windows, field }
    }

    /// As it would be if the agent were doing nothing.
    pub fn undulled(self) -> Self {
        let (around, through_windows, field) = Default::default();
        Self { limit: None, around, through_windows, field, ..self }
    }

    /// What the agent sees itself to be in, innermost first, less the street.
    #[inline]
    pub fn around(&self) -> &[EntityId] {
        self.around.get_or_init(|| if self.is_shut() { SmallVec::new() } else { self.holders() })
    }

    fn holders(&self) -> SmallVec<[EntityId; 4]> {
        let (mut inner, mut holders) = (self.agent, SmallVec::new());
        // Beliefs may put two things inside each other.
        while let Some(outer) = self.facts.holder_of(self.model, inner, self.now)
            && !self.ground.is_street(outer)
            && !holders.contains(&outer)
        {
            holders.push(outer);
            inner = outer;
        }
        holders
    }

    /// A shut eye still finds what the agent carries, which it knows without looking.
    pub fn is_shut(&self) -> bool {
        self.limit == Some(0)
    }

    /// The places behind the see-through ways of the agent's own place.
    pub fn through_windows(&self) -> &[EntityId] {
        self.through_windows.get_or_init(|| {
            let here = self.around().iter().find(|&&outer| self.model.is_place(outer));
            let Some(&here) = here else { return SmallVec::new() };
            let mut places = behind_windows(self.model, self.facts, here, self.now);
            if let Some(limit) = self.limit {
                let middle = |place| self.ground.position(place);
                places.retain(|&mut place| {
                    middle(here).zip(middle(place)).is_some_and(|(a, b)| a.distance(b) <= limit)
                });
            }
            places
        })
    }

    /// Where the agent stands and how far it sees, if it is in the open.
    pub fn field(&self) -> Option<(Point, i64)> {
        *self.field.get_or_init(|| {
            let truth = Evaluator::new(self.model, self.facts.as_facts(), self.now);
            truth
                .place_of(self.agent)
                .filter(|&place| !self.is_shut() && self.ground.is_open(place))?;
            let sight = truth.attribute(self.agent, self.model.core.sight).number();
            let sight = sight.map_or(REACH, |sight| sight.thousandths());
            Some((truth.position(self.agent)?, self.limit.map_or(sight, |limit| limit.min(sight))))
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
        self.around().contains(&place)
            || self.through_windows().contains(&place)
            || site.and_then(|site| site.area).is_some_and(|area| self.reaches(area.centre()))
    }

    pub fn sees(&self, thing: EntityId) -> bool {
        let Self { facts, model, now, .. } = *self;
        // Whatever is held is seen if its holder is, unless it is pocketed.
        let (mut thing, mut passed) = (thing, SmallVec::<[EntityId; 4]>::new());
        loop {
            if thing == self.agent || self.around().contains(&thing) {
                return true;
            }
            if model.is_place(thing) {
                return self.looks_into(thing);
            }
            if model.is_way(thing) {
                let side = |&side: &AttributeId| facts.value(thing, side, now).entity();
                let mut sides = model.core.sides.iter().filter_map(side);
                return sides.any(|place| self.looks_into(place));
            }
            if let Some(listed) = facts.agents_seen_by(self.agent).filter(|_| model.is_agent(thing))
            {
                let is_listed = listed.binary_search(&thing).is_ok();
                // A host knows nothing of what dulls the eye, so that still counts.
                if !is_listed || self.limit.is_none() {
                    return is_listed;
                }
            }
            let Some(holder) = facts.holder_of(model, thing, now) else { return false };
            if self.ground.is_open(holder) && facts.has_position(thing, now) {
                return self.around().contains(&holder)
                    || self.through_windows().contains(&holder)
                    || facts.position(thing, now).is_some_and(|point| self.reaches(point));
            }
            if self.is_hidden_by(holder, thing.kind()) || passed.contains(&holder) {
                return false;
            }
            passed.push(holder);
            thing = holder;
        }
    }

    /// Whether what the agent is doing sets a limit to its sight.
    pub fn is_dulled(&self) -> bool {
        self.limit.is_some()
    }

    /// Whether the agent would see a thing of this kind if `holder` held it.
    pub fn shows(&self, holder: EntityId, kind: KindId) -> bool {
        !self.is_shut() && !self.is_hidden_by(holder, kind) && self.sees(holder)
    }

    fn is_hidden_by(&self, holder: EntityId, kind: KindId) -> bool {
        !self.model.is_place(holder)
            && self.model[kind].secrets.contains(&self.model.core.holder)
            && holder != self.agent
            && !self.around().contains(&holder)
    }

    /// Visits each thing of some kinds that the agent sees.
    pub fn each(&self, kinds: KindRange, visit: Visit) -> Flow {
        let Some(listed) = self.facts.agents_seen_by(self.agent) else {
            return self.each_on_the_map(kinds, visit);
        };
        let (mut seen, holders) = (Vec::new(), self.facts.holder_kinds());
        let mut add = |thing: EntityId| {
            seen.extend((kinds.contains(thing.kind()) && self.sees(thing)).then_some(thing));
            GO_ON
        };
        self.each_on_the_map(kinds, &mut add)?;
        for &other in listed {
            add(other)?;
            self.each_held(other, kinds, &holders, &mut add)?;
        }
        seen.sort_unstable();
        seen.dedup();
        seen.into_iter().try_for_each(visit)
    }

    fn each_on_the_map(&self, kinds: KindRange, visit: Visit) -> Flow {
        let Self { facts, model, ground, now, .. } = *self;
        let holders = facts.holder_kinds();
        let mut visit_if_seen = |thing: EntityId| {
            if kinds.contains(thing.kind()) && self.sees(thing) { visit(thing) } else { GO_ON }
        };
        let near = self.around().iter().chain(self.through_windows()).copied();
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
        let mut visited = FxHashSet::default();
        if places.len() > 1 {
            places.retain(|&mut place| visited.insert(place));
        }
        for &root in places.iter().chain(&outside) {
            visit_if_seen(root)?;
            self.each_held(root, kinds, &holders, &mut visit_if_seen)?;
        }
        GO_ON
    }

    /// However deep they lie. Nothing that is in `root` may hold it.
    fn each_held(
        &self,
        root: EntityId,
        kinds: KindRange,
        holders: &[KindId],
        visit: Visit,
    ) -> Flow {
        let Self { facts, model, .. } = *self;
        let mut pending = SmallVec::<[EntityId; 8]>::from_slice(&[root]);
        while let Some(holder) = pending.pop() {
            facts.each_referrer(model.core.holder, holder, kinds, &mut |inner| {
                if model.is_place(inner) { GO_ON } else { visit(inner) }
            })?;
            for &kind in holders.iter().filter(|&&kind| !model.is_fixed(kind)) {
                let containers = KindRange::exactly(kind);
                let _ = facts.each_referrer(model.core.holder, holder, containers, &mut |inner| {
                    pending.push(inner);
                    GO_ON
                });
            }
        }
        GO_ON
    }
}
