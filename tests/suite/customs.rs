//! When a learner has kept a custom, broken it, or not tried it.

use folkways::{HappeningKind, Simulation};

use crate::sitting::*;
use crate::support::*;

const TEA_AT_ONCE: &str = "timeline: {start: 'serve(una, sam)'}";
const TEA_LATER: &str = "timeline: {'10:05': 'serve(una, sam)'}";

fn standing(town: &Simulation) -> &'static str {
    let custom = town.debrief().unwrap().customs.remove(0);
    if custom.is_mended { "mended" } else { custom.standing.as_str() }
}

/// Each play is some choices, and how the only custom stands after them.
#[track_caller]
fn assert_marks(rules: &str, scene: &str, plays: &[(&str, &str)]) {
    for &(choices, wanted) in plays {
        let mut town = visit(rules, scene);
        make(&mut town, choices);
        assert_eq!(standing(&town), wanted, "after `{choices}`:\n{}", town.debrief().unwrap());
    }
}

fn custom(lines: &str) -> String {
    format!("norm custom(me: Guest) {{\njudged by Host\n{}\n}}", lines.replace("; ", "\n"))
}

const GREETING: &str = "norm greeting(me: Guest, host: Host) {
  judged by Host
  upon me sees host
  requires bow(me, host) within 1 minute
  mended by apologise(me)
}";

#[test]
fn what_is_left_undone_is_a_breach_even_if_the_play_ends_first() {
    assert_marks(
        GREETING,
        "",
        &[
            ("bow(sam, una)", "kept"),
            ("wait", "broken"),
            ("leave(sam)", "broken"),
            ("", "broken"),
            ("wait; bow(sam, una)", "broken"),
            ("wait; apologise(sam)", "mended"),
        ],
    );
}

#[test]
fn an_offence_ends_a_wait_though_it_has_no_words() {
    let mut town = visit(GREETING, "");
    let seen = choose(&mut town, "wait");
    assert_eq!(all(&seen, HappeningKind::Offended, "greeting").len(), 1);
    assert_eq!(town.now().to_string(), "10:01");
}

#[test]
fn holding_back_earns_credit_only_after_a_real_chance() {
    assert_marks(
        &custom("forbids shout(me)"),
        "",
        &[
            ("", "not tried"),
            ("wait; wait", "not tried"),
            ("bow(sam, una)", "kept"),
            ("shout(sam)", "broken"),
            ("shout(sam); bow(sam, una); bow(sam, una)", "broken"),
        ],
    );
    let never_offered = "action sing(me: Guest) { needs me.has_left }\n";
    assert_marks(
        &(never_offered.to_owned() + &*custom("forbids sing(me)")),
        "",
        &[("bow(sam, una)", "not tried")],
    );
    assert_marks(
        &custom("forbids shout(me) or take(me)"),
        "",
        &[("take(sam)", "broken"), ("shout(sam)", "broken")],
    );
}

#[test]
fn any_of_several_answers_will_do() {
    assert_marks(
        &custom("after offer(_, me); requires take(me) or demur(me) within 2 minutes"),
        TEA_LATER,
        &[("wait; take(sam)", "kept"), ("wait; demur(sam)", "kept"), ("wait; wait", "broken")],
    );
}

#[test]
fn steps_are_counted_and_taken_in_order() {
    assert_marks(
        &custom("after offer(_, me); requires demur(me) 2 times then take(me)"),
        TEA_LATER,
        &[
            ("wait; demur(sam); demur(sam); take(sam)", "kept"),
            ("wait; demur(sam); take(sam)", "broken"),
            ("wait; take(sam); demur(sam); demur(sam); take(sam)", "broken"),
            ("wait; demur(sam); demur(sam); leave(sam)", "broken"),
        ],
    );
}

#[test]
fn the_right_thing_done_early_is_never_blamed() {
    let before = custom("before leave(me); requires bow(me, _)");
    assert_marks(
        &before,
        "",
        &[("bow(sam, una); wait; wait; leave(sam)", "kept"), ("leave(sam)", "broken")],
    );
    let after = custom("after offer(_, me); requires bow(me, _) within 1 minute");
    assert_marks(&after, TEA_LATER, &[("bow(sam, una); wait; wait", "kept")]);
}

#[test]
fn a_when_may_hold_only_once_the_trigger_has_had_its_effects_and_lets_a_debt_go() {
    let rules = "thing una: Host
        action decline_warmly(me: Guest) { causes una.has_offered becomes no }\n"
        .to_owned()
        + &*custom("after offer(_, me); when una.has_offered; requires take(me) within 2 minutes");
    assert_marks(
        &rules,
        TEA_LATER,
        &[("wait; wait", "broken"), ("wait; decline_warmly(sam); wait", "not tried")],
    );
}

#[test]
fn a_norm_can_require_a_state() {
    let rules = "action ask(me: Guest, host: Host) { causes host.consents becomes yes }
        norm consent(me: Guest, host: Host) {
          judged by Host
          before bow(me, host)
          requires host.consents
        }";
    assert_marks(
        rules,
        "",
        &[
            ("ask(sam, una); bow(sam, una)", "kept"),
            ("bow(sam, una)", "broken"),
            ("ask(sam, una)", "not tried"),
        ],
    );
}

const HANDSHAKE: &str = r#"action shake_hands(me: Guest, host: Host) {
  with host
  refused if not host.consents
  says if refused en "{host} keeps her hands folded."
}
"#;

#[test]
fn an_attempt_counts_though_it_is_refused_and_the_refusal_shows_no_code() {
    let kb = [PARLOUR, HANDSHAKE, &custom("forbids shake_hands(me, _)")].concat();
    let mut town = playing(town(&kb, PARLOUR_SCENE), "sam");
    to_next_turn(&mut town);
    let seen = choose(&mut town, "shake_hands(sam, una)");
    assert!(story(&seen).contains(&"Una keeps her hands folded."), "{:?}", story(&seen));
    assert_eq!(
        (standing(&town), &town.debrief().unwrap().conduct[0].offended[..]),
        ("broken", &["Una".to_owned()][..])
    );
}

#[test]
fn a_household_judges_a_visitor_of_another_kind() {
    let rules = "group household of Host {}
        norm quiet(me: Guest) {
          among household
          judges anyone
          forbids shout(me)
          causes witness.consents becomes yes
        }";
    let mut town = visit(rules, "");
    choose(&mut town, "shout(sam)");
    assert!(holds(&town, "una.consents"));
}

const WELCOME: &str = r#"conversation welcome(host: Host, guest: Guest) {
  takes 40 seconds per turn
  host en "How was the road?"
  guest chooses {
    thank en "Good, thank you."
    grumble en "Long."
  }
  host en "It often is."
  host en "Well, here you are."
  host en "Do sit down."
}
goal be_welcoming(me: Host, guest: Guest) { wants done welcome(me, guest) }
"#;
const WELCOMED: &str = "timeline: {start: 'be_welcoming(una, sam)'}";

#[test]
fn silence_can_be_a_breach_and_another_answer_keeps_a_ban() {
    let answer = WELCOME.to_owned() + &*custom("forbids ignoring welcome(_, me)");
    assert_marks(&answer, WELCOMED, &[("wait", "broken"), ("grumble(sam, una)", "kept")]);
    let ban = WELCOME.to_owned() + &*custom("forbids grumble(me, _)");
    assert_marks(
        &ban,
        WELCOMED,
        &[("wait", "not tried"), ("thank(sam, una)", "kept"), ("grumble(sam, una)", "broken")],
    );
}

#[test]
fn a_debt_waits_for_a_listener_until_they_have_passed_up_a_chance() {
    assert_marks(
        &[WELCOME, GREETING].concat(),
        WELCOMED,
        &[("thank(sam, una); bow(sam, una)", "kept")],
    );

    let rules = WELCOME.to_owned()
        + &*custom("upon me.has_left is no; requires thank(me, _) within 1 minute");
    let mut town = visit(&rules, WELCOMED);
    let seen = choose(&mut town, "grumble(sam, una)");
    assert_eq!(times(&seen, HappeningKind::Offended, "custom"), ["10:01"]);
}

#[test]
fn a_learner_who_is_spoken_to_on_coming_in_is_judged_for_coming_in() {
    let rules = WELCOME.to_owned()
        + "goal accost(me: Host, guest: Guest) {
          when guest at me and not me.has_offered
          wants done welcome(me, guest)
        }
        norm keep_out(me: Guest, room: Place) {
          judged by Host
          when some host: Host where host at room
          forbids go(me, room)
        }";
    let scene = "places: {house: {rooms: [hall, study]}}\nthings: {sam: {is: Guest, at: hall}, una: {is: Host, at: study}}";
    let mut town = playing(town(&[PARLOUR, &rules].concat(), scene), "sam");
    to_next_turn(&mut town);
    choose(&mut town, "go(sam, study)");
    assert_eq!(ids(&town), ["thank(sam, una)", "grumble(sam, una)", "wait"]);
    let breach = town.debrief().unwrap().conduct.remove(0);
    assert_eq!(breach.choice.unwrap().text, "Sam walks to the study.");
}

#[test]
fn a_talk_in_which_the_learner_has_no_line_is_heard_out() {
    let rules = r#"conversation call_in(host: Host, guest: Guest) {
          host en "{guest}, you may go through."
          causes host.consents becomes yes
        }
        goal call(me: Host, guest: Guest) { wants done call_in(me, guest) }"#;
    let mut town = visit(rules, "timeline: {'10:05': 'call(una, sam)'}");
    assert_eq!(speech(&choose(&mut town, "wait")), ["Sam, you may go through."]);
    assert!(holds(&town, "una.consents"));
}

#[test]
fn a_save_at_every_turn_changes_no_mark() {
    let rules = [
        GREETING,
        &custom("after offer(_, me); requires demur(me) 2 times then take(me)"),
        "\nnorm quiet(me: Guest) { forbids shout(me) }",
    ]
    .concat();
    let (mut whole, mut pieces) = (visit(&rules, TEA_AT_ONCE), visit(&rules, TEA_AT_ONCE));
    let folder = folder(&[]);
    for choice in ["demur(sam)", "wait", "apologise(sam)", "demur(sam)", "take(sam)", "leave(sam)"]
    {
        pieces.save_over(folder.path().join("save")).unwrap();
        pieces = pieces.project().resume(folder.path().join("save")).unwrap().0;
        assert_eq!(choose(&mut pieces, choice), choose(&mut whole, choice));
        assert_eq!(pieces.debrief(), whole.debrief(), "{choice}");
    }
    assert_eq!(whole.debrief().unwrap().score, Some(83));
}

#[test]
fn residents_keep_the_same_sorts_of_custom() {
    let rules = [
        GREETING.replace("judged by Host", ""),
        custom("after offer(_, me); requires demur(me) 2 times then take(me)"),
    ]
    .join("\n");
    let (chronicle, _) =
        play(&[PARLOUR, &rules].concat(), &[PARLOUR_SCENE, TEA_LATER].concat(), 30);
    assert_eq!(deeds(&chronicle), ["bow", "offer", "demur", "demur", "take"]);
    assert!(chronicle.iter().all(|happening| happening.kind != HappeningKind::Breach));
}
