//! Which of the KB's questions the player is asked, and what they answer.

use super::{Answered, Marks};
use crate::base::{draw_lot, stable_hash};
use crate::logic::Bindings;
use crate::model::{self, QuestionCue, Says, Value, Values};
use crate::narrate::Narrator;
use crate::play::{Choice, ChoiceGroup, Question, player, players_languages};
use crate::sim::{Record, RecordKind, Town};
use crate::story::{Languages, Phrase};

/// A question in the words, and with the right answers, of the moment at which it came up.
#[derive(Clone)]
pub struct Posed {
    pub(super) question: Question,
    /// In the order in which they are shown.
    pub(super) answers: Vec<PosedAnswer>,
    pub(super) explanation: Option<Phrase>,
    pub(super) source: Option<String>,
    /// It has been answered or skipped.
    pub(super) is_over: bool,
    pub(super) given: Option<usize>,
}

#[derive(Clone)]
pub struct PosedAnswer {
    /// Its position in the KB.
    pub written: usize,
    pub words: Phrase,
    pub media: Vec<String>,
    pub is_right: bool,
}

impl Posed {
    /// `None` if the question's `when` does not hold, or it is not for these things.
    fn new(
        town: &Town,
        languages: &Languages,
        rule: &model::Question,
        args: &[Value],
    ) -> Option<Self> {
        let (scenario, truth) = (&town.scenario, town.world.evaluator(town.now));
        let holds = |condition| truth.holds(condition, &mut Bindings::from_slice(args));
        if !truth.fits(&rule.signature, args) || !holds(&rule.when) {
            return None;
        }
        let languages = &players_languages(town, languages);
        let worded = |says: &Says, say: fn(&Narrator, &Says, &[Value]) -> Option<String>| {
            let blanks = truth.values(&says.blanks, &mut Bindings::from_slice(args));
            let words = languages.phrase(scenario, |narrator| say(&narrator, says, &blanks))?;
            Some((words, languages.narrator(scenario).media(says, Default::default(), &blanks, 0)))
        };
        let caption = |says| worded(says, |narrator, says, blanks| narrator.caption(says, blanks));
        let mut answers: Vec<PosedAnswer> = Vec::new();
        for (written, possible) in rule.answers.iter().enumerate() {
            let (words, media) =
                caption(&possible.words).unwrap_or((Phrase::new(String::new(), None), Vec::new()));
            answers.push(PosedAnswer {
                written,
                words,
                media,
                is_right: holds(&possible.is_right),
            });
        }
        // Authors tend to write the right one first.
        let name = rule.signature.name.clone();
        answers.sort_by_key(|answer| {
            draw_lot([scenario.seed, stable_hash(&name), answer.written as u64])
        });
        let (asks, media) = caption(&rule.asks)?;
        let explanation =
            worded(&rule.explanation, |narrator, says, blanks| narrator.statement(says, blanks));
        Some(Self {
            question: Question { name, asks, media },
            answers,
            explanation: explanation.map(|(words, _)| words),
            source: rule.source.clone(),
            is_over: false,
            given: None,
        })
    }

    /// For a question that has no `after`, and so has only the player for its things.
    pub(super) fn of_player(
        town: &Town,
        languages: &Languages,
        rule: &model::Question,
    ) -> Option<Self> {
        let args = [Value::from(player(town)?)];
        Self::new(town, languages, rule, &args[..rule.signature.parameters.len().min(1)])
    }

    pub fn name(&self) -> &str {
        &self.question.name
    }

    /// The text by which a host gives an answer, or none.
    pub fn id(&self, given: Option<usize>) -> String {
        match given {
            Some(given) => format!("answer {} {}", self.name(), self.answers[given].written + 1),
            None => format!("skip {}", self.name()),
        }
    }

    /// Whether a choice is written as `id` writes it, for any question.
    pub fn is_an_id(choice: &str) -> bool {
        choice.starts_with("answer ") || choice.starts_with("skip ")
    }

    /// The answer that has this id. To wait is to give none.
    pub fn find(&self, id: &str) -> Option<Option<usize>> {
        let mut all = (0..self.answers.len()).map(Some).chain([None]);
        all.find(|&given| self.id(given) == id).or((id == "wait").then_some(None))
    }

    pub fn first_that_is(&self, is_right: bool) -> Option<usize> {
        self.answers.iter().position(|answer| answer.is_right == is_right)
    }

    pub fn is_right(&self, given: usize) -> bool {
        self.answers[given].is_right
    }

    pub fn with_choices(&self) -> (Question, Vec<Choice>) {
        let choice = |(position, answer): (usize, &PosedAnswer)| {
            Choice::worded(
                self.id(Some(position)),
                ChoiceGroup::Answer,
                answer.words.clone(),
                answer.media.clone(),
            )
        };
        (self.question.clone(), self.answers.iter().enumerate().map(choice).collect())
    }

    pub(super) fn outcome(&self) -> Answered {
        let right = self.answers.iter().filter(|answer| answer.is_right && self.is_over);
        Answered {
            name: self.question.name.clone(),
            asks: self.question.asks.clone(),
            given: self.given.map(|given| self.answers[given].words.clone()),
            is_right: self.given.is_some_and(|given| self.is_right(given)),
            right_answers: right.map(|answer| answer.words.clone()).collect(),
            explanation: self.explanation.clone().filter(|_| self.is_over),
            source: self.source.clone().filter(|_| self.is_over),
        }
    }
}

impl Marks {
    pub(super) fn is_unasked(&self, rule: &model::Question) -> bool {
        self.questions.iter().all(|posed| posed.name() != rule.signature.name)
    }

    /// The player has seen or heard a happening, which a question may be `after`.
    pub(super) fn note_cue_for_questions(
        &mut self,
        record: &Record,
        town: &Town,
        languages: &Languages,
    ) {
        let (RecordKind::Done(action) | RecordKind::Mishap(action)) = record.kind else { return };
        for rule in &town.model.questions {
            let QuestionCue::After(cues) = &rule.cue else { continue };
            let mut given = Values::from_elem(Value::NOTHING, rule.signature.parameters.len());
            given.first_mut().into_iter().for_each(|first| *first = player(town).into());
            let cues = cues.iter().filter(|cue| cue.action == action && self.is_unasked(rule));
            let mut bound = cues.filter_map(|cue| cue.bind(&record.args, given.clone()));
            let posed = bound.find_map(|args| Posed::new(town, languages, rule, &args));
            self.questions.extend(posed);
        }
    }

    /// The one to ask now, if it is the player's turn or the play `has_ended`.
    pub fn next_question(
        &self,
        town: &Town,
        languages: &Languages,
        has_ended: bool,
    ) -> Option<Posed> {
        let is_due = |rule: &&model::Question| match rule.cue {
            QuestionCue::After(_) => false,
            QuestionCue::When => true,
            QuestionCue::End => has_ended,
        };
        let mut due =
            town.model.questions.iter().filter(is_due).filter(|rule| self.is_unasked(rule));
        let waiting = self.questions.iter().find(|posed| !posed.is_over).cloned();
        waiting.or_else(|| due.find_map(|rule| Posed::of_player(town, languages, rule)))
    }

    pub fn note_answer(&mut self, posed: Posed, given: Option<usize>) {
        self.questions.retain(|earlier| earlier.name() != posed.name());
        self.questions.push(Posed { is_over: true, given, ..posed });
    }

    /// What came of the question that was last answered or skipped.
    pub fn last_answered(&self) -> Option<Answered> {
        self.questions.iter().rfind(|posed| posed.is_over).map(Posed::outcome)
    }
}
