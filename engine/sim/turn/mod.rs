//! An agent's turn: it finishes what is due, reacts, and goes over its agenda until that settles.
//! Each part asks `deliberation` what to do, and commits the answer.

mod backlog;
mod choosing;
mod deadlines;
mod goals;
mod musing;
mod persisting;
mod reacting;
mod sleeping;

pub use choosing::weigh;
pub use musing::{let_everyone_muse, next_musing};

use std::cmp::Reverse;

use smallvec::SmallVec;

use crate::base::{DAY, Problem};
use crate::model::{EntityId, Signature};
use crate::sim::acting::{self, Progress, attend_to, proceed, validate};
use crate::sim::mind::{Activity, Entry, EntryId, Turn};
use crate::sim::outcomes::look_for_lies;
use crate::sim::parts::{Record, RecordKind};
use crate::sim::town::Town;

/// More rounds than this for one agent in one instant can only be a loop.
const MOST_ROUNDS: u32 = 2_000;
const ROUNDS_OF_GRACE: u32 = 16;

pub fn take_turn(town: &mut Town, agent: EntityId) {
    let now = town.now;
    // An action that ends in this very millisecond ends, whatever else the millisecond brings.
    let is_due =
        |entry: &Entry| entry.activity.as_ref().is_some_and(|activity| activity.due() <= now);
    for id in town.minds.select(agent, is_due) {
        attend_to(town, id);
    }
    look_for_lies(town, agent);
    reacting::react(town, agent);
    if town.minds.get(agent).is_none_or(|mind| now < mind.attention.next_thought()) {
        return;
    }
    town.senses().look_about(agent);
    backlog::begin_turn(town, agent);
    let deeds_seen = &mut 0;
    while go_over_agenda(town, agent, deeds_seen) == Progress::ThinkAgain {}
    look_for_lies(town, agent);
}

fn go_over_agenda(town: &mut Town, agent: EntityId, deeds_seen: &mut usize) -> Progress {
    let Some(mind) = town.minds.get_mut(agent) else { return Progress::Settled };
    mind.agenda.begin_round(town.now);
    let is_agents_deed =
        |record: &Record| record.agent == Some(agent) && matches!(record.kind, RecordKind::Done(_));
    // The loop can be named best just after the agent has acted.
    if mind.agenda.rounds() > MOST_ROUNDS
        && (mind.agenda.rounds() > MOST_ROUNDS + ROUNDS_OF_GRACE
            || town.chronicle.untaken().iter().any(is_agents_deed))
    {
        halt_endless_turn(town, agent);
        return Progress::Settled;
    }
    if town.problems.is_halted() {
        return Progress::Settled;
    }
    mind.attention.begin_thought();
    acting::keep_to_speed(town, agent);
    acting::keep_company(town, agent);
    let Some(mind) = town.minds.get_mut(agent) else { return Progress::Settled };
    // Checking a plan renews its watches, which would lapse during a very long action.
    let is_long = |activity: &Activity| activity.began + DAY <= town.now;
    if mind.attention.take_news() || mind.agenda.activities().any(is_long) {
        validate(town, agent);
    }
    persisting::stop_what_is_needless(town, agent);
    goals::conclude(town, agent);
    reacting::answer_requests(town, agent);
    let changes = backlog::take_in_changes(town, agent, deeds_seen);
    let goals::ToCome { next_review, dormant } = goals::review(town, agent, &changes);
    if backlog::sort_out(town, agent, &changes) == Progress::ThinkAgain {
        return Progress::ThinkAgain;
    }
    deadlines::review(town, agent);

    let entries = |town: &Town| town.minds.get(agent).map_or(0, |mind| mind.agenda.entry_count());
    let before = entries(town);
    let choosing::Contest::Decided(overtaken) = choosing::choose_leader(town, agent) else {
        return Progress::ThinkAgain;
    };
    // The policy may have put something else forward, which has yet to be weighed.
    if entries(town) > before
        || move_entries_on(town, agent) == Progress::ThinkAgain
        || choosing::fill_a_gap(town, agent) == Progress::ThinkAgain
        || acting::give_up_halted_walk(town, agent) == Progress::ThinkAgain
    {
        return Progress::ThinkAgain;
    }
    acting::keep_company(town, agent);
    let due = deadlines::next_review(town, agent).min(persisting::keep_vigil(town, agent));
    sleeping::set_next_thought(town, agent, next_review.min(overtaken).min(due), &dormant);
    Progress::Settled
}

/// Moves on each entry that has its turn, highest first.
fn move_entries_on(town: &mut Town, agent: EntityId) -> Progress {
    let mut engaged: SmallVec<[(Turn, EntryId); 2]> = SmallVec::new();
    for entry in town.minds.get(agent).map_or(&[][..], |mind| mind.agenda.entries()) {
        if let Some(turn) = entry.turn {
            engaged.push((turn, entry.id));
        }
    }
    engaged.sort_unstable_by_key(|&(turn, _)| Reverse(turn));
    let is_idle = |entry: &Entry| entry.turn.is_some() && entry.running().is_none();
    for &(_, id) in &engaged {
        if town.minds.entry(id).is_some_and(is_idle) && proceed(town, id) == Progress::ThinkAgain {
            return Progress::ThinkAgain;
        }
    }
    Progress::Settled
}

#[cold]
fn halt_endless_turn(town: &mut Town, agent: EntityId) {
    let model = &*town.model;
    let recent = town.chronicle.untaken().iter().rev().take(64);
    let recent = recent.filter(|record| record.agent == Some(agent));
    let entries = town.minds.get(agent).into_iter().flat_map(|mind| mind.agenda.entries());
    let mut cycle: Vec<&Signature> = recent
        .filter_map(|record| record.kind.signature(model))
        .chain(entries.map(|entry| entry.signature(model)))
        .collect();
    cycle.sort_by_key(|rule| rule.span);
    cycle.dedup_by_key(|rule| rule.span);
    let names: Vec<String> = cycle.iter().map(|rule| format!("`{}`", rule.name)).collect();
    let who = town.scenario.roster.id(model, agent);
    let message =
        format!("at {}, {who} goes round {} without time passing", town.now, names.join(", "));
    let hint = "give an action a `takes`, or a goal an `again after`";
    let span = cycle.first().map(|rule| rule.span);
    town.problems.halt(Problem { span, ..Problem::unplaced(message, hint) });
}
