//! Ties, memories of deeds, conversations, stories that have begun, and scripts' notes.

use serde::{Deserialize, Serialize};

use super::*;

#[derive(Default, Serialize, Deserialize)]
pub struct Society {
    pub ties: Vec<Tie>,
    /// Each once, however many remember it.
    pub deeds: Vec<Deed>,
    pub memories: Vec<(ThingId, Vec<Recollection>)>,
    pub talks: Vec<Talk>,
    /// Each choice of a conversation that rests, with its arguments, and until when.
    pub said: Vec<(ActionId, Vec<Value>, Time)>,
    pub plots: Plots,
    pub mused_at: Time,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Tie {
    pub relation: RelationId,
    pub ends: [ThingId; 2],
    pub value: Number,
    pub since: Time,
    pub cause: Option<HappeningId>,
    pub blow: u64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum DeedName {
    Action(ActionId),
    Breach(NormId),
    Tag(u32),
}

#[derive(Serialize, Deserialize)]
pub struct Deed {
    /// Its own name and arguments, and then those of each tag.
    pub readings: Vec<(DeedName, Vec<Value>)>,
    pub time: Time,
    pub place: Option<ThingId>,
    pub happening: HappeningId,
    pub is_true: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Witnessing {
    Did,
    Saw,
    Found,
    Told(ThingId),
    Heard,
    Invented,
}

/// A deed by its position, how the agent knows of it, how surely, its weight, when it expires, and
/// the happening that it came from.
#[derive(Serialize, Deserialize)]
pub struct Recollection(pub usize, pub Witnessing, pub u8, pub Number, pub Time, pub HappeningId);

#[derive(Serialize, Deserialize)]
pub struct Talk {
    pub owner: EntryId,
    pub action: ActionId,
    pub args: Vec<Value>,

    pub position: usize,
    pub cause: HappeningId,
    pub is_speaking: bool,
    pub taken: Vec<usize>,
    pub turns: u32,
}

pub type Steps = Vec<(HappeningId, Time)>;

#[derive(Default, Serialize, Deserialize)]
pub struct Plots {
    /// Counted from the first Monday.
    pub hour: i64,
    /// Each story, its things so far, and the happening and time of each step that it has taken.
    pub begun: Vec<(u32, Vec<Value>, Steps)>,
    /// A story, one of its `unless` lines, the story's things, and when that last came.
    pub exceptions: Vec<(u32, usize, Vec<Value>, HappeningId, Time)>,
    pub standing: Vec<(u32, Vec<Value>)>,
    /// Each happening, and the steps that it follows from, with the goals that lie between.
    pub descent: Vec<(HappeningId, Vec<(HappeningId, u8)>)>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Stir {
    Learning,
    Doubting,
    Unlearning,
    Doing,
    Refusal,
}

/// What an agent has yet to react to, other than a [`Percept`].
#[derive(Serialize, Deserialize)]
pub enum Prompting {
    Deed(Stir, Deed, Option<ThingId>, HappeningId),
    Story(u32, Vec<Value>, HappeningId),
    Morning,
}

#[derive(Serialize, Deserialize)]
pub enum Note {
    Nothing,
    Truth(bool),
    Whole(i64),
    Float(u64),
    Text(String),
    Thing(ThingId),
    List(Vec<Note>),
    Map(Vec<(String, Note)>),
}
