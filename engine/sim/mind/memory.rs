//! What an agent has found to differ from what it would expect. Only that is stored.

use crate::base::Time;
use crate::logic::Fact;
use crate::model::{EntityId, KindId, KindRange, Value};

/// When memory is full, the oldest belief goes.
const CAPACITY: usize = 48;

#[derive(Clone, Debug, PartialEq)]
pub enum About {
    Fact(Fact),
    /// The agent looked, and this holder had no things of these kinds but those it remembers.
    Contents(EntityId, KindRange),
}

#[derive(Clone, Debug)]
pub struct Belief {
    pub about: About,
    pub value: Value,
    pub observed: Time,
    pub expires: Time,
}

/// Oldest first.
#[derive(Default)]
pub struct Memory(Vec<Belief>);

impl Memory {
    pub fn beliefs(&self, now: Time) -> impl Iterator<Item = &Belief> {
        self.0.iter().filter(move |belief| now < belief.expires)
    }

    pub fn facts(&self, now: Time) -> impl Iterator<Item = (&Fact, Value)> {
        self.beliefs(now).filter_map(|belief| match &belief.about {
            About::Fact(fact) => Some((fact, belief.value)),
            About::Contents(..) => None,
        })
    }

    pub fn recall(&self, fact: &Fact, now: Time) -> Option<&Belief> {
        self.beliefs(now).find(|belief| matches!(&belief.about, About::Fact(own) if own == fact))
    }

    /// When the agent last took stock of a holder's things of one kind.
    pub fn surveyed(&self, holder: EntityId, kind: KindId, now: Time) -> Option<Time> {
        let covers = |belief: &&Belief| matches!(belief.about, About::Contents(own, kinds) if own == holder && kinds.contains(kind));
        self.beliefs(now).filter(covers).last().map(|belief| belief.observed)
    }

    pub fn forget(&mut self, about: &About) {
        self.0.retain(|belief| belief.about != *about);
    }

    pub fn store(&mut self, belief: Belief) {
        self.0.retain(|old| old.about != belief.about && belief.observed < old.expires);
        if self.0.len() == CAPACITY {
            self.0.remove(0);
        }
        self.0.push(belief);
    }
}
