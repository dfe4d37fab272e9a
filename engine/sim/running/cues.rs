//! The scene's timeline, as it falls due, and commands that read like its lines.

use std::sync::Arc;

use super::deeds::plant_belief;
use crate::base::{Dice, Time, stable_hash};
use crate::logic::{Bindings, Fault, Update};
use crate::model::*;
use crate::sim::acting::{compel, keep_to_speed};
use crate::sim::outcomes::{Operation, apply, perform};
use crate::sim::parts::RecordKind;
use crate::sim::playing::take_on_deed;
use crate::sim::scenario::Cue;
use crate::sim::sifting::follow_input;
use crate::sim::town::Town;

impl Town {
    pub(super) fn next_cue_time(&self) -> Time {
        self.scenario.cues.get(self.schedule.next_cue()).map_or(Time::NEVER, |cue| cue.time)
    }

    /// Takes the cues that fall at this very instant, ahead of anyone's turn.
    pub fn take_due_cues(&mut self) {
        while self.next_cue_time() <= self.now {
            self.steps += 1;
            self.take_cue();
        }
    }

    pub(super) fn take_cue(&mut self) {
        let cue = self.scenario.cues[self.schedule.next_cue()].clone();
        self.schedule.pass_cue();
        if let Err(fault) = self.carry_out(&cue) {
            self.report(fault);
        }
    }

    /// Takes a line that is in no timeline, and gives what its effect has made. If it fails, it has changed nothing.
    pub fn command(&mut self, cue: &Arc<Cue>) -> Result<Vec<EntityId>, Fault> {
        let created = self.carry_out(cue)?;
        follow_input(self);
        Ok(created)
    }

    pub fn switch(&mut self, layer: AttributeId, is_on: bool, cause: Option<u64>) {
        self.world.switch_layer(layer, is_on);
        self.record(RecordKind::Switched(layer, is_on), &[], cause);
        self.senses().alert_everyone();
    }

    fn carry_out(&mut self, cue: &Arc<Cue>) -> Result<Vec<EntityId>, Fault> {
        let kind = RecordKind::Cue(cue.clone());
        let fault = |why| Fault { span: cue.span.unwrap_or_default(), why };
        let gone = fault("one of its things is gone, or of the wrong kind");
        match &cue.change {
            SceneChange::Effect(effect) => {
                let effects = std::slice::from_ref(&**effect);
                let updates =
                    self.view().with_truth(|truth| truth.resolve(effects, &mut Bindings::new()))?;
                let cause = self.record(kind, &[], []);
                let dice =
                    Dice::new(&[self.scenario.seed, stable_hash(&cue.text), self.now.0 as u64]);
                let created = apply(self, &updates, dice, cause);
                // A host may ask for a frame before anyone has had a turn.
                for update in &updates {
                    if let Update::Set { entity, attribute, .. } = *update
                        && attribute == self.model.core.speed
                    {
                        keep_to_speed(self, entity);
                    }
                }
                return Ok(created);
            }
            SceneChange::Belief(believer, message) => {
                plant_belief(self, cue, believer, message).map_err(fault)?
            }
            SceneChange::Switch(layer, is_on) => {
                let cause = self.record(kind, &[], []);
                self.switch(*layer, *is_on, Some(cause));
            }
            SceneChange::Remark => _ = self.record(kind, &[], []),
            SceneChange::Pursue(goal, args) => {
                let args = self.arguments(&self.model[*goal].signature, args).ok_or(gone)?;
                let agent = args[0].entity().ok_or(gone)?;
                let cause = self.record(kind, &args, []);
                let mind = self.minds.get_mut(agent).ok_or(gone)?;
                mind.agenda.ask(*goal, args, Some(cause), None, self.now);
                self.wake(agent);
            }
            SceneChange::Act(action, args) => {
                let args = self.arguments(&self.model[*action].signature, args).ok_or(gone)?;
                let is_able =
                    |agent: &EntityId| self.model.may_perform(agent.kind(), Task::Action(*action));
                let agent = args[0].entity().filter(is_able).ok_or(gone)?;
                if !self.view().is_possible(*action, &args) {
                    return Err(fault("the action's needs do not hold"));
                }
                let cause = self.record(kind, &args, []);
                if self.model[*action].roles.len() > 1 {
                    take_on_deed(self, agent, *action, &args, cause);
                    self.wake(agent);
                } else {
                    compel(self, agent, *action, &args, cause);
                }
            }
            SceneChange::Mishap(mishap, args) => {
                let args = self.arguments(&self.model[*mishap].signature, args).ok_or(gone)?;
                if !self.view().is_possible(*mishap, &args) {
                    return Err(fault("the mishap's needs do not hold"));
                }
                let cause = self.record(kind, &args, []);
                perform(self, Operation::strike(*mishap, &args, Some(cause)));
            }
        }
        Ok(Vec::new())
    }

    /// The things that a scene names for a rule, if all are still there and of the right kinds.
    pub fn arguments(&self, rule: &Signature, args: &[Expr]) -> Option<Values> {
        let truth = self.present().truth();
        let args = truth.values(args, &mut Bindings::new());
        truth.fits(rule, &args).then_some(args)
    }
}
