//! The shipped clinic and burglary, whose storylines meet only through the world.

use std::time::Duration;

use folkways::HappeningKind::*;
use folkways::{Happening, HappeningKind, Project};

use crate::support::*;

fn run_to_end(project: &Project, seed: u64) -> Vec<Happening> {
    let mut town = project.start(seed);
    let chronicle = run_for(&mut town, project.duration());
    assert_eq!(town.take_diagnostics(), []);
    chronicle
}

/// A kind of happening, its name, and someone who must be among its arguments.
type Mark<'a> = (HappeningKind, &'a str, &'a str);

fn has_mark(happening: &Happening, (kind, name, who): Mark) -> bool {
    happening.kind == kind
        && happening.name == name
        && (who.is_empty() || happening.args.iter().any(|arg| arg == who))
}

/// The happenings that match some marks, in that order.
fn in_order<'h>(chronicle: &'h [Happening], marks: &[Mark]) -> Option<Vec<&'h Happening>> {
    let mut rest = chronicle.iter();
    marks.iter().map(|&mark| rest.find(|happening| has_mark(happening, mark))).collect()
}

fn count(chronicle: &[Happening], mark: Mark) -> usize {
    chronicle.iter().filter(|happening| has_mark(happening, mark)).count()
}

/// Whether some marks all fall within one unbroken run of an action.
fn during(chronicle: &[Happening], name: &str, who: &str, marks: &[Mark]) -> bool {
    let ends = chronicle.iter().filter(|happening| has_mark(happening, (Done, name, who)));
    { ends }
        .any(|end| in_order(&chronicle[end.causes[0] as usize..end.id as usize], marks).is_some())
}

fn clinic() -> Vec<Happening> {
    let project = Project::load("clinic").unwrap();
    run_to_end(&project, project.seed())
}

#[test]
fn treatment_and_payment_keep_their_order_while_a_phone_call_cuts_in() {
    let marks = [
        (Done, "sign_in"),
        (Action, "treat"),
        (Interrupted, "treat"),
        (Done, "ring"),
        (Continued, "treat"),
        (Done, "treat"),
        (Done, "prescribe"),
        (Action, "pay"),
        (Done, "pay"),
    ];
    let chronicle = clinic();
    assert!(in_order(&chronicle, &marks.map(|(kind, name)| (kind, name, "noor"))).is_some());
    assert_eq!(count(&chronicle, (Action, "pay", "noor")), 1);
}

#[test]
fn noor_eats_while_walking() {
    assert!(during(&clinic(), "go", "noor", &[(Action, "munch", "noor"), (Done, "munch", "noor")]));
}

#[test]
fn noor_chats_while_walking_home_and_resumes_the_chat_after_a_report() {
    let marks = [
        (Action, "chat"),
        (Interrupted, "chat"),
        (Done, "ring_police"),
        (Continued, "chat"),
        (Done, "chat"),
    ];
    assert!(during(&clinic(), "go", "flat", &marks.map(|(kind, name)| (kind, name, "noor"))));
}

#[test]
fn the_cook_dodges_a_stray_ball_and_goes_on_carrying_the_dish() {
    let marks = [
        (Done, "kick", "ball"),
        (Mishap, "incoming", "otto"),
        (Action, "dodge", "otto"),
        (Done, "dodge", "otto"),
    ];
    assert!(during(&clinic(), "carry", "otto", &marks));
}

fn burglary(seed: u64) -> Vec<Happening> {
    run_to_end(&Project::load("burglary").unwrap(), seed)
}

#[test]
fn a_thousand_burglaries_tell_many_storylines_and_none_dominates() {
    let project = Project::load("burglary").unwrap();
    let found = project.explore(1..1001, project.duration(), || {});
    assert_eq!(found.diagnostics, []);
    assert!(found.storylines.len() >= 25 && found.storylines[0].count < 500);
    assert_eq!(found.storylines.iter().map(|storyline| storyline.count).sum::<u64>(), 1000);
    for storyline in found.storylines.iter().step_by(20) {
        let again = project.explore(storyline.seed..storyline.seed + 1, project.duration(), || {});
        assert_eq!(again.storylines[0].steps, storyline.steps);
    }
}

#[test]
fn a_theft_goes_unnoticed() {
    let chronicle = burglary(44);
    assert_eq!(
        (count(&chronicle, (Done, "steal", "")), count(&chronicle, (Done, "go_to_ground", ""))),
        (2, 2)
    );
    assert_eq!(
        count(&chronicle, (Told, "crime", "")) + count(&chronicle, (Goal, "give_chase", "")),
        0
    );
}

#[test]
fn the_phone_is_dead_and_the_host_finds_another_way() {
    let dead =
        [(Mishap, "line_fault", ""), (Told, "crime", ""), (Failed, "ring_police", "telephone")];
    let ways = [(21, (Done, "ring_police", "ines")), (7, (Done, "report_at_the_desk", "mina"))];
    for (seed, way) in ways {
        assert!(
            in_order(&burglary(seed), &[&dead[..], &[way, (Done, "radio", "")]].concat()).is_some()
        );
    }
}

#[test]
fn the_police_come_too_late() {
    let chronicle = burglary(19);
    let marks = [
        (Done, "cry_thief", ""),
        (Done, "ring_police", ""),
        (Done, "go_to_ground", ""),
        (Action, "search", ""),
        (Done, "search", ""),
    ];
    assert!(in_order(&chronicle, &marks).is_some());
    assert_eq!(
        (count(&chronicle, (Done, "go_to_ground", "")), count(&chronicle, (Done, "arrest", ""))),
        (2, 0)
    );
}

#[test]
fn a_chase_ends_in_an_arrest() {
    let chronicle = burglary(8);
    let found = in_order(
        &chronicle,
        &[(Action, "arrest", ""), (Done, "arrest", ""), (Done, "lock_up", "")],
    )
    .unwrap();
    let flight = [Action, Interrupted].map(|kind| (kind, "run", &*found[1].args[1]));
    let flight = in_order(&chronicle, &flight).unwrap();
    assert_eq!([flight[0].time, flight[1].time], [found[0].time, found[1].time]);
    assert!(
        found[1].time.millis() - found[0].time.millis() > 30_000
            && found[1].place.as_deref() == Some("outdoors")
    );
}

#[test]
fn one_burglar_is_caught_and_one_gets_away_with_the_loot() {
    let chronicle = burglary(5);
    let caught = &all(&chronicle, Done, "lock_up")[0].args[1];
    let other = if caught == "jo" { "vic" } else { "jo" };
    assert!(
        in_order(&chronicle, &[(Done, "steal", other), (Done, "go_to_ground", other)]).is_some()
    );
    assert_eq!(count(&chronicle, (Done, "go_to_ground", caught)), 0);
}

#[test]
fn a_patrol_happens_by_and_stops_it_at_the_window() {
    let chronicle = burglary(3);
    let marks = [
        (Action, "force", ""),
        (Goal, "give_chase", ""),
        (Interrupted, "force", ""),
        (Done, "arrest", ""),
    ];
    assert!(in_order(&chronicle, &marks).is_some());
    assert_eq!(["radio", "force", "steal"].map(|name| count(&chronicle, (Done, name, ""))), [0; 3]);
}

#[test]
fn no_script_or_timeline_picks_an_outcome() {
    for scene in ["scenes/burglary.yaml", "scenes/clinic.yaml"] {
        assert!(
            !read(scene)
                .lines()
                .any(|line| line.starts_with("timeline") || line.starts_with("scripts"))
        );
    }
}

#[test]
fn no_storyline_names_a_rule_of_another_or_uses_its_file() {
    let code = |path: &std::path::PathBuf| {
        // A lesson is in several files, which bear its name.
        let parts = format!("use lessons/{}_", path.file_stem().unwrap().display());
        let with_parts = |line: &str| match line.starts_with(&parts) {
            true => read(&format!("kb/{}.kb", &line["use ".len()..])),
            false => line.to_owned(),
        };
        let text = std::fs::read_to_string(path).unwrap();
        let text = text.lines().map(with_parts).collect::<Vec<_>>().join("\n");
        text.lines()
            .filter(|line| !line.starts_with(&parts))
            .map(|line| line.split(['#', '"']).next().unwrap().trim().to_owned())
            .collect::<Vec<_>>()
    };
    let files: Vec<Vec<String>> = files_in(&repository("kb/stories")).iter().map(code).collect();
    let words = |line: &str| {
        line.split(|c: char| !c.is_alphanumeric() && c != '_')
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    for (index, file) in files.iter().enumerate() {
        assert!(
            file.iter()
                .filter(|line| line.starts_with("use "))
                .all(|line| line.starts_with("use std/"))
        );
        let is_rule = |line: &&String| {
            ["goal ", "action ", "event ", "mishap "].iter().any(|word| line.starts_with(word))
        };
        let rules: Vec<String> =
            file.iter().filter(is_rule).map(|line| words(line).remove(1)).collect();
        assert!(!rules.is_empty());
        for line in
            files.iter().enumerate().filter(|other| other.0 != index).flat_map(|other| other.1)
        {
            assert!(words(line).iter().all(|word| !rules.contains(word)), "{line}");
        }
    }
}

#[test]
fn a_stray_dog_added_to_the_list_of_files_gets_mixed_up_in_the_old_storylines() {
    let scene = read("scenes/burglary.yaml")
        .replace("stories/police]", "stories/police, stories/stray_dog]");
    let project = load(&[("scene.yaml", &scene)]);
    let found = project.explore(1..201, Duration::from_secs(45 * 60), || {});
    let mixes = |names: &[&str]| {
        let has_all = |storyline: &&folkways::Storyline| {
            let mut steps = storyline.steps.iter().filter(|step| step.kind == Done);
            names.iter().all(|name| steps.any(|step| step.name == *name))
        };
        found.storylines.iter().find(has_all).map(|storyline| storyline.seed)
    };
    assert!(mixes(&["bite", "arrest"]).is_some() && mixes(&["bite", "steal"]).is_some());
    // It is the dog that brings the host to the study, where she finds the burglars.
    let chronicle = run_to_end(&project, mixes(&["bark", "cry_thief"]).unwrap());
    let cause = |happening: &Happening| &chronicle[happening.causes[0] as usize - 1];
    assert_eq!(cause(cause(all(&chronicle, Goal, "look_into")[0])).name, "bark");
}
