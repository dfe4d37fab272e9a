//! Goals arise, lapse, and are met.

use smallvec::SmallVec;

use crate::base::Time;
use crate::logic::Facts;
use crate::model::{EntityId, GoalId};
use crate::sim::deliberation::{
    ArisenGoal, Changes, GoalReview, Postponement, SECOND_THOUGHTS, achievement,
    rests_on_shut_eyes, review_goals,
};
use crate::sim::mind::{Entry, EntryId, Urgency};
use crate::sim::outcomes::{Operation, perform};
use crate::sim::parts::RecordKind;
use crate::sim::town::Town;
use crate::sim::tracing::{Bound, Thought};

/// What a review leaves for later.
pub struct ToCome {
    pub next_review: Time,
    /// The goals whose `when` does not hold.
    pub dormant: SmallVec<[GoalId; 16]>,
}

/// Drops the goals that have lapsed, and adds those that have arisen.
pub fn review(town: &mut Town, agent: EntityId, changes: &Changes) -> ToCome {
    let (now, is_played) = (town.now, town.is_played(agent));
    let review = town.deliberate(agent, |view, mind, scratch| {
        (!is_played).then(|| review_goals(view, mind, changes, scratch))
    });
    let Some((review, mind)) = review.zip(town.minds.get_mut(agent)) else {
        return ToCome { next_review: Time::NEVER, dormant: SmallVec::new() };
    };
    let GoalReview {
        lapsed,
        arisen,
        dormant,
        dormancy,
        mut next_review,
        glimpses,
        surveys,
        selections,
        postponed,
    } = *review;
    if !surveys.is_empty() || mind.agenda.backlog().is_some() {
        let backlog = mind.agenda.open_backlog();
        backlog.surveys = surveys;
        for (goal, postponement) in postponed {
            let inputs =
                town.rules.goal_inputs.private[goal.index()].as_deref().unwrap_or_default();
            match postponement {
                Postponement::Until(time) => backlog.review_times.postpone(goal, time, &[]),
                Postponement::UnlessSet(time) => backlog.review_times.postpone(goal, time, inputs),
            }
        }
        next_review = next_review.min(backlog.review_times.next_time());
    }
    mind.agenda.set_dormancy(dormancy);
    let mut senses = town.senses();
    senses.learn(agent, &glimpses);
    senses.watch(agent, &glimpses, Urgency::Rethink);
    for entry in lapsed {
        town.senses().remember_lapsing(entry);
        // One that lapses for having waited may be due again, with a fresh start.
        next_review = next_review.min(now + SECOND_THOUGHTS);
        lapse(town, entry);
    }
    for ArisenGoal { goal, args, cause } in arisen {
        if rests_on_shut_eyes(&town.view(), agent, goal, &args) {
            continue;
        }
        let Some(mind) = town.minds.get_mut(agent) else { break };
        // Two things that have changed may both have led to it.
        if !changes.targets.is_empty() && mind.agenda.intends(goal, &args) {
            continue;
        }
        let entry = mind.agenda.take_on(goal, args, now);
        entry.cause = cause;
        let id = entry.id;
        town.trace(|tracer| tracer.note_arising(id));
    }
    town.trace(|tracer| {
        tracer.note_dormant_goals(agent);
        for (goal, taken, left_out) in selections {
            tracer.note_on_goal(agent, goal, Thought::Bounded(Bound::Targets { taken, left_out }));
        }
    });
    ToCome { next_review, dormant }
}

pub fn lapse(town: &mut Town, entry: EntryId) {
    town.trace(|tracer| tracer.note(entry, Thought::Lapsed));
    perform(town, Operation::GiveUp { entry, cause: None });
}

/// Ends each entry whose plan is done and has met its wants.
pub fn conclude(town: &mut Town, agent: EntityId) {
    // A choice can be made in another's conversation, with no turn of its own.
    let ends_in_a_choice =
        |goal: GoalId| town.model[goal].steps.last().is_some_and(|step| step.choice.is_some());
    let is_done = |entry: &Entry| {
        (entry.turn.is_some() || entry.goal().is_some_and(ends_in_a_choice))
            && entry.assignment().is_none()
            && entry.execution.as_ref().is_some_and(|execution| execution.is_complete())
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
        // An agent may go on believing in one of the scene's things, so its rests stay.
        let worlds = [&town.world, &town.scenario.world];
        mind.agenda.rests.sweep(|thing| !worlds.iter().any(|world| world.exists(thing)));
    }
}
