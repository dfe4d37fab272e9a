//! What a learner is shown at their turn, and in which languages.

use folkways::{ChoiceGroup, Command, Project};

use crate::sitting::*;
use crate::support::*;

#[test]
fn a_label_hides_the_narration_and_choices_come_in_groups() {
    let rules = "action slurp(me: Guest) {\nlabel en \"Drink\"\nsays en \"{me} slurps rudely.\"\nspeaks en \"Aah!\"\n}";
    let choices = visit(rules, "").prompt().unwrap().choices;
    let slurp = choices.iter().find(|choice| choice.id == "slurp(sam)").unwrap();
    assert_eq!((&*slurp.text, slurp.speech.len()), ("Drink", 0));
    let mut groups: Vec<_> = choices.iter().map(|choice| choice.group).collect();
    groups.dedup();
    assert_eq!(groups, [ChoiceGroup::Deed, ChoiceGroup::Walk, ChoiceGroup::Wait]);
}

#[test]
fn a_place_answers_to_any_name_that_is_shown_for_it() {
    for name in ["living room", "Living", "거실", "거실 (the living room)", "living_room"] {
        let typed = format!("go {name}\nquit\n");
        let (_, out, _) = folkways_with_input(
            &repository(""),
            "play dinner --language ko --gloss en",
            typed.as_bytes(),
        );
        assert!(out.contains("(Alex walks to the living room.)"), "{name}: {out}");
    }
}

#[test]
fn a_missing_choice_can_be_asked_about() {
    let rules = r#"action sip(me: Guest, host: Host) {
          needs host.has_offered
          otherwise en "{host} has offered nothing yet"
          label en "Sip the tea"
        }"#;
    let mut town = visit(rules, "");
    assert_eq!(
        town.why_not_offered("sip"),
        ["Not now: Sip the tea\n  Why: Una has offered nothing yet."]
    );
    assert_eq!(town.why_not_offered("can't I shout?"), ["You can choose this now: Sam shouts."]);
    assert!(town.why_not_offered("juggle")[0].starts_with("No choice fits"));
    choose(&mut town, "go(sam, yard)");
    assert_eq!(town.why_not_offered("bow to Una"), ["You cannot see Una from here."]);
}

#[test]
fn a_stranger_has_no_name_until_it_is_spoken() {
    let rules = "action ask_name(me: Guest, host: Host) {\nsays en \"{me} turns to {host}.\"\nhost speaks afterwards en \"I am {host}.\"\n}";
    let mut town = visit(rules, "strangers: {Host: a tall woman}");
    assert_eq!(town.prompt().unwrap().company[0].text, "a tall woman");
    assert!(labels(&town).contains(&"Sam turns to a tall woman.".to_owned()));
    choose(&mut town, "ask_name(sam, una)");
    assert_eq!(town.prompt().unwrap().company[0].text, "Una");
}

#[test]
fn nobody_walks_out_of_custody() {
    let rules =
        "goal serve_time(me: Guest) {\nwhen time < 10:30\nwants done demur(me)\ncompulsory\n}";
    let mut town = visit(rules, "");
    assert_eq!(ids(&town), ["wait"]);
    assert!(town.command(Command::Choose("go(sam, yard)".into())).is_err());
    make(&mut town, "wait; wait; wait; go(sam, yard)");
    assert!(read("kb/stories/police.kb").contains("  compulsory\n"));
}

#[test]
fn someone_who_is_elsewhere_says_nothing() {
    let rules = "thing una: Host\naction wonder(me: Guest, host: Host) {\nspeaks en \"Hello?\"\nhost speaks en \"Here.\"\n}\ngoal muse(me: Guest, host: Host) { wants done wonder(me, host) }";
    let heard = |place: &str| {
        let scene = PARLOUR_SCENE.replace("Host, at: parlour", &format!("Host, at: {place}"))
            + "timeline: {start: 'muse(sam, una)'}";
        speech(&play(&[PARLOUR, rules].concat(), &scene, 5).0).join(" ")
    };
    assert_eq!([heard("parlour"), heard("yard")], ["Hello? Here.", "Hello?"]);
}

const CHAT: &str = r#"action chat(me: Guest, host: Host) {
  says en "{me} smiles."
  speaks en "Hello." es "Hola." ja "こんにちは。"
  host speaks en "Welcome." es "Bienvenido." ja "ようこそ。"
}"#;

#[test]
fn each_speaker_has_their_own_language_and_no_line_is_glossed_with_itself() {
    let mut town = visit(CHAT, "languages: [en, ja]\nspeakers: {Host: ja}");
    town.set_language("en", Some("en")).unwrap();
    let told = choose(&mut town, "chat(sam, una)")
        .into_iter()
        .find(|happening| !happening.speech.is_empty())
        .unwrap();
    let lines: Vec<_> = told
        .speech
        .iter()
        .map(|line| (&*line.text, line.gloss.as_deref(), line.language.as_deref()))
        .collect();
    assert_eq!(
        (told.gloss.as_deref(), lines),
        (None, vec![("Hello.", None, None), ("ようこそ。", Some("Welcome."), Some("ja"))])
    );
}

#[test]
fn a_line_that_falls_back_to_english_gets_no_gloss_and_no_card() {
    let mut town = visit(CHAT, "");
    town.set_language("es", Some("en")).unwrap();
    assert!(choose(&mut town, "chat(sam, una)").iter().all(|happening| happening.gloss.is_none()));
    let cards = town.debrief().unwrap().flashcards();
    assert!(cards.contains("Hola.\tHello.") && !cards.contains("smiles"), "{cards}");
}

#[test]
fn quotation_marks_and_full_stops_follow_the_language() {
    let rules = CHAT.to_owned()
        + "\nnorm hush(me: Guest) {\nforbids chat(me, _)\nexplain ja \"静かにする\"\n}";
    let folder = folder(&[
        ("rules.kb", &[PARLOUR, &rules].concat()),
        ("scene.yaml", &format!("use: rules\n{PARLOUR_SCENE}")),
    ]);
    let (_, out, _) =
        folkways_with_input(folder.path(), "play . --language ja", b"chat(sam, una)\nquit\n");
    assert!(out.contains("Una：「ようこそ。」") && out.contains("静かにする。"), "{out}");
}

#[test]
fn a_line_and_a_question_carry_their_files_and_a_missing_one_is_an_error() {
    let rules = r#"action show(me: Guest) { speaks en "Look." with "look.mp3" }
        question what(me: Guest) {
          after show(me)
          asks en "What is it?" with "cup.png"
          right en "A cup"
          wrong en "A hat"
        }"#;
    let (kb, scene) = ([PARLOUR, rules].concat(), format!("use: rules\n{PARLOUR_SCENE}"));
    let folder =
        folder(&[("rules.kb", &kb), ("scene.yaml", &scene), ("look.mp3", ""), ("cup.png", "")]);
    let (_, out, _) = folkways_with_input(folder.path(), "play .", b"show(sam)\n");
    assert!(out.contains("[recording: look.mp3]") && out.contains("[picture: cup.png]"), "{out}");
    std::fs::remove_file(folder.path().join("cup.png")).unwrap();
    assert!(Project::load(folder.path()).unwrap_err().to_string().contains("`cup.png` is missing"));
}
