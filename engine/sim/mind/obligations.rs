//! What norms still require of an agent, and what it has done that they may ask after.

use crate::base::{Millis, Time};
use crate::logic::Evaluator;
use crate::model::*;
use crate::save;
use crate::sim::saving::{Capture, Translation, restore_all};

/// Something that a norm requires after what the agent has done.
#[derive(Clone)]
pub struct Debt {
    pub norm: NormId,
    /// The values of the norm's parameters.
    pub bound: Values,
    pub deadline: Time,
    /// The happening that gave rise to it.
    pub cause: u64,
}

/// An action lately taken, of a sort that some norm requires before another.
#[derive(Clone)]
struct Preparation {
    action: ActionId,
    args: Values,
    time: Time,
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
}

/// For how long an action counts as what some norm requires beforehand.
fn prepares_for(model: &Model, action: ActionId) -> Option<Millis> {
    let requires = |norm: &&Norm| {
        norm.timing == Timing::Before
            && norm.requires.as_ref().is_some_and(|call| call.task == Task::Action(action))
    };
    model.norms.iter().filter(requires).map(|norm| norm.within).max()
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

    /// Notes an action that the agent has seen through. Gives the debt that it pays, if any.
    pub fn note_done(
        &mut self,
        truth: Evaluator,
        action: ActionId,
        args: &[Value],
    ) -> Option<Debt> {
        let (model, now) = (truth.model, truth.now);
        let is_paid = |debt: &Debt| truth.fulfils(debt.norm, &debt.bound, action, args);
        let paid = self.debts.iter().position(is_paid).map(|position| self.debts.remove(position));
        self.preparations.retain(|done| Some(now - done.time) <= prepares_for(model, done.action));
        if prepares_for(model, action).is_some() {
            self.preparations.reserve_exact(1);
            self.preparations.push(Preparation { action, args: args.into(), time: now });
        }
        paid
    }

    /// Whether the agent has just done what a norm requires before some action.
    pub fn has_prepared(&self, truth: Evaluator, norm: NormId, bound: &[Value]) -> bool {
        let is_recent = |done: &&Preparation| truth.now - done.time <= truth.model[norm].within;
        let mut recent = self.preparations.iter().filter(is_recent);
        recent.any(|done| truth.fulfils(norm, bound, done.action, &done.args))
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
        let Self { debts, preparations, arrivals } = self;
        for Debt { norm, bound, deadline, cause } in debts {
            saved.owed.push((norm.capture(), bound.capture()));
            saved.deadlines.push((deadline.capture(), *cause));
        }
        for Preparation { action, args, time } in preparations {
            saved.preparations.push((action.capture(), args.capture(), time.capture()));
        }
        for NormOnArrival { walk, norm, bound } in arrivals {
            saved.arrivals.push((*walk, norm.capture(), bound.capture()));
        }
    }

    pub(super) fn restore(saved: &save::Mind, by: &Translation) -> Self {
        let debts = saved.owed.iter().zip(&saved.deadlines);
        let debts = debts.filter_map(|((norm, bound), &(deadline, cause))| {
            let (norm, bound) = by.norm_with_args(*norm, bound)?;
            Some(Debt { norm, bound, deadline: Time(deadline), cause })
        });
        Self {
            debts: debts.collect(),
            preparations: restore_all(&saved.preparations, |(action, args, time)| {
                let (action, args) = by.action_with_args(*action, args)?;
                Some(Preparation { action, args, time: Time(*time) })
            }),
            arrivals: restore_all(&saved.arrivals, |(walk, norm, bound)| {
                let (norm, bound) = by.norm_with_args(*norm, bound)?;
                Some(NormOnArrival { walk: *walk, norm, bound })
            }),
        }
    }
}
