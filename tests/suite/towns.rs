//! The two shipped towns with cultures.

use std::collections::BTreeSet;

use folkways::{HappeningKind, PlotKind, Project};

use crate::support::*;

#[test]
fn the_town_is_the_papers_setting_and_its_funeral_offends_both_sides() {
    let mut town = Project::load("town").unwrap().start(1);
    assert!(town.map().plots.iter().filter(|plot| plot.kind == PlotKind::Building).count() >= 30);
    assert_eq!(number(&town, "count p: Person"), 203.0);
    for class in ["upper", "middle", "lower"] {
        for faction in ["reed", "lantern", "flint"] {
            assert!(
                number(
                    &town,
                    &format!("count p: Person where p.class is {class} and p.faction is {faction}")
                ) >= 15.0
            );
        }
    }
    let end = town.now() + std::time::Duration::from_secs(11 * 3600);
    let day: Vec<_> = town.run_until(end).collect();
    assert_eq!((town.take_diagnostics(), town.broken_invariants()), (vec![], vec![]));
    for (norm, keepers) in
        [("keening", "reedfolk(X) or reed_raised(X)"), ("graveside_silence", "flintfolk(X)")]
    {
        let offended: BTreeSet<_> = all(&day, HappeningKind::Offended, norm)
            .iter()
            .flat_map(|offence| &offence.agent)
            .collect();
        assert!(
            offended.len() > 5
                && offended.iter().all(|agent| holds(&town, &keepers.replace('X', agent))),
            "{norm}"
        );
    }
    let hers: Vec<_> = day
        .iter()
        .filter(|happening| happening.kind == HappeningKind::Breach && happening.args[0] == "ilse")
        .map(|breach| &breach.name)
        .collect();
    assert_eq!(hers, ["graveside_silence"], "she keeps both norms, and breaks the cheaper");
    for action in
        ["buy_wares", "haggle", "give_alms", "take_statements", "slip_off_shoes", "stack_a_stone"]
    {
        assert!(!all(&day, HappeningKind::Done, action).is_empty(), "nobody does `{action}`");
    }
}

#[test]
fn the_harbour_runs_on_the_same_script_with_its_invariants_whole() {
    let scripts =
        |scene| read(scene).lines().find(|line| line.starts_with("scripts:")).unwrap().to_owned();
    assert_eq!(scripts("scenes/harbour.yaml"), scripts("scenes/town.yaml"));
    let mut town = Project::load("harbour").unwrap().start(1);
    town.skip_to(town.now() + std::time::Duration::from_secs(9 * 3600));
    let evening = run(&mut town, 150);
    assert_eq!(town.take_diagnostics(), []);
    assert!(all(&evening, HappeningKind::Done, "tread_softly").len() > 10);
    assert_eq!(all(&evening, HappeningKind::Breach, "unhurried_welcome").len(), 0);
}

/// The share of the time away from home that is spent on wholly friendly ground.
fn friendly_share(arguments: &str) -> f64 {
    let folder = folder(&[]);
    assert_eq!(
        folkways(folder.path(), &format!("run {arguments} --for 4h --quiet --stats out.csv")).0,
        0
    );
    let table = std::fs::read_to_string(folder.path().join("out.csv")).unwrap();
    let rows = table.lines().filter(|line| line.starts_with("minutes_on_ground,,"));
    let minutes: Vec<f64> =
        rows.map(|row| row.rsplit(',').next().unwrap().parse().unwrap()).collect();
    minutes[0] / minutes.iter().sum::<f64>()
}

#[test]
fn with_layers_on_more_time_is_spent_on_friendly_ground() {
    for (scene, layers) in [("town", "class faction gender"), ("harbour", "origin calling")] {
        let off: String = layers.split(' ').map(|layer| format!(" --layer-off {layer}")).collect();
        for seed in 1..=2 {
            let [on, off] =
                ["", &off].map(|flags| friendly_share(&format!("{scene} --seed {seed}{flags}")));
            assert!(on > off + 0.1, "{scene}, seed {seed}: {on} against {off}");
        }
    }
}
