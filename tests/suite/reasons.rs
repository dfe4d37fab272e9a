//! The reasons that a story gives are true, and in plain words.

use folkways::HappeningKind::*;
use folkways::{Command, Happening, Simulation};

use crate::support::*;

/// What the story says of the first goal that is stuck.
fn complaint(town: &mut Simulation) -> String {
    let chronicle = run(town, 5);
    chronicle.into_iter().find(|happening| happening.kind == Stuck).unwrap().text.unwrap()
}

const BAND: &str = "
kind Musician is Agent
action drum(me: Musician) {\n asked from afar\n refused if yes\n}
action strum(me: Musician) { asked from afar }
event gig(me: Musician) {
  method trio(drummer: Musician, guitarist: Musician) {
    needs drummer is not me and guitarist is not me and drummer is not guitarist
    steps drum(drummer), strum(guitarist)
  }
}
goal perform(me: Musician) { wants done gig(me) }
";

fn band(others: &str) -> Simulation {
    town(BAND, &format!("things: {{ann: Musician, {others}}}\ntimeline: {{start: perform(ann)}}"))
}

#[test]
fn those_who_refused_are_named_in_the_story_and_by_why_in_any_language() {
    let either = |said: &str, one: &str, other: &str| {
        assert!(said.ends_with(one) || said.ends_with(other), "{said}");
    };
    let mut town = band("bo: Musician, cy: Musician");
    either(&complaint(&mut town), ": Bo and Cy have refused.", ": Cy and Bo have refused.");
    let answer = town.why("ann", town.now()).unwrap().to_string();
    assert!(answer.contains("have refused") && !answer.contains("is not"), "{answer}");

    let mut town = band("bo: Musician, cy: Musician");
    town.set_language("es", None).unwrap();
    either(&complaint(&mut town), ": Bo y Cy se han negado.", ": Cy y Bo se han negado.");
    assert!(
        complaint(&mut band("p: {is: Musician, count: 9}")).ends_with("and 6 others have refused.")
    );
}

#[test]
fn with_too_few_people_the_reason_is_not_that_someone_is_themselves() {
    assert_eq!(
        complaint(&mut band("bo: Musician")),
        "Ann sees no way to perform: it takes someone else."
    );
}

const PAWNING: &str = "
affordance lending
kind Pawnshop is Place { affords lending from 09:00 to 17:00 }
kind Debtor is Agent {\n rings: 0.. = 1\n cash: 0.. = 0\n}
action pawn(me: Debtor, shop: Pawnshop) {
  needs shop affords lending
  otherwise en \"the pawnshop is shut\"
  needs me.rings > 0
  otherwise en \"{me} has nothing left to pawn\"
  needs me at shop
  causes me.rings falls by 1
  causes me.cash rises by 9
}
goal pay(me: Debtor) {\n when yes\n wants me.cash >= 5\n}
";

#[test]
fn an_obstacle_that_no_waiting_mends_comes_before_one_that_it_does() {
    for (places, rings, reason) in [
        ("{shop: Pawnshop}", 1, "the pawnshop is shut"),
        ("{shop: Pawnshop}", 0, "Ann has nothing left to pawn"),
        ("{hut: }", 1, "there is no pawnshop"),
    ] {
        let scene = format!("places: {places}\nthings: {{ann: {{is: Debtor, rings: {rings}}}}}");
        assert_eq!(
            complaint(&mut town(PAWNING, &scene)),
            format!("Ann sees no way to pay: {reason}.")
        );
    }
}

#[test]
fn a_need_with_no_words_of_its_own_is_put_into_plain_ones() {
    for (need, reason) in [
        ("me.skill >= 3", "Ann's skill is below 3 (1 against 3)"),
        (
            "me.skill * 2 > tool.edge + 5",
            "there is no tool such that Ann's skill times 2 is above the edge of that tool plus 5",
        ),
        ("tool.holder is me", "Ann does not have any tool"),
        ("tool.oiled", "no tool is oiled"),
        ("(count t: Tool where t.oiled) > 0", "the count of each tool that is oiled is at most 0"),
        ("some v: Vice where v at me", "there is no vice"),
    ] {
        let kb = format!(
            "kind Tool {{\n edge: number = 1\n oiled: yes or no = no\n}}\nkind Vice
             kind Joiner is Agent {{ skill: number = 1 }}
             action cut(me: Joiner, tool: Tool) {{ needs {need} }}
             goal build(me: Joiner) {{\n when yes\n wants done cut(me, _)\n}}"
        );
        let said = complaint(&mut town(&kb, "things: {ann: Joiner, saw: Tool}"));
        assert_eq!(said, format!("Ann sees no way to build: {reason}."));
    }
}

#[test]
fn a_goal_with_nowhere_to_go_or_nothing_to_use_says_so() {
    let kb = "affordance bathing\nkind Book\naction read(me: Agent, book: Book) {}
        goal swim(me: Agent) {\n seeks bathing at pool\n wants me at pool\n}
        goal study(me: Agent) { wants done read(me, _) }";
    for (goal, reason) in
        [("swim", "no place offers bathing at present"), ("study", "there is no book")]
    {
        let scene = format!("things: {{ann: Agent}}\ntimeline: {{start: {goal}(ann)}}");
        assert_eq!(
            complaint(&mut town(kb, &scene)),
            format!("Ann sees no way to {goal}: {reason}.")
        );
    }
}

#[test]
fn the_timelines_changes_are_told_in_words() {
    let kb = "kind Cat is Agent {\n lives: number = 9\n asleep: yes or no = no\n}";
    let scene = "places: {barn: }\nthings: {tom: Cat}
timeline: {start: [tom.lives falls by 1, tom.asleep becomes yes, tom.holder becomes barn, removes tom]}";
    assert_eq!(
        story(&play(kb, scene, 1).0),
        [
            "(Tom's lives falls by 1.)",
            "(Now Tom is asleep.)",
            "(Now Tom is in the barn.)",
            "(Tom is gone.)"
        ]
    );
}

#[test]
fn a_player_is_not_told_what_is_in_the_mind_of_one_who_refuses() {
    let kb = "kind Guard is Agent { suspicion: number = 8 }
        action pass(me: Agent, guard: Guard) {\n needs me at guard\n with guard\n refused if guard.suspicion > 5\n}";
    let mut town = town(
        kb,
        "places: {gate: }\nthings: {ann: {is: Agent, at: gate}, hugo: {is: Guard, at: gate}}",
    );
    let mut seen: Vec<Happening> = Vec::new();
    for command in [Command::Play("ann".into()), Command::Choose("pass(ann, hugo)".into())] {
        town.command(command).unwrap();
        seen.extend(town.play_until(town.now() + std::time::Duration::from_secs(60)));
    }
    assert_eq!(all(&seen, Refused, "pass")[0].text.as_deref(), Some("Hugo turns Ann down."));
}

#[test]
fn no_shipped_scenes_story_has_any_notation() {
    let is_notation = |word: &str| {
        let letters: Vec<char> = word.chars().collect();
        word.contains(['`', '_', '#', '{', '<', '>', '='])
            || letters.windows(3).any(|three| {
                three[0].is_alphabetic() && ".(".contains(three[1]) && three[2].is_ascii_lowercase()
            })
    };
    for scene in SHIPPED {
        let project = shipped(scene);
        for language in
            ["en"].into_iter().chain(project.languages()).collect::<std::collections::BTreeSet<_>>()
        {
            let mut town = project.start(1);
            town.set_language(language, None).unwrap();
            let end = town.now() + std::time::Duration::from_secs(24 * 3_600);
            for line in town.run_until(end).filter_map(|happening| happening.text) {
                assert!(!line.split(' ').any(is_notation), "{scene} in {language}: {line}");
            }
        }
    }
}

#[test]
fn one_who_has_no_home_is_not_said_to_be_away_from_it() {
    let kb = "goal turn_in(me: Agent) { wants me at me.home }";
    let (chronicle, _) = play(kb, "things: {pia: Agent}\ntimeline: {start: turn_in(pia)}", 1);
    assert_eq!(story(&chronicle), ["Pia sees no way to turn in: Pia has no home."]);
}

#[test]
fn why_not_finds_the_one_thing_in_thousands_that_meets_a_condition() {
    let kb = "kind Sack { weight: 0.. = 1 }
        kind Porter is Agent { strength: 0.. = 0 }
        action lift(me: Porter) {}
        goal haul(me: Porter, sack: Sack) { when sack.weight > 10 and me.strength > 5\n wants done lift(me) }";
    let scene = "use: rules\nthings: {ola: Porter, sack: {is: Sack, count: 6000}, wool: {is: Sack, weight: 50}}";
    let project = load(&[("rules.kb", kb), ("scene.yaml", scene)]);
    let answer = project.start(1).why_not("ola", "haul", project.moment("06:05").unwrap()).unwrap();
    assert!(answer.to_string().lines().next().unwrap().contains("strength"), "{answer}");
}

#[test]
fn a_door_that_only_others_may_open_is_named() {
    let kb = "kind Keeper is Agent
        kind Grating is Way { crossed by unlock }
        action unlock(me: Keeper, grating: Grating) { takes 2 seconds }
        goal roam(me: Agent, place: Place) { wants me at place }";
    let scene = "places: {pen: {door: Grating}, lea: }
things: {ola: {is: Agent, at: pen}, ulf: Keeper}\ntimeline: {start: 'roam(ola, lea)'}";
    let (chronicle, _) = play(kb, scene, 5);
    let told = story(&chronicle).concat();
    assert!(told.starts_with("Ola sees no way to roam: there is no getting through the"), "{told}");
}

#[test]
fn why_not_gives_the_condition_that_no_hour_would_meet() {
    let scene = "use: std/people\nstart: '20:00'\nthings: {ola: Person}";
    let project = load(&[("scene.yaml", scene)]);
    let answer = project.start(1).why_not("ola", "rest", project.moment("20:30").unwrap()).unwrap();
    assert!(answer.to_string().contains("because Ola has no home."), "{answer}");
}
