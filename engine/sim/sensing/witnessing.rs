//! Finds who sees or hears a happening, and brings it to them.

use crate::base::{Millis, Number, Point, Rect, SECOND};
use crate::logic::{Bindings, Fact, Facts, Flow, GO_ON, STOP, Update};
use crate::model::*;
use crate::sim::digest::is_memorable_attribute;
use crate::sim::mind::{EntryId, Glimpse, Response};
use crate::sim::world::{Eye, LONGEST_SIGHT};
use crate::sim::{Percept, RecordKind, Town};

/// Without a cap, a crowd in one square would cost the square of its size. A sound carries to more.
const MOST_WITNESSES: usize = 16;
const MOST_HEARERS: usize = 64;
/// In millimetres. Nobody is looked for further off, whatever the KB says.
const FURTHEST_SOUND: i64 = 1 << 22;
/// Because it is positive, reactions to reactions cannot stop the clock.
pub const REACTION_TIME: Millis = SECOND;
/// To something that is about to hit.
const REFLEX_TIME: Millis = 200;

#[derive(Clone, Copy)]
pub struct Witness {
    pub agent: EntityId,
    /// If not, it only hears.
    pub sees: bool,
}

impl Town {
    /// Those who take part come first, then those in the same place, then the nearest.
    pub(in crate::sim) fn witnesses(&self, id: ActionId, args: &[Value]) -> Vec<Witness> {
        let (model, world, now) = (&*self.model, &self.world, self.now);
        let (action, truth) = (&model[id], world.evaluator(now));
        let Some(source) = args.first().and_then(|first| first.entity()) else { return Vec::new() };
        let range = |given: &Option<Expr>| {
            Some(truth.number(given.as_ref()?, &mut Bindings::from_slice(args))?.thousandths())
        };
        let (earshot, eyeshot) = (range(&action.heard_within), range(&action.seen_within));
        let limit = if earshot.is_some() { MOST_HEARERS } else { MOST_WITNESSES };
        let performer = (!action.is_mishap()).then_some(source);

        let partners = action.roles.iter().skip(1).filter_map(|role| args[role.slot].entity());
        let mut found: Vec<Witness> = partners.map(|agent| Witness { agent, sees: true }).collect();
        let place = truth
            .outwards(source)
            .find(|&own| model.is_place(own))
            .or_else(|| truth.places_at(source).first().copied());
        let point = truth.position(source).or_else(|| truth.position(place?));
        let consider = |agent: EntityId| {
            if Some(agent) != performer && found.iter().all(|own| own.agent != agent) {
                let is_here = world.holder(agent) == place
                    && place.is_some_and(|own| !world.ground.is_street(own));
                let line = || point.zip(truth.position(agent));
                let is_close = eyeshot.is_none_or(|range| {
                    line().is_some_and(|(a, b)| a.distance(b) <= range) && range > 0
                });
                let sees =
                    agent == source || (is_close && (is_here || world.sees(agent, source, now)));
                // Each wall halves the distance that a sound carries.
                let carries = |range: i64| {
                    line().is_some_and(|(a, b)| {
                        a.distance(b) <= range >> world.ground.cover().walls(a, b).len().min(63)
                    })
                };
                if sees || earshot.is_some_and(|range| is_here || carries(range)) {
                    found.push(Witness { agent, sees });
                }
            }
            if found.len() < limit { GO_ON } else { STOP }
        };
        let _ = self.each_bystander(args, place, point, [earshot, eyeshot], consider);
        found
    }

    /// Whoever might perceive a happening, in the order in which they count. Some come twice.
    fn each_bystander(
        &self,
        args: &[Value],
        place: Option<EntityId>,
        point: Option<Point>,
        [earshot, eyeshot]: [Option<i64>; 2],
        mut visit: impl FnMut(EntityId) -> Flow,
    ) -> Flow {
        let (model, world, now) = (&*self.model, &self.world, self.now);
        let (truth, agents) = (world.evaluator(now), model.family(model.core.agent));
        let named = args.iter().filter_map(|arg| arg.entity());
        named.filter(|&own| model.is_agent(own)).try_for_each(&mut visit)?;

        let Some((source, place)) = args[0].entity().zip(place) else { return GO_ON };
        let eye = Eye::new(world, source, now);
        let here = std::iter::once(&place).filter(|&&own| !world.ground.is_street(own));
        for &room in here.chain(eye.panes()) {
            world.each_referrer(model.core.holder, room, agents, &mut visit)?;
        }

        let open = world
            .ground
            .is_open(place)
            .then(|| eyeshot.unwrap_or(LONGEST_SIGHT).min(LONGEST_SIGHT));
        let Some((point, range)) = point.zip(open.max(earshot)) else { return GO_ON };
        let area = Rect::spanning(point, point).grown(range.min(FURTHEST_SOUND));
        let mut near = world.near(area, agents, earshot.is_some());
        near.sort_by_cached_key(|&own| truth.distance(own, source).unwrap_or(Number::MAX));
        near.into_iter().try_for_each(visit)
    }

    /// Passes a happening that has just been recorded to its witnesses, to react to.
    pub(in crate::sim) fn show(
        &mut self,
        witnesses: &[Witness],
        id: u64,
        owner: Option<EntryId>,
    ) -> Option<()> {
        let record = self
            .records
            .iter()
            .rev()
            .find(|record| record.id == id)
            .filter(|_| !witnesses.is_empty())?;
        let (action, is_start) = match record.kind {
            RecordKind::Done(action)
            | RecordKind::Mishap(action)
            | RecordKind::Occasion(action) => (action, false),
            RecordKind::Action(action) | RecordKind::Continued(action) => (action, true),
            _ => return None,
        };
        let (args, place, is_sudden) =
            (record.args.clone(), record.place, action == self.model.core.incoming);
        let root = owner.and_then(|job| self.entry(job)?.root).unwrap_or(id);
        // Whoever began with a greeting does not take the answer as a reason to greet again.
        if let Some(job) = owner.filter(|_| matches!(record.kind, RecordKind::Done(_))) {
            self.mind_mut(job.agent)?.responds(root, Response::Action(action));
        }
        for &Witness { agent, sees: is_seen } in witnesses {
            let args = args.clone();
            let percept = Percept::Happening { id, action, is_start, args, place, is_seen, root };
            self.perceive(agent, percept, if is_sudden { REFLEX_TIME } else { REACTION_TIME });
        }
        Some(())
    }

    pub(super) fn perceive(
        &mut self,
        agent: EntityId,
        percept: Percept,
        delay: Millis,
    ) -> Option<()> {
        let time = self.now + delay;
        let inbox = &mut self.mind_mut(agent)?.inbox;
        inbox.insert(inbox.partition_point(|entry| entry.0 <= time), (time, percept));
        self.nudge(agent, time);
        Some(())
    }

    /// Those who see a deed remember who did it where, and whatever in it is secret or news.
    pub(in crate::sim) fn impress(
        &mut self,
        witnesses: &[Witness],
        id: ActionId,
        source: Option<EntityId>,
        updates: &[Update],
        cause: u64,
    ) {
        if !self.digest.draws_eyes[id.index()] {
            return;
        }
        let model = &self.model;
        let changed = updates.iter().filter_map(|update| match *update {
            Update::Set { entity, attribute, .. } | Update::Add { entity, attribute, .. } => {
                is_memorable_attribute(model, entity.kind(), attribute)
                    .then_some(Fact::Attribute(entity, attribute))
            }
            Update::Relate { relation, ref args, .. } => (model[relation].is_secret
                || model[relation].is_told)
                .then(|| Fact::Related(relation, args.clone())),
            _ => None,
        });
        let changed: Vec<Glimpse> = changed.map(Glimpse::Fact).collect();
        for agent in witnesses.iter().filter(|own| own.sees).map(|own| own.agent) {
            self.find_out(agent, &changed, Some(cause));
            source.into_iter().for_each(|source| _ = self.note_whereabouts(agent, source));
            if !changed.is_empty() {
                self.alert(agent);
            }
        }
    }

    /// Remembers where a thing is, if it is in view.
    pub(super) fn note_whereabouts(&mut self, agent: EntityId, thing: EntityId) -> Option<()> {
        let outlook = self.outlook(self.mind(agent)?);
        outlook.sees(agent, thing, self.now);
        let glimpses = outlook.into_glimpses();
        self.learn(agent, &glimpses);
        Some(())
    }

    /// Has an agent go over its goals and plans, once it has had time to take some news in.
    pub(super) fn alert(&mut self, agent: EntityId) -> Option<()> {
        let time = self.now + REACTION_TIME;
        let mind = self.mind_mut(agent)?;
        mind.has_news = true;
        mind.retry_stuck_goals(time);
        self.wake_at(agent, time);
        Some(())
    }
}
