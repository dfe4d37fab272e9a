//! Which sorts of facts an agent's goals and plans can rest on. It goes by the rules alone, so a
//! goal that is resting, or that was not read to its end, still counts.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::logic::Fact;
use crate::model::*;
use crate::planner::actions_for;

/// What a rule reads, of whichever thing.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Aspect {
    Attribute(KindId, AttributeId),
    Relation(RelationId),
    /// Which things of a kind there are.
    Existence(KindId),
    /// How many of them, or what they come to.
    Number(KindId),
}

impl Aspect {
    /// `None` for a sign, which is never remembered.
    pub fn of(model: &Model, fact: &Fact) -> Option<Self> {
        match *fact {
            Fact::Attribute(thing, attribute) => Some(Aspect::Attribute(thing.kind(), attribute)),
            Fact::Position(thing) => Some(Aspect::Attribute(thing.kind(), model.core.holder)),
            Fact::Related(relation, _) => Some(Aspect::Relation(relation)),
            Fact::Exists(thing) => Some(Aspect::Existence(thing.kind())),
            Fact::Offers(..) => None,
        }
    }
}

/// What rests on a fact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stake {
    Nothing,
    /// A step towards some goal needs it.
    Plan,
    /// Whether a goal arises or is met, or what it is worth.
    Goal,
}

#[derive(Default)]
pub struct Stakes {
    by_aspect: FxHashMap<Aspect, Stake>,
}

impl Stakes {
    pub fn get(&self, aspect: Aspect) -> Stake {
        self.by_aspect.get(&aspect).copied().unwrap_or(Stake::Nothing)
    }

    pub fn on_fact(&self, model: &Model, fact: &Fact) -> Stake {
        Aspect::of(model, fact).map_or(Stake::Nothing, |aspect| self.get(aspect))
    }

    /// Whether a goal could still be about a thing of this kind that is known to be nowhere.
    pub fn asks_more_than_where(&self, model: &Model, kind: KindId) -> bool {
        let is_read =
            |&attribute: &AttributeId| self.get(Aspect::Attribute(kind, attribute)) == Stake::Goal;
        self.get(Aspect::Existence(kind)) == Stake::Goal
            && (!is_read(&model.core.holder)
                || model[kind]
                    .attributes
                    .iter()
                    .any(|other| *other != model.core.holder && is_read(other)))
    }

    fn raise(&mut self, aspect: Aspect, stake: Stake) {
        self.by_aspect.insert(aspect, stake.max(self.get(aspect)));
    }

    fn add(&mut self, model: &Model, expr: &Expr, stake: Stake) {
        // An agent knows its own attributes without remembering them.
        let kinds = |thing: &Expr| {
            let kind = thing.ty.kind().filter(|_| thing.slot() != Some(0));
            kind.into_iter().flat_map(|kind| model.family(kind).iter())
        };
        expr.visit(&mut |part| match part.op.input() {
            OpInput::Attribute(attribute) => kinds(&part.args[0])
                .for_each(|kind| self.raise(Aspect::Attribute(kind, attribute), stake)),
            OpInput::Positions | OpInput::Sight => (part.args.iter().flat_map(kinds))
                .for_each(|kind| self.raise(Aspect::Attribute(kind, model.core.holder), stake)),
            OpInput::Relation(relation) => self.raise(Aspect::Relation(relation), stake),
            OpInput::Things => {
                let Op::Gather(gather, binder) = &part.op else { return };
                for kind in model.family(binder.kind).iter() {
                    self.raise(Aspect::Existence(kind), stake);
                    if *gather != Gather::Some {
                        self.raise(Aspect::Number(kind), stake);
                    }
                }
            }
            OpInput::Nothing
            | OpInput::Memories
            | OpInput::Layer(_)
            | OpInput::AllLayers
            | OpInput::Beliefs
            | OpInput::Clock
            | OpInput::Offers(_) => {}
        });
    }

    fn add_variables(&mut self, model: &Model, variables: &[Parameter], stake: Stake) {
        for kind in variables.iter().skip(1).flat_map(|other| model.family(other.kind).iter()) {
            self.raise(Aspect::Existence(kind), stake);
        }
    }

    fn of_goal(model: &Model, goal: &Goal) -> Self {
        let (mut stakes, actions) = (Self::default(), actions_for(model, goal));
        let wants = goal.wants.iter().map(|want| &want.condition);
        let endings = goal.ends_when.iter().chain(&goal.deadline).map(|(expr, _)| expr);
        for expr in wants.chain(&goal.when).chain(&goal.priority).chain(endings) {
            stakes.add(model, expr, Stake::Goal);
        }
        stakes.add_variables(model, &goal.signature.parameters, Stake::Goal);
        stakes.add_variables(model, &goal.variables, Stake::Plan);
        let is_step = |call: &Call| matches!(call.task, Task::Action(id) if actions.contains(&id));
        let methods = model.events.iter().flat_map(|event| &event.methods);
        let of_events = methods.filter(|method| method.steps.iter().any(is_step));
        let of_actions = actions.iter().flat_map(|&action| &model[action].needs);
        for need in of_actions.chain(of_events.flat_map(|method| &method.needs)) {
            stakes.add(model, &need.condition, Stake::Plan);
        }
        stakes
    }
}

/// Each is worked out when it is first asked for.
pub struct StakeIndex {
    by_goal: Vec<OnceLock<Stakes>>,
    by_kind: Vec<OnceLock<Stakes>>,
}

impl StakeIndex {
    pub fn new(model: &Model) -> Self {
        Self {
            by_goal: model.goals.iter().map(|_| OnceLock::new()).collect(),
            by_kind: model.kinds.iter().map(|_| OnceLock::new()).collect(),
        }
    }

    pub fn of_goal(&self, model: &Model, goal: GoalId) -> &Stakes {
        self.by_goal[goal.index()].get_or_init(|| Stakes::of_goal(model, &model[goal]))
    }

    /// Of all the goals that it could have.
    pub fn of_agent(&self, model: &Model, agent: EntityId) -> &Stakes {
        self.by_kind[agent.kind().index()].get_or_init(|| {
            let mut stakes = Stakes::default();
            for goal in (0..model.goals.len()).map(GoalId::new) {
                if model.is_a(agent.kind(), model[goal].signature.parameters[0].kind) {
                    let of_goal = self.of_goal(model, goal).by_aspect.iter();
                    of_goal.for_each(|(&aspect, &stake)| stakes.raise(aspect, stake));
                }
            }
            stakes
        })
    }
}
