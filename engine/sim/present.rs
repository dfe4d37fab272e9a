//! The world at one instant, with the scene and rules by which it is read.

use super::mind::{BeliefView, Mind};
use super::scenario::{RuleIndex, Scenario, Stakes};
use super::world::World;
use crate::base::Time;
use crate::logic::{Evaluator, Facts, FaultLog};
use crate::model::*;

#[derive(Clone, Copy)]
pub struct Present<'a> {
    pub scenario: &'a Scenario,
    pub model: &'a Model,
    pub rules: &'a RuleIndex,
    pub world: &'a World,
    pub now: Time,
    /// Where sums that cannot be done are noted.
    pub faults: &'a FaultLog,
}

impl<'a> Present<'a> {
    /// In it, everyone is taken to believe the truth.
    pub fn truth(self) -> Evaluator<'a> {
        Evaluator::new(self.model, self.world, self.now).reporting_to(self.faults)
    }

    pub fn beliefs<'m>(self, mind: &'m Mind) -> BeliefView<'m>
    where
        'a: 'm,
    {
        BeliefView::new(self.scenario, self.world, &mind.beliefs, mind.agent, self.now, self.faults)
    }

    /// What the goals that an agent could have rest on.
    pub fn stakes(self, agent: EntityId) -> &'a Stakes {
        self.rules.stakes.of_agent(self.model, agent)
    }

    pub fn sees(self, viewer: EntityId, thing: EntityId) -> bool {
        self.world.sees(viewer, thing, self.now)
    }

    /// From 0 to 99: how far one agent takes another's word.
    pub fn credence(self, listener: EntityId, teller: EntityId) -> u8 {
        self.truth().credence(listener, teller)
    }

    /// The norms that bear on an action, each with whom it binds and its parameters' values. Only
    /// those that someone would judge are given.
    pub fn binding_norms(
        self,
        action: ActionId,
        args: &[Value],
    ) -> Vec<(NormId, EntityId, Values)> {
        let truth = self.truth();
        let norms = truth.norms_on(action, args).into_iter();
        norms
            .filter_map(|(norm, bound)| Some((norm, bound[0].entity()?, bound)))
            .filter(|&(norm, agent, _)| truth.is_held_to(agent, norm))
            .collect()
    }
}
