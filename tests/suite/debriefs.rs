//! What a learner is told afterwards, the questions that they are asked, and the shipped lessons.

use folkways::{Simulation, Standing};
use rayon::prelude::*;

use crate::sitting::*;
use crate::support::*;

const CUSTOMS: &str = r#"norm quiet(me: Guest) {
  judged by Host
  forbids shout(me)
  mended by apologise(me)
  says en "{me} is too loud."
  says if offended en "{witness} winces."
  called en "Keeping your voice down"
  advice en "speak softly"
  explain en "the baby is asleep"
  source "the nurse"
  worth 6
}
norm greeting(me: Guest, host: Host) {
  judged by Host
  upon me sees host
  requires bow(me, host) within 1 minute
  worth 2
}
"#;

#[test]
fn a_breach_has_its_moment_the_reactions_the_advice_and_the_source() {
    let mut town = visit(CUSTOMS, "timeline: {'10:05': 'serve(una, sam)'}");
    make(&mut town, "bow(sam, una); wait; shout(sam)");
    let wanted = "  Keeping your voice down: BROKEN
    10:05  Sam is too loud.
           Just before: Una offers tea.
           You chose: Sam shouts.
           Offended: Una.
             Una winces.
           To try this moment again: `again 1`
    Better: Speak softly.
    Why: The baby is asleep.
    Source: the nurse
";
    let debrief = town.debrief().unwrap();
    assert!(debrief.to_string().contains(wanted), "{debrief}");
}

#[test]
fn the_score_follows_the_authors_weights_and_amends_earn_half() {
    for (choices, score) in [
        ("bow(sam, una)", 100),
        ("bow(sam, una); shout(sam)", 25),
        ("shout(sam); apologise(sam)", 37),
        ("wait", 0),
    ] {
        let mut town = visit(CUSTOMS, "");
        make(&mut town, choices);
        assert_eq!(town.debrief().unwrap().score, Some(score), "{choices}");
    }
}

#[test]
fn a_moment_can_be_tried_again_and_leaves_the_first_try_as_it_was() {
    let mut first = visit(CUSTOMS, "");
    make(&mut first, "bow(sam, una); take(sam)");
    let (then, menu) = (first.now(), first.prompt());
    make(&mut first, "shout(sam); leave(sam)");
    let debrief = first.debrief().unwrap();
    let mut second =
        first.retried(debrief.conduct.iter().find_map(|conduct| conduct.moment).unwrap()).unwrap();
    assert_eq!((second.now(), second.prompt()), (then, menu));
    make(&mut second, "leave(sam)");
    assert_eq!((second.debrief().unwrap().score, first.debrief()), (Some(100), Some(debrief)));
    assert!(first.retried(99).is_err());
}

#[test]
fn the_terminal_goes_back_to_a_moment_and_keeps_both_tries() {
    let folder = folder(&[
        ("rules.kb", &[PARLOUR, CUSTOMS].concat()),
        ("scene.yaml", &format!("use: rules\n{PARLOUR_SCENE}")),
    ]);
    let typed = b"bow(sam, una)\nshout(sam)\nleave(sam)\nagain 1\nleave(sam)\n";
    let (exit, out, _) = folkways_with_input(folder.path(), "play . --save a.save", typed);
    let scores: Vec<&str> = out.lines().filter(|line| line.starts_with("Score")).collect();
    assert_eq!((exit, scores), (0, vec!["Score: 25%", "Score: 100%"]), "{out}");
    let (_, marks, _) = folkways(folder.path(), "mark a.save a.2.save");
    assert!(marks.starts_with(" 25%  a\n100%  a.2  (retries: 1)\n"), "{marks}");
}

const QUESTIONS: &str = r#"question why_bow(me: Guest, host: Host) {
  after bow(me, host)
  asks en "Why bow to {host}?"
  right en "Respect"
  right en "She has served you" if host.has_offered
  wrong en "Habit"
  explain en "she is the elder"
}
question at_last {
  asks en "Was it good?"
  right en "Yes"
  wrong en "No"
  worth 3
}
"#;

fn answer(town: &mut Simulation, words: &str) -> bool {
    let choices = town.prompt().unwrap().choices;
    choose(town, &choices.iter().find(|choice| choice.text == words).unwrap().id);
    town.last_answered().unwrap().is_right
}

#[test]
fn a_question_comes_once_with_only_its_answers_and_takes_no_time() {
    let mut town = visit(QUESTIONS, "");
    choose(&mut town, "bow(sam, una)");
    let (asked_at, mut offered) = (town.now(), labels(&town));
    offered.sort();
    assert_eq!(town.prompt().unwrap().question.unwrap().asks.text, "Why bow to Una?");
    assert_eq!(offered, ["Habit", "Respect", "She has served you"]);
    assert!(town.debrief().unwrap().questions.iter().all(|open| open.right_answers.is_empty()));

    assert!(!answer(&mut town, "She has served you"));
    assert_eq!(town.last_answered().unwrap().explanation.unwrap().text, "She is the elder.");
    assert_eq!(town.now(), asked_at);
    make(&mut town, "bow(sam, una); leave(sam)");
    assert!(!town.is_play_over() && answer(&mut town, "Yes") && town.is_play_over());
    assert_eq!(town.debrief().unwrap().score, Some(75));
}

/// Programs and saves of release 1 know nothing of questions.
#[test]
fn a_host_that_makes_another_choice_is_asked_the_question_again() {
    let mut town = visit(QUESTIONS, "");
    assert_eq!(story(&make(&mut town, "bow(sam, una); shout(sam)")), ["Sam bows.", "Sam shouts."]);
    assert!(answer(&mut town, "Respect"));
}

#[test]
fn a_source_that_all_share_is_given_once_while_a_question_is_open() {
    let (_, out, _) = folkways_with_input(&repository(""), "play dinner", b"1\nquit\n");
    assert_eq!(out.matches("Source: ").count(), 1, "{out}");
}

#[test]
fn the_right_answer_can_depend_on_the_play_and_is_not_always_first() {
    let kb = [PARLOUR, QUESTIONS].concat();
    let project = load(&[
        ("rules.kb", &kb),
        ("scene.yaml", &format!("use: rules\n{PARLOUR_SCENE}facts: [una.has_offered becomes yes]")),
    ]);
    let first = |seed| {
        let mut town = playing(project.start(seed), "sam");
        to_next_turn(&mut town);
        choose(&mut town, "bow(sam, una)");
        let first = labels(&town).remove(0);
        assert!(answer(&mut town, "She has served you"));
        first
    };
    assert_eq!((1..20).map(first).collect::<std::collections::BTreeSet<_>>().len(), 3);
}

#[test]
fn the_manuals_lesson_loads_and_asks_its_question() {
    let scene = "places: {hall: }\nthings: {sam: {is: Guest, at: hall}, una: {is: Host, at: hall}}";
    let mut town = playing(town(&fenced(&read("docs/lessons.md"), "kb"), scene), "sam");
    to_next_turn(&mut town);
    assert_eq!(labels(&town)[0], "Bow");
    assert_eq!(story(&choose(&mut town, "bow(sam, una)")), ["Sam bows politely to Una."]);
    assert!(answer(&mut town, "Wait to be offered some"));
}

fn debrief_of(lesson: &str, style: &str, options: &str) -> String {
    let command = format!("play {lesson} --style {style} {options}");
    let (exit, out, errors) = folkways(&repository(""), command.trim_end());
    assert_eq!((exit, &*errors), (0, ""), "{lesson} {style}");
    out.rsplit_once(" ===\n").unwrap().1.to_owned()
}

#[test]
fn each_shipped_lesson_tells_the_polite_from_the_rude_and_praises_no_passive_learner() {
    ["dinner", "market", "majlis", "first_day"].into_par_iter().for_each(|lesson| {
        let [polite, rude, passive] =
            ["polite", "rude", "passive"].map(|style| debrief_of(lesson, style, ""));
        let score = |page: &str| page.split(['%', ' ']).nth(1).unwrap().parse::<u32>().unwrap();
        let count = |page: &str, mark: &str| page.matches(&format!(": {mark}")).count();
        assert!(score(&polite) == 100 && count(&polite, "BROKEN") == 0, "{polite}");
        assert!(score(&rude) < 40 && count(&rude, "BROKEN") >= 4, "{rude}");
        assert!(
            score(&passive) <= 10 && count(&passive, "not tried") > count(&rude, "not tried"),
            "{passive}"
        );
        assert!(!passive.contains("[x]"), "{passive}");
    });
}

#[test]
fn each_shipped_lesson_has_its_debrief_in_its_language() {
    for (lesson, language) in
        [("dinner", "ko"), ("market", "es"), ("majlis", "ar"), ("first_day", "ja")]
    {
        let page = debrief_of(lesson, "rude", &format!("--language {language}"));
        for english in [
            "Score",
            "Customs",
            "BROKEN",
            "Better:",
            "Why:",
            "You chose",
            "Offended",
            "Your answer",
        ] {
            assert!(!page.contains(english), "{english} in\n{page}");
        }
    }
}

#[test]
fn a_dinner_guest_who_greets_nobody_and_keeps_the_gift_gives_offence() {
    let page = debrief_of("dinner", "silent", "");
    for custom in ["Greet every elder", "Hand over your gift", "Answer an offered cup"] {
        assert!(page.contains(&format!("{custom}: BROKEN")), "{custom}\n{page}");
    }
    assert!(!page.contains("well-mannered") && !page.contains("Do come again"), "{page}");
}

#[test]
fn a_shopper_who_walks_out_on_an_order_is_minded_and_can_order_elsewhere() {
    let mut town = at_first_turn("market", "sam");
    let mut take = |start: &str| {
        for _ in 0..40 {
            match ids(&town).into_iter().find(|id| id.starts_with(start)) {
                Some(id) => return drop(choose(&mut town, &id)),
                None => drop(choose(&mut town, "wait")),
            }
        }
        panic!("`{start}` is never offered");
    };
    for start in [
        "go(sam, fruit",
        "order_at_the_stall(sam, tomatoes",
        "ask_for(",
        "go(sam, cheese",
        "order_at_the_stall(sam, manchego",
    ] {
        take(start);
    }
    let debrief = town.debrief().unwrap();
    let custom = debrief.customs.iter().find(|custom| custom.norm == "see_an_order_through");
    assert_eq!(custom.unwrap().standing, Standing::Broken);
    assert!(debrief.conduct.iter().any(|conduct| conduct.norm == "see_an_order_through"
        && conduct.offended.contains(&"Carmen".to_owned())));
}

#[test]
fn the_office_visit_written_again_passes_in_under_half_the_lines() {
    let new = repository("tests/lessons/office_visit");
    for command in ["check --deny-warnings", "fmt --check", "test"] {
        let (exit, out, errors) = folkways(&new, command);
        assert_eq!(exit, 0, "{command}: {out}{errors}");
    }
    let Some(old) = shared("release-1/office-visit") else { return };
    let lines = |folder| -> usize {
        let is_source = |file: &std::path::PathBuf| {
            file.extension().is_some_and(|end| end == "kb" || end == "yaml")
        };
        files_in(folder)
            .into_iter()
            .filter(is_source)
            .map(|file| std::fs::read_to_string(file).unwrap().lines().count())
            .sum()
    };
    assert!(2 * lines(&new) < lines(&old), "{} against {}", lines(&new), lines(&old));
}

#[test]
fn the_debrief_says_what_an_indirect_refusal_meant() {
    let refusal = "What was meant\n  Sultan: “In sha' Allah, all will be for the best. We shall see.”\n    Meaning: No. Others heard you ask, and he would not have them hear you refused.\n";
    let page = debrief_of("majlis", "rude", "");
    assert!(page.contains(refusal), "{page}");
    assert!(debrief_of("majlis", "rude", "--language ar").contains("ما كان مقصودًا\n"));

    // Until its question is answered, it would give that away.
    let mut town = at_first_turn("majlis", "daniel");
    let mut has_heard_it = false;
    while let Some(id) = ids(&town).into_iter().next().filter(|_| !has_heard_it) {
        choose(&mut town, &id);
        has_heard_it = holds(&town, "daniel.has_proposed");
    }
    assert!(has_heard_it && town.debrief().unwrap().meanings.is_empty());
}

#[test]
fn a_player_is_marked_on_honesty_by_what_they_believe() {
    let kb = r#"extend Guest { is_rich: yes or no = no }
    conversation pry(me: Host, guest: Guest) {
      me en "Are you rich?"
      guest chooses {
        boast en "Very." { tells me that guest.is_rich is yes }
        own_up en "No." { tells me that guest.is_rich is no }
      }
    }
    norm honesty(me: Guest) {
      judged by Host
      forbids lying
    }"#;
    for (choice, standing) in [("boast", Standing::Broken), ("own_up", Standing::Kept)] {
        let goal = "\ngoal find_out(me: Host, guest: Guest) { wants done pry(me, guest) }";
        let mut town = visit(&format!("{kb}{goal}"), "timeline: {'10:01': 'find_out(una, sam)'}");
        for _ in 0..4 {
            let found = ids(&town).into_iter().find(|id| id.starts_with(choice));
            choose(&mut town, found.as_deref().unwrap_or("wait"));
        }
        let debrief = town.debrief().unwrap();
        assert_eq!(debrief.customs[0].standing, standing, "{debrief}");
    }
}
