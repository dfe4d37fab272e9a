//! The queue of wake-ups. One heap for a whole city would miss the cache at every level, so
//! wake-ups are filed by the stretch of time in which they fall, and sorted when it comes.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use crate::base::{Millis, Time};
use crate::model::EntityId;

const STRETCH: Millis = 8_192;

/// When, the lot that decides between those of one millisecond, and who.
type Wake = (Time, u64, EntityId);

#[derive(Default)]
pub struct Wakes {
    /// The first stretch that is still filed. Unless all is empty, something comes before it.
    horizon: i64,
    /// The stretch before that, the next one last.
    sorted: Vec<Wake>,
    /// What has been added since that was sorted.
    recent: BinaryHeap<Reverse<Wake>>,
    filed: FxHashMap<i64, Vec<Wake>>,
    stretches: BinaryHeap<Reverse<i64>>,
}

impl Wakes {
    pub fn add(&mut self, wake @ (time, ..): Wake) {
        let stretch = time.0.div_euclid(STRETCH);
        if stretch < self.horizon || self.peek().is_none() {
            self.horizon = self.horizon.max(stretch + 1);
            return self.recent.push(Reverse(wake));
        }
        let file = self.filed.entry(stretch).or_default();
        self.stretches.extend(file.is_empty().then_some(Reverse(stretch)));
        file.push(wake);
    }

    pub fn peek(&self) -> Option<Wake> {
        self.sorted
            .last()
            .copied()
            .into_iter()
            .chain(self.recent.peek().map(|&Reverse(wake)| wake))
            .min()
    }

    pub fn pop(&mut self) -> Option<Wake> {
        let next = self.peek()?;
        if self.sorted.pop_if(|wake| *wake == next).is_none() {
            self.recent.pop();
        }
        if self.peek().is_none()
            && let Some(Reverse(stretch)) = self.stretches.pop()
        {
            (self.horizon, self.sorted) = (stretch + 1, self.filed.remove(&stretch)?);
            self.sorted.sort_unstable_by_key(|&wake| Reverse(wake));
            // One piece of news can wake a whole town.
            self.recent.shrink_to(self.sorted.len().max(64));
        }
        Some(next)
    }

    /// Some of those who will wake soon, the soonest last.
    pub fn coming(&self) -> &[Wake] {
        &self.sorted
    }

    /// In no promised order.
    pub fn all(&self) -> impl Iterator<Item = Wake> {
        let filed = self.filed.values().flatten().chain(&self.sorted).copied();
        filed.chain(self.recent.iter().map(|&Reverse(wake)| wake))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Dice;
    use crate::model::KindId;

    #[test]
    fn it_gives_what_one_heap_would() {
        let (mut wakes, mut heap, mut dice) =
            (Wakes::default(), BinaryHeap::new(), Dice::new(&[1]));
        let mut now = Time(0);
        for round in 0..50_000 {
            // It fills and runs dry by turns.
            if dice.below(10) < if round / 1000 % 2 == 0 { 6 } else { 3 } {
                let reach = 1 << dice.below(20);
                let time = now + dice.below(reach) as i64;
                let agent = EntityId::new(KindId(0), dice.below(9) as u32, 0);
                let wake = (time, dice.below(4), agent);
                wakes.add(wake);
                heap.push(Reverse(wake));
            } else {
                let next = heap.pop().map(|Reverse(wake)| wake);
                assert_eq!((wakes.peek(), wakes.pop()), (next, next));
                now = next.map_or(now, |(time, ..)| time);
            }
        }
        assert_eq!(wakes.all().count(), heap.len());
    }
}
