//! Keeps the best of a backlog at hand, and weighs again only what may have changed.

use super::choosing::appraise;
use super::goals::lapse;
use crate::base::Time;
use crate::model::*;
use crate::sim::acting::Progress;
use crate::sim::deliberation::{self, Changes, SECOND_THOUGHTS, check_lapse};
use crate::sim::mind::{Agenda, Backlog, Entry, EntryId, Filing, MOST_AT_HAND};
use crate::sim::town::Town;
use crate::sim::tracing::{Bound, Thought};
use crate::sim::world::Topic;

/// The best this many entries are at hand, of each of the best this many goals.
const FEW: usize = 4;
/// A sweep comes after one choice for this many entries.
const ENTRIES_PER_CHOICE: usize = 32;

fn agenda_of(town: &mut Town, agent: EntityId) -> Option<&mut Agenda> {
    town.minds.get_mut(agent).map(|mind| &mut mind.agenda)
}

fn backlog_of(town: &mut Town, agent: EntityId) -> Option<&mut Backlog> {
    agenda_of(town, agent)?.backlog_mut()
}

/// Out of doors, what an agent is looking out for can come into view with no news at all.
pub fn begin_turn(town: &mut Town, agent: EntityId) {
    if let Some(mind) = town.minds.get_mut(agent)
        && mind.agenda.backlog().is_some()
        && !mind.attention.lookout().is_empty()
        && town.world.holder(agent) == Some(town.scenario.outdoors)
    {
        mind.agenda.upset();
    }
}

/// Ends the rests that are over, and says what has changed for an agent with a backlog.
/// `deeds_seen` is how many of the changes that it has made in this turn it has already taken in.
pub fn take_in_changes(town: &mut Town, agent: EntityId, deeds_seen: &mut usize) -> Changes {
    let (mut changes, pending) = (Changes::default(), town.world.news());
    let deeds = pending.get(std::mem::replace(deeds_seen, pending.len())..).unwrap_or(pending);
    let Some(mind) = town.minds.get_mut(agent) else { return changes };
    let has_backlog = mind.agenda.backlog().is_some();
    mind.agenda.rests.forget_past(town.now, |things| {
        changes
            .targets
            .extend(things.iter().filter(|_| has_backlog).filter_map(|thing| thing.entity()));
    });
    let Some(backlog) = mind.agenda.backlog_mut() else { return changes };

    let holder = town.world.holder(agent);
    let has_moved = std::mem::replace(&mut backlog.holder, holder) != holder;
    backlog.has_moved |= has_moved;
    changes.is_upset = std::mem::take(&mut backlog.is_upset) || has_moved;
    let (inputs, news) = (&town.rules.goal_inputs, std::mem::take(&mut backlog.news));
    let news = news.into_iter().map(|topic| (topic, false));
    for (topic, is_deed) in news.chain(deeds.iter().map(|&topic| (topic, true))) {
        let subject = match topic {
            Topic::Attribute(thing, attribute) => {
                changes.is_upset |= inputs.reorders[attribute.index()];
                if thing == agent {
                    backlog.review_times.note_set(attribute);
                }
                Some(thing)
            }
            Topic::Relation(_, thing) => thing,
            Topic::Removal(thing) => Some(thing),
            Topic::Claim(_) => Some(agent),
            Topic::Referrers(..)
            | Topic::Affordance(_)
            | Topic::Kind(_)
            | Topic::AttributeInView(..)
            | Topic::Moves(_)
            | Topic::Passes(..) => None,
        };
        match subject {
            Some(thing) if thing == agent => {}
            Some(thing) if inputs.is_target[thing.kind().index()] => changes.targets.push(thing),
            Some(_) | None => changes.is_upset |= !is_deed,
        }
    }
    changes.targets.sort_unstable();
    changes.targets.dedup();
    let goals = &town.rules.spontaneous[agent.kind().index()];
    if goals.len() > MOST_AT_HAND {
        backlog.review_times.advance(goals.iter().map(|goal| goal.goal), town.now);
    }
    changes
}

/// Brings the best of an agent's backlog to hand. It thinks again if some have turned out to be
/// of no use, since others may have to be found.
pub fn sort_out(town: &mut Town, agent: EntityId, changes: &Changes) -> Progress {
    let now = town.now;
    let Some(agenda) = agenda_of(town, agent) else { return Progress::Settled };
    let (count, is_choosing) = (agenda.entry_count(), agenda.leader().is_none());
    let waits = |entry: &&Entry| entry.can_be_put_by() && entry.is_eligible(now);
    let waiting = agenda.backlog().map_or(0, |_| agenda.entries().iter().filter(waits).count());
    let has_failed = agenda.backlog().is_some()
        && agenda.entries().iter().any(|entry| entry.can_be_put_by() && !entry.is_eligible(now));
    let Some(backlog) = agenda.backlog_mut() else { return Progress::Settled };
    if count <= MOST_AT_HAND / 2 && backlog.surveys.is_empty() {
        changes.targets.iter().for_each(|&thing| backlog.reconsider_target(thing, now));
        agenda.close_backlog(now);
        return Progress::ThinkAgain;
    }
    let has_nothing_ready = waiting == 0 && !backlog.has_any_ready();
    reconsider(town, agent, changes, is_choosing, has_nothing_ready);
    let Some(backlog) = backlog_of(town, agent) else { return Progress::Settled };
    let has_changed = !backlog.due_for_weighing(now).is_empty();
    let is_short = waiting < FEW - 1 && backlog.has_any_ready();
    let mut have_any_gone = false;
    if is_choosing || has_changed || has_failed || is_short {
        agenda_of(town, agent).into_iter().for_each(|agenda| agenda.put_by_idle_goals(now));
        let due = backlog_of(town, agent).map(|backlog| backlog.due_for_weighing(now));
        for id in due.unwrap_or_default() {
            have_any_gone |= drops_out_of_filing(town, id, count);
        }
        have_any_gone |= bring_best_to_hand(town, agent);
    }
    if let Some(mind) = town.minds.get_mut(agent)
        && let Some(wake) = mind.agenda.backlog().map(Backlog::next_wake)
    {
        mind.attention.think_by(wake);
    }
    Progress::settled_if(!have_any_gone)
}

/// Marks the entries whose worth may have changed, or that may no longer be stuck.
fn reconsider(
    town: &mut Town,
    agent: EntityId,
    changes: &Changes,
    is_choosing: bool,
    has_nothing_ready: bool,
) {
    let (model, now, is_scripted) = (&*town.model, town.now, town.policy.values_goals());
    let Some(backlog) = town.minds.get_mut(agent).and_then(|mind| mind.agenda.backlog_mut()) else {
        return;
    };
    changes.targets.iter().for_each(|&thing| backlog.reconsider_target(thing, now));
    backlog.choices_since_sweep = backlog.choices_since_sweep.saturating_add(is_choosing.into());
    let sweeps = backlog.choices_since_sweep as usize > backlog.len() / ENTRIES_PER_CHOICE;
    let retries = backlog.may_retry && has_nothing_ready;
    if !(sweeps || retries || changes.is_upset) {
        return;
    }
    let remeasures = sweeps && std::mem::take(&mut backlog.has_moved);
    let is_doubtful = |goal: &Goal| {
        let priority = goal.priority.as_ref();
        is_scripted
            || priority
                .is_some_and(|sum| sum.contains(&mut |part| part.op.input() != OpInput::Nothing))
            || (remeasures && goal.has_targets())
    };
    backlog.reconsider(now, |entry| entry.goal().is_some_and(|goal| is_doubtful(&model[goal])));
    if sweeps {
        backlog.choices_since_sweep = 0;
    }
    let looks = backlog.len();
    town.count_looks(looks);
}

/// Lets an entry go if it has lapsed. True if it did.
fn lapses(town: &mut Town, id: EntryId) -> bool {
    let Some((true, glimpses)) = town.deliberate_on(id, check_lapse) else { return false };
    town.senses().learn(id.agent, &glimpses);
    if let Some(mind) = town.minds.get_mut(id.agent) {
        mind.attention.think_by(town.now + SECOND_THOUGHTS);
    }
    lapse(town, id);
    true
}

/// Weighs and files an entry, one of `count`. True if it has lapsed, or has to be left for later.
fn drops_out_of_filing(town: &mut Town, id: EntryId, count: usize) -> bool {
    if lapses(town, id) {
        return true;
    }
    let goal = town.minds.entry(id).and_then(Entry::goal);
    if goal.is_some_and(|goal| town.model[goal].deadline.is_some()) {
        agenda_of(town, id.agent).into_iter().for_each(|agenda| agenda.bring_to_hand(id));
        return false;
    }
    let was_eligible = town.minds.entry(id).is_some_and(|entry| entry.is_eligible(town.now));
    let contender = was_eligible.then(|| appraise(town, id)).flatten();
    town.trace(|tracer| tracer.note(id, Thought::Bounded(Bound::Backlog(count))));
    let Some((mind, entry)) = town.minds.with_entry(id) else { return true };
    let filing = contender.and_then(|ready| deliberation::filing(&town.view(), mind, entry, ready));
    let paused = Filing { rank: None, expires: Time::NEVER, wakes: entry.not_before };
    if let Some(backlog) = backlog_of(town, id.agent) {
        backlog.file(id, filing.unwrap_or(paused));
    }
    was_eligible && contender.is_none()
}

/// True if any of the best turned out to have lapsed.
fn bring_best_to_hand(town: &mut Town, agent: EntityId) -> bool {
    let mut have_any_lapsed = false;
    loop {
        let mut best = backlog_of(town, agent).map(|backlog| backlog.best(FEW)).unwrap_or_default();
        let count = best.len();
        best.retain(|&id| !lapses(town, id));
        if best.len() == count {
            if let Some(agenda) = agenda_of(town, agent) {
                best.into_iter().for_each(|id| agenda.bring_to_hand(id));
            }
            return have_any_lapsed;
        }
        have_any_lapsed = true;
    }
}
