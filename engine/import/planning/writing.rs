//! Writes the domain's KB, the problem's KB and the scene.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::ReadResult;
use super::declarations::MAX_PARAMETERS;
use super::kinds::OBJECT;
use super::naming::{Names, Namespace, allowed_name, first_free};
use super::phrasing::{Phraser, listing};
use super::tree::*;
use crate::base::{Number, Problem};

struct Writer<'m> {
    model: &'m Model,
    names: Names,
    /// The things that the KB names. A variable must not hide one.
    things: FxHashSet<String>,
    /// The agent's kind and name, its goal, and the kind that holds a function's value.
    solver: [String; 2],
    goal: String,
    amount: String,
    /// By function: the relation that holds its values, if some action has it as a cost.
    cost_relations: BTreeMap<usize, String>,
    parts: Vec<Part>,
}

/// A run of the problem's tasks. One that has variables becomes an event, since a goal has room for few.
struct Part {
    steps: std::ops::Range<usize>,
    variables: Vec<usize>,
    event: Option<String>,
}

fn variables_in(terms: &[Term], arity: usize) -> impl Iterator<Item = usize> {
    terms.iter().filter_map(move |term| match *term {
        Term::Variable(variable) if variable < arity => Some(variable),
        _ => None,
    })
}

/// Cuts a network wherever no variable or constraint reaches across.
fn split_network(network: &Rule, names: &mut Names) -> ReadResult<Vec<Part>> {
    let (count, mut uses) = (network.steps.len(), vec![BTreeSet::new(); network.arity]);
    for (index, step) in network.steps.iter().enumerate() {
        variables_in(&step.terms, network.arity)
            .for_each(|variable| _ = uses[variable].insert(index));
    }
    let span = |variable: usize| {
        [uses[variable].first(), uses[variable].last()].map(|step| step.copied().unwrap_or(0))
    };
    let tied =
        network.needs.iter().map(|need| variables_in(&need.terms(), network.arity).collect());
    let mut reach: Vec<usize> = (0..count.max(1)).collect();
    for group in (0..network.arity).map(|variable| vec![variable]).chain(tied) {
        let ends: BTreeSet<usize> = group.into_iter().flat_map(span).collect();
        if let (Some(&first), Some(&last)) = (ends.first(), ends.last()) {
            reach[first] = reach[first].max(last);
        }
    }
    let (mut parts, mut first, mut last) = (Vec::new(), 0, 0);
    for (index, &furthest) in reach.iter().enumerate() {
        last = last.max(furthest);
        if last > index {
            continue;
        }
        let variables: Vec<usize> = (0..network.arity)
            .filter(|&variable| (first..=last).contains(&span(variable)[0]))
            .collect();
        if variables.len() > MAX_PARAMETERS {
            let hint = format!("a run of tasks that share variables may have {MAX_PARAMETERS}");
            return Err(Problem::new(network.span, "these tasks have too many variables", hint));
        }
        let is_plain = variables.is_empty() && count > 0 && (first > 0 || network.needs.is_empty());
        let event =
            (!is_plain).then(|| names.add(Namespace::Task, &format!("part_{}", parts.len() + 1)));
        parts.push(Part { steps: first..count.min(last + 1), variables, event });
        first = last + 1;
    }
    Ok(parts)
}

pub fn files(model: &Model) -> ReadResult<[(&'static str, String); 3]> {
    let mut names = Names::new(model);
    let mut cost_relations = BTreeMap::new();
    for effect in model.tasks.all.iter().flat_map(|(_, task)| &task.effects) {
        if let Change::FunctionCost(Atom { id: function, .. }) = effect.change {
            let name = format!("{}_is", names.functions[function]);
            cost_relations.entry(function).or_insert_with(|| names.add(Namespace::Value, &name));
        }
    }
    let named =
        names.objects.iter().zip(&model.is_named).filter(|(_, is_named)| is_named.contains(&true));
    let mut writer = Writer {
        model,
        things: named.map(|(name, _)| name.clone()).collect(),
        solver: [names.kind("solver"), names.add(Namespace::Value, "solver")],
        // `only within` names both goals and events.
        goal: {
            let name =
                first_free("solve", |candidate| !names.tasks.iter().any(|task| task == candidate));
            names.add(Namespace::Value, &name)
        },
        amount: names.kind("amount"),
        cost_relations,
        parts: model
            .network
            .as_ref()
            .map_or(Ok(Vec::new()), |network| split_network(network, &mut names))?,
        names,
    };
    Ok([
        ("domain.kb", writer.domain()),
        ("problem.kb", writer.problem()),
        ("scene.yaml", writer.scene()),
    ])
}

/// With a blank line between any two.
fn paragraphs(all: impl IntoIterator<Item = String>) -> String {
    all.into_iter().filter(|paragraph| !paragraph.is_empty()).collect::<Vec<_>>().join("\n")
}

impl Writer<'_> {
    fn phraser<'a>(
        &'a self,
        rule: &'a Rule,
        given: &[(Option<usize>, (String, usize))],
    ) -> Phraser<'a> {
        Phraser::new(self.model, &self.names, rule, given, &|name| self.things.contains(name))
    }

    fn head(&self, keyword: &str, name: &str, parameters: impl Iterator<Item = String>) -> String {
        let all: Vec<String> =
            [format!("me: {}", self.solver[0])].into_iter().chain(parameters).collect();
        format!("{keyword} {name}({}) {{\n", all.join(", "))
    }

    /// Declares the objects that one file names, and no earlier one.
    fn things(&self, file: usize) -> String {
        let mut by_kind: BTreeMap<usize, Vec<String>> = BTreeMap::new();
        for (object, named) in self.model.is_named.iter().enumerate() {
            if named.iter().position(|&is_named| is_named) == Some(file) {
                by_kind
                    .entry(self.model.objects[object])
                    .or_default()
                    .push(self.names.objects[object].clone());
            }
        }
        let line = |(kind, all): (usize, _)| {
            format!("{}: {}\n", listing("", "thing", all), self.names.kinds[kind])
        };
        by_kind.into_iter().map(line).collect()
    }

    fn signature(&self, parameters: &[Variable]) -> (Vec<String>, Vec<String>) {
        let rule = Rule { variables: parameters.to_vec(), ..Rule::default() };
        let phraser = Phraser::new(self.model, &self.names, &rule, &[], &|_| false);
        (0..parameters.len())
            .map(|index| (phraser.variables[index].0.clone(), phraser.declared(index)))
            .unzip()
    }

    fn domain(&self) -> String {
        let (model, names, amount) = (self.model, &self.names, &self.amount);
        let kind = |(id, name): (usize, &String)| match id {
            OBJECT => format!("kind {name}\n"),
            _ => format!("kind {name} is {}\n", names.kinds[model.types.parents[id]]),
        };
        let relation = |((_, parameters), name): (&(String, Vec<Variable>), _)| {
            let (_, declared) = self.signature(parameters);
            format!("relation {name}({})\n", declared.join(", "))
        };
        let cost_relation = |(&function, relation): (&usize, _)| {
            let (args, declared) = self.signature(&model.functions[function]);
            let variable =
                first_free("amount", |candidate| args.iter().all(|arg| arg != candidate));
            let list = |first: Vec<String>, last| {
                first.into_iter().chain([last]).collect::<Vec<_>>().join(", ")
            };
            format!(
                "relation {relation}({})\ndefine {}({}) =\n  total {variable}: {amount} where {relation}({}) of {variable}.value\n",
                list(declared.clone(), format!("{variable}: {amount}")),
                names.functions[function],
                declared.join(", "),
                list(args, variable.clone()),
            )
        };
        let amount_kind = format!(
            "# A relation is between things, so each cost is one.\nkind {amount} {{ value: 0.. }}\n"
        );
        let opening = [
            format!("# The domain {}.\n", allowed_name(&model.titles[0])),
            format!("# Whoever does it all.\nkind {} is Agent\n", self.solver[0]),
            names.kinds.iter().enumerate().map(kind).collect(),
            self.things(0),
            model.predicates.all.iter().zip(&names.predicates).map(relation).collect(),
            if self.cost_relations.is_empty() { String::new() } else { amount_kind },
        ];
        let (only_within, cost_relations) =
            (self.only_within_lines(), self.cost_relations.iter().map(cost_relation));
        // A problem with no tasks is free to take any action, and has no use for the methods.
        let is_wanted = |&task: &usize| model.network.is_some() || model.tasks[task].is_action;
        let tasks = (0..only_within.len())
            .filter(is_wanted)
            .map(|task| self.task(task, &only_within[task]));
        paragraphs(opening.into_iter().chain(cost_relations).chain(tasks))
    }

    /// By task: the line that keeps a planner from taking it except where it is listed.
    fn only_within_lines(&self) -> Vec<String> {
        let mut all = vec![BTreeSet::new(); self.names.tasks.len()];
        let Some(network) = &self.model.network else { return vec![String::new(); all.len()] };
        for (_, Rule { task, steps, .. }) in &self.model.methods.all {
            steps.iter().for_each(|step| {
                all[step.id].extend(task.iter().map(|task| &self.names.tasks[task.id]))
            });
        }
        for Part { steps, event, .. } in &self.parts {
            let parent = event.as_ref().unwrap_or(&self.goal);
            network.steps[steps.clone()].iter().for_each(|step| _ = all[step.id].insert(parent));
        }
        let line = |mut parents: BTreeSet<_>| {
            parents.extend(parents.is_empty().then_some(&self.goal));
            // This clause cannot be broken over lines, but it can be repeated.
            let names: Vec<&str> = parents.into_iter().map(String::as_str).collect();
            names.chunks(4).map(|chunk| format!("  only within {}\n", chunk.join(", "))).collect()
        };
        all.into_iter().map(line).collect()
    }

    fn task(&self, id: usize, only_within: &str) -> String {
        let rule = &self.model.tasks[id];
        let (phraser, keyword) =
            (self.phraser(rule, &[]), if rule.is_action { "action" } else { "event" });
        let head = self.head(
            keyword,
            &self.names.tasks[id],
            (0..rule.arity).map(|index| phraser.declared(index)),
        );
        let methods =
            self.model.methods.all.iter().map(|(_, method)| method).zip(&self.names.methods);
        let methods = methods.filter_map(|(method, name)| {
            let task = method.task.as_ref().filter(|task| task.id == id)?;
            Some(self.method(name, method, &task.terms, &phraser))
        });
        let body = match methods.collect::<String>() {
            _ if rule.is_action => phraser.effects() + "  takes 1 second\n",
            none if none.is_empty() => {
                "  # It has no method.\n  needs no\n  steps nothing\n".to_owned()
            }
            methods => methods,
        };
        format!(
            "{head}{only_within}{}{body}}}\n",
            phraser.needs("  needs", 0..rule.arity, &rule.needs)
        )
    }

    /// The first variable to stand for a parameter of the event takes that parameter's name.
    fn method(&self, name: &str, rule: &Rule, head: &[Term], event: &Phraser) -> String {
        let stand_in = |position: usize| match head[position] {
            Term::Variable(variable) if !head[..position].contains(&head[position]) => {
                Some(variable)
            }
            _ => None,
        };
        let given: Vec<_> = (0..head.len())
            .map(|position| (stand_in(position), event.variables[position].clone()))
            .collect();
        let phraser = self.phraser(rule, &given);
        let locals = (0..rule.arity).filter(|&variable| !head.contains(&Term::Variable(variable)));
        let locals: Vec<String> = locals.map(|index| phraser.declared(index)).collect();
        let mut text = match locals[..] {
            [] => format!("  method {name} {{\n"),
            _ => format!("  method {name}({}) {{\n", locals.join(", ")),
        };
        for ((_, (parameter, _)), &term) in
            given.iter().zip(head).filter(|((variable, _), _)| variable.is_none())
        {
            text += &format!("    needs {parameter} is {}\n", phraser.term(term));
        }
        let needs = phraser.needs("    needs", 0..rule.arity, &rule.needs);
        format!("{text}{needs}{}  }}\n", phraser.steps("    ", &rule.steps))
    }

    fn problem(&self) -> String {
        let (model, mut goal) = (self.model, self.head("goal", &self.goal, std::iter::empty()));
        let mut events = Vec::new();
        if let Some(network) = &model.network {
            let phraser = self.phraser(network, &[]);
            for (index, Part { steps, variables, event }) in self.parts.iter().enumerate() {
                let Some(event) = event else {
                    goal +=
                        &format!("  wants done {}\n", phraser.step(&network.steps[steps.start]));
                    continue;
                };
                goal += &format!("  wants done {event}(me)\n");
                let is_here = |need: &&Formula| {
                    let first = variables_in(&need.terms(), network.arity).next();
                    first.map_or(index == 0, |variable| variables.contains(&variable))
                };
                let declared: Vec<String> =
                    variables.iter().map(|&index| phraser.declared(index)).collect();
                events.push(format!(
                    "{}  only within {}\n  method with({}) {{\n{}{}  }}\n}}\n",
                    self.head("event", event, std::iter::empty()),
                    self.goal,
                    declared.join(", "),
                    phraser.needs(
                        "    needs",
                        variables.iter().copied(),
                        network.needs.iter().filter(is_here)
                    ),
                    phraser.steps("    ", &network.steps[steps.clone()]),
                ));
            }
        }
        goal += &self.phraser(&model.goal, &[]).needs("  wants", [], &model.goal.needs);
        goal.extend(
            (model.network.is_none() && model.goal.needs.is_empty()).then_some("  wants yes\n"),
        );
        let title =
            format!("# The problem {}.\n\nuse \"domain.kb\"\n", allowed_name(&model.titles[1]));
        paragraphs([title, self.things(1), goal + "}\n"].into_iter().chain(events))
    }

    fn scene(&mut self) -> String {
        let quoted = |text: &str| serde_json::Value::from(text).to_string();
        let values =
            self.model.values.iter().filter(|(atom, _)| self.cost_relations.contains_key(&atom.id));
        let amounts: BTreeSet<Number> = values.clone().map(|&(_, amount)| amount).collect();
        let name = |amount: Number| {
            (amount, self.names.add(Namespace::Value, &format!("amount_{amount}")))
        };
        let amounts: BTreeMap<Number, String> = amounts.into_iter().map(name).collect();

        let (model, names, [kind, solver]) = (self.model, &self.names, &self.solver);
        let mut text =
            format!("title: {}\nuse: [problem.kb]\n\nthings:\n", quoted(&model.titles[1]));
        text += &format!("  {solver}: {{is: {kind}, memory: 10000}}\n");
        for (name, (_, ty)) in names.objects.iter().zip(&model.objects.all) {
            text += &format!("  {name}: {}\n", names.kinds[*ty]);
        }
        for (value, name) in &amounts {
            text += &format!("  {name}: {{is: {}, value: {value}}}\n", self.amount);
        }
        let phraser = self.phraser(&model.goal, &[]);
        let values = values.map(|(Atom { id: function, terms }, value)| {
            let args: Vec<&str> =
                terms.iter().map(|&term| phraser.term(term)).chain([&*amounts[value]]).collect();
            format!("{}({})", self.cost_relations[function], args.join(", "))
        });
        let facts = model.facts.iter().map(|fact| phraser.atom(fact)).chain(values);
        let facts: String = facts.map(|fact| format!("  - {fact}\n")).collect();
        text.extend((!facts.is_empty()).then(|| format!("\nfacts:\n{facts}")));
        text += &format!("\ntimeline:\n  start: {}({solver})\n", self.goal);

        let added: Vec<&str> = self.parts.iter().filter_map(|part| part.event.as_deref()).collect();
        let changed = names
            .changed()
            .into_iter()
            .map(|(name, original)| format!("    {name}: {}\n", quoted(original)));
        let changed: String = changed.collect();
        if !added.is_empty() || !changed.is_empty() {
            text += "\n# For `plan --format ipc`.\nimported:\n";
        }
        text.extend((!added.is_empty()).then(|| format!("  added: [{}]\n", added.join(", "))));
        text.extend((!changed.is_empty()).then(|| format!("  names:\n{changed}")));
        text
    }
}
