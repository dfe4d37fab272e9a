//! Edits to the files of a run that is under way.

use super::{Changes, Project, Simulation};

impl Simulation {
    /// Goes on under other files, matching everything by name. Unless something has
    /// [`changed`](Changes::changed), the run goes on exactly as it would have.
    pub fn reload(&mut self, project: &Project) -> Changes {
        let population = |project: &Project| project.0.blueprint.population;
        if project.0.files == self.project.0.files
            && population(project) == population(&self.project)
        {
            return Changes::default();
        }
        self.project = project.clone();
        self.give(|run| run.reload(&project.0))
    }

    /// The files that it is under.
    pub fn project(&self) -> &Project {
        &self.project
    }
}
