//! The debrief as a page of text.

use super::{Answered, Conduct, Custom, Debrief, Standing};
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

    fn breaches(&self, custom: &Custom) -> impl Iterator<Item = &Conduct> {
        self.conduct.iter().filter(|conduct| conduct.norm == custom.norm && !conduct.is_kept)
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
    let offended = match &conduct.offended[..] {
        [] if conduct.is_omission => words.line("left_undone"),
        [] => words.labelled("who_took_offence", words.line("nobody_took_offence")),
        names => words.labelled(
            "who_took_offence",
            words.with("sentence", words.listed(names.iter().cloned())),
        ),
    };
    let number = moments.iter().position(|&moment| Some(moment) == conduct.moment);
    let details = labelled("just_before", &conduct.cue)
        .into_iter()
        .chain(labelled(
            if conduct.is_omission { "you_chose_instead" } else { "you_chose" },
            &conduct.choice,
        ))
        .chain([offended])
        .chain(conduct.reactions.iter().map(|reaction| format!("  {reaction}")))
        .chain(conduct.is_mended.then(|| words.line("mended")))
        .chain(number.map(|number| words.with("try_again", number + 1)));
    let told = conduct.breach.as_ref().map(Phrase::to_string).unwrap_or_default();
    [format!("    {}  {told}", conduct.time)]
        .into_iter()
        .chain(indented(UNDER_A_TIME, details))
        .collect()
}

/// The source that every custom and question gives, if there are several and it is the same.
fn common_source(debrief: &Debrief) -> Option<&String> {
    let customs = debrief.customs.iter().map(|custom| &custom.source);
    // A question that is still open withholds its source.
    let closed = debrief.questions.iter().filter(|answered| !answered.right_answers.is_empty());
    let mut sources = customs.chain(closed.map(|answered| &answered.source));
    let first = sources.next()?.as_ref()?;
    let mut rest = sources.peekable();
    (rest.peek().is_some() && rest.all(|other| other.as_ref() == Some(first))).then_some(first)
}

fn custom(debrief: &Debrief, custom: &Custom, moments: &[usize], words: Interface) -> Vec<String> {
    let times = debrief.conduct.iter().filter(|conduct| conduct.norm == custom.norm).count();
    let verdict = match (custom.standing, debrief.breaches(custom).count()) {
        (Standing::Kept, _) => words.line("kept"),
        (Standing::NotTried, _) => words.line("not_tried"),
        (Standing::Broken, broken) if broken == times => words.line("broken"),
        (Standing::Broken, broken) => words.with_both("broken_times", broken, times),
    };
    let lessons = [
        custom.advice.as_ref().map(|advice| words.labelled("better", advice)),
        custom.explanation.as_ref().map(|explanation| words.labelled("why", explanation)),
        source(&custom.source, words).filter(|_| common_source(debrief).is_none()),
    ];
    [format!("  {}", words.with_both("labelled", custom.title.to_string(), verdict))]
        .into_iter()
        .chain(debrief.breaches(custom).flat_map(|conduct| breach(conduct, moments, words)))
        .chain(indented("    ", lessons.into_iter().flatten()))
        .collect()
}

/// What a player is told on answering a question.
pub fn feedback(answered: &Answered, words: Interface) -> Vec<String> {
    let verdict = match (&answered.given, answered.is_right) {
        (None, _) => "no_answer",
        (_, true) => "right",
        (_, false) => "wrong",
    };
    let right = answered.right_answers.iter().filter(|_| !answered.is_right);
    [words.line(verdict)]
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
    let Debrief { objectives, customs, questions, phrases, score, .. } = debrief;
    let mut parts: Vec<Vec<String>> = Vec::new();
    parts.extend(score.map(|score| {
        let rule = (score < 100).then(|| words.line("score_rule"));
        [words.with("score", score as usize)].into_iter().chain(rule).collect()
    }));
    if !objectives.is_empty() {
        let met = objectives.iter().filter(|objective| objective.is_met).count();
        let lines = objectives.iter().map(|objective| ticked(objective.is_met, &objective.says));
        parts.push(
            [words.with_both("objectives_met", met, objectives.len())]
                .into_iter()
                .chain(lines)
                .collect(),
        );
    }

    let (moments, heading) =
        (debrief.moments(), if customs.is_empty() { "no_customs" } else { "customs" });
    let lines = customs.iter().flat_map(|each| custom(debrief, each, &moments, words));
    parts.push([words.line(heading)].into_iter().chain(lines).collect());

    if !questions.is_empty() {
        let right = questions.iter().filter(|answered| answered.is_right).count();
        let mut lines = vec![words.with_both("questions_right", right, questions.len())];
        for answered in questions {
            lines.push(ticked(answered.is_right, &answered.asks));
            let given = answered.given.as_ref().map(|given| words.labelled("your_answer", given));
            let verdict = usize::from(given.is_some());
            let source = answered.source.clone().filter(|_| common_source(debrief).is_none());
            let feedback = feedback(&Answered { source, ..answered.clone() }, words);
            let details = given.into_iter().chain(feedback.into_iter().skip(verdict));
            lines.extend(indented("      ", details));
        }
        parts.push(lines);
    }

    parts.extend(source(&common_source(debrief).cloned(), words).map(|line| vec![line]));

    let spoken: Vec<String> =
        phrases.iter().filter(|met| met.is_spoken).map(|met| format!("  {}", met.phrase)).collect();
    let heading = words.with_both("phrases_met", spoken.len(), phrases.len() - spoken.len());
    parts.push([heading].into_iter().chain(spoken).collect());
    parts.iter().map(|lines| lines.join("\n") + "\n").collect::<Vec<_>>().join("\n")
}
