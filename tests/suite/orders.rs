//! What the engine asks of hosted bodies, and what it takes from their host.

use folkways::HappeningKind::*;
use folkways::{AgentId, Command, Ending, Order, PlaceId, Simulation, ThingId};

use crate::game::*;
use crate::support::*;

const STREET: &str = "
map: {streets: [[[0, 0], [100, 0], [200, 0], [400, 0]]]}
places:
  inn: {position: [20, 12], size: [20, 16]}
  mill: {position: [120, 12]}
  jail: {position: [380, 12]}
things:
  al: {is: Man, at: inn}
  bo: {is: Man, at: inn}
";

fn street(kb: &str, hosted: &[&str]) -> (Simulation, [AgentId; 2]) {
    let mut town = town(&format!("kind Man is Agent {{ logs: 0..99 = 0 }}\n{kb}"), STREET);
    town.host(&hosted.iter().map(AgentId::new).collect::<Vec<_>>()).unwrap();
    (town, ["al", "bo"].map(AgentId::new))
}

fn only_order(town: &Simulation, agent: &AgentId) -> Order {
    let [order] = town.directions(agent).unwrap().orders.try_into().unwrap();
    order
}

const SAWING: &str = "
goal get_wood(me: Man) { wants me.logs >= 1 }
action saw(me: Man) {
  causes me.logs rises by 1
  takes 10 minutes
  if interrupted resume
}";

#[test]
fn a_timed_action_lasts_until_the_host_ends_it() {
    let ended = |after: u64, ending| {
        let (mut town, [al, _]) = street(SAWING, &["al"]);
        town.command("get_wood(al)").unwrap();
        let start = town.now().millis();
        run(&mut town, after);
        let order = only_order(&town, &al);
        assert_eq!(
            (&*order.action, order.awaits_host, number(&town, "al.logs")),
            ("saw", true, 0.0)
        );
        assert_eq!(order.due.unwrap().millis() - start, 600_000);
        town.end(&al, order.id, ending).unwrap();
        let chronicle = run(&mut town, 60);
        let kinds = [Action, Done, Failed, Interrupted, Continued];
        let of_al = |it: &&folkways::Happening| kinds.contains(&it.kind) && it.args[0] == "al";
        let stages = chronicle.iter().filter(of_al);
        stages.map(|it| (it.kind, (it.time.millis() - start) / 60_000)).collect::<Vec<_>>()
    };
    assert_eq!(ended(2, Ending::Done), [(Done, 2)]);
    assert_eq!(ended(30, Ending::Done), [(Done, 30)]);
    assert_eq!(ended(2, Ending::OnTime), [(Done, 10)]);
    assert_eq!(ended(30, Ending::OnTime), [(Done, 30)]);
    assert_eq!(ended(2, Ending::Failed), [(Failed, 2), (Action, 2)]);
    assert_eq!(ended(2, Ending::CutShort), [(Interrupted, 2), (Continued, 2)]);
    assert_eq!(ended(30, Ending::CutShort), [(Interrupted, 30), (Continued, 30)]);
}

#[test]
fn directions_come_only_when_they_change_and_a_higher_goal_replaces_an_order() {
    let kb =
        format!("{SAWING}\ngoal flee(me: Man, to: Place) {{ wants me at to\npriority urgent }}");
    let (mut town, _) = street(&kb, &["al"]);
    town.command("get_wood(al)").unwrap();
    let mut next = |command: Option<&str>| {
        command.into_iter().for_each(|line| town.command(line).unwrap());
        run(&mut town, 1);
        let orders = town.take_directions().into_iter().flat_map(|directions| directions.orders);
        orders
            .map(|order| (order.action, order.walk.and_then(|walk| walk.place)))
            .collect::<Vec<_>>()
    };
    assert_eq!(next(None), [("saw".to_owned(), None)]);
    assert_eq!(next(None), []);
    assert_eq!(next(Some("flee(al, mill)")), [("go".to_owned(), Some(PlaceId::new("mill")))]);
}

const CATCHING: &str = "
action seize(me: Man, other: Man) {
  follows other for up to 5 minutes
  causes other.holder becomes me
}
action jail(me: Man, other: Man, cell: Place) { causes other.holder becomes cell }";

#[test]
fn a_hosted_body_is_caught_wherever_it_stands_and_goes_where_it_is_carried() {
    for (start, refuge) in [([12.0, 6.0], [29.0, 19.0]), ([40.0, 0.0], [60.0, -20.0])] {
        let (mut town, [al, bo]) = street(CATCHING, &["al", "bo"]);
        town.place([(&al, start), (&bo, refuge)]).unwrap();
        town.unhost([&al]).unwrap();
        town.take_directions();
        town.command("seize(al, bo)").unwrap();
        assert_eq!(deeds(&run(&mut town, 1)), ["seize"]);
        assert!(distance(position(&town, "al"), refuge) <= 3.0);
        assert_eq!(town.take_directions()[0].carrier, Some(al.clone().into()));
        town.place([(&bo, middle(&town, "mill"))]).unwrap();
        assert!(holds(&town, "bo.holder is al"));

        town.command("jail(al, bo, jail)").unwrap();
        town.place([(&bo, refuge)]).unwrap();
        assert!(holds(&town, "bo at jail"), "the host has yet to hear of it");
        let told = town.take_directions().remove(0);
        assert_eq!((told.carrier, told.put_at), (None, Some(position(&town, "bo"))));
        town.place([(&bo, refuge)]).unwrap();
        assert!(!holds(&town, "bo at jail"));
    }
}

#[test]
fn a_hosted_chaser_is_told_whom_it_follows_and_loses_one_who_is_gone_from_sight() {
    for is_hidden in [false, true] {
        let (mut town, [al, bo]) = street(CATCHING, &["al", "bo"]);
        town.place([(&al, [40.0, 0.0]), (&bo, [60.0, 5.0])]).unwrap();
        town.command("seize(al, bo)").unwrap();
        let walk = only_order(&town, &al).walk.unwrap();
        assert_eq!(
            (walk.follows, walk.route.last()),
            (Some(bo.clone().into()), Some(&[60.0, 5.0]))
        );
        if is_hidden {
            town.place([(&bo, middle(&town, "jail"))]).unwrap();
        }
        let chronicle = Game::new(2.0).play_for(&mut town, 30);
        let expected = if is_hidden { Failed } else { Done };
        assert_eq!(all(&chronicle, expected, "seize").len(), 1, "{:?}", story(&chronicle));
    }
}

#[test]
fn two_walk_together_whichever_of_them_is_hosted() {
    let kb = "
goal outing(me: Man, other: Man, to: Place) { wants done escort(me, other, to) }
action escort(me: Man, other: Man, to: Place) {
  needs other at me
  with other uses legs
  together go(me, to)
}";
    for hosted in [&["al"][..], &["bo"], &["al", "bo"]] {
        let (mut town, _) = street(kb, hosted);
        town.command("outing(al, bo, mill)").unwrap();
        let chronicle = Game::new(1.3).play_for(&mut town, 150);
        assert_eq!(deeds(&chronicle), ["escort"], "{hosted:?}");
        assert!(holds(&town, "al at mill and bo at mill"), "{hosted:?}");
    }
}

const WATCHING: &str = "
action grin(me: Man) { memorable 50 }
goal hail(me: Man, other: Man) {
  when me sees other and other is not me and me.logs is 1
  wants done wave(me, other)
  again after 1 hour
}
action wave(me: Man, other: Man) { uses hands }";

#[test]
fn sight_from_the_host_decides_who_is_seen_witnessed_and_met() {
    let (mut town, [al, bo]) = street(WATCHING, &["al", "bo"]);
    town.set_sight([(&al, Some(&[][..]))]).unwrap();
    town.command("al.logs becomes 1").unwrap();
    town.command(Command::Deed("grin(bo)".into())).unwrap();
    assert_eq!(deeds(&run(&mut town, 1)), ["grin"]);
    assert!(holds(
        &town,
        "al at bo and bo sees al and not al sees bo and not al remembers grin(bo)"
    ));

    town.place([(&bo, middle(&town, "jail"))]).unwrap();
    town.set_sight([(&al, Some(std::slice::from_ref(&bo)))]).unwrap();
    town.command(Command::Deed("grin(bo)".into())).unwrap();
    assert_eq!(deeds(&run(&mut town, 1)), ["grin", "wave"]);
    assert!(holds(&town, "al remembers grin(bo) and (count other: Man where al sees other) is 2"));

    town.set_sight([(&al, None)]).unwrap();
    assert!(holds(&town, "not al sees bo"));
}

#[test]
fn one_who_is_placed_in_sight_is_noticed() {
    for hosted in [&["bo"][..], &["al", "bo"]] {
        let (mut town, [al, bo]) = street(WATCHING, &["al", "bo"]);
        town.place([(&al, [60.0, 0.0]), (&bo, [101.0, 0.0])]).unwrap();
        town.unhost([&al].into_iter().filter(|_| hosted.len() == 1)).unwrap();
        town.command("al.logs becomes 1").unwrap();
        assert_eq!(deeds(&run(&mut town, 1)), [""; 0]);
        town.place([(&bo, [99.5, 0.0])]).unwrap();
        assert_eq!(deeds(&run(&mut town, 1)), ["wave"]);
    }
}

#[test]
fn the_lengths_of_a_hosts_walks_decide_where_people_go() {
    let goals = ["seeks ale at bar\nwants me at bar", "wants me.logs >= 1"];
    for (goal, is_bridge_down) in goals.into_iter().flat_map(|goal| [(goal, false), (goal, true)]) {
        let kb = format!(
            "affordance ale
            kind Man is Agent {{ logs: 0..99 = 0 }}
            kind Bar is Place {{ affords ale }}
            goal carouse(me: Man) {{ {goal} }}
            action drink(me: Man, bar: Place) {{ needs bar affords ale and me at bar\ncauses me.logs rises by 1 }}"
        );
        // There are more near ones than any shortlist holds.
        let bars: String = (0..9)
            .map(|n| format!("  bar{n}: {{is: Bar, position: [{}, 40]}}\n", 20 + 14 * n))
            .collect();
        let scene = STREET
            .replace("things:", &format!("{bars}  far: {{is: Bar, position: [390, 40]}}\nthings:"));
        let mut town = town(&kb, &scene);
        let (inn, near) = (PlaceId::new("inn"), (0..9).map(|n| PlaceId::new(format!("bar{n}"))));
        let near: Vec<_> = near.filter(|_| is_bridge_down).collect();
        town.set_walk_lengths(near.iter().map(|bar| (bar, &inn, Some(5000.0)))).unwrap();
        town.command("carouse(al)").unwrap();
        run(&mut town, 10);
        assert!(holds(&town, "al.place affords ale"));
        assert_eq!(holds(&town, "al at far"), is_bridge_down, "{goal}");
    }
}

#[test]
fn a_loose_thing_lies_where_the_host_puts_it_and_can_be_fetched_from_there() {
    let kb =
        "kind Keg\naction lift(me: Man, keg: Keg) { needs me at keg\ncauses keg.holder becomes me }
        goal fetch(me: Man, keg: Keg) { wants keg.holder is me }";
    let (mut town, [al, _]) = street(kb, &["al"]);
    let keg: ThingId = town.change("creates Keg with holder = inn").unwrap().remove(0);
    town.place_things([(&keg, [70.0, -15.0]), (&al.clone().into(), [50.0, 0.0])]).unwrap();
    town.unhost([&al]).unwrap();
    town.command(format!("fetch(al, {keg})")).unwrap();
    assert_eq!(deeds(&run(&mut town, 2)), ["lift"]);
    assert!(distance(position(&town, "al"), [70.0, -15.0]) <= 3.0);
    assert!(town.place_things([(&keg, [0.0, 0.0])]).unwrap_err().message().contains("being held"));
}

#[test]
fn a_player_who_is_walked_into_a_place_is_judged_as_going_there() {
    let kb = "kind Shrine is Place\naction bow(me: Man) { uses hands }
        norm reverence(me: Man, shrine: Shrine) { before go(me, shrine)\nrequires bow(me) }";
    for has_bowed in [false, true] {
        let scene = STREET
            .replace("inn: {", "inn: {is: Shrine, ")
            .replace("al: {is: Man, at: inn", "al: {is: Man, at: mill");
        let (mut town, al) =
            (town(&format!("kind Man is Agent\n{kb}"), &scene), AgentId::new("al"));
        town.host([&al]).unwrap();
        town.command(Command::Play("al".into())).unwrap();
        town.place([(&al, [20.0, 0.0])]).unwrap();
        if has_bowed {
            town.command(Command::Deed("bow(al)".into())).unwrap();
        }
        town.place([(&al, middle(&town, "inn"))]).unwrap();
        let chronicle = run(&mut town, 1);
        assert_eq!(all(&chronicle, Offended, "reverence").len(), usize::from(!has_bowed));
        assert_eq!(all(&chronicle, Kept, "reverence").len(), usize::from(has_bowed));
        assert!(
            town.result().is_none() && town.retried(0).unwrap_err().message().contains("a game")
        );
    }
}

#[test]
fn in_the_example_game_kindness_earns_a_bed_and_word_of_a_theft_loses_it() {
    let project = folkways::Project::load(repository("examples/game/assets")).unwrap();
    let answer = |has_stolen: bool| {
        let (mut town, mut game, you) = (project.start(1), Game::new(1.3), AgentId::new("you"));
        town.host(&everyone(&town)).unwrap();
        town.command(Command::Play("you".into())).unwrap();
        let mut visit = |town: &mut Simulation, name: &str, command: Command, seconds| {
            game.listen(town);
            game.bodies.get_mut(&you).unwrap().position = position(town, name);
            town.place([(&you, position(town, name))]).unwrap();
            town.command(command).unwrap();
            game.play_for(town, seconds)
        };
        if has_stolen {
            visit(&mut town, "hedda", Command::Deed("steal(you, stall)".into()), 1);
        }
        for name in ["hedda", "osric", "wynn", "tam"] {
            visit(&mut town, name, Command::Deed(format!("lend_a_hand(you, {name})")), 300);
        }
        let memories = town.memories("wynn").unwrap();
        let theft = memories.iter().find(|memory| memory.name == "steal");
        assert_eq!(theft.map(|memory| memory.teller.is_some()), has_stolen.then_some(true));
        let talk = visit(&mut town, "wynn", Command::Choose("ask_for_a_bed(you, wynn)".into()), 20);
        (speech(&talk).contains(&"For you, gladly."), holds(&town, "you.bed is mill"))
    };
    assert_eq!([false, true].map(answer), [(true, true), (false, false)]);
}
