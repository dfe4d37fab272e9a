//! What a plan picks from many is the best or an even draw, and never the first that is listed.

use std::collections::BTreeSet;

use folkways::HappeningKind::*;

use crate::support::*;

const WINE: &str = "affordance wine
kind Cellar is Place { affords wine\n price: number = 0 }
kind Cask { affords wine }
kind Vintage
relation stocks(cellar: Cellar, vintage: Vintage)
action buy(me: Agent, cellar: Cellar) { needs cellar affords wine and me at cellar\n costs cellar.price }
action tap(me: Agent, cask: Cask) { needs cask affords wine and me at cask }
action taste(me: Agent, vintage: Vintage, cellar: Cellar) { needs stocks(cellar, vintage) and me at cellar }
";

fn wanting(step: &str) -> String {
    format!("{WINE}goal thirst(me: Agent) {{ when yes\n wants done {step}\n again after 1 day }}")
}

/// The things that were an action's second argument.
fn chosen(kb: &str, scene: &str, action: &str) -> BTreeSet<String> {
    all(&play(kb, scene, 30).0, Done, action).iter().map(|deed| deed.args[1].clone()).collect()
}

#[test]
fn venues_that_are_equally_near_are_all_used() {
    let scene = "places: {hall: }
things: {guest: {is: Agent, count: 200, at: hall}, cask: {is: Cask, count: 20, at: hall}}";
    assert_eq!(chosen(&wanting("tap(me, _)"), scene, "tap").len(), 20);
}

fn cellars(near_price: i64, far_price: i64) -> String {
    format!(
        "map: {{grid: [12, 1], block: 80m}}\nthings: {{ola: {{is: Agent, at: near_1}}}}\nplaces:
  far: {{is: Cellar, position: [920, 20], price: {far_price}}}\n{}",
        (1..=8)
            .map(|n| format!(
                "  near_{n}: {{is: Cellar, position: [{}, 20], price: {near_price}}}\n",
                n * 80 - 40
            ))
            .collect::<String>()
    )
}

#[test]
fn a_venue_is_worth_the_walk_only_if_it_is_that_much_cheaper() {
    for (near, far, best) in [(500, 1, "far"), (3, 1, "near_1"), (900_000_000, 2_000_000, "far")] {
        assert!(
            chosen(&wanting("buy(me, _)"), &cellars(near, far), "buy").iter().eq([best]),
            "{near}"
        );
    }
}

#[test]
fn a_cost_below_nothing_is_reported() {
    let mut town = town(&wanting("buy(me, _)"), &cellars(-5, 1));
    run(&mut town, 1);
    assert!(town.take_diagnostics()[0].hint().contains("between 0 and 1,000,000,000"));
}

#[test]
fn of_very_many_pairs_the_nearest_are_weighed_and_all_of_those_have_a_chance() {
    let stock =
        |cellar| (1..=600).map(move |number| format!("  - stocks({cellar}, vintage_{number})\n"));
    let scene = format!(
        "map: {{grid: [12, 1], block: 80m}}
places: {{far: {{is: Cellar, position: [920, 20]}}, near: {{is: Cellar, position: [40, 20]}}}}
things: {{guest: {{is: Agent, count: 30, at: near}}, vintage: {{is: Vintage, count: 600}}}}\nfacts:\n{}",
        stock("far").chain(stock("near")).collect::<String>()
    );
    let (chronicle, _) = play(&wanting("taste(me, _, _)"), &scene, 1);
    let tastings = all(&chronicle, Done, "taste");
    assert_eq!(tastings.iter().filter(|tasting| tasting.args[2] == "near").count(), 30);
    let is_late = |name: &str| name["vintage_".len()..].parse::<u32>().unwrap() > 300;
    assert!((7..24).contains(&tastings.iter().filter(|tasting| is_late(&tasting.args[1])).count()));
}
