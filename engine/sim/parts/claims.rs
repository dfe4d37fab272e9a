//! What running actions have set aside, so that two buyers cannot both be buying the last loaf.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::model::{AttributeId, EntityId};
use crate::save;
use crate::sim::mind::{Claim, EntryId};
use crate::sim::saving::{Capture, Translation};

/// By thing.
#[derive(Default)]
pub struct Claims(FxHashMap<EntityId, OnThing>);

#[derive(Default)]
struct OnThing {
    /// Each claim that could keep someone else from it, and whose it is.
    exclusive: SmallVec<[(EntryId, Claim); 1]>,
    /// The actions that merely involve it. Half the town may be talking of one thing.
    involved: FxHashSet<EntryId>,
}

impl OnThing {
    fn is_empty(&self) -> bool {
        self.exclusive.is_empty() && self.involved.is_empty()
    }
}

impl Claims {
    /// Each claim that could keep someone else from a thing, and whose it is.
    pub fn on(&self, thing: EntityId) -> impl Iterator<Item = (EntryId, Claim)> {
        self.0.get(&thing).into_iter().flat_map(|claims| &claims.exclusive).copied()
    }

    /// Those, and then the actions that merely involve it.
    pub fn all_on(&self, thing: EntityId) -> impl Iterator<Item = (EntryId, Claim)> {
        let involved = self.0.get(&thing).into_iter().flat_map(|claims| &claims.involved);
        let mut involved: Vec<EntryId> = involved.copied().collect();
        involved.sort_unstable_by_key(|owner| (owner.agent, owner.serial));
        self.on(thing).chain(involved.into_iter().map(|owner| (owner, Claim::Involved)))
    }

    /// Each wanted thing that is claimed in a way that stands in the way, and whose that claim is.
    pub fn clashes(
        &self,
        wanted: &[(EntityId, Claim)],
    ) -> impl Iterator<Item = (EntityId, EntryId)> {
        wanted.iter().flat_map(|&(thing, claim)| {
            let clashing = self.on(thing).filter(move |&(_, other)| claim.conflicts_with(other));
            clashing.map(move |(owner, _)| (thing, owner))
        })
    }

    /// The first of those things.
    pub fn conflict(&self, wanted: &[(EntityId, Claim)]) -> Option<EntityId> {
        self.clashes(wanted).next().map(|(thing, _)| thing)
    }

    pub fn is_claimed(&self, thing: EntityId) -> bool {
        self.on(thing).next().is_some()
    }

    /// In no promised order.
    pub fn things(&self) -> impl Iterator<Item = EntityId> {
        self.0.keys().copied()
    }

    /// How much of an amount is about to be spent.
    pub fn reserved(&self, thing: EntityId, attribute: AttributeId) -> i64 {
        let amount = |(_, claim)| match claim {
            Claim::Funds(claimed, amount) if claimed == attribute => amount.0,
            _ => 0,
        };
        self.on(thing).map(amount).fold(0, i64::saturating_add)
    }

    pub fn take(&mut self, owner: EntryId, claimed: &[(EntityId, Claim)]) {
        for &(thing, claim) in claimed {
            let claims = self.0.entry(thing).or_default();
            match claim {
                Claim::Involved => _ = claims.involved.insert(owner),
                _ => claims.exclusive.push((owner, claim)),
            }
        }
    }

    pub fn release(&mut self, owner: EntryId, thing: EntityId) {
        if let Some(claims) = self.0.get_mut(&thing) {
            claims.exclusive.retain(|(other, _)| *other != owner);
            claims.involved.remove(&owner);
            if claims.is_empty() {
                self.0.remove(&thing);
            }
        }
    }

    /// Releases the claims of every other owner.
    pub fn keep_owners(&mut self, is_kept: impl Fn(EntryId) -> bool) {
        self.0.retain(|_, claims| {
            claims.exclusive.retain(|(owner, _)| is_kept(*owner));
            claims.involved.retain(|&owner| is_kept(owner));
            !claims.is_empty()
        });
    }
}

impl Capture for Claims {
    type Saved = save::Claims;

    fn capture(&self) -> save::Claims {
        let mut things: Vec<EntityId> = self.things().collect();
        things.sort_unstable();
        let claims_on = |thing| self.all_on(thing).map(move |(owner, claim)| (thing, owner, claim));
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
