//! Judges the planner on random small domains, by an interpreter that shares no code with it.

use std::collections::{HashSet, VecDeque};

use folkways::Verdict;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::support::decide;

const OBJECTS: usize = 3;
const ARITIES: [usize; 6] = [0, 0, 0, 1, 1, 2];
const MOST: i32 = 3;
const SHORT: usize = 6;

/// Its numbers are variables: the parameters, and after them a quantifier's own.
#[derive(Clone)]
enum Condition {
    Related(usize, Vec<usize>),
    AtLeast(usize, i32),
    Links(usize, usize),
    Not(Box<Condition>),
    Either(Box<Condition>, Box<Condition>),
    Exists(Box<Condition>),
}

enum Change {
    Relate(usize, Vec<usize>, bool),
    Shift(usize, i32),
    Link(usize, usize),
}

struct Action {
    parameters: usize,
    needs: Vec<Condition>,
    effects: Vec<(Change, Option<Condition>)>,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct State {
    tuples: [u16; ARITIES.len()],
    levels: [i32; OBJECTS],
    links: [usize; OBJECTS],
}

struct Domain {
    actions: Vec<Action>,
    start: State,
    wants: Vec<Condition>,
}

fn bit(variables: &[usize], values: &[usize]) -> u16 {
    1 << variables.iter().fold(0, |index, &variable| index * OBJECTS + values[variable])
}

fn tuples(length: usize) -> Vec<Vec<usize>> {
    let longer = |all: Vec<Vec<usize>>, _| {
        all.iter()
            .flat_map(|tuple| (0..OBJECTS).map(|next| [&tuple[..], &[next]].concat()))
            .collect()
    };
    (0..length).fold(vec![Vec::new()], longer)
}

fn call(relation: usize, letter: char, args: &[usize]) -> String {
    format!(
        "r{relation}({})",
        args.iter().map(|arg| format!("{letter}{arg}")).collect::<Vec<_>>().join(", ")
    )
}

impl Condition {
    fn holds(&self, state: &State, values: &[usize]) -> bool {
        match self {
            Self::Related(relation, args) => state.tuples[*relation] & bit(args, values) != 0,
            Self::AtLeast(thing, level) => state.levels[values[*thing]] >= *level,
            Self::Links(a, b) => state.links[values[*a]] == values[*b],
            Self::Not(inner) => !inner.holds(state, values),
            Self::Either(a, b) => a.holds(state, values) || b.holds(state, values),
            Self::Exists(inner) => {
                (0..OBJECTS).any(|object| inner.holds(state, &[values, &[object]].concat()))
            }
        }
    }

    fn text(&self, scope: usize) -> String {
        match self {
            Self::Related(relation, args) => call(*relation, 'v', args),
            Self::AtLeast(thing, level) => format!("v{thing}.level >= {level}"),
            Self::Links(a, b) => format!("v{a}.link is v{b}"),
            Self::Not(inner) => format!("not ({})", inner.text(scope)),
            Self::Either(a, b) => format!("one of {{ {}, {} }}", a.text(scope), b.text(scope)),
            Self::Exists(inner) => {
                format!("(some v{scope}: Object where {})", inner.text(scope + 1))
            }
        }
    }
}

impl Action {
    fn take(&self, state: &State, values: &[usize]) -> Option<State> {
        if !self.needs.iter().all(|need| need.holds(state, values)) {
            return None;
        }
        let (mut next, mut added) = (state.clone(), [0; ARITIES.len()]);
        for (change, _) in self
            .effects
            .iter()
            .filter(|(_, test)| test.as_ref().is_none_or(|test| test.holds(state, values)))
        {
            match change {
                Change::Relate(relation, args, true) => added[*relation] |= bit(args, values),
                Change::Relate(relation, args, false) => {
                    next.tuples[*relation] &= !bit(args, values)
                }
                Change::Shift(thing, by) => next.levels[values[*thing]] += by,
                Change::Link(a, b) => next.links[values[*a]] = values[*b],
            }
        }
        next.tuples.iter_mut().zip(added).for_each(|(tuples, added)| *tuples |= added);
        next.levels = next.levels.map(|level| level.clamp(0, MOST));
        Some(next)
    }
}

struct Maker {
    dice: Xoshiro256PlusPlus,
    /// Only relations, and only wanted true: where steps spoil each other most often.
    is_plain: bool,
}

impl Maker {
    fn below(&mut self, bound: usize) -> usize {
        self.dice.next_u32() as usize % bound
    }

    fn atom(&mut self, scope: usize) -> (usize, Vec<usize>) {
        let relation = self.below(if scope == 0 { 3 } else { ARITIES.len() });
        (relation, (0..ARITIES[relation]).map(|_| self.below(scope)).collect())
    }

    fn condition(&mut self, scope: usize, depth: usize) -> Condition {
        match if self.is_plain { 13 } else { self.below(14) } {
            0..=2 if depth > 0 => Condition::Not(Box::new(self.condition(scope, depth - 1))),
            3 if depth > 0 => Condition::Either(
                Box::new(self.condition(scope, depth - 1)),
                Box::new(self.condition(scope, depth - 1)),
            ),
            4 if depth > 0 => Condition::Exists(Box::new(self.condition(scope + 1, depth - 1))),
            5 | 6 if scope > 0 => {
                Condition::AtLeast(self.below(scope), 1 + self.below(MOST as usize) as i32)
            }
            7 if scope > 0 => Condition::Links(self.below(scope), self.below(scope)),
            _ => {
                let (relation, args) = self.atom(scope);
                Condition::Related(relation, args)
            }
        }
    }

    fn action(&mut self) -> Action {
        let parameters = self.below(3);
        let effect = |maker: &mut Maker| {
            let change = match maker.below(8) {
                0 | 1 if parameters > 0 => {
                    Change::Shift(maker.below(parameters), [-2, -1, 1, 1, 2][maker.below(5)])
                }
                2 if parameters > 0 => {
                    Change::Link(maker.below(parameters), maker.below(parameters))
                }
                _ => {
                    let (relation, args) = maker.atom(parameters);
                    Change::Relate(relation, args, maker.below(5) < 3)
                }
            };
            (change, (maker.below(8) == 0).then(|| maker.condition(parameters, 1)))
        };
        let effects = (0..1 + self.below(3)).map(|_| effect(self)).collect();
        Action {
            parameters,
            effects,
            needs: (0..1 + self.below(2)).map(|_| self.condition(parameters, 2)).collect(),
        }
    }

    fn domain(&mut self) -> Domain {
        let start = State {
            tuples: ARITIES.map(|arity| {
                (self.below(512) & self.below(512)) as u16 % (1 << OBJECTS.pow(arity as u32))
            }),
            levels: [(); OBJECTS].map(|()| self.below(3) as i32),
            links: [(); OBJECTS].map(|()| self.below(OBJECTS)),
        };
        let actions = (0..6 + self.below(6)).map(|_| self.action()).collect();
        Domain {
            start,
            actions,
            wants: (0..2 + self.below(3)).map(|_| self.condition(OBJECTS, 2)).collect(),
        }
    }
}

impl Domain {
    fn is_solved(&self, state: &State) -> bool {
        self.wants.iter().all(|want| want.holds(state, &[0, 1, 2]))
    }

    /// The length of the shortest plan among the first few thousand states.
    fn breadth_first(&self) -> Option<usize> {
        let choices: Vec<_> = self
            .actions
            .iter()
            .flat_map(|a| tuples(a.parameters).into_iter().map(move |values| (a, values)))
            .collect();
        let (mut seen, mut queue) =
            (HashSet::from([self.start.clone()]), VecDeque::from([(self.start.clone(), 0)]));
        while let Some((state, length)) = queue.pop_front() {
            if self.is_solved(&state) {
                return Some(length);
            }
            for next in choices.iter().filter_map(|(action, values)| action.take(&state, values)) {
                if seen.len() < 3000 && seen.insert(next.clone()) {
                    queue.push_back((next, length + 1));
                }
            }
        }
        None
    }

    fn kb(&self) -> String {
        let parameters = |count: usize| {
            (0..count).map(|index| format!(", v{index}: Object")).collect::<String>()
        };
        let mut kb = format!("kind Object {{\n level: 0..{MOST}\n link: Object\n}}\n");
        for (relation, &arity) in ARITIES.iter().enumerate() {
            kb +=
                &format!("relation r{relation}({})\n", parameters(arity).trim_start_matches(", "));
        }
        for (index, action) in self.actions.iter().enumerate() {
            kb += &format!("action a{index}(me: Agent{}) {{\n", parameters(action.parameters));
            action
                .needs
                .iter()
                .for_each(|need| kb += &format!(" needs {}\n", need.text(action.parameters)));
            for (change, test) in &action.effects {
                let change = match change {
                    Change::Relate(relation, args, holds) => format!(
                        "{}{}",
                        if *holds { "" } else { "not " },
                        call(*relation, 'v', args)
                    ),
                    Change::Shift(thing, by) => format!(
                        "v{thing}.level {} by {}",
                        if *by > 0 { "rises" } else { "falls" },
                        by.abs()
                    ),
                    Change::Link(a, b) => format!("v{a}.link becomes v{b}"),
                };
                let test =
                    test.as_ref().map(|test| format!(" if {}", test.text(action.parameters)));
                kb += &format!(" causes {change}{}\n", test.unwrap_or_default());
            }
            kb += " takes 1 minute\n}\n";
        }
        let wants: String =
            self.wants.iter().map(|want| format!(" wants {}\n", want.text(OBJECTS))).collect();
        format!("{kb}goal aim(me: Agent{}) {{\n{wants}}}\n", parameters(OBJECTS))
    }

    fn scene(&self) -> String {
        let mut scene =
            "timeline:\n  start: aim(me, o0, o1, o2)\nthings:\n  me: Agent\n".to_owned();
        for index in 0..OBJECTS {
            scene += &format!(
                "  o{index}: {{is: Object, level: {}, link: o{}}}\n",
                self.start.levels[index], self.start.links[index]
            );
        }
        scene += "facts:\n";
        for (relation, &arity) in ARITIES.iter().enumerate() {
            for args in tuples(arity)
                .into_iter()
                .filter(|args| self.start.tuples[relation] & bit(args, &[0, 1, 2]) != 0)
            {
                scene += &format!("  - {}\n", call(relation, 'o', &args));
            }
        }
        scene
    }
}

#[test]
fn plans_are_valid_and_short_plans_are_never_missed() {
    let (mut long, mut refuted) = (0, 0);
    for seed in 0..std::env::var("FOLKWAYS_DOMAINS").map_or(1500, |count| count.parse().unwrap()) {
        let domain =
            Maker { dice: Xoshiro256PlusPlus::seed_from_u64(seed), is_plain: seed % 2 == 0 }
                .domain();
        let (decision, shortest) = (decide(&domain.kb(), &domain.scene()), domain.breadth_first());
        let context = || {
            format!(
                "seed {seed}, shortest {shortest:?}\n{}\n{}\n{decision}",
                domain.kb(),
                domain.scene()
            )
        };
        match decision.verdict {
            Verdict::Found => {
                let end = decision.steps.iter().try_fold(domain.start.clone(), |state, step| {
                    let values: Vec<usize> =
                        step.args[1..].iter().map(|arg| arg[1..].parse().unwrap()).collect();
                    domain.actions[step.name[1..].parse::<usize>().unwrap()].take(&state, &values)
                });
                assert!(
                    end.is_some_and(|end| domain.is_solved(&end)),
                    "invalid plan: {}",
                    context()
                );
                long += usize::from(shortest.is_some_and(|length| length >= 3));
            }
            Verdict::Impossible => {
                assert!(shortest.is_none(), "wrongly impossible: {}", context());
                refuted += 1;
            }
            _ => assert!(
                shortest.is_none_or(|length| length > SHORT),
                "missed a plan: {}",
                context()
            ),
        }
    }
    println!("{long} needed three steps or more; {refuted} were impossible");
    assert!(
        long >= 30 && refuted >= 30,
        "the domains are too tame: {long} long, {refuted} impossible"
    );
}
