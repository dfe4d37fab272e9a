//! Holds a plan against what its agent now believes.

use super::View;
use super::goals::is_met;
use super::thinker::{Deliberated, Scratch, deliberate};
use super::timing::in_time;
use crate::logic::Bindings;
use crate::model::*;
use crate::planner::{self, Aim, Flaw, Situation, Step};
use crate::sim::mind::{Entry, Execution, Glimpse, GlimpseLog, Mind};
use crate::sim::parts::{Reason, SetbackCause};

/// What is wrong with the rest of a plan, and what the agent took in while looking.
pub fn check<'s>(
    view: &View,
    mind: &Mind,
    (entry, execution): (&Entry, &Execution),
    scratch: &'s mut Scratch,
) -> Deliberated<'s, (Option<Flaw>, Vec<Glimpse>)> {
    let log = GlimpseLog::default();
    let deliberated = deliberate(view, mind, scratch, Some(&log), |thinker, _| {
        let (aim, has_begun) = (entry.aim(view.model, &execution.given), entry.running().is_some());
        let steps = execution.in_view();
        let ends_in_view =
            steps.len() == execution.to_come().len() && execution.plan.awaited().is_none();
        let wants = if ends_in_view { aim.wants } else { &[] };
        thinker.with_situation_of(entry, |situation| {
            let check = |situation: Situation| {
                planner::check(situation, Aim { wants, ..aim }, steps, has_begun)
            };
            in_time(thinker, entry, situation, check).err()
        })
    });
    deliberated.map(|flaw| (flaw, log.into_glimpses()))
}

/// Why a step has a flaw, and the happening in which the agent learnt of that.
pub fn diagnose(view: &View, mind: &Mind, step: &Step, flaw: Flaw) -> (SetbackCause, Option<u64>) {
    let log = GlimpseLog::default();
    let believed = view.present().beliefs(mind).noting(&log);
    let beliefs = believed.evaluator();
    let travel = step.action().and_then(|action| view.model[action].travel.as_ref());
    let why = if let Flaw::Need { need, .. } = flaw {
        let need = &step.work.needs(view.model)[need];
        // Reading it again shows which of the agent's beliefs it fails on.
        beliefs.holds(&need.condition, &mut step.bindings());
        SetbackCause::Unmet(Box::new(Reason::new(beliefs, need, step.bindings())))
    } else if let Some(Travel::After(quarry, _)) = travel {
        let quarry = beliefs.entity(quarry, &mut step.bindings());
        quarry.map_or(SetbackCause::Unknown, SetbackCause::Lost)
    } else {
        SetbackCause::Unknown
    };
    (why, log.take_latest_source())
}

/// Whether an entry's goal has come about by other means.
pub fn is_needless(view: &View, mind: &Mind, entry: &Entry) -> bool {
    let Some((goal, execution)) = entry.goal().zip(entry.execution.as_deref()) else {
        return false;
    };
    let (model, steps) = (view.model, execution.to_come());
    // To be in a building is not yet to have arrived, and a custom is still owed.
    let must_go_on = steps.iter().all(|step| !step.is_substantial(model))
        || steps.iter().any(|step| step.custom.is_some());
    let bindings = &mut Bindings::from_slice(&execution.given);
    !must_go_on
        && is_met(&model[goal], view.present().beliefs(mind).evaluator(), bindings)
        && !execution.is_committed(model)
}

/// Whether the next step only served a need that someone else has now met. One that serves no need
/// may still be there to keep a norm.
pub fn is_next_step_redundant(view: &View, mind: &Mind, entry: &Entry) -> bool {
    let Some(execution) = entry.execution.as_deref() else { return false };
    let Some((step, rest)) = execution.to_come().split_first() else { return false };
    // What a scheme's step does to a mind shows in no link.
    let is_called_for =
        step.listed.is_some() || step.custom.is_some() || execution.plan.scheme.is_some();
    if is_called_for || !step.is_substantial(view.model) {
        return false;
    }
    let (aim, believed) = (entry.aim(view.model, &execution.given), view.present().beliefs(mind));
    let beliefs = believed.evaluator();
    let of_steps =
        rest.iter().map(|later| (&later.links, later.work.needs(view.model), &later.args[..]));
    let mut served = of_steps.chain([(&execution.plan.links, aim.wants, aim.given)]);
    let are_all_met = served.all(|(links, needs, args)| {
        let links = links.iter().filter(|link| link.giver as usize == execution.next);
        let mut needs = links.filter_map(|link| needs.get(usize::from(link.need)));
        needs.all(|need| beliefs.holds(&need.condition, &mut Bindings::from_slice(args)))
    });
    are_all_met
        && view.with_situation_over(mind, beliefs, view.truth(), |situation| {
            planner::check(situation, aim, rest, false).is_ok()
                && !planner::breaks_a_norm(situation, rest, |norm| execution.means_to_break(norm))
        })
}
