//! All that follows when an action ends, fails or is broken off, or when a mishap strikes.
//!
//! One such thing leads to another: an effect removes an agent, which ends a request, which breaks
//! off an action. So no handler calls another back. Each says what must follow, as [`Operation`]s,
//! and [`perform`] works through those depth first.

mod attempts;
mod changes;
mod creations;
mod debts;
mod dulling;
mod elapsed;
mod ending;
mod lying;
mod mishaps;
mod norms;
mod occasions;
mod occurring;
mod operation;
mod planning;
mod releasing;
mod remembering;
mod requests;
mod retelling;
mod searching;
mod seating;
mod setbacks;
mod throwing;
mod verifying;

pub use attempts::{judge_answer, note_players_manner};
pub use debts::{due_on_arrival, note_kept, note_state_kept, settle_states};
pub use dulling::{update_senses, woken_by};
pub use elapsed::resolve_after;
pub use mishaps::{schedule_first_mishaps, schedule_mishap, schedule_mishaps_of, takes_its_chance};
pub use occasions::publish_occasion;
pub use occurring::find_witnesses;
pub use operation::{BoundAction, BoundNorm, Deed, Doers, Operation, Repair, Setback};
pub use planning::{complain, plan_entry};
pub use releasing::{advance, break_off};
pub use searching::plan_or_search;
pub use seating::{crowded_host, last_claimed, settle_spot};
pub use setbacks::TOLERANCE;
pub use verifying::{Stage, verify};

use operation::Pending;

use crate::base::{Dice, Millis};
use crate::logic::Update;
use crate::model::{Claiming, DeedName, EntityId, Value};
use crate::sim::town::Town;

/// Carries out an operation, and all that follows from it.
pub fn perform(town: &mut Town, operation: Operation) {
    perform_late(town, operation, 0);
}

/// The same, but any occasion that this opens began `lateness` ago.
pub fn perform_late(town: &mut Town, operation: Operation, lateness: Millis) {
    let mut pending = Pending::new(lateness);
    handle(town, operation, &mut pending);
    work_through(town, &mut pending);
}

/// Commits updates that are no action's, and sees to all that follows. Gives what they have made.
pub fn apply(town: &mut Town, updates: &[Update], dice: Dice, cause: u64) -> Vec<EntityId> {
    let (mut pending, created) = (Pending::new(0), changes::commit(town, updates, dice, None));
    changes::follow_up(town, updates, &created, cause, &mut pending);
    work_through(town, &mut pending);
    created
}

/// An agent tells another of a deed, outside any action.
pub fn tell_aside(
    town: &mut Town,
    [teller, listener]: [EntityId; 2],
    deed: (DeedName, &[Option<Value>]),
    claiming: Claiming,
    cause: Option<u64>,
) {
    if town.senses().can_address(teller, listener) {
        tell_of_deed(town, Some(teller), listener, deed, claiming, cause);
    }
}

/// An agent passes on what it believes of a fact, or claims some value for it, outside any action.
pub fn tell_fact_aside(
    town: &mut Town,
    [teller, listener]: [EntityId; 2],
    (fact, claimed): (crate::logic::Fact, Option<Value>),
    cause: Option<u64>,
) {
    let (lie, mut pending) =
        (town.senses().tell_aside(teller, listener, fact, claimed, cause), Pending::new(0));
    lying::judge(town, lie, &mut pending);
    work_through(town, &mut pending);
}

/// An agent finds out each lie that what it has now seen gives away.
#[inline]
pub fn look_for_lies(town: &mut Town, agent: EntityId) {
    let intrigue = town.minds.get(agent).and_then(|mind| mind.intrigue.as_ref());
    if intrigue.is_some_and(|intrigue| !intrigue.deceptions().is_empty()) {
        perform(town, Operation::FindOutLies(agent));
    }
}

/// With no teller, the listener finds out for itself.
pub fn tell_of_deed(
    town: &mut Town,
    teller: Option<EntityId>,
    listener: EntityId,
    deed: (DeedName, &[Option<Value>]),
    claiming: Claiming,
    cause: Option<u64>,
) {
    let (mut pending, next) = (Pending::new(0), town.chronicle.last_id() + 1);
    for account in retelling::claimed(town, teller, &[listener], deed, claiming, next) {
        retelling::tell(
            town,
            retelling::Exchange { teller, listener, cause, is_quoted: teller.is_some() },
            &account,
            &mut pending,
        );
        let is_lying = |&teller: &EntityId| {
            claiming == Claiming::Done && retelling::is_made_up(town, teller, &account)
        };
        if let Some(liar) = teller.filter(is_lying) {
            let lie = crate::logic::Lie::Deed(account.deed.name, account.deed.args.clone());
            let lie = town.senses().record_lie([liar, listener], lie, cause, true);
            lying::judge(town, [lie], &mut pending);
        }
    }
    work_through(town, &mut pending);
}

fn work_through(town: &mut Town, pending: &mut Pending) {
    while let Some(operation) = pending.take_next() {
        handle(town, operation, pending);
    }
}

fn handle(town: &mut Town, operation: Operation, pending: &mut Pending) {
    use Operation::*;
    match operation {
        Finish(entry) => ending::finish(town, entry, pending),
        Complete(deed) => ending::complete(town, *deed, pending),
        CutShort { entry, cause } => ending::cut_short(town, entry, cause, pending),
        Suspend { entry, cause } => ending::suspend(town, entry, cause, pending),
        GiveUp { entry, cause } => ending::give_up(entry, cause, pending),
        Drop { entry, cause } => ending::drop_entry(town, entry, cause),
        Wake(agent) => town.wake(agent),
        FindOutLies(agent) => lying::find_out(town, agent, pending),
        Rouse { agent, cause } => dulling::rouse(town, agent, cause, pending),

        FailForEveryone(request, setback) => {
            setbacks::fail_for_everyone(town, request, setback, pending)
        }
        FailForOwner(setback) => setbacks::fail_for_owner(town, setback, pending),
        FailNextStep(setback) => setbacks::fail_next_step(town, setback, pending),
        RepairOrShelve { entry, failed, cause } => {
            setbacks::repair_or_shelve(town, entry, failed, cause, pending)
        }
        Replan(repair) => setbacks::replan(town, repair, pending),
        Shelve { entry, venue } => setbacks::shelve(town, entry, venue, pending),
        GetStuck(stuck) => setbacks::get_stuck(town, *stuck, pending),
        LoseTurn(entry) => setbacks::lose_turn(town, entry),

        Withdraw(entry) => requests::withdraw(town, entry, pending),
        Refuse { entry, reason } => requests::refuse(town, entry, reason, pending),
        CloseRequest(request) => requests::close(town, request, pending),
        Dismiss { entry, request } => requests::dismiss(town, entry, request, pending),

        TellWitnesses(occurrence) => occurring::tell_witnesses(town, occurrence, pending),
        TriggerFollowers(occurrence) => occurring::trigger_followers(town, occurrence, pending),
        AdvanceOwner(occurrence) => {
            occurring::advance_owner(town, &occurrence, pending);
            requests::serve_parties(town, &occurrence, pending);
        }
        Advance { entry, outcome } => advance(town, entry, outcome, &[]),

        DrawMishap(mishap) => {
            town.trace(|tracer| tracer.note_draw(mishap.action, &mishap.args));
            mishaps::draw(town, *mishap, pending)
        }
        TryChance(attempt) => {
            town.trace(|tracer| {
                tracer.note_chances(attempt.action, &attempt.args, |position, _| {
                    position == attempt.position
                })
            });
            mishaps::try_chance(town, *attempt, pending)
        }
        Strike { mishap, replaces } => occurring::strike(town, *mishap, replaces, pending),
        EndMishap => pending.leave_mishap(),

        StopWalks { agent, cause } => changes::stop(town, agent, true, cause, pending),
        StopActions { agent, cause } => changes::stop(town, agent, false, cause, pending),
        AlertEveryone => town.senses().alert_everyone(),
        AfterRemoval { thing, cause } => changes::after_removal(town, thing, cause, pending),
        FailForGoneThing { entry, gone, cause } => {
            changes::fail_for_gone_thing(town, entry, gone, cause, pending)
        }
        GiveShare { entry, cause } => {
            if let Some(activity) = town.minds.running(entry).cloned() {
                elapsed::give_share(town, &activity, cause);
            }
        }
        RemoveMind(agent) => {
            town.minds.remove(agent);
            seating::give_up_spot(town, agent);
        }
        AfterCreation(thing) => changes::after_creation(town, thing),

        JudgeAttempt(attempt) => attempts::judge_attempt(town, *attempt, pending),
        Owe(binding) => debts::owe(town, *binding),
        Breach(binding) => norms::breach(town, *binding, pending),
        Offend { witness, breach } => norms::offend(town, witness, *breach, pending),
    }
}
