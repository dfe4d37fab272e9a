//! What keeps a plain plan from doing: a need that its maker cannot meet, or a refusal that it expects.

use super::Meter;
use crate::logic::Bindings;
use crate::model::*;
use crate::planner::hypothesis::Hypothesis;
use crate::planner::{Aim, Failure, Plan, Situation, Step, UnmetNeed};

/// After so many who would refuse, the schemer thinks of winning one of them over instead.
const MOST_PASSED_OVER: usize = 3;

#[derive(Clone, PartialEq)]
pub struct Blocker {
    pub condition: Expr,
    /// A variable that found no value holds an imagined thing.
    pub bindings: Bindings,
    /// Whoever has to believe it, if it is their consent that is lacking.
    pub refuser: Option<EntityId>,
}

impl Blocker {
    pub fn is_of_a_mind(&self) -> bool {
        self.refuser.is_some() || self.condition.is_about_another_mind()
    }
}

pub enum Vetted {
    WillDo,
    /// The same aim, with someone who is expected to agree.
    Instead(Plan),
    Blocked(Vec<Blocker>),
}

/// The first thing for which someone other than `asker` would refuse their part in a step.
pub fn refusal(state: &Hypothesis, asker: EntityId, step: &Step) -> Option<Blocker> {
    let action = &state.situation.model[step.action()?];
    let asked = action.roles.iter().filter_map(|role| step.args[role.slot].entity());
    let mut asked = asked.filter(|&other| other != asker && !action.terms.consent.is_empty());
    asked.find_map(|other| {
        let mut bindings = step.bindings();
        let unmet = state.evaluator().in_mind_of(other, |mind| {
            action.terms.consent.iter().find(|need| !mind.holds(&need.condition, &mut bindings))
        })?;
        Some(Blocker { condition: unmet.condition.clone(), bindings, refuser: Some(other) })
    })
}

/// The first step of a plan that someone is expected to refuse.
pub fn first_refusal(situation: Situation, steps: &[Step]) -> Option<(ActionId, Blocker)> {
    let may_be_refused = |step: &Step| {
        step.action().is_some_and(|action| !situation.model[action].terms.consent.is_empty())
    };
    let last = steps.iter().rposition(may_be_refused)?;
    let mut state = Hypothesis::ignoring_offence(situation);
    state.follows_minds = true;
    for step in &steps[..=last] {
        if let Some(refused) = step.action().zip(refusal(&state, situation.agent, step)) {
            return Some(refused);
        }
        state.take(step).ok()?;
    }
    None
}

pub fn unmet_needs(model: &Model, failure: &Failure) -> Vec<Blocker> {
    let mut blockers = Vec::new();
    let mut add = |need: &Need, bindings: &Bindings| {
        let blocker = Blocker {
            condition: need.condition.clone(),
            bindings: bindings.clone(),
            refuser: None,
        };
        if need.kind_to_differ().is_none() && !blockers.contains(&blocker) {
            blockers.push(blocker);
        }
    };
    for chain in failure.obstacles.iter().map(|obstacle| &obstacle.chain) {
        chain.iter().for_each(|unmet| add(&unmet.need, &unmet.bindings));
        // Where no thing suits all of a step's needs, the search blames only one of those.
        if let Some(UnmetNeed { needed_by: Some(work), need: blamed, bindings }) = chain.last()
            && blamed.kind_to_differ().is_none()
        {
            let mut open = bindings.clone();
            open.iter_mut().skip(1).for_each(|thing| *thing = Value::NOTHING);
            let shares_a_thing = |need: &&Need| {
                (need.condition.free & blamed.condition.free) > 1
                    && need.condition != blamed.condition
            };
            work.needs(model).iter().filter(shares_a_thing).for_each(|need| add(need, &open));
        }
    }
    blockers
}

/// Whatever a plan sets out to bring about, which someone else might instead.
fn ends_of(situation: Situation, aim: Aim, plan: &Plan) -> Vec<Blocker> {
    let of_steps = plan.steps.iter().map(|step| (step.work.needs(situation.model), &step.args[..]));
    let beliefs = situation.evaluator_over(situation.beliefs);
    let mut blockers = Vec::new();
    for (needs, args) in of_steps.chain([(aim.wants, aim.given)]) {
        for Need { condition, .. } in needs {
            let mut bindings = Bindings::from_slice(args);
            if !beliefs.holds(condition, &mut bindings) {
                blockers.push(Blocker { condition: condition.clone(), bindings, refuser: None });
            }
        }
    }
    blockers
}

pub fn vet(situation: Situation, aim: Aim, plain: &Result<Plan, Failure>, meter: &Meter) -> Vetted {
    let objects_to =
        |plan: &Plan| !plan.breaches.is_empty() && plan.offence(situation.model) >= situation.worth;
    let mut refused = match plain {
        Err(failure) => return Vetted::Blocked(unmet_needs(situation.model, failure)),
        Ok(plan) if objects_to(plan) => return Vetted::Blocked(ends_of(situation, aim, plan)),
        Ok(plan) => match first_refusal(situation, &plan.steps) {
            Some(refusal) => vec![refusal],
            None => return Vetted::WillDo,
        },
    };
    while refused.len() <= MOST_PASSED_OVER {
        let is_futile = |action, args: &[Value]| {
            let names = |(its, why): &(ActionId, Blocker)| {
                *its == action && args.contains(&why.refuser.into())
            };
            (situation.is_futile)(action, args) || refused.iter().any(names)
        };
        let other = meter.plan(Situation { is_futile: &is_futile, ..situation }, aim);
        let Some(other) = other.ok().filter(|other| !objects_to(other)) else { break };
        match first_refusal(situation, &other.steps) {
            Some(refusal) => refused.push(refusal),
            None => return Vetted::Instead(other),
        }
    }
    Vetted::Blocked(refused.into_iter().map(|(_, blocker)| blocker).collect())
}
