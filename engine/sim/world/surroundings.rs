//! What an [`Eye`](super::Eye) asks of the facts that it is turned on. Any facts can answer, and
//! the world answers faster from its own indexes.

use super::World;
use crate::base::{Rect, Time};
use crate::logic::{Facts, GO_ON};
use crate::model::{EntityId, Model};
use crate::sim::space::Ground;

pub trait Surroundings: Facts {
    fn as_facts(&self) -> &dyn Facts;

    fn holder_of(&self, model: &Model, thing: EntityId, now: Time) -> Option<EntityId> {
        self.value(thing, model.core.holder, now).entity()
    }

    /// Whether a thing that is no place has a position apart from its holder's.
    fn has_position(&self, thing: EntityId, now: Time) -> bool {
        self.position(thing, now).is_some()
    }

    /// The agents that one sees, in order of id, if a host has said.
    fn agents_seen_by(&self, _viewer: EntityId) -> Option<&[EntityId]> {
        None
    }

    /// Visits at least the things that are on the street within an area, some more than once.
    fn each_on_the_street(
        &self,
        model: &Model,
        ground: &Ground,
        _area: Rect,
        mut visit: impl FnMut(EntityId),
    ) {
        let Some(street) = ground.street else { return };
        let things = model.family(model.core.thing);
        let _ = self.each_referrer(model.core.holder, street.place, things, &mut |thing| {
            if !model.is_fixed(thing.kind()) {
                visit(thing);
            }
            GO_ON
        });
    }
}

impl Surroundings for dyn Facts + '_ {
    fn as_facts(&self) -> &dyn Facts {
        self
    }
}

impl Surroundings for World {
    fn as_facts(&self) -> &dyn Facts {
        self
    }

    #[inline]
    fn holder_of(&self, _: &Model, thing: EntityId, _: Time) -> Option<EntityId> {
        self.holder(thing)
    }

    fn has_position(&self, thing: EntityId, _: Time) -> bool {
        self.locations.underway(thing).is_some()
    }

    #[inline]
    fn agents_seen_by(&self, viewer: EntityId) -> Option<&[EntityId]> {
        self.listed_sight(viewer).map(|seen| &**seen)
    }

    fn each_on_the_street(&self, _: &Model, _: &Ground, area: Rect, visit: impl FnMut(EntityId)) {
        self.locations.passing(&self.ground, area).for_each(visit);
    }
}
