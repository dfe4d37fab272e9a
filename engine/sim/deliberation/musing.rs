//! Goals with `about every`: whether an agent thinks of one this minute, and for what.
//!
//! Nothing is watched between those times, which is why such a goal costs so little.

use smallvec::SmallVec;

use super::View;
use super::goals::is_already_met;
use super::targets::open_slots;
use crate::base::{MINUTE, draw_lot};
use crate::logic::{Bindings, GO_ON};
use crate::model::*;
use crate::sim::mind::Mind;

/// Picks out those whose minute this is, in a stretch of so many. Goals with one period share it.
pub fn whose_minute_it_is(view: &View, minutes: u64) -> impl Fn(&Mind) -> bool + use<> {
    let minute = (view.now.0 / MINUTE) as u64;
    let (stretch, part) =
        (draw_lot([view.scenario.seed, minutes, minute / minutes]), minute % minutes);
    move |mind| {
        (u128::from(draw_lot([stretch ^ mind.key])) * u128::from(minutes)) >> 64 == part.into()
    }
}

/// The arguments for which the goal is worth most. The dice choose among equals.
pub fn muse(view: &View, mind: &Mind, id: GoalId) -> Option<Values> {
    let (goal, agenda) = (&view.model[id], &mind.agenda);
    if !view.model.is_a(mind.agent.kind(), goal.signature.parameters[0].kind)
        || agenda.has_goal(id)
        || agenda.rests.of_whole_goal(id, view.now).is_some()
    {
        return None;
    }
    let believed = view.beliefs(mind);
    let (beliefs, bindings) =
        (believed.evaluator(), &mut Bindings::from_slice(&[mind.agent.into()]));
    let conditions = || goal.when.iter().flat_map(Expr::conjuncts);
    if !conditions().all(|condition| condition.free > 1 || beliefs.holds(condition, bindings))
        || !beliefs.may_have(mind.agent, id)
    {
        return None;
    }
    let about_targets: SmallVec<[&Expr; 8]> =
        conditions().filter(|condition| condition.free > 1).collect();
    let (mut best, open) = (None, open_slots(goal, None));
    let mut weigh = |bindings: &mut Bindings| {
        let args = Values::from_slice(&bindings[..goal.signature.parameters.len()]);
        if !is_already_met(goal, beliefs, bindings)
            && agenda.rests.again_at(view.model, id, &args, view.now).is_none()
        {
            // A priority may name a venue, and none has been chosen yet.
            let priority = goal.priority.as_ref().filter(|_| goal.seeks.is_none());
            let worth = priority.and_then(|priority| beliefs.number(priority, bindings));
            let lot = view.truth().tie_break_rule(mind.agent, &goal.signature.name, &args[1..]);
            let rank = (worth, draw_lot([lot, view.now.0 as u64]));
            if best.as_ref().is_none_or(|(other, _)| rank > *other) {
                best = Some((rank, args));
            }
        }
        GO_ON
    };
    let _ = beliefs.searching_for(goal.signature.span, |search| {
        search.each_match(&about_targets, &open, bindings, &mut { usize::MAX }, &mut weigh)
    });
    best.map(|(_, args)| args)
}
