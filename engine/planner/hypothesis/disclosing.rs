//! What an imagined step would let others see and be told.

use super::{Entry, Hypothesis};
use crate::logic::*;
use crate::model::*;
use crate::planner::Situation;
use crate::planner::fingerprint::fingerprint;

/// Of a crowd, a plan allows for as many onlookers as would notice.
const MOST_ONLOOKERS: usize = 16;

impl Hypothesis<'_> {
    pub fn disclosures(&self) -> &[Disclosure] {
        &self.disclosures
    }

    /// Those who take an action, and those in the same place who would see it.
    pub fn onlookers(&self, id: ActionId, args: &[Value]) -> Party {
        let (evaluator, model) = (self.evaluator(), self.situation.model);
        let (action, bindings) = (&model[id], &mut Bindings::from_slice(args));
        let range = action.seen_within.as_ref().and_then(|range| evaluator.number(range, bindings));
        let mut near = Party::new();
        if let Some(performer) = args[0].entity().filter(|_| range.is_none_or(|range| range.0 > 0))
        {
            let _ = evaluator.each_at(performer, model.family(model.core.agent), &mut |other| {
                let sees = evaluator.is_at(other, performer) && self.sight_limit(other) != Some(0);
                near.extend(sees.then_some(other));
                GO_ON
            });
        }
        near.sort_by_cached_key(|&other| (!args.contains(&other.into()), self.lot(other)));
        near.truncate(MOST_ONLOOKERS);
        near.extend(action.roles.iter().filter_map(|role| args[role.slot].entity()));
        near.sort_unstable();
        near.dedup();
        near
    }

    /// Call it once the action's `updates` are committed.
    pub fn disclose(&mut self, id: ActionId, args: &[Value], updates: &[Update]) {
        let Situation { model, now, agent, .. } = self.situation;
        let shown = updates.iter().filter_map(Update::fact).filter(|fact| is_on_show(model, fact));
        let (shown, claims): (Vec<Fact>, _) = (shown.collect(), self.evaluator().claims(id, args));
        if shown.is_empty() && claims.is_empty() {
            return;
        }
        // To look round a crowd is costly, and a word to one listener who is in sight needs none of it.
        let is_private =
            |claim: &Claim| claim.listener.is_some_and(|it| self.sees(claim.teller, it, now));
        let onlookers = match shown.is_empty() && claims.iter().all(is_private) {
            true => Party::new(),
            false => self.onlookers(id, args),
        };
        for fact in shown.into_iter().filter(|_| onlookers[..] != [agent]) {
            let value = fact.read(self, now);
            self.add_disclosure(Disclosure::seen(fact, value, now, onlookers.clone()));
        }
        for claim in claims {
            let is_reached = |&listener: &EntityId| {
                onlookers.contains(&listener) || self.sees(claim.teller, listener, now)
            };
            let named =
                claim.listener.map(|named| Party::from_iter(Some(named).filter(is_reached)));
            let told = self.evaluator().disclosure_of(&claim, named.as_ref().unwrap_or(&onlookers));
            if let Some(mut told) = told {
                // Another who is foreseen to lie is not thought to believe it.
                told.among.retain(|&mut it| it != claim.teller || it == agent || !claim.is_lie);
                self.add_disclosure(told);
            }
        }
    }

    /// It takes an entry in the log, which no read finds, so that `undo` takes it back too.
    fn add_disclosure(&mut self, disclosure: Disclosure) {
        let before = self.totals;
        let Some(disclosed) = before.disclosed.checked_add(1) else { return };
        let Disclosure { fact, value, among, .. } = &disclosure;
        if self.disclosures.last().is_some_and(|last| *last == disclosure) {
            return;
        }
        self.totals.disclosed = disclosed;
        self.totals.fingerprint ^= fingerprint((fact, value, among));
        let nothing = EntityId::new(self.situation.model.core.thing, u32::MAX, 0);
        let (fact, value) = (Fact::Position(nothing), Value::NOTHING);
        self.log.push(Entry { fact, value, overrides: None, is_overridden: true, before });
        self.disclosures.push(disclosure);
    }
}
