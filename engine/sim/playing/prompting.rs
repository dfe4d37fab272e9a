//! What the player is shown beside its choices. Reading it changes nothing.

use super::Choice;
use crate::logic::{Bindings, GO_ON};
use crate::model::*;
use crate::sim::{Record, RecordKind, Town};

impl Town {
    /// Nearest first, without the player.
    pub fn in_players_sight(&self, kind: KindId) -> Vec<EntityId> {
        let Some(mind) = self.players_mind() else {
            return Vec::new();
        };
        let (outlook, mut seen) = (self.outlook(mind), Vec::new());
        let _ = outlook.eye.each(self.model.family(kind), &mut |own| {
            seen.extend((own != mind.agent).then_some(own));
            GO_ON
        });
        seen.sort_by_cached_key(|&own| {
            (self.world.evaluator(self.now).distance(mind.agent, own), own)
        });
        seen.dedup();
        seen
    }

    /// A happening as the player imagines it, to be put into words.
    pub fn preview(
        &self,
        kind: RecordKind,
        args: &[Value],
        to: Option<EntityId>,
    ) -> Option<Record> {
        let mind = self.players_mind()?;
        let (agent, outlook) = (mind.agent, self.outlook(mind));
        let source = if let RecordKind::Action(_) = kind { args[0].entity() } else { Some(agent) };
        Some(self.draft(outlook.evaluator(), source, to, kind, args))
    }

    pub fn asker(&self, choice: &Choice) -> Option<EntityId> {
        Some(self.requests.get(&self.entry(choice.request?)?.duty()?.request)?.asker.agent)
    }

    /// The goals that the player's agent would be thinking of, were it left to itself.
    pub fn players_wishes(&self) -> Vec<GoalId> {
        let Some(mind) = self.players_mind() else {
            return Vec::new();
        };
        let (outlook, bindings) =
            (self.outlook(mind), &mut Bindings::from_slice(&[mind.agent.into()]));
        let beliefs = outlook.evaluator();
        let is_wished = |&id: &GoalId| {
            let goal = &self.model[id];
            matches!(goal.given(), [own] if self.model.is_a(mind.agent.kind(), own.kind))
                && beliefs.may_have(mind.agent, id)
                && self.digest.triggers[id.index()]
                    .as_ref()
                    .is_some_and(|own| beliefs.holds(own, bindings))
        };
        (0..self.model.goals.len()).map(GoalId::new).filter(is_wished).collect()
    }
}
