//! Who could be seeing a thing.

use smallvec::SmallVec;

use super::World;
use crate::base::{Rect, Time};
use crate::model::*;

/// Who may notice a change in a thing.
#[derive(Clone, Copy, PartialEq)]
pub enum Audience {
    AllWhoSee,
    /// Of those, the ones in its place or at a window onto that. Whoever walks in the open comes
    /// into view by degrees, which is for a lookout to follow.
    ThoseAtItsPlace,
}

impl World {
    /// The place that a thing is in, and those with a window onto that.
    pub fn places_near(&self, thing: EntityId, now: Time) -> SmallVec<[EntityId; 4]> {
        let eye = self.eye(thing, now).undulled();
        let place = eye.around().iter().find(|&&outer| self.model.is_place(outer));
        place.into_iter().chain(eye.through_windows()).copied().collect()
    }

    /// At least the audience of a thing that is no place or way. Some come twice.
    pub fn bystanders(&self, thing: EntityId, audience: Audience, now: Time) -> Vec<EntityId> {
        let (model, truth) = (&self.model, self.evaluator(now));
        let (carrier, kinds) = (self.carrier(thing), model.family(model.core.agent));
        let mut agents = vec![carrier];
        agents.extend(self.listed_viewers(thing));
        let places = self.places_near(thing, now);
        for holder in places.iter().copied().chain(places.is_empty().then_some(carrier)) {
            self.gather_agents_in(holder, kinds, true, &mut agents);
        }
        let is_in_the_open = truth.place_of(thing).is_some_and(|place| self.ground.is_open(place));
        if is_in_the_open
            && audience == Audience::AllWhoSee
            && let Some(point) = truth.position(thing)
        {
            let area = Rect::spanning(point, point).grown(self.usual_sight());
            self.gather_agents_near(&[area], kinds, false, &mut agents);
            agents.extend(self.far_sighted());
        }
        agents
    }
}
