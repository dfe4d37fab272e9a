//! Works out when an agent that has settled must next think.

use crate::base::{DAY, Time};
use crate::model::{EntityId, GoalId};
use crate::sim::deliberation::foresee_goals;
use crate::sim::mind::{Activity, ActivityState, Urgency};
use crate::sim::town::Town;

/// That is when a pause ends, a dormant goal arises, or the view changes, and `until` at the latest.
pub fn set_next_thought(town: &mut Town, agent: EntityId, until: Time, dormant: &[GoalId]) {
    let (Some(mind), now) = (town.minds.get(agent), town.now) else { return };
    let pauses =
        mind.agenda.entries().iter().map(|entry| entry.not_before).filter(|&end| end > now);
    // The agent thinks anyway when an activity ends, so it need look no further.
    let end = |activity: &Activity| match (activity.state, town.world.underway(agent)) {
        (ActivityState::Moving { chase: Some(chase), .. }, _) => chase.until,
        (ActivityState::Moving { .. }, Some(underway)) => {
            underway.motion().map_or(activity.due(), |(end, _)| end)
        }
        _ => activity.due(),
    };
    // Waking daily keeps superseded entries from piling up in the schedule.
    let until = until.min(mind.attention.next_thought()).min(now + DAY);
    let until = pauses.chain(mind.agenda.activities().map(end)).fold(until, Time::min);
    let foreseen = town.deliberate(agent, |view, mind, scratch| {
        Some(foresee_goals(view, mind, dormant, until, scratch))
    });
    let Some((until, leeway, glimpses)) = foreseen else { return };
    let mut senses = town.senses();
    senses.watch(agent, &glimpses, Urgency::Rethink);
    let next_thought = senses.keep_lookout(agent, until);
    if let Some(mind) = town.minds.get_mut(agent) {
        mind.attention.think_by(next_thought);
        mind.attention.set_leeway(leeway);
    }
}
