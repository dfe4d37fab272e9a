//! Which goals arise, lapse and are met, and when the next one will arise.

use smallvec::SmallVec;

use super::View;
use super::deadlines::has_lost_its_reason;
use super::thinker::{Deliberated, Scratch, Thinker, deliberate};
use crate::base::{Millis, Time};
use crate::logic::{Bindings, Evaluator, GO_ON, Leeway, STOP, Unbound};
use crate::model::*;
use crate::sim::mind::{Entry, EntryIds, Glimpse, GlimpseLog, LATENESS, Mind};
use crate::sim::scenario::{Dormancy, SpontaneousGoal};

/// To keep a goal for one combination of things is about as much work as so many changes.
const CHANGES_PER_GOAL: i64 = 50;

pub struct ArisenGoal {
    pub goal: GoalId,
    pub args: Values,
    /// The happening in which the agent learnt what gave rise to it.
    pub cause: Option<u64>,
}

pub struct GoalReview {
    pub lapsed: EntryIds,
    pub arisen: SmallVec<[ArisenGoal; 2]>,
    /// The goals whose `when` does not hold.
    pub dormant: SmallVec<[GoalId; 16]>,
    pub dormancy: Dormancy,
    /// When to look again at the goals that are not dormant.
    pub next_review: Time,
    pub glimpses: Vec<Glimpse>,
}

pub(super) fn is_met(goal: &Goal, beliefs: Evaluator, bindings: &mut Bindings) -> bool {
    goal.steps.is_empty()
        && goal.seeks.is_none()
        && goal.wants.iter().all(|want| beliefs.holds(&want.condition, bindings))
}

fn has_lapsed(entry: &Entry, &Thinker { mind, beliefs, .. }: &Thinker) -> bool {
    let Some(id) = entry.goal().filter(|_| entry.turn.is_none()) else { return false };
    let (goal, bindings) = (&beliefs.model[id], &mut Bindings::from_slice(&entry.args));
    let patience =
        goal.lapses_after.as_ref().and_then(|patience| beliefs.number(patience, bindings));
    let patience = patience.filter(|_| !entry.is_early());
    let is_moot = match entry.deadline.as_deref() {
        Some(deadline) => {
            goal.when.iter().any(|when| has_lost_its_reason(beliefs, when, deadline, bindings))
                || (patience.is_none() && beliefs.now >= deadline.at + LATENESS)
                || (!entry.is_early() && is_met(goal, beliefs, bindings))
        }
        None => {
            goal.when.as_ref().is_some_and(|when| !beliefs.holds(when, bindings))
                || is_met(goal, beliefs, bindings)
        }
    };
    let is_moot = is_moot
        || (goal.rests_for_any != 0
            && mind.agenda.rests.again_at(beliefs.model, id, &entry.args, beliefs.now).is_some());
    let is_owed = || entry.execution.as_ref().is_some_and(|plan| plan.is_committed(beliefs.model));
    (is_moot && !entry.is_asked && !is_owed())
        || patience.is_some_and(|patience| beliefs.now - entry.since > patience.thousandths())
}

fn valid_dormancy(&Thinker { view, mind, reads, .. }: &Thinker) -> Dormancy {
    let gates = &view.rules.gates;
    gates.attributes().iter().for_each(|&attribute| reads.note_attribute(mind.agent, attribute));
    gates.still_valid(mind.agenda.dormancy(), view.world, mind.agent)
}

pub fn review_goals<'s>(
    view: &View,
    mind: &Mind,
    scratch: &'s mut Scratch,
) -> Deliberated<'s, GoalReview> {
    let log = GlimpseLog::for_goals();
    let mut deliberated = deliberate(view, mind, scratch, Some(&log), |thinker, _| {
        let mut review = GoalReview {
            lapsed: mind.agenda.select(|entry| has_lapsed(entry, thinker)),
            arisen: SmallVec::new(),
            dormant: SmallVec::new(),
            dormancy: valid_dormancy(thinker),
            next_review: Time::NEVER,
            glimpses: Vec::new(),
        };
        let bindings = &mut Bindings::from_slice(&[mind.agent.into()]);
        for goal in &view.rules.spontaneous[mind.agent.kind().index()] {
            review_goal(thinker, goal, &log, bindings, &mut review);
        }
        review
    });
    deliberated.result.glimpses = log.into_glimpses();
    deliberated
}

#[inline]
fn review_goal(
    &Thinker { view, mind, beliefs, .. }: &Thinker,
    &SpontaneousGoal { goal: id, is_single, is_reserved }: &SpontaneousGoal,
    log: &GlimpseLog,
    bindings: &mut Bindings,
    review: &mut GoalReview,
) {
    let (agenda, gates) = (&mind.agenda, &view.rules.gates);
    if (is_single && agenda.has_goal(id)) || (is_reserved && !beliefs.may_have(mind.agent, id)) {
        return;
    }
    if let Some(until) = agenda.rests.of_whole_goal(id, view.now) {
        review.next_review = review.next_review.min(until);
        return;
    }
    if view.now < gates.shut_until(&review.dormancy, id) {
        return review.dormant.push(id);
    }
    let goal = &view.model[id];
    let (Some(trigger), Some(when)) = (&view.rules.triggers[id.index()], &goal.when) else {
        return;
    };
    // What was recalled for an earlier goal is no cause of this one.
    log.take_latest_source();
    let is_ruled_out = beliefs.is_ruled_out(trigger, &view.rules.tallies[id.index()]);
    if is_ruled_out || !beliefs.holds(trigger, bindings) {
        gates.note_if_shut(&mut review.dormancy, id, beliefs, bindings);
        return review.dormant.push(id);
    }
    let parameters = &goal.signature.parameters;
    let others = parameters.iter().enumerate().skip(1);
    let open: SmallVec<[Unbound; 2]> = others.map(|(slot, other)| (slot, other.kind)).collect();
    let next = &mut review.next_review;
    if !open.is_empty() {
        *next = (*next).min(beliefs.next_change(trigger, bindings));
    }
    let parts: SmallVec<[&Expr; 4]> = when.conjuncts().iter().collect();
    let mut consider = |bindings: &mut Bindings| {
        let args = Values::from_slice(&bindings[..parameters.len()]);
        // What is met now may not be at a deadline.
        if goal.deadline.is_none() && is_met(goal, beliefs, bindings) {
            for want in &goal.wants {
                *next = (*next).min(beliefs.next_change(&want.condition, bindings));
            }
        } else if let Some(until) = agenda.rests.again_at(view.model, id, &args, view.now) {
            *next = (*next).min(until);
        } else if !agenda.intends(id, &args) {
            review.arisen.push(ArisenGoal { goal: id, args, cause: log.take_latest_source() });
        }
    };
    let _ = beliefs.searching_for(goal.signature.span, |search| {
        search.each_match(&parts, &open, bindings, &mut { usize::MAX }, &mut |bindings| {
            consider(bindings);
            if open.len() < 2 || search.may_change(CHANGES_PER_GOAL) { GO_ON } else { STOP }
        })
    });
}

/// When time alone will first make one of some dormant goals arise, or else `until`. With it comes
/// what the agent looked at, a change to which could make one arise sooner unless it is within the
/// leeway.
pub fn foresee_goals<'s>(
    view: &View,
    mind: &Mind,
    dormant: &[GoalId],
    until: Time,
    scratch: &'s mut Scratch,
) -> Deliberated<'s, (Time, Option<Leeway>, Vec<Glimpse>)> {
    let (log, mut leeway) = (GlimpseLog::for_goals(), None::<Leeway>);
    let deliberated = deliberate(view, mind, scratch, Some(&log), |thinker, _| {
        let dormancy = valid_dormancy(thinker);
        let bindings = &mut Bindings::from_slice(&[mind.agent.into()]);
        dormant.iter().fold(until, |until, &goal| match &view.rules.triggers[goal.index()] {
            Some(trigger) if view.rules.gates.shut_until(&dormancy, goal) < until => {
                let tallies = &view.rules.tallies[goal.index()];
                let (time, allowed) =
                    thinker.beliefs.next_true_with_leeway(trigger, tallies, bindings, until);
                leeway = leeway.into_iter().chain(allowed).reduce(Leeway::and);
                time
            }
            _ => until,
        })
    });
    deliberated.map(|time| (time, leeway, log.into_glimpses()))
}

/// A goal that has all that it wanted.
pub struct Achievement {
    /// For how long it may not arise again.
    pub rest: Option<Millis>,
}

/// `None` if the agent believes that some want is still unmet.
pub fn achievement(view: &View, mind: &Mind, goal: &Goal, given: &[Value]) -> Option<Achievement> {
    let (believed, bindings) = (view.present().beliefs(mind), &mut Bindings::from_slice(given));
    let beliefs = believed.evaluator();
    goal.wants.iter().all(|want| beliefs.holds(&want.condition, bindings)).then(|| {
        let rest = goal.again_after.as_ref().and_then(|rest| beliefs.number(rest, bindings));
        Achievement { rest: rest.map(|seconds| seconds.thousandths()) }
    })
}
