//! `lsp`, over real pipes.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::*;

const RULES: &str = "kind Monk is Agent { calm: 0..9 = 1 }
action chant(me: Monk) { says en \"종 🔔 {me.calm}\" }
goal pray(me: Monk) {
  when me.calm < 2
  wants done chant(me)
}
";

struct Editor {
    folder: TempDir,
    server: Child,
    replies: BufReader<ChildStdout>,
}

impl Editor {
    fn open(text: &str) -> Self {
        let folder =
            folder(&[("rules.kb", RULES), ("scene.yaml", "use: rules\nthings: {ren: Monk}\n")]);
        let mut command = Command::new(env!("CARGO_BIN_EXE_folkways"));
        let mut server =
            command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut editor =
            Self { replies: BufReader::new(server.stdout.take().unwrap()), server, folder };
        editor.ask("initialize", json!({"capabilities": {}, "rootUri": editor.uri("")}));
        editor.tell("initialized", json!({}));
        editor.tell("textDocument/didOpen", json!({"textDocument": {"uri": editor.uri("rules.kb"), "languageId": "kb", "version": 1, "text": text}}));
        editor
    }

    fn uri(&self, file: &str) -> String {
        format!("file://{}/{file}", self.folder.path().display())
    }

    fn send(&mut self, message: Value) {
        self.send_at_once(&[message]);
    }

    fn send_at_once(&mut self, messages: &[Value]) {
        let framed = |text: String| format!("Content-Length: {}\r\n\r\n{text}", text.len());
        let all: String = messages.iter().map(Value::to_string).map(framed).collect();
        self.server.stdin.as_mut().unwrap().write_all(all.as_bytes()).unwrap();
    }

    fn tell(&mut self, method: &str, params: Value) {
        self.send(json!({"jsonrpc": "2.0", "method": method, "params": params}));
    }

    fn receive(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let header: Vec<String> = (&mut self.replies)
                .lines()
                .map(Result::unwrap)
                .take_while(|line| !line.is_empty())
                .collect();
            let mut body =
                vec![0; header[0].strip_prefix("Content-Length: ").unwrap().parse().unwrap()];
            self.replies.read_exact(&mut body).unwrap();
            let message = serde_json::from_slice(&body).unwrap();
            if is_wanted(&message) {
                return message;
            }
        }
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}));
        self.receive(|message| message["id"] == 1)["result"].take()
    }

    fn at(&mut self, method: &str, file: &str, line: u32, character: u32) -> Value {
        let params = json!({"textDocument": {"uri": self.uri(file)}, "position": {"line": line, "character": character}, "newName": "peace", "context": {"includeDeclaration": true}, "options": {"tabSize": 2, "insertSpaces": true}});
        self.ask(&format!("textDocument/{method}"), params)
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = (self.server.kill(), self.server.wait());
    }
}

fn starts(list: &Value) -> Vec<(u64, u64)> {
    let all = list.as_array().cloned().unwrap_or(vec![list.clone()]);
    let part = |entry: &Value, key: &str| {
        entry["range"]["start"][key].as_u64().unwrap_or_else(|| panic!("{list}"))
    };
    let mut all: Vec<_> =
        all.iter().map(|entry| (part(entry, "line"), part(entry, "character"))).collect();
    all.sort_unstable();
    all
}

#[test]
fn an_unsaved_slip_is_marked_in_utf_16_units() {
    let mut editor = Editor::open(&RULES.replace("{me.calm}", "{me.clam}"));
    let uri = editor.uri("rules.kb");
    let message = editor.receive(|message| message["params"]["uri"] == uri);
    assert_eq!(starts(&message["params"]["diagnostics"]), [(1, 43)]);
}

#[test]
fn a_scene_is_checked_again_when_a_file_on_the_disk_changes_or_hides_another() {
    let mut editor = Editor::open(RULES);
    let (uri, path) = (editor.uri("rules.kb"), editor.folder.path().to_owned());
    let mut is_in_doubt = |file: &str, text: &str| {
        std::fs::create_dir_all(path.join(file).with_file_name("")).unwrap();
        std::fs::write(path.join(file), text).unwrap();
        editor.ask("x/wait", json!({}));
        let document = json!({"uri": uri, "version": 2});
        let change = json!({"textDocument": document, "contentChanges": [{"text": RULES}]});
        editor.tell("textDocument/didChange", change);
        let message = editor.receive(|message| message["params"]["uri"] == uri);
        message["params"]["diagnostics"].to_string().contains("declared twice")
    };
    assert!(!is_in_doubt("kb/first.kb", "kind Bell"));
    assert!(!is_in_doubt("scene.yaml", "use: [first, rules]\nthings: {ren: Monk}"));
    assert!(is_in_doubt("kb/first.kb", "kind Monk"));
    assert!(!is_in_doubt("kb/first.kb", "kind Bell"));
    assert!(is_in_doubt("first.kb", "kind Monk"));
}

#[test]
fn names_lead_to_their_declarations_and_uses() {
    let mut editor = Editor::open(RULES);
    assert_eq!(starts(&editor.at("definition", "rules.kb", 4, 14)), [(1, 7)]);
    assert_eq!(starts(&editor.at("definition", "scene.yaml", 1, 15)), [(0, 5)]);
    let uses = [(0, 21), (1, 43), (3, 10)];
    assert_eq!(starts(&editor.at("references", "rules.kb", 1, 44)), uses);
    assert_eq!(
        starts(&editor.at("rename", "rules.kb", 3, 11)["changes"][editor.uri("rules.kb")]),
        uses
    );
}

#[test]
fn it_explains_completes_outlines_and_tidies() {
    let mut editor = Editor::open(&RULES.replace("  when", "when"));
    for (method, line, character, wanted) in [
        ("hover", 4, 14, "action chant(me: Monk)"),
        ("completion", 3, 8, "\"calm\""),
        ("documentSymbol", 0, 0, "\"pray\""),
        ("formatting", 0, 0, "  when me.calm < 2"),
    ] {
        let reply = editor.at(method, "rules.kb", line, character).to_string();
        assert!(reply.contains(wanted), "{method}: {reply}");
    }
}

#[test]
fn a_rename_waits_until_every_line_can_be_read() {
    let mut editor = Editor::open(&RULES.replace("  when", "  wehn"));
    assert_eq!(editor.at("rename", "rules.kb", 0, 22), Value::Null);
}

#[test]
fn an_unfinished_test_in_an_unsaved_file_gets_errors_and_its_scenes_names() {
    let mut editor = Editor::open(RULES);
    let uri = editor.uri("tests.kb");
    editor.tell(
        "textDocument/didOpen",
        json!({"textDocument": {"uri": uri, "text": "test \"a\" {\n  expect \n}\n"}}),
    );
    let message = editor.receive(|message| message["params"]["uri"] == uri);
    assert_eq!(starts(&message["params"]["diagnostics"])[0].0, 1);
    assert!(editor.at("completion", "tests.kb", 1, 9).to_string().contains("\"chant\""));
}

#[test]
fn a_request_that_is_unknown_or_malformed_gets_an_error_and_the_server_goes_on() {
    let mut editor = Editor::open(RULES);
    for (method, code) in [("textDocument/foldingRange", -32601), ("textDocument/hover", -32602)] {
        let params = json!({"textDocument": {"uri": editor.uri("rules.kb")}});
        editor.send(json!({"jsonrpc": "2.0", "id": 2, "method": method, "params": params}));
        assert_eq!(editor.receive(|message| message["id"] == 2)["error"]["code"], code);
    }
    assert_eq!(starts(&editor.at("definition", "rules.kb", 4, 14)), [(1, 7)]);
}

fn message(id: Option<u32>, method: &str, params: Value) -> Value {
    let mut message = json!({"jsonrpc": "2.0", "method": method, "params": params});
    id.into_iter().for_each(|id| message["id"] = id.into());
    message
}

#[test]
fn a_burst_of_edits_is_checked_once_and_a_cancelled_request_is_not_worked_on() {
    let mut editor = Editor::open(RULES);
    let file = |version: u32| json!({"uri": editor.uri("rules.kb"), "version": version});
    let edit = |version| {
        let params = json!({"textDocument": file(version), "contentChanges": [{"text": RULES}]});
        message(None, "textDocument/didChange", params)
    };
    // The first request keeps the server busy until it has read the rest.
    let outline =
        |id| message(Some(id), "textDocument/documentSymbol", json!({"textDocument": file(0)}));
    let mut burst = vec![outline(2)];
    burst.extend(
        (2..20).map(edit).chain([outline(3), message(None, "$/cancelRequest", json!({"id": 3}))]),
    );
    editor.send_at_once(&burst);
    let published = editor.receive(|message| message["params"]["version"].as_u64() > Some(1));
    assert_eq!(published["params"]["version"], 19);
    assert_eq!(editor.receive(|_| true)["error"]["code"], -32800);
    editor.send_at_once(&[
        message(None, "$/cancelRequest", json!({"id": 9})),
        message(Some(4), "a/b", json!({})),
    ]);
    assert_eq!(editor.receive(|_| true)["id"], 4);
}

#[test]
fn it_waits_for_exit_and_says_by_its_code_whether_it_was_shut_down() {
    let mut editor = Editor::open(RULES);
    editor.ask("shutdown", Value::Null);
    editor.tell("$/cancelRequest", json!({"id": 1}));
    editor.send(message(Some(2), "textDocument/hover", json!({})));
    assert_eq!(editor.receive(|message| message["id"] == 2)["error"]["code"], -32600);
    for (mut editor, code) in [(editor, 0), (Editor::open(RULES), 1)] {
        editor.tell("exit", Value::Null);
        assert_eq!(editor.server.wait().unwrap().code(), Some(code));
    }
}

#[cfg(unix)]
#[test]
fn it_keeps_to_the_editors_links_and_never_edits_a_built_in_file() {
    let mut editor = Editor::open(RULES);
    let elsewhere = folder(&[]);
    let link = |name: &str, target: &std::path::Path| {
        std::os::unix::fs::symlink(target, elsewhere.path().join(name)).unwrap();
        format!("file:{}/{name}", elsewhere.path().display())
    };
    let at = |uri: &str, line: &Value, character: &Value| json!({"textDocument": {"uri": uri}, "position": {"line": line, "character": character}, "newName": "Actor", "options": {"tabSize": 2, "insertSpaces": true}});
    let found = editor.at("definition", "rules.kb", 0, 14)[0].take();
    let (copy, start) =
        (&found["uri"].as_str().unwrap()["file://".len()..], &found["range"]["start"]);
    let copy = link("library", std::path::Path::new(copy).parent().unwrap()) + "/core.kb";
    editor.tell(
        "textDocument/didOpen",
        json!({"textDocument": {"uri": copy, "text": "kind   Agent"}}),
    );
    for method in ["textDocument/rename", "textDocument/formatting"] {
        assert!(start.is_object() && editor.ask(method, at(&copy, &0.into(), &8.into())).is_null());
    }

    let mut editor = Editor::open(RULES);
    editor.tell("textDocument/didClose", json!({"textDocument": {"uri": editor.uri("rules.kb")}}));
    let scene = link("town", editor.folder.path()) + "/scene.yaml";
    editor.tell(
        "textDocument/didOpen",
        json!({"textDocument": {"uri": scene, "text": "use: rules\nthings: {ren: Monk}"}}),
    );
    let found = editor.ask("textDocument/definition", at(&scene, &1.into(), &15.into()));
    assert!(found[0]["uri"].as_str().unwrap().ends_with("/town/rules.kb"), "{found}");
}
