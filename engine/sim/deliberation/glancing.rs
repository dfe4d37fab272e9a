//! Whether someone who has come into sight, or changed in it, is worth a whole thought. Only that
//! one agent is tried against the goals, so a crowd is not gone through again for each newcomer.

use super::View;
use super::goals::is_met;
use super::thinker::{Deliberated, Scratch, Thinker, deliberate};
use crate::base::Time;
use crate::logic::Bindings;
use crate::model::*;
use crate::sim::mind::{Entry, Glimpse, GlimpseLog, Mind};
use crate::sim::parts::{Sighting, SightingKind};
use crate::sim::scenario::SightGoal;

/// Gives when the agent should think, and what else it read, a change to which it must watch for.
pub fn glance<'s>(
    view: &View,
    mind: &Mind,
    sightings: &[Sighting],
    scratch: &'s mut Scratch,
) -> Deliberated<'s, (Time, Vec<Glimpse>)> {
    let log = GlimpseLog::for_goals();
    let sightings = || sightings.iter().filter(|sighting| sighting.kind != SightingKind::IsThere);
    let deliberated = deliberate(view, mind, scratch, Some(&log), |thinker, _| {
        let is_awaited = |sighting: &Sighting| {
            mind.kinds_looked_for().any(|kinds| kinds.contains(sighting.other.kind()))
        };
        let mut next =
            if sightings().any(is_awaited) { view.now } else { mind.attention.next_thought() };
        for goal in view.rules.sight_goals.goals.iter().filter(|goal| is_open(thinker, goal.goal)) {
            for sighting in sightings() {
                if next > view.now {
                    next = arises_by(thinker, goal, sighting, &log, next);
                }
            }
        }
        next
    });
    deliberated.map(|next| {
        let mut glimpses = log.into_glimpses();
        glimpses.retain(|glimpse| !mind.attention.lookout().contains(glimpse));
        // Only a thought sets up a lookout for something new.
        (if glimpses.iter().any(Glimpse::needs_lookout) { view.now } else { next }, glimpses)
    })
}

/// Whether one more of a goal could make a difference before the agent next thinks anyway.
fn is_open(&Thinker { view, mind, beliefs, .. }: &Thinker, id: GoalId) -> bool {
    let (goal, held) = (&view.model[id], mind.agenda.entries().iter());
    let mut held = held.filter(|entry| entry.goal() == Some(id));
    let is_ready = |entry: &&Entry| !entry.is_stuck && entry.not_before <= view.now;
    let is_worth_the_same = !view.policy.values_goals()
        && goal.priority.as_ref().is_none_or(|priority| priority.free <= 1);
    let has_enough = match goal.signature.parameters.len() {
        1 => held.next().is_some(),
        // One is in hand, and another waits to follow it.
        _ => is_worth_the_same && held.filter(is_ready).nth(1).is_some(),
    };
    !has_enough
        && view.model.is_a(mind.agent.kind(), goal.signature.parameters[0].kind)
        && mind.agenda.rests.of_whole_goal(id, view.now).is_none()
        && beliefs.may_have(mind.agent, id)
}

/// When a goal may arise through one sighting, or else `until`.
fn arises_by(
    &Thinker { view, mind, beliefs, .. }: &Thinker,
    goal: &SightGoal,
    &Sighting { other, kind, .. }: &Sighting,
    log: &GlimpseLog,
    until: Time,
) -> Time {
    beliefs.count_looks(1);
    if goal.tallied.iter().any(|kinds| kinds.contains(other.kind())) {
        return view.now;
    }
    let probes = goal.probes.iter();
    let probes =
        probes.filter(|probe| kind != SightingKind::Leaves && probe.kinds.contains(other.kind()));
    probes.fold(until, |until, probe| {
        let mut bindings: Bindings = smallvec::smallvec![Value::NOTHING; probe.slot + 1];
        (bindings[0], bindings[probe.slot]) = (mind.agent.into(), other.into());
        log.glancing_at(Some(other), || match beliefs.holds(&probe.condition, &mut bindings) {
            true if probe.slot == 1 && view.model[goal.goal].signature.parameters.len() == 2 => {
                let (agenda, args) = (&mind.agenda, &bindings[..2]);
                let rests = agenda.rests.again_at(view.model, goal.goal, args, view.now);
                if agenda.intends(goal.goal, args) {
                    until
                } else {
                    rests.unwrap_or(view.now).min(until)
                }
            }
            true => view.now,
            false => beliefs.next_true(&probe.condition, &mut bindings, until),
        })
    })
}

/// Whether a goal has arisen only because its agent's eyes are shut. If the agent opened them to
/// pursue it, the goal would be gone, and it would shut them again without end.
pub fn rests_on_shut_eyes(view: &View, agent: EntityId, goal: GoalId, args: &[Value]) -> bool {
    let is_shut = view.world.has_eyes_shut(agent);
    view.minds.get(agent).filter(|_| is_shut).is_some_and(|mind| {
        let (believed, goal) = (view.beliefs(mind).undulled(), &view.model[goal]);
        let (beliefs, bindings) = (believed.evaluator(), &mut Bindings::from_slice(args));
        goal.when.iter().any(|when| !beliefs.holds(when, bindings))
            || (goal.deadline.is_none() && is_met(goal, beliefs, bindings))
    })
}
