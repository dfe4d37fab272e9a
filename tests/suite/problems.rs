//! PDDL and HDDL, imported and planned for.

use std::path::Path;
use std::process::Command;

use folkways::{HappeningKind, Project};
use tempfile::TempDir;

use crate::support::*;

/// A folder with the project in `out`, and the import's exit code and errors.
fn import(domain: &str, problem: &str) -> (TempDir, i32, String) {
    let folder = folder(&[("d.pddl", domain), ("p.pddl", problem)]);
    let (exit, _, errors) = folkways(folder.path(), "import d.pddl p.pddl --out out");
    (folder, exit, errors)
}

/// The plan, or else why there is none.
pub fn solve(domain: &str, problem: &str) -> Result<String, String> {
    let (folder, exit, errors) = import(domain, problem);
    assert_eq!(exit, 0, "{errors}\n{domain}\n{problem}");
    let (exit, plan, errors) = folkways(folder.path(), "plan out --format ipc");
    assert!(
        exit == 0 || (plan.is_empty() && errors.contains("no plan")),
        "{errors}\n{domain}\n{problem}"
    );
    if exit == 0 { Ok(plan) } else { Err(errors) }
}

fn solved(domain: &str, problem: &str) -> String {
    let [domain, problem] = pddl_files(domain, problem);
    solve(&domain, &problem).unwrap()
}

fn pddl_files(domain: &str, problem: &str) -> [String; 2] {
    [
        format!("(define (domain d)\n{domain})"),
        format!("(define (problem p) (:domain d)\n{problem})"),
    ]
}

#[test]
fn the_manuals_problem_gives_the_kb_and_the_plan_that_it_shows() {
    let page = read("docs/planning.md");
    let (folder, exit, errors) = import(&fenced(&page, "domain"), &fenced(&page, "problem"));
    assert_eq!((exit, &*errors), (0, ""));
    assert_eq!(folkways(folder.path(), "plan out --format ipc").1, fenced(&page, "plan"));
    let written = std::fs::read_to_string(folder.path().join("out/domain.kb")).unwrap();
    assert!(written.contains(&fenced(&page, "kb")), "{written}");
    for command in ["check out --deny-warnings", "fmt out --check"] {
        let (exit, _, errors) = folkways(folder.path(), command);
        assert_eq!(exit, 0, "{errors}");
    }
    let (exit, _, errors) = folkways(folder.path(), "import d.pddl p.pddl --out out");
    assert!(exit == 1 && errors.contains("exists already"), "{errors}");

    let mut town = Project::load(folder.path().join("out")).unwrap().start(1);
    assert_eq!(all(&run(&mut town, 10), HappeningKind::Achieved, "solve").len(), 1);
    assert!(holds(&town, "moored(skiff, mill)"));
}

#[test]
fn a_type_may_have_two_parents_and_an_object_two_types() {
    let domain = "(:types boat cart - object duck - boat duck - cart pony)
        (:predicates (wet ?x) (dusty ?x) (fed ?x))
        (:action sail :parameters (?x - boat) :effect (wet ?x))
        (:action roll :parameters (?x - cart) :effect (dusty ?x))
        (:action feed :parameters (?x - (either duck pony)) :effect (fed ?x))";
    let objects = "(:objects d - duck b - boat p - pony both - pony both - cart)";
    let plan = solved(
        domain,
        &format!("{objects} (:goal (and (wet d) (dusty d) (fed p) (fed both) (dusty both)))"),
    );
    assert_eq!(plan, "(sail d)\n(roll d)\n(feed p)\n(feed both)\n(roll both)\n");
    for goal in ["(dusty b)", "(fed b)", "(wet both)"] {
        let [domain, problem] = pddl_files(domain, &format!("{objects} (:goal {goal})"));
        assert!(solve(&domain, &problem).unwrap_err().contains("there is none"), "{goal}");
    }
}

#[test]
fn costs_decide_between_plans() {
    let domain = "(:predicates (at ?x) (road ?x ?y)) (:functions (total-cost) (toll ?x ?y))
        (:action drive :parameters (?x ?y) :precondition (and (at ?x) (road ?x ?y))
          :effect (and (not (at ?x)) (at ?y) (increase (total-cost) (toll ?x ?y)) (increase (total-cost) 1)))";
    let plan = |direct: &str| {
        let problem = format!(
            "(:objects a b c) (:goal (at c)) (:metric minimize (total-cost))
             (:init (at a) (road a b) (road b c) (road a c) (= (toll a b) 2) (= (toll b c) 2) (= (toll a c) {direct}))"
        );
        solved(domain, &problem)
    };
    assert_eq!([plan("4.5"), plan("5.5")], ["(drive a c)\n", "(drive a b)\n(drive b c)\n"]);
}

#[test]
fn every_word_of_ours_can_be_a_name_of_theirs() {
    let text = ["grammar/kb.pest", "kb/std/core.kb"].map(read).concat().to_lowercase();
    let mut words: Vec<&str> =
        text.split(|letter: char| !letter.is_ascii_lowercase() && letter != '_').collect();
    words.extend([
        "me", "solve", "solver", "amount", "monday", "day", "null", "true", "a-b", "a_b", "a.b",
    ]);
    words.extend([
        "3rd",
        "part_1",
        "café",
        "광장",
        "x²",
        "#1",
        "hostile_layers",
        "friendly_layers",
    ]);
    words.sort_unstable();
    words.dedup();
    words.retain(|word| {
        !word.starts_with("kw_")
            && !["", "and", "not", "or", "either", "object", "root"].contains(word)
    });
    // Each word is at once a type, a constant, a variable, a predicate, a task and a method.
    let each = |text: &str| words.iter().map(|word| text.replace('@', word)).collect::<String>();
    let domain = format!(
        "(:types {}) (:constants {}) (:predicates {}) (:action Tick :parameters (?x)) {}",
        each(" @"),
        each(" @ - @"),
        each("(@ ?@ - @)"),
        each("(:task @ :parameters (?@ - @))
              (:method @ :parameters (?@ ?y - @) :task (@ ?@) :subtasks (tick ?y)
                :precondition (and (@ ?@) (= ?@ @) (or (= @ ?y) (not (@ @))) (forall (?z - @) (imply (= ?z ?@) (@ ?z)))))")
    );
    let problem = format!(
        "(:init {}) (:htn :ordered-subtasks (and {})) (:goal (and {0}))",
        each("(@ @)"),
        each("(@ @)")
    );
    let plan = solved(&domain.to_uppercase(), &problem);
    for (index, word) in words.iter().enumerate() {
        let (task, action) = (2 * index, 2 * index + 1);
        assert!(plan.contains(&format!("\n{action} tick {word}\n")), "{word}");
        assert!(plan.contains(&format!("\n{task} {word} {word} -> {word} {action}\n")), "{word}");
    }
    // With no predicate to take its name first, an object keeps it if it can.
    let plan = solved(
        "(:predicates (seen-it ?x)) (:action Tick :parameters (?x) :effect (seen-it ?x))",
        &format!("(:objects {}) (:goal (and {}))", each(" @"), each("(seen-it @)")),
    );
    assert!(words.iter().all(|word| plan.contains(&format!("(tick {word})\n"))), "{plan}");
}

#[test]
fn a_problems_own_variables_do_not_show_as_tasks() {
    let domain = "(:predicates (ripe ?x)) (:action pick :parameters (?x) :precondition (ripe ?x) :effect (not (ripe ?x)))
        (:action wash :parameters (?x))";
    let problem = "(:objects fig plum pear) (:init (ripe plum) (ripe pear))
        (:htn :parameters (?a ?b) :subtasks (and (t2 (pick ?a)) (t1 (wash ?a)) (t3 (pick ?b)) (t0 (wash fig)))
          :ordering (and (< t0 t1) (t1 < t2) (< t2 t3)) :constraints (not (= ?a plum)))";
    assert_eq!(
        solved(domain, problem),
        "==>\n1 wash fig\n3 wash pear\n4 pick pear\n6 pick plum\nroot 1 3 4 6\n<==\n"
    );
}

/// A counter of so many bits, and a task that raises it until it is full.
fn counter(bits: usize, recursion: &str) -> [String; 2] {
    let domain = format!(
        "(:predicates (set ?b) (below ?a ?b)) (:task count)
         (:method stop :task (count) :subtasks ())
         (:method more :parameters (?b) :task (count) :ordered-subtasks (and {recursion}))
         (:action raise :parameters (?b)
           :precondition (and (not (set ?b)) (forall (?a) (imply (below ?a ?b) (set ?a))))
           :effect (and (set ?b) (forall (?a) (when (below ?a ?b) (not (set ?a))))))"
    );
    let names: String = (0..bits).map(|bit| format!(" b{bit}")).collect();
    let order: String =
        (0..bits).flat_map(|b| (0..b).map(move |a| format!("(below b{a} b{b})"))).collect();
    pddl_files(
        &domain,
        &format!(
            "(:objects {names}) (:init {order}) (:htn :subtasks (count)) (:goal (forall (?b) (set ?b)))"
        ),
    )
}

#[test]
fn a_plan_may_be_thousands_of_events_deep_on_either_side() {
    for recursion in ["(raise ?b) (count)", "(count) (raise ?b)"] {
        let [domain, problem] = counter(12, recursion);
        let (folder, ..) = import(&domain, &problem);
        let path = folder.path().join("out");
        let decide = move || Project::load(path).unwrap().start(1).next_decision(None).unwrap();
        let decision = std::thread::Builder::new()
            .stack_size(512 << 10)
            .spawn(decide)
            .unwrap()
            .join()
            .unwrap();
        assert_eq!(decision.steps.len(), 4095);
        assert!(decision.to_string().lines().all(|line| line.chars().count() < 200));
    }
}

#[test]
fn a_time_limit_stops_the_search_and_does_not_call_it_impossible() {
    let [domain, problem] = counter(40, "(raise ?b) (count)");
    let (folder, ..) = import(&domain, &problem);
    let (exit, out, errors) = folkways(folder.path(), "plan out --format ipc --time-limit 0.2s");
    assert!(exit == 1 && out.is_empty() && errors.contains("there may be one"), "{errors}");
}

#[test]
fn what_cannot_be_imported_is_refused_by_name_at_its_line() {
    let action = |rest: &str| format!("(:action a :parameters (?x)\n{rest})");
    let method = |rest: &str| format!("(:action a) (:task t) (:method m :task (t)\n{rest})");
    let domains = [
        ("\n(:durative-action a)".to_owned(), "durative actions cannot"),
        ("\n(:derived (p ?x) (and))".to_owned(), "axioms"),
        ("\n(:constraints (always (and)))".to_owned(), "trajectory constraints"),
        ("\n(:functions (f) - object)".to_owned(), "functions whose values are objects"),
        (action(":precondition (> (f) 1)"), "numeric fluents"),
        (action(":effect (decrease (f) 1)"), "numeric fluents"),
        (action(":effect (oneof (p ?x) (and))"), "uncertain effects"),
        (action(":precondition (preference q (p ?x))"), "preferences"),
        (method(":subtasks (and (t1 (a)) (t2 (a)))"), "a partial order"),
        (method(":ordered-subtasks (and (t1 (a)) (t2 (a))) :ordering (< t2 t1)"), "in a circle"),
        (action(":effect (p x)"), "did you mean `?x`?"),
        (action(":effect (p ?y)"), "`?y` is not declared"),
        (action(":effect (p)"), "takes 1 argument, not 0"),
        (action(":efect (p ?x)"), "did you mean `:effect`?"),
        (action(":precondition (p ?x)) :effect (p ?x)"), "ends the section before its `:effect`"),
        ("\n(:action a :effect (and)\n(:action b)".to_owned(), "never closed"),
        ("(:types a - b\nb - a)".to_owned(), "a subtype of itself"),
        (format!("\n{}", "(".repeat(100_000)), "nested too deeply"),
    ];
    let problems = [
        ("\n(:init (at 5 (p o)))", "timed facts"),
        ("\n(:metric minimize (total-time))", "this metric"),
        ("\n(:goal (p q))", "no object or constant called `q`"),
    ];
    let domains = domains.iter().map(|(domain, words)| (domain.as_str(), "", "d.pddl:3:", *words));
    for (domain, problem, place, words) in
        domains.chain(problems.map(|(problem, words)| ("", problem, "p.pddl:3:", words)))
    {
        let [domain, problem] = pddl_files(&format!("(:predicates (p ?x)) {domain}"), problem);
        let (folder, exit, errors) = import(&domain, &problem);
        assert!(
            exit == 1 && errors.contains(place) && errors.contains(words),
            "{words}:\n{errors}"
        );
        assert!(!folder.path().join("out").exists());
    }
}

fn text(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap()
}

#[test]
fn an_outside_checker_accepts_our_plans_for_the_competitions_problems() {
    let Some(outside) = shared("planning") else { return };
    let table = text(&outside.join("problems.tsv"));
    let rows = table
        .lines()
        .skip(1)
        .map(|row| row.split('\t').map(|file| outside.join(file)).collect::<Vec<_>>());
    // The two smallest of each domain.
    let mut pairs: Vec<_> =
        rows.enumerate().filter(|(index, _)| *index % 4 < 2).map(|(_, pair)| pair).collect();
    for domain in files_in(&outside.join("features")) {
        let problem = Path::new(&domain.to_str().unwrap().replace("-domain", "")).to_owned();
        pairs.extend((problem != domain && problem.exists()).then(|| vec![domain, problem]));
    }
    assert_eq!(pairs.len(), 42 + 9);
    for pair in pairs {
        let folder = folder(&[("plan", &solve(&text(&pair[0]), &text(&pair[1])).unwrap())]);
        let mut checker = Command::new("python3");
        checker.arg(outside.join("validate.py")).args(&pair[..2]).arg(folder.path().join("plan"));
        let verdict = checker.output().unwrap();
        assert!(verdict.status.success(), "{}: {verdict:?}", pair[1].display());
    }
}

#[test]
fn flawed_domains_are_refused_or_warned_of() {
    let Some(flawed) = shared("planning/flawed") else { return };
    let problem = text(&flawed.join("PDDL-problem.pddl"));
    for domain in files_in(&flawed.join("syntax")) {
        let (_, exit, errors) = import(&text(&domain), &problem);
        assert!(exit == 1 && errors.contains("d.pddl:"), "{}: {errors}", domain.display());
    }
    for (name, words) in [
        ("complementary-effects", "this effect and an earlier one cancel out"),
        ("complementary-preconditions", "can never hold together"),
        ("immutable-predicate", "this need is always met"),
        ("implied-task-effects", "nothing ever makes `occupied` hold"),
        ("possible-complementary-effects", "may cancel out"),
        ("redundant-precondition-and-effect", "needs this to be so already"),
        ("unused-parameter", "`extra` is never used"),
        ("unused-predicate", "`redundant_predicate` is never used"),
        ("unused-type", "`Redundant` is never used"),
    ] {
        let (folder, ..) =
            import(&text(&flawed.join(format!("semantics/{name}-domain.pddl"))), &problem);
        let (exit, _, errors) = folkways(folder.path(), "check out");
        assert!(exit == 0 && errors.contains(words), "{name}: {errors}");
    }
}

#[test]
fn a_problem_that_asks_for_nothing_is_refused() {
    let [domain, problem] = pddl_files("(:predicates (p))", "(:init (p))");
    let (_, exit, errors) = import(&domain, &problem);
    assert!(exit == 1 && errors.contains("asks for nothing"), "{errors}");
}

#[test]
fn a_typographic_dash_is_not_taken_for_an_object() {
    let [domain, problem] = pddl_files("(:types boat)", "(:objects skiff – boat) (:goal (and))");
    let (_, exit, errors) = import(&domain, &problem);
    assert!(exit == 1 && errors.contains("write a plain `-`"), "{errors}");
}

#[test]
fn a_cost_may_be_given_for_an_object_of_a_wider_type() {
    let domain = "(:types stop) (:predicates (paid)) (:functions (total-cost) (toll ?x - stop))
        (:action pay :parameters (?x - stop) :effect (and (paid) (increase (total-cost) (toll ?x))))";
    let problem = "(:objects a - stop b) (:init (= (toll a) 2) (= (toll b) 1)) (:goal (paid))";
    assert!(solved(domain, problem).contains("(pay a)"));
}

#[test]
fn a_name_is_refused_before_it_is_too_long_for_a_scene() {
    let named = |length| format!("(:objects {}) (:goal (and))", "n".repeat(length));
    solved("", &named(250));
    let [domain, problem] = pddl_files("", &named(251));
    assert!(import(&domain, &problem).2.contains("this word is too long"));
}
