//! What gets through to an agent whose senses are dulled by what it is doing.

use super::Senses;
use crate::logic::Fact;
use crate::model::*;
use crate::sim::mind::{Knowledge, Origin};
use crate::sim::present::Present;
use crate::sim::world::World;

/// How far off a sound may be and still be heard, if there is a limit. This leaves out what wakes.
pub(super) fn hearing_limit(world: &World, agent: EntityId) -> Option<i64> {
    let limit = |dulling: &Dulling| if dulling.can_be_woken() { Some(0) } else { dulling.hearing };
    world.dullings(agent).filter_map(limit).min()
}

/// Whether what a listener is doing lets it hear words. With no speaker, they come from at hand.
pub(super) fn hears_words(present: Present, listener: EntityId, speaker: Option<EntityId>) -> bool {
    hearing_limit(present.world, listener).is_none_or(|limit| {
        let apart = speaker.and_then(|speaker| present.truth().distance(listener, speaker));
        limit > 0 && apart.is_none_or(|apart| apart.thousandths() <= limit)
    })
}

/// Whether what an agent is doing lets a request through, by word or by sign. With no asker, it
/// comes from afar.
pub fn heeds(present: Present, agent: EntityId, asker: Option<EntityId>) -> bool {
    hears_words(present, agent, asker) || asker.is_some_and(|asker| present.sees(agent, asker))
}

/// It neither sees nor hears.
pub fn is_oblivious(present: Present, agent: EntityId) -> bool {
    hearing_limit(present.world, agent) == Some(0) && present.world.has_eyes_shut(agent)
}

/// Whether what an agent is doing names this happening as one that wakes it.
pub fn is_woken_by_name(world: &World, agent: EntityId, action: ActionId, args: &[Value]) -> bool {
    world.dullings(agent).any(|dulling| dulling.names(agent, action, args))
}

impl Senses<'_> {
    /// A thing is about to leave its holder. One whose eyes are shut goes on believing it has it.
    pub fn hide_loss(&mut self, thing: EntityId) {
        let present @ Present { model, world, now, .. } = self.present;
        if let Some(holder) = world.holder(thing).filter(|&holder| model.is_agent(holder))
            && world.has_eyes_shut(holder)
            && let Some(mind) = self.minds.get(holder)
        {
            let known = Knowledge {
                value: holder.into(),
                observed: now,
                origin: Origin::Seen,
                cause: None,
            };
            let belief =
                present.beliefs(mind).belief(Fact::Attribute(thing, model.core.holder), known);
            self.remember(holder, vec![belief]);
        }
    }

    /// An agent's senses have come back, and anything may have changed meanwhile.
    pub fn come_round(&mut self, agent: EntityId) {
        self.look_about(agent);
        if let Some(mind) = self.minds.get_mut(agent) {
            mind.attention.note_news();
            mind.agenda.retry_stuck_goals(self.present.now);
        }
    }
}
