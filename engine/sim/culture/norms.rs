//! Notices when a norm is broken, and has its keepers judge that. Who keeps a norm and whom its
//! keepers judge are separate, so a visitor can give offence without knowing why.

use crate::base::Millis;
use crate::logic::{Bindings, Evaluator};
use crate::model::*;
use crate::sim::mind::Mind;
use crate::sim::schedule::Due;
use crate::sim::{Reason, RecordKind, Town};

/// For how long an action counts as what some norm requires beforehand.
fn prepares_for(model: &Model, action: ActionId) -> Option<Millis> {
    let requires = |norm: &&Norm| {
        norm.timing == Timing::Before
            && norm.requires.as_ref().is_some_and(|own| own.task == Task::Action(action))
    };
    model.norms.iter().filter(requires).map(|norm| norm.within).max()
}

impl Town {
    pub(in crate::sim) fn has_prepared(&self, mind: &Mind, norm: NormId, bound: &[Value]) -> bool {
        let mut recent =
            mind.preparations.iter().filter(|own| self.now - own.2 <= self.model[norm].within);
        recent.any(|(action, args, _)| {
            self.world.evaluator(self.now).fulfils(norm, bound, *action, args)
        })
    }

    /// The norms that bear on an action and bind someone whom their keepers judge.
    pub(in crate::sim) fn binding_norms(
        &self,
        action: ActionId,
        args: &[Value],
    ) -> Vec<(NormId, EntityId, Values)> {
        let truth = self.world.evaluator(self.now);
        let norms = truth
            .norms_on(action, args)
            .into_iter()
            .filter_map(|(norm, own)| Some((norm, own[0].entity()?, own)));
        norms.filter(|own| self.model[own.0].judges_anyone || truth.keeps(own.1, own.0)).collect()
    }

    /// An action has just begun. A norm about going somewhere is judged on arrival, by those who
    /// are there, but by how things stood on setting off.
    pub(in crate::sim) fn judge_start(&mut self, action: ActionId, args: &[Value], cause: u64) {
        let model = self.model.clone();
        self.note_manners(action, args, cause);
        for (norm, agent, bound) in self.binding_norms(action, args) {
            let timing = model[norm].timing;
            if timing == Timing::Before
                && self.mind(agent).is_none_or(|mind| self.has_prepared(mind, norm, &bound))
            {
                self.note_kept(norm, &bound, cause);
                continue;
            }
            match self
                .mind_mut(args[0].entity().unwrap_or(agent))
                .filter(|_| timing != Timing::Instead && model[action].moves())
            {
                Some(mind) => {
                    mind.arrivals.retain(|own| own.0 == cause);
                    mind.arrivals.push((cause, norm, bound));
                }
                None if timing != Timing::After => self.breach(norm, &bound, cause),
                None => {}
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
        let truth = self.world.evaluator(now);
        let settled = self
            .mind(performer)?
            .owed
            .iter()
            .position(|(norm, bound)| truth.fulfils(*norm, bound, action, args));
        let mind = self.mind_mut(performer)?;
        let settled = settled.map(|index| {
            mind.deadlines.remove(index);
            mind.owed.remove(index)
        });
        mind.preparations.retain(|own| Some(now - own.2) <= prepares_for(&model, own.0));
        if prepares_for(&model, action).is_some() {
            mind.preparations.reserve_exact(1);
            mind.preparations.push((action, args.into(), now));
        }
        settled.iter().for_each(|own| self.note_kept(own.0, &own.1, cause));
        let debts = self
            .binding_norms(action, args)
            .into_iter()
            .filter(|own| model[own.0].timing == Timing::After && !model[action].moves());
        debts.for_each(|(norm, _, bound)| _ = self.owe(norm, bound, cause));
        Some(())
    }

    pub(in crate::sim) fn judge_arrival(&mut self, walker: EntityId, cause: u64) -> Option<()> {
        let due: Vec<_> =
            self.mind_mut(walker)?.arrivals.extract_if(.., |own| own.0 == cause).collect();
        for (_, norm, bound) in due {
            match self.model[norm].timing {
                Timing::After => _ = self.owe(norm, bound, cause),
                _ => self.breach(norm, &bound, cause),
            }
        }
        Some(())
    }

    fn owe(&mut self, norm: NormId, bound: Values, cause: u64) -> Option<()> {
        let (agent, now, goal) = (bound[0].entity()?, self.now, self.model.core.keep_custom);
        let (deadline, keeps) =
            (now + self.model[norm].within, self.world.evaluator(now).keeps(agent, norm));
        let mind = self.mind_mut(agent)?;
        mind.owed.reserve_exact(1);
        mind.owed.push((norm, bound));
        mind.deadlines.push((deadline, cause));
        // A partner in someone else's step has made no plan that allows for it.
        let is_foreseen = mind.queue.iter().flat_map(|own| &own.course).any(|course| {
            course.to_come().iter().any(|step| step.custom == Some(norm))
                || course.plan.breaches.iter().any(|own| own.0 == norm)
        });
        if keeps && !is_foreseen {
            mind.ask(goal, Values::from_slice(&[agent.into()]), Some(cause), None, now);
            self.wake(agent);
        }
        self.schedule.put_on_agenda(deadline, Due::Obligation(agent));
        Some(())
    }

    pub(in crate::sim) fn call_in_debts(&mut self, agent: EntityId) -> Option<()> {
        let now = self.now;
        while let Some(index) = self.mind(agent)?.deadlines.iter().position(|own| own.0 <= now) {
            let (mind, truth) = (self.mind(agent)?, self.world.evaluator(now));
            let (norm, bound) = mind.owed[index].clone();
            // Whoever is in the middle of it has until it should end.
            let underway = mind
                .activities()
                .find(|own| own.is_running() && truth.fulfils(norm, &bound, own.action, &own.args));
            let (grace, mind) = (underway.map(|own| own.due().max(now + 1)), self.mind_mut(agent)?);
            if let Some(grace) = grace {
                mind.deadlines[index].0 = grace;
                self.schedule.put_on_agenda(grace, Due::Obligation(agent));
            } else {
                mind.owed.remove(index);
                let (_, cause) = mind.deadlines.remove(index);
                self.breach(norm, &bound, cause);
            }
        }
        Some(())
    }

    /// What an agent's norms require before it joins in someone else's step.
    pub(in crate::sim) fn preliminaries(
        &self,
        mind: &Mind,
        beliefs: Evaluator,
        action: ActionId,
        args: &[Value],
    ) -> Vec<(NormId, Values)> {
        let mut norms = beliefs.own_norms_on(mind.agent, action, args);
        norms.retain(|(norm, bound)| {
            self.model[*norm].timing == Timing::Before && !self.has_prepared(mind, *norm, bound)
        });
        norms
    }

    fn breach(&mut self, id: NormId, bound: &[Value], cause: u64) {
        let (model, breach) =
            (self.model.clone(), self.record(RecordKind::Breach(id), bound, [cause]));
        // Seen as any plain deed of the offender is, and known to those whom it concerns if they are there.
        for witness in self.witnesses(model.core.go, bound).into_iter().map(|own| own.agent) {
            if !self.world.evaluator(self.now).keeps(witness, id) || self.is_played(witness) {
                continue;
            }
            let args: Values = bound.iter().copied().chain([witness.into()]).collect();
            let offended = self.record_by(
                Some(witness),
                bound[0].entity(),
                RecordKind::Offended(id),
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
            language: crate::base::ENGLISH.to_owned(),
            pieces: vec![Piece::Text(format!("it would break the norm `{}`", norm.signature.name))],
            ..Line::default()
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
        let outlook = self.outlook(
            self.mind(agent).filter(|own| !self.model.norms.is_empty() && !own.is_played)?,
        );
        let norms = outlook.evaluator().own_norms_on(agent, action, args);
        let (norm, bound) = norms
            .into_iter()
            .find(|own| self.model[own.0].timing == Timing::Never && !accepts(own.0))?;
        Some(Self::scruple(outlook.evaluator(), norm, &bound))
    }
}
