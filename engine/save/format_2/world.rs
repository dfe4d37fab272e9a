//! Things, their values, and where those on the move are.

use serde::{Deserialize, Serialize};

use super::values::*;

/// A world, with none of its indexes.
#[derive(Serialize, Deserialize)]
pub struct World {
    /// By kind.
    pub rows: Vec<Vec<Row>>,
    /// By kind: the rows that will be used again, next first.
    pub free: Vec<Vec<u32>>,
    /// Every reference, in the order in which a search from its target meets it.
    pub references: Vec<(ThingId, AttributeId)>,
    /// By relation.
    pub tuples: Vec<Vec<Vec<Value>>>,
    /// What single things offer, at which hours, and whether the offer stands.
    pub offers: Vec<(ThingId, AffordanceId, Hours, bool)>,
    /// Where each movable venue was when it last changed hands.
    pub venues: Vec<(ThingId, AffordanceId, Point)>,
}

#[derive(Serialize, Deserialize)]
pub struct Row {
    pub generation: u16,
    /// In the order of its kind's attributes, unless the thing is gone.
    pub values: Option<Vec<Value>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub drifts: Vec<Drift>,
}

/// Kept as a starting value and a rate, since working out the present value would round it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Drift {
    pub attribute: AttributeId,
    pub from: Value,
    pub since: Time,
    pub per_day: Number,
}

impl World {
    /// A thing's row, unless it is gone.
    pub fn live(&self, thing: ThingId) -> Option<&Row> {
        let row = self.rows.get(usize::from(thing.kind()))?.get(thing.row())?;
        (row.generation == thing.generation() && row.values.is_some()).then_some(row)
    }

    pub fn value(&self, thing: ThingId, column: usize) -> Option<Value> {
        self.live(thing)?.values.as_ref()?.get(column).copied()
    }

    pub fn things(&self) -> impl Iterator<Item = ThingId> {
        self.rows.iter().enumerate().flat_map(|(kind, rows)| {
            let live = rows.iter().zip(0..).filter(|(row, _)| row.values.is_some());
            live.map(move |(row, index)| ThingId::new(kind as KindId, index, row.generation))
        })
    }
}

/// Where a thing is that does not simply rest in a place.
#[derive(Serialize, Deserialize)]
pub enum Underway {
    Walking(Trip),
    Halted(Spot),
    Flying(Flight),
}

/// A point on the map's graph: `along` millimetres from one node towards another.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Spot {
    pub from: NodeId,
    pub to: NodeId,
    pub along: i64,
}

#[derive(Serialize, Deserialize)]
pub struct Trip {
    /// Each node, and the millimetres from the start to it.
    pub stops: Vec<(NodeId, i64)>,
    pub length: i64,
    pub departs: Time,
    /// In metres a second.
    pub speed: Number,
}

#[derive(Serialize, Deserialize)]
pub struct Flight {
    pub from: Point,
    pub to: Point,
    pub departs: Time,
    pub lands: Time,
}
