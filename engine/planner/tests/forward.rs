use std::sync::atomic::AtomicBool;

use super::Fixture;
use crate::planner::forward::search;
use crate::planner::{Budget, Verdict};

/// A tank is filled five litres at a time and drained by `drained` at a time.
fn tank(range: &str, drained: u32, wanted: u32) -> Fixture {
    Fixture::new(&format!(
        "kind Person is Agent {{ litres: {range} = 0 }}
        action fill(me: Person) {{ causes me.litres rises by 5 }}
        action drain(me: Person) {{
          needs me.litres >= {drained}
          causes me.litres falls by {drained}
        }}
        goal measure(me: Person) {{ wants me.litres is {wanted} }}"
    ))
}

fn steps(fixture: &Fixture, goal: &str, budget: Budget) -> Result<Vec<String>, Verdict> {
    let steps = search(fixture.situation(), fixture.aim(goal), budget).steps?;
    Ok(fixture.written(&steps))
}

#[test]
fn it_finds_a_plan_that_first_leads_away_from_the_goal() {
    // 0, 5, 1, 6, 2. To fill twice in a row would spill, since the tank holds 7.
    let found = steps(&tank("0..7", 4, 2), "measure", Budget::EVERYDAY);
    assert_eq!(found.unwrap(), ["fill", "drain", "fill", "drain"]);
}

#[test]
fn having_tried_every_state_it_proves_a_goal_impossible() {
    assert_eq!(steps(&tank("0..20", 5, 3), "measure", Budget::EVERYDAY), Err(Verdict::Impossible));
}

#[test]
fn among_endless_states_it_runs_out_of_budget() {
    assert_eq!(steps(&tank("0..", 5, 3), "measure", Budget::EVERYDAY), Err(Verdict::OutOfBudget));
}

#[test]
fn a_cancelled_search_proves_nothing() {
    static CANCEL: AtomicBool = AtomicBool::new(true);
    let found = steps(&tank("0..20", 5, 3), "measure", Budget::until_cancelled(&CANCEL));
    assert_eq!(found, Err(Verdict::OutOfBudget));
}

#[test]
fn it_puts_what_a_listed_step_needs_between_an_events_steps() {
    let fixture = Fixture::new(
        "kind Person is Agent {
          is_awake: yes or no = no
          is_dressed: yes or no = no
        }
        action wake(me: Person) {
          only within morning
          causes me.is_awake becomes yes
        }
        action dress(me: Person) {
          needs me.is_awake
          causes me.is_dressed becomes yes
        }
        action leave(me: Person) { needs me.is_dressed }
        event morning(me: Person) { steps wake(me), leave(me) }
        goal start_day(me: Person) { wants done morning(me) }",
    );
    let expected = ["morning", "wake", "dress", "leave"];
    assert_eq!(steps(&fixture, "start_day", Budget::EVERYDAY).unwrap(), expected);

    // The backward search would dress before the event begins, so `plan` has to fall back.
    let plan = fixture.plan("start_day").unwrap();
    assert_eq!(fixture.written(&plan.steps), expected);
    let within: Vec<_> = plan.steps.iter().map(|step| step.within).collect();
    assert_eq!(within, [None, Some(0), None, Some(0)]);
}
