//! Properties that must hold in any town, tried on seeded random ones.

use std::collections::HashMap;
use std::fmt::Write;

use folkways::Happening;
use folkways::HappeningKind::*;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::support::*;

struct Maker(Xoshiro256PlusPlus);

impl Maker {
    fn below(&mut self, bound: usize) -> usize {
        self.0.random_range(0..bound as u32) as usize
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.below(choices.len())]
    }

    fn moment(&mut self) -> String {
        format!("'06:{:02}'", self.below(60))
    }
}

fn cases() -> u64 {
    std::env::var("FOLKWAYS_SCENES").map_or(300, |count| count.parse().unwrap())
}

const USES: [&str; 6] = [
    "",
    "uses mouth",
    "uses hands",
    "uses one of { left_hand, right_hand }",
    "uses legs, torso",
    "uses nothing",
];
const STEPS: usize = 3;
const EVENTS: usize = 4;

/// Events whose steps are taken by their owner, by a helper, or by both. Each step's second
/// parameter is the owner, so that a happening says whose plan it is part of.
fn busy_kb(make: &mut Maker) -> String {
    let mut kb = String::from(
        "kind Tool { wear: number = 0 }\nkind Ball
         action lob(me: Agent, ball: Ball, other: Agent) {\n needs me at ball\n throws ball at other give or take 1 metre\n uses right_hand\n}
         goal tease(me: Agent, other: Agent) { wants done lob(me, _, other) }
         action duck(me: Agent, ball: Ball) {\n upon incoming(ball, me)\n dodges ball\n uses torso\n takes 2 seconds\n}
         action tag(me: Agent, other: Agent) {\n follows other for up to 1 minute\n stops other\n uses legs\n}
         goal hunt(me: Agent, other: Agent) {\n wants done tag(me, other)\n priority 75\n}
         mishap cramp(who: Agent) {\n about every 40 minutes\n stops who\n}\n",
    );
    for event in 0..EVENTS {
        let mut steps = Vec::new();
        for step in 0..STEPS {
            let (name, shape) = (format!("step_{event}_{step}"), make.below(4));
            let _ = writeln!(
                kb,
                "action {name}(me: Agent, owner: Agent, helper: Agent, tool: Tool, place: Place) {{"
            );
            let (travels, partner) =
                (make.below(6) == 0, if shape == 1 { "owner" } else { "helper" });
            let clauses = [
                if travels { "together go(me, place)" } else { make.pick(&USES) }.to_owned(),
                if travels {
                    ""
                } else {
                    make.pick(&["", "takes 1 minute", "takes 2 minutes", "takes 1 to 9 minutes"])
                }
                .to_owned(),
                if shape == 1 || shape == 2 {
                    format!("with {partner} {}", make.pick(&USES))
                } else {
                    String::new()
                },
                make.pick(&[
                    "",
                    "",
                    "needs me at place",
                    "needs owner at place",
                    "needs me at owner",
                ])
                .to_owned(),
                make.pick(&["", "occupies tool"]).to_owned(),
                make.pick(&["", "causes tool.wear rises by 1"]).to_owned(),
                make.pick(&["", "if interrupted resume", "gives way above 85"]).to_owned(),
                make.pick(&["", "asked from afar", "asked from afar"]).to_owned(),
                make.pick(&[
                    "",
                    "waits up to 3 minutes",
                    "priority 80",
                    "refused if tool.wear > 2",
                ])
                .to_owned(),
                if make.below(8) == 0 {
                    format!("sometimes 30% slip_{event}_{step} instead {{}}")
                } else {
                    String::new()
                },
            ];
            let _ = writeln!(kb, "{}\n}}", clauses.join("\n"));
            steps.push(format!(
                "{name}({}, me, helper, tool, place)",
                if shape % 2 == 1 { "helper" } else { "me" }
            ));
        }
        let parameters = "me: Agent, helper: Agent, tool: Tool, place: Place";
        let _ = writeln!(kb, "event job_{event}({parameters}) {{ steps {} }}", steps.join(", "));
        let priority = 20 + 20 * make.below(4);
        let _ = writeln!(
            kb,
            "goal aim_{event}({parameters}) {{\n wants done job_{event}(me, helper, tool, place)\n priority {priority}\n}}"
        );
    }
    kb
}

fn busy_scene(make: &mut Maker) -> String {
    let places = ["hall", "den", "yard", "shop"];
    let mut scene = String::from(
        "places: {house: {rooms: [hall, den]}, yard: {roofed: no}, shop: }\nthings:\n  tool: {is: Tool, count: 2}\n  ball: {is: Ball, at: yard}\n",
    );
    let agents = 2 + make.below(4);
    (0..agents).for_each(|index| {
        _ = writeln!(scene, "  p{index}: {{is: Agent, at: {}}}", make.pick(&places))
    });
    let mut timeline: HashMap<String, Vec<String>> = HashMap::new();
    // One agent has each goal at most once, so that its steps are told apart by their names.
    for (me, event) in (0..agents).flat_map(|me| (0..EVENTS).map(move |event| (me, event))) {
        let other = (me + 1 + make.below(agents - 1)) % agents;
        let line = match make.below(10) {
            0 => format!("tease(p{me}, p{other})"),
            1 => format!("hunt(p{me}, p{other})"),
            _ => format!(
                "aim_{event}(p{me}, p{other}, tool_{}, {})",
                1 + make.below(2),
                make.pick(&places)
            ),
        };
        // Round moments make ends and interruptions fall in one millisecond.
        timeline.entry(format!("'06:{:02}'", make.below(20))).or_default().push(line);
    }
    let removals = [format!("removes p{}", make.below(agents)), "removes tool_1".to_owned()];
    for removal in removals.into_iter().filter(|_| make.below(3) == 0).collect::<Vec<_>>() {
        timeline.entry(format!("'06:{}'", 20 + make.below(30))).or_default().push(removal);
    }
    let mut lines: Vec<String> =
        timeline.iter().map(|(moment, lines)| format!("  {moment}: {lines:?}\n")).collect();
    lines.sort();
    format!("{scene}timeline:\n{}", lines.concat())
}

/// The KB and scene of a busy town.
pub fn busy_town(seed: u64) -> (String, String) {
    let make = &mut Maker(Xoshiro256PlusPlus::seed_from_u64(seed));
    (busy_kb(make), busy_scene(make))
}

/// From the chronicle alone: no performer's part, and no occupied tool, serves two actions at once.
fn check_claims(kb: &str, chronicle: &[Happening]) {
    let mut running: Vec<&Happening> = Vec::new();
    let occupies = |action: &Happening| {
        let block = kb
            .split(&format!("action {}(", action.name))
            .nth(1)
            .and_then(|rest| rest.split("\n}").next());
        block.is_some_and(|block| block.contains("occupies"))
    };
    for happening in chronicle {
        if !matches!(happening.kind, Action | Continued) {
            let is_over = |action: &Happening| match happening.kind {
                Done | Interrupted | Failed => {
                    action.name == happening.name && action.args == happening.args
                }
                Timeline => happening
                    .name
                    .strip_prefix("removes ")
                    .is_some_and(|gone| action.args.contains(&gone.to_owned())),
                _ => false,
            };
            let ended = running
                .iter()
                .position(|action| happening.causes.contains(&action.id) && is_over(action));
            match ended {
                Some(index) => _ = running.remove(index),
                None => running.retain(|action| !is_over(action)),
            }
            continue;
        }
        for other in &running {
            let shares_part = other.agent == happening.agent
                && other.parts.iter().any(|part| happening.parts.contains(part));
            let shares_tool =
                occupies(other) && occupies(happening) && other.args[3] == happening.args[3];
            assert!(!shares_part && !shares_tool, "{other:?}\nand {happening:?}");
        }
        running.push(happening);
    }
}

/// No step starts before the one ahead of it has ended, whoever takes them. Gives the events done.
fn check_order(chronicle: &[Happening]) -> usize {
    let (mut done, mut achieved): (HashMap<(String, String), usize>, _) = (HashMap::new(), 0);
    for happening in chronicle {
        let words: Vec<&str> = happening.name.split('_').collect();
        match (happening.kind, &words[..]) {
            (Event, ["job", event]) => {
                done.insert((happening.args[0].clone(), (*event).into()), 0);
            }
            (Action | Continued | Done, ["step", event, step]) => {
                let count = done.get_mut(&(happening.args[1].clone(), (*event).into())).unwrap();
                assert_eq!(count.to_string(), *step, "{happening:?}");
                *count += usize::from(happening.kind == Done);
            }
            (Achieved, ["aim", event]) => {
                assert_eq!(
                    done[&(happening.args[0].clone(), (*event).into())],
                    STEPS,
                    "{happening:?}"
                );
                achieved += 1;
            }
            _ => {}
        }
    }
    achieved
}

#[test]
fn claims_and_plan_order_hold_in_busy_random_towns() {
    let mut tally: HashMap<folkways::HappeningKind, usize> = HashMap::new();
    let mut achieved = 0;
    for seed in 0..cases() {
        let (kb, scene) = busy_town(seed);
        let outcome = std::panic::catch_unwind(|| {
            let (chronicle, _) = play(&kb, &scene, 240);
            check_claims(&kb, &chronicle);
            (check_order(&chronicle), chronicle)
        });
        let (done, chronicle) = outcome.unwrap_or_else(|_| panic!("seed {seed}\n{kb}\n{scene}"));
        achieved += done;
        chronicle.iter().for_each(|happening| *tally.entry(happening.kind).or_default() += 1);
    }
    // The towns must really be busy, or all this would hold of nothing.
    for kind in [Interrupted, Continued, Asked, Refused, Failed, Mishap] {
        assert!(tally[&kind] as u64 > cases(), "{tally:?}");
    }
    assert!(achieved as u64 > 4 * cases(), "{achieved}");
}

const CURIOUS: &str = "
kind Gem {\n news place\n polished: yes or no = no\n}
kind Seeker is Agent {\n sight = 0 metres\n gem: Gem\n}
action admire(me: Seeker, gem: Gem) {\n needs me at gem and not gem.polished\n takes 1 to 5 minutes\n}
action rest(me: Agent) {\n needs me at me.home\n takes 2 to 20 minutes\n}
action ring(me: Agent, other: Agent) {\n uses mouth\n with other uses mouth\n asked from afar\n priority 90\n tells other news\n takes 1 minute\n}
goal look(me: Seeker) {\n when yes\n wants done admire(me, me.gem)\n again after 25 minutes\n}
goal idle_at_home(me: Agent) {\n when yes\n wants done rest(me)\n priority 10\n}
goal call(me: Agent, other: Agent) {\n wants done ring(me, other)\n priority 90\n}
";

/// When each agent first could have known of a change in some rooms: on being in one, or on
/// dealing with someone who could have known.
fn exposure(
    chronicles: [&[Happening]; 2],
    rooms: [&str; 2],
    change: i64,
    agents: usize,
) -> HashMap<String, i64> {
    let mut exposed: HashMap<String, i64> = HashMap::new();
    let expose = |agent: &str, time: i64, exposed: &mut HashMap<String, i64>| {
        let known = exposed.entry(agent.to_owned()).or_insert(time);
        *known = time.min(*known);
    };
    for chronicle in (0..agents).flat_map(|_| chronicles) {
        for (index, happening) in chronicle.iter().enumerate() {
            let (Some(agent), time) = (&happening.agent, happening.time.millis()) else { continue };
            let next = chronicle[index + 1..].iter().find(|later| later.agent == happening.agent);
            let (is_inside, until) = (
                |happening: &Happening| {
                    happening.place.as_deref().is_some_and(|place| rooms.contains(&place))
                },
                next.map_or(i64::MAX, |next| next.time.millis()),
            );
            // A walk into or out of a room spends its last or first few seconds there.
            if is_inside(happening) && until >= change {
                expose(agent, change.max(time - 10_000), &mut exposed);
            }
            if happening.name == "ring" && happening.kind == Asked {
                let earliest =
                    happening.args.iter().filter_map(|party| exposed.get(party)).min().copied();
                for party in &happening.args {
                    earliest
                        .into_iter()
                        .for_each(|earliest| expose(party, earliest.max(time), &mut exposed));
                }
            }
        }
    }
    exposed
}

#[test]
fn no_agent_acts_on_a_change_that_it_could_not_know_of() {
    let (mut swayed, mut shielded) = (0, 0);
    for seed in 0..cases() {
        let make = &mut Maker(Xoshiro256PlusPlus::seed_from_u64(seed));
        let (rooms, agents) = (["attic", "cellar", "vault"], 2 + make.below(4));
        let (from, to) = (make.pick(&rooms), make.pick(&rooms));
        let mut scene = format!(
            "places: {{attic: , cellar: , vault: }}\nthings:\n  ruby: {{is: Gem, at: {from}}}\n  opal: {{is: Gem, at: {}}}\n",
            make.pick(&rooms)
        );
        let mut calls = Vec::new();
        for index in 0..agents {
            let _ = writeln!(
                scene,
                "  p{index}: {{is: Seeker, home: new Place, gem: {}}}",
                make.pick(&["ruby", "ruby", "opal"])
            );
            calls.push(format!(
                "'07:{index}5': 'call(p{index}, p{})'",
                (index + 1 + make.below(agents - 1)) % agents
            ));
        }
        let (moment, change) = (
            make.moment(),
            make.pick(&["ruby.polished becomes yes", "removes ruby", "ruby.holder becomes"]),
        );
        let change =
            if change.ends_with("becomes") { format!("{change} {to}") } else { change.to_owned() };
        let timeline =
            |line: &str| format!("{scene}timeline: {{{}, {moment}: {line}}}", calls.join(", "));
        let (quiet, changed) = (
            play(CURIOUS, &timeline("{says: Nothing.}"), 180).0,
            play(CURIOUS, &timeline(&change), 180).0,
        );

        let when = changed.iter().find(|happening| happening.name == change).unwrap().time.millis();
        let exposed = exposure([&quiet, &changed], [from, to], when, agents);
        for agent in (0..agents).map(|index| format!("p{index}")) {
            let life = |chronicle: &[Happening], until: i64| -> Vec<_> {
                let their_happenings = chronicle.iter().filter(|happening| {
                    happening.agent.as_ref() == Some(&agent) && happening.time.millis() < until
                });
                their_happenings
                    .map(|happening| {
                        (
                            happening.time,
                            happening.kind,
                            happening.name.clone(),
                            happening.args.clone(),
                        )
                    })
                    .collect()
            };
            let until = exposed.get(&agent).copied().unwrap_or(i64::MAX);
            assert_eq!(
                life(&quiet, until),
                life(&changed, until),
                "{agent}, seed {seed}\n{}",
                timeline(&change)
            );
            swayed += u64::from(life(&quiet, i64::MAX) != life(&changed, i64::MAX));
            shielded += u64::from(life(&changed, until).len() > life(&changed, when).len());
        }
    }
    assert!(
        swayed > cases() && shielded > cases(),
        "{swayed} swayed, {shielded} acted in ignorance"
    );
}
