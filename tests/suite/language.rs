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

#[test]
fn moves_that_would_together_put_a_thing_inside_itself_are_refused() {
    let kb = "kind Box
        mishap tangle(a: Box, b: Box) {\n causes a.holder becomes b\n causes b.holder becomes a\n}";
    let mut town = town(kb, "things: {a: Box, b: Box}\ntimeline: {start: 'tangle(a, b)'}");
    run(&mut town, 1);
    assert!(town.take_diagnostics()[0].hint().contains("inside itself"));
    assert!(holds(&town, "a.holder is not b and b.holder is not a"));
}

#[test]
fn a_layers_value_takes_in_its_own_on_either_side() {
    let town = town("layer folk { hill { high } }", "places: {hut: {folk: high}}");
    assert!(holds(&town, "hut.folk is hill and hill is hut.folk"));
}

#[test]
fn the_nearest_thing_may_be_listed_after_whoever_is_given_it() {
    let kb = "kind Stove\nkind Cook is Agent { stove: Stove }";
    let town = town(kb, "things: {ann: {is: Cook, stove: nearest Stove}, range: Stove}");
    assert!(holds(&town, "ann.stove is range"));
}

#[test]
fn what_would_be_misread_is_an_error() {
    let goal = |clauses: &str| {
        format!(
            "affordance tea\ngoal g(me: Agent) {{\n seeks tea at spot\n wants me at spot\n{clauses}\n}}"
        )
    };
    for (kb, scene, said) in [
        (goal("considers 2\nconsiders 3"), "", "`considers` is given twice"),
        (goal("only for Agent\nonly for Agent"), "", "`only for` is given twice"),
        (goal("claimed by 0"), "", "rule out every venue"),
        ("relation pals(a: Agent, b: Agent) mutual\naction a(me: Agent, pals: Agent) { causes pals }".to_owned(), "", "give the relation its things"),
        (String::new(), "things: {a: {is: Agent, count: 2, name: A, names: [B, C]}}", "both `name` and `names`"),
        (String::new(), "places: {a: {door: Way, rooms: {b: {door: Way}}}}", "the same door"),
    ] {
        let files = folder(&[("rules.kb", &kb), ("scene.yaml", &format!("use: rules\n{scene}"))]);
        let errors = folkways::Project::load(files.path()).unwrap_err();
        assert!(errors.to_string().contains(said), "{errors}");
    }
}

#[test]
fn a_starting_value_waits_for_the_layer_that_it_reads() {
    let kb = "layer folk { hill, river }
        kind Herder is Agent {\n goats: number = if folk is hill then 9 else 0\n folk = hill\n}";
    assert!(holds(&town(kb, "things: {ann: Herder}"), "ann.goats is 9"));
}

#[test]
fn one_who_is_on_both_sides_of_a_way_is_counted_once() {
    let scene = "places: {hut: {rooms: {hall: }}}
ways: {hatch: {is: Way, between: [hall, outdoors]}}
things: {ann: {is: Agent, at: hall}}";
    assert_eq!(number(&town("", scene), "count a: Agent where a at hatch"), 1.0);
}
