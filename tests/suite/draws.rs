//! What chance picks, how often, and who wins a tie.

use folkways::{Answer, HappeningKind, Simulation};

use crate::support::*;

const GOSSIP: &str = "
kind Villager is Agent {
  heard: 0.. = 0
  deaf: yes or no = no
  mate: optional Villager
}
";

fn village(rules: &str, count: usize) -> Simulation {
    town(
        &format!("{GOSSIP}{rules}"),
        &format!("crowds:\n  villager: {{count: {count}, is: Villager}}"),
    )
}

fn skip(town: &mut Simulation, minutes: u64) {
    town.skip_to(town.now() + std::time::Duration::from_secs(60 * minutes));
    assert_eq!(town.take_diagnostics(), []);
}

#[test]
fn a_mishap_draws_evenly_from_all_who_meet_its_needs() {
    for need in ["yes", "not listener.deaf", "listener at teller and not listener.deaf"] {
        let kb = format!(
            "{GOSSIP}kind Crier\nmishap cry(teller: Crier, listener: Villager) {{
               about every 1 second\n needs {need}\n causes listener.heard rises by 1 }}"
        );
        let scene = "places: {hall: Place}\nthings: {crier: {is: Crier, at: hall}}\ncrowds:
  first: {count: 70, is: Villager, at: hall}
  old: {count: 300, is: Villager, at: hall, deaf: yes}
  last: {count: 70, is: Villager, at: hall, speed: 2}";
        let mut town = town(&kb, scene);
        skip(&mut town, 100);
        let heard = |who| number(&town, &format!("total v: Villager where {who} of v.heard"));
        let (first, last) = (heard("not v.deaf and v.speed < 2"), heard("v.speed is 2"));
        assert!((first / last - 1.0).abs() < 0.15, "{need}: {first} and {last}");
        assert_eq!(heard("v.deaf") == 0.0, need != "yes");
        assert!(holds(&town, "every v: Villager where not v.deaf has v.heard > 0"));
    }
}

#[test]
fn a_mishap_finds_the_one_in_thousands_who_meets_its_needs() {
    let kb = format!(
        "{GOSSIP}mishap shout(v: Villager) {{ upon noon()\n needs v.deaf\n causes v.heard rises by 1 }}
         mishap noon() {{ }}"
    );
    let scene =
        "crowds:\n  young: {count: 5000, is: Villager}\n  old: {count: 1, is: Villager, deaf: yes}
timeline: {start: noon()}";
    let mut town = town(&kb, scene);
    skip(&mut town, 1);
    assert_eq!(number(&town, "total v: Villager of v.heard"), 1.0);
}

#[test]
fn a_draw_costs_no_more_in_a_larger_town() {
    for need in
        ["other is not first", "other at first", "other.mate is first", "other.heard < 1000"]
    {
        let rules = format!(
            "mishap chat(first: Villager, other: Villager) {{
               about every 5 minutes\n needs {need}\n causes other.heard rises by 1 }}"
        );
        assert_work_follows_size(40, 30, |count| village(&rules, count));
    }
}

#[test]
fn a_period_that_is_worked_out_keeps_its_rate_below_a_second() {
    let ticks = |period: &str| {
        let kb = format!(
            "kind Clock {{ period: duration = {period} }}\nmishap tick(c: Clock) {{ about every c.period }}"
        );
        let mut town = town(&kb, "things: {clock: Clock}");
        let count = all(&run(&mut town, 1), HappeningKind::Mishap, "tick").len();
        (count, town.take_diagnostics())
    };
    assert!(matches!(ticks("10 ms"), (5_800..6_200, problems) if problems.is_empty()));
    let (count, problems) = ticks("2 ms");
    assert!(count == 0 && problems[0].hint().contains("less than 10 ms"), "{problems:?}");
}

/// How often `ann` is the answer over 60 seeds, which must not depend on who is listed first.
fn wins_of_ann(rules: &str, question: &str) -> usize {
    let winners = |people: &str| -> Vec<bool> {
        let scene =
            format!("use: rules\nthings: {{{people}, cup: Cup}}\ntimeline: {{start: award(cup)}}");
        let kb = format!("{GOSSIP}kind Cup {{ winner: optional Villager }}\n{rules}");
        let project = load(&[("rules.kb", &kb), ("scene.yaml", &scene)]);
        let wins = |seed| {
            let mut town = project.start(seed);
            skip(&mut town, 1);
            town.ask(question).unwrap() == Answer::Name("ann".to_owned())
        };
        (0..60).map(wins).collect()
    };
    let wins = winners("ann: Villager, bo: Villager");
    assert_eq!(wins, winners("bo: Villager, ann: Villager"));
    wins.into_iter().filter(|&wins| wins).count()
}

#[test]
fn the_seed_and_not_the_order_of_lines_breaks_a_tie() {
    let award = "mishap award(cup: Cup) { causes cup.winner becomes v for every v: Villager }";
    for question in ["most v: Villager by v.heard", "least v: Villager by v.heard", "cup.winner"] {
        assert!((18..=42).contains(&wins_of_ann(award, question)), "{question}");
    }
}
