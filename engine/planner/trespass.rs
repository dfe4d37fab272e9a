//! The norms that a walk would break by the places that it passes through.

use super::hypothesis::Hypothesis;
use super::{Situation, Step};
use crate::model::*;

impl Hypothesis<'_> {
    /// Those of the agent's own norms that it would break on the best route for a step. A norm
    /// about where the walk ends is the action's own, and is not among them.
    #[inline]
    pub fn trespasses(&self, step: &Step) -> Vec<(NormId, Values)> {
        let Situation { model, agent, .. } = self.situation;
        let action = step.action().map(|action| &model[action]).filter(|action| {
            action.travel.is_some()
                && step.args[0] == agent.into()
                && self.evaluator().minds_where_it_goes(agent)
        });
        action.and_then(|action| self.trespasses_on_route(action, step)).unwrap_or_default()
    }

    fn trespasses_on_route(&self, action: &Action, step: &Step) -> Option<Vec<(NormId, Values)>> {
        let Situation { model, terrain, agent, faults, .. } = self.situation;
        let (evaluator, bindings) = (self.evaluator(), &mut step.bindings());
        let target = self.destination(action.travel.as_ref()?, bindings)?;
        let speed = match &action.speed {
            Some(speed) => evaluator.number(speed, bindings),
            None => evaluator.attribute(agent, model.core.speed).number(),
        }?;
        let start = (evaluator.place_of(agent)?, evaluator.position(agent));
        let end = (self.arrival(target)?, evaluator.position(target));
        let destination = action.moves().then_some(target);
        let toll = |passing| evaluator.toll(agent, passing, destination, speed);
        let passings = terrain.passings([start, end], &toll, faults).into_iter();
        Some(
            passings
                .flat_map(|passing| evaluator.trespasses(agent, passing, destination))
                .collect(),
        )
    }
}
