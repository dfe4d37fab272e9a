//! A *post* is a goal to be somewhere, or not to be. While it is met the agent has no entry for it,
//! so a lesser goal would walk the agent off, and the two would take turns for ever.

use smallvec::SmallVec;

use super::View;
use super::goals::is_met;
use super::targets::{entry_for, open_slots};
use super::thinker::{Deliberated, Scratch, Thinker, deliberate};
use super::weighing::{DEFAULT_PRIORITY, weigh_entry};
use crate::base::{Number, Time};
use crate::logic::{Bindings, Evaluator, GO_ON, STOP};
use crate::model::*;
use crate::planner::{Situation, after_walk_to};
use crate::sim::mind::Mind;
use crate::sim::policy::PolicyScratch;

pub struct Post {
    pub goal: GoalId,
    pub args: Values,
    /// When time alone may end it.
    pub until: Time,
}

/// Whether a post's own priority could be above some worth. It is asked before every walk.
pub fn may_outrank(view: &View, mind: &Mind, goal: GoalId, worth: Number) -> bool {
    let priority = match &view.model[goal].priority {
        None => Some(DEFAULT_PRIORITY),
        Some(priority) if priority.free >> 1 != 0 => return true,
        Some(priority) => priority.as_constant().and_then(Value::number).or_else(|| {
            let bindings = &mut Bindings::from_slice(&[mind.agent.into()]);
            view.beliefs(mind).evaluator().number(priority, bindings)
        }),
    };
    priority.is_some_and(|priority| priority > worth)
}

/// One of some posts that is met, that is worth more than `worth`, and that a walk would raise.
pub fn post_left_by<'s>(
    view: &View,
    mind: &Mind,
    posts: &[GoalId],
    (place, worth): (EntityId, Number),
    scratch: &'s mut Scratch,
) -> Deliberated<'s, Option<Post>> {
    deliberate(view, mind, scratch, None, |thinker, scripts| {
        let mut own = posts.iter().filter(|&&goal| thinker.beliefs.may_have(mind.agent, goal));
        own.find_map(|&goal| left_for_some_things(thinker, goal, (place, worth), scripts))
    })
}

fn left_for_some_things(
    thinker: &Thinker,
    id: GoalId,
    (place, worth): (EntityId, Number),
    scripts: &mut PolicyScratch,
) -> Option<Post> {
    let (&Thinker { view, mind, beliefs, .. }, mut post) = (thinker, None);
    let goal = &view.model[id];
    let (when, open) = (goal.when.as_ref()?, open_slots(goal, None));
    let conditions: SmallVec<[&Expr; 4]> = when.conjuncts().iter().collect();
    let mut consider = |there: Evaluator, bindings: &mut Bindings| {
        if !is_met(goal, beliefs, bindings) || is_met(goal, there, bindings) {
            return GO_ON;
        }
        let args = Values::from_slice(&bindings[..goal.signature.parameters.len()]);
        let weighed = weigh_entry(thinker, &entry_for(thinker, id, &args), false, scripts).best;
        if !weighed.is_ok_and(|weighed| weighed.value > worth) {
            return GO_ON;
        }
        post = Some(Post { goal: id, args, until: there.next_change(when, bindings) });
        STOP
    };
    let search_there = |situation: Situation| {
        let there = situation.evaluator_over(situation.beliefs);
        let bindings = &mut Bindings::from_slice(&[mind.agent.into()]);
        let visit = &mut |bindings: &mut Bindings| consider(there, bindings);
        there.searching_for(goal.signature.span, |search| {
            search.each_match(&conditions, &open, bindings, &mut { usize::MAX }, visit)
        })
    };
    thinker.with_situation(|situation| after_walk_to(situation, place, search_there));
    post
}
