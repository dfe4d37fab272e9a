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
pub enum Quiet {
    /// Long enough for most editors to finish saving.
    Brief,
    /// Long enough for an editor that saves in two writes.
    Long,
}

impl Quiet {
    fn wait(self) -> Duration {
        match self {
            Quiet::Brief => Duration::from_millis(10),
            Quiet::Long => Duration::from_millis(700),
        }
    }
}

pub struct Watcher {
    watcher: Mutex<RecommendedWatcher>,
    quiet_spells: Mutex<Receiver<Quiet>>,
    folders: Vec<PathBuf>,
}

/// Says how long the files have been quiet after each burst of touches, until the watcher is dropped.
fn report_quiet(touches: &Receiver<()>, quiet: &Sender<Quiet>) {
    while touches.recv().is_ok() {
        let mut awaited = Quiet::Brief;
        loop {
            match touches.recv_timeout(awaited.wait()) {
                Ok(()) => awaited = Quiet::Brief,
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => {
                    _ = quiet.send(awaited);
                    match awaited {
                        Quiet::Brief => awaited = Quiet::Long,
                        Quiet::Long => break,
                    }
                }
            }
        }
    }
}

fn refusal(error: notify::Error) -> Diagnostic {
    let hint = "on Linux, close other watchers or raise `fs.inotify.max_user_instances`";
    Problem::unplaced(format!("the files cannot be watched: {error}"), hint)
        .resolve(&Sources::default())
}

impl Watcher {
    pub fn new() -> Result<Self, Diagnostic> {
        let ((touch, touches), (quiet, quiet_spells)) = (channel(), channel());
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let is_ours = |path: &PathBuf| Sort::of(path).is_some() || path.is_dir();
            // Reading a file does not count as touching it. An error may stand for lost events.
            if event.map_or(true, |event| {
                event.need_rescan()
                    || (!matches!(event.kind, EventKind::Access(_))
                        && event.paths.iter().any(is_ours))
            }) {
                _ = touch.send(());
            }
        });
        std::thread::spawn(move || report_quiet(&touches, &quiet));
        Ok(Self {
            watcher: watcher.map_err(refusal)?.into(),
            quiet_spells: quiet_spells.into(),
            folders: Vec::new(),
        })
    }

    /// It watches folders, since a file that is saved by renaming is another file. They include
    /// those in which a new file would win over a built-in one.
    pub fn cover(&mut self, scene: &Origin, files: &[Origin]) -> Result<(), Diagnostic> {
        let root = scene.root();
        let folders = files.iter().flat_map(|file| match file {
            Origin::Disk(path) => vec![path.parent().map(Path::to_owned)],
            Origin::Memory(..) => Vec::new(),
            Origin::Library(sort, path) => path
                .ancestors()
                .skip(1)
                .map(|folder| Some(root.join(sort.folder()).join(folder)))
                .collect(),
        });
        let folders = folders.flatten().chain([root.clone()]);
        let folders = folders.filter_map(|folder| Path::new(".").join(folder).canonicalize().ok());
        let Ok(watcher) = self.watcher.get_mut() else { return Ok(()) };
        for folder in folders {
            if !self.folders.contains(&folder) {
                watcher.watch(&folder, RecursiveMode::NonRecursive).map_err(refusal)?;
                self.folders.push(folder);
            }
        }
        Ok(())
    }

    /// The latest spell of quiet after a touch, if there is one within some time.
    pub fn wait(&mut self, time: Duration) -> Option<Quiet> {
        let quiet_spells = self.quiet_spells.get_mut().ok()?;
        let first = quiet_spells.recv_timeout(time).ok()?;
        quiet_spells.try_iter().last().or(Some(first))
    }
}
