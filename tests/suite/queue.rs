//! One agent's queue: parts, priorities, suspension, composites and reflexes.

use std::time::Duration;

use folkways::EntryState;
use folkways::HappeningKind::*;

use crate::support::*;

const BODY: &str = "
kind Box
action hum(me: Agent) {\n uses mouth\n takes 10 minutes\n}
action knit(me: Agent) {\n uses hands\n takes 10 minutes\n if interrupted resume\n}
action sew(me: Agent) {\n uses hands\n takes 10 minutes\n}
action wave(me: Agent) {\n uses one of { right_hand, left_hand }\n takes 2 minutes\n}
action write(me: Agent) {\n uses right_hand\n takes 5 minutes\n}
action nap(me: Agent) { takes 5 minutes }
goal humming(me: Agent) {\n wants done hum(me)\n priority 20\n}
goal knitting(me: Agent) {\n wants done knit(me)\n priority 30\n}
goal sewing(me: Agent) {\n wants done sew(me)\n priority 30\n}
goal waving(me: Agent) {\n wants done wave(me)\n priority 60\n}
goal writing(me: Agent) {\n wants done write(me)\n priority 70\n}
goal napping(me: Agent) {\n wants done nap(me)\n priority 70\n}
goal visit(me: Agent, place: Place) { wants me at place }
";

fn ann(more: &str, timeline: &str) -> folkways::Simulation {
    let scene =
        "map: {grid: [9, 1]}\nplaces: {home: {position: [20, 15]}, far: {position: [700, 15]}}";
    let things = "things: {ann: {is: Agent, at: home}, parcel: {is: Box, at: ann}}";
    town(&format!("{BODY}{more}"), &format!("{scene}\n{things}\ntimeline: {{{timeline}}}"))
}

fn day(timeline: &str) -> Vec<String> {
    log(&run(&mut ann("", timeline), 60), &[Action, Interrupted, Continued, Done])
}

#[test]
fn actions_with_disjoint_parts_run_in_parallel() {
    assert_eq!(
        day("start: [humming(ann), knitting(ann)]"),
        [
            "06:00:00 action knit ann",
            "06:00:00 action hum ann",
            "06:10:00 done hum ann",
            "06:10:00 done knit ann"
        ]
    );
}

#[test]
fn a_suspended_action_resumes_or_restarts_as_the_kb_says() {
    let resumed = day("start: knitting(ann), '06:04': writing(ann)");
    assert_eq!(
        resumed[3..],
        ["06:09:00 done write ann", "06:09:00 continued knit ann", "06:15:00 done knit ann"]
    );
    let restarted = day("start: sewing(ann), '06:04': writing(ann)");
    assert_eq!(restarted[4..], ["06:09:00 action sew ann", "06:19:00 done sew ann"]);
}

const FIRM: &str = "
extend action sew { gives way above 70 }
action mend(me: Agent) { together sew(me), hum(me) }
goal mending(me: Agent) {\n wants done mend(me)\n priority 30\n}
goal tidying(me: Agent) {\n wants done sew(me)\n wants done knit(me)\n priority 30\n}
goal fainting(me: Agent) {\n wants done nap(me)\n priority 71\n}
";

#[test]
fn an_action_gives_way_only_above_what_it_says() {
    let nap = |timeline| times(&run(&mut ann(FIRM, timeline), 60), Action, "nap");
    assert_eq!(nap("start: sewing(ann), '06:04': napping(ann)"), ["06:10"]);
    assert_eq!(nap("start: sewing(ann), '06:04': fainting(ann)"), ["06:04"]);
    assert_eq!(nap("start: mending(ann), '06:04': napping(ann)"), ["06:10"]);
    // It holds for the rest of the plan, and is no reason to begin.
    assert_eq!(nap("start: tidying(ann), '06:04': napping(ann)"), ["06:20"]);
    assert_eq!(nap("start: [sewing(ann), napping(ann)]"), ["06:00"]);
}

#[test]
fn a_walk_can_be_seen_through() {
    let timeline = "start: 'visit(ann, far)', '06:02': napping(ann)";
    let chronicle = run(&mut ann("extend action go { gives way above 70 }", timeline), 60);
    assert_eq!(times(&chronicle, Action, "nap"), times(&chronicle, Done, "go"));
    assert_ne!(times(&chronicle, Action, "nap"), ["06:02"]);
}

#[test]
fn a_save_keeps_an_action_from_giving_way() {
    let scene =
        "things: {ann: {is: Agent}}\ntimeline: {start: tidying(ann), '06:14': napping(ann)}";
    assert_saves_change_nothing(&format!("{BODY}{FIRM}"), scene, 30);
}

#[test]
fn only_an_action_can_be_told_when_to_give_way() {
    let found = findings(&format!("{BODY}extend goal sewing {{ gives way above 70 }}"), "");
    assert!(found.iter().any(|line| line.contains("only an action has `gives way`")), "{found:?}");
}

#[test]
fn only_what_is_in_the_way_is_suspended() {
    let lines = day("start: [humming(ann), knitting(ann)], '06:04': writing(ann)");
    assert!(
        lines.contains(&"06:10:00 done hum ann".into())
            && lines.contains(&"06:04:00 interrupted knit ann".into())
    );
    let lines = day("start: [humming(ann), knitting(ann)], '06:04': napping(ann)");
    assert_eq!(lines.iter().filter(|line| line.starts_with("06:04:00 interrupted")).count(), 2);
}

#[test]
fn a_choice_of_parts_takes_the_one_that_is_free() {
    let chronicle = run(&mut ann("", "start: [writing(ann), waving(ann)]"), 1);
    assert_eq!(all(&chronicle, Action, "wave")[0].parts, ["left_hand"]);
}

#[test]
fn an_optional_part_yields_and_is_taken_back() {
    let mut town = ann("", "start: 'visit(ann, far)', '06:01': waving(ann)");
    let mut walking_with = |minutes| {
        run_for(&mut town, Duration::from_secs(minutes));
        let queue = town.queue("ann").unwrap();
        queue.iter().find(|entry| entry.name == "visit").unwrap().motions[0].parts.join(" ")
    };
    assert_eq!(
        [walking_with(30), walking_with(60), walking_with(120)],
        ["legs left_hand right_hand", "legs left_hand", "legs left_hand right_hand"]
    );
}

#[test]
fn the_queue_shows_each_state() {
    let kb = "action fly(me: Agent) { needs me.speed > 99 }\ngoal flying(me: Agent) { wants done fly(me) }";
    let mut town =
        ann(kb, "start: [knitting(ann), sewing(ann), flying(ann)], '06:01': writing(ann)");
    run(&mut town, 2);
    let states: Vec<_> =
        town.queue("ann").unwrap().into_iter().map(|entry| (entry.name, entry.state)).collect();
    use EntryState::*;
    let expected =
        [("writing", Active), ("knitting", Suspended), ("sewing", Pending), ("flying", Disabled)];
    assert_eq!(states, expected.map(|(name, state)| (name.to_owned(), state)));
}

const CARRY: &str = "
action hold(me: Agent, thing: Box) {\n needs thing.holder is me\n uses hands\n}
action carry(me: Agent, thing: Box, place: Place) {\n together go(me, place), hold(me, thing)\n causes thing.holder becomes place\n}
goal deliver(me: Agent, thing: Box, place: Place) { wants thing.holder is place }
";

#[test]
fn a_composite_action_has_the_needs_parts_and_travel_of_its_components() {
    let mut town = ann(CARRY, "start: ['deliver(ann, parcel, far)', knitting(ann), humming(ann)]");
    let first = run(&mut town, 1);
    assert_eq!(
        log(&first, &[Action]),
        ["06:00:00 action carry ann parcel far", "06:00:00 action hum ann"]
    );
    let motions = town.queue("ann").unwrap().remove(0).motions;
    let motions: Vec<_> = motions
        .iter()
        .map(|motion| format!("{} {}", motion.name, motion.parts.join(" ")))
        .collect();
    assert_eq!(motions, ["go legs", "hold left_hand right_hand"]);
    run(&mut town, 15);
    assert!(holds(&town, "ann at far and parcel.holder is far"));
}

#[test]
fn a_lower_entry_neither_walks_off_with_a_higher_one_nor_spoils_it() {
    let kb = "
        action study(me: Agent, place: Place) {\n needs me at place\n uses right_hand\n takes 20 minutes\n}
        goal studying(me: Agent, place: Place) {\n wants done study(me, place)\n priority 70\n}
        action hand_in(me: Agent, thing: Box, place: Place) { needs thing.holder is me and me at place }
        goal post(me: Agent, thing: Box, place: Place) { wants done hand_in(me, thing, place) }
        action chew(me: Agent, thing: Box) {\n needs thing.holder is me\n uses mouth\n removes thing\n takes 1 minute\n}
        goal snack(me: Agent, thing: Box) {\n wants done chew(me, thing)\n priority 10\n}";
    let chronicle = run(&mut ann(kb, "start: ['studying(ann, home)', 'visit(ann, far)']"), 60);
    assert_eq!(log(&chronicle, &[Action])[1], "06:20:00 action go ann far");
    let chronicle =
        run(&mut ann(kb, "start: ['post(ann, parcel, far)', 'snack(ann, parcel)']"), 60);
    assert_eq!(deeds(&chronicle), ["hand_in", "chew"]);
}

#[test]
fn a_rising_priority_overtakes_in_the_first_millisecond_at_which_it_is_higher() {
    let kb = "
        kind Sleeper is Agent { yawn: 0..100 = 0, drifts 60 per hour }
        action toil(me: Agent) { takes 8 hours }
        action doze(me: Sleeper) { causes me.yawn becomes 0 }
        goal job(me: Agent) {\n when yes\n wants done toil(me)\n priority 40\n}
        goal rest(me: Sleeper) {\n when me.yawn > 1\n wants done doze(me)\n priority me.yawn\n}";
    let (chronicle, town) = play(kb, "things: {ann: Sleeper}", 41);
    assert_eq!(all(&chronicle, Done, "doze")[0].time.millis(), clock(6, 40) + 1);
    assert!(town.counts().wake_ups <= 3);
}

#[test]
fn an_idle_activity_never_preempts_a_plan_however_long_it_has_waited() {
    let kb = "
        action toil(me: Agent) { takes 9 hours }
        action loaf(me: Agent) { takes 1 hour }
        goal job(me: Agent) {\n wants done toil(me)\n wants done toil(me)\n priority idle + 1\n}
        goal idling(me: Agent) {\n when yes\n wants done loaf(me)\n priority idle\n}";
    let (chronicle, _) = play(kb, "things: {ann: Agent}\ntimeline: {start: job(ann)}", 19 * 60 + 1);
    assert_eq!(deeds(&chronicle), ["toil", "toil", "loaf"]);
    assert_eq!(log(&chronicle, &[Interrupted]), [""; 0]);
}

#[test]
fn an_interruption_in_the_millisecond_of_an_actions_end_lets_it_finish() {
    assert_eq!(
        day("start: sewing(ann), '06:10': napping(ann)"),
        [
            "06:00:00 action sew ann",
            "06:10:00 done sew ann",
            "06:10:00 action nap ann",
            "06:15:00 done nap ann"
        ]
    );
}

#[test]
fn an_interruption_in_the_millisecond_of_an_actions_start_only_delays_it() {
    let lines = day("'06:10': [knitting(ann), napping(ann)]");
    assert_eq!(
        lines[1..],
        ["06:15:00 done nap ann", "06:15:00 action knit ann", "06:25:00 done knit ann"]
    );
}

#[test]
fn being_stopped_by_another_in_the_millisecond_of_the_start_or_the_end_loses_nothing() {
    let kb = format!(
        "{BODY}action shove(me: Agent, other: Agent) {{ stops other }}\ngoal barge(me: Agent, other: Agent) {{ wants done shove(me, other) }}"
    );
    // Ties go to the lower id, so each of the two takes the first turn once.
    for (knitter, other) in [("ann", "bob"), ("bob", "ann")] {
        for moment in ["06:00", "06:10"] {
            let timeline = format!(
                "timeline: {{start: knitting({knitter}), '{moment}': 'barge({other}, {knitter})'}}"
            );
            let (chronicle, _) =
                play(&kb, &format!("things: {{ann: Agent, bob: Agent}}\n{timeline}"), 30);
            let ends: Vec<i64> = all(&chronicle, Done, "knit")
                .iter()
                .map(|happening| happening.time.millis())
                .collect();
            assert_eq!(ends, [clock(6, 10)], "{timeline}");
        }
    }
}

#[test]
fn a_reflex_is_laid_over_the_running_action_and_takes_nothing_from_it() {
    let kb = "
        mishap bang(who: Agent) {}
        action flinch(me: Agent) {\n upon bang(me)\n uses torso\n takes 2 seconds\n}
        action cover_ears(me: Agent) {\n upon bang(me)\n uses hands\n takes 2 seconds\n}";
    let chronicle = run(&mut ann(kb, "start: knitting(ann), '06:01': bang(ann)"), 30);
    assert_eq!(
        log(&chronicle, &[Done, Interrupted]),
        ["06:01:03 done flinch ann", "06:10:00 done knit ann"]
    );
    assert_eq!(deeds(&run(&mut ann(kb, "'06:01': bang(ann)"), 30)), ["flinch", "cover_ears"]);
}

#[test]
fn an_agent_cannot_take_an_action_for_which_its_body_has_no_part() {
    let kb = format!("{BODY}body snake {{ part mouth }}\nkind Snake is Agent {{ body snake }}");
    let (chronicle, _) =
        play(&kb, "things: {sid: Snake}\ntimeline: {start: [knitting(sid), humming(sid)]}", 30);
    assert_eq!((deeds(&chronicle), all(&chronicle, Stuck, "knitting").len()), (vec!["hum"], 1));
}

#[test]
fn a_goal_fills_a_gap_though_deciding_on_it_has_changed_the_agent() {
    let kb = format!(
        "{BODY}extend Agent {{ shrugs: number = 0 }}
        action shrug(me: Agent) {{\n uses torso\n causes me.shrugs rises by 1\n}}"
    );
    let script = r#"fn decide(me, goal, venue) {
        if goal.name == "humming" { me.reflex("shrug", []); }
        0
    }"#;
    let scene = "use: rules.kb\nscripts: shrug.rhai\nthings: {ann: Agent}
timeline: {start: [sewing(ann), humming(ann)]}";
    let mut town =
        load(&[("rules.kb", &kb), ("scene.yaml", scene), ("shrug.rhai", script)]).start(1);
    assert_eq!(
        log(&run(&mut town, 60), &[Done]),
        ["06:00:00 done shrug ann", "06:10:00 done sew ann", "06:10:00 done hum ann"]
    );
    assert_eq!(town.take_diagnostics(), []);
}
