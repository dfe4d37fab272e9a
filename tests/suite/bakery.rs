//! The shipped scene.

use std::collections::HashMap;
use std::time::Duration;

use folkways::{HappeningKind, Project, Verdict};

use crate::support::*;

const DAY: u64 = 24 * 60;
const ALL_MONEY: &str =
    "(total p: Person of p.money + p.savings) + (total b: Business of b.till) + chest.coins";

fn bakery() -> Project {
    Project::load(repository("scenes/bakery.yaml")).unwrap()
}

#[test]
fn the_morning_is_told_as_it_always_was() {
    let morning = run(&mut bakery().start(1), 120);
    let lines: Vec<String> =
        morning.iter().filter_map(|h| Some(format!("{}  {}", h.time, h.text.as_ref()?))).collect();
    insta::assert_snapshot!(lines.join("\n"));
}

#[test]
fn on_any_seed_everyone_eats_and_sleeps_nobody_dithers_and_no_money_is_lost() {
    let project = bakery();
    for seed in 1..=20 {
        let mut town = project.start(seed);
        let (money, mut day) = (number(&town, ALL_MONEY), Vec::new());
        for _ in 0..DAY / 30 {
            day.extend(run(&mut town, 30));
            assert_eq!(number(&town, ALL_MONEY), money, "seed {seed}");
        }
        assert_eq!(town.take_diagnostics(), [], "seed {seed}");
        for figure in town.frame().figures {
            let their_day: Vec<_> =
                day.iter().filter(|h| h.agent.as_ref() == Some(&figure.id)).cloned().collect();
            let count = |kind| their_day.iter().filter(|h| h.kind == kind).count();
            let who = format!("{} on seed {seed}", figure.id);
            assert!(
                all(&their_day, HappeningKind::Achieved, "eat").len() >= 2,
                "{who} went hungry"
            );
            assert_eq!(all(&their_day, HappeningKind::Done, "sleep").len(), 1, "{who}");
            assert!(
                count(HappeningKind::Stuck) + count(HappeningKind::Failed) <= 6,
                "{who} kept failing"
            );
            assert!(count(HappeningKind::Interrupted) <= 10, "{who} dithered");
        }
        for action in ["work", "withdraw", "buy", "cook", "dine", "bake"] {
            assert!(
                !all(&day, HappeningKind::Done, action).is_empty(),
                "no {action} on seed {seed}"
            );
        }
    }
}

#[test]
fn the_size_of_the_steps_makes_no_difference() {
    let project = bakery();
    let whole = run(&mut project.start(3), DAY);
    let (mut town, mut pieces) = (project.start(3), Vec::new());
    let end = town.now() + Duration::from_secs(DAY * 60);
    while town.now() < end {
        let stop = end.min(town.now() + Duration::from_millis(77_777));
        pieces.extend(town.run_until(stop));
        town.frame();
    }
    assert_eq!(whole, pieces);
}

#[test]
fn every_cause_is_an_earlier_happening_and_every_action_has_one() {
    let day = run(&mut bakery().start(1), DAY);
    let times: HashMap<u64, _> =
        day.iter().map(|happening| (happening.id, happening.time)).collect();
    for happening in &day {
        assert!(
            happening
                .causes
                .iter()
                .all(|cause| *cause < happening.id && times[cause] <= happening.time)
        );
        assert!(happening.kind != HappeningKind::Action || !happening.causes.is_empty());
    }
}

#[test]
fn with_the_bank_closed_the_penniless_have_a_clear_reason() {
    let decision =
        bakery_with("is: Bank,", "is: Bank, affords: [],").start(1).next_decision(None).unwrap();
    assert_eq!(decision.verdict, Verdict::Impossible, "{decision}");
    let tree = decision.to_string();
    assert!(
        tree.contains("buy needs mina.money >= ") && tree.contains("✗ no bank is open"),
        "{tree}"
    );
}

#[test]
fn with_the_bank_closed_another_bank_gives_another_plan() {
    let project =
        bakery_with("  bank: {is: Bank,", "  post_office: Bank\n  bank: {is: Bank, affords: [],");
    let mut town = project.start(1);
    assert_eq!(
        steps(&town.next_decision(None).unwrap())[..2],
        ["go post_office", "withdraw post_office"]
    );
    assert!(
        all(&run(&mut town, 60), HappeningKind::Achieved, "eat").iter().any(|h| h.args == ["mina"])
    );
}

#[test]
fn a_hundred_thousand_irrelevant_items_change_neither_the_plan_nor_its_nodes() {
    let junk = "\nthings:
  junk: {is: Item, count: 40000, at: any Shop}
  clutter: {is: Item, count: 20000, at: rose_cottage}
  cargo: {is: Bread, count: 40000, at: workshop}\n";
    let plain = bakery().start(1).next_decision(None).unwrap();
    let mut cluttered = bakery_with("\nthings:\n", junk).start(1);
    assert!(number(&cluttered, "count i: Item") > 100_000.0);
    let decision = cluttered.next_decision(None).unwrap();
    // The cargo takes the first numbers that loaves have.
    let unnumbered =
        |decision| steps(decision).join(", ").replace(|letter: char| letter.is_ascii_digit(), "");
    assert_eq!((unnumbered(&decision), decision.nodes), (unnumbered(&plain), plain.nodes));
    assert_eq!(plain.steps.len(), 7);
}
