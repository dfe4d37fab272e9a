//! Signs with several stretches, on some days of the week.

use folkways::HappeningKind;

use crate::support::*;

const KB: &str = "affordance bread
kind Oven is Place {
  affords bread from 08:00 to 09:00 on saturday and
    from 22:00 to 02:00 on sunday to monday
}
action buy(me: Agent, oven: Oven) { needs oven affords bread and me at oven }
goal shop(me: Agent) {
  when yes
  seeks bread at oven: Oven
  wants done buy(me, oven)
  again after 10 hours
}";

#[test]
fn a_shopper_waits_days_for_the_next_opening_and_a_save_keeps_the_hours() {
    let scene =
        "start: wednesday 12:00\nplaces: {oven: Oven}\nthings: {ann: {is: Agent, at: oven}}";
    let (chronicle, _) = play(KB, scene, 7 * 24 * 60);
    let bought = all(&chronicle, HappeningKind::Done, "buy");
    let when: Vec<String> =
        bought.iter().map(|sale| format!("{} {}", sale.time.weekday(), sale.time)).collect();
    assert_eq!(when, ["saturday 08:00", "sunday 22:00", "monday 22:00"]);
    let closed = scene.replace("oven: Oven", "oven: {is: Oven, affords: [bread on thursday]}");
    assert_eq!(
        times(&play(KB, &closed, 2 * 24 * 60).0, HappeningKind::Done, "buy"),
        ["00:00", "10:00", "20:00"]
    );
    assert_saves_change_nothing(KB, &closed, 24 * 60);
}

#[test]
fn a_day_that_there_is_not_is_named() {
    let errors =
        folkways(folder(&[("a.kb", &KB.replace("saturday", "saterday"))]).path(), "check").2;
    assert!(errors.contains("did you mean `saturday`?"), "{errors}");
}
