//! When all that a goal lacks is to know where someone is, it is planned on one guess after another.

use super::operation::Stuck;
use super::planning::plan_entry;
use crate::base::{MINUTE, Millis, Rect};
use crate::logic::REACH;
use crate::model::*;
use crate::sim::deliberation::{next_lead, person_to_find, scheming_pause};
use crate::sim::mind::{EntryId, Glimpse, Search};
use crate::sim::parts::{RecordKind, SetbackCause};
use crate::sim::town::Town;
use crate::sim::tracing::{Bound, Thought};

/// A try ends after this many places, or this many in a row that are out of reach. The next goes on
/// to the rest.
const VISITS_PER_TRY: u8 = 8;
const MOST_OUT_OF_REACH: usize = 64;
/// Without it, any news would start the next try at once.
const PAUSE: Millis = 15 * MINUTE;

/// Like `plan_entry`, but an agent who cannot plan for want of someone goes to look for them.
pub fn plan_or_search(
    town: &mut Town,
    id: EntryId,
    venue: Option<EntityId>,
    failed: Option<usize>,
) -> Option<Result<(), Box<Stuck>>> {
    // Asked first, since a failure to plan starts a pause.
    let may_scheme = town.model.imagines_minds(id.agent) && !is_pausing(town, id);
    let Err(stuck) = plan_entry(town, id, venue, failed, false)? else {
        end_search_if_found(town, id);
        return Some(Ok(()));
    };
    let args = town.minds.entry(id)?.args.iter().copied();
    let given: Values = args.chain(venue.map(Value::from)).collect();
    let (others, goal) = (suspects(town, (venue, &given), &stuck), town.minds.entry(id)?.goal());
    if goal.is_none_or(|goal| others.is_empty() && town.model[goal].looks_for.is_empty()) {
        return Some(Err(stuck));
    }
    let person = town.deliberate_on(id, |view, mind, entry, scratch| {
        person_to_find(view, mind, (entry, &given), (&others, may_scheme), scratch)
    })?;
    let is_planned = person.is_some_and(|person| {
        begin_search(town, id, person);
        let intrigue = town.minds.get_mut(id.agent).and_then(|mind| mind.intrigue.as_mut());
        if let Some((intrigue, goal)) = intrigue.zip(goal).filter(|_| may_scheme) {
            intrigue.end_pause(goal);
        }
        plan_on_a_guess(town, id, (venue, &given), failed)
    });
    if let Some(search) = search_of(town, id).filter(|_| !is_planned) {
        search.guess = None;
    }
    Some(if is_planned { Ok(()) } else { Err(stuck) })
}

fn is_pausing(town: &Town, id: EntryId) -> bool {
    let found = town.minds.with_entry(id);
    found.and_then(|(mind, entry)| scheming_pause(mind, entry.goal()?, town.now)).is_some()
}

fn search_of(town: &mut Town, id: EntryId) -> Option<&mut Search> {
    town.minds.entry_mut(id)?.search.as_deref_mut()
}

fn end_search_if_found(town: &mut Town, id: EntryId) {
    if let Some(&mut Search { person, .. }) = search_of(town, id)
        && town.present().sees(id.agent, person)
        && let Some(entry) = town.minds.entry_mut(id)
    {
        entry.search = None;
    }
}

/// Those whose whereabouts a plan may have foundered on. A goal that has a venue tries another
/// sooner than go after someone who should have been at this one.
fn suspects(
    town: &Town,
    (venue, given): (Option<EntityId>, &[Value]),
    stuck: &Stuck,
) -> Vec<EntityId> {
    let (view, agent) = (town.view(), stuck.entry.agent);
    let is_other = |thing: &EntityId| view.model.is_agent(*thing) && *thing != agent;
    let unseen = stuck.glimpses.iter().filter(|_| venue.is_none()).filter_map(Glimpse::thing);
    let mut unseen: Vec<EntityId> = unseen.filter(is_other).collect();
    unseen.sort_by_cached_key(|&person| view.tie_break(agent, person));
    let sought =
        view.minds.entry(stuck.entry).and_then(|entry| Some(entry.search.as_ref()?.person));
    let named = given.iter().filter_map(|arg| arg.entity()).filter(is_other);
    sought.into_iter().chain(named).chain(unseen).collect()
}

/// Unless the entry is looking for that person already.
fn begin_search(town: &mut Town, id: EntryId, person: EntityId) {
    if search_of(town, id).is_some_and(|search| search.person == person) {
        return;
    }
    let (world, now) = (&town.world, town.now);
    let origin = town.present().truth().position(id.agent).unwrap_or_default();
    let at_hand = world.ground.cover().places_in(Rect::spanning(origin, origin).grown(REACH));
    let at_hand = at_hand.into_iter().filter(|site| !site.is_doorstep);
    let nearest = at_hand.min_by_key(|site| {
        let distance = site.area.map(|area| area.nearest(origin).distance(origin));
        (distance, site.node)
    });
    let building = world.mapped_building_around(nearest.map_or(id.agent, |site| site.place));
    if let Some(entry) = town.minds.entry_mut(id) {
        let (guess, tried) = (None, Vec::new());
        let search = Search { person, origin, building, guess, tried, visits: 0, resumes: now };
        entry.search = Some(Box::new(search));
    }
}

/// False if this try is over.
fn plan_on_a_guess(
    town: &mut Town,
    id: EntryId,
    (venue, given): (Option<EntityId>, &[Value]),
    failed: Option<usize>,
) -> bool {
    let now = town.now;
    for out_of_reach in 0.. {
        let Some(search) = search_of(town, id).filter(|search| search.resumes <= now) else {
            break;
        };
        search.tried.extend(search.guess.take());
        let lead = town.deliberate(id.agent, |view, mind, scratch| {
            let entry = mind.agenda.entry(id)?;
            let goal = &view.model[entry.goal()?];
            Some(next_lead(view, mind, (goal, given), entry.search.as_deref()?, scratch))
        });
        let Some((lead, search)) = lead.zip(search_of(town, id)) else { break };
        search.tried.extend(lead.in_sight);
        let (person, is_first) = (search.person, search.visits == 0);
        if lead.place.is_none() {
            // They may have moved meanwhile, so the next try starts afresh.
            (search.tried, search.visits, search.resumes) = (Vec::new(), 0, now + PAUSE);
            break;
        }
        if search.visits >= VISITS_PER_TRY || out_of_reach == MOST_OUT_OF_REACH {
            let bound = Bound::Places { person, tried: search.tried.len() };
            (search.visits, search.resumes) = (0, now + PAUSE);
            town.trace(|tracer| tracer.note(id, Thought::Bounded(bound)));
            break;
        }
        search.guess = lead.place;
        if let Some(Ok(())) = plan_entry(town, id, venue, failed, false) {
            search_of(town, id).into_iter().for_each(|search| search.visits += 1);
            if is_first {
                tell_of_search(town, id, person);
            }
            return true;
        }
    }
    false
}

fn tell_of_search(town: &mut Town, id: EntryId, person: EntityId) {
    let kind =
        RecordKind::Setback(Task::Action(town.model.core.approach), SetbackCause::Missing(person));
    let cause = town.minds.entry(id).and_then(|entry| entry.cause);
    let begun = town.record(kind, &[id.agent.into(), person.into()], cause);
    town.minds.set_cause(id, begun);
}
