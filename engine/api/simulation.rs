//! A run.

use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;

use super::history::History;
use super::playing::Journal;
use super::{Counts, Diagnostic, Happening, Moment, Project, Telling};
use crate::logic::{Bindings, Evaluator};
use crate::model::{Type, Value, compile_question};
use crate::narrate::Narrator;
use crate::sim::{Record, Snapshot, Town};

/// One run of a [`Project`]. How it is stepped makes no difference to what happens.
pub struct Simulation {
    pub(super) project: Project,
    pub(super) town: Town,
    /// What has happened and has not been handed out.
    pub(super) untold: VecDeque<Record>,
    /// The same from before a reload or a save, which had to be put into words then.
    pub(super) worded: VecDeque<Happening>,
    pub(super) telling: Telling,
    /// Kept from when someone begins to play.
    pub(super) journal: Option<Journal>,
    pub(super) history: History,
    pub(super) diagnostics: Vec<Diagnostic>,
}

/// The value of an expression.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Answer {
    /// Durations are in seconds, distances in metres, and times of day in seconds after midnight.
    Number(f64),
    /// `yes` or `no`.
    Truth(bool),
    /// A thing, or one of the words of a choice.
    Name(String),
    /// No thing, or what cannot be worked out.
    Nothing,
}

impl Simulation {
    /// `origin` is the save that it begins with.
    pub(super) fn new(project: Project, mut town: Town, origin: Option<Arc<Snapshot>>) -> Self {
        Self {
            history: History::new(project.clone(), &town, origin),
            untold: town.records.drain(..).collect(),
            worded: VecDeque::new(),
            diagnostics: Vec::new(),
            telling: Telling::usual(&project),
            journal: None,
            town,
            project,
        }
    }

    /// The time that the run has reached.
    pub fn now(&self) -> Moment {
        Moment(self.town.now)
    }

    /// Runs on, and gives what happens before `end` as it happens. When the iterator is spent,
    /// the clock stands at `end`. If it is dropped sooner, the next call picks up from there.
    pub fn run_until(&mut self, end: Moment) -> impl Iterator<Item = Happening> {
        std::iter::from_fn(move || {
            let earlier = self.worded.pop_front();
            earlier.or_else(|| self.next_record(end).map(|record| self.word(&record)))
        })
    }

    pub(super) fn next_record(&mut self, end: Moment) -> Option<Record> {
        while self.untold.is_empty() && self.town.step(end.0) {
            self.collect();
        }
        self.untold.pop_front()
    }

    /// Takes what has happened from the town.
    pub(super) fn collect(&mut self) {
        self.keep_journal();
        self.untold.extend(self.town.records.drain(..));
    }

    /// Runs on to `end` without putting anything into words, which is faster.
    pub fn skip_to(&mut self, end: Moment) {
        self.untold.clear();
        self.worded.clear();
        while self.town.step(end.0) {
            self.keep_journal();
            self.town.records.clear();
        }
    }

    /// Works out an expression of the KB language against the truth, such as `mina.money` or
    /// `count p: Person where p at bakery` or `mina believes bread.holder is bakery`.
    ///
    /// # Errors
    ///
    /// If the expression has one.
    pub fn ask(&self, expression: &str) -> Result<Answer, Diagnostic> {
        let expr = super::compile_line(expression, |span, problems| {
            compile_question(
                &self.town.model,
                &*self.town.scenario.roster,
                expression,
                span,
                problems,
            )
        })?;
        let value = self.town.with_truth(|truth| {
            Evaluator { reads_all_layers: true, ..truth }.value(&expr, &mut Bindings::new())
        });
        Ok(match expr.ty {
            Type::Truth => Answer::Truth(value == Value::YES),
            _ if value == Value::NOTHING => Answer::Nothing,
            ty if ty.is_quantity() => Answer::Number(crate::base::Number(value.0).to_f64()),
            ty => Answer::Name(Narrator::new(&self.town.scenario).literal().value(
                value,
                ty,
                Narrator::id,
            )),
        })
    }

    /// What has gone wrong since this was last called: a script that failed, an effect that could
    /// not take place, or a loop in which no time passes.
    pub fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        let problems = self.town.take_problems();
        self.diagnostics
            .extend(problems.iter().map(|problem| problem.resolve(&self.project.0.sources)));
        std::mem::take(&mut self.diagnostics)
    }

    /// Whether the clock has stopped for good. A diagnostic says why.
    pub fn is_halted(&self) -> bool {
        self.town.halted
    }

    /// What is wrong with the engine's own state, for its tests. It is no part of the API.
    #[doc(hidden)]
    pub fn broken_invariants(&self) -> Vec<String> {
        self.town.audit()
    }

    /// How many calls of a hook Rhai has made itself, for the engine's tests. It is no part of the API.
    #[doc(hidden)]
    pub fn slow_script_calls(&self) -> u64 {
        self.town.slow_script_calls()
    }

    /// How much work the run has taken so far.
    pub fn counts(&self) -> Counts {
        self.town.counts()
    }
}

impl fmt::Debug for Simulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Simulation").field("now", &self.now()).finish_non_exhaustive()
    }
}
