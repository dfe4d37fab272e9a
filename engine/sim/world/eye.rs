//! What one agent can see: its own place, what a window shows, and in the open, whatever is in
//! range with no building in between.

use std::cell::OnceCell;

use smallvec::SmallVec;

use super::World;
use crate::base::{Point, Rect, Time};
use crate::logic::{Facts, Flow, GO_ON, REACH, Visit};
use crate::model::*;

/// Nobody sees further, in millimetres, so witnesses need not be looked for further off.
pub const LONGEST_SIGHT: i64 = 150_000;
const MAX_NESTING: usize = 16;

pub struct Eye<'a> {
    world: &'a World,
    agent: EntityId,
    now: Time,
    /// What the agent is in, innermost first, less the street.
    pub around: SmallVec<[EntityId; 4]>,
    panes: OnceCell<SmallVec<[EntityId; 2]>>,
    field: OnceCell<Option<(Point, i64)>>,
}

impl<'a> Eye<'a> {
    pub fn new(world: &'a World, agent: EntityId, now: Time) -> Self {
        let (mut around, mut inner) = (SmallVec::new(), agent);
        for _ in 0..MAX_NESTING {
            let Some(outer) = world.holder(inner) else { break };
            if !world.ground.is_street(outer) {
                around.push(outer);
            }
            inner = outer;
        }
        Self { world, agent, now, around, panes: OnceCell::new(), field: OnceCell::new() }
    }

    /// The places behind the see-through ways of the agent's own.
    pub fn panes(&self) -> &[EntityId] {
        self.panes.get_or_init(|| {
            let (world, core, mut panes) = (self.world, self.world.model.core, SmallVec::new());
            let here = self.around.iter().find(|&&own| world.model.is_place(own));
            for (&here, side) in here.into_iter().flat_map(|here| [(here, 0), (here, 1)]) {
                let _ = world.each_referrer(
                    core.sides[side],
                    here,
                    world.model.family(core.way),
                    &mut |way| {
                        if world.value(way, core.see_through, self.now) == Value::YES {
                            panes.extend(world.value(way, core.sides[1 - side], self.now).entity());
                        }
                        GO_ON
                    },
                );
            }
            panes
        })
    }

    /// Where the agent stands and how far it sees, if it is in the open.
    pub fn field(&self) -> Option<(Point, i64)> {
        *self.field.get_or_init(|| {
            let truth = self.world.evaluator(self.now);
            truth.place_of(self.agent).filter(|&place| self.world.ground.is_open(place))?;
            let sight = truth.attribute(self.agent, truth.model.core.sight).number();
            Some((
                truth.position(self.agent)?,
                sight.map_or(REACH, |sight| sight.thousandths().min(LONGEST_SIGHT)),
            ))
        })
    }

    /// Whether a point in the open is in view.
    pub fn reaches(&self, point: Point) -> bool {
        self.field().is_some_and(|(own, range)| {
            own.distance(point) <= range && self.world.ground.cover().is_clear(own, point)
        })
    }

    fn looks_into(&self, place: EntityId) -> bool {
        let site = self.world.ground.site(place).filter(|site| !site.is_roofed);
        self.around.contains(&place)
            || self.panes().contains(&place)
            || site.and_then(|site| site.area).is_some_and(|area| self.reaches(area.centre()))
    }

    pub fn sees(&self, thing: EntityId) -> bool {
        self.sees_within(thing, MAX_NESTING)
    }

    /// Nothing is seen that lies more than `depth` things deep.
    fn sees_within(&self, thing: EntityId, depth: usize) -> bool {
        let (world, model) = (self.world, &*self.world.model);
        if thing == self.agent || self.around.contains(&thing) {
            return true;
        }
        if model.is_place(thing) {
            return self.looks_into(thing);
        }
        if model.is_way(thing) {
            let side = |&side: &AttributeId| world.value(thing, side, self.now).entity();
            return model.core.sides.iter().filter_map(side).any(|place| self.looks_into(place));
        }
        let Some(holder) = world.holder(thing) else { return false };
        match world.underway(thing).filter(|_| world.ground.is_open(holder)) {
            Some(underway) => {
                self.around.contains(&holder)
                    || self.panes().contains(&holder)
                    || self.reaches(underway.point(&world.ground, self.now))
            }
            None => self.shows_within(holder, thing.kind(), depth),
        }
    }

    /// Whether the agent would see a thing of this kind if `holder` held it.
    pub fn shows(&self, holder: EntityId, kind: KindId) -> bool {
        self.shows_within(holder, kind, MAX_NESTING)
    }

    fn shows_within(&self, holder: EntityId, kind: KindId, depth: usize) -> bool {
        let model = &*self.world.model;
        if model.is_place(holder) {
            return self.looks_into(holder);
        }
        let is_pocketed = model[kind].secrets.contains(&model.core.holder);
        holder == self.agent
            || self.around.contains(&holder)
            || (!is_pocketed && depth > 0 && self.sees_within(holder, depth - 1))
    }

    pub fn each(&self, kinds: KindRange, visit: Visit) -> Flow {
        let (world, model) = (self.world, &*self.world.model);
        let holders = world.holder_kinds();
        let mut seen = |thing| {
            if kinds.contains(EntityId::kind(thing)) && self.sees(thing) {
                visit(thing)
            } else {
                GO_ON
            }
        };
        let places =
            self.around.iter().chain(self.panes()).copied().filter(|&own| model.is_place(own));
        let mut places: SmallVec<[EntityId; 8]> = places.collect();
        let mut outside = Vec::new();
        if let Some((point, range)) = self.field() {
            let area = Rect::spanning(point, point).grown(range);
            let open =
                world.ground.cover().places_in(area).into_iter().filter(|site| !site.is_roofed);
            places.extend(open.map(|site| site.place));
            let is_of_use =
                |own: &EntityId| kinds.contains(own.kind()) || holders.contains(&own.kind());
            let is_outside = |own: &EntityId| {
                world.holder(*own).is_some_and(|place| world.ground.is_street(place))
            };
            outside.extend(world.traffic().passing(area).filter(is_of_use).filter(is_outside));
            outside.sort_unstable();
            outside.dedup();
        }
        let places = places
            .iter()
            .enumerate()
            .filter(|(index, own)| !places[..*index].contains(own))
            .map(|entry| entry.1);
        for &root in places.chain(&outside) {
            seen(root)?;
            self.each_held(root, kinds, &holders, 0, &mut seen)?;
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
        let (world, model) = (self.world, &*self.world.model);
        world.each_referrer(model.core.holder, holder, kinds, &mut |inner| {
            if model.is_place(inner) { GO_ON } else { visit(inner) }
        })?;
        holders.iter().filter(|&&kind| depth < MAX_NESTING && !model.is_fixed(kind)).try_for_each(
            |&kind| {
                world.each_referrer(
                    model.core.holder,
                    holder,
                    KindRange::exactly(kind),
                    &mut |inner| self.each_held(inner, kinds, holders, depth + 1, visit),
                )
            },
        )
    }
}
