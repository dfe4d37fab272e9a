//! The built-in functions and properties that scripts call most.

use rhai::Array;
use smallvec::SmallVec;

use super::machine::Machine;
use super::tree::Node;
use super::values::{Datum, Heap, Symbol};
use crate::model::{Model, Reading};
use crate::script::call::{HookArgument, Thing};

#[derive(Clone, Copy, PartialEq)]
pub enum Native {
    Negate,
    Not,
    Index,
    Keys,
    Values,
    Contains,
    Explain,
    Random,
    Hour,
    DistanceTo,
    Readings,
    Taste,
    IsA,
    Believes,
    Pursue,
}

impl Native {
    pub fn named(name: &str, args: usize) -> Option<Self> {
        Some(match (name, args) {
            ("-", 1) => Self::Negate,
            ("!", 1) => Self::Not,
            ("keys", 1) => Self::Keys,
            ("values", 1) => Self::Values,
            ("contains", 2) => Self::Contains,
            ("explain", 2) => Self::Explain,
            ("random", 0) => Self::Random,
            ("hour", 0) => Self::Hour,
            ("distance_to", 2) => Self::DistanceTo,
            ("readings", 2) => Self::Readings,
            ("taste", 2) => Self::Taste,
            ("is_a", 2) => Self::IsA,
            ("believes", 2 | 3) => Self::Believes,
            ("pursue", 2 | 3) => Self::Pursue,
            _ => return None,
        })
    }
}

/// What a name means after a goal or a thing.
#[derive(Clone, Copy, PartialEq)]
pub enum Property {
    Name,
    Priority,
    Weight,
    Asked,
    HasDeadline,
    Place,
    Other,
}

impl Property {
    pub fn named(name: &str, model: &Model) -> Self {
        let is_parameter = model.goals.iter().any(|goal| goal.signature.position(name).is_some());
        match name {
            "name" => Self::Name,
            "priority" => Self::Priority,
            "place" => Self::Place,
            "weight" if !is_parameter => Self::Weight,
            "given" if !is_parameter => Self::Asked,
            "has_deadline" if !is_parameter => Self::HasDeadline,
            _ => Self::Other,
        }
    }
}

pub fn readings(heap: &mut Heap) -> Option<[Symbol; 3]> {
    let mut symbol = |reading: Reading| heap.symbol(reading.as_str());
    Some([symbol(Reading::Unknown)?, symbol(Reading::Friendly)?, symbol(Reading::Hostile)?])
}

impl Machine<'_> {
    #[inline(never)]
    pub fn property(&mut self, receiver: &Node, name: Symbol, property: Property) -> Option<Datum> {
        let receiver = self.value(receiver)?;
        let (call, heap) = (self.call, &mut self.workspace.heap);
        let found = match (receiver, self.given) {
            (Datum::Map(map), _) => return heap.get(map, name),
            (Datum::Thing(thing), _) if property == Property::Place => {
                let place = call.viewpoint.beliefs.place_of(thing);
                return Some(place.map_or(Datum::Unit, Datum::Thing));
            }
            (Datum::Thing(thing), _) => call.attribute(thing, heap.text(name)),
            (Datum::HookArgument, HookArgument::Happening(seen)) => {
                call.happening_property(seen, heap.text(name))
            }
            (Datum::HookArgument, HookArgument::Goal(goal, _)) => match property {
                Property::Name => return Some(self.program.goals[goal.goal.index()]),
                Property::Priority => return Some(Datum::from(goal.priority.to_f64())),
                Property::Weight => return Some(Datum::from(goal.weight.to_f64())),
                Property::Asked => return Some(Datum::from(goal.is_asked)),
                Property::HasDeadline => return Some(Datum::from(goal.has_deadline)),
                Property::Place | Property::Other => {
                    call.argument(&call.model()[goal.goal].signature, &goal.args, heap.text(name))
                }
            },
            _ => return None,
        };
        heap.import(&found.ok()?)
    }

    #[inline(never)]
    pub fn native(&mut self, native: Native, args: &[Datum]) -> Option<Datum> {
        use Datum::{Float, Integer, List, Map, Text, Unit};
        let (call, heap) = (self.call, &mut self.workspace.heap);
        let beliefs = &call.viewpoint.beliefs;
        Some(match (native, args) {
            (Native::Explain, &[Text(_), value]) => value,
            (Native::Negate, &[Float(bits)]) => (-f64::from_bits(bits)).into(),
            (Native::Negate, &[Integer(integer)]) => Integer(integer.checked_neg()?),
            (Native::Not, &[operand]) => (!operand.truth()?).into(),
            (Native::Index, &[Map(map), Text(key)]) => heap.get(map, key)?,
            (Native::Index, &[List(list), Integer(at)]) => {
                *heap.items(list).get(usize::try_from(at).ok()?)?
            }
            (Native::Keys, &[Map(map)]) => List(map),
            (Native::Values, &[Map(map)]) => List(map.values()),
            (Native::Contains, &[List(range) | Map(range), text @ Text(_)]) => {
                let items = heap.items(range);
                items
                    .iter()
                    .all(|element| matches!(element, Text(_)))
                    .then(|| Datum::from(items.contains(&text)))?
            }
            (Native::Random, []) => Datum::from(call.random().ok()?),
            (Native::Hour, []) => Datum::from(call.hour().ok()?),
            (Native::DistanceTo, &[Datum::Thing(from), Datum::Thing(to)]) => {
                beliefs.distance(from, to).map_or(Unit, |metres| Datum::from(metres.to_f64()))
            }
            (Native::Taste, &[Datum::Thing(me), Datum::Thing(other)]) => {
                Datum::from(call.taste(me, other))
            }
            (Native::IsA, &[Datum::Thing(thing), Text(kind)]) => {
                Datum::from(call.is_a(thing, heap.text(kind)).ok()?)
            }
            (Native::Readings, &[Datum::Thing(me), Datum::Thing(thing)]) => {
                let (keys, positions) = &self.program.layers;
                let mut values: SmallVec<[Datum; 8]> = SmallVec::from_slice(keys);
                call.require_me(Thing(me)).ok()?;
                let readings = beliefs.readings_among(me, call.viewpoint.candidate_groups(), thing);
                for (&at, reading) in positions.iter().zip(readings) {
                    values[at] = Text(self.program.readings[reading as usize]);
                }
                Map(heap.allocate(keys, &values)?)
            }
            (_, &[Datum::Thing(me), Text(name), ref rest @ ..]) => {
                let others = match *rest {
                    [] => Array::new(),
                    [list @ List(_)] => heap.export(list)?.into_array().ok()?,
                    _ => return None,
                };
                let (me, name) = (Thing(me), heap.text(name));
                match native {
                    Native::Pursue => call.pursue(me, name, others).ok().map(|()| Unit)?,
                    Native::Believes => heap.import(&call.believes(me, name, others).ok()?)?,
                    _ => return None,
                }
            }
            _ => return None,
        })
    }
}
