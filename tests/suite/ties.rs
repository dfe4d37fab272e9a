//! Ties, amounts, records, and goals that come to mind now and then.

use folkways::HappeningKind::{Done, Goal};

use crate::support::*;

const KB: &str = "
kind Soul is Agent { coins: 0.. = 30 }
relation trust(a: Soul, b: Soul): -100..100 = 0, fades 24 per day, at most 2 each
relation bond(a: Soul, b: Soul): 0..10 = 0, mutual
action help(me: Soul, other: Soul) {
  causes trust(other, me) rises by 30
  causes bond(me, other) rises by 4
  takes 1 minute
}
goal win_over(me: Soul, other: Soul) { wants trust(other, me) >= 50 }
action sulk(me: Soul, other: Soul) { takes 1 day }
goal cool_off(me: Soul, other: Soul) {
  when bond(me, other) > 0 and trust(me, other) from 1 to 20
  wants done sulk(me, other)
}
record Debt {
  debtor: Soul
  creditor: Soul
  sum: 0.. = 0
}
action lend(me: Soul, other: Soul, sum: 1..50) {
  needs me.coins >= sum and other is not me
  causes me.coins falls by sum
  causes other.coins rises by sum
  creates Debt with debtor = other, creditor = me, sum = sum
  takes 1 minute
  says en \"{me} lends {other} {sum}.\"
}
goal set_up(me: Soul, other: Soul) { wants other.coins >= 47 }
action repay(me: Soul, debt: Debt) {
  needs debt.debtor is me
  causes me.coins falls by debt.sum
  causes debt.creditor.coins rises by debt.sum
  removes debt
}
goal settle(me: Soul, debt: Debt) {
  when debt.debtor is me and time >= 07:00
  wants done repay(me, debt)
}
";

#[test]
fn a_tie_fades_to_the_millisecond_and_a_goal_arises_as_it_does() {
    let (chronicle, town) =
        play(KB, &format!("{FOUR_SOULS}timeline: {{start: 'help(ann, bob)'}}"), 661);
    assert_eq!(times(&chronicle, Goal, "cool_off"), ["16:01"]);
    assert_eq!(number(&town, "trust(bob, ann)"), 19.0);
    assert_eq!(number(&town, "trust(ann, bob)"), 0.0);
    assert_eq!(number(&town, "bond(ann, bob) + bond(bob, ann)"), 8.0);
}

#[test]
fn the_weakest_tie_makes_room() {
    let facts = "facts: ['trust(ann, bob) becomes -60', 'trust(ann, cy) becomes 10']";
    let (_, town) =
        play(KB, &format!("{FOUR_SOULS}{facts}\ntimeline: {{start: 'help(di, ann)'}}"), 2);
    let ties = town.ties(Some("ann")).unwrap();
    let mut trusted: Vec<_> =
        ties.iter().filter(|tie| tie.name == "trust").map(|tie| &*tie.other).collect();
    trusted.sort_unstable();
    assert_eq!(trusted, ["bob", "di"]);
}

#[test]
fn why_not_tells_of_a_tie_that_made_room_and_not_of_one_that_was_only_spent() {
    let bounds_after = |cue: &str| {
        let facts = "facts: ['trust(ann, bob) becomes -60', 'trust(ann, cy) becomes 10']";
        let (_, town) =
            play(KB, &format!("{FOUR_SOULS}{facts}\ntimeline: {{'06:30': '{cue}'}}"), 40);
        let answer = town.why_not("ann", "cool_off", town.now()).unwrap();
        bounds(&answer).join("\n")
    };
    assert_eq!(
        bounds_after("trust(ann, di) becomes 30"),
        "The trust of Ann for Cy, which was 9.5, goes back to the usual, for want of room; `at most` sets how many ties are kept."
    );
    assert_eq!(bounds_after("trust(ann, cy) becomes 0"), "");
}

#[test]
fn a_plan_raises_a_tie_as_often_as_it_takes() {
    let (chronicle, _) =
        play(KB, &format!("{FOUR_SOULS}timeline: {{start: 'win_over(ann, bob)'}}"), 5);
    assert_eq!(deeds(&chronicle), ["help", "help"]);
}

#[test]
fn the_least_amount_that_will_do_is_lent_and_its_record_is_nobodys_luggage() {
    let scene = format!("{FOUR_SOULS}timeline: {{start: 'set_up(ann, di)'}}");
    let (chronicle, mut town) = play(KB, &scene, 5);
    assert_eq!(story(&chronicle).last(), Some(&"Ann lends Di 17."));
    assert!(holds(&town, "some debt: Debt where debt.sum is 17 and debt.holder is nothing"));
    assert_eq!(all(&run(&mut town, 60), Done, "repay").len(), 1);
    assert!(holds(&town, "ann.coins is 30 and di.coins is 30"));
}

#[test]
fn check_knows_that_amounts_are_always_there_and_says_when_ranges_differ() {
    let found = findings(KB, FOUR_SOULS);
    assert!(found.iter().all(|message| !message.contains("can never")), "{found:?}");
    let kb = format!("{KB}mishap gloat(me: Soul, sum: 1..9) {{ upon doing lend(me, _, sum) }}");
    assert_eq!(findings(&kb, FOUR_SOULS), ["the amount here has another range"]);
}

#[test]
fn a_goal_that_wants_anothers_secret_tie_is_warned_of() {
    let warning = "`win_over` wants a tie that its agent cannot know".to_owned();
    assert!(!findings(KB, FOUR_SOULS).contains(&warning));
    assert!(findings(&KB.replace("at most 2 each", "secret"), FOUR_SOULS).contains(&warning));
}

#[test]
fn a_test_can_claim_an_amount_that_is_in_range() {
    let outcome = |sum: u32| {
        let claim = format!(
            "{KB}test \"t\" {{\n scene scene\n run 5 minutes\n expect lend(ann, di, {sum})\n}}"
        );
        let scene = format!("use: rules{FOUR_SOULS}timeline: {{start: 'set_up(ann, di)'}}");
        let (_, told, errors) =
            folkways(folder(&[("rules.kb", &claim), ("scene.yaml", &scene)]).path(), "test");
        format!("{told}{errors}")
    };
    for (sum, wanted) in [(17, "1 passed"), (18, "1 failed"), (99, "this amount is out of range")] {
        assert!(outcome(sum).contains(wanted), "{}", outcome(sum));
    }
}

#[test]
fn saves_keep_ties_and_records() {
    let timeline = "timeline: {start: ['win_over(ann, bob)', 'set_up(cy, di)']}";
    assert_saves_change_nothing(KB, &format!("{FOUR_SOULS}{timeline}"), 70);
}

const MUSING: &str = "
kind Soul is Agent { charm: 0.. = 0 }
action nod(me: Soul, other: Soul) { takes 1 second }
goal greet(me: Soul, other: Soul) {
  about every 10 minutes
  when other at me and other is not me
  wants done nod(me, other)
  priority 10 + other.charm
}
";

#[test]
fn a_goal_that_comes_to_mind_now_and_then_takes_its_best_target_once_in_each_stretch() {
    let scene = FOUR_SOULS.replace("cy: {", "cy: {charm: 5, ");
    let (chronicle, _) = play(MUSING, &scene, 600);
    let nods = |agent: &str| -> Vec<_> {
        all(&chronicle, Done, "nod").into_iter().filter(|nod| nod.args[0] == agent).collect()
    };
    assert_eq!(nods("ann").len(), 60);
    assert!(nods("ann").iter().all(|nod| nod.args[1] == "cy"));
    assert!(["ann", "bob"].iter().all(|&other| nods("cy").iter().any(|nod| nod.args[1] == other)));
    assert!(nods("ann").iter().zip(nods("bob")).any(|(ann, bob)| ann.time != bob.time));
    assert_eq!(nods("di").len(), 0);
    assert_saves_change_nothing(MUSING, &scene, 40);
}
