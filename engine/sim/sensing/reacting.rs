//! Acts on what the KB's `upon` lines and the scripts make of what an agent has perceived.

use crate::logic::{Bindings, Facts};
use crate::model::*;
use crate::sim::digest::Follower;
use crate::sim::mind::{Outlook, Response};
use crate::sim::thinking::SECOND_THOUGHTS;
use crate::sim::{Intent, Percept, Town, Viewpoint};

impl Town {
    pub(in crate::sim) fn react(&mut self, agent: EntityId) -> Option<()> {
        while self.mind(agent)?.inbox.first()?.0 <= self.now {
            let (_, percept) = self.mind_mut(agent)?.inbox.remove(0);
            let Some(mind) = self.minds.get(agent).filter(|own| !own.is_played) else { continue };
            let outlook = Outlook::new(&self.scenario, &self.world, &mind.memory, agent, self.now);
            let mut intents =
                self.declared_reactions(&outlook, agent, &percept).unwrap_or_default();
            intents.extend(self.policy.react(
                &Viewpoint::new(&self.scenario, &outlook, mind),
                &percept,
                &mut self.policy_scratch,
            ));
            self.policy.commit(self.policy_scratch.take_report());
            let glimpses = outlook.into_glimpses();
            self.learn(agent, &glimpses);
            let (cause, root) = match &percept {
                Percept::Happening { id, root, .. } => (Some(*id), Some(*root)),
                Percept::News(_, known) => (known.cause, known.cause),
                Percept::Meeting(other) => {
                    self.note_whereabouts(agent, *other)?;
                    (None, None)
                }
            };
            intents.into_iter().for_each(|intent| _ = self.act_on(agent, intent, cause, root));
        }
        Some(())
    }

    fn declared_reactions(
        &self,
        outlook: &Outlook,
        agent: EntityId,
        percept: &Percept,
    ) -> Option<Vec<Intent>> {
        let Percept::Happening { action, is_start: false, args: happened, is_seen, .. } = percept
        else {
            return None;
        };
        let model = &self.model;
        let reaction = |(follower, upon): &(Follower, Upon)| {
            let signature = match *follower {
                Follower::Goal(goal) => &model[goal].signature,
                Follower::Action(reflex) => {
                    Some(&model[reflex]).filter(|own| !own.is_mishap()).map(|own| &own.signature)?
                }
            };
            let mut args: Values = smallvec::smallvec![Value::NOTHING; signature.parameters.len()];
            args[0] = agent.into();
            // A sound does not say who made it.
            let args = upon
                .bind(happened, args)
                .filter(|args| (*is_seen || args.len() == 1) && self.fits(signature, args))?;
            match *follower {
                Follower::Goal(goal) => {
                    let holds =
                        |when| outlook.evaluator().holds(when, &mut Bindings::from_slice(&args));
                    let is_resting = self
                        .mind(agent)?
                        .resting
                        .iter()
                        .any(|own| own.0 == goal && own.1 > self.now);
                    (!is_resting && model[goal].when.as_ref().is_none_or(holds))
                        .then_some(Intent::Pursue(goal, args))
                }
                Follower::Action(reflex) => Some(Intent::Reflex(reflex, args)),
            }
        };
        Some(self.digest.followers[action.index()].iter().filter_map(reaction).collect())
    }

    pub(in crate::sim) fn act_on(
        &mut self,
        agent: EntityId,
        intent: Intent,
        cause: Option<u64>,
        root: Option<u64>,
    ) -> Option<()> {
        let now = self.now;
        match intent {
            Intent::Pursue(goal, args) => {
                let (steps, mind) = (&self.model[goal].steps, self.mind(agent)?);
                let is_done = |call: &Call| match (root, call.task) {
                    (Some(root), Task::Action(action)) => {
                        mind.has_responded(root, Response::Action(action))
                    }
                    _ => false,
                };
                (steps.is_empty() || !steps.iter().all(is_done)).then_some(())?;
                let mind = self.mind_mut(agent)?;
                root.is_none_or(|root| mind.responds(root, Response::Goal(goal)))
                    .then(|| mind.ask(goal, args, cause, root, now))?;
            }
            Intent::Drop(goal) => {
                for job in self.mind(agent)?.jobs(|own| own.goal() == Some(goal)) {
                    // Or a goal whose `when` still holds would be back in the same breath.
                    self.mind_mut(agent)?.resting.push((goal, now + SECOND_THOUGHTS));
                    self.give_up(job, cause);
                }
            }
            Intent::Reflex(action, args) => self.act_by_reflex(action, args, cause, root)?,
            Intent::Tell(listener, fact) => {
                let known = self.outlook(self.mind(agent)?).knowledge(&fact);
                if !known.is_worth_telling() || !self.world.sees(agent, listener, now) {
                    return None;
                }
                return self.tell(Some(agent), listener, fact, known, cause, true);
            }
        }
        self.wake(agent);
        Some(())
    }
}
