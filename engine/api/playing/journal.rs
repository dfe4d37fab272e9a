//! What a play leaves behind. It is all names and words, so that no edit to the files can spoil it.

use crate::api::{Command, Simulation, Telling};
use crate::base::{ENGLISH, Time, choose_language};
use crate::logic::Bindings;
use crate::model::{NormId, Value};
use crate::narrate::finished;
use crate::save;
use crate::sim::{Notice, Record, RecordKind, Town};

/// Words and their gloss.
pub type Words = (String, Option<String>);

#[derive(Clone)]
pub struct Journal {
    pub telling: Telling,
    pub moves: Vec<Move>,
    pub conduct: Vec<Deed>,
    pub phrases: Vec<Met>,
}

/// A command, and exactly where in the run it came.
#[derive(Clone)]
pub struct Move {
    pub time: Time,
    pub steps: u64,
    pub happenings: u64,
    verb: String,
    text: String,
}

#[derive(Clone)]
pub struct Deed {
    id: u64,
    pub time: Time,
    pub norm: String,
    pub is_kept: bool,
    pub breach: Option<Words>,
    pub explanation: Option<Words>,
    pub source: Option<String>,
    pub offended: Vec<String>,
}

#[derive(Clone)]
pub struct Met {
    pub words: Words,
    pub is_spoken: bool,
}

impl Move {
    pub fn command(&self) -> Command {
        let text = self.text.clone();
        match &*self.verb {
            "play" => Command::Play(text),
            "choose" => Command::Choose(text),
            "on" | "off" => Command::Switch { layer: text, is_on: self.verb == "on" },
            _ => Command::Change(text),
        }
    }
}

impl Journal {
    pub fn new(telling: Telling) -> Self {
        Self { telling, moves: Vec::new(), conduct: Vec::new(), phrases: Vec::new() }
    }

    pub fn log(&mut self, town: &Town, command: &Command, happenings: u64) {
        let (verb, text) = match command {
            Command::Change(line) => ("change", line),
            Command::Switch { layer, is_on } => (if *is_on { "on" } else { "off" }, layer),
            Command::Play(agent) => ("play", agent),
            Command::Choose(choice) => ("choose", choice),
        };
        self.moves.push(Move {
            time: town.now,
            steps: town.steps,
            happenings,
            verb: verb.to_owned(),
            text: text.clone(),
        });
    }
}

impl Journal {
    pub fn capture(&self) -> save::Journal {
        let Journal { telling: Telling { language, gloss }, moves, conduct, phrases } =
            self.clone();
        let command = |Move { time, steps, happenings, verb, text }| save::Command {
            time: time.0,
            steps,
            happenings,
            verb,
            text,
        };
        let deed = |Deed { id, time, norm, is_kept, breach, explanation, source, offended }| {
            save::Conduct { id, time: time.0, norm, is_kept, breach, explanation, source, offended }
        };
        let phrase = |Met { words, is_spoken }| save::Phrase { words, is_spoken };
        save::Journal {
            languages: save::Languages { language, gloss },
            commands: moves.into_iter().map(command).collect(),
            conduct: conduct.into_iter().map(deed).collect(),
            phrases: phrases.into_iter().map(phrase).collect(),
        }
    }

    pub fn restore(saved: save::Journal) -> Self {
        let save::Languages { language, gloss } = saved.languages;
        let command = |save::Command { time, steps, happenings, verb, text }| Move {
            time: Time(time),
            steps,
            happenings,
            verb,
            text,
        };
        let deed = |conduct: save::Conduct| {
            let save::Conduct { id, time, norm, is_kept, breach, explanation, source, offended } =
                conduct;
            Deed { id, time: Time(time), norm, is_kept, breach, explanation, source, offended }
        };
        let phrase = |save::Phrase { words, is_spoken }| Met { words, is_spoken };
        Journal {
            telling: Telling { language, gloss },
            moves: saved.commands.into_iter().map(command).collect(),
            conduct: saved.conduct.into_iter().map(deed).collect(),
            phrases: saved.phrases.into_iter().map(phrase).collect(),
        }
    }
}

impl Simulation {
    /// Notes what the town has yet to hand over.
    pub(in crate::api) fn keep_journal(&mut self) {
        let Some(mut journal) = self.journal.take() else { return };
        let is_players = |agent: Option<_>| agent.is_some_and(|own| self.town.is_played(own));
        for record in &self.town.records {
            match record.kind {
                RecordKind::Kept(norm) => journal.conduct.push(self.deed(norm, &record.args, None)),
                RecordKind::Breach(norm) if is_players(record.agent) => {
                    journal.conduct.push(self.deed(norm, &record.args, Some(record)));
                }
                RecordKind::Offended(_) if is_players(record.to) => {
                    let breach =
                        journal.conduct.iter_mut().rfind(|own| record.causes.contains(&own.id));
                    breach.into_iter().for_each(|own| {
                        own.offended
                            .extend(record.agent.map(|own| finished(&self.narrator().noun(own))))
                    });
                }
                _ => {}
            }
            if record.notice != Notice::Missed && !matches!(record.kind, RecordKind::Reload(_)) {
                let happening = self.as_noticed(record, &self.for_review());
                let spoken = happening.speech.into_iter().map(|own| ((own.text, own.gloss), true));
                for (words, is_spoken) in happening
                    .text
                    .map(|own| ((own, happening.gloss), false))
                    .into_iter()
                    .chain(spoken)
                {
                    if journal.phrases.iter().all(|own| own.words.0 != words.0) {
                        journal.phrases.push(Met { words, is_spoken });
                    }
                }
            }
        }
        self.journal = Some(journal);
    }

    /// Whoever has played with no gloss still wants one afterwards.
    pub(super) fn for_review(&self) -> Telling {
        let Telling { language, gloss } = self.telling.clone();
        let english =
            choose_language(&language, [ENGLISH].into_iter()).is_none().then(|| ENGLISH.to_owned());
        Telling { language, gloss: gloss.or(english) }
    }

    pub(super) fn deed(&self, id: NormId, bound: &[Value], breach: Option<&Record>) -> Deed {
        let (town, norm, telling) = (&self.town, &self.town.model[id], self.for_review());
        let mut bindings = Bindings::from_slice(bound);
        bindings.resize(norm.signature.parameters.len(), Value::NOTHING);
        let blanks = town.world.evaluator(town.now).values(&norm.explanation.blanks, &mut bindings);
        // With nothing left to fill them with, blanks would read as "nothing".
        let is_whole = !blanks.contains(&Value::NOTHING);
        let sentence = |own: String| {
            finished(&own) + if own.ends_with(char::is_alphanumeric) { "." } else { "" }
        };
        let explanation = telling.phrase(&town.scenario, |own| {
            own.fill(&norm.explanation, &blanks, 0).filter(|_| is_whole).map(sentence)
        });
        let told =
            breach.and_then(|record| telling.phrase(&town.scenario, |own| own.sentence(record)));
        Deed {
            id: breach.map_or(0, |own| own.id),
            time: town.now,
            norm: norm.signature.name.clone(),
            is_kept: breach.is_none(),
            breach: told.map(|own| (own.text, own.gloss)),
            explanation: explanation.map(|own| (own.text, own.gloss)),
            source: norm.source.clone(),
            offended: Vec::new(),
        }
    }
}
