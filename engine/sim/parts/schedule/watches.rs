//! Who is waiting for what to change. A watch fires once.
//!
//! A watch on a particular thing also lapses unless it is renewed, or an agent would come to watch
//! all that it had ever looked at. One that has lapsed is never acted on or saved, so it makes no
//! difference when it is swept out.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::base::{DAY, Time};
use crate::logic::Facts;
use crate::model::{EntityId, KindId, RelationId};
use crate::sim::mind::Urgency;
use crate::sim::world::{Topic, World};

/// An agent thinks at least daily, and checks a plan at least every other day. Both renew watches.
const DAYS_KEPT: u32 = 4;
/// Fewer watches than this are not worth a sweep.
const FIRST_SWEEP: usize = 1_024;

/// By urgency, the day on which one agent's watch on one topic lapses.
#[derive(Clone, Copy, Default)]
pub struct Watch([u32; 2]);

pub type Watchers = FxHashMap<EntityId, Watch>;

fn day(time: Time) -> u32 {
    u32::try_from(time.0 / DAY).unwrap_or(0)
}

impl Watch {
    /// Each urgency that has not lapsed, lowest first, with the day on which it will.
    fn standing(self, now: Time) -> impl Iterator<Item = (Urgency, u32)> {
        let all = [Urgency::Rethink, Urgency::RetryStuckGoals].into_iter().zip(self.0);
        all.filter(move |&(_, end)| day(now) < end)
    }

    /// `None` if it has lapsed.
    pub fn urgency(self, now: Time) -> Option<Urgency> {
        self.standing(now).last().map(|(urgency, _)| urgency)
    }
}

#[derive(Default)]
pub struct Watches {
    by_topic: FxHashMap<Topic, Watchers>,
    /// Of pairs of a topic and an agent.
    count: usize,
    count_after_sweep: usize,
    /// By kind: at least the topics about all things of it that anyone is watching.
    on_kinds: Vec<SmallVec<[Topic; 2]>>,
    /// At least the relations that anyone is watching as a whole.
    on_relations: Vec<RelationId>,
}

impl Watches {
    pub fn add(&mut self, topic: Topic, agent: EntityId, urgency: Urgency, now: Time) {
        let end = if topic.is_town_wide() { u32::MAX } else { day(now).saturating_add(DAYS_KEPT) };
        self.add_until(topic, agent, urgency, end);
    }

    pub(super) fn add_until(&mut self, topic: Topic, agent: EntityId, urgency: Urgency, end: u32) {
        let watchers = self.by_topic.entry(topic).or_default();
        let before = watchers.len();
        watchers.entry(agent).or_default().0[urgency as usize] = end;
        self.count += watchers.len() - before;
        if before == 0 {
            self.list(topic);
        }
    }

    fn list(&mut self, topic: Topic) {
        match topic {
            Topic::Kind(kind) | Topic::AttributeInView(kind, _) => {
                self.on_kinds.resize(self.on_kinds.len().max(kind.index() + 1), SmallVec::new());
                let topics = &mut self.on_kinds[kind.index()];
                topics.extend((!topics.contains(&topic)).then_some(topic));
            }
            Topic::Relation(relation, None) if !self.on_relations.contains(&relation) => {
                self.on_relations.push(relation);
            }
            _ => {}
        }
    }

    pub fn on_kind(&self, kind: KindId) -> &[Topic] {
        self.on_kinds.get(kind.index()).map_or(&[], |topics| topics)
    }

    pub fn on_relations(&self) -> &[RelationId] {
        &self.on_relations
    }

    /// False if nobody is watching a whole kind or a whole relation.
    pub fn has_broad_topics(&self) -> bool {
        !self.on_kinds.is_empty() || !self.on_relations.is_empty()
    }

    pub fn watchers(&self, topic: Topic) -> Option<&Watchers> {
        self.by_topic.get(&topic)
    }

    /// Ends every watch on a topic but that of `spared`, and gives those that it ended.
    pub fn take_all(&mut self, topic: Topic, spared: Option<EntityId>) -> Option<Watchers> {
        let mut watchers = self.by_topic.remove(&topic)?;
        if let Some(kept) = spared.and_then(|agent| watchers.remove_entry(&agent)) {
            self.by_topic.insert(topic, Watchers::from_iter([kept]));
        }
        self.count -= watchers.len();
        Some(watchers)
    }

    pub fn take(&mut self, topic: Topic, agent: EntityId) -> Option<Watch> {
        let watch = self.by_topic.get_mut(&topic)?.remove(&agent)?;
        self.count -= 1;
        Some(watch)
    }

    /// Frees the watches that can no longer wake anyone, whenever the number of all has doubled.
    /// No news may be waiting to be spread.
    pub fn sweep(&mut self, world: &World, now: Time) {
        if self.count < FIRST_SWEEP + 2 * self.count_after_sweep {
            return;
        }
        self.by_topic.retain(|topic, watchers| {
            watchers.retain(|&agent, watch| watch.urgency(now).is_some() && world.exists(agent));
            watchers.shrink_to_fit();
            !watchers.is_empty() && topic.thing().is_none_or(|thing| world.exists(thing))
        });
        self.count = self.by_topic.values().map(Watchers::len).sum();
        self.count_after_sweep = self.count;
    }

    /// Those that a sweep would leave, in order, each with the day on which it lapses.
    pub(super) fn standing(
        &self,
        world: &World,
        now: Time,
    ) -> Vec<(Topic, EntityId, Urgency, u32)> {
        let mut standing = Vec::new();
        for (&topic, watchers) in &self.by_topic {
            if topic.thing().is_none_or(|thing| world.exists(thing)) {
                for (&agent, watch) in watchers.iter().filter(|&(&agent, _)| world.exists(agent)) {
                    let urgencies = watch.standing(now);
                    standing.extend(urgencies.map(|(urgency, end)| (topic, agent, urgency, end)));
                }
            }
        }
        standing.sort_unstable();
        standing
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::logic::Store;
    use crate::sim::tests::{thing, town};

    #[test]
    fn watches_on_things_that_are_gone_and_watches_that_have_lapsed_are_freed() {
        let mut town = town("kind Coin", "use: rules\nthings: {ann: Agent, coin: Coin}");
        let (ann, coin, now) = (thing(&town, "ann"), thing(&town, "coin"), town.now);
        let mut watches = Watches::default();
        for round in 0..20_000 {
            let (minted, later) = (town.world.add(coin.kind()), now + round * DAY / 50);
            watches.add(Topic::Moves(minted), ann, Urgency::Rethink, later);
            watches.add(Topic::Moves(coin), ann, Urgency::Rethink, later);
            if round % 2 == 0 {
                town.world.remove(minted, later);
            }
            watches.sweep(&town.world, later);
            assert!(watches.by_topic.len() < 2 * FIRST_SWEEP);
            assert!(watches.watchers(Topic::Moves(coin)).is_some());
        }
    }
}
