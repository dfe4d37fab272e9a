//! Values that are simply copied. A list or a map is a run of cells that never change, and last
//! until the next call. Texts last for the whole run.

use rhai::{Array, Dynamic, ImmutableString, Map};
use rustc_hash::FxHashMap;

use crate::model::EntityId;
use crate::script::call::Thing;

/// These two keep any value well inside the limits that Rhai has on sizes.
const LONGEST_TEXT: usize = 250;
const HEAVIEST: usize = 40;
const MOST_SYMBOLS: usize = 50_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symbol(u64);

/// Its start, its length, and at least the number of values in it at any depth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Run(u64);

/// Whatever it holds is one whole word, so that it is passed about in two registers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Datum {
    Unit,
    Yes,
    No,
    Whole(i64),
    /// Its bits.
    Float(u64),
    Text(Symbol),
    Thing(EntityId),
    /// The goal or the happening that the hook was given.
    Given,
    List(Run),
    /// Its keys, in order. As many values follow them.
    Map(Run),
}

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
    pub fn is_a_case(self) -> bool {
        matches!(self, Datum::Unit | Datum::Yes | Datum::No | Datum::Whole(_) | Datum::Text(_))
    }
}

impl Run {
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

    pub fn values(self) -> Run {
        Run::new(self.start() + self.len(), self.len(), self.weight())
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
        (text.len() <= LONGEST_TEXT && self.texts.len() < MOST_SYMBOLS).then_some(())?;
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
        let whole = self.symbol(&parts.map(|own| self.text(own)).concat())?;
        self.joined.insert(parts, whole);
        Some(whole)
    }

    pub fn items(&self, run: Run) -> &[Datum] {
        &self.cells[run.start()..][..run.len()]
    }

    /// A list has no keys.
    pub fn run(&mut self, keys: &[Datum], values: &[Datum]) -> Option<Run> {
        let weigh = |own: &Datum| match own {
            Datum::List(run) | Datum::Map(run) => 1 + run.weight(),
            _ => 1,
        };
        let (start, weight) = (self.cells.len(), values.iter().map(weigh).sum::<usize>());
        (weight <= HEAVIEST).then_some(())?;
        self.cells.extend(keys.iter().chain(values));
        Some(Run::new(start, values.len(), weight))
    }

    fn position(&self, map: Run, key: Symbol) -> Option<usize> {
        self.items(map).iter().position(|own| matches!(own, Datum::Text(own) if *own == key))
    }

    pub fn get(&self, map: Run, key: Symbol) -> Option<Datum> {
        Some(self.items(map.values())[self.position(map, key)?])
    }

    /// A copy of a map, with a plain value in the place of one that it has.
    #[inline(never)]
    pub fn with(&mut self, map: Run, key: Symbol, value: Datum) -> Option<Run> {
        let (at, len) = (self.position(map, key)?, map.len());
        (!matches!(value, Datum::List(_) | Datum::Map(_))).then_some(())?;
        let start = self.cells.len();
        self.cells.extend_from_within(map.start()..map.start() + 2 * len);
        self.cells[start + len + at] = value;
        Some(Run::new(start, len, map.weight()))
    }

    /// Writes a value as numbers that no other value has, unless it holds something of the town.
    pub fn spell(&self, datum: Datum, key: &mut Vec<u64>) -> Option<()> {
        let (tag, run) = match datum {
            Datum::Unit => ([0, 0], None),
            Datum::Yes => ([1, 1], None),
            Datum::No => ([1, 0], None),
            Datum::Whole(own) => ([2, own as u64], None),
            Datum::Float(own) => ([3, own], None),
            Datum::Text(own) => ([4, own.0], None),
            Datum::List(run) => ([5, run.len() as u64], Some(run)),
            Datum::Map(run) => {
                ([6, run.len() as u64], Some(Run::new(run.start(), 2 * run.len(), 0)))
            }
            Datum::Thing(_) | Datum::Given => return None,
        };
        key.extend(tag);
        run.iter().flat_map(|&run| self.items(run)).try_for_each(|&own| self.spell(own, key))
    }

    pub fn export(&self, datum: Datum) -> Option<Dynamic> {
        let all = |run| self.items(run).iter().map(|&own| self.export(own));
        Some(match datum {
            Datum::Unit => Dynamic::UNIT,
            Datum::Yes => Dynamic::TRUE,
            Datum::No => Dynamic::FALSE,
            Datum::Whole(own) => own.into(),
            Datum::Float(own) => f64::from_bits(own).into(),
            Datum::Text(own) => self.texts[own.0 as usize].clone().into(),
            Datum::Thing(own) => Dynamic::from(Thing(own)),
            Datum::Given => return None,
            Datum::List(run) => all(run).collect::<Option<Array>>()?.into(),
            Datum::Map(run) => {
                let pair =
                    |(key, value): (Option<Dynamic>, _)| Some((key?.to_string().into(), value?));
                all(run).zip(all(run.values())).map(pair).collect::<Option<Map>>()?.into()
            }
        })
    }

    pub fn import(&mut self, value: &Dynamic) -> Option<Datum> {
        type Few = smallvec::SmallVec<[Datum; 8]>;
        // A tag, or a value that cannot be changed, would be lost on the way.
        (value.tag() == 0 && !value.is_read_only() && !value.is_shared()).then_some(())?;
        if let Ok(own) = value.as_float() {
            Some(own.into())
        } else if let Ok(own) = value.as_int() {
            Some(Datum::Whole(own))
        } else if let Ok(own) = value.as_bool() {
            Some(own.into())
        } else if let Ok(own) = value.as_immutable_string_ref() {
            self.symbol(&own).map(Datum::Text)
        } else if let Ok(own) = value.as_array_ref() {
            let items: Few = own.iter().map(|own| self.import(own)).collect::<Option<_>>()?;
            self.run(&[], &items).map(Datum::List)
        } else if let Ok(own) = value.as_map_ref() {
            let keys = own.keys().map(|own| self.symbol(own).map(Datum::Text));
            let keys: Few = keys.collect::<Option<_>>()?;
            let values: Few = own.values().map(|own| self.import(own)).collect::<Option<_>>()?;
            self.run(&keys, &values).map(Datum::Map)
        } else if value.is_unit() {
            Some(Datum::Unit)
        } else {
            value.read_lock::<Thing>().map(|own| Datum::Thing(own.0))
        }
    }
}
