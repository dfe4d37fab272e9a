//! Saves.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::playing::Journal;
use super::{
    Changes, Diagnostic, Diagnostics, Happening, HappeningKind, Moment, Project, Simulation, Speech,
};
use crate::base::Time;
use crate::project::{self, Provenance};
use crate::sim::Snapshot;

#[derive(Serialize, Deserialize)]
struct Save {
    scene: Provenance,
    /// What had happened and had not been handed out.
    untold: Vec<Untold>,
    town: Arc<Snapshot>,
    #[serde(default)]
    play: Option<Journal>,
    #[serde(default)]
    population: Option<u32>,
}

/// A [`Happening`], which as a public type has no traits of another crate.
#[derive(Serialize, Deserialize)]
struct Untold(
    u64,
    Time,
    String,
    String,
    [Option<String>; 4],
    [Vec<String>; 2],
    Vec<u64>,
    #[serde(default)] Option<String>,
    #[serde(default)] Vec<Spoken>,
);

type Spoken = (String, [Option<String>; 3]);

impl Untold {
    fn new(own: Happening) -> Self {
        let (kind, words) =
            (own.kind.as_str().to_owned(), [own.agent, own.to, own.place, own.text]);
        let speech =
            own.speech.into_iter().map(|own| (own.text, [own.speaker, own.name, own.gloss]));
        Self(
            own.id,
            own.time.0,
            kind,
            own.name,
            words,
            [own.args, own.parts],
            own.causes,
            own.gloss,
            speech.collect(),
        )
    }

    fn happening(self) -> Option<Happening> {
        let Self(
            id,
            time,
            kind,
            name,
            [agent, to, place, text],
            [args, parts],
            causes,
            gloss,
            speech,
        ) = self;
        let line = |(text, [speaker, name, gloss]): Spoken| Speech { speaker, name, text, gloss };
        let kind = HappeningKind::ALL.into_iter().find(|own| own.as_str() == kind)?;
        Some(Happening {
            id,
            time: Moment(time),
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
            speech: speech.into_iter().map(line).collect(),
        })
    }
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
        let untold = self.untold.iter().map(|own| self.word(own));
        let untold = self.worded.iter().cloned().chain(untold).map(Untold::new).collect();
        let (scene, town) = (Provenance::of(&self.project.0, path), Arc::new(self.town.snapshot()));
        project::write_save(
            path,
            may_replace,
            &Save {
                scene,
                untold,
                town,
                play: self.journal.clone(),
                population: self.project.0.blueprint.population,
            },
        )
    }

    /// Goes on from a save, under its scene's files as they are now. If those are gone, it uses
    /// the save's own copies of them.
    ///
    /// # Errors
    ///
    /// If the save is damaged or from a later release, or the files have errors.
    pub fn resume(path: impl AsRef<Path>) -> Result<(Simulation, Changes), Diagnostics> {
        let (path, save) = (path.as_ref(), Save::read(path.as_ref())?);
        let project = Project::of(save.scene.load(path, save.town.seed, save.population))?;
        save.open(&project, path)
    }
}

impl Project {
    /// Goes on from a save under these files, whichever it was made with.
    ///
    /// # Errors
    ///
    /// If the save is damaged or from a later release.
    pub fn resume(&self, path: impl AsRef<Path>) -> Result<(Simulation, Changes), Diagnostics> {
        let save = Save::read(path.as_ref())?;
        // Otherwise most of its people would be taken to have been removed.
        if let Some(size) = save.population.filter(|_| self.0.blueprint.population.is_none()) {
            let why = format!("was made with a population of {size}");
            let hint = "give a population again, or name no scene";
            return Err(vec![project::refuse_save(path.as_ref(), &why, hint)].into());
        }
        save.open(self, path.as_ref())
    }
}

fn damaged(path: &Path, fault: &str) -> Diagnostics {
    vec![project::refuse_save(path, &format!("is damaged: {fault}"), "use an earlier save")].into()
}

impl Save {
    fn read(path: &Path) -> Result<Self, Diagnostics> {
        let save: Self = project::read_save(path).map_err(|own| vec![own])?;
        save.town.vet().map_err(|fault| damaged(path, fault))?;
        Ok(save)
    }

    fn open(self, project: &Project, path: &Path) -> Result<(Simulation, Changes), Diagnostics> {
        let (town, changes) = project.restore(&self.town);
        if let Some(fault) = town.audit().first().filter(|_| !town.halted) {
            return Err(damaged(path, fault));
        }
        let mut simulation = Simulation::new(project.clone(), town, Some(self.town));
        simulation.worded = self.untold.into_iter().filter_map(Untold::happening).collect();
        if let Some(journal) = self.play {
            simulation.telling = journal.telling.clone();
            simulation.journal = Some(journal);
            simulation.history.begin_with(simulation.journal.clone());
        }
        Ok((simulation, changes))
    }
}
