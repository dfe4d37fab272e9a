//! Steps that others take or join: consent, lines, deadlines and order across queues.

use folkways::EntryState;
use folkways::HappeningKind::*;

use crate::support::*;

const CLINIC: &str = "
kind Doctor is Agent {\n room: Place\n grumpy: yes or no = no\n}
kind Patient is Agent { ill: yes or no = yes }
action sign_in(me: Patient, doctor: Doctor) {\n needs me at doctor.room\n takes 1 minute\n}
action treat(doctor: Doctor, patient: Patient) {
  needs doctor at doctor.room and patient at doctor.room
  with patient
  refused if doctor.grumpy
  otherwise en \"{doctor} is in no mood\"
  waits up to 25 minutes
  causes patient.ill becomes no
  takes 10 minutes
  if interrupted resume
}
action pay(me: Patient) { takes 1 minute }
event consult(me: Patient, doctor: Doctor) { steps sign_in(me, doctor), treat(doctor, me), pay(me) }
goal cure(me: Patient) {\n when me.ill\n wants not me.ill\n priority 70\n}
action absent(me: Agent, place: Place) {\n needs me at place\n takes 5 minutes\n}
action vanish(me: Agent, place: Place) {\n needs me at place\n takes 9 hours\n}
goal errand(me: Agent, place: Place) {\n wants done absent(me, place)\n priority 90\n}
goal holiday(me: Agent, place: Place) {\n wants done vanish(me, place)\n priority 90\n}
action read(me: Agent) {\n uses hands\n takes 1 hour\n}
goal reading(me: Agent) {\n wants done read(me)\n priority 5\n}
";

fn clinic(
    things: &str,
    timeline: &str,
    minutes: u64,
) -> (Vec<folkways::Happening>, folkways::Simulation) {
    let doctor = "doc: {is: Doctor, at: surgery, room: surgery}";
    play(
        CLINIC,
        &format!(
            "places: {{surgery: , annex: , shop: }}\nthings: {{{doctor}, {things}}}\ntimeline: {{{timeline}}}"
        ),
        minutes,
    )
}

const ANN: &str = "ann: {is: Patient, at: surgery}";

#[test]
fn a_plans_order_holds_across_two_queues() {
    let (chronicle, _) = clinic(ANN, "", 30);
    assert_eq!(
        log(&chronicle, &[Asked, Agreed, Done]),
        [
            "06:01:00 done sign_in ann doc",
            "06:01:00 asked treat doc ann",
            "06:01:01 agreed treat doc ann",
            "06:11:01 done treat doc ann",
            "06:12:01 done pay ann"
        ]
    );
    let (asked, treated) = (all(&chronicle, Asked, "treat")[0], all(&chronicle, Done, "treat")[0]);
    assert_eq!((asked.agent.as_deref(), asked.to.as_deref()), (Some("ann"), Some("doc")));
    assert!(
        all(&chronicle, Action, "treat")[0]
            .causes
            .contains(&all(&chronicle, Agreed, "treat")[0].id)
    );
    assert_eq!(treated.agent.as_deref(), Some("doc"));
}

#[test]
fn three_patients_and_one_doctor_form_a_line() {
    let patients = "ann: {is: Patient, at: surgery, ill: no}, bob: {is: Patient, at: surgery, ill: no}, cy: {is: Patient, at: surgery}";
    let (chronicle, town) =
        clinic(patients, "'06:02': bob.ill becomes yes, '06:04': ann.ill becomes yes", 60);
    assert_eq!(
        log(&chronicle, &[Action, Interrupted, Failed])
            .iter()
            .filter(|line| line.contains("treat"))
            .collect::<Vec<_>>(),
        [
            "06:01:01 action treat doc cy",
            "06:11:01 action treat doc bob",
            "06:21:01 action treat doc ann"
        ]
    );
    assert!(holds(&town, "no p: Patient where p.ill"));
}

#[test]
fn a_lower_entry_fills_the_wait_and_gives_way_when_it_is_over() {
    let patients = format!("{ANN}, bob: {{is: Patient, at: surgery, ill: no}}");
    let timeline = "'06:01': [bob.ill becomes yes, reading(bob)]";
    let (_, town) = clinic(&patients, timeline, 5);
    let states: Vec<_> =
        town.queue("bob").unwrap().into_iter().map(|entry| (entry.state, entry.events)).collect();
    assert_eq!(
        states,
        [(EntryState::Waiting, vec!["consult".to_owned()]), (EntryState::Active, vec![])]
    );
    assert_eq!(
        town.queue("doc").unwrap().iter().map(|entry| entry.asker.as_deref()).collect::<Vec<_>>(),
        [Some("ann"), Some("bob")]
    );
    let (chronicle, _) = clinic(&patients, timeline, 15);
    assert_eq!(log(&chronicle, &[Interrupted]), ["06:11:01 interrupted read bob"]);
}

#[test]
fn a_doctor_who_leaves_mid_treatment_and_comes_back_goes_on_with_it() {
    let (chronicle, _) = clinic(ANN, "'06:05': 'errand(doc, shop)'", 60);
    assert_eq!(deeds(&chronicle), ["sign_in", "absent", "treat", "pay"]);
    let time = |kind| all(&chronicle, kind, "treat")[0].time.millis();
    assert_eq!(time(Interrupted) - time(Action) + time(Done) - time(Continued), 10 * 60_000);
}

#[test]
fn a_doctor_who_leaves_for_good_is_waited_for_and_then_replaced() {
    let (chronicle, town) = clinic(
        &format!("{ANN}, locum: {{is: Doctor, at: annex, room: annex}}"),
        "'06:05': 'holiday(doc, shop)'",
        60,
    );
    assert_eq!(log(&chronicle, &[Failed]), ["06:30:00 failed treat doc ann"]);
    assert!(story(&chronicle).contains(&"Ann gives up waiting for Doc."));
    assert_eq!(all(&chronicle, Done, "treat")[0].args, ["locum", "ann"]);
    assert_eq!((all(&chronicle, Done, "pay").len(), town.queue("doc").unwrap().len()), (1, 1));
}

#[test]
fn a_refusal_gives_its_reason_and_the_asker_tries_someone_else() {
    let (chronicle, _) = clinic(
        &format!("{ANN}, locum: {{is: Doctor, at: annex, room: annex}}"),
        "start: doc.grumpy becomes yes",
        30,
    );
    assert!(story(&chronicle).contains(&"Doc turns Ann down: Doc is in no mood."));
    assert_eq!(log(&chronicle, &[Asked]).len(), 2);
    assert_eq!(all(&chronicle, Done, "treat")[0].args, ["locum", "ann"]);
}

#[test]
fn the_rest_of_an_event_is_still_owed_when_the_goal_is_already_met() {
    let (chronicle, _) = clinic(ANN, "'06:12': 'errand(ann, shop)'", 60);
    assert_eq!(deeds(&chronicle), ["sign_in", "treat", "absent", "pay"]);
}

#[test]
fn a_person_who_is_removed_mid_action_frees_the_other_at_once() {
    let both = format!("{ANN}, bob: {{is: Patient, at: surgery, ill: no}}");
    let (chronicle, _) = clinic(&both, "'06:01': bob.ill becomes yes, '06:05': removes ann", 30);
    assert_eq!(
        log(&chronicle, &[Done]).iter().filter(|line| line.contains("treat")).collect::<Vec<_>>(),
        ["06:15:00 done treat doc bob"]
    );
    let (chronicle, town) = clinic(&both, "'06:01': bob.ill becomes yes, '06:05': removes doc", 90);
    assert!(story(&chronicle).contains(&"Doc cannot treat after all: Doc is gone."));
    assert_eq!(log(&chronicle, &[Failed])[0], "06:05:00 failed treat doc ann");
    assert!(holds(&town, "ann.ill and bob.ill"));
    assert!(
        ["ann", "bob"]
            .iter()
            .all(|agent| town.queue(agent).unwrap()[0].state == EntryState::Disabled)
    );
}

#[test]
fn a_thing_that_is_removed_mid_action_ends_it_at_once() {
    let kb = "kind Book\naction read(me: Agent, book: Book) { takes 1 hour }\ngoal study(me: Agent) { wants done read(me, _) }";
    let scene = "things: {ann: Agent, atlas: Book, novel: Book}\ntimeline: {start: study(ann), '06:05': removes atlas}";
    assert_eq!(
        log(&play(kb, scene, 90).0, &[Action, Failed, Done]),
        [
            "06:00:00 action read ann atlas",
            "06:05:00 failed read ann atlas",
            "06:05:00 action read ann novel",
            "07:05:00 done read ann novel"
        ]
    );
}

const FAVOURS: &str = "
action help(me: Agent, other: Agent) {\n with other\n takes 5 minutes\n}
action fetch(me: Agent, place: Place) {\n needs me at place\n takes 5 minutes\n asked from afar\n waits up to 20 minutes\n}
action sit(me: Agent, place: Place) { needs me at place }
goal lean_on(me: Agent, other: Agent) {\n wants done help(other, me)\n priority 70\n}
goal send(me: Agent, other: Agent, place: Place) {\n wants done fetch(other, place)\n wants done sit(me, me.home)\n priority 70\n}
";

fn ring(goals: [&str; 3]) -> Vec<folkways::Happening> {
    let scene = "places: {hall: , shop: }\ncrowds: {p: {is: Agent, count: 3, home: hall}}";
    play(FAVOURS, &format!("{scene}\ntimeline: {{start: {goals:?}}}"), 120).0
}

#[test]
fn a_waits_for_b_and_b_for_c_and_c_for_a_and_all_are_served() {
    let chronicle = ring(["lean_on(p_1, p_2)", "lean_on(p_2, p_3)", "lean_on(p_3, p_1)"]);
    assert_eq!(all(&chronicle, Achieved, "lean_on").len(), 3);
    assert_eq!(chronicle.last().unwrap().time.to_string(), "06:15");
    assert_eq!(log(&chronicle, &[Interrupted, Failed]), [""; 0]);
}

#[test]
fn in_a_ring_in_which_nobody_would_leave_one_goes_first_and_all_are_served() {
    let chronicle = ring(["send(p_1, p_2, shop)", "send(p_2, p_3, shop)", "send(p_3, p_1, shop)"]);
    assert_eq!(all(&chronicle, Achieved, "send").len(), 3);
    assert!(all(&chronicle, Failed, "fetch").is_empty());
    assert!(chronicle.last().unwrap().time.millis() < clock(6, 20));
}

#[test]
fn a_request_reaches_only_someone_who_is_in_touch() {
    let scene = "places: {hall: , shop: }\nthings: {ann: {is: Agent, at: hall}, bob: {is: Agent, at: shop}}";
    let kb = format!("{FAVOURS}goal come(me: Agent, place: Place) {{ wants me at place }}");
    let (chronicle, _) = play(
        &kb,
        &format!("{scene}\ntimeline: {{start: 'lean_on(ann, bob)', '06:10': 'come(bob, hall)'}}"),
        30,
    );
    let asked = all(&chronicle, Asked, "help")[0];
    assert!(asked.time.millis() > clock(6, 10) && deeds(&chronicle) == ["help"]);
}

#[test]
fn whoever_is_asked_plans_for_their_own_needs() {
    let kb = "
        kind Cook is Agent { has_pan: yes or no = no }
        action get_pan(me: Cook) {\n causes me.has_pan becomes yes\n takes 1 minute\n}
        action fry(me: Cook) {\n needs me.has_pan\n takes 1 minute\n}
        goal order(me: Agent, cook: Cook) { wants done fry(cook) }";
    let scene = "places: {cafe: }\nthings: {ann: {is: Agent, at: cafe}, chef: {is: Cook, at: cafe}}\ntimeline: {start: 'order(ann, chef)'}";
    assert_eq!(
        log(&play(kb, scene, 10).0, &[Done, Achieved]),
        [
            "06:01:01 done get_pan chef",
            "06:02:01 done fry chef",
            "06:02:01 achieved order ann chef"
        ]
    );
}

#[test]
fn one_agent_holds_two_roles_at_once() {
    let kb = "
        action talk(me: Agent, other: Agent) {\n uses mouth\n with other uses mouth\n takes 9 minutes\n}
        action shake(me: Agent, other: Agent) {\n uses right_hand\n with other uses right_hand\n takes 9 minutes\n}
        goal chat(me: Agent, other: Agent) { wants done talk(me, other) }
        goal meet(me: Agent, other: Agent) { wants done shake(me, other) }";
    let scene = "places: {hall: }\ncrowds: {p: {is: Agent, count: 3, at: hall}}\ntimeline: {start: ['chat(p_1, p_2)', 'meet(p_3, p_2)']}";
    let (_, town) = play(kb, scene, 1);
    assert_eq!(
        town.queue("p_2").unwrap().iter().map(|entry| entry.state).collect::<Vec<_>>(),
        [EntryState::Active; 2]
    );
}

#[test]
fn a_partner_whose_legs_are_needed_walks_along() {
    let kb = "
        action stroll(me: Agent, friend: Agent, place: Place) {\n needs me at friend\n together go(me, place)\n with friend uses legs\n}
        goal outing(me: Agent, friend: Agent, place: Place) { wants done stroll(me, friend, place) }";
    let scene = "map: {grid: [4, 1]}\nplaces: {hall: {position: [20, 15]}, park: {position: [300, 15]}}
things: {ann: {is: Agent, at: hall}, bob: {is: Agent, at: hall, speed: 0.2}}\ntimeline: {start: 'outing(ann, bob, park)'}";
    let (_, mut town) = play(kb, scene, 2);
    assert!(holds(&town, "ann at bob and bob.holder is outdoors"));
    run(&mut town, 3);
    assert!(holds(&town, "ann at park and bob at park"));
}

#[test]
fn greet_when_greeted_ends_after_one_greeting_each() {
    let kb = "
        action greet(me: Agent, other: Agent) {\n needs me at other\n takes 2 seconds\n}
        goal greet_back(me: Agent, other: Agent) {\n upon greet(other, me)\n wants done greet(me, other)\n}
        goal open(me: Agent, other: Agent) { wants done greet(me, other) }";
    let scene = "places: {hall: }\ncrowds: {p: {is: Agent, count: 2, at: hall}}\ntimeline: {start: 'greet_back(p_1, p_2)', '06:10': 'open(p_2, p_1)'}";
    assert_eq!(
        log(&play(kb, scene, 60).0, &[Done]),
        [
            "06:00:02 done greet p_1 p_2",
            "06:00:05 done greet p_2 p_1",
            "06:10:02 done greet p_2 p_1",
            "06:10:05 done greet p_1 p_2"
        ]
    );
}
