//! What norms still require of an agent, and what it has done that they may ask after.

use crate::base::{Millis, Time};
use crate::logic::{Bindings, Evaluator};
use crate::model::*;
use crate::save;
use crate::sim::saving::{Capture, Translation, restore_all};

/// Something that a norm requires after what has happened.
#[derive(Clone)]
pub struct Debt {
    pub norm: NormId,
    /// The values of the norm's parameters.
    pub bound: Values,
    pub deadline: Time,
    /// The happening that gave rise to it.
    pub cause: u64,
    pub terms: save::DebtTerms,
}

impl Debt {
    /// The stages that are still to be taken.
    pub fn stages<'m>(&self, model: &'m Model) -> &'m [Vec<RequiredStep>] {
        let all = &model[self.norm].demand(self.terms.is_amends).stages;
        &all[self.terms.paid.min(all.len().saturating_sub(1))..]
    }

    pub fn is_furthered_by(&self, facts: Evaluator, action: ActionId, args: &[Value]) -> bool {
        let next = self.stages(facts.model).first();
        next.is_some_and(|stage| facts.fulfils(stage, &self.bound, action, args))
    }

    /// The happening to which a breach of it goes back.
    pub fn cause_of_breach(&self) -> u64 {
        self.terms.passed_up_at.unwrap_or(self.cause)
    }

    /// Whether to leave it unpaid would now be a breach.
    pub fn is_binding(&self, facts: Evaluator) -> bool {
        let applies =
            || facts.holds(&facts.model[self.norm].when, &mut Bindings::from_slice(&self.bound));
        !self.terms.is_amends && !self.terms.is_excused && (!self.terms.may_lapse || applies())
    }
}

/// What an action does to a debt.
pub enum Payment {
    Settled(Debt),
    /// More is to come, by this time.
    Part(Time),
    OutOfOrder(Debt),
}

/// An action lately taken, of a sort that some norm may ask after.
#[derive(Clone)]
struct Preparation {
    action: ActionId,
    args: Values,
    time: Time,
    /// The norms to which it has paid a debt.
    spent_on: Vec<NormId>,
}

/// A norm that will be broken or owed if a walk ends.
#[derive(Clone)]
struct NormOnArrival {
    /// The happening with which the walk began.
    walk: u64,
    norm: NormId,
    bound: Values,
}

#[derive(Clone, Default)]
pub struct Obligations {
    debts: Vec<Debt>,
    preparations: Vec<Preparation>,
    arrivals: Vec<NormOnArrival>,
    /// The norms that have arisen for some things, and when they next may.
    arisen: Vec<(NormId, Values, Time)>,
}

/// For how long a step counts as taken beforehand. A resident would simply take it again, but a
/// player cannot know that it has worn off, so theirs does only if the author says so.
fn lasts_for(demand: &Demand, is_played: bool) -> Millis {
    if is_played { demand.within.unwrap_or(Millis::MAX) } else { demand.leeway() }
}

/// For how long some norm may ask after an action.
fn kept_for(model: &Model, action: ActionId, is_played: bool) -> Option<Millis> {
    let span = |norm: &Norm| match norm.timing {
        Timing::Before => Some(lasts_for(&norm.requires, is_played)),
        Timing::After if is_played => Some(Millis::MAX),
        _ => None,
    };
    model.norms.iter().filter(|norm| norm.requires.names(action)).filter_map(span).max()
}

impl Obligations {
    pub fn debts(&self) -> &[Debt] {
        &self.debts
    }

    pub fn owe(&mut self, debt: Debt) {
        self.debts.reserve_exact(1);
        self.debts.push(debt);
    }

    pub fn extend_deadline(&mut self, position: usize, deadline: Time) {
        self.debts[position].deadline = deadline;
    }

    pub fn remove_debt(&mut self, position: usize) -> Debt {
        self.debts.remove(position)
    }

    /// A player has made a choice that pays nothing.
    pub fn note_passed_up(&mut self, position: usize, choice: u64) {
        self.debts[position].terms.passed_up_at = Some(choice);
    }

    /// Notes an action that the agent has seen through or been refused. It pays at most one debt to
    /// each norm, but makes all the amends that it can.
    pub fn note_done(
        &mut self,
        truth: Evaluator,
        (action, args): (ActionId, &[Value]),
        is_played: bool,
    ) -> Vec<Payment> {
        let (model, now) = (truth.model, truth.now);
        let (mut payments, mut spent_on) = (Vec::new(), Vec::new());
        self.debts.retain_mut(|debt| {
            let (stages, is_amends) = (debt.stages(model), debt.terms.is_amends);
            let fits = |stage: &Vec<_>| truth.fulfils(stage, &debt.bound, action, args);
            let stage = stages.iter().position(fits);
            let payment = match stage.filter(|_| is_amends || !spent_on.contains(&debt.norm)) {
                Some(0) if stages.len() == 1 => Payment::Settled(debt.clone()),
                Some(0) => {
                    (debt.terms.paid, debt.terms.passed_up_at) = (debt.terms.paid + 1, None);
                    let leeway = model[debt.norm].demand(is_amends).leeway();
                    debt.deadline = debt.deadline.max(now + leeway);
                    Payment::Part(debt.deadline)
                }
                Some(_) if debt.is_binding(truth) => Payment::OutOfOrder(debt.clone()),
                _ => return true,
            };
            spent_on.push(debt.norm);
            payments.push(payment);
            matches!(payments.last(), Some(Payment::Part(_)))
        });
        self.preparations
            .retain(|done| Some(now - done.time) <= kept_for(model, done.action, is_played));
        if kept_for(model, action, is_played).is_some() {
            spent_on.retain(|_| is_played);
            self.preparations.reserve_exact(1);
            self.preparations.push(Preparation { action, args: args.into(), time: now, spent_on });
        }
        payments
    }

    /// The positions of the earlier actions that take the first stages of what a norm requires.
    fn stages_taken(
        &self,
        truth: Evaluator,
        (norm, bound): (NormId, &[Value]),
        counts: impl Fn(&Preparation) -> bool,
    ) -> Vec<usize> {
        let mut earlier = self.preparations.iter().enumerate().filter(|(_, done)| counts(done));
        let stages = truth.model[norm].requires.stages.iter();
        stages
            .map_while(|stage| {
                earlier.find(|(_, done)| truth.fulfils(stage, bound, done.action, &done.args))
            })
            .map(|(position, _)| position)
            .collect()
    }

    /// Whether all is done, or is so, that a norm requires before some action.
    pub(super) fn has_prepared(
        &self,
        truth: Evaluator,
        (norm, bound): (NormId, &[Value]),
        is_played: bool,
    ) -> bool {
        let demand = &truth.model[norm].requires;
        let is_recent = |done: &Preparation| truth.now - done.time <= lasts_for(demand, is_played);
        match demand.state {
            Some(_) => truth.is_as_required(norm, bound),
            None => self.stages_taken(truth, (norm, bound), is_recent).len() == demand.stages.len(),
        }
    }

    /// Sets what was done early against a new debt. Gives how many of its stages that pays.
    pub fn spend_early_steps(&mut self, truth: Evaluator, norm: NormId, bound: &[Value]) -> usize {
        let is_unspent =
            |done: &Preparation| done.time < truth.now && !done.spent_on.contains(&norm);
        let taken = self.stages_taken(truth, (norm, bound), is_unspent);
        taken.iter().for_each(|&position| self.preparations[position].spent_on.push(norm));
        taken.len()
    }

    /// Notes that a norm's `upon` holds for some things. False if it has lately arisen for them.
    pub fn note_arising(&mut self, norm: NormId, bound: &Values, now: Time, rest: Millis) -> bool {
        self.arisen.retain(|&(.., until)| until > now);
        let is_new = self.arisen.iter().all(|earlier| (earlier.0, &earlier.1) != (norm, bound));
        self.arisen.extend(is_new.then(|| (norm, bound.clone(), now + rest.max(1))));
        is_new
    }

    /// Puts a norm off until a walk ends. Those that waited on an earlier walk are dropped.
    pub fn judge_on_arrival(&mut self, walk: u64, norm: NormId, bound: Values) {
        self.arrivals.retain(|waiting| waiting.walk == walk);
        self.arrivals.push(NormOnArrival { walk, norm, bound });
    }

    /// The norms that were put off until this walk ended.
    pub fn arrive(&mut self, walk: u64) -> impl Iterator<Item = (NormId, Values)> {
        let due = self.arrivals.extract_if(.., move |waiting| waiting.walk == walk);
        due.map(|waiting| (waiting.norm, waiting.bound))
    }

    pub(super) fn shrink(&mut self) {
        self.debts.shrink_to_fit();
        self.preparations.shrink_to_fit();
        self.arrivals.shrink_to_fit();
    }
}

impl Obligations {
    pub(super) fn capture_into(&self, saved: &mut save::Mind) {
        let Self { debts, preparations, arrivals, arisen } = self;
        for (position, Debt { norm, bound, deadline, cause, terms }) in debts.iter().enumerate() {
            saved.owed.push((norm.capture(), bound.capture()));
            saved.deadlines.push((deadline.capture(), *cause));
            saved.debt_terms.extend((*terms != Default::default()).then_some((position, *terms)));
        }
        for (position, Preparation { action, args, time, spent_on }) in
            preparations.iter().enumerate()
        {
            saved.preparations.push((action.capture(), args.capture(), time.capture()));
            saved.spent_steps.extend(spent_on.iter().map(|norm| (position, norm.capture())));
        }
        for NormOnArrival { walk, norm, bound } in arrivals {
            saved.arrivals.push((*walk, norm.capture(), bound.capture()));
        }
        for (norm, bound, until) in arisen {
            saved.arisen.push((norm.capture(), bound.capture(), until.capture()));
        }
    }

    pub(super) fn restore(saved: &save::Mind, by: &Translation) -> Self {
        let debts = saved.owed.iter().zip(&saved.deadlines).enumerate();
        let debts = debts.filter_map(|(position, ((norm, bound), &(deadline, cause)))| {
            let (norm, bound) = by.norm_with_args(*norm, bound)?;
            let terms = saved.debt_terms.iter().find(|terms| terms.0 == position);
            let terms = terms.map(|terms| terms.1).unwrap_or_default();
            Some(Debt { norm, bound, deadline: Time(deadline), cause, terms })
        });
        let preparations = saved.preparations.iter().enumerate();
        let preparations = preparations.filter_map(|(position, (action, args, time))| {
            let (action, args) = by.action_with_args(*action, args)?;
            let spent = saved.spent_steps.iter().filter(|spent| spent.0 == position);
            let spent_on = spent.filter_map(|spent| by.norm(spent.1)).collect();
            Some(Preparation { action, args, time: Time(*time), spent_on })
        });
        Self {
            debts: debts.collect(),
            preparations: preparations.collect(),
            arrivals: restore_all(&saved.arrivals, |(walk, norm, bound)| {
                let (norm, bound) = by.norm_with_args(*norm, bound)?;
                Some(NormOnArrival { walk: *walk, norm, bound })
            }),
            arisen: restore_all(&saved.arisen, |(norm, bound, until)| {
                let (norm, bound) = by.norm_with_args(*norm, bound)?;
                Some((norm, bound, Time(*until)))
            }),
        }
    }
}
