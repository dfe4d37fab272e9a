//! Conversations: turns, choices, listeners, and being broken off.

use folkways::Command;
use folkways::HappeningKind::{Action, Done};

use crate::support::*;

const KB: &str = r#"
kind Soul is Agent {
  coins: 0.. = 10
  is_polite: yes or no = no
}
relation price_is_low(seller: Soul) secret
conversation bargain(me: Soul, seller: Soul) {
  takes 10 seconds per turn
  heard within 10 metres
  me en "Good day."
  seller en "And to you."
  me chooses topic {
    ask_the_price en "How much?", once, priority 1000000 {
      seller en "Five."
      tells anyone that price_is_low(seller)
      back to topic
    }
    take_it en "Done.", when me.coins >= 5 {
      causes me.coins falls by 5
    }
    sneer en "Robbery!"
  }
  if me.coins < 10 {
    seller en "Come again."
  }
  causes seller.coins rises by 1
}
conversation sing(me: Soul, second: Soul, third: Soul) {
  me en "Do."
  second en "Re."
  third en "Mi."
}
norm manners(me: Soul) {
  when me.is_polite
  forbids sneer(me, _)
  offence 50
}
goal round(me: Soul, second: Soul, third: Soul) { wants done sing(me, second, third) }
goal shop(me: Soul, seller: Soul) { wants done bargain(me, seller) }
action sneeze(me: Soul) { takes 30 seconds }
goal fit(me: Soul) {
  wants done sneeze(me)
  priority 200
}
"#;
const SCENE: &str = "
places: {hall: , yard: }
things:
  ann: {is: Soul, at: hall}
  bob: {is: Soul, at: hall}
  cy: {is: Soul, at: hall}
  di: {is: Soul, at: yard}
timeline:
  start: shop(ann, bob)
";

fn over_seeds(scene: &str) -> Vec<String> {
    let project = load(&[("rules.kb", KB), ("scene.yaml", &format!("use: rules\n{scene}"))]);
    let mut talks: Vec<_> =
        (1..=24).map(|seed| speech(&run(&mut project.start(seed), 5)).join(" ")).collect();
    talks.sort();
    talks.dedup();
    talks
}

const BOUGHT: &str = "Good day. And to you. How much? Five. Done. Come again.";
const SCORNED: &str = "Good day. And to you. How much? Five. Robbery!";

#[test]
fn choices_loop_rejoin_and_go_by_their_conditions_and_the_speakers_norms() {
    assert_eq!(over_seeds(SCENE), [BOUGHT, SCORNED]);
    assert_eq!(over_seeds(&SCENE.replace("ann: {", "ann: {is_polite: yes, ")), [BOUGHT]);
    let penniless = over_seeds(&SCENE.replace("ann: {", "ann: {coins: 4, "));
    assert_eq!(penniless, [format!("{SCORNED} Come again.")]);
}

#[test]
fn turns_take_time_and_are_overheard_and_the_whole_has_its_effects_at_the_end() {
    let (chronicle, town) = play(KB, &SCENE.replace("ann: {", "ann: {is_polite: yes, "), 5);
    let [start, end] = [Action, Done].map(|kind| all(&chronicle, kind, "bargain")[0].time.millis());
    assert_eq!(end - start, 60_000);
    assert_eq!(all(&chronicle, Action, "take_it")[0].partners, ["bob"]);
    assert!(holds(&town, "ann.coins is 5 and bob.coins is 11"));
    assert!(holds(&town, "cy believes price_is_low(bob)"));
    assert!(!holds(&town, "di believes price_is_low(bob)"));
}

#[test]
fn three_can_talk() {
    let (chronicle, _) = play(KB, &SCENE.replace("shop(ann, bob)", "round(cy, ann, bob)"), 5);
    let speakers = chronicle.iter().flat_map(|happening| &happening.speech);
    let speakers: Vec<_> = speakers.filter_map(|line| line.speaker.as_deref()).collect();
    assert_eq!(speakers, ["cy", "ann", "bob"]);
}

#[test]
fn one_that_is_broken_off_goes_on_from_that_turn() {
    let scene =
        format!("{SCENE}  '06:00:25': fit(bob)").replace("ann: {", "ann: {is_polite: yes, ");
    let (chronicle, _) = play(KB, &scene, 5);
    assert_eq!(speech(&chronicle).join(" "), BOUGHT.replace("How much?", "How much? How much?"));
    assert_saves_change_nothing(KB, &scene, 3);
}

#[test]
fn a_player_gets_a_menu() {
    let scene = SCENE.replace("  start: shop(ann, bob)", "  start: []") + "player: ann\n";
    let mut town = town(KB, &scene);
    town.command(Command::Play("ann".to_owned())).unwrap();
    let mut answer = |wanted: &str| {
        let end = town.now() + std::time::Duration::from_secs(100);
        town.play_until(end).for_each(drop);
        let choices = town.prompt().unwrap().choices;
        let ids: Vec<String> = choices.into_iter().map(|choice| choice.id).collect();
        let id = ids.iter().find(|id| id.starts_with(wanted)).unwrap_or_else(|| panic!("{ids:?}"));
        town.command(Command::Choose(id.clone())).unwrap();
        ids
    };
    answer("bargain(ann, bob");
    assert!(answer("ask_the_price").iter().any(|id| id.starts_with("sneer")));
    assert!(!answer("take_it").iter().any(|id| id.starts_with("ask_the_price")));
    run(&mut town, 1);
    assert!(holds(&town, "ann.coins is 5"));
}

#[test]
fn one_with_no_way_out_is_reported() {
    let mut town = town(&KB.replace(", once, priority 1000000", ", priority 1000000000"), SCENE);
    run(&mut town, 120);
    assert!(town.take_diagnostics()[0].to_string().contains("500 turns"));
}

#[test]
fn why_not_says_what_kept_a_choice_from_being_made() {
    let why_not = |keys: &str, agent: &str, choice: &str| {
        let (_, town) = play(KB, &SCENE.replace("ann: {", &format!("ann: {{{keys}, ")), 5);
        town.why_not(agent, choice, town.now()).unwrap().to_string()
    };
    for (answer, reason) in [
        (why_not("coins: 4", "ann", "take_it"), "it came up twice, and at 06:00 Ann's coins"),
        (why_not("is_polite: yes", "ann", "sneer"), "with a weight of 0, and Ann chose otherwise"),
        (why_not("coins: 4", "cy", "sneer"), "no \"bargain\" has come to where Cy could say it"),
    ] {
        assert!(answer.contains(reason), "{answer}");
    }
}

#[test]
fn what_is_no_choice_is_refused_in_a_menu() {
    let with = |line: &str| {
        findings(
            &KB.replace("sneer en \"Robbery!\"", &format!("sneer en \"Robbery!\"\n    {line}")),
            SCENE,
        )
    };
    for line in ["causes me.coins falls by 1", "seller en \"Be off.\"", "says en \"{me} spits.\""] {
        assert_eq!(with(line), ["a menu holds only choices"], "{line}");
    }
    assert_eq!(with("yes en \"Please.\""), ["`yes` does not fit here"]);
}

#[test]
fn indentation_does_not_decide_whether_one_can_be_read() {
    let kb = KB
        .replace("  me en \"Do.\"", "me en \"Do.\"")
        .replace("\nnorm manners", "\n  norm manners");
    assert_eq!(findings(&kb, SCENE), findings(KB, SCENE));
}

#[test]
fn one_that_a_partner_walks_out_of_goes_on_where_they_meet_again() {
    let kb = format!("{KB}goal flee(me: Soul, to: Place) {{\n wants me at to\n priority 200\n}}");
    let scene =
        format!("{SCENE}  '06:00:25': flee(bob, yard)").replace("ann: {", "ann: {is_polite: yes, ");
    let (chronicle, _) = play(&kb, &scene, 10);
    assert_eq!(speech(&chronicle).join(" "), BOUGHT.replace("How much?", "How much? How much?"));
}

#[test]
fn a_partner_hears_out_one_that_does_not_give_way() {
    let kb =
        KB.replace("takes 10 seconds per turn", "takes 10 seconds per turn\ngives way above 200");
    let scene =
        format!("{SCENE}  '06:00:25': fit(bob)").replace("ann: {", "ann: {is_polite: yes, ");
    let (chronicle, _) = play(&kb, &scene, 10);
    assert_eq!(speech(&chronicle).join(" "), BOUGHT);
    assert_eq!(times(&chronicle, Action, "sneeze"), times(&chronicle, Done, "bargain"));
}

#[test]
fn a_choice_that_a_norm_wants_instead_of_another_is_always_made() {
    let kb = KB.replace(
        "forbids sneer(me, _)\n  offence 50",
        "instead of sneer(me, _)\n  requires take_it(me, _)\n  offence 1",
    );
    let scene = format!("use: rules\n{}", SCENE.replace("ann: {", "ann: {is_polite: yes, "));
    let project = load(&[
        ("rules.kb", &kb.replace(", once, priority 1000000", ", once")),
        ("scene.yaml", &scene),
    ]);
    for seed in 1..=24 {
        assert_eq!(
            all(&run(&mut project.start(seed), 5), Action, "take_it").len(),
            1,
            "seed {seed}"
        );
    }
}

#[test]
fn an_errand_that_waits_for_anothers_claim_does_not_oust_a_conversation() {
    // The talk's claim is on something that the errand does not change, and then on one that it does.
    for also in ["", "causes owner.is_cheered becomes yes"] {
        let kb = format!(
            r#"use std/people
            kind Shopper is Person {{
              has_dropped: yes or no = yes
              is_cheered: yes or no = no
            }}
            thing ann: Shopper
            action reach(me: Person, owner: Shopper) {{
              causes owner.has_dropped becomes no
              takes 1 minute
            }}
            action pick_up(me: Person, owner: Shopper) {{
              causes owner.has_dropped becomes no
              {also}
              uses left_hand
            }}
            goal fumble(me: Person) {{ wants done reach(me, ann) }}
            goal help(me: Person) {{
              wants done pick_up(me, ann)
              priority 90
            }}
            conversation chat(me: Person, other: Shopper) {{
              uses mouth
              with other uses mouth
              takes 10 seconds per turn
              me en "One."
              other en "Two."
              me en "Three."
              causes other.is_cheered becomes yes
            }}
            goal talk(me: Person, other: Shopper) {{ wants done chat(me, other) }}"#
        );
        let scene = "places: {hall: }
things: {ann: {is: Shopper, at: hall}, bo: {is: Person, at: hall}, cy: {is: Person, at: hall}}
timeline: {start: ['fumble(bo)', 'talk(cy, ann)'], '06:00:03': 'help(cy)'}";
        let (chronicle, _) = play(&kb, scene, 3);
        assert_eq!(speech(&chronicle), ["One.", "Two.", "Three."], "{also}");
    }
}
