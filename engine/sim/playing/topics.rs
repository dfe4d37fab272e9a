//! Whom and what a player can speak of, wherever they are.

use rustc_hash::FxHashSet;

use super::player_view::PlayerView;
use crate::logic::{Fact, Facts, GO_ON};
use crate::model::*;
use crate::sim::mind::BeliefView;

pub struct Topic {
    pub thing: EntityId,
    pub is_in_sight: bool,
}

impl PlayerView<'_> {
    /// A stranger who is elsewhere has no name to go by.
    pub fn can_speak_of(&self, believed: &BeliefView, thing: EntityId) -> bool {
        let (view, is_known) = (&self.view, self.acquaintances.contains(&thing));
        is_known
            || view.scenario.strangers.get(view.model, thing).is_none()
            || believed.eye.sees(thing)
    }

    /// Those in sight come first, then those that the player has in mind, and then the nearest.
    pub fn topics(&self, believed: &BeliefView, kind: KindId) -> Vec<Topic> {
        let (in_mind, mut topics) = (self.things_in_mind(), Vec::new());
        let _ = believed.each_of_kind(self.view.model.family(kind), &mut |thing| {
            topics.push(Topic { thing, is_in_sight: believed.eye.sees(thing) });
            GO_ON
        });
        topics.sort_by_cached_key(|&Topic { thing, is_in_sight }| {
            let distance = believed.evaluator().distance(self.mind.agent, thing);
            (
                !is_in_sight,
                !in_mind.contains(&thing),
                distance.is_none(),
                distance,
                self.name(thing),
            )
        });
        topics
    }

    /// Topics multiply, so of each further one this keeps the deeds about those in sight, or else about
    /// the nearest. It gives whether those are all.
    pub fn keep_nearest_topics(
        &self,
        believed: &BeliefView,
        deeds: &mut Vec<Values>,
        slots: impl Iterator<Item = Slot>,
    ) -> bool {
        let all = deeds.len();
        for slot in slots {
            let things = deeds.iter().filter_map(|args| args[slot].entity());
            let nearest = things.min_by_key(|&thing| {
                let distance = believed.evaluator().distance(self.mind.agent, thing);
                (!believed.eye.sees(thing), distance.is_none(), distance, self.name(thing))
            });
            let is_near = |thing| Some(thing) == nearest || believed.eye.sees(thing);
            deeds.retain(|args| args[slot].entity().is_none_or(is_near));
        }
        deeds.len() == all
    }

    /// Those in its memories of deeds, its ties, and the relations that it has learnt of.
    fn things_in_mind(&self) -> FxHashSet<EntityId> {
        let (view, agent) = (&self.view, self.mind.agent);
        let deeds =
            view.world.memories(agent, view.now).flat_map(|memory| memory.deed.args.clone());
        let facts = self.mind.beliefs.facts(view.now).map(|(fact, _)| fact);
        let related = facts.filter(|fact| matches!(fact, Fact::Related(..)));
        let relations = (0..view.model.relations.len()).map(RelationId::new);
        let tied = relations.flat_map(|id| view.world.ties(id).of(agent)).map(|held| held.other);
        let named = deeds.chain(related.flat_map(|fact| fact.things()));
        named.filter_map(Value::entity).chain(tied).collect()
    }
}
