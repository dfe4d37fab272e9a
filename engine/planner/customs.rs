//! Adds to a plan the steps that the agent's norms require. A norm is a cost and not a law: it is
//! broken if keeping it is impossible, or would give more offence than breaking it.

use super::hypothesis::Hypothesis;
use super::{Aim, Budget, Plan, Situation, Step, replay};
use crate::base::Number;
use crate::model::*;

struct Weaver<'a> {
    situation: Situation<'a>,
    budget: Budget,
    state: Hypothesis<'a>,
    steps: Vec<Step>,
    breaches: Vec<(NormId, Values)>,
    nodes: usize,
}

pub fn observe(situation: Situation, aim: Aim, plan: Plan, budget: Budget) -> Plan {
    let model = situation.model;
    let touches = |upon: &Upon| {
        plan.steps
            .iter()
            .filter_map(Step::action)
            .any(|own| own == upon.action || (upon.action == model.core.go && model[own].moves()))
    };
    if situation.owed.is_empty() && !model.norms.iter().flat_map(|norm| &norm.triggers).any(touches)
    {
        return plan;
    }
    // If the customs would spoil the plan, it is the plain one, with all that this breaks.
    let attempt =
        |complies: &dyn Fn(NormId) -> bool| weave(situation, aim, &plan, budget, complies);
    let Some(woven) = attempt(&|_| true) else { return attempt(&|_| false).unwrap_or(plan) };
    // A manner is no use if the step that it replaced has to be taken after all.
    let is_vain = |norm: NormId| {
        model[norm].timing == Timing::Instead && woven.breaches.iter().any(|own| own.0 == norm)
    };
    let has_vain_step = woven.steps.iter().filter_map(|step| step.custom).any(is_vain);
    has_vain_step.then(|| attempt(&|norm| !is_vain(norm))).flatten().unwrap_or(woven)
}

fn weave(
    situation: Situation,
    aim: Aim,
    plan: &Plan,
    budget: Budget,
    complies: &dyn Fn(NormId) -> bool,
) -> Option<Plan> {
    let model = situation.model;
    let mut weaver = Weaver {
        situation,
        budget,
        state: Hypothesis::new(situation),
        steps: Vec::new(),
        breaches: Vec::new(),
        nodes: plan.nodes,
    };
    situation
        .owed
        .iter()
        .filter(|own| complies(own.0))
        .for_each(|(norm, args)| _ = weaver.comply(*norm, args));
    // Where each step of the plain plan has ended up.
    let mut places: Vec<u32> = Vec::new();
    for step in &plan.steps {
        let mut norms = step
            .action()
            .map(|own| weaver.state.evaluator().own_norms_on(situation.agent, own, &step.args))
            .unwrap_or_default();
        // What must be closest to the step goes next to it, and the weightiest manner wins.
        norms.sort_by_key(|own| match &model[own.0] {
            norm if norm.timing == Timing::Before => -norm.within,
            norm if norm.timing == Timing::After => norm.within,
            norm => -norm.offence.0,
        });
        let timed = |timing| norms.iter().filter(move |own| model[own.0].timing == timing);
        let keep = |weaver: &mut Weaver, (norm, args): &(NormId, Values)| {
            let is_kept = complies(*norm) && weaver.comply(*norm, args).is_some();
            weaver.breaches.extend(
                (!is_kept && model[*norm].timing != Timing::Instead).then(|| (*norm, args.clone())),
            );
            is_kept
        };
        timed(Timing::Before)
            .filter(|own| !(situation.has_prepared)(own.0, &own.1))
            .for_each(|own| _ = keep(&mut weaver, own));
        let (within, mut is_replaced) = (step.within.map(|event| places[event as usize]), false);
        for norm in timed(Timing::Instead) {
            is_replaced = is_replaced || keep(&mut weaver, norm);
        }
        if is_replaced {
            let manner = weaver.steps.last_mut()?;
            (manner.within, manner.listed, manner.required) = (within, step.listed, step.required);
        } else {
            weaver.prepare_for(step)?;
            weaver.take(Step { within, ..step.clone() })?;
        }
        places.push(weaver.steps.len() as u32 - 1);
        timed(Timing::After).for_each(|own| _ = keep(&mut weaver, own));
    }
    // A custom may have led the agent away from where the plan should end.
    weaver.insert(Aim { steps: &[], ..aim }, None, Number::MAX)?;
    Some(Plan {
        breaches: weaver.breaches,
        ..replay::finish(situation, aim, weaver.steps, weaver.nodes, false)?
    })
}

impl Weaver<'_> {
    fn take(&mut self, step: Step) -> Option<()> {
        let norms = step
            .action()
            .map(|own| self.state.evaluator().own_norms_on(self.situation.agent, own, &step.args));
        self.breaches.extend(norms.into_iter().flatten().filter(|own| {
            matches!(self.situation.model[own.0].timing, Timing::Never | Timing::Instead)
        }));
        self.state.take(&step).ok()?;
        self.steps.push(step);
        Some(())
    }

    /// Meets again any need of a step that a custom has undone, such as being there.
    fn prepare_for(&mut self, step: &Step) -> Option<()> {
        let model = self.situation.model;
        let is_own =
            |need: &&Need| !self.situation.leaves_to_others(step.work, &need.condition, &step.args);
        let wants: Vec<Need> = step.work.needs(model).iter().filter(is_own).cloned().collect();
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

    fn comply(&mut self, id: NormId, args: &[Value]) -> Option<()> {
        let norm = &self.situation.model[id];
        self.insert(
            Aim {
                variables: &norm.variables,
                given: args,
                steps: norm.requires.as_slice(),
                wants: &[],
            },
            Some(id),
            norm.offence,
        )
    }

    /// Plans for an aim from here, and adds the steps unless they give as much offence as `limit`.
    fn insert(&mut self, aim: Aim, custom: Option<NormId>, limit: Number) -> Option<()> {
        let (evaluator, bindings) =
            (self.state.evaluator(), &mut crate::logic::Bindings::from_slice(aim.given));
        if aim.steps.is_empty()
            && aim.wants.iter().all(|want| evaluator.holds(&want.condition, bindings))
        {
            return Some(());
        }
        let plan = super::plan_ignoring_norms(
            Situation { beliefs: &self.state, ..self.situation },
            aim,
            self.budget,
        )
        .ok()?;
        let (mark, first, earlier) = (self.state.mark(), self.steps.len(), self.breaches.len());
        self.nodes += plan.nodes;
        let taken = plan.steps.into_iter().try_for_each(|step| {
            let (within, first_imagined) =
                (step.within.map(|event| event + first as u32), self.state.next_imagined());
            let custom = custom.filter(|_| step.required);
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
            .map(|own| self.situation.model[own.0].offence.0)
            .fold(0, i64::saturating_add);
        if taken.is_none() || (offence > 0 && offence >= limit.0) {
            self.state.undo(mark);
            self.steps.truncate(first);
            self.breaches.truncate(earlier);
            return None;
        }
        Some(())
    }
}
