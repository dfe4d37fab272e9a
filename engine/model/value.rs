//! Values, their types, and the ids of things.

use smallvec::SmallVec;

use super::{ChoiceId, KindId, WordId};
use crate::base::{DAY, Dice, Number, Point};

/// A thing's kind, its row in that kind's table, and how often that row has been reused.
/// The kind can thus be read even after the thing is gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntityId(u64);

impl EntityId {
    /// No real thing has this generation. A planner gives it to things that it only imagines.
    pub const IMAGINED: u16 = u16::MAX;

    pub fn new(kind: KindId, row: u32, generation: u16) -> Self {
        Self(u64::from(kind.0) << 48 | u64::from(row) << 16 | u64::from(generation))
    }

    pub fn kind(self) -> KindId {
        KindId((self.0 >> 48) as u16)
    }

    pub fn row(self) -> usize {
        (self.0 >> 16) as u32 as usize
    }

    pub fn generation(self) -> u16 {
        self.0 as u16
    }

    pub fn is_imagined(self) -> bool {
        self.generation() == Self::IMAGINED
    }
}

/// Any value in eight bytes. Its [`Type`] is known from where it stands, and is not stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(pub i64);

pub type Values = SmallVec<[Value; 4]>;

impl Value {
    /// No thing, or what cannot be worked out: an attribute of nothing, a division by zero.
    pub const NOTHING: Value = Value(i64::MIN);
    pub const YES: Value = Value(1);
    pub const NO: Value = Value(0);

    pub fn number(self) -> Option<Number> {
        (self != Self::NOTHING).then_some(Number(self.0))
    }

    pub fn entity(self) -> Option<EntityId> {
        (self.0 >= 0).then_some(EntityId(self.0 as u64))
    }

    pub fn point(self) -> Option<Point> {
        (self != Self::NOTHING).then_some(Point::new((self.0 >> 32) as i32, self.0 as i32))
    }

    pub fn word(self) -> Option<WordId> {
        u32::try_from(self.0).ok().map(WordId)
    }
}

impl From<Number> for Value {
    fn from(number: Number) -> Self {
        Self(number.0)
    }
}

impl From<EntityId> for Value {
    fn from(entity: EntityId) -> Self {
        Self(entity.0 as i64)
    }
}

impl From<Point> for Value {
    fn from(point: Point) -> Self {
        Self(i64::from(point.x) << 32 | i64::from(point.y as u32))
    }
}

impl From<WordId> for Value {
    fn from(word: WordId) -> Self {
        Self(word.0.into())
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self(truth.into())
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::NOTHING, Into::into)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Number,
    /// In seconds.
    Duration,
    /// In metres.
    Distance,
    /// In seconds after midnight.
    Clock,
    Truth,
    Choice(ChoiceId),
    /// A literal word, which fits every choice that lists it.
    Word(WordId),
    Thing(KindId),
    /// The literal `nothing`.
    Nothing,
}

impl Type {
    pub fn is_quantity(self) -> bool {
        match self {
            Type::Number | Type::Duration | Type::Distance | Type::Clock => true,
            Type::Truth | Type::Choice(_) | Type::Word(_) | Type::Thing(_) | Type::Nothing => false,
        }
    }

    pub fn kind(self) -> Option<KindId> {
        if let Type::Thing(kind) = self { Some(kind) } else { None }
    }

    /// A value between two ends, or the middle without dice. It is whole if both ends are, and in
    /// hundredths if they are and are a tenth or more apart. Times of day are whole minutes, and may
    /// run past midnight.
    pub fn draw(self, low: Number, high: Number, dice: Option<&mut Dice>) -> Number {
        let day = Number::from_thousandths(DAY).0;
        let (unit, low, high) = if self == Type::Clock {
            (60 * Number::SCALE, low, if high < low { high.0 + day } else { high.0 })
        } else {
            (Number::SCALE, low.min(high), high.0.max(low.0))
        };
        let fits = |step: &i64| low.0 % step == 0 && high % step == 0;
        let hundredth =
            (high.abs_diff(low.0) >= Number::SCALE as u64 / 10).then_some(Number::SCALE / 100);
        let step = [unit].into_iter().chain(hundredth).find(fits).unwrap_or(1);
        let drawn = dice.map_or(low.0.midpoint(high), |dice| dice.stepped(low.0, high, step));
        Number(if self == Type::Clock { drawn % day } else { drawn })
    }
}
