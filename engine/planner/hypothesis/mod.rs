//! The state that a planner imagines: the agent's beliefs, and a log of changes on top of them.

mod disclosing;
mod facts;

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Situation;
use super::fingerprint::fingerprint;
use super::focus::Focus;
use crate::base::{Number, Time};
use crate::logic::*;
use crate::model::*;

/// This many entries at the start of the log are searched one by one, which is faster than hashing.
const UNINDEXED_ENTRIES: usize = 24;

struct Entry {
    fact: Fact,
    value: Value,
    /// The earlier entry for the same fact, which this one overrides.
    overrides: Option<u32>,
    is_overridden: bool,
    /// The state's fingerprint, filter and count of imagined things before this entry.
    before: Totals,
}

#[derive(Clone, Copy, Default)]
struct Totals {
    fingerprint: u64,
    /// A Bloom filter of the facts that have an entry, which spares most reads a look-up.
    filter: [u64; 2],
    imagined: u32,
    disclosed: u16,
    any_removed: bool,
}

pub struct Hypothesis<'a> {
    pub situation: Situation<'a>,
    /// With one, it is right only about what a certain plan reads.
    pub focus: Option<Box<Focus>>,
    /// Without it, a step's cost leaves out the norms that it breaks, which are slow to find.
    pub counts_offence: bool,
    /// With it, a step also discloses what it does and tells to those who are there.
    pub follows_minds: bool,
    disclosures: Vec<Disclosure>,
    /// Imagined things in earlier rows belong to the state beneath.
    first_imagined: u32,
    log: Vec<Entry>,
    /// Each fact's latest entry, if that is past the first `UNINDEXED_ENTRIES`.
    latest: FxHashMap<Fact, u32>,
    totals: Totals,
    /// During `traced`, the entries that have been read. `Facts` reads through `&self`.
    trace: RefCell<Option<SmallVec<[u32; 4]>>>,
}

/// A fact's place in the filter: which word, and the mask within it.
#[inline(always)]
fn filter_bit(fact: &Fact) -> (usize, u64) {
    let (thing, group) = match *fact {
        Fact::Attribute(entity, attribute) => (entity.into(), attribute.0 + 2),
        Fact::Related(relation, ref args) => {
            (args.first().copied().unwrap_or(Value::NO), relation.0)
        }
        Fact::Offers(entity, _) => (entity.into(), 1),
        Fact::Exists(entity) | Fact::Position(entity) => (entity.into(), 0),
    };
    let bit = (thing.0 as u64 ^ u64::from(group) << 8).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 57;
    (bit as usize / 64, 1 << (bit % 64))
}

impl<'a> Hypothesis<'a> {
    /// For one who asks whether steps can be taken, and not what they cost.
    pub fn ignoring_offence(situation: Situation<'a>) -> Self {
        Self { counts_offence: false, ..Self::new(situation) }
    }

    pub fn new(situation: Situation<'a>) -> Self {
        let (model, first_imagined) = (situation.model, situation.beliefs.imagined_count());
        Self {
            situation,
            focus: None,
            counts_offence: true,
            follows_minds: model.lookup.reads_other_minds && model.imagines_minds(situation.agent),
            disclosures: Vec::new(),
            first_imagined,
            log: Vec::new(),
            latest: FxHashMap::default(),
            totals: Totals { imagined: first_imagined, ..Totals::default() },
            trace: RefCell::default(),
        }
    }

    pub fn evaluator(&self) -> Evaluator<'_> {
        self.situation.evaluator_over(self)
    }

    /// Equal states have equal fingerprints, however they were reached.
    pub fn fingerprint(&self) -> u64 {
        self.totals.fingerprint
    }

    pub fn mark(&self) -> usize {
        self.log.len()
    }

    pub fn undo(&mut self, mark: usize) {
        while self.log.len() > mark {
            let Some(entry) = self.log.pop() else { break };
            self.totals = entry.before;
            entry
                .overrides
                .into_iter()
                .for_each(|earlier| self.log[earlier as usize].is_overridden = false);
            match entry.overrides {
                _ if self.log.len() < UNINDEXED_ENTRIES => None,
                Some(index) if index as usize >= UNINDEXED_ENTRIES => {
                    self.latest.insert(entry.fact, index)
                }
                _ => self.latest.remove(&entry.fact),
            };
        }
        self.disclosures.truncate(self.totals.disclosed.into());
    }

    pub fn next_imagined(&self) -> u32 {
        self.totals.imagined
    }

    pub fn has_changed(&self, fact: &Fact) -> bool {
        self.lookup(fact).is_some()
    }

    pub fn changes(&self) -> impl Iterator<Item = (&Fact, Value)> {
        self.log.iter().filter(|entry| !entry.is_overridden).map(|entry| (&entry.fact, entry.value))
    }

    /// The things imagined from row `first` on that still exist.
    pub fn imagined_since(&self, first: u32) -> impl Iterator<Item = EntityId> {
        self.changes().filter_map(move |(fact, value)| match *fact {
            Fact::Exists(entity) if value == Value::YES && entity.row() >= first as usize => {
                Some(entity)
            }
            _ => None,
        })
    }

    /// Runs `read`, and gives the positions in the log of the changes that it read.
    pub fn traced<T>(&self, read: impl FnOnce(Evaluator) -> T) -> (T, SmallVec<[u32; 4]>) {
        self.trace.replace(Some(SmallVec::new()));
        (read(self.evaluator()), self.trace.take().unwrap_or_default())
    }

    /// Runs `read`, and says whether it read anything that the plan has changed other than by
    /// walking.
    pub fn depends_on_plan<T>(&self, read: impl FnOnce(Evaluator) -> T) -> (T, bool) {
        let walks = Fact::Attribute(self.situation.agent, self.situation.model.core.holder);
        let (result, entries_read) = self.traced(read);
        (result, entries_read.iter().any(|&entry| self.log[entry as usize].fact != walks))
    }

    #[inline(always)]
    fn find(&self, fact: &Fact) -> Option<u32> {
        let (word, bit) = filter_bit(fact);
        if self.totals.filter[word] & bit == 0 {
            return None;
        }
        if self.log.len() > UNINDEXED_ENTRIES
            && let Some(&late) = self.latest.get(fact)
        {
            return Some(late);
        }
        let early = &self.log[..self.log.len().min(UNINDEXED_ENTRIES)];
        let position = match *fact {
            Fact::Attribute(thing, id) => early.iter().rposition(|entry| match entry.fact {
                Fact::Attribute(subject, attribute) => (subject, attribute) == (thing, id),
                _ => false,
            }),
            _ => early.iter().rposition(|entry| entry.fact == *fact),
        };
        Some(position? as u32)
    }

    #[inline(always)]
    fn lookup(&self, fact: &Fact) -> Option<Value> {
        let index = self.find(fact)?;
        if let Some(trace) = &mut *self.trace.borrow_mut() {
            trace.push(index);
        }
        Some(self.log[index as usize].value)
    }

    #[inline(always)]
    pub fn write(&mut self, fact: Fact, value: Value) {
        let old = match fact {
            Fact::Attribute(entity, id) => self.value(entity, id, self.situation.now),
            _ => self.evaluator().fact(&fact),
        };
        if old == value {
            return;
        }
        let (before, overrides, (word, bit)) = (self.totals, self.find(&fact), filter_bit(&fact));
        let address = fingerprint(&fact);
        self.totals.fingerprint ^= fingerprint((address, old)) ^ fingerprint((address, value));
        self.totals.filter[word] |= bit;
        if let Fact::Exists(entity) = fact {
            self.totals.any_removed |= value == Value::NO;
            if entity.is_imagined() {
                self.totals.imagined = self.totals.imagined.max(entity.row() as u32 + 1);
            }
        }
        match self.log.len() {
            0 => self.log.reserve(UNINDEXED_ENTRIES),
            next @ UNINDEXED_ENTRIES.. => _ = self.latest.insert(fact.clone(), next as u32),
            _ => {}
        }
        if let Some(index) = overrides {
            self.log[index as usize].is_overridden = true;
        }
        self.log.push(Entry { fact, value, overrides, is_overridden: false, before });
    }

    pub fn has_moved(&self, entity: EntityId) -> bool {
        self.has_changed(&Fact::Attribute(entity, self.situation.model.core.holder))
            || self.has_changed(&Fact::Position(entity))
    }

    fn moved(&self) -> impl Iterator<Item = EntityId> {
        let holder = self.situation.model.core.holder;
        self.changes().filter_map(move |(fact, _)| match *fact {
            Fact::Attribute(thing, attribute) if attribute == holder => Some(thing),
            Fact::Position(thing) if !self.has_changed(&Fact::Attribute(thing, holder)) => {
                Some(thing)
            }
            _ => None,
        })
    }

    fn is_removed(&self, entity: EntityId) -> bool {
        self.totals.any_removed && self.lookup(&Fact::Exists(entity)) == Some(Value::NO)
    }

    fn any_removed(&self, args: &[Value]) -> bool {
        self.totals.any_removed
            && args.iter().filter_map(|arg| arg.entity()).any(|thing| self.is_removed(thing))
    }

    /// Makes sure that the next thing imagined has at least this row.
    pub fn reserve_imagined(&mut self, rows: u32) {
        self.totals.imagined = self.totals.imagined.max(rows);
    }
}

impl Store for Hypothesis<'_> {
    fn add(&mut self, kind: KindId) -> EntityId {
        let entity = EntityId::new(kind, self.totals.imagined, EntityId::IMAGINED);
        self.write(Fact::Exists(entity), Value::YES);
        for offer in &self.situation.model[kind].offers {
            self.afford(entity, offer.affordance, true);
        }
        entity
    }

    fn set(&mut self, entity: EntityId, attribute: AttributeId, value: Value, _: Time) {
        self.write(Fact::Attribute(entity, attribute), value);
    }

    fn set_drift(&mut self, _: EntityId, _: AttributeId, _: Number, _: Time) {}

    fn relate(&mut self, relation: RelationId, args: &[Value], holds: bool) {
        self.write(Fact::Related(relation, Tuple::from_slice(args)), holds.into());
    }

    /// The log has a tie as a relation whose value is its number.
    fn set_tie(&mut self, relation: RelationId, ends: [EntityId; 2], value: Number, _: Time) {
        self.write(Fact::Related(relation, ends.map(Value::from).into()), value.into());
    }

    fn afford(&mut self, entity: EntityId, affordance: AffordanceId, holds: bool) {
        self.write(Fact::Offers(entity, affordance), holds.into());
    }

    fn remove(&mut self, entity: EntityId, _: Time) {
        self.write(Fact::Exists(entity), Value::NO);
    }
}
