//! What the viewer needs in order to edit a scene, and to keep its bearings across a reload.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Changes, Diagnostics, Project, Simulation};
use crate::logic::Facts;
use crate::model::{AffordanceId, EntityId};
use crate::project::Draft;
use crate::sim::Roster;

/// What the scene says of a thing at its start, which is what the tagger changes.
pub(crate) struct Tags {
    pub name: String,
    /// By layer: the position of its own value.
    pub values: Vec<Option<usize>>,
    pub affords: Vec<String>,
}

/// The names that ids had at some time.
pub(crate) struct Directory(Arc<Roster>);

impl Directory {
    /// Gives each id's heir in a run that has been reloaded or rewound since.
    pub fn heirs(&self, simulation: &Simulation) -> FxHashMap<EntityId, EntityId> {
        fn names(roster: &Roster) -> impl Iterator<Item = ((&str, u32), EntityId)> {
            roster.labels().map(|(thing, label)| {
                ((&*roster.entries()[label.entry as usize].id, label.number), thing)
            })
        }
        let now: FxHashMap<_, _> = names(&simulation.town.scenario.roster).collect();
        names(&self.0).filter_map(|(name, old)| Some((old, *now.get(&name)?))).collect()
    }
}

impl Simulation {
    pub(crate) fn directory(&self) -> Directory {
        Directory(self.town.scenario.roster.clone())
    }

    /// `None` for a thing that the scene does not name.
    pub(crate) fn tags(&self, thing: EntityId) -> Option<Tags> {
        let (scenario, model) = (&self.town.scenario, &*self.town.model);
        let value = |layer: &crate::model::Layer| {
            let word = scenario.world.value(thing, layer.attribute, scenario.start).word();
            layer.values.iter().position(|value| Some(value.word) == word)
        };
        let affords = model
            .affordances
            .iter()
            .enumerate()
            .filter(|numbered| scenario.world.offers(thing, AffordanceId::new(numbered.0)));
        Some(Tags {
            name: scenario.roster.entry(thing).map(|_| scenario.roster.id(model, thing))?,
            values: model.layers.iter().map(value).collect(),
            affords: affords.map(|numbered| numbered.1.clone()).collect(),
        })
    }

    pub(crate) fn affordances(&self) -> &[String] {
        &self.town.model.affordances
    }

    /// The goals and then the actions that an agent of this kind could have, each in order.
    pub(crate) fn rules_for(&self, agent: EntityId) -> [Vec<&str>; 2] {
        let model = &*self.town.model;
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

    pub(crate) fn just_now(&self) -> super::Moment {
        self.began().max(super::Moment(self.town.now + -1))
    }

    /// Reloads with a draft laid over the scene.
    pub(crate) fn redraft(&mut self, draft: &mut Draft) -> Result<Changes, Diagnostics> {
        let project = Project::of(self.project.0.again(&draft.stand_ins(&self.project.0)).0)?;
        Ok(self.reload(&project))
    }

    pub(crate) fn loaded(&self) -> Arc<crate::project::Loaded> {
        self.project.0.clone()
    }

    /// Goes on under another run's files, unless they are its own already.
    pub(crate) fn catch_up(&mut self, project: &Project) {
        if self.project.0.files != project.0.files {
            self.reload(project);
        }
    }
}
