//! What an agent knows to have been disclosed to others. What it thinks that they believe follows from that.

use super::{Belief, Memory};
use crate::logic::{Disclosure, Fact, Party};
use crate::model::*;

#[derive(Clone, Default)]
pub(super) struct OtherMinds {
    /// Oldest first.
    disclosures: Vec<Disclosure>,
    /// For a memory that is itself only imagined: by whom, the real agent first.
    imaginers: Party,
}

/// The least goes first when there is no room.
fn worth_keeping(model: &Model, disclosure: &Disclosure) -> u8 {
    match disclosure.fact {
        _ if disclosure.teller.is_some() => 2,
        Fact::Attribute(thing, id) if id == model.core.holder => match model.is_agent(thing) {
            true => 0,
            false => 1 + u8::from(model[thing.kind()].secrets.contains(&id)),
        },
        Fact::Attribute(_, id) => 1 + u8::from(model[id].is_told),
        Fact::Related(id, _) => 1 + u8::from(model[id].is_told || model[id].is_secret),
        Fact::Offers(..) | Fact::Exists(_) | Fact::Position(_) => 0,
    }
}

impl Memory {
    pub(super) fn imagined(
        beliefs: Vec<Belief>,
        disclosures: Vec<Disclosure>,
        imaginers: Party,
    ) -> Self {
        let mut memory = Memory::of(beliefs);
        memory.others = Some(Box::new(OtherMinds { disclosures, imaginers }));
        memory
    }

    pub fn disclosures(&self) -> &[Disclosure] {
        self.others.as_ref().map_or(&[], |others| &others.disclosures)
    }

    pub(super) fn set_disclosures(&mut self, disclosures: Vec<Disclosure>) {
        let imaginers = Party::new();
        self.others =
            (!disclosures.is_empty()).then(|| Box::new(OtherMinds { disclosures, imaginers }));
    }

    #[inline]
    pub(super) fn imaginers(&self) -> &[EntityId] {
        self.others.as_ref().map_or(&[], |others| &others.imaginers)
    }

    /// Gives the one that has had to go, if there are then more than `room`.
    pub fn add_disclosure(
        &mut self,
        model: &Model,
        new: Disclosure,
        room: usize,
    ) -> Option<Disclosure> {
        let kept = &mut self.others.get_or_insert_default().disclosures;
        // What they saw may yet make them doubt a lie.
        kept.retain(|old| !new.covers(old) || (new.is_false && old.teller.is_none()));
        kept.push(new);
        let positions = (0..kept.len()).filter(|_| kept.len() > room);
        let least = positions.min_by_key(|&position| worth_keeping(model, &kept[position]))?;
        Some(kept.remove(least))
    }

    /// A teller has been found not to have believed what it said.
    pub fn discount_telling(&mut self, teller: EntityId, fact: &Fact) {
        for told in self.others.iter_mut().flat_map(|others| &mut others.disclosures) {
            if told.teller == Some(teller) && told.fact == *fact {
                told.among.retain(|&mut agent| agent != teller);
            }
        }
    }
}
