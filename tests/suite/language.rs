//! What the KB language's expressions and effects mean.

use folkways::Answer;

use crate::support::*;

const FAMILY: &str = "
kind Person is Agent {
  age: 0..120 = 30
  mood: one of { calm, cross } = calm
  spouse: optional Person
  speed = 1 + age / 100
  warmth: 0..100 = 50, drifts if mood is cross then 10 else -10 per hour
}
kind Elder is Person { age = 80 }
relation friends(a: Person, b: Person) mutual
define senior(a: Person, b: Person) = a.age > b.age + 5
define seniors(p: Person) = count other: Person where senior(other, p)
";
const PEOPLE: &str = "
things: {ann: {is: Person, spouse: bob}, bob: {is: Person, age: 40}, 할머니: Elder}
facts: ['friends(ann, 할머니)']
";

#[test]
fn expressions_have_their_documented_values() {
    let town = town(FAMILY, PEOPLE);
    for (expression, value) in [
        ("2 + 3 * 4 - -1", 15.0),
        ("0.1 + 0.2", 0.3),
        ("할머니.speed", 1.8),
        ("total p: Person of p.age", 150.0),
        ("count other: Person where seniors(other) > 0", 2.0),
        ("(most p: Person where p is not a Elder by p.age).age", 40.0),
        ("(least p: Person by p.age).spouse.age", 40.0),
        ("90 minutes / 1 hour", 1.5),
        ("time + 19 hours", 3600.0),
    ] {
        assert_eq!(number(&town, expression), value, "{expression}");
    }
    for condition in [
        "friends(할머니, ann) and not friends(ann, bob)",
        "every p: Person where p.age > 50 has p is an Elder",
        "no p: Person where p.mood is cross",
        "bob.spouse is nothing and not bob.spouse.age > 0",
        "time from 22:00 to 07:00 and day is monday",
    ] {
        assert!(holds(&town, condition), "{condition}");
    }
    assert_eq!(town.ask("bob.spouse.age"), Ok(Answer::Nothing));
}

#[test]
fn a_drift_follows_its_rate_and_stops_at_the_end_of_its_range() {
    let mut town = town(FAMILY, &format!("{PEOPLE}timeline: {{'08:00': ann.mood becomes cross}}"));
    run(&mut town, 6 * 60);
    assert_eq!((number(&town, "ann.warmth"), number(&town, "bob.warmth")), (70.0, 0.0));
}

#[test]
fn an_actions_effects_all_read_the_state_before_it() {
    let kb = format!(
        "{FAMILY}action swap(me: Person) {{
          causes me.age becomes me.spouse.age
          causes me.spouse.age becomes me.age
          causes p.mood becomes cross for every p: Person where friends(me, p)
        }}
        goal trade(me: Person) {{ wants done swap(me) }}"
    );
    let mut town = town(&kb, &format!("{PEOPLE}timeline: {{start: trade(ann)}}"));
    run(&mut town, 1);
    assert!(holds(
        &town,
        "ann.age is 40 and bob.age is 30 and 할머니.mood is cross and bob.mood is calm"
    ));
}

#[test]
fn removing_a_thing_clears_every_reference_to_it() {
    let mut town = town(
        FAMILY,
        &format!("{PEOPLE}timeline: {{start: [removes bob, removes 할머니, creates 2 Person]}}"),
    );
    run(&mut town, 1);
    assert!(holds(
        &town,
        "ann.spouse is nothing and (count p: Person) is 3 and no p: Person where friends(ann, p)"
    ));
}
