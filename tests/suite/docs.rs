//! The examples in the docs are real.

use folkways::Project;

use crate::support::*;

fn blocks(page: &str, language: &str) -> String {
    fenced(&read(page), language)
}

#[test]
fn the_manuals_examples_together_make_a_town_that_runs() {
    let (kb, scene, script) = (
        ["language", "acting", "time", "beliefs", "culture", "norms", "motions", "spots", "looks"]
            .map(|page| blocks(&format!("docs/{page}.md"), "kb"))
            .concat(),
        blocks("docs/scenes.md", "yaml"),
        blocks("docs/scripts.md", "rhai"),
    );
    let project = load(&[("harbour.kb", &kb), ("scene.yaml", &scene), ("harbour.rhai", &script)]);
    let mut town = project.start(1);
    let day = run(&mut town, 12 * 60);
    assert_eq!((project.warnings(), &town.take_diagnostics()[..]), (&[][..], &[][..]));
    assert!(!all(&day, folkways::HappeningKind::Action, "stand_watch").is_empty());
    for action in ["draw_pay", "buy", "drink", "open", "wave", "whistle", "toast", "knock_twice"] {
        assert!(
            !all(&day, folkways::HappeningKind::Done, action).is_empty(),
            "nobody does `{action}`"
        );
    }
}

#[test]
fn the_examples_of_memories_conversations_and_stories_make_a_feud() {
    let pages = ["memories", "conversations", "stories"];
    let kb = pages.map(|page| blocks(&format!("docs/{page}.md"), "kb")).concat();
    let scene = "use: rules
places: {lane: }
crowds: {folk: {count: 5, is: Neighbour, at: lane, coins: 8..30}}
facts: ['folk_2.coins becomes 30', 'folk_1.coins becomes 20']
timeline: {start: folk_3.coins becomes 4, '06:30': 'pick_a_pocket(folk_1, folk_2)'}";
    let project = load(&[("rules.kb", &kb), ("scene.yaml", scene)]);
    let mut town = project.start(1);
    let day = run(&mut town, 12 * 60);
    assert_eq!((project.warnings(), &town.take_diagnostics()[..]), (&[][..], &[][..]));
    for action in ["frame", "borrow", "meet", "accuse"] {
        assert!(!all(&day, folkways::HappeningKind::Action, action).is_empty(), "{action}");
    }
    assert!(town.stories().iter().any(|tale| tale.name == "feud"));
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
fn the_readme_quotes_a_story_of_the_town() {
    let (_, printed, _) =
        folkways(&repository(""), "stories town --for 3d --seed 18 --only brought_to_book");
    let shown = blocks("README.md", "tale");
    assert!(
        shown.lines().count() > 5 && shown.lines().all(|line| printed.contains(line)),
        "{printed}"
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

#[test]
fn the_manuals_tests_pass() {
    let folder = folder(&[("tests.kb", &blocks("docs/testing.md", "kb"))]);
    let (exit, out, errors) = folkways(folder.path(), "test");
    assert!(exit == 0 && out.starts_with("ok"), "{out}{errors}");
}

/// Runs each command, and looks for the lines that are shown after it.
fn follow(session: &str, here: &mut std::path::PathBuf) {
    for step in format!("\n{session}").split("\n$ ").skip(1) {
        let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
        if let Some(folder) = command.strip_prefix("cd ") {
            here.push(folder);
            continue;
        }
        let (exit, out, errors) = folkways(here, command.strip_prefix("folkways ").unwrap());
        let printed = [out, errors].concat();
        let fails =
            shown.lines().any(|line| line.starts_with("error") || line.starts_with("FAILED"));
        assert_eq!(exit != 0, fails, "{command}:\n{printed}");
        for line in shown.lines().filter(|line| !["", "..."].contains(line)) {
            assert!(
                printed.lines().any(|printed_line| printed_line == line),
                "{command} lacks `{line}`:\n{printed}"
            );
        }
    }
}

/// Gives the folder in which it ends.
fn follow_tutorial(page: &str, start: &std::path::Path) -> std::path::PathBuf {
    let (page, mut here) = (read(page), start.to_owned());
    for (head, block) in
        page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
    {
        let text = |file: &str| std::fs::read_to_string(here.join(file)).unwrap_or_default();
        match head.split(' ').collect::<Vec<_>>()[..] {
            ["console"] => follow(block, &mut here),
            [_, "add", file] => std::fs::write(here.join(file), text(file) + block).unwrap(),
            [_, "change", file] => {
                let side = |mark: char| {
                    block
                        .lines()
                        .filter_map(|line| line.strip_prefix(mark))
                        .map(|line| line.get(1..).unwrap_or(""))
                        .collect::<Vec<_>>()
                        .join("\n")
                };
                assert_eq!(text(file).matches(&side('-')).count(), 1, "{block}");
                std::fs::write(here.join(file), text(file).replace(&side('-'), &side('+')))
                    .unwrap();
            }
            _ => assert_eq!(head, "text"),
        }
    }
    for command in ["check --deny-warnings", "fmt --check", "test"] {
        assert_eq!(folkways(&here, command).0, 0, "{command}");
    }
    here
}

#[test]
fn the_tutorial_can_be_followed_in_an_empty_folder() {
    let folder = folder(&[]);
    let here = follow_tutorial("docs/tutorial.md", folder.path());
    let (_, why, _) = folkways(&here, "why . clara --not bow");
    assert!(why.contains("Clara is not among those who keep that"), "{why}");
}

#[test]
fn the_teachers_tutorial_can_be_followed_in_an_empty_folder() {
    let folder = folder(&[]);
    let here = follow_tutorial("docs/teaching.md", folder.path());
    let (_, played, _) = folkways_with_input(&here, "play .", b"1\n\n2\n1\n1\n2\n");
    assert!(
        played.contains("Question: You have declined,") && played.contains("Sam goes home."),
        "{played}"
    );
}

#[test]
fn every_file_that_the_architecture_page_names_exists() {
    let folders = ["engine", "tests", "grammar", "editors", "kb", "docs"];
    let files: Vec<_> = folders.iter().flat_map(|folder| files_in(&repository(folder))).collect();
    let page = read("docs/architecture.md");
    let quoted = page.split("```").step_by(2).flat_map(|prose| prose.split('`').skip(1).step_by(2));
    let is_a_file =
        |name: &&str| [".rs", ".kb", ".pest", ".json", ".md"].iter().any(|end| name.ends_with(end));
    let named: Vec<&str> = quoted.filter(is_a_file).collect();
    assert!(named.len() > 50, "only {} files are named", named.len());
    for name in named {
        assert!(files.iter().any(|file| file.ends_with(name)), "there is no `{name}`");
    }
}

#[test]
fn the_plans_shown_for_schemers_are_the_ones_that_they_make() {
    let (kb, scene) = (blocks("docs/minds.md", "kb"), blocks("docs/minds.md", "yaml"));
    let start = |kb: &str| load(&[("rules.kb", kb), ("scene.yaml", &scene)]);
    assert_eq!(start(&kb).warnings(), []);
    let mut town = start(kb.split("relation distrusts").next().unwrap()).start(1);
    let plan = town.next_decision(Some("ana")).unwrap().to_string();
    assert!(plan.ends_with(&blocks("docs/minds.md", "plan")), "{plan}");

    let (_, plan, _) = folkways(&repository(""), "plan manor felix --seed 6 --at 15:05");
    assert!(plan.contains(&blocks("README.md", "plan")), "{plan}");
}
