//! Lets an agent who has to wait for someone or something turn to another that will do.

use super::plans::remake;
use crate::base::Millis;
use crate::planner::{Plan, cost_of};
use crate::sim::deliberation::{self, Line, Planned, line_for};
use crate::sim::mind::{Activity, EntryId, Glimpse, Urgency};
use crate::sim::town::Town;
use crate::sim::world::Topic;

/// Plans again if that would clearly be quicker, and gives true. Otherwise the agent keeps its place,
/// and looks again when one of the others falls idle or turns up.
pub fn change_lines(town: &mut Town, id: EntryId) -> bool {
    let Some(line) = line_for(&town.view(), id) else { return false };
    let Line { least_saving, busy_twins, kinds_awaited, waits, .. } = line;
    // Waiting tells nothing of other buildings, so they are thought of only on coming and on giving up.
    let waits_until =
        town.minds.entry(id).and_then(|entry| entry.activity.as_deref()).map(Activity::due);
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
    for (twin, _) in busy_twins {
        town.schedule.watch(Topic::Claim(twin), id.agent, Urgency::Rethink, town.now);
    }
    for kinds in kinds_awaited {
        town.senses().watch(id.agent, &[Glimpse::Looking(kinds)], Urgency::Rethink);
    }
    false
}

/// How much less a new plan would cost than the rest of the old. `None` if it has the same wait.
fn saving(town: &mut Town, id: EntryId) -> Option<Millis> {
    let given = town.minds.execution(id)?.given.clone();
    let (planned, _) = town.deliberate_on(id, |view, mind, entry, scratch| {
        deliberation::plan(view, mind, entry, &given, None, scratch)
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
