//! Keeps each sound scene's check for as long as its files stay the same. An edit bears on few of a
//! project's scenes, and all are needed to tell which.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::FileContents;
use super::files::Origin;
use super::loader::CheckResult;

struct Kept {
    scene: Origin,
    result: Arc<CheckResult>,
    /// For each path that was sought: whether a file was there. A new one could hide another.
    were_there: Vec<bool>,
}

fn are_there(result: &CheckResult) -> Vec<bool> {
    result.sought.iter().map(|path| path.is_file()).collect()
}

/// Its clones share one store.
#[derive(Clone, Default)]
pub struct CheckedScenes(Arc<Mutex<Vec<Kept>>>);

impl CheckedScenes {
    fn all(&self) -> MutexGuard<'_, Vec<Kept>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn get(
        &self,
        scene: &Origin,
        is_unchanged: impl Fn(&FileContents) -> bool,
    ) -> Option<Arc<CheckResult>> {
        let all = self.all();
        let Kept { result, were_there, .. } = all.iter().find(|kept| kept.scene == *scene)?;
        (result.files.iter().all(is_unchanged) && are_there(result) == *were_there)
            .then(|| result.clone())
    }

    /// One with errors is not kept, since its hints depend on files that it has not read.
    pub(super) fn keep(&self, scene: &Origin, result: &Arc<CheckResult>) {
        if result.loaded.is_some() {
            let (mut all, were_there) = (self.all(), are_there(result));
            all.retain(|kept| kept.scene != *scene);
            all.push(Kept { scene: scene.clone(), result: result.clone(), were_there });
        }
    }
}
