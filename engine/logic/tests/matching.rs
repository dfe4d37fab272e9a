use super::Fixture;
use crate::base::{HOUR, Time};
use crate::logic::{Bindings, Flow, GO_ON, STOP};
use crate::model::{EntityId, Op, Value};

fn town() -> Fixture {
    let mut town = Fixture::new("");
    town.now = Time(12 * HOUR);
    town.add("cart", "Box", Some("outdoors"));
    town.add("cy", "Person", Some("outdoors"));
    town.put_on_map("cart", 10, 0);
    town.put_on_map("cy", 11, 0);
    town.change(&["likes(ann, bo)", "likes(kit, bo)", "likes(bo, kit)", "ann.friend becomes bo"]);
    town
}

/// Compares what the indexes find for `found` with trying each thing, and says if they scanned.
#[track_caller]
fn scans_to_match(town: &Fixture, kind: &str, condition: &str) -> bool {
    let question = town.expression(&format!("some found: {kind} where {condition}"));
    let Op::Gather(_, binder) = &question.op else { panic!("{question:?}") };
    let (evaluator, filter, mut found) = (town.evaluator(), &question.args[0], Vec::new());
    town.state.scans.set(0);
    _ = evaluator.each_satisfying(binder, filter, &mut Bindings::new(), &mut |entity, _| {
        found.push(entity);
        GO_ON
    });
    found.sort();
    let fits = |&thing: &EntityId| {
        evaluator.holds(filter, &mut Bindings::from_elem(thing.into(), binder.slot + 1))
    };
    let all = town.state.of_kinds(town.model.family(binder.kind));
    assert_eq!(found, all.filter(fits).collect::<Vec<_>>(), "{condition}");
    town.state.scans.get() > 0
}

#[test]
fn an_index_finds_each_match_once_without_a_scan() {
    let town = town();
    for (kind, condition) in [
        ("Person", "found is ann.friend"),
        ("Person", "found.friend is bo"),
        ("Person", "found.money > 5 and likes(found, bo)"),
        ("Person", "likes(bo, found)"),
        ("Child", "likes(found, bo)"),
        ("Thing", "found.place is kitchen"),
        ("Thing", "bo sees found"),
        ("Thing", "found affords food"),
    ] {
        assert!(!scans_to_match(&town, kind, condition), "{condition}");
    }
}

#[test]
fn the_indexes_of_at_agree_with_at_itself_for_every_thing() {
    let town = town();
    for name in town.state.names.keys() {
        for kind in ["Person", "Box", "Coin"] {
            assert!(!scans_to_match(&town, kind, &format!("found at {name}")), "{name}");
        }
        for kind in ["Place", "Person", "Box"] {
            assert!(!scans_to_match(&town, kind, &format!("{name} at found")), "{name}");
        }
    }
}

#[test]
fn a_kind_is_scanned_when_no_index_would_find_every_match() {
    let town = town();
    for condition in ["found.money > 5", "not likes(found, bo)", "found.friend is bo.friend"] {
        assert!(scans_to_match(&town, "Person", condition), "{condition}");
    }
}

/// Each pair of a child and a person who like each other, how the search ended and the work left.
fn fond_pairs(town: &Fixture, mut work: usize) -> (Vec<Vec<Value>>, Flow, usize) {
    let needs = &town.model[town.action("hug")].needs;
    let conditions: Vec<_> = needs.iter().map(|need| &need.condition).collect();
    let (open, mut pairs) = ([(0, town.kind("Child")), (1, town.kind("Person"))], Vec::new());
    let mut bindings = Bindings::from_elem(Value::NOTHING, 2);
    let flow =
        town.evaluator().each_match(&conditions, &open, &mut bindings, &mut work, &mut |pair| {
            pairs.push(pair.to_vec());
            GO_ON
        });
    assert_eq!(bindings[..], [Value::NOTHING; 2], "the slots get their old values back");
    (pairs, flow, work)
}

#[test]
fn matching_spends_work_on_each_value_tried_and_stops_when_none_is_left() {
    let mut town = Fixture::new(
        "action hug(me: Child, other: Person) { needs likes(me, other) and likes(other, me) }",
    );
    town.change(&["likes(kit, ann)", "likes(kit, bo)", "likes(bo, kit)"]);
    let pair = town.bindings(&["kit", "bo"]).to_vec();
    assert_eq!(fond_pairs(&town, 10), (vec![pair], GO_ON, 7));
    assert_eq!(fond_pairs(&town, 2), (Vec::new(), STOP, 0));
}
