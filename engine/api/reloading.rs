//! Edits to the files of a run that is under way.

use super::history::Input;
use super::{Happening, Project, Simulation};
use crate::sim::Town;

/// How the files differ from those that a run was under.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Changes {
    /// What is different that bears on the run, such as `action buy changed`. Comments, layout,
    /// wording and looks do not count.
    pub changed: Vec<String>,
    /// What of the run could not be carried over, in words.
    pub lost: Vec<String>,
}

impl Simulation {
    /// Goes on under other files, matching everything by name. Unless something has
    /// [`changed`](Changes::changed), the run goes on exactly as it would have.
    pub fn reload(&mut self, project: &Project) -> Changes {
        let (town, changes) = project.restore(&self.town.snapshot());
        self.adopt(project, town);
        changes
    }

    pub(super) fn adopt(&mut self, project: &Project, mut town: Town) {
        self.diagnostics = self.take_diagnostics();
        self.worded.extend(
            self.untold
                .drain(..)
                .map(|record| Happening::new(&record, &self.town.scenario, &self.telling)),
        );
        self.untold.extend(town.records.drain(..));
        self.history.log(&self.town, Input::Reload(project.clone()));
        (self.town, self.project) = (town, project.clone());
    }

    /// The files that it is under.
    pub fn project(&self) -> &Project {
        &self.project
    }
}
