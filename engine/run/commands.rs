//! All that can be done to a run from outside. Each input is logged, and replays exactly.

use std::sync::Arc;

use super::{LoggedCommand, Run, compile_line, refusal, unknown};
use crate::base::{Diagnostic, Time};
use crate::model::{AttributeId, compile_scene_change};
use crate::project::Loaded;
use crate::sim::{Cue, Town};

/// Something for `Simulation::command`. Text converts to a [`Command::Change`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Command {
    /// What a line of the scene's timeline could do: an effect such as `phone.works becomes no`, a
    /// goal or an action for an agent, a mishap or an occasion.
    Change(String),
    /// Takes a layer out of everyone's decisions, or puts it back.
    Switch {
        /// Its name.
        layer: String,
        /// Whether people heed it from now on.
        is_on: bool,
    },
    /// Makes this agent the player for the rest of the run: see `Simulation::play_until`.
    Play(String),
    /// Has the player make a choice: the `id` of a [`Choice`](crate::play::Choice), or one with a kind or
    /// `_` for some of its things. `go` may name any place that can be reached.
    Choose(String),
}

impl From<&str> for Command {
    fn from(line: &str) -> Self {
        Command::Change(line.to_owned())
    }
}

impl From<&String> for Command {
    fn from(line: &String) -> Self {
        line.as_str().into()
    }
}

impl From<String> for Command {
    fn from(line: String) -> Self {
        Command::Change(line)
    }
}

/// Its ids are those of the files in force when it was given, as they are again in a replay.
#[derive(Clone)]
pub enum Input {
    Switch(AttributeId, bool),
    Change(String),
    Reload(Arc<Loaded>),
    Play(String),
    Choose(String),
}

/// An input, and exactly where in the run it came.
#[derive(Clone)]
pub struct LoggedInput {
    pub time: Time,
    /// How many steps the town had taken.
    pub steps: u64,
    pub input: Input,
}

impl Run {
    /// After an error, nothing has changed.
    pub fn command(&mut self, command: Command) -> Result<(), Diagnostic> {
        match command {
            Command::Change(line) => self.change(&line),
            Command::Switch { layer, is_on } => self.switch_layer(&layer, is_on),
            Command::Play(agent) => self.play(&agent),
            Command::Choose(choice) => self.choose(&choice),
        }
    }

    /// Gives an input again. It was logged only once it had succeeded, so it succeeds again.
    pub fn repeat(&mut self, input: &Input) {
        match input {
            Input::Switch(layer, is_on) => {
                _ = self.switch_layer(&self.town.model[*layer].name.clone(), *is_on)
            }
            Input::Change(line) => _ = self.change(line),
            Input::Reload(loaded) => _ = self.reload(loaded),
            Input::Play(agent) => _ = self.play(agent),
            Input::Choose(choice) => _ = self.choose(choice),
        }
    }

    pub fn switch_layer(&mut self, name: &str, is_on: bool) -> Result<(), Diagnostic> {
        let layer = self.town.model.layers[self.layer_index(name)?].attribute;
        let command = Command::Switch { layer: name.to_owned(), is_on };
        self.log_command(Input::Switch(layer, is_on), command, self.happening_count());
        self.town.switch(layer, is_on, None);
        self.collect();
        Ok(())
    }

    fn change(&mut self, line: &str) -> Result<(), Diagnostic> {
        let Town { model, scenario, now, .. } = &self.town;
        let change = compile_line(line, |span, problems| {
            compile_scene_change(model, &*scenario.roster, line, span, problems)
        })?;
        let (moment, text, says) = (String::new(), line.to_owned(), Default::default());
        self.give(&Arc::new(Cue { time: *now, moment, change, text, says, span: None }))
    }

    pub fn give(&mut self, cue: &Arc<Cue>) -> Result<(), Diagnostic> {
        let message = format!("at {}, `{}` cannot take effect", self.town.now, cue.text);
        let happenings_before = self.happening_count();
        self.town.command(cue).map_err(|fault| refusal(message, fault.why))?;
        let command = Command::Change(cue.text.clone());
        self.log_command(Input::Change(cue.text.clone()), command, happenings_before);
        self.collect();
        Ok(())
    }

    pub(super) fn log_input(&mut self, input: Input) {
        self.inputs.push(LoggedInput { time: self.town.now, steps: self.town.steps, input });
    }

    /// Logs it as an input and, in a play, in the journal too.
    pub(super) fn log_command(&mut self, input: Input, command: Command, happenings_before: u64) {
        self.log_input(input);
        self.lineage.is_disturbed = true;
        if let Some(journal) = &mut self.journal {
            let (time, steps) = (self.town.now, self.town.steps);
            journal.commands.push(LoggedCommand { time, steps, happenings_before, command });
        }
    }

    pub fn layer_index(&self, name: &str) -> Result<usize, Diagnostic> {
        let known = || self.town.model.layer_names();
        known()
            .position(|layer| layer == name)
            .ok_or_else(|| unknown("layer", name, known(), "declare it in the KB"))
    }
}
