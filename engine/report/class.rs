//! A class's marks as one page, with no script and nothing to fetch.

use std::collections::BTreeSet;

use super::escaped;
use super::page::table;
use crate::grading::{Class, Marked};

const STANDINGS: [&str; 3] = ["broken", "not tried", "kept"];
const ANSWERS: [&str; 3] = ["wrong", "no answer", "right"];
/// The style of each of those, in the same order.
const STYLES: [&str; 3] = ["bad", "none", "good"];

/// Text that may be in a right-to-left script.
fn isolated(text: &str) -> String {
    format!("<bdi>{}</bdi>", escaped(text))
}

/// A bar for each custom or question, with those that went worst first.
fn chart(
    class: &Class,
    subjects: &[(String, String)],
    marks: [&str; 3],
    mark_of: fn(&Marked, &str) -> &'static str,
) -> String {
    let counts = |(name, title): &(String, String)| {
        (marks.map(|mark| class.count(|marked| mark_of(marked, name) == mark)), title.clone())
    };
    let mut bars: Vec<_> = subjects.iter().map(counts).collect();
    // A question is not put to everyone, so it is the share that counts.
    bars.retain(|(counts, _)| *counts != [0; 3]);
    bars.sort_by_key(|&([bad, neither, good], _)| {
        let share = |count: u32| 10_000 * u64::from(count) / u64::from(bad + neither + good);
        (share(good), std::cmp::Reverse(share(bad)))
    });
    let row = |(counts, title): ([u32; 3], String)| {
        let parts = counts.into_iter().zip(STYLES).zip(marks).filter(|((count, _), _)| *count > 0);
        let parts = parts.map(|((count, style), mark)| {
            format!(r#"<span class="{style}" style="flex:{count}" title="{mark}">{count}</span>"#)
        });
        format!(
            r#"<th scope="row">{}</th><td><div class="share">{}</div></td>"#,
            isolated(&title),
            parts.collect::<String>()
        )
    };
    let key = marks
        .into_iter()
        .zip(STYLES)
        .map(|(mark, style)| format!(r#"<span><i class="{style}"></i>{mark}</span>"#));
    table(
        "",
        &format!(r#"<td></td><td class="key text">{}</td>"#, key.collect::<String>()),
        bars.into_iter().map(row),
    )
}

fn mistakes(class: &Class) -> String {
    let row = |((name, _), number): (&(String, String), usize)| {
        let count = |words: &str| class.count(|marked| marked.mistake(name) == Some(words));
        let given: BTreeSet<&str> =
            class.learners.iter().filter_map(|marked| marked.mistake(name)).collect();
        let (count, words) =
            given.into_iter().map(|words| (count(words), words)).max().filter(|most| most.0 > 0)?;
        Some(format!(
            r#"<th scope="row">{number}.</th><td class="text">{}</td><td>{count}</td>"#,
            isolated(words)
        ))
    };
    let head = r#"<th scope="col">Question</th><th scope="col" class="text">Answer</th><th scope="col">Learners</th>"#;
    table("", head, class.questions.iter().zip(1..).filter_map(row))
}

fn scores(class: &Class) -> String {
    let band = |marked: &Marked| Some(marked.score()?.min(99) / 10);
    let counts: Vec<u32> =
        (0..10).map(|tenth| class.count(|marked| band(marked) == Some(tenth))).collect();
    let most = counts.iter().copied().max().unwrap_or(0).max(1);
    let column = |(count, tenth): (&u32, u32)| {
        let (low, high, height) =
            (10 * tenth, if tenth == 9 { 100 } else { 10 * tenth + 9 }, 100 * count / most);
        format!(
            r#"<div><b>{count}</b><span class="good" style="height:{height}px"></span>{low}–{high}</div>"#
        )
    };
    format!(
        r#"<div class="columns">{}</div>"#,
        counts.iter().zip(0..).map(column).collect::<String>()
    )
}

fn learners(class: &Class) -> String {
    let customs = class.customs.iter().map(|(_, title)| isolated(title));
    let questions = class.questions.iter().zip(1..).map(|((_, asks), number)| {
        format!(r#"<span title="{}">Question {number}</span>"#, escaped(asks))
    });
    let headings: String =
        customs.chain(questions).map(|title| format!(r#"<th scope="col">{title}</th>"#)).collect();
    let cell = |mark: &str, note: &str| {
        let style = STANDINGS
            .into_iter()
            .chain(ANSWERS)
            .position(|known| known == mark)
            .map_or("", |position| STYLES[position % 3]);
        format!(r#"<td class="{style}">{mark}{note}</td>"#)
    };
    let row = |marked: &Marked| {
        let score = marked.score().map(|score| format!("{score}%"));
        let is_mended = |name| marked.custom(name).is_some_and(|custom| custom.is_mended);
        let customs = class.customs.iter().map(|(name, _)| {
            cell(marked.standing(name), if is_mended(name) { ", mended" } else { "" })
        });
        let marks: String = customs
            .chain(class.questions.iter().map(|(name, _)| cell(marked.answer(name), "")))
            .collect();
        let notes = marked.notes_in_full();
        let (learner, notes) = (isolated(&marked.learner), escaped(&notes.join("; ")));
        format!(
            r#"<th scope="row">{learner}</th><td>{}</td><td class="text remarks">{notes}</td>{marks}"#,
            score.unwrap_or_default()
        )
    };
    let head = format!(
        r#"<th scope="col">Learner</th><th scope="col">Score</th><th scope="col" class="text">Notes</th>{headings}"#
    );
    table("marks", &head, class.learners.iter().map(row))
}

pub fn page(class: &Class) -> String {
    let (title, counted) = (escaped(&class.title), class.count(|_| true));
    let numbered = class
        .questions
        .iter()
        .zip(1..)
        .map(|((name, asks), number)| (name.clone(), format!("{number}. {asks}")));
    let sections = [
        ("Scores, in per cent", scores(class), true),
        (
            "Customs, the hardest first",
            chart(class, &class.customs, STANDINGS, Marked::standing),
            !class.customs.is_empty(),
        ),
        (
            "Questions, the hardest first",
            chart(class, &numbered.collect::<Vec<_>>(), ANSWERS, Marked::answer),
            !class.questions.is_empty(),
        ),
        ("The commonest wrong answers", mistakes(class), !class.questions.is_empty()),
        ("Learners", learners(class), true),
    ];
    let sections: String = sections
        .into_iter()
        .filter(|section| section.2)
        .map(|(heading, body, _)| format!("<h2>{heading}</h2>\n{body}\n"))
        .collect();
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}: marks</title>
<style>{}{}</style>
<h1 dir="auto">{title}</h1>
<p class="note">The charts have {counted} of the {} plays. They leave out any that a style played, or that could not be marked.</p>
{sections}</html>
"#,
        include_str!("page.css"),
        include_str!("class.css"),
        class.learners.len()
    )
}
