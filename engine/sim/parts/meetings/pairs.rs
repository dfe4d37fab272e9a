//! What two agents come to see of each other, once one of them has changed place or route.

use smallvec::SmallVec;

use super::{Foreseen, Interest, Sighting, SightingKind, Tracked};
use crate::base::Time;
use crate::model::EntityId;
use crate::sim::space::Ground;
use crate::sim::world::Visibility;

/// One of a pair. With `None`, it is out of everyone's sight.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub agent: EntityId,
    pub before: Option<&'a Tracked>,
    pub now: Option<&'a Tracked>,
}

impl Side<'_> {
    /// `None` if it has none in this other.
    fn interest_in(self, other: Side) -> Option<Interest> {
        let interest = self.now?.interest;
        match interest.is_looking_for(other.agent) {
            true => Some(interest),
            false => interest.meets.then_some(Interest { meets: true, ..Interest::default() }),
        }
    }
}

pub struct Pair<'a> {
    pub ground: &'a Ground,
    pub now: Time,
    /// The one that has changed, and keeps what is foreseen.
    pub keeper: Side<'a>,
    pub other: Side<'a>,
}

impl Pair<'_> {
    /// Adds what the change has shown or hidden at once.
    pub fn compare(&self, found: &mut Vec<Sighting>) {
        let sees = |viewer: Option<&Tracked>, other: Option<&Tracked>| {
            viewer.zip(other).is_some_and(|(viewer, other)| {
                viewer.vantage.visibility_of(&other.vantage, self.ground).is_seen(self.now)
            })
        };
        for [viewer, other] in [[self.keeper, self.other], [self.other, self.keeper]] {
            let Some(interest) = viewer.interest_in(other) else { continue };
            let is_seen = sees(viewer.now, other.now);
            if !is_seen && !interest.minds_partings {
                continue;
            }
            let earlier = viewer.before.map(|before| before.interest).unwrap_or_default();
            let has_begun_to_meet = interest.meets && !earlier.meets;
            // One who has only now begun to look has just had a thought, and seen who is there.
            let was_looking = earlier.meets || earlier.is_looking_for(other.agent);
            let was_seen = if was_looking { sees(viewer.before, other.before) } else { is_seen };
            let kind = match (was_seen, is_seen) {
                (false, true) => SightingKind::Appears,
                (true, false) => SightingKind::Leaves,
                (true, true) if has_begun_to_meet => SightingKind::IsThere,
                (true, true) | (false, false) => continue,
            };
            found.push(Sighting { viewer: viewer.agent, other: other.agent, kind });
        }
    }

    /// Adds what their routes will show or hide, until either walks into another place.
    pub fn foresee(&self, foreseen: &mut Vec<Foreseen>) {
        let Some((keeper, other)) = self.keeper.now.zip(self.other.now) else { return };
        let until = keeper.vantage.leaves().min(other.vantage.leaves());
        // Two who see equally far come into each other's sight together.
        let (mut known_range, mut changes) = (None, SmallVec::<[(Time, bool); 4]>::new());
        for (keeper_is_viewer, interest, [from, to]) in [
            (true, self.keeper.interest_in(self.other), [&keeper.vantage, &other.vantage]),
            (false, self.other.interest_in(self.keeper), [&other.vantage, &keeper.vantage]),
        ] {
            let Some(interest) = interest else { continue };
            let mut add = |time, kind| {
                foreseen.push(Foreseen { time, other: self.other.agent, keeper_is_viewer, kind })
            };
            if let Visibility::WhileOpen(line) = from.visibility_of(to, self.ground) {
                if known_range.replace(line.range) != Some(line.range) {
                    changes.clear();
                    line.each_change(self.now, until, |time, is_open| {
                        changes.push((time, is_open))
                    });
                }
                for &(time, is_open) in
                    changes.iter().filter(|change| change.1 || interest.minds_partings)
                {
                    add(time, if is_open { SightingKind::Appears } else { SightingKind::Leaves });
                }
            }
            if let Some(line) = from.reach_to(to, self.ground).filter(|_| interest.minds_positions)
            {
                line.each_change(self.now, until, |time, _| add(time, SightingKind::Changes));
            }
        }
    }
}
