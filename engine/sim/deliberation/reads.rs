//! The record of all that one deliberation has read. It has no limit, and it includes the agent's
//! own attributes, so it can tell whether a result still holds.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashSet;

use crate::logic::Fact;
use crate::model::*;

/// Repeats are weeded out only once the list is this long, since most deliberations read far less.
const LONGEST_LIST: usize = 1_024;

/// A question, or a family of questions, whose answer a result rests on. Each stands for what the
/// agent believes of it, which for a sign is the truth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Read {
    /// Its value, or how it drifts.
    Attribute(EntityId, AttributeId),
    Exists(EntityId),
    Position(EntityId),
    /// Which things are on the street or on the move, and where.
    Movers,
    /// The tuples that have this thing in them, or with none, all of them.
    Relation(RelationId, Option<EntityId>),
    /// This agent's memories of deeds.
    Memories(EntityId),
    /// What the agent thinks has been disclosed to others.
    OtherMinds,
    /// Who offers it, where, and at what hours.
    Offers(AffordanceId),
    /// What this viewer sees.
    Sight(EntityId),
    /// What regions say in this layer, and whether it is switched on.
    Layer(AttributeId),
    /// Which things there are of the kinds from the first up to the second.
    Kinds(KindId, KindId),
    /// Which things have this target as this attribute.
    Referrers(AttributeId, EntityId),
    /// Which things have some value as this attribute.
    Values(AttributeId),
    /// The walks that a host has measured. It is read only if there are some.
    WalkLengths,
    /// Which kinds of things hold others.
    HolderKinds,
    /// Who else pursues this goal at this venue, uses it, or waits there.
    Reservations(GoalId, EntityId),
    /// What running actions have set aside of this thing.
    Claims(EntityId),
    /// Whether this thing or person is seen to be busy, and who waits for them.
    Line(EntityId),
}

impl Read {
    pub(super) fn of(fact: &Fact) -> Self {
        match *fact {
            Fact::Attribute(thing, attribute) => Read::Attribute(thing, attribute),
            Fact::Related(relation, _) => Read::Relation(relation, fact.subject()),
            Fact::Offers(_, affordance) => Read::Offers(affordance),
            Fact::Exists(thing) => Read::Exists(thing),
            Fact::Position(thing) => Read::Position(thing),
        }
    }
}

#[derive(Default)]
pub struct Reads {
    agent: Option<EntityId>,
    /// Most reads are of the agent's own attributes, so each of the first 64 takes only a bit.
    agents_attributes: u64,
    others: Vec<Read>,
    weeded: FxHashSet<Read>,
}

/// `Reads` while they are being noted, which is through a shared reference, since `Facts` are asked
/// through one. It lasts for one deliberation, and never leaves its thread.
pub(super) struct ReadLog {
    agent: EntityId,
    agents_attributes: Cell<u64>,
    others: RefCell<Vec<Read>>,
    weeded: RefCell<FxHashSet<Read>>,
}

impl ReadLog {
    /// Takes over the memory of some reads that are no longer needed.
    pub fn new(agent: EntityId, spent: &mut Reads) -> Self {
        spent.others.clear();
        let others = RefCell::new(std::mem::take(&mut spent.others));
        Self { agent, agents_attributes: Cell::new(0), others, weeded: RefCell::default() }
    }

    #[inline]
    pub fn note_attribute(&self, thing: EntityId, attribute: AttributeId) {
        if thing == self.agent && attribute.index() < u64::BITS as usize {
            self.agents_attributes.update(|bits| bits | 1 << attribute.index());
        } else {
            self.note(Read::Attribute(thing, attribute));
        }
    }

    #[inline]
    pub fn note(&self, read: Read) {
        let mut reads = self.others.borrow_mut();
        if reads.len() == reads.capacity() {
            self.make_room(&mut reads);
        }
        reads.push(read);
    }

    /// The record grows with how much was read, and not with how often.
    #[cold]
    fn make_room(&self, reads: &mut Vec<Read>) {
        self.weeded.borrow_mut().extend(reads.drain(..));
        reads.reserve(LONGEST_LIST);
    }

    /// Whether anything but the agent's own attributes has been read that passes a test.
    pub fn has_read(&self, is_wanted: impl Fn(Read) -> bool) -> bool {
        self.others.borrow().iter().chain(&*self.weeded.borrow()).any(|&read| is_wanted(read))
    }

    pub fn finish(self) -> Reads {
        let Self { agent, agents_attributes, others, weeded } = self;
        Reads {
            agent: Some(agent),
            agents_attributes: agents_attributes.get(),
            others: others.into_inner(),
            weeded: weeded.into_inner(),
        }
    }
}

impl Reads {
    /// Sorted, with no repeats.
    #[cfg_attr(not(test), expect(dead_code, reason = "no result is reused yet"))]
    pub fn to_vec(&self) -> Vec<Read> {
        let bits = self.agents_attributes;
        let attributes = (0..u64::BITS as usize).filter(|index| bits >> index & 1 == 1);
        let of_agent = |index| Some(Read::Attribute(self.agent?, AttributeId::new(index)));
        let mut all: Vec<Read> = attributes.filter_map(of_agent).collect();
        all.extend(self.others.iter().chain(&self.weeded));
        all.sort_unstable();
        all.dedup();
        all
    }
}
