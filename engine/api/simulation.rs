//! A run.

use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;

use super::history::{History, Input};
use super::{Counts, Diagnostic, Happening, Moment, Project};
use crate::logic::{Bindings, Evaluator};
use crate::model::{Type, Value, compile_question, compile_scene_change};
use crate::narrate::Narrator;
use crate::sim::{Cue, Record, Snapshot, Town};

/// One run of a [`Project`]. How it is stepped makes no difference to what happens.
pub struct Simulation {
    pub(super) project: Project,
    pub(super) town: Town,
    /// What has happened and has not been handed out.
    pub(super) untold: VecDeque<Record>,
    /// The same from before a reload or a save, which had to be put into words then.
    pub(super) worded: VecDeque<Happening>,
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
            earlier.or_else(|| Some(Happening::new(&self.next_record(end)?, &self.town.scenario)))
        })
    }

    pub(super) fn next_record(&mut self, end: Moment) -> Option<Record> {
        while self.untold.is_empty() && self.town.step(end.0) {
            self.untold.extend(self.town.records.drain(..));
        }
        self.untold.pop_front()
    }

    /// Runs on to `end` without putting anything into words, which is faster.
    pub fn skip_to(&mut self, end: Moment) {
        self.untold.clear();
        self.worded.clear();
        while self.town.step(end.0) {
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
            ty => Answer::Name(Narrator::new(&self.town.scenario).value(value, ty, Narrator::id)),
        })
    }

    /// Takes a layer out of everyone's decisions from now on, or puts it back. The chronicle logs it.
    ///
    /// # Errors
    ///
    /// If there is no such layer.
    pub fn switch_layer(&mut self, name: &str, is_on: bool) -> Result<(), Diagnostic> {
        let layer = self.town.model.layers[self.layer_index(name)?].attribute;
        self.history.log(&self.town, Input::Switch(layer, is_on));
        self.town.switch(layer, is_on, None);
        self.untold.extend(self.town.records.drain(..));
        Ok(())
    }

    /// Does now what a line of the scene's timeline could do: an effect such as `phone.works
    /// becomes no`, a goal or an action for an agent, a mishap or an occasion. The chronicle logs it.
    ///
    /// # Errors
    ///
    /// If the line has one, or cannot take effect. Nothing has changed then.
    pub fn command(&mut self, line: &str) -> Result<(), Diagnostic> {
        let Town { model, scenario, now, .. } = &self.town;
        let change = super::compile_line(line, |span, problems| {
            compile_scene_change(model, &*scenario.roster, line, span, problems)
        })?;
        let cue = Arc::new(Cue {
            time: *now,
            moment: String::new(),
            change,
            text: line.to_owned(),
            says: None,
            span: None,
        });
        self.give(&cue)
    }

    pub(super) fn give(&mut self, cue: &Arc<Cue>) -> Result<(), Diagnostic> {
        let message = format!("at {}, `{}` cannot take effect", self.town.now, cue.text);
        self.town.command(cue).map_err(|fault| super::refusal(message, fault.why))?;
        self.history.log(&self.town, Input::Command(cue.clone()));
        self.untold.extend(self.town.records.drain(..));
        Ok(())
    }

    pub(crate) fn layer_index(&self, name: &str) -> Result<usize, Diagnostic> {
        let known = || self.town.model.layer_names();
        known()
            .position(|own| own == name)
            .ok_or_else(|| super::unknown("layer", name, known(), "declare it in the KB"))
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
