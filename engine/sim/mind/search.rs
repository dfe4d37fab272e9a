//! How far an entry has got in looking for someone.

use crate::base::{Point, Time};
use crate::model::EntityId;
use crate::save;
use crate::sim::saving::{Capture, Translation};

#[derive(Clone)]
pub struct Search {
    pub person: EntityId,
    /// Where the agent found them missing, and the building that it was in or at the door of.
    pub origin: Point,
    pub building: Option<EntityId>,
    /// The place that the entry's plan takes them to be in. It is no belief, and nothing else rests on it.
    pub guess: Option<EntityId>,
    /// The places that have been looked into, or found to be out of reach.
    pub tried: Vec<EntityId>,
    /// How many places the agent has set out for in this try.
    pub visits: u8,
    /// The next try does not begin before this.
    pub resumes: Time,
}

impl Capture for Search {
    type Saved = save::Search;

    fn capture(&self) -> save::Search {
        let Self { person, origin, building, guess, tried, visits, resumes } = self;
        save::Search {
            person: person.capture(),
            origin: origin.capture(),
            building: building.capture(),
            guess: guess.capture(),
            tried: tried.capture(),
            visits: *visits,
            resumes: resumes.capture(),
        }
    }
}

impl Search {
    pub fn restore(saved: &save::Search, by: &Translation) -> Option<Self> {
        let place = |place: Option<save::ThingId>| {
            by.thing(place?).filter(|&place| by.ground.site(place).is_some())
        };
        Some(Self {
            person: by.thing(saved.person).filter(|&person| by.model.is_agent(person))?,
            origin: Point::new(saved.origin.x, saved.origin.y),
            building: place(saved.building),
            guess: place(saved.guess),
            tried: by.things(&saved.tried),
            visits: saved.visits,
            resumes: Time(saved.resumes),
        })
    }
}
