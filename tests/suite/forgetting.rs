//! What agents store, what they forget when memory is full, and what they pass on first.

use folkways::HappeningKind::*;
use folkways::Simulation;

use crate::support::*;

fn facts(town: &Simulation, agent: &str) -> Vec<String> {
    town.beliefs(agent).unwrap().into_iter().map(|belief| belief.fact).collect()
}

fn believes(town: &Simulation, agent: &str, fact: &str) -> bool {
    holds(town, &format!("{agent} believes {fact}"))
}

const LAMPS: &str = "
kind Lamplighter is Agent
kind Corner is Place { lit: yes or no = no }
action light(me: Lamplighter, corner: Corner) {
  needs me at corner
  causes corner.lit becomes yes
  takes 1 minute
}
goal round(me: Lamplighter, corner: Corner) {
  when not corner.lit
  wants corner.lit
}";

#[test]
fn nobody_forgets_their_own_deeds_while_a_goal_rests_on_them() {
    let scene =
        "places: {corner: {is: Corner, count: 70}}\nthings: {lee: {is: Lamplighter, memory: 2}}";
    let (chronicle, town) = play(LAMPS, scene, 24 * 60);
    assert!(holds(&town, "every corner: Corner has corner.lit"));
    assert_eq!(all(&chronicle, Action, "go").len(), 70);
    assert_eq!(facts(&town, "lee").len(), 70);
}

#[test]
fn a_deed_may_be_a_relation_a_thing_made_or_a_conclusion() {
    for (secrecy, clause, is_done) in [
        ("", "causes seen_to(door)", "seen_to(door)"),
        ("secret", "tells me that seen_to(door)", "seen_to(door)"),
        ("", "creates Leaflet with holder = door", "(some leaflet: Leaflet where leaflet at door)"),
    ] {
        let kb = format!(
            "kind Porch is Place\nkind Leaflet\nrelation seen_to(door: Porch) {secrecy}
             action call(me: Agent, door: Porch) {{\n needs me at door\n {clause}\n takes 1 minute\n}}
             goal canvass(me: Agent, door: Porch) {{\n when not {is_done}\n wants done call(me, door)\n}}"
        );
        let scene = "places: {door: {is: Porch, count: 9}}\nthings: {ann: {is: Agent, memory: 2}}";
        assert_eq!(deeds(&play(&kb, scene, 6 * 60).0), ["call"; 9], "{clause}");
    }
}

#[test]
fn nobody_goes_twice_to_work_that_they_have_found_done() {
    let scene = "places: {corner: {is: Corner, count: 16}}\nthings: {crew: {is: Lamplighter, count: 2, memory: 2}}";
    let (chronicle, town) = play(LAMPS, scene, 12 * 60);
    assert!(holds(&town, "every corner: Corner has corner.lit"));
    let mut settled: Vec<_> =
        all(&chronicle, Achieved, "round").iter().map(|goal| &goal.args).collect();
    let count = settled.len();
    settled.sort();
    settled.dedup();
    assert!(count > 16 && settled.len() == count, "{count}, {}", settled.len());
}

#[test]
fn nobody_goes_back_for_a_goal_that_they_have_seen_settled() {
    let kb = LAMPS.replace("kind Corner is Place", "kind Corner");
    let scene = "places: {hall: , yard: }
things: {crew: {is: Lamplighter, at: hall, count: 2, memory: 1}, corner: {is: Corner, at: hall, count: 12}}
timeline: {'06:30': crew_1.holder becomes yard}";
    let (chronicle, _) = play(&kb, scene, 120);
    assert_eq!(deeds(&chronicle), ["light"; 12]);
    assert!(all(&chronicle, Action, "go").is_empty());
}

#[test]
fn own_work_is_still_kept_after_a_save() {
    let scene = "use: rules\nplaces: {corner: {is: Corner, count: 12}}\nthings: {lee: {is: Lamplighter, memory: 2}}";
    let files = folder(&[("rules.kb", LAMPS), ("scene.yaml", scene)]);
    let mut town = folkways::Project::load(files.path().join("scene.yaml")).unwrap().start(1);
    while number(&town, "count corner: Corner where corner.lit") < 6.0 {
        run(&mut town, 1);
    }
    town.save(files.path().join("save")).unwrap();
    let (mut resumed, _) = Simulation::resume(files.path().join("save")).unwrap();
    assert_same(&run(&mut resumed, 600), &run(&mut town, 600), "resumed");
    assert_eq!(facts(&resumed, "lee").len(), 12);
}

#[test]
fn things_that_an_agent_has_cleared_away_stay_cleared_away() {
    let kb = "
        kind Weed { tall: yes or no = yes }
        action pull(me: Agent, weed: Weed) {\n needs me at weed\n removes weed\n takes 1 minute\n}
        goal tidy(me: Agent, weed: Weed) {\n when weed.tall\n wants done pull(me, weed)\n}";
    let scene = "places: {bed: }\nthings: {ann: {is: Agent, at: bed, memory: 2}, weed: {is: Weed, at: bed, count: 9}}";
    let (chronicle, town) = play(kb, scene, 120);
    assert_eq!(deeds(&chronicle), ["pull"; 9]);
    assert_eq!(log(&chronicle, &[Stuck, Failed]), [""; 0]);
    assert!(town.queue("ann").unwrap().is_empty());
}

#[test]
fn deeds_that_no_goal_rests_on_are_limited_like_anything_else() {
    let kb = "kind Pot { dents: 0.. = 0 }\naction drum(me: Agent) { causes pot.dents rises by 1 for every pot: Pot }
        action boast(me: Agent, other: Agent, pot: Pot) { tells other about pot.dents }";
    let scene = "things: {ann: {is: Agent, memory: 5}, pot: {is: Pot, count: 20}}\ntimeline: {start: drum(ann)}";
    let kept = |seed| {
        let mut town =
            load(&[("rules.kb", kb), ("scene.yaml", &format!("use: rules\n{scene}"))]).start(seed);
        run(&mut town, 1);
        facts(&town, "ann")
    };
    assert_eq!(kept(1).len(), 5);
    assert_ne!(kept(1), kept(2), "among equals, the dice decide");
}

const INN: &str = "
kind Guest { mood: 0..100 = 50 }
relation poisoner(who: Guest) secret, news
relation sneezed(who: Guest) secret, news
mishap whisper(who: Guest, hearer: Agent) { tells hearer that poisoner(who) }
mishap mutter(who: Guest, hearer: Agent) { tells hearer that sneezed(who) }
action chat(me: Agent, other: Agent) {\n with other\n tells other news\n}
goal gossip(me: Agent, other: Agent) { wants done chat(me, other) }
action nod(me: Agent) {}
";

fn inn(memory: u32, timeline: &str) -> String {
    format!(
        "places: {{inn: , yard: }}\nthings:\n  ann: {{is: Agent, at: inn, memory: {memory}}}\n  bob: {{is: Agent, at: inn}}\n  \
         guest: {{is: Guest, at: inn, count: 30}}\ntimeline: {{{timeline}}}"
    )
}

fn for_guests(line: &str, numbers: std::ops::RangeInclusive<u32>) -> String {
    format!(
        "{:?}",
        numbers.map(|number| line.replace('#', &format!("guest_{number}"))).collect::<Vec<_>>()
    )
}

#[test]
fn a_secret_outlasts_a_flood_of_sightings_or_of_other_gossip() {
    let kb = format!(
        "{INN}goal calm(me: Agent, who: Guest) {{\n when who.mood > 95\n wants done nod(me)\n}}"
    );
    for flood in ["#.mood becomes 5", "mutter(#, ann)"] {
        let timeline = format!(
            "start: 'whisper(guest_1, ann)', '06:05': {}, '06:06': nod(ann)",
            for_guests(flood, 1..=30)
        );
        let (_, town) = play(&kb, &inn(8, &timeline), 10);
        assert_eq!(facts(&town, "ann").len(), 8);
        assert!(believes(&town, "ann", "poisoner(guest_1)"), "{flood}");
    }
}

#[test]
fn a_slight_difference_is_forgotten_before_an_older_great_one() {
    let kb = format!(
        "{INN}goal calm(me: Agent, who: Guest) {{\n when who.mood > 95\n wants done nod(me)\n}}"
    );
    let timeline = format!(
        "start: guest_1.mood becomes 0, '06:05': {}",
        for_guests("#.mood becomes 51", 2..=9)
    );
    let (_, town) = play(&kb, &inn(3, &timeline), 10);
    assert!(
        facts(&town, "ann").contains(&"guest_1.mood is 0".to_owned()),
        "{:?}",
        facts(&town, "ann")
    );
}

#[test]
fn why_not_says_what_was_forgotten_for_want_of_room() {
    let kb = format!(
        "{INN}goal accuse(me: Agent, who: Guest) {{\n when time > 07:00 and poisoner(who) and who.mood > 60\n wants done nod(me)\n}}"
    );
    let timeline = format!(
        "start: 'whisper(guest_1, ann)', '06:05': {}, '06:30': guest_1.mood becomes 70",
        for_guests("whisper(#, ann)", 2..=3)
    );
    let (chronicle, town) = play(&kb, &inn(2, &timeline), 61);
    assert_eq!(deeds(&chronicle), [""; 0]);
    let answer = town.why_not("ann", "accuse", town.now()).unwrap();
    let is_said =
        |line: &&str| line.contains("Ann forgets that") && line.contains("for want of room");
    assert!(bounds(&answer).iter().any(is_said), "{answer}");
}

#[test]
fn why_says_that_a_goal_has_arisen_because_its_agent_has_forgotten() {
    let kb = LAMPS
        .replace("when not corner.lit", "when not corner.lit and time > corner.dusk")
        .replace("= no }", "= no\n dusk: time = 07:00 }");
    let scene = "places: {corner: {is: Corner, count: 2}}
things: {lee: {is: Lamplighter, memory: 1, at: corner_1}}
timeline: {start: [corner_1.lit becomes yes, corner_2.lit becomes yes], '06:10': lee.holder becomes corner_2}";
    let mut town = town(&kb, scene);
    let end = town.now() + std::time::Duration::from_secs(7200);
    let sets_off = town.run_until(end).find(|happening| happening.name == "go").unwrap();
    assert_eq!(sets_off.args, ["lee", "corner_1"]);
    let answer = town.why("lee", sets_off.time + std::time::Duration::from_secs(1)).unwrap();
    let forgets = "Lee forgets that Corner 1 is lit, for want of room: Lee has a memory of 1.";
    assert_eq!(bounds(&answer), [forgets], "{answer}");
}

#[test]
fn reading_what_is_as_expected_stores_nothing_and_a_hook_changes_no_belief() {
    let kb = format!(
        "{INN}action describe(me: Agent, other: Agent, who: Guest) {{ tells other about who.mood }}
         goal calm(me: Agent, who: Guest) {{\n when who.mood > 95\n wants done nod(me)\n}}"
    );
    let scene = inn(
        2,
        "start: 'whisper(guest_1, ann)', '06:05': ['mutter(guest_2, ann)', bob.holder becomes yard], '06:06': bob.holder becomes inn",
    );
    for script in [
        "",
        "fn learns(me, news) {}",
        "fn meets(me, other) {}",
        "fn learns(me, news) { me.belief(news.things[0], \"mood\").age; }",
    ] {
        let scene = format!("use: rules\nscripts: [hooks.rhai]\n{scene}");
        let mut town =
            load(&[("rules.kb", &kb), ("hooks.rhai", script), ("scene.yaml", &scene)]).start(1);
        run(&mut town, 10);
        assert_eq!(town.take_diagnostics(), []);
        assert_eq!(facts(&town, "ann"), ["poisoner(guest_1)", "sneezed(guest_2)"], "{script}");
        assert_eq!(facts(&town, "bob"), [""; 0], "{script}");
    }
}

#[test]
fn older_gossip_does_not_beat_having_seen_that_all_is_as_expected() {
    let kb = "
        kind Tap { drips: yes or no = no }
        action mention(me: Agent, other: Agent, tap: Tap) {\n with other\n asked from afar\n tells other about tap.drips\n}
        goal warn(me: Agent, other: Agent, tap: Tap) { wants done mention(me, other, tap) }
        action sigh(me: Agent) {}
        goal mind(me: Agent, tap: Tap) {\n when tap.drips\n wants done sigh(me)\n again after 1 minute\n}";
    let scene = "places: {bath: , hall: , loft: }
things: {ann: {is: Agent, at: bath}, bob: {is: Agent, at: hall}, tap: {is: Tap, at: bath}}
timeline:
  '06:01': tap.drips becomes yes
  '06:02': ann.holder becomes loft
  '06:03': tap.drips becomes no
  '06:04': bob.holder becomes bath
  '06:05': bob.holder becomes hall
  '06:06': warn(ann, bob, tap)";
    let (chronicle, town) = play(kb, scene, 10);
    assert_eq!(all(&chronicle, Told, "drips").len(), 1);
    assert!(believes(&town, "ann", "tap.drips") && !believes(&town, "bob", "tap.drips"));
}

#[test]
fn the_news_that_matters_most_is_told_first_and_the_rest_next_time() {
    let kb = format!(
        "{INN}goal shun(me: Agent, who: Guest) {{\n when sneezed(who) and who.mood > 60\n wants done nod(me)\n}}"
    );
    let timeline = format!(
        "start: 'whisper(guest_1, ann)', '06:01': {}, '06:10': 'gossip(ann, bob)', '06:20': 'gossip(ann, bob)'",
        for_guests("mutter(#, ann)", 2..=5)
    );
    let (_, mut town) = play(INN, &inn(48, &timeline), 15);
    assert_eq!(facts(&town, "bob").len(), 3);
    assert!(believes(&town, "bob", "poisoner(guest_1)"));
    run(&mut town, 10);
    assert_eq!(facts(&town, "bob").len(), 5);

    let (_, town) = play(&kb, &inn(48, &timeline), 15);
    let answer = town.why_not("bob", "shun", town.now()).unwrap();
    assert!(bounds(&answer).iter().any(|line| line.contains("next time")), "{answer}");
}

#[test]
fn an_agent_knows_all_that_it_has_made_and_that_it_has_unmade_it() {
    let kb = "
        kind Order {\n cook: Agent\n bulk: 1..9 = 1\n}
        action take_orders(me: Agent) { creates 12 Order with cook = me, bulk = 3 }
        action serve(me: Agent, order: Order) {\n removes order\n takes 1 minute\n}
        goal cook(me: Agent, order: Order) {\n when order.cook is me and order.bulk > 2\n wants done serve(me, order)\n}";
    let scene = "things: {ann: {is: Agent, memory: 2}}\ntimeline: {start: take_orders(ann)}";
    let (chronicle, town) = play(kb, scene, 60);
    assert_eq!(all(&chronicle, Done, "serve").len(), 12);
    assert_eq!(log(&chronicle, &[Stuck, Failed]), [""; 0]);
    assert_eq!(facts(&town, "ann"), [""; 0]);
}

#[test]
fn whoever_has_counted_many_things_remembers_how_many_there_were() {
    let kb = "
        kind Cask { bad: yes or no = no }
        kind Cellar is Place
        action fret(me: Agent) {}
        goal worry(me: Agent, cellar: Cellar) {\n when (count cask: Cask where cask at cellar) < 19\n wants done fret(me)\n again after 1 day\n}";
    for left in [6, 17] {
        let removals: Vec<String> =
            (left + 1..=20).map(|number| format!("cask_{number}.holder becomes shed")).collect();
        let scene = format!(
            "places: {{cellar: Cellar, hall: , shed: }}\nthings: {{ann: {{is: Agent, at: cellar}}, cask: {{is: Cask, at: cellar, count: 20}}}}\n\
             timeline: {{start: {removals:?}, '06:05': ann.holder becomes hall}}"
        );
        let (_, town) = play(kb, &scene, 10);
        assert!(believes(
            &town,
            "ann",
            &format!("(count cask: Cask where cask at cellar) is {left}")
        ));
    }
}

const JUDGING: &str = "
kind Man is Agent {\n standing: 0..100 = 50\n secret standing\n}
action meet(me: Man, other: Man) { tells me that other.standing is 25 }
action judge(me: Man, other: Man) {
  tells me that other.standing is other.standing - 10
  says en \"{me} gives {other} {other.standing}.\"
}";
const MEN: &str = "places: {inn: }\nthings: {ann: {is: Man, at: inn}, bob: {is: Man, at: inn}}";

#[test]
fn a_telling_with_no_value_is_reported_and_its_action_is_not_taken() {
    let mut town = town(JUDGING, &format!("{MEN}\ntimeline: {{start: 'judge(bob, ann)'}}"));
    let chronicle = run(&mut town, 1);
    assert_eq!(log(&chronicle, &[Action, Told]), [""; 0]);
    assert_eq!(facts(&town, "bob"), [""; 0]);
    let reports = town.take_diagnostics();
    assert!(reports.len() == 1 && reports[0].to_string().contains("what it tells is nothing"));
}

#[test]
fn what_is_told_keeps_to_its_range_and_the_words_give_what_was_concluded() {
    let timeline = "start: 'meet(bob, ann)', '06:01': 'judge(bob, ann)', '06:02': 'judge(bob, ann)', '06:03': 'judge(bob, ann)'";
    let (chronicle, town) = play(JUDGING, &format!("{MEN}\ntimeline: {{{timeline}}}"), 5);
    assert_eq!(
        story(&chronicle)[1..],
        ["Bob gives Ann 15.", "Bob gives Ann 5.", "Bob gives Ann 0."]
    );
    assert_eq!(facts(&town, "bob"), ["ann.standing is 0"]);
}

#[test]
fn what_made_a_step_fall_through_is_kept_so_that_every_place_is_tried() {
    let kb = "kind Well is Place { water: 0.. = 1 }
        kind Herder is Agent { is_thirsty: yes or no = yes }
        action drink(me: Herder, well: Well) { needs me at well and well.water > 0\n causes me.is_thirsty becomes no }
        goal slake(me: Herder) { when me.is_thirsty\n wants not me.is_thirsty }
        mishap drought() { causes well.water becomes 0 for every well: Well }";
    let scene = "places: {well: {is: Well, count: 20}}\nthings: {herder: {is: Herder, memory: 5}}
timeline: {start: drought()}";
    let (chronicle, _) = play(kb, scene, 24 * 60);
    let mut visited: Vec<_> =
        all(&chronicle, Action, "go").iter().map(|walk| &walk.args[1]).collect();
    assert_eq!(visited.len(), 20);
    visited.sort();
    visited.dedup();
    assert_eq!(visited.len(), 20);
}

#[test]
fn of_two_small_surprises_the_greater_is_kept() {
    let kb = "kind Tank { level: 0..1000 = 0\n news level }
        mishap leak(tank: Tank) { causes tank.level becomes 200 }
        mishap drip(tank: Tank) { causes tank.level becomes 10 }";
    let scene = "places: {shed: }\nthings: {ann: {is: Agent, at: shed, memory: 1}, tank: {is: Tank, count: 2, at: shed}}
timeline: {'06:01': leak(tank_1), '06:02': drip(tank_2)}";
    assert_eq!(facts(&play(kb, scene, 5).1, "ann"), ["tank_1.level is 200"]);
}
