//! Memories of deeds: seeing, retelling, lying, doubting, correcting and judging later.

use folkways::HappeningKind::{Mishap, Offended, Told};
use folkways::{Happening, Simulation, Source};

use crate::support::*;

const KB: &str = r#"
kind Soul is Agent {
  trusts teller by trust(me, teller)
  misremembers 0%
}
relation trust(a: Soul, b: Soul): 0..100 = 70
tag wrong(a: Soul, b: Soul)
action rob(me: Soul, victim: Soul) {
  takes 1 minute
  memorable 80
  recalled en "{me} robbed {victim}"
  counts as wrong(me, victim)
}
action yawn(me: Soul) {
  memorable 20
  recalled en "{me} yawned"
}
action gossip(me: Soul, other: Soul) {
  needs me at other
  tells other deeds
  takes 1 minute
}
action slander(me: Soul, other: Soul, accused: Soul) {
  needs me at other
  tells other that rob(accused, me)
  takes 1 minute
}
action deny(me: Soul, other: Soul) {
  needs me at other
  tells other that not rob(me, _)
  takes 1 minute
}
norm honesty(me: Soul) {
  forbids rob(me, _)
  offence 1
  judged when found out
}
mishap sting(me: Soul, teller: Soul) { upon doubting wrong(me, _) from teller }
mishap think_again(me: Soul, teller: Soul) { upon unlearning wrong(_, _) from teller }
"#;

/// One line of the timeline every ten minutes, whose performer is first put beside its object.
fn scene(facts: &str, lines: &[&str]) -> String {
    let at = |(index, line): (usize, &&str)| {
        let names: Vec<&str> = line.split(['(', ',', ')']).collect();
        let other = if names[2].is_empty() { names[1] } else { names[2].trim() };
        format!("  '06:{index}1': ['{}.holder becomes {other}.holder', '{line}']\n", names[1])
    };
    let timeline: String = lines.iter().enumerate().map(at).collect();
    format!("{FOUR_SOULS}  ed: {{is: Soul, at: yard}}\nfacts: [{facts}]\ntimeline:\n{timeline}")
}

fn act(facts: &str, lines: &[&str]) -> (Vec<Happening>, Simulation) {
    play(KB, &scene(facts, lines), 60)
}

#[test]
fn a_deed_is_retold_as_each_teller_knows_it_and_judged_by_whoever_hears() {
    let (chronicle, town) = act("", &["rob(ann, bob)", "gossip(cy, di)", "gossip(di, ed)"]);
    assert_eq!(
        speech(&chronicle),
        ["Ann robbed Bob. I saw it myself.", "They say Ann robbed Bob."]
    );
    assert!(holds(&town, "ed remembers rob(ann, bob) and ed remembers wrong(ann, _)"));
    assert!(!holds(&town, "ed remembers rob(bob, _)"));
    let offended = all(&chronicle, Offended, "honesty");
    let judges: Vec<_> = offended.iter().filter_map(|offence| offence.agent.as_deref()).collect();
    assert_eq!(judges[2..], ["di", "ed"]);
}

#[test]
fn a_victim_says_me_and_a_doer_says_nothing() {
    let (chronicle, _) = act("", &["rob(ann, bob)", "gossip(ann, di)", "gossip(bob, di)"]);
    assert_eq!(speech(&chronicle), ["Ann robbed me."]);
}

#[test]
fn nobody_is_told_what_they_would_not_remember() {
    let kb = KB.replace("memorable 80", "memorable if witness is victim then 80 else 0");
    let (chronicle, _) = play(&kb, &scene("", &["rob(ann, bob)", "gossip(bob, di)"]), 60);
    assert_eq!(speech(&chronicle), [""; 0]);
}

#[test]
fn trifles_are_gone_in_a_day_and_what_matters_is_kept_for_a_year() {
    let (_, mut town) = act("", &["rob(ann, bob)", "yawn(ann)"]);
    assert!(holds(&town, "cy remembers yawn(ann)"));
    run(&mut town, 24 * 60);
    assert!(!holds(&town, "cy remembers yawn(ann)"));
    run(&mut town, 365 * 24 * 60);
    assert!(holds(&town, "cy remembers rob(ann, bob)"));
    assert!(!holds(&town, "cy remembers rob(ann, bob) within 300 days"));
}

#[test]
fn a_teller_who_is_not_trusted_is_doubted_until_another_says_the_same() {
    let facts = "'trust(di, cy) becomes 30', 'trust(di, bob) becomes 40'";
    let (_, town) = act(facts, &["rob(ann, bob)", "gossip(cy, di)"]);
    assert!(holds(&town, "di doubts rob(ann, bob) and not di remembers rob(ann, bob)"));
    let (_, town) = act(facts, &["rob(ann, bob)", "gossip(cy, di)", "gossip(cy, di)"]);
    assert!(holds(&town, "di doubts rob(ann, bob)"));
    let (_, town) = act(facts, &["rob(ann, bob)", "gossip(cy, di)", "gossip(bob, di)"]);
    assert!(holds(&town, "di remembers rob(ann, bob)"));
}

const SLANDER: [&str; 3] = ["slander(di, ed, ann)", "gossip(ed, ann)", "deny(ann, ed)"];

#[test]
fn a_lie_gets_back_to_its_subject_who_puts_it_right() {
    let (_, town) = act("", &SLANDER[..1]);
    assert!(holds(&town, "ed remembers rob(ann, di) and not di remembers rob(ann, di)"));
    let (chronicle, town) = act("", &SLANDER);
    assert_eq!(
        speech(&chronicle),
        ["Ann robbed me.", "They say you robbed Di.", "It is not true that I robbed Di."]
    );
    assert_eq!(all(&chronicle, Mishap, "sting")[0].args, ["ann", "ed"]);
    assert_eq!(all(&chronicle, Mishap, "think_again")[0].args, ["ed", "di"]);
    assert!(holds(&town, "ed doubts rob(ann, di)"));
}

#[test]
fn a_witness_overturns_a_false_denial_for_good() {
    let lines =
        ["rob(ann, bob)", "gossip(bob, di)", "deny(ann, di)", "gossip(bob, di)", "deny(ann, di)"];
    let (_, town) = act("", &lines[..3]);
    let beliefs = town.beliefs("di").unwrap();
    let denied =
        beliefs.iter().find(|belief| belief.fact.starts_with("it is not so that Ann robbed"));
    assert_eq!(denied.unwrap().source, Source::Told("ann".to_owned()));
    for count in [4, 5] {
        assert!(holds(&act("", &lines[..count]).1, "di remembers rob(ann, bob)"), "{count}");
    }
}

#[test]
fn hearsay_stays_hearsay_when_an_edit_takes_its_teller_away() {
    let scene = scene("", &["rob(ann, bob)", "gossip(cy, di)", "yawn(ann)", "gossip(di, ed)"]);
    let (_, mut town) = play(KB, &scene, 15);
    let kept: Vec<_> = scene.lines().filter(|line| !line.contains("cy")).collect();
    let edited = format!("use: rules\n{}", kept.join("\n"));
    town.reload(&load(&[("rules.kb", KB), ("scene.yaml", &edited)]));
    assert_eq!(speech(&run(&mut town, 30)), ["They say Ann robbed Bob."]);
}

#[test]
fn a_lie_too_vague_to_tell_and_a_tag_that_nobody_would_learn_of_are_reported() {
    for vague in ["wrong(accused, me)", "rob(accused, _)"] {
        let kb = KB.replace("that rob(accused, me)", &format!("that {vague}"));
        assert_eq!(findings(&kb, FOUR_SOULS), ["this is too vague to be made up"]);
    }
    let warning = "nobody will learn of `shove`, though it counts as `wrong`".to_owned();
    for (line, is_warned_of) in [("", true), ("memorable 20", false)] {
        let kb = format!(
            "{KB}action shove(me: Soul, other: Soul) {{\n counts as wrong(me, other)\n {line}\n}}"
        );
        assert_eq!(findings(&kb, FOUR_SOULS).contains(&warning), is_warned_of);
    }
}

#[test]
fn a_denial_from_someone_who_is_not_trusted_changes_nothing() {
    let (_, town) = act("'trust(ed, ann) becomes 10'", &SLANDER);
    assert!(holds(&town, "ed remembers rob(ann, di)"));
}

#[test]
fn hearsay_can_be_laid_at_the_wrong_door_and_a_witness_corrects_it() {
    let kb = KB.replace("misremembers 0%", "misremembers 100%");
    let lines = ["rob(ann, bob)", "gossip(cy, di)", "gossip(di, ed)", "gossip(bob, ed)"];
    let (chronicle, town) = play(&kb, &scene("", &lines[..3]), 60);
    assert!(story(&chronicle).contains(&"Di gets the name wrong."));
    assert!(holds(&town, "ed remembers rob(cy, bob) and not ed remembers rob(ann, bob)"));
    let (chronicle, town) = play(&kb, &scene("", &lines), 60);
    assert_eq!(
        speech(&chronicle).last(),
        Some(&"Whatever you have heard, the truth is that Ann robbed me.")
    );
    assert!(holds(&town, "ed remembers rob(ann, bob) and not ed remembers rob(cy, bob)"));
    assert_saves_change_nothing(&kb, &scene("", &lines), 45);
}

#[test]
fn a_deed_that_names_only_its_doer_is_never_laid_at_the_wrong_door() {
    let kb = KB.replace("misremembers 0%", "misremembers 100%").replace("able 20", "able 80");
    let (_, town) = play(&kb, &scene("", &["yawn(ann)", "gossip(cy, di)", "gossip(di, ed)"]), 60);
    assert!(holds(&town, "ed remembers yawn(ann) and not ed remembers yawn(cy)"));
}

#[test]
fn an_account_does_not_deny_what_was_got_wrong_and_has_since_come_true() {
    let kb = KB.replace("misremembers 0%", "misremembers 100%");
    let is_denied = |third: &str| {
        let lines = ["rob(ann, bob)", "gossip(cy, di)", third, "gossip(di, ed)"];
        let scene = scene("", &lines);
        let mut town = town(&kb, &scene);
        let diary = town.diary("ed", town.now() + std::time::Duration::from_secs(3600)).unwrap();
        assert!(holds(&town, "ed remembers rob(cy, bob)"));
        diary.entries.iter().any(|(_, text)| text.contains("not so"))
    };
    assert_eq!(["yawn(cy)", "rob(cy, bob)"].map(is_denied), [true, false]);
}

#[test]
fn whoever_knows_what_came_of_a_deed_does_not_bring_it_as_news() {
    let heard = |sequel: &str| {
        let (_, town) = act("", &["rob(ann, bob)", sequel, "gossip(cy, di)", "gossip(cy, di)"]);
        holds(&town, "di remembers rob(ann, bob)")
    };
    assert_eq!(["rob(bob, ann)", "rob(bob, cy)"].map(heard), [false, true]);
}

#[test]
fn whoever_does_not_trust_a_teller_at_all_doubts_but_does_not_deny() {
    let lines = ["rob(ann, bob)", "gossip(cy, di)", "gossip(cy, ed)", "gossip(di, ed)"];
    let (_, town) = act("'trust(di, cy) becomes 0', 'trust(ed, di) becomes 100'", &lines);
    assert!(holds(&town, "di doubts rob(ann, bob) and ed remembers rob(ann, bob)"));
}

#[test]
fn a_full_memory_keeps_what_matters_most() {
    let kb = KB.replace("misremembers 0%", "remembers 2 deeds");
    let lines = ["rob(ann, bob)", "yawn(ann)", "yawn(bob)"];
    let (_, town) = play(&kb, &scene("", &lines), 60);
    assert!(holds(&town, "cy remembers rob(ann, bob) and cy remembers yawn(bob)"));
    assert!(!holds(&town, "cy remembers yawn(ann)"));
}

#[test]
fn a_mishap_answers_whoever_it_names_after_from() {
    let (chronicle, _) = act("", &["slander(ann, bob, bob)"]);
    assert_eq!(all(&chronicle, Mishap, "sting")[0].to.as_deref(), Some("ann"));
}

#[test]
fn someone_who_is_put_right_answers_whoever_did_that() {
    let (chronicle, _) = act("", &SLANDER);
    assert_eq!(all(&chronicle, Mishap, "think_again")[0].to.as_deref(), Some("ann"));
}

/// Whether following the robber, the victim and someone else shows `words`, from a mishap's `clause`.
fn followers_are_told(clause: &str, words: &str) -> [bool; 3] {
    let mishap = format!(
        "mishap ensue(me: Soul, victim: Soul) {{\n upon rob(me, victim)\n {clause} en \"{words}\"\n}}"
    );
    let scene = format!("use: rules\n{}", scene("", &["rob(ann, bob)"]));
    let project = folder(&[("rules.kb", &format!("{KB}{mishap}")), ("scene.yaml", &scene)]);
    ["ann", "bob", "di"].map(|agent| {
        let line = format!("run scene.yaml --for 1h --follow {agent}");
        folkways(project.path(), &line).1.contains(words)
    })
}

#[test]
fn following_someone_keeps_what_they_say_in_the_mishaps_of_others() {
    assert_eq!(followers_are_told("victim speaks", "Thief!"), [true, true, false]);
}

#[test]
fn following_someone_keeps_the_mishaps_that_name_them() {
    assert_eq!(followers_are_told("says", "A coat is torn."), [true, true, false]);
}

#[test]
fn why_not_says_that_a_mishap_waits_for_hearsay() {
    let (_, town) = act("", &["rob(ann, bob)"]);
    let answer = town.why_not("ann", "sting", town.now()).unwrap().to_string();
    assert!(answer.contains("Ann has not doubted any \"wrong\" that fits"), "{answer}");
}

#[test]
fn why_not_tells_of_a_memory_that_made_room() {
    let goal = "goal nag(me: Soul, other: Soul) {\n when time > 09:00 and me remembers yawn(other)\n wants done gossip(me, other)\n}";
    let kb = KB.replace("misremembers 0%", "remembers 2 deeds") + goal;
    let (_, town) = play(&kb, &scene("", &["rob(ann, bob)", "yawn(ann)", "yawn(bob)"]), 60);
    let answer = town.why_not("cy", "nag", town.now()).unwrap();
    assert!(
        bounds(&answer).concat().starts_with("Cy forgets that Ann yawned, for want of room"),
        "{answer}"
    );
}

#[test]
fn a_rumour_that_is_a_relation_has_words_and_its_subject_hears_it() {
    let kb = r#"
kind Soul is Agent
relation thief(p: Soul) secret, news, means en "{p} is a thief"
action slander(me: Soul, victim: Soul) { tells anyone that thief(victim) }
action gossip(me: Soul, other: Soul) {
  needs me at other
  tells other news
}"#;
    let scene =
        format!("use: rules\nscripts: s\n{}", scene("", &["slander(ann, bob)", "gossip(cy, di)"]));
    let script = r#"fn learns(me, news) { if news.things[0] == me { me.say("A lie!"); } }"#;
    let mut town = load(&[("rules.kb", kb), ("s.rhai", script), ("scene.yaml", &scene)]).start(1);
    let chronicle = run(&mut town, 30);
    let told = all(&chronicle, Told, "thief");
    assert!(told.last().unwrap().text.as_ref().unwrap().contains("Bob is a thief"));
    assert_eq!(speech(&chronicle), ["A lie!"]);
}

#[test]
fn a_rule_cannot_wait_for_someone_to_do_a_mishap() {
    let errors = |deed: &str| {
        let rule = format!("mishap blush(me: Soul) {{ upon doing {deed}(me, _) }}\n");
        findings(&(rule + KB), FOUR_SOULS).contains(&"a mishap is nobody's doing".to_owned())
    };
    assert_eq!(["sting", "rob", "wrong"].map(errors), [true, false, false]);
}
