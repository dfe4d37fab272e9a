//! What a play leaves behind. It is all names and words, so that no edit to the files can spoil it.

use super::Command;
use crate::base::Time;
use crate::marking::Marks;
use crate::project::Loaded;
use crate::save;
use crate::story::Languages;

#[derive(Clone)]
pub struct Journal {
    pub languages: Languages,
    pub commands: Vec<LoggedCommand>,
    pub marks: Marks,
    pub sitting: save::Sitting,
}

/// A command, and exactly where in the run it came.
#[derive(Clone)]
pub struct LoggedCommand {
    pub time: Time,
    pub steps: u64,
    pub happenings_before: u64,
    pub command: Command,
}

impl Journal {
    pub(super) fn new(languages: Languages) -> Self {
        Self {
            languages,
            commands: Vec::new(),
            marks: Marks::default(),
            sitting: Default::default(),
        }
    }

    /// Notes that the play has been under these files.
    pub fn note_files(&mut self, loaded: &Loaded) {
        let checksum = loaded.checksum().to_owned();
        self.sitting.files.extend((!self.sitting.files.contains(&checksum)).then_some(checksum));
    }

    pub(super) fn capture(mut self, loaded: &Loaded) -> (save::Journal, save::Lesson) {
        self.note_files(loaded);
        let Journal { languages, commands, marks, sitting } = self;
        let mut journal = save::Journal {
            languages: save::Languages { language: languages.main, gloss: languages.gloss },
            commands: commands.into_iter().map(capture_command).collect(),
            conduct: Vec::new(),
            phrases: Vec::new(),
        };
        let mut lesson = save::Lesson { speech: languages.speech, sitting, ..Default::default() };
        marks.capture_into(&mut journal, &mut lesson);
        (journal, lesson)
    }

    pub(super) fn restore(saved: save::Journal, lesson: save::Lesson) -> Self {
        let save::Journal {
            languages: save::Languages { language, gloss },
            commands,
            conduct,
            phrases,
        } = saved;
        Journal {
            languages: Languages {
                main: language,
                gloss,
                speech: lesson.speech.clone(),
                acquaintances: None,
            },
            commands: commands.into_iter().map(restore_command).collect(),
            sitting: lesson.sitting.clone(),
            marks: Marks::restore(conduct, phrases, lesson),
        }
    }
}

pub fn capture_command(logged: LoggedCommand) -> save::Command {
    let LoggedCommand { time, steps, happenings_before, command } = logged;
    let (verb, text) = match command {
        Command::Change(line) => ("change", line),
        Command::Switch { layer, is_on } => (if is_on { "on" } else { "off" }, layer),
        Command::Play(agent) => ("play", agent),
        Command::Deed(line) => ("deed", line),
        Command::Release => ("release", String::new()),
        Command::Choose(choice) => ("choose", choice),
    };
    save::Command {
        time: time.0,
        steps,
        happenings: happenings_before,
        verb: verb.to_owned(),
        text,
    }
}

pub fn restore_command(saved: save::Command) -> LoggedCommand {
    let save::Command { time, steps, happenings, verb, text } = saved;
    let command = match &*verb {
        "play" => Command::Play(text),
        "deed" => Command::Deed(text),
        "release" => Command::Release,
        "choose" => Command::Choose(text),
        "on" | "off" => Command::Switch { layer: text, is_on: verb == "on" },
        _ => Command::Change(text),
    };
    LoggedCommand { time: Time(time), steps, happenings_before: happenings, command }
}
