//! Runs a plan forward over beliefs, to validate it, link it and drop what it does not need.

use smallvec::SmallVec;

use super::focus::Focus;
use super::hypothesis::Hypothesis;
use super::taking::StepError;
use super::timing::Reopening;
use super::{Aim, Flaw, LeftOut, Link, Plan, Situation, Step, Work};
use crate::logic::Bindings;
use crate::model::{Need, NormId};

/// Dropping steps replays the plan once for each of them.
const LONGEST_TO_TRIM: usize = 200;

type Links = SmallVec<[Link; 2]>;

/// Whether `steps` can still be taken, and would still meet the aim's wants. `has_begun` says that
/// the first is under way.
pub fn check(situation: Situation, aim: Aim, steps: &[Step], has_begun: bool) -> Result<(), Flaw> {
    run(Hypothesis::ignoring_offence(situation), aim, steps, has_begun, None).map(drop)
}

/// Whether `steps` would break a norm of the agent's, other than one that it `is_meant` to.
pub fn breaks_a_norm(
    situation: Situation,
    steps: &[Step],
    is_meant: impl Fn(NormId) -> bool,
) -> bool {
    let mut state = Hypothesis::ignoring_offence(situation);
    !situation.model.norms.is_empty()
        && steps.iter().any(|step| {
            state.breaches_by(step).iter().any(|&(norm, _)| !is_meant(norm))
                || state.take(step).is_err()
        })
}

/// What `steps` would cost if they were begun now.
pub fn cost_of(situation: Situation, aim: Aim, steps: &[Step]) -> Result<i64, Flaw> {
    run(Hypothesis::new(situation), aim, steps, false, None)
}

/// Puts a new plan in the place of an old one's steps from `next` on.
pub fn splice_plan(old: &mut Plan, next: usize, mut new: Plan) {
    let shift = |links: &mut Links| links.iter_mut().for_each(|link| link.giver += next as u32);
    for step in &mut new.steps {
        step.within = step.within.map(|parent| parent + next as u32);
        shift(&mut step.links);
    }
    shift(&mut new.links);
    old.steps.truncate(next);
    old.steps.append(&mut new.steps);
    (old.links, old.cost, old.nodes) = (new.links, new.cost, new.nodes);
    (old.breaches, old.scheme) = (new.breaches, new.scheme);
}

struct Replay<'a, 'l> {
    state: Hypothesis<'a>,
    /// For each step taken, the length of the state's log after it.
    ends: SmallVec<[usize; 16]>,
    has_begun: bool,
    links: Option<&'l mut Vec<Links>>,
}

impl Replay<'_, '_> {
    /// The position of the first need that fails. With no `step`, the needs are the aim's wants.
    fn first_unmet(
        &mut self,
        needs: &[Need],
        bindings: &mut Bindings,
        step: Option<&Step>,
    ) -> Option<usize> {
        let (state, ends) = (&self.state, &self.ends[..]);
        let (situation, is_under_way) = (&state.situation, self.has_begun && ends.is_empty());
        let is_excused = |need: &Need| {
            step.is_some_and(|step| {
                situation.leaves_to_others(step.work, &need.condition, &step.args)
                    || (is_under_way && step.work.needs_only_at_start(situation.model, need))
            })
        };
        let Some(all) = &mut self.links else {
            return needs.iter().position(|need| {
                !state.evaluator().holds(&need.condition, bindings) && !is_excused(need)
            });
        };
        let mut found = Links::new();
        let mut link = |need: usize, reads: SmallVec<[u32; 4]>| {
            for entry in reads {
                let giver = ends.partition_point(|&end| end <= entry as usize) as u32;
                let link = Link { need: need as u16, giver };
                if !found.contains(&link) {
                    found.push(link);
                }
            }
        };
        for (index, need) in needs.iter().enumerate() {
            match state.traced(|evaluator| evaluator.holds(&need.condition, bindings)) {
                (true, reads) => link(index, reads),
                (false, _) if is_excused(need) => {}
                (false, _) => return Some(index),
            }
        }
        if step
            .and_then(Step::action)
            .is_some_and(|action| situation.model[action].travel.is_some())
        {
            // A walk has no needs, but it starts where an earlier step left the agent.
            link(0, state.traced(|evaluator| evaluator.place_of(situation.agent)).1);
        }
        all.push(found);
        None
    }
}

/// Gives the cost. `links` receives the causal links of each step, and then those of the wants.
fn run(
    state: Hypothesis,
    aim: Aim,
    steps: &[Step],
    has_begun: bool,
    links: Option<&mut Vec<Links>>,
) -> Result<i64, Flaw> {
    let situation = state.situation;
    let mut replay = Replay { state, ends: SmallVec::new(), has_begun, links };
    replay.state.focus = Focus::of(situation.model, aim, steps).map(Box::new);
    let mut cost = 0;
    situation.faults.count_looks(steps.len());
    for (index, step) in steps.iter().enumerate() {
        let needs = step.work.needs(situation.model);
        if let Some(need) = replay.first_unmet(needs, &mut step.bindings(), Some(step)) {
            return Err(Flaw::Need { step: index, need });
        }
        if index > 0 || !has_begun {
            let missed =
                replay.state.missed_need(step, steps[..index].iter(), cost, Reopening::Counts);
            missed.map_or(Ok(()), |need| Err(Flaw::Need { step: index, need }))?;
        }
        let flaw = |error| match error {
            StepError::Impossible | StepError::Futile(_) => Flaw::Step(index),
            StepError::Effect(fault) => Flaw::Effect(index, fault),
        };
        cost += replay.state.take(step).map_err(flaw)?;
        replay.ends.push(replay.state.mark());
    }
    let unmet = replay.first_unmet(aim.wants, &mut Bindings::from_slice(aim.given), None);
    unmet.map_or(Ok(cost), |want| Err(Flaw::Want(want)))
}

/// Turns a search's steps into a plan, or `None` if they do not work when replayed.
pub fn finish(
    situation: Situation,
    aim: Aim,
    mut steps: Vec<Step>,
    nodes: usize,
    drops_needless_steps: bool,
) -> Option<Plan> {
    let is_too_long = steps.len() > LONGEST_TO_TRIM;
    let trimming = drops_needless_steps && is_too_long && steps.iter().any(is_droppable);
    if drops_needless_steps && !is_too_long {
        drop_needless_steps(situation, aim, &mut steps);
    }
    if !is_too_long {
        super::amounts::bring_down(situation, aim, &mut steps);
    }
    let plan = link(situation, aim, steps, nodes)?;
    Some(Plan { left_out: LeftOut { trimming, ..LeftOut::default() }, ..plan })
}

/// The same with the steps just as they are.
pub fn link(situation: Situation, aim: Aim, mut steps: Vec<Step>, nodes: usize) -> Option<Plan> {
    let mut links = Vec::with_capacity(steps.len() + 1);
    let cost = run(Hypothesis::new(situation), aim, &steps, false, Some(&mut links)).ok()?;
    let wants = links.pop()?;
    steps.iter_mut().zip(links).for_each(|(step, links)| step.links = links);
    Some(Plan { steps, links: wants, cost, nodes, ..Plan::default() })
}

fn is_droppable(step: &Step) -> bool {
    !step.required && step.within.is_none() && matches!(step.work, Work::Action(_))
}

/// Drops each action that no goal or event lists, along with the later ones that then become
/// impossible, if the aim is still met without them.
fn drop_needless_steps(situation: Situation, aim: Aim, steps: &mut Vec<Step>) {
    let take =
        |state: &mut Hypothesis, step: &Step| state.is_ready_for(step) && state.take(step).is_ok();
    // The state before `first`, from which each trial starts.
    let (mut state, mut first) = (Hypothesis::ignoring_offence(situation), 0);
    state.focus = Focus::of(situation.model, aim, steps).map(Box::new);
    while first < steps.len() {
        let (start, mut to_drop) = (state.mark(), SmallVec::<[usize; 8]>::from_slice(&[first]));
        let mut is_taken_or_droppable = |index: usize| {
            let mark = state.mark();
            take(&mut state, &steps[index]) || {
                state.undo(mark);
                to_drop.push(index);
                is_droppable(&steps[index])
            }
        };
        let bindings = &mut Bindings::from_slice(aim.given);
        let is_needless = is_droppable(&steps[first])
            && (first + 1..steps.len()).all(&mut is_taken_or_droppable)
            && aim.wants.iter().all(|want| state.evaluator().holds(&want.condition, bindings));
        state.undo(start);
        if is_needless {
            for &index in to_drop.iter().rev() {
                steps.remove(index);
                let parents = steps.iter_mut().filter_map(|step| step.within.as_mut());
                parents.filter(|parent| **parent as usize > index).for_each(|parent| *parent -= 1);
            }
        } else if take(&mut state, &steps[first]) {
            first += 1;
        } else {
            return;
        }
    }
}
