//! What a play leaves behind. It is all names and words, so that no edit to the files can spoil it.

use super::Command;
use crate::base::Time;
use crate::marking::{Conduct, Mark, Marks, PhraseMet};
use crate::save;
use crate::story::{Languages, Moment, Phrase};

#[derive(Clone)]
pub struct Journal {
    pub languages: Languages,
    pub commands: Vec<LoggedCommand>,
    pub marks: Marks,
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
        Self { languages, commands: Vec::new(), marks: Marks::default() }
    }

    pub(super) fn capture(&self) -> save::Journal {
        let Journal { languages, commands, marks: Marks { conduct, phrases } } = self.clone();
        let phrase = |PhraseMet { phrase, is_spoken }| save::Phrase {
            words: capture_phrase(phrase),
            is_spoken,
        };
        save::Journal {
            languages: save::Languages { language: languages.main, gloss: languages.gloss },
            commands: commands.into_iter().map(capture_command).collect(),
            conduct: conduct.into_iter().map(capture_mark).collect(),
            phrases: phrases.into_iter().map(phrase).collect(),
        }
    }

    pub(super) fn restore(saved: save::Journal) -> Self {
        let save::Journal { languages, commands, conduct, phrases } = saved;
        let phrase = |save::Phrase { words, is_spoken }| PhraseMet {
            phrase: restore_phrase(words),
            is_spoken,
        };
        Journal {
            languages: Languages { main: languages.language, gloss: languages.gloss },
            commands: commands.into_iter().map(restore_command).collect(),
            marks: Marks {
                conduct: conduct.into_iter().map(restore_mark).collect(),
                phrases: phrases.into_iter().map(phrase).collect(),
            },
        }
    }
}

fn capture_command(logged: LoggedCommand) -> save::Command {
    let LoggedCommand { time, steps, happenings_before, command } = logged;
    let (verb, text) = match command {
        Command::Change(line) => ("change", line),
        Command::Switch { layer, is_on } => (if is_on { "on" } else { "off" }, layer),
        Command::Play(agent) => ("play", agent),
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

fn restore_command(saved: save::Command) -> LoggedCommand {
    let save::Command { time, steps, happenings, verb, text } = saved;
    let command = match &*verb {
        "play" => Command::Play(text),
        "choose" => Command::Choose(text),
        "on" | "off" => Command::Switch { layer: text, is_on: verb == "on" },
        _ => Command::Change(text),
    };
    LoggedCommand { time: Time(time), steps, happenings_before: happenings, command }
}

fn capture_mark(mark: Mark) -> save::Conduct {
    let Conduct { time, norm, is_kept, breach, explanation, source, offended } = mark.conduct;
    save::Conduct {
        id: mark.breach_id.unwrap_or(0),
        time: time.millis(),
        norm,
        is_kept,
        breach: breach.map(capture_phrase),
        explanation: explanation.map(capture_phrase),
        source,
        offended,
    }
}

fn restore_mark(saved: save::Conduct) -> Mark {
    let save::Conduct { id, time, norm, is_kept, breach, explanation, source, offended } = saved;
    let conduct = Conduct {
        time: Moment::from_millis(time),
        norm,
        is_kept,
        breach: breach.map(restore_phrase),
        explanation: explanation.map(restore_phrase),
        source,
        offended,
    };
    Mark { breach_id: (id != 0).then_some(id), conduct }
}

fn capture_phrase(Phrase { text, gloss }: Phrase) -> save::Words {
    (text, gloss)
}

fn restore_phrase((text, gloss): save::Words) -> Phrase {
    Phrase { text, gloss }
}
