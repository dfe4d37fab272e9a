//! What an agent thinks that another believes: a view like any other, which lies over the agent's own
//! and remembers what the agent knows to have been disclosed to that other.

use super::BeliefView;
use crate::base::{HOUR, Millis};
use crate::logic::{Disclosure, Facts, GO_ON};
use crate::model::*;
use crate::sim::mind::{About, Belief, Knowledge, Memory, Origin};
use crate::sim::world::Surroundings;

/// For so long, what someone has seen for themselves is proof against a lie.
pub const FRESH_SIGHTING: Millis = HOUR;

impl<F: Surroundings + ?Sized> BeliefView<'_, F> {
    /// Past the depth that the first imaginer can follow, everyone believes as the last one does.
    pub(super) fn lend_view_of(
        &self,
        other: EntityId,
        (state, later): (&dyn Facts, &[Disclosure]),
        run: &mut dyn FnMut(&dyn Facts),
    ) {
        let outer = self.memory.imaginers();
        let depth = self.model[outer.first().unwrap_or(&self.agent).kind()].imagines;
        if other == self.agent || outer.len() >= depth {
            return run(state);
        }
        let known = self.memory.disclosures();
        self.faults.count_looks(known.len() + later.len());
        let theirs = || known.iter().chain(later).filter(|disclosure| disclosure.includes(other));
        let mut beliefs: Vec<Belief> = Vec::new();
        for Disclosure { fact, value, time, teller, is_false, .. } in theirs() {
            let is_about = |old: &Belief| matches!(&old.about, About::Fact(its) if its == fact);
            let knows_better = |old: &Belief| {
                let Knowledge { value: seen, observed, origin, .. } = old.known;
                origin == Origin::Seen && seen != *value && *time < observed + FRESH_SIGHTING
            };
            if !(*is_false && beliefs.iter().any(|old| is_about(old) && knows_better(old))) {
                let origin = teller.map_or(Origin::Seen, Origin::Told);
                let known = Knowledge { value: *value, observed: *time, origin, cause: None };
                beliefs.retain(|old| !is_about(old));
                beliefs.push(self.belief(fact.clone(), known));
            }
        }
        let shared = theirs().filter(|_| outer.len() + 1 < depth).cloned().collect();
        let imaginers = outer.iter().copied().chain([self.agent]).collect();
        let memory = Memory::imagined(beliefs, shared, imaginers);
        run(&BeliefView::new(self.scenario, state, &memory, other, self.now, self.faults))
    }

    /// Those whom the agent would have said were in a place, and does not see there.
    pub fn agents_missing_from(&self, place: EntityId) -> Vec<EntityId> {
        let (mut missing, agents) = (Vec::new(), self.model.family(self.model.core.agent));
        let _ = self.each_recalled(self.model.core.holder, place, agents, &mut |other| {
            missing.extend((other != self.agent && !self.in_view(other)).then_some(other));
            GO_ON
        });
        missing
    }
}
