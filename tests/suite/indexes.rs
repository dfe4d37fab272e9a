//! An index finds just what trying every thing of the kind would.

use folkways::Simulation;

use crate::support::*;

const RULES: &str = "
affordance shelter
kind Hall is Place { affords shelter from 06:02 to 06:20 }
kind Hut is Place
kind Yard is Place { roofed = no }
kind Crate { owner: optional Rover
 is_open: yes or no = no
 state: one of { new, worn, split } = new }
kind Purse { secret holder }
kind Rover is Agent { friend: optional Rover }
relation likes(a: Rover, b: Thing)
action stroll(me: Rover, place: Place) { needs me at place\n takes 10 to 60 seconds }
relation fancies(me: Rover, place: Place)
goal roam(me: Rover, place: Place) { when fancies(me, place)\n wants done stroll(me, place) }
mishap whim(r: Rover, place: Place) { about every 4 minutes\n causes fancies(r, place) }
mishap tire(r: Rover, place: Place) { upon stroll(r, place)\n causes not fancies(r, place) }
mishap lift(c: Crate, r: Rover) { about every 5 minutes\n causes c.holder becomes r\n causes c.owner becomes r }
mishap drop(r: Rover, c: Crate) { about every 2 minutes\n needs c.holder is r\n causes c.holder becomes r.place }
mishap pack(p: Purse, c: Crate) { about every 5 minutes\n causes p.holder becomes c }
mishap pocket(p: Purse, r: Rover) { about every 5 minutes\n causes p.holder becomes r }
mishap lose(p: Purse) { about every 20 minutes\n causes p.holder becomes nothing }
mishap prise(c: Crate) { about every 5 minutes\n causes c.is_open becomes not c.is_open\n causes c.state becomes if c.is_open then worn else split }
mishap deliver(r: Rover) { about every 20 minutes\n creates Crate with holder = r.place, is_open = yes }
mishap rot(r: Rover, c: Crate) { about every 30 minutes\n needs c.state is worn and c.holder is r and r.friend is r\n removes c }
mishap warm(a: Rover, b: Rover, t: Thing) { about every 5 minutes\n causes likes(a, t)\n causes a.friend becomes b }
";

const SCENE: &str = "use: rules
places:
  hall: {is: Hall, rooms: [porch, vault]}
  yard: Yard
  hut: {is: Hut, count: 9}
ways:
  pane: {between: [outdoors, vault], see_through: yes}
  stile: {between: [yard, porch]}
things:
  crate: {is: Crate, count: 9, at: outdoors}
  purse: {is: Purse, count: 9, at: yard}
crowds:
  rover: {count: 6, is: Rover, home: any Hut}
  mole: {count: 4, is: Rover, sight: 1 metre, at: outdoors}
";

const ANCHORS: [&str; 15] = [
    "pane",
    "rover_1",
    "rover_2",
    "mole_1",
    "crate_1",
    "crate_2",
    "purse_1",
    "purse_2",
    "hall",
    "vault",
    "yard",
    "outdoors",
    "purse_3.place",
    "crate_3.owner",
    "rover_3.place",
];

/// Each is a kind for `v`, and a condition on it and on `E`, which an index serves.
const CONDITIONS: [(&str, &str); 30] = [
    ("Way", "mole_2 sees v"),
    ("Thing", "v is E"),
    ("Thing", "v.holder is E"),
    ("Thing", "v.place is E.place"),
    ("Rover", "v.home is E.place"),
    ("Thing", "v at E"),
    ("Place", "v at E"),
    ("Purse", "v at E"),
    ("Thing", "E at v"),
    ("Purse", "E at v"),
    ("Place", "E at v"),
    ("Rover", "likes(v, E)"),
    ("Thing", "rover_1 sees v"),
    ("Place", "mole_2 sees v"),
    ("Place", "v affords shelter"),
    ("Thing", "distance(v, E) < 25 metres"),
    ("Purse", "distance(E, v) <= 0 metres"),
    ("Rover", "9 km > distance(v, E)"),
    ("Place", "distance(v, E) < 40 metres"),
    ("Rover", "distance(v.home, E) < 40 metres"),
    ("Purse", "distance(v.place, E) < 40 metres"),
    ("Rover", "v sees E"),
    ("Crate", "v.is_open"),
    ("Crate", "v.state is worn"),
    ("Crate", "v.state is new"),
    ("Crate", "v.is_open is crate_3.is_open"),
    ("Thing", "v at E or v.holder is rover_2"),
    ("Rover", "likes(v, E) or v.friend is rover_1"),
    ("Thing", "(some w: Rover where w.friend is rover_1 and likes(w, v))"),
    ("Crate", "distance(v.owner.friend, E) < 30 metres"),
];

/// `or no` hides a condition from the indexes, and changes nothing else.
fn disagreement(
    town: &Simulation,
    kind: &str,
    condition: &str,
    believer: Option<&str>,
) -> Option<String> {
    let [indexed, scanned] = [condition.to_owned(), format!("(({condition}) or no)")]
        .map(|filter| format!("(count v: {kind} where {filter})"));
    let prefix = believer.map_or(String::new(), |believer| format!("{believer} believes "));
    let question = format!("{prefix}({indexed} is {scanned})");
    (!holds(town, &question)).then(|| format!("at {}: {prefix}{indexed}", town.now()))
}

#[test]
fn every_index_agrees_with_a_scan_in_truth_and_in_belief() {
    let (project, mut wrong) = (load(&[("rules.kb", RULES), ("scene.yaml", SCENE)]), Vec::new());
    for seed in 0..4 {
        let (mut town, mut dice) = (project.start(seed), dice(seed));
        for _ in 0..25 {
            town.skip_to(town.now() + std::time::Duration::from_secs(dice(120) as u64));
            for (kind, condition) in CONDITIONS {
                let condition = condition.replace('E', ANCHORS[dice(ANCHORS.len())]);
                for believer in [None, Some("rover_1"), Some("mole_2")] {
                    wrong.extend(disagreement(&town, kind, &condition, believer));
                }
            }
        }
        assert_eq!(town.take_diagnostics(), []);
    }
    assert!(
        wrong.is_empty(),
        "{} are wrong:\n{}",
        wrong.len(),
        wrong[..wrong.len().min(40)].join("\n")
    );
}

#[test]
fn a_thing_that_is_nowhere_is_found_by_its_place_and_a_house_by_who_is_in_it() {
    let scene = "places: {house: {rooms: [attic]}}\nthings: {ann: {is: Agent, at: attic}, key: Key}
facts: [key.holder becomes nothing]";
    let town = town("kind Key", scene);
    assert_eq!(number(&town, "count k: Key where k.place is ann.home"), 1.0);
    assert!(holds(&town, "some p: Place where p at ann and p is house"));
}

#[test]
fn things_may_lie_any_number_deep() {
    let facts = (1..100).map(|inner| format!("doll_{inner}.holder becomes doll_{}", inner + 1));
    let scene = format!(
        "places: {{attic: Place}}\nthings: {{doll: {{is: Doll, count: 100, at: attic}}}}\nfacts: [{}]",
        facts.collect::<Vec<_>>().join(", ")
    );
    let mut town = town("kind Doll", &scene);
    assert!(holds(&town, "doll_1.place is attic and (count d: Doll where d at attic) is 100"));
    let refusal = town.command("doll_100.holder becomes doll_1").unwrap_err();
    assert_eq!(refusal.hint(), "it would put a thing inside itself");
}
