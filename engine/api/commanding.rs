//! All that can be done to a run from outside. Each command is logged, and replays exactly.

use std::sync::Arc;

use super::history::Input;
use super::{Diagnostic, Simulation};
use crate::model::compile_scene_change;
use crate::sim::{Cue, Town};

/// Something for [`Simulation::command`]. Text converts to a [`Command::Change`].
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
    /// Makes this agent the player for the rest of the run: see [`Simulation::play_until`].
    Play(String),
    /// Has the player make a choice: the `id` of a [`Choice`](super::Choice), or one with a kind or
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

impl Simulation {
    /// Carries out a command now. The chronicle logs it.
    ///
    /// # Errors
    ///
    /// If it has one, or cannot take effect. Nothing has changed then.
    pub fn command(&mut self, command: impl Into<Command>) -> Result<(), Diagnostic> {
        match command.into() {
            Command::Change(line) => self.change(&line),
            Command::Switch { layer, is_on } => self.switch_layer(&layer, is_on),
            Command::Play(agent) => self.play(&agent),
            Command::Choose(choice) => self.choose(&choice),
        }
    }

    pub(crate) fn switch_layer(&mut self, name: &str, is_on: bool) -> Result<(), Diagnostic> {
        let layer = self.town.model.layers[self.layer_index(name)?].attribute;
        self.log(
            Input::Switch(layer, is_on),
            &Command::Switch { layer: name.to_owned(), is_on },
            self.town.last_id,
        );
        self.town.switch(layer, is_on, None);
        self.collect();
        Ok(())
    }

    fn change(&mut self, line: &str) -> Result<(), Diagnostic> {
        let Town { model, scenario, now, .. } = &self.town;
        let change = super::compile_line(line, |span, problems| {
            compile_scene_change(model, &*scenario.roster, line, span, problems)
        })?;
        let (moment, text, says) = (String::new(), line.to_owned(), Default::default());
        self.give(&Arc::new(Cue { time: *now, moment, change, text, says, span: None }))
    }

    pub(super) fn give(&mut self, cue: &Arc<Cue>) -> Result<(), Diagnostic> {
        let (message, before) =
            (format!("at {}, `{}` cannot take effect", self.town.now, cue.text), self.town.last_id);
        self.town.command(cue).map_err(|fault| super::refusal(message, fault.why))?;
        self.log(Input::Command(cue.clone()), &Command::Change(cue.text.clone()), before);
        self.collect();
        Ok(())
    }

    /// `before` is the last happening before it.
    pub(super) fn log(&mut self, input: Input, command: &Command, before: u64) {
        self.history.log(&self.town, input);
        self.journal.iter_mut().for_each(|journal| journal.log(&self.town, command, before));
    }

    pub(crate) fn layer_index(&self, name: &str) -> Result<usize, Diagnostic> {
        let known = || self.town.model.layer_names();
        known()
            .position(|layer| layer == name)
            .ok_or_else(|| super::unknown("layer", name, known(), "declare it in the KB"))
    }
}
