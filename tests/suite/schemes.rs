//! Plans that work through other people, the lies in them, and how they are explained.

use std::collections::BTreeSet;
use std::time::Duration;

use folkways::{Happening, HappeningKind, Project, Simulation, Verdict};

use crate::support::*;

/// Ana wants the bench to herself. Bo sits there only until the shop opens.
const BENCH: &str = r#"
kind Soul is Agent { wants_peace: yes or no = no }
kind Schemer is Soul { imagines minds 2 deep }
kind Shop is Place { shut: yes or no = no }
thing shop: Shop
thing porch: Place
action say_shut(me: Soul, other: Soul) {
  needs other is not me and me at other
  tells other that shop.shut is yes
}
action nap(me: Soul) {
  needs me at porch
  needs me believes no other: Soul where other is not me and other at me
  causes me.wants_peace becomes no
  takes 5 minutes
}
goal go_home(me: Soul) {
  when shop.shut and me.home is not nothing and not me at me.home
  wants me at me.home
}
goal rest(me: Soul) {
  when me.wants_peace and time >= 06:10
  wants not me.wants_peace
}
goal visit(me: Soul, place: Place) {
  wants me at place
  priority 90
}
"#;

const PORCH: &str = "
places: {porch: , shop: Shop, cottage: }
things:
  ana: {is: Schemer, at: porch, wants_peace: yes}
  bo: {is: Soul, at: porch, home: cottage}
";

const HONESTY: &str = r#"
relation is_cross_with(who: Soul, other: Soul)
norm honesty(me: Soul, other: Soul) {
  forbids lying to other
  offence 10
  causes is_cross_with(witness, me)
  memorable 50
}
"#;

fn of_kind(chronicle: &[Happening], kind: HappeningKind) -> usize {
    chronicle.iter().filter(|happening| happening.kind == kind).count()
}

#[test]
fn a_plan_may_lie_and_says_why() {
    let decision = decide(BENCH, PORCH);
    assert_eq!(steps(&decision), ["say_shut bo", "go cottage", "nap"]);
    let motive = decision.steps[1].motive.as_ref().unwrap();
    assert_eq!((&*motive.goal, &motive.args[..]), ("go_home", &["bo".to_owned()][..]));
    let sentence =
        "Ana tells Bo that the shop is shut, because then Bo will go home. That is a lie.";
    assert_eq!(decision.scheme[0], sentence);
    assert!(decision.to_string().contains("counts on go_home(bo)"), "{decision}");

    let (chronicle, town) = play(BENCH, PORCH, 60);
    assert_eq!(deeds(&chronicle), ["say_shut", "nap"]);
    let lie = chronicle.iter().find(|it| it.kind == HappeningKind::Lie).unwrap();
    let why = town.why("ana", lie.time + Duration::from_millis(1)).unwrap();
    assert!(why.reasons.iter().any(|reason| reason.text == sentence), "{why}");
}

#[test]
fn a_conversation_is_a_lever_too() {
    let talk = "conversation say_shut(me: Soul, other: Soul) {\n  me en \"Have you heard?\"";
    let kb = BENCH.replace(
        "action say_shut(me: Soul, other: Soul) {\n  needs other is not me and me at other",
        talk,
    );
    let (chronicle, _) = play(&kb, PORCH, 60);
    assert_eq!(
        (deeds(&chronicle).last(), of_kind(&chronicle, HappeningKind::Lie)),
        (Some(&"nap"), 1)
    );
}

#[test]
fn one_who_imagines_no_minds_thinks_of_no_such_thing() {
    let decision = decide(&BENCH.replace("imagines minds 2 deep", ""), PORCH);
    assert_eq!(decision.verdict, Verdict::Impossible);
}

#[test]
fn no_plan_counts_on_one_who_has_no_reason_to_help() {
    let scene = PORCH.replace(", home: cottage", "");
    let decision = decide(BENCH, &scene);
    let reason = "Ana can think of nobody who could be given a reason to help.";
    assert!(
        decision.verdict == Verdict::Impossible && decision.to_string().contains(reason),
        "{decision}"
    );
    let (chronicle, town) = play(BENCH, &scene, 20);
    assert_eq!(deeds(&chronicle), [""; 0]);
    let why = town.why("ana", town.now()).unwrap();
    assert!(why.reasons.iter().any(|it| it.text == reason), "{why}");
}

#[test]
fn a_lie_fails_on_one_who_has_seen_the_truth() {
    // Bo looks in at the shop before Ana comes, so she does not know that he has.
    let scene = "
places: {porch: , shop: Shop, cottage: , lane: }
things:
  ana: {is: Schemer, at: lane, wants_peace: yes}
  bo: {is: Soul, at: porch, home: cottage}
timeline: {'06:01': 'visit(bo, shop)', '06:05': 'visit(bo, porch)'}
";
    let (chronicle, town) = play(&format!("{BENCH}{HONESTY}"), scene, 40);
    assert_eq!(deeds(&chronicle), ["say_shut"]);
    assert_eq!(of_kind(&chronicle, HappeningKind::FoundOut), 1);
    assert!(holds(&town, "bo at porch and is_cross_with(bo, ana) and bo believes not shop.shut"));
    assert!(
        story(&chronicle).contains(&"Ana gives up waiting for Bo."),
        "{:#?}",
        story(&chronicle)
    );
}

#[test]
fn nobody_lies_about_what_the_listener_was_seen_to_see() {
    let kb = BENCH.replace("thing porch: Place\n", "").replace("me at porch", "me at shop");
    let decision = decide(&kb, &PORCH.replace("at: porch", "at: shop"));
    assert_eq!(decision.verdict, Verdict::Impossible);
}

#[test]
fn a_lie_gives_offence_only_once_it_is_found_out_and_is_then_remembered() {
    let kb = format!("{BENCH}{HONESTY}");
    let (chronicle, mut town) =
        play(&kb, &format!("{PORCH}timeline: {{'07:00': 'visit(bo, shop)'}}"), 50);
    assert_eq!(of_kind(&chronicle, HappeningKind::Breach), 1);
    assert!(!holds(&town, "is_cross_with(bo, ana) or bo remembers honesty(ana, bo)"));
    assert_eq!(of_kind(&run(&mut town, 30), HappeningKind::FoundOut), 1);
    assert!(holds(&town, "is_cross_with(bo, ana) and bo remembers honesty(ana, bo)"));
}

#[test]
fn a_test_can_expect_a_lie_about_a_fact_or_a_deed() {
    let kb = format!(
        r#"{BENCH}action pilfer(me: Soul) {{ memorable 50 }}
        action accuse(me: Soul, other: Soul) {{ tells other that pilfer(other) }}
        test "both" {{
          expect lie shut(shop, yes) by ana to bo then found_out shut by bo to ana
          expect 1 lie pilfer(bo) by ana
          expect no lie shut(shop, no)
          expect no lie by bo
        }}"#
    );
    let scene = format!(
        "use: rules\nfor: 2h\n{PORCH}timeline: {{'06:01': 'accuse(ana, bo)', '07:00': 'visit(bo, shop)'}}"
    );
    let (code, told, errors) =
        folkways(folder(&[("rules.kb", &kb), ("scene.yaml", &scene)]).path(), "test");
    assert_eq!(code, 0, "{told}{errors}");
}

#[test]
fn honesty_is_weighed_like_any_other_norm() {
    let kb = format!("{BENCH}{}", HONESTY.replace("offence 10", "offence 60"));
    assert_eq!(deeds(&play(&kb, PORCH, 60).0), [""; 0]);
    // The truth breaks no norm.
    let scene = PORCH.replace("Schemer, at: porch", "Schemer, at: shop");
    let (chronicle, _) = play(
        &kb,
        &format!(
            "{scene}timeline: {{'06:02': 'shop.shut becomes yes', '06:04': 'visit(ana, porch)'}}"
        ),
        60,
    );
    assert_eq!(
        (deeds(&chronicle), of_kind(&chronicle, HappeningKind::Lie)),
        (vec!["say_shut", "nap"], 0)
    );
}

#[test]
fn trust_decides_who_is_believed() {
    let wary = format!(
        "{BENCH}relation doubts_word_of(who: Soul, other: Soul) secret
        extend Soul {{ trusts teller by if doubts_word_of(me, teller) then 10 else 90 }}"
    );
    // Ana cannot know of it, so she tries.
    let (chronicle, town) = play(&wary, &format!("{PORCH}facts: ['doubts_word_of(bo, ana)']"), 40);
    assert_eq!(deeds(&chronicle), ["say_shut"]);
    assert!(holds(&town, "bo at porch and bo believes not shop.shut"));
    let open = wary.replace("Soul) secret", "Soul)");
    let decision = decide(&open, &format!("{PORCH}facts: ['doubts_word_of(bo, ana)']"));
    assert_eq!(decision.verdict, Verdict::Impossible);
}

#[test]
fn a_scheme_is_made_again_when_the_other_does_not_do_as_foreseen() {
    let kb = format!(
        "{BENCH}relation has_lost_the_key(who: Soul) secret
        action say_wanted(me: Soul, other: Soul) {{
          needs other is not me and me at other
          tells other that shop.caller is other
          takes 1 minute
        }}
        extend Shop {{ caller: optional Soul }}
        goal answer(me: Soul) {{
          when shop.caller is me
          wants me at shop
        }}"
    );
    let kb = kb.replace("when shop.shut and", "when shop.shut and not has_lost_the_key(me) and");
    let (chronicle, _) = play(&kb, &format!("{PORCH}facts: ['has_lost_the_key(bo)']"), 60);
    assert_eq!(deeds(&chronicle), ["say_shut", "say_wanted", "nap"]);
}

#[test]
fn a_scheme_goes_on_from_a_save_made_at_any_moment() {
    let project = Project::load(repository("scenes/manor.yaml")).unwrap();
    for seed in 1..5 {
        let (whole, mut town) = (run(&mut project.start(seed), 45), project.start(seed));
        let mut in_pieces = Vec::new();
        for _ in 0..45 {
            in_pieces.extend(run(&mut town, 1));
            town = Simulation::from_bytes(&town.to_bytes().unwrap()).unwrap().0;
        }
        assert_eq!(in_pieces, whole, "seed {seed}");
    }
}

#[test]
fn why_says_when_a_search_for_a_scheme_was_cut_short() {
    let kb = format!(
        "{BENCH}kind Rumour\nrelation is_abroad(r: Rumour, s: Rumour) secret
        action whisper(me: Soul, other: Soul, r: Rumour, s: Rumour) {{
          needs other is not me and me at other
          tells other that is_abroad(r, s)
        }}
        goal ponder(me: Soul, r: Rumour, s: Rumour) {{
          when is_abroad(r, s)
          wants me at porch
        }}"
    );
    let scene = PORCH.replace(", home: cottage", "");
    let rumours: String = (0..40).map(|index| format!("  rumour{index}: Rumour\n")).collect();
    let (_, town) = play(&kb, &format!("{scene}{rumours}"), 11);
    let why = town.why("ana", town.now()).unwrap();
    let is_said = |text: &&str| text.contains("through others after") && text.contains("untried");
    assert!(bounds(&why).iter().any(is_said), "{why}");
    assert!(town.counts().plan_nodes < 45_000, "{:?}", town.counts());
}

#[test]
fn a_schemer_does_no_more_work_in_a_larger_crowd() {
    let make = |size| {
        let crowd =
            format!("crowds: {{others: {{count: {size}, is: Soul, at: porch, home: cottage}}}}");
        town(BENCH, &format!("{PORCH}{crowd}"))
    };
    assert_work_follows_size(30, 30, make);
}

#[test]
fn the_outside_cases_pass_with_one_added_line() {
    let Some(cases) = shared("cases/minds") else { return };
    for case in ["go-between", "treasure"] {
        let [rules, scene] = ["rules.kb", "scene.yaml"]
            .map(|file| std::fs::read_to_string(cases.join(case).join(file)).unwrap());
        for (added, expected) in [("", 1), ("\nextend Agent { imagines minds 2 deep }\n", 0)] {
            let files = folder(&[("rules.kb", &format!("{rules}{added}")), ("scene.yaml", &scene)]);
            let (code, told, _) = folkways(files.path(), "test");
            assert_eq!(code, expected, "{case}: {told}");
        }
    }
}

#[test]
fn each_sort_of_plot_is_found_and_only_by_those_who_imagine_minds() {
    let plots = files_in(&repository("tests/plots"));
    assert_eq!(plots.len(), 18);
    for pair in plots.chunks(2) {
        let [rules, scene] = [0, 1].map(|index| std::fs::read_to_string(&pair[index]).unwrap());
        for (rules, expected) in [(rules.replace("2 deep", "0 deep"), 1), (rules, 0)] {
            let files = folder(&[("rules.kb", &rules), ("scene.yaml", &scene)]);
            let (code, told, errors) = folkways(files.path(), "test");
            assert!(code == expected, "{:?}: {told}{errors}", pair[0]);
        }
    }
}

#[test]
fn it_takes_two_minds_deep_to_foresee_a_scheme() {
    let [rules, scene] =
        ["rules.kb", "scene.yaml"].map(|file| read(&format!("tests/plots/second_hand/{file}")));
    for (depth, verdict) in [("2 deep", Verdict::Found), ("1 deep", Verdict::Impossible)] {
        let mut town =
            load(&[("rules.kb", &rules.replace("2 deep", depth)), ("scene.yaml", &scene)]).start(1);
        assert_eq!(town.next_decision(Some("captive")).unwrap().verdict, verdict);
    }
}

/// A storyline here is only who lied to whom, and who ends up with the emerald or in disgrace.
#[test]
fn the_manor_tells_many_stories() {
    let project = Project::load(repository("scenes/manor.yaml")).unwrap();
    let storyline = |seed| {
        let mut town = project.start(seed);
        let chronicle: Vec<Happening> = town.run_until(town.now() + project.duration()).collect();
        assert_eq!(town.take_diagnostics(), [], "seed {seed}");
        let lies = chronicle.iter().filter(|it| it.kind == HappeningKind::Lie);
        let lies: BTreeSet<_> = lies.map(|lie| (lie.agent.clone(), lie.to.clone())).collect();
        let gone = ["felix", "cora", "jasper"].map(|heir| holds(&town, &format!("{heir}.is_gone")));
        (lies, gone, format!("{:?}", town.ask("emerald.holder")))
    };
    let storylines: BTreeSet<_> = (1..=150).map(storyline).collect();
    let endings: BTreeSet<_> = storylines.iter().map(|(_, gone, holder)| (gone, holder)).collect();
    assert!(
        storylines.len() >= 60 && endings.len() >= 10,
        "{} and {}",
        storylines.len(),
        endings.len()
    );
}
