//! Plans are checked when beliefs change, and mended as locally as they can be.

use folkways::HappeningKind::*;

use crate::support::*;

const TRIP: &str = "
affordance buses, trains, tea
kind Traveller is Agent {\n there: yes or no = no\n packed: yes or no = no\n}
action pack(me: Traveller) {\n causes me.packed becomes yes\n takes 5 minutes\n}
action queue_up(me: Traveller) { takes 5 minutes }
action ride_bus(me: Traveller, stop: Place) {\n needs stop affords buses\n takes 5 minutes\n}
action ride_train(me: Traveller, stop: Place) {\n needs stop affords trains\n takes 20 minutes\n}
action unpack(me: Traveller) { takes 1 minute }
action sip(me: Traveller) { takes 1 minute }
event ride(me: Traveller) {
  method by_bus { steps queue_up(me), ride_bus(me, _) }
  method by_train { steps ride_train(me, _) }
}
event journey(me: Traveller) { steps pack(me), ride(me), unpack(me) }
goal travel(me: Traveller) { wants done journey(me) }
goal rest(me: Traveller) {\n wants done sip(me)\n priority 10\n}
";

fn trip(timeline: &str) -> Vec<folkways::Happening> {
    let scene = "places: {stop: {affords: [buses, trains]}}\nthings: {ann: Traveller}";
    play(TRIP, &format!("{scene}\ntimeline: {{start: [travel(ann), rest(ann)], {timeline}}}"), 120)
        .0
}

#[test]
fn a_failed_alternative_tries_its_sibling_and_keeps_what_lies_around_it() {
    let chronicle = trip("'06:07': not stop affords buses");
    assert_eq!(deeds(&chronicle), ["pack", "queue_up", "ride_train", "unpack", "sip"]);
    assert_eq!(
        (all(&chronicle, Event, "journey").len(), all(&chronicle, Event, "ride").len()),
        (1, 2)
    );
}

#[test]
fn a_failed_essential_need_disables_its_goal_alone_and_the_goal_goes_on_when_it_is_met() {
    let chronicle = trip(
        "'06:07': [not stop affords buses, not stop affords trains], '07:00': stop affords buses",
    );
    assert_eq!(deeds(&chronicle), ["pack", "queue_up", "sip", "ride_bus", "unpack"]);
    assert_eq!(all(&chronicle, Action, "ride_bus")[0].time.to_string(), "07:00");
}

const SHOPPING: &str = "
kind Bread\nkind Milk
kind Shop is Place
action take(me: Agent, thing: Thing, shop: Shop) {\n needs thing.holder is shop and me at shop\n causes thing.holder becomes me\n takes 1 minute\n}
goal stock_up(me: Agent) {
  wants some bread: Bread where bread.holder is me
  wants some milk: Milk where milk.holder is me
}
";
const STREET: &str = "map: {grid: [9, 1]}
places:
  near: {is: Shop, position: [20, 15]}
  dairy: {is: Shop, position: [100, 15]}
  far: {is: Shop, position: [660, 15]}
  creamery: {is: Shop, position: [690, 15]}
  flat: {position: [50, 15]}
things:
  ann: {is: Agent, at: flat}
  loaf: {is: Bread, at: near}
  bun: {is: Bread, at: far}
  milk: {is: Milk, at: dairy}
  cream: {is: Milk, at: creamery}";

#[test]
fn the_steps_that_do_not_depend_on_a_failure_stay_as_they_were() {
    let (chronicle, _) = play(
        SHOPPING,
        &format!("{STREET}\ntimeline: {{start: [removes loaf, stock_up(ann)]}}"),
        60,
    );
    // Planned afresh, the bread would come first, and the cream beside it.
    let taken: Vec<_> =
        all(&chronicle, Done, "take").iter().map(|taking| &*taking.args[1]).collect();
    assert_eq!(taken, ["milk", "bun"]);
}

#[test]
fn an_agent_goes_on_acting_on_an_old_belief_until_it_is_told() {
    let kb = format!(
        "{SHOPPING}goal get_bun(me: Agent, bun: Bread) {{ wants bun.holder is me }}
         action warn(me: Agent, other: Agent, bun: Bread) {{\n uses mouth\n with other uses mouth\n asked from afar\n tells other about bun.place\n}}
         goal tip_off(me: Agent, other: Agent, bun: Bread) {{ wants done warn(me, other, bun) }}"
    );
    let timeline = "start: 'get_bun(ann, bun)', '06:01': bun.holder becomes dairy";
    let scene = |more: &str| {
        format!("{STREET}\n  bob: {{is: Agent, at: dairy}}\ntimeline: {{{timeline}{more}}}")
    };
    let (unwarned, _) = play(&kb, &scene(""), 12);
    assert_eq!(all(&unwarned, Failed, "take")[0].place.as_deref(), Some("far"));
    let (warned, town) = play(&kb, &scene(", '06:02': 'tip_off(bob, ann, bun)'"), 12);
    let failed = all(&warned, Failed, "take")[0];
    assert_eq!(
        (failed.time.to_string(), failed.place.as_deref()),
        ("06:02".into(), Some("outdoors"))
    );
    assert!(
        failed.causes.contains(&all(&warned, Told, "holder")[0].id)
            && holds(&town, "bun.holder is ann")
    );
}

#[test]
fn a_walker_turns_back_when_a_sign_comes_down() {
    let kb = "affordance tea\naction sip(me: Agent, cafe: Place) { needs cafe affords tea and me at cafe }\ngoal drink(me: Agent) { wants done sip(me, _) }";
    let scene = "map: {grid: [9, 1]}\nplaces: {flat: {position: [50, 15]}, cafe: {position: [690, 15], affords: tea}}
things: {ann: {is: Agent, at: flat}}\ntimeline: {start: drink(ann), '06:02': not cafe affords tea}";
    assert_eq!(
        log(&play(kb, scene, 30).0, &[Interrupted, Failed]),
        ["06:02:00 interrupted go ann cafe", "06:02:00 failed sip ann cafe"]
    );
}

#[test]
fn a_step_that_someone_else_has_made_needless_is_left_out() {
    let kb = "
        kind Lamp { lit: yes or no = no }
        action light(me: Agent, lamp: Lamp) {\n needs me at lamp\n causes lamp.lit becomes yes\n takes 1 minute\n}
        action read(me: Agent, lamp: Lamp) { needs lamp.lit and me at lamp }
        goal study(me: Agent) { wants done read(me, _) }";
    let scene = "places: {hall: , den: }\nthings: {lamp: {is: Lamp, at: den}, ann: {is: Agent, at: den}, bob: {is: Agent, at: den}, cy: {is: Agent, at: hall, speed: 0.1}}
timeline: {start: [study(ann), study(bob), study(cy)]}";
    assert_eq!(deeds(&play(kb, scene, 120).0), ["light", "read", "read", "read"]);
}

const KEY: &str = "
kind Key { secret place }
kind Chest { key: Key }
action open(me: Agent, chest: Chest) { needs me at chest.key }
action drop(me: Agent, key: Key, place: Place) {\n needs key.holder is me and me at place\n causes key.holder becomes place\n}
goal loot(me: Agent, chest: Chest) { wants done open(me, chest) }
goal bring(me: Agent, key: Key, place: Place) { wants done drop(me, key, place) }
goal visit(me: Agent, place: Place) {\n wants me at place\n priority 10\n}
";

#[test]
fn an_agent_with_no_plan_wakes_when_the_world_makes_one_possible() {
    let scene = "places: {hall: , shed: }
things: {ann: {is: Agent, at: hall}, bob: {is: Agent, at: shed}, key: {is: Key, at: bob}, chest: {is: Chest, key: key}}";
    let (chronicle, _) = play(
        KEY,
        &format!(
            "{scene}\ntimeline: {{start: 'loot(ann, chest)', '09:03': 'bring(bob, key, hall)'}}"
        ),
        240,
    );
    assert_eq!(all(&chronicle, Done, "open")[0].time, all(&chronicle, Done, "drop")[0].time);
    // The same if it is the agent that comes upon the thing.
    let timeline = "timeline: {start: ['loot(ann, chest)', key.holder becomes shed], '09:03': 'visit(ann, shed)'}";
    let (chronicle, _) = play(KEY, &format!("{scene}\n{timeline}"), 240);
    let opened = all(&chronicle, Done, "open")[0];
    assert_eq!((opened.time.to_string(), opened.place.as_deref()), ("09:03".into(), Some("shed")));
}

#[test]
fn a_town_with_no_food_goes_hungry_quietly() {
    let scene =
        "use: std/town\nstart: '08:00'\nplaces: {bank: Bank, shop: {is: Shop, affords: groceries}}
crowds: [{is: Person, count: 20, home: new House, household: 2}]";
    let mut town = load(&[("scene.yaml", scene)]).start(1);
    let chronicle = run(&mut town, 3 * 24 * 60);
    assert_eq!((town.take_diagnostics(), town.is_halted()), (vec![], false));
    assert!(holds(&town, "every p: Person has p.hunger is 100"));
    // Each says so about once a day, and still sleeps every night.
    assert!((20..=80).contains(&all(&chronicle, Stuck, "eat").len()));
    assert_eq!(all(&chronicle, Done, "sleep").len(), 60);
    assert!(town.counts().plans < 20 * 3 * 30);
}
