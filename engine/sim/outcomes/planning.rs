//! Commits what planning has come to.

use super::operation::Stuck;
use crate::model::*;
use crate::planner::{Failure, NoScheme, UnmetNeed};
use crate::sim::deliberation::{self, Planned, Resort, scheming_pause};
use crate::sim::mind::{EntryId, Execution};
use crate::sim::parts::{Reason, RecordKind};
use crate::sim::town::Town;
use crate::sim::tracing::{Bound, Thought};

/// Gives an entry a plan, keeping as much of its old one as can be kept. The entry must not be
/// asking for anything. `failed` is the step of the old plan that fell through. A tentative plan is
/// only made to see whether it would fill a gap, so it is shown to nobody.
///
/// `None` if the entry is gone.
pub fn plan_entry(
    town: &mut Town,
    id: EntryId,
    venue: Option<EntityId>,
    failed: Option<usize>,
    is_tentative: bool,
) -> Option<Result<(), Box<Stuck>>> {
    let args = town.minds.entry(id)?.args.iter().copied();
    let given: Values = args.chain(venue.map(Value::from)).collect();
    // A schemer who comes back to its scheme goes on waiting.
    if town.minds.execution(id).is_some_and(|old| old.awaiting().is_some() && !old.is_outdated) {
        return Some(Ok(()));
    }
    let resort = if is_tentative { Resort::Nothing } else { Resort::Scheming };
    let (planned, glimpses) = town.deliberate_on(id, |view, mind, entry, scratch| {
        deliberation::plan(view, mind, entry, &given, (failed, resort), scratch)
    })?;
    if town.model.imagines_minds(id.agent) && !is_tentative {
        note_scheming(town, id, &planned);
    }
    if !is_tentative && town.observers.awaits_decision_of(id.agent) {
        show(town, id, &given, &planned);
    }
    town.senses().learn(id.agent, &glimpses);
    town.counts.plans += 1;
    town.counts.plan_nodes += planned.nodes() as u64;
    let (failure, impasse) = match planned {
        Planned::Plan(plan, remainder) => {
            town.trace(|tracer| tracer.note_bounds_on_plan(id, &plan));
            match (remainder, &mut town.minds.entry_mut(id)?.execution) {
                (Some(remainder), Some(execution)) => {
                    remainder.graft(execution, plan);
                    (execution.is_fresh, execution.is_outdated) = (true, false);
                }
                (_, execution) => *execution = Some(Execution::new(plan, given)),
            }
            town.senses().watch_plan(id, glimpses);
            return Some(Ok(()));
        }
        Planned::Objectionable(_, impasse) => (None, impasse),
        Planned::NoPlan(failure, impasse) => (Some(failure), impasse),
    };
    if !is_tentative {
        town.trace(|tracer| tracer.note_no_plan(id, failure.as_ref(), impasse.reason.as_deref()));
    }
    let mut obstacles = failure.iter().flat_map(|failure| &failure.obstacles);
    if let Some(fault) = obstacles.find_map(|obstacle| obstacle.fault) {
        town.report(fault);
    }
    let venue = venue.filter(|_| !failure.is_some_and(|failure| lies_with(id.agent, &failure)));
    Some(Err(Box::new(Stuck { entry: id, venue, impasse, glimpses, reported_need: None })))
}

/// A search that finds no scheme is followed by a pause, so that a hopeless goal costs little.
fn note_scheming(town: &mut Town, id: EntryId, planned: &Planned) {
    let (now, Some(goal)) = (town.now, town.minds.entry(id).and_then(|entry| entry.goal())) else {
        return;
    };
    let Some(mind) = town.minds.get_mut(id.agent) else { return };
    let no_scheme =
        planned.search().map_or_else(|failure| failure.no_scheme, |plan| plan.left_out.no_scheme);
    let thought = match (no_scheme, scheming_pause(mind, goal, now)) {
        (Some(why), _) => {
            mind.intrigue.get_or_insert_default().note_no_scheme(goal, why.nodes(), now);
            match why {
                NoScheme::NobodyWould(_) => Thought::NobodyWouldHelp,
                NoScheme::OutOfBudget(nodes) => Thought::Bounded(Bound::Schemes(nodes)),
            }
        }
        _ if matches!(planned, Planned::Plan(..)) => {
            return mind.intrigue.iter_mut().for_each(|intrigue| intrigue.end_pause(goal));
        }
        (None, Some(until)) => Thought::Bounded(Bound::SchemingPause(until)),
        (None, None) => return,
    };
    town.trace(|tracer| tracer.note(id, thought));
}

/// Whether every line of search began at a need about nothing but the agent, so that no other
/// venue would do better.
fn lies_with(agent: EntityId, failure: &Failure) -> bool {
    let is_personal = |unmet: &UnmetNeed| {
        let mut values = unmet.bindings.iter().enumerate();
        values.all(|(slot, &value)| value == agent.into() || !unmet.need.condition.mentions(slot))
    };
    let mut first_needs = failure.obstacles.iter().map(|obstacle| obstacle.chain.first());
    !failure.obstacles.is_empty() && first_needs.all(|first| first.is_some_and(is_personal))
}

#[cold]
fn show(town: &mut Town, id: EntryId, given: &[Value], planned: &Planned) {
    let (view, budget) = (town.view(), town.observers.spare_budget());
    if let Some((mind, entry)) = view.minds.with_entry(id)
        && let Some(goal) = entry.goal()
    {
        let outcome = Some(planned.search().cloned().map_err(Clone::clone));
        let decision = deliberation::show_decision(&view, mind, (goal, given), outcome, budget);
        town.observers.show(decision);
    }
}

/// Records that an entry's goal is stuck.
pub fn complain(town: &mut Town, id: EntryId, goal: GoalId, reason: Option<Box<Reason>>) {
    let Some(entry) = town.minds.entry(id) else { return };
    let (args, cause) = (entry.args.clone(), entry.cause);
    let stuck = town.record(RecordKind::Stuck(goal, reason), &args, cause);
    town.minds.set_cause(id, stuck);
}
