use super::Fixture;
use crate::model::Value;

/// A condition about Ann and Bo: in words, denied in words, and in the KB's notation.
fn forms(condition: &str) -> [String; 3] {
    let mut fixture = Fixture::new(&format!(
        "action subject(me: Person, other: Person) {{ causes me.coins becomes 0 if {condition} }}"
    ));
    let things = ["ann", "bo"].map(|id| Value::from(fixture.listed("Person", id, 0, &[])));
    let (narrator, condition) =
        (fixture.narrator("en"), fixture.subject().effects[0].condition.as_ref().unwrap());
    [
        narrator.phrase(condition, &things, true),
        narrator.phrase(condition, &things, false),
        narrator.condition(condition, &things),
    ]
}

#[track_caller]
fn assert_phrases(condition: &str, affirmed: &str, denied: &str) {
    assert_eq!(forms(condition)[..2], [affirmed, denied]);
}

#[test]
fn a_name_is_said_and_denied_as_the_verb_that_it_starts_with() {
    assert_phrases("me.is_tired", "Ann is tired", "Ann is not tired");
    assert_phrases("not me.works", "Ann does not work", "Ann works");
    assert_phrases("likes(me, other)", "Ann likes Bo", "Ann does not like Bo");
    assert_phrases("married(me, other)", "Ann and Bo are married", "Ann and Bo are not married");
}

#[test]
fn a_denied_comparison_becomes_its_opposite() {
    assert_phrases("me.coins >= 3", "Ann's coins is at least 3", "Ann's coins is below 3");
    assert_phrases("time < 07:30", "the time is before 07:30", "the time has reached 07:30");
}

#[test]
fn holding_and_lacking_are_said_with_has() {
    assert_phrases("other.holder is me", "Ann has Bo", "Ann does not have Bo");
    assert_phrases("me.friend is nothing", "Ann has no friend", "Ann has a friend");
}

#[test]
fn denying_and_gives_or() {
    assert_phrases(
        "me.works and me sees other",
        "Ann works and Ann sees Bo",
        "Ann does not work, or Ann does not see Bo",
    );
}

#[test]
fn a_quantifiers_further_conditions_become_a_relative_clause() {
    assert_phrases(
        "some guest: Person where me sees guest and guest.is_tired",
        "Ann sees some person who is tired",
        "Ann sees no person who is tired",
    );
}

#[test]
fn notation_has_things_for_variables_and_only_the_brackets_that_it_needs() {
    for (written, expected) in [
        ("(me.coins * 2) + 1 > other.coins", "ann.coins * 2 + 1 > bo.coins"),
        ("me.coins - (other.coins - 1) > 0", "ann.coins - (bo.coins - 1) > 0"),
        ("(me.works or other.works) and me.is_tired", "(ann.works or bo.works) and ann.is_tired"),
        ("no guest: Person where likes(guest, me)", "no guest: Person where likes(guest, ann)"),
    ] {
        assert_eq!(forms(written)[2], expected);
    }
}
