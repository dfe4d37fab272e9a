//! What quantifiers and `for every` cost, in counts of work.

use crate::support::*;

const TIRING: &str = "
kind Walker is Agent {
  score: 0.. = 0
  tiredness: 0..100 = 0 to 50, drifts 30 per hour
}
goal recover(me: Walker) { when me.tiredness >= 60\n wants me.tiredness < 60 }
action rest(me: Walker) { causes me.tiredness becomes 0\n takes 5 minutes }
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
        "mishap prize() { about every 10 minutes\n causes w.score rises by 1 for every w: Walker }";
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

const ALARM: &str = "
action sound_alarm(me: Walker) { causes me.score becomes 1 }
goal raise_alarm(me: Walker) { when CONDITION\n wants me.score > 0 }
";

fn watchers(condition: &str, count: usize) -> folkways::Simulation {
    walkers(&ALARM.replace("CONDITION", condition), count)
}

#[test]
fn a_condition_that_the_size_of_the_town_or_a_range_rules_out_costs_nothing() {
    for condition in [
        "(count w: Walker where w.tiredness > me.tiredness) > 100000",
        "(total w: Walker of w.tiredness) / 1000 > 1000",
        "some w: Walker where w.tiredness > me.tiredness + 100",
        "me.score > 5 and some w: Walker where w.tiredness > 1",
        "some w: Walker where w.tiredness > 1 and me.score > 5",
    ] {
        assert_work_follows_size(10, 120, |count| watchers(condition, count));
    }
}

#[test]
fn everyone_who_counts_everyone_costs_no_more_than_the_square() {
    let conditions: [fn(usize) -> String; 5] = [
        |all| format!("(count w: Walker where w.tiredness < 5) > {}", all * 3 / 4),
        |all| format!("(total w: Walker of w.tiredness) > {}", all * 70),
        |_| "some w: Walker where w.tiredness > 90".to_owned(),
        |_| "every w: Walker has w.tiredness > 55".to_owned(),
        |_| "(count w: Walker where w.tiredness > 55) > 0.9 * (count w: Walker)".to_owned(),
    ];
    for condition in conditions {
        assert_work_grows_at_most(150, 16, 120, |count| watchers(&condition(count), count));
    }
}

/// The watchers take every shortcut. Asking the truth after each happening, and each second
/// between, takes none.
#[test]
fn one_who_counts_many_notices_the_moment_that_a_condition_comes_true() {
    let rules = "
        kind Warden is Agent { alarmed: yes or no = no }
        action sound_alarm(me: Warden) { causes me.alarmed becomes yes }
        goal raise_alarm(me: Warden) { when CONDITION\n wants me.alarmed }
        mishap strain(w: Walker) { about every 40 minutes\n causes w.tiredness rises by 9\n causes w.score rises by 3 }";
    let scene = "use: rules\nthings: {warden: Warden}\ncrowds:\n  walker: {count: 40, is: Walker}";
    for condition in [
        "(count w: Walker where w.tiredness > 35) > 21",
        "(count w: Walker where w.tiredness < 12) < 2",
        "(count w: Walker where w.score > 0) is 30",
        "(total w: Walker of w.tiredness) > 1330",
        "(total w: Walker where w.tiredness > 9 of w.score) >= 200",
        "time > 06:40 and (count w: Walker where w.score > 3) * 2 > (count w: Walker where w.score < 3)",
        "some w: Walker where w.tiredness > 64",
        "every w: Walker has w.score > 0 or w.tiredness > 20",
    ] {
        let kb = format!("{TIRING}{}", rules.replace("CONDITION", condition));
        let (project, mut alarms) = (load(&[("rules.kb", &kb), ("scene.yaml", scene)]), 0);
        for seed in 0..3 {
            let mut town = project.start(seed);
            let end = town.now() + std::time::Duration::from_secs(3 * 3600);
            while town.now() < end && !holds(&town, &format!("warden.alarmed or ({condition})")) {
                let next = town.now() + std::time::Duration::from_secs(10);
                town.run_until(next).next();
            }
            if town.now() < end {
                town.skip_to(town.now() + std::time::Duration::from_millis(1));
                assert!(holds(&town, "warden.alarmed"), "seed {seed}, {}: {condition}", town.now());
                alarms += 1;
            }
        }
        assert!(alarms > 0, "{condition}");
    }
}

#[test]
fn a_quantifier_inside_another_that_does_not_depend_on_it_is_worked_out_once() {
    let rules = "mishap prize() { about every 10 minutes\n causes w.score rises by 1 for every w: Walker where w.tiredness > (total o: Walker of o.tiredness) / (count o: Walker) }";
    assert_work_follows_size(30, 120, |count| walkers(rules, count));
}

#[test]
fn an_effect_on_everyone_costs_as_much_as_it_changes_and_wakes_nobody_whom_it_does_not_concern() {
    let cheering = |reader: &str, count: usize| {
        let kb =
            TIRING.replace("takes 5", "causes w.score rises by 1 for every w: Walker\n takes 5");
        town(
            &format!("{kb}{reader}"),
            &format!("crowds:\n  walker: {{count: {count}, is: Walker}}"),
        )
    };
    let mut unread = cheering("", 100);
    run(&mut unread, 120);
    assert!(number(&unread, "walker_1.score") > 80.0 && unread.counts().wake_ups < 500);
    let reader = "goal retire(me: Walker) { when me.score > 100000\n wants me.score < 5 }";
    assert_work_grows_at_most(150, 20, 120, |count| cheering(reader, count));
}

const NEIGHBOURS: &str = "
kind Plot is Place
kind Settler is Agent { wanders: yes or no = no }
define crowding(s: Settler) = count o: Settler where distance(o.home, s.home) < 45 metres
define company(s: Settler) = count o: Settler where distance(o, s) < 45 metres
";

#[test]
fn counting_neighbours_costs_as_much_as_there_are_neighbours() {
    for rules in [
        "mishap flit(s: Settler, plot: Plot) { about every 1 hour\n needs crowding(s) > 3
           needs no o: Settler where o.home is plot\n causes s.home becomes plot }",
        "mishap sulk(s: Settler) { about every 1 hour\n needs company(s) + crowding(s) > 3 }",
        "goal flee(me: Settler) { when crowding(me) > 30 or company(me) > 30\n wants me.wanders }",
    ] {
        assert_work_follows_size(100, 180, |count| {
            let scene = format!(
                "places: {{spare: {{is: Plot, count: {}}}}}\ncrowds:\n  settler: {{count: {count}, is: Settler, home: new Plot}}",
                count / 4
            );
            town(&format!("{NEIGHBOURS}{rules}"), &scene)
        });
    }
}

#[test]
fn a_condition_that_few_meet_costs_no_more_in_a_larger_town() {
    for (effect, when) in [
        ("", "some other: Lodger where other.has_a_cold"),
        ("", "some other: Lodger where other.mood is cross"),
        ("other sees me", "no"),
        ("other.home is me.home or other.landlord is me", "no"),
        ("(some mate: Lodger where shares(me, mate) and shares(mate, other))", "no"),
    ] {
        let reach = if effect.is_empty() { "other is me" } else { effect };
        let kb = format!(
            "kind Lodger is Agent {{
               boredom: 0..100 = 0 to 59, drifts 60 per hour
               waves: 0.. = 0
               has_a_cold: yes or no = no
               mood: one of {{ calm, cross }} = calm
               landlord: optional Lodger
             }}
             relation shares(a: Lodger, b: Lodger) mutual
             action wave(me: Lodger) {{
               causes me.boredom becomes 0
               causes other.waves rises by 1 for every other: Lodger where {reach}
               takes 5 minutes
             }}
             goal fidget(me: Lodger) {{ when me.boredom >= 60\n wants me.boredom < 60 }}
             goal fret(me: Lodger) {{ when {when}\n wants done wave(me)\n again after 1 hour }}"
        );
        assert_work_follows_size(40, 90, |count| {
            let crowd = format!(
                "count: {count}, is: Lodger, home: new Place, household: 4, related_by: shares"
            );
            town(&kb, &format!("crowds:\n  lodger: {{{crowd}}}"))
        });
    }
}
