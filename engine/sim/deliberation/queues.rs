//! Who an agent can see to be ahead of it at a venue or a target, and what that costs.

use smallvec::SmallVec;

use super::View;
use crate::logic::{Facts, GO_ON};
use crate::model::*;
use crate::sim::mind::{Entry, EntryId};

/// Each person ahead counts as a walk of this many millimetres, which takes about five minutes.
const WALK_PER_PERSON: i64 = 400_000;

type People = SmallVec<[EntityId; 4]>;

/// Whether an action would keep others from a thing, or leave them nothing to do there.
fn ties_up(model: &Model, id: ActionId, args: &[Value], thing: EntityId) -> bool {
    let action = &model[id];
    let Some(slot) = args.iter().position(|&arg| arg == thing.into()) else { return false };
    let is_thing = |expr: &Expr| expr.slot() == Some(slot);
    // As in `needs no other: Person where other.home is house`.
    let needs_it_free = || {
        let surveys = |part: &Expr| matches!(part.op, Op::Gather(..)) && part.mentions(slot);
        action.needs.iter().any(|need| need.condition.contains(&mut |part| surveys(part)))
    };
    let takes = |effect: &Effect| match &effect.change {
        Change::Set { subject, value, .. } => {
            is_thing(subject) || (is_thing(value) && needs_it_free())
        }
        Change::Relate { args, .. } => args.iter().any(is_thing) && needs_it_free(),
        Change::Afford { subject, .. } | Change::Remove(subject) => is_thing(subject),
        Change::Tie { .. } | Change::Add { .. } | Change::Create { .. } => false,
    };
    action.roles.iter().any(|role| role.slot == slot)
        || action.occupies.iter().any(is_thing)
        || action.effects.iter().any(takes)
}

/// Whether a step to come would keep others from a thing.
pub fn will_tie_up(model: &Model, entry: &Entry, thing: EntityId) -> bool {
    entry.actions_to_come().any(|(action, args)| ties_up(model, action, args, thing))
}

/// The others who are busy with a thing or waiting for it, as far as the agent can see.
/// `counts_walkers` adds those whom it sees on their way there.
pub(super) fn people_ahead(
    view: &View,
    (entry, goal): (&Entry, GoalId),
    thing: EntityId,
    counts_walkers: bool,
) -> usize {
    let (agent, mut people) = (entry.id.agent, People::new());
    let sees = |other| view.present().sees(agent, other);
    let is_in_sight = sees(thing);
    let is_walking = |id: EntryId| view.minds.running(id).is_some_and(|activity| activity.moves);
    for taker in view.reservations.takers(view.minds, goal, thing.into()) {
        if (counts_walkers || !is_walking(taker)) && (is_in_sight || sees(taker.agent)) {
            people.push(taker.agent);
        }
    }
    if is_in_sight {
        add_users(view, thing, &mut people);
    }
    view.faults.count_looks(people.len());
    people.retain(|&mut person| person != agent && person != thing);
    people.sort_unstable();
    people.dedup();
    let was_taken = !is_in_sight && entry.shuns_until(thing, view.now).is_some();
    people.len().max(was_taken.into())
}

/// Whoever is using a thing, has asked something of it, or stands waiting in it.
fn add_users(view: &View, thing: EntityId, people: &mut People) {
    for (owner, _) in view.claims.all_on(thing) {
        let activity = view.minds.running(owner);
        if activity.is_some_and(|doing| ties_up(view.model, doing.action, &doing.args, thing)) {
            people.push(view.requests.owner(owner, activity.and_then(|doing| doing.request)).agent);
        }
    }
    for entry in view.minds.get(thing).into_iter().flat_map(|mind| mind.agenda.entries()) {
        people.extend(view.request_behind(entry.id).map(|(_, request, _)| request.asker.agent));
    }
    if view.model.is_place(thing) {
        let (holder, agents) = (view.model.core.holder, view.model.family(view.model.core.agent));
        let _ = view.world.each_referrer(holder, thing, agents, &mut |person| {
            view.faults.count_looks(1);
            let leader = view.minds.leader(person).filter(|leader| leader.goal().is_some());
            let is_waiting =
                |leader: &Entry| leader.activity.is_some() && leader.running().is_none();
            people.extend(leader.is_some_and(is_waiting).then_some(person));
            GO_ON
        });
    }
}

/// In millimetres of walking.
pub(super) fn cost_of_waiting(people_ahead: usize) -> i64 {
    people_ahead as i64 * WALK_PER_PERSON
}
