use super::Fixture;
use crate::base::{DAY, HOUR, MINUTE, Time};
use crate::logic::Bindings;

const END: Time = Time(3 * DAY);

fn next_true(town: &Fixture, condition: &str) -> Time {
    town.evaluator().next_true(&town.expression(condition), &mut Bindings::new(), END)
}

#[test]
fn a_drift_is_foreseen_to_cross_a_level_to_the_millisecond() {
    let town = Fixture::new("");
    assert_eq!(next_true(&town, "ann.tiredness >= 25"), Time(150 * MINUTE));
    assert_eq!(next_true(&town, "ann.tiredness > 25"), Time(150 * MINUTE + 1));
}

#[test]
fn one_drift_is_foreseen_to_overtake_another() {
    let mut town = Fixture::new("");
    town.change(&["ann.pace becomes 3", "bo.tiredness becomes 40"]);
    assert_eq!(next_true(&town, "ann.tiredness >= bo.tiredness"), Time(2 * HOUR));
}

#[test]
fn what_time_alone_cannot_bring_about_is_never_due() {
    let town = Fixture::new("");
    for condition in ["ann.money > 50", "ann.tiredness > 100", "ann at shop and time > 09:00"] {
        assert_eq!(next_true(&town, condition), END, "{condition}");
    }
}

#[test]
fn a_venue_is_foreseen_to_open_the_next_morning() {
    let mut town = Fixture::new("");
    town.now = Time(20 * HOUR);
    for condition in ["shop affords food", "some s: Place where s affords food"] {
        assert_eq!(next_true(&town, condition), Time(DAY + 6 * HOUR), "{condition}");
    }
}

#[test]
fn a_condition_is_never_true_before_it_was_foreseen() {
    let mut town = Fixture::new("");
    town.change(&["bo.pace becomes -0.7", "bo.tiredness becomes 90", "kit.pace becomes 0.13"]);
    for text in [
        "time from 23:30 to 00:15 and kit.tiredness > 31",
        "time + 5 hours < 02:00",
        "day is tuesday",
        "ann.tiredness - kit.tiredness < 60 and ann.tiredness > 99",
        "(total p: Person of p.tiredness) < 80 or bo.tiredness + kit.tiredness < 20",
        "every p: Person has p.tiredness > 4",
        "shop affords food and bo.tiredness < 20",
    ] {
        town.now = Time(0);
        let (condition, due) = (town.expression(text), next_true(&town, text));
        let mut holds_at = |time: Time| {
            town.now = time;
            town.evaluator().holds(&condition, &mut Bindings::new())
        };
        assert!(due < END && holds_at(due), "{text}");
        let mut earlier = (0..due.0).step_by(MINUTE as usize).chain([due.0 - 1]);
        assert_eq!(earlier.find(|&time| holds_at(Time(time))), None, "{text}");
    }
}
