//! What an entry is worth, at which venue, and whether to act on it now.

use smallvec::SmallVec;

use super::View;
use super::queues::{cost_of_waiting, people_ahead};
use super::reads::Read;
use super::thinker::{Deliberated, Scratch, Thinker, deliberate};
use super::timing::{Opening, opening};
use crate::base::{DAY, Hours, MINUTE, Millis, Number, Time};
use crate::logic::{Bindings, GO_ON, STOP, Source};
use crate::model::*;
use crate::sim::mind::{Entry, Execution, Glimpse, GlimpseLog, Mind};
use crate::sim::policy::{Intent, PolicyScratch, Prospect, Remark};

pub const DEFAULT_PRIORITY: Number = Goal::USUAL_PRIORITY;
/// A goal that has lapsed, or that a policy drops or finds worthless, is looked at again after this long.
pub const SECOND_THOUGHTS: Millis = 30 * MINUTE;
/// A venue that others have claimed is looked at again after this long.
const CLAIM_CHECK: Millis = 5 * MINUTE;
/// How many venues are weighed for a goal, unless the rest could be worth more.
const SHORTLIST: usize = 4;
/// A script that finds this many venues worthless, with no look at any, is taken to mean them all.
const ALL_ALIKE: usize = 256;
/// After passing over this many venues, it is worth asking whether any is open at all.
const FRUITLESS_LOOKS: usize = 8;

/// An entry's best venue and what it is worth there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weighed {
    pub venue: Option<EntityId>,
    pub value: Number,
    /// What the KB says, with the weight that the agent's groups give it, before any script.
    priority: Number,
    weight: Number,
}

pub struct Weighing {
    /// The error is the time at which some venue opens, if the goal seeks one and none is open.
    pub best: Result<Weighed, Time>,
    /// Empty unless it was to be explained.
    pub values: Vec<VenueValue>,
    /// How many venues were weighed, if farther ones were left out.
    pub nearest_only: Option<usize>,
    /// What the agent looked at, a change to which could change the worth.
    pub glimpses: Vec<Glimpse>,
}

/// What a goal came to at one venue.
pub struct VenueValue {
    pub venue: Option<EntityId>,
    /// What the KB says, before weights and scripts.
    pub priority: Number,
    pub value: Number,
    pub remarks: Vec<Remark>,
}

/// The policy's word on a goal that has come out on top.
pub struct Decision {
    /// For how long to put it off.
    pub delay: Millis,
    pub intents: Vec<Intent>,
    /// Empty unless it was to be explained.
    pub remarks: Vec<Remark>,
}

/// The nearest venues that are open to an entry.
struct Shortlist {
    /// Each with how far off it is, in millimetres. A goal that seeks none has one `None`.
    venues: SmallVec<[(Option<EntityId>, i64); SHORTLIST]>,
    /// When the first of those that were passed over may be free.
    opens: Time,
    /// There are more.
    is_cut: bool,
}

impl Shortlist {
    fn only(venue: Option<EntityId>) -> Self {
        Self { venues: smallvec::smallvec![(venue, 0)], opens: Time::NEVER, is_cut: false }
    }
}

/// The best of a shortlist.
struct Choice {
    weighed: Weighed,
    /// Others are ahead of the agent at each of the venues that are worth the most.
    must_wait: bool,
}

pub fn weigh<'s>(
    view: &View,
    mind: &Mind,
    entry: &Entry,
    is_explained: bool,
    scratch: &'s mut Scratch,
) -> Deliberated<'s, Weighing> {
    let log = GlimpseLog::default();
    let mut deliberated = deliberate(view, mind, scratch, Some(&log), |thinker, scripts| {
        weigh_entry(thinker, entry, is_explained, scripts)
    });
    deliberated.result.glimpses = log.into_glimpses();
    deliberated
}

/// Leaves the glimpses to whoever keeps the thinker's log.
pub(super) fn weigh_entry(
    thinker: &Thinker,
    entry: &Entry,
    is_explained: bool,
    scripts: &mut PolicyScratch,
) -> Weighing {
    thinker.beliefs.count_looks(1);
    let finished =
        |best, values, nearest_only| Weighing { best, values, nearest_only, glimpses: Vec::new() };
    let Some(id) = entry.goal() else {
        let agreed = entry.assignment().and_then(|assignment| assignment.value);
        let weighed = |value| Weighed { venue: None, value, priority: value, weight: Number::ONE };
        return finished(agreed.map(weighed).ok_or(Time::NEVER), Vec::new(), None);
    };
    let goal = &thinker.view.model[id];
    let usual = if priority_turns_on_venue(goal) { usize::MAX } else { SHORTLIST };
    let (mut wanted, mut best_of_fewer) = (goal.considers.unwrap_or(usual), Number::MIN);
    loop {
        let (shortlist, mut values) = (venues_for(thinker, entry, id, wanted), Vec::new());
        let explained = is_explained.then_some(&mut values);
        let Some(choice) = best_of(thinker, entry, id, &shortlist, explained, scripts) else {
            return finished(Err(shortlist.opens), values, None);
        };
        if !(shortlist.is_cut && may_be_bettered(thinker, goal, &choice, wanted, best_of_fewer)) {
            return finished(Ok(choice.weighed), values, shortlist.is_cut.then_some(wanted));
        }
        (wanted, best_of_fewer) = (wanted.saturating_mul(4), choice.weighed.value);
    }
}

/// Whether a goal's priority reads more of its venue than how far it is.
fn priority_turns_on_venue(goal: &Goal) -> bool {
    fn reads(expr: &Expr, slot: Slot) -> bool {
        expr.slot() == Some(slot)
            || (expr.mentions(slot)
                && expr.op != Op::Distance
                && expr.args.iter().any(|arg| reads(arg, slot)))
    }
    let slot = goal.signature.parameters.len();
    goal.seeks.is_some() && goal.priority.as_ref().is_some_and(|priority| reads(priority, slot))
}

/// Whether a farther venue could beat the best of the nearest `count`. `best_of_fewer` is what the
/// last, shorter list came to.
fn may_be_bettered(
    thinker: &Thinker,
    goal: &Goal,
    &Choice { weighed, must_wait }: &Choice,
    count: usize,
    best_of_fewer: Number,
) -> bool {
    let (view, is_scripted) = (thinker.view, thinker.view.policy.values_goals());
    let is_quality = |read| {
        matches!(read, Read::Attribute(thing, attribute) if Some(thing) == weighed.venue
            && attribute != view.model.core.holder
            && !view.model[attribute].is_layer)
    };
    let has_qualities = || is_scripted && thinker.reads.has_read(is_quality);
    if weighed.value > Number::ZERO {
        return must_wait || (goal.considers.is_none() && has_qualities());
    }
    let is_scripts_doing = is_scripted && weighed.priority > Number::ZERO;
    let is_hopeful = count < ALL_ALIKE || weighed.value > best_of_fewer;
    weighed.weight != Number::ZERO
        && (priority_turns_on_venue(goal) || has_qualities() || (is_scripts_doing && is_hopeful))
}

fn venues_for(thinker: &Thinker, entry: &Entry, id: GoalId, count: usize) -> Shortlist {
    let is_settled = |execution: &&Execution| {
        entry.turn.is_some()
            || execution.asking.is_some()
            || execution.has_progress(thinker.view.model)
    };
    if thinker.view.model[id].seeks.is_none() {
        return Shortlist::only(None);
    }
    match entry.execution.as_deref().filter(is_settled) {
        Some(execution) => Shortlist::only(execution.given.last().and_then(|venue| venue.entity())),
        None => nearest_venues(thinker, entry, id, count),
    }
}

fn nearest_venues(thinker: &Thinker, entry: &Entry, id: GoalId, count: usize) -> Shortlist {
    let (view @ &View { model, now, .. }, agent) = (thinker.view, entry.id.agent);
    let goal = &model[id];
    let Some((affordance, wanted)) = goal.seeks.zip(goal.given().last()) else {
        return Shortlist::only(None);
    };
    let is_taken = |venue: EntityId| {
        goal.claimed_by.is_some_and(|most| {
            thinker.reads.note(Read::Reservations(id, venue));
            view.reservations.others(view.minds, id, venue.into(), entry.id) >= most
        })
    };
    let signs = thinker.truth.seen_by(agent);
    let all_shut_until = || {
        let mut timetable = signs.facts.timetable(affordance)?;
        timetable.retain(|(venue, _)| model.is_a(venue.kind(), wanted.kind));
        let next_opening =
            |(_, hours): &(_, Hours)| (!hours.contain(now)).then(|| hours.next_change(now));
        timetable.iter().map(next_opening).min()?
    };
    let here = signs.position(agent);
    let distance = |venue| here.zip(signs.position(venue)).map_or(0, |(a, b)| a.distance(b));
    let mut open: SmallVec<[(i64, EntityId); SHORTLIST]> = SmallVec::new();
    let (mut opens, mut looks) = (Time::NEVER, 0);
    let mut consider = |venue, _: &mut Bindings| {
        // Those that are just as near as the last have as good a claim to its place.
        if open.get(count - 1).is_some_and(|&(farthest, _)| distance(venue) > farthest) {
            return STOP;
        }
        if let Some(until) = entry.shuns_until(venue, now) {
            opens = opens.min(until);
        } else if is_taken(venue) {
            opens = opens.min(now + CLAIM_CHECK);
        } else if let Opening::NotBefore(time) =
            opening(thinker, entry, venue, signs.facts.hours(venue, affordance))
        {
            opens = opens.min(time);
        } else if signs.facts.walk_lengths().is_some() {
            let walk = signs.walking_distance(agent, venue).map_or(0, Number::thousandths);
            open.insert(open.partition_point(|&(nearer, _)| nearer <= walk), (walk, venue));
        } else {
            open.push((distance(venue), venue));
        }
        looks += 1;
        if looks == FRUITLESS_LOOKS
            && open.is_empty()
            && entry.deadline.is_none()
            && let Some(until) = all_shut_until()
        {
            opens = opens.min(until);
            return STOP;
        }
        GO_ON
    };
    let source = Source::Venues(affordance);
    let flow = signs.each_candidate(source, 0, wanted.kind, &mut Bindings::new(), &mut consider);
    let is_cut = flow.is_break() || open.len() > count;
    if open.len() > count {
        open.sort_by_cached_key(|&(distance, venue)| (distance, view.tie_break(agent, venue)));
        open.truncate(count);
    }
    let venues = open.into_iter().map(|(distance, venue)| (Some(venue), distance)).collect();
    Shortlist { venues, opens, is_cut }
}

/// When an entry could next try a venue that has not let it down: now, if one is open.
pub fn next_venue_opens<'s>(
    view: &View,
    mind: &Mind,
    entry: &Entry,
    scratch: &'s mut Scratch,
) -> Deliberated<'s, Time> {
    deliberate(view, mind, scratch, None, |thinker, _| {
        let is_bound = entry.execution.as_ref().is_some_and(|plan| plan.has_progress(view.model));
        let Some(goal) = entry.goal().filter(|_| !is_bound) else { return Time::NEVER };
        let shortlist = nearest_venues(thinker, entry, goal, 1);
        if shortlist.venues.is_empty() { shortlist.opens } else { view.now }
    })
}

/// The venue at which a goal is worth the most, and of several, the one that is least trouble.
fn best_of(
    thinker: &Thinker,
    entry: &Entry,
    goal: GoalId,
    shortlist: &Shortlist,
    mut explained: Option<&mut Vec<VenueValue>>,
    scripts: &mut PolicyScratch,
) -> Option<Choice> {
    let (&Thinker { view, beliefs, .. }, viewpoint) = (thinker, thinker.viewpoint());
    let weight = beliefs.weight(entry.id.agent, goal);
    let mut best: SmallVec<[(Weighed, i64); SHORTLIST]> = SmallVec::new();
    scripts.keep_remarks(explained.is_some());
    for &(venue, distance) in &shortlist.venues {
        let bindings = &mut entry.args.iter().copied().chain(venue.map(Value::from)).collect();
        let set_by_script =
            thinker.mind.notes.as_ref().and_then(|notes| notes.priorities.get(&goal));
        let stated = match (set_by_script, &view.model[goal].priority) {
            (Some(&priority), _) => priority,
            (None, Some(priority)) => beliefs.number(priority, bindings).unwrap_or_default(),
            (None, None) => DEFAULT_PRIORITY,
        };
        let priority = stated.times(weight).unwrap_or(Number::MAX);
        let prospect =
            Prospect { goal, args: &entry.args, venue, priority, weight, is_asked: entry.is_asked };
        let value = view.policy.goal_value(&viewpoint, &prospect, scripts);
        if let Some(values) = &mut explained {
            let remarks = scripts.take_remarks();
            values.push(VenueValue { venue, priority: stated, value, remarks });
        }
        let value = if weight == Number::ZERO { weight } else { value };
        if best.first().is_some_and(|(best, _)| value > best.value) {
            best.clear();
        }
        if best.first().is_none_or(|(best, _)| value == best.value) {
            best.push((Weighed { venue, value, priority, weight }, distance));
        }
    }
    scripts.keep_remarks(false);
    let choice = least_trouble(thinker, (entry, goal), &mut best)?;
    if let Some(values) = explained {
        // Of equal ones, the first is told as the one that was chosen.
        values.sort_by_key(|value| value.venue != choice.weighed.venue);
    }
    Some(choice)
}

/// Of equal venues, each with its distance, the one with the least walking and waiting.
fn least_trouble(
    &Thinker { view, reads, .. }: &Thinker,
    (entry, goal): (&Entry, GoalId),
    equals: &mut [(Weighed, i64)],
) -> Option<Choice> {
    if let [(weighed, _)] = *equals {
        return Some(Choice { weighed, must_wait: false });
    }
    for (weighed, distance) in &mut *equals {
        let taste = weighed.venue.map_or(100, |venue| view.taste(entry.id.agent, venue));
        *distance = *distance * taste / 100;
    }
    let lot = |weighed: &Weighed| weighed.venue.map(|venue| view.tie_break(entry.id.agent, venue));
    equals.sort_unstable_by(|a, b| a.1.cmp(&b.1).then_with(|| lot(&a.0).cmp(&lot(&b.0))));
    let (mut best, mut must_wait) = (None::<(Weighed, i64)>, true);
    for &(weighed, distance) in &*equals {
        if best.is_some_and(|(_, least)| distance >= least) {
            must_wait = false;
            break;
        }
        let ahead = weighed.venue.map_or(0, |venue| {
            reads.note(Read::Reservations(goal, venue));
            people_ahead(view, (entry, goal), venue, true)
        });
        let effort = distance + cost_of_waiting(ahead);
        must_wait &= ahead > 0;
        if best.is_none_or(|(_, least)| effort < least) {
            best = Some((weighed, effort));
        }
    }
    best.map(|(weighed, _)| Choice { weighed, must_wait })
}

/// Asks the policy whether to act now on the goal that has come out on top.
pub fn decide<'s>(
    view: &View,
    mind: &Mind,
    (entry, goal): (&Entry, GoalId),
    Weighed { venue, value: priority, .. }: Weighed,
    is_explained: bool,
    scratch: &'s mut Scratch,
) -> Deliberated<'s, Decision> {
    deliberate(view, mind, scratch, None, |thinker, scripts| {
        let weight = thinker.beliefs.weight(mind.agent, goal);
        let prospect =
            Prospect { goal, args: &entry.args, venue, priority, weight, is_asked: entry.is_asked };
        scripts.keep_remarks(is_explained);
        let (delay, intents) = view.policy.decide(&thinker.viewpoint(), &prospect, scripts);
        let remarks = scripts.take_remarks();
        scripts.keep_remarks(false);
        Decision { delay, intents, remarks }
    })
}

/// When time alone will lift a waiting goal over the bar that the leader has set.
pub fn overtakes(
    view: &View,
    mind: &Mind,
    entry: &Entry,
    weighed: Weighed,
    (leader, bar): (Option<GoalId>, Number),
) -> Option<Time> {
    let rising = |goal: Option<GoalId>| view.rules.overtakes[goal?.index()].as_ref();
    let (condition, slot) = rising(entry.goal())?;
    let mut bindings: Bindings =
        entry.args.iter().copied().chain(weighed.venue.map(Value::from)).collect();
    bindings.resize(*slot, Value::NOTHING);
    let added_by_scripts = weighed.value.minus(weighed.priority)?;
    bindings.push(bar.minus(added_by_scripts)?.over(weighed.weight)?.into());
    let beliefs = view.present().beliefs(mind);
    let time = beliefs.evaluator().next_true(condition, &mut bindings, view.now + DAY);
    // If the bar rises too, the two could otherwise be compared every millisecond.
    Some(if rising(leader).is_some() { time.max(view.now + MINUTE) } else { time })
}
