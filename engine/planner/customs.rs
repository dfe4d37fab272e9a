//! Adds to a plan the steps that the agent's norms require. A norm is a cost and not a law: it is
//! broken if keeping it is impossible, or would give more offence than breaking it.

use super::hypothesis::Hypothesis;
use super::{Aim, Budget, Plan, Situation, Step, replay};
use crate::base::Number;
use crate::model::*;

/// A step could not be taken, or no acceptable steps were found for an aim.
struct NotPossible;

/// What is left of something that a norm requires.
#[derive(Clone)]
pub struct Owed {
    pub norm: NormId,
    pub bound: Values,
    pub is_amends: bool,
    /// How many of its stages have been taken.
    pub paid: usize,
}

impl Owed {
    pub fn in_full(norm: NormId, bound: Values) -> Self {
        Self { norm, bound, is_amends: false, paid: 0 }
    }
}

/// The new plan so far, and the state that it leads to.
struct PlanBuilder<'a> {
    situation: Situation<'a>,
    budget: Budget,
    state: Hypothesis<'a>,
    steps: Vec<Step>,
    breaches: Vec<(NormId, Values)>,
    nodes: usize,
}

pub fn apply_norms(situation: Situation, aim: Aim, plan: Plan, budget: Budget) -> Plan {
    let model = situation.model;
    let touches = |upon: &Upon| {
        plan.steps.iter().filter_map(Step::action).any(|action| {
            action == upon.action
                || (upon.action == model.core.go
                    && (model[action].moves() || model[action].travel.is_some()))
        })
    };
    let may_apply = model.norms.iter().flat_map(|norm| &norm.triggers).any(touches)
        || !model.lookup.lying_norms.is_empty();
    if situation.owed.is_empty() && !(may_apply && meets_a_norm(situation, &plan.steps)) {
        return plan;
    }
    // If keeping the norms would spoil the plan, keep none of them and list the breaches.
    let attempt =
        |complies: &dyn Fn(NormId) -> bool| rebuild(situation, aim, &plan, budget, complies).ok();
    let Some(rebuilt) = attempt(&|_| true) else { return attempt(&|_| false).unwrap_or(plan) };
    // An `instead` norm is not worth keeping if the step that it replaces has to be taken anyway.
    let is_pointless = |norm: NormId| {
        model[norm].timing == Timing::Instead
            && rebuilt.breaches.iter().any(|&(broken, _)| broken == norm)
    };
    let has_pointless_step = rebuilt.steps.iter().filter_map(|step| step.custom).any(is_pointless);
    has_pointless_step.then(|| attempt(&|norm| !is_pointless(norm))).flatten().unwrap_or(rebuilt)
}

/// Whether any norm of the agent's bears on one of some steps.
fn meets_a_norm(situation: Situation, steps: &[Step]) -> bool {
    let mut state = Hypothesis::ignoring_offence(situation);
    steps.iter().any(|step| {
        let has_norms = |action| {
            !state.evaluator().kept_norms_on(situation.agent, action, &step.args).is_empty()
        };
        step.action().is_some_and(has_norms)
            || !state.trespasses(step).is_empty()
            || state.take(step).is_err()
    })
}

/// Goes through a plan's steps again, keeping the norms that `complies` accepts.
fn rebuild(
    situation: Situation,
    aim: Aim,
    plan: &Plan,
    budget: Budget,
    complies: &dyn Fn(NormId) -> bool,
) -> Result<Plan, NotPossible> {
    let model = situation.model;
    let mut builder = PlanBuilder {
        situation,
        budget,
        state: Hypothesis::ignoring_offence(situation),
        steps: Vec::new(),
        breaches: Vec::new(),
        nodes: plan.nodes,
    };
    situation
        .owed
        .iter()
        .filter(|owed| complies(owed.norm))
        .for_each(|owed| _ = builder.comply(owed));
    // Where each step of the plain plan has ended up.
    let mut new_positions: Vec<u32> = Vec::new();
    for step in &plan.steps {
        let mut norms = step
            .action()
            .map(|action| {
                builder.state.evaluator().kept_norms_on(situation.agent, action, &step.args)
            })
            .unwrap_or_default();
        // The norm with the tightest time limit goes nearest to the step. Of several `instead`
        // norms, the one whose breach gives most offence is tried first.
        norms.sort_by_key(|&(id, _)| match &model[id] {
            norm if norm.timing == Timing::Before => -norm.requires.leeway(),
            norm if norm.timing == Timing::After => norm.requires.leeway(),
            norm => -norm.offence.0,
        });
        let timed = |timing| norms.iter().filter(move |&&(id, _)| model[id].timing == timing);
        let keep = |builder: &mut PlanBuilder, (norm, args): &(NormId, Values)| {
            let is_kept =
                complies(*norm) && builder.comply(&Owed::in_full(*norm, args.clone())).is_ok();
            builder.breaches.extend(
                (!is_kept && model[*norm].timing != Timing::Instead).then(|| (*norm, args.clone())),
            );
            is_kept
        };
        timed(Timing::Before)
            .filter(|(id, args)| {
                model[*id].requires.state.is_some() || !(situation.has_prepared)(*id, args)
            })
            .for_each(|norm| _ = keep(&mut builder, norm));
        let (within, mut is_replaced) =
            (step.within.map(|event| new_positions[event as usize]), false);
        for norm in timed(Timing::Instead) {
            is_replaced = is_replaced || keep(&mut builder, norm);
        }
        if is_replaced {
            let replacement = builder.steps.last_mut().ok_or(NotPossible)?;
            (replacement.within, replacement.listed, replacement.required) =
                (within, step.listed, step.required);
        } else {
            builder.prepare_for(step)?;
            builder.take(Step { within, ..step.clone() })?;
        }
        new_positions.push(builder.steps.len() as u32 - 1);
        timed(Timing::After).for_each(|norm| _ = keep(&mut builder, norm));
    }
    // A custom may have led the agent away from where the plan should end.
    builder.insert(Aim { steps: &[], ..aim }, None, Number::MAX)?;
    let finished = replay::finish(situation, aim, builder.steps, builder.nodes, false);
    Ok(Plan { breaches: builder.breaches, left_out: plan.left_out, ..finished.ok_or(NotPossible)? })
}

impl PlanBuilder<'_> {
    fn take(&mut self, step: Step) -> Result<(), NotPossible> {
        let norms = step.action().map(|action| {
            self.state.evaluator().kept_norms_on(self.situation.agent, action, &step.args)
        });
        self.breaches.extend(norms.into_iter().flatten().filter(|&(norm, _)| {
            matches!(self.situation.model[norm].timing, Timing::Never | Timing::Instead)
        }));
        self.breaches.extend(self.state.trespasses(&step));
        self.state.take(&step).map_err(|_| NotPossible)?;
        self.steps.push(step);
        Ok(())
    }

    /// Meets again any need of a step that a custom has undone, such as being there.
    fn prepare_for(&mut self, step: &Step) -> Result<(), NotPossible> {
        let model = self.situation.model;
        let is_for_agent =
            |need: &&Need| !self.situation.leaves_to_others(step.work, &need.condition, &step.args);
        let wants: Vec<Need> =
            step.work.needs(model).iter().filter(is_for_agent).cloned().collect();
        self.insert(
            Aim {
                variables: step.work.variables(model),
                given: &step.args,
                steps: &[],
                wants: &wants,
            },
            None,
            Number::MAX,
        )
    }

    /// Adds all the steps that are owed, or none. Of several that would do, it takes the first
    /// that it can.
    fn comply(&mut self, owed: &Owed) -> Result<(), NotPossible> {
        let norm = &self.situation.model[owed.norm];
        let (demand, custom, given) = (norm.demand(owed.is_amends), Some(owed.norm), &owed.bound);
        if let Some(state) = &demand.state {
            let (variables, wants) = (&norm.signature.parameters, std::slice::from_ref(state));
            return self.insert(Aim { variables, given, steps: &[], wants }, custom, norm.offence);
        }
        let (mark, first, earlier) = (self.state.mark(), self.steps.len(), self.breaches.len());
        let mut take = |RequiredStep { call, variables, .. }: &RequiredStep| {
            let aim = Aim { variables, given, steps: std::slice::from_ref(call), wants: &[] };
            self.insert(aim, custom, norm.offence).is_ok()
        };
        if demand.stages.iter().skip(owed.paid).all(|stage| stage.iter().any(&mut take)) {
            return Ok(());
        }
        self.state.undo(mark);
        self.steps.truncate(first);
        self.breaches.truncate(earlier);
        Err(NotPossible)
    }

    /// Plans for an aim from the present state, and adds the steps. It adds none if they would give
    /// as much offence as `limit`.
    fn insert(
        &mut self,
        aim: Aim,
        custom: Option<NormId>,
        limit: Number,
    ) -> Result<(), NotPossible> {
        let (evaluator, bindings) =
            (self.state.evaluator(), &mut crate::logic::Bindings::from_slice(aim.given));
        if aim.steps.is_empty()
            && aim.wants.iter().all(|want| evaluator.holds(&want.condition, bindings))
        {
            return Ok(());
        }
        let plan = super::plan_ignoring_norms(
            Situation { beliefs: &self.state, ..self.situation },
            aim,
            self.budget,
        )
        .map_err(|_| NotPossible)?;
        let (mark, first, earlier) = (self.state.mark(), self.steps.len(), self.breaches.len());
        self.nodes += plan.nodes;
        let taken = plan.steps.into_iter().try_for_each(|step| {
            let (within, first_imagined) =
                (step.within.map(|event| event + first as u32), self.state.next_imagined());
            let custom = custom.filter(|_| step.required || aim.steps.is_empty());
            self.take(Step {
                within,
                listed: step.listed.filter(|_| within.is_some()),
                required: false,
                custom,
                first_imagined,
                ..step
            })
        });
        let offence = self.breaches[earlier..]
            .iter()
            .map(|&(norm, _)| self.situation.model[norm].offence.0)
            .fold(0, i64::saturating_add);
        if taken.is_err() || (offence > 0 && offence >= limit.0) {
            self.state.undo(mark);
            self.steps.truncate(first);
            self.breaches.truncate(earlier);
            return Err(NotPossible);
        }
        Ok(())
    }
}
