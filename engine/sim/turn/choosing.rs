//! Which entries of an agenda get their turn: the one worth most, and then any that fit around it.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::reacting::act_on;
use crate::base::{Number, Time};
use crate::logic::Bindings;
use crate::model::*;
use crate::sim::acting::{Progress, recheck};
use crate::sim::deliberation::{
    self, AGEING, Contender, FreeCapacity, MOST_AGEING, SECOND_THOUGHTS, Weighed, Weighing,
    awaits_its_choice, clear_of, parts_for_next_action, put_in_order, will_tie_up,
};
use crate::sim::mind::{Entry, EntryId, Glimpse, Turn, Urgency};
use crate::sim::outcomes::{Operation, complain, perform, plan_entry, plan_or_search};
use crate::sim::parts::{Reason, RecordKind};
use crate::sim::policy::Intent;
use crate::sim::town::Town;
use crate::sim::tracing::{Bound, Thought};

type Ranked = SmallVec<[Contender; 4]>;

/// What an entry must be worth more than, to take the lead.
#[derive(Clone, Copy)]
struct Bar {
    for_others: Number,
    /// The leader's goal, if it has targets, and what another of those must beat.
    for_siblings: Option<(GoalId, Number)>,
}

impl Bar {
    fn new(town: &Town, leader: &Entry, turn: Turn, afresh: Number) -> Self {
        let goal = leader.goal().filter(|&goal| town.model[goal].has_targets());
        let worth = leader.worth.min(turn.value).max(afresh);
        let for_siblings = goal.map(|goal| (goal, clear_of(worth)));
        Self { for_others: turn.value.max(afresh), for_siblings }
    }

    fn for_entry(self, town: &Town, id: EntryId) -> Number {
        let is_sibling = |&(goal, _): &_| town.minds.entry(id).and_then(Entry::goal) == Some(goal);
        self.for_siblings.filter(is_sibling).map_or(self.for_others, |(_, bar)| bar)
    }

    fn is_cleared_by(self, town: &Town, contender: &Contender) -> bool {
        contender.weighed.value > self.for_entry(town, contender.id)
    }
}

/// What came of offering an entry the lead.
enum Attempt {
    TakenUp,
    /// It is put off, or has no plan.
    Failed,
    /// It has no plan at that venue, and is to be weighed at the others.
    AnotherVenue,
}

/// The error is the time at which some venue opens, if the goal seeks one and none is open.
pub fn weigh(town: &mut Town, id: EntryId) -> Result<Weighed, Time> {
    weigh_and_look(town, id).0
}

/// With the worth comes what the agent looked at to judge it.
fn weigh_and_look(town: &mut Town, id: EntryId) -> (Result<Weighed, Time>, Vec<Glimpse>) {
    let is_traced = town.observers.is_traced(id.agent);
    let weighing = town.deliberate_on(id, |view, mind, entry, scratch| {
        deliberation::weigh(view, mind, entry, is_traced, scratch)
    });
    let Some(Weighing { best, values, nearest_only, glimpses }) = weighing else {
        return (Err(Time::NEVER), Vec::new());
    };
    town.trace(|tracer| {
        tracer.note_weighing(id, values);
        if let Some(count) = nearest_only {
            tracer.note(id, Thought::Bounded(Bound::Venues(count)));
        }
    });
    (best, glimpses)
}

pub enum Contest {
    /// With the time at which a rising priority will next have to be weighed.
    Decided(Time),
    /// A contender has dropped out, and one from the backlog may be better than those that are left.
    Undecided,
}

/// Gives the lead to the best waiting entry that has a plan, if it outranks the leader.
pub fn choose_leader(town: &mut Town, agent: EntityId) -> Contest {
    take_any_detour(town, agent);
    'contest: loop {
        let leader = town.minds.leader(agent).and_then(|leader| Some((leader.id, leader.turn?)));
        let view = town.view();
        let contenders = town.minds.select(agent, |entry| {
            entry.is_eligible(town.now)
                && !awaits_its_choice(&view, entry)
                && !leader.is_some_and(|(_, turn)| is_outranked_for_good(town, entry, turn))
        });
        if contenders.is_empty() {
            return Contest::Decided(Time::NEVER);
        }
        let ranked = rank(town, agent, &contenders);
        let has_backlog = town.minds.get(agent).is_some_and(|mind| mind.agenda.backlog().is_some());
        if has_backlog && ranked.len() < contenders.len() {
            return Contest::Undecided;
        }
        let bar_at = |town: &Town, afresh| {
            let (id, turn) = leader?;
            Some(Bar::new(town, town.minds.entry(id)?, turn, afresh))
        };
        let mut bar = bar_at(town, Number::MIN);
        if let Some(((leader, _), first)) = leader.zip(bar)
            && ranked.iter().any(|contender| first.is_cleared_by(town, contender))
            && let Ok(afresh) = weigh(town, leader)
        {
            bar = bar_at(town, afresh.value);
        }
        // A better target leads even where the other's turn was won by waiting.
        let least = leader.map_or(Number::MIN, |(_, turn)| Number(turn.value.0.saturating_add(1)));
        for contender in &ranked {
            if bar.is_some_and(|bar| !bar.is_cleared_by(town, contender)) {
                continue;
            }
            match take_up(town, &Contender { aged: contender.aged.max(least), ..*contender }) {
                Attempt::TakenUp => return Contest::Decided(pass_over(town, agent, &ranked, None)),
                Attempt::Failed if has_backlog => return Contest::Undecided,
                Attempt::Failed => {}
                Attempt::AnotherVenue => continue 'contest,
            }
        }
        return Contest::Decided(pass_over(town, agent, &ranked, bar));
    }
}

/// Once outranked, an entry whose worth is fixed waits for the leader to end.
fn is_outranked_for_good(town: &Town, entry: &Entry, lead: Turn) -> bool {
    let is_fixed = |goal: &Goal| {
        goal.priority.as_ref().is_none_or(|priority| priority.free == 0 && !priority.timed)
            && !(goal.has_targets() && town.policy.values_goals())
    };
    entry.outranked_by == Some(lead) && entry.goal().is_none_or(|goal| is_fixed(&town.model[goal]))
}

/// A leader that finds others ahead of it gives way to a target that is less trouble.
fn take_any_detour(town: &mut Town, agent: EntityId) {
    let Some(mind) = town.minds.get(agent) else { return };
    let Some(leader) = mind.agenda.leader() else { return };
    let Some(detour) = deliberation::detour(&town.view(), mind, leader) else { return };
    let id = leader.id;
    town.trace(|tracer| tracer.note_giving_way(id, detour.instead));
    if let Some(leader) = town.minds.entry_mut(id) {
        leader.stand_aside(&town.model, &detour.taken, town.now);
    }
}

/// Notes that the contenders who still wait did not clear the bar, which a leader who has only just
/// begun has yet to set. Gives the time at which the first of them will.
fn pass_over(town: &mut Town, agent: EntityId, ranked: &[Contender], bar: Option<Bar>) -> Time {
    let Some(leader) = town.minds.leader(agent) else { return Time::NEVER };
    let Some(turn) = leader.turn else { return Time::NEVER };
    let bar = bar.unwrap_or_else(|| Bar::new(town, leader, turn, Number::MIN));
    let (leader, leading_goal, now) = (leader.id, leader.goal(), town.now);
    let mut overtaken = Time::NEVER;
    for &Contender { id, weighed, is_watched, .. } in ranked {
        let Some(entry) = town.minds.entry_mut(id).filter(|entry| entry.is_eligible(now)) else {
            continue;
        };
        entry.outranked_by = (!is_watched).then_some(turn);
        let (has_aged_fully, bar) =
            (now - entry.since > MOST_AGEING * AGEING, bar.for_entry(town, id));
        town.trace(|tracer| {
            tracer.note_outranked(id, weighed.value, leader, bar);
            if has_aged_fully {
                tracer.note(id, Thought::Bounded(Bound::Ageing(MOST_AGEING)));
            }
        });
        let overtakes = town.minds.with_entry(id).and_then(|(mind, entry)| {
            deliberation::overtakes(&town.view(), mind, entry, weighed, (leading_goal, bar))
        });
        overtaken = overtaken.min(overtakes.unwrap_or(Time::NEVER));
    }
    overtaken
}

/// Weighs some entries, and gives those that are worth anything, best first.
fn rank(town: &mut Town, agent: EntityId, entries: &[EntryId]) -> Ranked {
    let mut ranked = Ranked::new();
    entries.iter().for_each(|&id| ranked.extend(appraise(town, id)));
    if let Some(mind) = town.minds.get(agent) {
        put_in_order(&town.view(), mind, &mut ranked);
    }
    ranked
}

/// Weighs a waiting entry, and watches what its worth rests on. If it is worth nothing or has no
/// venue, it is left for later.
pub(super) fn appraise(town: &mut Town, id: EntryId) -> Option<Contender> {
    let ((weighed, glimpses), now) = (weigh_and_look(town, id), town.now);
    let is_watched = !glimpses.is_empty();
    if is_watched {
        let is_worthless = weighed.is_ok_and(|weighed| weighed.value <= Number::ZERO);
        let urgency = if is_worthless { Urgency::RetryStuckGoals } else { Urgency::Rethink };
        let mut senses = town.senses();
        senses.learn(id.agent, &glimpses);
        senses.watch(id.agent, &glimpses, urgency);
    }
    let entry = town.minds.entry_mut(id)?;
    match weighed {
        Err(opens) => wait_for_a_venue(town, id, opens),
        Ok(weighed) if weighed.value <= Number::ZERO => {
            // If its worth rests on something in view, news is a reason to weigh it sooner.
            (entry.not_before, entry.since, entry.is_stuck) =
                (now + SECOND_THOUGHTS, now, is_watched);
        }
        Ok(weighed) => {
            entry.worth = weighed.value;
            return Some(Contender::new(entry, weighed, is_watched, now));
        }
    }
    None
}

/// A goal whose venues are all shut waits for one to open. That is only news if someone asked for
/// the goal, or none will ever open.
fn wait_for_a_venue(town: &mut Town, id: EntryId, opens: Time) {
    let Some((mind, entry)) = town.minds.with_entry(id) else { return };
    let Some(goal) = entry.goal() else { return };
    if entry.is_asked && town.observers.awaits_decision_of(id.agent) {
        let budget = town.observers.spare_budget();
        let decision =
            deliberation::show_decision(&town.view(), mind, (goal, &entry.args), None, budget);
        town.observers.show(decision);
    }
    let rule = &town.model[goal];
    let (Some(affordance), Some(&Parameter { kind, .. })) = (rule.seeks, rule.given().last())
    else {
        return;
    };
    let span = rule.signature.span;
    town.senses().watch(id.agent, &[Glimpse::Venues(affordance)], Urgency::RetryStuckGoals);
    town.trace(|tracer| tracer.note(id, Thought::NoVenue(affordance, opens)));
    let Some(entry) = town.minds.entry_mut(id) else { return };
    (entry.not_before, entry.is_stuck) = (opens, true);
    if (entry.is_asked || opens == Time::NEVER) && entry.complaint.replace(span).is_none() {
        let any_venue =
            Expr::constant(EntityId::new(kind, 0, EntityId::IMAGINED), Type::Thing(kind));
        let need = Need::new(Expr::test(Op::Affords(affordance), vec![any_venue]), span);
        let reason = Reason::new(town.present().truth(), &need, Bindings::new());
        complain(town, id, goal, Some(Box::new(reason)));
    }
}

/// Asks the policy whether to act now on a goal that has not begun. If not, the goal is put off,
/// and the policy may have something else in mind.
fn is_put_off(town: &mut Town, id: EntryId, weighed: Weighed) -> bool {
    if !town.policy.decides() {
        return false;
    }
    let is_traced = town.observers.is_traced(id.agent);
    let decision = town.deliberate(id.agent, |view, mind, scratch| {
        let entry = mind.agenda.entry(id).filter(|entry| !entry.has_begun())?;
        Some(deliberation::decide(view, mind, (entry, entry.goal()?), weighed, is_traced, scratch))
    });
    let Some(decision) = decision else { return false };
    let (delay, intents) = (decision.delay, decision.intents);
    town.trace(|tracer| {
        let pursued =
            |intent: &Intent| if let Intent::Pursue(goal, _) = *intent { Some(goal) } else { None };
        let instead = intents.iter().filter_map(pursued).collect();
        tracer.note(id, Thought::Decided { delay, instead, remarks: decision.remarks });
    });
    let Some(entry) = town.minds.entry_mut(id) else { return true };
    entry.not_before = town.now + delay;
    let cause = entry.cause;
    intents.into_iter().for_each(|intent| act_on(town, id.agent, intent, cause, None));
    delay != 0 || town.minds.entry(id).is_none()
}

fn take_up(town: &mut Town, &Contender { id, weighed, aged, .. }: &Contender) -> Attempt {
    if is_put_off(town, id, weighed) {
        return Attempt::Failed;
    }
    town.minds.entry_mut(id).into_iter().for_each(Entry::forget_tentative_plan);
    let had_begun = town.minds.execution(id).is_some();
    let is_in_line = town.minds.execution(id).is_some_and(|execution| execution.asking.is_some());
    if !is_in_line || recheck(town, id).is_some() {
        if is_in_line {
            perform(town, Operation::Withdraw(id));
        }
        if let Some(Err(stuck)) = plan_or_search(town, id, weighed.venue, None) {
            let is_shunned = |town: &Town| {
                let mut tried = town.minds.entry(id).zip(weighed.venue).into_iter();
                tried.any(|(entry, venue)| entry.shuns_until(venue, town.now).is_some())
            };
            let was_shunned = is_shunned(town);
            perform(town, Operation::GetStuck(stuck));
            let is_eligible = town.minds.entry(id).is_some_and(|entry| entry.is_eligible(town.now));
            let moves_on = is_eligible && is_shunned(town) && !was_shunned;
            return if moves_on { Attempt::AnotherVenue } else { Attempt::Failed };
        }
    }
    give_turn(town, id, aged, had_begun);
    if town.minds.execution(id).is_some() { Attempt::TakenUp } else { Attempt::Failed }
}

fn give_turn(town: &mut Town, id: EntryId, value: Number, had_begun: bool) {
    let Some(mind) = town.minds.get_mut(id.agent) else { return };
    let turn = mind.agenda.new_turn(value);
    let Some(entry) = mind.agenda.entry_mut(id) else { return };
    (entry.turn, entry.paused) = (Some(turn), None);
    let (was_stuck, goal, cause) = (std::mem::take(&mut entry.is_stuck), entry.goal(), entry.cause);
    let Some(execution) = &mut entry.execution else { return };
    execution.is_tentative = false;
    let Some(goal) = goal else { return };
    let kind =
        if had_begun && !was_stuck { RecordKind::Resumed(goal) } else { RecordKind::Goal(goal) };
    let given = execution.given.clone();
    let taken_up = town.record(kind, &given, cause);
    town.trace(|tracer| tracer.note_taking_up(id, taken_up));
    town.minds.set_cause(id, taken_up);
    let claimed = given.last().filter(|_| town.model[goal].claimed_by.is_some());
    for thing in &given[1..] {
        let is_tied_up = |(entry, thing)| will_tie_up(&town.model, entry, thing);
        if claimed == Some(thing) {
            town.reservations.reserve(&town.minds, goal, *thing, id);
        } else if town.minds.entry(id).zip(thing.entity()).is_some_and(is_tied_up) {
            town.reservations.join_queue(&town.minds, goal, *thing, id);
        }
    }
}

/// Gives a turn to the best waiting entry whose next action fits beside those that come before it.
pub fn fill_a_gap(town: &mut Town, agent: EntityId) -> Progress {
    let view = town.view();
    let Some(mind) = view.minds.get(agent) else { return Progress::Settled };
    let Some(lead) = mind.agenda.leader().and_then(|leader| leader.turn) else {
        return Progress::Settled;
    };
    let mut waiting = mind.agenda.select(|entry| {
        entry.is_eligible(view.now)
            && !entry.cannot_fill
            && !entry.is_stuck
            && !awaits_its_choice(&view, entry)
    });
    if waiting.is_empty() {
        return Progress::Settled;
    }
    let beneath =
        |value: Number| Turn { value: value.min(lead.value), seniority: Reverse(u32::MAX) };
    let free = FreeCapacity::new(&view, mind, beneath(lead.value), None);
    let could_fit = |entry: &Entry| match (entry.actions_to_come().next(), entry.goal()) {
        (Some((action, args)), _) => free.admits(view.world, agent, action, args).is_some(),
        (None, Some(goal)) => {
            free.might_admit(view.model, agent, &view.rules.light_actions[goal.index()])
        }
        (None, None) => false,
    };
    waiting.retain(|&mut id| mind.agenda.entry(id).is_some_and(could_fit));
    for Contender { id, weighed, .. } in rank(town, agent, &waiting) {
        let had_begun = town.minds.entry(id).is_some_and(Entry::has_begun);
        if town.minds.execution(id).is_none() || recheck(town, id).is_some() {
            perform(town, Operation::Withdraw(id));
            let is_planned = plan_tentatively(town, id, weighed);
            let Some(entry) = town.minds.entry_mut(id) else { continue };
            entry.cannot_fill = !is_planned;
            if let Some(execution) = &mut entry.execution {
                execution.is_tentative = !had_begun;
            }
        }
        let turn = beneath(weighed.value);
        if town.minds.entry(id).is_some_and(|entry| !entry.cannot_fill)
            && parts_for_next_action(&town.view(), id, turn).is_some()
            && !is_put_off(town, id, weighed)
            // What the policy has just had the agent do may have voided the tentative plan.
            && (town.minds.execution(id).is_some() || plan_tentatively(town, id, weighed))
        {
            give_turn(town, id, turn.value, had_begun);
            return Progress::ThinkAgain;
        }
    }
    Progress::Settled
}

/// False if there is no plan.
fn plan_tentatively(town: &mut Town, id: EntryId, weighed: Weighed) -> bool {
    matches!(plan_entry(town, id, weighed.venue, None, true), Some(Ok(())))
}
