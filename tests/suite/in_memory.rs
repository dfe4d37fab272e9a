//! A project whose files are in memory, as a browser or a game's asset pack has them.

use folkways::{Diagnostics, Happening, Project, Simulation};
use tempfile::TempDir;

use crate::support::*;

const SCENE: &str = "use: tea
scripts: habits
start: monday 07:00
places:
  corner: Cafe
  farm: House
things:
  zoe: {is: Regular, home: farm}
  ana: {is: Regular, home: farm}
";
const TEA: &str = r#"use parts/kinds
goal refresh(me: Regular) {
  when me.thirst >= 60
  seeks tea at cafe
  wants done sip(me, cafe)
}
action sip(me: Regular, cafe: Place) {
  needs me at cafe
  causes me.thirst becomes 0
  takes 10 minutes
  says en "{me} sips tea."
}
"#;
const KINDS: &str = "use std/people
affordance tea
kind Cafe is Place {
  affords tea from 07:00 to 18:00
}
kind Regular is Person {
  thirst: 0..100 = 50, drifts 30 per hour
}
";
const HABITS: &str = r#"fn decide(me, goal, venue) {
    if me.id() == "zoe" && me.thirst < 70.0 { 5 } else { 0 }
}
"#;
const FILES: [(&str, &str); 4] = [
    ("scenes/morning.yaml", SCENE),
    ("kb/tea.kb", TEA),
    ("kb/parts/kinds.kb", KINDS),
    ("scripts/habits.rhai", HABITS),
];
const NO_FILES: [(&str, &str); 0] = [];

fn morning(project: &Project) -> Vec<Happening> {
    run(&mut project.start(1), 120)
}

/// Loads the files with one piece of their text replaced.
fn load_with(old: &str, new: &str) -> Result<Project, Diagnostics> {
    Project::load_from_memory("morning", FILES.map(|(path, text)| (path, text.replace(old, new))))
}

#[test]
fn a_scene_in_memory_tells_the_story_that_it_does_from_the_disk() {
    let from_disk = morning(&Project::load(folder(&FILES).path().join(FILES[0].0)).unwrap());
    assert!(story(&from_disk).contains(&"Zoe sips tea."), "{:?}", story(&from_disk));
    let without_script = morning(&load_with("scripts: habits\n", "").unwrap());
    assert_ne!(without_script, from_disk);
    for name in ["morning", "scenes/morning.yaml", "./kb/../scenes/morning.yaml"] {
        let project = Project::load_from_memory(name, FILES).unwrap();
        assert_same(&morning(&project), &from_disk, name);
        assert_same(&morning(&project.reread().unwrap()), &from_disk, name);
    }
}

#[test]
fn an_error_in_memory_has_its_file_line_and_column() {
    for (old, new, place, hint) in [
        ("corner: Cafe", "corner: Cafee", ("scenes/morning.yaml", 5, 11), "`Cafe`"),
        ("scripts: habits", "scripts: habit", ("scenes/morning.yaml", 2, 10), "`habits`"),
        ("use parts/kinds", "use parts/kind", ("kb/tea.kb", 1, 5), "`parts/kinds`"),
        ("is Person", "is Persom", ("kb/parts/kinds.kb", 6, 17), "`Person`"),
        ("me.id()", "me.\0id()", ("scripts/habits.rhai", 2, 11), "NUL"),
    ] {
        let errors = load_with(old, new).unwrap_err();
        assert_eq!(errors[0].location(), Some(place), "{errors}");
        assert!(errors[0].hint().contains(hint), "{errors}");
    }
}

#[test]
fn no_name_leads_from_memory_to_the_disk() {
    // Tests run in the repository, where these are files.
    let errors = Project::load_from_memory("scenes/bakery.yaml", NO_FILES).unwrap_err();
    assert_eq!(errors[0].message(), "there is no scene called `scenes/bakery.yaml`");
    let full_path = repository("kb/bakery.kb");
    for (name, message) in [
        ("kb/bakery.kb", "there is no file called"),
        (full_path.to_str().unwrap(), "leads outside the project"),
        ("../../bakery.kb", "leads outside the project"),
    ] {
        let errors = Project::load_from_memory("scene", [("scene.yaml", format!("use: '{name}'"))]);
        let errors = errors.unwrap_err();
        assert!(errors[0].message().contains(message), "{errors}");
    }
}

#[test]
fn a_file_whose_path_no_name_could_reach_is_refused() {
    for path in ["/kb/more.kb", "../more.kb"] {
        let errors = Project::load_from_memory("morning", FILES.into_iter().chain([(path, "")]));
        assert_eq!(errors.unwrap_err()[0].message(), format!("`{path}` leads outside the project"));
    }
}

/// The built-in bakery, in which one built-in KB has given way to a file in memory.
fn reworded_bakery() -> Project {
    let food = read("kb/std/food.kb").replace("{buyer} buys", "{buyer} purchases");
    Project::load_from_memory("bakery", [("kb/std/food.kb", food)]).unwrap()
}

#[test]
fn a_file_in_memory_wins_over_a_built_in_one() {
    let purchases = |project: &Project| story(&morning(project)).concat().contains("purchases");
    assert!(!purchases(&Project::load_from_memory("bakery", NO_FILES).unwrap()));
    assert!(purchases(&reworded_bakery()) && purchases(&reworded_bakery().reread().unwrap()));
}

#[test]
fn a_save_of_files_in_memory_goes_on_with_its_copies_of_them() {
    for project in [Project::load_from_memory("morning", FILES).unwrap(), reworded_bakery()] {
        let (folder, mut town) = (TempDir::new().unwrap(), project.start(1));
        let save = folder.path().join("save");
        run(&mut town, 1);
        town.save(&save).unwrap();
        let (mut resumed, changes) = Simulation::resume(&save).unwrap();
        assert_eq!(changes, Default::default());
        assert_same(&run(&mut resumed, 120), &run(&mut town, 120), "");
    }
}
