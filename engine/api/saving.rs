//! Saves.

use std::path::Path;
use std::sync::Arc;

use super::playing::Journal;
use super::{
    Changes, Diagnostic, Diagnostics, Happening, HappeningKind, Moment, Project, Simulation, Speech,
};
use crate::base::Time;
use crate::project;
use crate::save::{self, Provenance, Save};
use crate::sim::vet;

fn capture_happening(happening: Happening) -> save::Happening {
    let Happening {
        id,
        time,
        kind,
        name,
        agent,
        to,
        args,
        parts,
        place,
        causes,
        text,
        gloss,
        speech,
    } = happening;
    let line = |Speech { speaker, name, text, gloss }| (text, [speaker, name, gloss]);
    save::Happening(
        id,
        time.0.0,
        kind.as_str().to_owned(),
        name,
        [agent, to, place, text],
        [args, parts],
        causes,
        gloss,
        speech.into_iter().map(line).collect(),
    )
}

fn restore_happening(saved: save::Happening) -> Option<Happening> {
    let save::Happening(
        id,
        time,
        kind,
        name,
        [agent, to, place, text],
        [args, parts],
        causes,
        gloss,
        speech,
    ) = saved;
    let line = |(text, [speaker, name, gloss]): save::Speech| Speech { speaker, name, text, gloss };
    Some(Happening {
        id,
        time: Moment(Time(time)),
        kind: HappeningKind::ALL.into_iter().find(|known| known.as_str() == kind)?,
        name,
        agent,
        to,
        args,
        parts,
        place,
        causes,
        text,
        gloss,
        speech: speech.into_iter().map(line).collect(),
    })
}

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
        let unworded = self.untold.iter().map(|record| self.word(record));
        let save = Save {
            scene: Provenance::of(&self.project.0, path),
            untold: self.worded.iter().cloned().chain(unworded).map(capture_happening).collect(),
            town: Arc::new(self.town.snapshot()),
            play: self.journal.as_ref().map(Journal::capture),
            population: self.project.0.blueprint.population,
        };
        project::write_save(path, may_replace, &save)
    }

    /// Goes on from a save, under its scene's files as they are now. If those are gone, it uses
    /// the save's own copies of them.
    ///
    /// # Errors
    ///
    /// If the save is damaged or from a later release, or the files have errors.
    pub fn resume(path: impl AsRef<Path>) -> Result<(Simulation, Changes), Diagnostics> {
        let (path, save) = (path.as_ref(), read(path.as_ref())?);
        let project = Project::of(save.scene.load(path, save.town.seed, save.population))?;
        open(save, &project, path)
    }
}

impl Project {
    /// Goes on from a save under these files, whichever it was made with.
    ///
    /// # Errors
    ///
    /// If the save is damaged or from a later release.
    pub fn resume(&self, path: impl AsRef<Path>) -> Result<(Simulation, Changes), Diagnostics> {
        let save = read(path.as_ref())?;
        // Otherwise most of its people would be taken to have been removed.
        if let Some(size) = save.population.filter(|_| self.0.blueprint.population.is_none()) {
            let why = format!("was made with a population of {size}");
            let hint = "give a population again, or name no scene";
            return Err(vec![project::refuse_save(path.as_ref(), &why, hint)].into());
        }
        open(save, self, path.as_ref())
    }
}

fn damaged(path: &Path, fault: &str) -> Diagnostics {
    vec![project::refuse_save(path, &format!("is damaged: {fault}"), "use an earlier save")].into()
}

fn read(path: &Path) -> Result<Save, Diagnostics> {
    let save: Save = project::read_save(path).map_err(|diagnostic| vec![diagnostic])?;
    vet(&save.town).map_err(|fault| damaged(path, fault))?;
    Ok(save)
}

fn open(save: Save, project: &Project, path: &Path) -> Result<(Simulation, Changes), Diagnostics> {
    let (town, changes) = project.restore(&save.town);
    if let Some(fault) = town.audit().first().filter(|_| !town.halted) {
        return Err(damaged(path, fault));
    }
    let mut simulation = Simulation::new(project.clone(), town, Some(save.town));
    simulation.worded = save.untold.into_iter().filter_map(restore_happening).collect();
    if let Some(journal) = save.play.map(Journal::restore) {
        simulation.telling = journal.telling.clone();
        simulation.journal = Some(journal);
        simulation.history.begin_with(simulation.journal.clone());
    }
    Ok((simulation, changes))
}
