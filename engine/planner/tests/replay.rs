use super::Fixture;
use crate::planner::replay::finish;
use crate::planner::{Flaw, Link, Plan, Situation, Step, check, splice_plan};

const RULES: &str = "
kind Person is Agent {
  has_water: yes or no = no
  has_leaves: yes or no = no
  has_tea: yes or no = no
  has_tune: yes or no = no
}
action boil(me: Person) {
  causes me.has_water becomes yes
  takes 3 minutes
}
action pick(me: Person) {
  causes me.has_leaves becomes yes
  takes 10 seconds
}
action brew(me: Person) {
  needs me.has_leaves
  needs me.has_water
  causes me.has_tea becomes yes
}
action hum(me: Person) { causes me.has_tune becomes yes }
action sing(me: Person) { needs me.has_tune }
action feast(me: Person) {
  needs time from 12:00 to 13:00
  causes me.has_tea becomes yes
}
goal tea(me: Person) { wants me.has_tea }
";

fn steps(fixture: &Fixture, names: &[&str]) -> Vec<Step> {
    names.iter().map(|name| Step::new(fixture.work(name), fixture.given.clone())).collect()
}

fn finished(fixture: &Fixture, steps: Vec<Step>) -> Option<Plan> {
    finish(fixture.situation(), fixture.aim("tea"), steps, 0, true)
}

#[test]
fn checking_names_the_first_need_or_want_that_fails() {
    let fixture = Fixture::new(RULES);
    let flaw =
        |names| check(fixture.situation(), fixture.aim("tea"), &steps(&fixture, names), false);
    assert_eq!(flaw(&["boil", "pick", "brew"]), Ok(()));
    assert_eq!(flaw(&["pick", "brew", "boil"]), Err(Flaw::Need { step: 1, need: 1 }));
    assert_eq!(flaw(&["boil", "pick"]), Err(Flaw::Want(0)));
}

#[test]
fn a_step_that_has_proved_futile_is_a_flaw() {
    let fixture = Fixture::new(RULES);
    let steps = steps(&fixture, &["boil", "pick", "brew"]);
    let is_futile = |action, _: &[_]| Some(action) == steps[1].action();
    let situation = Situation { is_futile: &is_futile, ..fixture.situation() };
    assert_eq!(check(situation, fixture.aim("tea"), &steps, false), Err(Flaw::Step(1)));
}

#[test]
fn a_step_that_is_under_way_may_run_past_its_hours() {
    let fixture = Fixture::new(RULES);
    let flaw = |has_begun| {
        check(fixture.situation(), fixture.aim("tea"), &steps(&fixture, &["feast"]), has_begun)
    };
    assert_eq!(flaw(false), Err(Flaw::Need { step: 0, need: 0 }));
    assert_eq!(flaw(true), Ok(()));
}

#[test]
fn a_finished_plan_has_its_cost_and_links_each_need_to_its_giver() {
    let fixture = Fixture::new(RULES);
    let plan = finished(&fixture, steps(&fixture, &["boil", "pick", "brew"])).unwrap();
    assert_eq!(plan.cost, 180_000 + 10_000 + 1_000);
    assert_eq!(plan.steps[2].links[..], [Link { need: 0, giver: 1 }, Link { need: 1, giver: 0 }]);
    assert_eq!(plan.links[..], [Link { need: 0, giver: 2 }]);
    assert_eq!(finished(&fixture, steps(&fixture, &["boil", "brew"])), None);
}

#[test]
fn needless_steps_are_dropped_unless_a_listed_step_depends_on_them() {
    let fixture = Fixture::new(RULES);
    let mut steps = steps(&fixture, &["hum", "boil", "boil", "sing", "pick", "brew"]);
    let kept = |steps: &[Step]| fixture.written(&finished(&fixture, steps.to_vec()).unwrap().steps);
    assert_eq!(kept(&steps), ["boil", "pick", "brew"]);
    steps[3].required = true;
    assert_eq!(kept(&steps), ["hum", "boil", "sing", "pick", "brew"]);
}

#[test]
fn splicing_renumbers_the_links_of_the_new_steps() {
    let mut fixture = Fixture::new(RULES);
    let mut plan = finished(&fixture, steps(&fixture, &["pick", "boil", "brew"])).unwrap();
    fixture.change("ann.has_leaves becomes yes");
    splice_plan(&mut plan, 2, finished(&fixture, steps(&fixture, &["boil", "brew"])).unwrap());
    assert_eq!(fixture.written(&plan.steps), ["pick", "boil", "boil", "brew"]);
    assert_eq!(plan.steps[3].links[..], [Link { need: 1, giver: 2 }]);
    assert_eq!(plan.links[..], [Link { need: 0, giver: 3 }]);
}
