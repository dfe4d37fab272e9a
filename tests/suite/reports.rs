//! `run --report`, `run --stats` and `check --ontology`.

use serde_json::{Value, json};

use crate::support::*;

const KB: &str = r#"layer folk {
  called en "Folk"
  means en "Who lives where."
  hill { called en "<script>alert(1)</script>" }
  river { delta }
}
dimension daring: 0..100 = 50
group hillfolk {
  called en "=HYPERLINK(\"x\", 1)"
  members folk is hill
  wary of folk river
}
kind Person is Agent
goal visit(me: Person, spot: Place) { wants done sit(me, spot) }
action sit(me: Person, spot: Place) { needs me at spot }
norm stand(me: Person) {
  among hillfolk
  judges anyone
  forbids sit(me, _)
  says en "<b>{me}</b> sits."
}
"#;

const SCENE: &str = "title: Tom & </title><img src=x>
use: rules
for: 2h
places:
  fort: {folk: hill, name: '@fort\" onload=\"x'}
  mill: {folk: delta}
things:
  ann: {is: Person, folk: hill, at: fort}
  bo: {is: Person, folk: hill, at: mill}
  cy: {is: Person, home: fort, folk: nothing}
timeline: {'07:00': 'visit(cy, fort)'}
";

fn project() -> tempfile::TempDir {
    folder(&[("rules.kb", KB), ("scene.yaml", SCENE)])
}

#[test]
fn the_table_has_the_runs_figures_and_no_live_formula() {
    let folder = project();
    assert_eq!(folkways(folder.path(), "run scene.yaml --quiet --stats out.csv").0, 0);
    let table = std::fs::read_to_string(folder.path().join("out.csv")).unwrap();
    for row in [
        "members,,,Everyone,,3",
        r#"members,hillfolk,,"'=HYPERLINK(""x"", 1)",,2"#,
        "minutes_at_home,,,,,120",
        "minutes_on_ground,hillfolk,friendly,,,120",
        "minutes_on_ground,hillfolk,hostile,,,120",
        r#"minutes_in_place,hillfolk,fort,"'@fort"" onload=""x",,120"#,
        "goals,,visit,,7,1",
        "breaches,,stand,,,1",
        "breaches,hillfolk,stand,,,0",
        "offended,hillfolk,stand,,,1",
    ] {
        assert!(table.lines().any(|line| line == row), "no {row} in\n{table}");
    }
}

#[test]
fn a_formula_after_a_semicolon_or_a_tab_stays_within_quotes() {
    let scene = SCENE.replace(r#"'@fort" onload="x'"#, r#""a;=1""#);
    let scene = scene.replace("mill: {", r#"mill: {name: "b\t=1", "#);
    let folder = folder(&[("rules.kb", KB), ("scene.yaml", &scene)]);
    assert_eq!(folkways(folder.path(), "run scene.yaml --quiet --stats out.csv").0, 0);
    let table = std::fs::read_to_string(folder.path().join("out.csv")).unwrap();
    assert!(table.contains(",\"a;=1\",") && table.contains(",\"b\t=1\","), "{table}");
}

#[test]
fn the_page_keeps_users_text_as_text_and_fetches_nothing() {
    let folder = project();
    let (code, story, _) = folkways(folder.path(), "run scene.yaml --report out.html");
    assert_eq!((code, story), (0, folkways(folder.path(), "run scene.yaml").1));
    let page = std::fs::read_to_string(folder.path().join("out.html")).unwrap();
    ["<script", "<img", "<b>", "\" onload", "http:", "https:"]
        .iter()
        .for_each(|live| assert!(!page.contains(live), "{live}"));
    [
        "Tom &amp; &lt;/title&gt;",
        "&lt;script&gt;alert(1)",
        "&lt;b&gt;Cy&lt;/b&gt; sits.",
        "<td>50%</td>",
    ]
    .iter()
    .for_each(|text| assert!(page.contains(text), "{text}"));
}

#[test]
fn a_file_is_replaced_only_when_asked() {
    let folder = project();
    let scene = || std::fs::read_to_string(folder.path().join("scene.yaml")).unwrap();
    for wrong in
        ["--stats scene.yaml", "--report no/such.html", "--report a --stats a", "--layer-off flok"]
    {
        let (code, story, _) = folkways(folder.path(), &format!("run scene.yaml {wrong}"));
        assert_eq!(
            (code, &*story, &*scene(), files_in(folder.path()).len()),
            (2, "", SCENE, 2),
            "{wrong}"
        );
    }
    assert_eq!(folkways(folder.path(), "run scene.yaml --stats scene.yaml --overwrite").0, 2);
    let old = folder.path().join("old.csv");
    std::fs::write(&old, "old").unwrap();
    assert_eq!(folkways(folder.path(), "run scene.yaml --stats old.csv").0, 2);
    assert_eq!(folkways(folder.path(), "run scene.yaml --stats old.csv --overwrite").0, 0);
    assert!(std::fs::read_to_string(old).unwrap().starts_with("\u{feff}measure,"));
}

#[test]
fn the_ontology_lists_layers_dimensions_and_groups() {
    let folder = project();
    let (code, printed, _) = folkways(folder.path(), "check rules.kb --ontology");
    assert_eq!((code, &printed), (0, &folkways(folder.path(), "check scene.yaml --ontology").1));
    let ontology: Value = serde_json::from_str(&printed).unwrap();
    let [folk, daring] = [0, 1].map(|index| &ontology["attributes"][index]);
    assert_eq!(
        (&folk["label"], &folk["definition"]["en"]),
        (&json!({ "en": "Folk" }), &json!("Who lives where."))
    );
    assert_eq!(
        folk["enumerants"][2],
        json!({ "name": "delta", "label": {}, "definition": {}, "parent": "river" })
    );
    assert_eq!((&daring["type"], &daring["most"]), (&json!("dimension"), &json!(100.0)));
    let group = ontology["classifications"].as_array().unwrap().last().unwrap();
    assert_eq!(
        group["stances"],
        json!([{ "layer": "folk", "value": "river", "reading": "hostile" }])
    );
}

#[test]
fn a_change_of_group_home_or_layer_counts_from_its_own_moment() {
    let kb = "layer side { north, south }
kind Monk is Agent { hunger: 0..100 = 0, drifts 60 per hour }
kind Bell { rung: yes or no = no }
relation sworn(who: Monk)
group hungry of Monk { members me.hunger >= 7 }
group southern { members side is south }
group vowed of Monk { members sworn(me) }
group called { members some bell: Bell where bell.rung }
action kneel(me: Monk) { takes 10 seconds }
goal pray(me: Monk) {
  when sworn(me)
  wants done kneel(me)
}";
    let scene = "use: rules\nfor: 20m\nplaces: {cell: {side: north}}
things: {ren: {is: Monk, at: cell, side: north}, bell: Bell}
timeline:
  '06:01': sworn(ren)
  '06:03': not sworn(ren)
  '06:04': cell.side becomes south
  '06:08': bell.rung becomes yes
  '06:11': ren.side becomes south
  '06:17': ren.home becomes cell";
    let folder = folder(&[("rules.kb", kb), ("scene.yaml", scene)]);
    let errors = folkways(folder.path(), "run . --quiet --stats out.csv").2;
    let table = std::fs::read_to_string(folder.path().join("out.csv")).expect(&errors);
    for row in [
        "minutes_at_home,,,,,3",
        "minutes_on_ground,,friendly,,,10",
        "minutes_on_ground,,unknown,,,7",
        "minutes_on_ground,hungry,unknown,,,4",
        "minutes_on_ground,southern,friendly,,,6",
        "minutes_on_ground,vowed,friendly,,,2",
        "minutes_on_ground,called,unknown,,,3",
        "goals,vowed,pray,,6,12",
    ] {
        assert!(table.lines().any(|line| line == row), "no {row} in\n{table}");
    }
}
