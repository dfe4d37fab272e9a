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
