//! What quantifiers and `for every` cost, in counts of work.

use crate::support::*;

const TIRING: &str = "
kind Walker is Agent {
  score: 0.. = 0
  tiredness: 0..100 = 0 to 50, drifts 30 per hour
}
goal recover(me: Walker) { when me.tiredness >= 60  wants me.tiredness < 60 }
action rest(me: Walker) { causes me.tiredness becomes 0  takes 5 minutes }
";

fn walkers(rules: &str, count: usize) -> folkways::Simulation {
    let scene = format!("crowds:\n  walker: {{count: {count}, is: Walker}}");
    town(&format!("{TIRING}{rules}"), &scene)
}

#[test]
fn residents_who_mind_their_own_business_cost_the_same_in_any_crowd() {
    assert_work_follows_size(20, 120, |count| walkers("", count));
}

#[test]
fn looks_count_what_a_run_goes_through_and_not_what_is_asked_of_it() {
    let rules =
        "mishap prize { about every 10 minutes  causes w.score rises by 1 for every w: Walker }";
    let looks = |asks: bool| {
        let mut town = walkers(rules, 50);
        run(&mut town, 60);
        assert!(!asks || number(&town, "count w: Walker") == 50.0);
        run(&mut town, 60);
        assert!(town.counts().looks as f64 >= number(&town, "total w: Walker of w.score"));
        town.counts().looks
    };
    assert!(looks(false) > 50);
    assert_eq!(looks(true), looks(false));
}
