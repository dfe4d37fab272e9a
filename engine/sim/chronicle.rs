//! What has happened, and why. It streams out; the town keeps none of it.

use smallvec::SmallVec;

use crate::base::Time;
use crate::logic::{Bindings, Evaluator};
use crate::model::*;

#[derive(Clone, Debug)]
pub struct Record {
    pub id: u64,
    pub time: Time,
    pub what: What,
    pub agent: Option<EntityId>,
    /// The values of the rule's parameters, the agent first.
    pub args: Values,
    pub place: Option<EntityId>,
    pub causes: SmallVec<[u64; 2]>,
    /// The values of the blanks of what it `says`, as they were at the time.
    pub blanks: Values,
}

#[derive(Clone, Debug)]
pub enum What {
    /// An agent takes up a goal, with a plan for it.
    Goal(GoalId),
    Resumed(GoalId),
    Achieved(GoalId),
    Dropped(GoalId),
    /// An agent finds no plan.
    Stuck(GoalId, Option<Box<Reason>>),
    Event(EventId),
    /// An action starts.
    Action(ActionId),
    Done(ActionId),
    Interrupted(ActionId),
    /// A step of a plan turns out not to be possible.
    Setback(Task, Option<Box<Reason>>),
    /// A line of the scene's timeline, by its position.
    Cue(usize),
}

impl What {
    pub fn says<'m>(&self, model: &'m Model) -> Option<&'m Says> {
        match *self {
            What::Goal(goal) => Some(&model[goal].says),
            What::Achieved(goal) => Some(&model[goal].says_afterwards),
            What::Stuck(goal, _) => Some(&model[goal].says_if_stuck),
            What::Action(action) => Some(&model[action].says),
            What::Done(action) => Some(&model[action].says_afterwards),
            _ => None,
        }
    }

    /// The rule that it is about.
    pub fn signature<'m>(&self, model: &'m Model) -> Option<&'m Signature> {
        Some(match *self {
            What::Goal(id)
            | What::Resumed(id)
            | What::Achieved(id)
            | What::Dropped(id)
            | What::Stuck(id, _) => &model[id].signature,
            What::Action(id) | What::Done(id) | What::Interrupted(id) => &model[id].signature,
            What::Event(id) => &model[id].signature,
            What::Setback(task, _) => model.signature(task),
            What::Cue(_) => return None,
        })
    }
}

/// A need that was not met, with all that it takes to say so later.
#[derive(Clone, Debug)]
pub struct Reason {
    pub need: Need,
    pub bindings: Bindings,
    pub blanks: Values,
    /// The two sides, if the need compares amounts.
    pub amounts: Option<[Value; 2]>,
}

impl Reason {
    pub fn new(evaluator: Evaluator, need: &Need, mut bindings: Bindings) -> Self {
        let atom = need.condition.literal().0;
        let compares = matches!(atom.op, Op::Compare(_)) && atom.args[0].ty.is_quantity();
        let amounts =
            compares.then(|| [0, 1].map(|side| evaluator.value(&atom.args[side], &mut bindings)));
        Self {
            need: need.clone(),
            blanks: evaluator.values(&need.otherwise.blanks, &mut bindings),
            bindings,
            amounts,
        }
    }
}
