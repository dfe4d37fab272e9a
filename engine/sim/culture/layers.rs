//! What follows when the ground's values change, and how they bend a route.

use crate::base::Point;
use crate::logic::Store;
use crate::model::*;
use crate::sim::space::{NodeId, Spot};
use crate::sim::{RecordKind, Town};

/// To someone who avoids it, a metre of hostile ground is as long as this many of any other.
const DREAD: i64 = 5;

impl Town {
    pub fn switch(&mut self, layer: AttributeId, is_on: bool, cause: Option<u64>) {
        self.world.layers_off.retain(|&own| own != layer);
        self.world.layers_off.extend((!is_on).then_some(layer));
        self.record(RecordKind::Switched(layer, is_on), &[], cause);
        self.reconsider_all();
    }

    /// Annotations are public, and anyone's choices may rest on any of them.
    pub(in crate::sim) fn reconsider_all(&mut self) {
        let (agents, now): (Vec<EntityId>, _) =
            (self.world.entities(self.model.core.agent).collect(), self.now);
        for agent in agents {
            if let Some(mind) = self.mind_mut(agent) {
                mind.has_news = true;
                mind.retry_stuck_goals(now);
                mind.queue.iter_mut().for_each(|own| own.outranked_by = None);
            }
            self.wake(agent);
        }
    }

    /// An agent that is made during a run takes its descriptors from its home, as any other has.
    pub(in crate::sim) fn raise_at_home(&mut self, agent: EntityId) {
        for layer in &self.model.clone().layers {
            let truth = crate::logic::Evaluator {
                reads_all_layers: true,
                ..self.world.evaluator(self.now)
            };
            let home = truth
                .attribute(agent, self.model.core.home)
                .entity()
                .filter(|_| truth.attribute(agent, layer.attribute) == Value::NOTHING);
            if let Some(value) = home.map(|home| truth.annotation(home, layer.attribute)) {
                self.world.set(agent, layer.attribute, value, self.now);
            }
        }
    }

    /// The route of an agent whose group avoids hostile ground, if it is in one.
    pub(in crate::sim) fn wary_route(
        &self,
        agent: EntityId,
        start: Spot,
        end: Spot,
    ) -> Option<Vec<NodeId>> {
        let truth = self.world.evaluator(self.now);
        truth.ruling(agent, |_, group| group.avoids_hostile_ground.then_some(()))?;
        let hostile = |layer: &Layer| -> Vec<Value> {
            let values = layer.values.iter().map(|own| Value::from(own.word));
            values.filter(|&value| truth.reading(agent, layer, value) == Reading::Hostile).collect()
        };
        let feared: Vec<_> = self
            .model
            .layers
            .iter()
            .map(|layer| (layer.attribute, hostile(layer)))
            .filter(|own| !own.1.is_empty())
            .collect();
        let is_hostile = |point: Point| {
            feared
                .iter()
                .any(|(layer, values)| values.contains(&truth.facts.painted(*layer, point)))
        };
        (!feared.is_empty()).then(|| {
            self.world.ground.weighted_route(
                start,
                end,
                |point| if is_hostile(point) { DREAD } else { 1 },
            )
        })?
    }
}
