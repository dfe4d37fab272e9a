//! A goal to be somewhere, or not to be, holds against lesser goals even while it is met.

use folkways::HappeningKind::*;

use crate::support::*;

const SENTRY: &str = "thing gate, hut: Place
kind Sentry is Agent { thirst: 0..100 = 0 }
action drink(me: Sentry) { needs me at hut\n causes me.thirst becomes 0\n takes 1 minute }
goal slake(me: Sentry) { when me.thirst > 0\n wants me.thirst is 0\n priority me.thirst }
goal stand_guard(me: Sentry) { while time from 06:00 to 09:00\n wants me at gate\n priority 70 }";

fn sentry(thirst: u32) -> String {
    format!(
        "places: {{gate: , hut: }}\nthings: {{ola: {{is: Sentry, at: gate}}}}\ntimeline: {{'07:00': ola.thirst becomes {thirst}}}"
    )
}

#[test]
fn a_lesser_goal_waits_until_the_watch_is_over_and_a_greater_does_not() {
    assert_eq!(times(&play(SENTRY, &sentry(40), 240).0, Action, "go"), ["09:00"]);
    let (chronicle, town) = play(SENTRY, &sentry(90), 120);
    assert_eq!(all(&chronicle, Action, "go").len(), 2);
    assert!(holds(&town, "ola at gate and ola.thirst is 0"));
}

#[test]
fn why_says_which_goal_the_walk_would_undo() {
    let project =
        load(&[("rules.kb", SENTRY), ("scene.yaml", &format!("use: rules\n{}", sentry(40)))]);
    let answer =
        project.start(1).why_not("ola", "slake", project.moment("08:00").unwrap()).unwrap();
    assert!(answer.to_string().contains("the walk would undo \"stand guard\""), "{answer}");
}

const FLOOD: &str = "extend Place { is_flooded: yes or no = no }
thing cellar: Place
action sort(me: Agent) { needs me at cellar\n takes 5 hours }
goal tidy(me: Agent) { when yes\n wants done sort(me) }
goal flee(me: Agent, place: Place) { when place.is_flooded and me at place\n wants not me at place\n priority urgent }";

const FLOODING: &str = "places: {cellar: }\nthings: {ola: {is: Agent, at: cellar}}
timeline: {'06:10': cellar.is_flooded becomes yes, '07:40': cellar.is_flooded becomes no}";

#[test]
fn whoever_has_fled_stays_out_and_goes_to_look_once_an_hour() {
    let (chronicle, _) = play(FLOOD, FLOODING, 180);
    let walks = all(&chronicle, Action, "go");
    let returns = walks.iter().filter(|walk| walk.args[1] == "cellar");
    assert_eq!(returns.map(|walk| walk.time.millis() / 3_600_000).collect::<Vec<_>>(), [7, 8]);
    assert_eq!(all(&chronicle, Action, "sort").len(), 2);
    assert_saves_change_nothing(FLOOD, FLOODING, 180);
}
