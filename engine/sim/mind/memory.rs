//! What an agent has found to differ from what it would expect. Only that is stored.

use crate::base::Time;
use crate::logic::Fact;
use crate::model::{EntityId, KindId, KindRange, Value};
use crate::save;
use crate::sim::saving::{Capture, Differences, Translation};

#[derive(Clone, Debug, PartialEq)]
pub enum About {
    Fact(Fact),
    /// The agent looked, and this holder had no things of these kinds but those it remembers.
    Contents(EntityId, KindRange),
}

impl About {
    fn subject(&self) -> Option<EntityId> {
        match self {
            About::Fact(fact) => fact.subject(),
            About::Contents(holder, _) => Some(*holder),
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

#[derive(Clone, Debug)]
pub struct Belief {
    pub about: About,
    pub known: Knowledge,
    pub expires: Time,
}

#[derive(Clone, Default)]
pub struct Memory {
    /// Oldest first.
    beliefs: Vec<Belief>,
    /// One bit for the subject of each belief, which spares most questions a search.
    subjects: u128,
}

fn bit(thing: Option<EntityId>) -> u128 {
    1 << thing.map_or(0, |thing| (thing.row() + 37 * thing.kind().index()) % 128)
}

impl Memory {
    fn about(&self, subjects: u128, now: Time) -> impl DoubleEndedIterator<Item = &Belief> {
        let beliefs = if self.subjects & subjects == 0 { &[][..] } else { &self.beliefs };
        beliefs.iter().filter(move |belief| now < belief.expires)
    }

    pub fn facts(&self, now: Time) -> impl DoubleEndedIterator<Item = (&Fact, Value)> {
        self.about(u128::MAX, now).filter_map(|belief| match &belief.about {
            About::Fact(fact) => Some((fact, belief.known.value)),
            About::Contents(..) => None,
        })
    }

    pub fn recall(&self, fact: &Fact, now: Time) -> Option<&Knowledge> {
        self.about(bit(fact.subject()), now)
            .find(|belief| matches!(&belief.about, About::Fact(believed) if believed == fact))
            .map(|belief| &belief.known)
    }

    /// When the agent last took stock of a holder's things of one kind.
    pub fn surveyed(&self, holder: EntityId, kind: KindId, now: Time) -> Option<Time> {
        let covers = |belief: &&Belief| matches!(belief.about, About::Contents(surveyed, kinds) if surveyed == holder && kinds.contains(kind));
        self.about(bit(Some(holder)), now).rfind(covers).map(|belief| belief.known.observed)
    }

    pub fn forget(&mut self, about: &About) {
        self.beliefs.retain(|belief| belief.about != *about);
    }

    /// When memory is full, the belief that was stored first and is not pinned goes.
    pub fn store(&mut self, belief: Belief, capacity: usize, is_pinned: impl Fn(EntityId) -> bool) {
        let now = belief.known.observed;
        self.beliefs.retain(|old| old.about != belief.about && now < old.expires);
        while self.beliefs.len() >= capacity.max(1) {
            let is_loose = |old: &Belief| !old.about.subject().is_some_and(&is_pinned);
            match self.beliefs.iter().position(is_loose) {
                Some(oldest) => drop(self.beliefs.remove(oldest)),
                None if is_loose(&belief) => return,
                None => drop(self.beliefs.remove(0)),
            }
        }
        if self.beliefs.len() == self.beliefs.capacity() {
            self.beliefs.reserve_exact(1 + self.beliefs.len() / 4);
        } else if self.beliefs.capacity() > 2 + self.beliefs.len() * 5 / 4 {
            // Or every mind would come to keep the room that its most crowded moment took.
            self.beliefs.shrink_to(1 + self.beliefs.len());
        }
        self.beliefs.push(belief);
        self.index();
    }

    fn index(&mut self) {
        self.subjects =
            self.beliefs.iter().fold(0, |subjects, belief| subjects | bit(belief.about.subject()));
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
        let mut memory = Memory { beliefs: Vec::with_capacity(saved.beliefs.len()), subjects: 0 };
        for belief in &saved.beliefs {
            match Belief::restore(belief, by) {
                Some(belief) => memory.beliefs.push(belief),
                None if by.now() < Time(belief.expires) => {
                    differences.lose("a belief is about something that is gone".to_owned());
                }
                None => {}
            }
        }
        memory.index();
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
        save::Belief { about, known: self.known.capture(), expires: self.expires.capture() }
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
        Some(Belief { about, known, expires: Time(saved.expires) })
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
