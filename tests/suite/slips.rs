//! Typical slips, made one at a time in the shipped files: each gets one error, where it is.

use std::ops::Range;

use folkways::{Project, Severity};

use crate::support::*;

/// Files, each with a small scene that uses it.
const FILES: [(&str, &str); 7] = [
    ("kb/daily_life.kb", "town"),
    ("kb/std/money.kb", "bakery"),
    ("kb/std/people.kb", "bakery"),
    ("kb/std/phones.kb", "burglary"),
    ("kb/bakery.kb", "bakery"),
    ("kb/std/food.kb", "bakery"),
    ("kb/stories/police.kb", "burglary"),
];
const CLAUSES: [&str; 9] =
    ["needs", "causes", "wants", "when", "steps", "uses", "removes", "seeks", "upon"];

/// The line with a slip in it, if it has room for one of that sort. The number picks among the places.
type Slip = fn(&str, usize) -> Option<String>;

fn words(line: &str) -> Vec<Range<usize>> {
    let code = line.split(['"', '#']).next().unwrap();
    let start = |word: &str| word.as_ptr() as usize - line.as_ptr() as usize;
    let all = code.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    all.filter(|word| word.len() > 3 && word.starts_with(char::is_alphabetic))
        .map(|word| start(word)..start(word) + word.len())
        .collect()
}

fn without_a_letter(line: &str, places: &[Range<usize>], pick: usize) -> Option<String> {
    let word = places.get(pick % places.len().max(1))?;
    Some([&line[..word.start + 1], &line[word.start + 2..]].concat())
}

fn misspelt_word(line: &str, pick: usize) -> Option<String> {
    // A name that `seeks` brings in may be anything.
    let places =
        words(line.split(" at ").next().filter(|head| head.contains("seeks")).unwrap_or(line));
    CLAUSES
        .contains(&line.split_whitespace().next()?)
        .then(|| without_a_letter(line, &places, pick))?
}

fn misspelt_kind(line: &str, pick: usize) -> Option<String> {
    let places: Vec<_> = words(line)
        .into_iter()
        .filter(|word| {
            line[word.start..].starts_with(char::is_uppercase) && line[..word.start].ends_with(": ")
        })
        .collect();
    without_a_letter(line, &places, pick)
        .filter(|_| !line.contains("name:") && !line.contains("title:") && !line.contains("says:"))
}

fn swapped_arguments(line: &str, _: usize) -> Option<String> {
    let (before, rest) = line.split_once("(me, ")?;
    let (second, after) = rest.split_at(rest.find([',', ')'])?);
    let is_no_agent = [
        "shop",
        "place",
        "house",
        "scene",
        "station",
        "loot",
        "food",
        "stove",
        "bank",
        "meal",
        "window",
        "album",
        "dish",
        "phone",
        "venue",
        "me.workplace",
        "me.home",
    ]
    .contains(&second);
    is_no_agent.then(|| format!("{before}({second}, me{after}"))
}

fn dropped_opening_brace(line: &str, _: usize) -> Option<String> {
    line.strip_suffix(" {").map(str::to_owned)
}

fn dropped_closing_brace(line: &str, _: usize) -> Option<String> {
    (line.trim() == "}").then(String::new)
}

fn wrong_unit(line: &str, _: usize) -> Option<String> {
    let unit = [" minutes", " seconds", " hours"].into_iter().find(|unit| line.ends_with(unit))?;
    (!line.contains('#')).then(|| line.replace(unit, " metres"))
}

const SLIPS: [Slip; 6] = [
    misspelt_word,
    misspelt_kind,
    swapped_arguments,
    dropped_opening_brace,
    dropped_closing_brace,
    wrong_unit,
];

#[test]
fn each_slip_gets_one_error_at_its_line() {
    let (folder, mut roll) = (workshop(), dice(1));
    let (mut counts, mut faults) = ([0; SLIPS.len()], Vec::new());
    let stories = files_in(&repository("kb/stories"));
    let burglary = read("scenes/burglary.yaml");
    let stories = stories
        .iter()
        .map(|path| format!("stories/{}", path.file_stem().unwrap().display()))
        .filter(|story| burglary.lines().any(|line| line.contains(story) && !line.contains('#')))
        .map(|story| (format!("kb/{story}.kb"), "burglary"));
    let others = FILES
        .into_iter()
        .chain([("scenes/bakery.yaml", "bakery"), ("scenes/burglary.yaml", "burglary")]);
    let mut files: Vec<_> =
        others.map(|(path, scene)| (path.to_owned(), scene)).chain(stories).collect();
    files.sort();
    files.dedup();
    for (file, scene) in files {
        let text = read(&file);
        let lines: Vec<&str> = text.lines().collect();
        for (index, sort) in
            (0..lines.len()).flat_map(|line| (0..SLIPS.len()).map(move |sort| (line, sort)))
        {
            let Some(slip) = SLIPS[sort](lines[index], roll(100)) else { continue };
            let mut changed = lines.clone();
            changed[index] = &slip;
            std::fs::write(folder.path().join(&file), changed.join("\n")).unwrap();
            let loaded = Project::load(folder.path().join(format!("scenes/{scene}.yaml")));
            let errors: Vec<_> = loaded
                .err()
                .iter()
                .flat_map(|diagnostics| diagnostics.iter())
                .filter(|diagnostic| diagnostic.severity() == Severity::Error)
                .cloned()
                .collect();
            // A brace that is missing may be reported at the one that it should close.
            let depth = |line: &str| line.len() - line.trim_start().len();
            let opening = lines[..index]
                .iter()
                .rposition(|line| line.ends_with('{') && depth(line) == depth(lines[index]))
                .filter(|_| slip.is_empty());
            let is_next = |other: usize| {
                lines
                    .iter()
                    .take(other.max(index))
                    .skip(other.min(index) + 1)
                    .all(|line| line.trim().starts_with('#'))
            };
            let is_near = |(path, line, _): (&str, usize, usize)| {
                path.ends_with(&file) && (is_next(line - 1) || Some(line - 1) == opening)
            };
            if !matches!(&errors[..], [error] if error.location().is_some_and(is_near)) {
                let found: Vec<_> = errors
                    .iter()
                    .map(|error| (error.location().map(|(_, line, _)| line), error.message()))
                    .collect();
                faults.push(format!("{file}:{} `{slip}`: {found:?}", index + 1));
            }
            counts[sort] += 1;
        }
        std::fs::write(folder.path().join(&file), text).unwrap();
    }
    assert!(faults.is_empty(), "{} of {counts:?}:\n{}", faults.len(), faults.join("\n"));
    assert!(
        counts.iter().sum::<usize>() >= 200 && counts.iter().all(|&count| count >= 10),
        "{counts:?}"
    );
}
