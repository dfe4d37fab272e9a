//! The truth: every thing, attribute, relation and offer, with the indexes that find them.

mod audience;
mod eye;
mod facts;
mod hosted;
mod locations;
mod membership;
mod moving;
mod onlookers;
mod recollections;
mod regions;
mod relations;
mod saving;
mod surroundings;
mod table;
mod ties;
mod topic;
mod values;
mod vantage;
mod venues;
mod whereabouts;

pub use audience::Audience;
pub use eye::Eye;
pub use onlookers::FAR_SIGHT;
pub use recollections::is_same_matter;
pub use surroundings::Surroundings;
pub use ties::Held;
pub use topic::Topic;
pub use vantage::{Vantage, Visibility};

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::base::{Dice, Hours, Point, Time, stable_mix};
use crate::logic::*;
use crate::model::*;
use crate::sim::roster::Lots;
use crate::sim::space::{Ground, GroundBuilder};
use locations::Locations;
use onlookers::Onlookers;
use relations::Tuples;
use table::{Layout, NO_ROW, Referrers, Table};
use values::ValueIndex;
use venues::Venues;

#[derive(Clone)]
pub struct World {
    pub model: Arc<Model>,
    pub ground: Arc<Ground>,
    pub lots: Lots,
    layout: Layout,
    tables: Vec<Table>,
    /// Each is shared with the scene as it began, until it changes.
    relations: Vec<Arc<Tuples>>,
    /// The same for ties, by relation.
    ties: Vec<Arc<ties::Ties>>,
    recollections: FxHashMap<EntityId, Vec<Recollection>>,
    /// The kinds of which some thing holds another, in order.
    holder_kinds: Kinds,
    /// Where a thing differs from its kind: its hours, and whether the offer stands.
    offers: FxHashMap<(EntityId, AffordanceId), (Hours, bool)>,
    /// By affordance. Empty until the world has its ground.
    venues: Vec<Venues>,
    /// By attribute.
    values: Vec<ValueIndex>,
    locations: Locations,
    hosted: hosted::Hosted,
    onlookers: Onlookers,
    regions: Arc<regions::Regions>,
    layers_off: Vec<AttributeId>,
    /// What has changed since the town last looked. `None` while a scene is being built.
    news: Option<Vec<Topic>>,
    /// Kept only for a report.
    whereabouts: Option<Box<whereabouts::Log>>,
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
            ties: model.relations.iter().map(|_| Arc::default()).collect(),
            recollections: FxHashMap::default(),
            values: vec![ValueIndex::default(); model.attributes.len()],
            layout,
            ground: Arc::new(Ground::new(GroundBuilder::default(), |_| false, |_| None)),
            lots: Lots { seed: 0, model: model.clone(), roster: Arc::default() },
            model,
            offers: FxHashMap::default(),
            holder_kinds: Kinds::new(),
            venues: Vec::new(),
            locations: Locations::default(),
            hosted: Default::default(),
            onlookers: Onlookers::default(),
            regions: Arc::default(),
            layers_off: Vec::new(),
            news: None,
            whereabouts: None,
        }
    }

    pub fn evaluator(&self, now: Time) -> Evaluator<'_> {
        Evaluator::new(&self.model, self, now)
    }

    /// It reads a layer that is switched off as if it were on.
    pub fn evaluator_of_all_layers(&self, now: Time) -> Evaluator<'_> {
        Evaluator { reads_all_layers: true, ..self.evaluator(now) }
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
        self.ground = Arc::new(Ground::new(ground, has_roof, |place| self.holder(place)));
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
        let mut particular: Vec<_> = self.offers.keys().copied().collect();
        particular.sort_unstable();
        let inherited = self.tables.iter().zip(&self.model.kinds).flat_map(|(table, kind)| {
            kind.offers
                .iter()
                .flat_map(|offer| table.entities().map(|entity| (entity, offer.affordance)))
        });
        for (entity, affordance) in
            inherited.filter(|key| !self.offers.contains_key(key)).chain(particular)
        {
            let point = self.venue_point(entity, affordance);
            venues[affordance.index()]
                .extend(point.map(|point| (entity, point, self.hours(entity, affordance))));
        }
        self.venues = venues.into_iter().map(Venues::new).collect();
    }

    /// How many rows some kinds have between them. The rows of removed things count too.
    pub fn rows_of(&self, kinds: KindRange) -> usize {
        kinds.iter().map(|kind| self.tables[kind.index()].referrers.len()).sum()
    }

    /// The thing in one of those rows, unless it has been removed.
    pub fn thing_in_row(&self, kinds: KindRange, mut row: usize) -> Option<EntityId> {
        for table in kinds.iter().map(|kind| &self.tables[kind.index()]) {
            match row.checked_sub(table.referrers.len()) {
                Some(beyond) => row = beyond,
                None => return Some(table.id(row)).filter(|&thing| table.live(thing).is_some()),
            }
        }
        None
    }

    pub fn entities(&self, kind: KindId) -> impl Iterator<Item = EntityId> {
        self.model.family(kind).iter().flat_map(|kind| self.tables[kind.index()].entities())
    }

    /// How many things of a kind there are.
    pub fn count(&self, kind: KindId) -> usize {
        self.population(self.model.family(kind)).at_most
    }

    /// The same, less those of the kinds below it.
    pub fn count_exactly(&self, kind: KindId) -> usize {
        self.tables[kind.index()].alive
    }

    /// Each thing of a kind is as likely as any other. It may also be one that is gone.
    pub fn draw_thing(&self, kind: KindId, dice: &mut Dice) -> Option<EntityId> {
        if let Some(range) = &self.model[kind].amounts {
            let drawn = dice.stepped((*range.start()).into(), (*range.end()).into(), 1);
            return Some(EntityId::new(kind, drawn as u32, 0));
        }
        let tables = || self.model.family(kind).iter().map(|kind| &self.tables[kind.index()]);
        let mut row = dice.below(tables().map(Table::rows).sum::<usize>() as u64) as usize;
        tables().find_map(|table| match row.checked_sub(table.rows()) {
            Some(beyond) => {
                row = beyond;
                None
            }
            None => Some(table.id(row)),
        })
    }

    #[inline]
    pub fn holder(&self, entity: EntityId) -> Option<EntityId> {
        Value(self.tables[entity.kind().index()].live(entity)?[self.layout.holder]).entity()
    }

    /// A number that changes whenever one of these attributes of a thing is set, but not as they drift.
    pub fn stamp(&self, entity: EntityId, attributes: &[AttributeId]) -> u64 {
        let Some(row) = self.tables[entity.kind().index()].live(entity) else { return 0 };
        attributes.iter().fold(1, |stamp, attribute| {
            let cell = |index| row[self.layout.offsets[attribute.index()] + index] as u64;
            match self.layout.drifts[attribute.index()] {
                true => stable_mix([stamp, cell(0), cell(1), cell(2)]),
                false => stable_mix([stamp, cell(0)]),
            }
        })
    }

    /// Brings a thing's row into the cache.
    pub fn prefetch(&self, entity: EntityId) {
        let row = self.tables[entity.kind().index()].row(entity.row());
        std::hint::black_box(row.iter().step_by(8).fold(0, |all, cell| all ^ cell));
        self.locations.prefetch(entity);
        std::hint::black_box(self.lots.of(entity));
    }

    /// The same for what a thing's own row leads to.
    pub fn prefetch_whereabouts(&self, entity: EntityId) {
        if let Some(holder) = self.holder(entity) {
            std::hint::black_box((self.ground.is_open(holder), self.holder(holder)));
        }
        if let Some(trip) = self.trip(entity) {
            let stops = trip.stops.iter().rev().step_by(4);
            std::hint::black_box(stops.fold(0, |all, stop| all ^ stop.1));
        }
    }

    pub fn switch_layer(&mut self, layer: AttributeId, is_on: bool) {
        self.layers_off.retain(|&other| other != layer);
        self.layers_off.extend((!is_on).then_some(layer));
    }

    /// From now on, each change is kept until it is cleared.
    pub fn start_announcing(&mut self) {
        self.news = Some(Vec::new());
        self.locations.forget_traffic();
    }

    pub fn announce(&mut self, topic: Topic) {
        self.note_change(topic);
        if let Some(news) = &mut self.news {
            news.push(topic);
        }
    }

    /// What has changed since the news was last cleared.
    pub fn news(&self) -> &[Topic] {
        self.news.as_deref().unwrap_or_default()
    }

    pub fn clear_news(&mut self) {
        self.news.iter_mut().for_each(Vec::clear);
    }

    /// Its offer as the scene or the run has made it, if that is not simply its kind's.
    pub fn particular_offer(
        &self,
        entity: EntityId,
        affordance: AffordanceId,
    ) -> Option<(Hours, bool)> {
        self.offers.get(&(entity, affordance)).cloned()
    }

    fn offer(&self, entity: EntityId, affordance: AffordanceId) -> Option<(Hours, bool)> {
        let inherited =
            || self.model[entity.kind()].offers.iter().find(|offer| offer.affordance == affordance);
        self.offers
            .get(&(entity, affordance))
            .cloned()
            .or_else(|| inherited().map(|offer| (offer.hours.clone(), true)))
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
                self.announce(Topic::Affordance(affordance));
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
        self.values[attribute.index()].change(entity, old, value);
        if self.model[attribute].ty.kind().is_some() {
            old.entity().into_iter().for_each(|target| self.unlink(entity, attribute, target));
            value.entity().into_iter().for_each(|target| self.link(entity, attribute, target));
        }
        if attribute == self.model.core.holder {
            self.index_offers(entity);
            self.note_move(entity);
            self.index_whereabouts(entity, old.entity(), value.entity());
        } else if attribute == self.model.core.sight {
            self.index_sight(entity, value);
        }
        self.announce(Topic::Attribute(entity, attribute));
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
        self.announce(Topic::Referrers(attribute, target, kind));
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
        self.announce(Topic::Referrers(attribute, target, kind));
    }
}
