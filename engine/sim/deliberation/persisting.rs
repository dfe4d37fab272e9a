//! Whether an entry that is under way still has a reason to go on.

use super::View;
use super::thinker::{Deliberated, Scratch, deliberate};
use crate::base::{MINUTE, Millis, Span, Time};
use crate::logic::{Bindings, Evaluator, Fact};
use crate::model::*;
use crate::planner::Step;
use crate::sim::mind::{
    Activity, ActivityState, Claim, Entry, Execution, Glimpse, GlimpseLog, Mind,
};

/// An action that takes no more than this is seen through, unless its goal has a `while`.
const LONG: Millis = 10 * MINUTE;

pub enum Stop {
    /// What is written here has stopped holding.
    ReasonGone(Span),
    /// All that the goal wants has come about.
    GoalMet,
    /// The running action's need at this position asks for a sign that has been taken down.
    SignDown(usize),
}

/// What could give an entry cause to stop.
pub struct Vigil {
    /// When time alone will.
    pub until: Time,
    pub glimpses: Vec<Glimpse>,
    /// The running action is long, and the lasting parts of the goal's `when` hold.
    pub has_reason: bool,
}

/// A goal that a script or the timeline has asked for does not rest on its conditions.
fn ending<'m>(goal: &'m Goal, entry: &Entry) -> Option<&'m (Expr, Span)> {
    goal.ends_when.as_ref().filter(|_| !entry.is_asked || goal.is_reaction())
}

/// The entry's running action, and when it ends, if it is a long one.
fn long_action<'e>(view: &View, entry: &'e Entry) -> Option<(&'e Activity, Time)> {
    let activity = entry.running()?;
    let state = match activity.state {
        ActivityState::Joined => view.minds.running(view.performer_of(entry.id)?)?.state,
        state => state,
    };
    let ActivityState::Acting { ends } = state else { return None };
    (ends - activity.began > LONG && ends > view.now).then_some((activity, ends))
}

/// The parts of a `when` that are states of affairs. The hour, a drifting amount, who is where and
/// a passing belief only set a goal off, and an action is meant to outlast them.
fn lasting_reasons<'m>(
    model: &'m Model,
    goal: &'m Goal,
    entry: &Entry,
) -> impl Iterator<Item = (&'m Expr, Span)> + use<'m> {
    let is_passing = move |part: &Expr| match part.op.input() {
        OpInput::Positions | OpInput::Sight | OpInput::Memories => true,
        OpInput::Attribute(attribute) => attribute == model.core.holder,
        OpInput::Relation(relation) => model[relation].forgotten_after.is_some(),
        OpInput::Nothing
        | OpInput::Layer(_)
        | OpInput::AllLayers
        | OpInput::Beliefs
        | OpInput::Clock
        | OpInput::Offers(_)
        | OpInput::Things => false,
    };
    let when = goal.when.as_ref().filter(|_| !entry.is_asked && goal.ends_when.is_none());
    let parts = when.into_iter().flat_map(Expr::conjuncts).zip(goal.when_spans.iter().copied());
    parts.filter(move |(part, _)| !part.timed && !part.contains(&mut |inner| is_passing(inner)))
}

/// A custom, or the rest of a half-done event, is owed whatever becomes of the goal.
fn is_owed(model: &Model, execution: &Execution) -> bool {
    execution.to_come().iter().any(|step| step.custom.is_some()) || execution.is_committed(model)
}

/// False for most entries, and cheap to ask.
pub fn may_have_to_stop(view: &View, entry: &Entry) -> bool {
    let Some(goal) = entry.goal().map(|goal| &view.model[goal]) else { return false };
    let could_be_long = |takes: &Spread| {
        takes.top().as_constant().and_then(Value::number).is_none_or(|top| top.thousandths() > LONG)
    };
    let is_about_to_begin = || {
        let action = entry.next_step().and_then(Step::action).map(|action| &view.model[action]);
        goal.when.is_some()
            && action.and_then(|action| action.takes.as_ref()).is_some_and(could_be_long)
    };
    (ending(goal, entry).is_some() && (entry.has_begun() || entry.is_asked))
        || long_action(view, entry).is_some()
        || (entry.turn.is_some() && entry.running().is_none() && is_about_to_begin())
}

/// Shut eyes alone are no cause, or the agent would open them and shut them again without end.
pub fn cause_to_stop(view: &View, mind: &Mind, entry: &Entry) -> Option<Stop> {
    let stop = cause_believed(view, view.beliefs(mind).evaluator(), entry)?;
    let with_eyes_open = || cause_believed(view, view.beliefs(mind).undulled().evaluator(), entry);
    (!view.world.has_eyes_shut(mind.agent) || with_eyes_open().is_some()).then_some(stop)
}

fn cause_believed(view: &View, beliefs: Evaluator, entry: &Entry) -> Option<Stop> {
    let (model, goal) = (view.model, &view.model[entry.goal()?]);
    let args = &mut Bindings::from_slice(&entry.args);
    if let Some((ending, span)) = ending(goal, entry)
        && beliefs.holds(ending, args)
        && !view.is_ending(entry.id)
    {
        return Some(Stop::ReasonGone(*span));
    }
    let execution = entry.execution.as_deref().filter(|_| entry.turn.is_some())?;
    if entry.running().is_none() {
        return cause_not_to_begin(beliefs, goal, entry, execution).map(Stop::ReasonGone);
    }
    let (activity, _) = long_action(view, entry)?;
    let is_sign_down = |Need { condition, .. }: &Need| {
        let Op::Affords(affordance) = condition.op else { return false };
        let venue = beliefs.entity(&condition.args[0], &mut Bindings::from_slice(&activity.args));
        venue.is_some_and(|venue| !beliefs.facts.offers(venue, affordance))
    };
    let is_met = |want: &Need| beliefs.holds(&want.condition, &mut execution.given[..].into());
    if let Some(need) = model[activity.action].needs.iter().position(is_sign_down) {
        return entry.next_step().map(|_| Stop::SignDown(need));
    }
    let stop = if goal.steps.is_empty() && goal.wants.iter().all(is_met) {
        Stop::GoalMet
    } else {
        let mut reasons =
            lasting_reasons(model, goal, entry).filter(|_| activity.began_with_reason);
        Stop::ReasonGone(reasons.find(|(reason, _)| !beliefs.holds(reason, args))?.1)
    };
    (!is_owed(model, execution)).then_some(stop)
}

/// A long action is not begun if the hour that it was to last until has gone by, or if something
/// else has put an end to the very state of affairs that it was to end.
fn cause_not_to_begin(
    beliefs: Evaluator,
    goal: &Goal,
    entry: &Entry,
    execution: &Execution,
) -> Option<Span> {
    let (model, step) = (beliefs.model, entry.next_step().filter(|_| !entry.is_asked)?);
    let (action, args) = (&model[step.action()?], &mut Bindings::from_slice(&entry.args));
    let mut parts = goal.when.as_ref()?.conjuncts().iter().zip(&goal.when_spans);
    let (_, &failed) = parts.find(|(part, _)| !beliefs.holds(part, args))?;
    let takes = action.takes.as_ref()?.top();
    let length =
        |now| Some(Evaluator { now, ..beliefs }.number(takes, &mut step.bindings())?.thousandths());
    let length_now = length(beliefs.now).filter(|&length| length > LONG)?;
    let taken = execution.plan.steps[..execution.next].iter().filter_map(Step::action);
    let mut taken = taken.map(|action| &model[action]);
    let lasts_until_an_hour =
        |action: &Action| action.takes.as_ref().is_some_and(|takes| takes.top().reads_clock());
    if lasts_until_an_hour(action) && !taken.clone().any(lasts_until_an_hour) {
        // The time until an hour only ever shrinks, unless that hour is now tomorrow's.
        let has_gone_by = length(entry.since).is_some_and(|at_first| length_now > at_first);
        if has_gone_by {
            return Some(failed);
        }
    }
    let mut reasons = lasting_reasons(model, goal, entry);
    let (reason, span) =
        reasons.find(|(reason, _)| could_change(action, reason) && !beliefs.holds(reason, args))?;
    let is_agents_doing = taken.any(|earlier| could_change(earlier, reason));
    (!is_agents_doing && !is_owed(model, execution)).then_some(span)
}

fn could_change(action: &Action, condition: &Expr) -> bool {
    action.effects.iter().any(|effect| {
        let changed = match effect.change {
            Change::Set { attribute, .. } | Change::Add { attribute, .. } => {
                OpInput::Attribute(attribute)
            }
            Change::Relate { relation, .. } | Change::Tie { relation, .. } => {
                OpInput::Relation(relation)
            }
            Change::Afford { affordance, .. } => OpInput::Offers(affordance),
            Change::Create { .. } | Change::Remove(_) => OpInput::Things,
        };
        condition.contains(&mut |part| part.op.input() == changed)
    })
}

/// Looks at all that `cause_to_stop` and the running action's needs rest on.
pub fn keep_vigil<'s>(
    view: &View,
    mind: &Mind,
    entry: &Entry,
    scratch: &'s mut Scratch,
) -> Deliberated<'s, Vigil> {
    let (model, log, running) = (view.model, GlimpseLog::default(), long_action(view, entry));
    let deliberated = deliberate(view, mind, scratch, Some(&log), |thinker, _| {
        let Some(goal) = entry.goal().map(|goal| &model[goal]) else { return (Time::NEVER, false) };
        let (beliefs, args) = (thinker.beliefs, &mut Bindings::from_slice(&entry.args));
        // The agent thinks anyway when its action ends.
        let horizon = running.map_or(view.now + crate::base::DAY, |(_, ends)| ends);
        let mut until = horizon;
        if let Some((ending, _)) =
            ending(goal, entry).filter(|(ending, _)| !beliefs.holds(ending, args))
        {
            until = beliefs.next_true(ending, args, until);
        }
        let Some(((activity, _), execution)) = running.zip(entry.execution.as_deref()) else {
            return (until, false);
        };
        for Need { condition, .. } in &model[activity.action].needs {
            if !condition.timed || matches!(condition.op, Op::Affords(_)) {
                beliefs.holds(condition, &mut Bindings::from_slice(&activity.args));
            }
        }
        let given = &mut Bindings::from_slice(&execution.given);
        let mut wants = goal.wants.iter().filter(|_| goal.steps.is_empty());
        if let Some(unmet) = wants.find(|want| !beliefs.holds(&want.condition, given)) {
            until = beliefs.next_true(&unmet.condition, given, until);
        }
        (until, lasting_reasons(model, goal, entry).all(|(reason, _)| beliefs.holds(reason, args)))
    });
    deliberated.map(|(until, has_reason)| {
        let mut glimpses = log.into_glimpses();
        // Otherwise each who is paid from one fund would wake all the rest. If the fund can no
        // longer meet their claims, they are told.
        let claimed = running.map_or(&[][..], |(activity, _)| &activity.claimed);
        for &(thing, claim) in claimed {
            if let Claim::Funds(attribute, _) = claim {
                glimpses.retain(|seen| *seen != Glimpse::Fact(Fact::Attribute(thing, attribute)));
            }
        }
        Vigil { until, glimpses, has_reason }
    })
}
