//! A schemer who has done its part waits for the others to do theirs. It goes on as soon as it sees
//! a way to, and otherwise once they should have finished.

use super::progress::Progress;
use crate::logic::Disclosure;
use crate::model::*;
use crate::planner::{Awaited, Scheme};
use crate::sim::deliberation::{Sequel, is_overtaken, plan_unaided, sequel};
use crate::sim::mind::{EntryId, Execution, Urgency};
use crate::sim::outcomes::{Operation, Repair, perform};
use crate::sim::parts::{RecordKind, SetbackCause};
use crate::sim::town::Town;

pub fn bide(town: &mut Town, id: EntryId) -> Progress {
    let now = town.now;
    let scheme = town.minds.execution_mut(id).and_then(|execution| execution.plan.scheme.as_mut());
    if let Some(awaited) = scheme.and_then(|scheme| scheme.awaited.as_mut()) {
        awaited.since.get_or_insert(now);
    }
    if goes_on_unaided(town, id) {
        return Progress::ThinkAgain;
    }
    let Some((mind, execution)) = town.minds.get(id.agent).zip(town.minds.execution(id)) else {
        return Progress::ThinkAgain;
    };
    let Some(awaited) = execution.awaiting() else { return Progress::ThinkAgain };
    match sequel(&town.view(), mind, awaited) {
        Sequel::NotYet(time) => {
            town.wake_at(id.agent, time);
            Progress::Settled
        }
        sequel => {
            stop_waiting(town, id, sequel);
            Progress::ThinkAgain
        }
    }
}

#[inline]
pub fn must_think_again(town: &Town, id: EntryId) -> bool {
    town.model.imagines_minds(id.agent)
        && town
            .minds
            .with_entry(id)
            .is_some_and(|(mind, entry)| is_overtaken(&town.view(), mind, entry))
}

/// If not, the agent watches all that could give it a way.
fn goes_on_unaided(town: &mut Town, id: EntryId) -> bool {
    let Some(given) = town.minds.execution(id).map(|execution| execution.given.clone()) else {
        return false;
    };
    let planned = town.deliberate_on(id, |view, mind, entry, scratch| {
        plan_unaided(view, mind, (entry, &given), scratch)
    });
    let Some((plan, glimpses)) = planned else { return false };
    town.counts.plans += 1;
    town.counts.plan_nodes += plan.as_ref().map_or_else(|no| no.nodes, |plan| plan.nodes) as u64;
    town.senses().learn(id.agent, &glimpses);
    match plan.ok().zip(town.minds.entry_mut(id)) {
        Some((plan, entry)) => {
            let earlier = entry.execution.replace(Execution::new(plan, given));
            if let Some(scheme) = earlier.and_then(|earlier| earlier.plan.scheme) {
                note_wait(town, id.agent, &scheme, false);
            }
            town.senses().watch_plan(id, glimpses);
            true
        }
        None => {
            town.senses().watch(id.agent, &glimpses, Urgency::Rethink);
            town.senses().await_sights(id, &glimpses);
            false
        }
    }
}

fn stop_waiting(town: &mut Town, id: EntryId, sequel: Sequel) {
    let (now, Some(entry)) = (town.now, town.minds.entry_mut(id)) else { return };
    let Some(execution) = &mut entry.execution else { return };
    let venue = execution.given.get(entry.args.len()).and_then(|venue| venue.entity());
    let repair = Repair {
        entry: id,
        venue,
        failed: None,
        setbacks: execution.setbacks,
        reported_need: None,
    };
    let Some(scheme) = execution.plan.scheme.as_mut() else { return };
    let (awaited, cause) = (scheme.awaited.take(), entry.cause);
    let scheme: Scheme = (**scheme).clone();
    if !matches!(sequel, Sequel::SeenDone) {
        note_wait(town, id.agent, &scheme, matches!(sequel, Sequel::TakenAsDone));
    }
    match (sequel, awaited, scheme.awaited_moves().last()) {
        (Sequel::NotDone, _, Some((step, motive))) => {
            let why = motive.args[0].entity().map_or(SetbackCause::Unknown, SetbackCause::NotDone);
            let kind = RecordKind::Setback(Task::Action(step.action), why);
            let setback = town.recorder().record(Some(id.agent), None, kind, &step.args, cause);
            town.minds.set_cause(id, setback);
        }
        (_, Some(Awaited { outcomes, disclosures, .. }), _) => {
            outcomes
                .into_iter()
                .for_each(|(fact, value)| town.senses().suppose(id.agent, fact, value));
            for disclosure in disclosures {
                town.senses().note_disclosure(id.agent, Disclosure { time: now, ..disclosure });
            }
        }
        (_, None, _) => {}
    }
    perform(town, Operation::Replan(repair));
}

/// Or the schemer would wait again for what it has not seen done, and may have been done already.
fn note_wait(town: &mut Town, agent: EntityId, scheme: &Scheme, is_assumed_over: bool) {
    let (now, Some(mind)) = (town.now, town.minds.get_mut(agent)) else { return };
    let intrigue = mind.intrigue.get_or_insert_default();
    let mut motives: Vec<_> = scheme.awaited_moves().map(|(_, motive)| motive).collect();
    motives.dedup();
    for motive in motives {
        intrigue.note_waiting_for(motive.clone(), is_assumed_over, now);
    }
}
