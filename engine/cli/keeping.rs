//! The files that a run or a play leaves. Nobody should find out after an hour that it cannot be kept.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use super::opening::Opening;
use super::output::{self, Stop};
use crate::api::{Diagnostic, Moment, Simulation};
use crate::project::{Destination, is_same_file};

/// Refuses outputs that lead to one file, or to one that the run is read from. Each is an option's
/// name and its value.
pub fn require_distinct(
    outputs: &[(&str, &Option<PathBuf>)],
    opening: &Opening,
    run: &Simulation,
) -> Result<(), Stop> {
    let given = outputs.iter().filter_map(|&(option, path)| Some((option, path.as_deref()?)));
    let given: Vec<(&str, &Path)> = given.collect();
    for (index, &(option, path)) in given.iter().enumerate() {
        let is_it = |other: &Path| is_same_file(path, other);
        if let Some((other, _)) = given[..index].iter().find(|(_, other)| is_it(other)) {
            return Err(output::misuse(&format!("`{other}` and `{option}` need a file each")));
        }
        let resumed = opening.resume.as_deref().filter(|_| option != "--save");
        if run.project().paths().chain(resumed).any(is_it) {
            let path = path.display();
            return Err(output::misuse(&format!(
                "the run is read from `{path}`, so `{option}` needs another file"
            )));
        }
    }
    Ok(())
}

/// `visit.2.save` for `visit.save`, or the first such name that is free.
fn spare_name(path: &Path) -> Option<PathBuf> {
    let extension = path.extension().map(|ending| format!(".{}", ending.display()));
    let numbered =
        |number| path.with_extension(format!("{number}{}", extension.as_deref().unwrap_or("")));
    (2..=u16::MAX).map(numbered).find(|name| name.symlink_metadata().is_err())
}

pub enum Saved {
    AsAsked,
    UnderAnotherName,
    No,
}

pub struct SaveFile {
    /// It changes if the file turns out to be one that must be left alone.
    path: Mutex<PathBuf>,
    first_path: PathBuf,
    may_replace: bool,
}

impl SaveFile {
    fn at(path: &Path, may_replace: bool) -> Self {
        Self { path: path.to_owned().into(), first_path: path.to_owned(), may_replace }
    }

    /// For a run that is to be saved at `first_save`, and perhaps again later.
    pub fn new(
        path: &Path,
        may_replace: bool,
        run: &Simulation,
        first_save: Moment,
    ) -> Result<Self, Stop> {
        run.check_save(path, may_replace, first_save).map_err(output::wrong_usage)?;
        Ok(Self::at(path, may_replace))
    }

    /// If the file cannot be replaced after all, the run is saved beside it, so that both are kept.
    pub fn write(&self, run: &Simulation) -> Saved {
        let mut path = self.path.lock().unwrap_or_else(PoisonError::into_inner);
        let saved = if self.may_replace { run.save_over(&*path) } else { run.save(&*path) };
        let Err(error) = saved else { return Saved::AsAsked };
        let Some(spare) = spare_name(&path).filter(|spare| run.save(spare).is_ok()) else {
            output::report(&[error]);
            return Saved::No;
        };
        output::note(&format!(
            "warning: {}\nIt is left as it is. This run is saved as `{}`; give that to `--resume`.",
            error.message(),
            spare.display()
        ));
        *path = spare;
        Saved::UnderAnotherName
    }
}

#[derive(clap::Args)]
pub struct PlayOptions {
    /// Save the play at every choice [default: the play that --resume names]
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Write the phrases met as a file that Anki imports
    #[arg(long, value_name = "FILE.tsv")]
    phrases: Option<PathBuf>,
    /// Write the choices as a small file for `folkways mark`
    #[arg(long, value_name = "FILE.json")]
    result: Option<PathBuf>,
    /// The learner's name, for `folkways mark` [default: the name of the file]
    #[arg(long, value_name = "NAME")]
    pub learner: Option<String>,
    /// Let --save, --phrases and --result replace any file, also a save that this play does not continue
    #[arg(long)]
    overwrite: bool,
}

pub struct PlayFiles {
    save: Option<SaveFile>,
    /// How far the save has got already, if it is the one that was resumed.
    resumed_at: Option<(u64, usize)>,
    phrases: Option<PathBuf>,
    result: Option<PathBuf>,
    may_replace: bool,
    /// The player has gone back to an earlier moment, so this play has written its files once.
    is_another_try: AtomicBool,
}

impl PlayOptions {
    /// `is_by_hand` says that a person makes the choices, so that a resumed play goes on saving.
    pub fn open(
        &self,
        opening: &Opening,
        run: &Simulation,
        is_by_hand: bool,
    ) -> Result<PlayFiles, Stop> {
        let (Self { save, phrases, result, .. }, may_replace) = (self, self.overwrite);
        require_distinct(
            &[("--save", save), ("--phrases", phrases), ("--result", result)],
            opening,
            run,
        )?;
        let (save, resumed_at) = match (save, opening.resume.as_ref().filter(|_| is_by_hand)) {
            (Some(path), _) => (Some(SaveFile::new(path, may_replace, run, run.now())?), None),
            // It may be the start that a teacher has made for every try.
            (None, Some(start)) if run.player().is_none() => {
                let path = spare_name(start).unwrap_or(start.clone());
                let shown = path.display();
                output::note(&format!("This play is saved as `{shown}`; give that to `--resume`."));
                (Some(SaveFile::at(&path, false)), None)
            }
            (None, Some(path)) => {
                let save = SaveFile::at(path, may_replace);
                (Some(save), Some(run.progress()))
            }
            (None, None) => (None, None),
        };
        // After the save, or its hint to add `--overwrite` would cost a learner the play.
        for path in phrases.iter().chain(result) {
            Destination::new(path, may_replace).map_err(output::wrong_usage)?;
        }
        Ok(PlayFiles {
            save,
            resumed_at,
            phrases: phrases.clone(),
            result: result.clone(),
            may_replace,
            is_another_try: false.into(),
        })
    }
}

impl PlayFiles {
    pub fn are_wanted(&self) -> bool {
        self.save.is_some() || self.phrases.is_some() || self.result.is_some()
    }

    /// The earlier try keeps its save. The phrases and the result will be those of the new one.
    pub fn begin_another_try(&self) {
        self.is_another_try.store(true, Ordering::Relaxed);
        let Some(save) = &self.save else { return };
        let mut path = save.path.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(spare) = spare_name(&save.first_path) {
            output::note(&format!(
                "This try is saved as `{}`; give that to `--resume`.",
                spare.display()
            ));
            *path = spare;
        }
    }

    /// Saves under a name that the player has typed, and gives the answer.
    pub fn save_as(&self, run: &Simulation, path: &Path) -> String {
        if self.phrases.as_ref().is_some_and(|phrases| is_same_file(phrases, path)) {
            return "The phrases go in that file. Try another name.".to_owned();
        }
        if self.result.as_ref().is_some_and(|result| is_same_file(result, path)) {
            return "The result goes in that file. Try another name.".to_owned();
        }
        let refusal = |error: Diagnostic| format!("{}. Try another name.", error.message());
        run.save(path).map_or_else(refusal, |()| run.interface().line("saved"))
    }

    /// Reports any error, and gives whether there was none.
    pub fn save_play(&self, run: &Simulation) -> bool {
        let save = self.save.as_ref().filter(|_| {
            self.is_another_try.load(Ordering::Relaxed) || self.resumed_at != Some(run.progress())
        });
        save.is_none_or(|save| !matches!(save.write(run), Saved::No))
    }

    /// Writes the files, and prints the debrief.
    pub fn conclude(&self, run: &Simulation, out: &mut impl Write) -> Result<(), Stop> {
        let Some(debrief) = run.debrief() else { return Ok(()) };
        let is_saved = self.save_play(run);
        let may_replace = self.may_replace || self.is_another_try.load(Ordering::Relaxed);
        let write = |path: &PathBuf, text: String| {
            Destination::new(path, may_replace)?.write(text.as_bytes())
        };
        let phrases = self.phrases.iter().try_for_each(|path| write(path, debrief.flashcards()));
        let result =
            self.result.iter().zip(run.result()).try_for_each(|(path, text)| write(path, text));
        let written = phrases.and(result);
        let is_written = written.map_err(|error| output::report(&[error])).is_ok();
        write!(out, "\n=== {} ===\n\n{debrief}", run.interface().line("debrief"))?;
        if is_written && is_saved { Ok(()) } else { Err(Stop::Failed) }
    }
}
