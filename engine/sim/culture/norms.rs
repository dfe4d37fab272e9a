//! Notices when a norm is broken, and has its keepers judge that. Who keeps a norm and whom its
//! keepers judge are separate, so a visitor can give offence without knowing why.

use crate::logic::{Bindings, Evaluator};
use crate::model::*;
use crate::sim::mind::Mind;
use crate::sim::schedule::Due;
use crate::sim::{Reason, Town, What};

impl Town {
    pub(in crate::sim) fn has_prepared(&self, mind: &Mind, norm: NormId, bound: &[Value]) -> bool {
        let mut recent =
            mind.preparations.iter().filter(|own| self.now - own.2 <= self.model[norm].within);
        recent.any(|(action, args, _)| {
            self.world.evaluator(self.now).fulfils(norm, bound, *action, args)
        })
    }

    /// The norms that bear on an action and bind someone whom their keepers judge.
    fn binding_norms(&self, action: ActionId, args: &[Value]) -> Vec<(NormId, EntityId, Values)> {
        let truth = self.world.evaluator(self.now);
        let norms = truth
            .norms_on(action, args)
            .into_iter()
            .filter_map(|(norm, own)| Some((norm, own[0].entity()?, own)));
        norms.filter(|own| self.model[own.0].judges_anyone || truth.keeps(own.1, own.0)).collect()
    }

    /// An action has just begun.
    pub(in crate::sim) fn judge_start(&mut self, action: ActionId, args: &[Value], cause: u64) {
        for (norm, agent, bound) in self.binding_norms(action, args) {
            let is_broken = match self.model[norm].timing {
                Timing::Never | Timing::Instead => true,
                Timing::Before => {
                    self.mind(agent).is_some_and(|mind| !self.has_prepared(mind, norm, &bound))
                }
                Timing::After => false,
            };
            if is_broken {
                self.breach(norm, &bound, cause);
            }
        }
    }

    /// An action is about to take effect. It may settle what a norm requires, or call for more.
    pub(in crate::sim) fn judge_end(
        &mut self,
        action: ActionId,
        args: &[Value],
        cause: u64,
    ) -> Option<()> {
        let (model, now, performer) = (self.model.clone(), self.now, args.first()?.entity()?);
        let longest = model.norms.iter().filter(|norm| {
            norm.timing == Timing::Before
                && norm.requires.as_ref().is_some_and(|own| own.task == Task::Action(action))
        });
        let (longest, truth) = (longest.map(|norm| norm.within).max(), self.world.evaluator(now));
        let settled = self
            .mind(performer)?
            .owed
            .iter()
            .position(|(norm, bound)| truth.fulfils(*norm, bound, action, args));
        let mind = self.mind_mut(performer)?;
        settled.map(|index| (mind.owed.remove(index), mind.deadlines.remove(index)));
        if let Some(longest) = longest {
            mind.preparations.retain(|own| own.0 != action || now - own.2 <= longest);
            mind.preparations.push((action, args.into(), now));
        }
        for (norm, agent, bound) in self
            .binding_norms(action, args)
            .into_iter()
            .filter(|own| model[own.0].timing == Timing::After)
        {
            let (deadline, mind) = (now + model[norm].within, self.mind_mut(agent)?);
            mind.owed.push((norm, bound));
            mind.deadlines.push((deadline, cause));
            self.schedule.put_on_agenda(deadline, Due::Obligation(agent));
        }
        Some(())
    }

    pub(in crate::sim) fn call_in_debts(&mut self, agent: EntityId) -> Option<()> {
        let now = self.now;
        while let Some(index) = self.mind(agent)?.deadlines.iter().position(|own| own.0 <= now) {
            let mind = self.mind_mut(agent)?;
            let ((norm, bound), (_, cause)) =
                (mind.owed.remove(index), mind.deadlines.remove(index));
            let truth = self.world.evaluator(now);
            // Whoever is in the middle of it has not failed to do it.
            if !self
                .mind(agent)?
                .activities()
                .any(|own| own.is_running() && truth.fulfils(norm, &bound, own.action, &own.args))
            {
                self.breach(norm, &bound, cause);
            }
        }
        Some(())
    }

    fn breach(&mut self, id: NormId, bound: &[Value], cause: u64) {
        let (model, breach) = (self.model.clone(), self.record(What::Breach(id), bound, [cause]));
        // Seen as any plain deed of the offender is, and known to those whom it concerns if they are there.
        for witness in self.witnesses(model.core.go, bound).into_iter().map(|own| own.agent) {
            if !self.world.evaluator(self.now).keeps(witness, id) {
                continue;
            }
            let args: Values = bound.iter().copied().chain([witness.into()]).collect();
            let offended = self.record_by(
                Some(witness),
                bound[0].entity(),
                What::Offended(id),
                &args,
                [breach],
            );
            match self.with_truth(|truth| {
                truth.resolve(&model[id].effects, &mut Bindings::from_slice(&args))
            }) {
                Ok(updates) => self.apply(
                    &updates,
                    self.dice(Some(witness), "create"),
                    Some(witness),
                    offended,
                ),
                Err(fault) => self.report(fault),
            }
        }
    }

    /// A norm as the reason for not doing something.
    pub(in crate::sim) fn scruple(beliefs: Evaluator, id: NormId, bound: &[Value]) -> Box<Reason> {
        let norm = &beliefs.model[id];
        let plain = Line {
            language: "en".to_owned(),
            pieces: vec![Piece::Text(format!("it would break the norm `{}`", norm.signature.name))],
        };
        let otherwise = Some(norm.explanation.clone())
            .filter(|own| !own.lines.is_empty())
            .unwrap_or(Says { blanks: Vec::new(), lines: vec![plain] });
        let need = Need { otherwise, ..Need::new(norm.when.clone().denied(), norm.span) };
        Box::new(Reason::new(beliefs, &need, Bindings::from_slice(bound)))
    }

    /// A norm of the agent's own that forbids an action, other than one that `accepts`.
    pub(in crate::sim) fn objection(
        &self,
        agent: EntityId,
        action: ActionId,
        args: &[Value],
        accepts: impl Fn(NormId) -> bool,
    ) -> Option<Box<Reason>> {
        let outlook = self.outlook(self.mind(agent).filter(|_| !self.model.norms.is_empty())?);
        let norms = outlook.evaluator().own_norms_on(agent, action, args);
        let (norm, bound) = norms
            .into_iter()
            .find(|own| self.model[own.0].timing == Timing::Never && !accepts(own.0))?;
        Some(Self::scruple(outlook.evaluator(), norm, &bound))
    }
}
