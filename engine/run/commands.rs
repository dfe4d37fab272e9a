//! All that can be done to a run from outside. Each input is logged, and replays exactly.

use std::sync::Arc;

use super::{LiveNames, LoggedCommand, Run, compile_line, refusal, unknown};
use crate::base::{Diagnostic, Time, composed};
use crate::model::{AttributeId, EntityId, SceneChange, compile_command};
use crate::project::Loaded;
use crate::sim::hosting::HostInput;
use crate::sim::{Cue, DeedFault, take_deed};

/// Something for `Simulation::command`. Text converts to a [`Command::Change`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Command {
    /// What a line of the scene's timeline could do: an effect such as `phone.works becomes no`, a
    /// goal or an action for an agent, a belief such as `ann believes key at shed`, a mishap or an occasion.
    Change(String),
    /// An action that has just been taken in the host's own world, such as `steal(hero, ring)`. It takes
    /// no time and nobody's consent, and is witnessed, judged and remembered like any other.
    Deed(String),
    /// Takes a layer out of everyone's decisions, or puts it back.
    Switch {
        /// Its name.
        layer: String,
        /// Whether people heed it from now on.
        is_on: bool,
    },
    /// Makes this agent the player: see `Simulation::play_until`.
    Play(String),
    /// Lets the player's agent think for itself again. Its debrief goes with it, so take that first.
    Release,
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
    Release,
    Deed(String),
    Host(HostInput),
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
            Command::Change(line) => self.change(&line).map(drop),
            Command::Deed(line) => self.deed(&line),
            Command::Release => self.release(),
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
            Input::Deed(line) => _ = self.deed(line),
            Input::Release => _ = self.release(),
            Input::Host(input) => self.take_from_host(input.clone()),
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

    fn cue(&self, line: &str) -> Result<Arc<Cue>, Diagnostic> {
        let change = compile_line(line, |span, problems| {
            compile_command(&self.town.model, &LiveNames(&self.town), line, span, problems)
        })?;
        let (moment, text, says) = (String::new(), line.to_owned(), Default::default());
        Ok(Arc::new(Cue { time: self.town.now, moment, change, text, says, span: None }))
    }

    /// Gives what it has made.
    pub fn change(&mut self, line: &str) -> Result<Vec<EntityId>, Diagnostic> {
        self.give(&self.cue(line)?)
    }

    pub fn give(&mut self, cue: &Arc<Cue>) -> Result<Vec<EntityId>, Diagnostic> {
        let message = format!("at {}, `{}` cannot take effect", self.town.now, cue.text);
        let happenings_before = self.happening_count();
        let created = self.town.command(cue).map_err(|fault| refusal(message, fault.why))?;
        let command = Command::Change(cue.text.clone());
        self.log_command(Input::Change(cue.text.clone()), command, happenings_before);
        self.collect();
        Ok(created)
    }

    fn deed(&mut self, line: &str) -> Result<(), Diagnostic> {
        let name = composed(line.split('(').next().unwrap_or_default().trim());
        let tasks = &self.town.model.names.tasks;
        if line.contains('(') && tasks.get(&name).is_none() {
            return Err(unknown("action", &name, tasks.names(), "use its name in the KB"));
        }
        let (cue, happenings_before) = (self.cue(line)?, self.happening_count());
        let hint = match cue.change {
            SceneChange::Act(action, _) if self.town.model[action].conversation.is_some() => {
                Some("a conversation takes its turns; begin it with `choose` or `change`")
            }
            SceneChange::Act(..) => None,
            _ => Some("name an action with its things; anything else is a `change`"),
        };
        hint.map_or(Ok(()), |hint| Err(refusal(format!("`{line}` is not a deed"), hint)))?;
        take_deed(&mut self.town, &cue).map_err(|fault| {
            let narrator = crate::narrate::Narrator::new(&self.town.scenario);
            let hint = match fault {
                DeedFault::Unfit => {
                    "one of its things is gone, or cannot take that part".to_owned()
                }
                DeedFault::Unmet(reason) => {
                    narrator.because(&reason).unwrap_or("the action's needs do not hold".to_owned())
                }
                DeedFault::IsNotAt(target) => {
                    format!(
                        "it ends at `{}`, so place whoever does it there first",
                        narrator.id(target)
                    )
                }
                DeedFault::Effect(fault) => fault.why.to_owned(),
            };
            refusal(format!("at {}, `{line}` cannot be done", self.town.now), &hint)
        })?;
        let (input, command) = (Input::Deed(line.to_owned()), Command::Deed(line.to_owned()));
        self.log_command(input, command, happenings_before);
        self.collect();
        Ok(())
    }

    pub(super) fn log_input(&mut self, input: Input) {
        self.inputs.push(LoggedInput { time: self.town.now, steps: self.town.steps, input });
    }

    /// Logs it as an input and, in a play, in the journal too. That is for playing it again from
    /// the start, which cannot be done once a host has moved bodies.
    pub(super) fn log_command(&mut self, input: Input, command: Command, happenings_before: u64) {
        self.log_input(input);
        self.lineage.is_disturbed = true;
        if let Some(journal) = self.journal.as_mut().filter(|_| !self.town.world.has_had_host()) {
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
