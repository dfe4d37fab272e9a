//! Goals arise, lapse, and are met.

use smallvec::SmallVec;

use crate::base::{MINUTE, Millis, Time};
use crate::model::{EntityId, GoalId};
use crate::sim::deliberation::{
    ArisenGoal, GoalReview, achievement, rests_on_shut_eyes, review_goals,
};
use crate::sim::mind::{Entry, EntryId, Purpose, Urgency};
use crate::sim::outcomes::{Operation, perform};
use crate::sim::parts::RecordKind;
use crate::sim::town::Town;
use crate::sim::tracing::Thought;

/// A goal that has lapsed, or that a policy drops or finds worthless, is looked at again after this long.
pub const SECOND_THOUGHTS: Millis = 30 * MINUTE;

/// What a review leaves for later.
pub struct ToCome {
    pub next_review: Time,
    /// The goals whose `when` does not hold.
    pub dormant: SmallVec<[GoalId; 16]>,
}

/// Drops the goals that have lapsed, and adds those that have arisen.
pub fn review(town: &mut Town, agent: EntityId) -> ToCome {
    let (now, is_played) = (town.now, town.is_played(agent));
    let review = town.deliberate(agent, |view, mind, scratch| {
        (!is_played).then(|| review_goals(view, mind, scratch))
    });
    let Some((review, mind)) = review.zip(town.minds.get_mut(agent)) else {
        return ToCome { next_review: Time::NEVER, dormant: SmallVec::new() };
    };
    let GoalReview { lapsed, arisen, dormant, dormancy, mut next_review, glimpses } = review;
    mind.agenda.rests.forget_past(now, |_| {});
    mind.agenda.set_dormancy(dormancy);
    let mut senses = town.senses();
    senses.learn(agent, &glimpses);
    senses.watch(agent, &glimpses, Urgency::Rethink);
    for entry in lapsed {
        // One that lapses for having waited may be due again, with a fresh start.
        next_review = next_review.min(now + SECOND_THOUGHTS);
        town.trace(|tracer| tracer.note(entry, Thought::Lapsed));
        perform(town, Operation::GiveUp { entry, cause: None });
    }
    for ArisenGoal { goal, args, cause } in arisen {
        if rests_on_shut_eyes(&town.view(), agent, goal, &args) {
            continue;
        }
        let Some(mind) = town.minds.get_mut(agent) else { break };
        let entry = mind.agenda.add(Purpose::Goal(goal), args, now);
        entry.cause = cause;
        let id = entry.id;
        town.trace(|tracer| tracer.note_arising(id));
    }
    town.trace(|tracer| tracer.note_dormant_goals(agent));
    ToCome { next_review, dormant }
}

/// Ends each entry whose plan is done and has met its wants.
pub fn conclude(town: &mut Town, agent: EntityId) {
    let is_done = |entry: &Entry| {
        entry.turn.is_some()
            && entry.assignment().is_none()
            && entry.execution.as_ref().is_some_and(|execution| execution.to_come().is_empty())
    };
    for id in town.minds.select(agent, is_done) {
        achieve(town, id);
    }
}

fn achieve(town: &mut Town, id: EntryId) {
    let Some((mind, entry)) = town.minds.with_entry(id) else { return };
    let Some((goal, execution)) = entry.goal().zip(entry.execution.as_deref()) else {
        town.minds.remove_entry(id);
        return;
    };
    let Some(achieved) = achievement(&town.view(), mind, &town.model[goal], &execution.given)
    else {
        return;
    };
    town.senses().remember_achieving(id);
    let Some(entry) = town.minds.remove_entry(id) else { return };
    super::deadlines::follow_achievement(town, &entry);
    let Entry { args, cause, execution: Some(execution), .. } = entry else { return };
    let causes = cause.into_iter().chain(execution.outcomes.last().copied());
    town.record(RecordKind::Achieved(goal), &execution.given, causes);
    if let Some(rest) = achieved.rest
        && let Some(mind) = town.minds.get_mut(id.agent)
    {
        mind.agenda.rests.after_achieving(&town.model, goal, &args, town.now + rest);
    }
}
