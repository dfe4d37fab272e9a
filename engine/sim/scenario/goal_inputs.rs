//! Which changes can bear on which goals, for an agent who has too many to go over after each.

use super::dormancy::reads_only_agent_and_clock;
use crate::model::*;

pub struct GoalInputs {
    /// By goal: the attributes that its `when` and `wants` read, if they read nothing but the agent
    /// and the clock.
    pub private: Vec<Option<Vec<AttributeId>>>,
    /// By kind: whether some goal can be about a thing of it.
    pub is_target: Vec<bool>,
    /// By attribute: whether a change to it can reorder entries other than those about the thing
    /// that has changed.
    pub reorders: Vec<bool>,
}

fn private_attributes(model: &Model, goal: &Goal) -> Option<Vec<AttributeId>> {
    let mut attributes = Vec::new();
    for condition in goal.when.iter().chain(goal.wants.iter().map(|want| &want.condition)) {
        if goal.has_targets() || !reads_only_agent_and_clock(model, condition) {
            return None;
        }
        condition.visit(&mut |part| {
            if let Op::Attribute(attribute) = part.op {
                attributes.push(attribute);
            }
        });
    }
    Some(attributes)
}

impl GoalInputs {
    pub fn new(model: &Model) -> Self {
        let mut is_target = vec![false; model.kinds.len()];
        let mut reorders = vec![false; model.attributes.len()];
        for goal in &model.goals {
            let parameters = &goal.signature.parameters;
            let kinds = parameters[1..].iter().flat_map(|target| model.family(target.kind).iter());
            kinds.for_each(|kind| is_target[kind.index()] = true);
            // The agent's own attributes move all the targets of one goal alike.
            let is_parameter = |slot| goal.has_targets() && slot < parameters.len();
            let Some(priority) = &goal.priority else { continue };
            priority.visit(&mut |part| {
                if let Op::Attribute(attribute) = part.op {
                    reorders[attribute.index()] |= !part.args[0].slot().is_some_and(is_parameter);
                }
            });
        }
        let private = model.goals.iter().map(|goal| private_attributes(model, goal)).collect();
        Self { private, is_target, reorders }
    }
}
