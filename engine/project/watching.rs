//! Tells when a project's files have been touched, and have been left alone for a moment since.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;

use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::files::{Origin, Sort};
use crate::base::{Diagnostic, Problem, Sources};

/// How long nothing has been touched.
#[derive(Clone, Copy, PartialEq)]
pub enum Lull {
    /// Most editors have finished.
    Brief,
    /// So has one that saves in two writes.
    Long,
}

const BRIEF: Duration = Duration::from_millis(10);
const LONG: Duration = Duration::from_millis(700);

pub struct Watcher {
    watcher: Mutex<RecommendedWatcher>,
    lulls: Mutex<Receiver<Lull>>,
    folders: Vec<PathBuf>,
}

fn time_lulls(touches: &Receiver<()>, lulls: &Sender<Lull>) -> Option<()> {
    let is_quiet = |time| match touches.recv_timeout(time) {
        Ok(()) => Some(false),
        Err(RecvTimeoutError::Timeout) => Some(true),
        Err(RecvTimeoutError::Disconnected) => None,
    };
    loop {
        touches.recv().ok()?;
        while !(is_quiet(BRIEF)? && lulls.send(Lull::Brief).is_ok() && is_quiet(LONG)?) {}
        lulls.send(Lull::Long).ok()?;
    }
}

fn refusal(error: notify::Error) -> Diagnostic {
    let hint = "on Linux, close other watchers or raise `fs.inotify.max_user_instances`";
    Problem::unplaced(format!("the files cannot be watched: {error}"), hint)
        .resolve(&Sources::default())
}

impl Watcher {
    pub fn new() -> Result<Self, Diagnostic> {
        let ((touch, touches), (lull, lulls)) = (channel(), channel());
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let is_ours = |path: &PathBuf| Sort::of(path).is_some() || path.is_dir();
            // Our own reading is no touch. An error may stand for lost events.
            if event.map_or(true, |own| {
                own.need_rescan()
                    || (!matches!(own.kind, EventKind::Access(_)) && own.paths.iter().any(is_ours))
            }) {
                _ = touch.send(());
            }
        });
        std::thread::spawn(move || time_lulls(&touches, &lull));
        Ok(Self {
            watcher: watcher.map_err(refusal)?.into(),
            lulls: lulls.into(),
            folders: Vec::new(),
        })
    }

    /// It watches folders, since a file that is saved by renaming is another file. They include
    /// those in which a new file would win over a built-in one.
    pub fn cover(&mut self, scene: &Origin, files: &[Origin]) -> Result<(), Diagnostic> {
        let root = scene.root();
        let folders = files.iter().flat_map(|own| match own {
            Origin::Disk(path) => vec![path.parent().map(Path::to_owned)],
            Origin::Library(sort, path) => path
                .ancestors()
                .skip(1)
                .map(|own| Some(root.join(sort.folder()).join(own)))
                .collect(),
        });
        let folders = folders.flatten().chain([root.clone()]);
        let folders = folders.filter_map(|own| Path::new(".").join(own).canonicalize().ok());
        let Ok(watcher) = self.watcher.get_mut() else { return Ok(()) };
        for folder in folders {
            if !self.folders.contains(&folder) {
                watcher.watch(&folder, RecursiveMode::NonRecursive).map_err(refusal)?;
                self.folders.push(folder);
            }
        }
        Ok(())
    }

    /// The latest lull, if there is one within some time.
    pub fn wait(&mut self, time: Duration) -> Option<Lull> {
        let lulls = self.lulls.get_mut().ok()?;
        let first = lulls.recv_timeout(time).ok()?;
        lulls.try_iter().last().or(Some(first))
    }
}
