//! Every fact that a goal rests on can wake its agent, and a change wakes only those it concerns.

use folkways::HappeningKind::*;
use folkways::Simulation;

use crate::support::*;

const WARD: &str = "
kind Nurse is Agent
kind Cot { wet: yes or no = no }
kind Bell { ringing: yes or no = no }
kind Patient is Agent { ill: yes or no = no }
kind Spill
relation feverish(who: Patient)
action see_to(me: Nurse) { takes 1 minute }
";

/// When the nurse first acts, given one goal for her and one change at 06:30.
fn first_response(parameter: &str, when: &str, change: &str) -> Vec<String> {
    let kb = format!(
        "{WARD}goal check_cots(me: Nurse, cot: Cot) {{\n when cot.wet and time > 12:00\n wants done see_to(me)\n}}
         goal respond(me: Nurse, {parameter}) {{\n when {when}\n wants done see_to(me)\n again after 1 day\n}}
         mishap slop(where_to: Place) {{ creates Spill with holder = where_to }}"
    );
    let scene = format!(
        "places: {{ward: , hall: }}
things:
  nurse: {{is: Nurse, at: ward}}
  cot: {{is: Cot, at: ward, count: 100}}
  bell: {{is: Bell, at: ward, count: 100}}
  patient: {{is: Patient, at: ward, count: 70}}
  visitor: {{is: Patient, at: hall}}
  handbell: {{is: Bell, at: visitor}}
timeline: {{'06:10': [visitor.ill becomes yes, handbell.ringing becomes yes, 'feverish(visitor)'], '06:30': '{change}'}}"
    );
    log(&play(&kb, &scene, 40).0, &[Action])
}

#[test]
fn a_dormant_goal_is_woken_by_any_of_hundreds_of_facts_and_by_what_comes_into_view() {
    for (parameter, when, change) in [
        ("bell: Bell", "bell.ringing", "bell_100.ringing becomes yes"),
        ("bell: Bell", "bell at me.place and bell.ringing", "bell_77.ringing becomes yes"),
        ("who: Patient", "feverish(who)", "feverish(patient_70)"),
        ("who: Patient", "who at me.place and feverish(who)", "feverish(patient_70)"),
        (
            "ward: Place",
            "ward is me.place and (count bell: Bell where bell at ward) < 100",
            "bell_99.holder becomes hall",
        ),
        ("who: Patient", "who.place is me.place and who.ill", "visitor.holder becomes ward"),
        (
            "who: Patient",
            "(who.holder is me.place or time > 20:00) and who.ill",
            "visitor.holder becomes ward",
        ),
        ("spill: Spill", "yes", "slop(ward)"),
        ("who: Patient", "who.ill", "visitor.holder becomes ward"),
        ("who: Patient", "feverish(who)", "visitor.holder becomes ward"),
        ("bell: Bell", "bell.ringing", "visitor.holder becomes ward"),
    ] {
        assert_eq!(
            first_response(parameter, when, change),
            ["06:30:00 action see_to nurse"],
            "{when}; {change}"
        );
    }
}

#[test]
fn a_stuck_plan_is_woken_by_the_last_of_many_facts() {
    let kb = "
        kind Locker { open: yes or no = no }
        action stow(me: Agent, locker: Locker) { needs locker.open }
        goal unpack(me: Agent) { wants done stow(me, _) }";
    let scene = "places: {gym: }\nthings: {ann: {is: Agent, at: gym}, locker: {is: Locker, at: gym, count: 90}}
timeline: {start: unpack(ann), '06:07': locker_90.open becomes yes}";
    assert_eq!(log(&play(kb, scene, 10).0, &[Done]), ["06:07:00 done stow ann locker_90"]);
}

#[test]
fn a_plan_is_still_watched_after_an_action_of_many_days() {
    let kb = "
        kind Kiln { lit: yes or no = yes }
        action fire(me: Agent, kiln: Kiln) {\n needs kiln.lit\n takes 10 days\n}
        goal pots(me: Agent, kiln: Kiln) { wants done fire(me, kiln) }";
    let scene = "places: {shed: }\nthings: {ann: {is: Agent, at: shed}, kiln: {is: Kiln, at: shed}}
timeline: {start: 'pots(ann, kiln)', 'day 8 12:34': kiln.lit becomes no}";
    let (chronicle, _) = play(kb, scene, 9 * 24 * 60);
    assert_eq!(all(&chronicle, Interrupted, "fire")[0].time.to_string(), "12:34");
}

/// Of a day in which each of some people, alone at home, makes one change an hour.
fn wake_ups_apart(people: u32, effects: &str, when: &str) -> u64 {
    let kb = format!(
        "kind Hermit is Agent {{ mood: 0..100 = 0 }}\nkind Crumb {{ bulk: 0..9 = 1 }}\nrelation dozing(who: Hermit)
         action nod(me: Hermit) {{}}
         mishap stir(who: Hermit) {{\n about every 1 hour\n {effects}\n}}
         goal notice(me: Hermit) {{\n when {when}\n wants done nod(me)\n}}"
    );
    let scene = format!("crowds: {{hermit: {{is: Hermit, count: {people}, home: new Place}}}}");
    let mut town = town(&kb, &scene);
    town.skip_to(town.now() + std::time::Duration::from_secs(4 * 3600));
    assert_eq!(town.take_diagnostics(), []);
    town.counts().wake_ups
}

#[test]
fn what_happens_out_of_sight_wakes_nobody() {
    for (effects, when) in [
        ("causes dozing(who)", "some other: Hermit where dozing(other) and other is not me"),
        ("causes who.mood rises by 1", "some other: Hermit where other.mood > 90"),
        (
            "creates Crumb with holder = who.place\n removes old for every old: Crumb where old at who.place",
            "some crumb: Crumb where crumb.bulk > 5",
        ),
    ] {
        let [few, many] = [8, 80].map(|people| wake_ups_apart(people, effects, when));
        assert!(few > 8 && many <= 15 * few, "{effects}: {few}, {many}");
    }
}

#[test]
fn a_rumour_among_friends_takes_work_in_proportion_to_the_people() {
    let kb = "
        kind Story
        relation friends(a: Agent, b: Agent) mutual
        relation juicy(story: Story) secret, news
        relation has_written(a: Agent, b: Agent)
        mishap leak(story: Story, who: Agent) { tells who that juicy(story) }
        action write(me: Agent, other: Agent, story: Story) {
          with other\n asked from afar\n tells other about juicy(story)\n causes has_written(me, other)\n takes 1 minute
        }
        goal spread(me: Agent, other: Agent, story: Story) {
          when juicy(story) and friends(me, other) and not has_written(me, other) and not has_written(other, me)
          wants done write(me, other, story)
        }";
    let looks = |people: u32| {
        let ties: Vec<String> =
            (2..=people).map(|number| format!("friends(p_{number}, p_{})", number / 2)).collect();
        let scene = format!(
            "things: {{story: Story}}\ncrowds: {{p: {{is: Agent, count: {people}, home: new Place}}}}\nfacts: {ties:?}\ntimeline: {{start: 'leak(story, p_1)'}}"
        );
        let mut town = town(kb, &scene);
        town.skip_to(town.now() + std::time::Duration::from_secs(3600));
        assert!(holds(&town, &format!("p_{people} believes juicy(story)")));
        town.counts().looks
    };
    let [few, many] = [15, 150].map(looks);
    assert!(many <= 15 * few, "{few}, {many}");
}

fn watches(town: &Simulation) -> usize {
    let files = folder(&[]);
    town.save(files.path().join("save")).unwrap();
    let saved = unpacked(&std::fs::read(files.path().join("save")).unwrap());
    saved["town"]["diary"]["watch_ends"].as_array().unwrap().len()
}

#[test]
fn watches_on_things_that_are_gone_or_left_behind_do_not_pile_up() {
    let kb = "
        kind Note { worth: 0..9 = 1 }
        action scribble(me: Agent) {
          creates Note with holder = me
          causes old.holder becomes me.home for every old: Note where old.holder is me
          takes 2 hours
        }
        goal write(me: Agent) {\n when yes\n wants done scribble(me)\n}
        goal keep(me: Agent, note: Note) {\n when note.holder is me and note.worth > 5\n wants done scribble(me)\n}";
    let scene = "places: {desk: , attic: }\nthings: {ann: {is: Agent, at: desk, home: attic}}";
    let mut town = town(kb, scene);
    let [early, late] = [6, 12].map(|days| {
        run(&mut town, days * 24 * 60);
        watches(&town)
    });
    assert!(early > 0 && late <= early, "{early}, {late}");
}
