//! What a show needs in order to keep its bearings across a reload or a jump in time.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Project, Simulation};
use crate::inspect;
use crate::model::EntityId;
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

    pub(crate) fn just_now(&self) -> super::Moment {
        self.began().max(super::Moment(self.run.town.now + -1))
    }

    /// Goes on under another run's files, unless they are its own already.
    pub(crate) fn catch_up(&mut self, project: &Project) {
        if self.project.0.files != project.0.files {
            self.reload(project);
        }
    }
}
