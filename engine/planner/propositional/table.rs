//! Every fact that the search has met, and states as the sets of those that hold.

use std::hash::Hash;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::EffortMeter;
use super::rules::{NOTHING_IN_FACT, Rules};
use crate::logic::{Flow, GO_ON, STOP};
use crate::model::*;
use crate::planner::Situation;
use crate::planner::outcome::Topic;

/// The effort of reading one fact from the agent's beliefs.
const EFFORT_PER_READ: usize = 16;

pub fn has_bit(bits: &[u64], bit: u32) -> bool {
    bits.get(bit as usize / 64).is_some_and(|word| word >> (bit % 64) & 1 == 1)
}

/// No set ends with an empty word, so equal sets are equal slices.
pub fn set_bit(bits: &mut Vec<u64>, bit: u32, holds: bool) {
    let (word, mask) = (bit as usize / 64, 1 << (bit % 64));
    bits.resize(bits.len().max(word + 1), 0);
    bits[word] = if holds { bits[word] | mask } else { bits[word] & !mask };
    while bits.pop_if(|word| *word == 0).is_some() {}
}

/// Adds a state's facts to those that have been met, and says whether any was new.
pub fn add_facts(known: &mut Vec<u64>, state: &[u64]) -> bool {
    known.resize(known.len().max(state.len()), 0);
    let is_new = known.iter().zip(state).any(|(known, word)| word & !known != 0);
    known.iter_mut().zip(state).for_each(|(known, word)| *known |= word);
    is_new
}

/// Gives each distinct list a number.
pub struct Interner<T> {
    numbers: FxHashMap<Rc<[T]>, u32>,
    all: Vec<Rc<[T]>>,
    pub bytes: usize,
}

impl<T: Hash + Eq + Clone> Interner<T> {
    pub fn new() -> Self {
        Self { numbers: FxHashMap::default(), all: Vec::new(), bytes: 0 }
    }

    pub fn number(&mut self, list: &[T]) -> u32 {
        self.numbers.get(list).copied().unwrap_or_else(|| {
            let (list, number) = (Rc::<[T]>::from(list), self.all.len() as u32);
            self.bytes += size_of_val(&*list) + 96;
            self.numbers.insert(list.clone(), number);
            self.all.push(list);
            number
        })
    }

    pub fn get(&self, number: u32) -> Rc<[T]> {
        self.all[number as usize].clone()
    }
}

pub struct FactEntry {
    pub args: Values,
    /// Its bit in a state. A fact that no action changes has none, and always holds.
    pub bit: Option<u32>,
}

/// The facts of one topic.
#[derive(Default)]
pub struct TopicFacts {
    pub changes: bool,
    pub entries: Vec<FactEntry>,
    /// These three hold positions in `entries`. The last is keyed by an argument's place and value.
    by_args: FxHashMap<Values, u32>,
    pub all: Vec<u32>,
    by_value: FxHashMap<(usize, Value), Vec<u32>>,
}

impl TopicFacts {
    pub fn find(&self, args: &[Value]) -> Option<&FactEntry> {
        self.by_args.get(args).map(|&position| &self.entries[position as usize])
    }

    pub fn with(&self, position: usize, value: Value) -> &[u32] {
        self.by_value.get(&(position, value)).map_or(&[], Vec::as_slice)
    }
}

pub struct FactTable {
    pub by_topic: Vec<TopicFacts>,
    pub bits: u32,
    /// By kind, once asked for.
    things: Vec<std::cell::OnceCell<Vec<Value>>>,
}

impl FactTable {
    /// Also gives the state at the start. The rules' targets have the first bits.
    pub fn new(situation: Situation, rules: &Rules, meter: &EffortMeter) -> (Self, Vec<u64>) {
        let Situation { model, beliefs, now, .. } = situation;
        let mut table = FactTable {
            by_topic: rules.topics.iter().map(|_| TopicFacts::default()).collect(),
            bits: 0,
            things: vec![Default::default(); model.kinds.len()],
        };
        for change in rules.actions.iter().flat_map(|schema| &schema.changes) {
            table.by_topic[change.atom.topic].changes = true;
        }
        for (topic, args, _) in rules.targets() {
            table.by_topic[topic].changes = true;
            table.add(topic, &args);
        }
        let mut start = Vec::new();
        for (index, &topic) in rules.topics.iter().enumerate() {
            let mut add = |args: &[Value]| {
                table.add(index, args).into_iter().for_each(|bit| set_bit(&mut start, bit, true));
                spend_on_read(meter)
            };
            _ = match topic {
                Topic::Relation(id) => beliefs.each_tuple(id, None, &mut add),
                Topic::Attribute(id) => {
                    beliefs.each_of_kind(model.family(model[id].owner), &mut |thing| {
                        let value = beliefs.value(thing, id, now);
                        add(&[
                            thing.into(),
                            if value == Value::NOTHING { NOTHING_IN_FACT } else { value },
                        ])
                    })
                }
                Topic::Affordance(_) | Topic::Existence => GO_ON,
            };
        }
        (table, start)
    }

    /// Gives the fact's bit, if its topic changes.
    pub fn add(&mut self, topic: usize, args: &[Value]) -> Option<u32> {
        let facts = &mut self.by_topic[topic];
        if let Some(known) = facts.find(args) {
            return known.bit;
        }
        let (number, bit) = (facts.entries.len() as u32, facts.changes.then_some(self.bits));
        self.bits += u32::from(facts.changes);
        facts.by_args.insert(args.into(), number);
        facts.all.push(number);
        for key in args.iter().copied().enumerate() {
            facts.by_value.entry(key).or_default().push(number);
        }
        facts.entries.push(FactEntry { args: args.into(), bit });
        bit
    }

    pub fn things(&self, situation: &Situation, kind: KindId, meter: &EffortMeter) -> &[Value] {
        self.things[kind.index()].get_or_init(|| {
            let mut all = Vec::new();
            _ = situation.beliefs.each_of_kind(situation.model.family(kind), &mut |thing| {
                all.push(thing.into());
                spend_on_read(meter)
            });
            if meter.breaks_ties_by_lot() {
                let lot = |thing: &Value| Some(super::lot_of(situation, thing.entity()?));
                all.sort_by_cached_key(lot);
            }
            all
        })
    }
}

fn spend_on_read(meter: &EffortMeter) -> Flow {
    if meter.spend(EFFORT_PER_READ) { GO_ON } else { STOP }
}
