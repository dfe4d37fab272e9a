//! The five behaviours of the culture paper, from the shipped KB and policy. Each is measured over
//! many seeds, and again with its cause taken away.

use std::time::Duration;

use folkways::{Happening, HappeningKind, Simulation};

use crate::support::*;

const SEEDS: u64 = 24;

const KB: &str = "use daily_life
layer side { west, east }
layer gender { woman, man }
group westerners {
  members side is west
  WEST
}
group easterners {
  members side is east
  EAST
}
";

/// The two sides mirror each other, and everyone lives on the line between them.
const SCENE: &str = "use: rules
scripts: [culture.rhai]
start: monday 08:00
map: {grid: [5, 1], block: 100m}
regions:
  sunset: {rect: [0, 0, 200, 100], side: west}
  sunrise: {rect: [300, 0, 500, 100], side: east}
places:
  house: {is: House, position: [250, 15]}
  shrine: {is: Shrine, position: [250, 85]}
  west_kitchen: {is: Kitchen, position: [150, 15]}
  east_kitchen: {is: Kitchen, position: [350, 15]}
  west_green: {is: Green, position: [50, 15]}
  east_green: {is: Green, position: [450, 15]}
  west_square: {is: Square, position: [150, 85]}
  east_square: {is: Square, position: [350, 85]}
crowds:
  west: {count: 6, is: Person, home: house, side: west, gender: [woman, man], money: 50, hunger: HUNGER}
  east: {count: 6, is: Person, home: house, side: east, gender: [woman, man], money: 50, hunger: HUNGER}
";

#[derive(Clone, Copy, Default)]
struct Trial<'a> {
    west: &'a str,
    east: &'a str,
    rules: &'a str,
    hunger: u32,
    layer_off: bool,
}

/// Student's t for the hypothesis that `measure` is 0 on average, and that average.
fn effect(trial: Trial, measure: impl Fn(&mut Simulation) -> f64) -> (f64, f64) {
    let kb = KB.replace("WEST", trial.west).replace("EAST", trial.east) + trial.rules;
    let project = load(&[
        ("rules.kb", &kb),
        ("scene.yaml", &SCENE.replace("HUNGER", &trial.hunger.to_string())),
    ]);
    let one = |seed| {
        let mut town = project.start(seed);
        town.command(folkways::Command::Switch { layer: "side".into(), is_on: !trial.layer_off })
            .unwrap();
        let value = measure(&mut town);
        assert_eq!(town.take_diagnostics(), []);
        value
    };
    let (values, count): (Vec<f64>, _) = ((1..=SEEDS).map(one).collect(), SEEDS as f64);
    let mean = values.iter().sum::<f64>() / count;
    let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0);
    assert!(variance > 0.0, "every seed gives {mean}");
    (mean / (variance / count).sqrt(), mean)
}

fn assert_caused(
    with: Trial,
    without: Trial,
    least: f64,
    measure: impl Fn(&mut Simulation) -> f64,
) {
    let (caused, control) = (effect(with, &measure), effect(without, &measure));
    assert!(caused.0 > 6.0 && caused.1 > least, "no effect: (t, mean) is {caused:?}");
    assert!(control.0.abs() < 3.0, "an effect with no cause: (t, mean) is {control:?}");
}

fn minutes(town: &mut Simulation, count: u64) -> Vec<Happening> {
    let end = town.now() + Duration::from_secs(60 * count);
    town.run_until(end).collect()
}

fn side(name: &str) -> &str {
    name.split('_').next().unwrap()
}

/// The westerners' average of something, less the easterners'.
fn gap(samples: &[(&str, f64)]) -> f64 {
    let average = |wanted| {
        let values: Vec<f64> = samples
            .iter()
            .filter(|(agent, _)| side(agent) == wanted)
            .map(|&(_, value)| value)
            .collect();
        values.iter().sum::<f64>() / values.len().max(1) as f64
    };
    average("west") - average("east")
}

/// From -1 if an action is always taken on the other side, to 1 if always on one's own.
fn loyalty(chronicle: &[Happening], actions: &[&str]) -> f64 {
    let taken: Vec<_> =
        actions.iter().flat_map(|name| all(chronicle, HappeningKind::Action, name)).collect();
    let score = |action: &&Happening| {
        if side(&action.args[0]) == side(&action.args[1]) { 1.0 } else { -1.0 }
    };
    taken.iter().map(score).sum::<f64>() / taken.len() as f64
}

#[test]
fn individualists_walk_faster() {
    let control = Trial { hunger: 70, ..Trial::default() };
    let trial =
        Trial { west: "individualism = 70 to 90", east: "individualism = 10 to 30", ..control };
    assert_caused(trial, control, 0.3, |town| {
        let mut frames = Vec::new();
        for _ in 0..2 {
            town.skip_to(town.now() + Duration::from_secs(20));
            frames.push(town.frame().figures);
        }
        let walkers = frames[0]
            .iter()
            .zip(&frames[1])
            .filter(|(_, after)| after.action.as_deref() == Some("go"));
        gap(&walkers
            .map(|(a, b)| (&*a.id, f64::from((a.position[0] - b.position[0]).abs()) / 20.0))
            .collect::<Vec<_>>())
    });
}

#[test]
fn a_group_takes_up_more_often_the_goal_that_it_weighs_more() {
    let trial = Trial { west: "weighs worship 2", east: "weighs worship 0.6", ..Trial::default() };
    assert_caused(trial, Trial::default(), 3.0, |town| {
        let chronicle = minutes(town, 40);
        all(&chronicle, HappeningKind::Goal, "worship")
            .iter()
            .map(|goal| if side(&goal.args[0]) == "west" { 1.0 } else { -1.0 })
            .sum()
    });
}

#[test]
fn idle_people_return_to_friendly_ground() {
    let control = Trial { layer_off: true, ..Trial::default() };
    assert_caused(Trial::default(), control, 0.6, |town| {
        loyalty(&minutes(town, 120), &["stroll", "mingle"])
    });
}

#[test]
fn friendly_venues_are_preferred() {
    let trial = Trial { hunger: 70, ..Trial::default() };
    assert_caused(trial, Trial { layer_off: true, ..trial }, 6.0, |town| {
        let chronicle = minutes(town, 5);
        loyalty(&chronicle, &["dine"]) * all(&chronicle, HappeningKind::Action, "dine").len() as f64
    });
}

#[test]
fn some_groups_do_not_gather_across_gender() {
    let rules = "norm apart(me: Person, spot: Place) {
      among easterners
      when some other: Person where other at spot and other.gender is not me.gender
      forbids mingle(me, spot)
      offence 50
    }";
    assert_caused(Trial { rules, ..Trial::default() }, Trial::default(), 0.3, |town| {
        let (end, mut samples) = (town.now() + Duration::from_secs(3 * 3600), Vec::new());
        while let Some(happening) = { town.run_until(end).next() } {
            if happening.kind == HappeningKind::Action && happening.name == "mingle" {
                let is_mixed = holds(
                    town,
                    &format!(
                        "some p: Person where p at {} and p.gender is not {}.gender",
                        happening.args[1], happening.args[0]
                    ),
                );
                samples.push((happening.args[0].clone(), f64::from(is_mixed)));
            }
        }
        gap(&samples.iter().map(|(agent, value)| (agent.as_str(), *value)).collect::<Vec<_>>())
    });
}
