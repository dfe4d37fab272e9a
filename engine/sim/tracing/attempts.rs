//! Notes on what no goal is behind: each time that a mishap, a role in an occasion, a breach or a
//! choice in a conversation came into question, and what stood in its way.

use super::Tracer;
use super::grounds::examples;
use crate::base::{Number, Span, Time};
use crate::logic::{Bindings, Evaluator, Unbound};
use crate::model::*;
use crate::sim::deliberation::{Closed, weight_of_reply, why_closed};
use crate::sim::parts::{Reason, Talk};

pub struct Attempt {
    pub time: Time,
    pub about: Attempted,
    /// Nothing where the thing was still to be drawn.
    pub args: Values,
    pub obstacle: Option<Obstacle>,
}

#[derive(Clone, Copy)]
pub enum Attempted {
    /// A mishap or an occasion was due, by the clock or by what had just happened.
    Mishap(ActionId),
    /// An action ended that may bring this mishap, with so many chances in 100.
    Chance(ActionId, Option<Number>),
    /// An occasion began, and gave this goal to those who fitted its role.
    Role(ActionId, GoalId),
    /// The agent began an action that this norm is about.
    Norm(NormId, ActionId),
    /// The agent came to a menu with this choice, which had this weight.
    Reply(ActionId, Number),
}

pub enum Obstacle {
    Unmet(Box<Reason>),
    /// There is no thing of this kind, or the one at hand is of another.
    NoneOfKind(KindId),
    /// The agent does not keep the norm, and its keepers judge only each other.
    NotHeldToIt,
    Closed(Closed),
}

/// The first condition that no choice of things for the blanks among `args` gets past.
fn first_obstacle(
    truth: Evaluator,
    parameters: &[Parameter],
    args: &[Value],
    needs: &[Need],
) -> Option<Obstacle> {
    let blanks = parameters.iter().enumerate().filter(|&(slot, _)| args[slot] == Value::NOTHING);
    let open: Vec<Unbound> = blanks.map(|(slot, parameter)| (slot, parameter.kind)).collect();
    let has_none = |needs: &[Need], open: &[Unbound]| {
        let conditions: Vec<&Expr> = needs.iter().map(|need| &need.condition).collect();
        examples(truth, &conditions, (open, args), 1).is_some_and(|found| found.is_empty())
    };
    if let Some(&(_, kind)) = open.iter().find(|&&blank| has_none(&[], &[blank])) {
        return Some(Obstacle::NoneOfKind(kind));
    }
    let failing = (0..needs.len()).find(|&last| has_none(&needs[..=last], &open))?;
    // One thing for which it fails would explain nothing, since it fails for all.
    let mut bindings = Bindings::from_slice(args);
    for &(slot, kind) in &open {
        bindings[slot] = EntityId::new(kind, u32::MAX, EntityId::IMAGINED).into();
    }
    let Need { condition, span, .. } = &needs[failing];
    if !open.iter().any(|&(slot, _)| condition.mentions(slot)) {
        return Some(Obstacle::Unmet(Box::new(Reason::new(truth, &needs[failing], bindings))));
    }
    let is_linked = |need: &&Need| open.iter().any(|&(slot, _)| need.condition.mentions(slot));
    let linked = needs[..=failing].iter().filter(is_linked).map(|need| need.condition.clone());
    let for_some = open.iter().rev().fold(Expr::all(linked), |inner, &(slot, kind)| {
        let name = parameters[slot].name.as_str().into();
        let binder = Binder { name, slot, kind, site: Site(Some(*span)) };
        match inner.mentions(slot) {
            true => Expr::test(Op::Gather(Gather::Some, binder), vec![inner]),
            false => inner,
        }
    });
    Some(Obstacle::Unmet(Box::new(Reason::new(truth, &Need::new(for_some, *span), bindings))))
}

fn first_false_part(
    truth: Evaluator,
    condition: &Expr,
    span: Span,
    mut bindings: Bindings,
) -> Option<Obstacle> {
    let part = condition.conjuncts().iter().find(|part| !truth.holds(part, &mut bindings))?;
    Some(Obstacle::Unmet(Box::new(Reason::new(truth, &Need::new(part.clone(), span), bindings))))
}

impl Tracer<'_> {
    fn note_attempt(&mut self, about: Attempted, args: &[Value], obstacle: Option<Obstacle>) {
        let attempt = Attempt { time: self.view.now, about, args: args.into(), obstacle };
        self.trace.attempts.push(attempt);
    }

    /// Whether a mishap with these arguments could be about the traced agent, or never is about
    /// anyone of its kind.
    fn is_of_concern(&self, mishap: ActionId, args: &[Value]) -> bool {
        let (model, agent) = (self.view.model, self.trace.agent);
        let slots = model[mishap].signature.parameters.iter().zip(args);
        let mut fitting = slots.filter(|(parameter, _)| model.is_a(agent.kind(), parameter.kind));
        fitting.next().is_none_or(|(_, &arg)| arg == agent.into() || arg == Value::NOTHING)
    }

    fn obstacle_to_mishap(&self, mishap: ActionId, args: &[Value]) -> Option<Obstacle> {
        let Action { signature, needs, .. } = &self.view.model[mishap];
        self.view.with_truth(|truth| first_obstacle(truth, &signature.parameters, args, needs))
    }

    /// A mishap or an occasion is due, and its other things are about to be drawn.
    pub fn note_draw(&mut self, mishap: ActionId, args: &[Value]) {
        if self.is_of_concern(mishap, args) {
            self.note_attempt(
                Attempted::Mishap(mishap),
                args,
                self.obstacle_to_mishap(mishap, args),
            );
        }
    }

    /// The dice are about to be rolled for some of an action's `sometimes`.
    pub fn note_chances(
        &mut self,
        action: ActionId,
        args: &[Value],
        is_rolled: impl Fn(usize, &Chance) -> bool,
    ) {
        for (position, chance) in self.view.model[action].chances.iter().enumerate() {
            if !is_rolled(position, chance) || !self.is_of_concern(chance.outcome, args) {
                continue;
            }
            let bindings = &mut Bindings::from_slice(args);
            let percent = self.view.with_truth(|truth| truth.number(&chance.percent, bindings));
            let obstacle = self.obstacle_to_mishap(chance.outcome, args);
            self.note_attempt(Attempted::Chance(chance.outcome, percent), args, obstacle);
        }
    }

    /// An occasion is about to give out its roles.
    pub fn note_roles(&mut self, id: ActionId, args: &[Value]) {
        let (model, agent, truth) = (self.view.model, self.trace.agent, self.view.truth());
        for Casting { player, filter, goal, .. } in
            model[id].occasion.iter().flat_map(|on| &on.roles)
        {
            let mut bindings = Bindings::from_slice(args);
            bindings.resize(bindings.len().max(player.slot + 1), Value::NOTHING);
            bindings[player.slot] = agent.into();
            let obstacle = match model.is_a(agent.kind(), player.kind) {
                true => first_false_part(truth, filter, model[id].signature.span, bindings),
                false => Some(Obstacle::NoneOfKind(player.kind)),
            };
            self.note_attempt(Attempted::Role(id, *goal), args, obstacle);
        }
    }

    /// A conversation has come to a menu.
    pub fn note_menu(&mut self, talk: &Talk, replies: &[Reply]) {
        let (view, talks, agent) = (self.view, self.talks, self.trace.agent);
        let Some(mind) = view.minds.get(agent) else { return };
        let believed = view.beliefs(mind);
        let beliefs = believed.evaluator();
        for reply in replies.iter().filter(|reply| talk.args[reply.turn.speaker] == agent.into()) {
            let (action, bindings) = (reply.turn.action, Bindings::from_slice(&talk.args));
            let obstacle = match (why_closed(&view, talks, talk, beliefs, reply), &reply.when) {
                (Some(Closed::Unmet), Some(when)) => {
                    first_false_part(beliefs, when, view.model[action].signature.span, bindings)
                }
                (closed, _) => closed.map(Obstacle::Closed),
            };
            let weight = weight_of_reply(&view, beliefs, mind, talk, reply);
            self.note_attempt(Attempted::Reply(action, weight), &talk.args, obstacle);
        }
    }

    /// An action is about to be judged by the norms.
    pub fn note_norms(&mut self, action: ActionId, args: &[Value]) {
        let (model, agent, truth) = (self.view.model, self.trace.agent, self.view.truth());
        if !args.contains(&agent.into()) {
            return;
        }
        let applying = truth.norms_on(action, args);
        for &id in &model.lookup.norms[action.index()] {
            let norm @ Norm { signature, .. } = &model[id];
            let applies =
                applying.iter().find(|(norm, bound)| *norm == id && bound[0] == agent.into());
            let blank = smallvec::smallvec![Value::NOTHING; signature.parameters.len()];
            let mut triggers = norm.triggers.iter().filter(|upon| upon.action == action);
            let named = triggers.find_map(|upon| upon.bind(args, Values::clone(&blank)));
            let named =
                named.filter(|bound| bound[0] == agent.into() && truth.fits(signature, bound));
            let obstacle = match (applies, named) {
                (Some(_), _) if norm.judges_anyone || truth.keeps(agent, id) => None,
                (Some(_), _) => Some(Obstacle::NotHeldToIt),
                (None, Some(bound)) => {
                    match first_false_part(truth, &norm.when, norm.span, bound[..].into()) {
                        None => continue,
                        unmet => unmet,
                    }
                }
                (None, None) => continue,
            };
            self.note_attempt(Attempted::Norm(id, action), args, obstacle);
        }
    }
}
