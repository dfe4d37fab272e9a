//! Schemes in random small domains, against a checker that shares no code with the planner.
//!
//! It follows Ware and Siler: another's step is justified if, by the beliefs ascribed to them, it
//! begins a plan for a goal of theirs that would not work without it.

use std::collections::HashSet;
use std::fmt::Write;

use folkways::{Decision, PlannedStep};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::support::*;

const FLAGS: usize = 5;
/// The first is the schemer. Each has a kind of its own, and starts in one of `PLACES`.
const PEOPLE: [&str; 3] = ["ann", "bob", "cy"];
const PLACES: [&str; 2] = ["hall", "yard"];

/// A flag, and whether it is up.
type Literal = (usize, bool);

struct Act {
    by: usize,
    needs: Vec<Literal>,
    causes: Literal,
}

struct Goal {
    of: usize,
    when: Literal,
    wants: Literal,
}

struct Domain {
    acts: Vec<Act>,
    /// What anyone can say.
    tellings: Vec<Literal>,
    /// The first is the schemer's.
    goals: Vec<Goal>,
    places: [usize; 3],
    /// Whether Bob can scheme too.
    is_deep: bool,
}

#[derive(Clone, Copy)]
enum Event {
    Act(usize),
    /// The teller, the listener, and what is told.
    Tell(usize, usize, Literal),
}

/// What someone believes, and thinks that each of the others does.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Mind {
    flags: [bool; FLAGS],
    /// Those that it has seen for itself.
    seen: [bool; FLAGS],
    others: Vec<Mind>,
}

impl Mind {
    fn new(depth: usize) -> Self {
        let others = if depth == 0 { Vec::new() } else { vec![Self::new(depth - 1); 3] };
        Self { others, ..Self::default() }
    }

    fn has(&self, (flag, is_up): Literal) -> bool {
        self.flags[flag] == is_up
    }

    fn of(&self, owner: usize, person: usize) -> &Mind {
        if owner == person { self } else { self.others.get(person).unwrap_or(self) }
    }

    fn learn(&mut self, owner: usize, (flag, is_up): Literal, among: &[usize], how: How) {
        if how == How::Seen || how == How::Told || !self.seen[flag] {
            (self.flags[flag], self.seen[flag]) = (is_up, how == How::Seen);
        }
        self.let_learn(owner, (flag, is_up), among, how);
    }

    fn let_learn(&mut self, owner: usize, fact: Literal, among: &[usize], how: How) {
        for (person, mind) in self.others.iter_mut().enumerate() {
            if person != owner && among.contains(&person) {
                mind.learn(person, fact, among, how);
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum How {
    Seen,
    Told,
    ToldFalsely,
}

impl Domain {
    fn random(dice: &mut Xoshiro256PlusPlus) -> Self {
        let literal =
            |dice: &mut Xoshiro256PlusPlus| (dice.random_range(1..FLAGS), dice.random_bool(0.8));
        let act = |dice: &mut Xoshiro256PlusPlus| Act {
            by: dice.random_range(1..6) / 2,
            needs: (0..dice.random_range(0..5) / 2).map(|_| literal(dice)).collect(),
            causes: (dice.random_range(1..FLAGS), dice.random_bool(0.85)),
        };
        let mut acts: Vec<Act> = (0..7).map(|_| act(dice)).collect();
        acts[0] =
            Act { by: 0, needs: vec![(dice.random_range(1..FLAGS), true)], causes: (0, true) };
        // Most goals are ones that their holder could see to, and that a word could raise.
        let tellings: Vec<Literal> = (0..3).map(|_| literal(dice)).collect();
        let mut goals = vec![Goal { of: 0, when: (0, false), wants: (0, true) }];
        for &Act { by, causes, .. } in acts.iter().filter(|act| act.by != 0) {
            let when = if dice.random_bool(0.7) {
                tellings[dice.random_range(0..3)]
            } else {
                literal(dice)
            };
            goals.push(Goal {
                of: by,
                when,
                wants: if dice.random_bool(0.8) { causes } else { literal(dice) },
            });
        }
        let places = [0; 3].map(|_| dice.random_range(0..2));
        Self { acts, tellings, goals, places, is_deep: dice.random() }
    }

    fn kb(&self) -> String {
        let text =
            |(flag, is_up): Literal| format!("{}f{flag}(board)", if is_up { "" } else { "not " });
        let mut kb = format!(
            "kind Soul is Agent\nkind K0 is Soul {{ imagines minds 2 deep }}\nkind K1 is Soul {{ imagines minds {} deep }}\nkind K2 is Soul\nkind Board\nthing board: Board\n",
            usize::from(self.is_deep)
        );
        (0..FLAGS).for_each(|flag| _ = writeln!(kb, "relation f{flag}(b: Board) secret"));
        for (index, Act { by, needs, causes }) in self.acts.iter().enumerate() {
            let needs: String =
                needs.iter().map(|&need| format!("needs {}\n", text(need))).collect();
            _ = writeln!(
                kb,
                "action act{index}(me: K{by}) {{\n{needs}causes {}\n}}",
                text(*causes)
            );
        }
        for (index, &told) in self.tellings.iter().enumerate() {
            let body =
                format!("needs other is not me and me at other\ntells other that {}", text(told));
            _ = writeln!(kb, "action tell{index}(me: Soul, other: Soul) {{\n{body}\n}}");
        }
        for (index, &Goal { of, when, wants }) in self.goals.iter().enumerate() {
            _ = writeln!(
                kb,
                "goal goal{index}(me: K{of}) {{\nwhen {}\nwants {}\n}}",
                text(when),
                text(wants)
            );
        }
        kb
    }

    fn decide(&self, truth: [bool; FLAGS], known_to: &str) -> Decision {
        let mut scene = "places: {hall: , yard: , vault: }\nthings:\n".to_owned();
        for (index, person) in PEOPLE.iter().enumerate() {
            _ = writeln!(scene, "  {person}: {{is: K{index}, at: {}}}", PLACES[self.places[index]]);
        }
        let facts = (0..FLAGS).filter(|&flag| truth[flag]).map(|flag| format!("f{flag}(board)"));
        let facts = facts.collect::<Vec<_>>().join(", ");
        _ = writeln!(
            scene,
            "  board: {{is: Board, at: vault, known_to: [{known_to}]}}\nfacts: [{facts}]"
        );
        town(&self.kb(), &scene).suppose(Some("ann"), "goal0").unwrap()
    }

    /// What `owner` would believe after an event, if by its beliefs that can happen.
    fn after(&self, mind: &Mind, owner: usize, event: Event, places: [usize; 3]) -> Option<Mind> {
        let mut next = mind.clone();
        match event {
            Event::Act(index) => {
                let Act { by, needs, causes } = &self.acts[index];
                needs.iter().all(|&need| mind.has(need)).then_some(())?;
                let there: Vec<usize> = (0..3).filter(|&it| places[it] == places[*by]).collect();
                next.learn(owner, *causes, &there, How::Seen);
            }
            Event::Tell(teller, listener, told) => {
                let how = if mind.has(told) { How::Told } else { How::ToldFalsely };
                next.let_learn(owner, told, &[teller, listener], how);
                // Nobody is thought to be taken in by their own words.
                if let Some(theirs) = next.others.get_mut(teller).filter(|_| teller != owner) {
                    theirs.flags = mind.others[teller].flags;
                }
            }
        }
        Some(next)
    }

    /// Whether by `mind`, which is `who`'s, an event begins a plan for `wants` that needs it.
    fn serves(
        &self,
        mind: &Mind,
        who: usize,
        first: Event,
        wants: Literal,
        places: [usize; 3],
    ) -> bool {
        let may_scheme = who == 1 && self.is_deep && !mind.others.is_empty();
        let tellings =
            self.tellings.iter().flat_map(|&told| (0..3).map(move |it| Event::Tell(who, it, told)));
        let events: Vec<Event> =
            (0..self.acts.len()).map(Event::Act).chain(tellings.filter(|_| may_scheme)).collect();
        let step = |mind: &Mind, event: Event| {
            let is_allowed = match event {
                Event::Act(index) if self.acts[index].by != who => {
                    let by = self.acts[index].by;
                    let serves = |goal: &Goal| {
                        let theirs = mind.of(who, by);
                        goal.of == by
                            && theirs.has(goal.when)
                            && self.serves_goal(theirs, goal, event, places)
                    };
                    may_scheme && self.goals.iter().any(serves)
                }
                _ => true,
            };
            self.after(mind, who, event, places).filter(|_| is_allowed)
        };
        let mut pending = Vec::from_iter(
            self.after(mind, who, first, places).map(|with| (with, Some(mind.clone()))),
        );
        let mut seen = HashSet::new();
        while let Some((with, without)) = pending.pop() {
            if with.has(wants) && without.as_ref().is_none_or(|without| !without.has(wants)) {
                return true;
            }
            if seen.insert((with.clone(), without.clone())) {
                pending.extend(events.iter().filter_map(|&event| {
                    Some((
                        step(&with, event)?,
                        without.as_ref().and_then(|without| step(without, event)),
                    ))
                }));
            }
        }
        false
    }

    fn serves_goal(&self, mind: &Mind, goal: &Goal, event: Event, places: [usize; 3]) -> bool {
        !mind.has(goal.wants) && self.serves(mind, goal.of, event, goal.wants, places)
    }

    /// Gives how many of others' steps there are, or what is wrong with one.
    fn check(&self, believed: [bool; FLAGS], steps: &[PlannedStep]) -> Result<usize, String> {
        let (mut mind, mut places) = (Mind { flags: believed, ..Mind::new(2) }, self.places);
        let person = |name: &str| PEOPLE.iter().position(|it| *it == name).unwrap();
        let number =
            |name: &str| name.trim_start_matches(char::is_alphabetic).parse::<usize>().unwrap();
        let (mut foreseen, mut motive) = (0, None);
        for step in steps {
            let taker = person(&step.args[0]);
            let goal = step.motive.as_ref().map(|motive| &self.goals[number(&motive.goal)]);
            if goal.map_or(0, |goal| goal.of) != taker {
                return Err(format!("{step:?} has no motive of its taker's"));
            }
            let is_new =
                std::mem::replace(&mut motive, step.motive.as_ref()) != step.motive.as_ref();
            if goal.is_some_and(|goal| is_new && !mind.of(0, taker).has(goal.when)) {
                return Err(format!("the goal of {step:?} has not arisen"));
            }
            let event = match &*step.name {
                "go" => {
                    places[taker] = PLACES.iter().position(|it| *it == step.args[1]).unwrap();
                    continue;
                }
                name if name.starts_with("act") => Event::Act(number(name)),
                name => Event::Tell(taker, person(&step.args[1]), self.tellings[number(name)]),
            };
            match event {
                Event::Act(index) if self.acts[index].by == taker => {}
                Event::Tell(_, listener, _) if places[listener] == places[taker] => {}
                _ => return Err(format!("{step:?} is beyond its taker")),
            }
            if goal.is_some_and(|goal| !self.serves_goal(mind.of(0, taker), goal, event, places)) {
                return Err(format!("{step:?} is not justified"));
            }
            foreseen += usize::from(goal.is_some());
            mind = self.after(&mind, 0, event, places).ok_or(format!("{step:?} would not work"))?;
        }
        mind.has((0, true)).then_some(foreseen).ok_or("the goal is not reached".to_owned())
    }
}

fn domains(count: u64) -> impl Iterator<Item = (u64, Domain, [bool; FLAGS])> {
    (0..count).map(|seed| {
        let dice = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let truth = std::array::from_fn(|flag| flag > 0 && dice.random_bool(0.25));
        (seed, Domain::random(dice), truth)
    })
}

#[test]
fn every_step_that_is_counted_on_is_justified_by_the_beliefs_ascribed_to_its_taker() {
    let (mut schemes, mut with_tellings, mut caught) = (0, 0, 0);
    for (seed, domain, truth) in domains(600) {
        let decision = domain.decide(truth, "ann");
        if decision.steps.is_empty() {
            continue;
        }
        let foreseen = domain.check(truth, &decision.steps);
        let foreseen = foreseen.unwrap_or_else(|why| {
            panic!("seed {seed}: {why}\n{decision}\n{truth:?} {:?}\n{}", domain.places, domain.kb())
        });
        schemes += usize::from(foreseen > 0);
        // The checker must be able to say no: without what was told, such a plan should not pass.
        let mut untold = decision.steps.clone();
        untold.retain(|step| !step.name.starts_with("tell"));
        with_tellings += usize::from(untold.len() < decision.steps.len());
        caught += usize::from(domain.check(truth, &untold).is_err());
    }
    assert!(
        schemes >= 60 && with_tellings >= 30 && caught * 10 >= with_tellings * 9,
        "{schemes} {with_tellings} {caught}"
    );
}

#[test]
fn no_plan_changes_with_what_its_maker_cannot_know() {
    let mut schemes = 0;
    for (seed, domain, truth) in domains(300) {
        let plain = domain.decide([false; FLAGS], "");
        for known_to in ["", "bob, cy"] {
            let Decision { steps, scheme, nodes, .. } = domain.decide(truth, known_to);
            assert_eq!(
                (&steps, &scheme, nodes),
                (&plain.steps, &plain.scheme, plain.nodes),
                "seed {seed}"
            );
        }
        schemes += usize::from(!plain.scheme.is_empty());
    }
    assert!(schemes >= 30, "{schemes}");
}
