//! A world as plain values, with none of its indexes, and the means to build one up from such.

use serde::{Deserialize, Serialize};

use super::World;
use crate::base::{Hours, Number, Point, Time};
use crate::logic::{Facts, GO_ON, Tuple};
use crate::model::*;

#[derive(Serialize, Deserialize)]
pub struct Sheet {
    /// By kind.
    pub rows: Vec<Vec<Row>>,
    /// By kind: the rows that will be used again, next first.
    pub free: Vec<Vec<u32>>,
    /// Every reference, in the order in which a search from its target meets it.
    pub references: Vec<(EntityId, AttributeId)>,
    /// By relation.
    pub tuples: Vec<Vec<Tuple>>,
    pub offers: Vec<(EntityId, AffordanceId, Hours, bool)>,
    /// Where each movable venue was when it last changed hands.
    pub venues: Vec<(EntityId, AffordanceId, Point)>,
}

#[derive(Serialize, Deserialize)]
pub struct Row {
    pub generation: u16,
    /// In the order of its kind's attributes, unless the thing is gone.
    pub values: Option<Vec<Value>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub drifts: Vec<Drift>,
}

/// Kept as it stands, since working out the present value would round it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Drift {
    pub attribute: AttributeId,
    pub from: Value,
    pub since: Time,
    pub per_day: Number,
}

impl Sheet {
    /// A thing's row, unless it is gone.
    pub fn live(&self, thing: EntityId) -> Option<&Row> {
        let row = self.rows.get(thing.kind().index())?.get(thing.row())?;
        (row.generation == thing.generation() && row.values.is_some()).then_some(row)
    }

    pub fn things(&self) -> impl Iterator<Item = EntityId> {
        self.rows.iter().enumerate().flat_map(|(kind, rows)| {
            let live = rows.iter().zip(0..).filter(|own| own.0.values.is_some());
            live.map(move |(row, index)| EntityId::new(KindId::new(kind), index, row.generation))
        })
    }
}

impl World {
    pub fn sheet(&self, now: Time) -> Sheet {
        let model = &*self.model;
        let row = |thing: EntityId| {
            let (cells, all) =
                (self.tables[thing.kind().index()].live(thing), &model[thing.kind()].attributes);
            let drift = |&attribute: &AttributeId| {
                let cells = &cells.filter(|_| model[attribute].drifts)?
                    [self.layout.offsets[attribute.index()]..];
                Some(Drift {
                    attribute,
                    from: Value(cells[0]),
                    since: Time(cells[1]),
                    per_day: Number(cells[2]),
                })
            };
            Row {
                generation: thing.generation(),
                values: cells.map(|_| all.iter().map(|&own| self.value(thing, own, now)).collect()),
                drifts: all.iter().filter_map(drift).collect(),
            }
        };
        let mut references = Vec::new();
        for target in self.entities(model.core.thing) {
            for list in &self.tables[target.kind().index()].referrers[target.row()] {
                let _ = self.each_referrer(
                    list.attribute,
                    target,
                    KindRange::exactly(list.kind),
                    &mut |own| {
                        references.push((own, list.attribute));
                        GO_ON
                    },
                );
            }
        }
        let mut offers: Vec<_> =
            self.offers.iter().map(|(key, own)| (key.0, key.1, own.0, own.1)).collect();
        offers.sort_unstable_by_key(|own| (own.0, own.1));
        let placed = self.venues.iter().enumerate().flat_map(|(index, venues)| {
            venues.points().map(move |(venue, point)| (venue, AffordanceId::new(index), point))
        });
        let mut venues: Vec<_> = placed.filter(|own| !model.is_place(own.0)).collect();
        venues.sort_unstable();
        let rows = self
            .tables
            .iter()
            .map(|own| (0..own.referrers.len()).map(|index| row(own.id(index))).collect());
        Sheet {
            rows: rows.collect(),
            free: self.tables.iter().map(|own| own.free.iter().copied().collect()).collect(),
            references,
            tuples: (0..self.relations.len())
                .map(|own| self.tuples(RelationId::new(own)))
                .collect(),
            offers,
            venues,
        }
    }

    pub fn tuples(&self, relation: RelationId) -> Vec<Tuple> {
        let mut all = Vec::new();
        let _ = self.each_tuple(relation, None, &mut |args| {
            all.push(args.into());
            GO_ON
        });
        all
    }

    /// In no promised order.
    pub fn own_offers(&self) -> impl Iterator<Item = (EntityId, AffordanceId)> {
        self.offers.keys().copied()
    }

    /// By kind: each row's generation, and whether a thing is in it.
    pub fn occupancy(&self) -> Vec<Vec<(u16, bool)>> {
        let ids = self.tables.iter().map(|own| (0..own.referrers.len()).map(|row| own.id(row)));
        ids.map(|ids| ids.map(|own| (own.generation(), self.exists(own))).collect()).collect()
    }

    /// A world on the same ground, with such rows, whose things have no values yet.
    pub fn blank(&self, occupancy: &[Vec<(u16, bool)>], free: Vec<Vec<u32>>) -> World {
        let (ground, regions) = (self.ground.clone(), self.regions.clone());
        let mut world = World { ground, regions, ..World::new(self.model.clone()) };
        for ((table, rows), free) in world.tables.iter_mut().zip(occupancy).zip(free) {
            rows.iter().for_each(|row| table.push_row(row.0, row.1));
            table.free = free.into();
        }
        world
    }

    /// Sets a value, and nothing that would follow from that in a run.
    pub fn enter(&mut self, thing: EntityId, attribute: AttributeId, value: Value, now: Time) {
        self.write(thing, attribute, value, now);
    }

    pub fn enter_drift(&mut self, thing: EntityId, drift: Drift) {
        let cells = self.tables[thing.kind().index()].row_mut(thing.row());
        cells[self.layout.offsets[drift.attribute.index()]..][..3].copy_from_slice(&[
            drift.from.0,
            drift.since.0,
            drift.per_day.0,
        ]);
    }

    pub fn enter_venue(&mut self, venue: EntityId, affordance: AffordanceId, point: Point) {
        let point = self.offers(venue, affordance).then_some(point);
        let hours = self.hours(venue, affordance);
        self.venues[affordance.index()].place(venue, point, hours);
    }

    pub fn movers(&self) -> impl Iterator<Item = &(EntityId, super::Underway)> {
        self.underway.values().map(|own| &**own)
    }

    pub fn has_traffic(&self) -> bool {
        self.traffic.get().is_some()
    }
}
