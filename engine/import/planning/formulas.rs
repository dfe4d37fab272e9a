//! Reads conditions and effects.

use super::ReadResult;
use super::declarations::{MAX_PARAMETERS, variables};
use super::kinds::Union;
use super::lists::Node;
use super::tree::*;
use crate::base::{Number, Problem};

/// A KB's limit, less the agent and the variable that a cost may take.
const MAX_IN_SCOPE: usize = 46;

/// One rule, as it is being read.
pub struct Scope<'m> {
    pub model: &'m mut Model,
    pub rule: Rule,
    /// Positions among the rule's variables, the innermost last.
    visible: Vec<usize>,
    /// Its place in `Model::is_named`. The problem's facts have none: a scene can name any object.
    pub file: Option<usize>,
}

pub fn refuse_numbers(node: &Node) -> Problem {
    node.refusal("numeric fluents", "only `(increase (total-cost) ...)` has a counterpart")
}

pub fn cost(node: &Node) -> ReadResult<Number> {
    let number = Number::parse(&node.word).filter(|number| *number >= Number::ZERO);
    number.ok_or_else(|| node.error("this is not a cost", "give a number from 0 up, such as `2.5`"))
}

impl<'m> Scope<'m> {
    pub fn new(
        model: &'m mut Model,
        name: &Node,
        parameters: Option<&Node>,
        is_in_problem: bool,
    ) -> ReadResult<Self> {
        let rule = Rule { span: name.span, ..Rule::default() };
        let mut scope =
            Scope { model, rule, visible: Vec::new(), file: Some(is_in_problem.into()) };
        if let Some(list) = parameters {
            // The problem's are shared out among several rules.
            scope.bind(list, if is_in_problem { usize::MAX } else { MAX_PARAMETERS })?;
        }
        scope.rule.arity = scope.visible.len();
        Ok(scope)
    }

    /// Brings variables into scope, and gives their positions.
    fn bind(&mut self, list: &Node, limit: usize) -> ReadResult<Vec<usize>> {
        let first = self.rule.variables.len();
        for variable in variables(&self.model.types, list.list("(?x - type)")?, limit)? {
            if self.rule.variables[first..].iter().any(|other| other.name == variable.name) {
                return Err(list.error(
                    format!("two variables are called `?{}`", variable.name),
                    "rename one",
                ));
            }
            self.visible.push(self.rule.variables.len());
            self.rule.variables.push(variable);
        }
        Ok((first..self.rule.variables.len()).collect())
    }

    /// Reads the body of a quantifier.
    fn quantified<T>(
        &mut self,
        node: &Node,
        read: impl FnOnce(&mut Self, &[usize], &Node) -> ReadResult<T>,
    ) -> ReadResult<T> {
        let [list, body] = node.parts(&format!("({} (?x - type) ...)", node.head()))?;
        let (outer, bound) = (self.visible.len(), self.bind(list, MAX_PARAMETERS)?);
        if self.visible.len() > MAX_IN_SCOPE {
            let hint = format!("a rule may have {MAX_IN_SCOPE} at once");
            return Err(list.error("there are too many variables", hint));
        }
        let result = read(self, &bound, body);
        self.visible.truncate(outer);
        result
    }

    fn term(&mut self, node: &Node) -> ReadResult<Term> {
        let find = |name: &str| {
            self.visible
                .iter()
                .copied()
                .rfind(|&variable| self.rule.variables[variable].name == name)
        };
        match node.word.strip_prefix('?') {
            _ if node.is_list() => Err(refuse_numbers(node)),
            Some(name) => find(name).map(Term::Variable).ok_or_else(|| {
                let known = self
                    .visible
                    .iter()
                    .map(|&variable| format!("?{}", self.rule.variables[variable].name));
                let (known, word): (Vec<_>, _) = (known.collect(), &node.word);
                let (message, known) =
                    (format!("`{word}` is not declared"), known.iter().map(|name| &**name));
                Problem::unknown(node.span, message, word, known, "add it to `:parameters`")
            }),
            None => self.model.objects.find(node).map(Term::Object).map_err(|mut problem| {
                if find(&node.word).is_some() {
                    problem.hint = format!("did you mean `?{}`?", node.word);
                }
                problem
            }),
        }
    }

    fn named_term(&mut self, node: &Node) -> ReadResult<Term> {
        let term = self.term(node)?;
        if let (Term::Object(object), Some(file)) = (term, self.file) {
            self.model.is_named[object][file] = true;
        }
        Ok(term)
    }

    pub fn types_of(&self, term: Term) -> Union {
        match term {
            Term::Variable(variable) => self.rule.variables[variable].types.clone(),
            Term::Object(object) => vec![self.model.objects[object]],
        }
    }

    /// The arguments of `(name ...)`, which has these parameters.
    pub fn arguments(&mut self, node: &Node, parameters: &[Variable]) -> ReadResult<Vec<Term>> {
        let (name, given, count) = (node.head(), node.rest().len(), parameters.len());
        let form = || {
            let names = parameters.iter().map(|parameter| format!(" ?{}", parameter.name));
            format!("it is `({name}{})`", names.collect::<String>())
        };
        if given != count {
            let plural = if count == 1 { "" } else { "s" };
            return Err(
                node.error(format!("`{name}` takes {count} argument{plural}, not {given}"), form())
            );
        }
        let mut terms = Vec::with_capacity(count);
        for (argument, parameter) in node.rest().iter().zip(parameters) {
            let term = self.named_term(argument)?;
            let (types, actual) = (&self.model.types, self.types_of(term));
            if !types.overlap(&parameter.types, &actual) {
                let (wanted, actual) = (types.describe(&parameter.types), types.describe(&actual));
                let message = format!("`?{}` of `{name}` has the type {wanted}", parameter.name);
                return Err(
                    argument.error(message, format!("this has the type {actual}; {}", form()))
                );
            }
            terms.push(term);
        }
        Ok(terms)
    }

    /// A predicate may be called `assign`, or even `when`.
    pub fn is_atom(&self, node: &Node) -> bool {
        self.model.predicates.get(node.head()).is_some() && !node.items.iter().any(Node::is_list)
    }

    fn atom(&mut self, node: &Node) -> ReadResult<Atom> {
        let id =
            self.model.predicates.find(node.list("(predicate ?x)")?.first().unwrap_or(node))?;
        Ok(Atom { id, terms: self.arguments(node, &self.model.predicates[id].clone())? })
    }

    /// An atom that is stored. PDDL stores it whatever its types, so the predicate is widened to take them.
    pub fn fact(&mut self, node: &Node) -> ReadResult<Atom> {
        let atom = self.atom(node)?;
        self.widen(&atom, |model| &mut model.predicates);
        Ok(atom)
    }

    /// The same for a function that is given a value.
    pub fn assigned_function(&mut self, node: &Node) -> ReadResult<Atom> {
        let atom = self.function(node)?;
        self.widen(&atom, |model| &mut model.functions);
        Ok(atom)
    }

    fn widen(&mut self, atom: &Atom, table: fn(&mut Model) -> &mut Named<Vec<Variable>>) {
        for (position, &term) in atom.terms.iter().enumerate() {
            let (actual, allowed) =
                (self.types_of(term), table(self.model)[atom.id][position].types.clone());
            if !self.model.types.includes(&allowed, &actual) {
                table(self.model)[atom.id][position].types.extend(actual);
            }
        }
    }

    pub fn function(&mut self, node: &Node) -> ReadResult<Atom> {
        let id = self.model.functions.find(node.list("(function ?x)")?.first().unwrap_or(node))?;
        Ok(Atom { id, terms: self.arguments(node, &self.model.functions[id].clone())? })
    }

    pub fn add_needs(&mut self, parts: Vec<&Node>) -> ReadResult<()> {
        let needs = self.formulas(parts)?;
        self.rule.needs.extend(needs);
        Ok(())
    }

    fn formulas<'n>(
        &mut self,
        all: impl IntoIterator<Item = &'n Node>,
    ) -> ReadResult<Vec<Formula>> {
        all.into_iter().map(|node| self.formula(node)).collect()
    }

    fn formula(&mut self, node: &Node) -> ReadResult<Formula> {
        Ok(match node.head() {
            _ if self.is_atom(node) => Formula::Atom(self.atom(node)?),
            _ if node.head() == "and" || node.conjuncts().is_empty() => {
                Formula::All(self.formulas(node.conjuncts())?)
            }
            "or" => Formula::Any(self.formulas(node.rest())?),
            "not" => Formula::Not(Box::new(self.formula(&node.parts::<1>("(not (...))")?[0])?)),
            "imply" => {
                let [a, b] = node.parts("(imply (...) (...))")?;
                Formula::Imply(Box::new([self.formula(a)?, self.formula(b)?]))
            }
            head @ ("forall" | "exists") => self.quantified(node, |scope, bound, body| {
                let wrap = if head == "forall" { Formula::Every } else { Formula::Some };
                let body = scope.formula(body)?;
                Ok(bound.iter().rfold(body, |inner, &variable| wrap(variable, Box::new(inner))))
            })?,
            "=" => {
                let [a, b] = node.parts("(= ?x ?y)")?;
                Formula::Same(self.named_term(a)?, self.named_term(b)?)
            }
            "sortof" => match node.rest() {
                [subject, ty] | [subject, _, ty] => {
                    Formula::Is(self.named_term(subject)?, self.model.types.union(Some(ty))?)
                }
                _ => {
                    return Err(
                        node.error("this is not a whole `sortof`", "write `(sortof ?x - type)`")
                    );
                }
            },
            "<" | "<=" | ">" | ">=" => return Err(refuse_numbers(node)),
            "preference" => {
                return Err(node.refusal("preferences", "make it a plain condition, or remove it"));
            }
            _ => Formula::Atom(self.atom(node)?),
        })
    }

    pub fn effect(&mut self, node: &Node, every: &[usize], when: &[Formula]) -> ReadResult<()> {
        let change = match node.head() {
            _ if self.is_atom(node) => Change::Fact(self.fact(node)?, true),
            "forall" => {
                return self.quantified(node, |scope, bound, body| {
                    let every = [every, bound].concat();
                    body.conjuncts()
                        .into_iter()
                        .try_for_each(|part| scope.effect(part, &every, when))
                });
            }
            "when" => {
                let [condition, body] = node.parts("(when (condition) (effect))")?;
                let when = [when, &self.formulas(condition.conjuncts())?].concat();
                return body
                    .conjuncts()
                    .into_iter()
                    .try_for_each(|part| self.effect(part, every, &when));
            }
            "not" => Change::Fact(self.fact(&node.parts::<1>("(not (...))")?[0])?, false),
            "increase" => match node.parts("(increase (total-cost) 1)")? {
                _ if !every.is_empty() => {
                    return Err(node.refusal("costs inside `forall`", "give the action one cost"));
                }
                [total, _] if total.head() != "total-cost" => return Err(refuse_numbers(node)),
                [_, amount] if !amount.is_list() => Change::Cost(cost(amount)?),
                [_, amount] if ["+", "-", "*", "/", "total-cost"].contains(&amount.head()) => {
                    return Err(amount.refusal("sums as costs", "give a number or one function"));
                }
                [_, amount] => Change::FunctionCost(self.function(amount)?),
            },
            "decrease" | "assign" | "scale-up" | "scale-down" => return Err(refuse_numbers(node)),
            "oneof" | "probabilistic" => {
                return Err(node
                    .refusal("uncertain effects", "in a KB, these are written with `sometimes`"));
            }
            _ => Change::Fact(self.fact(node)?, true),
        };
        self.rule.effects.push(Effect { change, every: every.to_vec(), when: when.to_vec() });
        Ok(())
    }
}
