//! The town as the player has it before them.

use crate::base::Number;
use crate::logic::{Bindings, GO_ON};
use crate::model::*;
use crate::sim::deliberation::View;
use crate::sim::mind::Mind;
use crate::sim::scenario::Habit;

pub struct PlayerView<'a> {
    pub view: View<'a>,
    pub mind: &'a Mind,
    /// What a conversation is waiting for the player to choose from.
    pub replies: Vec<super::Choice>,
    /// Those whose names the player has learnt, where the scene has `strangers`.
    pub acquaintances: &'a [EntityId],
}

impl PlayerView<'_> {
    pub fn is_so(&self, condition: &Expr) -> bool {
        self.view.with_truth(|truth| truth.holds(condition, &mut Bindings::new()))
    }

    pub fn in_sight(&self, kind: KindId) -> Vec<EntityId> {
        let (view, agent, mut seen) = (&self.view, self.mind.agent, Vec::new());
        let _ = view.world.eye(agent, view.now).each(view.model.family(kind), &mut |thing| {
            seen.extend((thing != agent).then_some(thing));
            GO_ON
        });
        seen.sort_by_cached_key(|&thing| (view.truth().distance(agent, thing), self.name(thing)));
        seen.dedup();
        seen
    }

    /// Puts equals in an order that a reader can follow, and that no line's place in a file changes.
    pub fn name(&self, thing: EntityId) -> (Option<(&str, u32)>, &str, EntityId) {
        let View { scenario, model, .. } = self.view;
        let entry = scenario.roster.entry(thing).map(|(entry, number)| (&*entry.id, number));
        (entry, &model[thing.kind()].name, thing)
    }

    /// How far off the player believes some things to be, in all, in millimetres.
    pub fn remoteness(&self, things: &[Value]) -> i64 {
        let believed = self.view.beliefs(self.mind);
        let distance =
            |thing: &Value| believed.evaluator().distance(self.mind.agent, thing.entity()?);
        things.iter().filter_map(distance).map(Number::thousandths).sum()
    }

    pub fn fits_patterns(&self, habit: &Habit, args: &[Value]) -> bool {
        habit.args.iter().zip(args).all(|((pattern, _), &arg)| {
            self.view.truth().holds(pattern, &mut Bindings::from_slice(&[arg]))
        })
    }

    /// Someone has hold of the player, or a `compulsory` goal has arisen.
    pub fn is_detained(&self) -> bool {
        let View { model, world, .. } = self.view;
        world.holder(self.mind.agent).is_some_and(|holder| model.is_agent(holder))
            || (model.goals.iter().any(|goal| goal.is_compulsory)
                && self.wishes().into_iter().any(|goal| model[goal].is_compulsory))
    }

    pub fn wishes(&self) -> Vec<GoalId> {
        let (View { model, rules, .. }, agent) = (self.view, self.mind.agent);
        let (believed, bindings) =
            (self.view.beliefs(self.mind), &mut Bindings::from_slice(&[agent.into()]));
        let beliefs = believed.evaluator();
        let is_wished = |&id: &GoalId| {
            matches!(model[id].given(), [only] if model.is_a(agent.kind(), only.kind))
                && beliefs.may_have(agent, id)
                && rules.triggers[id.index()]
                    .as_ref()
                    .is_some_and(|when| beliefs.holds(when, bindings))
        };
        (0..model.goals.len()).map(GoalId::new).filter(is_wished).collect()
    }
}
