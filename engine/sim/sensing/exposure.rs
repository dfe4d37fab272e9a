//! How far one happening can be seen and heard, and what any one agent makes out of it.

use smallvec::SmallVec;

use super::dulled::{hearing_limit, is_woken_by_name};
use crate::base::{Point, Rect};
use crate::logic::{Bindings, Facts};
use crate::model::*;
use crate::sim::present::Present;

/// With no more than these to wake, it is quicker to try each than to go through those near.
const FEW_WAKEABLE: usize = 32;

#[derive(Clone, Copy)]
pub struct Witness {
    pub agent: EntityId,
    /// If not, it only hears.
    pub sees: bool,
}

pub struct Exposure<'a> {
    pub(super) present: Present<'a>,
    pub(super) action: ActionId,
    pub(super) args: &'a [Value],
    /// Its first argument, which is what is seen.
    pub(super) source: EntityId,
    pub place: Option<EntityId>,
    pub(super) point: Option<Point>,
    /// In millimetres.
    earshot: Option<i64>,
    eyeshot: Option<i64>,
}

impl<'a> Exposure<'a> {
    /// `None` for a happening with no arguments, which is nowhere.
    pub fn of(present: Present<'a>, action: ActionId, args: &'a [Value]) -> Option<Self> {
        let (model, truth, source) = (present.model, present.truth(), args.first()?.entity()?);
        let range = |given: &Option<Expr>| {
            Some(truth.number(given.as_ref()?, &mut Bindings::from_slice(args))?.thousandths())
        };
        let place = truth
            .outwards(source)
            .find(|&outer| model.is_place(outer))
            .or_else(|| truth.places_at(source).first().copied());
        let point = truth.position(source).or_else(|| truth.position(place?));
        let (earshot, eyeshot) =
            (range(&model[action].heard_within), range(&model[action].seen_within));
        Some(Self { present, action, args, source, place, point, earshot, eyeshot })
    }

    /// In millimetres.
    pub(super) fn distance_of(&self, agent: EntityId) -> Option<i64> {
        Some(self.point?.distance(self.present.truth().position(agent)?))
    }

    pub(super) fn is_here(&self, agent: EntityId) -> bool {
        let is_a_spot = |&place: &EntityId| !self.present.world.ground.is_street(place);
        self.place
            .filter(is_a_spot)
            .is_some_and(|place| self.present.truth().place_of(agent) == Some(place))
    }

    /// Each wall halves the distance that a sound carries.
    fn is_heard_by(&self, agent: EntityId, limit: Option<i64>) -> bool {
        let Some(earshot) = self.earshot.filter(|_| limit != Some(0)) else { return false };
        let range = limit.map_or(earshot, |limit| limit.min(earshot));
        let carries = |(from, to): (Point, Point)| {
            let walls = || self.present.world.ground.cover().walls(from, to).len();
            from.distance(to) <= range && from.distance(to) <= range >> walls().min(63)
        };
        self.is_here(agent)
            || self.point.zip(self.present.truth().position(agent)).is_some_and(carries)
    }

    /// Performers are no witnesses, and partners always are.
    fn perceived(&self, agent: EntityId, is_dulled: bool) -> Option<Witness> {
        let Present { model, world, now, .. } = self.present;
        if let Some(role) = model[self.action].role_of(agent, self.args) {
            return (role.slot > 0).then_some(Witness { agent, sees: true });
        }
        let is_close = self.eyeshot.is_none_or(|range| {
            range > 0 && self.distance_of(agent).is_some_and(|apart| apart <= range)
        });
        let is_in_view = || {
            let eye = world.eye(agent, now);
            let eye = if is_dulled { eye } else { eye.undulled() };
            let is_plain = || self.is_here(agent) && world.listed_sight(agent).is_none();
            !eye.is_shut() && (is_plain() || eye.sees(self.source))
        };
        // What befalls an agent is felt, whatever it is doing.
        let sees = agent == self.source || (is_close && is_in_view());
        let limit = hearing_limit(world, agent).filter(|_| is_dulled);
        (sees || self.is_heard_by(agent, limit)).then_some(Witness { agent, sees })
    }

    /// Whoever it wakes perceives it as anyone else would.
    pub fn witness(&self, agent: EntityId) -> Option<Witness> {
        self.perceived(agent, !self.wakes(agent))
    }

    /// Whether it is in an agent's earshot, as dulled.
    pub(super) fn is_heard_clearly_by(&self, agent: EntityId) -> bool {
        self.is_heard_by(agent, hearing_limit(self.present.world, agent))
    }

    /// The action by which an agent misses it, or only hears it, if that is why.
    pub fn dulled_by(&self, agent: EntityId) -> Option<ActionId> {
        let clarity = |witness: Option<Witness>| witness.map(|witness| witness.sees);
        let is_dulled = clarity(self.witness(agent)) < clarity(self.perceived(agent, false));
        self.present.world.dulling_actions(agent).first().copied().filter(|_| is_dulled)
    }

    pub(super) fn wakes(&self, agent: EntityId) -> bool {
        let Present { model, world, rules, .. } = self.present;
        if !rules.can_wake[self.action.index()]
            || world.dulling_actions(agent).is_empty()
            || model[self.action].role_of(agent, self.args).is_some()
        {
            return false;
        }
        let is_startled = |dulling: &Dulling| {
            dulling.is_woken_by_sounds
                && agent != self.source
                && self.is_heard_by(agent, dulling.hearing)
        };
        world.dullings(agent).any(is_startled)
            || (is_woken_by_name(world, agent, self.action, self.args)
                && (self.args.contains(&agent.into()) || self.perceived(agent, false).is_some()))
    }

    /// The agents among its arguments.
    pub(super) fn named(&self) -> impl Iterator<Item = EntityId> {
        let Present { model, world, .. } = self.present;
        let things = self.args.iter().filter_map(|arg| arg.entity());
        things.filter(move |&thing| model.is_agent(thing) && world.exists(thing))
    }

    /// At least the agents of some kinds who could perceive it, by id.
    pub(super) fn candidates(&self, kinds: KindRange) -> Vec<EntityId> {
        let (Present { world, faults, .. }, mut found) = (self.present, Vec::new());
        let certain = self.named().chain(world.listed_viewers(self.source));
        found.extend(certain.filter(|agent| kinds.contains(agent.kind())));
        // A way is seen from both its sides.
        let mut sides: SmallVec<[EntityId; 2]> = self.present.truth().places_at(self.source);
        sides.extend(self.place.filter(|place| !sides.contains(place)));
        for &side in sides.iter().filter(|&&side| !world.ground.is_street(side)) {
            world.gather_agents_in(side, kinds, true, &mut found);
            for room in world.behind_windows(side) {
                world.gather_agents_in(room, kinds, false, &mut found);
            }
        }
        let mut gather = |point: Option<Point>, range: i64, indoors_too| {
            let area = point.map(|point| Rect::spanning(point, point).grown(range.max(0)));
            world.gather_agents_near(area.as_slice(), kinds, indoors_too, &mut found);
        };
        if let Some(earshot) = self.earshot {
            gather(self.point, earshot, true);
        }
        let open = || sides.iter().copied().filter(|&side| world.ground.is_open(side));
        for side in open() {
            let point =
                if Some(side) == self.place { self.point } else { world.ground.position(side) };
            gather(point, world.usual_sight(), false);
        }
        if open().next().is_some() {
            found.extend(
                world
                    .far_sighted()
                    .filter(|&agent| kinds.contains(agent.kind()) && world.exists(agent)),
            );
        }
        faults.count_looks(found.len());
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Those whose action it breaks off, by lot.
    pub fn woken(&self) -> Vec<EntityId> {
        let Present { model, world, .. } = self.present;
        let mut woken = match world.wakeable().len() > FEW_WAKEABLE {
            true => self.candidates(model.family(model.core.agent)),
            false => world.wakeable().collect(),
        };
        woken.retain(|&agent| self.wakes(agent));
        woken.sort_by_cached_key(|&agent| world.lot(agent));
        woken
    }
}
