//! Wakes an agent when what it is looking out for comes into view or leaves it. The moment is
//! worked out ahead from the two routes, and again whenever either changes.

use smallvec::SmallVec;

use super::witnessing::REACTION_TIME;
use crate::base::{Millis, Point, Rect, SECOND, Time, stable_mix};
use crate::logic::{Fact, Facts, GO_ON, REACH, STOP};
use crate::model::*;
use crate::sim::mind::{EntryId, Glimpse};
use crate::sim::schedule::Topic;
use crate::sim::space::cells_in;
use crate::sim::world::Eye;
use crate::sim::{Percept, Town};

/// Sight is judged at whole multiples of this.
const BLINK: Millis = 200;
/// A walker works out its meetings this far ahead.
const STRETCH: Millis = 30 * SECOND;
/// How many things of the kinds that it looks for an agent can keep track of.
const MOST_IN_MIND: usize = 64;
/// With more facts of news than this, it is quicker to look round after all.
const FEW: usize = 16;

impl Town {
    pub(in crate::sim) fn is_on_lookout(&self, agent: EntityId) -> bool {
        let is_looking = |mind: &crate::sim::mind::Mind| {
            !mind.lookout.is_empty() || mind.queue.iter().any(|own| !own.awaits.0.is_empty())
        };
        self.policy.notices_meetings()
            || !self.digest.newsworthy.is_empty()
            || self.mind(agent).is_some_and(is_looking)
    }

    fn in_sight(&self, agent: EntityId, kinds: KindRange) -> Vec<EntityId> {
        let mut seen = Vec::new();
        let _ = self.world.each_in_sight(agent, kinds, self.now, &mut |thing| {
            seen.extend((thing != agent).then_some(thing));
            if seen.len() < MOST_IN_MIND { GO_ON } else { STOP }
        });
        seen
    }

    /// A fingerprint of what an agent sees, and has within reach, of some sights.
    fn view_of(&self, agent: EntityId, sights: &[Glimpse]) -> u64 {
        let (truth, mut view) = (self.world.evaluator(self.now), Vec::new());
        for sight in sights {
            let things = match *sight {
                Glimpse::Looking(kinds) => self.in_sight(agent, kinds),
                _ => sight
                    .thing()
                    .into_iter()
                    .filter(|&thing| self.world.sees(agent, thing, self.now))
                    .collect(),
            };
            view.extend(things.into_iter().map(|thing| (thing, truth.is_at(agent, thing))));
        }
        let code =
            |(thing, is_near): (EntityId, bool)| [Value::from(thing).0 as u64, is_near.into()];
        stable_mix(view.into_iter().flat_map(code))
    }

    pub(in crate::sim) fn await_sights(
        &mut self,
        job: EntryId,
        glimpses: &[Glimpse],
    ) -> Option<()> {
        let sights: Vec<Glimpse> =
            glimpses.iter().filter(|own| own.needs_lookout()).cloned().collect();
        let view = if sights.is_empty() { 0 } else { self.view_of(job.agent, &sights) };
        self.entry_mut(job)?.awaits = (sights, view);
        Some(())
    }

    /// Takes in what has come into view since the agent last thought.
    pub(in crate::sim) fn look_about(&mut self, agent: EntityId) -> Option<()> {
        let now = self.now;
        for job in self.mind(agent)?.jobs(|own| !own.awaits.0.is_empty()) {
            let view = self.view_of(agent, &self.entry(job)?.awaits.0);
            let own = self.entry_mut(job)?;
            if std::mem::replace(&mut own.awaits.1, view) != view {
                own.reconsider(now);
                self.mind_mut(agent)?.has_news = true;
            }
        }
        if self.policy.notices_meetings() {
            let company = self.in_sight(agent, self.model.family(self.model.core.agent));
            let before = std::mem::replace(&mut self.mind_mut(agent)?.company, company.clone());
            for other in company.into_iter().filter(|other| !before.contains(other)) {
                self.perceive(agent, Percept::Meeting(other), REACTION_TIME);
            }
        }
        self.notice_news(agent)
    }

    /// News is rare, so it is quicker to look for those whom it is about than to look round.
    fn may_see_news(&self, agent: EntityId, kind: KindId) -> bool {
        let mut looks = 0;
        let mut look = |args: &[Value]| {
            looks += 1;
            let subject =
                args.first().and_then(|own| own.entity()).filter(|own| own.kind() == kind);
            let is_seen = subject.is_some_and(|own| self.world.sees(agent, own, self.now));
            if is_seen || looks > FEW { STOP } else { GO_ON }
        };
        let mut relations = self.digest.open_news.iter();
        !self.model[kind].news.is_empty()
            || relations.any(|&own| self.world.each_tuple(own, None, &mut look).is_break())
    }

    /// Anyone remembers what is news, whether or not they were looking for it.
    fn notice_news(&mut self, agent: EntityId) -> Option<()> {
        let is_blank =
            |&own: &RelationId| self.world.each_tuple(own, None, &mut |_| STOP).is_continue();
        let has_attributes =
            self.digest.newsworthy.iter().any(|&own| !self.model[own].news.is_empty());
        (has_attributes || !self.digest.open_news.iter().all(is_blank)).then_some(())?;
        let (model, mut glimpses) = (&self.model, Vec::new());
        for &kind in self.digest.newsworthy.iter().filter(|&&own| self.may_see_news(agent, own)) {
            for thing in self.in_sight(agent, KindRange::exactly(kind)) {
                let mut facts: Vec<Fact> =
                    model[kind].news.iter().map(|&own| Fact::Attribute(thing, own)).collect();
                for &relation in &self.digest.open_news {
                    let _ = self.world.each_tuple(relation, Some((0, thing.into())), &mut |args| {
                        facts.push(Fact::Related(relation, args.into()));
                        GO_ON
                    });
                }
                let outlook = self.outlook(self.mind(agent)?);
                glimpses.extend(
                    facts
                        .into_iter()
                        .filter(|fact| outlook.perceives_fact(fact))
                        .map(Glimpse::Fact),
                );
            }
        }
        self.learn(agent, &glimpses);
        Some(())
    }

    /// Watches for changes of place and route. Gives the time at which the view would next change
    /// with none of those, or else `until`.
    pub(in crate::sim) fn keep_lookout(
        &mut self,
        agent: EntityId,
        mut until: Time,
    ) -> Option<Time> {
        let (mind, core, now) = (self.mind(agent)?, self.model.core, self.now);
        let meetings =
            self.policy.notices_meetings().then(|| Glimpse::Looking(self.model.family(core.agent)));
        let sights = mind
            .lookout
            .iter()
            .chain(mind.queue.iter().flat_map(|own| &own.awaits.0))
            .chain(&meetings);
        let sights: SmallVec<[&Glimpse; 4]> = sights.collect();
        if sights.is_empty() {
            return Some(until);
        }
        // Routes are announced only once there is an index of them.
        self.world.traffic();
        let eye = Eye::new(&self.world, agent, now);
        let mut places: Vec<EntityId> = eye.around.iter().chain(eye.panes()).copied().collect();
        let (mut topics, mut others) = (Vec::new(), Vec::new());
        let area = eye.field().map(|(point, range)| {
            let pace = self.world.motion(agent).map_or(0, |motion| motion.1);
            if pace > 0 && sights.iter().any(|sight| sight.thing().is_none()) {
                until = until.min(now + STRETCH);
            }
            let area = Rect::spanning(point, point)
                .grown(range + (pace * (STRETCH / SECOND)).min(range * 8));
            places.extend(
                self.world
                    .ground
                    .cover()
                    .places_in(area)
                    .iter()
                    .filter(|own| !own.is_roofed)
                    .map(|own| own.place),
            );
            area
        });
        for (_, sight) in
            sights.iter().enumerate().filter(|(index, own)| !sights[..*index].contains(own))
        {
            if let Glimpse::Looking(kinds) = **sight {
                for kind in kinds.iter() {
                    topics.extend(
                        places.iter().map(|&place| Topic::Referrers(core.holder, place, kind)),
                    );
                    topics.extend(
                        area.into_iter().flat_map(cells_in).map(|cell| Topic::Passes(kind, cell)),
                    );
                }
                others
                    .extend(area.into_iter().flat_map(|area| self.world.near(area, kinds, false)));
            } else if let Some(thing) = sight.thing() {
                let carrier = self.world.carrier(thing);
                topics.extend([thing, carrier].map(|own| Topic::Attribute(own, core.holder)));
                others.extend(area.map(|_| carrier));
            }
        }
        topics.push(Topic::Moves(self.world.carrier(agent)));
        others.sort_unstable();
        others.dedup();
        for &other in others.iter().filter(|&&other| other != agent) {
            topics.push(Topic::Moves(other));
            until = self.next_change_of_view(agent, other, eye.field()?.1, until).unwrap_or(until);
        }
        drop((eye, sights));
        topics.into_iter().for_each(|topic| self.schedule.watch(topic, agent, false));
        Some(until)
    }

    /// When two things next come into or go out of each other's sight or reach.
    fn next_change_of_view(
        &self,
        agent: EntityId,
        other: EntityId,
        range: i64,
        until: Time,
    ) -> Option<Time> {
        let motions = [agent, other].map(|own| self.world.motion(own));
        let end = motions.iter().flatten().map(|motion| motion.0).max()?;
        let pace: i64 = motions.iter().flatten().map(|motion| motion.1).sum();
        let points = |time| {
            self.world
                .evaluator(time)
                .position(agent)
                .zip(self.world.evaluator(time).position(other))
        };
        let view = |(a, b): (Point, Point)| {
            (
                a.distance(b) <= range && self.world.ground.cover().is_clear(a, b),
                a.distance(b) <= REACH,
            )
        };
        let (mut time, mut last) = (self.now, points(self.now)?);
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
}
