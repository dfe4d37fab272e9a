//! Captures and restores a plan, and how far it has got.

use smallvec::SmallVec;

use crate::model::{Parameter, Signature, Value, Values};
use crate::planner::{Link, Plan, Step, Work};
use crate::save;
use crate::sim::mind::{Execution, RequestId};
use crate::sim::saving::{Capture, Translation, restore_all};

impl Capture for Execution {
    type Saved = save::PlanProgress;

    fn capture(&self) -> save::PlanProgress {
        save::PlanProgress {
            plan: self.plan.capture(),
            next: self.next,
            given: self.given.capture(),
            outcomes: self.outcomes.clone(),
            setbacks: self.setbacks,
            is_fresh: self.is_fresh,
            is_tentative: self.is_tentative,
            is_outdated: self.is_outdated,
            asking: self.asking.map(|id| id.0),
        }
    }
}

impl Execution {
    /// `rule` is the goal or the action that the plan is for.
    pub(super) fn restore(
        saved: &save::PlanProgress,
        rule: &Signature,
        given: &[Parameter],
        by: &Translation,
    ) -> Option<Self> {
        let (plan, next, is_edited) = (&saved.plan, saved.next, by.is_edited(rule));
        let is_needless =
            |step: &save::Step| step.custom.is_some_and(|norm| by.norm(norm).is_none());
        let has_needless_step = plan.steps.get(next..)?.iter().any(is_needless);
        let steps = plan.steps.iter().enumerate();
        let steps: Vec<Step> = steps
            .map(|(index, step)| restore_step(step, index, index < next, by))
            .collect::<Option<_>>()?;
        let has_edited_step =
            steps[next..].iter().any(|step| by.is_edited(by.model.signature(step.work.task())));
        Some(Execution {
            plan: Plan {
                links: restore_links(&plan.links, steps.len(), is_edited),
                steps,
                cost: plan.cost,
                nodes: plan.nodes,
                breaches: restore_all(&plan.breaches, |(norm, args)| {
                    by.norm_with_args(*norm, args)
                }),
                ..Plan::default()
            },
            next,
            given: by.args(&saved.given, given)?,
            outcomes: saved.outcomes.clone(),
            setbacks: saved.setbacks,
            is_fresh: saved.is_fresh,
            is_tentative: saved.is_tentative,
            is_outdated: saved.is_outdated || is_edited || has_needless_step || has_edited_step,
            asking: saved.asking.map(RequestId),
        })
    }
}

impl Capture for Plan {
    type Saved = save::Plan;

    fn capture(&self) -> save::Plan {
        save::Plan {
            steps: self.steps.capture(),
            links: self.links.capture(),
            cost: self.cost,
            nodes: self.nodes,
            breaches: self.breaches.capture(),
        }
    }
}

impl Capture for Step {
    type Saved = save::Step;

    fn capture(&self) -> save::Step {
        save::Step {
            work: match self.work {
                Work::Action(action) => save::Work::Action(action.capture()),
                Work::Method(event, method) => save::Work::Method(event.capture(), method),
            },
            args: self.args.capture(),
            within: self.within,
            listed: self.listed,
            required: self.required,
            custom: self.custom.capture(),
            first_imagined: self.first_imagined,
            links: self.links.capture(),
        }
    }
}

fn restore_step(saved: &save::Step, index: usize, is_past: bool, by: &Translation) -> Option<Step> {
    if saved.within.is_some_and(|method_step| method_step as usize >= index) {
        return None;
    }
    let work = restore_work(saved.work, by)?;
    let variables = work.variables(by.model);
    // What has been done stays done, even if its things have been taken away since.
    let or_nothing = |(&arg, variable): (&save::Value, &Parameter)| {
        by.args(&[arg], std::slice::from_ref(variable)).map_or(Value::NOTHING, |args| args[0])
    };
    let what_remains = || -> Option<Values> {
        (is_past && saved.args.len() >= variables.len())
            .then(|| saved.args.iter().zip(variables).map(or_nothing).collect())
    };
    Some(Step {
        work,
        args: by.args(&saved.args, variables).or_else(what_remains)?,
        within: saved.within,
        listed: saved.listed,
        required: saved.required,
        custom: saved.custom.and_then(|norm| by.norm(norm)),
        first_imagined: saved.first_imagined,
        links: restore_links(&saved.links, index, by.is_edited(by.model.signature(work.task()))),
    })
}

fn restore_work(saved: save::Work, by: &Translation) -> Option<Work> {
    match saved {
        save::Work::Action(action) => by.action(action).map(Work::Action),
        save::Work::Method(event, method) => {
            by.method(event, method).map(|(event, method)| Work::Method(event, method))
        }
    }
}

impl Capture for Link {
    type Saved = save::Link;

    fn capture(&self) -> save::Link {
        save::Link { need: self.need, giver: self.giver }
    }
}

/// A link names a need by its position, so none outlasts an edit of the rule that has the need.
fn restore_links(
    saved: &[save::Link],
    earlier_steps: usize,
    is_edited: bool,
) -> SmallVec<[Link; 2]> {
    restore_all(saved, |&save::Link { need, giver }| {
        (!is_edited && (giver as usize) < earlier_steps).then_some(Link { need, giver })
    })
}
