//! Edits to the files of a run that is under way.

use std::time::Duration;

use super::history::Input;
use super::{Diagnostic, Diagnostics, Happening, Project, Simulation};
use crate::project::{Lull, Origin, Text, Watcher};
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

    fn adopt(&mut self, project: &Project, mut town: Town) {
        self.diagnostics = self.take_diagnostics();
        self.worded.extend(
            self.untold
                .drain(..)
                .map(|own| Happening::new(&own, &self.town.scenario, &self.telling)),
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

/// Keeps a run in step with its files.
pub(crate) struct LiveFiles {
    watcher: Watcher,
    is_broken: bool,
}

impl LiveFiles {
    pub fn new(project: &Project) -> Result<Self, Diagnostic> {
        let (mut watcher, files) = (Watcher::new()?, &project.0.files);
        let all: Vec<Origin> =
            files.iter().flat_map(|own| [own.0.clone(), own.0.identity()]).collect();
        watcher.cover(&files[0].0, &all)?;
        Ok(Self { watcher, is_broken: false })
    }

    /// Waits some time for an edit, and applies it unless it has errors. `stand_ins` gives what to
    /// read in place of some files.
    pub fn follow(
        &mut self,
        simulation: &mut Simulation,
        patience: Duration,
        stand_ins: impl FnOnce() -> Vec<Text>,
    ) -> Option<Result<Changes, Diagnostics>> {
        let is_settled = self.watcher.wait(patience)? == Lull::Long;
        let (running, (loaded, read)) =
            (simulation.project.clone(), simulation.project.0.again(&stand_ins()));
        _ = self.watcher.cover(&running.0.files[0].0, &read);
        // Half a file has errors, or is empty, or loses something for good. Such an edit has to wait.
        let project = match Project::of(loaded) {
            Ok(project) => project,
            Err(errors) => {
                self.is_broken |= is_settled;
                return is_settled.then_some(Err(errors));
            }
        };
        if project.0.files == running.0.files {
            return std::mem::take(&mut self.is_broken).then(|| Ok(Changes::default()));
        }
        let (town, changes) = project.restore(&simulation.town.snapshot());
        let is_whole = |own: &Text| !own.1.is_empty() || running.0.files.contains(own);
        (is_settled || (changes.lost.is_empty() && project.0.files.iter().all(is_whole)))
            .then_some(())?;
        simulation.adopt(&project, town);
        self.is_broken = false;
        Some(Ok(changes))
    }
}
