//! What the planner finds, and what it says when it finds nothing.

use folkways::Verdict;

use crate::support::*;

const ONE_AGENT: &str = "things: {me: Agent}\ntimeline: {start: aim(me)}\n";

const SPARE_KEY: &str = "
relation has_key()
relation is_open()
action unlock(me: Agent) {
  only within get_spare
  needs has_key
  causes is_open
}
action take_spare(me: Agent) {
  only within get_spare
  needs is_open
  causes has_key
}
event get_spare(me: Agent) { steps unlock(me), take_spare(me) }
goal aim(me: Agent) { wants is_open }
";

#[test]
fn an_event_needs_what_its_first_step_needs_though_a_later_step_gives_it() {
    let decision = decide(SPARE_KEY, ONE_AGENT);
    assert_eq!(decision.verdict, Verdict::Impossible);
    assert_eq!(decision.unmet, ["has_key()"]);
    let with_borrowing = format!("{SPARE_KEY}action borrow(me: Agent) {{ causes has_key }}");
    assert_eq!(steps(&decide(&with_borrowing, ONE_AGENT)), ["borrow", "unlock", "take_spare"]);
}

const LOCKED_HOUSE: &str = "
kind Key
kind Door is Way { crossed by unlock }
kind Window is Way { crossed by climb }
kind Acrobat is Agent
action unlock(me: Agent, door: Door, key: Key) { needs key.holder is me }
action climb(me: Agent, window: Window) {
  only for Acrobat
  costs 30
}
action pick_up(me: Agent, key: Key) {
  needs me at key
  causes key.holder becomes me
}
goal aim(me: Agent, there: Place) { wants me at there }
";

fn locked_house(kind: &str, key_at: &str) -> folkways::Decision {
    let scene = format!(
        "places:\n  house: {{door: Door, rooms: [hall, study]}}\n  shed:\n\
         ways:\n  window: {{is: Window, between: [outdoors, study]}}\n\
         things:\n  me: {{is: {kind}}}\n  key: {{is: Key, at: {key_at}}}\n\
         timeline:\n  start: aim(me, hall)"
    );
    decide(LOCKED_HOUSE, &scene)
}

#[test]
fn a_key_behind_its_own_door_is_impossible_and_not_a_loop() {
    let decision = locked_house("Agent", "study");
    assert_eq!(decision.verdict, Verdict::Impossible, "{decision}");
    assert!(decision.to_string().contains("pick_up needs me at key"), "{decision}");
}

#[test]
fn the_key_is_fetched_before_the_door() {
    let expected = ["go shed", "pick_up key", "go outside_house_door", "unlock house_door key"];
    assert_eq!(steps(&locked_house("Agent", "shed")), expected);
}

#[test]
fn only_those_who_may_climb_do_so_and_only_when_it_pays() {
    assert_eq!(
        steps(&locked_house("Acrobat", "study")),
        ["go outside_window", "climb window", "go hall"]
    );
    assert_eq!(steps(&locked_house("Acrobat", "shed"))[1], "pick_up key");
}

const COINS: &str = "
kind Buyer is Agent { coins: 0.. = 1 }
relation bread()
relation milk()
action buy_bread(me: Buyer) {
  needs me.coins >= 1
  causes me.coins falls by 1
  causes bread
}
action buy_milk(me: Buyer) {
  needs me.coins >= 1
  causes me.coins falls by 1
  causes milk
}
";
const BUYER: &str = "things: {me: Buyer}\ntimeline: {start: aim(me)}\n";
const EARN: &str = "action earn(me: Buyer) { causes me.coins rises by 1 }\n";

#[test]
fn a_coin_is_not_counted_twice() {
    let kb = format!("{COINS}goal aim(me: Buyer) {{ wants me.coins >= 1 and bread }}\n");
    assert_eq!(decide(&kb, BUYER).verdict, Verdict::Impossible);
    assert_eq!(steps(&decide(&(kb + EARN), BUYER)), ["buy_bread", "earn"]);
}

#[test]
fn an_events_needs_add_up_and_are_met_before_it_starts() {
    let event = "event shop(me: Buyer) { steps buy_bread(me), buy_milk(me), buy_milk(me) }\n";
    let kb = format!("{COINS}{EARN}{event}goal aim(me: Buyer) {{ wants done shop(me) }}");
    assert_eq!(steps(&decide(&kb, BUYER)), ["earn", "earn", "buy_bread", "buy_milk", "buy_milk"]);
}

#[test]
fn essential_needs_come_first_and_then_the_cheapest_alternative() {
    let kb = "
        relation slow()\nrelation quick()\nrelation vital()
        action plod(me: Agent) {\n causes slow\n takes 2 hours\n}
        action dash(me: Agent) {\n causes quick\n takes 2 minutes\n}
        action prepare(me: Agent) { causes vital }
        action finish(me: Agent) {\n needs one of { slow, quick }\n needs vital\n}
        goal aim(me: Agent) { wants done finish(me) }";
    assert_eq!(steps(&decide(kb, ONE_AGENT)), ["prepare", "dash", "finish"]);
}

#[test]
fn work_for_two_needs_is_woven_together_when_neither_can_come_first() {
    let kb = "
        relation fresh()\nrelation a()\nrelation b()\nrelation for_a()\nrelation for_b()
        action ready_a(me: Agent) {\n needs fresh\n causes for_a\n}
        action ready_b(me: Agent) {\n needs fresh\n causes for_b\n}
        action do_a(me: Agent) {\n needs for_a\n causes a\n causes not fresh\n}
        action do_b(me: Agent) {\n needs for_b\n causes b\n causes not fresh\n}
        goal aim(me: Agent) { wants a and b }";
    let mut found = steps(&decide(kb, &format!("{ONE_AGENT}facts: [fresh]")));
    found[..2].sort();
    found[2..].sort();
    assert_eq!(found, ["ready_a", "ready_b", "do_a", "do_b"]);
}

#[test]
fn a_recursive_event_unfolds_until_its_other_method_applies() {
    let kb = format!(
        "{COINS}action spend(me: Buyer) {{\n only within splurge\n causes me.coins falls by 1\n}}
        event splurge(me: Buyer) {{
          method more {{\n needs me.coins > 0\n steps spend(me), splurge(me)\n}}
          method enough {{\n needs me.coins is 0\n steps nothing\n}}
        }}
        goal aim(me: Buyer) {{ wants done splurge(me) }}"
    );
    assert_eq!(steps(&decide(&kb, &BUYER.replace("Buyer", "{is: Buyer, coins: 3}"))), ["spend"; 3]);
}

#[test]
fn a_count_is_reached_with_distinct_things() {
    let kb = "
        kind Egg
        action gather(me: Agent, egg: Egg) {\n needs egg at me.home\n causes egg.holder becomes me\n}
        goal aim(me: Agent) { wants (count e: Egg where e.holder is me) >= 3 }";
    let scene = "places: {coop: {holds: 5 Egg}}\nthings: {me: {is: Agent, home: coop}}\ntimeline: {start: aim(me)}";
    let found = steps(&decide(kb, scene));
    assert!(found.iter().all(|step| step.starts_with("gather Egg#")), "{found:?}");
    assert_eq!((found.len(), std::collections::BTreeSet::from_iter(&found).len()), (3, 3));
}

#[test]
fn a_search_that_can_create_things_without_end_stops_at_its_budget() {
    let kb = "
        kind Pebble
        relation left()\nrelation right()
        action quarry(me: Agent) { creates 12 Pebble with holder = me }
        action lean_left(me: Agent, p: Pebble) {\n needs p.holder is me\n causes left\n causes not right\n}
        action lean_right(me: Agent) {\n causes right\n causes not left\n}
        goal aim(me: Agent) { wants left and right }";
    let mut town = town(kb, ONE_AGENT);
    assert_eq!(all(&run(&mut town, 1), folkways::HappeningKind::Stuck, "aim").len(), 1);
    assert!(town.counts().plan_nodes < 10_000, "{:?}", town.counts());
}

#[test]
fn a_locked_shelf_of_like_things_does_not_hide_the_one_within_reach() {
    let kb = format!("{LOCKED_HOUSE}goal collect(me: Agent) {{ wants done pick_up(me, _) }}");
    let scene = "
places: {vault: {door: Door, holds: 60 Key}, shed: Place}
things: {me: Agent, spare: {is: Key, at: shed}}";
    for goal in ["collect", "collect(me)"] {
        let decision = town(&kb, scene).suppose(None, goal).unwrap();
        assert_eq!(
            (steps(&decision), decision.is_beyond_resident),
            (vec!["go shed".into(), "pick_up spare".into()], false)
        );
    }
}

#[test]
fn an_alternative_that_fails_is_not_blamed_when_another_holds() {
    let kb = "
        kind Cup\nkind Jug\nrelation thirsty()
        action sip(me: Agent, from: Thing) {\n needs from is a Jug or from is a Cup\n needs some t: Thing where t is from and thirsty\n}
        goal aim(me: Agent) { wants done sip(me, _) }";
    let decision = decide(kb, &ONE_AGENT.replace("me: Agent", "me: Agent, cup: Cup"));
    assert!(
        decision.unmet.iter().all(|need| need.contains("thirsty")) && !decision.unmet.is_empty(),
        "{decision}"
    );
}

#[test]
fn a_rule_may_name_a_thing_that_the_kb_declares() {
    let kb = "kind Bell { rung: yes or no = no }
thing great_bell: Bell
thing belfry: Place
action ring(me: Agent, bell: Bell) {
  needs me at belfry
  causes bell.rung becomes yes
}
goal call(me: Agent) {
  when not great_bell.rung
  wants great_bell.rung
}";
    let scene =
        "places: {yard: Place, belfry: Place}\nthings: {ann: Agent, small: Bell, great_bell: Bell}";
    assert_eq!(steps(&decide(kb, scene)), ["go belfry", "ring great_bell"]);
    for (old, new, words) in [
        ("great_bell: Bell", "big: Bell", "the scene has nothing called `great_bell`"),
        ("great_bell: Bell", "great_bell: Thing", "the KB says that `great_bell` is a `Bell`"),
        (
            "great_bell: Bell",
            "great_bell: {is: Bell, count: 2}",
            "several things called `great_bell`",
        ),
    ] {
        let scene = format!("use: rules\n{}", scene.replace(old, new));
        let found =
            folkways::Project::check(&[folder(&[("rules.kb", kb), ("scene.yaml", &scene)]).path()]);
        assert!(found.iter().count() == 1 && found.to_string().contains(words), "{found}");
    }
}

#[test]
fn a_resident_solves_a_puzzle_of_attributes_within_its_own_budget() {
    let kb = "kind Peg
kind Disc {
  girth: 0..
  peg: Peg
}
thing last: Peg
define is_top(disc: Disc, peg: Peg) = no other: Disc where other.peg is peg and other.girth < disc.girth
action shift(me: Agent, disc: Disc, from: Peg, to: Peg) {
  needs disc.peg is from and is_top(disc, from) and is_top(disc, to)
  causes disc.peg becomes to
  takes 1 second
}
goal restack(me: Agent) { wants every disc: Disc has disc.peg is last }";
    let discs: String =
        (1..=5).map(|size| format!(", d{size}: {{is: Disc, girth: {size}, peg: first}}")).collect();
    let scene = format!(
        "things: {{ann: Agent, first: Peg, spare: Peg, last: Peg{discs}}}\ntimeline: {{start: restack(ann)}}"
    );
    let decision = decide(kb, &scene);
    assert!(decision.steps.len() >= 31 && !decision.is_beyond_resident, "{decision}");
    let (_, town) = play(kb, &scene, 10);
    assert!(holds(&town, "every disc: Disc has disc.peg is last"));
}
