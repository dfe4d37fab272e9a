//! What the player shows in words: the story, whose turn it is, and what stays the same throughout.

use serde::Serialize;

use super::visit::{Made, Visit};
use crate::api::{self, Id, Interface, Simulation};
use crate::model::stock_lines;
use crate::protocol::json::{self, Object, Phrase};
use crate::show::Show;
use crate::show::playback::Line;

/// When watching, no more than this many of the latest lines are given at once.
const MOST_LINES_WATCHED: usize = 200;

#[derive(Serialize)]
pub struct Said {
    /// If it is spoken.
    speech: Option<json::Speech>,
    text: String,
    gloss: Option<String>,
    media: Vec<String>,
    clock: String,
    is_players: bool,
    is_notable: bool,
}

impl Said {
    pub fn of(line: &Line, simulation: &Simulation) -> Self {
        Self {
            speech: line.speech.clone().map(Into::into),
            text: line.speech.as_ref().map_or(&line.text, |speech| &speech.text).clone(),
            gloss: line.gloss.clone(),
            media: line.media.clone(),
            clock: line.time.to_string(),
            is_players: line.agent.is_some() && line.agent == simulation.played(),
            is_notable: line.is_notable,
        }
    }
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Entry {
    Line(Said),
    Answer { verdict: String, answered: json::Answered },
}

/// The part of the story that the page has yet to be given.
#[derive(Default)]
pub struct Transcript {
    lines_taken: u64,
    waiting: Vec<Entry>,
    /// Only the lines that name them are wanted.
    subject: Option<Id>,
    /// The page has been given some, and what is waiting follows that.
    is_continued: bool,
}

impl Transcript {
    pub fn keep_to(&mut self, subject: Option<Id>) {
        *self = Self { subject, ..Self::default() };
    }

    pub fn catch_up(&mut self, show: &Show) {
        let playback = &show.playback;
        let count =
            playback.lines_told - std::mem::replace(&mut self.lines_taken, playback.lines_told);
        let is_wanted = |line: &&Line| {
            self.subject.is_none_or(|subject| {
                line.agent == Some(subject) || line.involved.contains(&subject)
            })
        };
        let most = if show.play.is_some() { usize::MAX } else { MOST_LINES_WATCHED };
        let latest_first = playback.story.iter().rev().take(count.try_into().unwrap_or(usize::MAX));
        let lines: Vec<&Line> = latest_first.filter(is_wanted).take(most).collect();
        let entry = |line| Entry::Line(Said::of(line, &playback.simulation));
        self.waiting.extend(lines.into_iter().rev().map(entry));
    }

    pub fn add_answer(&mut self, simulation: &Simulation) {
        self.waiting.extend(simulation.last_answered().map(|answered| Entry::Answer {
            verdict: answered.verdict(simulation.interface()),
            answered: answered.into(),
        }));
    }
}

#[derive(Serialize)]
struct Choice {
    id: String,
    words: Phrase,
    /// Of the words, if it is not that of the narration.
    language: Option<String>,
    group: &'static str,
    heading: Option<String>,
    media: Vec<String>,
}

#[derive(Serialize)]
struct Turn {
    place: Phrase,
    status: Vec<Phrase>,
    /// What the player sees and has.
    notes: Vec<String>,
    question: Option<json::Question>,
    choices: Vec<Choice>,
}

impl Turn {
    fn of(prompt: &api::Prompt, words: Interface) -> Self {
        let is_talk = prompt.is_talk();
        let choice = |choice: &api::Choice| Choice {
            id: choice.id.clone(),
            words: choice.shown.clone().into(),
            language: choice.speech.first().and_then(|speech| speech.language.clone()),
            group: choice.group.as_str(),
            heading: choice.group.heading().filter(|_| !is_talk).map(|name| words.line(name)),
            media: choice.media.clone(),
        };
        let has_notes = !is_talk || (prompt.choices.len() == 1 && prompt.question.is_none());
        Self {
            place: prompt.place.clone().into(),
            status: json::list(prompt.status.clone()),
            notes: if has_notes {
                prompt.lines(words, api::Prompt::NAMED_IN_A_LINE)
            } else {
                Vec::new()
            },
            question: prompt.question.clone().map(Into::into),
            choices: prompt.choices.iter().map(choice).collect(),
        }
    }
}

/// What changes only with the files.
#[derive(Serialize)]
struct Setting {
    title: String,
    language: String,
    gloss: Option<String>,
    interface: String,
    /// The engine's own lines that have no blanks, by name.
    words: Object<String>,
    /// If someone is played.
    you_are: Option<String>,
    briefing: Option<Phrase>,
}

#[derive(Serialize)]
struct Progress {
    made: Vec<Made>,
    retries: u32,
    has_left: bool,
}

#[derive(Serialize)]
struct Person {
    id: String,
    name: String,
}

#[derive(Serialize)]
pub struct State {
    setting: Option<Setting>,
    progress: Option<Progress>,
    time: i64,
    /// The moment to ask `why` about, since what is due now has not happened yet.
    just_now: i64,
    day: String,
    clock: String,
    /// `entries` follow the earlier ones, and do not replace them.
    is_continued: bool,
    entries: Vec<Entry>,
    turn: Option<Turn>,
    objectives: Vec<json::Objective>,
    is_over: bool,
    selected: Option<Person>,
    is_searching: bool,
    is_directed: bool,
    faults: Vec<json::Diagnostic>,
}

impl Visit<'_> {
    pub fn state(&mut self) -> State {
        let transcript = &mut self.visitor.transcript;
        // A search for something notable selects someone else, and a reload changes ids.
        if transcript.subject.is_some_and(|subject| Some(subject) != self.show.selected) {
            transcript.keep_to(self.show.selected);
        }
        transcript.catch_up(self.show);
        let faults = std::mem::take(&mut self.show.playback.faults);
        let Show { playback, play, selected, director, .. } = &*self.show;
        let (simulation, play) = (&playback.simulation, play.as_ref());
        let objectives = play.map(|play| {
            play.debrief.as_ref().map_or(&play.objectives, |debrief| &debrief.objectives)
        });
        State {
            setting: None,
            progress: None,
            time: simulation.now().millis(),
            just_now: simulation.just_now().millis(),
            day: simulation.weekday(simulation.now()),
            clock: simulation.now().to_string(),
            is_continued: std::mem::replace(&mut transcript.is_continued, true),
            entries: std::mem::take(&mut transcript.waiting),
            turn: play
                .and_then(|play| Some(Turn::of(play.prompt.as_ref()?, simulation.interface()))),
            objectives: json::list(objectives.into_iter().flatten().cloned()),
            is_over: play.map_or(simulation.is_halted(), |play| play.debrief.is_some()),
            selected: selected
                .map(|id| Person { id: simulation.id(id), name: simulation.noun(id) }),
            is_searching: playback.search_until.is_some(),
            is_directed: director.is_some(),
            faults: json::list(&faults),
        }
    }

    pub fn state_with_progress(&mut self) -> State {
        let visitor = &*self.visitor;
        let progress = Progress {
            made: visitor.made.clone(),
            retries: visitor.retries,
            has_left: visitor.has_left,
        };
        State { progress: Some(progress), ..self.state() }
    }

    pub fn whole_state(&mut self) -> State {
        let simulation = self.simulation();
        let (words, (language, gloss, interface)) =
            (simulation.interface(), simulation.language_tags());
        let plain = stock_lines().filter(|(_, blanks)| blanks.is_empty());
        let setting = Setting {
            title: simulation.project().title_or_name(),
            language: language.to_owned(),
            gloss: gloss.map(str::to_owned),
            interface,
            words: plain.map(|&(name, _)| (name.to_owned(), words.line(name))).collect(),
            you_are: simulation.played().map(|_| words.with("you_are", simulation.players_name())),
            briefing: simulation.briefing().map(Into::into),
        };
        State { setting: Some(setting), ..self.state_with_progress() }
    }
}
