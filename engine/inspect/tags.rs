//! What the viewer needs in order to edit a scene, and to keep its bearings across a reload.

use rustc_hash::FxHashMap;

use crate::base::Hours;
use crate::logic::Facts;
use crate::model::{AffordanceId, EntityId};
use crate::run::Run;
use crate::sim::Roster;

/// What the scene says of a thing at its start, which is what the tagger changes.
pub struct Tags {
    pub name: String,
    /// By layer: the position of its own value.
    pub values: Vec<Option<usize>>,
    pub affords: Vec<String>,
    /// For each affordance, whether or not its sign is up.
    hours: Vec<(String, Hours)>,
}

impl Tags {
    /// An affordance with the thing's hours for it, as a scene writes them.
    pub fn sign(&self, affordance: &str) -> String {
        match self.hours.iter().find(|(name, hours)| name == affordance && *hours != Hours::ALWAYS)
        {
            Some((_, hours)) => format!("{affordance} {hours}"),
            None => affordance.to_owned(),
        }
    }
}

/// `None` for a thing that the scene does not name.
pub fn tags(run: &Run, thing: EntityId) -> Option<Tags> {
    let (scenario, model) = (&run.town.scenario, &*run.town.model);
    let value = |layer: &crate::model::Layer| {
        let word = scenario.world.value(thing, layer.attribute, scenario.start).word();
        layer.values.iter().position(|value| Some(value.word) == word)
    };
    let affords = model
        .affordances
        .iter()
        .enumerate()
        .filter(|numbered| scenario.world.offers(thing, AffordanceId::new(numbered.0)));
    let hours = |(index, name): (usize, &String)| {
        (name.clone(), scenario.world.hours(thing, AffordanceId::new(index)))
    };
    Some(Tags {
        hours: model.affordances.iter().enumerate().map(hours).collect(),
        name: scenario.roster.entry(thing).map(|_| scenario.roster.id(model, thing))?,
        values: model.layers.iter().map(value).collect(),
        affords: affords.map(|numbered| numbered.1.clone()).collect(),
    })
}

/// The goals and then the actions that an agent of this kind could have, each in order.
pub fn rules_for(run: &Run, agent: EntityId) -> [Vec<&str>; 2] {
    let model = &*run.town.model;
    let goals = model.goals.iter().map(|goal| &goal.signature).collect::<Vec<_>>();
    let actions = model
        .actions
        .iter()
        .filter(|action| !action.is_mishap())
        .map(|action| &action.signature)
        .collect();
    [goals, actions].map(|rules| {
        let fitting = rules
            .into_iter()
            .filter(|signature| model.is_a(agent.kind(), signature.parameters[0].kind));
        let mut names: Vec<&str> = fitting.map(|signature| &*signature.name).collect();
        names.sort_unstable();
        names
    })
}

/// For each id in an `earlier` roster, the id of the same name in the run.
pub fn heirs(run: &Run, earlier: &Roster) -> FxHashMap<EntityId, EntityId> {
    fn names(roster: &Roster) -> impl Iterator<Item = ((&str, u32), EntityId)> {
        roster.labels().map(|(thing, label)| {
            ((&*roster.entries()[label.entry as usize].id, label.number), thing)
        })
    }
    let now: FxHashMap<_, _> = names(&run.town.scenario.roster).collect();
    names(earlier).filter_map(|(name, old)| Some((old, *now.get(&name)?))).collect()
}
