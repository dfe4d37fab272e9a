//! Writes a run as a save, and goes on from one.

use std::path::Path;
use std::sync::Arc;

use super::lineage::{Kinship, Progress, progress};
use super::{Changes, Journal, Run, restore_town};
use crate::base::{Diagnostic, Time};
use crate::project::{self, Destination, Loaded, SaveId, SaveLock, is_same_file};
use crate::save::{self, Provenance, Save};
use crate::sim::vet;
use crate::story::{Happening, HappeningKind, Moment, Speech};

/// A save that has been read, and that some run could have made.
pub struct SaveFile<'p> {
    path: Option<&'p Path>,
    id: SaveId,
    pub content: Save,
}

impl<'p> SaveFile<'p> {
    pub fn read(path: &'p Path) -> Result<Self, Diagnostic> {
        Self::vetted(Some(path), project::read_save(path)?)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Diagnostic> {
        Self::vetted(None, project::unpack_save(None, bytes)?)
    }

    fn vetted(path: Option<&'p Path>, (content, id): (Save, SaveId)) -> Result<Self, Diagnostic> {
        vet(&content.town).map_err(|fault| damaged(path, fault))?;
        Ok(Self { path, id, content })
    }

    /// Its scene's files as they are now, or else its own copies of them.
    pub fn load_scene(&self) -> Result<Loaded, Vec<Diagnostic>> {
        let Save { scene, town, population, .. } = &self.content;
        scene.load(self.path, town.seed, *population)
    }

    /// Refuses a save of resized crowds under files that are not resized, where most of its people
    /// would be taken to have been removed.
    pub fn check_population(&self, loaded: &Loaded) -> Result<(), Diagnostic> {
        match (self.content.population, loaded.blueprint.population) {
            (Some(size), None) => {
                let why = format!("was made with a population of {size}");
                let hint = "give a population again, or name no scene";
                Err(project::refuse_save(self.path, &why, hint))
            }
            _ => Ok(()),
        }
    }
}

impl Run {
    /// Without `may_replace`, it replaces only a save that it continues.
    pub fn save(&self, path: &Path, may_replace: bool) -> Result<(), Diagnostic> {
        let _lock = (!may_replace).then(|| SaveLock::new(path)).transpose()?;
        let destination = self.destination(path, may_replace, progress(&self.town))?;
        let id = project::write_save(path, destination, &self.capture(Some(path)))?;
        self.lineage.add(path, id, progress(&self.town));
        Ok(())
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>, Diagnostic> {
        project::pack_save(None, &self.capture(None)).map(|(bytes, _)| bytes)
    }

    fn capture(&self, path: Option<&Path>) -> Save {
        let unworded = self.untold.iter().map(|record| self.happening(record));
        let untold: Vec<Happening> = self.worded.iter().cloned().chain(unworded).collect();
        let (play, lesson) =
            self.journal.clone().map(|journal| journal.capture(&self.loaded)).unzip();
        Save {
            untold_media: untold.iter().map(capture_trimmings).collect(),
            scene: Provenance::of(&self.loaded, path),
            untold_partners: untold.iter().map(|happening| happening.partners.clone()).collect(),
            untold: untold.into_iter().map(capture_happening).collect(),
            town: Arc::new(self.town.snapshot()),
            play,
            lesson: lesson.unwrap_or_default(),
            population: self.loaded.blueprint.population,
            is_repeatable: !self.lineage.is_disturbed,
        }
    }

    /// Whether `save` would be refused if the run went on to `time`.
    pub fn check_save(&self, path: &Path, may_replace: bool, time: Time) -> Result<(), Diagnostic> {
        let steps = if time > self.town.now { u64::MAX } else { self.town.steps };
        self.destination(path, may_replace, (time, steps)).map(drop)
    }

    fn destination(
        &self,
        path: &Path,
        may_replace: bool,
        progress: Progress,
    ) -> Result<Destination, Diagnostic> {
        if may_replace && self.loaded.paths().any(|file| is_same_file(file, path)) {
            let why = "is one of the files that the run is read from";
            return Err(project::refuse_file(path, why, "choose another name"));
        }
        let Some(earlier) = SaveId::at(path).filter(|_| !may_replace) else {
            return Destination::new(path, may_replace);
        };
        let destination = Destination::new(path, true)?;
        let (why, hint) = match self.lineage.kinship(&earlier) {
            Kinship::Continues => return Ok(destination),
            Kinship::Unrelated if self.repeats(path, progress) => return Ok(destination),
            Kinship::ContinuesWithout(loss) => (
                format!("holds more than this run does: {loss}"),
                "undo the edit, choose another name, or add `--overwrite` to let that go",
            ),
            Kinship::Unrelated => (
                "exists already, and is a save that this run does not continue".to_owned(),
                "go on from it with `--resume`, choose another name, or add `--overwrite`",
            ),
        };
        Err(project::refuse_file(path, &why, hint))
    }

    /// Whether a save is of this very run, no further on. So it is if both come from nothing but
    /// the same files and seed.
    fn repeats(&self, path: &Path, progress: Progress) -> bool {
        let is_this_run = |Save { town, is_repeatable, population, .. }: Save| {
            let scenario = &self.town.scenario;
            is_repeatable
                && (town.seed, Time(town.baseline.start)) == (scenario.seed, scenario.start)
                && population == self.loaded.blueprint.population
                && (Time(town.now), town.steps) <= progress
                && restore_town(&self.loaded, &town).1.is_empty()
        };
        !self.lineage.is_disturbed
            && SaveFile::read(path).is_ok_and(|file| is_this_run(file.content))
    }

    pub fn resume(loaded: &Arc<Loaded>, file: SaveFile) -> Result<(Run, Changes), Diagnostic> {
        let SaveFile { path, id, content: save } = file;
        let (town, differences) = restore_town(loaded, &save.town);
        let mut run = Run::new(loaded, town);
        if let Some(fault) = run.town.audit().first().filter(|_| !run.is_halted()) {
            return Err(damaged(path, fault));
        }
        if let Some(path) = path {
            run.lineage.add(path, id, progress(&run.town));
        }
        run.lineage.is_disturbed = !save.is_repeatable;
        let partners = save.untold_partners.into_iter().chain(std::iter::repeat(Vec::new()));
        let trimmings = save.untold_media.into_iter().chain(std::iter::repeat(Vec::new()));
        let untold = save.untold.into_iter().zip(partners).zip(trimmings);
        run.worded =
            untold.filter_map(|(saved, trimmings)| restore_happening(saved, trimmings)).collect();
        if let Some(journal) = save.play.map(|play| Journal::restore(play, save.lesson)) {
            run.languages = journal.languages.clone();
            run.journal = Some(journal);
        }
        let changes = run.take_in(differences);
        Ok((run, changes))
    }

    /// For a run that has been made by rewinding `later`.
    pub fn inherit_saves(&mut self, later: &Run) {
        self.lineage = later.lineage.up_to(progress(&self.town));
    }
}

fn damaged(path: Option<&Path>, fault: &str) -> Diagnostic {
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
        partners: _,
        media: _,
    } = happening;
    let line = |Speech { speaker, name, text, gloss, .. }| (text, [speaker, name, gloss]);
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

fn capture_trimmings(happening: &Happening) -> Vec<save::Trimmings> {
    let lines = happening.speech.iter().map(|line| (line.language.clone(), line.media.clone()));
    [(None, happening.media.clone())].into_iter().chain(lines).collect()
}

fn restore_happening(
    (saved, partners): (save::Happening, Vec<String>),
    trimmings: Vec<save::Trimmings>,
) -> Option<Happening> {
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
    let mut trimmings = trimmings.into_iter();
    let (_, media) = trimmings.next().unwrap_or_default();
    let line = |(text, [speaker, name, gloss]): save::Speech| {
        let (language, media) = trimmings.next().unwrap_or_default();
        Speech { speaker, name, text, gloss, language, media }
    };
    Some(Happening {
        id,
        time: Moment(Time(time)),
        kind: *HappeningKind::ALL.iter().find(|known| known.as_str() == kind)?,
        name,
        agent,
        to,
        args,
        partners,
        parts,
        place,
        causes,
        text,
        gloss,
        speech: speech.into_iter().map(line).collect(),
        media,
    })
}
