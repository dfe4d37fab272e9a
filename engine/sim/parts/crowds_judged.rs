//! Where a whole crowd has lately judged a breach. A crowd breaks a norm as often as it is large,
//! so if all of it judged every breach, that would cost the square of its size.

use rustc_hash::FxHashMap;

use crate::base::{MINUTE, Millis, Time};
use crate::model::{EntityId, NormId};
use crate::save;
use crate::sim::saving::{Capture, Translation, by_key, restore_all};

/// For this long afterwards, only the nearest judge a breach of the same norm there.
const PAUSE: Millis = 30 * MINUTE;

/// By norm and place: when that pause ends.
#[derive(Default)]
pub struct CrowdsJudged(FxHashMap<(NormId, EntityId), Time>);

impl CrowdsJudged {
    pub fn is_recent(&self, norm: NormId, place: EntityId, now: Time) -> bool {
        self.0.get(&(norm, place)).is_some_and(|&ends| now < ends)
    }

    pub fn note(&mut self, norm: NormId, place: EntityId, now: Time) {
        self.0.insert((norm, place), now + PAUSE);
    }

    pub fn restore(saved: &[(save::NormId, save::ThingId, save::Time)], by: &Translation) -> Self {
        Self(restore_all(saved, |&(norm, place, ends)| {
            Some(((by.norm(norm)?, by.thing(place)?), Time(ends)))
        }))
    }
}

impl Capture for CrowdsJudged {
    type Saved = Vec<(save::NormId, save::ThingId, save::Time)>;

    fn capture(&self) -> Self::Saved {
        by_key(&self.0).map(|((norm, place), &ends)| (norm, place, ends).capture()).collect()
    }
}
