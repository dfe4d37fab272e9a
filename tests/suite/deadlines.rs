//! Goals with a `by`.

use folkways::HappeningKind::{Achieved, Action, Done, Stuck};
use folkways::{Happening, Project};

use crate::support::*;

const RULES: &str = "
affordance post
kind Clerk is Agent {
  desk: Place
  due: time = 09:00
  speed = 1
}
action read(me: Clerk) {
  needs me at me.home
  takes 50 minutes
}
goal pass_the_time(me: Clerk) {
  when yes
  wants done read(me)
  priority idle
}
action post_letter(me: Clerk) {
  needs me.desk affords post and me at me.desk
  takes 5 to 10 minutes
}
";
const TURN_UP: &str = "goal turn_up(me: Clerk) { wants me at me.desk by me.due }";
const SEND: &str = "goal send(me: Clerk) { wants done post_letter(me) by me.due }";

/// The office is 200 m from the flat as the crow flies, and over 1,400 m by the street.
fn project(goals: &str, start: &str, hours: &str, more: &str) -> Project {
    let scene = format!(
        "use: rules\nstart: '{start}'\nfor: 3d
map: {{streets: [[[0, 0], [640, 0], [640, 240], [0, 240]]]}}
places:
  flat: {{position: [20, 20]}}
  office: {{position: [20, 220], affords: [post {hours}]}}
  corner: {{position: [620, 120]}}
things:
  ann: {{is: Clerk, home: flat, desk: office}}
{more}"
    );
    load(&[("rules.kb", &format!("{RULES}{goals}")), ("scene.yaml", &scene)])
}

fn story_of(goals: &str, start: &str, hours: &str, more: &str, minutes: u64) -> Vec<Happening> {
    run(&mut project(goals, start, hours, more).start(1), minutes)
}

fn walks(chronicle: &[Happening]) -> Vec<&str> {
    all(chronicle, Action, "go").into_iter().map(|walk| &*walk.args[1]).collect()
}

#[test]
fn a_deadline_alone_raises_a_goal_each_day_and_the_real_route_says_when_to_leave() {
    let chronicle = story_of(TURN_UP, "07:00", "", "", 50 * 60 + 30);
    assert_eq!(times(&chronicle, Achieved, "turn_up"), ["08:59"; 3]);
    // Ann reads until she has to go, and stays at her desk until the hour.
    assert_eq!(walks(&chronicle), ["office", "flat"].repeat(3));
    assert_eq!(times(&chronicle, Action, "go")[1], "09:00");
    assert_eq!(all(&chronicle, folkways::HappeningKind::Interrupted, "read").len(), 3);
}

#[test]
fn a_when_about_the_hour_need_not_last_until_it_is_time_to_leave_but_any_other_must() {
    let goal = |when| {
        format!("goal turn_up(me: Clerk) {{\n when {when}\n wants me at me.desk by 09:00\n}}")
    };
    let arrivals =
        |when| times(&story_of(&goal(when), "06:00", "", "", 40 * 60), Achieved, "turn_up");
    assert_eq!(arrivals("time from 06:30 to 07:00"), ["08:59"; 2]);
    assert_eq!(arrivals("day is monday"), ["08:59"]);
    assert_eq!(arrivals("no"), [""; 0]);
}

#[test]
fn what_is_to_be_done_by_a_time_is_finished_by_then_however_long_it_takes() {
    for seed in 0..8 {
        let chronicle = run(&mut project(SEND, "07:00", "", "").start(seed), 180);
        let done = times(&chronicle, Done, "post_letter");
        assert!(matches!(&done[..], [time] if ("08:54".."09:00").contains(&&**time)), "{done:?}");
    }
}

#[test]
fn a_place_that_shuts_sooner_or_opens_later_moves_the_time_to_leave() {
    for (hours, begins) in [("from 06:00 to 08:00", "07:59"), ("from 08:55 to 17:00", "08:55")] {
        let chronicle = story_of(SEND, "06:30", hours, "", 180);
        assert_eq!(times(&chronicle, Action, "post_letter"), [begins], "{hours}");
        assert!(all(&chronicle, Stuck, "send").is_empty());
    }
}

#[test]
fn a_venue_that_is_sought_by_a_time_may_be_shut_when_the_agent_leaves() {
    let goal =
        "goal queue_up(me: Clerk) {\n seeks post at counter\n wants me at counter by 09:00\n}";
    for (hours, arrives) in [("from 08:50 to 17:00", "08:59"), ("from 06:00 to 08:00", "07:59")] {
        let chronicle = story_of(goal, "06:30", hours, "", 160);
        assert_eq!(times(&chronicle, Achieved, "queue_up"), [arrives], "{hours}");
    }
}

#[test]
fn the_time_to_leave_follows_a_change_of_place_speed_or_deadline() {
    let errand =
        "goal errand(me: Clerk, spot: Place) {\n wants done dawdle(me, spot)\n priority 20\n}
action dawdle(me: Clerk, spot: Place) {\n needs me at spot\n takes 3 hours\n}";
    for (change, arrives) in [
        ("errand(ann, corner)", "08:59"),
        ("ann.speed becomes 0.5", "08:59"),
        ("ann.due becomes 08:15", "08:14"),
    ] {
        let timeline = format!("timeline: {{'07:30': '{change}'}}");
        let chronicle = story_of(&format!("{TURN_UP}\n{errand}"), "07:00", "", &timeline, 150);
        assert_eq!(times(&chronicle, Achieved, "turn_up"), [arrives], "{change}");
    }
}

#[test]
fn whoever_is_there_already_does_not_set_off_on_a_walk_that_would_make_them_late() {
    let timeline = "timeline: {'08:29': ann.holder becomes office}";
    let goal = "goal turn_up(me: Clerk) { wants me at me.desk by 09:00 }";
    let chronicle = story_of(goal, "08:20", "", timeline, 60);
    assert_eq!(times(&chronicle, Action, "go"), ["09:00"]);
}

#[test]
fn a_goal_that_is_put_off_for_a_deadline_goes_ahead_once_that_is_seen_to() {
    let errand = "goal errand(me: Clerk, spot: Place) {\n wants me at spot\n priority 20\n}";
    let (goals, timeline) =
        (format!("{SEND}\n{errand}"), "timeline: {'06:58': 'errand(ann, corner)'}");
    let chronicle =
        story_of(&goals.replace("me.due", "18:00"), "06:00", "from 06:00 to 07:20", timeline, 150);
    assert_eq!(times(&chronicle, Action, "post_letter"), ["07:19"]);
    assert_eq!(all(&chronicle, Achieved, "errand").len(), 1);
}

#[test]
fn a_script_can_tell_a_goal_that_has_a_deadline() {
    let script = "fn decide(me, goal, venue) { if goal.has_deadline { 0 } else { 600 } }";
    let rules = format!("{RULES}{TURN_UP}");
    let scene = "use: rules\nscripts: policy\nstart: '08:00'\nplaces: {flat: Place, office: Place}
things: {ann: {is: Clerk, home: flat, desk: office}}";
    let project = load(&[("rules.kb", &rules), ("policy.rhai", script), ("scene.yaml", scene)]);
    let chronicle = run(&mut project.start(1), 90);
    assert_eq!((walks(&chronicle), all(&chronicle, Action, "read").len()), (vec!["office"], 0));
}

#[test]
fn someone_a_little_late_goes_at_once_and_someone_hours_late_waits_for_the_next_day() {
    assert_eq!(times(&story_of(TURN_UP, "09:20", "", "", 30), Action, "go")[0], "09:20");
    assert_eq!(walks(&story_of(TURN_UP, "14:00", "", "", 600)), [""; 0]);
}

#[test]
fn why_says_when_the_agent_meant_to_leave_or_that_it_could_not_make_it() {
    let chore = "goal chore(me: Clerk) {\n wants done read(me)\n priority urgent\n}";
    for (start, timeline, asked, words) in [
        ("07:00", "", "08:00", "means to set about it at 08:3"),
        ("07:00", "", "08:50", "meant to set about it by 08:3"),
        ("08:50", "", "08:55", "could not make it by 09:00"),
        ("07:00", "timeline: {'08:00': chore(ann)}", "08:55", "but could not until 08:50"),
    ] {
        let project = project(&format!("{TURN_UP}\n{chore}"), start, "", timeline);
        let mut town = project.start(1);
        run(&mut town, 130);
        let answer = town.why("ann", project.moment(asked).unwrap()).unwrap();
        let mut reasons = answer.reasons.iter().filter(|reason| reason.topic == "deadline");
        assert!(reasons.any(|reason| reason.text.contains(words)), "{answer}");
    }
}

#[test]
fn a_save_at_any_happening_keeps_the_deadline() {
    let (project, folder) = (project(TURN_UP, "07:00", "", ""), folder(&[]));
    let (whole, file) = (run(&mut project.start(1), 180), folder.path().join("save"));
    let (mut town, mut pieces) = (project.start(1), Vec::new());
    let end = project.moment("10:00").unwrap();
    while town.now() < end {
        pieces.extend(town.run_until(end).take(1));
        town.save(&file).unwrap();
        town = project.resume(&file).unwrap().0;
    }
    assert_same(&pieces, &whole, "a deadline");
}

#[test]
fn waiting_for_a_deadline_costs_one_plan_however_long_the_wait() {
    let mut town = project(TURN_UP, "12:00", "", "").start(1);
    let pastimes =
        all(&run(&mut town, 20 * 60), folkways::HappeningKind::Goal, "pass_the_time").len();
    assert_eq!(town.counts().plans, pastimes as u64 + 1);
}

#[test]
fn deadlines_that_follow_each_other_closely_are_all_met() {
    let kb = "thing dairy, bakery, station: Place
        action deliver(me: Agent, place: Place) { needs me at place\n takes 5 minutes }
        goal milk(me: Agent) { wants done deliver(me, dairy) by 08:52 }
        goal bread(me: Agent) { wants done deliver(me, bakery) by 08:56 }
        goal train(me: Agent) { wants me at station by 09:00 }";
    let scene = "map: {grid: [24, 1], block: 80m}\nplaces:
  farm: {position: [40, 20]}
  dairy: {position: [600, 20]}
  bakery: {position: [1240, 20]}
  station: {position: [1800, 20]}
things: {ola: {is: Agent, at: farm}}";
    let (chronicle, _) = play(kb, scene, 200);
    let walks = all(&chronicle, Action, "go");
    assert!(walks.iter().map(|walk| &walk.args[1]).eq(["dairy", "bakery", "station"]));
    assert!(times(&chronicle, Action, "go")[0].as_str() > "08:15");
    for (goal, by) in [("milk", "08:52"), ("bread", "08:56"), ("train", "09:00")] {
        assert!(times(&chronicle, Achieved, goal)[0].as_str() < by, "{goal}");
    }
}

#[test]
fn any_number_of_jobs_with_one_deadline_are_begun_in_time_for_all() {
    let kb = "kind Parcel
        action wrap(me: Agent, parcel: Parcel) { takes 2 minutes }
        goal send(me: Agent, parcel: Parcel) { when yes\n wants done wrap(me, parcel) by 12:00 }";
    for count in [9, 20, 100] {
        let scene = format!("things: {{ola: Agent, parcel: {{is: Parcel, count: {count}}}}}");
        let (chronicle, _) = play(kb, &scene, 6 * 60);
        assert_eq!(all(&chronicle, Achieved, "send").len(), count);
        assert!(times(&chronicle, Action, "wrap")[0].as_str() > "06:50", "{count}");
    }
}
