//! Values that are `Copy`. A list or a map is a range of cells that never change and last until the
//! next call. Texts are interned, and last for the whole run.

use rhai::{Array, Dynamic, ImmutableString, Map};
use rustc_hash::FxHashMap;

use crate::model::EntityId;
use crate::script::call::Thing;

/// These two keep any value well inside the limits that Rhai has on sizes.
const MAX_TEXT_LENGTH: usize = 250;
const MAX_WEIGHT: usize = 40;
const MAX_SYMBOLS: usize = 50_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symbol(u64);

/// Packs its start, its length, and its weight: an upper bound on the values in it at any depth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CellRange(u64);

/// Each variant holds one 64-bit word at most, so that it is passed about in two registers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Datum {
    Unit,
    Yes,
    No,
    Integer(i64),
    /// Its bits.
    Float(u64),
    Text(Symbol),
    Thing(EntityId),
    /// The goal or the happening that the hook was given.
    HookArgument,
    List(CellRange),
    /// Its keys, in order. As many values follow them.
    Map(CellRange),
}

/// A value holds something of the town, so what a function makes of it may change.
pub struct NotCacheable;

impl From<bool> for Datum {
    fn from(truth: bool) -> Self {
        if truth { Datum::Yes } else { Datum::No }
    }
}

impl From<f64> for Datum {
    fn from(float: f64) -> Self {
        Datum::Float(float.to_bits())
    }
}

impl Datum {
    pub fn truth(self) -> Option<bool> {
        matches!(self, Datum::Yes | Datum::No).then_some(matches!(self, Datum::Yes))
    }

    /// Whether a `switch` matches it by plain equality.
    pub fn can_be_switch_case(self) -> bool {
        matches!(
            self,
            Datum::Unit
                | Datum::Yes
                | Datum::No
                | Datum::Integer(_)
                | Datum::Float(_)
                | Datum::Text(_)
        )
    }
}

impl CellRange {
    fn new(start: usize, len: usize, weight: usize) -> Self {
        Self((start as u64) << 16 | (len as u64) << 8 | weight as u64)
    }

    fn start(self) -> usize {
        (self.0 >> 16) as usize
    }

    fn len(self) -> usize {
        (self.0 >> 8) as u8 as usize
    }

    fn weight(self) -> usize {
        self.0 as u8 as usize
    }

    pub fn values(self) -> CellRange {
        CellRange::new(self.start() + self.len(), self.len(), self.weight())
    }
}

#[derive(Default)]
pub struct Heap {
    cells: Vec<Datum>,
    texts: Vec<ImmutableString>,
    symbols: FxHashMap<ImmutableString, Symbol>,
    joined: FxHashMap<[Symbol; 2], Symbol>,
}

impl Heap {
    pub fn clear(&mut self) {
        self.cells.clear();
    }

    pub fn symbol(&mut self, text: &str) -> Option<Symbol> {
        if let Some(&known) = self.symbols.get(text) {
            return Some(known);
        }
        if text.len() > MAX_TEXT_LENGTH || self.texts.len() >= MAX_SYMBOLS {
            return None;
        }
        let symbol = Symbol(self.texts.len() as u64);
        self.symbols.insert(self.texts.push_mut(text.into()).clone(), symbol);
        Some(symbol)
    }

    pub fn text(&self, symbol: Symbol) -> &str {
        &self.texts[symbol.0 as usize]
    }

    #[inline(never)]
    pub fn join(&mut self, parts: [Symbol; 2]) -> Option<Symbol> {
        if let Some(&known) = self.joined.get(&parts) {
            return Some(known);
        }
        let joined = self.symbol(&parts.map(|part| self.text(part)).concat())?;
        self.joined.insert(parts, joined);
        Some(joined)
    }

    pub fn items(&self, range: CellRange) -> &[Datum] {
        &self.cells[range.start()..][..range.len()]
    }

    /// Stores a map, or with no keys, a list.
    pub fn allocate(&mut self, keys: &[Datum], values: &[Datum]) -> Option<CellRange> {
        let weigh = |value: &Datum| match value {
            Datum::List(range) | Datum::Map(range) => 1 + range.weight(),
            _ => 1,
        };
        let (start, weight) = (self.cells.len(), values.iter().map(weigh).sum::<usize>());
        if weight > MAX_WEIGHT {
            return None;
        }
        keys.iter().for_each(|&key| self.cells.push(key));
        values.iter().for_each(|&value| self.cells.push(value));
        Some(CellRange::new(start, values.len(), weight))
    }

    fn position(&self, map: CellRange, key: Symbol) -> Option<usize> {
        self.items(map)
            .iter()
            .position(|candidate| matches!(candidate, Datum::Text(candidate) if *candidate == key))
    }

    pub fn get(&self, map: CellRange, key: Symbol) -> Option<Datum> {
        Some(self.items(map.values())[self.position(map, key)?])
    }

    /// A copy of a map with a new value for one of its keys. `None` for a new key, or if the value
    /// is a list or a map.
    #[inline(never)]
    pub fn with_entry(&mut self, map: CellRange, key: Symbol, value: Datum) -> Option<CellRange> {
        let (at, len) = (self.position(map, key)?, map.len());
        if matches!(value, Datum::List(_) | Datum::Map(_)) {
            return None;
        }
        let start = self.cells.len();
        self.cells.extend_from_within(map.start()..map.start() + 2 * len);
        self.cells[start + len + at] = value;
        Some(CellRange::new(start, len, map.weight()))
    }

    /// Appends numbers that identify a value, for use as a cache's key.
    pub fn write_key(&self, datum: Datum, key: &mut Vec<u64>) -> Result<(), NotCacheable> {
        let (tag, range) = match datum {
            Datum::Unit => ([0, 0], None),
            Datum::Yes => ([1, 1], None),
            Datum::No => ([1, 0], None),
            Datum::Integer(integer) => ([2, integer as u64], None),
            Datum::Float(bits) => ([3, bits], None),
            Datum::Text(Symbol(index)) => ([4, index], None),
            Datum::List(range) => ([5, range.len() as u64], Some(range)),
            Datum::Map(range) => {
                ([6, range.len() as u64], Some(CellRange::new(range.start(), 2 * range.len(), 0)))
            }
            Datum::Thing(_) | Datum::HookArgument => return Err(NotCacheable),
        };
        key.extend(tag);
        range
            .iter()
            .flat_map(|&range| self.items(range))
            .try_for_each(|&part| self.write_key(part, key))
    }

    pub fn export(&self, datum: Datum) -> Option<Dynamic> {
        let all = |range| self.items(range).iter().map(|&element| self.export(element));
        Some(match datum {
            Datum::Unit => Dynamic::UNIT,
            Datum::Yes => Dynamic::TRUE,
            Datum::No => Dynamic::FALSE,
            Datum::Integer(integer) => integer.into(),
            Datum::Float(bits) => f64::from_bits(bits).into(),
            Datum::Text(Symbol(index)) => self.texts[index as usize].clone().into(),
            Datum::Thing(thing) => Dynamic::from(Thing(thing)),
            Datum::HookArgument => return None,
            Datum::List(range) => all(range).collect::<Option<Array>>()?.into(),
            Datum::Map(range) => {
                let pair =
                    |(key, value): (Option<Dynamic>, _)| Some((key?.to_string().into(), value?));
                all(range).zip(all(range.values())).map(pair).collect::<Option<Map>>()?.into()
            }
        })
    }

    pub fn import(&mut self, value: &Dynamic) -> Option<Datum> {
        type Few = smallvec::SmallVec<[Datum; 8]>;
        // A tag, or a value that cannot be changed, would be lost on the way.
        if value.tag() != 0 || value.is_read_only() || value.is_shared() {
            return None;
        }
        if let Ok(float) = value.as_float() {
            Some(float.into())
        } else if let Ok(integer) = value.as_int() {
            Some(Datum::Integer(integer))
        } else if let Ok(truth) = value.as_bool() {
            Some(truth.into())
        } else if let Ok(text) = value.as_immutable_string_ref() {
            self.symbol(&text).map(Datum::Text)
        } else if let Ok(array) = value.as_array_ref() {
            let items: Few =
                array.iter().map(|element| self.import(element)).collect::<Option<_>>()?;
            self.allocate(&[], &items).map(Datum::List)
        } else if let Ok(map) = value.as_map_ref() {
            let keys = map.keys().map(|key| self.symbol(key).map(Datum::Text));
            let keys: Few = keys.collect::<Option<_>>()?;
            let values: Few =
                map.values().map(|entry| self.import(entry)).collect::<Option<_>>()?;
            self.allocate(&keys, &values).map(Datum::Map)
        } else if value.is_unit() {
            Some(Datum::Unit)
        } else {
            value.read_lock::<Thing>().map(|thing| Datum::Thing(thing.0))
        }
    }
}
