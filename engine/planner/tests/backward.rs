use super::Fixture;
use crate::base::Time;
use crate::logic::Store;
use crate::planner::backward::{SearchResult, search};
use crate::planner::{Budget, Gate, Verdict};

const RULES: &str = "
kind Person is Agent {
  coins: 0.. = 0
  is_fed: yes or no = no
  is_clean: yes or no = yes
  is_hired: yes or no = no
  is_skilled: yes or no = no
  is_licensed: yes or no = no
  is_known: yes or no = no
}
kind Shop is Place
kind Bun
kind Door is Way { crossed by push }
action push(me: Person, door: Door) { takes 1 second }
action sweep(me: Person) {
  causes me.coins rises by 1
  causes me.is_clean becomes no
}
action wash(me: Person) { causes me.is_clean becomes yes }
action buy(me: Person, bun: Bun, shop: Shop) {
  needs bun.holder is shop
  needs me.coins >= 2
  needs me at shop
  causes bun.holder becomes me
  causes me.coins falls by 2
}
action eat(me: Person, bun: Bun) {
  needs bun.holder is me
  removes bun
  causes me.is_fed becomes yes
}
action apply(me: Person) {
  needs me.is_skilled
  causes me.is_hired becomes yes
}
action train(me: Person) {
  needs me.is_hired
  causes me.is_skilled becomes yes
}
action advertise(me: Person) {
  needs me.is_licensed
  causes me.is_known becomes yes
}
event chore(me: Person) {
  method slow {
    costs 10 * (me.coins + 1)
    steps wash(me)
  }
  method brisk {
    costs 1
    steps sweep(me)
  }
}
goal fed(me: Person) { wants me.is_fed }
goal tidy_and_paid(me: Person) { wants me.is_clean and me.coins >= 1 }
goal hired(me: Person) { wants me.is_hired }
goal known(me: Person) { wants me.is_known }
goal busy(me: Person) { wants done chore(me) }
goal shopping(me: Person) { wants some shop: Shop where me at shop }
";

fn fixture() -> Fixture {
    let mut fixture = Fixture::new(RULES);
    fixture.add("bakery", "Shop", None);
    fixture.add("bun", "Bun", Some("bakery"));
    fixture
}

fn result(fixture: &Fixture, goal: &str) -> SearchResult {
    search(fixture.situation(), fixture.aim(goal), Budget::EVERYDAY)
}

fn steps(fixture: &Fixture, goal: &str) -> Vec<String> {
    fixture.written(&result(fixture, goal).steps.unwrap())
}

#[test]
fn it_follows_needs_back_repeats_what_adds_up_and_walks_last() {
    assert_eq!(
        steps(&fixture(), "fed"),
        ["sweep", "sweep", "go bakery", "buy bun bakery", "eat bun"]
    );
}

#[test]
fn a_want_that_holds_takes_no_steps() {
    let mut fixture = fixture();
    fixture.change("ann.is_fed becomes yes");
    assert_eq!(steps(&fixture, "fed"), [""; 0]);
}

#[test]
fn a_want_that_a_later_step_undoes_is_met_again() {
    let fixture = fixture();
    assert_eq!(steps(&fixture, "tidy_and_paid"), ["sweep", "wash"]);
    assert!(result(&fixture, "tidy_and_paid").may_have_needless_steps);
}

#[test]
fn it_goes_on_from_the_first_plan_to_a_cheaper_method() {
    let fixture = fixture();
    assert_eq!(steps(&fixture, "busy"), ["chore", "sweep"]);
    let first_only = Budget { improvement_nodes: 0, ..Budget::EVERYDAY };
    let first = search(fixture.situation(), fixture.aim("busy"), first_only).steps.unwrap();
    assert_eq!(fixture.written(&first), ["chore", "wash"]);
}

#[test]
fn a_place_behind_a_gate_is_reached_by_crossing_it() {
    let mut fixture = fixture();
    fixture.add("door", "Door", None);
    for (side, place) in [("first_side", "yard"), ("second_side", "bakery")] {
        let (door, side) = (fixture.thing("door"), fixture.attribute("Door", side));
        fixture.state.set(door, side, fixture.thing(place).into(), Time(0));
    }
    let gate = Gate { way: fixture.thing("door"), near: fixture.thing("yard") };
    fixture.map.gated = Some((fixture.thing("bakery"), gate));
    assert_eq!(steps(&fixture, "shopping"), ["go yard", "push door"]);
}

#[test]
fn a_need_that_nothing_meets_proves_the_goal_impossible_and_is_named() {
    let fixture = fixture();
    let SearchResult { steps, verdict, obstacles, .. } = result(&fixture, "known");
    assert_eq!((steps, verdict), (None, Some(Verdict::Impossible)));
    let [obstacle] = &obstacles[..] else { panic!("{obstacles:#?}") };
    let needed_by: Vec<_> = obstacle.chain.iter().map(|unmet| unmet.needed_by).collect();
    assert_eq!(needed_by, [None, Some(fixture.work("advertise"))]);
    assert!(!obstacle.circular);
}

#[test]
fn needs_that_lead_back_to_themselves_are_reported_as_a_circle() {
    let fixture = fixture();
    let SearchResult { steps, obstacles, .. } = result(&fixture, "hired");
    assert!(steps.is_none() && obstacles[0].circular);
    let needed_by: Vec<_> = obstacles[0].chain.iter().map(|unmet| unmet.needed_by).collect();
    assert_eq!(needed_by, [None, Some(fixture.work("apply")), Some(fixture.work("train"))]);
}

#[test]
fn running_out_of_nodes_gives_no_verdict() {
    let fixture = fixture();
    let result =
        search(fixture.situation(), fixture.aim("fed"), Budget { nodes: 3, ..Budget::EVERYDAY });
    assert_eq!((result.steps, result.verdict, result.nodes), (None, None, 3));
}
