//! How long an agent expects to wait for someone or something. It goes by what it can see: who is
//! being served, who is in line, and how long such things usually take.

use smallvec::SmallVec;

use super::View;
use super::answering::patience;
use super::weighing::DEFAULT_PRIORITY;
use crate::base::{DAY, MINUTE, Millis, Number, SECOND, Time};
use crate::logic::{Bindings, Evaluator, GO_ON, STOP, Source};
use crate::model::*;
use crate::planner::Demand;
use crate::sim::mind::{Activity, ActivityState, Claim, Entry, EntryId, Mind};
use crate::sim::present::Present;
use crate::sim::sensing::{heeds, is_woken_by_name};

/// Nobody changes lines to save less than this, or less than a quarter of the wait.
const LEAST_SAVING: Millis = 2 * SECOND;

/// For a shorter wait than this, nobody thinks of trying another building.
const WORTH_A_WALK: Millis = MINUTE;

/// It keeps sums of waits from overflowing.
const LONGEST_WAIT: Millis = 36_500 * DAY;

/// A crowd round a thing is counted only this far. Any longer one looks the same.
const LONG_LINE: i64 = 16;

/// Whether an agent can get a word to someone, or tell if a thing is in use: in sight, or under the
/// same roof.
pub fn is_in_touch(present: Present, agent: EntityId, other: EntityId) -> bool {
    let building = |thing| present.world.buildings_around(thing).next();
    present.sees(agent, other)
        || present.truth().is_at(agent, other)
        || building(agent).is_some_and(|around| building(other) == Some(around))
}

/// With no `demand`, it is only for putting things in order.
pub(super) fn expected_wait(
    view: &View,
    mind: &Mind,
    thing: EntityId,
    demand: Option<Demand>,
) -> Millis {
    if demand.is_none() && mind.agenda.rebuffs(view.now).any(|rebuff| rebuff.other == thing) {
        return LONGEST_WAIT;
    }
    let other = view.minds.get(thing).filter(|other| other.agent != mind.agent);
    let in_line = other.map_or(0, |other| wait_for_person(view, mind, other, demand));
    let rivals = demand.map_or(0, |demand| wait_for_rivals(view, mind, thing, demand));
    let last_seen = mind.agenda.busy_until(thing).map_or(0, |until| until - view.now);
    if last_seen > 0 && !is_in_touch(view.present(), mind.agent, thing) {
        return last_seen.max(in_line);
    }
    in_line.max(wait_for_claims(view, mind, thing, demand) + rivals)
}

/// A sum about another's doings that cannot be done is no fault of the onlooker's rules.
fn onlooker<'v>(view: &View<'v>) -> Evaluator<'v> {
    Evaluator { faults: None, ..view.truth() }
}

fn usual_duration(view: &View, action: ActionId, args: &[Value]) -> Millis {
    let takes = view.model[action].takes.as_ref();
    let usual = takes.and_then(|takes| onlooker(view).draw(takes, &mut args.into(), None).number());
    usual.map_or(0, Number::thousandths).clamp(SECOND, LONGEST_WAIT)
}

/// How long a running action seems to have left. An onlooker does not know how the dice fell.
fn time_left(view: &View, id: EntryId) -> Millis {
    let performer = view.performer_of(id).and_then(|performer| view.minds.running(performer));
    let Some(activity @ Activity { action, args, began, state, .. }) = performer else { return 0 };
    let is_drawn = view.model[*action].takes.as_ref().is_some_and(|takes| takes.high.is_some());
    let left = match state {
        ActivityState::Acting { .. } if is_drawn => {
            let usual = usual_duration(view, *action, args);
            (usual - (view.now - *began)).max(usual / 4)
        }
        _ => activity.expected(view.now) - view.now,
    };
    left.clamp(0, LONGEST_WAIT)
}

/// When the latest of those who have a thing took it, and when it seems that they will be done.
pub fn present_use(view: &View, thing: EntityId) -> (Time, Time) {
    let users = || view.claims.on(thing).map(|(owner, _)| owner);
    let taken = users().filter_map(|user| Some(view.minds.running(user)?.began)).max();
    let left = users().map(|user| time_left(view, user)).max();
    (taken.unwrap_or(view.now), view.now + left.unwrap_or(0))
}

fn wait_for_claims(view: &View, mind: &Mind, thing: EntityId, demand: Option<Demand>) -> Millis {
    let is_in_the_way = |&(owner, claim): &(EntryId, Claim)| {
        owner.agent != mind.agent
            && demand.is_none_or(|demand| would_clash(view, mind, demand, thing, claim))
    };
    let claims = view.claims.on(thing).filter(is_in_the_way);
    let longest = claims.map(|(owner, _)| time_left(view, owner)).max();
    longest.filter(|_| is_in_touch(view.present(), mind.agent, thing)).unwrap_or(0)
}

/// For those in sight who wait for a thing that the step would occupy, or are on their way to it.
/// Half of those who wait beside the agent are taken to have come before it.
fn wait_for_rivals(view: &View, mind: &Mind, thing: EntityId, demand: Demand) -> Millis {
    let (model, agent) = (view.model, mind.agent);
    let is_thing = |expr: &Expr| expr.slot().is_some_and(|slot| demand.args[slot] == thing.into());
    let is_occupied = model[demand.action].occupies.iter().any(is_thing);
    if !is_occupied || !is_in_touch(view.present(), agent, thing) {
        return 0;
    }
    let is_there = view.truth().is_at(agent, thing);
    if is_there && !model.is_place(thing) {
        // Whichever of the things here falls free first goes to whoever is here.
        return 0;
    }
    let is_after_it = |entry: &Entry| {
        let mut actions = entry.actions_to_come().take(2);
        entry.running().is_none_or(|activity| activity.moves)
            && actions.any(|(action, args)| action == demand.action && args.contains(&thing.into()))
    };
    let (people, mut rivals) = (model.family(model.core.agent), 0);
    let _ = view.truth().facts.each_in_sight(agent, people, view.now, &mut |other| {
        view.faults.count_looks(1);
        rivals += i64::from(other != agent && view.minds.leader(other).is_some_and(is_after_it));
        if rivals < LONG_LINE { GO_ON } else { STOP }
    });
    rivals * usual_duration(view, demand.action, demand.args) / if is_there { 2 } else { 1 }
}

/// Whether a step could not start while another has this claim on a thing.
fn would_clash(view: &View, mind: &Mind, demand: Demand, thing: EntityId, held: Claim) -> bool {
    let (action, believed) = (&view.model[demand.action], view.beliefs(mind));
    let is_it = |expr: &Expr| {
        expr.free >> demand.args.len() == 0
            && believed.evaluator().entity(expr, &mut demand.args.into()) == Some(thing)
    };
    let claim_of = |effect: &Effect| match &effect.change {
        Change::Remove(subject) => is_it(subject).then_some(Claim::Whole),
        Change::Set { subject, attribute, .. } => {
            is_it(subject).then_some(Claim::Attribute(*attribute))
        }
        Change::Add { subject, attribute, rises, .. } => {
            (!rises && is_it(subject)).then_some(Claim::Funds(*attribute, Number::ZERO))
        }
        Change::Relate { .. }
        | Change::Tie { .. }
        | Change::Afford { .. }
        | Change::Create { .. } => None,
    };
    action.occupies.iter().any(is_it)
        || action.effects.iter().filter_map(claim_of).any(|claim| claim.conflicts_with(held))
}

fn wait_for_person(view: &View, mind: &Mind, other: &Mind, demand: Option<Demand>) -> Millis {
    let (model, body) = (view.model, view.model.body(other.agent.kind()));
    let role = demand.and_then(|demand| model[demand.action].role_of(other.agent, demand.args));
    if demand.is_some() && role.is_none() {
        return 0;
    }
    let is_asked_by_agent = |entry: &Entry| {
        let request = entry.assignment().and_then(|share| view.requests.get(share.request));
        request.is_some_and(|request| request.asker.agent == mind.agent)
    };
    let entries = other.agenda.entries();
    let place_in_line = entries.iter().position(is_asked_by_agent);
    if !is_in_touch(view.present(), mind.agent, other.agent) {
        // Someone who is not here cannot even be asked.
        let is_coming = place_in_line.is_some_and(|place| entries[place].turn.is_some());
        let in_vain = |demand: &Demand| demand.is_here && !model[demand.action].terms.is_remote;
        return demand.filter(|demand| in_vain(demand) && !is_coming).map_or(0, |demand| {
            patience(view, mind.agent, demand.action, demand.args).min(LONGEST_WAIT)
        });
    }
    let wakes =
        |demand: Demand| is_woken_by_name(view.world, other.agent, demand.action, demand.args);
    if !heeds(view.present(), other.agent, Some(mind.agent)) && !demand.is_some_and(wakes) {
        return entries.iter().map(|entry| time_left(view, entry.id)).max().unwrap_or(0);
    }
    let stated = demand.and_then(|demand| {
        let priority = model[demand.action].terms.priority.as_ref()?;
        onlooker(view).number(priority, &mut demand.args.into())
    });
    let worth = place_in_line.and_then(|place| entries[place].assignment()?.value);
    let worth = worth.or(stated).unwrap_or(DEFAULT_PRIORITY);
    let takes_the_same_parts =
        |parts: Parts| role.is_none_or(|role| role.usage.fit(body, parts, Parts::NONE).is_none());
    let time_ahead = |(place, entry): (usize, &Entry)| -> Option<Millis> {
        if let Some(activity) = entry.running().filter(|activity| !activity.moves) {
            let holds_out = entry.turn.is_some_and(|turn| turn.value >= worth);
            let is_ahead = holds_out && takes_the_same_parts(activity.parts);
            return is_ahead.then(|| time_left(view, entry.id));
        }
        let share = entry.assignment()?;
        let value = share.value.unwrap_or(worth);
        let is_ahead = value > worth
            || (value == worth && place_in_line.is_none_or(|agents_place| place < agents_place));
        let usage = &model[share.action].role_of(other.agent, &entry.args)?.usage;
        (is_ahead && takes_the_same_parts(usage.fit(body, Parts::NONE, Parts::NONE)?))
            .then(|| usual_duration(view, share.action, &entry.args))
    };
    view.faults.count_looks(entries.len());
    let of_others = entries.iter().enumerate().filter(|&(place, _)| Some(place) != place_in_line);
    of_others.filter_map(time_ahead).sum()
}

/// A wait that an entry's next step has before it, and the others who might do instead.
pub struct Line {
    /// What a change of plan must save to be worth making.
    pub least_saving: Millis,
    /// One of the others would save that much.
    pub has_shorter_twin: bool,
    /// The wait is worth a walk, and there are others whose lines the agent cannot tell from here.
    pub has_twin_elsewhere: bool,
    /// Whom or what the step waits for, and for how long.
    pub waits: SmallVec<[(EntityId, Millis); 1]>,
    pub busy_twins: SmallVec<[(EntityId, Millis); 4]>,
    /// The kinds of agent of which another may turn up.
    pub kinds_awaited: SmallVec<[KindRange; 1]>,
}

/// `None` unless the step waits for someone or something that the goal itself does not name.
pub fn line_for(view: &View, id: EntryId) -> Option<Line> {
    let (model, (mind, entry)) = (view.model, view.minds.with_entry(id)?);
    let (execution, step) = (entry.execution.as_deref()?, entry.next_step()?);
    let (action, args) = (entry.goal().and(step.action())?, &step.args[..]);
    let wait_with = |thing: EntityId, args: &[Value]| {
        expected_wait(view, mind, thing, Some(Demand { action, args, is_here: true }))
    };
    let mut line: Option<Line> = None;
    for (slot, arg) in args.iter().enumerate().filter(|(_, arg)| !execution.given.contains(arg)) {
        let Some(thing) = arg.entity() else { continue };
        let wait = wait_with(thing, args);
        if wait <= LEAST_SAVING {
            continue;
        }
        let line = line.get_or_insert_with(|| Line {
            least_saving: (wait / 4).max(LEAST_SAVING),
            has_shorter_twin: false,
            has_twin_elsewhere: false,
            waits: SmallVec::new(),
            busy_twins: SmallVec::new(),
            kinds_awaited: SmallVec::new(),
        });
        let kind = model[action].signature.parameters[slot].kind;
        line.kinds_awaited.extend(model.is_a(kind, model.core.agent).then(|| model.family(kind)));
        let twins = around(view, id.agent, kind);
        let known = view.truth().facts.population(model.family(kind)).at_most;
        line.has_twin_elsewhere |= wait > WORTH_A_WALK && known > twins.len();
        line.waits.push((thing, wait));
        for twin in twins {
            if args.contains(&twin.into()) {
                continue;
            }
            let mut instead = Values::from_slice(args);
            instead[slot] = twin.into();
            let twins_wait = wait_with(twin, &instead);
            // Whoever waits for one thing here is called as soon as any falls free.
            let is_one_line = twins_wait > 0
                && !model.is_agent(twin)
                && !model.is_place(twin)
                && view.truth().is_at(id.agent, twin);
            line.has_shorter_twin |= !is_one_line && twins_wait + line.least_saving < wait;
            line.busy_twins.extend((twins_wait > 0).then_some((twin, twins_wait)));
        }
    }
    line
}

/// The things of a kind that an agent sees, or that are under the same roof.
fn around(view: &View, agent: EntityId, kind: KindId) -> Vec<EntityId> {
    let (truth, mut found) = (view.truth(), Vec::new());
    let constant = |thing: EntityId| Expr::constant(thing, Type::Thing(thing.kind()));
    let (viewer, building) = (constant(agent), view.world.buildings_around(agent).next());
    let building = building.map(constant);
    for source in [Source::InSight(&viewer)].into_iter().chain(building.iter().map(Source::Within))
    {
        let _ = truth.each_candidate(source, 0, kind, &mut Bindings::new(), &mut |thing, _| {
            found.push(thing);
            GO_ON
        });
    }
    found.sort_unstable();
    found.dedup();
    found
}
