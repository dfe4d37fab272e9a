//! Tells when a project's files have been touched, and have been left alone for a moment since.
//!
//! It asks after each path in turn, those included at which a file was looked for in vain. A project
//! has a few dozen. The system's own notices follow a folder and not its path, so they stop when one
//! is swapped, and a shared or remote disk may give none.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

const INTERVAL: Duration = Duration::from_millis(10);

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
            Quiet::Brief => INTERVAL,
            Quiet::Long => Duration::from_millis(700),
        }
    }
}

/// What changes when a file is written or replaced.
#[derive(PartialEq)]
struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    /// A copy can be given the length and the date of the file that it replaces, but not these.
    #[cfg(unix)]
    inode: (u64, i64, i64),
}

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        let data = path.metadata().ok().filter(|data| data.is_file())?;
        Some(Self {
            length: data.len(),
            modified: data.modified().ok(),
            #[cfg(unix)]
            inode: (data.ino(), data.ctime(), data.ctime_nsec()),
        })
    }
}

pub struct Watcher {
    stamps: BTreeMap<PathBuf, Option<Stamp>>,
    last_look: Instant,
    /// When a file was last touched, and the spell of quiet that has yet to be told of.
    awaited: Option<(Instant, Quiet)>,
}

impl Watcher {
    pub fn new(paths: &[PathBuf]) -> Self {
        let stamps = paths.iter().map(|path| (path.clone(), Stamp::of(path))).collect();
        Self { stamps, last_look: Instant::now(), awaited: None }
    }

    /// Watches these paths from now on. A new one counts as touched, since it may have been after
    /// it was read.
    pub fn cover<'p>(&mut self, paths: impl Iterator<Item = &'p PathBuf>) {
        let mut earlier = std::mem::take(&mut self.stamps);
        for path in paths {
            self.stamps.entry(path.clone()).or_insert_with(|| {
                earlier.remove(path).unwrap_or_else(|| {
                    self.awaited = Some((Instant::now(), Quiet::Brief));
                    Stamp::of(path)
                })
            });
        }
    }

    fn look(&mut self) -> Option<Quiet> {
        self.last_look = Instant::now();
        for (path, known) in &mut self.stamps {
            let stamp = Stamp::of(path);
            if stamp != *known {
                (*known, self.awaited) = (stamp, Some((self.last_look, Quiet::Brief)));
            }
        }
        let (touched, quiet) =
            self.awaited.filter(|&(touched, quiet)| self.last_look - touched >= quiet.wait())?;
        self.awaited = (quiet == Quiet::Brief).then_some((touched, Quiet::Long));
        Some(quiet)
    }

    /// The next spell of quiet after a touch, if there is one within some time.
    pub fn wait(&mut self, time: Duration) -> Option<Quiet> {
        let end = Instant::now() + time;
        loop {
            let next_look = self.last_look + INTERVAL;
            std::thread::sleep(next_look.min(end).saturating_duration_since(Instant::now()));
            if next_look > end {
                return None;
            }
            if let Some(quiet) = self.look() {
                return Some(quiet);
            }
        }
    }
}
