use super::Fixture;
use crate::base::{Number, Time};
use crate::logic::{Bindings, Fact, Facts, Store};
use crate::model::Value;
use crate::planner::hypothesis::Hypothesis;

const RULES: &str = "
kind Person is Agent {
  coins: 0.. = 5
  age: 0.. = 30
  hat: optional Hat
}
kind Hat
relation likes(a: Person, b: Hat)
";

fn fixture() -> Fixture {
    let mut fixture = Fixture::new(RULES);
    fixture.add("cap", "Hat", Some("hall"));
    fixture.change("ann.hat becomes cap");
    fixture.change("likes(ann, cap)");
    fixture
}

fn set(fixture: &Fixture, state: &mut Hypothesis, attribute: &str, amount: i64) {
    let fact = Fact::Attribute(fixture.thing("ann"), fixture.attribute("Person", attribute));
    state.write(fact, Number::whole(amount).into());
}

fn holds(fixture: &Fixture, state: &Hypothesis, text: &str) -> bool {
    state.evaluator().holds(&fixture.expression(text), &mut Bindings::new())
}

#[test]
fn undoing_gives_back_each_earlier_value_however_long_the_log() {
    let fixture = fixture();
    let mut state = Hypothesis::new(fixture.situation());
    for coins in 101..=160 {
        set(&fixture, &mut state, "coins", coins);
    }
    for mark in (1..=60).rev() {
        state.undo(mark);
        assert!(holds(&fixture, &state, &format!("ann.coins is {}", 100 + mark)), "{mark}");
        assert_eq!(state.changes().count(), 1);
    }
    state.undo(0);
    assert!(holds(&fixture, &state, "ann.coins is 5"));
}

#[test]
fn equal_states_have_equal_fingerprints_however_they_were_reached() {
    let fixture = fixture();
    let fingerprint = |changes: &[(&str, i64)]| {
        let mut state = Hypothesis::new(fixture.situation());
        changes
            .iter()
            .for_each(|&(attribute, amount)| set(&fixture, &mut state, attribute, amount));
        state.fingerprint()
    };
    let direct = fingerprint(&[("coins", 1), ("age", 2)]);
    assert_eq!(direct, fingerprint(&[("age", 9), ("age", 2), ("coins", 1)]));
    assert_ne!(direct, fingerprint(&[("coins", 2), ("age", 1)]));
    assert_eq!(fingerprint(&[("coins", 1), ("coins", 5)]), fingerprint(&[]));
}

#[test]
fn removing_a_thing_ends_all_that_refers_to_it() {
    let fixture = fixture();
    let mut state = Hypothesis::new(fixture.situation());
    state.remove(fixture.thing("cap"), Time(0));
    assert!(!state.exists(fixture.thing("cap")));
    assert!(holds(&fixture, &state, "ann.hat is nothing and not likes(ann, cap)"));
    assert!(holds(&fixture, &state, "no hat: Hat"));
    state.undo(0);
    assert!(holds(&fixture, &state, "ann.hat is cap and likes(ann, cap)"));
}

#[test]
fn a_search_by_holder_finds_things_where_they_are_imagined_to_be() {
    let fixture = fixture();
    let mut state = Hypothesis::new(fixture.situation());
    let new_hat = state.add(fixture.kind("Hat"));
    assert!(new_hat.is_imagined());
    for hat in [new_hat, fixture.thing("cap")] {
        state.set(hat, fixture.model.core.holder, Value::from(fixture.thing("yard")), Time(0));
    }
    assert!(holds(&fixture, &state, "(count hat: Hat where hat.holder is yard) is 2"));
    assert!(holds(&fixture, &state, "no hat: Hat where hat.holder is hall"));
}

#[test]
fn a_read_depends_on_the_plan_if_it_meets_a_change_other_than_a_walk() {
    let fixture = fixture();
    let mut state = Hypothesis::new(fixture.situation());
    set(&fixture, &mut state, "coins", 1);
    state.take(&state.walk_to(fixture.thing("yard"))).unwrap();
    let read = |text| {
        let condition = fixture.expression(text);
        state.depends_on_plan(|evaluator| evaluator.holds(&condition, &mut Bindings::new()))
    };
    assert_eq!(read("ann.coins is 1"), (true, true));
    assert_eq!(read("ann.age is 30"), (true, false));
    assert_eq!(read("ann at yard"), (true, false));
}
