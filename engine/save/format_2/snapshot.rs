//! A whole town at one instant, and what goes on between its agents.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::*;

#[derive(Serialize, Deserialize)]
pub struct Snapshot {
    pub seed: u64,
    pub now: Time,
    pub steps: u64,
    pub baseline: Arc<Baseline>,
    pub world: World,
    /// Each with where it is, in case its road is gone.
    pub underway: Vec<(ThingId, Underway, Point)>,
    /// Whether the index of who is on the move has been built.
    pub has_traffic: bool,
    /// Where on the street a thing that is let go of comes to rest.
    pub dropping_at: Option<Spot>,
    pub layers_off: Vec<AttributeId>,
    /// The changes whose watchers have yet to be woken.
    #[serde(rename = "journal")]
    pub unannounced: Vec<Topic>,
    pub minds: Vec<Mind>,
    /// Agents from whom something has just been removed, out of their sight.
    pub unaware: Vec<ThingId>,
    #[serde(rename = "diary")]
    pub schedule: Schedule,
    pub claims: Claims,
    pub lines: Lines,
    pub requests: Vec<(RequestId, Request)>,
    pub last_request: RequestId,
    pub occasions: Vec<Occasion>,
    /// For a goal that only so many may pursue at one venue: the venue, and who has taken it up.
    pub takers: Vec<(GoalId, Value, Vec<EntryId>)>,
    pub missiles: Vec<Missile>,
    /// Each norm and place at which a whole crowd has judged a breach, and when it next will.
    pub crowds_judged: Vec<(NormId, ThingId, Time)>,
    /// How many lines of the timeline have been taken in this very millisecond.
    pub cues_taken: usize,
    pub scripts: Scripts,
    /// Wake-ups, plans, their nodes, and actions.
    pub counts: [u64; 4],
    #[serde(rename = "last_id")]
    pub last_happening: HappeningId,
    pub halted: bool,
    pub tallies: Tallies,
    pub player: Option<Player>,
    #[serde(default)]
    pub player_notes: PlayerNotes,
    #[serde(default)]
    pub society: Society,
    /// Without it, everyone takes a spot afresh.
    #[serde(default)]
    pub spots: Option<Vec<Occupancy>>,
    /// Only if the run has had a host.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hosted: Option<Hosted>,
}

/// The thing that has it, its name, and its number among those of that name.
pub type TakenSpot = (ThingId, String, u32);

#[derive(Serialize, Deserialize)]
pub struct Occupancy {
    pub agent: ThingId,
    pub spot: Option<TakenSpot>,
    pub before: Option<TakenSpot>,
    pub since: Time,
    pub is_claimed: bool,
}

/// An entry that waits for a thing, and since when.
pub type Ticket = (EntryId, Time);

#[derive(Default, Serialize, Deserialize)]
pub struct Lines {
    pub waiting: Vec<(ThingId, Vec<Ticket>)>,
    /// Each thing that has fallen free in this very millisecond, who had it, and who was last called.
    pub calls: Vec<(ThingId, Option<EntryId>, Option<Ticket>)>,
}

/// What counts towards the limits on runaway rules.
#[derive(Default, Serialize, Deserialize)]
pub struct Tallies {
    /// An hour, counted from the first Monday, and the combinations that searches have tried in it.
    pub combinations: (i64, u64),
    /// An instant, and how many happenings in it have made things that act or breed.
    pub births: (Time, u64),
    /// A day, and how many agents there were when a descendant first made another in it.
    pub agents_at_first: (i64, u64),
}

/// Each list is sorted.
#[derive(Serialize, Deserialize)]
pub struct Schedule {
    pub wakes: Vec<(Time, ThingId)>,
    pub agenda: Vec<(Time, Due)>,
    /// With each agent, whether the change might free a goal that is stuck.
    pub watchers: Vec<(Topic, Vec<(ThingId, bool)>)>,
    /// For each agent of each of `watchers` in turn, the day on which its watch lapses. A watch
    /// that has none here is new.
    pub watch_ends: Vec<u32>,
}

/// Something that can change, and be waited for.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Topic {
    Attribute(ThingId, AttributeId),
    /// Which things of a kind refer to a target by an attribute.
    Referrers(AttributeId, ThingId, KindId),
    Relation(RelationId, Option<ThingId>),
    Affordance(AffordanceId),
    /// A thing of this kind is created or removed.
    Kind(KindId),
    /// A claim on this thing is released.
    Claim(ThingId),
    /// This thing sets off, stops or turns.
    Moves(ThingId),
    /// A thing of this kind sets off on a way through this cell of the grid.
    Passes(KindId, [i32; 2]),
    /// This attribute of any thing of this kind that the watcher sees.
    AttributeInView(KindId, AttributeId),
    Removal(ThingId),
}
