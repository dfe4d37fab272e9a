use super::Fixture;
use crate::base::{HOUR, Time};
use crate::logic::Bindings;
use crate::logic::FaultLog;
use crate::model::{EntityId, Expr, Value};

#[test]
fn each_comparison_is_strict_or_not_as_written() {
    let town = Fixture::new("");
    for (sign, expected) in [
        ("<", [false, false, true]),
        ("<=", [false, true, true]),
        ("is", [false, true, false]),
        (">=", [true, true, false]),
        (">", [true, false, false]),
    ] {
        let found = [9, 10, 11].map(|amount| town.holds(&format!("ann.money {sign} {amount}")));
        assert_eq!(found, expected, "{sign}");
    }
}

#[test]
fn an_attribute_of_nothing_is_neither_greater_nor_less() {
    let town = Fixture::new("");
    assert_eq!(town.value("ann.friend.money + 1"), Value::NOTHING);
    assert!(!town.holds("ann.friend.money > 5") && !town.holds("ann.friend.money <= 5"));
    assert!(town.holds("not ann.friend.money > 5"));
}

#[test]
fn a_stretch_of_the_clock_may_run_past_midnight_and_leaves_out_its_end() {
    let mut town = Fixture::new("");
    for (hour, is_night) in [(21, false), (22, true), (24, true), (29, true), (30, false)] {
        town.now = Time(hour * HOUR);
        assert_eq!(town.holds("time from 22:00 to 06:00"), is_night, "{hour}");
    }
}

#[test]
fn quantifiers_range_over_a_kind_and_its_descendants() {
    let mut town = Fixture::new("");
    town.change(&["bo.money becomes 30", "kit.money becomes 2"]);
    assert_eq!(town.number("count p: Person"), Some(3.0));
    assert_eq!(town.number("total p: Person where p at shop of p.money"), Some(32.0));
    assert_eq!(town.value("most p: Person by p.money"), town.thing("bo").into());
    assert_eq!(town.value("least p: Person by p.money"), town.thing("kit").into());
    assert!(town.holds("every p: Person has p.money > 1"));
    assert!(!town.holds("every p: Person has p.money > 2"));
}

#[test]
fn over_nobody_every_holds_a_total_is_zero_and_the_most_is_nothing() {
    let town = Fixture::new("");
    assert!(town.holds("every p: Person where p at outdoors has p.money > 99"));
    assert_eq!(town.number("total p: Person where p at outdoors of p.money"), Some(0.0));
    assert_eq!(town.value("most p: Person where p at outdoors by p.money"), Value::NOTHING);
}

#[test]
fn a_tie_goes_to_the_first_id() {
    let town = Fixture::new("");
    for question in ["most p: Person by p.money", "least p: Person by p.money"] {
        assert_eq!(town.value(question), town.thing("ann").into());
    }
}

#[test]
fn a_thing_is_at_all_that_is_around_it_and_its_place_is_the_nearest() {
    let town = Fixture::new("");
    for around in ["purse", "ann", "kitchen", "house"] {
        assert!(town.holds(&format!("penny at {around}")), "{around}");
    }
    assert!(!town.holds("penny at shop") && !town.holds("house at kitchen"));
    assert_eq!(town.value("penny.place"), town.thing("kitchen").into());
    assert_eq!(town.number("distance(penny, bo)"), Some(50.0));
}

#[test]
fn on_the_street_two_things_are_at_each_other_only_within_reach() {
    let mut town = Fixture::new("");
    town.change(&["ann.holder becomes outdoors", "bo.holder becomes outdoors"]);
    town.put_on_map("ann", 10, 0);
    for (east, is_at) in [(13, true), (14, false)] {
        town.put_on_map("bo", east, 0);
        assert_eq!(town.holds("ann at bo"), is_at);
    }
}

#[test]
fn two_things_believed_to_be_inside_each_other_are_in_no_place() {
    use crate::logic::Store;
    let mut town = Fixture::new("");
    let (purse, penny) = (town.thing("purse"), town.thing("penny"));
    town.state.set(purse, town.model.core.holder, penny.into(), town.now);
    assert_eq!(town.value("penny.place"), Value::NOTHING);
}

#[test]
fn a_venue_affords_something_only_in_its_hours() {
    let mut town = Fixture::new("");
    for (hour, is_open) in [(5, false), (6, true), (17, true), (18, false)] {
        town.now = Time(hour * HOUR);
        assert_eq!(town.holds("shop affords food"), is_open, "{hour}");
        assert_eq!(town.holds("some s: Place where s affords food"), is_open, "{hour}");
    }
}

#[test]
fn a_belief_is_asked_of_its_believer_or_else_of_the_facts() {
    let town = Fixture::new("");
    let only_bo_believes = |who: EntityId, _: &Expr, _: &mut Bindings| who == town.thing("bo");
    let with_minds = |text| {
        let evaluator = town.evaluator().with_minds(&only_bo_believes);
        evaluator.holds(&town.expression(text), &mut Bindings::new())
    };
    assert!(with_minds("bo believes ann at shop") && !with_minds("ann believes ann at house"));
    assert!(!town.holds("bo believes ann at shop") && town.holds("ann believes ann at house"));
}

#[test]
fn a_sum_that_cannot_be_done_gives_nothing_and_the_first_is_noted() {
    let (town, mut faults) = (Fixture::new(""), FaultLog::default());
    for text in ["1 / (ann.money - 10)", "ann.money * 999999999999"] {
        let evaluator = town.evaluator().reporting_to(&faults);
        assert_eq!(evaluator.value(&town.expression(text), &mut Bindings::new()), Value::NOTHING);
    }
    assert!(faults.take().unwrap().why.starts_with("it divides by zero"));
    assert_eq!(faults.take(), None);
}
