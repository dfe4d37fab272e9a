//! `why`, and `run --compare`.

use std::time::Duration;

use folkways::HappeningKind::*;
use folkways::{Explanation, Project, Simulation};

use crate::support::*;

/// Asserts that an answer has some lines in order, each under its topic.
fn says(answer: &Explanation, lines: &[(&str, &str)]) {
    let mut rest = answer.reasons.iter();
    for (topic, text) in lines {
        assert!(
            rest.any(|reason| reason.topic == *topic && reason.text.contains(text)),
            "no {topic} `{text}` in\n{answer}"
        );
    }
}

/// The line of a file that a reason points to.
fn source(answer: &Explanation, text: &str) -> String {
    let reason = answer.reasons.iter().find(|reason| reason.text.contains(text)).unwrap();
    let (path, line, _) = reason.location().unwrap();
    read(path).lines().nth(line - 1).unwrap().trim().to_owned()
}

fn shipped(scene: &str, seed: u64) -> (Project, Simulation) {
    let project = Project::load(scene).unwrap();
    let town = project.start(seed);
    (project, town)
}

#[test]
fn the_host_does_not_report_a_theft_that_she_does_not_know_of() {
    let (project, town) = shipped("burglary", 44);
    let answer = town.why_not("mina", "report", project.moment("19:40").unwrap()).unwrap();
    assert!(
        answer
            .summary
            .ends_with("because Mina has not learnt that there has been a crime in some place.")
    );
    let lines = [
        ("belief", "Nobody has told Mina so."),
        ("belief", "Mina takes it that the necklace is in the study, as at the start."),
        ("truth", "In fact, Jo has the necklace."),
        ("cause", "Jo pockets the necklace."),
        ("witnesses", "Seen by:"),
        ("witnesses", "m away"),
    ];
    says(&answer, &lines);
    assert!(
        source(&answer, "It would arise if Mina believed that there")
            .starts_with("when crime(scene)")
    );
}

#[test]
fn the_officer_is_there_through_a_chain_of_people() {
    let (project, town) = shipped("burglary", 7);
    let answer = town.why("okafor", project.moment("19:57").unwrap()).unwrap();
    let lines = [
        ("action", "searches the study"),
        (
            "belief",
            "has been told by Sergeant Lind that there has been a crime in the study. The news dates from 19:52.",
        ),
        ("score", "is worth 80"),
        ("queue", "It has given way to \"radio\""),
        ("cause", "Vic pockets the watch."),
        ("cause", "Mina finds the watch gone."),
        ("cause", "the telephone is dead"),
        ("cause", "Mina tells Sergeant Lind that"),
        ("cause", "Sergeant Lind radios Constable Okafor."),
    ];
    says(&answer, &lines);
    assert_eq!(source(&answer, "is worth 80"), "priority 80");
}

#[test]
fn both_questions_get_a_true_answer_in_plain_words_in_every_storyline() {
    let project = Project::load("burglary").unwrap();
    let seeds = std::env::var("FOLKWAYS_STORYLINES").map_or(120, |seeds| seeds.parse().unwrap());
    for seed in project
        .explore(1..seeds, project.duration(), || {})
        .storylines
        .iter()
        .map(|storyline| storyline.seed)
    {
        let mut town = project.start(seed);
        let chronicle: Vec<_> = town.run_until(town.now() + project.duration()).collect();
        let host = town.why_not("mina", "report", town.now()).unwrap();
        let has_reported =
            all(&chronicle, Achieved, "report").iter().any(|happening| happening.args[0] == "mina");
        assert_eq!(host.summary.contains("did achieve"), has_reported, "{seed}: {host}");
        let deeds = ["search", "arrest"].into_iter().flat_map(|name| all(&chronicle, Action, name));
        let officer: Vec<_> =
            deeds.map(|deed| (town.why("okafor", deed.time).unwrap(), deed)).collect();
        for (answer, deed) in &officer {
            let reason =
                if deed.name == "search" { "that there has been a crime" } else { "looks guilty" };
            assert!(
                answer.summary.contains(reason)
                    || deed.time == all(&chronicle, Done, &deed.name)[0].time,
                "{seed}: {answer}"
            );
        }
        for answer in officer.iter().map(|(answer, _)| answer).chain([&host]) {
            let texts =
                || answer.reasons.iter().map(|reason| &reason.text).chain([&answer.summary]);
            assert!(
                texts().all(|text| !text.contains(['`', '_', '#'])) && !answer.reasons.is_empty(),
                "{seed}: {answer}"
            );
            assert!(
                answer
                    .reasons
                    .iter()
                    .all(|reason| reason.location().is_some() || reason.text.ends_with(':')),
                "{seed}: {answer:#?}"
            );
        }
    }
}

#[test]
fn scores_have_their_cultural_parts_and_the_policy_its_state_and_draw() {
    let (_, mut town) = shipped("harbour", 1);
    let chronicle = run(&mut town, 8 * 60);
    let answers: Vec<_> = chronicle
        .iter()
        .filter(|happening| happening.kind == Goal)
        .step_by(12)
        .take(12)
        .map(|goal| town.why(goal.agent.as_ref().unwrap(), goal.time).unwrap())
        .collect();
    let with = |text: &str| {
        answers
            .iter()
            .find(|answer| answer.reasons.iter().any(|reason| reason.text.contains(text)))
            .unwrap_or_else(|| panic!("{text}"))
    };
    says(
        with("Friendly ground: 6"),
        &[
            ("score", "Its priority is"),
            ("score", "which seems friendly"),
            ("score", "The walk: "),
            ("score", "Personal taste"),
        ],
    );
    says(
        with("Drawn: execute"),
        &[
            ("policy", "State: goal "),
            ("policy", "Odds of each choice: execute"),
            ("policy", "Drawn: execute"),
        ],
    );
    assert!(
        source(with("weighs it by"), "weighs it by").starts_with("weighs ")
            && source(with("Drawn"), "Drawn").contains("draw(odds)")
    );
}

const KB: &str = "kind Person is Agent { coins: 0.. = 1 }
goal drink(me: Person) {
  when time >= 06:10
  wants done sip(me)
  priority 60
}
action sip(me: Person) {
  needs me.coins >= 1
  takes 20 minutes
}
action bow(me: Person) { takes 1 minute }
norm manners(me: Person) {
  before sip(me)
  requires bow(me)
  explain en \"{me} should bow first.\"
  source \"a guide\"
}
goal doze(me: Person) {
  when yes
  wants done nap(me)
}
action nap(me: Person) { takes 1 hour }
";
const SCENE: &str = "use: rules\nthings: {ann: Person, bo: {is: Person, coins: 0}}";

#[test]
fn it_names_the_norm_the_need_that_failed_and_what_preempted_what() {
    let project = load(&[("rules.kb", KB), ("scene.yaml", SCENE)]);
    let (town, at) = (project.start(1), project.moment("06:10:30").unwrap());
    let norm =
        "\"bow\" is in the plan for the norm \"manners\". Ann should bow first. (Source: a guide)";
    says(
        &town.why("ann", at).unwrap(),
        &[
            ("norm", norm),
            ("queue", "It has given way to \"drink\", which holds the lead with 60."),
        ],
    );
    let answer = town.why_not("bo", "sip", at).unwrap();
    says(&answer, &[("need", "\"sip\" needs that Bo's coins is at least 1 (0 against 1).")]);
    assert!(answer.reasons.iter().any(|reason| reason.topic == "need"
        && matches!(reason.location(), Some((path, 8, 9)) if path.ends_with("rules.kb"))));
    assert!(
        town.why_not("ann", "drink", town.now())
            .unwrap()
            .summary
            .ends_with("because the time is before 06:10.")
    );
    assert_eq!(town.why_not("ann", "drnik", at).unwrap_err().hint(), "did you mean `drink`?");
}

#[test]
fn a_time_before_a_reload_is_answered_by_the_rules_of_that_time() {
    let folder = folder(&[("rules.kb", KB), ("scene.yaml", SCENE)]);
    let project = Project::load(folder.path().join("scene.yaml")).unwrap();
    let (mut town, [before, after]) =
        (project.start(1), ["06:15", "06:45"].map(|time| project.moment(time).unwrap()));
    run(&mut town, 20);
    let then = town.why("ann", before).unwrap();
    edit(&folder, "rules.kb", "priority 60", "priority 5");
    edit(&folder, "rules.kb", "kind Person", "action first(me: Person) {}\n\nkind Person");
    town.reload(&project.reread().unwrap());
    run(&mut town, 40);
    assert_eq!(town.why("ann", before).unwrap(), then);
    says(&then, &[("score", "\"drink\" is worth 60.")]);
    says(&town.why("ann", after).unwrap(), &[("queue", "At 5, it does not beat \"doze\"")]);
}

#[test]
fn a_traced_run_makes_the_decisions_of_the_real_one() {
    for scene in ["bakery", "clinic", "burglary", "harbour", "manor"] {
        let (project, mut town) = shipped(scene, 4);
        let chronicle = run_for(&mut town, project.duration().min(Duration::from_secs(8 * 3600)));
        let begun: Vec<_> = chronicle
            .iter()
            .filter(|happening| happening.kind == Action && happening.text.is_some())
            .collect();
        for start in begun.iter().rev().step_by(begun.len() / 6) {
            let is_brief = chronicle.iter().any(|happening| {
                happening.causes.contains(&start.id) && happening.time == start.time
            });
            let answer = town.why(start.agent.as_ref().unwrap(), start.time).unwrap();
            assert!(
                is_brief
                    || answer.reasons.iter().any(|reason| (reason.time, Some(&reason.text))
                        == (Some(start.time), start.text.as_ref())),
                "{start:?}: {answer}"
            );
        }
    }
}

#[test]
fn compare_shows_the_first_decision_that_differs_and_what_followed() {
    let folder = folder(&[
        ("rules.kb", KB),
        ("scene.yaml", SCENE),
        ("lazy.kb", &KB.replace("priority 60", "priority 5")),
        ("rich.yaml", &SCENE.replace("coins: 0", "coins: 5")),
    ]);
    let compare = |change: &[&str]| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_folkways"));
        let output = command
            .args(["run", "scene.yaml", "--for", "30m", "--json", "--compare"])
            .args(change)
            .current_dir(&folder)
            .output()
            .unwrap();
        let answer: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        ["before", "after"].map(|side| {
            let decision = &answer[side]["decision"];
            format!(
                "{} {} {}, {}",
                decision["agent"],
                decision["type"],
                decision["name"],
                answer[side]["only"].as_array().unwrap().len()
            )
            .replace('"', "")
        })
    };
    assert_eq!(compare(&["bo.coins becomes 5"]), ["bo stuck drink, 1", "bo goal drink, 5"]);
    assert_eq!(compare(&["rich.yaml"]), compare(&["bo.coins becomes 5"]));
    assert_eq!(
        compare(&["bo.coins becomes 5", "--at", "06:20"]),
        ["null null null, 0", "bo goal drink, 5"]
    );
    assert_eq!(compare(&["rules.kb=lazy.kb"]), ["bo stuck drink, 6", "null null null, 0"]);
    assert_eq!(compare(&["ann.coins becomes 9"]), ["null null null, 0"; 2]);
    let (code, told, _) = folkways(folder.path(), "run scene.yaml --for 30m --compare rich.yaml");
    assert!(code == 0 && told.contains("Only with the change:\n  06:10  Bo: bow."), "{told}");
    assert_eq!(folkways(folder.path(), "run scene.yaml --compare other.kb=lazy.kb").0, 1);
}

#[test]
fn no_answer_denies_what_it_cannot_know_or_hides_a_refusal() {
    let folder = folder(&[]);
    let asked = |line: &str| {
        Some(folkways(folder.path(), line)).map(|(_, out, errors)| out + errors.as_str()).unwrap()
    };
    asked("run burglary --seed 7 --for 30m --save half");
    for (line, wanted) in [
        ("why --resume half jo --not steal", "From 19:30 to 20:15, Jo has not done"),
        ("why burglary jo --seed 2 --not glass_breaks", "did happen to Jo, at 19:15."),
        ("why burglary lind --seed 47 --not radio", "Constable Okafor has a prisoner"),
        ("why burglary lind --seed 47 --not dispatch --at 19:40", "will not try it again before"),
        (
            "why burglary okafor --seed 7 --not arrest",
            "Constable Okafor sees no person who looks guilty",
        ),
        (
            "why burglary jo --seed 7 --not flee",
            "when it came nearest, Jo does not see any officer",
        ),
        ("why burglary vic --seed 7 --not force", "towards the goal \"burgle\""),
        ("why burglary mina --at 7:30", "the run ends on saturday 20:15"),
        ("why burglary", "and then an agent"),
    ] {
        assert!(asked(line).contains(wanted), "{line}: {}", asked(line));
    }
}
