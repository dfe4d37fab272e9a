//! Captures and restores the marks.

use super::marks::{ChoiceMade, Mark};
use super::quiz::PosedAnswer;
use super::{Conduct, Marks, Meaning, PhraseMet, Posed};
use crate::play::Question;
use crate::save;
use crate::story::{Moment, Phrase};

fn capture(phrase: &Phrase) -> save::Words {
    (phrase.text.clone(), phrase.gloss.clone())
}

fn restore((text, gloss): save::Words) -> Phrase {
    Phrase { text, gloss }
}

fn capture_mark(Mark { breach_id, conduct }: &Mark) -> (save::Conduct, save::ConductDetails) {
    let saved = save::Conduct {
        id: breach_id.unwrap_or(0),
        time: conduct.time.millis(),
        norm: conduct.norm.clone(),
        is_kept: conduct.is_kept,
        breach: conduct.breach.as_ref().map(capture),
        explanation: conduct.explanation.as_ref().map(capture),
        source: conduct.source.clone(),
        offended: conduct.offended.clone(),
    };
    let details = save::ConductDetails {
        choice: conduct.moment,
        reactions: conduct.reactions.iter().map(capture).collect(),
        advice: conduct.advice.as_ref().map(capture),
        is_omission: conduct.is_omission,
        is_mended: conduct.is_mended,
    };
    (saved, details)
}

fn restore_mark(
    saved: save::Conduct,
    details: save::ConductDetails,
    choices: &[ChoiceMade],
) -> Mark {
    let save::Conduct { id, time, norm, is_kept, breach, explanation, source, offended } = saved;
    let save::ConductDetails { choice: moment, reactions, advice, is_omission, is_mended } =
        details;
    let choice = moment.and_then(|moment| choices.get(moment));
    let conduct = Conduct {
        time: Moment::from_millis(time),
        norm,
        is_kept,
        breach: breach.map(restore),
        explanation: explanation.map(restore),
        source,
        offended,
        reactions: reactions.into_iter().map(restore).collect(),
        cue: choice.and_then(|choice| choice.cue.clone()),
        choice: choice.map(|choice| choice.words.clone()),
        moment: moment.filter(|_| choice.is_some()),
        advice: advice.map(restore),
        is_omission,
        is_mended,
    };
    Mark { breach_id: (id != 0).then_some(id), conduct }
}

fn capture_question(posed: &Posed) -> save::QuestionPosed {
    let Posed {
        question: Question { name, asks, media },
        answers,
        explanation,
        source,
        is_over,
        given,
    } = posed.clone();
    let answer = |PosedAnswer { written, words, media, is_right }| {
        (written, capture(&words), media, is_right)
    };
    save::QuestionPosed {
        name,
        asks: capture(&asks),
        media,
        answers: answers.into_iter().map(answer).collect(),
        explanation: explanation.as_ref().map(capture),
        source,
        is_over,
        given,
    }
}

fn restore_question(saved: save::QuestionPosed) -> Posed {
    let save::QuestionPosed { name, asks, media, answers, explanation, source, is_over, given } =
        saved;
    let answer = |(written, words, media, is_right): (usize, _, _, _)| PosedAnswer {
        written: written.min(u32::MAX as usize - 1),
        words: restore(words),
        media,
        is_right,
    };
    Posed {
        question: Question { name, asks: restore(asks), media },
        given: given.filter(|&given| given < answers.len()),
        answers: answers.into_iter().map(answer).collect(),
        explanation: explanation.map(restore),
        source,
        is_over,
    }
}

impl Marks {
    pub fn capture_into(&self, journal: &mut save::Journal, lesson: &mut save::Lesson) {
        let Self { conduct, phrases, meanings, choices, cue, questions } = self;
        let phrase = |met: &PhraseMet| save::Phrase {
            words: capture(&met.phrase),
            is_spoken: met.is_spoken,
        };
        let choice =
            |ChoiceMade { command, happenings, cue, words }: &ChoiceMade| save::ChoiceMade {
                command: *command,
                happenings: *happenings,
                cue: cue.as_ref().map(capture),
                words: capture(words),
            };
        (journal.conduct, lesson.details) = conduct.iter().map(capture_mark).unzip();
        journal.phrases = phrases.iter().map(phrase).collect();
        lesson.choices = choices.iter().map(choice).collect();
        lesson.meanings =
            meanings.iter().map(|it| (capture(&it.said), capture(&it.meant))).collect();
        lesson.cue = cue.as_ref().map(capture);
        lesson.questions = questions.iter().map(capture_question).collect();
    }

    pub fn restore(
        conduct: Vec<save::Conduct>,
        phrases: Vec<save::Phrase>,
        lesson: save::Lesson,
    ) -> Self {
        let phrase =
            |save::Phrase { words, is_spoken }| PhraseMet { phrase: restore(words), is_spoken };
        let choice = |save::ChoiceMade { command, happenings, cue, words }| ChoiceMade {
            command,
            happenings,
            cue: cue.map(restore),
            words: restore(words),
        };
        let meaning = |(said, meant)| Meaning { said: restore(said), meant: restore(meant) };
        let choices: Vec<ChoiceMade> = lesson.choices.into_iter().map(choice).collect();
        let details = lesson.details.into_iter().chain(std::iter::repeat_with(Default::default));
        let marks = conduct.into_iter().zip(details);
        Self {
            conduct: marks.map(|(saved, details)| restore_mark(saved, details, &choices)).collect(),
            phrases: phrases.into_iter().map(phrase).collect(),
            meanings: lesson.meanings.into_iter().map(meaning).collect(),
            choices,
            cue: lesson.cue.map(restore),
            questions: lesson.questions.into_iter().map(restore_question).collect(),
        }
    }
}
