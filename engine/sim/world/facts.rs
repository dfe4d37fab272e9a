//! The truth as the evaluator reads it, and as effects change it.

use std::sync::Arc;

use super::table::{NO_ROW, Referrers};
use super::{Audience, Topic, World};
use crate::base::{DAY, Hours, Number, Point, Rect, Time};
use crate::logic::*;
use crate::model::*;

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

impl World {
    #[inline(never)]
    fn drifting_value(&self, entity: EntityId, id: AttributeId, now: Time) -> Value {
        let cells = self.tables[entity.kind().index()].live(entity);
        let cells = cells.map(|cells| &cells[self.layout.offsets[id.index()]..]);
        cells.map_or(Value::NOTHING, |cells| drifted(&self.model[id], cells, now))
    }
}

impl Facts for World {
    fn exists(&self, entity: EntityId) -> bool {
        self.tables[entity.kind().index()].live(entity).is_some()
            || self.model.amount(entity).is_some()
    }

    #[inline]
    fn value(&self, entity: EntityId, id: AttributeId, now: Time) -> Value {
        if self.layout.drifts[id.index()] {
            return self.drifting_value(entity, id, now);
        }
        let cell = self.tables[entity.kind().index()].cell(entity, self.layout.offsets[id.index()]);
        cell.map_or(Value::NOTHING, Value)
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

    fn bond(&self, relation: RelationId, holder: EntityId, other: EntityId) -> Option<Bond> {
        self.ties(relation).get(holder, other).map(|held| held.bond)
    }

    fn recollections(&self, agent: EntityId) -> &[Recollection] {
        self.recollections.get(&agent).map_or(&[], Vec::as_slice)
    }

    fn offers(&self, entity: EntityId, affordance: AffordanceId) -> bool {
        self.offer(entity, affordance).is_some_and(|offer| offer.1) && self.exists(entity)
    }

    fn hours(&self, entity: EntityId, affordance: AffordanceId) -> Hours {
        self.offer(entity, affordance).map_or(Hours::ALWAYS, |offer| offer.0)
    }

    fn position(&self, entity: EntityId, now: Time) -> Option<Point> {
        let moving = self.underway(entity).map(|underway| underway.point(&self.ground, now));
        moving.or_else(|| self.ground.position(entity))
    }

    fn sees(&self, viewer: EntityId, thing: EntityId, now: Time) -> bool {
        let eye = self.eye(viewer, now);
        !eye.is_shut() && eye.sees(thing)
    }

    /// This is also how things are found that are within reach, so it leaves no dulled eye's out.
    fn each_in_sight(&self, viewer: EntityId, kinds: KindRange, now: Time, visit: Visit) -> Flow {
        self.eye(viewer, now).undulled().each(kinds, visit)
    }

    fn painted(&self, layer: AttributeId, point: Point) -> Value {
        self.paint_at(layer, point)
    }

    fn walk_lengths(&self) -> Option<&WalkLengths> {
        Some(&self.hosted.walk_lengths).filter(|lengths| !lengths.is_empty())
    }

    #[inline]
    fn sight_limit(&self, agent: EntityId) -> Option<i64> {
        self.dullings(agent).filter_map(|dulling| dulling.sight).min()
    }

    fn is_switched_on(&self, layer: AttributeId) -> bool {
        !self.layers_off.contains(&layer)
    }

    fn lot(&self, thing: EntityId) -> u64 {
        self.lots.of(thing)
    }

    fn holder_kinds(&self) -> Kinds {
        Kinds::from_slice(&self.holder_kinds)
    }

    fn has_fixtures(&self, holder: EntityId) -> bool {
        let is_fixture = |list: &Referrers| {
            list.attribute == self.model.core.holder && self.model.is_fixed(list.kind)
        };
        self.tables[holder.kind().index()].live(holder).is_some()
            && self.tables[holder.kind().index()].referrers[holder.row()].iter().any(is_fixture)
    }

    fn each_of_kind(&self, kinds: KindRange, visit: Visit) -> Flow {
        if let Some(range) = &self.model[kinds.first].amounts {
            return range
                .clone()
                .try_for_each(|amount| visit(EntityId::new(kinds.first, amount, 0)));
        }
        kinds.iter().flat_map(|kind| self.tables[kind.index()].entities()).try_for_each(visit)
    }

    fn each_with_value(
        &self,
        wanted: (AttributeId, Value),
        kinds: KindRange,
        visit: Visit,
    ) -> Flow {
        self.each_listed(wanted, kinds, visit)
    }

    fn each_viewer(&self, thing: EntityId, kinds: KindRange, now: Time, visit: Visit) -> Flow {
        if self.model.is_fixed(thing.kind()) || !self.model.is_a(kinds.first, self.model.core.agent)
        {
            return self.each_of_kind(kinds, visit);
        }
        let mut agents = self.bystanders(thing, Audience::AllWhoSee, now);
        agents.retain(|&agent| self.exists(agent));
        agents.sort_unstable();
        agents.dedup();
        agents.into_iter().try_for_each(visit)
    }

    fn population(&self, kinds: KindRange) -> Population {
        let at_most = match &self.model[kinds.first].amounts {
            Some(range) => range.clone().count(),
            None => kinds.iter().map(|kind| self.tables[kind.index()].alive).sum(),
        };
        Population { at_most, is_exact: true }
    }

    fn each_place_in(&self, area: Rect, visit: Visit) -> Flow {
        self.ground.places_centred_in(area).try_for_each(visit)
    }

    fn each_mover_in(&self, area: Rect, _: KindRange, now: Time, visit: Visit) -> Flow {
        self.locations.each_in(&self.ground, area, now, visit)
    }

    fn each_referrer(
        &self,
        attribute: AttributeId,
        target: EntityId,
        kinds: KindRange,
        visit: Visit,
    ) -> Flow {
        if self.tables[target.kind().index()].live(target).is_none() {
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
        match self.model[relation].tie {
            Some(_) => self.ties(relation).each(key, visit),
            None => self.relations[relation.index()].each(key, visit),
        }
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
        entity
    }

    fn set(&mut self, entity: EntityId, attribute: AttributeId, value: Value, now: Time) {
        let has_moved =
            attribute == self.model.core.holder && self.value(entity, attribute, now) != value;
        let is_put_out = has_moved && value.entity().is_some_and(|to| self.ground.is_street(to));
        let spot = is_put_out.then(|| self.spot_if_put_out(entity, now)).flatten();
        self.write(entity, attribute, value, now);
        if has_moved {
            self.come_to_rest(entity, spot);
            self.displace(entity);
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
            self.announce(Topic::Relation(relation, about));
        }
    }

    fn set_tie(&mut self, relation: RelationId, ends: [EntityId; 2], value: Number, now: Time) {
        self.write_tie(relation, ends, value, now);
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
        self.cut_ties_of(entity);
        self.forget_hosted(entity);
        self.recollections.remove(&entity);
        self.unlist_values(entity);
        self.tables[kind.index()].remove(entity);
        self.set_underway(entity, None);
        self.index_offers(entity);
        if !self.offers.is_empty() {
            (0..model.affordances.len())
                .for_each(|id| _ = self.offers.remove(&(entity, AffordanceId::new(id))));
        }
        self.announce(Topic::Removal(entity));
    }
}
