//! Who and what is on the move or out on the street, and what is near a point.

use super::World;
use crate::base::{Dice, Point, Rect, Time};
use crate::logic::{Facts, GO_ON};
use crate::model::{EntityId, KindRange};
use crate::sim::schedule::Topic;
use crate::sim::space::{Spot, Traffic, Underway};

/// People stand no further than this from the middle of their place, in millimetres.
const WIDEST_STANCE: i64 = 4_000;

impl World {
    pub fn underway(&self, thing: EntityId) -> Option<&Underway> {
        self.underway.get(thing).filter(|entry| entry.0 == thing).map(|entry| &entry.1)
    }

    pub fn set_underway(&mut self, thing: EntityId, underway: Option<Underway>) {
        if underway.is_none() && self.underway(thing).is_none() {
            return;
        }
        if let Some(traffic) = self.traffic.get_mut() {
            let cells = underway.as_ref().map(|own| own.cells(&self.ground)).unwrap_or_default();
            let passes = cells.iter().map(|&cell| Topic::Passes(thing.kind(), cell));
            self.journal
                .iter_mut()
                .for_each(|journal| journal.extend(passes.clone().chain([Topic::Moves(thing)])));
            traffic.place(thing, cells);
        }
        match underway {
            Some(underway) => self.underway.put(thing, Box::new((thing, underway))),
            None => drop(self.underway.take(thing)),
        }
    }

    /// Ends any walk or flight. On the street a thing needs a spot, and gets a usual one if given none.
    pub fn come_to_rest(&mut self, thing: EntityId, spot: Option<Spot>) {
        let street = self.ground.street.filter(|street| self.holder(thing) == Some(street.place));
        let street = street.filter(|_| !self.model.is_fixed(thing.kind()));
        self.set_underway(
            thing,
            street.map(|street| Underway::Halted(spot.unwrap_or(Spot::at(street.node)))),
        );
    }

    /// Changes a thing's place and leaves it on its way.
    pub fn pass_into(&mut self, thing: EntityId, place: EntityId, now: Time) {
        self.write(thing, self.model.core.holder, place.into(), now);
    }

    /// The thing itself, or whatever carries it, directly in some place.
    pub fn carrier(&self, thing: EntityId) -> EntityId {
        let outwards = self.evaluator(Time::default()).outwards(thing);
        outwards.take_while(|&outer| !self.model.is_place(outer)).last().unwrap_or(thing)
    }

    /// Until when a thing or its carrier moves, and at how many millimetres a second.
    pub fn motion(&self, thing: EntityId) -> Option<(Time, i64)> {
        self.underway(self.carrier(thing))?.motion()
    }

    /// Where a walk from or to a thing begins or ends.
    pub fn spot(&self, thing: EntityId, now: Time) -> Option<Spot> {
        let carrier = self.carrier(thing);
        match self.underway(carrier) {
            Some(underway) => underway.spot(&self.ground, now),
            None => {
                let site =
                    self.ground.site(carrier).or_else(|| self.ground.site(self.holder(carrier)?));
                Some(Spot::at(site?.node))
            }
        }
    }

    /// Where a thing really is. Walks and distances go by the middle of a place, but each agent
    /// has a spot of its own there, so that a throw can hit one and miss another.
    pub fn stance(&self, thing: EntityId, now: Time) -> Option<Point> {
        let (carrier, point) = (self.carrier(thing), self.evaluator(now).position(thing)?);
        let place = self.holder(carrier).filter(|_| self.model.is_agent(carrier));
        let Some((place, area)) =
            place.and_then(|place| Some((place, self.ground.site(place)?.area?)))
        else {
            return Some(point);
        };
        let ids = [carrier, place].map(|own| self.former_ids.get(&own).copied().unwrap_or(own));
        let mut dice = Dice::new(&ids.map(|id| (id.kind().index() as u64) << 32 | id.row() as u64));
        let sides = [area.width(), area.max.y - area.min.y].map(i64::from);
        // The shift fades towards the walls, so that nobody jumps on setting off.
        let radius = (sides[0].min(sides[1]) / 2).max(1);
        let weight = (radius - point.distance(area.centre())).max(0);
        let [east, north] = sides.map(|side| {
            let reach = (side / 3).min(WIDEST_STANCE);
            (dice.stepped(-reach, reach, 1) * weight / radius) as i32
        });
        Some(Point::new(point.x + east, point.y + north))
    }

    pub fn traffic(&self) -> &Traffic {
        self.traffic.get_or_init(|| {
            let mut traffic = Traffic::default();
            self.underway
                .values()
                .for_each(|entry| traffic.place(entry.0, entry.1.cells(&self.ground)));
            traffic
        })
    }

    /// At least the things, held by nobody, that are in an area or will pass through it, by id.
    pub fn near(&self, area: Rect, kinds: KindRange, indoors_too: bool) -> Vec<EntityId> {
        let mut found: Vec<EntityId> =
            self.traffic().passing(area).filter(|own| kinds.contains(own.kind())).collect();
        for site in self.ground.cover().places_in(area) {
            if indoors_too || !site.is_roofed {
                let _ =
                    self.each_referrer(self.model.core.holder, site.place, kinds, &mut |thing| {
                        found.push(thing);
                        GO_ON
                    });
            }
        }
        found.sort_unstable();
        found.dedup();
        found
    }
}
