//! Numbers, menus and reports that leave nothing out in silence.

use folkways::{Command, Simulation};

use crate::support::*;

#[test]
fn a_formula_is_rounded_once_at_its_end() {
    let kb = "kind Vial {
          rate: number = 0.0005
          dose: number = 0.003
        }
        define share(vial: Vial) = vial.rate * vial.dose";
    let town = town(kb, "things: {vial: Vial}");
    for (formula, value) in [
        ("vial.rate * vial.dose * 1000000", 1.5),
        ("1000000 * share(vial)", 1.5),
        ("0.0005 * 0.003 * 1000000", 1.5),
        ("0.0005 * 0.003 / vial.dose", 0.0005),
        ("(share(vial) + share(vial)) * 1000", 0.003),
        ("1 / (vial.rate * vial.rate)", 4_000_000.0),
        ("vial.dose / 7 * 7", 0.003),
        ("1 / 3", 0.333_333),
    ] {
        assert_eq!(number(&town, formula), value, "{formula}");
    }
    assert!(holds(&town, "23:00 + 3 hours / 7 * 7 is 02:00"));
}

/// Whether a clerk of grade 2 takes up a goal that a script values by some expression.
fn is_worth_something(expression: &str) -> bool {
    let kb = "kind Clerk is Agent { grade: -9..9 = 2 }
        action file(me: Clerk) { takes 1 hour }
        goal work(me: Clerk) {
          when yes
          wants done file(me)
        }";
    let script = format!("fn goal_value(me, goal, venue) {{ let n = me.grade; {expression} }}");
    let scene = "use: rules\nscripts: [mind.rhai]\nthings: {ivy: Clerk}";
    let mut town =
        load(&[("rules.kb", kb), ("mind.rhai", &script), ("scene.yaml", scene)]).start(1);
    let chronicle = run(&mut town, 1);
    assert_eq!(town.take_diagnostics(), [], "{expression}");
    !chronicle.is_empty()
}

#[test]
fn a_whole_number_matches_its_case_however_either_is_written() {
    for matching in [
        "switch n { 2 => 50, _ => 0 }",
        "switch n { 1 => { 0 } 2 => 50, _ => 0 }",
        "switch n { \"two\" | 7 | 2 if n > 1 => 50, _ => 0 }",
        "switch -n { -2 => 50, _ => 0 }",
        "switch n.to_int() { 2.0 => 50, _ => 0 }",
        "switch n.to_int() { 2 => 50, _ => 0 }",
        "switch n { 2 if n > 5 => 0, 1..4 => 50, _ => 0 }",
        "let text = `${n} {`; [n].map(|m| switch m { 2 => 50, _ => 0 })[0]",
    ] {
        assert!(is_worth_something(matching), "{matching}");
    }
    for other in ["switch n + 0.5 { 2 => 50, _ => 0 }", "switch n { 3 if n > 1 => 50, _ => 0 }"] {
        assert!(!is_worth_something(other), "{other}");
    }
}

#[test]
fn an_error_after_a_whole_case_keeps_its_column() {
    let script = "fn meets(me, other) { switch me.speed { 1 | 2 => 0, _ => other.home.speed } }";
    let scene = "scripts: [mind.rhai]\nplaces: {inn: Place}\nthings: {guest: {is: Agent, count: 2, at: inn}}";
    let folder = folder(&[("mind.rhai", script), ("scene.yaml", scene)]);
    let (_, _, errors) = folkways(folder.path(), "run . --for 1m");
    let column = script.rfind("speed").unwrap() + 1;
    assert!(errors.contains(&format!("mind.rhai:1:{column}\n")), "{errors}");
}

#[test]
fn a_scenes_hook_that_fails_costs_a_group_nothing() {
    let kb = r#"kind Monk is Agent
        group order of Monk { policy "order.rhai" }
        goal idle(me: Monk) {
          when time from 06:10 to 06:20
          wants done nod(me)
        }
        action nod(me: Monk) { takes 1 hour }"#;
    let scene = "use: rules\nscripts: [abbey.rhai]\nplaces: {cell: Place}\nthings: {monk: {is: Monk, count: 2, at: cell}}";
    let errors_under = |abbey: &str, order: &str| {
        let order = format!("fn goal_value(me, goal, venue) {{ 0 }}\n{order}");
        let files = [
            ("rules.kb", kb),
            ("scene.yaml", scene),
            ("abbey.rhai", abbey),
            ("order.rhai", &order),
        ];
        let (code, story, errors) = folkways(folder(&files).path(), "run . --for 30m");
        assert_eq!((code, errors.matches("error:").count()), (1, 1), "{errors}");
        (errors, story.contains("nod"))
    };
    let (errors, has_nodded) = errors_under("fn meets(me, other) { [1][3] }", "");
    assert!(!errors.contains("order.rhai") && !errors.contains("group") && !has_nodded, "{errors}");

    let abbey = "fn seat() { 0 }\nfn meets(me, other) { [1][seat()] }";
    let (errors, has_nodded) = errors_under(abbey, "fn seat() { 3 }");
    assert!(errors.contains("order.rhai:2:4 gives it") && has_nodded, "{errors}");
}

#[test]
fn a_script_draws_afresh_for_each_person_that_it_meets_in_one_instant() {
    let kb = "kind Host is Agent
        goal greet(me: Host, guest: Agent) { wants done nod(me, guest) }
        action nod(me: Host, guest: Agent) { takes 1 second }";
    let script = r#"fn meets(me, other) { if me.is_a("Host") && random() < 0.5 { me.pursue("greet", [other]); } }"#;
    let scene = "use: rules\nscripts: [mind.rhai]\nplaces: {hall: Place}
things: {host: {is: Host, at: hall}, guest: {is: Agent, count: 40, at: hall}}";
    let mut town = load(&[("rules.kb", kb), ("mind.rhai", script), ("scene.yaml", scene)]).start(1);
    let nods = deeds(&run(&mut town, 5)).len();
    assert!((10..=30).contains(&nods), "{nods}");
}

const CLASS: &str = r#"kind Pupil is Agent
    action greet(me: Pupil, other: Pupil) {
      needs me at other
      takes 1 second
    }
    action introduce(me: Pupil, one: Pupil, other: Pupil) {
      needs me at one and me at other and one is not other
      takes 1 second
    }"#;

fn class_scene(pupils: usize) -> String {
    format!(
        "places: {{room: Place}}
things:
  you: {{is: Pupil, at: room}}
  pupil: {{is: Pupil, at: room, count: {pupils}}}
  teacher: {{is: Pupil, at: room}}"
    )
}

fn class(pupils: usize) -> Simulation {
    let mut town = town(CLASS, &class_scene(pupils));
    town.command(Command::Play("you".into())).unwrap();
    let end = town.now() + std::time::Duration::from_secs(60);
    town.play_until(end).for_each(drop);
    town
}

#[test]
fn a_menu_has_everyone_and_says_when_it_leaves_out_ways_that_can_still_be_named() {
    let mut town = class(400);
    let prompt = town.prompt().unwrap();
    let ways =
        |action| prompt.choices.iter().filter(|choice| choice.id.starts_with(action)).count();
    assert_eq!((prompt.company.len(), ways("greet"), ways("introduce")), (401, 401, 500));
    assert_eq!(prompt.unlisted, ["introduce"]);
    town.command(Command::Choose("introduce(you, teacher, pupil_400)".into())).unwrap();
    assert_eq!(deeds(&run(&mut town, 1)), ["introduce"]);
}

#[test]
fn the_terminal_says_how_much_more_there_is_and_shows_it_on_request() {
    let folder =
        folder(&[("rules.kb", CLASS), ("scene.yaml", &format!("use: rules\n{}", class_scene(20)))]);
    let (_, shown, _) =
        folkways_with_input(folder.path(), "play . --as you", b"look\ngreet(you, teacher)\nquit\n");
    let (short, full) = shown.split_once("> look").unwrap();
    assert!(
        short.contains("Pupil 12 and 9 more\n") && short.contains("... and 16 more like that"),
        "{short}"
    );
    assert!(full.contains("Pupil 20, Teacher\n") && !full.contains("not possible"), "{full}");
}

#[test]
fn a_report_counts_visits_that_fall_between_its_counts_and_those_who_are_carried() {
    let kb = "kind Nanny is Agent
        action shop(me: Nanny, stall: Place) {
          needs me at stall
          takes 100 seconds
        }
        goal errand(me: Nanny, stall: Place) {
          wants done shop(me, stall)
          wants me at me.home
        }";
    let scene = "use: rules\nfor: 1h\nplaces: {flat: Place, stall: Place}
things:
  nan: {is: Nanny, home: flat}
  baby: {is: Agent, at: nan}
timeline: {'06:00': 'errand(nan, stall)', '06:10': 'errand(nan, stall)', '06:20': 'errand(nan, stall)'}";
    let folder = folder(&[("rules.kb", kb), ("scene.yaml", scene)]);
    assert_eq!(folkways(folder.path(), "run . --quiet --stats out.csv").0, 0);
    let table = std::fs::read_to_string(folder.path().join("out.csv")).unwrap();
    let minutes = |start: &str| -> f64 {
        let rows = table.lines().filter(|row| row.starts_with(start));
        rows.map(|row| row.rsplit(',').next().unwrap().parse::<f64>().unwrap()).sum()
    };
    let mut town = town(kb, scene.strip_prefix("use: rules\n").unwrap());
    let mut seconds_at_stall = 0.0;
    for _ in 0..30 * 60 {
        town.skip_to(town.now() + std::time::Duration::from_secs(1));
        seconds_at_stall += number(&town, "count who: Agent where who at stall");
    }
    assert!(seconds_at_stall > 600.0);
    assert!((minutes("minutes_in_place,,stall") - seconds_at_stall / 60.0).abs() < 0.1, "{table}");
    assert!(
        (minutes("minutes_at_home") + minutes("minutes_on_ground") - 120.0).abs() < 0.02,
        "{table}"
    );
}
