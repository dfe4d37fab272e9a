//! The conversion of a value to its saved form, for containers and for the lower layers' types.

use crate::base::{Hours, Number, Point, Span, Time};
use crate::logic::Fact;
use crate::model::*;
use crate::save;

pub trait Capture {
    type Saved;

    fn capture(&self) -> Self::Saved;
}

/// For what is saved as it stands.
macro_rules! capture_whole {
    ($($name:ty),*) => {$(
        impl Capture for $name {
            type Saved = Self;

            fn capture(&self) -> Self {
                *self
            }
        }
    )*};
}
capture_whole!(bool, u32, u64, i64);

/// For a wrapper that is saved as the number inside it.
macro_rules! capture_inner {
    ($($name:ident),*) => {$(
        impl Capture for $name {
            type Saved = save::$name;

            fn capture(&self) -> save::$name {
                self.0
            }
        }
    )*};
}
capture_inner!(Time, Number, KindId, AttributeId, AffordanceId, RelationId);
capture_inner!(ActionId, EventId, GoalId, NormId);

impl<T: Capture> Capture for Option<T> {
    type Saved = Option<T::Saved>;

    fn capture(&self) -> Self::Saved {
        self.as_ref().map(T::capture)
    }
}

impl<T: Capture> Capture for Box<T> {
    type Saved = Box<T::Saved>;

    fn capture(&self) -> Self::Saved {
        Box::new(T::capture(self))
    }
}

impl<T: Capture> Capture for [T] {
    type Saved = Vec<T::Saved>;

    fn capture(&self) -> Self::Saved {
        self.iter().map(T::capture).collect()
    }
}

impl<T: Capture> Capture for Vec<T> {
    type Saved = Vec<T::Saved>;

    fn capture(&self) -> Self::Saved {
        self[..].capture()
    }
}

impl Capture for Values {
    type Saved = Vec<save::Value>;

    fn capture(&self) -> Self::Saved {
        self[..].capture()
    }
}

impl<A: Capture, B: Capture> Capture for (A, B) {
    type Saved = (A::Saved, B::Saved);

    fn capture(&self) -> Self::Saved {
        (self.0.capture(), self.1.capture())
    }
}

impl<A: Capture, B: Capture, C: Capture> Capture for (A, B, C) {
    type Saved = (A::Saved, B::Saved, C::Saved);

    fn capture(&self) -> Self::Saved {
        (self.0.capture(), self.1.capture(), self.2.capture())
    }
}

impl Capture for EntityId {
    type Saved = save::ThingId;

    fn capture(&self) -> save::ThingId {
        save::ThingId::new(self.kind().capture(), self.row() as u32, self.generation())
    }
}

impl Capture for Value {
    type Saved = save::Value;

    fn capture(&self) -> save::Value {
        save::Value(self.0)
    }
}

impl Capture for Point {
    type Saved = save::Point;

    fn capture(&self) -> save::Point {
        let Point { x, y } = *self;
        save::Point { x, y }
    }
}

impl Capture for Hours {
    type Saved = save::Hours;

    fn capture(&self) -> save::Hours {
        match self {
            &Hours::Daily { opens, closes } => save::Hours { opens, closes },
            // They are only ever compared, to tell whether the scene has been edited.
            Hours::Weekly(week) => {
                let hash = crate::base::stable_mix(week.changes.iter().map(|&time| time as u64));
                save::Hours { opens: -1, closes: (hash >> 1) as i64 }
            }
        }
    }
}

impl Capture for Span {
    type Saved = save::Span;

    fn capture(&self) -> save::Span {
        let Span { file, start, end } = *self;
        save::Span { file: file.0, start, end }
    }
}

impl Capture for KindRange {
    type Saved = save::KindRange;

    fn capture(&self) -> save::KindRange {
        let KindRange { first, end } = *self;
        save::KindRange { first: first.capture(), end: end.capture() }
    }
}

impl Capture for Parts {
    type Saved = save::Parts;

    fn capture(&self) -> save::Parts {
        self.bits().map(|bit| 1u64 << bit).sum()
    }
}

impl Capture for Fact {
    type Saved = save::Fact;

    fn capture(&self) -> save::Fact {
        match self {
            Fact::Attribute(thing, attribute) => {
                save::Fact::Attribute(thing.capture(), attribute.capture())
            }
            Fact::Related(relation, args) => {
                save::Fact::Related(relation.capture(), args.capture())
            }
            Fact::Offers(thing, affordance) => {
                save::Fact::Offers(thing.capture(), affordance.capture())
            }
            Fact::Exists(thing) => save::Fact::Exists(thing.capture()),
            Fact::Position(thing) => save::Fact::Position(thing.capture()),
        }
    }
}

/// A hash map's entries in order of key, so that a snapshot never depends on hash order.
pub fn by_key<'a, K: Copy + Ord + 'a, V>(
    map: impl IntoIterator<Item = (&'a K, V)>,
) -> impl Iterator<Item = (K, V)> {
    let mut entries: Vec<(K, V)> = map.into_iter().map(|(&key, value)| (key, value)).collect();
    entries.sort_unstable_by_key(|&(key, _)| key);
    entries.into_iter()
}
