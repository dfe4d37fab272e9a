use super::Fixture;
use crate::planner::propositional::search;
use crate::planner::{Budget, Verdict};

/// `None` if the goal is not propositional.
fn steps(fixture: &Fixture, goal: &str, budget: Budget) -> Option<Result<Vec<String>, Verdict>> {
    let steps = search(fixture.situation(), fixture.aim(goal), budget)?.steps;
    Some(steps.map(|steps| fixture.written(&steps)))
}

/// The towers of Hanoi, with three discs on the left peg.
fn towers() -> Fixture {
    let mut fixture = Fixture::new(
        "kind Person is Agent
        kind Support { is_clear: yes or no = yes }
        kind Disc is Support { base: optional Support }
        thing small, middle, large: Disc
        thing right: Support
        relation fits(disc: Disc, base: Support)
        action shift(me: Person, disc: Disc, old: Support, fresh: Support) {
          needs disc.base is old and disc.is_clear and fresh.is_clear and fits(disc, fresh)
          causes disc.base becomes fresh
          causes old.is_clear becomes yes
          causes fresh.is_clear becomes no
        }
        goal moved(me: Person) {
          wants large.base is right and middle.base is large and small.base is middle
        }
        goal crowded(me: Person) { wants small.base is right and middle.base is right }",
    );
    // The model numbers the things that it names first, so they are added first.
    let by_size = ["small", "middle", "large", "right", "centre", "left"];
    for (index, name) in by_size.into_iter().enumerate() {
        fixture.add(name, if index < 3 { "Disc" } else { "Support" }, None);
    }
    for (index, disc) in by_size[..3].iter().enumerate() {
        by_size[index + 1..]
            .iter()
            .for_each(|base| fixture.change(&format!("fits({disc}, {base})")));
    }
    for (disc, base) in [("small", "middle"), ("middle", "large"), ("large", "left")] {
        fixture.change(&format!("{disc}.base becomes {base}"));
        fixture.change(&format!("{base}.is_clear becomes no"));
    }
    fixture
}

/// Three rungs in a row and one apart, and an event that starts with itself.
fn ladder(wanted: &str) -> Fixture {
    let mut fixture = Fixture::new(&format!(
        "kind Person is Agent {{ rung: optional Rung }}
        kind Rung
        thing low, mid, top, loose: Rung
        relation leads(below: Rung, above: Rung)
        action rise(me: Person, below: Rung, above: Rung) {{
          only within climb
          needs me.rung is below and leads(below, above)
          causes me.rung becomes above
        }}
        event climb(me: Person) {{
          only within ascend, climb
          method further {{ steps climb(me), rise(me, _, _) }}
          method rest {{ steps nothing }}
        }}
        goal ascend(me: Person) {{
          wants done climb(me)
          wants me.rung is {wanted}
        }}"
    ));
    ["low", "mid", "top", "loose"].into_iter().for_each(|rung| fixture.add(rung, "Rung", None));
    ["ann.rung becomes low", "leads(low, mid)", "leads(mid, top)"]
        .into_iter()
        .for_each(|text| fixture.change(text));
    fixture
}

#[test]
fn it_moves_three_discs_in_the_only_seven_moves_that_do() {
    let expected = [
        "shift small middle right",
        "shift middle large centre",
        "shift small right middle",
        "shift large left right",
        "shift small middle left",
        "shift middle centre large",
        "shift small left middle",
    ];
    assert_eq!(steps(&towers(), "moved", Budget::EVERYDAY).unwrap().unwrap(), expected);
}

#[test]
fn wants_that_can_each_be_met_but_never_together_are_impossible() {
    assert_eq!(steps(&towers(), "crowded", Budget::EVERYDAY), Some(Err(Verdict::Impossible)));
}

#[test]
fn running_out_of_effort_proves_nothing() {
    let scant = Budget { effort: 100, ..Budget::EVERYDAY };
    assert_eq!(steps(&towers(), "crowded", scant), Some(Err(Verdict::OutOfBudget)));
}

#[test]
fn an_event_that_starts_with_itself_is_expanded_as_far_as_the_wants_need() {
    let found = steps(&ladder("top"), "ascend", Budget::EVERYDAY).unwrap().unwrap();
    // A method's things include those that it chooses for each `_`.
    assert_eq!(found, ["climb mid top", "climb low mid", "climb", "rise low mid", "rise mid top"]);
}

#[test]
fn the_search_of_such_an_event_ends_when_there_is_no_plan() {
    assert_eq!(steps(&ladder("loose"), "ascend", Budget::EVERYDAY), Some(Err(Verdict::Impossible)));
}

#[test]
fn amounts_walks_and_new_things_are_left_to_the_forward_search() {
    let fixture = Fixture::new(
        "kind Person is Agent {
          coins: 0.. = 0
          has_seen: yes or no = no
        }
        kind Pot
        action earn(me: Person) { causes me.coins rises by 1 }
        action look(me: Person, spot: Place) {
          needs me at spot
          causes me.has_seen becomes yes
        }
        action throw_pot(me: Person) { creates Pot }
        goal rich(me: Person) { wants me.coins >= 2 }
        goal travelled(me: Person) { wants me.has_seen }
        goal potter(me: Person) { wants some pot: Pot }",
    );
    for goal in ["rich", "travelled", "potter"] {
        assert_eq!(steps(&fixture, goal, Budget::EVERYDAY), None, "{goal}");
    }
}
