//! Every agent's mind. Any id may be stale, so each look-up may find nothing.

use std::hint::black_box;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::base::Time;
use crate::logic::Facts;
use crate::model::{ActionId, EntityId};
use crate::save;
use crate::sim::mind::{Activity, Entry, EntryId, EntryIds, Execution, Letdown, Mind};
use crate::sim::per_thing::PerThing;
use crate::sim::saving::{Capture, Differences, Translation};
use crate::sim::world::World;

#[derive(Default)]
pub struct Minds(PerThing<Box<Mind>>);

impl Minds {
    pub fn add(&mut self, mind: Mind) {
        self.0.put(mind.agent, Box::new(mind));
    }

    pub fn remove(&mut self, agent: EntityId) {
        if self.get(agent).is_some() {
            self.0.take(agent);
        }
    }

    pub fn get(&self, agent: EntityId) -> Option<&Mind> {
        self.0.get(agent).map(|mind| &**mind).filter(|mind| mind.agent == agent)
    }

    pub fn get_mut(&mut self, agent: EntityId) -> Option<&mut Mind> {
        self.0.get_mut(agent).map(|mind| &mut **mind).filter(|mind| mind.agent == agent)
    }

    pub fn all(&self) -> impl Iterator<Item = &Mind> {
        self.0.values().map(|mind| &**mind)
    }

    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut Mind> {
        self.0.values_mut().map(|mind| &mut **mind)
    }

    /// Some of an agent's entries, oldest first.
    pub fn select(&self, agent: EntityId, is_wanted: impl Fn(&Entry) -> bool) -> EntryIds {
        self.get(agent).map(|mind| mind.agenda.select(is_wanted)).unwrap_or_default()
    }

    pub fn leader(&self, agent: EntityId) -> Option<&Entry> {
        self.get(agent)?.agenda.leader()
    }

    pub fn entry(&self, id: EntryId) -> Option<&Entry> {
        self.get(id.agent)?.agenda.entry(id)
    }

    pub fn with_entry(&self, id: EntryId) -> Option<(&Mind, &Entry)> {
        let mind = self.get(id.agent)?;
        Some((mind, mind.agenda.entry(id)?))
    }

    pub fn entry_mut(&mut self, id: EntryId) -> Option<&mut Entry> {
        self.get_mut(id.agent)?.agenda.entry_mut(id)
    }

    pub fn remove_entry(&mut self, id: EntryId) -> Option<Entry> {
        self.get_mut(id.agent)?.remove_entry(id)
    }

    /// An entry's action, unless it has none or is only waiting to start it.
    pub fn running(&self, id: EntryId) -> Option<&Activity> {
        self.entry(id)?.running()
    }

    /// The action of an agent's leading entry, running or awaited.
    pub fn doing(&self, agent: EntityId) -> Option<ActionId> {
        Some(self.leader(agent)?.activity.as_ref()?.action)
    }

    /// Names the happening that an entry's next one follows from.
    pub fn set_cause(&mut self, id: EntryId, happening: u64) {
        if let Some(entry) = self.entry_mut(id) {
            entry.cause = Some(happening);
        }
    }

    /// The happenings that an entry's next step follows from.
    pub fn causes_of_next_step(&self, id: EntryId) -> SmallVec<[u64; 2]> {
        self.entry(id).map(Entry::causes_of_next_step).unwrap_or_default()
    }

    /// An agent has been let down, and will not yet try this action with this other again.
    pub fn rebuff(
        &mut self,
        agent: EntityId,
        action: ActionId,
        other: EntityId,
        letdown: Letdown,
        now: Time,
    ) {
        if let Some(mind) = self.get_mut(agent) {
            mind.agenda.rebuff(action, other, letdown, now);
        }
    }

    pub fn execution(&self, id: EntryId) -> Option<&Execution> {
        self.entry(id)?.execution.as_deref()
    }

    pub fn execution_mut(&mut self, id: EntryId) -> Option<&mut Execution> {
        self.entry_mut(id)?.execution.as_deref_mut()
    }

    /// Has everyone forget their responses to the chains of reactions that can go no further.
    pub fn forget_ended_chains(&mut self) {
        let mut live = FxHashSet::default();
        for mind in self.all() {
            live.extend(mind.agenda.entries().iter().filter_map(|entry| entry.root));
            live.extend(mind.attention.chains());
        }
        self.all_mut().for_each(|mind| mind.attention.keep_responses(|root| live.contains(&root)));
    }

    /// In a large town, a turn begins by waiting for one piece of memory after another. Fetching
    /// them for several agents at once lets those waits overlap. It changes nothing.
    pub fn prefetch<const COUNT: usize>(&self, agents: [EntityId; COUNT]) {
        // Each pass reads only what the one before has shown the way to.
        let minds = agents.map(|agent| self.0.get(agent).map(|mind| &**mind));
        let minds = || minds.iter().flatten().copied();
        for mind in minds() {
            black_box((mind.agent, mind.obligations.debts().len()));
            mind.agenda.prefetch();
            mind.attention.prefetch();
        }
        let entries = || minds().flat_map(|mind| mind.agenda.entries());
        for entry in entries() {
            black_box((entry.id.serial, entry.turn.is_some(), entry.args.len(), entry.not_before));
            black_box((entry.execution.is_some(), entry.last_view, entry.is_stuck, entry.goal()));
            black_box((
                entry.awaited_sights.len(),
                entry.activity.is_some(),
                entry.paused.is_some(),
            ));
        }
        minds().for_each(|mind| mind.agenda.rests.prefetch());
        for entry in entries() {
            black_box(entry.deadline.as_ref().map(|deadline| deadline.at));
            if let Some(activity) = &entry.activity {
                black_box((
                    activity.due(),
                    activity.args.len(),
                    activity.claimed.len(),
                    activity.began,
                ));
            }
            if let Some(execution) = &entry.execution {
                black_box((execution.next, execution.plan.steps.len(), execution.given.len()));
            }
        }
        for step in entries().flat_map(Entry::steps_in_view) {
            black_box((step.work, step.args.len()));
        }
    }
}

impl Capture for Minds {
    type Saved = Vec<save::Mind>;

    fn capture(&self) -> Self::Saved {
        self.all().map(Mind::capture).collect()
    }
}

impl Minds {
    pub fn restore(
        saved: &[save::Mind],
        by: &Translation,
        world: &World,
        differences: &mut Differences,
    ) -> Self {
        let mut minds = Self::default();
        let restored = saved.iter().filter_map(|mind| Mind::restore(mind, by, differences));
        restored.filter(|mind| world.exists(mind.agent)).for_each(|mind| minds.add(mind));
        minds
    }
}
