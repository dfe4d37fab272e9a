//! What an entry is worth, at which venue, and whether to act on it now.

use smallvec::SmallVec;

use super::View;
use super::reads::Read;
use super::thinker::{Deliberated, Scratch, Thinker, deliberate};
use super::timing::{Opening, opening};
use crate::base::{DAY, MINUTE, Millis, Number, Time};
use crate::logic::{Bindings, GO_ON, STOP, Source};
use crate::model::*;
use crate::sim::mind::{Entry, Execution, Mind};
use crate::sim::policy::{Intent, PolicyScratch, Prospect, Remark};

pub const DEFAULT_PRIORITY: Number = Number::whole(50);
/// A venue that others have claimed is looked at again after this long.
const CLAIM_CHECK: Millis = 5 * MINUTE;
/// How many venues are weighed for one goal, and how many are looked at to find them.
const SHORTLIST: usize = 4;
const VENUES_TO_LOOK_AT: usize = 256;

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

type Venues = SmallVec<[Option<EntityId>; SHORTLIST]>;

pub fn weigh<'s>(
    view: &View,
    mind: &Mind,
    entry: &Entry,
    is_explained: bool,
    scratch: &'s mut Scratch,
) -> Deliberated<'s, Weighing> {
    deliberate(view, mind, scratch, None, |thinker, scripts| {
        let mut values = Vec::new();
        let best = match entry.goal() {
            Some(goal) => {
                let (venues, opens) = venues_for(thinker, entry, goal);
                let explained = is_explained.then_some(&mut values);
                best_of(thinker, entry, goal, &venues, explained, scripts).ok_or(opens)
            }
            None => {
                let agreed = entry.assignment().and_then(|assignment| assignment.value);
                let weighed =
                    |value| Weighed { venue: None, value, priority: value, weight: Number::ONE };
                agreed.map(weighed).ok_or(Time::NEVER)
            }
        };
        Weighing { best, values }
    })
}

/// The venues worth weighing, and when the first of those that were passed over may be free.
fn venues_for(thinker: &Thinker, entry: &Entry, id: GoalId) -> (Venues, Time) {
    let (view @ &View { model, now, .. }, agent) = (thinker.view, entry.id.agent);
    let goal = &model[id];
    let Some((affordance, wanted)) = goal.seeks.zip(goal.given().last()) else {
        return (Venues::from_slice(&[None]), Time::NEVER);
    };
    let is_settled = |execution: &&Execution| {
        entry.turn.is_some() || execution.asking.is_some() || execution.has_progress(model)
    };
    if let Some(execution) = entry.execution.as_deref().filter(is_settled) {
        return (execution.given.last().iter().map(|venue| venue.entity()).collect(), Time::NEVER);
    }
    let is_taken = |venue: EntityId| {
        goal.claimed_by.is_some_and(|most| {
            thinker.reads.note(Read::Reservations(id, venue));
            view.reservations.others(view.minds, id, venue.into(), entry.id) >= most
        })
    };
    let shunned_until = |venue| {
        let mut shunned = entry.shunned.iter().copied();
        shunned.find_map(|(other, until)| (other == venue && until > now).then_some(until))
    };
    let signs = thinker.truth.seen_by(agent);
    let mut shortlist: SmallVec<[(i64, EntityId); SHORTLIST]> = SmallVec::new();
    let (mut opens, mut looks) = (Time::NEVER, 0);
    let mut consider = |venue, _: &mut Bindings| {
        if let Some(until) = shunned_until(venue) {
            opens = opens.min(until);
        } else if is_taken(venue) {
            opens = opens.min(now + CLAIM_CHECK);
        } else if let Opening::NotBefore(time) =
            opening(thinker, entry, venue, signs.facts.hours(venue, affordance))
        {
            opens = opens.min(time);
        } else {
            let metres = signs.distance(agent, venue).unwrap_or_default();
            shortlist.push((metres.thousandths() * view.taste(agent, venue), venue));
        }
        looks += 1;
        let wants_more = shortlist.len() < goal.considers.unwrap_or(SHORTLIST);
        if wants_more && looks < VENUES_TO_LOOK_AT { GO_ON } else { STOP }
    };
    let source = Source::Venues(affordance);
    let _ = signs.each_candidate(source, 0, wanted.kind, &mut Bindings::new(), &mut consider);
    shortlist.sort_unstable();
    (shortlist.iter().map(|&(_, venue)| Some(venue)).collect(), opens)
}

/// The first of the venues at which a goal is worth the most.
fn best_of(
    thinker: &Thinker,
    entry: &Entry,
    goal: GoalId,
    venues: &[Option<EntityId>],
    mut explained: Option<&mut Vec<VenueValue>>,
    scripts: &mut PolicyScratch,
) -> Option<Weighed> {
    let (&Thinker { view, beliefs, .. }, viewpoint) = (thinker, thinker.viewpoint());
    let (weight, mut best) = (beliefs.weight(entry.id.agent, goal), None::<Weighed>);
    scripts.keep_remarks(explained.is_some());
    for &venue in venues {
        let bindings = &mut entry.args.iter().copied().chain(venue.map(Value::from)).collect();
        let stated = match &view.model[goal].priority {
            Some(priority) => beliefs.number(priority, bindings).unwrap_or_default(),
            None => DEFAULT_PRIORITY,
        };
        let priority = stated.times(weight).unwrap_or(Number::MAX);
        let prospect =
            Prospect { goal, args: &entry.args, venue, priority, weight, is_asked: entry.is_asked };
        let value = view.policy.goal_value(&viewpoint, &prospect, scripts);
        if let Some(values) = &mut explained {
            let remarks = scripts.take_remarks();
            values.push(VenueValue { venue, priority: stated, value, remarks });
        }
        if best.is_none_or(|best| value > best.value) {
            let value = if weight == Number::ZERO { weight } else { value };
            best = Some(Weighed { venue, value, priority, weight });
        }
    }
    scripts.keep_remarks(false);
    best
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
