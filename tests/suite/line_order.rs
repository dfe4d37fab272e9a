//! The order of the lines in a KB or a scene decides nothing.

use std::collections::BTreeMap;
use std::time::Duration;

use folkways::{HappeningKind, Project};
use rayon::prelude::*;

use crate::random_scenes::busy_town;
use crate::support::*;

fn shuffle<T>(items: &mut [T], dice: &mut impl FnMut(usize) -> usize) {
    (1..items.len()).rev().for_each(|last| items.swap(last, dice(last + 1)));
}

/// Lines, in groups within which every brace is closed.
fn blocks<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<Vec<&'a str>> {
    let (mut blocks, mut depth) = (Vec::<Vec<&str>>::new(), 0);
    for line in lines {
        let goes_on = ["then ", "else "].iter().any(|word| line.trim_start().starts_with(word))
            || blocks.last().and_then(|block| block.last()).is_some_and(|last| {
                last.ends_with([',', '=', '(']) || last.ends_with(" and") || last.ends_with(" or")
            });
        if depth == 0 && !goes_on {
            blocks.push(Vec::new());
        }
        blocks.last_mut().unwrap().push(line);
        depth = depth + line.matches('{').count() - line.matches('}').count();
    }
    blocks
}

/// Shuffles the declarations, and with `clauses_too`, the clauses of each.
fn shuffled_kb(kb: &str, clauses_too: bool, dice: &mut impl FnMut(usize) -> usize) -> String {
    let mut declarations = blocks(kb.lines().filter(|line| !line.trim_start().starts_with('#')));
    shuffle(&mut declarations, dice);
    for declaration in declarations.iter_mut().filter(|_| clauses_too) {
        if let [_, inside @ .., _] = &mut declaration[..] {
            let mut clauses = blocks(inside.iter().copied());
            shuffle(&mut clauses, dice);
            inside.copy_from_slice(&clauses.concat());
        }
    }
    declarations.concat().join("\n")
}

/// Shuffles the entries of `places`, `ways`, `things` and `crowds`.
fn shuffled_scene(scene: &str, dice: &mut impl FnMut(usize) -> usize) -> String {
    let lines: Vec<&str> = scene
        .lines()
        .filter(|line| !line.trim().is_empty() && !line.trim().starts_with('#'))
        .collect();
    let section = |lines: &[&str]| {
        let mut entries: Vec<&[&str]> =
            lines[1..].chunk_by(|_, next| next.starts_with("   ")).collect();
        if ["places:", "ways:", "things:", "crowds:"].contains(&lines[0]) {
            shuffle(&mut entries, dice);
            // YAML wants an anchor before its aliases.
            entries.sort_by_key(|entry| !entry.iter().any(|line| line.contains('&')));
        }
        [&lines[..1], &entries.concat()].concat().join("\n")
    };
    lines.chunk_by(|_, next| next.starts_with(' ')).map(section).collect::<Vec<_>>().join("\n")
}

fn shuffled(kb: &str, scene: &str, clauses_too: bool, order: u64) -> Project {
    let dice = &mut dice(order);
    let scene = format!("use: rules\n{}", shuffled_scene(scene, dice));
    load(&[("rules.kb", &shuffled_kb(kb, clauses_too, dice)), ("scene.yaml", &scene)])
}

/// The actions and mishaps that are seen through in a run, each as `name arg arg`.
fn outcomes(project: &Project, seed: u64, length: Duration) -> Vec<String> {
    let mut town = project.start(seed);
    let chronicle = town.run_until(town.now() + length);
    let done = chronicle.filter(|happening| {
        matches!(
            happening.kind,
            HappeningKind::Done | HappeningKind::Mishap | HappeningKind::Occasion
        )
    });
    done.map(|happening| format!("{} {}", happening.name, happening.args.join(" "))).collect()
}

const COMMON: &str = "kind Hand is Agent { is_done: yes or no = no }
kind Prize { worth: number = 1 }
kind Stall is Place { affords prizes }
affordance prizes
goal finish(me: Hand) {
  when not me.is_done and me is ann
  wants me.is_done
}
thing ann: Hand
";

const FAIR: &str = "map: {streets: [[[0, 0], [100, 0], [200, 0]]]}
places:
  green: {position: [100, 12]}
  east: {is: Stall, position: [160, 12]}
  west: {is: Stall, position: [40, 12]}
things:
  ann: {is: Hand, at: green}
  bo: {is: Hand, at: green}
  cy: {is: Hand, at: green}
  cup: {is: Prize, at: green}
  vase: {is: Prize, at: green}
";

/// Each is a tie: its rules, and how each of its two outcomes begins.
const TIES: [(&str, &str, [&str; 2]); 15] = [
    (
        "a race between two people",
        "goal grab(me: Hand) {\n when me is not ann\n wants done win(me)\n again after 1 day\n}\naction win(me: Hand) {\n occupies ann\n takes 1 minute\n}",
        ["win bo", "win cy"],
    ),
    (
        "two goals",
        "goal one(me: Hand) {\n when me is ann\n wants done hop(me)\n}\ngoal two(me: Hand) {\n when me is ann\n wants done skip(me)\n}\naction hop(me: Hand) { takes 9 minutes }\naction skip(me: Hand) { takes 9 minutes }",
        ["hop", "skip"],
    ),
    (
        "two targets of a goal",
        "goal covet(me: Hand, prize: Prize) {\n when me is ann\n wants done win(me, prize)\n}\naction win(me: Hand, prize: Prize) { takes 9 minutes }",
        ["win ann cup", "win ann vase"],
    ),
    (
        "two venues",
        "goal roam(me: Hand) {\n when me is ann\n seeks prizes at stall\n wants me at stall\n again after 1 day\n}",
        ["go ann east", "go ann west"],
    ),
    (
        "two things for a plan",
        "action win(me: Hand, prize: Prize) {\n needs me at prize\n causes me.is_done becomes yes\n}",
        ["win ann cup", "win ann vase"],
    ),
    (
        "two places for a plan",
        "action win(me: Hand, stall: Stall) {\n needs me at stall\n causes me.is_done becomes yes\n}",
        ["win ann east", "win ann west"],
    ),
    (
        "two actions",
        "action hop(me: Hand) { causes me.is_done becomes yes }\naction skip(me: Hand) { causes me.is_done becomes yes }",
        ["hop", "skip"],
    ),
    (
        "two methods",
        "event caper(me: Hand) {\n method left { steps hop(me) }\n method right { steps skip(me) }\n}\naction hop(me: Hand) { takes 1 minute }\naction skip(me: Hand) { takes 1 minute }\ngoal play(me: Hand) {\n when me is ann\n wants done caper(me)\n again after 1 day\n}",
        ["hop", "skip"],
    ),
    (
        "two people to ask",
        "event lesson(me: Hand, other: Hand) {\n needs other is not me\n steps teach(other, me)\n}\naction teach(me: Hand, pupil: Hand) {\n only within lesson\n causes pupil.is_done becomes yes\n}",
        ["teach bo", "teach cy"],
    ),
    (
        "the most of two equals",
        "mishap pick(prize: Prize) {\n about every 10 seconds\n needs prize is (most other: Prize by other.worth)\n}",
        ["pick cup", "pick vase"],
    ),
    (
        "a mishap's draw",
        "action shake(me: Hand) { causes me.is_done becomes yes }\nmishap topple(hand: Hand, prize: Prize) { upon shake(hand) }",
        ["topple ann cup", "topple ann vase"],
    ),
    (
        "two mishaps that follow one action",
        "action shake(me: Hand) { causes me.is_done becomes yes }\nmishap crack(hand: Hand) {\n upon shake(hand)\n needs hand.speed > 0\n causes hand.speed becomes 0\n}\nmishap chip(hand: Hand) {\n upon shake(hand)\n needs hand.speed > 0\n causes hand.speed becomes 0\n}",
        ["crack", "chip"],
    ),
    (
        "two chances that both come up",
        "action shake(me: Hand) {\n causes me.is_done becomes yes\n takes 1 minute\n sometimes 100% crack instead { }\n sometimes 100% chip instead { }\n}",
        ["crack", "chip"],
    ),
    (
        "two reflexes",
        "mishap bang() { about every 1 minute }\naction shake(me: Hand) { causes me.is_done becomes yes }\naction gasp(me: Hand, other: Hand) {\n upon shake(other)\n uses mouth\n takes 1 second\n}\naction yelp(me: Hand, other: Hand) {\n upon shake(other)\n uses mouth\n takes 1 second\n}",
        ["gasp bo", "yelp bo"],
    ),
    (
        "two things for one occasion",
        "occasion show(prize: Prize) {\n every day at 06:05\n lasts 1 hour\n needs ann.speed > 0\n causes ann.speed becomes 0\n}",
        ["show cup", "show vase"],
    ),
];

#[test]
fn each_side_of_a_tie_wins_half_the_time_however_the_lines_are_shuffled() {
    const SEEDS: u64 = 100;
    let faults = TIES.par_iter().filter_map(|(tie, rules, sides)| {
        let wins = (1..=4).map(|order| {
            let project = shuffled(&format!("{COMMON}{rules}"), FAIR, true, order);
            let winner = |seed| {
                let outcomes = outcomes(&project, seed, Duration::from_secs(600));
                let side =
                    |outcome: &String| sides.iter().position(|side| outcome.starts_with(side));
                outcomes.iter().find_map(side).unwrap_or_else(|| panic!("{tie}: {outcomes:?}"))
            };
            (0..SEEDS).filter(|&seed| winner(seed) == 0).count()
        });
        // A fair coin falls outside this once in 2,500 tries.
        let wins: Vec<usize> = wins.collect();
        (!wins.iter().all(|wins| (33..=67).contains(wins))).then(|| format!("{tie}: {wins:?}"))
    });
    assert_eq!(faults.collect::<Vec<_>>(), [""; 0]);
}

/// In how many of some runs each outcome comes about at all.
fn rates(project: &Project, seeds: u64, length: Duration) -> BTreeMap<String, u64> {
    let mut rates = BTreeMap::new();
    for seed in 0..seeds {
        let mut outcomes = outcomes(project, seed, length);
        // What a scene leaves unnamed is numbered by its place in the file.
        let unnumbered = |outcome: &String| {
            outcome
                .split(' ')
                .filter_map(|word| word.split('#').next())
                .collect::<Vec<_>>()
                .join(" ")
        };
        outcomes = outcomes.iter().map(unnumbered).collect();
        outcomes.sort_unstable();
        outcomes.dedup();
        outcomes.into_iter().for_each(|outcome| *rates.entry(outcome).or_default() += 1);
    }
    rates
}

/// The outcomes whose rates differ by more than chance would make them: four standard errors, if
/// each run were drawn afresh.
fn moved(one: &BTreeMap<String, u64>, other: &BTreeMap<String, u64>, seeds: u64) -> Vec<String> {
    let differs = |outcome: &String| {
        let [one, other] = [one, other].map(|rates| *rates.get(outcome).unwrap_or(&0) as f64);
        let share = (one + other) / 2.0 / seeds as f64;
        let error = (2.0 * seeds as f64 * share * (1.0 - share)).sqrt();
        ((one - other).abs() > 4.0 * error).then(|| format!("{outcome}: {one}, then {other}"))
    };
    one.keys()
        .chain(other.keys().filter(|outcome| !one.contains_key(*outcome)))
        .filter_map(differs)
        .collect()
}

#[test]
fn shuffling_a_random_towns_lines_moves_the_rate_of_no_outcome() {
    const SEEDS: u64 = 24;
    let towns = std::env::var("FOLKWAYS_SCENES").map_or(30, |count| count.parse().unwrap());
    (0..towns).into_par_iter().for_each(|town| {
        let (kb, scene) = busy_town(town);
        let [one, other] = [1, 2].map(|order| {
            rates(&shuffled(&kb, &scene, false, 2 * town + order), SEEDS, Duration::from_secs(3600))
        });
        assert!(one.len() > 3, "town {town}: {one:?}");
        assert_eq!(moved(&one, &other, SEEDS), [""; 0], "town {town}:\n{kb}\n{scene}");
    });
}

#[test]
fn shuffling_the_shipped_files_moves_the_rate_of_no_outcome() {
    const SEEDS: u64 = 40;
    let (copy, dice) = (workshop(), &mut dice(1));
    for file in files_in(&copy.path().join("kb")) {
        let text = std::fs::read_to_string(&file).unwrap();
        // A language's and a motion's lines are in an order that means something.
        if !file.parent().unwrap().ends_with("std") || text.contains("\ngoal ") {
            std::fs::write(file, shuffled_kb(&text, false, dice)).unwrap();
        }
    }
    let scenes = ["bakery", "burglary", "clinic", "dinner", "market"].map(|name| {
        let path = format!("scenes/{name}.yaml");
        std::fs::write(copy.path().join(&path), shuffled_scene(&read(&path), dice)).unwrap();
        path
    });
    scenes.par_iter().for_each(|path| {
        let [one, other] = [repository(path), copy.path().join(path)].map(|scene| {
            let project = shipped(scene);
            rates(&project, SEEDS, project.duration())
        });
        assert_eq!(moved(&one, &other, SEEDS), [""; 0], "{path}");
    });
}
