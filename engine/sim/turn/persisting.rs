//! Ends a goal or a long action whose reason has gone.

use crate::base::Time;
use crate::model::EntityId;
use crate::planner::Flaw;
use crate::sim::acting::repair;
use crate::sim::deliberation::{self, Stop, Vigil, cause_to_stop, may_have_to_stop};
use crate::sim::mind::{EntryIds, Urgency};
use crate::sim::outcomes::{Operation, break_off, perform};
use crate::sim::town::Town;
use crate::sim::tracing::Thought;

fn in_question(town: &Town, agent: EntityId) -> EntryIds {
    let view = town.view();
    town.minds.select(agent, |entry| may_have_to_stop(&view, entry))
}

pub fn stop_what_is_needless(town: &mut Town, agent: EntityId) {
    for id in in_question(town, agent) {
        let Some((mind, entry)) = town.minds.with_entry(id) else { continue };
        // One whose plan is done is achieved, though its last step may have ended its reason.
        if entry.turn.is_some() && entry.next_step().is_none() {
            continue;
        }
        match cause_to_stop(&town.view(), mind, entry) {
            Some(Stop::ReasonGone(span)) => {
                town.trace(|tracer| tracer.note(id, Thought::ReasonGone(span)));
                perform(town, Operation::GiveUp { entry: id, cause: None });
            }
            Some(Stop::GoalMet) => {
                break_off(town, id, None);
                perform(town, Operation::Withdraw(id));
                if let Some(execution) = town.minds.execution_mut(id) {
                    execution.plan.steps.truncate(execution.next);
                }
            }
            Some(Stop::SignDown(need)) => repair(town, id, Flaw::Need { step: 0, need }),
            None => {}
        }
    }
}

/// Watches for whatever would give the agent cause to stop. Gives when time alone will.
pub fn keep_vigil(town: &mut Town, agent: EntityId) -> Time {
    let mut first = Time::NEVER;
    for id in in_question(town, agent) {
        let vigil = town.deliberate_on(id, deliberation::keep_vigil);
        let Some(Vigil { until, glimpses, has_reason }) = vigil else { continue };
        town.senses().watch(agent, &glimpses, Urgency::Rethink);
        if let Some(activity) = town.minds.entry_mut(id).and_then(|entry| entry.activity.as_mut())
            && activity.began == town.now
        {
            activity.began_with_reason = has_reason;
        }
        first = first.min(until);
    }
    first
}
