//! What the viewer needs in order to edit a scene.

use super::{Changes, Diagnostics, Project, Simulation};
use crate::inspect::{self, Tags};
use crate::model::EntityId;
use crate::project::Draft;

impl Simulation {
    /// `None` for a thing that the scene does not name.
    pub(crate) fn tags(&self, thing: EntityId) -> Option<Tags> {
        inspect::tags(&self.run, thing)
    }

    pub(crate) fn affordances(&self) -> &[String] {
        &self.run.town.model.affordances
    }

    /// Reloads with a draft laid over the scene.
    pub(crate) fn redraft(&mut self, draft: &mut Draft) -> Result<Changes, Diagnostics> {
        let project = Project::of(self.project.0.again(&draft.stand_ins(&self.project.0)).0)?;
        Ok(self.reload(&project))
    }
}
