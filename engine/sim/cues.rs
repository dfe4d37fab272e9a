//! The scene's timeline, as it falls due.

use std::sync::Arc;

use super::{RecordKind, Town};
use crate::base::{Dice, Span, Time, Translated, stable_hash};
use crate::logic::{Bindings, Facts, Fault};
use crate::model::*;

/// A line of a scene's timeline.
#[derive(Clone, Debug)]
pub struct Cue {
    pub time: Time,
    /// That time as it was written.
    pub moment: String,
    pub change: SceneChange,
    pub text: String,
    pub says: Translated,
    /// A command is in no file.
    pub span: Option<Span>,
}

impl Town {
    pub(super) fn next_cue_time(&self) -> Time {
        self.scenario.cues.get(self.next_cue).map_or(Time::NEVER, |cue| cue.time)
    }

    /// Takes the cues that fall at this very instant, ahead of anyone's turn.
    pub fn take_due_cues(&mut self) {
        while self.next_cue_time() <= self.now {
            self.steps += 1;
            self.take_cue();
        }
    }

    pub(super) fn take_cue(&mut self) {
        let cue = self.scenario.cues[self.next_cue].clone();
        self.next_cue += 1;
        if let Err(fault) = self.carry_out(&cue) {
            self.report(fault);
        }
    }

    /// Takes a line that is in no timeline. If it fails, it has changed nothing.
    pub fn command(&mut self, cue: &Arc<Cue>) -> Result<(), Fault> {
        self.carry_out(cue)?;
        self.spread_news();
        self.track_missiles();
        Ok(())
    }

    fn carry_out(&mut self, cue: &Arc<Cue>) -> Result<(), Fault> {
        let kind = RecordKind::Cue(cue.clone());
        let gone = Fault {
            span: cue.span.unwrap_or_default(),
            why: "one of its things is gone, or of the wrong kind",
        };
        match &cue.change {
            SceneChange::Effect(effect) => {
                let effects = std::slice::from_ref(&**effect);
                let updates =
                    self.with_truth(|truth| truth.resolve(effects, &mut Bindings::new()))?;
                let cause = self.record(kind, &[], []);
                self.apply(
                    &updates,
                    Dice::new(&[self.scenario.seed, stable_hash(&cue.text), self.now.0 as u64]),
                    None,
                    cause,
                );
            }
            SceneChange::Switch(layer, is_on) => {
                let cause = self.record(kind, &[], []);
                self.switch(*layer, *is_on, Some(cause));
            }
            SceneChange::Remark => _ = self.record(kind, &[], []),
            SceneChange::Pursue(goal, args) => {
                let args = self.arguments(&self.model[*goal].signature, args).ok_or(gone)?;
                let (agent, now) = (args[0].entity().ok_or(gone)?, self.now);
                let cause = self.record(kind, &args, []);
                self.mind_mut(agent).ok_or(gone)?.ask(*goal, args, Some(cause), None, now);
                self.wake(agent);
            }
            SceneChange::Act(action, args) => {
                let args = self.arguments(&self.model[*action].signature, args).ok_or(gone)?;
                let agent = args[0]
                    .entity()
                    .filter(|own| self.model.may_perform(own.kind(), Task::Action(*action)))
                    .ok_or(gone)?;
                if !self.can_occur(*action, &args) {
                    return Err(Fault { why: "the action's needs do not hold", ..gone });
                }
                let cause = self.record(kind, &args, []);
                self.compel(agent, *action, args, cause);
            }
            SceneChange::Mishap(mishap, args) => {
                let args = self.arguments(&self.model[*mishap].signature, args).ok_or(gone)?;
                if !self.can_occur(*mishap, &args) {
                    return Err(Fault {
                        span: cue.span.unwrap_or_default(),
                        why: "the mishap's needs do not hold",
                    });
                }
                let cause = self.record(kind, &args, []);
                self.occur(*mishap, &args, Some(cause));
            }
        }
        Ok(())
    }

    /// The things that a scene names for a rule, if all are still there and of the right kinds.
    pub fn arguments(&self, rule: &Signature, args: &[Expr]) -> Option<Values> {
        let args = self.world.evaluator(self.now).values(args, &mut Bindings::new());
        self.fits(rule, &args).then_some(args)
    }

    pub(super) fn fits(&self, rule: &Signature, args: &[Value]) -> bool {
        args.iter().zip(&rule.parameters).all(|(arg, parameter)| {
            arg.entity().is_some_and(|own| {
                self.model.is_a(own.kind(), parameter.kind) && self.world.exists(own)
            })
        })
    }
}
