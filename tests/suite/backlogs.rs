//! Agents with very many goals: what that costs, and that they still choose well.

use folkways::HappeningKind::*;
use folkways::{Happening, Project};
use tempfile::TempDir;

use crate::support::*;

const DESK: &str = "
kind Clerk is Agent { zeal: 0..100 = 5, drifts 3 per hour }
kind Form {
  urgency: 0..100 = 1 to 60
  is_signed: yes or no = yes
  is_filed: yes or no = no
}
action file(me: Clerk, form: Form) {
  needs form.is_signed and me at form
  causes form.is_filed becomes yes
  takes 10 seconds
}
";

fn clearing(clauses: &str) -> String {
    format!("{DESK}goal clear(me: Clerk, form: Form) {{\n wants form.is_filed\n {clauses}\n}}")
}

fn office(forms: usize, more: &str) -> String {
    format!(
        "places: {{office: Place}}\nthings:\n  clerk: {{is: Clerk, at: office}}
  form: {{is: Form, count: {forms}, at: office}}\n{more}"
    )
}

fn orders(forms: usize) -> String {
    let lines: String = (1..=forms).map(|n| format!("    - clear(clerk, form_{n})\n")).collect();
    format!("timeline:\n  '06:01':\n{lines}")
}

/// So many goals, each with an action of its own. `N` in the clauses stands for its number.
fn chores(count: usize, clauses: &str) -> String {
    let chore = |n: usize| {
        format!(
            "extend Clerk {{ did_{n}: yes or no = no }}
goal chore_{n}(me: Clerk) {{\n {}\n}}
action do_{n}(me: Clerk) {{\n causes me.did_{n} becomes yes\n takes 1 second\n}}\n",
            clauses.replace('N', &n.to_string())
        )
    };
    [DESK.to_owned(), (1..=count).map(chore).collect()].concat()
}

/// Runs until all should be done, and checks that it is and what it took.
#[track_caller]
fn assert_all_done_in_linear_work(make: impl Fn(usize) -> (String, String)) {
    let make = |size| {
        let (kb, scene) = make(size);
        town(&kb, &scene)
    };
    assert_eq!(deeds(&run(&mut make(80), 150)).len(), 80);
    assert_work_follows_size(80, 150, make);
}

#[test]
fn the_work_of_many_declared_goals_follows_their_number() {
    for clauses in [
        "when me.zeal > 1\n wants done do_N(me)\n again after 1 day",
        "when not me.did_N\n wants me.did_N\n priority N",
    ] {
        assert_all_done_in_linear_work(|size| {
            (chores(size, clauses), "things: {clerk: Clerk}".into())
        });
    }
}

#[test]
fn the_work_of_many_goals_that_were_asked_for_follows_their_number() {
    for clauses in ["", "priority form.urgency"] {
        assert_all_done_in_linear_work(|size| (clearing(clauses), office(size, &orders(size))));
    }
}

#[test]
fn the_work_of_a_goal_with_many_targets_follows_their_number() {
    for clauses in ["when not form.is_filed", "when not form.is_filed\n priority form.urgency"] {
        assert_all_done_in_linear_work(|size| (clearing(clauses), office(size, "")));
    }
}

#[test]
fn news_of_one_target_costs_the_same_however_many_there_are() {
    assert_all_done_in_linear_work(|size| {
        let change =
            |n| format!("  '06:{:02}:{:02}': form_{n}.urgency becomes 70\n", n / 60, n % 60);
        let timeline = format!("timeline:\n{}", (1..=size / 2).map(change).collect::<String>());
        // With room to remember it all. Otherwise only the larger town would pay for forgetting.
        let scene = office(size, &timeline).replace("is: Clerk", "is: Clerk, memory: 10000");
        (clearing("when not form.is_filed\n priority form.urgency"), scene)
    });
}

#[test]
fn the_work_of_many_blocked_targets_follows_their_number() {
    assert_all_done_in_linear_work(|size| {
        let unsigned = format!("  blank: {{is: Form, count: {size}, at: office, is_signed: no}}");
        (clearing("when not form.is_filed"), office(size, &unsigned))
    });
}

#[test]
fn a_long_backlog_is_worked_through_in_order_of_priority() {
    let by_urgency = "priority form.urgency";
    for (kb, scene) in [
        (clearing(&format!("when not form.is_filed\n {by_urgency}")), office(150, "")),
        (clearing(by_urgency), office(150, &orders(150))),
    ] {
        let (chronicle, town) = play(&kb.replace("10 seconds", "1 second"), &scene, 5);
        let urgency = |deed: &&Happening| number(&town, &format!("{}.urgency", deed.args[1]));
        let urgencies: Vec<f64> = all(&chronicle, Done, "file").iter().map(urgency).collect();
        assert!(urgencies.len() == 150 && urgencies.is_sorted_by(|a, b| a >= b), "{urgencies:?}");
    }
    let kb = chores(70, "when not me.did_N\n wants me.did_N\n priority N");
    let wanted: Vec<String> = (1..=70).rev().map(|n| format!("do_{n}")).collect();
    assert_eq!(deeds(&play(&kb, "things: {clerk: Clerk}", 5).0), wanted);
}

#[test]
fn a_target_whose_worth_rises_with_time_is_not_lost_in_the_backlog() {
    let kb = clearing("when not form.is_filed\n priority form.urgency")
        .replace("1 to 60", "40, drifts 0 per hour")
        .replace("10 seconds", "30 minutes")
        + "\nkind Summons is Form { urgency = 1, drifts 60 per hour }";
    let scene = office(300, "  summons: {is: Summons, at: office}");
    let chronicle = play(&kb, &scene, 60).0;
    let last = *all(&chronicle, Action, "file").last().unwrap();
    assert_eq!((&*last.args[1], last.time.to_string()), ("summons", "06:49".into()));
}

#[test]
fn someone_in_a_crowd_who_falls_ill_or_walks_in_ill_is_seen_to_at_once() {
    let kb = "kind Nurse is Agent\nkind Visitor is Agent { fever: 0..100 = 10 }
action nurse(me: Nurse, visitor: Visitor) {\n causes visitor.fever becomes 0\n takes 10 minutes\n}
goal attend(me: Nurse, visitor: Visitor) {
 when me sees visitor and visitor.fever > 0\n wants visitor.fever is 0\n priority visitor.fever\n}";
    let scene = "places: {hall: Place, inn: Place}\nthings:\n  matron: {is: Nurse, at: hall}
  crowd: {is: Visitor, count: 400, at: hall}\n  well: {is: Visitor, at: hall, fever: 0}
  stranger: {is: Visitor, at: inn, fever: 90}
timeline: {'06:03': well.fever becomes 50, '06:06': stranger.holder becomes hall}";
    let begun = log(&play(kb, scene, 7).0, &[Action]);
    assert_eq!(
        begun[1..],
        ["06:03:00 action nurse matron well", "06:06:00 action nurse matron stranger"]
    );
}

#[test]
fn one_of_many_goals_arises_again_on_time_and_when_an_attribute_is_set() {
    let kb = chores(60, "when not me.did_N\n wants me.did_N").replace("1 second", "1 minute")
        + "action yawn(me: Clerk) { takes 1 second }
goal stretch(me: Clerk) {
 when me.zeal >= 5.25 and not me.is_stiff\n wants done yawn(me)\n priority 90\n again after 7 minutes\n}
extend Clerk { is_stiff: yes or no = no }";
    let scene = "things: {clerk: Clerk}
timeline: {'06:15': clerk.is_stiff becomes yes, '06:25': clerk.is_stiff becomes no}";
    let chronicle = play(&kb, scene, 30).0;
    let times: Vec<_> =
        all(&chronicle, Action, "yawn").iter().map(|yawn| yawn.time.to_string()).collect();
    assert_eq!(times, ["06:05", "06:12", "06:25"]);
}

#[test]
fn very_many_deeds_that_take_no_time_are_not_taken_for_a_loop() {
    let kb = clearing("when not form.is_filed").replace("10 seconds", "0 seconds");
    let mut town = town(&kb, &office(1500, ""));
    town.skip_to(town.now() + std::time::Duration::from_secs(1));
    assert_eq!(town.take_diagnostics(), []);
    assert!(holds(&town, "no form: Form where not form.is_filed"));
}

#[test]
fn a_loop_over_many_targets_is_still_halted() {
    let kb = "kind Bead\naction tell(me: Agent, bead: Bead) { takes 0 seconds }
goal pray(me: Agent, bead: Bead) {\n when yes\n wants done tell(me, bead)\n}";
    let mut town = town(kb, "things: {monk: Agent, bead: {is: Bead, count: 40}}");
    town.skip_to(town.now() + std::time::Duration::from_secs(1));
    assert!(town.is_halted());
}

#[test]
fn the_queue_shows_the_backlog_and_why_tells_of_it() {
    let kb = clearing("when not form.is_filed").replace("10 seconds", "1 hour")
        + "\ngoal doze(me: Clerk) {\n when yes\n wants me.zeal < 1\n priority idle\n}";
    let (_, town) = play(&kb, &office(100, ""), 5);
    assert_eq!(town.queue("clerk").unwrap().len(), 33);
    let answer = town.why("clerk", town.now()).unwrap();
    for words in ["for the best 32 things, and left 68 for later", "one of 33 goals"] {
        let mut bounds = answer.reasons.iter().filter(|reason| reason.topic == "bound");
        assert!(bounds.any(|reason| reason.text.contains(words)), "no `{words}` in\n{answer}");
    }
}

fn assert_saves_change_nothing(project: &Project, minutes: u64) {
    let (mut town, folder) = (project.start(1), TempDir::new().unwrap());
    let (whole, file) = (run(&mut project.start(1), minutes), folder.path().join("save"));
    let (end, mut pieces) = (town.now() + std::time::Duration::from_secs(60 * minutes), Vec::new());
    while town.now() < end {
        pieces.extend(town.run_until(end).take(17));
        town.save(&file).unwrap();
        town = project.resume(&file).unwrap().0;
    }
    assert!(whole.len() > 200);
    assert_same(&pieces, &whole, "");
}

#[test]
fn saving_and_resuming_changes_nothing_in_a_backlog_or_in_rests() {
    let filing =
        "when form.is_signed or form.urgency > 50\n priority form.urgency\n again after 25 minutes";
    let kb = chores(40, "when not me.did_N\n wants me.did_N\n priority N")
        .replace("10 seconds", "1 minute")
        + &*format!(
            "goal clear(me: Clerk, form: Form) {{\n wants done file(me, form)\n {filing}\n}}
mishap chase(form: Form) {{\n about every 2 hours\n causes form.urgency rises by 20\n}}
mishap undo(clerk: Clerk) {{\n about every 10 minutes\n causes clerk.did_39 becomes no\n}}"
        );
    let scene = office(70, "  blank: {is: Form, count: 20, at: office, is_signed: no}");
    let project = load(&[("rules.kb", &kb), ("scene.yaml", &format!("use: rules\n{scene}"))]);
    assert_saves_change_nothing(&project, 70);
}
