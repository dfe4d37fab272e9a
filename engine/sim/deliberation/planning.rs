//! Finds a plan for an entry, or else the reason why there is none.

use super::reasons::reason_for;
use super::remainder::Remainder;
use super::thinker::{Deliberated, Funds, Scratch, Thinker, deliberate_with};
use super::timing::{in_time, unless_late_for_venue};
use super::view::unplanned_debts;
use super::{View, scheming};
use crate::base::{Number, Time};
use crate::logic::{Bindings, Evaluator};
use crate::model::*;
use crate::planner::{self, Aim, Budget, Failure, Obstacle, Plan, Situation, Wits};
use crate::sim::mind::{Entry, Glimpse, GlimpseLog, Mind};
use crate::sim::parts::Reason;

/// Why an entry has no plan.
pub struct Impasse {
    pub reason: Option<Box<Reason>>,
    /// When time alone may clear one of its obstacles.
    pub clears: Time,
}

/// What an agent who imagines minds may resort to if it has no plain plan.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Resort {
    Nothing,
    Scheming,
}

pub enum Planned {
    /// With a remainder, the plan is only for that, and is to be grafted onto the old one.
    Plan(Plan, Option<Remainder>),
    /// The plan would break norms that matter more to the agent than the entry does.
    Objectionable(Plan, Impasse),
    NoPlan(Failure, Impasse),
}

impl Planned {
    pub fn nodes(&self) -> usize {
        self.search().map_or_else(|failure| failure.nodes, |plan| plan.nodes)
    }

    /// What the search itself came to.
    pub fn search(&self) -> Result<&Plan, &Failure> {
        match self {
            Planned::Plan(plan, _) | Planned::Objectionable(plan, _) => Ok(plan),
            Planned::NoPlan(failure, _) => Err(failure),
        }
    }
}

/// Keeps as much of the entry's old plan as can be kept. `failed` is the step of that one which
/// fell through. With the plan comes what the agent took in while making it.
pub fn plan<'s>(
    view: &View,
    mind: &Mind,
    entry: &Entry,
    given: &[Value],
    (failed, resort): (Option<usize>, Resort),
    scratch: &'s mut Scratch,
) -> Deliberated<'s, (Planned, Vec<Glimpse>)> {
    let log = GlimpseLog::default();
    // After a setback, the agent counts only on what nobody has set aside.
    let funds = if failed.is_some() || entry.failures > 0 { Funds::Unclaimed } else { Funds::All };
    let deliberated = deliberate_with(view, mind, scratch, Some(&log), funds, |thinker, _| {
        let aim = entry.aim(view.model, given);
        let earlier = entry.execution.as_deref().filter(|earlier| earlier.given[..] == *given);
        let earlier = earlier.filter(|earlier| earlier.is_worth_mending());
        let is_paused = |goal| scheming::pause(mind, goal, view.now);
        let pause = entry.goal().and_then(is_paused);
        let may_scheme = resort == Resort::Scheming && entry.goal().is_some() && pause.is_none();
        let remainders = earlier.map(|earlier| Remainder::all(view.model, aim, earlier, failed));
        let mended = remainders.into_iter().flatten().find_map(|remainder| {
            let plan = search(thinker, entry, remainder.aim(aim), Strategy::Plain).ok()?;
            Some((plan, Some(remainder)))
        });
        let strategy = if may_scheme { Strategy::WithOthers } else { Strategy::Plain };
        let afresh = || search(thinker, entry, aim, strategy).map(|plan| (plan, None));
        match mended.map_or_else(afresh, Ok) {
            Ok((plan, remainder)) => match objection(thinker.beliefs, &plan, entry.worth) {
                Some(impasse) => Planned::Objectionable(plan, impasse),
                None => Planned::Plan(plan, remainder),
            },
            Err(failure) => {
                let mut impasse = impasse(thinker, &failure.obstacles);
                impasse.clears =
                    impasse.clears.min(log.next_opening()).min(pause.unwrap_or(Time::NEVER));
                Planned::NoPlan(failure, impasse)
            }
        }
    });
    deliberated.map(|planned| (planned, log.into_glimpses()))
}

/// For a schemer who is waiting: a plain plan, if it can now do without the rest of its scheme.
pub fn plan_unaided<'s>(
    view: &View,
    mind: &Mind,
    (entry, given): (&Entry, &[Value]),
    scratch: &'s mut Scratch,
) -> Deliberated<'s, (Result<Plan, Failure>, Vec<Glimpse>)> {
    let log = GlimpseLog::default();
    let deliberated = deliberate_with(view, mind, scratch, Some(&log), Funds::All, |thinker, _| {
        search(thinker, entry, entry.aim(view.model, given), Strategy::Unaided)
    });
    deliberated.map(|plan| (plan, log.into_glimpses()))
}

#[derive(Clone, Copy)]
enum Strategy {
    Plain,
    /// Only a plain plan that nobody is expected to refuse, and that its maker does not object to.
    Unaided,
    WithOthers,
}

fn search(thinker: &Thinker, entry: &Entry, aim: Aim, strategy: Strategy) -> Result<Plan, Failure> {
    thinker.with_situation_of(entry, |situation| {
        if thinker.mind.agenda.is_played() {
            return planner::plan_ignoring_norms(situation, aim, Budget::EVERYDAY);
        }
        // Only what matters more than a custom may cut one short.
        let custom = &situation.model[situation.model.core.keep_custom].priority;
        let custom = custom.as_ref().and_then(Expr::as_constant).and_then(Value::number);
        let ousts = Some(entry.worth).filter(|&worth| Some(worth) < custom);
        let mut owed = unplanned_debts(thinker.mind, thinker.beliefs, ousts);
        if let Some(assignment) = entry.assignment() {
            let first = preliminaries(thinker, assignment.action, &entry.args).into_iter();
            owed.extend(first.map(|(norm, bound)| planner::Owed::in_full(norm, bound)));
        }
        in_time(
            thinker,
            entry,
            Situation { owed: &owed, worth: entry.worth, ..situation },
            |situation| {
                let plan = match strategy {
                    Strategy::Plain => planner::plan(situation, aim, Budget::EVERYDAY),
                    Strategy::Unaided => {
                        planner::plan_that_will_do(situation, aim, Budget::EVERYDAY)
                    }
                    Strategy::WithOthers => {
                        let lapses = |goal: GoalId| situation.model[goal].lapses_after.is_some();
                        let is_fleeting = entry.goal().is_some_and(lapses);
                        let nodes =
                            if is_fleeting { Wits::FLEETING_NODES } else { Wits::EVERYDAY_NODES };
                        let budget = (Budget::EVERYDAY, nodes);
                        scheming::plan_with_others(situation, thinker.mind, aim, budget)
                    }
                }?;
                unless_late_for_venue(situation, entry, aim.given, plan)
            },
        )
    })
}

/// What an agent's norms require before it joins in someone else's step.
fn preliminaries(thinker: &Thinker, action: ActionId, args: &[Value]) -> Vec<(NormId, Values)> {
    let Thinker { view, mind, beliefs, truth, .. } = *thinker;
    let mut norms = beliefs.kept_norms_on(mind.agent, action, args);
    norms.retain(|(norm, bound)| {
        view.model[*norm].timing == Timing::Before && !mind.has_prepared(truth, *norm, bound)
    });
    norms
}

/// Nobody breaks their own norms for something that is worth less to them.
fn objection(beliefs: Evaluator, plan: &Plan, worth: Number) -> Option<Impasse> {
    let offence = |&(norm, _): &(NormId, Values)| beliefs.model[norm].offence.0;
    if plan.offence(beliefs.model) < worth {
        return None;
    }
    let (norm, bound) = plan.breaches.iter().max_by_key(|breach| offence(breach))?;
    let reason = Some(Reason::from_norm(beliefs, *norm, bound));
    let clears = beliefs.next_change(&beliefs.model[*norm].when, &mut Bindings::from_slice(bound));
    Some(Impasse { reason, clears })
}

fn impasse(thinker: &Thinker, obstacles: &[Obstacle]) -> Impasse {
    let beliefs = thinker.beliefs;
    let reason = obstacles.first().and_then(|best| reason_for(thinker, best)).map(Box::new);
    let deepest = obstacles.iter().filter_map(|obstacle| obstacle.chain.last());
    let changes = deepest
        .map(|unmet| beliefs.next_change(&unmet.need.condition, &mut unmet.bindings.clone()));
    Impasse { reason, clears: changes.min().unwrap_or(Time::NEVER) }
}
