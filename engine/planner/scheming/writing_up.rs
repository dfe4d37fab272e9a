//! Turns what the search has found into a plan: the schemer's steps up to the first that it has to
//! wait for, what it then expects to find, and the whole scheme for telling.

use std::rc::Rc;

use crate::base::{Millis, Number};
use crate::logic::Fact;
use crate::model::*;
use crate::planner::hypothesis::Hypothesis;
use crate::planner::{Aim, Awaited, Motive, Move, Plan, Scheme, Situation, Step, replay};

/// Steps that one person takes in a row, for one end.
pub struct Stretch {
    pub steps: Vec<Step>,
    /// `None` for the schemer's.
    pub motive: Option<Motive>,
    pub offence: Number,
    /// The position of the step that the others lead up to, if it is there to work on someone.
    lever: Option<usize>,
    breaches: Vec<(NormId, Values)>,
    cost: Millis,
}

impl Stretch {
    pub fn of_schemer(model: &Model, plan: Plan, is_for_a_lever: bool) -> Self {
        let (offence, Plan { mut steps, breaches, cost, .. }) = (plan.offence(model), plan);
        let asked_for = steps.iter().rposition(|step| step.required);
        let lever = asked_for.or(steps.len().checked_sub(1)).filter(|_| is_for_a_lever);
        for step in steps.iter_mut().filter(|step| is_for_a_lever && step.required) {
            (step.required, step.listed) = (false, None);
        }
        Self { steps, motive: None, offence, lever, breaches, cost }
    }

    pub fn foreseen(motive: Motive, steps: Vec<Step>, cost: Millis) -> Self {
        Self {
            steps,
            motive: Some(motive),
            offence: Number::ZERO,
            lever: None,
            breaches: Vec::new(),
            cost,
        }
    }

    pub fn lever(&self) -> Option<&Step> {
        self.steps.get(self.lever?)
    }
}

/// Takes some stretches, and adds each of their actions to `moves`.
fn play(state: &mut Hypothesis, stretches: &[Rc<Stretch>], moves: &mut Vec<Move>) -> Option<()> {
    for Stretch { steps, motive, lever, .. } in stretches.iter().map(Rc::as_ref) {
        for (position, step) in steps.iter().enumerate() {
            moves.extend(step.action().map(|action| Move {
                action,
                args: step.args.clone(),
                motive: motive.clone(),
                is_lever: *lever == Some(position),
                claims: state.evaluator().claims(action, &step.args),
            }));
            state.take(step).ok()?;
        }
    }
    Some(())
}

fn changes(state: &Hypothesis) -> Vec<(Fact, Value)> {
    state.changes().map(|(fact, value)| (fact.clone(), value)).collect()
}

/// A thing that is yet to be made has no id by which to know it.
fn is_real(model: &Model, fact: &Fact, value: Value) -> bool {
    let referred = fact.ty(model).kind().and(Some(value));
    let mut things = fact.things().into_iter().chain(referred).filter_map(Value::entity);
    !matches!(fact, Fact::Position(_)) && !things.any(EntityId::is_imagined)
}

/// `None` if the steps do not work when they are replayed.
pub fn write_up(situation: Situation, aim: Aim, stretches: &[Rc<Stretch>]) -> Option<Plan> {
    let model = situation.model;
    let (first, rest) =
        stretches.split_at(stretches.iter().take_while(|it| it.motive.is_none()).count());
    let (awaited, later) = rest.split_at(rest.iter().take_while(|it| it.motive.is_some()).count());
    let (mut state, mut moves) = (Hypothesis::ignoring_offence(situation), Vec::new());
    state.follows_minds = true;
    play(&mut state, first, &mut moves)?;
    let (before, disclosed) = (changes(&state), state.disclosures().len());
    play(&mut state, awaited, &mut moves)?;
    let mut outcomes = changes(&state);
    outcomes.retain(|change| !before.contains(change) && is_real(model, &change.0, change.1));
    let mut disclosures = state.disclosures()[disclosed..].to_vec();
    disclosures.retain(|disclosure| is_real(model, &disclosure.fact, disclosure.value));
    play(&mut state, later, &mut moves)?;

    let mut steps: Vec<Step> = Vec::new();
    for stretch in first {
        let offset = steps.len() as u32;
        let moved =
            |step: &Step| Step { within: step.within.map(|it| it + offset), ..step.clone() };
        steps.extend(stretch.steps.iter().map(moved));
    }
    let takes = awaited.iter().map(|stretch| stretch.cost).sum::<Millis>().min(Awaited::LONGEST);
    let awaited =
        (!awaited.is_empty()).then_some(Awaited { outcomes, disclosures, takes, since: None });
    let wants = if awaited.is_some() { &[] } else { aim.wants };
    Some(Plan {
        cost: stretches.iter().map(|stretch| stretch.cost).sum(),
        breaches: stretches.iter().flat_map(|stretch| stretch.breaches.clone()).collect(),
        scheme: Some(Box::new(Scheme { moves, awaited })),
        ..replay::link(situation, Aim { wants, ..aim }, steps, 0)?
    })
}
