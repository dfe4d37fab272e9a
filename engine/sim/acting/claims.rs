//! What running actions have set aside, so that two buyers cannot both be buying the last loaf.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::base::Number;
use crate::logic::Update;
use crate::model::{AttributeId, EntityId};
use crate::save;
use crate::sim::mind::EntryId;
use crate::sim::snapshots::{Capture, Translation};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    /// The thing is occupied, or about to be removed.
    Whole,
    /// The attribute is about to be set.
    Attribute(AttributeId),
    /// This much of an amount is about to be spent. Others may spend the rest.
    Funds(AttributeId, Number),
    /// The action only needs the thing to go on existing.
    Involved,
}

impl Claim {
    pub fn conflicts_with(self, other: Claim) -> bool {
        match (self, other) {
            (Claim::Funds(..), Claim::Funds(..)) | (Claim::Involved, _) | (_, Claim::Involved) => {
                false
            }
            (Claim::Whole, _) | (_, Claim::Whole) => true,
            (
                Claim::Attribute(a) | Claim::Funds(a, _),
                Claim::Attribute(b) | Claim::Funds(b, _),
            ) => a == b,
        }
    }

    pub fn of(update: &Update) -> Option<(EntityId, Claim)> {
        match *update {
            Update::Set { entity, attribute, .. } => Some((entity, Claim::Attribute(attribute))),
            Update::Add { entity, attribute, amount } if amount.0 < 0 => {
                Some((entity, Claim::Funds(attribute, Number(-amount.0))))
            }
            Update::Remove(entity) => Some((entity, Claim::Whole)),
            _ => None,
        }
    }
}

pub type Claimed = SmallVec<[(EntityId, Claim); 2]>;

/// By thing: each claim on it, and whose it is.
#[derive(Default)]
pub struct Claims(FxHashMap<EntityId, SmallVec<[(EntryId, Claim); 1]>>);

impl Claims {
    fn on(&self, thing: EntityId) -> impl Iterator<Item = Claim> {
        self.0.get(&thing).into_iter().flatten().map(|entry| entry.1)
    }

    /// The first of the wanted things that someone else has claimed.
    pub fn conflict(&self, wanted: &[(EntityId, Claim)]) -> Option<EntityId> {
        wanted
            .iter()
            .find(|&&(thing, claim)| self.on(thing).any(|other| claim.conflicts_with(other)))
            .map(|entry| entry.0)
    }

    pub fn is_claimed(&self, thing: EntityId) -> bool {
        self.on(thing).any(|claim| claim != Claim::Involved)
    }

    pub fn owners(&self, thing: EntityId) -> impl Iterator<Item = (EntryId, Claim)> {
        self.0.get(&thing).into_iter().flatten().copied()
    }

    /// In no promised order.
    pub fn things(&self) -> impl Iterator<Item = EntityId> {
        self.0.keys().copied()
    }

    pub fn reserved(&self, thing: EntityId, attribute: AttributeId) -> i64 {
        let amount = |claim| {
            if let Claim::Funds(own, amount) = claim
                && own == attribute
            {
                amount.0
            } else {
                0
            }
        };
        self.on(thing).map(amount).fold(0, i64::saturating_add)
    }

    pub fn take(&mut self, owner: EntryId, claimed: &[(EntityId, Claim)]) {
        claimed
            .iter()
            .for_each(|&(thing, claim)| self.0.entry(thing).or_default().push((owner, claim)));
    }

    pub fn release(&mut self, owner: EntryId, thing: EntityId) {
        if let Some(claims) = self.0.get_mut(&thing) {
            claims.retain(|entry| entry.0 != owner);
            if claims.is_empty() {
                self.0.remove(&thing);
            }
        }
    }
}

impl Capture for Claims {
    type Saved = save::Claims;

    fn capture(&self) -> save::Claims {
        let mut things: Vec<EntityId> = self.things().collect();
        things.sort_unstable();
        let claims_on = |thing| self.owners(thing).map(move |(owner, claim)| (thing, owner, claim));
        things.into_iter().flat_map(claims_on).map(|claim| claim.capture()).collect()
    }
}

impl Claims {
    pub fn restore(saved: &save::Claims, by: &Translation) -> Self {
        let mut claims = Self::default();
        for &(thing, owner, claim) in saved {
            if let Some((owner, claim)) =
                EntryId::restore(owner, by).zip(Claim::restore(thing, claim, by))
            {
                claims.take(owner, &[claim]);
            }
        }
        claims
    }
}

impl Capture for Claim {
    type Saved = save::Claim;

    fn capture(&self) -> save::Claim {
        match self {
            Claim::Whole => save::Claim::Whole,
            Claim::Attribute(attribute) => save::Claim::Attribute(attribute.capture()),
            Claim::Funds(attribute, amount) => {
                save::Claim::Funds(attribute.capture(), amount.capture())
            }
            Claim::Involved => save::Claim::Involved,
        }
    }
}

impl Claim {
    pub fn restore(
        thing: save::ThingId,
        saved: save::Claim,
        by: &Translation,
    ) -> Option<(EntityId, Self)> {
        let thing = by.thing(thing)?;
        let attribute = |saved| by.attribute(thing.kind(), saved);
        let claim = match saved {
            save::Claim::Whole => Claim::Whole,
            save::Claim::Attribute(id) => Claim::Attribute(attribute(id)?),
            save::Claim::Funds(id, amount) => Claim::Funds(attribute(id)?, Number(amount)),
            save::Claim::Involved => Claim::Involved,
        };
        Some((thing, claim))
    }
}
