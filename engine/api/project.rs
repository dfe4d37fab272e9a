//! Loading and checking.

use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::{Diagnostic, Moment, Severity, Simulation};
use crate::project::{self, Loaded, Memory};
use crate::run::{Run, refusal};
use crate::scene;

/// A scene with its knowledge base and scripts, checked and ready to run any number of times.
#[derive(Clone)]
pub struct Project(pub(super) Arc<Loaded>);

impl Project {
    /// Loads the scene at a path, or the one of that name in the current folder, in its `scenes`
    /// folder, or among those that are built in.
    ///
    /// # Errors
    ///
    /// Gives every error in the scene and in the files that it uses.
    pub fn load(scene: impl AsRef<Path>) -> Result<Project, Diagnostics> {
        Self::load_for(scene.as_ref(), None, None)
    }

    /// The same, with its crowds resized to so many people in all.
    ///
    /// # Errors
    ///
    /// As for [`Project::load`], and if it has no crowd, or more crowds than that.
    pub fn load_with_population(
        scene: impl AsRef<Path>,
        population: u32,
    ) -> Result<Project, Diagnostics> {
        Self::load_for(scene.as_ref(), None, Some(population))
    }

    /// Loads a scene from `files`, each a relative path and its contents, in place of the current
    /// folder. Names are found as in [`Project::load`], among these files and then those that are
    /// built in. It does not touch the disk, so it also works in a browser.
    ///
    /// ```
    /// let files = [
    ///     ("scene.yaml", "use: ants\nthings: {ann: Ant}"),
    ///     ("kb/ants.kb", "kind Ant is Agent"),
    /// ];
    /// let town = folkways::Project::load_from_memory("scene.yaml", files)?.start(1);
    /// # Ok::<(), folkways::Diagnostics>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Project::load`], and if a path is absolute or climbs out with `..`.
    pub fn load_from_memory(
        scene: impl AsRef<Path>,
        files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<[u8]>)>,
    ) -> Result<Project, Diagnostics> {
        let files = files
            .into_iter()
            .map(|(path, contents)| (path.as_ref().to_owned(), contents.as_ref().to_vec()));
        Self::of(project::load_from_memory(scene.as_ref(), Memory::new(files), None, None))
    }

    /// For a caller that has yet to find out which files there are. It also gives each path at
    /// which one was looked for.
    #[cfg(feature = "bevy")]
    pub(crate) fn load_and_seek(
        scene: &Path,
        files: Vec<(std::path::PathBuf, Vec<u8>)>,
    ) -> (Result<Project, Diagnostics>, Vec<std::path::PathBuf>) {
        let (loaded, sought) = project::load_and_seek(scene, Memory::new(files));
        (Self::of(loaded), sought)
    }

    /// Spares building the town twice when the seed is known from the start.
    pub(crate) fn load_for(
        scene: &Path,
        seed: Option<u64>,
        population: Option<u32>,
    ) -> Result<Project, Diagnostics> {
        Self::of(project::load(scene, seed, population))
    }

    /// The same, from some files in memory if there are any.
    pub(crate) fn load_among(
        files: Option<&Memory>,
        scene: &Path,
        seed: Option<u64>,
        population: Option<u32>,
    ) -> Result<Project, Diagnostics> {
        match files {
            Some(files) => {
                Self::of(project::load_from_memory(scene, files.clone(), seed, population))
            }
            None => Self::load_for(scene, seed, population),
        }
    }

    /// As [`Self::reread`], for a project in memory whose files have been replaced.
    pub(crate) fn reread_among(&self, files: Option<&Memory>) -> Result<Project, Diagnostics> {
        let Loaded { blueprint, scenario, .. } = &*self.0;
        match files {
            Some(_) => Self::load_among(
                files,
                self.0.scene().path(),
                Some(scenario.seed),
                blueprint.population,
            ),
            None => self.reread(),
        }
    }

    #[cfg(feature = "page")]
    pub(crate) fn from_loaded(loaded: Arc<Loaded>) -> Self {
        Self(loaded)
    }

    pub(crate) fn loaded(&self) -> &Arc<Loaded> {
        &self.0
    }

    pub(super) fn of(loaded: Result<Loaded, Vec<Diagnostic>>) -> Result<Project, Diagnostics> {
        loaded.map(|loaded| Project(Arc::new(loaded))).map_err(Diagnostics::from)
    }

    /// Loads the same scene from its files as they are now, for [`Simulation::reload`].
    ///
    /// # Errors
    ///
    /// As for [`Project::load`].
    pub fn reread(&self) -> Result<Project, Diagnostics> {
        Self::of(self.0.again(&[]).0)
    }

    /// Checks `.kb`, `.yaml` and `.rhai` files, and all such files in folders.
    pub fn check(paths: &[impl AsRef<Path>]) -> Diagnostics {
        let (list, files) =
            project::Checker::default().check(&paths.iter().map(AsRef::as_ref).collect::<Vec<_>>());
        Diagnostics { list, files }
    }

    /// What is doubtful in the files, though they run.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0.warnings
    }

    /// The files on the disk that it was read from.
    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.paths()
    }

    /// The scene's `title`.
    pub fn title(&self) -> Option<&str> {
        self.0.blueprint.title.as_deref()
    }

    /// Without a title, the name of the scene's file, which gives away no folder.
    pub(crate) fn title_or_name(&self) -> String {
        let name = || self.0.scene().path().file_stem().unwrap_or_default().display().to_string();
        self.title().map_or_else(name, str::to_owned)
    }

    /// The scene's `seed`.
    pub fn seed(&self) -> u64 {
        self.0.blueprint.seed
    }

    /// How long the scene says that it runs `for`.
    pub fn duration(&self) -> Duration {
        Duration::from_millis(self.0.blueprint.duration as u64)
    }

    /// Reads a moment as a timeline would: `18:00`, `tuesday 09:00` or `day 2 09:00`.
    ///
    /// # Errors
    ///
    /// If the text is none of those.
    pub fn moment(&self, text: &str) -> Result<Moment, Diagnostic> {
        let hint = "write `18:00`, `tuesday 09:00` or `day 2 09:00`";
        let time = scene::parse_moment(text, self.0.blueprint.start);
        time.map(Moment)
            .ok_or_else(|| refusal(format!("`{text}` is not a moment of this scene"), hint))
    }

    /// Starts a run. The same seed always gives the same chronicle.
    pub fn start(&self, seed: u64) -> Simulation {
        Simulation::from_start(Run::start(&self.0, seed))
    }
}

impl fmt::Debug for Project {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Project").field("title", &self.title()).finish_non_exhaustive()
    }
}

/// Errors and warnings, in the order of their files and lines. It displays them all.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(transparent))]
pub struct Diagnostics {
    list: Vec<Diagnostic>,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) files: usize,
}

impl Diagnostics {
    /// Whether any is an error, and not only a warning.
    pub fn has_errors(&self) -> bool {
        self.list.iter().any(|diagnostic| diagnostic.severity() == Severity::Error)
    }
}

impl From<Vec<Diagnostic>> for Diagnostics {
    fn from(list: Vec<Diagnostic>) -> Self {
        Self { list, files: 0 }
    }
}

impl std::ops::Deref for Diagnostics {
    type Target = [Diagnostic];

    fn deref(&self) -> &[Diagnostic] {
        &self.list
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.list.iter().try_for_each(|diagnostic| writeln!(f, "{diagnostic}\n"))
    }
}

impl std::error::Error for Diagnostics {}
