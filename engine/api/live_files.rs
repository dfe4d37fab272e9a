//! Keeps a run in step with its files.

use std::time::Duration;

use super::{Changes, Diagnostics, Project, Simulation};
use crate::project::{FileContents, Quiet, Watcher};
use crate::run::restore_town;

pub(crate) struct LiveFiles {
    watcher: Watcher,
    /// Errors have been reported, so it is news when the files are sound again.
    is_broken: bool,
}

impl LiveFiles {
    pub fn new(project: &Project) -> Self {
        Self { watcher: Watcher::new(&project.0.sought), is_broken: false }
    }

    /// Waits some time for an edit, and applies it unless it has errors. `stand_ins` gives what to
    /// read in place of some files.
    pub fn follow(
        &mut self,
        simulation: &mut Simulation,
        patience: Duration,
        stand_ins: impl FnOnce() -> Vec<FileContents>,
    ) -> Option<Result<Changes, Diagnostics>> {
        let is_settled = self.watcher.wait(patience)? == Quiet::Long;
        let running = simulation.project.clone();
        let (loaded, sought) = running.0.again(&stand_ins());
        self.watcher.cover(running.0.sought.iter().chain(&sought));
        // A half-written file has errors, is empty, or would lose part of the run for good. An edit
        // that looks like one waits until the files have settled.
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
        let (town, differences) = restore_town(&project.0, &simulation.run.town.snapshot());
        let is_newly_empty =
            |file: &FileContents| file.1.is_empty() && !running.0.files.contains(file);
        let may_be_half_written =
            !differences.losses().is_empty() || project.0.files.iter().any(is_newly_empty);
        if may_be_half_written && !is_settled {
            return None;
        }
        let changes = simulation.give(|run| run.replace_town(&project.0, town, differences));
        simulation.project = project;
        self.is_broken = false;
        Some(Ok(changes))
    }
}
