//! How far off a thing seems to one who would walk there, given what a host has measured.

use std::collections::BTreeMap;

use super::Evaluator;
use crate::base::Number;
use crate::model::EntityId;

/// In millimetres, by destination and then by start. Each walk is there both ways.
#[derive(Clone, Default)]
pub struct WalkLengths(BTreeMap<EntityId, BTreeMap<EntityId, i64>>);

impl WalkLengths {
    /// Far longer than any map.
    pub const LONGEST: i64 = 1_000_000_000;

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn set(&mut self, [a, b]: [EntityId; 2], length: Option<i64>) {
        for (from, to) in [(a, b), (b, a)] {
            let starts = self.0.entry(to).or_default();
            match length {
                Some(length) => starts.insert(from, length),
                None => starts.remove(&from),
            };
            if starts.is_empty() {
                self.0.remove(&to);
            }
        }
    }

    /// Each walk once.
    pub fn all(&self) -> impl Iterator<Item = ([EntityId; 2], i64)> {
        let both_ways = self.0.iter().flat_map(|(&to, starts)| {
            starts.iter().map(move |(&from, &length)| ([from, to], length))
        });
        both_ways.filter(|([from, to], _)| from < to)
    }
}

impl Evaluator<'_> {
    /// The straight line, and more if the host has found the way to be roundabout. It is never
    /// less, so whoever goes through things nearest first can still stop early.
    pub fn walking_distance(&self, walker: EntityId, target: EntityId) -> Option<Number> {
        let straight = self.distance(walker, target)?;
        let detour = self.measured_walk(walker, target).and_then(|([from, to], length)| {
            // Estimates allow a third for the streets already.
            Some(length * 3 / 4 - self.distance(from, to)?.thousandths())
        });
        straight.plus(Number::from_thousandths(detour.unwrap_or(0).max(0)))
    }

    /// The host's walk that stands for this one, with its length. For a walker on the street, it
    /// is the one from the nearest place, unless the target is nearer still.
    pub fn measured_walk(
        &self,
        walker: EntityId,
        target: EntityId,
    ) -> Option<([EntityId; 2], i64)> {
        let lengths = self.facts.walk_lengths()?;
        self.outwards(target).find_map(|to| {
            let starts = lengths.0.get(&to).filter(|_| !self.is_at(walker, to))?;
            let nearest = || {
                self.place_of(walker).filter(|&place| place == self.model.core.outdoors())?;
                let remoteness = |place| (self.distance(walker, place), self.facts.lot(place));
                let nearest = starts.keys().copied().min_by_key(|&place| remoteness(place))?;
                (remoteness(nearest) < remoteness(to)).then_some(nearest)
            };
            let from = self.outwards(walker).find(|it| starts.contains_key(it)).or_else(nearest)?;
            Some(([from, to], starts[&from]))
        })
    }
}
