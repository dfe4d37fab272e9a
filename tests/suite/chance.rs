//! Chance outcomes, mishaps and things in the air.

use std::time::Duration;

use folkways::HappeningKind::*;

use crate::support::*;

#[test]
fn outcomes_come_at_their_rates_and_one_that_comes_instead_has_no_effect() {
    let kb = "
        kind Smith is Agent {\n made: number = 0\n burns: number = 0\n}
        action forge(me: Smith) {
          causes me.made rises by 1
          takes 1 minute
          sometimes 20% crack instead {}
          sometimes 50% burn { causes me.burns rises by 1 }
        }
        goal work(me: Smith) {\n when yes\n wants done forge(me)\n}";
    let (chronicle, town) = play(kb, "things: {ann: Smith}", 4000);
    let count = |kind, name| all(&chronicle, kind, name).len() as f64;
    let (made, cracked) = (number(&town, "ann.made"), count(Mishap, "crack"));
    assert_eq!((made, cracked), (count(Done, "forge"), count(Failed, "forge")));
    assert!((cracked / (made + cracked) - 0.2).abs() < 0.025, "{cracked} of {made}");
    assert!((number(&town, "ann.burns") / made - 0.5).abs() < 0.03);
}

#[test]
fn a_mishap_comes_at_its_rate_to_each_thing_whose_needs_hold_and_to_new_things_too() {
    let kb = "
        kind Pipe { old: yes or no = yes }
        kind Drip
        mishap leak(pipe: Pipe) {\n about every 10 minutes\n needs pipe.old\n creates Drip\n}
        mishap dry(drip: Drip) {\n about every 1 minute\n removes drip\n}";
    let (chronicle, town) =
        play(kb, "things: {lead: {is: Pipe, count: 10}, copper: {is: Pipe, old: no}}", 2000);
    let leaks = all(&chronicle, Mishap, "leak");
    assert!((1860..2140).contains(&leaks.len()), "{}", leaks.len());
    assert!(leaks.iter().all(|leak| leak.args[0] != "copper" && leak.agent.is_none()));
    assert!(number(&town, "count drip: Drip") < 8.0);
}

#[test]
fn adding_a_thing_does_not_change_when_mishaps_befall_the_others() {
    let kb = "kind Pipe\nmishap leak(pipe: Pipe) { about every 10 minutes }";
    let leaks = |things: &str| {
        let lines = log(&play(kb, &format!("things: {{{things}}}"), 120).0, &[Mishap]);
        lines.into_iter().filter(|line| line.ends_with("lead")).collect::<Vec<_>>()
    };
    assert!(
        leaks("lead: Pipe").len() > 3 && leaks("lead: Pipe") == leaks("copper: Pipe, lead: Pipe")
    );
}

#[test]
fn mishaps_that_set_each_other_off_without_end_are_an_error_that_names_them() {
    let mut town = town(
        "mishap ping() { upon pong() }\nmishap pong() { upon ping() }",
        "timeline: {start: ping()}",
    );
    run(&mut town, 1);
    assert!(town.is_halted());
    assert_eq!(
        town.take_diagnostics()[0].message(),
        "at 06:00, mishaps go round `ping`, `pong` without time passing"
    );
}

#[test]
fn two_agents_who_undo_each_other_in_no_time_are_an_error_that_names_the_loop() {
    let kb = "
        kind Switch { on: yes or no = no }
        kind Night is Agent\nkind Day is Agent
        action light(me: Day, switch: Switch) { causes switch.on becomes yes }
        action douse(me: Night, switch: Switch) { causes switch.on becomes no }
        goal bright(me: Day, switch: Switch) {\n when not switch.on\n wants switch.on\n}
        goal dark(me: Night, switch: Switch) {\n when switch.on\n wants not switch.on\n}";
    let mut town = town(kb, "places: {hall: {holds: [Switch, Night, Day]}}");
    town.skip_to(town.now() + Duration::from_secs(60));
    let diagnostics = town.take_diagnostics();
    let names = |all: [&str; 2]| all.iter().all(|name| diagnostics[0].message().contains(name));
    assert!(
        town.is_halted() && (names(["`light`", "`bright`"]) || names(["`douse`", "`dark`"])),
        "{diagnostics:?}"
    );
}

const BALL: &str = "
kind Ball
kind Nimble is Agent
action pitch(me: Agent, ball: Ball, target: Thing) {\n needs ball.holder is me\n throws ball at target\n speed 5\n}
goal throw(me: Agent, ball: Ball, target: Thing) { wants done pitch(me, ball, target) }
action duck(me: Nimble, ball: Ball) {\n upon incoming(ball, me)\n dodges ball\n uses torso\n takes 2 seconds\n}
action pause(me: Agent) { takes 3 seconds }
goal visit(me: Agent, place: Place) { wants me at place }
goal dawdle(me: Agent) {\n wants done pause(me)\n priority 90\n}
";

/// Ann throws across the street, along which Bob sets off at some speed a minute earlier.
fn throw_across(bob: &str, more: &str) -> (Vec<folkways::Happening>, folkways::Simulation) {
    let scene = format!(
        "map: {{grid: [3, 2]}}
places:
  south: {{position: [100, 70], size: [2, 2], roofed: no}}
  north: {{position: [100, 90], size: [2, 2], roofed: no}}
  west: {{position: [50, 90], size: [4, 4]}}
  east: {{position: [150, 90], size: [4, 4]}}
things: {{ann: {{is: Agent, at: south}}, ball: {{is: Ball, at: ann}}, bob: {{at: west, {bob}}}}}
timeline: {{start: 'visit(bob, east)', '06:01': ['throw(ann, ball, north)'{more}]}}"
    );
    play(BALL, &scene, 5)
}

/// At this speed he covers the 60 m to the ball's path in the 62 s that it takes to get there.
const JUST_IN_TIME: &str = "speed: 0.968";

#[test]
fn a_thrown_thing_hits_whoever_is_in_its_path_at_that_instant() {
    let (chronicle, town) = throw_across(&format!("is: Agent, {JUST_IN_TIME}"), "");
    assert_eq!(log(&chronicle, &[Mishap]).len(), 2);
    assert_eq!(all(&chronicle, Mishap, "hit")[0].args, ["ball", "bob"]);
    assert!(holds(&town, "ball.holder is outdoors and distance(ball, north) < 11 metres"));
    for early_or_late in ["speed: 1", "speed: 0.94"] {
        let (chronicle, town) = throw_across(&format!("is: Agent, {early_or_late}"), "");
        assert!(log(&chronicle, &[Mishap]).is_empty() && holds(&town, "ball.holder is north"));
    }
}

#[test]
fn someone_who_stops_after_the_throw_is_not_hit_and_one_who_dodges_walks_on() {
    let (chronicle, _) = throw_across(&format!("is: Agent, {JUST_IN_TIME}"), ", dawdle(bob)");
    assert_eq!(log(&chronicle, &[Mishap]), [""; 0]);
    let (chronicle, town) = throw_across(&format!("is: Nimble, {JUST_IN_TIME}"), "");
    assert_eq!(
        (deeds(&chronicle), log(&chronicle, &[Interrupted]).len()),
        (vec!["pitch", "duck"], 0)
    );
    assert!(all(&chronicle, Mishap, "hit").is_empty() && holds(&town, "ball.holder is north"));
}

#[test]
fn a_wall_stops_a_thrown_thing_and_a_throw_in_a_room_finds_its_mark() {
    let scene = "places: {yard: {position: [10, 15], size: [4, 4], roofed: no}, barn: {position: [30, 15]}}
things: {ann: {is: Agent, at: yard}, bob: {is: Agent, at: barn}, cy: {is: Agent, at: barn}, ball: {is: Ball, at: ann}, sock: {is: Ball, at: cy}}
timeline: {start: ['throw(ann, ball, bob)', 'throw(cy, sock, bob)']}";
    let (chronicle, town) = play(BALL, scene, 1);
    assert_eq!(
        all(&chronicle, Mishap, "hit").iter().map(|hit| hit.args.join(" ")).collect::<Vec<_>>(),
        ["sock bob"]
    );
    assert!(holds(&town, "ball.holder is outdoors and sock.holder is barn"));
}

#[test]
fn an_agent_who_keeps_being_unlucky_tries_a_dozen_times_and_then_says_that_it_gives_up() {
    let kb = "action toss(me: Agent) {\n takes 1 second\n sometimes 100% miss instead {}\n}\ngoal score(me: Agent) {\n wants done toss(me)\n says if stuck en \"{me} sulks.\"\n}";
    let (chronicle, town) = play(kb, "things: {ann: Agent}\ntimeline: {start: score(ann)}", 10);
    assert_eq!(
        (all(&chronicle, Mishap, "miss").len(), story(&chronicle).pop()),
        (13, Some("Ann sulks."))
    );
    assert_eq!(town.queue("ann").unwrap()[0].retry_at.unwrap().to_string(), "06:15");
}

#[test]
fn a_thrower_fetches_what_it_is_to_throw() {
    let kb = "kind Cup\naction hurl(me: Agent, cup: Cup) { throws cup at outdoors }\ngoal rage(me: Agent) { wants done hurl(me, _) }";
    let (chronicle, _) = play(
        kb,
        "places: {a: , b: }\nthings: {ann: {is: Agent, at: a}, cup: {is: Cup, at: b}}\ntimeline: {start: rage(ann)}",
        10,
    );
    assert_eq!(all(&chronicle, Done, "hurl")[0].place.as_deref(), Some("b"));
}

#[test]
fn what_takes_no_time_has_fresh_luck_at_each_try() {
    let kb = "
        kind Player is Agent { heads: number = 0 }
        action toss(me: Player) {\n sometimes 50% head { causes me.heads rises by 1 }\n}
        event game(me: Player) {\n method twice {\n steps toss(me), toss(me)\n}\n}
        goal play(me: Player) {\n when yes\n wants done game(me)\n again after 1 day\n}";
    let town = play(kb, "crowds: {p: {is: Player, count: 400}}", 1).1;
    let split = number(&town, "count p: Player where p.heads is 1");
    assert!((160.0..240.0).contains(&split), "{split}");
}

#[test]
fn a_line_of_the_timeline_draws_afresh_each_time() {
    let scene = "timeline: {'06:01': creates Fish, '06:02': creates Fish}";
    let town = play("kind Fish { weight: number = 0 to 1000000 }", scene, 3).1;
    assert!(holds(&town, "some a: Fish where some b: Fish where a.weight > b.weight"));
}

#[test]
fn a_mishaps_own_outcome_can_be_reworded() {
    let kb = "mishap storm() {\n sometimes 100% bolt {}\n}
        extend mishap bolt {\n says en \"Lightning strikes.\"\n}";
    assert!(story(&play(kb, "timeline: {start: storm()}", 1).0).contains(&"Lightning strikes."));
}

#[test]
fn a_mishap_keeps_to_a_rate_that_changes() {
    // Each is 7 days until 07:00, and then 10 minutes: 20 kilns give 600 in five hours.
    for mean in [
        "if kiln.heat > 0 then 10 minutes else 7 days",
        "if time >= 07:00 then 10 minutes else 7 days",
        "7 days / (1 + kiln.heat)",
    ] {
        let kb = format!(
            "kind Kiln {{ heat: 0.. = 0 }}\nmishap crack(kiln: Kiln) {{ about every {mean} }}
            mishap fire() {{ causes kiln.heat becomes 1007 for every kiln: Kiln }}"
        );
        let scene = "things: {kiln: {is: Kiln, count: 20}}\ntimeline: {'07:00': fire()}";
        let cracks = all(&play(&kb, scene, 360).0, Mishap, "crack").len();
        assert!((520..680).contains(&cracks), "{mean}: {cracks}");
    }
}

#[test]
fn a_narrow_range_and_one_that_runs_backwards_are_drawn_from_throughout() {
    let kb = "kind Die { bias: number = 0.01 to 0.02\n low: number = 2 }
        action wait(me: Agent, die: Die) { takes 10 minutes to die.low * 1 minute }
        goal idle(me: Agent) { when yes\n wants done wait(me, _) }";
    let (chronicle, town) = play(kb, "things: {ola: Agent, die: {is: Die, count: 100}}", 600);
    assert!(number(&town, "count die: Die where die.bias > 0.012 and die.bias < 0.018") > 40.0);
    assert!((85..115).contains(&all(&chronicle, Done, "wait").len()));
}
