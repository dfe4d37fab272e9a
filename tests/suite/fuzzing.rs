//! Damages sound input at random and gives it to the binary, which may refuse it but must not
//! panic, hang or run out of memory. `FOLKWAYS_FUZZ=FIRST..LAST` chooses the seeds.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::*;

type Roll<'r> = &'r mut dyn FnMut(usize) -> usize;

const SMALL: [&str; 8] =
    ["bakery", "burglary", "clinic", "dinner", "harbour", "manor", "market", "motions"];
const NUMBERS: &str = "0 1 -1 2 0.000001 0.5 64 255 256 1000 65535 65536 2147483647 4294967295 4294967296 \
    999999999999 9223372036854 9223372036854775807 -9223372036854775808 18446744073709551615 1e309 24:00";
const ODDITIES: [&str; 30] = [
    "",
    " ",
    "\n",
    "\t",
    "{",
    "}",
    "(",
    ")",
    "[",
    "]",
    "\"",
    "'",
    "\\",
    ",",
    ":",
    "..",
    "-",
    "#",
    "?",
    "%",
    "*a",
    "&a",
    "_",
    "é",
    "e\u{301}",
    "한",
    "\u{a0}",
    "\u{1b}[2J",
    "nothing",
    "not ",
];

fn pick<'a, T>(all: &'a [T], roll: Roll) -> &'a T {
    &all[roll(all.len())]
}

fn extreme(roll: Roll) -> &'static str {
    let all: Vec<&str> = NUMBERS.split_whitespace().collect();
    all[roll(all.len())]
}

/// A word, a number, or any one other character.
fn tokens(text: &str) -> Vec<&str> {
    let mut rest = text;
    let next = || {
        let first = rest.chars().next()?;
        let word = rest
            .find(|letter: char| !letter.is_alphanumeric() && letter != '_')
            .unwrap_or(rest.len());
        let token;
        (token, rest) = rest.split_at(word.max(first.len_utf8()));
        Some(token)
    };
    std::iter::from_fn(next).collect()
}

/// Most changes keep to the grammar, so that they get past the parser to what lies behind it.
fn damaged(text: &str, roll: Roll) -> String {
    let mut text = text.to_owned();
    for _ in 0..=roll(3) * roll(2) {
        let is_code = |line: &&str| !line.trim_start().starts_with(['#', ';']) && line.trim() != "";
        let mut lines: Vec<String> = text.lines().filter(is_code).map(str::to_owned).collect();
        lines.push("\n".to_owned());
        let (here, there) = (roll(lines.len()), roll(lines.len()));
        let line = lines[here].clone();
        let (mut line_tokens, others) = (tokens(&line), tokens(&text));
        let class = |token: &str| {
            token
                .chars()
                .next()
                .map(|first| (first.is_numeric(), first.is_uppercase(), first.is_alphabetic()))
        };
        let words: Vec<usize> = (0..line_tokens.len())
            .filter(|&at| line_tokens[at].starts_with(char::is_alphanumeric))
            .collect();
        let (at, word) =
            (roll(line_tokens.len()), words.get(roll(words.len().max(1))).copied().unwrap_or(0));
        let (number, repeated) = (
            line_tokens.iter().rposition(|token| token.starts_with(char::is_numeric)),
            line_tokens[at].repeat(1 << roll(12)),
        );
        match roll(16) {
            0 => _ = line_tokens.remove(at),
            1 => line_tokens.truncate(at),
            2 => line_tokens[at] = ODDITIES[roll(ODDITIES.len())],
            3 => line_tokens.insert(at, ODDITIES[roll(ODDITIES.len())]),
            4 => line_tokens[at] = &repeated,
            5 => line_tokens.clear(),
            6 => line_tokens.extend(["\n", &line]),
            7 => line_tokens.insert(at, others.get(roll(others.len().max(1))).unwrap_or(&"")),
            8 => line_tokens.extend(["\n", &lines[there]]),
            9 => line_tokens.swap(word, words.last().copied().unwrap_or(0)),
            10..=13 if let Some(last) = number => {
                let at = if line_tokens[word].starts_with(char::is_numeric) { word } else { last };
                line_tokens[at] = extreme(roll);
            }
            _ => {
                let near = if roll(2) == 0 { &line_tokens } else { &others };
                let alike: Vec<&str> = near
                    .iter()
                    .copied()
                    .filter(|other| class(other) == class(line_tokens[word]))
                    .collect();
                line_tokens[word] = alike.get(roll(alike.len().max(1))).unwrap_or(&"");
            }
        }
        lines[here] = line_tokens.concat();
        text = lines.join("\n");
    }
    text
}

fn damage_json(value: &mut Value, roll: Roll) {
    let goes_on = roll(12) > 0;
    match value {
        Value::Array(all) if goes_on && !all.is_empty() => {
            let at = roll(all.len());
            damage_json(&mut all[at], roll)
        }
        Value::Object(all) if goes_on && !all.is_empty() => {
            // The larger a field, the more there is to go wrong in it.
            let size = |field: &Value| field.to_string().len().isqrt();
            let mut left = roll(all.values().map(size).sum());
            let is_it = |field: &&mut Value| {
                left.checked_sub(size(field)).map(|rest| left = rest).is_none()
            };
            damage_json(all.values_mut().find(is_it).unwrap(), roll)
        }
        Value::Array(all) if !all.is_empty() => match (roll(4), roll(all.len())) {
            (0, at) => _ = all.remove(at),
            (1, at) => all.push(all[at].clone()),
            (2, at) => all.swap(0, at),
            (_, at) => all.truncate(at),
        },
        Value::Number(number) if roll(2) == 0 => {
            *value = json!(number.as_i64().unwrap_or(0).wrapping_add(*pick(&[-1, 1, 2, 100], roll)))
        }
        Value::Number(_) => *value = serde_json::from_str(extreme(roll)).unwrap_or_default(),
        Value::String(text) if goes_on => *text = damaged(text, roll).trim().to_owned(),
        Value::Bool(flag) => *flag = !*flag,
        _ => *value = pick(&[json!(null), json!(0), json!([]), json!(""), json!({})], roll).clone(),
    }
}

/// What a command printed, if it succeeded. An error says how it has gone wrong.
fn survives(folder: &Path, line: &str, input: &[u8]) -> Result<Option<String>, String> {
    let (code, told, errors) = folkways_with_limits(folder, line, input);
    match code {
        _ if has_controls(&told) || has_controls(&errors) => {
            Err(format!("`{line}` steers the terminal"))
        }
        Some(0) => Ok(Some(told)),
        Some(1 | 2) if !told.is_empty() || !errors.is_empty() => Ok(None),
        _ => Err(format!(
            "`{line}` gave {code:?}: {}",
            &errors[errors
                .find("panicked")
                .unwrap_or(errors.ceil_char_boundary(errors.len().saturating_sub(300)))..]
                .trim()
        )),
    }
}

/// A case says whether its input was accepted. The files of one that fails are kept.
fn fuzz(rounds: u64, case: impl Fn(&Path, Roll) -> Result<bool, String>) {
    let wanted = std::env::var("FOLKWAYS_FUZZ").unwrap_or(format!("0..{rounds}"));
    let (first, last) = wanted.split_once("..").unwrap();
    let (mut faults, mut counts) = (Vec::new(), [0; 2]);
    for seed in first.parse().unwrap()..last.parse().unwrap() {
        let (folder, mut roll) = (folder(&[]), dice(seed));
        roll(2);
        match case(folder.path(), &mut roll) {
            Ok(is_accepted) => counts[usize::from(is_accepted)] += 1,
            Err(fault) => {
                faults.push(format!("seed {seed}, in {}: {fault}", folder.keep().display()))
            }
        }
    }
    println!("{} refused, {} accepted", counts[0], counts[1]);
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(counts.iter().all(|&count| count > 0), "{counts:?}");
}

fn write(folder: &Path, name: &str, content: impl AsRef<[u8]>) {
    std::fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
    std::fs::write(folder.join(name), content).unwrap();
}

/// The files that some text brings in, however indirectly.
fn add_used(text: &str, found: &mut Vec<String>) {
    let lines = text.lines().filter(|line| line.starts_with("use") || line.starts_with("  - "));
    for word in lines.flat_map(|line| line.split([' ', ',', '[', ']'])) {
        let file = format!("kb/{}.kb", word.trim_end_matches(".kb"));
        if repository(&file).is_file() && !found.contains(&file) {
            add_used(&read(found.push_mut(file)), found);
        }
    }
}

fn runs(folder: &Path, scene: &str, roll: Roll) -> Result<bool, String> {
    let lines = [
        "run {} --for 40m",
        "run {} --for 40m --language ko",
        "plan {} --time-limit 1s",
        "play {} --for 5m",
        "check {}",
    ];
    let line = pick(&lines, roll).replace("{}", scene);
    Ok(survives(folder, &line, b"1\n2\n\n3\n1\n")?.is_some())
}

#[test]
fn a_damaged_kb() {
    fuzz(60, |folder, roll| {
        let (scene, mut files) = (pick(&SMALL, roll), Vec::new());
        add_used(&format!("use std/core\n{}", read(&format!("scenes/{scene}.yaml"))), &mut files);
        files.push(format!("kb/tests/{scene}.kb"));
        let file = pick(&files, roll);
        write(folder, file, damaged(&read(file), roll));
        if file.contains("tests/") || roll(8) == 0 {
            let is_formatted = survives(folder, "fmt", b"")?.is_some();
            if is_formatted && survives(folder, "fmt --check", b"")?.is_none() {
                return Err("formatting it again changes it".to_owned());
            }
            return Ok(survives(folder, "check", b"")?.is_some());
        }
        runs(folder, scene, roll)
    });
}

#[test]
fn a_damaged_scene() {
    fuzz(60, |folder, roll| {
        let text = read(&format!("scenes/{}.yaml", pick(&SMALL, roll)));
        // A large town that is within the limits takes as long as it takes.
        let is_large =
            |word: &str| word.parse().is_ok_and(|number: u64| (250..=10_000_000).contains(&number));
        let is_slow = |line: &str| {
            ["count", "grid", "holds"].iter().any(|key| line.contains(key))
                && tokens(line).into_iter().any(is_large)
                && !text.contains(line)
        };
        let scene =
            std::iter::repeat_with(|| damaged(&text, roll)).find(|line| !line.lines().any(is_slow));
        write(folder, "a.yaml", scene.unwrap());
        runs(folder, "a.yaml", roll)
    });
}

#[test]
fn a_damaged_planning_problem() {
    let page = read("docs/planning.md");
    let courier = [
        "(define (domain courier)\n(:requirements :adl :action-costs)\n(:types van bike - ride ride parcel stop)
         (:constants depot - stop)
         (:predicates (at ?r - (either ride parcel) ?s - stop) (in ?p - parcel ?r - ride) (road ?a ?b - stop) (seen ?s - stop))
         (:functions (total-cost) - number (toll ?a ?b - stop) - number)
         (:action load :parameters (?p - parcel ?r - ride ?s - stop)
          :precondition (and (at ?p ?s) (at ?r ?s) (not (exists (?q - parcel) (in ?q ?r))))
          :effect (and (in ?p ?r) (increase (total-cost) 1)))
         (:action move :parameters (?r - ride ?a ?b - stop)
          :precondition (and (at ?r ?a) (not (= ?a ?b)) (or (road ?a ?b) (imply (seen ?a) (= ?b depot))))
          :effect (and (not (at ?r ?a)) (at ?r ?b) (seen ?b) (increase (total-cost) (toll ?a ?b))
           (forall (?p - parcel) (when (in ?p ?r) (and (not (at ?p ?a)) (at ?p ?b)))))))",
        "(define (problem round) (:domain courier)\n(:objects v - van b - bike p q - parcel mill - stop)
         (:init (at v depot) (at b mill) (at p depot) (at q mill)\n(road depot mill) (road mill depot)
          (= (toll depot mill) 3) (= (toll mill depot) 2) (= (total-cost) 0))
         (:goal (and (at p mill) (forall (?s - stop) (seen ?s))))\n(:metric minimize (total-cost)))",
    ];
    let problems =
        [["domain", "problem"].map(|language| fenced(&page, language)), courier.map(str::to_owned)];
    fuzz(60, |folder, roll| {
        let (mut texts, which) = (pick(&problems, roll).clone(), roll(3) / 2);
        texts[which] = damaged(&texts[which], roll);
        ["d", "p"].iter().zip(texts).for_each(|(name, text)| write(folder, name, text));
        if survives(folder, "import d p --out out", b"")?.is_none() {
            return Ok(false);
        }
        survives(folder, "check out", b"")?.ok_or("what was imported has errors")?;
        survives(folder, "plan out --format ipc --time-limit 1s", b"").map(|_| true)
    });
}

#[test]
fn a_damaged_map() {
    let map = crate::maps::extract(20.0, "").replace("><", ">\n<");
    fuzz(20, |folder, roll| {
        write(folder, "a.osm", damaged(&map, roll));
        if survives(folder, "import a.osm --out out", b"")?.is_none() {
            return Ok(false);
        }
        survives(folder, "run out --for 1m --population 20", b"").map(|_| true)
    });
}

/// The checksum is made to match, or nothing would get past it.
#[test]
fn a_damaged_save() {
    let made = folder(&[]);
    let lines = [
        "run burglary --for 50m",
        "run clinic --for 31m",
        "run harbour --for 3h",
        "run bakery --for 7m",
        "play dinner --style polite --for 20m",
    ];
    let saves = lines.map(|line| {
        folkways(made.path(), &format!("{line} --save a"));
        unpacked(&std::fs::read(made.path().join("a")).unwrap())
    });
    fuzz(60, |folder, roll| {
        let mut save = pick(&saves, roll).clone();
        (0..=roll(2)).for_each(|_| damage_json(&mut save, roll));
        let mut bytes = packed(&save);
        if roll(20) == 0 {
            bytes[roll(40)] = roll(256) as u8;
        }
        write(folder, "a", bytes);
        let line = pick(&["run --resume a --for 30m --save a", "play --resume a --for 10m"], roll);
        Ok(survives(folder, line, b"1\n\n2\n")?.is_some())
    });
}

#[test]
fn damaged_requests() {
    let calls = [
        ("version", json!({})),
        (
            "load",
            json!({"scene": "dinner", "seed": 2, "language": "ko", "gloss": "en", "protocol": 1}),
        ),
        ("load", json!({"save": "a"})),
        ("step", json!({"for": 20000})),
        ("step", json!({"for": 90000, "as_player": true})),
        ("command", json!({"change": "ada.thirst becomes 10 * 9 / 1"})),
        ("command", json!({"change": "hail(bo, ada)"})),
        ("command", json!({"change": "removes bo"})),
        ("command", json!({"change": "creates Cider with holder = ada"})),
        ("command", json!({"switch": "fleet", "on": false})),
        ("command", json!({"play": "ada"})),
        ("command", json!({"choose": "go(ada, anchor)"})),
        ("query", json!({"expression": "count s: Sailor where s.thirst / 2 > 20 and s at quay"})),
        ("frame", json!({"poses": ["ada", "bo"]})),
        ("queue", json!({"agent": "crew_1"})),
        ("beliefs", json!({"agent": "bo"})),
        ("furniture", json!({"place": "quay"})),
        ("why", json!({"agent": "bo", "not": "hail"})),
        ("why", json!({"agent": "ada", "at": 1000})),
        ("save", json!({"path": "a"})),
        ("map", json!({})),
        ("reload", json!({})),
        ("prompt", json!({})),
        ("debrief", json!({})),
        ("retry", json!({"moment": 0})),
        ("missing", json!({"words": "buy"})),
        ("stories", json!({"unfinished": true})),
        ("ties", json!({"agent": "ada"})),
        ("load", json!({"scene": "harbour", "hosted": ["ada", "bo"]})),
        ("load", json!({"scene": "s.yaml", "files": {"s.yaml": "things: {ada: Agent}"}})),
        ("load", json!({"data": "Zm9sa3dheXMtc2F2ZSAyIDAgMDAwMDAwMDAK"})),
        ("host", json!({"agents": ["ada", "crew_1"]})),
        ("unhost", json!({"agents": ["ada"]})),
        ("place", json!({"positions": {"ada": [10, 2.5], "bo": [40, 0]}})),
        ("end", json!({"agent": "ada", "order": 3, "as": "failed"})),
        ("see", json!({"sights": {"ada": ["bo"], "bo": null}})),
        ("walks", json!({"lengths": [["quay", "anchor", 300]]})),
        ("directions", json!({"agent": "ada"})),
        ("skip", json!({"for": 60000})),
        ("step", json!({"for": 9000, "budget": 20, "stop_on": [{"types": ["done"]}]})),
        ("subscribe", json!({"to": [{"names": ["hail"], "involving": ["bo"]}]})),
        ("command", json!({"deed": "hail(bo, ada)"})),
        ("command", json!({"change": "bo believes ada at quay"})),
        ("command", json!({"release": true})),
        ("select", json!({"things": "s: Sailor where s.thirst > 2", "columns": ["s.place"]})),
        ("memories", json!({"agent": "ada"})),
        ("choices", json!({"with": "bo"})),
    ];
    let request = |method: &str, params: &Value| json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
    fuzz(12, |folder, roll| {
        let mut lines = vec![request("load", &json!({"scene": "harbour"})).to_string()];
        while lines.len() < 40 {
            let (method, params) = pick(&calls, roll);
            // A damaged path could name any file.
            let (mut message, may_change) = (request(method, params), *method != "save");
            (0..roll(3))
                .filter(|_| may_change)
                .for_each(|_| damage_json(&mut message["params"], roll));
            let line = if may_change && roll(6) == 0 {
                damaged(&message.to_string(), roll).replace('\n', " ")
            } else {
                message.to_string()
            };
            // A long step that is within the limit takes as long as it takes.
            let is_slow = |word: &&str| {
                word.parse().is_ok_and(|number: u64| (3_600_000..40_000_000_000).contains(&number))
            };
            lines.extend((!tokens(&line).iter().any(is_slow)).then_some(line));
        }
        lines.push(request("version", &json!({})).to_string());
        write(folder, "requests", lines.join("\n"));
        let replies =
            survives(folder, "serve", lines.join("\n").as_bytes())?.ok_or("it has failed")?;
        let replies: Vec<Value> = replies
            .lines()
            .map(serde_json::from_str)
            .collect::<Result<_, _>>()
            .map_err(|error| error.to_string())?;
        replies
            .last()
            .filter(|reply| reply["result"]["protocol"] == 1)
            .ok_or("it has stopped early")?;
        Ok(replies[1].get("result").is_some())
    });
}

/// `FOLKWAYS_SEEDS=FIRST..LAST` chooses these.
#[test]
fn each_small_scene_keeps_the_invariants_with_any_seed() {
    let wanted = std::env::var("FOLKWAYS_SEEDS").unwrap_or("1000..1002".to_owned());
    let (first, last) = wanted.split_once("..").unwrap();
    for scene in SMALL {
        let project = shipped(scene);
        for seed in first.parse().unwrap()..last.parse().unwrap() {
            let mut town = project.start(seed);
            let is_eventful = !run_for(&mut town, project.duration()).is_empty();
            let faults = town.take_diagnostics();
            assert!(
                is_eventful && faults.is_empty() && !town.is_halted(),
                "{scene}, seed {seed}: {faults:?}"
            );
        }
    }
}
