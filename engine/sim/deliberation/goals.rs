//! Which goals arise, lapse and are met, and when the next one will arise.

use smallvec::SmallVec;

use super::View;
use super::deadlines::has_lost_its_reason;
use super::targets::Search;
use super::thinker::{Deliberated, Scratch, Thinker, deliberate};
use crate::base::{Millis, Time};
use crate::logic::{Bindings, Evaluator, Facts, Leeway};
use crate::model::*;
use crate::sim::mind::{Entry, EntryIds, Glimpse, GlimpseLog, LATENESS, Mind, Survey};
use crate::sim::policy::PolicyScratch;
use crate::sim::scenario::{Dormancy, SpontaneousGoal};

pub struct ArisenGoal {
    pub goal: GoalId,
    pub args: Values,
    /// The happening in which the agent learnt what gave rise to it.
    pub cause: Option<u64>,
}

pub struct GoalReview {
    pub lapsed: EntryIds,
    pub arisen: SmallVec<[ArisenGoal; 2]>,
    /// The goals whose `when` does not hold.
    pub dormant: SmallVec<[GoalId; 16]>,
    pub dormancy: Dormancy,
    /// When to look again at the goals that are not dormant.
    pub next_review: Time,
    pub glimpses: Vec<Glimpse>,
    /// One for each goal that has too many targets to search for at every thought.
    pub surveys: Vec<Survey>,
    /// For those of them that have just taken some on: how many, and how many were left out.
    pub selections: Vec<(GoalId, usize, usize)>,
    /// If the agent keeps review times: the goals that need no look before some time.
    pub postponed: Vec<(GoalId, Postponement)>,
}

#[derive(Clone, Copy)]
pub enum Postponement {
    /// Until then, or until its entry ends.
    Until(Time),
    /// Until then, or until an attribute that it reads is set.
    UnlessSet(Time),
}

/// What has changed since an agent with a backlog last thought.
#[derive(Default)]
pub struct Changes {
    /// Things that its goals may be about. Sorted.
    pub targets: Vec<EntityId>,
    /// Something else, which could bear on any of its goals.
    pub is_upset: bool,
}

pub(super) fn is_met(goal: &Goal, beliefs: Evaluator, bindings: &mut Bindings) -> bool {
    goal.steps.is_empty()
        && goal.seeks.is_none()
        && goal.wants.iter().all(|want| beliefs.holds(&want.condition, bindings))
}

/// Whether a goal does not arise, being met. What is met now may not be at a deadline.
pub(super) fn is_already_met(goal: &Goal, beliefs: Evaluator, bindings: &mut Bindings) -> bool {
    goal.deadline.is_none() && is_met(goal, beliefs, bindings)
}

/// Whether its steps or wants name a thing that is gone, and that the agent has given up for lost.
fn needs_what_is_gone(
    goal: &Goal,
    args: &[Value],
    &Thinker { view, beliefs, .. }: &Thinker,
) -> bool {
    let is_named = |slot: Slot| {
        let steps = goal.steps.iter().flat_map(|step| &step.args);
        let wants = goal.wants.iter().map(|want| &want.condition);
        steps.chain(wants).any(|part| part.free & 1 << slot != 0)
    };
    let is_lost = |thing: EntityId| match view.scenario.world.exists(thing) {
        true => !beliefs.facts.exists(thing),
        false => beliefs.attribute(thing, view.model.core.holder) == Value::NOTHING,
    };
    args.iter().enumerate().any(|(slot, arg)| {
        arg.entity()
            .is_some_and(|thing| !view.world.exists(thing) && is_named(slot) && is_lost(thing))
    })
}

fn has_lapsed(entry: &Entry, thinker @ &Thinker { mind, beliefs, .. }: &Thinker) -> bool {
    let Some(id) = entry.goal().filter(|_| entry.turn.is_none()) else { return false };
    let (goal, bindings) = (&beliefs.model[id], &mut Bindings::from_slice(&entry.args));
    let patience =
        goal.lapses_after.as_ref().and_then(|patience| beliefs.number(patience, bindings));
    let patience = patience.filter(|_| !entry.is_early());
    let is_moot = match entry.deadline.as_deref() {
        Some(deadline) => {
            goal.when.iter().any(|when| has_lost_its_reason(beliefs, when, deadline, bindings))
                || (patience.is_none() && beliefs.now >= deadline.at + LATENESS)
                || (!entry.is_early() && is_met(goal, beliefs, bindings))
        }
        None => {
            goal.when.as_ref().is_some_and(|when| !beliefs.holds(when, bindings))
                || is_met(goal, beliefs, bindings)
        }
    };
    let is_moot = is_moot
        || (goal.rests_for_any != 0
            && mind.agenda.rests.again_at(beliefs.model, id, &entry.args, beliefs.now).is_some());
    let is_owed = || entry.execution.as_ref().is_some_and(|plan| plan.is_committed(beliefs.model));
    (is_moot && !entry.is_asked && !is_owed())
        || (entry.is_stuck && needs_what_is_gone(goal, &entry.args, thinker))
        || patience.is_some_and(|patience| beliefs.now - entry.since > patience.thousandths())
}

/// Whether an entry has lapsed, and what the agent looked at to tell.
pub fn check_lapse<'s>(
    view: &View,
    mind: &Mind,
    entry: &Entry,
    scratch: &'s mut Scratch,
) -> Deliberated<'s, (bool, Vec<Glimpse>)> {
    let log = GlimpseLog::default();
    let deliberated =
        deliberate(view, mind, scratch, Some(&log), |thinker, _| has_lapsed(entry, thinker));
    deliberated.map(|has_lapsed| (has_lapsed, log.into_glimpses()))
}

fn valid_dormancy(&Thinker { view, mind, reads, .. }: &Thinker) -> Dormancy {
    let gates = &view.rules.gates;
    gates
        .attributes(mind.agent)
        .iter()
        .for_each(|&attribute| reads.note_attribute(mind.agent, attribute));
    gates.still_valid(mind.agenda.dormancy(), view.world, mind.agent)
}

/// The review is large, and is boxed so as not to be copied at each step of its way out.
pub fn review_goals<'s>(
    view: &View,
    mind: &Mind,
    changes: &Changes,
    scratch: &'s mut Scratch,
) -> Deliberated<'s, Box<GoalReview>> {
    let log = GlimpseLog::for_goals();
    let mut deliberated = deliberate(view, mind, scratch, Some(&log), |thinker, scripts| {
        let mut review = Box::new(GoalReview {
            lapsed: mind.agenda.select(|entry| has_lapsed(entry, thinker)),
            arisen: SmallVec::new(),
            dormant: SmallVec::new(),
            dormancy: valid_dormancy(thinker),
            next_review: Time::NEVER,
            glimpses: Vec::new(),
            surveys: Vec::new(),
            selections: Vec::new(),
            postponed: Vec::new(),
        });
        let bindings = &mut Bindings::from_slice(&[mind.agent.into()]);
        let goals = &view.rules.spontaneous[mind.agent.kind().index()];
        let due = mind.agenda.backlog().and_then(|backlog| backlog.review_times.due());
        let looks = due.map_or(goals.len(), |due| due.len()) + mind.agenda.entries().len();
        thinker.beliefs.count_looks(looks);
        let at_hand = mind.agenda.entries().iter().filter_map(Entry::goal).map(goal_bit);
        let held =
            at_hand.fold(mind.agenda.backlog().map_or(0, |_| u64::MAX), |all, bit| all | bit);
        let mut context =
            Context { thinker, log: &log, changes, scripts, review: &mut review, held };
        match due {
            None => goals.iter().for_each(|goal| review_goal(&mut context, goal, bindings)),
            Some(due) => {
                let position = |id| goals.binary_search_by_key(id, |goal| goal.goal).ok();
                for goal in due.iter().filter_map(position).map(|position| &goals[position]) {
                    match postponement(thinker, goal, bindings) {
                        Some(until) => context.review.postponed.push((goal.goal, until)),
                        None => review_goal(&mut context, goal, bindings),
                    }
                }
            }
        }
        review
    });
    deliberated.result.glimpses = log.into_glimpses();
    deliberated
}

/// One review in the making.
pub(super) struct Context<'a> {
    pub thinker: &'a Thinker<'a>,
    pub log: &'a GlimpseLog,
    pub changes: &'a Changes,
    pub scripts: &'a mut PolicyScratch,
    pub review: &'a mut GoalReview,
    /// The `goal_bit` of at least each goal that the agent has.
    held: u64,
}

fn goal_bit(goal: GoalId) -> u64 {
    1 << (goal.index() % 64)
}

/// `None` if the goal may arise now, or there is no telling when it will.
fn postponement(
    &Thinker { view, mind, beliefs, .. }: &Thinker,
    &SpontaneousGoal { goal: id, is_single, .. }: &SpontaneousGoal,
    bindings: &mut Bindings,
) -> Option<Postponement> {
    if is_single && mind.agenda.has_goal(id) {
        return Some(Postponement::Until(Time::NEVER));
    }
    if let Some(until) = mind.agenda.rests.of_whole_goal(id, view.now) {
        return Some(Postponement::Until(until));
    }
    view.rules.goal_inputs.private[id.index()].as_ref()?;
    let goal = &view.model[id];
    let when = goal.when.as_ref()?;
    if !beliefs.holds(when, bindings) {
        return Some(Postponement::UnlessSet(beliefs.next_true(when, bindings, Time::NEVER)));
    }
    is_already_met(goal, beliefs, bindings)
        .then(|| Postponement::UnlessSet(met_until(goal, beliefs, bindings)))
}

/// When time alone may first undo one of a goal's wants.
pub(super) fn met_until(goal: &Goal, beliefs: Evaluator, bindings: &mut Bindings) -> Time {
    let changes = goal.wants.iter().map(|want| beliefs.next_change(&want.condition, bindings));
    changes.min().unwrap_or(Time::NEVER)
}

/// Most goals are held already, resting or shut, which is seen at a glance.
#[inline(always)]
fn review_goal(
    context: &mut Context,
    &SpontaneousGoal { goal: id, is_single, is_reserved }: &SpontaneousGoal,
    bindings: &mut Bindings,
) {
    let &Thinker { view, mind, ref beliefs, .. } = context.thinker;
    let (agenda, gates, review) = (&mind.agenda, &view.rules.gates, &mut *context.review);
    if is_single && context.held & goal_bit(id) != 0 && agenda.has_goal(id) {
        return;
    }
    if let Some(until) = agenda.rests.of_whole_goal(id, view.now) {
        review.next_review = review.next_review.min(until);
        return;
    }
    if view.now < gates.shut_until(&review.dormancy, id) {
        return review.dormant.push(id);
    }
    if is_reserved && !beliefs.may_have(mind.agent, id) {
        return gates.note_if_shut(&mut review.dormancy, id, *beliefs, bindings);
    }
    ask_when(context, id, is_single, bindings);
}

#[inline(never)]
fn ask_when(context: &mut Context, id: GoalId, is_single: bool, bindings: &mut Bindings) {
    let (&Thinker { view, beliefs, .. }, log) = (context.thinker, context.log);
    let (goal, gates) = (&view.model[id], &view.rules.gates);
    let (Some(trigger), Some(when)) = (&view.rules.triggers[id.index()], &goal.when) else {
        return;
    };
    // What was recalled for an earlier goal is no cause of this one.
    log.take_latest_source();
    if !is_single && let Some(survey) = Search::standing_survey(context, id) {
        return Search::new(context, id, when).update(survey, bindings);
    }
    let review = &mut *context.review;
    let is_ruled_out = beliefs.is_ruled_out(trigger, &view.rules.tallies[id.index()]);
    if is_ruled_out || !beliefs.holds(trigger, bindings) {
        gates.note_if_shut(&mut review.dormancy, id, beliefs, bindings);
        review.dormant.push(id);
    } else if !is_single {
        Search::new(context, id, when).run(trigger, bindings);
    } else if is_already_met(goal, beliefs, bindings) {
        review.next_review = review.next_review.min(met_until(goal, beliefs, bindings));
    } else {
        let args = Values::from_slice(&bindings[..1]);
        review.arisen.push(ArisenGoal { goal: id, args, cause: log.take_latest_source() });
    }
}

/// When time alone will first make one of some dormant goals arise, or else `until`. With it comes
/// what the agent looked at, a change to which could make one arise sooner unless it is within the
/// leeway.
pub fn foresee_goals<'s>(
    view: &View,
    mind: &Mind,
    dormant: &[GoalId],
    until: Time,
    scratch: &'s mut Scratch,
) -> Deliberated<'s, (Time, Option<Leeway>, Vec<Glimpse>)> {
    let (log, mut leeway) = (GlimpseLog::for_goals(), None::<Leeway>);
    let deliberated = deliberate(view, mind, scratch, Some(&log), |thinker, _| {
        let dormancy = valid_dormancy(thinker);
        let bindings = &mut Bindings::from_slice(&[mind.agent.into()]);
        dormant.iter().fold(until, |until, &goal| match &view.rules.triggers[goal.index()] {
            Some(trigger)
                if view.rules.gates.shut_until(&dormancy, goal) < until
                    && thinker.beliefs.may_have(mind.agent, goal) =>
            {
                let tallies = &view.rules.tallies[goal.index()];
                let (time, allowed) =
                    thinker.beliefs.next_true_with_leeway(trigger, tallies, bindings, until);
                leeway = leeway.into_iter().chain(allowed).reduce(Leeway::and);
                time
            }
            _ => until,
        })
    });
    deliberated.map(|time| (time, leeway, log.into_glimpses()))
}

/// A goal that has all that it wanted.
pub struct Achievement {
    /// For how long it may not arise again.
    pub rest: Option<Millis>,
}

/// `None` if the agent believes that some want is still unmet.
pub fn achievement(view: &View, mind: &Mind, goal: &Goal, given: &[Value]) -> Option<Achievement> {
    let (believed, bindings) = (view.present().beliefs(mind), &mut Bindings::from_slice(given));
    let beliefs = believed.evaluator();
    goal.wants.iter().all(|want| beliefs.holds(&want.condition, bindings)).then(|| {
        let rest = goal.again_after.as_ref().and_then(|rest| beliefs.number(rest, bindings));
        Achievement { rest: rest.map(|seconds| seconds.thousandths()) }
    })
}
