//! Rules that would run without end are stopped and named, and ordinary ones never are.

use std::time::Duration;

use folkways::{Diagnostic, Simulation};

use crate::support::*;

/// The one error with which a town halts within some minutes.
#[track_caller]
fn halting(mut town: Simulation, minutes: u64) -> Diagnostic {
    town.skip_to(town.now() + Duration::from_secs(60 * minutes));
    let mut problems = town.take_diagnostics();
    assert!(town.is_halted() && problems.len() == 1, "{problems:?}");
    assert!(problems[0].to_string().contains("rules.kb:"), "{}", problems[0]);
    problems.remove(0)
}

const IMPS: &str = "kind Imp is Agent { mischief: 0.. = 0 }\n";
const TRIPLE: &str = "some a: Imp where some b: Imp where some c: Imp where a.mischief + b.mischief + c.mischief > 9";

fn imps(count: usize) -> String {
    format!("crowds:\n  imp: {{count: {count}, is: Imp}}\n")
}

#[test]
fn agents_who_make_agents_in_no_time_are_stopped_even_if_each_then_goes() {
    let kb = "goal go_on(me: Imp) { when yes\n wants done hand_over(me) }
              action hand_over(me: Imp) { creates Imp with holder = me.place\n removes me }";
    let error = halting(town(&format!("{IMPS}{kb}"), &imps(1)), 1);
    assert_eq!(
        error.message(),
        "at 06:00, `hand_over` makes one `Imp` after another without time passing"
    );
}

#[test]
fn things_that_double_are_stopped_whichever_way_they_breed() {
    for rules in [
        "mishap split() { about every 1 minute\n creates Spore for every s: Spore }",
        "kind Cap\nmishap sprout(s: Spore) { about every 1 minute\n creates 100 Cap }
         mishap split(c: Cap) { about every 1 minute\n creates 100 Spore }",
    ] {
        let error = halting(town(&format!("kind Spore\n{rules}"), "things: {first: Spore}"), 600);
        assert!(error.message().ends_with("more than 100010 things that act or breed"), "{error}");
    }
}

#[test]
fn a_baker_may_make_far_more_loaves_than_anything_may_breed_but_not_without_end() {
    let kb = "kind Loaf\ngoal work(me: Imp) { when yes\n wants done bake(me) }
              action bake(me: Imp) { creates 500 Loaf\n takes 1 day }";
    let mut bakery = town(&format!("{IMPS}{kb}"), &imps(1));
    bakery.skip_to(bakery.now() + Duration::from_secs(401 * 24 * 3600));
    assert!(number(&bakery, "count l: Loaf") == 200_000.0 && bakery.take_diagnostics().is_empty());

    let kb = format!("kind Loaf\nmishap flood() {{ {} }}", "creates 1000000 Loaf\n".repeat(6));
    let error = halting(town(&kb, "timeline: {start: flood()}"), 1);
    assert!(error.message().contains("`flood` would bring the town to more than 5000"), "{error}");
}

#[test]
fn mishaps_that_fan_out_are_stopped_though_no_chain_of_them_is_long() {
    let stages = (1..20).map(|stage| {
        let before = stage - 1;
        format!(
            "mishap left{stage}() {{ upon left{before}()\n upon right{before}() }}
             mishap right{stage}() {{ upon left{before}()\n upon right{before}() }}\n"
        )
    });
    let kb = format!("mishap left0() {{ }}\nmishap right0() {{ }}\n{}", stages.collect::<String>());
    let error = halting(town(&kb, "timeline: {start: left0()}"), 1);
    assert!(
        error.message().contains("`left1`") && error.message().contains("set off more than 1000"),
        "{error}"
    );
}

#[test]
fn a_fire_may_spread_through_every_house_in_one_instant() {
    let kb = "kind Hut { burnt: yes or no = no }
              mishap strike() { }
              mishap burn(hut: Hut) { upon strike()\n upon burn(_)\n needs not hut.burnt\n causes hut.burnt becomes yes }";
    let (_, town) =
        play(kb, "things: {hut: {is: Hut, count: 300}}\ntimeline: {start: strike()}", 1);
    assert!(holds(&town, "every hut: Hut has hut.burnt"));
}

#[test]
fn three_free_variables_are_stopped_wherever_they_stand() {
    let act = "goal idle_away(me: Imp) { when yes\n wants done fidget(me) }";
    let sum = "a.mischief + b.mischief + c.mischief";
    for rules in [
        format!("goal plot(me: Imp, a: Imp, b: Imp, c: Imp) {{ when {sum} > 9\n wants me.mischief > 0 }}"),
        format!("goal plot(me: Imp, a: Imp, b: Imp, c: Imp) {{ when {sum} < 9\n wants me.mischief > 0 }}"),
        format!("define cabal = {TRIPLE}\ngoal plot(me: Imp) {{ when cabal\n wants me.mischief > 0 }}"),
        format!("{}\naction plot(me: Imp) {{ needs {TRIPLE}\n takes 1 minute }}", act.replace("fidget", "plot")),
        format!("{act}\naction fidget(me: Imp) {{ takes 1 minute }}\nnorm plot(me: Imp) {{ when {TRIPLE}\n forbids fidget(me) }}"),
        format!("mishap plot(a: Imp, b: Imp, c: Imp, d: Imp) {{ about every 1 minute\n needs {sum} + d.mischief > 9 }}"),
        "mishap plot() { about every 1 second\n causes a.mischief rises by 1 for every a: Imp, b: Imp, c: Imp }".to_owned(),
    ] {
        let error = halting(town(&format!("{IMPS}{rules}"), &imps(400)), 10);
        assert!(error.message().ends_with("`plot` tries too many combinations of things"), "{rules}: {error}");
    }
}

#[test]
fn a_question_or_a_test_that_runs_away_is_refused_and_leaves_the_town_running() {
    let mut town = town(IMPS, &imps(400));
    assert!(town.ask(TRIPLE).unwrap_err().message().contains("too many combinations"));
    assert!(holds(&town, "every a: Imp has no b: Imp where b.mischief > a.mischief"));
    run(&mut town, 1);
    assert!(!town.is_halted() && town.take_diagnostics().is_empty());

    let kb = format!("{IMPS}test \"no cabal\" {{ expect finally not ({TRIPLE}) }}");
    let project = folder(&[
        ("rules.kb", &kb),
        ("scene.yaml", &format!("use: rules\nfor: 1m\n{}", imps(400))),
    ]);
    let (code, told, errors) = folkways(project.path(), "test");
    assert!(code == 1 && (told + &*errors).contains("in the test \"no cabal\""));
}

#[test]
fn a_save_keeps_what_counts_towards_a_limit() {
    let kb = "goal go_on(me: Imp) { when yes\n wants done hand_over(me) }
              action hand_over(me: Imp) { creates Imp with holder = me.place\n removes me }";
    let files = folder(&[
        ("rules.kb", &format!("{IMPS}{kb}")),
        ("scene.yaml", &format!("use: rules\n{}", imps(1))),
    ]);
    let project = folkways::Project::load(files.path().join("scene.yaml")).unwrap();
    let (mut broken, mut whole) = (project.start(1), project.start(1));
    let end = whole.now() + Duration::from_secs(1);
    let before = broken.run_until(end).take(5_000).count();
    broken.save(files.path().join("save")).unwrap();
    let (mut resumed, _) = project.resume(files.path().join("save")).unwrap();
    assert_eq!(before + resumed.run_until(end).count(), whole.run_until(end).count());
}

#[test]
fn agents_who_breed_in_company_are_stopped_before_they_slow_the_town() {
    let kb = "kind Hare is Agent { age: 0..100 = 0, drifts 100 per hour }
        action mate(me: Hare, other: Hare) {
          needs me at other and other is not me
          creates 50 Hare with holder = me.place
          causes me.age becomes 0
        }
        goal breed(me: Hare) { when me.age >= 100\n wants done mate(me, _) }";
    let error = halting(
        town(kb, "places: {field: }\nthings: {hare: {is: Hare, count: 2, at: field}}"),
        600,
    );
    assert!(
        error
            .message()
            .ends_with("`mate` would bring the town to more than 2020 new agents in one day")
    );
}

#[test]
fn a_goal_with_three_blanks_that_nothing_ties_down_is_stopped() {
    let kb = "action plot(me: Imp, a: Imp, b: Imp, c: Imp) { needs a.mischief + b.mischief + c.mischief > 9 }
        goal scheme(me: Imp) { when yes\n wants done plot(me, _, _, _) }";
    let error = halting(town(&format!("{IMPS}{kb}"), &imps(40)), 1);
    assert_eq!(error.message(), "at 06:00, `plot` tries too many combinations of things");
}
