//! `folkways mark`

use calamine::{Data, Reader, Xlsx};
use tempfile::TempDir;

use crate::support::*;

/// The starter lesson, and the plays of a class in `class`.
fn lesson() -> TempDir {
    let folder = folder(&[("class/.keep", "")]);
    assert_eq!(folkways(folder.path(), "new . --lesson").0, 0);
    let plays = [
        ("--result class/ana.json --learner Ana", "\naccept_tea(sam, vega)\nleave(sam)\n"),
        ("--save class/ben.save --learner =1+<b>", "\ndemand_coffee(sam, vega)\nleave(sam)\n"),
        ("--result class/cy.json", "quit\n"),
        ("--result class/robot.json --style polite", ""),
    ];
    for (options, typed) in plays {
        assert_eq!(
            folkways_with_input(folder.path(), &format!("play . {options}"), typed.as_bytes()).0,
            0
        );
    }
    folder
}

fn text(folder: &TempDir, file: &str) -> String {
    std::fs::read_to_string(folder.path().join(file)).unwrap()
}

#[test]
fn saves_and_results_make_one_table_in_each_format() {
    let folder = lesson();
    for ending in ["csv", "xlsx", "html"] {
        assert_eq!(folkways(folder.path(), &format!("mark class --out marks.{ending}")).0, 0);
        assert_eq!(folkways(folder.path(), &format!("mark class --out marks.{ending}")).0, 2);
    }
    let wanted = "\u{feff}learner,score,take_what_is_offered,mended,objectives met,finished,retries,notes,file
Ana,100,kept,,1,yes,0,,class/ana.json
'=1+<b>,0,broken,,0,yes,0,,class/ben.save
cy,0,not tried,,0,no,0,,class/cy.json
robot,100,kept,,1,yes,0,played by the style `polite`,class/robot.json
";
    assert_eq!(text(&folder, "marks.csv").replace('\r', "").replace('\\', "/"), wanted);

    let mut book: Xlsx<_> = calamine::open_workbook(folder.path().join("marks.xlsx")).unwrap();
    let [learners, customs] =
        ["By learner", "By custom"].map(|name| book.worksheet_range(name).unwrap());
    assert_eq!(
        [&learners[(2, 0)], &learners[(1, 1)]],
        [&Data::from("=1+<b>"), &Data::Float(100.0)]
    );
    assert_eq!(customs[1][2..], [1.0, 1.0, 1.0].map(Data::Float), "a style is nobody");
    assert!(book.worksheet_formula("By learner").unwrap().is_empty());

    let page = text(&folder, "marks.html");
    assert!(
        page.contains("=1+&lt;b&gt;")
            && page.contains("Taking what is offered")
            && !page.contains("<script")
    );
}

#[test]
fn the_hardest_question_is_the_one_with_the_least_share_of_right_answers() {
    let folder = lesson();
    let question = |name, when| {
        format!(
            "question {name} {{\n{when}\nasks en \"{name}?\"\nright en \"a\"\nwrong en \"b\"\n}}\n"
        )
    };
    let questions = [("unasked", "when no"), ("easy", "after greet"), ("hard", "")];
    let questions = questions.map(|(name, when)| question(name, when)).concat();
    edit(&folder, "kb/lesson.kb", "# The customs", &format!("{questions}# The customs"));
    let plays = ["greet(sam)\n1\nleave(sam)\n1\n", "leave(sam)\n1\n", "leave(sam)\n2\n"];
    for (number, typed) in plays.into_iter().enumerate() {
        let command = format!("play . --result {number}.json");
        folkways_with_input(folder.path(), &command, typed.as_bytes());
    }
    folkways(folder.path(), "mark 0.json 1.json 2.json --out marks.html");
    let page = text(&folder, "marks.html");
    let chart = page.split("<h2>").find(|section| section.starts_with("Questions")).unwrap();
    let [unasked, easy, hard] = ["Unasked?", "Easy?", "Hard?"].map(|asks| chart.find(asks));
    assert!(unasked.is_none() && hard.is_some() && hard < easy, "{chart}");
}

#[test]
fn a_learner_with_a_blank_name_goes_by_their_file() {
    let folder = lesson();
    edit(&folder, "class/ana.json", "\"Ana\"", "\" \"");
    assert!(folkways(folder.path(), "mark class/ana.json").1.starts_with("100%  ana\n"));
}

#[test]
fn a_stored_score_is_not_trusted() {
    let folder = lesson();
    edit(&folder, "class/cy.json", "\"score\":0", "\"score\":100");
    let (_, out, _) = folkways(folder.path(), "mark class/cy.json");
    assert!(out.starts_with("  0%  cy  (not finished; it gives its own score as 100%)"), "{out}");
}

#[test]
fn a_play_under_other_files_is_named_and_marked_by_the_teachers() {
    let folder = lesson();
    edit(&folder, "kb/lesson.kb", "forbids demand_coffee", "forbids accept_tea");
    let (exit, out, _) = folkways(folder.path(), "mark class/ana.json class/ben.save");
    let lines: Vec<&str> = out.lines().collect();
    assert!(exit == 0 && lines[0].starts_with(" 50%  Ana  (played under other files"), "{out}");
    assert!(lines[1].starts_with(" 50%  =1+<b>  (played under other files"), "{out}");
}

#[test]
fn a_command_from_outside_the_play_earns_nothing() {
    let folder = lesson();
    let mut result: serde_json::Value =
        serde_json::from_str(&text(&folder, "class/cy.json")).unwrap();
    let mut cheat = result["commands"][0].clone();
    (cheat[3], cheat[4]) = ("line".into(), "sam.has_had_tea becomes yes".into());
    result["commands"].as_array_mut().unwrap().push(cheat);
    std::fs::write(folder.path().join("cheat.json"), result.to_string()).unwrap();
    let (_, out, _) = folkways(folder.path(), "mark cheat.json");
    assert!(out.starts_with("  0%") && out.contains("changed from outside"), "{out}");
}

#[test]
fn a_file_that_cannot_be_marked_is_named_and_the_rest_are_marked() {
    let folder = lesson();
    let whole = text(&folder, "class/ana.json");
    let strays = [
        ("cut", whole[..whole.len() / 2].to_owned(), "is damaged"),
        ("later", whole.replace("\"folkways_result\":1", "\"folkways_result\":2"), "format 2"),
        ("essay", "Dear teacher".to_owned(), "is no save or result"),
    ];
    strays.iter().for_each(|(name, text, _)| {
        std::fs::write(folder.path().join(format!("class/{name}.json")), text).unwrap()
    });
    folkways(folder.path(), "play majlis --style passive --result class/other.json");
    let (exit, out, _) = folkways(folder.path(), "mark class");
    let line = |name: &str| {
        out.lines().find(|line| line.starts_with(&format!("   -  {name}"))).unwrap_or_default()
    };
    assert!(strays.iter().all(|(name, _, why)| line(name).contains(why)), "{out}");
    assert!(line("other").contains("a play of “An evening in the majlis”"), "{out}");
    assert!(exit == 1 && out.contains("100%  Ana\n") && out.contains("Marked 4 plays"), "{out}");
}

#[test]
fn a_play_that_release_1_saved_can_be_marked() {
    let (exit, out, _) = folkways(&repository("tests/saves/format_1"), "mark play.save");
    assert!(
        exit == 0 && out.contains("%  play") && out.contains("played under other files"),
        "{out}"
    );
}
