//! The debrief's own words, however it is laid out.

use super::{Answered, Conduct, Custom, Debrief, Standing};
use crate::story::Interface;

#[derive(serde::Serialize)]
pub struct Headings {
    pub score: Option<String>,
    /// How the score is made up, unless it is full.
    pub rule: Option<String>,
    pub objectives: String,
    pub customs: String,
    pub questions: String,
    pub phrases: String,
}

impl Debrief {
    pub(crate) fn headings(&self, words: Interface) -> Headings {
        let Self { objectives, customs, questions, phrases, score, .. } = self;
        let met = objectives.iter().filter(|objective| objective.is_met).count();
        let right = questions.iter().filter(|answered| answered.is_right).count();
        let spoken = phrases.iter().filter(|met| met.is_spoken).count();
        Headings {
            score: score.map(|score| words.with("score", score as usize)),
            rule: score.filter(|&score| score < 100).map(|_| words.line("score_rule")),
            objectives: words.with_both("objectives_met", met, objectives.len()),
            customs: words.line(if customs.is_empty() { "no_customs" } else { "customs" }),
            questions: words.with_both("questions_right", right, questions.len()),
            phrases: words.with_both("phrases_met", spoken, phrases.len() - spoken),
        }
    }

    pub(crate) fn breaches(&self, custom: &Custom) -> impl Iterator<Item = &Conduct> {
        self.conduct.iter().filter(|conduct| conduct.norm == custom.norm && !conduct.is_kept)
    }

    pub(crate) fn verdict(&self, custom: &Custom, words: Interface) -> String {
        let times = self.conduct.iter().filter(|conduct| conduct.norm == custom.norm).count();
        match (custom.standing, self.breaches(custom).count()) {
            (Standing::Kept, _) => words.line("kept"),
            (Standing::NotTried, _) => words.line("not_tried"),
            (Standing::Broken, broken) if broken == times => words.line("broken"),
            (Standing::Broken, broken) => words.with_both("broken_times", broken, times),
        }
    }

    /// The source that every custom and question gives, if there are several and it is the same.
    pub(crate) fn common_source(&self) -> Option<&String> {
        let customs = self.customs.iter().map(|custom| &custom.source);
        // A question that is still open withholds its source.
        let closed = self.questions.iter().filter(|answered| !answered.right_answers.is_empty());
        let mut sources = customs.chain(closed.map(|answered| &answered.source));
        let first = sources.next()?.as_ref()?;
        let mut rest = sources.peekable();
        (rest.peek().is_some() && rest.all(|other| other.as_ref() == Some(first))).then_some(first)
    }
}

impl Conduct {
    /// Who took offence, or why nobody did.
    pub(crate) fn offence(&self, words: Interface) -> String {
        match &self.offended[..] {
            [] if self.is_omission => words.line("left_undone"),
            [] => words.labelled("who_took_offence", words.line("nobody_took_offence")),
            names => words.labelled(
                "who_took_offence",
                words.with("sentence", words.listed(names.iter().cloned())),
            ),
        }
    }

    /// The engine's line that leads to its `choice`.
    pub(crate) fn choice_heading(&self) -> &'static str {
        if self.is_omission { "you_chose_instead" } else { "you_chose" }
    }
}

impl Answered {
    pub(crate) fn verdict(&self, words: Interface) -> String {
        let verdict = match (&self.given, self.is_right) {
            (None, _) => "no_answer",
            (_, true) => "right",
            (_, false) => "wrong",
        };
        words.line(verdict)
    }
}
