//! Brings finished actions to those who saw them, and acts on what their scripts make of it.

use std::sync::Arc;

use super::mind::{Mind, Outlook};
use super::{Intent, Town, Viewpoint};
use crate::base::{Millis, SECOND};
use crate::logic::{Facts, GO_ON, STOP};
use crate::model::{ActionId, EntityId};

/// Without a cap, a crowd in one square would cost the square of its size.
const MOST_WITNESSES: usize = 16;
/// Because it is positive, reactions to reactions cannot stop the clock.
const REACTION_TIME: Millis = SECOND;

impl Town {
    /// The other agents in the performer's place, longest there first, if any script cares.
    pub(super) fn witnesses(&self, action: ActionId, performer: EntityId) -> Vec<EntityId> {
        let mut witnesses = Vec::new();
        let place = self
            .policy
            .notices(action)
            .then(|| self.world.evaluator(self.now).place_of(performer))
            .flatten();
        if let Some(place) = place.filter(|&place| place != self.scenario.outdoors) {
            let core = self.model.core;
            let _ = self.world.each_referrer(
                core.holder,
                place,
                self.model.family(core.agent),
                &mut |agent| {
                    witnesses.extend((agent != performer).then_some(agent));
                    if witnesses.len() < MOST_WITNESSES { GO_ON } else { STOP }
                },
            );
        }
        witnesses
    }

    /// Passes the latest happening to its witnesses.
    pub(super) fn tell(&mut self, witnesses: &[EntityId]) {
        let Some(seen) =
            self.records.last().filter(|_| !witnesses.is_empty()).cloned().map(Arc::new)
        else {
            return;
        };
        for &witness in witnesses {
            if let Some(mind) = self.minds.get_mut(witness) {
                mind.inbox.push((self.now + REACTION_TIME, seen.clone()));
            }
            self.nudge(witness, self.now + REACTION_TIME);
        }
    }

    pub(super) fn react(&mut self, mind: &mut Mind) {
        while mind.inbox.first().is_some_and(|entry| entry.0 <= self.now) {
            let (_, seen) = mind.inbox.remove(0);
            let outlook =
                Outlook::new(&self.scenario, &self.world, &mind.memory, mind.agent, self.now);
            let intents = self.policy.react(&Viewpoint::new(&self.scenario, &outlook, mind), &seen);
            let glimpses = outlook.into_glimpses();
            self.learn(mind, &glimpses, false);
            for intent in intents {
                mind.thinks = self.now;
                match intent {
                    Intent::Pursue(goal, args) => mind.ask(goal, args, seen.id, self.now),
                    Intent::Drop(goal) => {
                        if mind.current.as_ref().is_some_and(|own| own.goal == goal) {
                            self.interrupt(mind, seen.id);
                            mind.queue.extend(mind.current.take());
                        }
                        let dropped: Vec<_> =
                            mind.queue.extract_if(.., |own| own.goal == goal).collect();
                        for own in dropped {
                            // Or a goal whose `when` still holds would be back in the same breath.
                            mind.resting.push((goal, self.now + super::deciding::SECOND_THOUGHTS));
                            self.give_up(own);
                        }
                    }
                }
            }
        }
    }
}
