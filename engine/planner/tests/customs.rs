use super::Fixture;
use crate::model::NormId;
use crate::planner::{Budget, Plan, Situation, plan};

const RULES: &str = "
kind Person is Agent {
  is_served: yes or no = no
  has_voice: yes or no = yes
  has_gift: yes or no = no
}
action order(me: Person) { causes me.is_served becomes yes }
action ask_nicely(me: Person) {
  costs 5
  causes me.is_served becomes yes
}
action greet(me: Person) { needs me.has_voice }
action wrap(me: Person) { causes me.has_gift becomes yes }
action present(me: Person) { needs me.has_gift }
goal served(me: Person) { wants me.is_served }
";

fn with_norm(clauses: &str) -> Fixture {
    Fixture::new(&format!("{RULES}norm manners(me: Person) {{\n{clauses}\n}}"))
}

/// The steps, with a `*` on each that a norm requires, and how many norms the plan breaks.
fn outline(fixture: &Fixture, plan: &Plan) -> (String, usize) {
    let steps = fixture.written(&plan.steps).into_iter().zip(&plan.steps);
    let marked = steps.map(|(text, step)| if step.custom.is_some() { text + "*" } else { text });
    (marked.collect::<Vec<_>>().join(", "), plan.breaches.len())
}

#[track_caller]
fn assert_plan(fixture: &Fixture, steps: &str, breaches: usize) {
    assert_eq!(outline(fixture, &fixture.plan("served").unwrap()), (steps.to_owned(), breaches));
}

#[test]
fn a_required_step_goes_before_after_or_instead_of_the_step_that_calls_for_it() {
    assert_plan(&with_norm("before order(me)\nrequires greet(me)"), "greet*, order", 0);
    assert_plan(&with_norm("after order(me)\nrequires greet(me)"), "order, greet*", 0);
    assert_plan(&with_norm("instead of order(me)\nrequires ask_nicely(me)"), "ask_nicely*", 0);
}

#[test]
fn what_a_required_step_needs_is_planned_for_too() {
    assert_plan(&with_norm("before order(me)\nrequires present(me)"), "wrap, present*, order", 0);
}

#[test]
fn a_norm_that_cannot_be_kept_is_broken() {
    let mut fixture = with_norm("before order(me)\nrequires greet(me)");
    fixture.change("ann.has_voice becomes no");
    assert_plan(&fixture, "order", 1);
}

#[test]
fn a_forbidden_step_is_taken_only_if_its_offence_is_less_than_the_other_way_costs() {
    assert_plan(&with_norm("forbids order(me)\noffence 6"), "ask_nicely", 0);
    assert_plan(&with_norm("forbids order(me)\noffence 4"), "order", 1);
}

#[test]
fn a_norm_is_not_kept_by_breaking_one_that_gives_as_much_offence() {
    for (offence, steps) in [(9, "greet*, order"), (10, "order")] {
        let fixture = Fixture::new(&format!(
            "{RULES}norm manners(me: Person) {{\nbefore order(me)\nrequires greet(me)\noffence 10\n}}
            norm silence(me: Person) {{\nforbids greet(me)\noffence {offence}\n}}"
        ));
        assert_plan(&fixture, steps, 1);
    }
}

#[test]
fn what_is_owed_comes_first_and_what_is_done_already_is_left_out() {
    let outline_in = |fixture: &Fixture, situation| {
        outline(fixture, &plan(situation, fixture.aim("served"), Budget::EVERYDAY).unwrap()).0
    };
    let after = with_norm("after wrap(me)\nrequires greet(me)");
    let owed = [crate::planner::Owed::in_full(NormId::new(0), after.given.clone())];
    assert_eq!(outline_in(&after, Situation { owed: &owed, ..after.situation() }), "greet*, order");

    let before = with_norm("before order(me)\nrequires greet(me)");
    let prepared = Situation { has_prepared: &|_, _| true, ..before.situation() };
    assert_eq!(outline_in(&before, prepared), "order");
}
