//! What the viewer needs in order to edit a scene, and to keep its bearings across a reload.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Changes, Diagnostics, Project, Simulation};
use crate::inspect::{self, Tags};
use crate::model::EntityId;
use crate::project::Draft;
use crate::sim::Roster;

/// The names that ids had at some time.
pub(crate) struct Directory(Arc<Roster>);

impl Directory {
    /// Gives each id's heir in a run that has been reloaded or rewound since.
    pub fn heirs(&self, simulation: &Simulation) -> FxHashMap<EntityId, EntityId> {
        inspect::heirs(&simulation.run, &self.0)
    }
}

impl Simulation {
    pub(crate) fn directory(&self) -> Directory {
        Directory(self.run.town.scenario.roster.clone())
    }

    /// `None` for a thing that the scene does not name.
    pub(crate) fn tags(&self, thing: EntityId) -> Option<Tags> {
        inspect::tags(&self.run, thing)
    }

    pub(crate) fn affordances(&self) -> &[String] {
        &self.run.town.model.affordances
    }

    /// The goals and then the actions that an agent of this kind could have, each in order.
    pub(crate) fn rules_for(&self, agent: EntityId) -> [Vec<&str>; 2] {
        inspect::rules_for(&self.run, agent)
    }

    pub(crate) fn just_now(&self) -> super::Moment {
        self.began().max(super::Moment(self.run.town.now + -1))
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
