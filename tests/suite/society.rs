//! The shipped society: how much its people deal with each other, and whether that lasts.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use folkways::HappeningKind::{Action, Done, Interrupted, Refused};
use folkways::{Happening, Simulation};

use crate::support::*;

const DAY: Duration = Duration::from_secs(24 * 3600);
const MEALS: [&str; 7] = [
    "dine",
    "sup_alone",
    "wolf_down",
    "share_supper",
    "pull_up_a_chair",
    "eat_what_is_left",
    "eat_from_the_pot",
];

fn start(scene: &str, seed: u64) -> Simulation {
    shipped(repository(&format!("scenes/{scene}.yaml"))).start(seed)
}

fn days(town: &mut Simulation, count: u32) -> Vec<Happening> {
    let chronicle = town.run_until(town.now() + DAY * count).collect();
    assert_eq!(town.take_diagnostics(), []);
    chronicle
}

/// Each action that was seen through, with all who were in it. A conversation is one action.
fn performances(chronicle: &[Happening]) -> Vec<(&str, Vec<&str>)> {
    let started = |done: &Happening| {
        let start = chronicle.binary_search_by_key(done.causes.first()?, |happening| happening.id);
        Some(&chronicle[start.ok()?])
    };
    let done = chronicle.iter().filter(|happening| happening.kind == Done).filter_map(started);
    // A turn uses no part of its own.
    done.filter(|start| start.kind == Action && !start.parts.is_empty())
        .map(|start| {
            (&*start.name, start.agent.iter().chain(&start.partners).map(|who| &**who).collect())
        })
        .collect()
}

fn median(counts: impl Iterator<Item = usize>) -> usize {
    let mut counts: Vec<usize> = counts.collect();
    counts.sort_unstable();
    counts[counts.len() / 2]
}

fn meals(chronicle: &[Happening]) -> usize {
    let eaten = performances(chronicle).into_iter().filter(|(name, _)| MEALS.contains(name));
    eaten.map(|(_, eaters)| eaters.len()).sum()
}

fn assert_nobody_repeats_a_line(chronicle: &[Happening]) {
    let mut said = BTreeSet::new();
    for happening in chronicle {
        let day = happening.time.millis() / DAY.as_millis() as i64;
        let present = || happening.agent.iter().chain(&happening.partners).chain(&happening.to);
        for line in &happening.speech {
            for listener in present().filter(|&listener| Some(listener) != line.speaker.as_ref()) {
                // A turn that was broken off is said again.
                let is_resumed = || {
                    let cause =
                        chronicle.binary_search_by_key(&happening.causes[0], |cause| cause.id);
                    cause.is_ok_and(|cause| {
                        chronicle[cause].kind == folkways::HappeningKind::Continued
                    })
                };
                let is_new = said.insert((day, &line.speaker, listener, &line.text));
                assert!(is_new || is_resumed(), "{happening:?}");
            }
        }
    }
}

fn assert_people_finish_things_and_take_a_hint(week: &[Happening]) {
    let bell = week.iter().find(|happening| happening.name == "funeral").unwrap();
    for name in ["pray", "withdraw", "dine"] {
        let is_called_away =
            |left: &&Happening| left.args[0].starts_with("constables") || left.time == bell.time;
        assert!(all(week, Interrupted, name).iter().all(is_called_away), "{name}");
    }
    assert!(all(week, Interrupted, "chat").len() * 200 < all(week, Done, "chat").len());
    let mut last = BTreeMap::new();
    for snub in all(week, Refused, "chat") {
        let day = snub.time.millis() / DAY.as_millis() as i64;
        assert!(last.insert(&snub.args, day).is_none_or(|before| day - before >= 3), "{snub:?}");
    }
    assert!(!last.is_empty());
}

#[test]
fn each_file_of_the_society_works_alone() {
    let files = files_in(&repository("kb/society"));
    assert!(!files.is_empty());
    for file in files {
        let name = file.file_stem().unwrap().to_str().unwrap();
        let mut town = load(&[("scene.yaml", &format!("use: [society/{name}]"))]).start(1);
        days(&mut town, 1);
    }
}

#[test]
fn in_a_week_of_the_town_lives_meet() {
    let mut town = start("town", 2);
    let week = days(&mut town, 7);
    let mut lives = BTreeMap::<&str, (usize, BTreeSet<&str>, BTreeSet<&str>)>::new();
    for (name, people) in performances(&week) {
        for &person in &people {
            let (shared, partners, kinds) = lives.entry(person).or_default();
            *shared += usize::from(people.len() > 1);
            partners.extend(people.iter().filter(|&&other| other != person));
            kinds.insert(name);
        }
    }
    assert_eq!(lives.len(), 203);
    assert!(median(lives.values().map(|life| life.0)) >= 6 * 7);
    assert!(median(lives.values().map(|life| life.1.len())) >= 8);
    assert!(median(lives.values().map(|life| life.2.len())) >= 25);
    let lines = week.iter().flat_map(|happening| &happening.speech).map(|line| &line.text);
    assert!(lines.collect::<BTreeSet<_>>().len() >= 500);
    assert_nobody_repeats_a_line(&week);
    assert_people_finish_things_and_take_a_hint(&week);
    let patterns: BTreeSet<_> = town.stories().into_iter().map(|tale| tale.name).collect();
    assert!(patterns.len() >= 12, "{patterns:?}");
}

#[test]
#[ignore = "it takes a minute, so CI runs it apart"]
fn the_town_lasts_nine_weeks_and_what_it_keeps_levels_off() {
    let (mut town, folder) = (start("town", 1), folder(&[]));
    let weeks: Vec<(usize, usize)> = (0..9)
        .map(|_| {
            let eaten = meals(&days(&mut town, 7));
            let save = folder.path().join("save");
            town.save(&save).unwrap();
            (eaten, unpacked(&std::fs::read(save).unwrap()).to_string().len())
        })
        .collect();
    assert!(weeks[8].0 * 100 >= weeks[0].0 * 85, "{weeks:?}");
    // Ties and beliefs are still filling up to their bounds, more slowly each week.
    let gain = |week: usize| weeks[week].1.saturating_sub(weeks[week - 1].1);
    assert!(gain(8) * 50 <= weeks[8].1 && gain(8) * 2 <= gain(4), "{weeks:?}");
}

#[test]
fn the_bakerys_ninth_week_is_as_well_fed_as_its_first() {
    let mut town = start("bakery", 1);
    let weeks: Vec<_> = (0..9).map(|_| days(&mut town, 7)).collect();
    assert!(meals(&weeks[8]) * 100 >= meals(&weeks[0]) * 85);
    let is_for_edith = |gift: &&Happening| gift.args[1] == "edith";
    assert!(weeks.iter().any(|week| all(week, Done, "press_coins_on").iter().any(is_for_edith)));
    let is_ottos = |stuck: &&Happening| stuck.agent.as_deref() == Some("otto");
    assert!(
        !weeks
            .iter()
            .any(|week| all(week, folkways::HappeningKind::Stuck, "eat").iter().any(is_ottos))
    );
}

#[test]
fn word_of_a_gathering_reaches_half_the_lane_and_some_of_those_come() {
    for seed in 1..=6 {
        let mut lane = start("gathering", seed);
        let first_days = days(&mut lane, 2);
        assert_eq!(all(&first_days, Done, "invite").len(), 1, "seed {seed}");
        let told = all(&first_days, folkways::HappeningKind::Told, "plan_a_gathering").into_iter();
        let hearers: BTreeSet<_> =
            told.filter(|told| told.args[0] == "nadia").map(|told| &told.to).collect();
        assert!(hearers.len() >= 13, "seed {seed}");
        let (knew, evening) = (hearers.len(), run(&mut lane, 120));
        let came = all(&evening, Done, "join_the_company").len();
        assert!(came > 0 && came < knew, "seed {seed}: {came} of {knew}");
    }
}

#[test]
fn the_caravanserai_has_something_new_on_sunday() {
    let mut inn = start("caravanserai", 1);
    let (week, sunday) = (days(&mut inn, 6), days(&mut inn, 1));
    let told: BTreeSet<_> =
        week.iter().map(|happening| (&happening.name, &happening.args)).collect();
    let is_new_story = |happening: &Happening| {
        happening.kind == folkways::HappeningKind::Story
            && !told.contains(&(&happening.name, &happening.args))
    };
    assert!(sunday.iter().any(is_new_story));
    assert_nobody_repeats_a_line(&week);
}

#[test]
fn nobody_at_the_party_repeats_a_line() {
    for seed in 1..=10 {
        let evening = run(&mut start("burglary", seed), 90);
        let is_party_talk = |happening: &&Happening| !happening.partners.is_empty();
        let talk: Vec<_> = evening.iter().filter(is_party_talk).cloned().collect();
        assert!(talk.iter().filter(|happening| !happening.speech.is_empty()).count() >= 6);
        assert_nobody_repeats_a_line(&evening);
    }
}

const TWO_KITCHENS: &str = "
use: [society/reputation, society/talk, society/households]
start: monday 08:00
for: 7d
places:
  house: {is: House, position: [40, 30]}
  near_pot: {is: Kitchen, position: [70, 30]}
  far_pot: {is: Kitchen, position: [200, 100]}
  cottage: {is: House, position: [130, 100]}
things:
  cook: {is: Person, home: cottage, shop: near_pot, age: 40, scruples: 100, temper: 0}
  rival: {is: Person, home: cottage, shop: far_pot, age: 40, scruples: 100, temper: 0}
  liar: {is: Person, home: house, age: 70, money: 99}
  ann: {is: Person, home: house, age: 70, money: 99}
";
const SLANDER: &str = "timeline:
  tuesday 20:00:
    - ann.holder becomes house
    - liar.holder becomes house
    - blacken_a_name(liar, ann, cook, near_pot)";

/// A week, and where Ann eats in it, with repeats left out.
fn where_ann_eats(scene: &str, seed: u64) -> (Vec<String>, Vec<Happening>, Simulation) {
    let mut town = load(&[("scene.yaml", scene)]).start(seed);
    let week = days(&mut town, 7);
    let hers = all(&week, Done, "dine").into_iter().filter(|meal| meal.args[0] == "ann");
    let mut kitchens: Vec<_> = hers.map(|meal| meal.args[1].clone()).collect();
    kitchens.dedup();
    (kitchens, week, town)
}

#[test]
fn a_rumour_changes_where_someone_eats() {
    assert_eq!(where_ann_eats(TWO_KITCHENS, 1).0, ["near_pot"]);
    for seed in 1..=10 {
        let (kitchens, _, town) = where_ann_eats(&format!("{TWO_KITCHENS}{SLANDER}"), seed);
        assert_eq!(kitchens[..2], ["near_pot", "far_pot"], "seed {seed}");
        assert!(town.stories().iter().any(|tale| tale.name == "custom_lost"), "seed {seed}");
    }
}

/// Nothing arranges that, so it depends on who meets whom.
#[test]
fn a_false_rumour_often_gets_back_to_its_subject_and_is_corrected() {
    let is_corrected = |&seed: &u64| {
        let (kitchens, week, town) = where_ann_eats(&format!("{TWO_KITCHENS}{SLANDER}"), seed);
        assert!(all(&week, Done, "water_the_soup").is_empty());
        town.stories().iter().any(|tale| tale.name == "lie_comes_home")
            && holds(&town, "ann doubts water_the_soup(cook, near_pot) and trust(ann, liar) < 0")
            && kitchens == ["near_pot", "far_pot", "near_pot"]
    };
    let corrected: Vec<u64> = (1..=10).filter(is_corrected).collect();
    assert!(corrected.len() >= 3, "{corrected:?}");
}
