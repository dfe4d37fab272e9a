//! The fast path for scripts. With debug assertions on, each of a run's first calls
//! is also made by Rhai, and a different answer is a panic.

use folkways::{Project, Simulation};

use crate::support::*;

const KB: &str = "layer folk { hill, river }
layer age_set { young, old }
kind Guest is Agent { mood: number = 3 }
relation likes(a: Guest, b: Guest)
action sing(me: Guest) { takes 1 minute }
goal song(me: Guest) { wants done sing(me) }
goal rest(me: Guest) { wants yes }";
const SCENE: &str = "use: rules\nscripts: a\nplaces: {hall: {folk: hill}}
things: {ann: {is: Guest, at: hall}, bob: {is: Guest, at: hall, folk: hill}}
timeline: {start: song(ann)}";

/// Each sort of phrase, with the forms that it can take. A capital letter stands for another.
const GRAMMAR: [(char, &str); 7] = [
    (
        'N',
        "x | y | 0 | 7 | -2 | 0.0 | 0.1 | 0.30000000000000004 | 0.3 | 9223372036854775807 | random() | \
         me.mood | hour() | me.taste(seen.agent) | (N + N) | (N - N) | (N * N) | (N / N) | -(N) | \
         m.a | m[\"b\"] | M.b | [N, N][1] | twice(N) | halved(N) | lucky(N) | (A ?? N) | \
         explain(T, N) | (if B { N } else { N }) | (me.distance_to(me.place) ?? N) | \
         (switch A { \"a\" => N, 7 | 0 => N, () => N, true => N, _ => N })",
    ),
    (
        'B',
        "true | false | (N < N) | (N <= N) | (N > N) | (N >= N) | (N == N) | (N != N) | (A == A) | \
         (A != ()) | !B | (B && B) | (B || B) | (T in L) | (T in M) | me.is_a(\"Guest\") | \
         me.believes(\"likes\", [me, seen.me]) | seen.heard",
    ),
    (
        'T',
        "\"a\" | \"b\" | \"friendly\" | twin(seen.name) | (T + T) | twin(me.folk) | twin(me.readings(me).folk)",
    ),
    ('M', "m | #{ b: N, a: N } | #{ b: N, a: random(), c: A } | me.readings(me.place) | bumped(M)"),
    ('L', "[] | [N, N, A] | [T, T] | M.keys() | M.values()"),
    ('A', "() | N | B | T | L | M | me | seen.agent | me.place | me.home"),
    (
        'S',
        "x = N; | y += N; | x *= N; | m.a = N; | m[T] -= N; | let x = N; | let m = M; | \
         if B { S } else { S S } | { let y = N; S } | if B { return A; } | if B { me.pursue(\"rest\"); } | \
         for y in L { S if B { break; } x += 1; } | for k in [1, 2] { if B { continue; } S } | \
         y = x + { x = N; 1 };",
    ),
];

const HELPERS: &str = "fn twice(n) { n += n; n }
fn halved(n) { [n].map(|item| item / 2)[0] }
fn lucky(n) { max(n, 9.0 * random()) }
fn twin(same) { same }
fn bumped(map) { map.b += 1; map }";

fn phrase(form: &str, depth: usize, dice: &mut impl FnMut(usize) -> usize) -> String {
    let mut text = String::new();
    for letter in form.chars() {
        let Some((_, forms)) = GRAMMAR.iter().find(|(symbol, _)| *symbol == letter) else {
            text.push(letter);
            continue;
        };
        let forms = forms.replace("7 | 0 =>", "7|0 =>");
        let forms: Vec<&str> = forms.split(" | ").collect();
        let form = forms[dice(if depth > 3 { forms.len().min(2) } else { forms.len() })];
        text += &phrase(form, depth + 1, dice);
    }
    text
}

fn after(script: &str) -> Simulation {
    let mut town = load(&[("rules.kb", KB), ("scene.yaml", SCENE), ("a.rhai", script)]).start(1);
    town.skip_to(town.now() + std::time::Duration::from_secs(90));
    town
}

#[test]
fn random_scripts_give_what_rhai_gives() {
    let rounds: u64 =
        std::env::var("FOLKWAYS_SCRIPTS").map_or(300, |rounds| rounds.parse().unwrap());
    let is_quick = |&seed: &u64| {
        let body = phrase("S S [x, y, m, A]", 0, &mut dice(seed));
        let start = "let x = 1; let y = 2.5; let m = #{ a: 1, b: 0.5 };";
        let town = after(&format!("{HELPERS}\nfn on_sing(me, seen) {{ {start}\n{body} }}"));
        assert_eq!(town.counts().script_calls, 1, "{body}");
        town.slow_script_calls() == 0
    };
    let quick = (0..rounds).filter(is_quick).count() as u64;
    assert!(quick > rounds / 2 && quick < rounds, "{quick} of {rounds}");
}

#[test]
fn a_script_that_passes_one_of_rhais_limits_still_fails() {
    let list = "[1, 2, 3, 4, 5, 6, 7, 8, 9, 10]";
    let loops =
        format!("for a in {list} {{ for b in {list} {{ for c in {list} {{ work(); }} }} }}");
    for (helper, body) in [
        (format!("fn work() {{ for a in {list} {{ for b in {list} {{ a + b; }} }} }}"), &*loops),
        ("fn work() { let n = 0; while n < 90 { n += 1; } }".to_owned(), &loops),
        ("fn down(n) { if n > 0 { down(n - 1) } }".to_owned(), "down(17);"),
        (
            String::new(),
            &format!("let t = \"0123456789abcdef\"; for a in {list} {{ t += t + t; }}"),
        ),
        (String::new(), &format!("let l = {list}; for a in {list} {{ l = [l, l]; }}")),
    ] {
        let mut town = after(&format!("{helper}\nfn on_sing(me, seen) {{ {body} }}"));
        assert_eq!(town.take_diagnostics().len(), 1, "{helper} {body}");
    }
}

#[test]
fn the_shipped_scripts_take_the_quick_way() {
    for scene in ["town", "bakery"] {
        let mut town = Project::load(scene).unwrap().start(1);
        town.skip_to(town.now() + std::time::Duration::from_secs(4 * 3600));
        let calls = town.counts().script_calls;
        assert!(
            calls > 20 && town.slow_script_calls() <= calls / 200,
            "{}",
            town.slow_script_calls()
        );
    }
}
