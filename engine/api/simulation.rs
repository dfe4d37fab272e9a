//! A run.

use std::fmt;

use super::{Answer, Command, Counts, Diagnostic, Happening, Moment, Project, Row, ThingId};
use crate::inspect;
use crate::replay::Checkpoints;
use crate::run::Run;

/// One run of a [`Project`]. How it is stepped makes no difference to what happens.
pub struct Simulation {
    pub(super) run: Run,
    pub(super) checkpoints: Checkpoints,
    /// The run's files, in their public form. A reload changes both.
    pub(super) project: Project,
    /// The layouts that have been asked for.
    pub(super) floors: std::sync::Mutex<crate::stage::Floors>,
}

impl Simulation {
    pub(crate) fn new(run: Run, checkpoints: Checkpoints) -> Self {
        Self { project: Project(run.loaded.clone()), run, checkpoints, floors: Default::default() }
    }

    /// `run` has just started.
    pub(super) fn from_start(run: Run) -> Self {
        let checkpoints = Checkpoints::from_start(&run);
        Self::new(run, checkpoints)
    }

    /// `run` has come from its scene's start, by the inputs that it has logged.
    pub(super) fn from_start_of(run: Run) -> Self {
        let checkpoints = Checkpoints::from_start(&Run::start(&run.loaded, run.town.scenario.seed));
        Self::new(run, checkpoints)
    }

    /// The time that the run has reached.
    pub fn now(&self) -> Moment {
        Moment(self.run.town.now)
    }

    pub(crate) fn scene_start(&self) -> Moment {
        Moment(self.run.town.scenario.start)
    }

    /// When the scene says that it ends.
    pub(crate) fn scene_end(&self) -> Moment {
        Moment(self.run.scene_end())
    }

    /// The seed that it was started with.
    pub fn seed(&self) -> u64 {
        self.run.town.scenario.seed
    }

    /// Runs on, and gives what happens before `end` as it happens. When the iterator is spent,
    /// the clock stands at `end`. If it is dropped sooner, the next call picks up from there.
    pub fn run_until(&mut self, end: Moment) -> impl Iterator<Item = Happening> {
        std::iter::from_fn(move || self.run.next_happening(end.0))
    }

    /// Runs on to `end` without putting anything into words, which is faster.
    pub fn skip_to(&mut self, end: Moment) {
        self.run.skip_until(end.0, |_| false);
    }

    /// While `is_interrupted` says yes, running on stops short, between two steps.
    #[cfg(feature = "cli")]
    pub(crate) fn stop_when(&mut self, is_interrupted: fn() -> bool) {
        self.run.is_interrupted = is_interrupted;
    }

    /// Carries out a command now. The chronicle logs it.
    ///
    /// # Errors
    ///
    /// If it has one, or cannot take effect. Nothing has changed then.
    pub fn command(&mut self, command: impl Into<Command>) -> Result<(), Diagnostic> {
        self.give(|run| run.command(command.into()))
    }

    /// As a [`Command::Change`], and gives the id of each thing that the line has made, as
    /// `creates Person with home = inn` does.
    ///
    /// # Errors
    ///
    /// As for [`Self::command`].
    pub fn change(&mut self, line: &str) -> Result<Vec<ThingId>, Diagnostic> {
        let made = self.give(|run| run.change(line))?;
        Ok(made.into_iter().map(|thing| ThingId::new(self.run.narrator().id(thing))).collect())
    }

    pub(crate) fn switch_layer(&mut self, name: &str, is_on: bool) -> Result<(), Diagnostic> {
        self.run.switch_layer(name, is_on)
    }

    /// Works out an expression of the KB language against the truth, such as `mina.money` or
    /// `count p: Person where p at bakery` or `mina believes bread.holder is bakery`.
    ///
    /// # Errors
    ///
    /// If the expression has one.
    pub fn ask(&self, expression: &str) -> Result<Answer, Diagnostic> {
        inspect::answer(&self.run, expression)
    }

    /// Finds all the things that fit `p: Person where p.money < 5`, and works out some expressions
    /// for each, such as `p.place`. The `where` may be left out.
    ///
    /// # Errors
    ///
    /// If the selection or a column has one.
    pub fn select(&self, things: &str, columns: &[&str]) -> Result<Vec<Row>, Diagnostic> {
        inspect::select(&self.run, things, columns)
    }

    /// What has gone wrong since this was last called: a script that failed, an effect that could
    /// not take place, or a loop in which no time passes.
    pub fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        self.run.take_diagnostics()
    }

    /// Whether the clock has stopped for good. A diagnostic says why.
    pub fn is_halted(&self) -> bool {
        self.run.is_halted()
    }

    /// What is wrong with the engine's own state, for its tests. It is no part of the API.
    #[doc(hidden)]
    pub fn broken_invariants(&self) -> Vec<String> {
        self.run.town.audit()
    }

    /// How many calls of a hook Rhai has made itself, for the engine's tests. It is no part of the API.
    #[doc(hidden)]
    pub fn slow_script_calls(&self) -> u64 {
        self.run.town.slow_script_calls()
    }

    /// How much work the run has taken so far.
    pub fn counts(&self) -> Counts {
        self.run.town.counts()
    }
}

impl fmt::Debug for Simulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Simulation").field("now", &self.now()).finish_non_exhaustive()
    }
}
