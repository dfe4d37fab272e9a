//! Saves.

use std::path::Path;

use super::{Changes, Diagnostic, Diagnostics, Project, Simulation};
use crate::replay::Checkpoints;
use crate::run::{Run, check_population, read_save};
use crate::save::Save;

impl Simulation {
    /// Writes the run as it stands, in the middle of whatever is going on. The file appears whole
    /// or not at all, and may replace an earlier save.
    ///
    /// # Errors
    ///
    /// If it cannot be written, or would replace a file that is not a save.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Diagnostic> {
        self.save_over(path.as_ref(), false)
    }

    pub(crate) fn save_over(&self, path: &Path, may_replace: bool) -> Result<(), Diagnostic> {
        self.run.save(path, may_replace)
    }

    /// Goes on from a save, under its scene's files as they are now. If those are gone, it uses
    /// the save's own copies of them.
    ///
    /// # Errors
    ///
    /// If the save is damaged or from a later release, or the files have errors.
    pub fn resume(path: impl AsRef<Path>) -> Result<(Simulation, Changes), Diagnostics> {
        let path = path.as_ref();
        let save = read_save(path).map_err(|error| vec![error])?;
        let project = Project::of(save.scene.load(path, save.town.seed, save.population))?;
        project.open(save, path)
    }
}

impl Project {
    /// Goes on from a save under these files, whichever it was made with.
    ///
    /// # Errors
    ///
    /// If the save is damaged or from a later release.
    pub fn resume(&self, path: impl AsRef<Path>) -> Result<(Simulation, Changes), Diagnostics> {
        let path = path.as_ref();
        let save = read_save(path).map_err(|error| vec![error])?;
        check_population(&self.0, &save, path).map_err(|error| vec![error])?;
        self.open(save, path)
    }

    fn open(&self, save: Save, path: &Path) -> Result<(Simulation, Changes), Diagnostics> {
        let snapshot = save.town.clone();
        let (run, changes) = Run::resume(&self.0, save, path).map_err(|error| vec![error])?;
        let checkpoints = Checkpoints::from_save(&run, snapshot);
        Ok((Simulation::new(run, checkpoints), changes))
    }
}
