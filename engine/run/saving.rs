//! Writes a run as a save, and goes on from one.

use std::path::Path;
use std::sync::Arc;

use super::{Changes, Journal, Run, restore_town};
use crate::base::{Diagnostic, Time};
use crate::project::{self, Loaded};
use crate::save::{self, Provenance, Save};
use crate::sim::vet;
use crate::story::{Happening, HappeningKind, Moment, Speech};

impl Run {
    /// Without `may_replace`, it replaces only an earlier save.
    pub fn save(&self, path: &Path, may_replace: bool) -> Result<(), Diagnostic> {
        let unworded = self.untold.iter().map(|record| self.happening(record));
        let save = Save {
            scene: Provenance::of(&self.loaded, path),
            untold: self.worded.iter().cloned().chain(unworded).map(capture_happening).collect(),
            town: Arc::new(self.town.snapshot()),
            play: self.journal.as_ref().map(Journal::capture),
            population: self.loaded.blueprint.population,
        };
        project::write_save(path, may_replace, &save)
    }

    /// `path` is only for messages.
    pub fn resume(
        loaded: &Arc<Loaded>,
        save: Save,
        path: &Path,
    ) -> Result<(Run, Changes), Diagnostic> {
        let (town, changes) = restore_town(loaded, &save.town);
        let mut run = Run::new(loaded, town);
        if let Some(fault) = run.town.audit().first().filter(|_| !run.is_halted()) {
            return Err(damaged(path, fault));
        }
        run.worded = save.untold.into_iter().filter_map(restore_happening).collect();
        if let Some(journal) = save.play.map(Journal::restore) {
            run.languages = journal.languages.clone();
            run.journal = Some(journal);
        }
        Ok((run, changes))
    }
}

pub fn read_save(path: &Path) -> Result<Save, Diagnostic> {
    let save: Save = project::read_save(path)?;
    vet(&save.town).map_err(|fault| damaged(path, fault))?;
    Ok(save)
}

/// Refuses a save of resized crowds under files that are not resized, where most of its people
/// would be taken to have been removed.
pub fn check_population(loaded: &Loaded, save: &Save, path: &Path) -> Result<(), Diagnostic> {
    match (save.population, loaded.blueprint.population) {
        (Some(size), None) => {
            let why = format!("was made with a population of {size}");
            Err(project::refuse_save(path, &why, "give a population again, or name no scene"))
        }
        _ => Ok(()),
    }
}

fn damaged(path: &Path, fault: &str) -> Diagnostic {
    project::refuse_save(path, &format!("is damaged: {fault}"), "use an earlier save")
}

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
        kind: *HappeningKind::ALL.iter().find(|known| known.as_str() == kind)?,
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
