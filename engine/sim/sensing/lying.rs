//! Lies: whether a telling is one, who is taken in, and when it comes out.

use super::Senses;
use crate::logic::{Fact, Lie, Recollection};
use crate::model::*;
use crate::sim::mind::{Deception, FRESH_SIGHTING, Knowledge, Mind, Origin};
use crate::sim::parts::RecordKind;
use crate::sim::present::Present;

/// A lie that has been recorded, and has yet to be judged.
pub struct LieTold {
    pub liar: EntityId,
    pub listener: EntityId,
    pub lie: Lie,
    pub happening: u64,
}

/// Whether an agent's lies are told apart from whatever else it says.
pub fn is_answerable_for_lies(present: Present, teller: EntityId) -> bool {
    let (model, truth) = (present.model, present.truth());
    let binds = |&norm: &NormId| {
        model.is_a(teller.kind(), model[norm].kind()) && truth.is_held_to(teller, norm)
    };
    model.imagines_minds(teller) || model.lookup.lying_norms.iter().any(binds)
}

/// What an agent has seen for itself of a fact, too lately before `time` to be talked out of.
fn fresh_sighting(
    present: Present,
    mind: &Mind,
    fact: &Fact,
    time: crate::base::Time,
) -> Option<Value> {
    let Knowledge { value, observed, origin, .. } = present.beliefs(mind).knowledge(fact);
    (origin == Origin::Seen && time < observed + FRESH_SIGHTING).then_some(value)
}

/// Whether an agent now knows that a lie was untrue. `None` while it cannot tell.
fn is_exposed(present: Present, mind: &Mind, deception: &Deception) -> Option<bool> {
    match &deception.lie {
        Lie::Fact(fact, told) => {
            fresh_sighting(present, mind, fact, deception.time).map(|seen| seen != *told)
        }
        Lie::Deed(name, things) => {
            let mut memories = present.world.memories(mind.agent, present.now);
            let is_it =
                |memory: &&Recollection| (memory.deed.name, &memory.deed.args) == (*name, things);
            memories.find(is_it).filter(|memory| memory.certainty == 0).map(|_| true)
        }
    }
}

impl Senses<'_> {
    pub(super) fn is_lie(
        &self,
        teller: EntityId,
        listener: EntityId,
        fact: &Fact,
        value: Value,
    ) -> bool {
        let present = self.present;
        let believes_otherwise = |mind| fact.read(&present.beliefs(mind), present.now) != value;
        teller != listener
            && is_answerable_for_lies(present, teller)
            && self.minds.get(teller).is_some_and(believes_otherwise)
    }

    /// Where the KB does not say how far an agent trusts others, it believes all but a known liar.
    pub(super) fn takes_word_of(&self, listener: EntityId, teller: EntityId) -> bool {
        let present @ Present { model, now, .. } = self.present;
        let intrigue = self.minds.get(listener).and_then(|mind| mind.intrigue.as_ref());
        match model[listener.kind()].credence {
            Some(_) => present.credence(listener, teller) >= Recollection::CREDIBLE,
            None => intrigue.is_none_or(|intrigue| !intrigue.has_caught(teller, now)),
        }
    }

    pub(super) fn tell_lie(
        &mut self,
        [liar, listener]: [EntityId; 2],
        fact: Fact,
        known: Knowledge,
        cause: Option<u64>,
        (is_narrated, is_first): (bool, bool),
    ) -> LieTold {
        let known = self.record_telling(Some(liar), listener, &fact, known, cause, is_narrated);
        let lie = Lie::Fact(fact.clone(), known.value);
        let told = self.record_lie([liar, listener], lie, known.cause, is_first);
        let seen = |mind| fresh_sighting(self.present, mind, &fact, self.present.now);
        if self.minds.get(listener).and_then(seen).is_none() {
            self.hear(Some(liar), listener, fact, known);
        }
        told
    }

    pub fn record_lie(
        &mut self,
        [liar, listener]: [EntityId; 2],
        lie: Lie,
        cause: Option<u64>,
        is_first: bool,
    ) -> LieTold {
        let kind = RecordKind::Lied(Box::new(lie.clone()), is_first);
        let happening =
            self.recorder.record(Some(liar), Some(listener), kind, &lie.things(), cause);
        LieTold { liar, listener, lie, happening }
    }

    /// The lies that an agent has just seen through. It forgets any that have turned out to be true.
    pub fn see_through_lies(&mut self, agent: EntityId) -> Vec<Deception> {
        let (present, Some(mind)) = (self.present, self.minds.get_mut(agent)) else {
            return Vec::new();
        };
        let (mut settled, mut exposed) = (Vec::new(), Vec::new());
        for deception in mind.intrigue.iter().flat_map(|intrigue| intrigue.deceptions()) {
            let verdict = is_exposed(present, mind, deception);
            settled.extend(verdict.map(|_| deception.happening));
            exposed.extend((verdict == Some(true)).then_some(deception.happening));
        }
        let Some(intrigue) = &mut mind.intrigue else { return Vec::new() };
        let mut found = intrigue.take_deceptions(&settled, present.now);
        found.retain(|deception| exposed.contains(&deception.happening));
        for Deception { liar, lie, .. } in &found {
            intrigue.note_liar(*liar, present.now);
            if let Lie::Fact(fact, _) = lie {
                mind.beliefs.discount_telling(*liar, fact);
            }
        }
        found
    }
}
