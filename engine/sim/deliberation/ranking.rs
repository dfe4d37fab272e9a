//! The order in which waiting entries get their turn, and what it takes to oust the leader.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::queues::{cost_of_waiting, people_ahead};
use super::{View, Weighed, overtakes};
use crate::base::{MINUTE, Millis, Number, Time};
use crate::logic::Evaluator;
use crate::model::*;
use crate::sim::mind::{Entry, EntryId, Filing, Mind, Precedence, Rank};

/// A waiting entry gains a point in this time, up to a limit. That decides between waiting
/// entries, and never interrupts a running one.
pub const AGEING: Millis = 10 * MINUTE;
pub const MOST_AGEING: i64 = 20;
/// One target of a goal is clearly better than another by a quarter of its worth, or by this.
const WIDEST_MARGIN: Number = Number::whole(10);
/// A target whose whereabouts are unknown seems this many millimetres away.
const UNKNOWN_DISTANCE: i64 = 1_000_000_000;
/// With this many who could have the same goal, a target may seem up to twice as far as it is.
const MANY_RIVALS: usize = 20;

#[derive(Clone, Copy)]
pub struct Contender {
    pub id: EntryId,
    pub weighed: Weighed,
    /// Its value, with what it has gained by waiting.
    pub aged: Number,
    /// Its value rests on something in view.
    pub is_watched: bool,
}

fn margin(worth: Number) -> Number {
    Number(worth.0 / 4).min(WIDEST_MARGIN)
}

/// What another target of a goal must be worth more than, to be clearly better than this.
pub fn clear_of(worth: Number) -> Number {
    worth.plus(margin(worth)).unwrap_or(Number::MAX)
}

fn points_for_waiting(since: Time, now: Time) -> Number {
    Number::whole(((now - since) / AGEING).clamp(0, MOST_AGEING))
}

impl Contender {
    pub fn new(entry: &Entry, weighed: Weighed, is_watched: bool, now: Time) -> Self {
        let aged = weighed.value.plus(points_for_waiting(entry.since, now));
        Self { id: entry.id, weighed, aged: aged.unwrap_or(Number::MAX), is_watched }
    }
}

pub(super) fn lot(view: &View, goal: GoalId, args: &[Value], agent: EntityId) -> u64 {
    view.truth().tie_break_rule(agent, &view.model[goal].signature.name, &args[1..])
}

/// How far off a goal's first target seems, in millimetres. Where many could have the same goal,
/// each judges that a little differently, or they would all make for the same few things.
pub(super) fn seeming_distance(
    view: &View,
    beliefs: Evaluator,
    goal: GoalId,
    args: &[Value],
) -> i64 {
    let thing = |slot: Slot| args.get(slot)?.entity();
    let Some((agent, target)) = thing(0).zip(thing(1)) else { return 0 };
    let metres = beliefs.walking_distance(agent, target);
    let distance = metres.map_or(UNKNOWN_DISTANCE, Number::thousandths);
    if distance == 0 {
        return 0;
    }
    let holders = view.scenario.world.entities(view.model[goal].signature.parameters[0].kind);
    let rivals = holders.skip(1).take(MANY_RIVALS).count() as i64;
    distance + distance * (view.taste(agent, target) - 100) * rivals / (100 * MANY_RIVALS as i64)
}

fn precedence(
    view: &View,
    mind: &Mind,
    (entry, goal): (&Entry, GoalId),
    worth: Number,
) -> Precedence {
    let ahead = entry.targets().map(|target| people_ahead(view, (entry, goal), target, true)).sum();
    // One that was stuck goes to the back of the line when it may be tried again.
    let since = if entry.is_stuck { entry.not_before } else { entry.since };
    let points = match (entry.has_begun(), ahead) {
        (true, 0) => margin(worth),
        (false, 0) => points_for_waiting(since, view.now).min(margin(worth)),
        (_, _) => Number::ZERO,
    };
    Precedence {
        merit: Reverse(worth.plus(points).unwrap_or(Number::MAX)),
        has_begun: Reverse(entry.has_begun() && ahead == 0),
        effort: seeming_distance(view, view.beliefs(mind).evaluator(), goal, &entry.args)
            + cost_of_waiting(ahead),
        since,
        lot: lot(view, goal, &entry.args, mind.agent),
    }
}

/// How an entry that is put by ranks, and for how long that can be trusted.
pub fn filing(view: &View, mind: &Mind, entry: &Entry, contender: Contender) -> Option<Filing> {
    let Contender { weighed, aged, .. } = contender;
    let precedence = precedence(view, mind, (entry, entry.goal()?), weighed.value);
    let next_point = |since: Time| {
        let points = (view.now - since) / AGEING;
        if points < MOST_AGEING { since + (points + 1) * AGEING } else { Time::NEVER }
    };
    let risen = weighed.value.plus(Number(margin(weighed.value).0 / 2).max(Number::ONE));
    let wakes = risen.and_then(|risen| overtakes(view, mind, entry, weighed, (None, risen)));
    Some(Filing {
        rank: Some(Rank { precedence, aged }),
        expires: next_point(entry.since).min(next_point(precedence.since)),
        wakes: wakes.unwrap_or(Time::NEVER),
    })
}

/// Best first. The entries of one goal then share its places out by their precedence.
pub fn put_in_order(view: &View, mind: &Mind, contenders: &mut [Contender]) {
    if contenders.len() < 2 {
        return;
    }
    let entry_of = |contender: &Contender| mind.agenda.entry(contender.id);
    // Requests of equal worth form a line.
    let among_equals = |contender: &Contender| {
        let entry = entry_of(contender)?;
        let lot = entry.goal().map(|goal| lot(view, goal, &entry.args, mind.agent));
        Some((Reverse(entry.has_begun()), lot.map(|lot| (entry.since, lot)), entry.id.serial))
    };
    contenders.sort_unstable_by(|a, b| {
        b.aged.cmp(&a.aged).then_with(|| among_equals(a).cmp(&among_equals(b)))
    });
    let with_targets = |(place, contender): (usize, &Contender)| {
        let goal = entry_of(contender)?.goal().filter(|&goal| view.model[goal].has_targets())?;
        Some((goal, place, *contender))
    };
    let mut places: Vec<_> = contenders.iter().enumerate().filter_map(with_targets).collect();
    places.sort_unstable_by_key(|&(goal, place, _)| (goal, place));
    for group in places.chunk_by(|a, b| a.0 == b.0).filter(|group| group.len() > 1) {
        let mut in_order = group.to_vec();
        in_order.sort_by_cached_key(|(goal, _, contender)| {
            let entry = entry_of(contender)?;
            Some(precedence(view, mind, (entry, *goal), contender.weighed.value))
        });
        for (&(_, place, holder), (_, _, next)) in group.iter().zip(in_order) {
            contenders[place] = Contender { aged: holder.aged.max(next.weighed.value), ..next };
        }
    }
}

/// A leader that has come to its target, and another of its goal that is now less trouble.
pub struct Detour {
    /// The leader's targets at which others are ahead of it.
    pub taken: SmallVec<[EntityId; 2]>,
    pub instead: EntryId,
}

/// Only once for each target, so that nobody goes to and fro between two queues.
pub fn detour(view: &View, mind: &Mind, leader: &Entry) -> Option<Detour> {
    let goal = leader.goal().filter(|&goal| view.model[goal].has_targets())?;
    let execution = leader.execution.as_ref().filter(|_| leader.activity.is_none())?;
    if execution.next == 0 || execution.asking.is_some() || execution.has_progress(view.model) {
        return None;
    }
    let is_taken = |&target: &EntityId| {
        leader.shuns_until(target, view.now).is_none()
            && super::will_tie_up(view.model, leader, target)
            && people_ahead(view, (leader, goal), target, false) > 0
    };
    let taken: SmallVec<_> = leader.targets().filter(is_taken).collect();
    if taken.is_empty() {
        return None;
    }
    let effort = |entry: &Entry| precedence(view, mind, (entry, goal), entry.worth).effort;
    let here = effort(leader);
    let mut others = mind.agenda.entries().iter().filter(|other| {
        other.goal() == Some(goal) && other.is_eligible(view.now) && !other.is_stuck
    });
    let instead = others.find(|other| other.worth >= leader.worth && effort(other) < here)?;
    Some(Detour { taken, instead: instead.id })
}
