//! The player's turn as the terminal shows it.

use std::io::{self, Write};

use super::story::glossed;
use crate::api::{Choice, ChoiceGroup, Interface, Prompt, Simulation};

/// How many ways of taking one action are shown, until the player asks to `look`.
const WAYS_SHOWN: usize = 5;
const WALKS_SHOWN: usize = 12;
/// In characters. Walks share lines of at most this.
const WIDTH: usize = 76;

type Numbered<'c> = (&'c Choice, usize);

pub fn objectives(run: &Simulation, out: &mut impl Write) -> io::Result<()> {
    let all = run.debrief().map(|debrief| debrief.objectives).unwrap_or_default();
    all.iter().try_for_each(|objective| {
        writeln!(out, "  [{}] {}", if objective.is_met { 'x' } else { ' ' }, objective.says)
    })
}

fn in_a_list(choices: &[Numbered], words: Interface) -> Vec<String> {
    let mut lines = Vec::new();
    for (Choice { shown, media, .. }, number) in choices {
        lines.push(format!("{number:3}. {}", shown.text));
        let gloss = glossed(String::new(), shown.gloss.as_deref()).skip(1);
        let media = media.iter().map(|path| format!("  {}", words.medium(path)));
        lines.extend(gloss.chain(media).map(|line| format!("   {line}")));
    }
    lines
}

fn side_by_side(choices: &[Numbered]) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for item in choices.iter().map(|(choice, number)| format!("{number:3}. {}", choice.shown)) {
        match lines.last_mut() {
            Some(line) if line.chars().chain(item.chars()).count() < WIDTH => {
                line.extend([" ", &item])
            }
            _ => lines.push(item),
        }
    }
    lines
}

pub fn show(
    run: &Simulation,
    prompt: &Prompt,
    in_full: bool,
    out: &mut impl Write,
) -> io::Result<()> {
    let limit = |most| if in_full { usize::MAX } else { most };
    let words = run.interface();
    let mut lines = vec![format!("\n--- {}, {} ---", run.now(), prompt.place)];
    // In the middle of a conversation, nothing else has changed.
    let is_talk = prompt.is_talk();
    if in_full || !is_talk || prompt.choices.len() == 1 || prompt.question.is_some() {
        lines.extend(prompt.lines(words, limit(Prompt::NAMED_IN_A_LINE)));
    }
    lines.extend(
        prompt.question.iter().flat_map(|question| &question.media).map(|path| words.medium(path)),
    );
    let numbered: Vec<Numbered> = prompt.choices.iter().zip(1..).collect();
    for group in numbered.chunk_by(|one, next| one.0.group == next.0.group) {
        lines.extend(
            group[0].0.group.heading().filter(|_| !is_talk).map(|heading| words.line(heading)),
        );
        let (sort, action) =
            (group[0].0.group, |choice: &Choice| choice.id.split('(').next().map(str::to_owned));
        for alike in
            group.chunk_by(|one, next| sort != ChoiceGroup::Deed || action(one.0) == action(next.0))
        {
            let most = match sort {
                ChoiceGroup::Deed => limit(WAYS_SHOWN),
                ChoiceGroup::Walk => limit(WALKS_SHOWN),
                ChoiceGroup::Answer | ChoiceGroup::Wait => usize::MAX,
            };
            let (shown, hidden) = alike.split_at(alike.len().min(most));
            lines.extend(if sort == ChoiceGroup::Walk {
                side_by_side(shown)
            } else {
                in_a_list(shown, words)
            });
            lines.extend(
                (!hidden.is_empty())
                    .then(|| format!("     {}", words.with("more_like_that", hidden.len()))),
            );
        }
    }
    writeln!(out, "{}", lines.join("\n"))
}
