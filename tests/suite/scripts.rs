//! Rhai hooks.

use folkways::HappeningKind::{Action, Goal};
use folkways::{Happening, Simulation};

use crate::support::*;

const KB: &str = "
kind Guest is Agent { shy: yes or no = no }
action sing(me: Guest) { takes 5 minutes }
action dance(me: Guest) { takes 5 minutes }
action clap(me: Guest, star: Guest) { takes 1 second }
goal song(me: Guest) { wants done sing(me) }
goal jig(me: Guest) {\n wants done dance(me)\n priority 40\n}
goal applaud(me: Guest, star: Guest) { wants done clap(me, star) }
";
const SCENE: &str = "
use: rules
scripts: party
places: {hall: , yard: }
things:
  ann: {is: Guest, at: hall}
  bob: {is: Guest, at: hall}
  cy: {is: Guest, at: hall, shy: yes}
  di: {is: Guest, at: yard}
timeline: {start: [song(ann), jig(ann)]}
";

fn party(script: &str) -> (Vec<Happening>, Simulation) {
    let mut town =
        load(&[("rules.kb", KB), ("scene.yaml", SCENE), ("party.rhai", script)]).start(1);
    (run(&mut town, 30), town)
}

fn actions(chronicle: &[Happening]) -> Vec<String> {
    chronicle
        .iter()
        .filter(|h| h.kind == Action)
        .map(|h| format!("{} {}", h.args[0], h.name))
        .collect()
}

#[test]
fn a_policy_changes_which_goal_comes_first() {
    assert_eq!(actions(&party("").0), ["ann sing", "ann dance"]);
    let script = r#"fn goal_value(me, goal, venue) { if goal.name == "jig" { goal.priority + 20 } else { goal.priority } }"#;
    assert_eq!(actions(&party(script).0), ["ann dance", "ann sing"]);
}

#[test]
fn only_those_who_saw_it_react_and_a_second_later() {
    let (chronicle, _) =
        party(r#"fn on_sing(me, seen) { if !me.shy { me.pursue("applaud", [seen.agent]); } }"#);
    let [applause] = all(&chronicle, Goal, "applaud")[..] else { panic!("{chronicle:#?}") };
    assert_eq!(
        (&applause.args[..], applause.time.millis()),
        (&["bob".to_owned(), "ann".to_owned()][..], clock(6, 5) + 1000)
    );
    assert_eq!(chronicle[applause.causes[0] as usize - 1].name, "sing");
}

#[test]
fn a_hook_that_fails_is_reported_once_at_its_line_and_its_intents_are_dropped() {
    for (body, line, hint) in [
        ("loop { }", 3, "does a loop never end?"),
        ("throw \"oops\";", 3, "oops"),
        ("seen.agent.home.roofed;", 3, "is nothing"),
        ("seen.agent.pursue(\"jig\");", 3, "only for `me`"),
        ("let s = \"x\"; loop { s += s; }", 3, "too large"),
    ] {
        let (chronicle, mut town) =
            party(&format!("fn on_sing(me, seen) {{\n me.pursue(\"jig\");\n {body}\n}}"));
        assert_eq!(actions(&chronicle), ["ann sing", "ann dance"], "{body}");
        let [diagnostic] = &town.take_diagnostics()[..] else { panic!("{body}") };
        assert!(
            diagnostic.hint().contains(hint) && diagnostic.location().unwrap().1 == line,
            "{diagnostic}"
        );
    }
}

#[test]
fn a_policy_that_returns_no_number_gives_way_to_the_kbs_priorities() {
    let (chronicle, mut town) = party("fn goal_value(me, goal, venue) { goal.name }");
    assert_eq!(actions(&chronicle), ["ann sing", "ann dance"]);
    assert!(town.take_diagnostics()[0].hint().contains("must return a number"));
}

const SQUARE: &str = "
kind Ball
relation lucky(who: Agent) secret
action sing(me: Agent) {\n uses mouth\n takes 5 minutes\n heard within 500 metres\n}
action duet(me: Agent, other: Agent) {\n with other\n takes 1 minute\n}
action pitch(me: Agent, ball: Ball, other: Agent) { throws ball at other }
action duck(me: Agent, ball: Ball) {\n dodges ball\n uses torso\n takes 2 seconds\n}
action clap(me: Agent) { uses hands }
action frown(me: Agent) { uses torso }
goal song(me: Agent) { wants done sing(me) }
goal join(me: Agent, other: Agent) { wants done duet(me, other) }
goal throw(me: Agent, ball: Ball, other: Agent) { wants done pitch(me, ball, other) }
goal visit(me: Agent, place: Place) { wants me at place }
";

fn square(script: &str, timeline: &str) -> (Vec<Happening>, Simulation) {
    let scene = format!(
        "use: rules\nscripts: own\nplaces: {{hall: , yard: {{roofed: no, size: [12, 12]}}, lawn: {{roofed: no, size: [12, 12]}}}}
things: {{ann: {{is: Agent, at: yard}}, bob: {{is: Agent, at: yard}}, cy: {{is: Agent, at: hall}}, ball: {{is: Ball, at: ann}}}}
timeline: {{{timeline}}}"
    );
    let mut town =
        load(&[("rules.kb", SQUARE), ("scene.yaml", &scene), ("own.rhai", script)]).start(1);
    let chronicle = run(&mut town, 30);
    assert_eq!(town.take_diagnostics(), []);
    (chronicle, town)
}

#[test]
fn hooks_tell_a_start_from_an_end_and_a_sound_from_a_sight() {
    let script = r#"
        fn during_sing(me, seen) { if !seen.heard && seen.agent.id() == "ann" { me.reflex("frown") } }
        fn perceives(me, seen) {
            if seen.name == "sing" && seen.heard && seen.agent == () && seen.location.id() == "yard" { me.reflex("clap") }
        }"#;
    let done = log(&square(script, "start: song(ann)").0, &[folkways::HappeningKind::Done]);
    assert_eq!(
        done,
        ["06:00:01 done frown bob", "06:05:00 done sing ann", "06:05:01 done clap cy"]
    );
}

#[test]
fn a_script_weighs_requests_and_may_refuse_them() {
    let script = r#"fn request_value(me, request) { if request.asker.id() == "ann" && request.name == "duet" { 0 } else { request.priority } }"#;
    let (chronicle, _) = square(script, "start: 'join(ann, bob)', '06:10': 'join(bob, ann)'");
    let answers =
        log(&chronicle, &[folkways::HappeningKind::Refused, folkways::HappeningKind::Done]);
    assert_eq!(answers, ["06:00:01 refused duet ann bob", "06:11:01 done duet bob ann"]);
}

#[test]
fn a_script_dodges_by_reflex_without_breaking_off_a_song() {
    let script = r#"fn on_incoming(me, seen) { if seen.target == me && me.is_doing("sing") && me.intends("song") { me.reflex("duck", [seen.thing]) } }"#;
    let timeline = "start: ['visit(ann, lawn)', song(bob)], '06:02': 'throw(ann, ball, bob)'";
    assert!(story(&square("", timeline).0).contains(&"The ball hits Bob."));
    let (chronicle, _) = square(script, timeline);
    assert!(
        deeds(&chronicle) == ["pitch", "duck", "sing"]
            && !story(&chronicle).contains(&"The ball hits Bob.")
    );
}

#[test]
fn a_script_passes_on_news_when_it_meets_someone_and_reads_where_it_came_from() {
    let script = r#"
        fn meets(me, other) {
            if me.id() == "cy" && other.id() == "ann" { me.tell(other, me.belief("lucky", [me])) }
        }
        fn learns(me, news) {
            if news.name == "lucky" && news.value && news.source == "told" && news.teller == news.things[0] && news.age < 2.0 { me.reflex("clap") }
        }"#;
    let (chronicle, town) = square(script, "start: lucky(cy), '06:05': 'visit(cy, yard)'");
    assert!(story(&chronicle).contains(&"Cy tells Ann that Cy is lucky."));
    assert_eq!(deeds(&chronicle), ["clap"]);
    assert!(holds(&town, "(ann believes lucky(cy)) and not bob believes lucky(cy)"));
}

#[test]
fn a_key_that_a_script_gives_to_a_map_is_no_unknown_attribute() {
    let script = "fn on_sing(me, seen) {
      let notes = #{};
      notes.star = seen.agent;
      notes[\"aim\"] = \"applaud\";
      me.pursue(notes.aim, [notes.star]);
    }";
    assert!(!all(&party(script).0, folkways::HappeningKind::Done, "clap").is_empty());
}
