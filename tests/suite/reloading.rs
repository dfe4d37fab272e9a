//! Edits to the files of a town that is running.

use std::time::Duration;

use folkways::HappeningKind::*;
use folkways::{Changes, Happening, Project, Simulation};
use tempfile::TempDir;

use crate::support::*;

const KB: &str = "layer folk { hill, river }
affordance bread
relation likes(a: Person, b: Person)
kind Loaf { price: 0.. = 2 }
kind Shop is Place {
  affords bread
  holds 3 Loaf
}
kind Person is Agent {
  coins: 0.. = 10 to 20
  mood: one of { calm, cross } = calm
}
goal shop(me: Person) {
  when me.mood is calm
  seeks bread at shop: Shop
  wants done buy(me, _, shop)
  wants done chew(me)
  again after 5 hours
}
action buy(me: Person, loaf: Loaf, shop: Shop) {
  needs loaf.holder is shop and me at shop
  causes loaf.holder becomes me
  causes me.coins falls by loaf.price
  takes 5 minutes
}
action chew(me: Person) { takes 30 minutes }
goal doze(me: Person) {
  when me.mood is cross
  wants done nap(me)
}
action nap(me: Person) { takes 2 hours }
action bow(me: Person) { takes 1 minute }
";

const SCENE: &str = "use: rules
map: {grid: [4, 1], block: 200m}
regions:
  all: {rect: [0, 0, 800, 200], folk: hill}
places:
  hut: {position: [40, 20]}
  store: {is: Shop, position: [760, 20]}
things:
  ann: {is: Person, home: hut}
  bo: {is: Person, home: hut, mood: cross}
";

/// Ann walks for ten minutes, buys for five and chews for thirty. Bo naps.
struct EditedRun {
    folder: TempDir,
    project: Project,
    town: Simulation,
}

impl EditedRun {
    fn after(minutes: u64) -> Self {
        let folder = folder(&[("rules.kb", KB), ("scene.yaml", SCENE)]);
        let project = Project::load(folder.path().join("scene.yaml")).unwrap();
        let mut town = project.start(1);
        run(&mut town, minutes);
        Self { folder, project, town }
    }

    fn edit(&mut self, old: &str, new: &str) -> Changes {
        let is_kb =
            std::fs::read_to_string(self.folder.path().join("rules.kb")).unwrap().contains(old);
        edit(&self.folder, if is_kb { "rules.kb" } else { "scene.yaml" }, old, new);
        self.town.reload(&self.project.reread().unwrap_or_else(|errors| panic!("{errors}")))
    }

    fn go_on(&mut self, minutes: u64) -> Vec<Happening> {
        let chronicle = run(&mut self.town, minutes);
        assert_eq!(self.town.take_diagnostics(), []);
        chronicle
    }

    fn position(&self, agent: &str) -> [f32; 2] {
        self.town.frame().figures.into_iter().find(|figure| figure.id == agent).unwrap().position
    }
}

#[test]
fn comments_layout_and_a_broken_edit_leave_the_future_identical() {
    for scene in SHIPPED {
        let folder = workshop();
        let project = shipped(folder.path().join(format!("scenes/{scene}.yaml")));
        let (mut town, slice) =
            (project.start(3), project.duration().min(Duration::from_secs(6 * 3600)) / 3);
        let whole: Vec<_> = project.start(3).run_until(town.now() + slice * 3).collect();
        let mut pieces: Vec<_> = town.run_until(town.now() + slice).collect();
        for path in files_in(folder.path()) {
            let mark = if path.extension().unwrap() == "rhai" { "//" } else { "#" };
            let text = std::fs::read_to_string(&path)
                .unwrap()
                .replace("{\n", &format!("{{  {mark} a remark\n\n"));
            std::fs::write(path, format!("{mark} A heading.\n{text}")).unwrap();
        }
        assert_eq!(town.reload(&project.reread().unwrap()), Changes::default());
        pieces.extend(town.run_until(town.now() + slice));
        edit(&folder, "kb/std/core.kb", "kind Way", "knid Way");
        assert!(project.reread().unwrap_err().has_errors());
        pieces.extend(town.run_until(town.now() + slice));
        assert_same(&pieces, &whole, scene);
    }
}

#[test]
fn new_wording_is_used_at_once_and_changes_nothing_else() {
    let mut edited = EditedRun::after(12);
    assert_eq!(
        edited.edit("takes 30 minutes }", "takes 30 minutes\n says en \"{me} chews.\" }"),
        Changes::default()
    );
    assert_eq!(story(&edited.go_on(10)), ["Ann chews."]);
}

#[test]
fn only_the_plans_that_an_edit_touches_are_made_again() {
    let mut edited = EditedRun::after(12);
    let (plans, changes) =
        (edited.town.counts().plans, edited.edit("takes 30 minutes", "takes 3 minutes"));
    assert_eq!((changes.changed, changes.lost), (vec!["action chew changed".to_owned()], vec![]));
    let rest = edited.go_on(10);
    assert_eq!(deeds(&rest), ["buy", "chew"]);
    assert!(
        rest.iter()
            .all(|happening| happening.kind != Interrupted
                && happening.agent.as_deref() != Some("bo"))
    );
    assert_eq!((rest[0].kind, edited.town.counts().plans - plans), (Reload, 1));
}

#[test]
fn an_edited_action_starts_again_and_what_was_done_stays_done() {
    let mut edited = EditedRun::after(20);
    let coins = number(&edited.town, "ann.coins");
    edited.edit("takes 30 minutes", "takes 3 minutes");
    let rest = log(&edited.go_on(10), &[Interrupted, Action, Done]);
    assert_eq!(
        rest,
        ["06:20:00 interrupted chew ann", "06:20:00 action chew ann", "06:23:00 done chew ann"]
    );
    assert_eq!(number(&edited.town, "ann.coins"), coins);
}

#[test]
fn a_new_norm_gets_into_a_plan_that_is_under_way() {
    let mut edited = EditedRun::after(5);
    edited.edit(
        "action bow",
        "norm manners(me: Person) {\n before buy(me, _, _)\n requires bow(me)\n}\naction bow",
    );
    assert_eq!(deeds(&edited.go_on(20)), ["bow", "buy"]);
}

#[test]
fn people_keep_their_state_when_declarations_come_go_and_move() {
    let mut edited = EditedRun::after(20);
    let (coins, position) = (
        ["ann.coins", "bo.coins"].map(|expression| number(&edited.town, expression)),
        edited.position("ann"),
    );
    edited.edit(
        "layer folk",
        "kind Aardvark is Agent { luck: 0..9 = 1 }\naction aaa(me: Agent) {}\nlayer folk",
    );
    edited.edit("  coins:", "  age: 0..99 = 20 to 60\n  coins:");
    edited.edit("{ calm, cross }", "{ glad, cross, calm }");
    edited.edit("action bow(me: Person) { takes 1 minute }", "");
    assert_eq!(
        (
            ["ann.coins", "bo.coins"].map(|expression| number(&edited.town, expression)),
            edited.position("ann")
        ),
        (coins, position)
    );
    assert!(holds(
        &edited.town,
        "bo.mood is cross and ann.age >= 20 and some l: Loaf where l.holder is ann"
    ));
    let rest = edited.go_on(110);
    assert_eq!((deeds(&rest), log(&rest, &[Interrupted])), (vec!["chew", "nap"], vec![]));
}

#[test]
fn a_new_starting_value_reaches_only_what_the_run_has_not_changed() {
    let mut edited = EditedRun::after(20);
    let coins = number(&edited.town, "ann.coins");
    edited.edit("= 10 to 20", "= 100");
    edited.edit("0.. = 2", "0.. = 7");
    assert!(holds(
        &edited.town,
        &format!("ann.coins is {coins} and bo.coins is 100 and every l: Loaf has l.price is 7")
    ));
}

#[test]
fn a_scenes_edits_are_applied_as_a_difference() {
    let mut edited = EditedRun::after(5);
    let position = edited.position("ann");
    let changes = edited.edit("mood: cross}", "mood: cross, coins: 3, at: store, folk: river}\n  cy: {is: Person, at: store}\nfacts:\n  - likes(ann, cy)");
    assert_eq!(
        changes.changed,
        [
            "bo.folk changed",
            "bo.holder changed",
            "bo.coins changed",
            "cy added",
            "a fact of likes added"
        ]
    );
    assert!(holds(
        &edited.town,
        "bo at store and bo.coins is 3 and bo.folk is river and likes(ann, cy)"
    ));
    assert_eq!(edited.edit("folk: hill}", "folk: river}").changed, ["all.folk changed"]);
    assert!(
        holds(&edited.town, "store.folk is river and ann.folk is hill")
            && edited.position("ann") == position
    );
    assert_eq!(all(&edited.go_on(6), Done, "buy")[0].args[0], "cy");
    assert_eq!(
        edited.edit("is: Shop,", "is: Shop, affords: [],").changed,
        ["what store affords changed"]
    );
    assert!(!holds(&edited.town, "store affords bread"));
}

#[test]
fn a_walker_goes_on_from_where_it_is_when_the_shop_moves_or_goes() {
    let mut edited = EditedRun::after(5);
    let position = edited.position("ann");
    assert_eq!(edited.edit("[760, 20]", "[240, 180]").changed, ["map changed"]);
    assert!((0..2).all(|axis| (edited.position("ann")[axis] - position[axis]).abs() < 0.01));
    assert_eq!(deeds(&edited.go_on(20)), ["buy"]);
    let changes = edited.edit("  store: {is: Shop, position: [240, 180]}\n", "");
    assert!(
        changes.lost.contains(&"`store` is gone".to_owned())
            && changes.lost.contains(&"one of `Loaf` is gone (2 times)".to_owned()),
        "{changes:?}"
    );
    assert!(holds(&edited.town, "ann at outdoors and (count l: Loaf where l.holder is ann) is 1"));
    assert!((edited.position("ann")[0] - 240.0).abs() < 10.0);
    edited.go_on(60);
}

#[test]
fn a_save_opens_under_an_edited_kb_and_says_what_it_could_not_carry_over() {
    let EditedRun { folder, town, .. } = EditedRun::after(20);
    town.save(folder.path().join("day")).unwrap();
    edit(&folder, "rules.kb", "goal doze", "goal snooze");
    edit(&folder, "rules.kb", "coins: 0.. = 10 to 20", "wealth: 0.. = 9");
    edit(&folder, "rules.kb", "me.coins", "me.wealth");
    let (code, told, notes) = folkways(folder.path(), "run --resume day --for 1h");
    assert!(code == 0 && told.contains("(The files have changed: action buy changed, goal snooze added, kind Person changed, goal doze removed.)"), "{told}{notes}");
    assert!(
        notes.contains("not carried over: `Person.coins` is gone")
            && notes.contains("a goal `doze` no longer fits"),
        "{notes}"
    );
}

#[test]
fn beliefs_outlast_a_reload() {
    let folder = workshop();
    let project = Project::load(folder.path().join("scenes/burglary.yaml")).unwrap();
    let mut town = project.start(7);
    run(&mut town, 56);
    let beliefs = |town: &Simulation| {
        ["mina", "lind", "okafor", "jo"].map(|agent| town.beliefs(agent).unwrap())
    };
    let before = beliefs(&town);
    edit(
        &folder,
        "scenes/burglary.yaml",
        "stories/party,",
        "stories/stray_dog, stories/police, stories/party,",
    );
    assert_eq!(town.reload(&project.reread().unwrap()).lost, [""; 0]);
    assert!(before.iter().all(|beliefs| !beliefs.is_empty()));
    assert_eq!(beliefs(&town), before);
}

/// Takes out, doubles or swaps lines and declarations at random, and goes on whenever that still loads.
#[test]
fn no_edit_that_loads_breaks_the_running_town() {
    let rounds: u64 = std::env::var("FOLKWAYS_EDITS").map_or(16, |rounds| rounds.parse().unwrap());
    let mut applied = 0;
    for seed in 0..rounds {
        let (scene, folder, mut dice) = (
            if seed % 16 >= 12 {
                "manor"
            } else {
                ["burglary", "clinic", "bakery", "harbour"][seed as usize % 4]
            },
            workshop(),
            dice(seed),
        );
        let path = folder.path().join(format!("scenes/{scene}.yaml"));
        let project = Project::load(&path).unwrap();
        let (mut town, mut files) = (project.start(seed), files_in(&folder.path().join("kb")));
        let ignored = |path: &std::path::PathBuf| {
            let only_words = ["arabic.kb", "interface.kb", "japanese.kb", "punctuation.kb"];
            only_words.iter().any(|name| path.ends_with(name))
                || std::fs::read_to_string(path).unwrap().contains("\nmotion ")
        };
        let listed = |path: &std::path::PathBuf| {
            read(&format!("scenes/{scene}.yaml"))
                .contains(path.file_stem().unwrap().to_str().unwrap())
        };
        let is_used = |path: &std::path::PathBuf| {
            path.parent().unwrap().ends_with("std")
                && path.ends_with("intrigue.kb") == (scene == "manor")
        };
        files.retain(|path| !ignored(path) && (listed(path) || is_used(path)));
        files.extend(std::iter::repeat_n(path, 8));
        for round in 0..25 {
            let file = &files[dice(files.len())];
            let (text, glue) =
                (std::fs::read_to_string(file).unwrap(), ["\n", "\n", "\n\n"][dice(3)]);
            let mut pieces: Vec<String> = text.split(glue).map(str::to_owned).collect();
            let [a, b] = [(); 2].map(|()| dice(pieces.len()));
            match dice(4) {
                0 => pieces.swap(a, b),
                1 => pieces[a] = pieces[a].replacen(['1', '2', '3', '5'], "4", 1),
                _ => drop(pieces.remove(a)),
            }
            std::fs::write(file, pieces.join(glue)).unwrap();
            let Ok(edited) = project.reread() else {
                std::fs::write(file, text).unwrap();
                continue;
            };
            // Or every twin would replay the whole run.
            (round % 4 == 3).then(|| town.checkpoint());
            let changes = town.reload(&edited);
            applied += u64::from(!changes.changed.is_empty());
            assert_eq!(
                town.broken_invariants(),
                [""; 0],
                "seed {seed}, round {round}: {changes:?}"
            );
            // What a reload has left must itself be carried over exactly.
            let (mut twin, time) = (
                town.rewound(town.now()),
                project.duration().min(Duration::from_secs(4 * 3600)) / 12,
            );
            let again = twin.reload(&edited);
            assert!(
                town.is_halted() || again == Changes::default(),
                "seed {seed}, round {round}: {again:?}"
            );
            let chronicle = run_for(&mut town, time);
            let twins = run_for(&mut twin, time)
                .into_iter()
                .filter(|other| chronicle.first().is_some_and(|first| other.id >= first.id));
            assert_same(
                &twins.collect::<Vec<_>>(),
                &chronicle,
                &format!("seed {seed}, round {round}"),
            );
        }
    }
    assert!(applied > 3 * rounds, "{applied}");
}

#[test]
fn another_start_moves_no_line_of_the_timeline_and_swapped_rooms_are_news() {
    let mut edited = EditedRun::after(5);
    edited.edit("hut: {", "hut: {rooms: [hall, den], ");
    edited.edit("things:", "timeline:\n  '06:30': bo.coins becomes 0\nthings:");
    assert_eq!(edited.edit("map:", "start: friday 05:00\nmap:"), Changes::default());
    assert_eq!(edited.edit("hall, den", "den, hall").changed, ["map changed"]);
    edited.go_on(30);
    assert!(holds(&edited.town, "bo.coins is 0"));
}

#[test]
fn an_edit_to_a_group_is_an_edit_to_the_norms_among_it() {
    let kb = format!(
        "{KB}group locals {{ members folk is hill }}
        norm fasting(me: Person) {{\n among locals\n forbids chew(me)\n}}"
    );
    let files = folder(&[("rules.kb", &kb), ("scene.yaml", SCENE)]);
    let mut town = Project::load(files.path()).unwrap().start(1);
    edit(&files, "rules.kb", "folk is hill", "folk is river");
    let changes = town.reload(&town.project().reread().unwrap());
    assert!(changes.changed.contains(&"norm fasting changed".to_owned()), "{changes:?}");
}
