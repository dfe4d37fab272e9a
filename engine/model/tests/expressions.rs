use super::messages;
use crate::base::Number;
use crate::model::testing::model;
use crate::model::*;

const RULES: &str = "
affordance food
extend Agent {
  calm: 0..9 = 1
  thirst: 0..100 = 0, drifts 5 per hour
}
define has_company(who: Agent) = some other: Agent where other at who.place and other is not who
";

fn source(text: &str) -> String {
    format!("{RULES}define tested(me: Agent, you: Agent) = {text}")
}

fn checked(text: &str) -> Expr {
    let definitions = model(&source(text)).definitions;
    definitions.into_iter().find(|found| found.name == "tested").unwrap().body.unwrap()
}

#[test]
fn arithmetic_on_constants_is_done_at_once_in_seconds_and_metres() {
    for (text, amount, ty) in [
        ("2 * 3 minutes + 1 hour", 3960, Type::Duration),
        ("1.5 km / 2", 750, Type::Distance),
        ("1 day / 6 hours", 4, Type::Number),
        ("23:00 + 2 hours", 3600, Type::Clock),
        ("07:30 - 07:00", 1800, Type::Duration),
    ] {
        assert_eq!(checked(text), Expr::constant(Number::whole(amount), ty), "{text}");
    }
}

#[test]
fn what_can_never_be_worked_out_is_one_error() {
    for (text, message) in [
        ("1 hour + 1 metre", "these cannot be combined in this way"),
        ("2 metres * 2 metres", "these cannot be combined in this way"),
        ("me.calm / (1 - 1)", "this divides by zero"),
        ("me > you", "only amounts are greater or less"),
        ("me is a Place", "these two can never be the same"),
        ("if me at you then 1 else me", "`then` and `else` must be alike"),
        ("total p: Agent of p.home", "this must be an amount"),
        ("you believes me.calm > 1", "nobody can read this mind"),
    ] {
        assert_eq!(messages(&source(text)), [message], "{text}");
    }
}

#[test]
fn not_is_pushed_inside_and_conjunctions_are_flat() {
    let condition = checked("me.calm > 1 and not (me at you or not me sees you)");
    let literals = condition.conjuncts().iter().map(Expr::literal);
    let found: Vec<_> = literals.map(|(atom, wanted)| (atom.op.clone(), wanted)).collect();
    assert_eq!(
        found,
        [(Op::Compare(Comparison::Greater), true), (Op::At, false), (Op::Sees, true)]
    );
}

#[test]
fn every_is_written_as_no_exception() {
    assert_eq!(
        checked("every p: Agent where p at me has p.calm > 1"),
        checked("no p: Agent where p at me and not p.calm > 1")
    );
}

#[test]
fn a_definition_is_copied_in_without_capturing_a_variable() {
    assert_eq!(
        checked("some p: Agent where has_company(p)"),
        checked("some p: Agent where some other: Agent where other at p.place and other is not p")
    );
}

#[test]
fn an_expression_knows_which_variables_it_reads_and_does_not_bind() {
    assert_eq!(checked("has_company(you)").free, 0b10);
    assert_eq!(checked("me.calm > you.calm").free, 0b11);
}

#[test]
fn an_expression_is_timed_if_any_part_of_it_is() {
    for (text, is_timed) in [
        ("me.calm > 1", false),
        ("me.calm + me.thirst > 1", true),
        ("me at you or time > 09:00", true),
        ("some p: Place where p affords food", true),
    ] {
        assert_eq!(checked(text).timed, is_timed, "{text}");
    }
}

#[test]
fn a_goal_may_wait_only_for_what_moves_in_straight_lines() {
    let goal =
        |when| messages(&format!("{RULES}goal drink(me: Agent) {{\nwhen {when}\nwants yes\n}}"));
    assert_eq!(goal("me.thirst * me.calm > 50"), [""; 0]);
    for when in
        ["me.thirst * me.thirst > 50", "1 / me.thirst < 1", "me is most p: Agent by p.thirst"]
    {
        assert_eq!(goal(when), ["nobody can tell when this comes true"], "{when}");
    }
}
