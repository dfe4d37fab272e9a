//! What each action could change, in the world or in a mind, and so which goals it could sway.
//! It goes by the rules alone, and is built once for a model.

use std::sync::OnceLock;

use super::Blocker;
use crate::model::*;
use crate::planner::actions_for;
use crate::planner::outcome::{Direction, Outcome, Term};

#[derive(Debug)]
pub struct Leverage {
    /// By action: what its effects bring about, and what it tells.
    effects: Vec<Vec<Outcome>>,
    tellings: Vec<Vec<Outcome>>,
    /// The goals that can be seen coming.
    goals: Vec<Foreseeable>,
}

#[derive(Debug)]
pub struct Foreseeable {
    pub goal: GoalId,
    /// All that its agent might do for it.
    pub actions: Vec<ActionId>,
    /// Of those, the ones that it is for, where the rest only lead up to them.
    pub ends: Vec<ActionId>,
    levers: OnceLock<Vec<(ActionId, Sway)>>,
}

/// How an action could bear on another's goal, the more promising first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sway {
    /// It tells something that the goal rests on, or the goal is an answer to it.
    Tells,
    /// Its effects could make the goal arise.
    Prompts,
    /// It could meet a need of one of the goal's steps.
    Enables,
}

/// A statement, as the effect that would make it true.
fn as_outcomes(model: &Model, telling: &Telling) -> Vec<Outcome> {
    let (subject, value) = match &telling.message {
        Message::That(subject, value) => (subject, Some(value)),
        Message::About(subject) => (subject, None),
        Message::News | Message::Deeds | Message::Deed(..) => return Vec::new(),
    };
    let change = match subject.clone() {
        Subject::Attribute(subject, attribute) => {
            let read =
                Expr::new(Op::Attribute(attribute), vec![subject.clone()], model[attribute].ty);
            Change::Set { subject, attribute, value: value.cloned().unwrap_or(read) }
        }
        Subject::Related(relation, args) => Change::Relate { relation, args, holds: true },
    };
    let effect = Effect { change, for_every: Vec::new(), condition: None, span: telling.span };
    let either_way = |outcome| Outcome { direction: Direction::Either, ..outcome };
    Outcome::of(model, &effect).into_iter().map(either_way).collect()
}

/// Which way a part of a condition would have to go for that to hold.
fn wanted_way(condition: &Expr, part: &Expr) -> Direction {
    let (atom, wanted) = condition.literal();
    let is_left = atom.args.first().is_some_and(|left| std::ptr::eq(left, part));
    match atom.op {
        Op::Related(_) | Op::Affords(_) if std::ptr::eq(atom, part) => Direction::towards(wanted),
        Op::Compare(Comparison::Greater | Comparison::AtLeast) if is_left => {
            Direction::towards(wanted)
        }
        Op::Compare(Comparison::Less | Comparison::AtMost) if is_left => {
            Direction::towards(!wanted)
        }
        _ => Direction::Either,
    }
}

/// Whether one of some outcomes could help a condition to hold. What they do only to their own
/// performer is of no use to a part that `is_of_another`.
fn may_help(
    model: &Model,
    outcomes: &[Outcome],
    condition: &Expr,
    is_of_another: impl Fn(&Expr) -> bool,
) -> bool {
    outcomes.iter().any(|outcome| {
        let is_selfish =
            matches!(outcome.terms.first(), Some(Term::Known(first)) if first.slot() == Some(0));
        condition.contains(&mut |part| {
            outcome.touches(model, part)
                && outcome.direction.agrees(wanted_way(condition, part))
                && !(is_selfish && part.args.first().is_some_and(&is_of_another))
        })
    })
}

impl Leverage {
    pub fn new(model: &Model) -> Self {
        let ids = (0..model.actions.len()).map(ActionId::new);
        let effects = |id: ActionId| {
            model[id].effects.iter().flat_map(|effect| Outcome::of(model, effect)).collect()
        };
        let tellings = |id: ActionId| {
            model.sure_tellings(id).flat_map(|(_, told)| as_outcomes(model, told)).collect()
        };
        let can_be_seen_coming = |&id: &GoalId| {
            let Goal { when, upon, upon_stirs, about_every, deadline, .. } = &model[id];
            let is_by_its_when = when.is_some() && (upon_stirs.is_empty() || about_every.is_some());
            deadline.is_none() && (is_by_its_when || !upon.is_empty())
        };
        let goals = (0..model.goals.len()).map(GoalId::new).filter(can_be_seen_coming);
        let effects: Vec<Vec<Outcome>> = ids.clone().map(effects).collect();
        let foreseeable = |id: GoalId| {
            let (Goal { steps, wants, .. }, actions) = (&model[id], actions_for(model, &model[id]));
            let is_an_end = |&action: &ActionId| {
                let is_listed =
                    |step: &Call| !matches!(step.task, Task::Action(other) if other != action);
                let meets = |want: &Need| {
                    may_help(model, &effects[action.index()], &want.condition, |_| false)
                };
                steps.iter().any(is_listed) || wants.iter().any(meets)
            };
            let ends = actions.iter().copied().filter(is_an_end).collect();
            Foreseeable { goal: id, actions, ends, levers: OnceLock::new() }
        };
        Self {
            goals: goals.map(foreseeable).collect(),
            effects,
            tellings: ids.map(tellings).collect(),
        }
    }

    pub fn goals(&self) -> &[Foreseeable] {
        &self.goals
    }

    /// Whether an action could clear a blocker of `schemer`'s. With `is_by_another`, someone else takes it.
    pub fn may_clear(
        &self,
        model: &Model,
        (action, is_by_another): (ActionId, bool),
        blocker: &Blocker,
        schemer: EntityId,
    ) -> bool {
        let is_schemer = |thing: &Expr| {
            is_by_another
                && thing.slot().and_then(|slot| blocker.bindings.get(slot)) == Some(&schemer.into())
        };
        may_help(model, &self.effects[action.index()], &blocker.condition, is_schemer)
            || (blocker.is_of_a_mind()
                && may_help(model, &self.tellings[action.index()], &blocker.condition, |_| false))
    }

    /// The actions by which one agent could sway another's goal.
    pub fn levers<'l>(&self, model: &Model, of: &'l Foreseeable) -> &'l [(ActionId, Sway)] {
        of.levers.get_or_init(|| {
            let goal = &model[of.goal];
            let when: Vec<&Expr> = goal.when.iter().flat_map(Expr::conjuncts).collect();
            let steps = of.actions.iter().map(|&action| &model[action]);
            let needs = steps.flat_map(|action| action.needs.iter().chain(&action.terms.consent));
            let needs: Vec<&Expr> = needs.chain(&goal.wants).map(|need| &need.condition).collect();
            let helps = |outcomes: &[Outcome], conditions: &[&Expr]| {
                let is_its_agent = |thing: &Expr| thing.slot() == Some(0);
                conditions
                    .iter()
                    .any(|condition| may_help(model, outcomes, condition, is_its_agent))
            };
            let sway = |id: ActionId| {
                let (effects, told) = (&self.effects[id.index()], &self.tellings[id.index()]);
                let is_answered = goal.upon.iter().any(|upon| upon.action == id);
                let sway = if is_answered || helps(told, &when) || helps(told, &needs) {
                    Sway::Tells
                } else if helps(effects, &when) {
                    Sway::Prompts
                } else {
                    helps(effects, &needs).then_some(Sway::Enables)?
                };
                Some((id, sway))
            };
            (0..model.actions.len()).map(ActionId::new).filter_map(sway).collect()
        })
    }
}
