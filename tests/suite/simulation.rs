//! Time, claims, priorities and beliefs.

use folkways::HappeningKind::*;

use crate::support::*;

const SHOP: &str = "
kind Buyer is Agent { money: 0.. = 10 }
kind Shop is Place {
  till: 0.. = 0
  forget contents after 1 hour
}
kind Loaf
action buy(me: Buyer, loaf: Loaf, shop: Shop) {
  needs loaf.holder is shop
  needs me.money >= 3 and me at shop
  causes loaf.holder becomes me
  causes me.money falls by 3
  causes shop.till rises by 3
  takes 1 minute
}
goal shop(me: Buyer) { wants some loaf: Loaf where loaf.holder is me }
";

fn two_buyers(loaves: u32) -> folkways::Simulation {
    let things = "things: {ann: {is: Buyer, at: store}, bob: {is: Buyer, at: store}}";
    town(
        SHOP,
        &format!(
            "places: {{store: {{is: Shop, holds: {loaves} Loaf}}}}\n{things}\ntimeline:\n  start:\n  - shop(ann)\n  - shop(bob)"
        ),
    )
}

#[test]
fn two_buyers_and_one_loaf_make_one_sale() {
    let mut town = two_buyers(1);
    let chronicle = run(&mut town, 600);
    assert_eq!((all(&chronicle, Action, "buy").len(), all(&chronicle, Done, "buy").len()), (1, 1));
    assert_eq!(all(&chronicle, Stuck, "shop").len(), 1);
    assert_eq!(
        ["ann.money", "bob.money", "store.till"].map(|sum| number(&town, sum)),
        [7.0, 10.0, 3.0]
    );
}

#[test]
fn two_buyers_and_two_loaves_do_not_wait_for_each_other() {
    let chronicle = run(&mut two_buyers(2), 10);
    let sales = all(&chronicle, Done, "buy");
    assert_eq!(sales.iter().map(|sale| sale.time.millis()).collect::<Vec<_>>(), [clock(6, 1); 2]);
    assert_ne!(sales[0].args[1], sales[1].args[1]);
}

#[test]
fn a_thing_that_an_event_leaves_open_is_bound_on_arrival_with_no_setback() {
    let kb = format!(
        "{SHOP}event errand(me: Buyer) {{ steps go(me, me.home), buy(me, _, _) }}\ngoal fetch(me: Buyer) {{ wants done errand(me) }}"
    );
    let scene = "
places: {store: Shop}
things: {old: {is: Loaf, at: store}, fresh: {is: Loaf, at: store}, ann: {is: Buyer, home: store, at: outdoors}}
timeline: {start: [removes old, fetch(ann)]}";
    let chronicle = run(&mut town(&kb, scene), 30);
    assert_eq!(all(&chronicle, Done, "buy")[0].args[1], "fresh");
    assert!(chronicle.iter().all(|happening| happening.kind != Failed));
}

#[test]
fn an_agent_acts_on_an_old_belief_until_it_sees_better_and_later_forgets() {
    let kb =
        format!("{SHOP}goal home(me: Buyer) {{\n when yes\n wants me at me.home\n priority 1\n}}");
    let scene = "
places: {store: Shop, flat: Place}
things: {bun: {is: Loaf, at: store}, ann: {is: Buyer, home: flat}}
timeline: {start: [removes bun, shop(ann)]}";
    let mut town = town(&kb, scene);
    let first_hour = run(&mut town, 55);
    let visits = |chronicle: &[folkways::Happening]| {
        all(chronicle, Done, "go").iter().filter(|h| h.args[1] == "store").count()
    };
    assert_eq!((visits(&first_hour), all(&first_hour, Failed, "buy").len()), (1, 1));
    assert_eq!(visits(&run(&mut town, 65)), 1);
}

#[test]
fn funds_that_one_action_has_claimed_cannot_be_spent_by_another() {
    let kb = "
        kind Purse { coins: 0.. = 5 }
        kind Heir is Agent { share: number = 0 }
        action take(me: Heir, purse: Purse) {
          needs purse.coins >= 2
          causes purse.coins falls by 2
          causes me.share rises by 2
          takes 5 minutes
        }
        goal inherit(me: Heir) {\n when yes\n wants me.share > 0\n}";
    let mut town =
        town(kb, "places: {hall: {holds: Purse}}\ncrowds: [{is: Heir, count: 3, at: hall}]");
    assert_eq!(all(&run(&mut town, 60), Action, "take").len(), 2);
    assert_eq!(
        (number(&town, "total h: Heir of h.share"), number(&town, "total p: Purse of p.coins")),
        (4.0, 1.0)
    );
}

const CHORES: &str = "
kind Tool { uses: number = 0 }
action toil(me: Agent, tool: Tool) {
  occupies tool
  causes tool.uses rises by 1
  takes 10 minutes
}
action shout(me: Agent) { takes 1 minute }
goal chore(me: Agent, tool: Tool) { wants done toil(me, tool) }
goal equal(me: Agent) { wants done shout(me) }
goal alarm(me: Agent) {
  wants done shout(me)
  priority 51
}
";

fn chores(timeline: &str) -> (Vec<folkways::Happening>, folkways::Simulation) {
    let mut town = town(
        CHORES,
        &format!("things: {{ann: Agent, bob: Agent, saw: Tool}}\ntimeline:\n{timeline}"),
    );
    (run(&mut town, 60), town)
}

fn times(
    chronicle: &[folkways::Happening],
    kind: folkways::HappeningKind,
    name: &str,
) -> Vec<String> {
    all(chronicle, kind, name).iter().map(|h| format!("{} {}", h.time, h.args[0])).collect()
}

#[test]
fn an_occupied_thing_is_waited_for() {
    let (chronicle, _) = chores("  start:\n  - chore(ann, saw)\n  - chore(bob, saw)");
    assert_eq!(times(&chronicle, Action, "toil"), ["06:00 ann", "06:10 bob"]);
}

#[test]
fn only_a_strictly_higher_priority_interrupts() {
    let (chronicle, _) = chores("  start: chore(ann, saw)\n  '06:05': equal(ann)");
    assert_eq!(times(&chronicle, Action, "shout"), ["06:10 ann"]);
}

#[test]
fn an_interrupted_action_has_no_effect_and_frees_its_claims() {
    let (chronicle, town) =
        chores("  start:\n  - chore(ann, saw)\n  - chore(bob, saw)\n  '06:05': alarm(ann)");
    assert_eq!(times(&chronicle, Action, "toil"), ["06:00 ann", "06:05 bob", "06:15 ann"]);
    assert_eq!(number(&town, "saw.uses"), 2.0);
}

#[test]
fn a_removed_agent_frees_its_claims_and_a_removed_thing_fails_its_action() {
    let (chronicle, _) = chores(
        "  start:\n  - chore(ann, saw)\n  - chore(bob, saw)\n  '06:02': removes ann\n  '06:04': removes saw",
    );
    assert_eq!(times(&chronicle, Action, "toil"), ["06:00 ann", "06:02 bob"]);
    assert_eq!(
        (all(&chronicle, Done, "toil").len(), all(&chronicle, Failed, "toil").len()),
        (0, 1)
    );
}

#[test]
fn an_interrupted_event_does_not_take_its_finished_steps_again() {
    let kb = format!(
        "{CHORES}action sign(me: Agent) {{ takes 1 minute }}\nevent job(me: Agent) {{ steps sign(me), toil(me, _) }}\ngoal work(me: Agent) {{ wants done job(me) }}"
    );
    let chronicle = run(
        &mut town(
            &kb,
            "things: {ann: Agent, saw: Tool}\ntimeline: {start: work(ann), '06:05': alarm(ann)}",
        ),
        60,
    );
    assert_eq!(
        (times(&chronicle, Done, "sign"), times(&chronicle, Done, "toil")),
        (vec!["06:01 ann".into()], vec!["06:16 ann".into()])
    );
}

#[test]
fn a_goal_arises_in_the_first_millisecond_at_which_its_condition_holds() {
    let kb = "
        kind Kettle is Agent { heat: 0..100 = 0, drifts 7 per hour }
        action whistle(me: Kettle) { causes me.heat becomes 0 }
        goal boil(me: Kettle) {\n when me.heat >= 10\n wants done whistle(me)\n}";
    let mut town = town(kb, "things: {pot: Kettle}");
    let period = (10 * 3_600_000_u64).div_ceil(7) as i64;
    let times: Vec<i64> = all(&run(&mut town, 180), Goal, "boil")
        .iter()
        .map(|h| h.time.millis() - clock(6, 0))
        .collect();
    assert_eq!(times, [period, 2 * period]);
    assert_eq!(town.counts().wake_ups, 3);
}

#[test]
fn a_stuck_goal_is_taken_up_the_moment_that_a_sign_changes() {
    let kb = "affordance tea\naction sip(me: Agent, cafe: Place) { needs cafe affords tea }\ngoal drink(me: Agent) { wants done sip(me, _) }";
    let scene = "places: {cafe: }\nthings: {ann: Agent}\ntimeline: {start: drink(ann), '09:07': cafe affords tea}";
    let chronicle = run(&mut town(kb, scene), 300);
    assert_eq!(times(&chronicle, Stuck, "drink"), ["06:00 ann"]);
    assert_eq!(times(&chronicle, Done, "sip"), ["09:07 ann"]);
}

#[test]
fn a_secret_is_planned_for_only_by_those_who_know_it() {
    let kb = "kind Ring { secret place }\naction admire(me: Agent, ring: Ring) { needs me at ring }\ngoal look(me: Agent) {\n when yes\n wants done admire(me, _)\n again after 1 day\n}";
    let scene = "places: {attic: }\nthings: {ann: Agent, bob: Agent, ring: {is: Ring, at: attic, known_to: ann}}";
    let chronicle = run(&mut town(kb, scene), 60);
    assert_eq!(
        all(&chronicle, Done, "admire").iter().map(|h| &*h.args[0]).collect::<Vec<_>>(),
        ["ann"]
    );
}

#[test]
fn a_loop_in_which_no_time_passes_is_an_error_that_names_it() {
    let mut town = town(
        "action blink(me: Agent) {}\ngoal fidget(me: Agent) {\n when yes\n wants done blink(me)\n}",
        "things: {ann: Agent}",
    );
    run(&mut town, 1);
    assert!(town.is_halted());
    assert_eq!(
        town.take_diagnostics()[0].message(),
        "at 06:00, ann goes round `blink`, `fidget` without time passing"
    );
}

#[test]
fn an_effect_that_divides_by_zero_is_reported_once_and_changes_nothing() {
    let kb = "kind Sharer is Agent { n: number = 0 }\naction share(me: Sharer) { causes me.n becomes 1 / me.n }\ngoal try(me: Sharer) {\n when yes\n wants done share(me)\n}";
    let mut town = town(kb, "things: {ann: Sharer}");
    run(&mut town, 600);
    let diagnostics = town.take_diagnostics();
    assert_eq!(diagnostics.iter().map(|d| d.location().unwrap().1).collect::<Vec<_>>(), [2]);
    assert_eq!(number(&town, "ann.n"), 0.0);
}
