//! Reads methods, and puts their subtasks in order.

use super::ReadResult;
use super::declarations::Fields;
use super::formulas::Scope;
use super::lists::Node;
use super::tree::*;

/// A problem's tasks have all of these but the first two.
pub const METHOD: [&str; 10] = [
    ":task",
    ":precondition",
    ":parameters",
    ":constraints",
    ":ordering",
    ":order",
    ":subtasks",
    ":tasks",
    ":ordered-subtasks",
    ":ordered-tasks",
];
/// A step's place in its list is kept in 16 bits.
const MAX_STEPS: usize = 60_000;

/// Each subtask's label, if it has one, and the subtask.
type Labelled<'n> = (Option<&'n Node>, &'n Node);

fn labelled(node: &Node) -> Labelled<'_> {
    match &node.items[..] {
        [label, task] if task.is_list() => (Some(label), task),
        _ => (None, node),
    }
}

impl Scope<'_> {
    fn call(&mut self, node: &Node) -> ReadResult<Atom> {
        let id = self.model.tasks.find(node.list("(task ?x)")?.first().unwrap_or(node))?;
        let parameters = self.model.tasks[id].variables[..self.model.tasks[id].arity].to_vec();
        Ok(Atom { id, terms: self.arguments(node, &parameters)? })
    }

    pub fn method(&mut self, name: &Node, fields: &Fields) -> ReadResult<()> {
        let lack = || name.error("this method is for no task", "add `:task (name ...)`");
        let node = fields.get(":task").ok_or_else(lack)?;
        let task = self.call(node)?;
        if self.model.tasks[task.id].is_action {
            let hint = "a method is for something that `(:task ...)` declares";
            return Err(node.error(format!("`{}` is an action", node.head()), hint));
        }
        for (term, parameter) in task.terms.iter().zip(&self.model.tasks[task.id].variables) {
            if let &Term::Variable(variable) = term
                && self.model.types.includes(&self.rule.variables[variable].types, &parameter.types)
            {
                self.rule.variables[variable].types.clone_from(&parameter.types);
            }
        }
        self.rule.task = Some(task);
        self.add_needs(fields.parts(":precondition"))?;
        self.network(fields)
    }

    pub fn network(&mut self, fields: &Fields) -> ReadResult<()> {
        self.add_needs(fields.parts(":constraints"))?;
        let mut lists = METHOD[6..].iter().filter_map(|&key| Some((key, fields.get(key)?)));
        let Some((key, list)) = lists.next() else { return Ok(()) };
        if let Some((_, extra)) = lists.next() {
            return Err(extra.error("there are two lists of subtasks", "join the two"));
        }
        let tasks: Vec<Labelled> = list.conjuncts().into_iter().map(labelled).collect();
        if tasks.len() > MAX_STEPS {
            return Err(
                list.error("there are too many subtasks", format!("the limit is {MAX_STEPS}"))
            );
        }
        let mut edges =
            orderings(&tasks, [fields.parts(":ordering"), fields.parts(":order")].concat())?;
        edges.extend(
            (1..tasks.len())
                .map(|later| [later - 1, later])
                .filter(|_| key.starts_with(":ordered")),
        );
        for position in total_order(&tasks, &edges)? {
            let call = self.call(tasks[position].1)?;
            self.rule.steps.push(call);
        }
        Ok(())
    }
}

/// Pairs of positions, the earlier first.
fn orderings(tasks: &[Labelled], pairs: Vec<&Node>) -> ReadResult<Vec<[usize; 2]>> {
    let mut labels = Named::new("subtask");
    for (position, &(label, _)) in tasks.iter().enumerate().filter(|_| !pairs.is_empty()) {
        if let Some(label) = label {
            labels.declare(label, position)?;
        }
    }
    let edge = |pair: &Node| match &pair.items[..] {
        [sign, a, b] | [a, sign, b] if sign.word == "<" => {
            Ok([labels[labels.find(a)?], labels[labels.find(b)?]])
        }
        _ => Err(pair.error("this is not an ordering", "write `(< first second)`")),
    };
    pairs.into_iter().map(edge).collect()
}

fn total_order(tasks: &[Labelled], edges: &[[usize; 2]]) -> ReadResult<Vec<usize>> {
    let (mut waits, mut later) = (vec![0; tasks.len()], vec![Vec::new(); tasks.len()]);
    for &[first, second] in edges {
        waits[second] += 1;
        later[first].push(second);
    }
    let (mut order, mut ready): (_, Vec<usize>) =
        (Vec::new(), (0..tasks.len()).filter(|&task| waits[task] == 0).collect());
    while let Some(next) = ready.pop() {
        if let Some(&rival) = ready.first() {
            let [a, b] = [rival, next]
                .map(|task| tasks[task].0.map_or(tasks[task].1.head(), |label| &label.word));
            let hint =
                format!("nothing says which of `{a}` and `{b}` is first; add that to `:ordering`");
            return Err(tasks[next].1.refusal("a partial order", &hint));
        }
        order.push(next);
        for &follower in &later[next] {
            waits[follower] -= 1;
            ready.extend((waits[follower] == 0).then_some(follower));
        }
    }
    match waits.iter().position(|&count| count > 0) {
        Some(stuck) => Err(tasks[stuck]
            .1
            .error("this can never have its turn", "the ordering goes round in a circle")),
        None => Ok(order),
    }
}
