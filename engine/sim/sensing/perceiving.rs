//! Brings a happening to its witnesses, to react to and to remember.

use super::{REACTION_TIME, Senses, Witness};
use crate::base::{Millis, Number};
use crate::logic::{Fact, Update};
use crate::model::*;
use crate::sim::mind::{EntryId, Glimpse, Manner, Percept, Response};
use crate::sim::parts::RecordKind;
use crate::sim::present::Present;
use crate::sim::scenario::is_memorable_attribute;
use crate::sim::world::Topic;

/// To something that is about to hit.
const REFLEX_TIME: Millis = 200;

/// So few changes are remembered without asking whether there is room.
const FEW_CHANGES: usize = 16;

impl Senses<'_> {
    /// Passes a happening that has just been recorded to its witnesses, to react to. `owner` is the
    /// entry whose step it is.
    pub fn show(&mut self, witnesses: &[Witness], id: u64, owner: Option<EntryId>) {
        if witnesses.is_empty() {
            return;
        }
        let Some(record) = self.recorder.chronicle.find(id) else { return };
        let (action, is_start) = match record.kind {
            RecordKind::Done(action)
            | RecordKind::Mishap(action)
            | RecordKind::Occasion(action) => (action, false),
            RecordKind::Action(action) | RecordKind::Continued(action) => (action, true),
            _ => return,
        };
        let (args, place) = (record.args.clone(), record.place);
        let root = owner.and_then(|owner| self.minds.entry(owner)?.root).unwrap_or(id);
        // Whoever began with a greeting does not take the answer as a reason to greet again.
        if let Some(owner) = owner.filter(|_| matches!(record.kind, RecordKind::Done(_))) {
            let Some(mind) = self.minds.get_mut(owner.agent) else { return };
            mind.attention.respond_once(root, Response::Action(action));
        }
        let is_sudden = action == self.present.model.core.incoming;
        for &Witness { agent, sees: is_seen } in witnesses {
            let args = args.clone();
            let percept = Percept::Happening { id, action, is_start, args, place, is_seen, root };
            self.perceive(agent, percept, if is_sudden { REFLEX_TIME } else { REACTION_TIME });
        }
    }

    pub fn perceive(&mut self, agent: EntityId, percept: Percept, delay: Millis) {
        if let Some(mind) = self.minds.get_mut(agent) {
            let time = self.present.now + delay;
            mind.attention.react_at(time, percept);
            self.schedule.nudge(mind, time);
        }
    }

    /// Those who see a deed remember who did it where, and whatever in it is secret or news.
    pub fn remember_witnessing(
        &mut self,
        witnesses: &[Witness],
        action: ActionId,
        source: Option<EntityId>,
        updates: &[Update],
        cause: u64,
    ) {
        if !self.present.rules.is_worth_witnessing[action.index()] {
            return;
        }
        let model = self.present.model;
        let changed = updates.iter().filter_map(|update| match *update {
            Update::Set { entity, attribute, .. } | Update::Add { entity, attribute, .. } => {
                is_memorable_attribute(model, entity.kind(), attribute)
                    .then_some(Fact::Attribute(entity, attribute))
            }
            Update::Relate { relation, ref args, .. } => {
                let is_memorable = model[relation].is_secret || model[relation].is_told;
                is_memorable.then(|| Fact::Related(relation, args.clone()))
            }
            Update::Tie { .. }
            | Update::Afford { .. }
            | Update::Create { .. }
            | Update::Remove(_) => None,
        });
        let changed: Vec<Glimpse> = changed.map(Glimpse::Fact).collect();
        for &Witness { agent, .. } in witnesses.iter().filter(|witness| witness.sees) {
            self.find_out(agent, &changed, Some(cause));
            if let Some(source) = source {
                self.note_whereabouts(agent, source);
            }
            if !changed.is_empty() {
                self.alert(agent);
            }
        }
    }

    /// An agent knows what it has done, even out of its sight.
    pub fn remember_doing(
        &mut self,
        agent: EntityId,
        updates: &[Update],
        created: &[EntityId],
        cause: u64,
    ) {
        let (model, holder) = (self.present.model, self.present.model.core.holder);
        // Of more changes than it has room for, it does not weigh those that nothing could use.
        let is_flood = updates.len() > FEW_CHANGES && {
            let room = self.present.truth().attribute(agent, model.core.memory).number();
            room.is_some_and(|room| Number::whole(updates.len() as i64) > room)
        };
        let changed = updates.iter().filter_map(|update| match *update {
            Update::Add { entity, attribute, .. }
                if model[entity.kind()].secrets.contains(&attribute) =>
            {
                None
            }
            Update::Set { entity, attribute, .. } | Update::Add { entity, attribute, .. }
                if is_flood
                    && !model[attribute].is_told
                    && self.is_beneath_notice(Topic::Attribute(entity, attribute)) =>
            {
                None
            }
            Update::Set { entity, attribute, .. } | Update::Add { entity, attribute, .. } => {
                Some(Fact::Attribute(entity, attribute)).filter(|_| entity != agent)
            }
            Update::Relate { relation, ref args, .. } => {
                Some(Fact::Related(relation, args.clone()))
                    .filter(|_| model[relation].is_secret || !args.contains(&agent.into()))
            }
            Update::Remove(entity) => Some(Fact::Attribute(entity, holder)),
            Update::Tie { .. } | Update::Afford { .. } | Update::Create { .. } => None,
        });
        let glimpses: Vec<Glimpse> = changed.map(Glimpse::Fact).collect();
        self.take_in(agent, &glimpses, Manner::Doing, Some(cause));
        self.remember_making_and_removing(agent, updates, created, cause);
        if let Some(mind) = self.minds.get_mut(agent).filter(|_| !updates.is_empty()) {
            mind.agenda.retry_stuck_goals(self.present.now);
            if mind.agenda.activities().next().is_some() {
                mind.attention.note_news();
            }
        }
    }

    /// Has an agent go over its goals and plans, once it has had time to take some news in.
    pub fn alert(&mut self, agent: EntityId) {
        if let Some(mind) = self.minds.get_mut(agent) {
            let time = self.present.now + REACTION_TIME;
            mind.attention.note_news();
            mind.agenda.retry_stuck_goals(time);
            mind.agenda.upset();
            self.schedule.wake(mind, time);
        }
    }

    /// The ground's values have changed. They are public, and anyone's choices may rest on them.
    pub fn alert_everyone(&mut self) {
        let Present { model, world, now, .. } = self.present;
        for agent in world.entities(model.core.agent) {
            if let Some(mind) = self.minds.get_mut(agent) {
                mind.attention.note_news();
                mind.agenda.retry_stuck_goals(now);
                mind.agenda.forget_rankings();
                self.schedule.wake(mind, now);
            }
        }
    }
}
