//! Captures a world as plain values, and has the means to build one up again from them.

mod topics;

use rustc_hash::FxHashSet;

use super::locations::SavedLocations;
use super::{Topic, World};
use crate::base::{Point, Time};
use crate::logic::{Facts, GO_ON, Tuple};
use crate::model::*;
use crate::save;
use crate::sim::saving::{Capture, Translation};
use crate::sim::space::Underway;

impl World {
    pub fn capture(&self, now: Time) -> save::World {
        let rows = self.tables.iter().map(|table| {
            (0..table.referrers.len()).map(|row| self.capture_row(table.id(row), now)).collect()
        });
        let relations = (0..self.relations.len()).map(RelationId::new);
        let tuples =
            relations.map(|id| self.tuples(id).iter().map(|args| args.capture()).collect());
        let mut offers: Vec<_> = self.offers.iter().collect();
        offers.sort_unstable_by_key(|&(key, _)| key);
        let offers = offers.into_iter().map(|((thing, affordance), (hours, stands))| {
            (thing.capture(), affordance.capture(), hours.capture(), *stands)
        });
        let placed = self.venues.iter().enumerate().flat_map(|(index, venues)| {
            venues.points().map(move |(venue, point)| (venue, AffordanceId::new(index), point))
        });
        let mut venues: Vec<_> =
            placed.filter(|&(venue, ..)| !self.model.is_place(venue)).collect();
        venues.sort_unstable();
        save::World {
            rows: rows.collect(),
            free: self.tables.iter().map(|table| table.free.iter().copied().collect()).collect(),
            references: self.capture_references(),
            tuples: tuples.collect(),
            offers: offers.collect(),
            venues: venues.capture(),
        }
    }

    fn capture_row(&self, thing: EntityId, now: Time) -> save::Row {
        let cells = self.tables[thing.kind().index()].live(thing);
        let attributes = &self.model[thing.kind()].attributes;
        let value = |&attribute: &AttributeId| self.value(thing, attribute, now).capture();
        let drift = |&attribute: &AttributeId| {
            let cells = cells.filter(|_| self.model[attribute].drifts)?;
            let cells = &cells[self.layout.offsets[attribute.index()]..];
            Some(save::Drift {
                attribute: attribute.capture(),
                from: save::Value(cells[0]),
                since: cells[1],
                per_day: cells[2],
            })
        };
        save::Row {
            generation: thing.generation(),
            values: cells.map(|_| attributes.iter().map(value).collect()),
            drifts: attributes.iter().filter_map(drift).collect(),
        }
    }

    fn capture_references(&self) -> Vec<(save::ThingId, save::AttributeId)> {
        let mut references = Vec::new();
        for target in self.entities(self.model.core.thing) {
            for list in &self.tables[target.kind().index()].referrers[target.row()] {
                let kinds = KindRange::exactly(list.kind);
                let _ = self.each_referrer(list.attribute, target, kinds, &mut |referrer| {
                    references.push((referrer, list.attribute).capture());
                    GO_ON
                });
            }
        }
        references
    }

    pub fn tuples(&self, relation: RelationId) -> Vec<Tuple> {
        let mut all = Vec::new();
        let _ = self.relations[relation.index()].each(None, &mut |args| {
            all.push(args.into());
            GO_ON
        });
        all
    }

    /// In no promised order.
    pub fn particular_offers(&self) -> impl Iterator<Item = (EntityId, AffordanceId)> {
        self.offers.keys().copied()
    }

    /// By kind: each row's generation, and whether a thing is in it.
    pub fn occupancy(&self) -> Vec<Vec<(u16, bool)>> {
        let ids =
            self.tables.iter().map(|table| (0..table.referrers.len()).map(|row| table.id(row)));
        ids.map(|ids| ids.map(|id| (id.generation(), self.exists(id))).collect()).collect()
    }

    /// A world on the same ground, with such rows, whose things have no values yet.
    pub fn blank(&self, occupancy: &[Vec<(u16, bool)>], free: Vec<Vec<u32>>) -> World {
        let (ground, regions, lots) =
            (self.ground.clone(), self.regions.clone(), self.lots.clone());
        let mut world = World { ground, regions, lots, ..World::new(self.model.clone()) };
        for ((table, rows), free) in world.tables.iter_mut().zip(occupancy).zip(free) {
            rows.iter().for_each(|&(generation, is_live)| table.push_row(generation, is_live));
            table.free = free.into();
        }
        world
    }

    /// Sets a value, and nothing that would follow from that in a run.
    pub fn enter(&mut self, thing: EntityId, attribute: AttributeId, value: Value, now: Time) {
        self.write(thing, attribute, value, now);
    }

    pub fn enter_drift(&mut self, thing: EntityId, attribute: AttributeId, drift: save::Drift) {
        let cells = self.tables[thing.kind().index()].row_mut(thing.row());
        cells[self.layout.offsets[attribute.index()]..][..3].copy_from_slice(&[
            drift.from.0,
            drift.since,
            drift.per_day,
        ]);
    }

    fn enter_venue(&mut self, venue: EntityId, affordance: AffordanceId, point: Point) {
        let point = self.offers(venue, affordance).then_some(point);
        let hours = self.hours(venue, affordance);
        self.venues[affordance.index()].place(venue, point, hours);
    }

    pub fn capture_locations(&self, now: Time) -> SavedLocations {
        self.locations.capture(&self.ground, now)
    }

    pub fn capture_layers_off(&self) -> Vec<save::AttributeId> {
        self.layers_off.capture()
    }

    pub fn capture_news(&self) -> Vec<save::Topic> {
        self.news.capture().unwrap_or_default()
    }

    /// Puts a thing back on its way, or at its spot.
    pub fn enter_underway(&mut self, thing: EntityId, underway: Underway) {
        self.set_underway(thing, Some(underway));
    }

    /// Restores what merging leaves out. `displaced` has the things whose place or road has changed under them.
    pub fn restore_rest(&mut self, by: &Translation, displaced: &FxHashSet<EntityId>) {
        let saved = by.snapshot;
        for &(venue, affordance, point) in &saved.world.venues {
            if let Some((venue, affordance)) = by.thing(venue).zip(by.affordance(affordance))
                && !displaced.contains(&venue)
                && !by.is_new_map()
            {
                self.enter_venue(venue, affordance, Point::new(point.x, point.y));
            }
        }
        let layers =
            saved.layers_off.iter().filter_map(|&layer| by.attribute(by.model.core.thing, layer));
        self.layers_off = layers.filter(|&layer| by.model[layer].is_layer).collect();
        self.locations.restore_rest(by);
        self.restore_hosted(by, displaced);
        self.news =
            Some(saved.unannounced.iter().filter_map(|&topic| Topic::restore(topic, by)).collect());
    }
}
