//! Past each limit of docs/limits.md the refusal is clear, and comes under a cap on memory and time.

use std::io::Write;

use crate::support::*;

fn assert_refused(files: &[(&str, &str)], line: &str, said: &str) {
    let (code, _, errors) = folkways_with_limits(folder(files).path(), line, b"");
    let shown = &errors[..errors.floor_char_boundary(600)];
    assert!(
        matches!(code, Some(1 | 2)) && errors.contains(said),
        "wanted `{said}`, got {code:?}: {shown}"
    );
    assert!(errors.len() < 1 << 20, "{shown}");
}

fn assert_kb_refused(kb: &str, scene: &str, said: &str) {
    let scene = format!("use: rules\n{scene}");
    assert_refused(&[("rules.kb", kb), ("scene.yaml", &scene)], "run . --quiet --for 2h", said);
}

#[test]
fn a_file_that_is_too_large_is_not_read() {
    for (name, mebibytes, line) in [
        ("a.rhai", 1, "check"),
        ("a.kb", 16, "check"),
        ("a.kb", 16, "fmt"),
        ("a.kb", 16, "test"),
        ("a.yaml", 64, "run a.yaml"),
        ("a.osm", 256, "import a.osm --out out"),
        ("a.pddl", 256, "import a.pddl a.pddl --out out"),
    ] {
        let project = folder(&[]);
        std::fs::File::create(project.path().join(name))
            .unwrap()
            .set_len((mebibytes << 20) + 1)
            .unwrap();
        let (code, _, errors) = folkways_with_limits(project.path(), line, b"");
        assert!(
            code == Some(1) && errors.contains(&format!("larger than {mebibytes} MiB")),
            "{line}: {errors}"
        );
    }
    assert_refused(&[], "import /dev/zero --out out", "larger than 256 MiB");
}

#[test]
fn nesting_has_a_limit_in_every_format() {
    let nested = |open: &str, inner: &str, close: &str| {
        [open.repeat(30_000), inner.to_owned(), close.repeat(30_000)].concat()
    };
    for kb in [
        format!("define a = {}", nested("(", "1", ")")),
        format!("define a = {}", nested("min(1, ", "1", ")")),
        format!("define a = {}", nested("if yes then 1 else ", "1", "")),
        format!("define a(x: Thing) = x{}", nested(".holder", "", "")),
        format!("layer {}", nested("a { ", "b", " }")),
        format!(
            "action a(me: Agent) {{\n causes {}\n}}",
            nested("for every x: Thing where ", "yes", "")
        ),
    ] {
        assert_kb_refused(&kb, "", "rules.kb:");
    }
    assert_kb_refused("", &format!("facts: {}", nested("[", "", "]")), "scene.yaml:2");
    assert_kb_refused("", &format!("facts:\n{}", nested("- ", "a", "")), "nested too deeply");
    let script = format!("fn meets(me, other) {{ {} }}", nested("(", "1", ")"));
    assert_refused(&[("a.rhai", &script)], "check", "a.rhai:1");
    let domain =
        format!("(define (domain d) (:action a :precondition {}))", nested("(not ", "(p)", ")"));
    assert_refused(&[("d.pddl", &domain)], "import d.pddl d.pddl --out out", "d.pddl:1");
    let (code, replies, _) =
        folkways_with_limits(folder(&[]).path(), "serve", nested("[", "", "]").as_bytes());
    assert!(code == Some(0) && replies.contains("-32700"), "{replies}");
}

#[test]
fn aliases_cannot_stand_for_much_more_than_was_written() {
    let laughs = |first: &str, levels: usize| {
        (1..levels).fold(format!("a0: &a0 {first}\n"), |text, n| {
            format!("{text}a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9))
        })
    };
    assert_kb_refused("", &laughs("ha", 30), "stand for too much");
    assert_kb_refused("", &laughs(&"ha".repeat(50_000), 7), "stand for too much");
    let inside_each_other =
        format!("a: {}{}{}", "&a [".repeat(60), "1,".repeat(100_000), "]".repeat(60));
    assert_kb_refused("", &inside_each_other, "stand for too much");
}

#[test]
fn a_town_that_is_too_large_is_refused_before_it_is_built() {
    let crowd = |more: &str| format!("{{is: Agent, count: 9000000{more}}}");
    let boxes = "kind Pin\nkind Box { holds 5000 Pin }\nkind Crate { holds 5000 Box }";
    for (kb, scene, said) in [
        ("", "crowds: [{is: Agent, count: 10000001}]".to_owned(), "to 10000000"),
        ("", format!("crowds: {{a: {0}, b: {0}, c: {0}}}", crowd("")), "too many things"),
        ("", format!("crowds: {{a: {}}}", crowd(", holds: [3 Thing]")), "too many things"),
        ("", "places: {a: {count: 6000000, rooms: [b, c, d]}}".to_owned(), "too many things"),
        (boxes, "things: {a: Crate}".to_owned(), "too many things"),
        (
            "relation kin(a: Agent, b: Agent)",
            format!("crowds: [{}]", crowd(", household: 9000000, related_by: kin")),
            "household",
        ),
        ("", "map: {grid: [2001, 1]}".to_owned(), "to 2000"),
        ("", "map: {grid: [2000, 2000], block: 1km}".to_owned(), "this map is too large"),
        ("", "places: {a: {position: [1000001, 0]}}".to_owned(), "1000 km"),
        ("", "map: {streets: [[[0, 0], [2000000, 0]]]}".to_owned(), "1000 km"),
    ] {
        assert_kb_refused(kb, &scene, said);
    }
    assert_refused(&[], "run city --population 10000001", "10000000");
}

#[test]
fn a_script_cannot_take_long_or_grow_large() {
    let scene = "scripts: a\nuse: rules\nthings: {ann: Agent}";
    let kb =
        "goal roam(me: Agent) {\n when yes\n wants done go(me, me.place)\n again after 1 day\n}";
    for (body, said) in [
        ("loop {}", "100000"),
        ("goal_value(me, goal, venue)", "too deeply"),
        ("let s = \"ab\"; loop { s += s; }", "too"),
        ("let a = [1]; loop { a += a; }", "too"),
        ("let a = []; a.pad(2000000000, 0); 1", "too"),
        ("let s = \"\"; s.pad(2000000000, 'a'); 1", "too"),
        ("blob(2000000000); 1", "too"),
    ] {
        let script = format!("fn goal_value(me, goal, venue) {{ {body} }}");
        let files = [("scene.yaml", scene), ("rules.kb", kb), ("a.rhai", &script)];
        ["a.rhai:1", said]
            .into_iter()
            .for_each(|expected| assert_refused(&files, "run . --quiet", expected));
    }
}

#[test]
fn overflow_and_division_by_zero_are_diagnostics() {
    const HUGE: &str = "9000000000000";
    let kind = format!(
        "kind Ant is Agent {{\n big: number = {HUGE}\n none: number = 0\n done: yes or no = no\n}}\n"
    );
    for (fault, said) in [
        ("1 / me.none", "zero"),
        ("me.big * me.big", "too large"),
        ("me.big + me.big", "too large"),
    ] {
        let rules = |goal: &str, action: &str| {
            format!(
                "{kind}goal toil(me: Ant) {{\n {goal}\n wants me.done\n}}
                 action work(me: Ant) {{\n causes me.done becomes yes\n {action}\n}}"
            )
        };
        for kb in [
            rules(&format!("when {fault} > 0"), ""),
            rules(&format!("when not me.done\n priority {fault}"), ""),
            rules("when not me.done", &format!("needs {fault} > 0")),
            rules("when not me.done", &format!("causes me.none becomes {fault}")),
            rules("when not me.done", &format!("costs {fault}")),
            rules("when not me.done", &format!("takes ({fault}) * 1 second")),
            rules("when not me.done", &format!("says en \"{{{fault}}}\"")),
            format!("{kind}extend Ant {{ more: number = {} }}", fault.replace("me.", "")),
            format!(
                "{kind}extend Ant {{ more: number = 0, drifts {} per hour }}",
                fault.replace("me.", "")
            ),
        ] {
            let project =
                folder(&[("rules.kb", &kb), ("scene.yaml", "use: rules\nthings: {ann: Ant}")]);
            let (code, _, errors) = folkways_with_limits(project.path(), "run . --for 1h", b"");
            assert!(
                code == Some(1) && errors.contains(said) && errors.contains("rules.kb:"),
                "{kb}\n{errors}"
            );
        }
    }
    assert_kb_refused(&format!("define a = {HUGE}0"), "", "too large");
    let adding = format!(
        "{kind}mishap swell(me: Ant) {{\n about every 1 minute\n causes me.big rises by {HUGE}\n}}"
    );
    assert_kb_refused(&adding, "things: {ann: Ant}", "overflows");
}

#[test]
fn a_flood_of_errors_is_cut_short() {
    assert_kb_refused(&"kind A is B\n".repeat(20_000), "", "more errors than these 1000");
    let one_line =
        format!("things: {{{}}}", (0..20_000).map(|n| format!("a{n}: B, ")).collect::<String>());
    assert_kb_refused("", &one_line, "more errors than these 1000");
    assert_refused(&[("a.rhai", &"fn (\n".repeat(100_000))], "check", "a.rhai:1");
}

#[test]
fn a_save_cannot_unpack_to_much_more_than_its_size() {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    (0..100).for_each(|_| packer.write_all(&vec![b' '; 1 << 20]).unwrap());
    let project = folder(&[]);
    std::fs::write(project.path().join("a"), sealed(&packer.finish().unwrap())).unwrap();
    let (code, _, errors) = folkways_with_limits(project.path(), "run --resume a", b"");
    assert!(code == Some(1) && errors.contains("unpacks to more"), "{errors}");
}

#[test]
fn a_request_that_is_too_long_is_refused_and_the_next_is_answered() {
    let mut input = vec![b'a'; 20 << 20];
    input.extend(b"\n{\"jsonrpc\": \"2.0\", \"id\": 1, \"method\": \"version\"}\n");
    let (code, replies, _) = folkways_with_limits(folder(&[]).path(), "serve", &input);
    assert!(code == Some(0) && replies.contains("1048576 bytes") && replies.contains("protocol"));
}

#[test]
fn a_kb_cannot_grow_without_bound_when_it_is_written_out() {
    let doubled =
        (0..30).fold("x".to_owned(), |inner, _| format!("(if {inner} from 1 to 2 then 1 else 0)"));
    assert_kb_refused(&format!("define a(x: number) = {doubled}"), "", "grows too large");
    let large = (0..11).map(|at| format!("define d{}(x: number) = d{at}(x) + d{at}(x)\n", at + 1));
    let uses = (0..1500).map(|at| format!("define u{at}(x: number) = d11(x)\n"));
    let kb = format!("define d0(x: number) = x\n{}", large.chain(uses).collect::<String>());
    assert_kb_refused(&kb, "", "grows too large");
}

#[test]
fn a_composite_cannot_grow_without_bound() {
    let kb = format!(
        "action hum(me: Agent) {{\n uses nothing\n takes me.speed * 1 second\n}}
        action all(me: Agent) {{ together {} }}",
        ["hum(me)"; 40].join(", ")
    );
    assert_kb_refused(&kb, "", "grows too large");
}
