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

#[derive(Default)]
pub struct Memory {
    /// Oldest first.
    beliefs: Vec<Belief>,
    /// One bit for the subject of each belief, which spares most questions a search.
    subjects: u128,
}

fn bit(thing: Option<EntityId>) -> u128 {
    1 << thing.map_or(0, |thing| (thing.row() + 37 * thing.kind().index()) % 128)
}

fn subject(fact: &Fact) -> Option<EntityId> {
    match *fact {
        Fact::Attribute(entity, _) | Fact::Offers(entity, _) | Fact::Exists(entity) => Some(entity),
        Fact::Related(_, ref args) => args.first()?.entity(),
    }
}

impl Memory {
    fn about(&self, subjects: u128, now: Time) -> impl DoubleEndedIterator<Item = &Belief> {
        let beliefs = if self.subjects & subjects == 0 { &[][..] } else { &self.beliefs };
        beliefs.iter().filter(move |belief| now < belief.expires)
    }

    pub fn facts(&self, now: Time) -> impl Iterator<Item = (&Fact, Value)> {
        self.about(u128::MAX, now).filter_map(|belief| match &belief.about {
            About::Fact(fact) => Some((fact, belief.value)),
            About::Contents(..) => None,
        })
    }

    pub fn recall(&self, fact: &Fact, now: Time) -> Option<&Belief> {
        self.about(bit(subject(fact)), now)
            .find(|belief| matches!(&belief.about, About::Fact(own) if own == fact))
    }

    /// When the agent last took stock of a holder's things of one kind.
    pub fn surveyed(&self, holder: EntityId, kind: KindId, now: Time) -> Option<Time> {
        let covers = |belief: &&Belief| matches!(belief.about, About::Contents(own, kinds) if own == holder && kinds.contains(kind));
        self.about(bit(Some(holder)), now).rfind(covers).map(|belief| belief.observed)
    }

    pub fn forget(&mut self, about: &About) {
        self.beliefs.retain(|belief| belief.about != *about);
    }

    pub fn store(&mut self, belief: Belief) {
        self.beliefs.retain(|old| old.about != belief.about && belief.observed < old.expires);
        if self.beliefs.len() == CAPACITY {
            self.beliefs.remove(0);
        }
        self.beliefs.push(belief);
        self.subjects = self.beliefs.iter().fold(0, |subjects, belief| match &belief.about {
            About::Fact(fact) => subjects | bit(subject(fact)),
            About::Contents(holder, _) => subjects | bit(Some(*holder)),
        });
    }
}
