//! Values that are copied and never freed. A list or a map is a run of cells that never change.

use rhai::{Array, Dynamic, ImmutableString, Map};
use rustc_hash::FxHashMap;

use crate::model::EntityId;
use crate::script::functions::Thing;

/// These two keep any value well inside the limits that Rhai has on sizes.
const LONGEST_TEXT: usize = 250;
const HEAVIEST: usize = 40;
const MOST_SYMBOLS: usize = 50_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symbol(u32);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Run {
    start: u32,
    len: u16,
    /// At least the number of values in it, at any depth.
    weight: u16,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Datum {
    Unit,
    Truth(bool),
    Whole(i64),
    Float(f64),
    Text(Symbol),
    Thing(EntityId),
    /// The goal or the happening that the hook was given.
    Given,
    List(Run),
    /// Its keys, in order. As many values follow them.
    Map(Run),
}

impl Run {
    pub fn values(self) -> Run {
        Run { start: self.start + u32::from(self.len), ..self }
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
        let symbol = Symbol(self.texts.len() as u32);
        self.symbols.insert(self.texts.push_mut(text.into()).clone(), symbol);
        Some(symbol)
    }

    pub fn text(&self, symbol: Symbol) -> &str {
        &self.texts[symbol.0 as usize]
    }

    pub fn join(&mut self, parts: [Symbol; 2]) -> Option<Symbol> {
        if let Some(&known) = self.joined.get(&parts) {
            return Some(known);
        }
        let whole = self.symbol(&parts.map(|own| self.text(own)).concat())?;
        self.joined.insert(parts, whole);
        Some(whole)
    }

    pub fn items(&self, run: Run) -> &[Datum] {
        &self.cells[run.start as usize..][..run.len.into()]
    }

    /// A list has no keys.
    pub fn run(&mut self, keys: &[Datum], values: &[Datum]) -> Option<Run> {
        let weigh = |own: &Datum| match own {
            Datum::List(run) | Datum::Map(run) => 1 + usize::from(run.weight),
            _ => 1,
        };
        let (start, weight) = (self.cells.len() as u32, values.iter().map(weigh).sum::<usize>());
        (weight <= HEAVIEST).then_some(())?;
        self.cells.extend_from_slice(keys);
        self.cells.extend_from_slice(values);
        Some(Run { start, len: values.len() as u16, weight: weight as u16 })
    }

    fn position(&self, map: Run, key: Symbol) -> Option<usize> {
        self.items(map).iter().position(|own| matches!(own, Datum::Text(own) if *own == key))
    }

    pub fn get(&self, map: Run, key: Symbol) -> Option<Datum> {
        Some(self.items(map.values())[self.position(map, key)?])
    }

    /// A copy of a map, with a plain value in the place of one that it has.
    pub fn with(&mut self, map: Run, key: Symbol, value: Datum) -> Option<Run> {
        let (at, len) = (self.position(map, key)?, usize::from(map.len));
        (!matches!(value, Datum::List(_) | Datum::Map(_))).then_some(())?;
        let start = self.cells.len();
        self.cells.extend_from_within(map.start as usize..map.start as usize + 2 * len);
        self.cells[start + len + at] = value;
        Some(Run { start: start as u32, ..map })
    }

    /// Writes a value as numbers that no other value has, unless it holds something of the town.
    pub fn spell(&self, datum: Datum, key: &mut Vec<u64>) -> Option<()> {
        let (tag, run) = match datum {
            Datum::Unit => ([0, 0], None),
            Datum::Truth(own) => ([1, own.into()], None),
            Datum::Whole(own) => ([2, own as u64], None),
            Datum::Float(own) => ([3, own.to_bits()], None),
            Datum::Text(own) => ([4, own.0.into()], None),
            Datum::List(run) => ([5, run.len.into()], Some(run)),
            Datum::Map(run) => ([6, run.len.into()], Some(Run { len: 2 * run.len, ..run })),
            Datum::Thing(_) | Datum::Given => return None,
        };
        key.extend(tag);
        run.iter().flat_map(|&run| self.items(run)).try_for_each(|&own| self.spell(own, key))
    }

    pub fn export(&self, datum: Datum) -> Option<Dynamic> {
        let all = |run| self.items(run).iter().map(|&own| self.export(own));
        Some(match datum {
            Datum::Unit => Dynamic::UNIT,
            Datum::Truth(own) => own.into(),
            Datum::Whole(own) => own.into(),
            Datum::Float(own) => own.into(),
            Datum::Text(own) => self.texts[own.0 as usize].clone().into(),
            Datum::Thing(own) => Dynamic::from(Thing(own)),
            Datum::Given => return None,
            Datum::List(run) => all(run).collect::<Option<Array>>()?.into(),
            Datum::Map(run) => {
                let pair = |(key, value): (Option<Dynamic>, _)| Some((key?.to_string().into(), value?));
                all(run).zip(all(run.values())).map(pair).collect::<Option<Map>>()?.into()
            }
        })
    }

    pub fn import(&mut self, value: &Dynamic) -> Option<Datum> {
        type Few = smallvec::SmallVec<[Datum; 8]>;
        // A tag, or a value that cannot be changed, would be lost on the way.
        (value.tag() == 0 && !value.is_read_only() && !value.is_shared()).then_some(())?;
        if let Ok(own) = value.as_float() {
            Some(Datum::Float(own))
        } else if let Ok(own) = value.as_int() {
            Some(Datum::Whole(own))
        } else if let Ok(own) = value.as_bool() {
            Some(Datum::Truth(own))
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

impl Datum {
    /// Whether a `switch` matches it by plain equality.
    pub fn is_a_case(self) -> bool {
        matches!(self, Datum::Unit | Datum::Truth(_) | Datum::Whole(_) | Datum::Text(_))
    }
}
