//! Wakes an agent when a thing that it is looking out for comes into view or leaves it. The moment
//! is worked out ahead from the two routes, and again whenever either changes. To look round for
//! any agent of some kind is left to `meeting.rs`.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::Senses;
use crate::base::{Millis, Point, Rect, SECOND, Time, stable_mix};
use crate::logic::{Fact, Facts, GO_ON, REACH, STOP};
use crate::model::*;
use crate::sim::mind::{EntryId, Glimpse, Mind, Urgency};
use crate::sim::present::Present;
use crate::sim::space::{ANY_CELL, BLINK, Cell, cells_in, count_cells};
use crate::sim::world::Topic;

/// A walker looks this far ahead for things, and then again from where it has got to.
const LOOK_AHEAD: Millis = 30 * SECOND;
/// With more cells than this in view, it is cheaper to hear of every move than to watch each.
const MOST_CELLS: u64 = 256;
/// With more facts of news than this, it is quicker to look round than to go through them.
const FEW_NEWS: usize = 16;

fn in_sight(present: Present, agent: EntityId, kinds: KindRange) -> Vec<EntityId> {
    let mut seen = Vec::new();
    let _ = present.world.eye(agent, present.now).each(kinds, &mut |thing| {
        seen.extend((thing != agent).then_some(thing));
        GO_ON
    });
    present.faults.count_looks(seen.len());
    seen
}

/// A fingerprint of what an agent sees of some sights, what it has within reach, and whose senses
/// are dulled.
fn view_of(present: Present, agent: EntityId, sights: &[Glimpse]) -> u64 {
    let things = sights.iter().flat_map(|sight| match *sight {
        Glimpse::Looking(kinds) => in_sight(present, agent, kinds),
        _ => sight.thing().into_iter().filter(|&thing| present.sees(agent, thing)).collect(),
    });
    let code = |thing| {
        let dullings = present.world.dulling_actions(thing).len() as u64;
        [
            Value::from(thing).0 as u64,
            u64::from(present.truth().is_at(agent, thing)) | dullings << 1,
        ]
    };
    stable_mix(things.flat_map(code))
}

/// News is rare, so it is quicker to look for those whom it is about than to look round.
fn may_see_news(present: Present, agent: EntityId, kind: KindId) -> bool {
    let mut looks = 0;
    let mut look = |args: &[Value]| {
        looks += 1;
        let subject = args.first().and_then(|first| first.entity());
        let is_seen = subject.is_some_and(|it| it.kind() == kind && present.sees(agent, it));
        if is_seen || looks > FEW_NEWS { STOP } else { GO_ON }
    };
    let mut relations = present.rules.visible_news.iter();
    !present.model[kind].news.is_empty()
        || relations.any(|&relation| present.world.each_tuple(relation, None, &mut look).is_break())
}

/// The facts in an agent's view that are news.
fn news_in_view(present: Present, mind: &Mind) -> Vec<Glimpse> {
    let (Present { model, world, rules, .. }, mut glimpses) = (present, Vec::new());
    let has_tuples =
        |&relation: &RelationId| world.each_tuple(relation, None, &mut |_| STOP).is_break();
    let has_attributes = rules.newsworthy.iter().any(|&kind| !model[kind].news.is_empty());
    if !has_attributes && !rules.visible_news.iter().any(has_tuples) {
        return glimpses;
    }
    for &kind in rules.newsworthy.iter().filter(|&&kind| may_see_news(present, mind.agent, kind)) {
        for thing in in_sight(present, mind.agent, KindRange::exactly(kind)) {
            let attributes = model[kind].news.iter();
            let mut facts: Vec<Fact> =
                attributes.map(|&attribute| Fact::Attribute(thing, attribute)).collect();
            for &relation in &rules.visible_news {
                let _ = world.each_tuple(relation, Some((0, thing.into())), &mut |args| {
                    facts.push(Fact::Related(relation, args.into()));
                    GO_ON
                });
            }
            let beliefs = present.beliefs(mind);
            facts.retain(|fact| beliefs.perceives_fact(fact));
            glimpses.extend(facts.into_iter().map(Glimpse::Fact));
        }
    }
    glimpses
}

/// When two things next come into or go out of each other's sight or reach.
fn next_change_of_view(
    present: Present,
    [agent, other]: [EntityId; 2],
    range: i64,
    until: Time,
) -> Option<Time> {
    let Present { world, now, .. } = present;
    let motions = [agent, other].map(|thing| world.motion(thing));
    let end = motions.iter().flatten().map(|&(end, _)| end).max()?;
    let pace: i64 = motions.iter().flatten().map(|&(_, pace)| pace).sum();
    let points = |time| {
        let then = world.evaluator(time);
        then.position(agent).zip(then.position(other))
    };
    let view = |(a, b): (Point, Point)| {
        (a.distance(b) <= range && world.ground.cover().is_clear(a, b), a.distance(b) <= REACH)
    };
    let (mut time, mut last) = (now, points(now)?);
    let first = view(last);
    while time < end.min(until) {
        let soonest = time + ((last.0.distance(last.1) - range) * SECOND / pace.max(1)).max(1);
        time = Time((soonest.0 + BLINK - 1) / BLINK * BLINK);
        last = points(time)?;
        if view(last) != first {
            return Some(time.min(until));
        }
    }
    None
}

fn cells_to_watch(area: Rect) -> Vec<Cell> {
    if count_cells(area) > MOST_CELLS { vec![ANY_CELL] } else { cells_in(area).collect() }
}

/// The changes of place and route that could alter some sights. With them comes the time at which
/// the view would next change with none of those, or else `until`.
fn what_to_watch(
    present: Present,
    agent: EntityId,
    sights: &[&Glimpse],
    mut until: Time,
) -> (Vec<Topic>, Time) {
    let Present { model, world, now, .. } = present;
    let (eye, holder) = (world.eye(agent, now), model.core.holder);
    let mut places: Vec<EntityId> =
        eye.around().iter().chain(eye.through_windows()).copied().collect();
    let area = eye.field().map(|(point, range)| {
        let pace = world.motion(agent).map_or(0, |(_, pace)| pace);
        if pace > 0 && sights.iter().any(|sight| sight.thing().is_none()) {
            until = until.min(now + LOOK_AHEAD);
        }
        let walked = pace.saturating_mul(LOOK_AHEAD / SECOND).min(i32::MAX.into());
        let area = Rect::spanning(point, point).grown(range + walked);
        let sites = world.ground.cover().places_in(area);
        places.extend(sites.iter().filter(|site| !site.is_roofed).map(|site| site.place));
        area
    });
    let (mut topics, mut others) = (Vec::new(), Vec::new());
    let mut handled = FxHashSet::default();
    for sight in sights.iter().filter(|sight| sights.len() == 1 || handled.insert(**sight)) {
        if let Glimpse::Looking(kinds) = **sight {
            for kind in kinds.iter().filter(|&kind| !model.is_a(kind, model.core.agent)) {
                topics.extend(places.iter().map(|&place| Topic::Referrers(holder, place, kind)));
                let cells = area.into_iter().flat_map(cells_to_watch);
                topics.extend(cells.map(|cell| Topic::Passes(kind, cell)));
            }
            let near = area.into_iter().flat_map(|area| world.near(area, kinds, false));
            others.extend(near.filter(|&thing| !model.is_agent(thing)));
        } else if let Some(thing) = sight.thing() {
            let carrier = world.carrier(thing);
            topics.extend([thing, carrier].map(|moved| Topic::Attribute(moved, holder)));
            others.extend(area.map(|_| carrier));
        }
    }
    topics.push(Topic::Moves(world.carrier(agent)));
    others.sort_unstable();
    others.dedup();
    if let Some((_, range)) = eye.field() {
        for other in others.into_iter().filter(|&other| other != agent) {
            topics.push(Topic::Moves(other));
            until = next_change_of_view(present, [agent, other], range, until).unwrap_or(until);
        }
    }
    (topics, until)
}

impl Senses<'_> {
    /// A walker has entered another place. `is_passing` says that it will not stay to look round.
    pub fn note_threshold(&mut self, walker: EntityId, is_passing: bool) {
        let Some(mind) = self.minds.get_mut(walker) else { return };
        let is_on_lookout = || {
            !self.present.rules.newsworthy.is_empty()
                || !mind.attention.lookout().is_empty()
                || mind.agenda.entries().iter().any(|entry| !entry.awaited_sights.is_empty())
        };
        if is_passing || is_on_lookout() {
            mind.attention.note_news();
            self.schedule.wake(mind, self.present.now);
        }
    }

    /// Has an entry reconsidered when the agent's view of any sights among some glimpses changes.
    pub fn await_sights(&mut self, id: EntryId, glimpses: &[Glimpse]) {
        let Some(entry) = self.minds.entry_mut(id) else { return };
        entry.awaited_sights =
            glimpses.iter().filter(|glimpse| glimpse.needs_lookout()).cloned().collect();
        entry.last_view = match &entry.awaited_sights[..] {
            [] => 0,
            sights => view_of(self.present, id.agent, sights),
        };
    }

    /// Takes in what has come into view since the agent last thought.
    pub fn look_about(&mut self, agent: EntityId) {
        let present @ Present { now, .. } = self.present;
        let Some(mind) = self.minds.get_mut(agent) else { return };
        for id in mind.agenda.select(|entry| !entry.awaited_sights.is_empty()) {
            let Some(entry) = mind.agenda.entry_mut(id) else { continue };
            let view = view_of(present, agent, &entry.awaited_sights);
            if std::mem::replace(&mut entry.last_view, view) != view {
                entry.reconsider(now);
                mind.agenda.backlog_mut().into_iter().for_each(|backlog| backlog.may_retry = true);
                mind.attention.note_news();
            }
        }
        // Anyone remembers what is news, whether or not they were looking for it.
        let news = news_in_view(present, mind);
        self.learn(agent, &news);
    }

    /// Watches for changes of place and route. Gives the time at which the view would next change
    /// with none of those, or else `until`.
    pub fn keep_lookout(&mut self, agent: EntityId, until: Time) -> Time {
        self.look_out_for_agents(agent);
        let Some(mind) = self.minds.get(agent) else { return until };
        let agents = self.present.model.family(self.present.model.core.agent);
        let is_of_things = |sight: &&Glimpse| match **sight {
            Glimpse::Looking(kinds) => agents.spanning(kinds) != agents,
            _ => sight.thing().is_some(),
        };
        let awaited = mind.agenda.entries().iter().flat_map(|entry| &entry.awaited_sights);
        let sights: SmallVec<[&Glimpse; 4]> =
            mind.attention.lookout().iter().chain(awaited).filter(is_of_things).collect();
        if sights.is_empty() {
            return until;
        }
        self.present.world.announce_routes();
        let (topics, until) = what_to_watch(self.present, agent, &sights, until);
        for topic in topics {
            self.schedule.watch(topic, agent, Urgency::Rethink, self.present.now);
        }
        until
    }
}
