//! Ids, amounts and facts. The ids of declarations are positions in the [`Glossary`](super::Glossary).

use serde::{Deserialize, Serialize};

pub type KindId = u16;
pub type AttributeId = u32;
pub type AffordanceId = u32;
pub type RelationId = u32;
pub type ActionId = u32;
pub type EventId = u32;
pub type GoalId = u32;
pub type NormId = u32;
/// A position in the baseline's `nodes`.
pub type NodeId = u32;
pub type HappeningId = u64;
pub type RequestId = u64;

/// Milliseconds since Monday 00:00 of the scene's first week. The largest value means never.
pub type Time = i64;
pub type Millis = i64;
/// A count of millionths.
pub type Number = i64;
/// One bit for each of the glossary's `parts`.
pub type Parts = u64;

/// From the top: 16 bits of kind, 32 of row, and 16 for how often that row has been reused.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ThingId(u64);

impl ThingId {
    pub fn new(kind: KindId, row: u32, generation: u16) -> Self {
        Self(u64::from(kind) << 48 | u64::from(row) << 16 | u64::from(generation))
    }

    pub fn kind(self) -> KindId {
        (self.0 >> 48) as u16
    }

    pub fn row(self) -> usize {
        (self.0 >> 16) as u32 as usize
    }

    pub fn generation(self) -> u16 {
        self.0 as u16
    }

    /// Whether it is a thing that a plan has yet to create.
    pub fn is_imagined(self) -> bool {
        self.generation() == u16::MAX
    }
}

/// A number, a truth, the position of a word, a thing's id or a packed point. Its place says which.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Value(pub i64);

impl Value {
    pub const NOTHING: Value = Value(i64::MIN);

    pub fn thing(self) -> Option<ThingId> {
        u64::try_from(self.0).ok().map(ThingId)
    }
}

/// In millimetres.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

/// A stretch of every day.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Hours {
    pub opens: Millis,
    pub closes: Millis,
}

/// A range of bytes in one of the project's files.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Span {
    pub file: u32,
    pub start: u32,
    pub end: u32,
}

/// A whole family of kinds, or one kind without its descendants.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct KindRange {
    pub first: KindId,
    pub end: KindId,
}

/// The address of one fact, without its value.
#[derive(Serialize, Deserialize)]
pub enum Fact {
    Attribute(ThingId, AttributeId),
    Related(RelationId, Vec<Value>),
    Offers(ThingId, AffordanceId),
    Exists(ThingId),
    Position(ThingId),
}
