//! Files as people save them. Each form gives what the clean file does, or names its fault.

use tempfile::TempDir;
use unicode_normalization::UnicodeNormalization;

use crate::support::*;

const KB: &str = r#"# A café.
use std/people
affordance thé
kind Café is Place {
  affords thé from 07:00 to 18:00
}
kind Habitué is Person {
  thirst: 0..100 = 50, drifts 30.5 per hour
}
goal goûter(me: Habitué) {
  when me.thirst >= 60
  seeks thé at café
  wants done déguster(me, café)
}
action déguster(me: Habitué, café: Place) {
  needs me at café
  causes me.thirst becomes 0
  takes 1 hour
  says en "{me} sips thé at {café}."
}
"#;
const SCENE: &str = r#"title: Thé  # for two
use: [règles]
scripts: [habits]
start: monday 07:00
for: 1 hour 45 minutes
places:
  côté: {is: Café, name: Le Côté}
  farm: House
things:
  zoé:
    is: Habitué
    home: any House
    thirst: 55.5
crowds:
  - is: Habitué
    count: 2
    home: farm
timeline:
  "07:30": zoé.thirst rises by 1
"#;
const SCRIPT: &str = r#"// Zoé waits.
fn decide(me, goal, venue) {
    if goal.name == "goûter" && me.id() == "zoé" && me.thirst < 70.0 { 5 } else { 0 }
}
fn on_déguster(me, seen) {
    print("santé");
}
"#;
const FILES: [(&str, &str); 3] =
    [("règles.kb", KB), ("scene.yaml", SCENE), ("habits.rhai", SCRIPT)];

type Form = fn(&str) -> Vec<u8>;

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(unit).collect()
}

/// Those between double quotes are a part of what is said.
fn spaced_with(text: &str, space: &str) -> Vec<u8> {
    let parts = text.split('"').enumerate();
    let parts =
        parts.map(|(index, part)| part.replace(' ', if index % 2 == 0 { space } else { " " }));
    parts.collect::<Vec<_>>().join("\"").into()
}

const FORMS: [(&str, Form); 13] = [
    ("a byte-order mark", |text| format!("\u{feff}{text}").into()),
    ("CRLF", |text| text.replace('\n', "\r\n").into()),
    ("CR", |text| text.replace('\n', "\r").into()),
    ("UTF-16 LE", |text| utf16(text, u16::to_le_bytes)),
    ("UTF-16 BE", |text| utf16(text, u16::to_be_bytes)),
    ("tabs to indent", |text| text.replace("\n    ", "\n\t\t").replace("\n  ", "\n\t").into()),
    ("a tab after a colon", |text| text.replace(": ", ":\t").into()),
    ("trailing spaces", |text| text.replace('\n', " \t \n").into()),
    ("trailing non-breaking spaces", |text| text.replace('\n', "\u{a0}\n").into()),
    ("non-breaking spaces", |text| spaced_with(text, "\u{a0}")),
    ("no final newline", |text| text.trim_end().into()),
    ("empty lines", |text| format!("\n\n{text}\n\n").into()),
    ("decomposed accents", |text| text.nfd().collect::<String>().into()),
];

fn run_as_json(folder: &TempDir) -> (i32, String, String) {
    folkways(folder.path(), "run . --json")
}

fn clean_run() -> (i32, String, String) {
    let clean = run_as_json(&folder(&FILES));
    assert!(clean.0 == 0 && clean.1.contains("Zoé sips thé at Le Côté."), "{}", clean.2);
    assert!(clean.2.contains("santé"), "{}", clean.2);
    clean
}

#[test]
fn a_kb_a_scene_and_a_script_mean_the_same_however_they_are_saved() {
    let clean = clean_run();
    for (form, save) in FORMS {
        for (name, text) in FILES {
            let project = folder(&FILES);
            std::fs::write(project.path().join(name), save(text)).unwrap();
            let told = run_as_json(&project);
            assert!(told == clean, "{name} with {form}: {}", told.2);
        }
    }
}

#[test]
fn a_planning_problem_and_a_map_mean_the_same_however_they_are_saved() {
    let page = read("docs/planning.md");
    let problem = [("d.hddl", fenced(&page, "domain")), ("p.hddl", fenced(&page, "problem"))];
    let map = [("m.osm", crate::maps::extract(0.0, ""))];
    for files in [&problem[..], &map] {
        let imported = |save: Form| {
            let project = folder(&[]);
            files.iter().for_each(|(name, text)| {
                std::fs::write(project.path().join(*name), save(text)).unwrap()
            });
            let names: Vec<_> = files.iter().map(|&(name, _)| name).collect();
            let (code, _, errors) =
                folkways(project.path(), &format!("import {} --out out", names.join(" ")));
            let written = (code == 0).then(|| files_in(&project.path().join("out")));
            written
                .map(|all| {
                    all.iter()
                        .map(|path| std::fs::read_to_string(path).unwrap())
                        .collect::<Vec<_>>()
                })
                .ok_or(errors)
        };
        let clean = imported(|text| text.into()).unwrap();
        // XML itself says which spaces may stand in a tag.
        for (form, save) in
            FORMS.iter().filter(|(form, _)| files.len() == 2 || !form.contains("non-breaking"))
        {
            assert_eq!(imported(*save).as_ref(), Ok(&clean), "{} with {form}", files[0].0);
        }
    }
}

#[test]
fn other_spellings_of_one_thing_mean_the_same() {
    let clean = clean_run();
    for (file, old, new) in [
        ("règles.kb", "07:00", "7:00"),
        ("règles.kb", "1 hour\n", "1h\n"),
        ("règles.kb", "1 hour\n", "60 min\n"),
        ("scene.yaml", "monday 07:00", "\"Monday 7:00\""),
        ("scene.yaml", "\"07:30\"", "7:30"),
        ("scene.yaml", "1 hour 45 minutes", "1h45m"),
        ("scene.yaml", "[règles]", "./règles.kb"),
        ("scene.yaml", "title:", "---\ntitle:"),
        ("scene.yaml", "farm: House", "farm: {<<: &rural {is: House}}"),
    ] {
        let project = folder(&FILES);
        edit(&project, file, old, new);
        let told = run_as_json(&project);
        assert!(told == clean, "`{new}`: {}", told.2);
    }
}

#[test]
fn a_file_is_found_whatever_its_path_is_made_of() {
    let (clean, apart) = (clean_run(), "règles.kb".nfd().collect::<String>());
    for (inner, [kb, scene]) in [
        ("My Towns/우리 마을", ["règles.kb", "scene.yaml"]),
        ("a", [&apart, "scene.yaml"]),
        ("a", ["kb/règles.kb", "scene.yml"]),
    ] {
        let [kb, scene, script] = [kb, scene, "habits.rhai"].map(|file| format!("{inner}/{file}"));
        let project = folder(&[(&kb, KB), (&scene, SCENE), (&script, SCRIPT)]);
        assert!(folkways(&project.path().join(inner), "run . --json") == clean, "{kb}, {scene}");
        assert!(folkways::Project::load(project.path().join(inner)).is_ok());
    }
}

#[test]
fn a_name_on_the_command_line_may_have_its_accents_apart() {
    let project = folder(&FILES);
    for line in [
        "run . --follow zoé",
        "plan . Zoé --goal goûter",
        "why . zoé --not goûter --at 07:01",
        "explore . --seeds 1 --with goûter",
    ] {
        let [whole, apart] =
            [line.to_owned(), line.nfd().collect()].map(|line| folkways(project.path(), &line));
        assert!(whole.0 == 0 && whole == apart, "{line}: {}", apart.2);
    }
}

#[test]
fn a_wrong_form_is_refused_with_its_line_its_cause_and_the_fix() {
    for (file, old, new, said) in [
        ("règles.kb", "\"{me} sips thé at {café}.\"", "“{me} sips.”", "straight double quotes"),
        ("scene.yaml", "Le Côté}", "“Le Côté”}", "straight quotes"),
        ("scene.yaml", "\"07:30\"", "‘07:30’", "straight quotes"),
        ("habits.rhai", "\"santé\"", "“santé”", "straight double quotes"),
        ("règles.kb", "30.5", "30,5", "decimals with a point"),
        ("scene.yaml", "55.5", "55,5", "decimals with a point"),
        (
            "scene.yaml",
            "{is: Café,",
            "{size: [8, 8], position: [20,5, 30], is: Café,",
            "list of two",
        ),
        ("habits.rhai", "70.0", "70,5", "decimals with a point"),
        ("scene.yaml", "count: 2", "count: 2\n    home: farm", "`home` is given twice"),
        ("scene.yaml", "thirst: 55.5", "thrist: 55.5", "did you mean `thirst`?"),
        ("scene.yaml", "timeline:", "time_line:", "did you mean `timeline`?"),
        ("scene.yaml", "farm: House", "farm: house", "Capital letters count"),
        ("scene.yaml", "farm: House", "farm: Ｈｏｕｓｅ", "`House`? Type it in ordinary letters"),
        ("règles.kb", "needs me at", "Needs me at", "Capital letters count"),
        ("règles.kb", "me.thirst >=", "me.Thirst >=", "Capital letters count"),
        ("habits.rhai", "me.thirst", "me.Thirst", "Capital letters count"),
        ("règles.kb", "affordance thé", "affordance thé\nuse règles", "`règles.kb` uses itself"),
        (
            "règles.kb",
            "use std/people",
            "use std/people\nuse back",
            "`règles.kb` uses `back.kb`, which uses `règles.kb`",
        ),
    ] {
        let project = folder(&[&FILES[..], &[("back.kb", "use règles")]].concat());
        edit(&project, file, old, new);
        let (code, told, errors) = run_as_json(&project);
        assert!(
            (code, &*told) == (1, "")
                && errors.contains(said)
                && errors.matches("-->").count() == 1,
            "`{new}`: {errors}"
        );
    }
    for (name, text) in FILES {
        let project = folder(&FILES);
        let old: Vec<u8> = text.chars().map(|letter| u8::try_from(letter).unwrap()).collect();
        std::fs::write(project.path().join(name), old).unwrap();
        let (code, _, errors) = run_as_json(&project);
        assert!(
            code == 1 && errors.contains("Windows-1252") && errors.contains(&format!("{name}:1:")),
            "{errors}"
        );
    }
}
