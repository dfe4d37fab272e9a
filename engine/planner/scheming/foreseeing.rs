//! What another would do, by what the schemer thinks that they believe. It is their own goal and the
//! plain planner's answer to it, so every step that a scheme counts on serves its taker.

use super::blockers::refusal;
use super::levers::LOOKS_PER_NODE;
use super::{Meter, Wits, go_round};
use crate::base::{MINUTE, Millis, Number};
use crate::logic::{Bindings, Evaluator, GO_ON, STOP, Unbound};
use crate::model::*;
use crate::planner::fingerprint::fingerprint;
use crate::planner::hypothesis::Hypothesis;
use crate::planner::{Aim, Failure, Motive, Plan, Situation, Step};

/// Of one goal, the targets that are followed up, and the looks spent on finding them.
const MOST_TARGETS: usize = 4;
const MOST_LOOKS: usize = 400;
/// Spent on telling whether one part of a `when` has come to hold. What has been told is found at once.
const LOOKS_AT_A_PART: usize = 12;
/// What a scheme that another is foreseen to make may take: this share of what is left, at most.
const SHARE_FOR_THEIR_SCHEME: usize = 8;

pub struct Forecast {
    pub motive: Motive,
    pub steps: Vec<Step>,
    /// How long it may be before the goal occurs to them.
    pub delay: Millis,
}

/// What one person makes of one goal.
pub struct Prospect {
    pub forecasts: Vec<Forecast>,
    /// It changes if the goal comes any nearer to arising, or to having a plan.
    pub signature: u64,
}

/// Up to `most` values of a goal's parameters for which some conditions hold.
fn matches(
    mind: Evaluator,
    goal: &Goal,
    conditions: &[&Expr],
    (most, meter): (usize, &Meter),
) -> Vec<Values> {
    let parameters = &goal.signature.parameters;
    let is_read = |slot: Slot| most > 1 || conditions.iter().any(|part| part.mentions(slot));
    let slots = (1..parameters.len()).filter(|&slot| is_read(slot));
    let open: Vec<Unbound> = slots.map(|slot| (slot, parameters[slot].kind)).collect();
    let mut bindings: Bindings = smallvec::smallvec![Value::NOTHING; parameters.len()];
    bindings[0] = mind.viewer.into();
    let allowed = if most > 1 { MOST_LOOKS } else { LOOKS_AT_A_PART };
    let (mut found, mut looks) = (Vec::new(), allowed);
    let flow = mind.each_match(conditions, &open, &mut bindings, &mut looks, &mut |bindings| {
        found.push(Values::from_slice(&bindings[..parameters.len()]));
        if found.len() < most { GO_ON } else { STOP }
    });
    meter.note_cut_if(most > 1 && flow.is_break());
    meter.spend(1 + (allowed - looks) / LOOKS_PER_NODE);
    found
}

/// A goal's arguments with the nearest open venue, if it seeks one, and what it is then worth.
/// `None` if it is met, or worth nothing.
fn weigh(
    mind: Evaluator,
    person: EntityId,
    id: GoalId,
    mut args: Values,
) -> Option<(Number, Values)> {
    let goal = &mind.model[id];
    if let Some((affordance, wanted)) = goal.seeks.zip(goal.given().last()) {
        let mut venue = None;
        let _ = mind.facts.each_venue(affordance, mind.position(person)?, &mut |near| {
            let fits = mind.model.is_a(near.kind(), wanted.kind) && mind.affords(near, affordance);
            venue = fits.then_some(near);
            if fits { STOP } else { GO_ON }
        });
        args.push(venue?.into());
    }
    let bindings = &mut Bindings::from_slice(&args);
    let is_met = goal.steps.is_empty()
        && goal.wants.iter().all(|want| mind.holds(&want.condition, bindings));
    let priority = goal
        .priority
        .as_ref()
        .map_or(Some(Goal::USUAL_PRIORITY), |priority| mind.number(priority, bindings));
    let worth = priority?.times(mind.weight(person, id))?;
    (!is_met && worth > Number::ZERO).then_some((worth, args))
}

/// The plan that someone would make, in a situation that is theirs.
fn their_plan(theirs: Situation, aim: Aim, wits: Wits, meter: &Meter) -> Result<Plan, Failure> {
    let plain = meter.plan(theirs, aim);
    let depth = (wits.depth - 1).min(theirs.model[theirs.agent.kind()].imagines);
    if depth == 0 {
        return plain;
    }
    let nodes_of = |found: &Result<Plan, Failure>| {
        found.as_ref().map_or_else(|failure| failure.nodes, |plan| plan.nodes)
    };
    let (before, nodes) = (nodes_of(&plain), meter.left() / SHARE_FOR_THEIR_SCHEME);
    let wits = Wits { depth, nodes, has_waited_for: &|_| false };
    let found = go_round(theirs, aim, plain, meter.budget, wits);
    meter.spend(nodes_of(&found) - before);
    found
}

/// `urges` are the goals that someone has been seen to be given cause to react with.
pub fn foresee(
    state: &Hypothesis,
    (person, id): (EntityId, GoalId),
    urges: &[Motive],
    wits: Wits,
    meter: &Meter,
) -> Prospect {
    let (goal, mut forecasts) = (&state.situation.model[id], Vec::new());
    let when: Vec<&Expr> = goal.when.iter().flat_map(Expr::conjuncts).collect();
    let mut signature = 0;
    state.evaluator().in_mind_of(person, |mind| {
        let (bindings, catalog) =
            (&mut Bindings::from_slice(&[person.into()]), state.situation.catalog);
        let is_hopeless = |part: &&Expr| {
            let is_told = &mut |part: &Expr| match part.op {
                Op::Attribute(id) => mind.model[id].is_told && part.args[0].slot() != Some(0),
                _ => part.op == Op::Believes || matches!(part.op, Op::Related(_)),
            };
            part.free <= 1
                && !catalog.can_change(mind.model, part)
                && !part.contains(is_told)
                && !mind.holds(part, bindings)
        };
        if !mind.may_have(person, id) || when.iter().any(is_hopeless) {
            return meter.spend(1);
        }
        let is_by_its_when = !goal.is_reaction() || goal.about_every.is_some();
        let mut targets = match is_by_its_when {
            true => matches(mind, goal, &when, (MOST_LOOKS, meter)),
            false => Vec::new(),
        };
        let urged = urges.iter().filter(|urge| urge.goal == id && urge.args[0] == person.into());
        let is_due = |args: &Values| when.iter().all(|part| mind.holds(part, &mut args[..].into()));
        let urged: Vec<Values> = urged.map(|urge| urge.args.clone()).filter(is_due).collect();
        targets.retain(|args| !urged.contains(args));
        if targets.is_empty() && when.len() > 1 {
            for part in &when {
                signature =
                    fingerprint((signature, matches(mind, goal, &[part], (1, meter)).len()));
            }
        }
        let all = urged.iter().cloned().chain(targets);
        let mut weighed: Vec<_> = all.filter_map(|args| weigh(mind, person, id, args)).collect();
        weighed.sort_by_cached_key(|(worth, args)| {
            (std::cmp::Reverse(*worth), mind.tie_break_rule(person, "", args))
        });
        meter.note_cut_if(weighed.len() > MOST_TARGETS);
        for (worth, args) in weighed.into_iter().take(MOST_TARGETS) {
            let motive = Motive { goal: id, args };
            if (wits.has_waited_for)(&motive) || meter.is_spent() {
                continue;
            }
            let theirs = Situation {
                agent: person,
                beliefs: mind.facts,
                taste: &|_| 100,
                is_futile: &|_, _| false,
                wait_for: &|_, _| 0,
                goes_to: None,
                worth,
                has_prepared: &|_, _| false,
                ..state.situation
            };
            signature = fingerprint((signature, &motive));
            match their_plan(theirs, Aim::of(goal, &motive.args), wits, meter) {
                Ok(plan) if plan.offence(mind.model) < worth => {
                    signature = (plan.steps.iter())
                        .fold(signature, |sum, step| fingerprint((sum, step.work, &step.args)));
                    let is_urged = urged.iter().any(|args| motive.args.starts_with(args));
                    let minutes = goal.about_every.filter(|_| !is_urged).unwrap_or(0);
                    let delay = minutes as Millis * MINUTE;
                    forecasts.push(Forecast { motive, steps: plan.steps, delay });
                }
                Ok(_) => {}
                Err(failure) => {
                    let last = failure.obstacles.first().and_then(|best| best.chain.last());
                    signature =
                        fingerprint((signature, last.map(|it| (it.need.span, &it.bindings))));
                }
            }
        }
    });
    Prospect { forecasts, signature }
}

/// Takes one of another's steps, if it would work in the town as the schemer believes it to be.
/// Gives how long it takes.
pub fn take_foreseen(state: &mut Hypothesis, person: EntityId, step: &Step) -> Option<Millis> {
    let (theirs, bindings) = (Situation { agent: person, ..state.situation }, &mut step.bindings());
    let is_met = |need: &Need| match need.is_belief {
        true => state.evaluator().in_mind_of(person, |mind| mind.holds(&need.condition, bindings)),
        false => {
            state.evaluator().holds(&need.condition, bindings)
                || theirs.leaves_to_others(step.work, &need.condition, &step.args)
        }
    };
    let is_ready =
        step.work.needs(theirs.model).iter().all(is_met) && refusal(state, person, step).is_none();
    let mark = state.mark();
    is_ready.then(|| state.take(step).inspect_err(|_| state.undo(mark)).ok())?
}

/// The goals that those who see a step would take up in answer to it, if their `when` holds.
pub fn urges_from(
    state: &Hypothesis,
    step: &Step,
    goals: impl Iterator<Item = GoalId>,
) -> Vec<Motive> {
    let (model, mut urges) = (state.situation.model, Vec::new());
    let Some(action) = step.action() else { return urges };
    for goal in goals {
        let Goal { upon, signature, .. } = &model[goal];
        for upon in upon.iter().filter(|upon| upon.action == action) {
            let onlookers = state.onlookers(action, &step.args).into_iter();
            for witness in onlookers.filter(|&witness| step.args[0] != witness.into()) {
                let mut args: Values =
                    smallvec::smallvec![Value::NOTHING; signature.parameters.len()];
                args[0] = witness.into();
                let args = upon.bind(&step.args, args);
                let args = args.filter(|args| state.evaluator().fits(signature, args));
                urges.extend(args.map(|args| Motive { goal, args }));
            }
        }
    }
    urges
}
