//! An agent's memories of deeds, as data.

use crate::logic::{Provenance, Recollection};
use crate::model::EntityId;
use crate::narrate::Narrator;
use crate::run::{AgentId, PlaceId, Run, ThingId};
use crate::story::Moment;

/// A deed that an agent remembers, rightly or not.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct RememberedDeed {
    /// The KB's name for the action, the mishap, or the norm that was broken.
    pub name: String,
    /// Its arguments, the doer first.
    pub args: Vec<ThingId>,
    /// The names of its tags.
    pub tags: Vec<String>,
    /// When it was done.
    pub time: Moment,
    /// Where, if the agent knows.
    pub place: Option<PlaceId>,
    /// How the agent knows of it.
    pub source: DeedSource,
    /// Who told it, if anyone did.
    pub teller: Option<AgentId>,
    /// From 0, for what it knows to be false, to 100. From 50 up, it is believed.
    pub certainty: u8,
    /// How memorable it is to this agent, up to 100.
    pub weight: f64,
    /// When it will be forgotten.
    pub expires: Moment,
    /// Whether it was really done.
    #[cfg_attr(feature = "serde", serde(rename = "true"))]
    pub is_true: bool,
    /// The deed in words.
    pub text: String,
}

/// How an agent knows of a [`RememberedDeed`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum DeedSource {
    /// It did it.
    Did,
    /// It saw it.
    Seen,
    /// From evidence, or from a command.
    Found,
    /// Someone told it.
    Told,
    /// It made it up.
    Invented,
}

pub fn memories(run: &Run, agent: EntityId) -> Vec<RememberedDeed> {
    let (town, ids, words) = (&run.town, Narrator::new(&run.town.scenario), run.narrator());
    let memory = |memory: &Recollection| RememberedDeed {
        name: town.model.deed_signature(memory.deed.name).name.clone(),
        args: ids.ids(&memory.deed.args).iter().map(ThingId::new).collect(),
        tags: memory.deed.tags.iter().map(|&(tag, _)| town.model[tag].name.clone()).collect(),
        time: Moment(memory.deed.time),
        place: memory.deed.place.map(|place| PlaceId::new(ids.id(place))),
        source: match memory.provenance {
            Provenance::Did => DeedSource::Did,
            Provenance::Saw => DeedSource::Seen,
            Provenance::Found => DeedSource::Found,
            Provenance::Told(_) | Provenance::Heard => DeedSource::Told,
            Provenance::Invented => DeedSource::Invented,
        },
        teller: memory.provenance.teller().map(|teller| AgentId::new(ids.id(teller))),
        certainty: memory.certainty,
        weight: memory.weight.to_f64(),
        expires: Moment(memory.expires),
        is_true: memory.deed.is_true,
        text: words.recalled(&memory.deed, [None, None]),
    };
    town.world.memories(agent, town.now).map(memory).collect()
}
