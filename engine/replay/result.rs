//! A result file: all that it takes to play a lesson again as a learner did.

use serde::{Deserialize, Serialize};

use crate::run::{LoggedCommand, Run, capture_command, restore_command};
use crate::save;

/// Its JSON is a format of its own, which may only gain fields.
#[derive(Clone, Serialize, Deserialize)]
pub struct PlayResult {
    pub folkways_result: u32,
    pub learner: Option<String>,
    /// The scene's title.
    pub lesson: Option<String>,
    /// The name of the scene's file, with no folder.
    pub scene: String,
    /// A checksum of each version of the files that it was played under.
    pub files: Vec<String>,
    /// As text, since JavaScript would round it.
    pub seed: String,
    pub population: Option<u32>,
    pub style: Option<String>,
    pub retries: u32,
    /// For people to read. Marking works it out again.
    pub score: Option<u32>,
    /// When the play stopped.
    pub end: i64,
    /// Each as its time, the counts of steps and happenings before it, its verb and its text.
    pub commands: Vec<(i64, u64, u64, String, String)>,
}

impl PlayResult {
    pub const FORMAT: u32 = 1;

    pub fn of(run: &Run) -> Option<Self> {
        let mut journal = run.journal.clone().filter(|_| !run.town.world.has_had_host())?;
        journal.note_files(&run.loaded);
        let save::Sitting { learner, style, retries, files } = journal.sitting;
        let commands = journal.commands.into_iter().map(capture_command);
        let scene = run.loaded.scene().path().file_name().unwrap_or_default();
        Some(Self {
            folkways_result: Self::FORMAT,
            learner,
            lesson: run.loaded.blueprint.title.clone(),
            scene: scene.to_string_lossy().into_owned(),
            files,
            seed: run.town.scenario.seed.to_string(),
            population: run.loaded.blueprint.population,
            style,
            retries,
            score: run.debrief()?.score,
            end: run.town.now.0,
            commands: commands.map(Self::command).collect(),
        })
    }

    pub fn command(saved: save::Command) -> (i64, u64, u64, String, String) {
        (saved.time, saved.steps, saved.happenings, saved.verb, saved.text)
    }

    pub fn logged_commands(&self) -> Vec<LoggedCommand> {
        let logged = |(time, steps, happenings, verb, text)| {
            restore_command(save::Command { time, steps, happenings, verb, text })
        };
        self.commands.iter().cloned().map(logged).collect()
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default() + "\n"
    }
}
