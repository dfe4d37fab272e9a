//! What an agent has found to differ from what it would expect. Only that is stored.

use std::hash::BuildHasher;
use std::ops::RangeInclusive;

use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::base::Time;
use crate::logic::Fact;
use crate::model::{EntityId, KindId, KindRange, Value};
use crate::save;
use crate::sim::saving::{Capture, Differences, Translation};

/// Up to this many beliefs are searched one by one.
const UNINDEXED: usize = 64;
/// Up to this many new beliefs are compared with each old one.
const FEW_NEW: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum About {
    Fact(Fact),
    /// The agent looked, and this holder had no things of these kinds but those it remembers.
    Contents(EntityId, KindRange),
}

impl About {
    pub fn subject(&self) -> Option<EntityId> {
        match self {
            About::Fact(fact) => fact.subject(),
            About::Contents(holder, _) => Some(*holder),
        }
    }

    fn key(&self) -> Key {
        match self {
            About::Fact(fact) => (fact.subject(), FxBuildHasher.hash_one(fact)),
            About::Contents(holder, _) => (Some(*holder), CONTENTS),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// It was so when the scene began.
    Expected,
    Seen,
    /// From a sound, with nobody to tell it.
    Heard,
    Told(EntityId),
}

impl Origin {
    pub fn as_str(self) -> &'static str {
        match self {
            Origin::Expected => "expected",
            Origin::Seen => "seen",
            Origin::Heard => "heard",
            Origin::Told(_) => "told",
        }
    }
}

/// What an agent believes of one fact, and on what grounds.
#[derive(Clone, Copy, Debug)]
pub struct Knowledge {
    pub value: Value,
    /// When the first in the chain of tellers found it so.
    pub observed: Time,
    pub origin: Origin,
    /// The happening in which this agent learnt it.
    pub cause: Option<u64>,
}

impl Knowledge {
    /// To have expected nothing, and learnt no better, is to have nothing to tell.
    pub fn is_worth_telling(&self) -> bool {
        self.value != Value::NOTHING || self.origin != Origin::Expected
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Ordinary,
    /// The agent brought it about, or found it so on going to bring it about.
    OwnWork,
    /// Not a belief, but the time at which a fact was seen to be as expected. It changes no value
    /// that the agent reads, and takes only room that is spare.
    Confirmation,
}

#[derive(Clone, Debug)]
pub struct Belief {
    pub about: About,
    pub known: Knowledge,
    pub expires: Time,
    pub standing: Standing,
}

/// A belief's subject, and a hash of its fact. No result depends on the order of these.
type Key = (Option<EntityId>, u64);
/// In place of a hash, for any belief about contents.
const CONTENTS: u64 = 0;

/// Each belief's key and position, sorted.
#[derive(Clone, Default)]
struct Index(Vec<(Key, usize)>);

#[derive(Clone, Default)]
pub struct Memory {
    /// Oldest first.
    beliefs: Vec<Belief>,
    /// One bit for the subject of each belief, which spares most questions a search.
    subjects: u128,
    /// Only for a memory that has grown large.
    index: Option<Box<Index>>,
    /// Only for one who imagines minds.
    pub(super) others: Option<Box<super::other_minds::OtherMinds>>,
}

fn bit(thing: Option<EntityId>) -> u128 {
    1 << thing.map_or(0, |thing| (thing.row() + 37 * thing.kind().index()) % 128)
}

impl Belief {
    fn is_held(&self, now: Time) -> bool {
        now < self.expires && self.standing != Standing::Confirmation
    }
}

impl Memory {
    pub(super) fn of(beliefs: Vec<Belief>) -> Self {
        let mut memory = Memory { beliefs, ..Self::default() };
        memory.index_from(0);
        memory
    }

    /// Oldest first, with confirmations and any that have lapsed since the last was stored.
    pub fn all(&self) -> &[Belief] {
        &self.beliefs
    }

    pub fn facts(&self, now: Time) -> impl DoubleEndedIterator<Item = (&Fact, Value)> {
        self.beliefs.iter().filter_map(move |belief| match &belief.about {
            About::Fact(fact) if belief.is_held(now) => Some((fact, belief.known.value)),
            About::Fact(_) | About::Contents(..) => None,
        })
    }

    /// Of the beliefs with one key, this gives the latest that is wanted.
    #[inline]
    fn find(
        &self,
        subject: Option<EntityId>,
        hashes: impl FnOnce() -> RangeInclusive<u64>,
        is_wanted: impl Fn(&&Belief) -> bool,
    ) -> Option<&Belief> {
        if self.subjects & bit(subject) == 0 {
            return None;
        }
        let Some(Index(index)) = self.index.as_deref() else {
            return self.beliefs.iter().rfind(is_wanted);
        };
        let hashes = hashes();
        let from = index.partition_point(|&(key, _)| key < (subject, *hashes.start()));
        let to = index.partition_point(|&(key, _)| key <= (subject, *hashes.end()));
        index[from..to].iter().map(|&(_, position)| &self.beliefs[position]).rfind(is_wanted)
    }

    #[inline]
    fn find_fact(&self, fact: &Fact) -> Option<&Belief> {
        let hashes = || {
            let hash = FxBuildHasher.hash_one(fact);
            hash..=hash
        };
        let is_about =
            |belief: &&Belief| matches!(&belief.about, About::Fact(believed) if believed == fact);
        self.find(fact.subject(), hashes, is_about)
    }

    pub fn recall(&self, fact: &Fact, now: Time) -> Option<&Knowledge> {
        self.find_fact(fact).filter(|belief| belief.is_held(now)).map(|belief| &belief.known)
    }

    pub fn confirmation(&self, fact: &Fact, now: Time) -> Option<&Knowledge> {
        let found = self.find_fact(fact).filter(|belief| now < belief.expires)?;
        (found.standing == Standing::Confirmation).then_some(&found.known)
    }

    pub fn is_own_work(&self, fact: &Fact, now: Time) -> bool {
        self.find_fact(fact)
            .is_some_and(|belief| belief.is_held(now) && belief.standing == Standing::OwnWork)
    }

    pub fn has_attribute_of(&self, thing: EntityId, now: Time) -> bool {
        let is_about = |belief: &&Belief| {
            matches!(belief.about, About::Fact(Fact::Attribute(subject, _)) if subject == thing)
                && belief.is_held(now)
        };
        self.find(Some(thing), || 0..=u64::MAX, is_about).is_some()
    }

    /// When the agent last took stock of a holder's things of one kind.
    pub fn surveyed(&self, holder: EntityId, kind: KindId, now: Time) -> Option<Time> {
        let covers = |belief: &&Belief| {
            matches!(belief.about, About::Contents(surveyed, kinds) if surveyed == holder && kinds.contains(kind))
                && belief.is_held(now)
        };
        self.find(Some(holder), || CONTENTS..=CONTENTS, covers).map(|belief| belief.known.observed)
    }

    /// Applies to those of the beliefs that have just been learnt which pass a test.
    pub fn count_as_own_work(&mut self, now: Time, is_meant: impl Fn(&About) -> bool) {
        let latest =
            self.beliefs.iter_mut().rev().take_while(|belief| belief.known.observed == now);
        for belief in latest.filter(|belief| belief.is_held(now) && is_meant(&belief.about)) {
            belief.standing = Standing::OwnWork;
        }
    }

    pub fn forget(&mut self, about: &About) {
        let hashes = || about.key().1..=about.key().1;
        if self.find(about.subject(), hashes, |belief| belief.about == *about).is_some() {
            self.retain(|_, belief| belief.about != *about);
        }
    }

    pub fn forget_all_about(&mut self, thing: EntityId) {
        let is_about = |belief: &&Belief| belief.about.subject() == Some(thing);
        if self.find(Some(thing), || 0..=u64::MAX, is_about).is_some() {
            self.retain(|_, belief| !is_about(&belief));
        }
    }

    /// Keeps the beliefs that pass a test, which is also given each one's position in `all`.
    pub fn retain(&mut self, is_kept: impl Fn(usize, &Belief) -> bool) {
        let (mut position, mut gaps) = (0, Vec::new());
        self.beliefs.retain(|belief| {
            let is_kept = is_kept(position, belief);
            gaps.extend((!is_kept && self.index.is_some()).then_some(position));
            position += 1;
            is_kept
        });
        self.subjects =
            self.beliefs.iter().fold(0, |subjects, belief| subjects | bit(belief.about.subject()));
        self.index.take_if(|_| self.beliefs.len() <= UNINDEXED);
        if let Some(Index(index)) = self.index.as_deref_mut().filter(|_| !gaps.is_empty()) {
            index.retain_mut(|(_, position)| {
                gaps.binary_search(position).inspect_err(|earlier| *position -= earlier).is_err()
            });
        }
    }

    /// Each new belief takes the place of any before it about the same. This forgets nothing else
    /// but what has lapsed.
    pub fn store(&mut self, mut new: Vec<Belief>, now: Time) {
        if new.len() <= FEW_NEW {
            for position in (0..new.len()).rev() {
                if new[position + 1..].iter().any(|later| later.about == new[position].about) {
                    new.remove(position);
                }
            }
            let is_replaced = |old: &Belief| new.iter().any(|belief| belief.about == old.about);
            self.retain(|_, old| now < old.expires && !is_replaced(old));
        } else {
            let mut replaced = FxHashSet::default();
            new.reverse();
            new.retain(|belief| replaced.insert(belief.about.clone()));
            new.reverse();
            self.retain(|_, old| now < old.expires && !replaced.contains(&old.about));
        }
        let (kept, needed) = (self.beliefs.len(), self.beliefs.len() + new.len());
        if needed > self.beliefs.capacity() {
            self.beliefs.reserve_exact(new.len() + kept / 4);
        } else if self.beliefs.capacity() > 1 + needed * 5 / 4 {
            // Or every mind would come to keep the room that its most crowded moment took.
            self.beliefs.shrink_to(needed);
        }
        self.beliefs.append(&mut new);
        self.index_from(kept);
    }

    /// Those before this position are indexed already.
    fn index_from(&mut self, first: usize) {
        for belief in &self.beliefs[first..] {
            self.subjects |= bit(belief.about.subject());
        }
        if self.beliefs.len() > UNINDEXED {
            let Index(index) = &mut **self.index.get_or_insert_default();
            let unindexed = self.beliefs.iter().enumerate().skip(index.len());
            index.extend(unindexed.map(|(position, belief)| (belief.about.key(), position)));
            // This sort takes little time where most is in order already.
            index.sort();
        }
    }
}

impl Capture for Memory {
    type Saved = save::Memory;

    fn capture(&self) -> save::Memory {
        save::Memory { beliefs: self.beliefs.capture() }
    }
}

impl Memory {
    pub fn restore(saved: &save::Memory, by: &Translation, differences: &mut Differences) -> Self {
        let mut memory =
            Memory { beliefs: Vec::with_capacity(saved.beliefs.len()), ..Self::default() };
        for belief in &saved.beliefs {
            match Belief::restore(belief, by) {
                Some(belief) => memory.beliefs.push(belief),
                None if matches!(belief.standing, save::Standing::Confirmation) => {}
                None if by.now() < Time(belief.expires) => {
                    differences.lose("a belief is about something that is gone".to_owned());
                }
                None => {}
            }
        }
        memory.index_from(0);
        memory
    }
}

impl Capture for Belief {
    type Saved = save::Belief;

    fn capture(&self) -> save::Belief {
        let about = match &self.about {
            About::Fact(fact) => save::About::Fact(fact.capture()),
            About::Contents(holder, kinds) => {
                save::About::Contents(holder.capture(), kinds.capture())
            }
        };
        let standing = match self.standing {
            Standing::Ordinary => save::Standing::Ordinary,
            Standing::OwnWork => save::Standing::OwnWork,
            Standing::Confirmation => save::Standing::Confirmation,
        };
        save::Belief {
            about,
            known: self.known.capture(),
            expires: self.expires.capture(),
            standing,
        }
    }
}

impl Belief {
    fn restore(saved: &save::Belief, by: &Translation) -> Option<Self> {
        let (about, value) = match saved.about {
            save::About::Fact(ref fact) => {
                let (fact, value) = by.fact_and_value(fact, saved.known.value)?;
                (About::Fact(fact), value)
            }
            save::About::Contents(holder, kinds) => {
                (About::Contents(by.thing(holder)?, by.kinds(kinds)?), Value(saved.known.value.0))
            }
        };
        let known = Knowledge::restore(saved.known, value, by);
        let standing = match saved.standing {
            save::Standing::Ordinary => Standing::Ordinary,
            save::Standing::OwnWork => Standing::OwnWork,
            save::Standing::Confirmation => Standing::Confirmation,
        };
        Some(Belief { about, known, expires: Time(saved.expires), standing })
    }
}

impl Capture for Knowledge {
    type Saved = save::Knowledge;

    fn capture(&self) -> save::Knowledge {
        save::Knowledge {
            value: self.value.capture(),
            observed: self.observed.capture(),
            origin: match self.origin {
                Origin::Expected => save::Origin::Expected,
                Origin::Seen => save::Origin::Seen,
                Origin::Heard => save::Origin::Heard,
                Origin::Told(teller) => save::Origin::Told(teller.capture()),
            },
            cause: self.cause,
        }
    }
}

impl Knowledge {
    /// The caller translates `value`, since only the fact says what type it has.
    pub fn restore(saved: save::Knowledge, value: Value, by: &Translation) -> Self {
        let origin = match saved.origin {
            save::Origin::Expected => Origin::Expected,
            save::Origin::Seen => Origin::Seen,
            save::Origin::Heard => Origin::Heard,
            save::Origin::Told(teller) => by.thing(teller).map_or(Origin::Heard, Origin::Told),
        };
        Knowledge { value, observed: Time(saved.observed), origin, cause: saved.cause }
    }
}
