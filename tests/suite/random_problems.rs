//! Random PDDL and HDDL problems, judged by an interpreter and a search that share nothing with
//! the engine. Set `FOLKWAYS_PROBLEMS` for more.

use std::collections::{BTreeSet, HashSet, VecDeque};

use crate::problems::solve;
use crate::support::*;

const OBJECTS: usize = 3;
/// Each type, and its objects. `o1` has both of the declared types.
const TYPES: [(&str, &[usize]); 4] = [
    ("object", &[0, 1, 2]),
    ("left", &[0, 1]),
    ("right", &[1, 2]),
    ("(either left right)", &[0, 1, 2]),
];
/// Of each predicate, and of each task. The first three tasks are actions.
const ARITIES: [usize; 4] = [0, 1, 1, 2];
const TASKS: [usize; 5] = [1, 2, 1, 1, 0];

type Dice<'d> = &'d mut dyn FnMut(usize) -> usize;
/// An object, or from `OBJECTS` up a variable.
type Term = usize;
type Atom = (usize, Vec<Term>);
type State = BTreeSet<Atom>;

enum Formula {
    Atom(Atom),
    Same(Term, Term),
    Not(Box<Formula>),
    Both(bool, Box<[Formula; 2]>),
    /// For all or for some, of a type. Its variable is the next.
    Over(bool, usize, Box<Formula>),
}

/// An action or a method. Each effect is over a further variable, and has a condition.
struct Rule {
    task: usize,
    types: Vec<usize>,
    needs: Formula,
    effects: Vec<(Option<Formula>, bool, Atom)>,
    steps: Vec<Atom>,
}

fn atom(dice: Dice, arities: &[usize], variables: usize) -> Atom {
    let which = dice(arities.len());
    let mut term =
        || if variables > 0 && dice(5) > 0 { OBJECTS + dice(variables) } else { dice(OBJECTS) };
    (which, (0..arities[which]).map(|_| term()).collect())
}

fn formula(dice: Dice, variables: usize, depth: usize) -> Formula {
    match dice(if depth == 0 { 5 } else { 11 }) {
        0..=3 => Formula::Atom(atom(dice, &ARITIES, variables)),
        4 => Formula::Same(dice(OBJECTS + variables), dice(OBJECTS + variables)),
        5 | 6 => Formula::Not(Box::new(formula(dice, variables, depth - 1))),
        7..=9 => Formula::Both(
            dice(2) == 0,
            Box::new([0, 1].map(|_| formula(dice, variables, depth - 1))),
        ),
        _ => {
            Formula::Over(dice(2) == 0, dice(4), Box::new(formula(dice, variables + 1, depth - 1)))
        }
    }
}

fn rule(dice: Dice, task: usize) -> Rule {
    let (is_action, arity) = (task < 3, TASKS[task]);
    let count = arity + if is_action { 0 } else { dice(3) };
    let effect = |dice: Dice| match dice(4) {
        0 => (Some(formula(dice, count + 1, 1)), dice(2) == 0, atom(dice, &ARITIES, count + 1)),
        _ => (None, dice(3) > 0, atom(dice, &ARITIES, count)),
    };
    Rule {
        task,
        types: (0..count).map(|slot| if is_action && slot < arity { 0 } else { dice(4) }).collect(),
        needs: Formula::Both(false, Box::new([formula(dice, count, 2), formula(dice, count, 1)])),
        effects: (0..if is_action { 1 + dice(3) } else { 0 }).map(|_| effect(dice)).collect(),
        steps: (0..if is_action { 0 } else { dice(3) })
            .map(|_| atom(dice, &TASKS, count))
            .collect(),
    }
}

fn write_atom(letter: &str, (which, terms): &Atom) -> String {
    let term = |&term: &Term| {
        if term < OBJECTS { format!(" o{term}") } else { format!(" ?v{}", term - OBJECTS) }
    };
    format!(
        "({letter}{}{})",
        if letter == "=" { String::new() } else { which.to_string() },
        terms.iter().map(term).collect::<String>()
    )
}

fn write(formula: &Formula, variables: usize) -> String {
    match formula {
        Formula::Atom(atom) => write_atom("p", atom),
        Formula::Same(a, b) => write_atom("=", &(0, vec![*a, *b])),
        Formula::Not(inner) => format!("(not {})", write(inner, variables)),
        Formula::Both(all, parts) => {
            format!(
                "({} {} {})",
                if *all { "and" } else { "or" },
                write(&parts[0], variables),
                write(&parts[1], variables)
            )
        }
        Formula::Over(all, ty, inner) => {
            let (word, ty) = (if *all { "forall" } else { "exists" }, TYPES[*ty].0);
            format!("({word} (?v{variables} - {ty}) {})", write(inner, variables + 1))
        }
    }
}

fn write_rule((index, rule): (usize, &Rule)) -> String {
    let (count, task) = (rule.types.len(), rule.task);
    let parameters: String =
        (0..count).map(|slot| format!(" ?v{slot} - {}", TYPES[rule.types[slot]].0)).collect();
    let head = format!(":parameters ({parameters}) :precondition {}", write(&rule.needs, count));
    let effect = |(when, holds, atom): &(Option<Formula>, bool, Atom)| {
        let plain =
            if *holds { write_atom("p", atom) } else { format!("(not {})", write_atom("p", atom)) };
        when.as_ref().map_or(plain.clone(), |condition| {
            format!("(forall (?v{count}) (when {} {plain}))", write(condition, count + 1))
        })
    };
    if task < 3 {
        return format!(
            "(:action t{task} {head} :effect (and {}))\n",
            rule.effects.iter().map(effect).collect::<String>()
        );
    }
    let task_call = write_atom("t", &(task, (OBJECTS..OBJECTS + TASKS[task]).collect()));
    let steps: String = rule.steps.iter().map(|step| write_atom("t", step)).collect();
    format!("(:method m{index} {head} :task {task_call} :ordered-subtasks (and {steps}))\n")
}

fn ground((which, terms): &Atom, values: &[usize]) -> Atom {
    (
        *which,
        terms
            .iter()
            .map(|&term| term.checked_sub(OBJECTS).map_or(term, |slot| values[slot]))
            .collect(),
    )
}

fn is_true(formula: &Formula, values: &[usize], state: &State) -> bool {
    match formula {
        Formula::Atom(atom) => state.contains(&ground(atom, values)),
        Formula::Same(a, b) => matches!(ground(&(0, vec![*a, *b]), values).1[..], [a, b] if a == b),
        Formula::Not(inner) => !is_true(inner, values, state),
        Formula::Both(all, parts) => {
            parts.iter().any(|part| is_true(part, values, state) != *all) != *all
        }
        Formula::Over(all, ty, inner) => {
            TYPES[*ty]
                .1
                .iter()
                .any(|&next| is_true(inner, &[values, &[next]].concat(), state) != *all)
                != *all
        }
    }
}

/// Each way to use a rule with some of its values given: the state after it, and its steps.
fn applications(rule: &Rule, given: &[usize], state: &State) -> Vec<(State, Vec<Atom>)> {
    let mut all = vec![Vec::new()];
    for (slot, &ty) in rule.types.iter().enumerate() {
        let fitting = || {
            TYPES[ty].1.iter().filter(|&object| given.get(slot).is_none_or(|given| given == object))
        };
        all = all
            .iter()
            .flat_map(|prefix| fitting().map(move |&next| [prefix, &[next][..]].concat()))
            .collect();
    }
    let result = |values: Vec<usize>| {
        let mut changes = Vec::new();
        for ((when, holds, atom), next) in
            rule.effects.iter().flat_map(|effect| (0..OBJECTS).map(move |next| (effect, next)))
        {
            let values = [&values, &[next][..]].concat();
            changes.extend(
                when.iter()
                    .all(|condition| is_true(condition, &values, state))
                    .then(|| (*holds, ground(atom, &values))),
            );
        }
        changes.sort();
        let mut after = state.clone();
        changes.into_iter().for_each(|(holds, fact)| {
            _ = if holds { after.insert(fact) } else { after.remove(&fact) }
        });
        (after, rule.steps.iter().map(|step| ground(step, &values)).collect())
    };
    all.into_iter().filter(|values| is_true(&rule.needs, values, state)).map(result).collect()
}

struct Case {
    rules: Vec<Rule>,
    start: State,
    goal: Formula,
    /// `None` leaves the actions free.
    tasks: Option<Vec<Atom>>,
}

impl Case {
    fn new(dice: Dice) -> Self {
        let is_hierarchical = dice(2) == 0;
        let tasks =
            [0, 1, 2, 3, 3, 3, 4, 4, 4].into_iter().take(if is_hierarchical { 9 } else { 3 });
        Case {
            rules: tasks.map(|task| rule(dice, task)).collect(),
            start: (0..6).map(|_| atom(dice, &ARITIES, 0)).collect(),
            goal: Formula::Both(
                !is_hierarchical || dice(2) == 0,
                Box::new([formula(dice, 0, 1), formula(dice, 0, 0)]),
            ),
            tasks: is_hierarchical.then(|| vec![(3, vec![dice(OBJECTS)]), (4, vec![])]),
        }
    }

    /// With `is_hard`, it has a further part that is beyond the backward search: two jobs that must
    /// be woven together, or an event that must begin with itself twice over.
    fn files(&self, is_hard: bool) -> [String; 2] {
        let domain = format!(
            "(define (domain d) (:types left right) (:constants o0 o1 - left o1 o2 - right)
             (:predicates (p0) (p1 ?a) (p2 ?a) (p3 ?a ?b) (x1) (x2) (y1) (y2))
             (:action za :precondition (not (y2)) :effect (x1)) (:action zb :precondition (x1) :effect (x2))
             (:action zc :precondition (not (x2)) :effect (y1)) (:action zd :precondition (y1) :effect (y2))
             (:action ze :effect (and (x1) (when (x1) (and (x2) (y2)))) :precondition {})
             (:task t3 :parameters (?a)) (:task t4) (:task z)
             (:method z0 :task (z) :subtasks ()) (:method z1 :task (z) :ordered-subtasks (and (z) (ze)))\n{})",
            if self.tasks.is_some() { "(and)" } else { "(or)" },
            self.rules.iter().enumerate().map(write_rule).collect::<String>()
        );
        let [wants, first] = if is_hard { ["(x2) (y2)", "(z)"] } else { ["", ""] };
        let list = |all: &[Atom]| all.iter().map(|task| write_atom("t", task)).collect::<String>();
        let tasks = self
            .tasks
            .as_ref()
            .map(|tasks| format!("(:htn :ordered-subtasks (and {first} {}))", list(tasks)));
        let start: String = self.start.iter().map(|fact| write_atom("p", fact)).collect();
        let (goal, tasks) = (write(&self.goal, 0), tasks.unwrap_or_default());
        [
            domain,
            format!("(define (problem p) (:init {start}) (:goal (and {goal} {wants})) {tasks})"),
        ]
    }

    /// It may miss a plan that has more than six tasks waiting at once.
    fn has_plan(&self) -> bool {
        let first = (self.start.clone(), self.tasks.clone().unwrap_or_default());
        let (mut seen, mut pending) = (HashSet::new(), VecDeque::from([first]));
        while let Some((state, tasks)) = pending.pop_front().filter(|_| seen.len() < 20_000) {
            if tasks.is_empty() && is_true(&self.goal, &[], &state) {
                return true;
            }
            let is_due = |rule: &&Rule| {
                tasks.first().map_or(self.tasks.is_none(), |next| next.0 == rule.task)
            };
            for rule in self.rules.iter().filter(is_due) {
                for (after, mut steps) in
                    applications(rule, tasks.first().map_or(&[], |(_, args)| args), &state)
                {
                    steps.extend(tasks.iter().skip(1).cloned());
                    pending.extend(Some((after, steps)).filter(|node @ (_, tasks)| {
                        tasks.len() <= 6 && seen.insert((*node).clone())
                    }));
                }
            }
        }
        false
    }

    fn accepts(&self, plan: &str) -> bool {
        let number = |word: &str| word[1..].parse::<usize>().unwrap();
        let call = |words: &[&str]| {
            (number(words[0]), words[1..].iter().map(|word| number(word)).collect::<Vec<_>>())
        };
        let lines: Vec<Vec<&str>> =
            plan.lines().map(|line| line.trim_matches(['(', ')']).split(' ').collect()).collect();
        let line = |id: &str| &lines.iter().find(|words| words[0] == id).unwrap()[1..];
        let head = |words: &[&str]| call(words.split(|word| *word == "->").next().unwrap());
        let mut pending: Vec<&[&str]> = match self.tasks {
            Some(_) => line("root").iter().map(|id| line(id)).collect(),
            None => lines.iter().map(|words| &words[..]).collect(),
        };
        pending.retain(|words| !words[0].starts_with('z'));
        if self.tasks.as_ref().is_some_and(|tasks| {
            *tasks != pending.iter().map(|words| head(words)).collect::<Vec<_>>()
        }) {
            return false;
        }
        let mut state = self.start.clone();
        pending.reverse();
        while let Some(words) = pending.pop() {
            let ((task, args), rest) = (head(words), words.split(|word| *word == "->").nth(1));
            let rule = &self.rules[rest.map_or(task, |method| number(method[0]))];
            let children: Vec<_> =
                rest.iter().flat_map(|ids| &ids[1..]).map(|id| line(id)).collect();
            let steps: Vec<Atom> = children.iter().map(|words| head(words)).collect();
            match applications(rule, &args, &state)
                .into_iter()
                .find(|(_, rule_steps)| *rule_steps == steps && rule.task == task)
            {
                Some((after, _)) => state = after,
                None => return false,
            }
            pending.extend(children.into_iter().rev());
        }
        is_true(&self.goal, &[], &state)
    }
}

#[test]
fn every_plan_is_valid_and_no_plan_is_missed() {
    let count = std::env::var("FOLKWAYS_PROBLEMS").map_or(240, |count| count.parse().unwrap());
    let mut solved = 0;
    for seed in 0..count {
        let case = Case::new(&mut dice(seed));
        let [domain, problem] = case.files(seed % 3 > 0);
        let outcome = solve(&domain, &problem);
        let is_right = match &outcome {
            Ok(plan) => case.accepts(plan),
            Err(why) => why.contains("there is none") && !case.has_plan(),
        };
        assert!(
            is_right,
            "seed {seed}\n{domain}\n{problem}\n{}",
            outcome.unwrap_or_else(|error| error)
        );
        solved += u64::from(outcome.is_ok());
    }
    assert!((count / 5..count * 4 / 5).contains(&solved), "{solved} of {count} have plans");
}
