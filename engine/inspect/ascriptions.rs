//! What a resident thinks that others believe.

use std::fmt;

use super::answer::{Answer, in_units};
use crate::model::{EntityId, Value};
use crate::narrate::Narrator;
use crate::run::{Run, ThingId};
use crate::sim::Ascribed;

/// Something that an agent thinks that another believes. It displays as a condition of the KB
/// language: `bo believes shop.is_open is no`.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Ascription {
    /// Who believes it. With two, the first is thought to think that the second does.
    pub minds: Vec<ThingId>,
    /// As a condition of the KB language.
    pub fact: String,
    /// The KB's name for the attribute or the relation.
    pub name: String,
    /// The things that it is about.
    pub args: Vec<ThingId>,
    /// What they are thought to take its value to be.
    pub value: Answer,
    /// The agent itself believes otherwise.
    pub differs: bool,
    /// They do think so.
    pub is_right: bool,
}

// No value is ever NaN.
impl Eq for Ascription {}

impl fmt::Display for Ascription {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.minds.iter().try_for_each(|mind| write!(f, "{mind} believes "))?;
        f.write_str(&self.fact)
    }
}

/// The same as one English sentence, for all who are thought to believe alike.
#[derive(serde::Serialize)]
pub struct Surmise {
    pub text: String,
    pub differs: bool,
}

pub fn ascriptions(run: &Run, agent: EntityId) -> Vec<Ascription> {
    let (model, narrator) = (&run.town.model, Narrator::new(&run.town.scenario));
    let ids = |things: &[Value]| narrator.ids(things).iter().map(ThingId::new).collect();
    let ascription = |Ascribed { minds, fact, value, differs, is_right }| Ascription {
        minds: minds.iter().map(|&mind| ThingId::new(narrator.id(mind))).collect(),
        fact: narrator.fact(&fact, value),
        name: fact.name(model).to_owned(),
        args: ids(&fact.things()),
        value: in_units(narrator, value, fact.ty(model)),
        differs,
        is_right,
    };
    run.town.ascribed(agent).into_iter().map(ascription).collect()
}

/// Those in which the agent does not share come first.
pub fn surmises(run: &Run, agent: EntityId) -> Vec<Surmise> {
    let (all, narrator) = (run.town.ascribed(agent), Narrator::new(&run.town.scenario));
    let mut surmises = Vec::new();
    for of_one_fact in all.chunk_by(|one, next| one.fact == next.fact) {
        let mut groups: Vec<(&[EntityId], &Ascribed, Vec<EntityId>)> = Vec::new();
        for ascribed in of_one_fact {
            let Some((&believer, through)) = ascribed.minds.split_last() else { continue };
            match groups.iter_mut().find(|it| (it.0, it.1.value) == (through, ascribed.value)) {
                Some((.., believers)) => believers.push(believer),
                None => groups.push((through, ascribed, vec![believer])),
            }
        }
        surmises.extend(groups.into_iter().map(|(through, first, believers)| Surmise {
            text: narrator.ascription(through, &believers, (&first.fact, first.value)),
            differs: first.differs,
        }));
    }
    surmises.sort_by_key(|surmise| !surmise.differs);
    surmises
}
