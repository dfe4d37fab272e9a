//! The examples in the docs are real.

use folkways::Project;

use crate::support::*;

fn blocks(page: &str, language: &str) -> String {
    read(page)
        .split(&format!("```{language}\n"))
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap())
        .collect()
}

#[test]
fn the_manuals_examples_together_make_a_town_that_runs() {
    let (kb, scene, script) = (
        ["language", "acting", "beliefs", "culture", "motions"]
            .map(|page| blocks(&format!("docs/{page}.md"), "kb"))
            .concat(),
        blocks("docs/scenes.md", "yaml"),
        blocks("docs/scripts.md", "rhai"),
    );
    let project = load(&[("harbour.kb", &kb), ("scene.yaml", &scene), ("harbour.rhai", &script)]);
    let mut town = project.start(1);
    let day = run(&mut town, 12 * 60);
    assert_eq!((project.warnings(), &town.take_diagnostics()[..]), (&[][..], &[][..]));
    for action in ["draw_pay", "buy", "drink", "open", "wave", "whistle", "toast", "knock_twice"] {
        assert!(
            !all(&day, folkways::HappeningKind::Done, action).is_empty(),
            "nobody does `{action}`"
        );
    }
}

#[test]
fn the_readme_shows_what_the_bakery_prints() {
    let project = Project::load("bakery").unwrap();
    let story = run(&mut project.start(1), 60)
        .into_iter()
        .filter_map(|h| Some(format!("{}  {}\n", h.time, h.text?)));
    let printed =
        story.collect::<String>() + &*project.start(1).next_decision(None).unwrap().to_string();
    let shown = blocks("README.md", "text");
    assert!(shown.lines().count() > 10);
    shown
        .lines()
        .for_each(|line| assert!(printed.contains(line), "the bakery does not print: {line}"));
}

#[test]
fn the_readme_shows_a_storyline_of_the_burglary() {
    let project = Project::load("burglary").unwrap();
    let steps = project.explore(7..8, project.duration(), || {}).storylines.remove(0).steps;
    let shown = blocks("README.md", "storyline");
    assert_eq!(shown.lines().count(), steps.len());
    assert!(
        shown
            .lines()
            .zip(steps)
            .all(|(line, step)| line.contains(&step.name) && line.ends_with(&step.text.unwrap()))
    );
}

#[test]
fn the_manual_shows_what_why_prints() {
    let (_, printed, _) =
        folkways(&repository(""), "why burglary mina --seed 7 --not report --at 19:25");
    let shown = blocks("docs/why.md", "why");
    assert!(
        shown.lines().count() > 5 && shown.lines().all(|line| printed.contains(line)),
        "{printed}"
    );
}
