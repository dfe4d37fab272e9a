//! Which of several people, things, ways and orders a plan takes.

use std::collections::BTreeSet;

use folkways::HappeningKind::*;
use folkways::{Happening, Simulation};

use crate::support::*;

fn seeded(kb: &str, scene: &str, seed: u64) -> Simulation {
    load(&[("rules.kb", kb), ("scene.yaml", &format!("use: rules\n{scene}"))]).start(seed)
}

/// One argument of each time that an action was seen through.
fn done_with(chronicle: &[Happening], action: &str, slot: usize) -> Vec<String> {
    all(chronicle, Done, action).iter().map(|done| done.args[slot].clone()).collect()
}

fn last_done(chronicle: &[Happening], action: &str) -> String {
    all(chronicle, Done, action).last().unwrap().time.to_string()
}

fn bounds_now(town: &Simulation, agent: &str) -> String {
    bounds(&town.why(agent, town.now()).unwrap()).concat()
}

const POST_OFFICE: &str = "
kind Clerk is Agent
kind Sender is Agent {\n parcel: yes or no = yes\n bulk: number = 1\n}
action weigh(clerk: Clerk, sender: Sender) {
  only within post
  needs clerk at sender
  with sender
  waits up to 3 hours
  causes sender.parcel becomes no
  takes sender.bulk * 5 minutes
}
event post(me: Sender, clerk: Clerk) { steps weigh(clerk, me) }
goal send(me: Sender) {\n when me.parcel\n wants not me.parcel\n}
goal report(me: Clerk, place: Place) {\n wants me at place\n}
action count_stamps(me: Clerk) { takes 7 minutes }
goal audit(me: Clerk) {\n wants done count_stamps(me)\n priority 90\n}
";

fn post_office(things: &str, timeline: &str) -> Vec<Happening> {
    let scene =
        format!("places: {{hall: , depot: }}\nthings: {{{things}}}\ntimeline: {{{timeline}}}");
    play(POST_OFFICE, &scene, 120).0
}

#[test]
fn a_crowd_spreads_over_all_the_servers_however_many_there_are() {
    for clerks in [2, 9] {
        let senders = 2 * clerks;
        let chronicle = post_office(
            &format!(
                "clerk: {{is: Clerk, count: {clerks}, at: hall}}, \
                 sender: {{is: Sender, count: {senders}, at: hall}}"
            ),
            "",
        );
        assert_eq!(all(&chronicle, Done, "weigh").len(), senders);
        assert_eq!(last_done(&chronicle, "weigh"), "06:10");
    }
}

#[test]
fn a_server_who_is_elsewhere_does_not_count_as_idle() {
    let things = "far: {is: Clerk, at: depot}, near: {is: Clerk, at: hall}, \
                  sender: {is: Sender, count: 4, at: hall}";
    assert_eq!(done_with(&post_office(things, ""), "weigh", 0), ["near"; 4]);
}

#[test]
fn someone_in_a_line_moves_to_a_server_who_turns_up() {
    let things = "late: {is: Clerk, at: depot}, early: {is: Clerk, at: hall}, \
                  sender: {is: Sender, count: 4, at: hall, bulk: 4}";
    let chronicle = post_office(things, "'06:01': 'report(late, hall)'");
    let served_by_late =
        done_with(&chronicle, "weigh", 0).iter().filter(|by| *by == "late").count();
    assert_eq!(served_by_late, 2);
    assert_eq!(log(&chronicle, &[Failed]), [""; 0]);
}

#[test]
fn someone_in_a_line_moves_to_a_server_who_falls_idle() {
    let things = "clerk: {is: Clerk, count: 2, at: hall}, big: {is: Sender, at: hall, bulk: 6}, \
                  bigger: {is: Sender, at: hall, bulk: 12, parcel: no}, \
                  small: {is: Sender, at: hall, parcel: no}";
    let timeline = "'06:01': bigger.parcel becomes yes, '06:02': small.parcel becomes yes, \
                    '06:10': removes bigger";
    let chronicle = post_office(things, timeline);
    assert_eq!(done_with(&chronicle, "weigh", 1), ["small", "big"]);
    assert_eq!(all(&chronicle, Done, "weigh")[0].time.to_string(), "06:15");
    assert_eq!(all(&chronicle, Asked, "weigh").len(), 4);
}

#[test]
fn a_server_who_is_busy_with_something_weightier_is_passed_over() {
    let things = "clerk: {is: Clerk, count: 2, at: hall}, ann: {is: Sender, at: hall, parcel: no}";
    for (busy, free) in [("clerk_1", "clerk_2"), ("clerk_2", "clerk_1")] {
        let timeline = format!("start: audit({busy}), '06:01': ann.parcel becomes yes");
        assert_eq!(done_with(&post_office(things, &timeline), "weigh", 0), [free]);
    }
}

#[test]
fn tools_that_are_in_use_are_passed_over_and_taken_as_they_fall_free() {
    let kb = "
        kind Loom
        kind Weaver is Agent { spell: duration = 10 minutes }
        action weave(me: Weaver, loom: Loom) {
          needs me at loom\n occupies loom\n waits up to 5 hours\n takes me.spell
        }
        event shift(me: Weaver, loom: Loom) { steps weave(me, loom) }
        goal work(me: Weaver) { wants done shift(me, _) }";
    let scene = "places: {shed: }
things:
  loom: {is: Loom, count: 3, at: shed}
  slow: {is: Weaver, at: shed, spell: 2 hours}
  quick: {is: Weaver, count: 6, at: shed}
timeline:
  start: work(slow)
  '06:01': [work(quick_1), work(quick_2), work(quick_3), work(quick_4), work(quick_5), work(quick_6)]";
    let (chronicle, _) = play(kb, scene, 40);
    assert_eq!(all(&chronicle, Done, "weave").len(), 6);
    assert_eq!(last_done(&chronicle, "weave"), "06:31");
}

#[test]
fn those_who_see_each_other_set_off_for_a_booth_do_not_all_follow() {
    let kb = "
        kind Booth is Place { roofed = no }
        action call(me: Agent, booth: Booth) {\n needs me at booth\n occupies booth\n takes 10 minutes\n}
        goal ring(me: Agent) {\n when yes\n wants done call(me, _)\n again after 1 day\n}";
    let scene = "places: {square: {roofed: no}, booth: {is: Booth, count: 2}}
things: {caller: {is: Agent, count: 6, at: square, sight: 150 metres}}";
    let (chronicle, _) = play(kb, scene, 35);
    assert_eq!(all(&chronicle, Done, "call").len(), 6);
    assert!(all(&chronicle, Action, "go").len() <= 8);
}

const WELLS: &str = "
kind Well is Place {\n depth: number = 1\n dry: yes or no = no\n}
action draw(me: Agent, well: Well) {\n needs me at well\n takes well.depth * 1 minute\n}
goal water(me: Agent) { wants done draw(me, _) }
";

#[test]
fn the_nearest_of_many_is_taken_though_it_is_listed_last() {
    for count in [20, 300] {
        let scene = format!(
            "places: {{far: {{is: Well, count: {count}}}, home: Well}}\n\
             things: {{ann: {{is: Agent, at: home}}}}\ntimeline: {{start: water(ann)}}"
        );
        assert_eq!(steps(&decide(WELLS, &scene)), ["draw home"]);
    }
}

#[test]
fn the_quickest_of_many_is_taken_and_why_says_that_not_all_were_weighed() {
    let scene = "places: {deep: {is: Well, count: 20, depth: 300}, shallow: Well, hut: }
things: {ann: {is: Agent, at: deep_1}}\ntimeline: {start: water(ann)}";
    assert_eq!(steps(&decide(WELLS, scene)), ["go shallow", "draw shallow"]);
    let mut town = town(WELLS, scene);
    run_for(&mut town, std::time::Duration::from_secs(5));
    assert!(bounds_now(&town, "ann").contains("only the most promising few, and not every well"));
}

#[test]
fn when_the_most_promising_things_fail_the_rest_are_tried() {
    // Only a later step shows which will do, and a walk keeps the propositional search out of it.
    let kb = "
        kind Chest is Place { full: yes or no = no }
        action visit(me: Agent, chest: Chest) { needs me at chest }
        action loot(me: Agent, chest: Chest) { needs chest.full }
        event raid(me: Agent, chest: Chest) {
          method bold { steps visit(me, chest), search(me, chest) }
        }
        event search(me: Agent, chest: Chest) {
          method quick { steps loot(me, chest) }
          method never {\n needs me.speed > 99\n steps nothing\n}
        }
        goal riches(me: Agent) { wants done raid(me, _) }";
    let scene = "places: {bare: {is: Chest, count: 70}, hoard: {is: Chest, full: yes}}
things: {ann: {is: Agent, at: bare_1}}\ntimeline: {start: riches(ann)}";
    let decision = decide(kb, scene);
    assert_eq!(steps(&decision), ["go hoard", "visit hoard", "loot hoard"]);
    assert!(!decision.is_beyond_resident);
}

#[test]
fn an_asker_goes_on_through_any_number_of_refusals() {
    let kb = "
        kind Neighbour is Agent { kind_hearted: yes or no = no }
        action lend(other: Neighbour, me: Agent) {\n with me\n refused if not other.kind_hearted\n}
        goal borrow(me: Agent) { wants done lend(_, me) }";
    let scene = "places: {hall: }\ntimeline: {start: borrow(ann)}
things:
  ann: {is: Agent, at: hall}
  mean: {is: Neighbour, count: 15, at: hall}
  good: {is: Neighbour, at: hall, kind_hearted: yes}";
    let mut most_refusals = 0;
    for seed in 1..=4 {
        let chronicle = run(&mut seeded(kb, scene, seed), 1);
        assert_eq!(done_with(&chronicle, "lend", 0), ["good"]);
        most_refusals = most_refusals.max(all(&chronicle, Refused, "lend").len());
    }
    assert!(most_refusals > 6);
}

#[test]
fn equal_things_actions_methods_and_alternatives_each_win_under_some_seed() {
    let kb = "
        kind Cup\nrelation warm()\nrelation lit()\nrelation aired()
        action take(me: Agent, cup: Cup) { needs cup at me }
        action stoke(me: Agent) { causes warm }
        action wrap_up(me: Agent) { causes warm }
        action light(me: Agent) { causes lit }
        action air(me: Agent) { causes aired }
        action hum(me: Agent) {}
        action sing(me: Agent) {}
        event tune(me: Agent) {\n method low { steps hum(me) }\n method high { steps sing(me) }\n}
        goal evening(me: Agent) {
          wants done take(me, _)\n wants done tune(me)\n wants warm\n wants one of { lit, aired }
        }";
    let scene = "places: {den: }\ntimeline: {start: evening(ann)}
things: {ann: {is: Agent, at: den}, cup: {is: Cup, count: 3, at: den}}";
    let project = load(&[("rules.kb", kb), ("scene.yaml", &format!("use: rules\n{scene}"))]);
    let taken = (1..=24).flat_map(|seed| steps(&project.start(seed).next_decision(None).unwrap()));
    assert_eq!(
        Vec::from_iter(taken.collect::<BTreeSet<_>>()),
        [
            "air",
            "hum",
            "light",
            "sing",
            "stoke",
            "take cup_1",
            "take cup_2",
            "take cup_3",
            "wrap_up"
        ]
    );
}

const PLOTS: &str = "
kind Plot is Place { tenant: optional Agent }
action lease(me: Agent, plot: Plot) {
  needs plot.tenant is nothing and me at plot
  causes plot.tenant becomes me
  takes 1 hour
}
goal settle(me: Agent) {\n when yes\n wants done lease(me, _)\n again after 9 days\n}
";

fn settlers(plots: usize, count: usize) -> Simulation {
    let scene = format!(
        "places: {{camp: , plot: {{is: Plot, count: {plots}}}}}\n\
         things: {{settler: {{is: Agent, count: {count}, at: camp}}}}"
    );
    town(PLOTS, &scene)
}

#[test]
fn many_who_want_the_same_spread_over_what_each_would_use_up() {
    let chronicle = run(&mut settlers(30, 40), 1);
    let walks = all(&chronicle, Action, "go");
    let goals: BTreeSet<_> = walks.iter().take(40).map(|walk| &walk.args[1]).collect();
    assert!(goals.len() >= 12, "{goals:?}");
}

#[test]
fn choosing_among_a_numerous_kind_takes_no_more_work_as_it_grows() {
    let [few, many] = [300, 3_000].map(|plots| {
        let mut town = settlers(plots, 2);
        assert_eq!(all(&run(&mut town, 1), Goal, "settle").len(), 2);
        town.counts().looks
    });
    assert!(many <= 2 * few, "{few} and {many}");
}

const DEALING: &str = "
kind Dealer is Agent { card_in_hand: yes or no = no }
kind Player is Agent {\n seat: number\n dealt: yes or no = no\n}
action draw(me: Dealer) {\n needs not me.card_in_hand\n causes me.card_in_hand becomes yes\n}
action deal(me: Dealer, player: Player) {
  needs me.card_in_hand and not player.dealt
  causes me.card_in_hand becomes no
  causes player.dealt becomes yes
  takes 5 seconds
}
";
const DEAL_ALL: &str = "goal round(me: Dealer) {
  when some p: Player where not p.dealt\n wants every p: Player has p.dealt\n}\n";
const DEAL_EACH: &str =
    "goal turn(me: Dealer, p: Player) {\n when not p.dealt\n wants p.dealt\n}\n";
const NONE_SKIPPED: &str = "some p: Player where p.seat < player.seat and not p.dealt";
const NONE_AFTER: &str = "some p: Player where p.seat > player.seat and p.dealt";

fn assert_dealt_in_order(goal: &str, when: &str, offence: u32, count: usize) {
    let kb = format!(
        "{DEALING}{goal}norm clockwise(me: Dealer, player: Player) {{
          when {when}\n forbids deal(me, player)\n offence {offence}\n}}"
    );
    let seats = (0..count).map(|index| (5 + 7 * index) % count);
    let players: String =
        seats.map(|seat| format!(", p{seat}: {{is: Player, seat: {seat}}}")).collect();
    let (chronicle, _) = play(&kb, &format!("things: {{dealer: Dealer{players}}}"), 10);
    let in_order: Vec<String> = (0..count).map(|seat| format!("p{seat}")).collect();
    assert_eq!(done_with(&chronicle, "deal", 1), in_order, "{kb}");
    assert_eq!(log(&chronicle, &[Breach, Stuck]), [""; 0]);
}

#[test]
fn a_keeper_finds_the_order_that_keeps_a_norm_however_it_is_put() {
    for (when, offence, count) in
        [(NONE_SKIPPED, 30, 2), (NONE_SKIPPED, 60, 20), (NONE_AFTER, 30, 3), (NONE_AFTER, 60, 20)]
    {
        assert_dealt_in_order(DEAL_ALL, when, offence, count);
    }
}

#[test]
fn a_keeper_first_takes_the_steps_that_make_a_norm_stop_applying() {
    assert_dealt_in_order(DEAL_EACH, NONE_SKIPPED, 30, 9);
}

#[test]
fn wants_are_met_in_the_order_that_keeps_a_norm_with_the_walks_that_this_takes() {
    let kb = "
        kind Pilgrim is Agent {\n fed: yes or no = no\n blessed: yes or no = no\n}
        kind Inn is Place\nkind Shrine is Place
        action eat(me: Pilgrim, inn: Inn) {\n needs me at inn\n causes me.fed becomes yes\n}
        action pray(me: Pilgrim, shrine: Shrine) {\n needs me at shrine\n causes me.blessed becomes yes\n}
        norm fasting(me: Pilgrim) {\n when me.fed\n forbids pray(me, _)\n}
        goal morning(me: Pilgrim) { wants me.fed and me.blessed }";
    let scene = "places: {inn: Inn, shrine: Shrine}\nthings: {ann: {is: Pilgrim, at: inn}}
timeline: {start: morning(ann)}";
    assert_eq!(steps(&decide(kb, scene)), ["go shrine", "pray shrine", "go inn", "eat inn"]);
}

fn drill(depth: usize, repeats: usize) -> Simulation {
    let mut kb = "action march(me: Agent) { takes 1 second }\n".to_owned();
    kb += "event drill_0(me: Agent) { steps march(me) }\n";
    for level in 1..=depth {
        let steps = vec![format!("drill_{}(me)", level - 1); repeats].join(", ");
        kb += &format!("event drill_{level}(me: Agent) {{ steps {steps} }}\n");
    }
    kb += &format!("goal parade(me: Agent) {{ wants done drill_{depth}(me) }}");
    town(&kb, "things: {ann: Agent}\ntimeline: {start: parade(ann)}")
}

#[test]
fn carrying_out_a_plan_takes_work_in_step_with_its_length() {
    assert_work_follows_size(200, 60, |steps| drill(1, steps));
    let mut town = drill(1, 200);
    run(&mut town, 1);
    assert!(bounds_now(&town, "ann").contains("checks only the next 64 steps"));
    assert_eq!(all(&run(&mut town, 5), Achieved, "parade").len(), 1);
}

#[test]
fn events_that_stand_for_billions_of_steps_are_out_of_budget() {
    let mut town = drill(32, 2);
    assert_eq!(all(&run(&mut town, 1), Stuck, "parade").len(), 1);
    assert!(bounds_now(&town, "ann").contains("stopped looking for a way"));
}
