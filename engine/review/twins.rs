//! Lines that do not match up: those with no twin in another language, and turns that are not turns.

use super::Findings;
use crate::base::{Code, listed, primary};
use crate::model::*;

pub(super) fn check(model: &Model, findings: &mut Findings) {
    for says in model.wordings().filter(|says| says.lines.len() > 2) {
        missing_twins(model, says, findings);
        lost_turns(says, findings);
    }
}

/// A language that has no line at all for a voice is reported elsewhere.
fn missing_twins(model: &Model, says: &Says, findings: &mut Findings) {
    let count = |like: &Line, language: &str, lines: &[Line]| {
        let is_alike = |line: &&Line| (line.voice, line.condition) == (like.voice, like.condition);
        lines.iter().filter(is_alike).filter(|line| line.language == language).count()
    };
    let mut reported: Vec<(Voice, Option<usize>)> = Vec::new();
    for (position, line) in
        says.lines.iter().enumerate().filter(|(_, line)| !line.pieces.is_empty())
    {
        let is_a_manner = line
            .condition
            .is_some_and(|index| model.is_manner_of_speaking(&line.language, &says.blanks[index]));
        let earlier = count(line, &line.language, &says.lines[..position]);
        let others = says
            .lines
            .iter()
            .filter(|other| other.voice == line.voice)
            .map(|other| &*other.language);
        let mut missing: Vec<&str> = others
            // Regions of one language do not gloss each other.
            .filter(|other| primary(other) != primary(&line.language))
            .filter(|other| match count(line, other, &says.lines) {
                0 => !is_a_manner,
                twins => twins <= earlier,
            })
            .collect();
        missing.sort_unstable();
        missing.dedup();
        if !missing.is_empty() && !reported.contains(&(line.voice, line.condition)) {
            reported.push((line.voice, line.condition));
            let hint = match earlier {
                0 if line.condition.is_some() => {
                    "add one with the same `if`; until then another line is said there, and this one has no gloss"
                }
                0 => "add one with no `if`; until then nothing is said there",
                _ => {
                    "give each language as many variants, in the same order; until then they have no gloss"
                }
            };
            findings.add(
                Code::MissingTranslation,
                line.span,
                format!("this line has no twin in {}", listed(&missing)),
                hint,
            );
        }
    }
}

/// A speaks, B speaks, and A speaks again, all in one action.
fn lost_turns(says: &Says, findings: &mut Findings) {
    let spoken = || says.lines.iter().filter(|line| line.voice != Voice::Narrator);
    let returns = |&(position, line): &(usize, &Line)| {
        let earlier = spoken()
            .take(position)
            .filter(|other| (&other.language, other.condition) == (&line.language, line.condition));
        earlier.skip_while(|other| other.voice != line.voice).any(|other| other.voice != line.voice)
    };
    if let Some((_, line)) = spoken().enumerate().find(returns) {
        let hint = "for turns in order, write a `conversation`; for variants, put each speaker's lines together";
        findings.add(
            Code::LostTurns,
            line.span,
            "this is a variant of the same speaker's earlier line, so only one of the two is said",
            hint,
        );
    }
}
