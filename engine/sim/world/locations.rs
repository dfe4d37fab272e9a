//! The one owner of where bodies are, beyond which place they are in: at a spot on the street,
//! walking, flying, or where a host has put them. `moving.rs` changes it, and keeps a thing's `holder` in step with it.

use std::sync::OnceLock;

use super::Topic;
use crate::base::{Rect, Time};
use crate::logic::{Flow, Visit};
use crate::model::EntityId;
use crate::save;
use crate::sim::per_thing::PerThing;
use crate::sim::saving::{Capture, Translation};
use crate::sim::space::{ANY_CELL, Ground, Spot, Traffic, Underway};

/// For an area wider than this, in millimetres, the grid has more cells than it is worth visiting.
const WIDEST_LOOKUP: i64 = 4_000_000;

#[derive(Clone, Default)]
pub struct Locations {
    /// A thing that is not here rests in its holder.
    underway: PerThing<Box<(EntityId, Underway)>>,
    /// Made when someone first looks about, so that a town in which nobody does is spared it.
    traffic: OnceLock<Traffic>,
    /// Where anything that an effect now puts on the street comes to lie.
    dropping_at: Option<Spot>,
}

impl Locations {
    pub fn underway(&self, thing: EntityId) -> Option<&Underway> {
        let (occupant, underway) = &**self.underway.get(thing)?;
        (*occupant == thing).then_some(underway)
    }

    pub fn all(&self) -> impl Iterator<Item = (EntityId, &Underway)> {
        self.underway.values().map(|located| (located.0, &located.1))
    }

    /// With `None`, the thing rests in its holder. The move is added to `news` if anyone may be
    /// watching the traffic.
    pub(super) fn set(
        &mut self,
        ground: &Ground,
        thing: EntityId,
        underway: Option<Underway>,
        news: Option<&mut Vec<Topic>>,
    ) {
        if underway.is_none() && self.underway(thing).is_none() {
            return;
        }
        if let Some(traffic) = self.traffic.get_mut() {
            let cells = underway.as_ref().map(|way| way.cells(ground)).unwrap_or_default();
            if let Some(news) = news {
                news.extend(cells.iter().map(|&cell| Topic::Passes(thing.kind(), cell)));
                news.extend([Topic::Passes(thing.kind(), ANY_CELL), Topic::Moves(thing)]);
            }
            traffic.place(thing, cells);
        }
        match underway {
            Some(underway) => self.underway.put(thing, Box::new((thing, underway))),
            None => drop(self.underway.take(thing)),
        }
    }

    /// From the first call on, every change of route is announced.
    pub(super) fn traffic(&self, ground: &Ground) -> &Traffic {
        self.traffic.get_or_init(|| {
            let mut traffic = Traffic::default();
            self.all().for_each(|(thing, underway)| traffic.place(thing, underway.cells(ground)));
            traffic
        })
    }

    /// At least the things that lie in an area or will pass through it, some more than once.
    pub(super) fn passing(&self, ground: &Ground, area: Rect) -> impl Iterator<Item = EntityId> {
        self.traffic(ground).passing(area)
    }

    /// A run begins without the index, whatever an earlier run has asked of the same scene.
    pub(super) fn forget_traffic(&mut self) {
        self.traffic.take();
    }

    /// The things that are in an area, some more than once.
    pub(super) fn each_in(&self, ground: &Ground, area: Rect, now: Time, visit: Visit) -> Flow {
        let is_inside = |&thing: &EntityId| {
            self.underway(thing).is_some_and(|underway| area.contains(underway.point(ground, now)))
        };
        if i64::from(area.max.x) - i64::from(area.min.x) > WIDEST_LOOKUP {
            return self.all().map(|(thing, _)| thing).filter(is_inside).try_for_each(visit);
        }
        self.passing(ground, area).filter(is_inside).try_for_each(visit)
    }

    pub(super) fn dropping_at(&self) -> Option<Spot> {
        self.dropping_at
    }

    pub(super) fn drop_things_at(&mut self, spot: Option<Spot>) {
        self.dropping_at = spot;
    }

    pub(super) fn prefetch(&self, thing: EntityId) {
        std::hint::black_box(self.underway.get(thing));
    }
}

/// The format keeps these side by side with the world.
pub struct SavedLocations {
    pub underway: Vec<(save::ThingId, save::Underway, save::Point)>,
    pub has_traffic: bool,
    pub dropping_at: Option<save::Spot>,
}

impl Locations {
    pub(super) fn capture(&self, ground: &Ground, now: Time) -> SavedLocations {
        let Self { underway: _, traffic, dropping_at } = self;
        let underway = self.all().filter_map(|(thing, underway)| {
            Some((thing.capture(), underway.capture()?, underway.point(ground, now).capture()))
        });
        SavedLocations {
            underway: underway.collect(),
            has_traffic: traffic.get().is_some(),
            dropping_at: dropping_at.capture(),
        }
    }

    pub(super) fn capture_off_route(&self) -> Vec<(save::ThingId, save::Flight)> {
        let all = self.all();
        all.filter_map(|(thing, it)| Some((thing.capture(), it.capture_off_route()?))).collect()
    }

    /// Once each thing is back on its way.
    pub(super) fn restore_rest(&mut self, by: &Translation) {
        let saved = by.snapshot;
        self.dropping_at = saved.dropping_at.and_then(|spot| Spot::restore(spot, by));
        if saved.has_traffic {
            self.traffic(by.ground);
        }
    }
}
