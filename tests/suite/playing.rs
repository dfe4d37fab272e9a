//! Playing one resident.

use std::time::Duration;

use folkways::{Command, Happening, HappeningKind, Moment, Simulation};

use crate::sitting::*;
use crate::support::*;

#[test]
fn the_clock_waits_and_only_what_is_possible_now_is_offered() {
    let mut town = at_first_turn("bakery", "mina");
    let turn = town.now();
    assert_eq!((to_next_turn(&mut town), town.now()), (vec![], turn));
    assert_eq!(town.prompt().unwrap().wishes[1].text, "Mina is hungry.");
    assert!(!ids(&town).iter().any(|id| id.starts_with("buy") || id.starts_with("withdraw")));
    assert!(
        town.command(Command::Choose("withdraw(mina, bank)".into()))
            .unwrap_err()
            .message()
            .contains("not possible")
    );

    choose(&mut town, "go(mina, bakery)");
    assert!(!ids(&town).iter().any(|id| id.starts_with("buy")), "she has no money");
    for choice in ["go(mina, bank)", "withdraw(mina, bank)", "go(_, bakery)"] {
        choose(&mut town, choice);
    }
    assert_eq!(
        ids(&town).iter().filter(|id| id.starts_with("buy")).count(),
        1,
        "one loaf is like another"
    );
    choose(&mut town, "buy(mina, Bread)");
    assert_eq!(town.prompt().unwrap().carried[0].text, "a loaf");
}

#[test]
fn nothing_is_added_for_a_player_even_of_their_own_customs() {
    let mut town = at_first_turn("dinner", "father");
    let seen = choose(&mut town, "go(father, living_room)");
    assert_eq!(
        deeds(
            &seen
                .iter()
                .filter(|happening| happening.agent.as_deref() == Some("father"))
                .cloned()
                .collect::<Vec<_>>()
        ),
        [""; 0]
    );
    assert!(
        all(&seen, HappeningKind::Breach, "shoes_off")
            .iter()
            .all(|breach| breach.agent.as_deref() != Some("father"))
    );
    let conduct = &town.debrief().unwrap().conduct[0];
    assert_eq!((&*conduct.norm, conduct.is_kept), ("shoes_off", false));
    assert!(conduct.offended.contains(&"Junho".to_owned()));
}

const HOUSE: &str = r#"
    action mutter(me: Agent) {
      takes 1 second
      says en "{me} mutters."
    }
    action shout(me: Agent) {
      takes 1 second
      heard within 100 metres
      says en "{me} shouts."
      speaks en "Help!"
    }
    action dance(me: Agent, other: Agent) {
      needs me at other
      with other
      takes 1 minute
      says en "{me} dances with {other}."
    }
    goal fret(me: Agent) {
      wants done mutter(me)
      wants done shout(me)
      says en "{me} is worried."
    }
    goal woo(me: Agent, other: Agent) { wants done dance(me, other) }
    goal visit(me: Agent, place: Place) { wants me at place }
"#;

fn house(where_bo_is: &str, timeline: &str) -> Simulation {
    let scene = format!(
        "places:\n  house: {{rooms: [hall, den]}}\n  inn:\nthings: {{ann: {{is: Agent, at: hall}}, bo: {{is: Agent, at: {where_bo_is}}}}}\ntimeline: {{start: ['{timeline}']}}"
    );
    playing(town(HOUSE, &scene), "ann")
}

#[test]
fn the_player_sees_deeds_hears_sounds_and_reads_no_minds() {
    assert_eq!(story(&to_next_turn(&mut house("hall", "fret(bo)"))), ["Bo mutters.", "Bo shouts."]);
    let heard = to_next_turn(&mut house("den", "fret(bo)"));
    assert_eq!(story(&heard), ["There is a noise from the den."]);
    assert!(
        !format!("{heard:?}").to_lowercase().contains("\"bo")
            && heard.last().unwrap().speech[0].text == "Help!"
    );
    let left = to_next_turn(&mut house("hall", "visit(bo, inn)"));
    assert!(story(&left) == ["Bo walks off."] && !format!("{left:?}").contains("inn"));
    let mut town = house("inn", "visit(bo, hall)");
    assert_eq!(
        (story(&to_next_turn(&mut town)), story(&choose(&mut town, "wait"))),
        (vec![], vec!["Bo arrives."])
    );
}

#[test]
fn a_request_waits_for_the_players_answer() {
    for (answer, outcome) in [("accept", "Bo dances with Ann."), ("decline", "Ann turns Bo down.")]
    {
        let mut town = house("hall", "woo(bo, ann)");
        assert_eq!(story(&to_next_turn(&mut town)), ["Bo is waiting for an answer."]);
        assert_eq!(ids(&town)[..2], ["accept dance(bo, ann)", "decline dance(bo, ann)"]);
        assert_eq!(story(&choose(&mut town, answer)), [outcome]);
    }
    let mut town = house("hall", "fret(ann)");
    assert_eq!(story(&to_next_turn(&mut town)), [""; 0], "no goal is taken on");
    assert_eq!(story(&choose(&mut town, "dance(ann, bo)")), ["Ann dances with Bo."]);
}

/// Makes choices at random, with the whole chronicle checked and kept.
fn wander(
    town: &mut Simulation,
    turns: usize,
    end: Moment,
    dice: &mut impl FnMut(usize) -> usize,
) -> Vec<Happening> {
    let mut seen = Vec::new();
    for _ in 0..turns {
        while let Some(happening) = { town.play_until(end).next() } {
            assert_eq!(town.broken_invariants(), [""; 0], "at {happening:?}");
            seen.push(happening);
        }
        let Some(prompt) = town.prompt().filter(|_| town.now() < end) else { break };
        town.command(Command::Choose(prompt.choices[dice(prompt.choices.len())].id.clone()))
            .unwrap();
    }
    seen.extend(town.play_until(end));
    seen
}

#[test]
fn any_play_of_any_scene_can_be_saved_resumed_rewound_and_replayed() {
    let rounds = std::env::var("FOLKWAYS_PLAYS").map_or(2, |rounds| rounds.parse().unwrap());
    for (scene, seed) in
        SHIPPED.into_iter().flat_map(|scene| (1..=rounds).map(move |seed| (scene, seed)))
    {
        let (project, folder, context) =
            (shipped(scene), folder(&[]), format!("{scene}, seed {seed}"));
        let figures = project.start(seed).frame().figures;
        let mut town = playing(project.start(seed), &figures[dice(seed)(figures.len())].id);
        let (end, save) = (
            town.now() + project.duration().min(Duration::from_secs(7_200)),
            folder.path().join("save"),
        );
        let mut seen = wander(&mut town, 12, end, &mut dice(seed));
        let (middle, debrief) = (town.now(), town.debrief());
        town.save(&save).unwrap();
        let later = wander(&mut town, 25, end, &mut dice(seed + 1));
        assert_eq!(town.take_diagnostics(), [], "{context}");

        let mut resumed = project.resume(&save).unwrap().0;
        assert_eq!((resumed.now(), resumed.debrief()), (middle, debrief), "{context}");
        assert_same(&wander(&mut resumed, 25, end, &mut dice(seed + 1)), &later, &context);
        assert_eq!(resumed.debrief(), town.debrief(), "{context}");
        assert_eq!(town.rewound(town.now()).debrief(), town.debrief(), "{context}");

        resumed.save(&save).unwrap();
        let (exit, told, errors) = folkways(folder.path(), "play --resume save --replay");
        assert!(
            exit == 0 && told.ends_with(&town.debrief().unwrap().to_string()),
            "{context}: {errors}"
        );
        seen.extend(later);
        let mut rest = &*told;
        for text in seen
            .iter()
            .filter(|happening| happening.kind != HappeningKind::Offended)
            .filter_map(|happening| happening.text.as_ref())
        {
            rest = rest
                .split_once(text)
                .unwrap_or_else(|| panic!("{context}: the replay lacks `{text}`"))
                .1;
        }
    }
}

#[test]
fn a_polite_and_a_rude_guest_get_different_debriefs() {
    let debrief = |style| {
        folkways(&repository(""), &format!("play dinner --style {style}"))
            .1
            .split_once("=== Debrief")
            .unwrap()
            .1
            .to_owned()
    };
    let (polite, rude) = (debrief("polite"), debrief("rude"));
    assert!(
        polite.contains("4 of 4 met")
            && !polite.contains("BROKEN")
            && polite.contains("well-mannered"),
        "{polite}"
    );
    assert!(
        rude.contains("[ ] Say goodbye, and be asked to come again.")
            && rude.contains("Young people these days!"),
        "{rude}"
    );
    for norm in [
        "Shoes off",
        "Greet by age",
        "Give with two hands",
        "Eldest eats first",
        "Never pour your own",
        "Pour for others",
        "Decline at first",
    ] {
        assert!(
            polite.contains(&format!("{norm}: kept")) && rude.contains(&format!("{norm}: BROKEN")),
            "{norm}\n{polite}\n{rude}"
        );
    }
    let shoes = "in outdoor shoes.
           You chose: Alex walks to the living room.
           Offended: Grandmother, Junho.";
    assert!(rude.contains(shoes) && rude.contains("Why: People sit"), "{rude}");
}

#[test]
fn one_way_of_playing_the_dinner_has_many_storylines() {
    let (exit, out, _) =
        folkways(&repository(""), "explore dinner --style polite --seeds 100 --json");
    let found: serde_json::Value = serde_json::from_str(&out).unwrap();
    assert!(exit == 0 && found["storylines"].as_array().unwrap().len() >= 10);
}

#[test]
fn the_terminal_takes_numbers_forgives_slips_and_keeps_its_files() {
    let folder = folder(&[("notes.txt", "mine")]);
    let typed = "0\nxyzzy\ngo moon\nsave notes.txt\n\u{ff11}\nGO 거실\n".as_bytes();
    let (exit, out, errors) = folkways_with_input(
        folder.path(),
        "play dinner --language ko --gloss en --save visit --phrases cards.tsv",
        &[b"\xff\n", typed].concat(),
    );
    assert_eq!((exit, &*errors), (0, ""));
    assert_eq!(out.matches("Type a number from 1 to").count(), 3);
    for line in [
        "No place is called `moon`",
        "it exists already",
        "18:00  알렉스가 신발을 벗는다.",
        "(Shoes off): kept",
    ] {
        assert!(out.contains(line), "{line}\n{out}");
    }
    let file = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
    assert_eq!(file("notes.txt"), "mine");
    assert!(
        file("cards.tsv").starts_with("#separator:tab\n")
            && file("cards.tsv").contains("\n안녕! 왔어?\tHi! You made it.\tfolkways::spoken\n")
    );

    let (exit, out, _) =
        folkways_with_input(folder.path(), "play --resume visit", b"bow_to(alex, gran)\nquit\n");
    assert!(
        exit == 0
            && out.contains("안녕하십니까")
            && out.contains("(Shoes off): kept")
            && out.contains("(Greet by age): kept"),
        "{out}"
    );
    let (exit, out, _) = folkways(folder.path(), "play --resume visit --replay --language en");
    assert!(exit == 0 && out.contains("Alex takes off their shoes."), "{out}");
    assert_eq!(folkways(folder.path(), "play dinner --phrases cards.tsv").0, 2);
    assert_eq!(folkways(folder.path(), "play --resume visit --as gran").0, 2);
}

#[test]
fn a_replay_under_changed_files_says_that_it_differs() {
    let project = workshop();
    folkways_with_input(project.path(), "play dinner --save visit", b"1\ngo living_room\n\n");
    edit(&project, "kb/stories/dinner.kb", "takes 10 seconds", "takes 10 minutes");
    let (exit, _, errors) = folkways(project.path(), "play --resume visit --replay");
    assert!(exit == 1 && errors.contains("no longer goes as it did"), "{errors}");
}

#[test]
fn flashcards_quote_what_anki_would_misread() {
    let mut town = playing(
        town(
            "action a(me: Agent) {\nsays en \"#1\"\nspeaks en \"a \\\"b\\\"\tc\"\n}",
            "things: {ann: Agent}",
        ),
        "ann",
    );
    to_next_turn(&mut town);
    choose(&mut town, "a(ann)");
    let cards = town.debrief().unwrap().flashcards();
    assert_eq!(
        cards.lines().skip(3).collect::<Vec<_>>(),
        ["\"#1\"\t\tfolkways::narration", "\"A \"\"b\"\" c\"\t\tfolkways::spoken"]
    );
}

#[test]
fn the_manuals_part_and_test_work() {
    let page = read("docs/playing.md");
    let folder =
        folder(&[("scene.yaml", &fenced(&page, "yaml")), ("tests.kb", &fenced(&page, "kb"))]);
    assert!(folkways(folder.path(), "play . --style brisk").1.contains("[x] Buy a loaf."));
    assert_eq!(folkways(folder.path(), "test").0, 0);
}
