//! Reads the sections of both files, each after those that it may refer to.

use super::ReadResult;
use super::formulas::Scope;
use super::kinds::{OBJECT, Types, typed_list};
use super::lists::Node;
use super::tree::*;
use crate::base::{Problem, Problems};

/// A KB's limits, less the agent that each rule gains.
pub const MAX_PARAMETERS: usize = 23;
const MAX_ARGUMENTS: usize = 11;

const DOMAIN: [&str; 8] = [
    ":requirements",
    ":types",
    ":constants",
    ":predicates",
    ":functions",
    ":action",
    ":task",
    ":method",
];
const PROBLEM: [&str; 8] =
    [":domain", ":requirements", ":objects", ":init", ":goal", ":htn", ":metric", ":length"];

/// A file's name and its sections.
fn sections<'n>(file: &'n Node, sort: &str, known: [&str; 8]) -> ReadResult<(String, &'n [Node])> {
    let (title, sections) = file.rest().split_first().unwrap_or((file, &[]));
    if title.head() != sort {
        let hint =
            format!("the domain's file comes first, and this one starts `(define ({sort} NAME)`");
        return Err(title.error(format!("this is not a {sort}"), hint));
    }
    for (index, section) in sections.iter().enumerate() {
        section.list("(:section ...)")?;
        let (feature, hint) = match section.head() {
            ":durative-action" => {
                ("durative actions", "make it an `:action`, and give it a `takes` in the KB")
            }
            ":derived" | ":axiom" => {
                ("axioms (derived predicates)", "write the condition out where it is used")
            }
            ":process" | ":event" => {
                ("processes and events", "in a KB, these are drifts and mishaps")
            }
            ":constraints" => {
                ("trajectory constraints", "make them preconditions, or part of the goal")
            }
            head @ (":goal" | ":htn")
                if sections[..index].iter().any(|other| other.head() == head) =>
            {
                return Err(
                    section.items[0].error(format!("`{head}` is given twice"), "join the two")
                );
            }
            head if known.contains(&head) => continue,
            head => {
                let (span, message) =
                    (section.span, format!("a {sort} has no section called `{head}`"));
                return Err(Problem::unknown(span, message, head, known, ""));
            }
        };
        return Err(section.refusal(feature, hint));
    }
    let [name] = title.parts(&format!("({sort} NAME)"))?;
    Ok((name.name("a name")?.to_owned(), sections))
}

pub fn sections_called<'n>(sections: &'n [Node], head: &'n str) -> impl Iterator<Item = &'n Node> {
    sections.iter().filter(move |section| section.head() == head)
}

/// The `:key value` pairs of an action, a task, a method or a problem's tasks.
pub struct Fields<'n>(Vec<(&'n Node, &'n Node)>);

impl<'n> Fields<'n> {
    pub fn read(items: &'n [Node], known: &[&str]) -> ReadResult<Self> {
        let mut fields = Fields(Vec::new());
        for pair in items.chunks(2) {
            let (key, word) = (&pair[0], &*pair[0].word);
            if !known.contains(&word) {
                let message = match word {
                    "" => "this list has no keyword before it".to_owned(),
                    _ => format!("`{word}` cannot stand here"),
                };
                return Err(Problem::unknown(key.span, message, word, known.iter().copied(), ""));
            }
            if fields.get(word).is_some() {
                return Err(key.error(format!("`{word}` is given twice"), "join the two"));
            }
            let lack =
                || key.error(format!("no list follows `{word}`"), "write `()` if there is nothing");
            fields.0.push((key, pair.get(1).filter(|value| value.is_list()).ok_or_else(lack)?));
        }
        Ok(fields)
    }

    pub fn get(&self, key: &str) -> Option<&'n Node> {
        self.0.iter().find(|(keyword, _)| keyword.word == key).map(|&(_, value)| value)
    }

    /// The parts of a field's `(and ...)`.
    pub fn parts(&self, key: &str) -> Vec<&'n Node> {
        self.get(key).map(Node::conjuncts).unwrap_or_default()
    }
}

pub fn variables(types: &Types, items: &[Node], limit: usize) -> ReadResult<Vec<Variable>> {
    let variable = |(index, (node, ty)): (usize, (&Node, _))| {
        let Some(name) = node.word.strip_prefix('?').filter(|name| !name.is_empty()) else {
            let hint = match types.named.get(&node.word) {
                Some(_) => format!("a type has a dash before it: `- {}`", node.word),
                None => {
                    format!("a variable has a question mark: `?{}`", node.word.trim_matches('?'))
                }
            };
            return Err(node.error("expected a variable", hint));
        };
        if index == limit {
            return Err(
                node.error("there are too many parameters", format!("the limit is {limit}"))
            );
        }
        Ok(Variable { name: name.to_owned(), types: types.union(ty)? })
    };
    typed_list(items)?.into_iter().enumerate().map(variable).collect()
}

/// A section's name and its fields.
fn named_section<'n>(section: &'n Node, known: &[&str]) -> ReadResult<(&'n Node, Fields<'n>)> {
    let lack = || section.error("this has no name", "put one after its keyword");
    let (name, rest) = section.rest().split_first().ok_or_else(lack)?;
    name.name("a name")?;
    Ok((name, Fields::read(rest, known)?))
}

pub fn read(domain: &Node, problem: &Node, warnings: &mut Problems) -> ReadResult<Model> {
    let (title, domain) = sections(domain, "domain", DOMAIN)?;
    let opening = problem.items.first().unwrap_or(problem);
    let (subtitle, problem) = sections(problem, "problem", PROBLEM)?;
    let mut model = Model {
        titles: [title, subtitle],
        types: Types::read(sections_called(domain, ":types"))?,
        objects: Named::new("object or constant"),
        is_named: Vec::new(),
        predicates: Named::new("predicate"),
        functions: Named::new("function"),
        tasks: Named::new("task or action"),
        methods: Named::new("method"),
        facts: Vec::new(),
        values: Vec::new(),
        network: None,
        goal: Rule::default(),
    };
    // Some domains name objects that only their problems declare.
    for section in sections_called(domain, ":constants").chain(sections_called(problem, ":objects"))
    {
        model.add_objects(section)?;
    }
    for node in sections_called(domain, ":predicates").flat_map(Node::rest) {
        model.add_predicate(node, [domain, problem], warnings)?;
    }
    for section in sections_called(domain, ":functions") {
        for (node, ty) in typed_list(section.rest())? {
            if let Some(ty) = ty.filter(|ty| ty.word != "number") {
                return Err(ty.refusal("functions whose values are objects", "use a predicate"));
            }
            let name = node.list("(total-cost)")?.first().unwrap_or(node);
            model.functions.declare(name, variables(&model.types, node.rest(), MAX_ARGUMENTS)?)?;
        }
    }
    for section in domain.iter().filter(|section| [":task", ":action"].contains(&section.head())) {
        model.add_task(section)?;
    }
    for section in sections_called(domain, ":method") {
        let (name, fields) = named_section(section, &super::networks::METHOD)?;
        let mut scope = Scope::new(&mut model, name, fields.get(":parameters"), false)?;
        scope.method(name, &fields)?;
        let Scope { rule, .. } = scope;
        model.methods.declare(name, rule)?;
    }
    model.add_problem(problem, warnings)?;
    if model.network.is_none() && sections_called(problem, ":goal").next().is_none() {
        return Err(
            opening.error("this problem asks for nothing", "give it a `:goal` or an `:htn`")
        );
    }
    Ok(model)
}

fn count_heads(nodes: &[Node], head: &str) -> usize {
    nodes.iter().map(|node| usize::from(node.head() == head) + count_heads(&node.items, head)).sum()
}

impl Model {
    fn add_objects(&mut self, section: &Node) -> ReadResult<()> {
        for (node, ty) in typed_list(section.rest())? {
            let (name, mut all) = (node.name("the name of an object")?, self.types.union(ty)?);
            let object = self.objects.get(name).unwrap_or_else(|| self.objects.push(name, OBJECT));
            all.extend(Some(self.objects[object]).filter(|&ty| ty != OBJECT));
            self.objects[object] = self.types.meet(&all);
        }
        self.is_named.resize(self.objects.all.len(), [false; 2]);
        Ok(())
    }

    fn add_predicate(
        &mut self,
        node: &Node,
        files: [&[Node]; 2],
        warnings: &mut Problems,
    ) -> ReadResult<()> {
        let name = node.list("(predicate ?x - type)")?.first().unwrap_or(node);
        let is_idle = || files.iter().map(|file| count_heads(file, &name.word)).sum::<usize>() == 1;
        let untyped = || {
            typed_list(node.rest())
                .ok()
                .map(|all| all.into_iter().map(|(name, _)| name.clone()).collect::<Vec<_>>())
        };
        let parameters =
            variables(&self.types, node.rest(), MAX_ARGUMENTS + 1).or_else(|flaw| {
                // An unknown type cannot be misread where nothing depends on it.
                let plain = untyped().filter(|_| is_idle()).ok_or_else(|| flaw.clone())?;
                let plain = variables(&self.types, &plain, MAX_ARGUMENTS + 1)?;
                warnings.push(flaw.into_warning());
                Ok(plain)
            })?;
        self.predicates.declare(name, parameters).map(drop)
    }

    fn add_task(&mut self, section: &Node) -> ReadResult<()> {
        let is_action = section.head() == ":action";
        let known = [":parameters", ":precondition", ":effect"];
        let (name, fields) = named_section(section, &known)?;
        let id = self.tasks.declare(name, Rule::default())?;
        let mut scope = Scope::new(self, name, fields.get(":parameters"), false)?;
        let (needs, effects) = (fields.parts(":precondition"), fields.parts(":effect"));
        if let Some(part) = needs.iter().chain(&effects).next().filter(|_| !is_action) {
            let hint = "put it in the task's methods or actions";
            return Err(part.refusal("a task's own precondition or effect", hint));
        }
        scope.add_needs(needs)?;
        effects.into_iter().try_for_each(|effect| scope.effect(effect, &[], &[]))?;
        let Scope { rule, .. } = scope;
        self.tasks[id] = Rule { is_action, ..rule };
        Ok(())
    }
}
