//! What an agent makes of a request: as the one who asks, and as the one who is asked.

use super::View;
use super::thinker::{Deliberated, Scratch, deliberate};
use super::waiting::is_in_touch;
use super::weighing::DEFAULT_PRIORITY;
use crate::base::{MINUTE, Millis, Number};
use crate::logic::{Bindings, Evaluator};
use crate::model::*;
use crate::planner::Work;
use crate::sim::mind::{Entry, Mind};
use crate::sim::parts::{Reason, Request};
use crate::sim::policy::Proposal;

/// How long an agent waits for a thing or a person, unless the action says otherwise.
const PATIENCE: Millis = 30 * MINUTE;

pub enum Answer {
    /// With what the action is worth to the agent.
    Agree(Number),
    Refuse(Option<Box<Reason>>),
}

pub fn answer<'s>(
    view: &View,
    mind: &Mind,
    &Request { action, ref args, asker, .. }: &Request,
    scratch: &'s mut Scratch,
) -> Deliberated<'s, Answer> {
    deliberate(view, mind, scratch, None, |thinker, scripts| {
        let (terms, beliefs) = (&view.model[action].terms, thinker.beliefs);
        let bindings = &mut Bindings::from_slice(args);
        let unmet = terms.consent.iter().find(|need| !beliefs.holds(&need.condition, bindings));
        let reason = unmet.map(|need| Box::new(Reason::new(beliefs, need, bindings.clone())));
        let priority = match &terms.priority {
            Some(priority) => beliefs.number(priority, bindings).unwrap_or_default(),
            None => DEFAULT_PRIORITY,
        };
        if reason.is_some() {
            return Answer::Refuse(reason);
        }
        let proposal = Proposal { action, args, asker: asker.agent, priority };
        let value = view.policy.request_value(&thinker.viewpoint(), &proposal, scripts);
        let is_outweighed = |norm: NormId| view.model[norm].offence < value;
        match forbidding_norm(beliefs, mind, action, args, is_outweighed) {
            None if value > Number::ZERO => Answer::Agree(value),
            reason => Answer::Refuse(reason),
        }
    })
}

/// A norm of the agent's own that forbids an action, other than one that it `accepts` breaking.
pub fn objection(
    view: &View,
    mind: &Mind,
    (action, args): (ActionId, &[Value]),
    accepts: impl Fn(NormId) -> bool,
) -> Option<Box<Reason>> {
    if view.model.norms.is_empty() || mind.agenda.is_played() {
        return None;
    }
    forbidding_norm(view.present().beliefs(mind).evaluator(), mind, action, args, accepts)
}

fn forbidding_norm(
    beliefs: Evaluator,
    mind: &Mind,
    action: ActionId,
    args: &[Value],
    accepts: impl Fn(NormId) -> bool,
) -> Option<Box<Reason>> {
    let forbids = |norm: NormId| beliefs.model[norm].timing == Timing::Never && !accepts(norm);
    let mut norms = beliefs.kept_norms_on(mind.agent, action, args).into_iter();
    let (norm, bound) = norms.find(|&(norm, _)| forbids(norm))?;
    Some(Reason::from_norm(beliefs, norm, &bound))
}

/// How long an agent waits to start an action.
pub fn patience(view: &View, agent: EntityId, action: ActionId, args: &[Value]) -> Millis {
    let given = view.model[action].terms.patience.as_ref().zip(view.minds.get(agent));
    let seconds = given.and_then(|(given, mind)| {
        view.beliefs(mind).evaluator().number(given, &mut Bindings::from_slice(args))
    });
    seconds.map_or(PATIENCE, |seconds| seconds.thousandths().max(0))
}

/// Where all that a goal wants is that someone should do something beside its agent, and they are not
/// there to be asked: that person. Whoever has set off to them goes all the way.
pub(super) fn person_to_go_to(view: &View, entry: &Entry) -> Option<EntityId> {
    let goal = &view.model[entry.goal()?];
    let [Call { task: Task::Action(action), args, .. }] = &goal.steps[..] else { return None };
    let slot = args[0].slot().filter(|&slot| slot != 0 && !view.model[*action].terms.is_remote)?;
    let person = entry.args.get(slot)?.entity()?;
    let execution = entry.execution.as_deref();
    let has_set_off = execution.is_some_and(|execution| {
        execution.plan.steps.iter().any(|step| !step.is_substantial(view.model))
    });
    let is_too_far = || !is_in_touch(view.present(), entry.id.agent, person);
    let has_asked = execution.is_some_and(|execution| execution.asking.is_some());
    (!has_asked && (has_set_off || is_too_far())).then_some(person)
}

/// The positions of the needs that a party must see to: where it is, and for a performer, all that
/// the asker leaves to it.
pub fn share_of_needs(
    view: &View,
    asker: &Mind,
    (id, args): (ActionId, &[Value]),
    party: EntityId,
) -> Vec<usize> {
    let action = &view.model[id];
    let is =
        |expr: &Expr, agent: EntityId| expr.slot().is_some_and(|slot| args[slot] == agent.into());
    let has_role = |expr: &Expr| action.roles.iter().any(|role| Some(role.slot) == expr.slot());
    let is_theirs = |Need { condition, .. }: &Need| match &condition.args[..] {
        [who, target] if condition.op == Op::At && has_role(who) => {
            is(who, party) || (is(who, asker.agent) && is(target, party))
        }
        _ => {
            args[0] == party.into()
                && view.with_situation(asker, |situation| {
                    situation.leaves_to_others(Work::Action(id), condition, args)
                })
        }
    };
    (0..action.needs.len()).filter(|&position| is_theirs(&action.needs[position])).collect()
}
