//! Every way in which a body moves, and every question about where it is.

use super::{Eye, World};
use crate::base::{Dice, Number, Point, Rect, Time};
use crate::logic::{Facts, GO_ON, Store};
use crate::model::{EntityId, KindRange};
use crate::sim::space::{Flight, Role, Spot, Trip, Underway};

/// People stand no further than this from the middle of their place, in millimetres.
const WIDEST_STANCE: i64 = 4_000;

impl World {
    /// `None` for a thing that simply rests in its holder.
    pub fn underway(&self, thing: EntityId) -> Option<&Underway> {
        self.locations.underway(thing)
    }

    pub fn trip(&self, walker: EntityId) -> Option<&Trip> {
        if let Underway::Walking(trip) = self.underway(walker)? { Some(trip) } else { None }
    }

    pub fn flight(&self, thing: EntityId) -> Option<Flight> {
        if let Underway::Flying(flight) = self.underway(thing)? { Some(*flight) } else { None }
    }

    /// Each thing that does not simply rest in its holder.
    pub fn movers(&self) -> impl Iterator<Item = (EntityId, &Underway)> {
        self.locations.all()
    }

    pub(super) fn set_underway(&mut self, thing: EntityId, underway: Option<Underway>) {
        self.locations.set(&self.ground, thing, underway, self.news.as_mut());
        self.note_move(thing);
    }

    pub fn start_walking(&mut self, walker: EntityId, trip: Trip) {
        self.set_underway(walker, Some(Underway::Walking(trip)));
    }

    /// A walker halts wherever it has got to.
    pub fn stop_walking(&mut self, walker: EntityId, now: Time) {
        if let Some(trip) = self.trip(walker) {
            self.set_underway(walker, Some(Underway::Halted(trip.spot(now))));
        } else if let Some(stride) = self.stride(walker) {
            self.stand(walker, stride.point(now));
        }
    }

    pub fn stride(&self, walker: EntityId) -> Option<Flight> {
        if let Underway::Striding(line) = self.underway(walker)? { Some(*line) } else { None }
    }

    /// `None` for a thing that is on a route, or simply rests in its holder.
    #[inline]
    pub fn point_off_route(&self, thing: EntityId, now: Time) -> Option<Point> {
        match self.underway(thing)? {
            Underway::Standing(point) => Some(*point),
            Underway::Striding(line) => Some(line.point(now)),
            Underway::Walking(_) | Underway::Halted(_) | Underway::Flying(_) => None,
        }
    }

    /// Its place stays as it is.
    pub fn stand(&mut self, thing: EntityId, point: Point) {
        self.set_underway(thing, Some(Underway::Standing(point)));
    }

    /// The speed is more than nothing.
    pub fn start_striding(&mut self, walker: EntityId, to: Point, speed: Number, now: Time) {
        let from = self.stance(walker, now).unwrap_or(to);
        let lands = now + (from.distance(to) * Number::SCALE / speed.0).max(1);
        let line = Flight { from, to, departs: now, lands };
        self.set_underway(walker, Some(Underway::Striding(line)));
    }

    /// A trip from the middle of a walker's place, less what one who stands elsewhere in it can cut out.
    pub fn rest_of_trip(&self, walker: EntityId, trip: Trip) -> Trip {
        match self.holder(walker).filter(|&place| !self.ground.is_street(place)) {
            Some(place) => trip.leaving(&self.ground, place),
            None => trip,
        }
    }

    /// A thing leaves its holder, and flies through a place.
    pub fn launch(&mut self, thing: EntityId, place: EntityId, flight: Flight) {
        self.set(thing, self.model.core.holder, place.into(), flight.departs);
        self.set_underway(thing, Some(Underway::Flying(flight)));
    }

    /// Where a thing comes to lie if an effect now puts it on the street: by the effect's source if
    /// that is on the street, and otherwise outside the door of where the thing was.
    pub(super) fn spot_if_put_out(&self, thing: EntityId, now: Time) -> Option<Spot> {
        let place_at = |spot: Spot| self.ground.node(spot.from).place;
        let outside = |place| {
            self.evaluator(now).outwards(place).find_map(|outer| self.ground.outside(outer))
        };
        let on_the_street = |spot: &Spot| self.ground.is_street(place_at(*spot));
        let out_from =
            |spot: Spot| Some(spot).filter(on_the_street).or_else(|| outside(place_at(spot)));
        let source = self.locations.dropping_at();
        source.filter(on_the_street).or_else(|| out_from(self.spot(thing, now).or(source)?))
    }

    /// Names the source of the next effects, for what they put on the street.
    pub fn drop_things_by(&mut self, source: Option<EntityId>, now: Time) {
        self.locations.drop_things_at(source.and_then(|source| self.spot(source, now)));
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
        let is_within_a_place = || {
            self.point_off_route(carrier, now).is_some()
                && self.holder(carrier).is_some_and(|place| !self.ground.is_street(place))
        };
        match self.underway(carrier) {
            Some(underway) if !is_within_a_place() => underway.spot(&self.ground, now),
            _ => {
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
        let is_spread =
            self.model.is_agent(carrier) && self.point_off_route(carrier, now).is_none();
        let place = self.holder(carrier).filter(|_| is_spread);
        Some(place.map_or(point, |place| self.spread_out(carrier, place, point)))
    }

    /// Where an agent stands whose route has brought it to a point in a place.
    pub fn spread_out(&self, agent: EntityId, place: EntityId, point: Point) -> Point {
        let Some(area) = self.ground.site(place).and_then(|site| site.area) else { return point };
        let mut dice = Dice::new(&[agent, place].map(|thing| self.lots.of(thing)));
        let sides = [area.width(), area.max.y - area.min.y].map(i64::from);
        // The shift fades towards the walls, so that nobody jumps on setting off.
        let radius = (sides[0].min(sides[1]) / 2).max(1);
        let weight = (radius - point.distance(area.centre())).max(0);
        let [east, north] = sides.map(|side| {
            let reach = (side / 3).min(WIDEST_STANCE);
            (dice.stepped(-reach, reach, 1) * weight / radius) as i32
        });
        Point::new(point.x + east, point.y + north)
    }

    /// From now on, every change of route is announced.
    pub fn announce_routes(&self) {
        self.locations.traffic(&self.ground);
    }

    pub fn eye(&self, agent: EntityId, now: Time) -> Eye<'_> {
        Eye::new(&self.model, &self.ground, self, agent, now)
    }

    /// The buildings that a thing is in, innermost first.
    pub fn buildings_around(&self, thing: EntityId) -> impl Iterator<Item = EntityId> {
        let outwards = self.evaluator(Time::default()).outwards(thing);
        outwards
            .filter(|&outer| self.ground.site(outer).is_some_and(|at| at.role == Role::Building))
    }

    /// The innermost of those that is on the map.
    pub fn mapped_building_around(&self, thing: EntityId) -> Option<EntityId> {
        self.buildings_around(thing).find(|&building| self.ground.position(building).is_some())
    }

    /// At least the things, held by nobody, that are in an area or will pass through it, by id.
    pub fn near(&self, area: Rect, kinds: KindRange, indoors_too: bool) -> Vec<EntityId> {
        let passing = self.locations.passing(&self.ground, area);
        let mut found: Vec<EntityId> =
            passing.filter(|thing| kinds.contains(thing.kind())).collect();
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
