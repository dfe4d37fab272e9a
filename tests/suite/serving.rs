//! `folkways serve`, over real pipes.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Stdio};

use folkways::Project;
use serde_json::{Value, json};

use crate::support::*;

struct Client(Child, BufReader<ChildStdout>);

impl Client {
    fn new(folder: &Path) -> Self {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_folkways"));
        let mut server = command
            .arg("serve")
            .current_dir(folder)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap());
        Self(server, replies)
    }

    fn send(&mut self, line: &[u8]) -> Value {
        self.0.stdin.as_mut().unwrap().write_all(&[line, b"\n"].concat()).unwrap();
        let mut reply = String::new();
        self.1.read_line(&mut reply).unwrap();
        serde_json::from_str(&reply).unwrap()
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(
            json!({"jsonrpc": "2.0", "id": 7, "method": method, "params": params})
                .to_string()
                .as_bytes(),
        )
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        let mut reply = self.ask(method, params);
        assert_eq!((&reply["id"], &reply["error"]), (&json!(7), &Value::Null));
        reply["result"].take()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        drop(self.0.stdin.take());
        assert!(self.0.wait().unwrap().success() || std::thread::panicking());
    }
}

#[test]
fn serve_the_api_and_run_give_one_chronicle() {
    for (scene, seed, language) in [("burglary", 7, "ko"), ("dinner", 3, "en"), ("market", 2, "es")]
    {
        let folder = folder(&[]);
        let printed = folkways(
            folder.path(),
            &format!("run {scene} --seed {seed} --language {language} --gloss en --json"),
        )
        .1;
        let printed: Vec<Value> =
            printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        assert!(printed.len() > 100);

        // In uneven steps, with every question asked in between, and across a save.
        let (mut client, mut served, mut dice) =
            (Client::new(folder.path()), Vec::new(), dice(seed));
        let loaded = client.call(
            "load",
            json!({"scene": scene, "seed": seed, "language": language, "gloss": "en"}),
        );
        let (mut time, end) = (loaded["time"].as_u64().unwrap(), loaded["end"].as_u64().unwrap());
        while time < end {
            time = end.min(time + dice(900_000) as u64);
            served.extend(
                client.call("step", json!({"until": time}))["happenings"]
                    .as_array()
                    .unwrap()
                    .clone(),
            );
            let agent = client.call("frame", json!({}))["figures"][0]["id"].clone();
            assert!(client.call("frame", json!({"poses": [agent]}))["poses"][agent.as_str().unwrap()]["joints"][0]["name"].is_string());
            ["why", "queue", "beliefs"]
                .into_iter()
                .for_each(|method| _ = client.call(method, json!({"agent": agent})));
            client.call("reload", json!({}));
            client.call("save", json!({"path": "save"}));
            client.call("load", json!({"save": "save", "language": language, "gloss": "en"}));
        }
        assert!(served == printed, "{scene}");

        let project = Project::load(scene).unwrap();
        let mut town = project.start(seed);
        town.set_language(language, Some("en")).unwrap();
        let hosted: Vec<_> = town.run_until(town.now() + project.duration()).collect();
        assert_eq!(hosted.len(), printed.len());
        for (happening, other) in hosted.iter().zip(&printed) {
            let fields = ["id", "time", "type", "name", "agent", "args", "causes", "text", "gloss"]
                .map(|key| other[key].clone());
            assert_eq!(
                json!([
                    happening.id,
                    happening.time.millis(),
                    happening.kind.as_str(),
                    happening.name,
                    happening.agent,
                    happening.args,
                    happening.causes,
                    happening.text,
                    happening.gloss
                ]),
                json!(fields)
            );
        }
    }
}

#[test]
fn a_bad_request_gets_an_error_and_the_run_goes_on_unchanged() {
    let project = workshop();
    let mut client = Client::new(project.path());
    assert_eq!(client.ask("step", json!({"for": 1}))["error"]["code"], 2);
    let start = client.call("load", json!({"scene": "bakery"}))["time"].clone();
    let deep = "[".repeat(100_000);
    let long = format!("\"{}\"", "x".repeat(2 << 20));
    for (line, code) in [
        (&b"{"[..], -32700),
        (b"\xff\xfe", -32700),
        (deep.as_bytes(), -32700),
        (long.as_bytes(), -32600),
        (b"[]", -32600),
        (b"3", -32600),
        (br#"{"id": 1, "method": "map"}"#, -32600),
        (br#"{"jsonrpc": "2.0", "id": {}, "method": "map"}"#, -32600),
    ] {
        assert_eq!(client.send(line)["error"]["code"], code);
    }
    for (method, params, code, words) in [
        ("stpe", json!({}), -32601, "did you mean `step`?"),
        ("step", json!([5]), -32602, "by its name"),
        ("step", json!({"four": 5}), -32602, "unknown field `four`"),
        ("step", json!({"for": -5}), -32602, "not a whole number"),
        ("step", json!({"for": 0.016}), -32602, "not a whole number"),
        ("step", json!({"for": u64::MAX}), -32602, "more than a year"),
        ("step", json!({"until": 5}), 1, "already"),
        ("step", json!({"for": 5, "as_player": true}), 1, "nobody is being played"),
        ("load", json!({"scene": "bakry"}), 1, "did you mean `bakery`?"),
        ("load", json!({"scene": "dinner", "language": "xx"}), 1, "no language"),
        ("load", json!({"scene": "dinner", "protocol": 2}), 1, "protocol 1"),
        ("load", json!({"save": "scenes/bakery.yaml"}), 1, "is not a save"),
        ("command", json!({"change": "mina.mony becomes 3"}), 1, "did you mean `money`?"),
        ("command", json!({"choose": "wait"}), 1, "nobody is being played"),
        ("command", json!({"play": "mina", "choose": "wait"}), -32602, "give one of"),
        ("query", json!({"expression": "1 +"}), 1, "ends too soon"),
        ("why", json!({"agent": "mina", "at": 0}), 1, "later moment"),
        ("frame", json!({"poses": ["nobody"]}), 1, "no agent"),
        ("save", json!({"path": "scenes/bakery.yaml"}), 1, "exists already"),
        ("debrief", json!({}), 1, "nobody is being played"),
    ] {
        let error = &client.ask(method, params)["error"];
        assert!(
            error["code"] == code && error["message"].as_str().unwrap().contains(words),
            "{method}: {error}"
        );
    }
    edit(&project, "kb/bakery.kb", "price = 4", "prise = 4");
    let refusal = &client.ask("reload", json!({}))["error"]["data"]["diagnostics"][0];
    assert!(refusal["path"] == "kb/bakery.kb" && refusal["line"].is_number(), "{refusal}");
    edit(&project, "kb/bakery.kb", "prise = 4", "price = 5");
    assert_eq!(client.call("reload", json!({}))["changed"][0], "kind Bread changed");
    assert_eq!(client.call("step", json!({"for": 0.0}))["time"], start);
}

#[test]
fn batches_notifications_and_a_byte_order_mark_are_understood() {
    let mut client = Client::new(&repository(""));
    let batch = json!([
        {"jsonrpc": "2.0", "method": "load", "params": {"scene": "bakery"}},
        {"jsonrpc": "2.0", "method": "command", "params": {"change": "mina.money becomes 9"}},
        {"jsonrpc": "2.0", "id": "a", "method": "query", "params": {"expression": "mina.money"}},
    ]);
    assert_eq!(
        client.send(format!("\u{feff}{batch}\r").as_bytes()),
        json!([{"jsonrpc": "2.0", "id": "a", "result": {"value": 9.0}}])
    );
}

#[test]
fn the_manuals_exchanges_are_real() {
    ["docs/embedding.md", "docs/games.md"].into_iter().for_each(assert_exchange_is_real);
}

fn assert_exchange_is_real(manual: &str) {
    let (mut client, page) = (Client::new(&repository("")), fenced(&read(manual), "exchange"));
    let mut reply = Value::Null;
    assert!(page.lines().count() > 5);
    for (mark, line) in page.lines().map(|line| line.split_at(2)) {
        match mark {
            "> " => reply = client.send(line.as_bytes()),
            _ => line.split('…').for_each(|piece| {
                assert!(reply.to_string().contains(piece), "{piece} is not in {reply}")
            }),
        }
    }
}

#[test]
fn a_client_hosts_a_body_and_keeps_its_save_as_data() {
    let (folder, files) = (folder(&[]), json!({"scene.yaml": read("scenes/bakery.yaml")}));
    let mut client = Client::new(folder.path());
    let load = json!({"scene": "scene.yaml", "files": files, "hosted": ["mina"]});
    assert_eq!(client.call("load", load)["directions"][0]["put_at"].as_array().unwrap().len(), 2);
    client.call("subscribe", json!({"to": [{"types": ["done"], "involving": ["mina"]}]}));
    let stepped = client.call("step", json!({"for": 600_000}));
    assert_eq!((&stepped["happenings"], &stepped["stop"]), (&json!([]), &json!("end")));
    let order = &stepped["directions"][0]["orders"][0];
    let end = order["walk"]["route"].as_array().unwrap().last().unwrap();

    let data = client.call("save", json!({}))["data"].clone();
    for (method, params, expected) in [
        ("place", json!({"positions": {"mina": [null, 1]}}), "`mina` is not two finite numbers"),
        ("place", json!({"positions": {"mina": [1, 2, 3]}}), "`mina` is not two finite numbers"),
        ("place", json!({"positions": {"mina": [1e300, 1]}}), "is off the map"),
        ("end", json!({"agent": "mina", "order": order["id"], "as": "over"}), "`cut_short`"),
        ("load", json!({"scene": "bakery", "hosted": ["mona"]}), "did you mean `mina`?"),
        ("load", json!({"data": "not a save"}), "Base64"),
        ("subscribe", json!({"to": [{"type": "done"}]}), "`types`"),
    ] {
        let error = &client.ask(method, params)["error"];
        assert!(error["message"].as_str().unwrap().contains(expected), "{error}");
    }
    assert_eq!(client.call("save", json!({}))["data"], data);

    let arrive = |client: &mut Client| {
        client.call("place", json!({"positions": {"mina": end}}));
        client.call("end", json!({"agent": "mina", "order": order["id"], "as": "done"}));
        client.call("step", json!({"for": 60_000}))["directions"].clone()
    };
    let next = arrive(&mut client);
    assert_ne!(next[0]["orders"][0]["id"], order["id"]);
    assert_eq!(client.call("reload", json!({}))["changed"], json!([]));
    assert_eq!(client.call("load", json!({"data": data}))["directions"][0]["orders"][0], *order);
    assert_eq!(arrive(&mut client), next);
    assert_eq!(client.call("load", json!({"data": data, "hosted": []}))["directions"], json!([]));
}

#[test]
fn only_a_load_may_be_longer_than_a_mebibyte() {
    let mut client = Client::new(folder(&[]).path());
    let padding = "# A long remark.\n".repeat(100_000);
    let files = json!({"scene.yaml": format!("{padding}things: {{ann: Agent}}")});
    client.call("load", json!({"scene": "scene.yaml", "files": files}));
    assert_eq!(client.ask("query", json!({"expression": padding}))["error"]["code"], -32600);
    let crowded = json!({"scene": "bakery", "hosted": vec![0; 3_000_000]});
    assert_eq!(client.ask("load", crowded)["error"]["code"], -32600);
}

#[test]
fn the_shared_cases_of_hosts_get_no_error() {
    let Some(cases) = shared("cases/hosts") else { return };
    let replies = |case: &str| {
        let input = std::fs::read(cases.join(case).join("in.jsonl")).unwrap();
        let (_, replies, _) = folkways_with_input(&cases.join(case), "serve", &input);
        assert!(replies.lines().count() == 6 && !replies.contains(r#""error""#), "{replies}");
        replies.lines().map(|line| serde_json::from_str(line).unwrap()).collect::<Vec<Value>>()
    };
    assert_eq!(replies("spawned-id")[3]["result"]["value"], 1.3);
    let asked = replies("ask-about-absent")[5]["result"]["happenings"].clone();
    let is_it = |it: &Value| it["type"] == "done" && it["args"] == json!(["hero", "odo", "pip"]);
    assert!(asked.as_array().unwrap().iter().any(is_it), "{asked}");
}
