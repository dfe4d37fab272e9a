use super::Fixture;
use crate::logic::Bindings;
use crate::planner::Work;
use crate::planner::outcome::Topic;
use crate::planner::summary::Summary;

const RULES: &str = "
kind Person is Agent {
  coins: 0.. = 0
  has_key: yes or no = no
  is_inside: yes or no = no
}
kind Meal
action unlock(me: Person) {
  needs me.has_key
  causes me.is_inside becomes yes
}
action take_spare(me: Person) {
  needs me.is_inside
  causes me.has_key becomes yes
}
action pay_two(me: Person) {
  needs me.coins >= 2
  causes me.coins falls by 2
}
action pay_three(me: Person) {
  needs me.coins >= 3
  causes me.coins falls by 3
}
action look(me: Person, spot: Place) { needs me at spot }
action cook(me: Person) { creates Meal with holder = me }
action eat(me: Person, meal: Meal) {
  needs meal.holder is me
  removes meal
}
event subject(me: Person) {
";

/// `body` is that of the event `subject`, and `more` has other declarations.
fn fixture(body: &str, more: &str) -> Fixture {
    Fixture::new(&format!("{RULES}{body}\n}}\n{more}"))
}

fn summary(fixture: &Fixture) -> &Summary {
    let Work::Method(event, method) = fixture.work("subject") else { panic!() };
    fixture.catalog.summary(event, method)
}

fn can_start(fixture: &Fixture) -> bool {
    let evaluator = fixture.situation().evaluator_over(&fixture.state);
    let bindings = &mut Bindings::from_slice(&fixture.given);
    summary(fixture).needs.iter().all(|need| evaluator.holds(&need.condition, bindings))
}

/// Whether the event needs exactly what an action does.
fn needs_the_same_as(fixture: &Fixture, action: &str) -> bool {
    let of_action = fixture.work(action).needs(&fixture.model).iter().map(|need| &need.condition);
    summary(fixture).needs.iter().map(|need| &need.condition).eq(of_action)
}

#[test]
fn an_event_needs_what_no_earlier_step_gives() {
    assert!(needs_the_same_as(&fixture("steps unlock(me), take_spare(me)", ""), "unlock"));
    assert!(needs_the_same_as(&fixture("steps take_spare(me), unlock(me)", ""), "take_spare"));
}

#[test]
fn what_earlier_steps_spend_is_added_to_a_later_need() {
    let mut fixture = fixture("steps pay_two(me), pay_three(me)", "");
    fixture.change("ann.coins becomes 4");
    assert!(!can_start(&fixture));
    fixture.change("ann.coins becomes 5");
    assert!(can_start(&fixture));
}

#[test]
fn where_the_agent_must_be_is_left_to_each_step() {
    assert!(needs_the_same_as(&fixture("steps look(me, _), pay_two(me)", ""), "pay_two"));
}

#[test]
fn an_inner_event_passes_on_only_what_all_its_methods_need() {
    let inner = "event inner(me: Person) {
      method dear { steps unlock(me), pay_three(me) }
      method cheap { steps pay_two(me), unlock(me) }
    }";
    let fixture = fixture("steps inner(me)", inner);
    assert!(needs_the_same_as(&fixture, "unlock"));
    assert!(summary(&fixture).outcomes.iter().all(|outcome| !outcome.certain));
}

#[test]
fn an_event_that_contains_itself_says_what_it_might_change() {
    let fixture = fixture(
        "method more { steps subject(me), unlock(me) }\nmethod last { steps pay_two(me) }",
        "",
    );
    let coins = Topic::Attribute(fixture.attribute("Person", "coins"));
    let on_coins: Vec<_> =
        summary(&fixture).outcomes.iter().filter(|outcome| outcome.topic == coins).collect();
    assert!(!on_coins.is_empty() && on_coins.iter().all(|outcome| !outcome.certain));
}

#[test]
fn a_thing_that_an_event_makes_and_uses_up_is_no_outcome() {
    for (steps, is_undone) in [("cook(me), eat(me, _)", true), ("eat(me, _), cook(me)", false)] {
        let fixture = fixture(&format!("steps {steps}"), "");
        let creation = summary(&fixture).outcomes.iter().find(|outcome| outcome.creates());
        assert_eq!(creation.unwrap().is_undone, is_undone, "{steps}");
    }
}
