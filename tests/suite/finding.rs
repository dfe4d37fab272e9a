//! Looking for someone who is not where they were thought to be.

use folkways::Happening;
use folkways::HappeningKind::*;

use crate::support::*;

const KB: &str = "kind Healer is Agent { surgery: optional Place }
kind Latch is Way { crossed by lift }
action lift(me: Agent, latch: Latch) { needs me.home is latch.second_side }
goal fetch(me: Agent, healer: Healer) { wants done beg(me, healer) }
action beg(me: Agent, healer: Healer) {\n needs me at healer\n takes 10 seconds\n}
";

/// Houses along a street, with the healer expected at the first and moved to `hideout`.
fn street(houses: usize, hideout: &str) -> String {
    let house = |number| format!("  house{number}: {{position: [{}, 10]}}\n", 20 * number);
    let houses: String = (1..=houses).map(house).collect();
    format!(
        "map: {{streets: [[[0, 0], [9000, 0]]]}}
places:\n{houses}things:
  tam: {{is: Agent, at: house2}}
  wyn: {{is: Healer, home: house1}}
timeline:
  start: [wyn.holder becomes {hideout}, 'fetch(tam, wyn)']\n"
    )
}

fn visits(chronicle: &[Happening]) -> Vec<&str> {
    let walks = all(chronicle, Action, "go").into_iter().filter(|walk| walk.args[0] == "tam");
    walks.map(|walk| &*walk.args[1]).collect()
}

#[test]
fn one_who_finds_a_person_missing_tries_the_places_nearby() {
    let (chronicle, _) = play(KB, &street(6, "house4"), 10);
    assert_eq!(visits(&chronicle), ["house1", "house2", "house3", "house4"]);
    assert_eq!(deeds(&chronicle), ["beg"]);
    assert_eq!(story(&chronicle).iter().filter(|&&line| line == "Tam looks for Wyn.").count(), 1);
}

#[test]
fn the_places_that_a_persons_attributes_name_come_first() {
    let scene = street(6, "house6").replace("home: house1", "home: house1, surgery: house6");
    assert_eq!(visits(&play(KB, &scene, 10).0), ["house1", "house6"]);
    // The searcher goes by what it believes, and has not heard of the move.
    let moved = street(6, "house6").replace("start: [", "start: [wyn.surgery becomes house6, ");
    assert_eq!(visits(&play(KB, &moved, 10).0).len(), 6);
}

#[test]
fn an_open_place_is_searched_from_where_it_comes_into_sight() {
    let scene = street(6, "house6")
        .replace("house4: {", "house4: {roofed: no, ")
        .replace("house5: {", "house5: {roofed: no, ");
    let (chronicle, _) = play(KB, &scene, 10);
    let reached: Vec<_> = all(&chronicle, Done, "go").iter().map(|walk| &*walk.args[1]).collect();
    assert!(!reached.contains(&"house4") && !reached.contains(&"house5"), "{reached:?}");
    assert_eq!(deeds(&chronicle), ["beg"]);
}

#[test]
fn one_who_is_seen_to_go_in_at_a_door_is_looked_for_there_first() {
    let scene = street(6, "outdoors")
        .replace("home: house1", "home: house1, at: outdoors, speed: 1.4")
        .replace("at: house2", "at: outdoors, speed: 1")
        .replace("[9000, 0]", "[160, 0]")
        .replace(
            "start: [wyn.holder becomes outdoors, ",
            "start: 'go(wyn, house6)'\n  '06:00:10': [",
        );
    let (chronicle, _) = play(KB, &scene, 10);
    assert_eq!((visits(&chronicle), deeds(&chronicle)), (vec!["house6"], vec!["beg"]));
}

#[test]
fn a_search_stops_at_a_bound_that_why_reports_and_the_next_try_goes_on_to_the_rest() {
    let scene = street(14, "house13");
    let (chronicle, town) = play(KB, &scene, 40);
    let wanted: Vec<String> = (1..=13).map(|number| format!("house{number}")).collect();
    assert_eq!(visits(&chronicle), wanted);
    assert_eq!(deeds(&chronicle), ["beg"]);
    let stuck = all(&chronicle, Stuck, "fetch")[0].time;
    let answer = town.why_not("tam", "fetch", stuck + std::time::Duration::from_secs(60)).unwrap();
    let bound = answer.reasons.iter().find(|reason| reason.topic == "bound");
    assert!(bound.is_some_and(|bound| bound.text.contains("Wyn after 9 places")), "{answer}");
    assert_saves_change_nothing(KB, &scene, 25);
}

#[test]
fn places_that_are_locked_or_forbidden_are_passed_over() {
    let kb = format!(
        "{KB}kind Crypt is Place\nnorm let_lie(me: Agent, crypt: Crypt) {{\n forbids go(me, crypt)\n offence 90\n}}"
    );
    let mut scene = street(14, "house14").replace("house3: {", "house3: {is: Crypt, ");
    for number in 4..14 {
        scene = scene
            .replace(&format!("house{number}: {{"), &format!("house{number}: {{door: Latch, "));
    }
    assert_eq!(visits(&play(&kb, &scene, 10).0), ["house1", "house2", "house14"]);
}

#[test]
fn a_goal_that_says_where_to_look_tries_just_those_places_in_turn_and_again_later() {
    let kb = KB.replace(
        "{ wants done beg(me, healer) }",
        "{\n looks for healer at house5, house3\n wants done beg(me, healer)\n}",
    ) + "thing house3: Place\nthing house5: Place";
    assert_eq!(visits(&play(&kb, &street(6, "house3"), 10).0), ["house1", "house5", "house3"]);

    let scene = street(6, "house2").replace("at: house2", "at: house6")
        + "  '06:10': wyn.holder becomes house5";
    let (chronicle, _) = play(&kb, &scene, 30);
    assert_eq!(visits(&chronicle), ["house1", "house5", "house3", "house5"]);
    assert_eq!(deeds(&chronicle), ["beg"]);
}

#[test]
fn a_goal_to_be_at_or_to_see_someone_searches_too() {
    for want in ["me at healer", "me sees healer"] {
        let kb = KB.replace("wants done beg(me, healer)", &format!("wants {want}"));
        let (chronicle, _) = play(&kb, &street(6, "house6"), 10);
        assert_eq!(all(&chronicle, Achieved, "fetch").len(), 1, "{want}");
    }
}

#[test]
fn nobody_searches_for_a_passing_goal_or_for_one_that_lacks_something_else() {
    let passing = KB.replace(
        "{ wants done beg(me, healer) }",
        "{\n lapses after 5 minutes\n wants done beg(me, healer)\n}",
    );
    assert_eq!(visits(&play(&passing, &street(6, "house4"), 10).0), ["house1"]);

    let kb = KB.replace(" takes 10 seconds", " needs me.stature is 1");
    let scene = street(6, "house4") + "  '06:00:40': tam.stature becomes 2";
    assert_eq!(visits(&play(&kb, &scene, 30).0), ["house1", "house2"]);
}

#[test]
fn only_a_person_can_be_looked_for() {
    let kb = "goal seek(me: Agent, inn: Place) {\n looks for inn at inn\n wants me at inn\n}";
    let files = folder(&[("rules.kb", kb)]);
    let (code, told, errors) = folkways(files.path(), "check rules.kb");
    assert!(code == 1 && (told + &*errors).contains("whoever is looked for"));
}

#[test]
fn a_try_takes_no_more_work_in_a_larger_town() {
    assert_work_grows_at_most(2, 20, 10, |houses| town(KB, &street(houses, "house20")));
}

#[test]
fn a_project_may_have_its_own_copy_of_a_file_whose_names_the_library_uses() {
    let copy = read("kb/stories/dinner.kb").replace("{me} waves to", "{me} nods to");
    let project = folkways::Project::load_from_memory("dinner", [("kb/stories/dinner.kb", copy)]);
    assert!(story(&run(&mut project.unwrap().start(1), 5)).concat().contains("Junho nods to Alex"));
}
