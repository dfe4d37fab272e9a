//! The truth: every thing, attribute, relation and offer, with the indexes that find them.

mod eye;
mod moving;
mod regions;
mod relations;
mod sheet;
mod table;
mod venues;

pub use eye::{Eye, LONGEST_SIGHT};
pub use sheet::{Drift, Sheet};

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::per_thing::PerThing;
use super::schedule::Topic;
use super::space::{Ground, GroundBuilder, Spot, Traffic, Underway};
use crate::base::{DAY, Hours, Number, Point, Time, stable_mix};
use crate::logic::*;
use crate::model::*;
use relations::Tuples;
use table::{Layout, NO_ROW, Referrers, Table};
use venues::Venues;

#[derive(Clone)]
pub struct World {
    pub model: Arc<Model>,
    pub ground: Arc<Ground>,
    layout: Layout,
    tables: Vec<Table>,
    /// Each is shared with the scene as it began, until it changes.
    relations: Vec<Arc<Tuples>>,
    /// The kinds of which some thing holds another, in order.
    holder_kinds: Kinds,
    /// Where a thing differs from its kind: its hours, and whether the offer stands.
    offers: FxHashMap<(EntityId, AffordanceId), (Hours, bool)>,
    /// By affordance. Empty until the world has its ground.
    venues: Vec<Venues>,
    underway: PerThing<Box<(EntityId, Underway)>>,
    /// Made when someone first looks about, so that a town in which nobody does is spared it.
    traffic: OnceLock<Traffic>,
    regions: Arc<regions::Regions>,
    pub(super) layers_off: Vec<AttributeId>,
    /// Where an agent stands in a place is drawn from their ids. These have had others before a
    /// reload, and go on standing where they did.
    pub(super) former_ids: FxHashMap<EntityId, EntityId>,
    /// Where on the street anything that is now put there comes to lie.
    pub(super) dropping_at: Option<Spot>,
    /// What has changed since the town last looked. `None` while a scene is being built.
    pub(super) journal: Option<Vec<Topic>>,
}

impl World {
    pub fn new(model: Arc<Model>) -> Self {
        let layout = Layout::new(&model);
        Self {
            tables: layout
                .strides
                .iter()
                .enumerate()
                .map(|(kind, &stride)| Table::new(KindId::new(kind), stride))
                .collect(),
            relations: model
                .relations
                .iter()
                .map(|r| Arc::new(Tuples::new(r.signature.parameters.len())))
                .collect(),
            layout,
            ground: Arc::new(GroundBuilder::default().finish(|_| false)),
            model,
            offers: FxHashMap::default(),
            holder_kinds: Kinds::new(),
            venues: Vec::new(),
            underway: PerThing::default(),
            traffic: OnceLock::new(),
            regions: Arc::default(),
            layers_off: Vec::new(),
            former_ids: FxHashMap::default(),
            dropping_at: None,
            journal: None,
        }
    }

    pub fn evaluator(&self, now: Time) -> Evaluator<'_> {
        Evaluator::new(&self.model, self, now)
    }

    pub fn set_offer(
        &mut self,
        entity: EntityId,
        affordance: AffordanceId,
        hours: Hours,
        stands: bool,
    ) {
        self.offers.insert((entity, affordance), (hours, stands));
    }

    /// Lays the world on its ground, once all its things are there.
    pub fn settle(&mut self, ground: GroundBuilder) {
        let has_roof =
            |place| self.value(place, self.model.core.roofed, Time::default()) == Value::YES;
        self.ground = Arc::new(ground.finish(has_roof));
        let street = self.ground.street.map(|street| street.place);
        let outside: Vec<EntityId> = self
            .entities(self.model.core.thing)
            .filter(|&thing| self.holder(thing) == street)
            .collect();
        outside.into_iter().for_each(|thing| self.come_to_rest(thing, None));
        self.index_venues();
        self.tables.iter_mut().for_each(Table::shrink);
    }

    pub fn index_venues(&mut self) {
        let mut venues = vec![Vec::new(); self.model.affordances.len()];
        let mut own: Vec<_> = self.offers.keys().copied().collect();
        own.sort_unstable();
        let inherited = self.tables.iter().zip(&self.model.kinds).flat_map(|(table, kind)| {
            kind.offers
                .iter()
                .flat_map(|offer| table.entities().map(|entity| (entity, offer.affordance)))
        });
        for (entity, affordance) in
            inherited.filter(|key| !self.offers.contains_key(key)).chain(own)
        {
            let point = self.venue_point(entity, affordance);
            venues[affordance.index()]
                .extend(point.map(|point| (entity, point, self.hours(entity, affordance))));
        }
        self.venues = venues.into_iter().map(Venues::new).collect();
    }

    pub fn entities(&self, kind: KindId) -> impl Iterator<Item = EntityId> {
        self.model.family(kind).iter().flat_map(|kind| self.tables[kind.index()].entities())
    }

    #[inline]
    pub fn holder(&self, entity: EntityId) -> Option<EntityId> {
        Value(self.tables[entity.kind().index()].live(entity)?[self.layout.holder]).entity()
    }

    /// A number that changes whenever one of these attributes is set, but not as they drift.
    pub fn stamp(&self, entity: EntityId, attributes: &[AttributeId]) -> u64 {
        let Some(row) = self.tables[entity.kind().index()].live(entity) else { return 0 };
        let own =
            attributes.iter().filter(|&&own| self.model.is_a(entity.kind(), self.model[own].owner));
        let cells = own.flat_map(|own| {
            &row[self.layout.offsets[own.index()]..]
                [..1 + 2 * usize::from(self.layout.drifts[own.index()])]
        });
        stable_mix(cells.map(|&own| own as u64))
    }

    /// Brings a thing's row into the cache.
    pub fn warm(&self, entity: EntityId) {
        let row = self.tables[entity.kind().index()].row(entity.row());
        std::hint::black_box((
            row.iter().step_by(8).fold(0, |all, own| all ^ own),
            self.underway.get(entity),
        ));
    }

    fn note(&mut self, topic: Topic) {
        if let Some(journal) = &mut self.journal {
            journal.push(topic);
        }
    }

    /// Its offer as the scene or the run has made it, if that is not simply its kind's.
    pub fn own_offer(&self, entity: EntityId, affordance: AffordanceId) -> Option<(Hours, bool)> {
        self.offers.get(&(entity, affordance)).copied()
    }

    fn offer(&self, entity: EntityId, affordance: AffordanceId) -> Option<(Hours, bool)> {
        let inherited =
            || self.model[entity.kind()].offers.iter().find(|offer| offer.affordance == affordance);
        self.offers
            .get(&(entity, affordance))
            .copied()
            .or_else(|| inherited().map(|offer| (offer.hours, true)))
    }

    fn venue_point(&self, entity: EntityId, affordance: AffordanceId) -> Option<Point> {
        let placed = || {
            self.evaluator(Time::default()).outwards(entity).find_map(|e| self.ground.position(e))
        };
        self.offers(entity, affordance).then(|| placed().unwrap_or_default())
    }

    fn index_offers(&mut self, entity: EntityId) {
        if self.offers.is_empty() && self.model[entity.kind()].offers.is_empty() {
            return;
        }
        for affordance in (0..self.venues.len()).map(AffordanceId::new) {
            if self.offer(entity, affordance).is_some() {
                let point = self.venue_point(entity, affordance);
                let hours = self.hours(entity, affordance);
                self.venues[affordance.index()].place(entity, point, hours);
                self.note(Topic::Affordance(affordance));
            }
        }
    }

    fn write(&mut self, entity: EntityId, attribute: AttributeId, value: Value, now: Time) {
        if !self.exists(entity) {
            return;
        }
        let cells = &mut self.tables[entity.kind().index()].row_mut(entity.row())
            [self.layout.offsets[attribute.index()]..];
        let old = Value(std::mem::replace(&mut cells[0], value.0));
        if self.model[attribute].drifts {
            cells[1] = now.0;
        } else if old == value {
            return;
        }
        if self.model[attribute].ty.kind().is_some() {
            old.entity().into_iter().for_each(|target| self.unlink(entity, attribute, target));
            value.entity().into_iter().for_each(|target| self.link(entity, attribute, target));
        }
        if attribute == self.model.core.holder {
            self.index_offers(entity);
        }
        self.note(Topic::Attribute(entity, attribute));
    }

    fn count_holding(&mut self, attribute: AttributeId, kind: KindId, change: isize) {
        if attribute == self.model.core.holder {
            let holdings = &mut self.tables[kind.index()].holdings;
            *holdings = holdings.saturating_add_signed(change);
            match (self.holder_kinds.binary_search(&kind), *holdings) {
                (Ok(index), 0) => _ = self.holder_kinds.remove(index),
                (Err(index), 1..) => self.holder_kinds.insert(index, kind),
                _ => {}
            }
        }
    }

    fn link(&mut self, entity: EntityId, attribute: AttributeId, target: EntityId) {
        let (row, kind, offset) =
            (entity.row() as u32, entity.kind(), self.layout.offsets[attribute.index()]);
        let lists = &mut self.tables[target.kind().index()].referrers[target.row()];
        let before = match lists
            .binary_search_by_key(&(attribute, kind), |list| (list.attribute, list.kind))
        {
            Ok(index) => std::mem::replace(&mut lists[index].last, row),
            Err(index) => {
                lists.insert(index, Referrers { attribute, kind, first: row, last: row });
                NO_ROW
            }
        };
        let table = &mut self.tables[kind.index()];
        table.set_neighbours(row, offset, Some(before), Some(NO_ROW));
        table.set_neighbours(before, offset, None, Some(row));
        self.count_holding(attribute, target.kind(), 1);
        self.note(Topic::Referrers(attribute, target, kind));
    }

    fn unlink(&mut self, entity: EntityId, attribute: AttributeId, target: EntityId) {
        let (kind, offset) = (entity.kind(), self.layout.offsets[attribute.index()]);
        let table = &mut self.tables[kind.index()];
        let (before, after) = table.neighbours(entity.row() as u32, offset);
        table.set_neighbours(before, offset, None, Some(after));
        table.set_neighbours(after, offset, Some(before), None);
        let lists = &mut self.tables[target.kind().index()].referrers[target.row()];
        if let Ok(index) =
            lists.binary_search_by_key(&(attribute, kind), |list| (list.attribute, list.kind))
        {
            match (before, after) {
                (NO_ROW, NO_ROW) => drop(lists.remove(index)),
                (NO_ROW, _) => lists[index].first = after,
                (_, NO_ROW) => lists[index].last = before,
                _ => {}
            }
        }
        self.count_holding(attribute, target.kind(), -1);
        self.note(Topic::Referrers(attribute, target, kind));
    }
}

/// The value of a drifting attribute, from its three cells.
fn drifted(attribute: &Attribute, cells: &[i64], now: Time) -> Value {
    if cells[0] == Value::NOTHING.0 || cells[2] == Value::NOTHING.0 {
        return Value(cells[0]);
    }
    let (elapsed, rate) = (now.0 - cells[1], cells[2]);
    let wide = || {
        (i128::from(rate) * i128::from(elapsed) / i128::from(DAY))
            .clamp(i64::MIN.into(), i64::MAX.into()) as i64
    };
    let change = rate.checked_mul(elapsed).map_or_else(wide, |product| product / DAY);
    Value(cells[0].saturating_add(change).clamp(attribute.least.0, attribute.greatest.0))
}

impl Facts for World {
    fn exists(&self, entity: EntityId) -> bool {
        self.tables[entity.kind().index()].live(entity).is_some()
    }

    #[inline]
    fn value(&self, entity: EntityId, id: AttributeId, now: Time) -> Value {
        let Some(cells) = self.tables[entity.kind().index()].live(entity) else {
            return Value::NOTHING;
        };
        let offset = self.layout.offsets[id.index()];
        if self.layout.drifts[id.index()] {
            drifted(&self.model[id], &cells[offset..], now)
        } else {
            Value(cells[offset])
        }
    }

    fn drift(&self, entity: EntityId, attribute: AttributeId) -> Number {
        let cells = self.tables[entity.kind().index()].live(entity);
        cells
            .and_then(|cells| Value(cells[self.layout.offsets[attribute.index()] + 2]).number())
            .unwrap_or_default()
    }

    fn related(&self, relation: RelationId, args: &[Value]) -> bool {
        self.relations[relation.index()].contains(args)
    }

    fn offers(&self, entity: EntityId, affordance: AffordanceId) -> bool {
        self.offer(entity, affordance).is_some_and(|offer| offer.1) && self.exists(entity)
    }

    fn hours(&self, entity: EntityId, affordance: AffordanceId) -> Hours {
        self.offer(entity, affordance).map_or(Hours::ALWAYS, |offer| offer.0)
    }

    fn position(&self, entity: EntityId, now: Time) -> Option<Point> {
        let own = self.underway(entity).map(|underway| underway.point(&self.ground, now));
        own.or_else(|| self.ground.position(entity))
    }

    fn sees(&self, viewer: EntityId, thing: EntityId, now: Time) -> bool {
        Eye::new(self, viewer, now).sees(thing)
    }

    fn each_in_sight(&self, viewer: EntityId, kinds: KindRange, now: Time, visit: Visit) -> Flow {
        Eye::new(self, viewer, now).each(kinds, visit)
    }

    fn painted(&self, layer: AttributeId, point: Point) -> Value {
        self.paint_at(layer, point)
    }

    fn is_switched_on(&self, layer: AttributeId) -> bool {
        !self.layers_off.contains(&layer)
    }

    fn holder_kinds(&self) -> Kinds {
        Kinds::from_slice(&self.holder_kinds)
    }

    fn has_fixtures(&self, holder: EntityId) -> bool {
        let is_fixture = |own: &Referrers| {
            own.attribute == self.model.core.holder && self.model.is_fixed(own.kind)
        };
        self.exists(holder)
            && self.tables[holder.kind().index()].referrers[holder.row()].iter().any(is_fixture)
    }

    fn each_of_kind(&self, kinds: KindRange, visit: Visit) -> Flow {
        kinds.iter().flat_map(|kind| self.tables[kind.index()].entities()).try_for_each(visit)
    }

    fn each_referrer(
        &self,
        attribute: AttributeId,
        target: EntityId,
        kinds: KindRange,
        visit: Visit,
    ) -> Flow {
        if !self.exists(target) {
            return GO_ON;
        }
        let offset = self.layout.offsets[attribute.index()];
        let lists = self.tables[target.kind().index()].referrers[target.row()].iter();
        for list in lists.filter(|list| list.attribute == attribute && kinds.contains(list.kind)) {
            let (table, mut row) = (&self.tables[list.kind.index()], list.first);
            while row != NO_ROW {
                visit(table.id(row as usize))?;
                row = table.neighbours(row, offset).1;
            }
        }
        GO_ON
    }

    fn each_tuple(
        &self,
        relation: RelationId,
        key: Option<(usize, Value)>,
        visit: VisitTuple,
    ) -> Flow {
        self.relations[relation.index()].each(key, visit)
    }

    fn timetable(&self, affordance: AffordanceId) -> Option<Timetable> {
        Some(self.venues.get(affordance.index())?.timetable())
    }

    fn each_venue(&self, affordance: AffordanceId, near: Point, visit: Visit) -> Flow {
        self.venues.get(affordance.index()).map_or(GO_ON, |venues| venues.each(near, visit))
    }
}

impl Store for World {
    fn add(&mut self, kind: KindId) -> EntityId {
        let entity = self.tables[kind.index()].add();
        self.index_offers(entity);
        self.note(Topic::Kind(kind));
        entity
    }

    fn set(&mut self, entity: EntityId, attribute: AttributeId, value: Value, now: Time) {
        let has_moved =
            attribute == self.model.core.holder && self.value(entity, attribute, now) != value;
        self.write(entity, attribute, value, now);
        if has_moved {
            self.come_to_rest(entity, self.dropping_at);
        }
    }

    fn set_drift(&mut self, entity: EntityId, attribute: AttributeId, per_day: Number, now: Time) {
        if self.exists(entity) && self.drift(entity, attribute) != per_day {
            self.set(entity, attribute, self.value(entity, attribute, now), now);
            self.tables[entity.kind().index()].row_mut(entity.row())
                [self.layout.offsets[attribute.index()] + 2] = per_day.0;
        }
    }

    fn relate(&mut self, relation: RelationId, args: &[Value], holds: bool) {
        Arc::make_mut(&mut self.relations[relation.index()]).set(args, holds);
        for about in args.iter().map(|arg| arg.entity()).chain([None]) {
            self.note(Topic::Relation(relation, about));
        }
    }

    fn afford(&mut self, entity: EntityId, affordance: AffordanceId, holds: bool) {
        self.set_offer(entity, affordance, self.hours(entity, affordance), holds);
        self.index_offers(entity);
    }

    fn remove(&mut self, entity: EntityId, now: Time) {
        let (model, kind) = (self.model.clone(), entity.kind());
        while let Some(&list) = self.tables[kind.index()].referrers[entity.row()].first() {
            self.set(
                self.tables[list.kind.index()].id(list.first as usize),
                list.attribute,
                Value::NOTHING,
                now,
            );
        }
        for &attribute in model[kind].attributes.iter().filter(|&&id| model[id].ty.kind().is_some())
        {
            self.set(entity, attribute, Value::NOTHING, now);
        }
        for (index, relation) in model.relations.iter().enumerate() {
            let mut tuples = Vec::new();
            for (position, _) in relation
                .signature
                .parameters
                .iter()
                .enumerate()
                .filter(|p| model.is_a(kind, p.1.kind))
            {
                let _ = self.relations[index].each(Some((position, entity.into())), &mut |tuple| {
                    tuples.push(Tuple::from_slice(tuple));
                    GO_ON
                });
            }
            tuples.into_iter().for_each(|tuple| self.relate(RelationId::new(index), &tuple, false));
        }
        self.tables[kind.index()].remove(entity);
        self.set_underway(entity, None);
        self.index_offers(entity);
        if !self.offers.is_empty() {
            (0..model.affordances.len())
                .for_each(|id| _ = self.offers.remove(&(entity, AffordanceId::new(id))));
        }
        self.note(Topic::Kind(kind));
    }
}
