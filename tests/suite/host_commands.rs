//! What a host can make happen, and what it can ask.

use std::time::Duration;

use folkways::HappeningKind::*;
use folkways::{AgentId, Answer, Command, DeedSource, Filter, Project, Simulation, Step, Stop};

use crate::support::*;

const KB: &str = "
kind Soul is Agent { coins: 0..99 = 5 }
kind Ring
relation wanted(who: Soul) secret, news
relation liking(a: Soul, b: Soul): -100..100 = 0
action steal(me: Soul, ring: Ring) {
  needs me at ring and ring.holder is a Place
  otherwise en \"there is no ring here\"
  causes ring.holder becomes me
  takes 5 minutes
  memorable 80
}
action fleece(me: Soul, other: Soul) {
  needs me at other
  with other
  causes other.coins falls by 1
  memorable 40
}
action ask_about(me: Soul, other: Soul, subject: Soul) {
  needs me at other and subject is not other
  with other
  asks other about wanted(subject)
}
norm honesty(me: Soul) {
  forbids steal(me, _)
  causes liking(witness, me) falls by 30
}
goal shun(me: Soul, other: Soul) {
  when wanted(other) and other is not me
  wants done scowl(me, other)
  again after 1 day
}
action scowl(me: Soul, other: Soul) { takes 1 second }
";

fn souls(more: &str) -> Simulation {
    town(KB, &format!("{FOUR_SOULS}  ring: {{is: Ring, at: hall}}\n{more}"))
}

fn deed(line: &str) -> Command {
    Command::Deed(line.to_owned())
}

#[test]
fn a_deed_takes_no_time_and_is_witnessed_judged_and_remembered() {
    let mut town = souls("");
    town.command(deed("steal(ann, ring)")).unwrap();
    assert!(holds(
        &town,
        "ring.holder is ann and liking(bob, ann) is -30 and liking(di, ann) is 0"
    ));
    let [memory] = town.memories("bob").unwrap().try_into().unwrap();
    assert_eq!(
        (&*memory.name, memory.source, memory.time),
        ("steal", DeedSource::Seen, town.now())
    );
    assert!(memory.args == ["ann", "ring"] && memory.place.unwrap() == "hall" && memory.is_true);
    assert_eq!(town.memories("di").unwrap(), []);
    assert_eq!(all(&run(&mut town, 1), Offended, "honesty").len(), 2);

    town.command(deed("fleece(ann, bob)")).unwrap();
    assert!(holds(&town, "bob.coins is 4 and bob remembers fleece(ann, bob)"));
    assert_eq!((town.broken_invariants(), town.queue("ann").unwrap()), (vec![], vec![]));
    assert_eq!(town.rewound(town.now()).memories("bob"), town.memories("bob"));
}

#[test]
fn a_deed_or_a_belief_that_cannot_be_says_why_and_changes_nothing() {
    let mut town = souls("");
    let before = town.to_bytes().unwrap();
    for (command, expected) in [
        (deed("steal(di, ring)"), "there is no ring here"),
        (deed("stael(ann, ring)"), "there is no action called `stael`"),
        (deed("go(di, hall)"), "it ends at `hall`"),
        (deed("ann.coins becomes 1"), "is not a deed"),
        (deed("steal(ann, Ring#7)"), "there is no thing called `Ring#7`"),
        ("ann believes ring at yard".into(), "can see for itself that this is not so"),
        ("ann believes wanted(bob) and wanted(cy)".into(), "this is not one fact"),
        ("ann remembers steal(_, ring)".into(), "too vague"),
        ("ann remembers scowl(bob, cy)".into(), "memorable"),
        ("creates Soul with at = hall".into(), "is its `holder`"),
        ("ring believes wanted(bob)".into(), "must be an `Agent`"),
        (Command::Release, "nobody is being played"),
    ] {
        let error = town.command(command).expect_err(expected).to_string();
        assert!(error.contains(expected), "{error}");
        assert!(town.to_bytes().unwrap() == before, "{error}");
    }
}

#[test]
fn a_planted_belief_is_acted_on_and_can_be_read_as_data() {
    let mut town = souls("timeline:\n  start: cy believes wanted(bob)");
    run(&mut town, 1);
    town.command("di believes ring.holder is bob").unwrap();
    town.command("di believes wanted(ann)").unwrap();
    town.command("di remembers steal(bob, ring)").unwrap();
    assert!(holds(&town, "cy believes wanted(bob)") && holds(&town, "not wanted(ann)"));
    assert_eq!(log(&run(&mut town, 1), &[Done]).len(), 1);
    let beliefs = town.beliefs("di").unwrap();
    let beliefs = beliefs.iter().map(|it| (&*it.name, it.args.len(), it.value.clone(), it.is_true));
    let expected = [
        ("holder", 1, Answer::Name("bob".into()), false),
        ("wanted", 1, Answer::Truth(true), false),
        ("steal", 2, Answer::Truth(true), false),
    ];
    assert_eq!(beliefs.collect::<Vec<_>>(), expected);
    town.command("di believes not steal(bob, ring)").unwrap();
    town.command("di believes not wanted(ann)").unwrap();
    assert!(holds(&town, "not di remembers steal(bob, ring) and not di believes wanted(ann)"));
}

#[test]
fn the_id_of_what_is_made_works_in_every_call_until_it_is_removed() {
    let mut town = souls("");
    let mut earlier = Vec::new();
    for _ in 0..3 {
        let id = town.change("creates Soul with holder = hall, coins = 9").unwrap().remove(0);
        let agent = AgentId::new(&id);
        assert!(
            town.frame().figures.iter().any(|figure| *id == *figure.id) && !earlier.contains(&id)
        );
        assert_eq!(number(&town, &format!("{id}.coins # a comment")), 9.0);
        town.command(deed(&format!("fleece({id}, bob)"))).unwrap();
        town.command(format!("{id} believes wanted(ann)")).unwrap();
        town.host([&agent]).unwrap();
        town.subscribe([Filter::any().involving(id.clone())]).unwrap();
        run(&mut town, 1);
        assert_eq!(town.queue(&id).unwrap()[0].name, "shun");
        assert!(town.why(&id, town.now()).is_ok() && town.ties(Some(&id)).is_ok());
        assert!(!town.beliefs(&id).unwrap().is_empty() && !town.memories(&id).unwrap().is_empty());
        town = Simulation::from_bytes(&town.to_bytes().unwrap()).unwrap().0;
        assert_eq!(town.take_directions()[0].agent, agent);

        town.command(format!("removes {id}")).unwrap();
        town.place([(&agent, [0.0; 2])]).expect("the host has yet to hear that it is gone");
        assert!(town.take_directions()[0].is_gone);
        assert!(town.place([(&agent, [0.0; 2])]).unwrap_err().hint().contains("removed"));
        assert!(town.queue(&id).unwrap_err().hint().contains("removed"));
        assert!(town.ask(&format!("{id}.coins")).unwrap_err().hint().contains("removed"));
        earlier.push(id);
    }
    assert!(town.ask("Soul#1").is_err(), "that row has a name");
    assert_eq!(findings("kind Soul is Agent#1 of many", "things: {ann: Soul}"), [""; 0]);
}

#[test]
fn an_agent_that_is_made_starts_at_home_unless_it_is_put_elsewhere() {
    let mut town = souls("");
    for (settings, place) in [("home = yard", "yard"), ("home = yard, holder = hall", "hall")] {
        let id = town.change(&format!("creates Soul with {settings}")).unwrap().remove(0);
        assert!(holds(&town, &format!("{id}.place is {place}")), "{settings}");
    }
}

#[test]
fn the_player_can_ask_about_those_who_are_elsewhere_unless_they_are_strangers() {
    for (strangers, expected) in [("", &["cy", "di"][..]), ("strangers: {di: a tall one}", &["cy"])]
    {
        let mut town = souls(strangers);
        town.command(Command::Play("ann".into())).unwrap();
        let choices = town.choices_with("bob").unwrap();
        let asking = choices.iter().filter(|choice| choice.action.as_deref() == Some("ask_about"));
        assert_eq!(asking.map(|choice| &*choice.args[2]).collect::<Vec<_>>(), expected);
        assert!(choices.iter().all(|choice| choice.args[1] == "bob"));
        assert_eq!(town.choices_with("di").unwrap(), []);
    }
    let mut town = souls("");
    town.command("bob believes wanted(di)").unwrap();
    town.command(Command::Play("ann".into())).unwrap();
    town.play_until(town.now() + Duration::from_secs(60)).count();
    assert!(town.prompt().unwrap().choices.iter().any(|it| it.id == "ask_about(ann, bob, di)"));
    town.command(Command::Choose("ask_about(ann, bob, di)".into())).unwrap();
    run(&mut town, 1);
    assert!(holds(&town, "ann believes wanted(di)"));
}

#[test]
fn in_a_large_town_a_menu_offers_those_most_in_mind_and_says_that_there_are_more() {
    let mut town = souls("crowds: {folk: {count: 300, is: Soul, at: yard}}");
    town.command("ann believes wanted(folk_250)").unwrap();
    town.command(Command::Play("ann".into())).unwrap();
    town.play_until(town.now() + Duration::from_secs(60)).count();
    let prompt = town.prompt().unwrap();
    let asking = prompt.choices.iter().filter(|it| it.id.starts_with("ask_about(ann, bob"));
    let subjects: Vec<&str> = asking.map(|choice| &*choice.args[2]).collect();
    assert!(subjects.len() == 9 && subjects.contains(&"folk_250"), "{subjects:?}");
    assert_eq!(prompt.unlisted, ["ask_about"]);
    assert_eq!(town.choices_with("bob").unwrap().len(), 303);
    town.command(Command::Choose("ask_about(ann, bob, folk_299)".into())).unwrap();
}

#[test]
fn a_menu_does_not_offer_every_pair_of_those_who_are_elsewhere() {
    let pairing = "
relation in_league(a: Soul, b: Soul)
action ask_if(me: Soul, other: Soul, a: Soul, b: Soul) {
  needs me at other and a is not other and b is not other and a is not b
  with other
  asks other about in_league(a, b)
}";
    let scene = format!("{FOUR_SOULS}crowds: {{folk: {{count: 12, is: Soul, at: yard}}}}");
    let mut town = town(&format!("{KB}{pairing}"), &scene);
    town.command(Command::Play("ann".into())).unwrap();
    town.play_until(town.now() + Duration::from_secs(60)).count();
    let pairs = |choices: &[folkways::Choice]| {
        choices.iter().filter(|it| it.id.starts_with("ask_if(ann, bob")).count()
    };
    let prompt = town.prompt().unwrap();
    assert_eq!((pairs(&prompt.choices), pairs(&town.choices_with("bob").unwrap())), (9, 14 * 13));
    assert!(prompt.unlisted.contains(&"ask_if".to_owned()));
}

#[test]
fn a_command_can_have_a_resident_ask_a_partner() {
    let mut town = souls("");
    town.command("fleece(cy, bob)").unwrap();
    let stages = log(&run(&mut town, 1), &[Asked, Agreed, Done]);
    assert!(stages.len() == 3 && stages[2].ends_with("done fleece cy bob"), "{stages:?}");
}

#[test]
fn a_player_who_is_let_go_thinks_again_even_in_the_middle_of_a_conversation() {
    let kb = format!(
        "{KB}conversation chat(me: Soul, other: Soul) {{
          me en \"Well?\"
          other chooses {{
            agree en \"Yes.\"
          }}
        }}"
    );
    let mut town = town(&kb, FOUR_SOULS);
    town.command(Command::Play("ann".into())).unwrap();
    town.command("ann believes wanted(di)").unwrap();
    town.command("chat(bob, ann)").unwrap();
    assert_eq!(speech(&run(&mut town, 1)), ["Well?"]);
    assert_eq!(town.choices_with("bob").unwrap()[0].action.as_deref(), Some("agree"));

    town.command(Command::Release).unwrap();
    assert_eq!((town.player(), town.prompt(), town.debrief()), (None, None, None));
    let chronicle = run_for(&mut town, Duration::from_secs(20));
    assert_eq!((speech(&chronicle), all(&chronicle, Done, "scowl").len()), (vec!["Yes."], 1));
    town.command(Command::Play("bob".into())).unwrap();
    assert_eq!(town.rewound(town.now()).player().as_deref(), Some("bob"));
}

#[test]
fn select_gives_many_things_with_their_values() {
    let mut town = souls("");
    town.command("cy.coins becomes 7").unwrap();
    let rows =
        town.select("s: Soul where s at hall and s is not bob", &["s.coins", "s.place"]).unwrap();
    let rows: Vec<_> = rows.iter().map(|row| (&*row.id, row.values.clone())).collect();
    let values = |coins| vec![Answer::Number(coins), Answer::Name("hall".into())];
    assert_eq!(rows, [("ann", values(5.0)), ("cy", values(7.0))]);
    assert_eq!(town.select("r: Ring", &[]).unwrap().len(), 1);
    assert!(town.select("s: Sole", &[]).unwrap_err().hint().contains("`Soul`"));
    assert!(town.select("s: Soul", &["s.coin"]).unwrap_err().hint().contains("`coins`"));
    assert!(town.select("n: 1..3", &[]).is_err() && town.select("Soul", &[]).is_err());
}

#[test]
fn a_subscription_gives_just_what_it_names_and_a_step_stops_on_a_happening() {
    let project = shipped("bakery");
    let (end, mut town) = (project.moment("14:00").unwrap(), project.start(1));
    let whole: Vec<_> = project.start(1).run_until(end).collect();
    let error = town.subscribe([Filter::any().name("byu")]).unwrap_err();
    assert!(error.hint().contains("`buy`"), "{error}");
    town.subscribe([
        Filter::any().kind(Goal).involving(AgentId::new("mina")),
        Filter::any().name("dine"),
    ])
    .unwrap();

    let (mut told, mut stops) = (Vec::new(), Vec::new());
    loop {
        let stepped =
            town.step(Step::until(end).stop_on(Filter::any().kind(Done).name("buy"))).unwrap();
        told.extend(stepped.happenings);
        match stepped.stop {
            Stop::Happening => stops.push(town.now()),
            other => break assert_eq!((other, town.now()), (Stop::End, end)),
        }
    }
    let sales: Vec<_> = all(&whole, Done, "buy").iter().map(|sale| sale.time).collect();
    assert!(stops == sales && sales.len() > 2);
    let is_wanted = |it: &&folkways::Happening| {
        (it.kind == Goal && it.args.contains(&"mina".to_owned()))
            || it.name == "dine"
            || (it.kind, &*it.name) == (Done, "buy")
    };
    assert!(told.iter().eq(whole.iter().filter(is_wanted)));
}

#[test]
fn a_budget_spreads_a_busy_instant_over_steps_with_the_same_result() {
    let project = Project::load_with_population("city", 300).unwrap();
    let (mut plain, mut town) = (project.start(1), project.start(1));
    let (start, end) = (town.now(), town.now() + Duration::from_secs(3600));
    let (mut told, mut at_the_start, mut most_turns) = (Vec::new(), 0, 0);
    while town.now() < end {
        let turns = town.counts().wake_ups;
        let stepped = town.step(Step::until(end).budget(100)).unwrap();
        at_the_start += usize::from(stepped.stop == Stop::Budget && town.now() == start);
        most_turns = most_turns.max(town.counts().wake_ups - turns);
        told.extend(stepped.happenings);
        if at_the_start == 5 {
            assert_eq!(town.rewound(start).counts(), town.counts());
        }
    }
    assert!(told == plain.run_until(end).collect::<Vec<_>>());
    assert!(at_the_start > 10 && most_turns <= 25, "{at_the_start} {most_turns}");
    assert!(town.step(Step::until(end).budget(0)).is_err());
}

#[test]
fn bytes_hold_a_project_whose_files_are_gone_and_damaged_ones_are_refused() {
    let mut town = souls("");
    town.command(deed("steal(ann, ring)")).unwrap();
    let bytes = town.to_bytes().unwrap();
    let (mut again, _) = Simulation::from_bytes(&bytes).unwrap();
    assert_eq!((run(&mut again, 5), again.project().warnings()), (run(&mut town, 5), &[][..]));
    for (bytes, expected) in
        [(&bytes[..bytes.len() - 9], "the data has been cut short"), (b"", "is not a save")]
    {
        assert!(Simulation::from_bytes(bytes).unwrap_err().to_string().contains(expected));
    }
}

#[test]
fn public_types_go_through_serde_and_back() {
    fn same<T: serde::Serialize + serde::de::DeserializeOwned + PartialEq + std::fmt::Debug>(
        value: T,
    ) {
        assert_eq!(
            serde_json::from_str::<T>(&serde_json::to_string(&value).unwrap()).unwrap(),
            value
        );
    }
    let mut town = shipped("dinner").start(1);
    town.host([&AgentId::new("mother")]).unwrap();
    same(town.step(Step::until(town.now() + Duration::from_secs(300))).unwrap());
    town.command(Command::Play("alex".into())).unwrap();
    town.play_until(town.now() + Duration::from_secs(60)).count();
    same((
        town.frame(),
        town.map(),
        town.take_directions(),
        town.prompt().unwrap(),
        town.debrief(),
    ));
    same((
        town.queue("mother").unwrap(),
        town.beliefs("mother").unwrap(),
        town.ties(None).unwrap(),
    ));
    same((town.select("a: Agent", &["a.speed", "a.home", "a at a.home"]).unwrap(), town.counts()));
    same((deed("bow(alex, gran)"), Filter::any().kind(Done), town.now()));
    let error = serde_json::to_value(town.ask("mother.hme").unwrap_err()).unwrap();
    assert_eq!((&error["severity"], &error["column"]), (&"error".into(), &8.into()));
}
