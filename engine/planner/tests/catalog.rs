use super::Fixture;
use crate::planner::actions_for;
use crate::planner::catalog::least_cost;
use crate::planner::outcome::Topic;

const RULES: &str = "
kind Person is Agent {
  is_warm: yes or no = no
  age: 0.. = 30
  hat: optional Hat
}
kind Hat
kind Log
relation knows(a: Person, b: Person)
action light_fire(me: Person) {
  causes me.is_warm becomes yes
  takes 5 minutes
  costs 2
}
action jump(me: Person) { causes me.is_warm becomes yes }
action thaw(me: Person) {
  only within bathe
  causes me.is_warm becomes yes
}
action meet(me: Person, other: Person) { causes knows(me, other) }
event bathe(me: Person) { steps thaw(me) }
goal warm_up(me: Person) { wants me.is_warm }
";

#[test]
fn an_action_costs_its_time_and_its_costs_and_at_least_a_second() {
    let fixture = Fixture::new(RULES);
    assert_eq!(least_cost(&fixture.model, fixture.work("light_fire")), 7 * 60_000);
    assert_eq!(least_cost(&fixture.model, fixture.work("jump")), 1_000);
}

#[test]
fn achievers_are_the_free_actions_cheapest_first_and_then_the_events() {
    let fixture = Fixture::new(RULES);
    let topic = Topic::Attribute(fixture.attribute("Person", "is_warm"));
    let works: Vec<_> =
        fixture.catalog.achievers(topic).iter().map(|achiever| achiever.work).collect();
    assert_eq!(works, ["jump", "light_fire", "bathe"].map(|name| fixture.work(name)));
}

#[test]
fn a_condition_is_achievable_only_if_some_effect_changes_it_that_way() {
    let fixture = Fixture::new(RULES);
    let can_achieve = |text, wanted| {
        fixture.catalog.can_achieve(&fixture.model, &fixture.expression(text), wanted)
    };
    assert!(can_achieve("knows(ann, ann)", true));
    assert!(!can_achieve("knows(ann, ann)", false));
    assert!(!can_achieve("not knows(ann, ann)", true));
    assert!(!can_achieve("ann.age > 40", true));
    assert!(can_achieve("ann.age > 40 or ann.is_warm", true));
    assert!(can_achieve("ann at yard", true));
}

#[test]
fn things_are_interchangeable_unless_something_can_refer_to_one() {
    let fixture = Fixture::new(RULES);
    let is_interchangeable = |kind| fixture.catalog.is_interchangeable(fixture.kind(kind));
    assert_eq!(
        ["Log", "Hat", "Person", "Place"].map(is_interchangeable),
        [true, false, false, false]
    );
}

#[test]
fn the_actions_for_a_goal_are_those_that_bear_on_its_wants() {
    let model = Fixture::new(RULES).model;
    let actions = actions_for(&model, &model[model.names.goals.get("warm_up").unwrap()]);
    let mut names: Vec<_> = actions.iter().map(|&action| &model[action].signature.name).collect();
    names.sort();
    assert_eq!(names, ["jump", "light_fire", "thaw"]);
}
