//! Saves.

use std::path::Path;

use super::{Changes, Diagnostic, Diagnostics, Moment, Project, Simulation};
use crate::replay::Checkpoints;
use crate::run::{Run, SaveFile};

impl Simulation {
    /// Writes the run as it stands, in the middle of whatever is going on. The file appears whole
    /// or not at all. It may replace a save that this run continues, such as the one that it was
    /// resumed from or last wrote there, unless an edit has since lost something that the save holds.
    ///
    /// # Errors
    ///
    /// If it cannot be written, or would replace any other file.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Diagnostic> {
        self.run.save(path.as_ref(), false)
    }

    /// As [`Self::save`], but it replaces any file: for a slot that the player has chosen to reuse.
    ///
    /// # Errors
    ///
    /// If it cannot be written, or the file is write-protected or one of the project's own.
    pub fn save_over(&self, path: impl AsRef<Path>) -> Result<(), Diagnostic> {
        self.run.save(path.as_ref(), true)
    }

    /// A save, for a host that keeps it among its own data. Its bytes are as a file's would be.
    ///
    /// # Errors
    ///
    /// If there is not the memory for it.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Diagnostic> {
        self.run.to_bytes()
    }

    /// Goes on from a save, under the copies of the files that it holds. To go on under a game's
    /// files as they are now, call [`Project::resume_from_bytes`].
    ///
    /// # Errors
    ///
    /// If the save is damaged or from a later release.
    pub fn from_bytes(bytes: &[u8]) -> Result<(Simulation, Changes), Diagnostics> {
        let save = SaveFile::from_bytes(bytes).map_err(|error| vec![error])?;
        Project::of(save.load_scene())?.open(save)
    }

    /// Whether a save would be refused, once the run has gone on to some moment.
    pub(crate) fn check_save(
        &self,
        path: &Path,
        may_replace: bool,
        at: Moment,
    ) -> Result<(), Diagnostic> {
        self.run.check_save(path, may_replace, at.0)
    }

    /// Goes on from a save, under its scene's files as they are now. If those are gone, it uses
    /// the save's own copies of them.
    ///
    /// # Errors
    ///
    /// If the save is damaged or from a later release, or the files have errors.
    pub fn resume(path: impl AsRef<Path>) -> Result<(Simulation, Changes), Diagnostics> {
        let save = SaveFile::read(path.as_ref()).map_err(|error| vec![error])?;
        Project::of(save.load_scene())?.open(save)
    }
}

impl Project {
    /// Goes on from a save under these files, whichever it was made with.
    ///
    /// # Errors
    ///
    /// If the save is damaged or from a later release.
    pub fn resume(&self, path: impl AsRef<Path>) -> Result<(Simulation, Changes), Diagnostics> {
        self.open(SaveFile::read(path.as_ref()).map_err(|error| vec![error])?)
    }

    /// The same, from what [`Simulation::to_bytes`] gave, or from a file's bytes.
    ///
    /// # Errors
    ///
    /// As for [`Self::resume`].
    pub fn resume_from_bytes(&self, bytes: &[u8]) -> Result<(Simulation, Changes), Diagnostics> {
        self.open(SaveFile::from_bytes(bytes).map_err(|error| vec![error])?)
    }

    fn open(&self, save: SaveFile) -> Result<(Simulation, Changes), Diagnostics> {
        save.check_population(&self.0).map_err(|error| vec![error])?;
        let snapshot = save.content.town.clone();
        let (run, changes) = Run::resume(&self.0, save).map_err(|error| vec![error])?;
        let checkpoints = Checkpoints::from_save(&run, snapshot);
        Ok((Simulation::new(run, checkpoints), changes))
    }
}
