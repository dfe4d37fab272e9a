//! Looking at a resident's queue and beliefs.

use std::fmt;

use super::PlannedStep;
use super::answer::{Answer, in_units};
use crate::logic::Fact;
use crate::model::{EntityId, Value};
use crate::narrate::Narrator;
use crate::run::{Run, ThingId};
use crate::sim::{EntryState, EntryView, Origin};
use crate::story::Moment;

/// One entry of an agent's queue, in its three layers: events, actions and motions.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Entry {
    /// The KB's name for the goal, or for the action of a request or a reflex.
    pub name: String,
    /// Its arguments.
    pub args: Vec<String>,
    /// Who asked for it, if it is a request.
    pub asker: Option<String>,
    /// Whether it is a reflex.
    pub is_reflex: bool,
    /// How it stands.
    pub state: EntryState,
    /// If it is disabled, when it is tried again at the latest.
    pub retry_at: Option<Moment>,
    /// The value with which it won its turn, or else what the KB gives it now.
    pub priority: Option<f64>,
    /// The events that have begun and not ended, outermost first.
    pub events: Vec<String>,
    /// The action that is running or comes next, and those planned after it.
    pub actions: Vec<PlannedStep>,
    /// What the body is doing for it now.
    pub motions: Vec<Motion>,
}

/// A running action, or one component of a composite one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Motion {
    /// The KB's name for the action.
    pub name: String,
    /// The parts that it has: those that it uses, and those that it prefers and nothing else needs.
    pub parts: Vec<String>,
}

/// Something that an agent remembers. What it merely expects, or has in view, is not listed.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Belief {
    /// As a condition of the KB language: `ring.holder is study`.
    pub fact: String,
    /// The KB's name for the attribute, the relation or the deed, or else `exists`.
    pub name: String,
    /// The things that it is about.
    pub args: Vec<ThingId>,
    /// What the agent takes its value to be. For a deed, that is whether it is believed.
    pub value: Answer,
    /// When it was found to be so, by this agent or by the first in a chain of tellers.
    pub observed: Moment,
    /// How the agent came by it.
    pub source: Source,
    /// Whether it is so now.
    pub is_true: bool,
}

// No value is ever NaN.
impl Eq for Belief {}

/// How an agent came by a [`Belief`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Source {
    /// It saw it, did it or ran into it.
    Seen,
    /// From a sound, with nobody to tell it.
    Heard,
    /// This agent told it.
    Told(String),
}

impl EntryState {
    /// The word that JSON gives it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Active => "active",
            Self::Waiting => "waiting",
            Self::Suspended => "suspended",
            Self::Pending => "pending",
            Self::Disabled => "disabled",
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Source::Seen => f.write_str("seen"),
            Source::Heard => f.write_str("heard"),
            Source::Told(teller) => write!(f, "told by {teller}"),
        }
    }
}

pub fn queue(run: &Run, agent: EntityId) -> Vec<Entry> {
    let (model, narrator) = (&run.town.model, Narrator::new(&run.town.scenario));
    let entry = |view: EntryView| Entry {
        name: view.signature.name.clone(),
        args: narrator.ids(view.args),
        asker: view.asker.map(|asker| narrator.id(asker)),
        is_reflex: view.is_reflex,
        state: view.state,
        retry_at: view.retries.map(Moment),
        priority: view.value.map(|value| value.to_f64()),
        events: view.events.iter().map(|&event| model[event].signature.name.clone()).collect(),
        actions: view
            .actions
            .iter()
            .map(|&(id, args)| PlannedStep::new(narrator, &model[id].signature, args))
            .collect(),
        motions: view
            .motions
            .iter()
            .map(|&(id, parts)| Motion {
                name: model[id].signature.name.clone(),
                parts: model.part_names(parts),
            })
            .collect(),
    };
    run.town.queue(agent).into_iter().map(entry).collect()
}

pub fn beliefs(run: &Run, agent: EntityId) -> Vec<Belief> {
    let (town, narrator) = (&run.town, Narrator::new(&run.town.scenario));
    let memories =
        town.memories(agent).into_iter().filter(|memory| !matches!(memory.0, Fact::Position(_)));
    let ids = |things: &[Value]| narrator.ids(things).iter().map(ThingId::new).collect();
    let beliefs = memories.map(|(fact, known)| Belief {
        fact: narrator.fact(fact, known.value),
        name: fact.name(&town.model).to_owned(),
        args: ids(&fact.things()),
        value: in_units(narrator, known.value, fact.ty(&town.model)),
        observed: Moment(known.observed),
        source: match known.origin {
            Origin::Told(teller) => Source::Told(narrator.id(teller)),
            Origin::Heard => Source::Heard,
            Origin::Seen | Origin::Expected => Source::Seen,
        },
        is_true: fact.read(&town.world, town.now) == known.value,
    });
    let deeds = town.world.memories(agent, town.now).map(|memory| {
        let stance = match memory.certainty {
            0 => "it is not so that ",
            _ if memory.is_believed() => "",
            _ => "it is doubtful that ",
        };
        let place = memory
            .deed
            .place
            .map(|place| format!(", {}", narrator.whereabouts(place)))
            .unwrap_or_default();
        Belief {
            fact: format!("{stance}{}{place}", narrator.recalled(&memory.deed, [None, None])),
            name: town.model.deed_signature(memory.deed.name).name.clone(),
            args: ids(&memory.deed.args),
            value: Answer::Truth(memory.is_believed()),
            observed: Moment(memory.deed.time),
            source: match memory.provenance.teller() {
                Some(teller) => Source::Told(narrator.id(teller)),
                None if memory.provenance.is_hearsay() => Source::Heard,
                None => Source::Seen,
            },
            is_true: memory.deed.is_true == memory.is_believed(),
        }
    });
    beliefs.chain(deeds).collect()
}
