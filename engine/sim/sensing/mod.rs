//! How what happens reaches minds: by looking, witnessing and being told. This changes beliefs and
//! attention, and adds to the chronicle. It starts and stops nothing, and leaves the world alone.

mod believing;
mod disclosing;
mod dulled;
mod exposure;
mod forgetting;
mod ignoring;
mod lookout;
mod lying;
mod meeting;
mod noticing;
mod omissions;
mod perceiving;
mod statements;
mod telling;
mod watching;
mod witnesses;

pub use dulled::{heeds, is_oblivious, is_woken_by_name};
pub use exposure::{Exposure, Witness};
pub use forgetting::stake_in;
pub use lying::{LieTold, is_answerable_for_lies};
pub use meeting::interest_of;
pub use noticing::Recorder;
pub use omissions::{HeldTie, Omission, Omissions};
pub use witnesses::{MOST_BYSTANDERS, judges, witnesses};

use crate::base::{Millis, SECOND};
use crate::sim::parts::{Meetings, Minds, Schedule};
use crate::sim::policy::Policy;
use crate::sim::present::Present;

/// Because it is positive, reactions to reactions cannot stop the clock.
pub const REACTION_TIME: Millis = SECOND;

/// What the town lends for all that.
pub struct Senses<'a> {
    pub present: Present<'a>,
    pub policy: &'a dyn Policy,
    pub minds: &'a mut Minds,
    pub schedule: &'a mut Schedule,
    pub meetings: &'a mut Meetings,
    /// Only while the run is being traced.
    pub omissions: Option<&'a mut Omissions>,
    pub recorder: Recorder<'a>,
}
