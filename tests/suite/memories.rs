//! Memories of deeds: seeing, retelling, lying, doubting, correcting and judging later.

use folkways::HappeningKind::{Mishap, Offended, Told};
use folkways::{Happening, Simulation};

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
    let kb = format!(
        "{KB}action insist(me: Soul, other: Soul) {{\n needs me at other\n tells other about rob(_, _)\n}}"
    );
    let (_, town) =
        play(&kb, &scene(facts, &["rob(ann, bob)", "gossip(cy, di)", "insist(bob, di)"]), 60);
    assert!(holds(&town, "di remembers rob(ann, bob)"));
}

const SLANDER: [&str; 3] = ["slander(di, ed, ann)", "gossip(ed, ann)", "deny(ann, ed)"];

#[test]
fn a_lie_gets_back_to_its_subject_who_puts_it_right() {
    let (_, town) = act("", &SLANDER[..1]);
    assert!(holds(&town, "ed remembers rob(ann, di) and not di remembers rob(ann, di)"));
    let (chronicle, town) = act("", &SLANDER);
    assert!(speech(&chronicle).contains(&"They say you robbed Di."));
    assert_eq!(all(&chronicle, Mishap, "sting")[0].args, ["ann", "ed"]);
    assert_eq!(all(&chronicle, Mishap, "think_again")[0].args, ["ed", "di"]);
    assert!(holds(&town, "ed doubts rob(ann, di)"));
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
    let (_, town) = play(&kb, &scene("", &lines[..3]), 60);
    assert!(holds(&town, "ed remembers rob(cy, bob) and not ed remembers rob(ann, bob)"));
    let (chronicle, town) = play(&kb, &scene("", &lines), 60);
    assert_eq!(
        speech(&chronicle).last(),
        Some(&"Whatever you have heard, Ann robbed me. I was there.")
    );
    assert!(holds(&town, "ed remembers rob(ann, bob) and not ed remembers rob(cy, bob)"));
    assert_saves_change_nothing(&kb, &scene("", &lines), 45);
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
