//! The debrief as a page of text.

use super::{Answered, Conduct, Custom, Debrief, Meaning};
use crate::story::{Interface, Phrase};

/// As wide as a time, with its indent and the space after it.
const UNDER_A_TIME: &str = "           ";

impl Debrief {
    /// The moments that can be tried again, in the order of the page, which numbers them from 1.
    pub(crate) fn moments(&self) -> Vec<usize> {
        let mut moments = Vec::new();
        let conduct = self.customs.iter().flat_map(|custom| self.breaches(custom));
        for moment in conduct.filter_map(|conduct| conduct.moment) {
            moments.extend((!moments.contains(&moment)).then_some(moment));
        }
        moments
    }

    /// The page in pieces, each with the moment that a button below it would go back to.
    #[cfg(feature = "view")]
    pub(crate) fn passages(&self, words: Interface) -> Vec<(String, Option<usize>)> {
        let offers: Vec<(String, usize)> = self
            .moments()
            .into_iter()
            .zip(1..)
            .map(|(moment, number)| (words.with("try_again", number), moment))
            .collect();
        let moment = |line: &str| {
            offers.iter().find(|offer| offer.0 == line.trim_start()).map(|offer| offer.1)
        };
        let lines: Vec<&str> = self.page.lines().collect();
        let passage = |lines: &[&str]| match lines.last().and_then(|last| moment(last)) {
            Some(moment) => (lines[..lines.len() - 1].join("\n"), Some(moment)),
            None => (lines.join("\n"), None),
        };
        lines.split_inclusive(|line| moment(line).is_some()).map(passage).collect()
    }
}

fn indented(margin: &str, lines: impl IntoIterator<Item = String>) -> impl Iterator<Item = String> {
    lines.into_iter().map(move |line| format!("{margin}{line}"))
}

fn source(source: &Option<String>, words: Interface) -> Option<String> {
    source.as_ref().map(|source| words.labelled("source", source.replace(char::is_control, " ")))
}

fn breach(conduct: &Conduct, moments: &[usize], words: Interface) -> Vec<String> {
    let labelled =
        |line, phrase: &Option<Phrase>| phrase.as_ref().map(|phrase| words.labelled(line, phrase));
    let number = moments.iter().position(|&moment| Some(moment) == conduct.moment);
    let details = labelled("just_before", &conduct.cue)
        .into_iter()
        .chain(labelled(conduct.choice_heading(), &conduct.choice))
        .chain([conduct.offence(words)])
        .chain(conduct.reactions.iter().map(|reaction| format!("  {reaction}")))
        .chain(conduct.is_mended.then(|| words.line("mended")))
        .chain(number.map(|number| words.with("try_again", number + 1)));
    let told = conduct.breach.as_ref().map(Phrase::to_string).unwrap_or_default();
    [format!("    {}  {told}", conduct.time)]
        .into_iter()
        .chain(indented(UNDER_A_TIME, details))
        .collect()
}

fn custom(debrief: &Debrief, custom: &Custom, moments: &[usize], words: Interface) -> Vec<String> {
    let verdict = debrief.verdict(custom, words);
    let lessons = [
        custom.advice.as_ref().map(|advice| words.labelled("better", advice)),
        custom.explanation.as_ref().map(|explanation| words.labelled("why", explanation)),
        source(&custom.source, words).filter(|_| debrief.common_source().is_none()),
    ];
    [format!("  {}", words.with_both("labelled", custom.title.to_string(), verdict))]
        .into_iter()
        .chain(debrief.breaches(custom).flat_map(|conduct| breach(conduct, moments, words)))
        .chain(indented("    ", lessons.into_iter().flatten()))
        .collect()
}

/// What a player is told on answering a question.
pub fn feedback(answered: &Answered, words: Interface) -> Vec<String> {
    let right = answered.right_answers.iter().filter(|_| !answered.is_right);
    [answered.verdict(words)]
        .into_iter()
        .chain(right.map(|answer| words.labelled("right_answer", answer)))
        .chain(answered.explanation.as_ref().map(|explanation| words.labelled("why", explanation)))
        .chain(source(&answered.source, words))
        .collect()
}

fn ticked(is_ticked: bool, what: &Phrase) -> String {
    format!("  [{}] {what}", if is_ticked { 'x' } else { ' ' })
}

pub(super) fn write(debrief: &Debrief, words: Interface) -> String {
    let Debrief { objectives, customs, meanings, questions, phrases, .. } = debrief;
    let mut parts: Vec<Vec<String>> = Vec::new();
    let headings = debrief.headings(words);
    parts.extend(headings.score.map(|score| [score].into_iter().chain(headings.rule).collect()));
    if !objectives.is_empty() {
        let lines = objectives.iter().map(|objective| ticked(objective.is_met, &objective.says));
        parts.push([headings.objectives].into_iter().chain(lines).collect());
    }

    let moments = debrief.moments();
    let lines = customs.iter().flat_map(|each| custom(debrief, each, &moments, words));
    parts.push([headings.customs].into_iter().chain(lines).collect());

    if !meanings.is_empty() {
        let lines = meanings.iter().flat_map(|Meaning { said, meant }| {
            [format!("  {said}"), format!("    {}", words.labelled("meant", meant))]
        });
        parts.push([words.line("what_was_meant")].into_iter().chain(lines).collect());
    }

    if !questions.is_empty() {
        let mut lines = vec![headings.questions];
        for answered in questions {
            lines.push(ticked(answered.is_right, &answered.asks));
            let given = answered.given.as_ref().map(|given| words.labelled("your_answer", given));
            let verdict = usize::from(given.is_some());
            let source = answered.source.clone().filter(|_| debrief.common_source().is_none());
            let feedback = feedback(&Answered { source, ..answered.clone() }, words);
            let details = given.into_iter().chain(feedback.into_iter().skip(verdict));
            lines.extend(indented("      ", details));
        }
        parts.push(lines);
    }

    parts.extend(source(&debrief.common_source().cloned(), words).map(|line| vec![line]));

    let spoken: Vec<String> =
        phrases.iter().filter(|met| met.is_spoken).map(|met| format!("  {}", met.phrase)).collect();
    parts.push([headings.phrases].into_iter().chain(spoken).collect());
    parts.iter().map(|lines| lines.join("\n") + "\n").collect::<Vec<_>>().join("\n")
}
