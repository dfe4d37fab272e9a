//! Spares an agent from thinking again after a change that can make no difference to it.

use super::Senses;
use crate::logic::{Bindings, Impact};
use crate::model::*;
use crate::sim::mind::{Entry, GlimpseLog, Urgency};
use crate::sim::world::Topic;

impl Senses<'_> {
    /// Whether news is of an attribute that no thought ever reads.
    pub(super) fn is_beneath_notice(&self, topic: Topic) -> bool {
        let Topic::Attribute(_, attribute) = topic else { return false };
        !self.present.rules.readers[attribute.index()].is_thought_about
            && !self.policy.has_scripts()
    }

    /// Whether it is worth asking `can_ignore` about this attribute.
    pub(super) fn is_tallied(&self, attribute: AttributeId) -> bool {
        !self.present.rules.readers[attribute.index()].tallying.is_empty()
    }

    /// Whether an agent who is watching `topic` only for what its dormant goals tally can do
    /// without a thought, now that one thing's attribute has changed. If so, it goes on watching.
    pub(super) fn can_ignore(
        &mut self,
        agent: EntityId,
        topic: Topic,
        change @ (thing, attribute): (EntityId, AttributeId),
    ) -> bool {
        let present = self.present;
        let (model, readers) = (present.model, &present.rules.readers[attribute.index()]);
        let watch =
            self.schedule.watches().watchers(topic).and_then(|watchers| watchers.get(&agent));
        let urgency = watch.and_then(|watch| watch.urgency(present.now));
        let Some(mind) = self.minds.get(agent).filter(|_| urgency == Some(Urgency::Rethink)) else {
            return false;
        };
        let may_read_change = |entry: &Entry| {
            let tasks = entry.steps_to_come().iter().map(|step| Rule::Task(step.work.task()));
            let mut rules = tasks.chain(entry.goal().map(Rule::Goal));
            self.policy.has_scripts()
                || entry.goal().is_none()
                || entry.involves(thing)
                || rules.any(|rule| readers.of_others.contains(&rule))
        };
        let until = mind.attention.next_thought();
        if thing == agent
            || self.schedule.is_in_turn(agent)
            || until <= present.now
            || self.policy.notices_meetings(present.truth(), agent)
            || mind.agenda.backlog().is_some()
            || mind.agenda.entries().iter().any(may_read_change)
        {
            return false;
        }
        let log = GlimpseLog::default();
        let impact = {
            let believed = present.beliefs(mind).noting(&log);
            let (beliefs, leeway) = (believed.evaluator(), mind.attention.leeway());
            let bindings = &mut Bindings::from_slice(&[agent.into()]);
            let could_have = |&&goal: &&GoalId| {
                model.is_a(agent.kind(), model[goal].signature.parameters[0].kind)
            };
            let impact_on = |goal: &GoalId| {
                beliefs.impact(
                    &present.rules.tallies[goal.index()],
                    change,
                    leeway,
                    bindings,
                    until,
                )
            };
            readers.tallying.iter().filter(could_have).map(impact_on).max()
        };
        present.faults.count_looks(1);
        match (impact, self.minds.get_mut(agent)) {
            (Some(Impact::Unknown), _) | (_, None) => return false,
            (Some(Impact::WithinLeeway), Some(mind)) => mind.attention.use_leeway(),
            (Some(Impact::None) | None, Some(_)) => {}
        }
        self.watch(agent, &log.into_glimpses(), Urgency::Rethink);
        true
    }

    /// Wakes those who are watching one thing's attribute and cannot ignore its change.
    pub(super) fn wake_concerned(&mut self, thing: EntityId, attribute: AttributeId) {
        let topic = Topic::Attribute(thing, attribute);
        let watchers = self.schedule.watches().watchers(topic).into_iter();
        // The order is arbitrary, which is harmless: each is asked alone.
        let agents: Vec<EntityId> =
            watchers.flat_map(|watchers| watchers.keys().copied()).collect();
        self.present.faults.count_looks(1 + agents.len());
        for agent in agents {
            if !self.can_ignore(agent, topic, (thing, attribute))
                && let Some(mind) = self.minds.get_mut(agent)
            {
                self.schedule.wake_watcher(topic, mind, self.present.now);
            }
        }
    }
}
