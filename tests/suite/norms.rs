//! Norms: the steps that they add, what breaking one costs, and who takes offence.

use folkways::{Happening, HappeningKind};

use crate::support::*;

const KB: &str = "layer folk { hill, river }
group hillfolk { members folk is hill }
group riverfolk { members folk is river }
kind Person is Agent {
  standing: 0..100 = 50
  coins: 0.. = 1
}
goal call(me: Person, house: Place) { wants done sit(me, house) }
action sit(me: Person, house: Place) {
  needs me at house
  takes 5 minutes
}
action bow(me: Person, house: Place) {
  needs me at house
  takes 10 seconds
}
action tip(me: Person) {
  needs me.coins > 0
  causes me.coins falls by 1
  takes 3 minutes
}
";

const BOW_FIRST: &str = "norm bow_first(me: Person, house: Place) {
  among hillfolk
  judges anyone
  before sit(me, house)
  requires bow(me, house)
  offence 30
  causes me.standing falls by 10
}
";

const TIP_AFTER: &str = "norm tip_after(me: Person) {
  among riverfolk
  after sit(me, _)
  requires tip(me) within 20 minutes
  offence 20
}
";

/// Ann keeps the hill's norms and Bo the river's. The guest is given more keys.
fn visit(norms: &str, guest: &str, timeline: &str) -> (Vec<Happening>, folkways::Simulation) {
    let scene = format!(
        "places: {{inn: , house: }}
things:
  ann: {{is: Person, at: house, folk: hill}}
  bo: {{is: Person, at: house, folk: river}}
  far: {{is: Person, at: inn, folk: hill}}
  guest: {{is: Person, at: inn, {guest}}}
timeline:
  start: call(guest, house)
  {timeline}"
    );
    play(&format!("{KB}{norms}"), &scene, 60)
}

fn judgements(chronicle: &[Happening]) -> Vec<String> {
    let judged = chronicle.iter().filter(|happening| {
        matches!(happening.kind, HappeningKind::Breach | HappeningKind::Offended)
    });
    judged
        .map(|happening| {
            format!(
                "{} {} {}",
                happening.kind.as_str(),
                happening.name,
                happening.agent.as_deref().unwrap()
            )
        })
        .collect()
}

#[test]
fn one_goal_gives_members_of_two_groups_different_plans() {
    let norms = format!("{BOW_FIRST}{TIP_AFTER}").replace("  judges anyone\n", "");
    for (guest, expected) in
        [("folk: hill", &["bow", "sit"][..]), ("folk: river", &["sit", "tip"]), ("", &["sit"])]
    {
        let (chronicle, _) = visit(&norms, guest, "");
        assert_eq!(deeds(&chronicle), expected);
        assert_eq!(judgements(&chronicle), [""; 0]);
    }
}

#[test]
fn a_visitor_breaks_a_norm_that_he_does_not_hold_and_only_its_keepers_who_see_it_take_offence() {
    let (chronicle, town) = visit(BOW_FIRST, "", "");
    assert_eq!(judgements(&chronicle), ["breach bow_first guest", "offended bow_first ann"]);
    assert_eq!(number(&town, "guest.standing"), 40.0);
    let [sat, breach, offended] = [
        (HappeningKind::Action, "sit"),
        (HappeningKind::Breach, "bow_first"),
        (HappeningKind::Offended, "bow_first"),
    ]
    .map(|(kind, name)| all(&chronicle, kind, name)[0]);
    assert_eq!((&breach.causes[..], &offended.causes[..]), (&[sat.id][..], &[breach.id][..]));
}

#[test]
fn lost_standing_changes_a_later_choice() {
    let amends = "goal amends(me: Person) {\n when me.standing < 45\n wants done tip(me)\n again after 1 day\n}";
    assert_eq!(deeds(&visit(&format!("{BOW_FIRST}{amends}"), "", "").0), ["sit", "tip"]);
    assert_eq!(deeds(&visit(&format!("{BOW_FIRST}{amends}"), "folk: hill", "").0), ["bow", "sit"]);
}

#[test]
fn a_debt_that_cannot_be_paid_is_a_breach_at_its_deadline() {
    let (chronicle, _) = visit(TIP_AFTER, "folk: river, coins: 0", "");
    assert_eq!(judgements(&chronicle), ["breach tip_after guest", "offended tip_after bo"]);
    let time = |kind, name| all(&chronicle, kind, name)[0].time.millis();
    assert_eq!(
        time(HappeningKind::Breach, "tip_after") - time(HappeningKind::Done, "sit"),
        clock(0, 20)
    );
}

#[test]
fn a_norm_is_broken_only_for_a_goal_that_is_worth_more() {
    let ban = |offence| {
        format!(
            "norm stand(me: Person) {{\n among hillfolk\n forbids sit(me, _)\n offence {offence}\n explain en \"hillfolk stand\"\n}}"
        )
    };
    let (kept, _) = visit(&ban(60), "folk: hill", "");
    assert_eq!(story(&kept), ["Guest sees no way to call: hillfolk stand."]);
    assert_eq!(
        judgements(&visit(&ban(40), "folk: hill", "").0),
        ["breach stand guest", "offended stand ann"]
    );
}

#[test]
fn a_keeper_takes_another_way_if_there_is_one() {
    let norms = "norm stand(me: Person) {\n among hillfolk\n forbids sit(me, _)\n offence 20\n}
    event rest(me: Person, house: Place) {
      method seated { steps sit(me, house) }
      method upright {
        costs 10
        steps bow(me, house)
      }
    }";
    let kb = KB.replace("wants done sit", "wants done rest") + norms;
    for (folk, expected) in [("river", "sit"), ("hill", "bow")] {
        let scene = format!(
            "places: {{house: }}\nthings: {{ann: {{is: Person, folk: {folk}}}}}\ntimeline: {{start: 'call(ann, house)'}}"
        );
        assert_eq!(deeds(&play(&kb, &scene, 30).0), [expected]);
    }
}

#[test]
fn of_two_norms_in_conflict_the_cheaper_is_broken() {
    let no_bowing = |offence| {
        format!(
            "{BOW_FIRST}norm upright(me: Person) {{\n among hillfolk\n forbids bow(me, _)\n offence {offence}\n}}"
        )
    };
    assert_eq!(judgements(&visit(&no_bowing(10), "folk: hill", "").0)[0], "breach upright guest");
    assert_eq!(judgements(&visit(&no_bowing(40), "folk: hill", "").0)[0], "breach bow_first guest");
}

#[test]
fn a_manner_takes_the_place_of_a_step_and_is_no_breach_itself() {
    let norm = "action tiptoe(me: Person, house: Place) {\n together go(me, house)\n speed 0.5\n}
    norm softly(me: Person, house: Place) {\n among hillfolk\n judges anyone\n instead of go(me, house)\n requires tiptoe(me, house)\n}";
    let (keeper, _) = visit(norm, "folk: hill", "");
    assert_eq!((deeds(&keeper), judgements(&keeper)), (vec!["tiptoe", "sit"], vec![]));
    assert_eq!(judgements(&visit(norm, "", "").0)[0], "breach softly guest");
}

#[test]
fn a_debt_outlives_an_interruption() {
    let alarm = "goal alarm(me: Person) {\n wants done bow(me, me.place)\n priority urgent\n}";
    let (plain, _) = visit(TIP_AFTER, "folk: river", "");
    let sat = all(&plain, HappeningKind::Done, "sit")[0].time + std::time::Duration::from_secs(60);
    let when = format!("'{sat}': alarm(guest)");
    let (chronicle, town) = visit(&format!("{TIP_AFTER}{alarm}"), "folk: river, coins: 5", &when);
    assert_eq!(all(&chronicle, HappeningKind::Interrupted, "tip").len(), 1);
    assert_eq!((judgements(&chronicle), number(&town, "guest.coins")), (vec![], 4.0));
}

#[test]
fn a_debt_that_is_being_paid_is_not_dropped_for_a_goal_that_matters_less_than_a_custom() {
    let errand = "goal run_off(me: Person, inn: Place) {\n wants done bow(me, inn)\n wants done linger(me)\n priority 60\n}
        action linger(me: Person) { takes 1 hour }";
    let norms = format!("{TIP_AFTER}{errand}");
    let (unhurried, _) = visit(&norms, "folk: river", "");
    let halfway =
        all(&unhurried, HappeningKind::Action, "tip")[0].time + std::time::Duration::from_secs(90);
    let (chronicle, _) = visit(&norms, "folk: river", &format!("'{halfway}': run_off(guest, inn)"));
    assert_eq!(all(&chronicle, HappeningKind::Interrupted, "tip").len(), 1);
    assert_eq!(all(&chronicle, HappeningKind::Done, "tip").len(), 1);
    assert_eq!(judgements(&chronicle), [""; 0]);
}

#[test]
fn a_keeper_refuses_to_join_in_what_is_forbidden() {
    let kb = format!(
        "{KB}action hug(me: Person, other: Person) {{\n needs me at other\n with other\n takes 5 seconds\n}}
        goal greet(me: Person, other: Person) {{ wants done hug(me, other) }}
        norm reserve(me: Person) {{\n among hillfolk\n forbids hug(_, me)\n offence 60\n explain en \"hillfolk do not hug\"\n}}"
    );
    let scene = "places: {house: }\nthings: {ann: {is: Person, at: house, folk: hill}, bo: {is: Person, at: house}}\ntimeline: {start: 'greet(bo, ann)'}";
    assert!(story(&play(&kb, scene, 5).0).contains(&"Ann turns Bo down: hillfolk do not hug."));
}

#[test]
fn a_plan_says_which_norm_added_a_step() {
    let scene = "places: {house: }\nthings: {ann: {is: Person, folk: hill}}\ntimeline: {start: 'call(ann, house)'}";
    let decision = decide(&format!("{KB}{BOW_FIRST}"), scene);
    assert_eq!(steps(&decision), ["go house", "bow house", "sit house"]);
    assert!(decision.to_string().contains("bow(ann, house), for the norm bow_first"), "{decision}");
}

#[test]
fn going_to_a_room_is_going_into_its_building_and_is_judged_by_those_who_are_there() {
    let kb = format!("{KB}kind Lodge is Place\nkind Gate is Way {{ crossed by open }}\naction open(me: Agent, gate: Gate) {{ takes 2 seconds }}
    norm keep_out(me: Person, lodge: Lodge) {{\n among hillfolk\n judges anyone\n forbids go(me, lodge)\n offence 90\n}}");
    for (door, room) in [("", "sanctum"), ("door: Gate,", "porch")] {
        let scene = format!(
            "places: {{inn: , lodge: {{is: Lodge, {door} rooms: [porch, sanctum]}}}}
things:
  ann: {{is: Person, at: {room}, folk: hill}}
  far: {{is: Person, at: inn, folk: hill}}
  guest: {{is: Person, at: inn}}
timeline: {{start: ['call(guest, sanctum)', 'call(far, sanctum)']}}"
        );
        let (chronicle, town) = play(&kb, &scene, 30);
        assert_eq!(judgements(&chronicle), ["breach keep_out guest", "offended keep_out ann"]);
        assert!(holds(&town, "far at inn and guest at sanctum"));
    }
}

#[test]
fn a_partner_keeps_its_customs_before_and_after_a_shared_action() {
    let kb = format!(
        "{KB}action hug(me: Person, other: Person) {{\n needs me at other\n with other\n takes 5 seconds\n}}
        goal greet(me: Person, other: Person) {{ wants done hug(me, other) }}
        norm first(me: Person) {{\n before hug(_, me)\n requires bow(me, _)\n}}
        norm last(me: Person) {{\n after hug(_, me)\n requires tip(me)\n}}"
    );
    let scene = "places: {house: }\nthings: {ann: {is: Person, at: house}, bo: {is: Person, at: house}}\ntimeline: {start: 'greet(bo, ann)'}";
    let (chronicle, _) = play(&kb, scene, 30);
    assert_eq!((deeds(&chronicle), judgements(&chronicle)), (vec!["bow", "hug", "tip"], vec![]));
}

#[test]
fn the_step_with_the_nearer_deadline_goes_next_to_its_trigger() {
    for (timing, expected) in [("before", ["tip", "bow", "sit"]), ("after", ["sit", "bow", "tip"])]
    {
        let norm = |name, rest| {
            format!(
                "norm {name}(me: Person, house: Place) {{\n {timing} sit(me, house)\n requires {rest}\n}}\n"
            )
        };
        let [soon, late] =
            [norm("soon", "bow(me, house) within 1 minute"), norm("late", "tip(me) within 1 hour")];
        for norms in [format!("{soon}{late}"), format!("{late}{soon}")] {
            let (chronicle, _) = visit(&norms, "", "");
            assert_eq!((deeds(&chronicle), judgements(&chronicle)), (expected.to_vec(), vec![]));
        }
    }
}

#[test]
fn the_weightier_manner_wins_and_one_that_misses_the_goal_is_left_out() {
    let manner = |name, step, offence| {
        format!(
            "norm {name}(me: Person, house: Place) {{\n instead of sit(me, house)\n requires {step}\n offence {offence}\n}}\n"
        )
    };
    assert_eq!(
        deeds(
            &visit(
                &(manner("slight", "tip(me)", 10) + &*manner("grave", "bow(me, house)", 40)),
                "",
                ""
            )
            .0
        ),
        ["bow"]
    );

    let kb = KB.replace("wants done sit(me, house)", "wants me.coins is 0")
        + "norm thrift(me: Person) {\n instead of tip(me)\n requires bow(me, _)\n}";
    let decision = decide(
        &kb,
        "places: {house: }\nthings: {ann: {is: Person, at: house}}\ntimeline: {start: 'call(ann, house)'}",
    );
    assert!(
        steps(&decision) == ["tip"] && decision.to_string().contains("breaks thrift(ann)"),
        "{decision}"
    );
}
