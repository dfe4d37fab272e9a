//! The saves that a run goes on from, which are the only ones that it may replace unasked.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::base::Time;
use crate::project::{SaveId, real_path};
use crate::sim::Town;

/// How far a run has got: the time, and the steps taken.
pub type Progress = (Time, u64);

pub fn progress(town: &Town) -> Progress {
    (town.now, town.steps)
}

/// A save that the run was resumed from, or has written.
#[derive(Clone)]
struct Ancestor {
    id: SaveId,
    progress: Progress,
    /// Something that it holds, and that an edit has since taken from the run.
    loss: Option<String>,
}

pub enum Kinship {
    Continues,
    ContinuesWithout(String),
    Unrelated,
}

#[derive(Default)]
pub struct Lineage {
    /// The latest for each path. It is locked because saving only borrows a run.
    saves: Mutex<BTreeMap<PathBuf, Ancestor>>,
    /// It has had a command or an edit, so its files and seed alone would not give it again.
    pub is_disturbed: bool,
}

impl Lineage {
    fn saves(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Ancestor>> {
        self.saves.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn add(&self, path: &Path, id: SaveId, progress: Progress) {
        self.saves().insert(real_path(path), Ancestor { id, progress, loss: None });
    }

    pub fn note_loss(&mut self, loss: &str) {
        for save in self.saves().values_mut() {
            save.loss.get_or_insert_with(|| loss.to_owned());
        }
    }

    /// A save is known by its content, so a copy of it is as good as itself.
    pub fn kinship(&self, id: &SaveId) -> Kinship {
        let saves = self.saves();
        match saves.values().filter(|save| save.id == *id).map(|save| &save.loss).min() {
            Some(None) => Kinship::Continues,
            Some(Some(loss)) => Kinship::ContinuesWithout(loss.clone()),
            None => Kinship::Unrelated,
        }
    }

    /// That of the same run, rewound.
    pub fn up_to(&self, (time, steps): Progress) -> Self {
        let mut saves = self.saves().clone();
        saves.retain(|_, save| save.progress.0 <= time && save.progress.1 <= steps);
        Self { saves: saves.into(), is_disturbed: self.is_disturbed }
    }
}
