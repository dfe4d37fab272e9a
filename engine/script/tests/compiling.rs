use super::{diagnostics, in_hook, only_diagnostic};
use crate::base::{Problems, Sources};
use crate::script::Script;

#[test]
fn each_broken_function_is_reported_at_its_own_line() {
    let script = "fn meets(me, other) {\n let = 1;\n}\nfn learns(me, news) {}\n\
                  fn perceives(me, seen) {\n 1 +* 2\n}";
    let lines: Vec<_> =
        diagnostics(script).iter().map(|found| found.location().unwrap().1).collect();
    assert_eq!(lines, [2, 6]);
}

#[test]
fn a_broken_function_is_not_also_reported_as_missing() {
    let found = only_diagnostic("fn meets(me, other) { helper() }\nfn helper() { let = 1; }");
    assert_eq!(found.location().unwrap().1, 2);
}

#[test]
fn a_common_slip_gets_a_hint_of_its_own() {
    for (line, hint) in [
        ("if me.is_tired and true { 1 } else { 0 }", "a script writes `&&`, `||` and `!`"),
        ("let delay = 2,5; delay", "write decimals with a point, as in `2.5`"),
        ("me.pursue(“rest”); 0", "text goes between straight double quotes: \"like this\""),
        ("let delay = 2; deley", "did you mean `delay`?"),
        ("let delay = 2 delay", "add `;` before this"),
    ] {
        assert_eq!(only_diagnostic(&in_hook(line)).hint(), hint, "{line}");
    }
}

#[test]
fn a_fingerprint_ignores_comments_and_layout() {
    let fingerprint = |text: &str| {
        let mut sources = Sources::default();
        let file = sources.add("test.rhai".to_owned(), text.to_owned());
        Script::compile(file, false, None, &[], &[], &sources, &mut Problems::default()).fingerprint
    };
    let plain = fingerprint("fn limit() { 40 }");
    assert_eq!(plain, fingerprint("// The most.\nfn limit()\n{\n  40\n}\n"));
    assert_ne!(plain, fingerprint("fn limit() { 41 }"));
}
