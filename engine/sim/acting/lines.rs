//! Calls those who wait for a thing in turn, and lets whoever has to wait for someone or something
//! turn to another that will do.

use super::plans::remake;
use super::progress::Progress;
use super::starting::wait;
use crate::base::{Millis, Time};
use crate::model::{ActionId, EntityId, Values};
use crate::planner::{Plan, cost_of};
use crate::sim::deliberation::{self, Line, Planned, line_for};
use crate::sim::mind::{Activity, Claim, Claimed, EntryId, Glimpse, Urgency};
use crate::sim::parts::Ticket;
use crate::sim::town::Town;
use crate::sim::world::Topic;

/// An entry's place in any line: by when its wait began, or would.
fn ticket(town: &Town, id: EntryId) -> Ticket {
    let waiting = town.minds.entry(id).and_then(|entry| entry.activity.as_deref());
    Ticket::new(id, waiting.map_or(town.now, |wait| wait.began.min(town.now)), &town.world.lots)
}

/// When an entry would give up the wait that it is in.
pub fn waits_until(town: &Town, id: EntryId) -> Option<Time> {
    town.minds.entry(id)?.activity.as_deref().map(Activity::due)
}

pub fn wait_in_line(
    town: &mut Town,
    id: EntryId,
    thing: EntityId,
    (action, args): (ActionId, &Values),
    deadline: Time,
) -> Progress {
    let (ticket, mut waiting) =
        (ticket(town, id), Activity::waiting(action, args.clone(), deadline, None));
    waiting.began = ticket.since;
    town.lines.join(thing, ticket);
    wait(town, id, waiting);
    Progress::Settled
}

/// One of the things that a step would claim, if it has just fallen free and others are ahead.
pub fn kept_for_another(town: &Town, id: EntryId, claimed: &Claimed) -> Option<EntityId> {
    let ticket = town.lines.has_calls().then(|| ticket(town, id))?;
    let is_kept = |&&(thing, claim): &&(EntityId, Claim)| {
        claim != Claim::Involved && town.lines.is_kept_from(thing, ticket)
    };
    claimed.iter().find(is_kept).map(|&(thing, _)| thing)
}

/// Wakes the next in line for each thing that has fallen free. Once it is taken, those who had
/// meant to use it think again, until one of them decides to stay.
pub fn call_lines(town: &mut Town) {
    for thing in town.lines.things_called() {
        let is_taken = town.claims.on(thing).any(|(_, claim)| claim == Claim::Whole);
        let means_to_use =
            |ticket| wait_of(town, ticket).is_some_and(|wait| wait.args.contains(&thing.into()));
        if is_taken && town.lines.last_called(thing).is_some_and(means_to_use) {
            town.lines.end_call(thing);
            continue;
        }
        let is_due =
            |ticket| if is_taken { means_to_use(ticket) } else { wait_of(town, ticket).is_some() };
        let passed: Vec<Ticket> =
            town.lines.yet_to_call(thing).take_while(|&ticket| !is_due(ticket)).collect();
        let next = town.lines.yet_to_call(thing).nth(passed.len());
        town.count_looks(passed.len() + 1);
        for ticket in passed {
            if wait_of(town, ticket).is_none() {
                town.lines.leave(thing, ticket);
            }
        }
        match next.and_then(|next| Some((next, town.minds.get_mut(next.entry().agent)?))) {
            Some((next, mind)) => {
                town.lines.call(thing, next);
                town.schedule.bring_news(mind, Topic::Claim(thing), Urgency::Rethink, town.now);
            }
            None => town.lines.end_call(thing),
        }
    }
}

/// `None` if the wait is over. One for a request has no beginning, so any ticket is good for it.
fn wait_of(town: &Town, ticket: Ticket) -> Option<&Activity> {
    let activity = town.minds.entry(ticket.entry())?.activity.as_deref();
    activity
        .filter(|wait| !wait.is_running() && (wait.began == ticket.since || wait.request.is_some()))
}

/// Plans again if that would clearly be quicker, and gives true. Otherwise the agent keeps its place,
/// and looks again when one of the others falls idle or turns up.
pub fn change_lines(town: &mut Town, id: EntryId) -> bool {
    let Some(line) = line_for(&town.view(), id) else { return false };
    let Line { least_saving, busy_twins, kinds_awaited, waits, .. } = line;
    // Waiting tells nothing of other buildings, so they are thought of only on coming and on giving up.
    let waits_until = waits_until(town, id);
    let is_giving_up = waits_until.is_some_and(|until| until <= town.now);
    if is_giving_up && let Some(mind) = town.minds.get_mut(id.agent) {
        mind.agenda.forget_lines();
    }
    let looks_elsewhere = line.has_twin_elsewhere && (waits_until.is_none() || is_giving_up);
    if (line.has_shorter_twin || looks_elsewhere)
        && saving(town, id).is_some_and(|saving| saving >= least_saving)
    {
        if let Some(mind) = town.minds.get_mut(id.agent) {
            for (thing, wait) in waits.into_iter().chain(busy_twins) {
                mind.agenda.leave_line(thing, town.now + wait, town.now);
            }
        }
        remake(town, id);
        return true;
    }
    let ticket = ticket(town, id);
    for (twin, _) in busy_twins {
        match town.model.is_agent(twin) {
            true => town.schedule.watch(Topic::Claim(twin), id.agent, Urgency::Rethink, town.now),
            false => town.lines.join(twin, ticket),
        }
    }
    for kinds in kinds_awaited {
        town.senses().watch(id.agent, &[Glimpse::Looking(kinds)], Urgency::Rethink);
    }
    false
}

/// How much less a new plan would cost than the rest of the old. `None` if it has the same wait.
fn saving(town: &mut Town, id: EntryId) -> Option<Millis> {
    let given = town.minds.execution(id).filter(|old| old.plan.scheme.is_none())?.given.clone();
    let (planned, _) = town.deliberate_on(id, |view, mind, entry, scratch| {
        deliberation::plan(
            view,
            mind,
            entry,
            &given,
            (None, deliberation::Resort::Nothing),
            scratch,
        )
    })?;
    town.counts.plans += 1;
    town.counts.plan_nodes += planned.nodes() as u64;
    let Planned::Plan(Plan { steps, cost, .. }, _) = planned else { return None };
    let (view, (mind, entry)) = (town.view(), town.minds.with_entry(id)?);
    let (aim, awaited) = (entry.aim(view.model, &given), entry.next_step()?);
    if steps.iter().any(|step| (step.work, &step.args) == (awaited.work, &awaited.args)) {
        return None;
    }
    let old = view.with_situation(mind, |situation| cost_of(situation, aim, entry.steps_to_come()));
    Some(old.ok()? - cost)
}
