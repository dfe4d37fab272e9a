//! A whole town at one instant, and what goes on between its agents.

use serde::{Deserialize, Serialize};

use super::values::*;
use super::{Baseline, EntryId, Mind, Player, Spot, Underway, World};

#[derive(Serialize, Deserialize)]
pub struct Snapshot {
    pub seed: u64,
    pub now: Time,
    pub steps: u64,
    pub baseline: Baseline,
    pub world: World,
    /// Each with where it is, in case its road is gone.
    pub underway: Vec<(ThingId, Underway, Point)>,
    /// Each thing that an edit has renumbered, and an id that it had before.
    pub former_ids: Vec<(ThingId, ThingId)>,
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
    pub requests: Vec<(RequestId, Request)>,
    pub last_request: RequestId,
    pub occasions: Vec<Occasion>,
    /// For a goal that only so many may pursue at one venue: the venue, and who has taken it up.
    pub takers: Vec<(GoalId, Value, Vec<EntryId>)>,
    pub missiles: Vec<Missile>,
    /// How many lines of the timeline have been taken in this very millisecond.
    pub cues_taken: usize,
    pub scripts: Scripts,
    /// Wake-ups, plans, their nodes, and actions.
    pub counts: [u64; 4],
    #[serde(rename = "last_id")]
    pub last_happening: HappeningId,
    pub halted: bool,
    pub player: Option<Player>,
}

/// Each list is sorted.
#[derive(Serialize, Deserialize)]
pub struct Schedule {
    pub wakes: Vec<(Time, ThingId)>,
    pub agenda: Vec<(Time, Due)>,
    /// With each agent, whether the change might free a goal that is stuck.
    pub watchers: Vec<(Topic, Vec<(ThingId, bool)>)>,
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
}

/// Something that falls due and is no agent's turn.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Due {
    /// An occasion is due by this line of its calendar.
    Calendar(ActionId, usize),
    Mishap(ActionId, Option<ThingId>),
    Deadline(RequestId),
    /// The occasion that began with this happening is over.
    Close(HappeningId),
    /// The time is up for something that this agent may owe.
    Obligation(ThingId),
}

/// Sorted by thing: each claim on it, and whose it is.
pub type Claims = Vec<(ThingId, EntryId, Claim)>;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Claim {
    /// The thing is occupied, or about to be removed.
    Whole,
    /// The attribute is about to be set.
    Attribute(AttributeId),
    /// This much of an amount is about to be spent.
    Funds(AttributeId, Number),
    /// The thing need only go on existing.
    Involved,
}

/// A call on others to share in an action.
#[derive(Serialize, Deserialize)]
pub struct Request {
    pub action: ActionId,
    pub args: Vec<Value>,
    pub asker: EntryId,
    /// Everyone else who has a role, and their entry once the request has reached them.
    pub parties: Vec<(ThingId, Option<EntryId>)>,
    pub patience: Millis,
    pub is_extended: bool,
    /// `None` while the action runs.
    pub deadline: Option<Time>,
}

/// An occasion that is on.
#[derive(Serialize, Deserialize)]
pub struct Occasion(
    /// The happening that began it.
    pub HappeningId,
    pub ActionId,
    pub Vec<Value>,
    /// The entries of those who have roles in it.
    pub Vec<EntryId>,
);

/// A thrown thing in flight.
#[derive(Serialize, Deserialize)]
pub struct Missile {
    pub thing: ThingId,
    pub cause: HappeningId,
    /// The thrower, and those who have dodged.
    pub spared: Vec<ThingId>,
    /// Those who have seen it coming.
    pub warned: Vec<ThingId>,
    /// When something next happens to it, and whom it would hit as things stand.
    pub next: (Time, Option<ThingId>),
}

#[derive(Serialize, Deserialize)]
pub struct Scripts {
    /// A hash of the scripts, without their comments and layout.
    pub fingerprint: u64,
    pub calls: u64,
    /// Each hook that has failed, with its script's position. With no hook, it is a group's script.
    pub failures: Vec<(Option<String>, usize)>,
}
