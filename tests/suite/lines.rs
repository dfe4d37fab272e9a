//! Whoever has to wait turns to another thing or person that will do, also out of sight.

use folkways::HappeningKind::*;

use crate::support::*;

const BATHS: &str = "kind Guest is Agent { is_grubby: yes or no = yes }
kind Tub
action bathe(me: Guest, tub: Tub) {
  needs me at tub
  occupies tub
  causes me.is_grubby becomes no
  takes 20 minutes
}
goal wash(me: Guest) { when me.is_grubby\n wants not me.is_grubby }";

fn baths(places: &str) -> String {
    let tubs =
        ["one", "two", "three"].map(|place| format!("  tub_{place}: {{is: Tub, at: {place}}}\n"));
    format!(
        "places: {{{places}}}\nthings:\n  guest: {{is: Guest, count: 6, at: hall}}\n{}",
        tubs.concat()
    )
}

#[test]
fn six_share_three_tubs_in_two_rounds_whether_in_other_rooms_or_other_houses() {
    for (places, minutes) in
        [("inn: {rooms: [hall, one, two, three]}", 43), ("hall: , one: , two: , three: ", 60)]
    {
        let scene = format!("use: rules\n{}", baths(places));
        let project = load(&[("rules.kb", BATHS), ("scene.yaml", &scene)]);
        for seed in 0..6 {
            let chronicle = run(&mut project.start(seed), minutes);
            assert_eq!(all(&chronicle, Done, "bathe").len(), 6, "{places}, {seed}");
            assert_eq!(log(&chronicle, &[Failed]), [""; 0], "{places}, {seed}");
            assert!(all(&chronicle, Action, "go").len() <= 24, "{places}, {seed}");
        }
    }
}

#[test]
fn a_save_keeps_the_lines_that_were_left() {
    assert_saves_change_nothing(BATHS, &baths("hall: , one: , two: , three: "), 30);
}

#[test]
fn why_says_whom_the_server_is_busy_with() {
    let kb = "kind Barber is Agent
        action shave(barber: Barber, client: Agent) { needs barber at client\n takes 10 minutes }
        goal spruce_up(me: Agent) { wants done shave(_, me) }";
    let scene = "use: rules\nplaces: {shop: }
things: {figaro: {is: Barber, at: shop}, al: {is: Agent, at: shop}, bo: {is: Agent, at: shop}}
timeline: {start: spruce_up(al), '06:01': spruce_up(bo)}";
    let project = load(&[("rules.kb", kb), ("scene.yaml", scene)]);
    let answer = project.start(1).why("bo", project.moment("06:05").unwrap()).unwrap();
    assert!(answer.to_string().contains("Figaro is busy with \"shave\" for Al."), "{answer}");
}

#[test]
fn a_thing_goes_to_whoever_has_waited_longest() {
    let kb = BATHS
        .replace("yes or no = yes", "yes or no = no")
        .replace("takes 20 minutes", "takes 5 minutes");
    // The last comes at the very moment at which the tub falls free.
    let arrivals = [(3, "00"), (1, "01"), (5, "02"), (2, "03"), (4, "05")];
    let timeline = arrivals
        .map(|(guest, minute)| format!("'06:{minute}': guest_{guest}.is_grubby becomes yes"));
    let scene = format!(
        "use: rules\nplaces: {{hall: }}\ntimeline: {{{}}}
things: {{guest: {{is: Guest, count: 5, at: hall}}, tub: {{is: Tub, at: hall}}}}",
        timeline.join(", ")
    );
    let project = load(&[("rules.kb", &kb), ("scene.yaml", &scene)]);
    for seed in 0..8 {
        let chronicle = run(&mut project.start(seed), 30);
        let bathers = all(&chronicle, Action, "bathe").into_iter().map(|bath| bath.args[0].clone());
        assert!(bathers.eq(arrivals.map(|(guest, _)| format!("guest_{guest}"))), "{seed}");
    }
}

#[test]
fn many_tubs_that_fall_free_together_are_all_taken_again_at_once() {
    let kb = BATHS.replace("takes 20 minutes", "takes 2 minutes");
    let scene = "places: {hall: }
things: {guest: {is: Guest, count: 100, at: hall}, tub: {is: Tub, count: 10, at: hall}}";
    assert_eq!(all(&play(&kb, scene, 21).0, Done, "bathe").len(), 100);
    assert_saves_change_nothing(&kb, &scene.replace("100", "9").replace("10", "3"), 7);
}

#[test]
fn a_long_line_costs_in_proportion_to_its_length() {
    let kb = BATHS.replace("takes 20 minutes", "takes 2 seconds");
    for tubs in [1, 8] {
        assert_work_follows_size(40, 30, |count| {
            let guests = format!("guest: {{is: Guest, count: {count}, at: hall}}");
            let tubs = format!("tub: {{is: Tub, count: {tubs}, at: hall}}");
            town(&kb, &format!("places: {{hall: }}\nthings: {{{guests}, {tubs}}}"))
        });
    }
}

#[test]
fn nobody_gives_up_on_a_line_that_moves_and_one_who_gives_up_is_back_when_it_is_free() {
    let scene = "places: {hall: }\nthings: {guest: {is: Guest, count: 4, at: hall}, tub: {is: Tub, at: hall}}";
    let (chronicle, _) = play(BATHS, scene, 90);
    assert_eq!(times(&chronicle, Action, "bathe"), ["06:00", "06:20", "06:40", "07:00"]);
    assert_eq!(log(&chronicle, &[Failed]), [""; 0]);

    let impatient = BATHS.replace("occupies tub", "occupies tub\n waits up to 12 minutes");
    let (chronicle, _) = play(&impatient, &scene.replace("count: 4", "count: 2"), 90);
    assert_eq!(times(&chronicle, Failed, "bathe"), ["06:12"]);
    assert_eq!(times(&chronicle, Action, "bathe"), ["06:00", "06:20"]);
}
