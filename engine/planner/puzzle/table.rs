//! Every fact that a puzzle has met, and states as the sets of those that hold.

use std::hash::Hash;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Meter;
use super::rules::{BLANK, Rules};
use crate::logic::{Flow, GO_ON, STOP};
use crate::model::*;
use crate::planner::Situation;
use crate::planner::outcome::Topic;

/// The effort of reading one fact from the agent's beliefs.
const READING: usize = 16;

pub fn has(bits: &[u64], bit: u32) -> bool {
    bits.get(bit as usize / 64).is_some_and(|word| word >> (bit % 64) & 1 == 1)
}

/// No set ends with an empty word, so equal sets are equal slices.
pub fn put(bits: &mut Vec<u64>, bit: u32, holds: bool) {
    let (word, mask) = (bit as usize / 64, 1 << (bit % 64));
    bits.resize(bits.len().max(word + 1), 0);
    bits[word] = if holds { bits[word] | mask } else { bits[word] & !mask };
    while bits.pop_if(|own| *own == 0).is_some() {}
}

/// Adds a state's facts to those that have been met, and says whether any was new.
pub fn learn(known: &mut Vec<u64>, state: &[u64]) -> bool {
    known.resize(known.len().max(state.len()), 0);
    let is_new = known.iter().zip(state).any(|(known, own)| own & !known != 0);
    known.iter_mut().zip(state).for_each(|(known, own)| *known |= own);
    is_new
}

/// Gives each distinct list a number.
pub struct Pool<T> {
    numbers: FxHashMap<Rc<[T]>, u32>,
    all: Vec<Rc<[T]>>,
    pub bytes: usize,
}

impl<T: Hash + Eq + Clone> Pool<T> {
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

pub struct Entry {
    pub args: Values,
    /// Its place in a state. One with none always holds.
    pub bit: Option<u32>,
}

/// The facts of one topic.
#[derive(Default)]
pub struct Shelf {
    pub changes: bool,
    pub entries: Vec<Entry>,
    /// Positions in `entries`: of one, of all, and of those with some value at some position.
    by_args: FxHashMap<Values, u32>,
    pub all: Vec<u32>,
    by_value: FxHashMap<(usize, Value), Vec<u32>>,
}

impl Shelf {
    pub fn find(&self, args: &[Value]) -> Option<&Entry> {
        self.by_args.get(args).map(|&own| &self.entries[own as usize])
    }

    pub fn with(&self, position: usize, value: Value) -> &[u32] {
        self.by_value.get(&(position, value)).map_or(&[], Vec::as_slice)
    }
}

pub struct Table {
    pub shelves: Vec<Shelf>,
    pub bits: u32,
    /// By kind, once asked for.
    things: Vec<std::cell::OnceCell<Vec<Value>>>,
}

impl Table {
    /// Also gives the state at the start. The rules' targets have the first bits.
    pub fn new(situation: Situation, rules: &Rules, meter: &Meter) -> (Self, Vec<u64>) {
        let Situation { model, beliefs, now, .. } = situation;
        let mut table = Table {
            shelves: rules.topics.iter().map(|_| Shelf::default()).collect(),
            bits: 0,
            things: vec![Default::default(); model.kinds.len()],
        };
        for switch in rules.deeds.iter().flat_map(|own| &own.switches) {
            table.shelves[switch.atom.topic].changes = true;
        }
        for (topic, args, _) in rules.targets() {
            table.shelves[topic].changes = true;
            table.add(topic, &args);
        }
        let mut start = Vec::new();
        for (index, &topic) in rules.topics.iter().enumerate() {
            let mut add = |args: &[Value]| {
                table.add(index, args).into_iter().for_each(|bit| put(&mut start, bit, true));
                reading(meter)
            };
            _ = match topic {
                Topic::Relation(id) => beliefs.each_tuple(id, None, &mut add),
                Topic::Attribute(id) => {
                    beliefs.each_of_kind(model.family(model[id].owner), &mut |thing| {
                        let value = beliefs.value(thing, id, now);
                        add(&[thing.into(), if value == Value::NOTHING { BLANK } else { value }])
                    })
                }
                Topic::Affordance(_) | Topic::Existence => GO_ON,
            };
        }
        (table, start)
    }

    /// Gives the fact's bit, if its topic changes.
    pub fn add(&mut self, topic: usize, args: &[Value]) -> Option<u32> {
        let shelf = &mut self.shelves[topic];
        if let Some(known) = shelf.find(args) {
            return known.bit;
        }
        let (number, bit) = (shelf.entries.len() as u32, shelf.changes.then_some(self.bits));
        self.bits += u32::from(shelf.changes);
        shelf.by_args.insert(args.into(), number);
        shelf.all.push(number);
        for key in args.iter().copied().enumerate() {
            shelf.by_value.entry(key).or_default().push(number);
        }
        shelf.entries.push(Entry { args: args.into(), bit });
        bit
    }

    pub fn things(&self, situation: &Situation, kind: KindId, meter: &Meter) -> &[Value] {
        self.things[kind.index()].get_or_init(|| {
            let mut all = Vec::new();
            _ = situation.beliefs.each_of_kind(situation.model.family(kind), &mut |thing| {
                all.push(thing.into());
                reading(meter)
            });
            all
        })
    }
}

fn reading(meter: &Meter) -> Flow {
    if meter.spend(READING) { GO_ON } else { STOP }
}
