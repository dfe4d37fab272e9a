use super::{diagnostics, diagnostics_of_last, in_hook, only_diagnostic};
use crate::base::Severity;

#[test]
fn a_script_whose_names_all_match_has_no_findings() {
    let script = r#"fn patience() { #{ minutes: 5 } }
        fn on_sing(me, seen) { if me.believes("likes", [me, seen.agent]) { me.pursue("visit", [seen.agent]); } }
        fn decide(me, goal, venue) { if goal.name == "rest" && me.mood == "merry" { patience().minutes } else { 0 } }"#;
    assert_eq!(diagnostics(script).len(), 0, "{:#?}", diagnostics(script));
}

#[test]
fn a_misspelt_name_is_reported_with_the_nearest_of_its_sort() {
    for (line, sort, wrong, right) in [
        ("randon()", "function", "randon", "random"),
        ("me.is_tirred", "attribute or parameter", "is_tirred", "is_tired"),
        (r#"me.pursue("rezt")"#, "goal", "rezt", "rest"),
        (r#"me.reflex("sinng")"#, "action", "sinng", "sing"),
        (r#"me.is_a("Guesd")"#, "kind", "Guesd", "Guest"),
        (r#"me.belief("lykes", [me, me])"#, "relation", "lykes", "likes"),
        (r#"goal.name == "vizit""#, "goal", "vizit", "visit"),
        (r#"me.mood != "merri""#, "`mood`", "merri", "merry"),
        (r#"day() == "fryday""#, "day", "fryday", "friday"),
    ] {
        let found = only_diagnostic(&in_hook(line));
        assert_eq!(found.message(), format!("there is no {sort} called `{wrong}`"));
        assert_eq!(found.hint(), format!("did you mean `{right}`?"));
    }
}

#[test]
fn a_branch_that_can_never_run_is_checked_too() {
    let found = only_diagnostic(&in_hook("if false { randon() }"));
    assert_eq!(found.location(), Some(("test.rhai", 2, 12)));
}

#[test]
fn what_could_never_work_is_refused() {
    for (line, message) in [
        (r#"me.pursue("visit")"#, "`visit` is given the wrong number of things"),
        (r#"me.pursue("visit", me.home)"#, "`visit` is given the wrong number of things"),
        (r#"me.is_tired == "yes""#, "`is_tired` is `true` or `false`, and never equal to text"),
        ("me.is_tired = true;", "a script cannot change attributes"),
        ("sleep(1)", "a script cannot sleep"),
    ] {
        assert_eq!(only_diagnostic(&in_hook(line)).message(), message);
    }
}

#[test]
fn a_hook_must_have_the_right_name_and_parameters() {
    for (script, hint) in [
        ("fn decide(me) { 0 }", "write `fn decide(me, goal, venue)`"),
        ("fn on_sing(me) {}", "write `fn on_sing(me, seen)`"),
        ("fn on_sinng(me, seen) {}", "did you mean `sing`?"),
        ("fn during_slip(me, seen) {}", "write `on_slip`"),
        ("fn percieves(me, seen) {}", "did you mean `perceives`?"),
    ] {
        let found = only_diagnostic(script);
        assert_eq!((found.severity(), found.hint()), (Severity::Error, hint));
    }
}

#[test]
fn an_uncalled_function_is_a_warning_unless_it_replaces_one_of_the_scenes() {
    let group = "fn patience() { 9 }";
    assert_eq!(only_diagnostic(group).severity(), Severity::Warning);
    let scene = format!("fn patience() {{ 5 }}\n{}", in_hook("patience()"));
    assert_eq!(diagnostics_of_last(&[&scene, group]).len(), 0);
}

#[test]
fn a_statement_outside_any_function_is_refused() {
    assert_eq!(only_diagnostic("let limit = 40;").message(), "this stands outside any function");
}
