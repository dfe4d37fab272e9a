//! What users made with release 1 goes on working: its saves, and projects written from its docs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use folkways::{Changes, Simulation};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::*;

const FIXTURES: &str = "tests/saves/format_1";

fn fixture(name: &str) -> PathBuf {
    repository(FIXTURES).join(format!("{name}.save"))
}

fn fixtures_ending(ending: &str) -> Vec<PathBuf> {
    let mut files = files_in(&repository(FIXTURES));
    files.retain(|file| file.to_string_lossy().ends_with(ending));
    files
}

fn content(name: &str) -> Value {
    unpacked(&std::fs::read(fixture(name)).unwrap())
}

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

fn action_name<'a>(town: &'a Value, id: &Value) -> &'a Value {
    &town["baseline"]["glossary"]["actions"][id.as_u64().unwrap() as usize]["name"]
}

/// The state of everyone who is taking or awaiting an action.
fn states_of<'a>(town: &'a Value, action: &str) -> Vec<&'a Value> {
    let entries = items(&town["minds"]).iter().flat_map(|mind| items(&mind["queue"]));
    entries
        .map(|entry| &entry["activity"])
        .filter(|activity| activity.is_object() && action_name(town, &activity["action"]) == action)
        .map(|activity| &activity["state"])
        .collect()
}

#[test]
fn there_is_a_save_from_the_middle_of_each_scene_that_release_1_shipped() {
    for scene in
        ["bakery", "burglary", "city", "clinic", "dinner", "harbour", "market", "motions", "town"]
    {
        let save = content(scene);
        assert_eq!(save["scene"], json!({"built_in": format!("{scene}.yaml")}));
        let mut minds = items(&save["town"]["minds"]).iter();
        let is_busy =
            |mind: &Value| items(&mind["queue"]).iter().any(|entry| entry["activity"].is_object());
        assert!(minds.any(is_busy), "nobody is doing anything in {scene}");
    }
}

#[test]
fn the_save_of_a_play_has_a_player_with_a_past() {
    let save = content("play");
    assert!(save["town"]["player"].is_object());
    assert_eq!(save["play"]["telling"], json!({"language": "ko", "gloss": "en"}));
    let lengths = ["moves", "conduct", "phrases"].map(|list| items(&save["play"][list]).len());
    assert_eq!(lengths, [12, 6, 45]);
}

#[test]
fn the_save_of_an_occasion_has_people_in_its_roles() {
    let town = &content("occasion")["town"];
    let [occasion] = items(&town["occasions"]) else { panic!("{}", town["occasions"]) };
    assert_eq!(action_name(town, &occasion[1]), "landing");
    assert!(!items(&occasion[3]).is_empty());
}

#[test]
fn the_save_of_a_throw_has_a_missile_in_flight_that_someone_has_seen_coming() {
    let town = &content("throw")["town"];
    let [missile] = items(&town["missiles"]) else { panic!("{}", town["missiles"]) };
    let underway = items(&town["underway"]).iter().find(|mover| mover[0] == missile["thing"]);
    let flight = &underway.unwrap()[1]["Flying"];
    let [departs, now, lands] =
        [&flight["departs"], &town["now"], &flight["lands"]].map(|time| time.as_i64().unwrap());
    assert!(departs < now && now < lands);
    assert_eq!(items(&missile["warned"]).len(), 1);
}

#[test]
fn the_save_of_a_shared_action_has_a_performer_and_a_partner() {
    let town = &content("shared_action")["town"];
    let states = states_of(town, "treat");
    assert!(states.iter().any(|state| state["Acting"].is_object()), "{states:?}");
    assert!(states.iter().any(|&state| state == "Joined"), "{states:?}");
}

#[test]
fn the_save_of_a_request_has_one_that_awaits_its_answer() {
    let town = &content("request")["town"];
    let [numbered] = items(&town["requests"]) else { panic!("{}", town["requests"]) };
    let request = &numbered[1];
    assert_eq!(action_name(town, &request["action"]), "pour_for");
    assert!(request["deadline"].as_i64().unwrap() > town["now"].as_i64().unwrap());
    assert!(matches!(states_of(town, "pour_for")[..], [asker] if asker["Waiting"].is_object()));
}

#[test]
fn the_save_of_a_chase_has_a_pursuer_and_a_quarry_on_the_move() {
    let town = &content("chase")["town"];
    let [pursuer] = states_of(town, "arrest")[..] else { panic!("there is not one pursuer") };
    let quarry = &pursuer["Moving"]["chase"]["quarry"];
    let underway = items(&town["underway"]).iter().find(|mover| mover[0] == *quarry);
    assert!(underway.unwrap()[1]["Walking"].is_object());
}

#[test]
fn the_save_of_untold_happenings_has_two_and_a_layer_that_is_off() {
    let save = content("untold");
    assert_eq!((items(&save["untold"]).len(), items(&save["town"]["layers_off"]).len()), (2, 1));
}

/// Names the first value that differs, where `assert_eq` would print two whole saves.
fn assert_same_json(actual: &Value, wanted: &Value, path: &str) {
    match (actual, wanted) {
        _ if actual == wanted => {}
        (Value::Object(actual), Value::Object(wanted)) if actual.keys().eq(wanted.keys()) => {
            for (key, value) in actual {
                assert_same_json(value, &wanted[key], &format!("{path}/{key}"));
            }
        }
        (Value::Array(actual), Value::Array(wanted)) if actual.len() == wanted.len() => {
            for (index, value) in actual.iter().enumerate() {
                assert_same_json(value, &wanted[index], &format!("{path}/{index}"));
            }
        }
        _ => panic!("{path}: {actual}\nis not {wanted}"),
    }
}

/// What a save must keep, in the terms that both formats share. Plans and watches may be made again.
fn lasting_parts(save: &Value) -> Value {
    let town = &save["town"];
    let belief = |belief: &Value| json!([belief["about"], belief["known"], belief["expires"]]);
    let mind = |mind: &Value| {
        let beliefs: Vec<Value> = items(&mind["memory"]["beliefs"]).iter().map(belief).collect();
        json!({"agent": mind["agent"], "beliefs": beliefs, "owed": mind["owed"]})
    };
    let names = ["kinds", "attributes", "words", "relations", "affordances"]
        .map(|list| &town["baseline"]["glossary"][list]);
    json!({
        "names": names,
        "moment": [town["seed"], town["now"]],
        "world": town["world"],
        "map": town["baseline"]["nodes"],
        "underway": town["underway"],
        "layers_off": town["layers_off"],
        "minds": items(&town["minds"]).iter().map(mind).collect::<Vec<_>>(),
        "player": town["player"],
        "play": save["play"],
        "population": save["population"],
    })
}

/// Each value, tuple, walk, belief and debt of a save, with names in place of ids.
fn facts_by_name(save: &Value) -> BTreeSet<String> {
    let (town, glossary) = (&save["town"], &save["town"]["baseline"]["glossary"]);
    let entry = |list: &str, id: &Value| &glossary[list][id.as_u64().unwrap() as usize];
    let thing = |id: &Value| match id.as_u64() {
        Some(id) => {
            format!("{}#{}", entry("kinds", &json!(id >> 48))["name"], id & ((1 << 48) - 1))
        }
        None => "nothing".to_owned(),
    };
    let things = |ids: &Value| items(ids).iter().map(thing).collect::<Vec<_>>();
    let setting = |attribute: &Value, value: &Value| {
        let attribute = entry("attributes", attribute);
        let value = match attribute[1].as_str() {
            Some("Thing") => thing(value),
            Some("Word") if value.is_u64() => entry("words", value).to_string(),
            _ => value.to_string(),
        };
        format!("{} {value}", attribute[0])
    };
    let mut facts = BTreeSet::from([json!([
        town["seed"],
        town["now"],
        town["layers_off"],
        save["population"]
    ])
    .to_string()]);
    for (kind, rows) in items(&glossary["kinds"]).iter().zip(items(&town["world"]["rows"])) {
        for (row, values) in
            items(rows).iter().map(|row| &row["values"]).enumerate().filter(|row| row.1.is_array())
        {
            let settings = items(&kind["attributes"]).iter().zip(items(values));
            facts.extend(
                settings
                    .map(|(id, value)| format!("{} {row} {}", kind["name"], setting(id, value))),
            );
        }
    }
    for (relation, tuples) in
        items(&glossary["relations"]).iter().zip(items(&town["world"]["tuples"]))
    {
        facts.extend(
            items(tuples).iter().map(|tuple| format!("{} {:?}", relation["name"], things(tuple))),
        );
    }
    facts
        .extend(items(&town["underway"]).iter().map(|mover| format!("{} moves", thing(&mover[0]))));
    for mind in items(&town["minds"]) {
        let who = thing(&mind["agent"]);
        let beliefs = items(&mind["memory"]["beliefs"]).iter().enumerate();
        facts.extend(beliefs.map(|(index, belief)| format!("{who} {index} {}", belief["expires"])));
        facts.insert(format!("{who} owes {}", items(&mind["owed"]).len()));
    }
    facts
}

#[test]
fn each_save_opens_whole_and_is_saved_again_with_all_that_it_had() {
    let saves = fixtures_ending(".save");
    assert_eq!(saves.len(), 17);
    for save in &saves {
        let name = save.file_name().unwrap().display();
        let (town, changes) =
            Simulation::resume(save).unwrap_or_else(|errors| panic!("{name}: {errors}"));
        assert_eq!(changes.lost, [""; 0], "{name}");

        let folder = TempDir::new().unwrap();
        let copy = folder.path().join("copy");
        town.save(&copy).unwrap();
        let [before, after] = [save, &copy].map(|file| unpacked(&std::fs::read(file).unwrap()));
        let [kept, had] = [&after, &before].map(lasting_parts);
        if kept["names"] == had["names"] {
            assert_same_json(&kept, &had, &name.to_string());
        } else {
            // The shipped scene has gained rules, which moves every id.
            let [kept, had] = [&after, &before].map(facts_by_name);
            assert!(
                had.len() > 40 && had.is_subset(&kept),
                "{name}: {:?}",
                had.difference(&kept).next()
            );
        }
        assert!(items(&after["untold"]).starts_with(items(&before["untold"])), "{name}");
        // Only the built-in library can have changed, and these saves have copies of what they use.
        if before["scene"].get("built_in").is_none() {
            assert_eq!(changes, Changes::default(), "{name}");
        }
    }
}

/// A command that goes on from a save, and on the lines after it, what release 1 printed.
fn sequel(save: &Path) -> String {
    let file = std::fs::File::open(save.with_extension("sequel.gz")).unwrap();
    std::io::read_to_string(flate2::read::GzDecoder::new(file)).unwrap()
}

/// The ends of the actions that were under way when a save was made, as a run from it prints them.
fn ends_of_actions_begun(printed: &str, save: &Value) -> Vec<String> {
    let happenings = printed.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let last = save["town"]["last_id"].as_u64().unwrap();
    let is_an_end = |happening: &Value| {
        happening["type"] == "done"
            && happening["causes"][0].as_u64().is_some_and(|start| start <= last)
    };
    let line = |end: Value| format!("{} {} {}", end["time"], end["name"], end["args"]);
    let mut ends: Vec<String> = happenings.filter(is_an_end).map(line).collect();
    ends.sort();
    ends
}

/// How many of those start again because the library's action has been edited, or later give way to
/// a way of life that the shipped scene has gained.
fn actions_broken_off_for_a_reason(printed: &str, save: &Value) -> usize {
    let happenings: Vec<Value> =
        printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let edits = happenings.iter().filter(|happening| happening["type"] == "reload");
    let edits: Vec<&Value> = edits.flat_map(|reload| items(&reload["args"])).collect();
    let has_gained_rules =
        ["bakery.yaml", "town.yaml"].iter().any(|scene| save["scene"]["built_in"] == *scene);
    let has_a_reason = |end: &&Value| match end["time"] == save["town"]["now"] {
        true => {
            edits.contains(&&json!(format!("action {} changed", end["name"].as_str().unwrap())))
        }
        false => has_gained_rules,
    };
    let is_broken_off = |end: &&Value| {
        end["type"] == "interrupted"
            && end["causes"][0].as_u64() <= save["town"]["last_id"].as_u64()
    };
    happenings.iter().filter(is_broken_off).filter(has_a_reason).count()
}

/// What comes after those is up to today's residents, who choose better than release 1's did.
#[test]
fn each_save_goes_on_to_end_the_actions_under_way_as_release_1_did() {
    for save in fixtures_ending(".save") {
        let sequel = sequel(&save);
        let (command, wanted) = sequel.split_once('\n').unwrap();
        let (code, told, errors) = folkways(&repository(FIXTURES), command);
        assert_eq!(code, 0, "{command}: {errors}");
        if !command.ends_with("--json") {
            // The debrief has gained lines, and some lines a count.
            let mut lines = told.lines();
            for line in wanted.lines().filter(|line| !line.starts_with("You are ")) {
                assert!(lines.any(|told| told.starts_with(line)), "{command}: {line}\n{told}");
            }
            continue;
        }
        let save = unpacked(&std::fs::read(save).unwrap());
        let broken_off = actions_broken_off_for_a_reason(&told, &save);
        let [told, wanted] = [&*told, wanted].map(|printed| ends_of_actions_begun(printed, &save));
        let same = wanted.iter().filter(|end| told.contains(end)).count();
        // Under today's library, a few who were strolling leave for work in time.
        let least = if save["scene"].get("built_in").is_some() {
            (9 * wanted.len()).div_ceil(10)
        } else {
            wanted.len()
        };
        assert!(
            same > 0 && same + broken_off >= least,
            "{command}:\n{told:#?}\nis not {wanted:#?}"
        );
    }
}

#[test]
fn a_play_that_release_1_saved_is_told_again_to_the_same_debrief() {
    let sequel = sequel(&fixture("replay"));
    let (command, wanted) = sequel.split_once('\n').unwrap();
    let (code, told, errors) = folkways(&repository(FIXTURES), command);
    let verdicts = |printed: &str| -> Vec<String> {
        let debrief = printed.split_once("=== Debrief").unwrap().1.lines();
        debrief
            .filter(|line| line.contains(": BROKEN") || line.contains(": kept"))
            .map(str::to_owned)
            .collect()
    };
    assert_eq!((code, verdicts(&told)), (0, verdicts(wanted)), "{errors}");
    assert!(!verdicts(wanted).is_empty());
}

#[test]
fn a_norm_that_names_the_dinners_answers_as_release_1_did_still_judges_them() {
    let kb = "use stories/dinner
norm modesty(me: Guest) {
  before accept_more(me)
  requires demur(me) within 30 minutes
}";
    let scene = read("scenes/dinner.yaml").replacen("use: [", "use: [modesty, ", 1);
    let folder = folder(&[("modesty.kb", kb), ("scene.yaml", &scene)]);
    for (style, verdict) in [("polite", "Modesty: kept"), ("rude", "Modesty: BROKEN")] {
        let (_, out, errors) = folkways(folder.path(), &format!("play . --style {style}"));
        assert!(out.contains(verdict), "{style}: {out}{errors}");
    }
}

#[test]
fn a_goal_that_has_one_of_release_1s_answers_as_a_step_still_gives_it() {
    let refuse = "use stories/dinner
goal keep_slim(me: Guest) {
  when me.is_offered_more
  wants done demur(me)
}";
    let order = "use stories/market
goal be_brisk(me: Shopper, goods: Goods) {
  when to_buy(me, goods) and me at goods and can_order(me, goods)
  wants done demand(me, goods, _)
  priority 95
}";
    for (scene, kb, goal) in [("dinner", refuse, "keep_slim"), ("market", order, "be_brisk")] {
        let scene = read(&format!("scenes/{scene}.yaml")).replacen("use: [", "use: [mine, ", 1);
        let mut town = load(&[("mine.kb", kb), ("scene.yaml", &scene)]).start(1);
        let chronicle = run(&mut town, 60);
        assert!(!all(&chronicle, folkways::HappeningKind::Achieved, goal).is_empty(), "{goal}");
    }
}

/// What release 1 gives in the folder of a project.
struct Expected {
    project: &'static str,
    check: &'static str,
    /// `None` if it has no tests.
    test: Option<&'static str>,
    /// A command that tells a story, and the CRC-32 of what it prints since the corrections that
    /// CHANGELOG.md lists.
    story: (&'static str, u32),
}

const PROJECTS: [Expected; 3] = [
    Expected {
        project: "caravanserai",
        check: "Checked 3 files: 0 errors, 0 warnings.",
        test: None,
        story: ("run . --for 6h --json", 0x4f41_1b45),
    },
    Expected {
        project: "office-visit",
        check: "Checked 4 files: 0 errors, 0 warnings.",
        test: Some("2 tests in 20 runs: 2 passed, 0 failed."),
        story: ("play . --style polite", 0x90a8_4ece),
    },
    Expected {
        project: "village",
        check: "Checked 9 files: 0 errors, 0 warnings.",
        test: None,
        story: ("run . --for 6h --json", 0x82df_e0b3),
    },
];

#[test]
fn projects_written_for_release_1_check_and_test_as_they_did_and_still_run() {
    let Some(projects) = shared("release-1") else { return };
    let entries = std::fs::read_dir(&projects).unwrap().map(|entry| entry.unwrap());
    let folders = entries.filter(|entry| entry.path().is_dir());
    let mut names: Vec<_> = folders.map(|entry| entry.file_name()).collect();
    names.sort();
    assert_eq!(names, PROJECTS.map(|expected| expected.project));

    for Expected { project, check, test, story: (tell, checksum) } in PROJECTS {
        let folder = projects.join(project);
        let (code, told, errors) = folkways(&folder, "check");
        assert_eq!((code, [told, errors].concat().trim_end()), (0, check), "{project}");

        let (code, told, errors) = folkways(&folder, "test");
        let (verdict, wanted) = match test {
            Some(summary) => (told.lines().last(), (0, Some(summary))),
            None => (errors.lines().next(), (1, Some("error: there is no such test"))),
        };
        assert_eq!((code, verdict), wanted, "{project}: {told}{errors}");

        let (code, told, errors) = folkways(&folder, tell);
        let mut actual = flate2::Crc::new();
        actual.update(told.as_bytes());
        assert_eq!((code, actual.sum()), (0, checksum), "{project}: {tell}: {errors}");
    }
}
