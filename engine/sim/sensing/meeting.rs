//! Brings the world's news to `Meetings`, and its sightings to minds.

use super::{REACTION_TIME, Senses};
use crate::base::Time;
use crate::logic::Facts;
use crate::model::*;
use crate::sim::mind::{Glimpse, Mind, Urgency};
use crate::sim::parts::{Interest, Sighting, SightingKind};
use crate::sim::present::Present;
use crate::sim::scenario::SightGoal;
use crate::sim::world::Topic;

/// It follows from what a mind has saved.
pub fn interest_of(Present { model, rules, .. }: Present, mind: &Mind) -> Interest {
    let agents = model.family(model.core.agent);
    let of_agents = |kinds: KindRange| {
        let (first, end) = (kinds.first.max(agents.first), kinds.end.min(agents.end));
        (first < end).then_some(KindRange { first, end })
    };
    let screened = mind.attention.lookout().iter().filter_map(|sight| match *sight {
        Glimpse::Screening(kinds) => Some(kinds),
        _ => None,
    });
    let for_goals = screened.reduce(KindRange::spanning);
    let for_plans = mind.kinds_looked_for().filter_map(of_agents).reduce(KindRange::spanning);
    let tallies = |sight: &SightGoal| {
        !sight.tallied.is_empty()
            && model.is_a(mind.agent.kind(), model[sight.goal].signature.parameters[0].kind)
    };
    let goals = for_goals.map(|_| &rules.sight_goals);
    Interest {
        meets: mind.attention.notices_meetings(),
        looks_for: for_goals.into_iter().chain(for_plans).reduce(KindRange::spanning),
        minds_partings: for_plans.is_some()
            || goals.is_some_and(|all| all.goals.iter().any(tallies)),
        minds_positions: for_plans.is_some() || goals.is_some_and(|all| all.reads_positions),
    }
}

/// The agents whose place, route or sight some news changes.
fn moved_by(Present { model, world, now, .. }: Present, news: &[Topic]) -> Vec<EntityId> {
    let (core, agents, mut moved) = (model.core, model.family(model.core.agent), Vec::new());
    for &topic in news {
        let (thing, attribute) = match topic {
            Topic::Attribute(thing, attribute) => (thing, attribute),
            Topic::Moves(thing) => (thing, core.holder),
            _ => continue,
        };
        if attribute == core.holder || attribute == core.sight {
            moved.extend(model.is_agent(thing).then_some(thing));
            if world.has_passengers() {
                world.gather_agents_in(thing, agents, false, &mut moved);
            }
        } else if attribute == core.see_through {
            for side in core.sides.iter().filter_map(|&side| world.value(thing, side, now).entity())
            {
                world.gather_agents_in(side, agents, false, &mut moved);
            }
        }
    }
    moved
}

/// The agents of whom some news changes what a goal may read, each with whether that is only its place.
fn changed_by(Present { model, rules, .. }: Present, news: &[Topic]) -> Vec<(EntityId, bool)> {
    let (goals, holder) = (&rules.sight_goals, model.core.holder);
    let changed = news.iter().filter_map(|&topic| match topic {
        Topic::Attribute(thing, attribute) if attribute == holder => Some((thing, true)),
        Topic::Attribute(thing, attribute) | Topic::Referrers(attribute, thing, _) => {
            let is_read = if attribute == holder {
                goals.reads_positions
            } else {
                goals.attributes.contains(&attribute)
            };
            is_read.then_some((thing, false))
        }
        Topic::Relation(relation, Some(thing)) => {
            goals.relations.contains(&relation).then_some((thing, false))
        }
        _ => None,
    });
    let mut changed: Vec<_> = changed.filter(|&(thing, _)| model.is_agent(thing)).collect();
    changed.sort_unstable();
    changed.dedup_by_key(|&mut (agent, _)| agent);
    changed
}

impl Senses<'_> {
    /// An agent has thought, and is from now on told of those whom it is looking out for.
    pub(super) fn look_out_for_agents(&mut self, agent: EntityId) {
        let Some(mind) = self.minds.get_mut(agent) else { return };
        let has_hook = self.policy.notices_meetings(self.present.truth(), agent);
        mind.attention.notice_meetings(has_hook && !mind.agenda.is_played());
        let interest = interest_of(self.present, mind);
        if interest != Interest::default() {
            self.present.world.announce_routes();
        }
        self.meetings.set_interest(agent, interest);
    }

    /// What the world's news shows at once to those who are looking out for others.
    pub fn find_sightings(&mut self) -> Vec<Sighting> {
        let (present, news, mut found) = (self.present, self.present.world.news(), Vec::new());
        self.meetings.update(present, moved_by(present, news), &mut found);
        for (agent, is_move) in changed_by(present, news) {
            self.meetings.note_change(present, agent, is_move, &mut found);
        }
        found
    }

    /// A glance has shown when a viewer should think, and what could bring that forward.
    pub fn heed_glance(
        &mut self,
        viewer: EntityId,
        sightings: &[Sighting],
        time: Time,
        glimpses: &[Glimpse],
    ) {
        if time > self.present.now {
            self.watch(viewer, glimpses, Urgency::Rethink);
        }
        if let Some(mind) = self.minds.get_mut(viewer) {
            if time <= self.present.now {
                let holder = self.present.model.core.holder;
                let news = sightings.iter().map(|seen| Topic::Attribute(seen.other, holder));
                news.for_each(|topic| mind.agenda.note_news(topic));
            } else if time < mind.attention.next_thought() {
                mind.agenda.upset();
            }
            self.schedule.wake(mind, time);
        }
    }

    /// Has one viewer react to those whom it has just met, in an order of its own.
    pub fn meet(&mut self, viewer: EntityId, sightings: &[Sighting]) {
        let Some(mind) =
            self.minds.get_mut(viewer).filter(|mind| mind.attention.notices_meetings())
        else {
            return;
        };
        let is_met = |sighting: &&Sighting| {
            matches!(sighting.kind, SightingKind::Appears | SightingKind::IsThere)
        };
        let mut met: Vec<EntityId> = sightings.iter().filter(is_met).map(|met| met.other).collect();
        met.sort_by_cached_key(|&other| self.present.truth().tie_break(viewer, other));
        let time = self.present.now + REACTION_TIME;
        if !met.is_empty() {
            met.into_iter().for_each(|other| mind.attention.meet_at(time, other));
            self.schedule.nudge(mind, time);
        }
    }
}
