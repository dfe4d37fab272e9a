//! Bodies that a host moves: whole days, saves, replays, hand-overs and nonsense.

use std::time::Duration;

use folkways::HappeningKind::{Done, Failed};
use folkways::{AgentId, Diagnostic, Ending, OrderId, PlaceId, Project, Simulation, Step, ThingId};

use crate::game::*;
use crate::support::*;

const SECOND: Duration = Duration::from_secs(1);

fn hosted(scene: &str) -> (Project, Simulation) {
    let project = shipped(scene);
    let mut town = project.start(1);
    town.host(&everyone(&town)).unwrap();
    (project, town)
}

#[test]
fn with_slow_walking_and_a_door_that_jams_everyone_eats_and_a_save_at_noon_goes_on_the_same() {
    let (project, mut town) = hosted("bakery");
    let mut game = Game { sticky: Some(plot(&town, "bakery")), ..Game::new(0.7) };
    let (noon, end) = (project.moment("12:00").unwrap(), town.now() + project.duration());
    let morning = game.play(&mut town, 2 * SECOND, noon);
    let (bytes, mut twins_game) = (town.to_bytes().unwrap(), game.clone());
    let (mut twin, changes) = project.resume_from_bytes(&bytes).unwrap();
    assert_eq!(changes, Default::default());
    assert_eq!((twin.frame(), twin.hosted()), (town.frame(), town.hosted()));
    // The game has its own save of where its bodies are going.
    assert_eq!(twin.take_directions().len(), 12);

    let rest = game.play(&mut town, 2 * SECOND, end);
    assert_same(&twins_game.play(&mut twin, 2 * SECOND, end), &rest, "after the save");
    assert!(twin.to_bytes() == town.to_bytes());

    let day = [morning, rest].concat();
    assert!(game.jams >= 3 && all(&day, Failed, "go").len() >= game.jams as usize);
    for agent in everyone(&town) {
        let meals = ["dine", "wolf_down"].iter().flat_map(|meal| all(&day, Done, meal));
        assert!(meals.filter(|meal| meal.args[0] == *agent).count() >= 2, "{agent}");
        assert!(number(&town, &format!("{agent}.hunger")) < 100.0, "{agent}");
    }
    assert_eq!(town.take_diagnostics(), []);
}

#[test]
fn a_hosted_body_stays_where_it_is_put_and_is_in_the_place_that_lies_there() {
    let (_, mut town) = hosted("bakery");
    let (mina, start) = (AgentId::new("mina"), position(&town, "mina"));
    let chronicle = run(&mut town, 30);
    assert_eq!((position(&town, "mina"), all(&chronicle, Done, "go").len()), (start, 0));

    let why = town.why("mina", town.now()).unwrap().to_string();
    assert!(why.contains("The host has the body, and has yet to end this order"), "{why}");

    let [[west, south], _] = plot(&town, "bank");
    town.place([(&mina, [west + 1.0, south + 1.5])]).unwrap();
    assert!(holds(&town, "mina at bank"));
    assert!(distance(position(&town, "mina"), [west + 1.0, south + 1.5]) < 0.001);
    town.place([(&mina, [west - 0.1, south + 1.5])]).unwrap();
    assert!(holds(&town, "mina at bank"), "it only brushes the wall");
    town.place([(&mina, [west - 1.0, south + 1.5])]).unwrap();
    assert!(holds(&town, "mina.holder is outdoors"));
}

#[test]
fn nonsense_gets_a_clear_error_and_leaves_the_run_as_it_was() {
    let (project, mut town) = (shipped("bakery"), shipped("bakery").start(1));
    let [mina, otto, ines, nobody] = ["mina", "otto", "ines", "mnia"].map(AgentId::new);
    let [bank, green, moon] = ["bank", "green", "moon"].map(PlaceId::new);
    town.host([&mina, &otto]).unwrap();
    run(&mut town, 1);
    let walk_of = |town: &Simulation, agent| town.directions(agent).unwrap().orders[0].id;
    let (walk, over) = (walk_of(&town, &mina), walk_of(&town, &otto));
    town.end(&otto, over, Ending::Failed).unwrap();
    let (before, fine) = (town.to_bytes().unwrap(), (&otto, middle(&town, "bank")));

    type Call<'c> = &'c dyn Fn(&mut Simulation) -> Result<(), Diagnostic>;
    let calls: [(Call, &str); 19] = [
        (&|town| town.host([&ines, &nobody]), "no agent called `mnia`: did you mean `mina`?"),
        (&|town| town.unhost([&mina, &nobody]), "no agent called `mnia`"),
        (&|town| town.place([fine, (&nobody, [0.0, 0.0])]), "no agent called `mnia`"),
        (&|town| town.place([fine, (&ines, [0.0, 0.0])]), "`ines` is not hosted"),
        (
            &|town| town.place([fine, (&mina, [f32::NAN, 0.0])]),
            "`mina`, [NaN, 0.0], is not two finite",
        ),
        (&|town| town.place([fine, (&mina, [0.0, f32::INFINITY])]), "is not two finite"),
        (
            &|town| town.place([fine, (&mina, [-900.0, 0.0])]),
            "off the map: give metres east from -",
        ),
        (&|town| town.place([fine, (&mina, [f32::MAX, 0.0])]), "off the map"),
        (&|town| town.place([fine, fine]), "`otto` is placed twice"),
        (&|town| town.place_things([(&ThingId::new("bank"), [0.0, 0.0])]), "a part of the map"),
        (&|town| town.end(&otto, over, Ending::Failed), "it has ended already"),
        (&|town| town.end(&mina, OrderId(u64::MAX), Ending::Done), "`mina` has no order"),
        (&|town| town.end(&ines, walk, Ending::Done), "`ines` is not hosted"),
        (&|town| town.end(&mina, walk, Ending::Done), "is not done: it has not reached"),
        (&|town| town.end(&mina, walk, Ending::OnTime), "is a walk"),
        (&|town| town.set_sight([(&mina, Some(std::slice::from_ref(&nobody)))]), "no agent called"),
        (&|town| town.set_sight([(&mina, Some(&[][..])), (&mina, None)]), "two lists"),
        (
            &|town| town.set_walk_lengths([(&bank, &green, Some(9.0)), (&bank, &moon, None)]),
            "no place",
        ),
        (&|town| town.set_walk_lengths([(&bank, &green, Some(f32::NAN))]), "cannot be NaN metres"),
    ];
    for (call, expected) in calls {
        let error = call(&mut town).expect_err(expected);
        let told = format!("{}: {}", error.message(), error.hint());
        assert!(told.contains(expected), "{told}");
        assert!(town.to_bytes().unwrap() == before, "{told}");
    }
    let mut untouched = project.resume_from_bytes(&before).unwrap().0;
    assert_eq!(run(&mut town, 60), run(&mut untouched, 60));
}

#[test]
fn bodies_pass_to_a_host_and_back_with_no_jump() {
    let frame = Duration::from_millis(250);
    for scene in ["bakery", "burglary", "clinic"] {
        let (mut town, mut game) = (shipped(scene).start(1), Game::new(1.2));
        let (agents, mut on_the_move) = (everyone(&town), 0);
        town.skip_to(town.now() + 20 * SECOND);
        for round in 0..40 {
            let before = town.frame();
            match round % 2 {
                0 => town.host(&agents).unwrap(),
                _ => town.unhost(&agents).unwrap(),
            }
            game.bodies.clear();
            let mut last = town.frame();
            for (was, is) in before.figures.iter().zip(&last.figures) {
                assert!(distance(was.position, is.position) < 0.01, "{scene}: {was:?} {is:?}");
                on_the_move += usize::from(was.is_walking);
            }
            // The engine hurries to a spot, and some run.
            for _ in 0..8 + round * 7 % 45 {
                game.frame(&mut town, frame);
                let next = town.frame();
                for (was, is) in last.figures.iter().zip(&next.figures) {
                    assert!(distance(was.position, is.position) < 1.5, "{scene}: {was:?} {is:?}");
                }
                last = next;
            }
        }
        assert!(on_the_move >= 5, "{scene}: {on_the_move}");
    }
}

#[test]
fn a_hosts_inputs_replay_exactly() {
    let (_, mut town) = hosted("bakery");
    let mut game = Game { sticky: Some(plot(&town, "workshop")), ..Game::new(0.9) };
    game.play_for(&mut town, 1200);
    let [mina, otto] = ["mina", "otto"].map(AgentId::new);
    town.set_sight([(&mina, Some(std::slice::from_ref(&otto)))]).unwrap();
    town.set_walk_lengths([(&PlaceId::new("bank"), &PlaceId::new("bakery"), Some(900.0))]).unwrap();
    town.fast_forward(town.now() + 1800 * SECOND);
    town.unhost([&otto]).unwrap();
    game.bodies.remove(&otto);
    game.play_for(&mut town, 1200);

    let mut again = town.rewound(town.now());
    assert_eq!((again.frame(), again.counts()), (town.frame(), town.counts()));
    assert_eq!(
        unpacked(&again.to_bytes().unwrap())["town"],
        unpacked(&town.to_bytes().unwrap())["town"]
    );
    again.take_directions();
    assert!(game.clone().play_for(&mut again, 600) == game.play_for(&mut town, 600));
    assert!(town.why("mina", town.now()).unwrap().summary.contains("Mina"));
}

fn crowd(count: usize) -> (Simulation, Vec<AgentId>) {
    let scene = format!(
        "map: {{grid: [3, 3], block: 100m}}\ncrowds: {{ants: {{count: {count}, is: Ant}}}}"
    );
    let mut town = town("kind Ant is Agent", &scene);
    let ants = everyone(&town);
    town.host(&ants).unwrap();
    (town, ants)
}

#[test]
fn the_log_of_positions_is_bounded() {
    let (mut town, ants) = crowd(1000);
    let start = town.began();
    for frame in 0..2100 {
        let at = [(frame % 2 * 5) as f32, 0.0];
        town.place(ants.iter().map(|ant| (ant, at))).unwrap();
        town.step(Step::until(town.now() + SECOND)).unwrap();
    }
    let forgotten = (town.began().millis() - start.millis()) / 1000;
    assert!((900..=1100).contains(&forgotten), "{forgotten}");
    assert_eq!(town.rewound(town.now()).frame(), town.frame());
}

#[test]
fn rules_know_where_each_of_a_crowd_is_to_a_metre_and_exactly_once_it_stands() {
    let (mut town, ants) = crowd(200);
    let lag = |town: &Simulation, east: f32| {
        let rows = town.select("ant: Ant", &["distance(ant, ants_1)"]).unwrap();
        let lag = |row: &folkways::Row| match row.values[0] {
            folkways::Answer::Number(metres) => (metres as f32 - east).abs(),
            _ => f32::INFINITY,
        };
        rows[1..].iter().map(lag).fold(0.0, f32::max)
    };
    town.place(ants.iter().map(|ant| (ant, [0.0, 0.0]))).unwrap();
    let walkers = || ants.iter().filter(|&ant| *ant != "ants_1");
    for frame in 1..=200 {
        let east = frame as f32 * 0.04;
        town.place(walkers().map(|ant| (ant, [east, 0.0]))).unwrap();
        assert!(lag(&town, east) <= 1.0, "{frame}");
    }
    assert!(lag(&town, 8.0) > 0.1 && distance(position(&town, "ants_77"), [8.0, 0.0]) < 0.001);
    (0..13).for_each(|_| town.place(walkers().map(|ant| (ant, [8.0, 0.0]))).unwrap());
    assert!(lag(&town, 8.0) < 0.001);
}

#[test]
fn a_night_is_skipped_with_the_engine_moving_everyone() {
    let (project, mut town) = hosted("bakery");
    let mut game = Game::new(1.0);
    game.play_for(&mut town, 60);
    town.fast_forward(project.moment("tuesday 03:00").unwrap());
    let directions = town.take_directions();
    assert_eq!((directions.len(), town.hosted().len()), (12, 12));
    for directions in directions {
        let agent = directions.agent;
        assert!(holds(&town, &format!("{agent} at {agent}.home")), "{agent}");
        assert_eq!(directions.put_at, Some(position(&town, &agent)));
        assert!(directions.orders.iter().any(|order| order.action == "sleep" && order.awaits_host));
    }
}

#[test]
fn an_edit_keeps_bodies_hosted_and_says_which_ids_it_has_changed() {
    let files = |things: &str| {
        let scene = format!("use: a\nplaces: {{inn: , mill: }}\nthings: {{{things}}}");
        let files = [("a.kb", "kind Man is Agent".to_owned()), ("scene.yaml", scene)];
        Project::load_from_memory("scene.yaml", files).unwrap()
    };
    let mut town = files("al: {is: Man, at: inn}, bo: {is: Man, at: inn}").start(1);
    let made = AgentId::new(&town.change("creates Man with holder = inn").unwrap()[0]);
    let agents = [AgentId::new("al"), AgentId::new("bo"), made.clone()];
    town.host(&agents).unwrap();
    let at = middle(&town, "mill");
    town.place(agents.iter().map(|agent| (agent, at))).unwrap();
    town.take_directions();

    let changes = town.reload(&files("al: {is: Man, at: inn}"));
    assert_eq!(changes.renamed, [(made.into(), ThingId::new("Man#2"))]);
    let told = town.take_directions();
    let told: Vec<_> = told.iter().map(|it| (&*it.agent, it.is_gone, it.put_at)).collect();
    let expected = [
        ("Man#2", false, Some(at)),
        ("Man#3", true, None),
        ("al", false, Some(at)),
        ("bo", true, None),
    ];
    assert_eq!(told, expected);
}

#[test]
fn the_command_line_moves_the_bodies_of_a_games_save() {
    let (folder, (_, town)) = (folder(&[]), hosted("bakery"));
    std::fs::write(folder.path().join("game.save"), town.to_bytes().unwrap()).unwrap();
    let (code, told, _) = folkways(folder.path(), "run --resume game.save --for 3h");
    assert!(code == 0 && told.contains("buys"), "{told}");
}

/// Set `FOLKWAYS_HOSTS` for more.
#[test]
fn whatever_a_host_does_the_run_stays_sound_and_saves_exactly() {
    let rounds =
        std::env::var("FOLKWAYS_HOSTS").map_or(SHIPPED.len(), |rounds| rounds.parse().unwrap());
    for (seed, scene) in SHIPPED.into_iter().cycle().take(rounds).enumerate() {
        let project = if scene == "town" { shipped("city") } else { shipped(scene) };
        let mut town = project.start(seed as u64);
        let mut roll = dice(seed as u64);
        town.skip_to(town.now() + project.duration() / 20 * roll(10) as u32);
        (0..150).for_each(|_| _ = meddle(&mut town, &mut roll));
        let mut twin = project.resume_from_bytes(&town.to_bytes().unwrap()).unwrap().0;
        let mut rewound = town.rewound(town.now());
        let [sequel, resumed, replayed] = [&mut town, &mut twin, &mut rewound].map(|town| {
            let mut roll = dice(seed as u64 + 1);
            town.step(Step::until(town.now())).unwrap();
            town.take_directions();
            let sequel: Vec<_> = (0..60).flat_map(|_| meddle(town, &mut roll)).collect();
            town.unhost(&town.hosted()).unwrap();
            [sequel, run(town, 20)].concat()
        });
        assert_same(&resumed, &sequel, &format!("{scene} {seed}, resumed"));
        assert_same(&replayed, &sequel, &format!("{scene} {seed}, rewound"));
        assert!(!town.is_halted(), "{scene} {seed}: {:?}", town.take_diagnostics());
    }
}

/// One thing that a careless host might do, and a short step.
fn meddle(
    town: &mut Simulation,
    roll: &mut impl FnMut(usize) -> usize,
) -> Vec<folkways::Happening> {
    let (agents, plots) = (everyone(town), town.map().plots);
    let (agent, other) = (&agents[roll(agents.len().min(6))], &agents[roll(agents.len())]);
    let plot = &plots[roll(plots.len())];
    let orders = town.directions(agent).map(|directions| directions.orders).unwrap_or_default();
    let ends = orders.iter().filter_map(|order| order.walk.as_ref()?.route.last());
    let endings = [Ending::Done, Ending::Done, Ending::Failed, Ending::CutShort, Ending::OnTime];
    // Many of these are refused, and that must do no harm either.
    _ = match roll(12) {
        0..3 => town.host([agent]),
        3 => town.unhost([agent]),
        4 => town.place([(agent, plot.min.map(|edge| edge + roll(12) as f32 - 4.0))]),
        5 | 6 => town.place(ends.map(|&end| (agent, end))),
        7 => town.set_sight([(agent, Some(std::slice::from_ref(other)).filter(|_| roll(3) > 0))]),
        8 => {
            let [from, to] = [plot, &plots[0]].map(|plot| PlaceId::new(&plot.id));
            town.set_walk_lengths([(&from, &to, Some(roll(900) as f32))])
        }
        _ => orders.iter().try_for_each(|order| town.end(agent, order.id, endings[roll(5)])),
    };
    assert_eq!(town.broken_invariants(), [""; 0]);
    let happenings = run_for(town, SECOND * [0, 1, 5, 40][roll(4)]);
    town.take_directions();
    happenings
}
