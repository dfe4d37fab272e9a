use super::Fixture;
use crate::base::{HOUR, Time};
use crate::logic::Facts;

#[test]
fn effects_read_the_state_from_before_any_of_them() {
    let mut town = Fixture::new("");
    town.change(&["bo.money becomes 70"]);
    town.change(&["ann.money becomes bo.money", "bo.money becomes ann.money"]);
    assert_eq!([town.number("ann.money"), town.number("bo.money")], [Some(70.0), Some(10.0)]);
}

#[test]
fn a_limit_clips_only_the_net_of_rises_and_falls() {
    let mut town = Fixture::new("");
    town.change(&["ann.money falls by 50", "ann.money rises by 45"]);
    assert_eq!(town.number("ann.money"), Some(5.0));
    town.change(&["ann.money rises by 500"]);
    assert_eq!(town.number("ann.money"), Some(100.0));
}

#[test]
fn the_order_of_lines_makes_no_difference() {
    let mut lines =
        ["ann.money rises by 1", "ann.money becomes 50", "likes(ann, bo)", "not likes(ann, bo)"];
    for _ in 0..2 {
        let mut town = Fixture::new("");
        town.change(&lines);
        assert!(town.holds("ann.money is 51 and likes(ann, bo)"), "{lines:?}");
        lines.reverse();
    }
}

#[test]
fn a_mutual_relation_begins_and_ends_both_ways() {
    let mut town = Fixture::new("");
    town.change(&["married(ann, bo)", "likes(ann, bo)"]);
    assert!(town.holds("married(bo, ann) and not likes(bo, ann)"));
    town.change(&["not married(bo, ann)"]);
    assert!(!town.holds("married(ann, bo)"));
}

#[test]
fn what_a_removed_thing_held_stays_where_that_was() {
    let mut town = Fixture::new("");
    town.change(&["removes purse"]);
    assert!(!town.state.exists(town.thing("purse")));
    assert!(town.holds("penny.holder is ann"));
}

#[test]
fn a_new_thing_takes_its_settings_and_then_its_kinds_starting_values() {
    let mut town =
        Fixture::new("kind Cake is Thing {\n weight: number = 1\n price: number = 3 * weight\n}");
    town.change(&["creates 2 Cake with holder = bo, weight = 4"]);
    assert_eq!(town.number("total c: Cake where c at shop of c.price"), Some(24.0));
}

#[test]
fn a_drift_takes_a_new_rate_when_what_it_reads_changes() {
    let mut town = Fixture::new("");
    town.now = Time(2 * HOUR);
    town.change(&["ann.pace becomes 3"]);
    town.now = Time(3 * HOUR);
    assert_eq!(town.number("ann.tiredness"), Some(50.0));
    assert_eq!(town.number("bo.tiredness"), Some(30.0));
}

#[test]
fn an_effect_takes_place_once_for_each_match_of_its_condition() {
    let mut town = Fixture::new(
        "action treat(me: Person) {
           causes me.money falls by 2 for every guest: Person where guest at me.place
           causes me.pace becomes 9 if me.money < 10
         }",
    );
    town.perform("treat", &["bo"]);
    assert!(town.holds("bo.money is 6 and bo.pace is 1"));
    town.perform("treat", &["bo"]);
    assert!(town.holds("bo.money is 2 and bo.pace is 9"));
}
