//! Writes one rule's conditions, effects and steps in the KB language.

use super::naming::{Names, allowed_name, first_free};
use super::tree::*;

const WIDTH: usize = 100;

/// A clause that lists things, over as many lines as it takes.
pub fn listing(indent: &str, start: &str, items: impl IntoIterator<Item = String>) -> String {
    let (mut text, mut width) = (format!("{indent}{start}"), indent.len() + start.len());
    for (index, item) in items.into_iter().enumerate() {
        text.extend((index > 0).then_some(','));
        width += item.chars().count() + 2;
        if index > 0 && width > WIDTH {
            text += &format!("\n{indent} ");
            width = indent.len() + item.chars().count() + 3;
        }
        text.extend([" ", &item]);
    }
    text
}

pub struct Phraser<'a> {
    model: &'a Model,
    names: &'a Names,
    rule: &'a Rule,
    /// By variable: its name and its kind.
    pub variables: Vec<(String, usize)>,
}

impl<'a> Phraser<'a> {
    /// `given` are the variables that have their names and kinds already. No other takes one of
    /// those names, or one of `hidden`.
    pub fn new(
        model: &'a Model,
        names: &'a Names,
        rule: &'a Rule,
        given: &[(Option<usize>, (String, usize))],
        hidden: &dyn Fn(&str) -> bool,
    ) -> Self {
        let mut variables: Vec<(String, usize)> = Vec::new();
        for (index, Variable { name, types }) in rule.variables.iter().enumerate() {
            let is_free = |name: &str| {
                let mut taken = variables.iter().chain(given.iter().map(|(_, variable)| variable));
                name != "me" && !hidden(name) && taken.all(|(other, _)| other != name)
            };
            let known = given
                .iter()
                .find(|(position, _)| *position == Some(index))
                .map(|(_, variable)| variable.clone());
            let fresh = || (first_free(&allowed_name(name), is_free), model.types.kind(types));
            let variable = known.unwrap_or_else(fresh);
            variables.push(variable);
        }
        Self { model, names, rule, variables }
    }

    pub fn term(&self, term: Term) -> &str {
        match term {
            Term::Variable(variable) => &self.variables[variable].0,
            Term::Object(object) => &self.names.objects[object],
        }
    }

    fn kind(&self, term: Term) -> usize {
        match term {
            Term::Variable(variable) => self.variables[variable].1,
            Term::Object(object) => self.model.objects[object],
        }
    }

    /// `x: Block`
    pub fn declared(&self, variable: usize) -> String {
        let (name, kind) = &self.variables[variable];
        format!("{name}: {}", self.names.kinds[*kind])
    }

    /// That a variable is of its types, where its kind does not see to that.
    pub fn guard(&self, variable: usize) -> Option<Formula> {
        let types = &self.rule.variables[variable].types;
        let is_plain = self.model.types.includes(types, &[self.variables[variable].1]);
        (!is_plain).then(|| Formula::Is(Term::Variable(variable), types.clone()))
    }

    pub fn call(&self, name: &str, first: Option<&str>, terms: &[Term]) -> String {
        let args: Vec<&str> =
            first.into_iter().chain(terms.iter().map(|&term| self.term(term))).collect();
        format!("{name}({})", args.join(", "))
    }

    pub fn atom(&self, Atom { id: predicate, terms }: &Atom) -> String {
        self.call(&self.names.predicates[*predicate], None, terms)
    }

    pub fn step(&self, Atom { id: task, terms }: &Atom) -> String {
        self.call(&self.names.tasks[*task], Some("me"), terms)
    }

    /// A KB refuses to compare things that cannot be the same.
    fn can_be(&self, term: Term, kind: usize) -> bool {
        let (types, actual) = (&self.model.types, self.kind(term));
        types.descends(actual, kind) || types.descends(kind, actual)
    }

    /// As a part of something longer.
    fn part(&self, formula: &Formula) -> String {
        match formula {
            Formula::All(parts) | Formula::Any(parts) if parts.len() == 1 => self.part(&parts[0]),
            Formula::All(_) | Formula::Some(..) | Formula::Every(..) => {
                format!("({})", self.condition(formula))
            }
            Formula::Not(inner) if matches!(**inner, Formula::Some(..)) => {
                format!("({})", self.condition(formula))
            }
            _ => self.condition(formula),
        }
    }

    fn all<'f>(&self, parts: impl IntoIterator<Item = &'f Formula>) -> Option<String> {
        let conjuncts = |formula: &'f Formula| match formula {
            Formula::All(parts) => &parts[..],
            _ => std::slice::from_ref(formula),
        };
        let parts: Vec<String> =
            parts.into_iter().flat_map(conjuncts).map(|part| self.part(part)).collect();
        (!parts.is_empty()).then(|| parts.join(" and "))
    }

    fn any(parts: Vec<String>) -> String {
        match &parts[..] {
            [] => "no".to_owned(),
            [only] => only.clone(),
            _ => format!("one of {{ {} }}", parts.join(", ")),
        }
    }

    /// `x: Block where ...`
    fn range(&self, variable: usize, filter: Option<&Formula>) -> String {
        let filter = self.all(self.guard(variable).iter().chain(filter));
        let filter = filter.map(|filter| format!(" where {filter}")).unwrap_or_default();
        format!("{}{filter}", self.declared(variable))
    }

    pub fn condition(&self, formula: &Formula) -> String {
        match formula {
            Formula::Atom(atom) => {
                let kinds = self.model.predicates[atom.id]
                    .iter()
                    .map(|parameter| self.model.types.kind(&parameter.types));
                let fits =
                    atom.terms.iter().zip(kinds).all(|(&term, kind)| self.can_be(term, kind));
                if fits { self.atom(atom) } else { "no".to_owned() }
            }
            &Formula::Same(a, b) if !self.can_be(a, self.kind(b)) => "no".to_owned(),
            &Formula::Same(a, b) => format!("{} is {}", self.term(a), self.term(b)),
            &Formula::Is(term, ref types) => {
                let roots = self
                    .model
                    .types
                    .roots(types)
                    .into_iter()
                    .filter(|&root| self.can_be(term, root));
                let test = |kind: &String| {
                    let article =
                        if kind.starts_with(['A', 'E', 'I', 'O', 'U']) { "an" } else { "a" };
                    format!("{} is {article} {kind}", self.term(term))
                };
                Self::any(roots.map(|root| test(&self.names.kinds[root])).collect())
            }
            Formula::Not(inner) => match &**inner {
                &Formula::Same(a, b) if self.can_be(a, self.kind(b)) => {
                    format!("{} is not {}", self.term(a), self.term(b))
                }
                Formula::Some(variable, filter) => {
                    format!("no {}", self.range(*variable, Some(filter)))
                }
                Formula::Atom(_) => format!("not {}", self.condition(inner)),
                _ => format!("not ({})", self.condition(inner)),
            },
            Formula::All(parts) => self.all(parts).unwrap_or("yes".to_owned()),
            Formula::Any(parts) => Self::any(parts.iter().map(|part| self.part(part)).collect()),
            Formula::Imply(parts) => {
                let [given, then] = (**parts).clone();
                self.condition(&Formula::Any(vec![Formula::Not(Box::new(given)), then]))
            }
            Formula::Some(variable, filter) => {
                format!("some {}", self.range(*variable, Some(filter)))
            }
            Formula::Every(variable, body) => {
                let (filter, body) = match &**body {
                    Formula::Imply(parts) => (Some(&parts[0]), &parts[1]),
                    body => (None, body),
                };
                format!("every {} has {}", self.range(*variable, filter), self.condition(body))
            }
        }
    }

    /// A line for each guard of these variables, and each of these conditions.
    pub fn needs<'f>(
        &self,
        start: &str,
        variables: impl IntoIterator<Item = usize>,
        needs: impl IntoIterator<Item = &'f Formula>,
    ) -> String {
        let guards = variables
            .into_iter()
            .filter_map(|variable| self.guard(variable))
            .map(|guard| self.condition(&guard));
        let all = guards.chain(needs.into_iter().map(|need| self.condition(need)));
        all.map(|condition| format!("{start} {condition}\n")).collect()
    }

    pub fn effects(&self) -> String {
        let (mut text, mut costs) = (String::new(), Vec::new());
        for Effect { change, every, when } in &self.rule.effects {
            let guards: Vec<Formula> =
                every.iter().filter_map(|&variable| self.guard(variable)).collect();
            let condition = self.all(guards.iter().chain(when));
            let amount = match change {
                Change::Cost(amount) => amount.to_string(),
                Change::FunctionCost(atom) => {
                    self.call(&self.names.functions[atom.id], None, &atom.terms)
                }
                Change::Fact(atom, holds) => {
                    text += &format!(
                        "  causes {}{}",
                        if *holds { "" } else { "not " },
                        self.atom(atom)
                    );
                    let every: Vec<String> =
                        every.iter().map(|&variable| self.declared(variable)).collect();
                    text.extend(
                        (!every.is_empty()).then(|| format!(" for every {}", every.join(", "))),
                    );
                    let word = if every.is_empty() { "if" } else { "where" };
                    text += &condition
                        .map_or("\n".to_owned(), |condition| format!(" {word} {condition}\n"));
                    continue;
                }
            };
            costs.push(
                condition
                    .map(|condition| format!("(if {condition} then {amount} else 0)"))
                    .unwrap_or(amount),
            );
        }
        text.extend((!costs.is_empty()).then(|| format!("  costs {}\n", costs.join(" + "))));
        text
    }

    pub fn steps(&self, indent: &str, steps: &[Atom]) -> String {
        let nothing = steps.is_empty().then(|| "nothing".to_owned());
        listing(indent, "steps", steps.iter().map(|step| self.step(step)).chain(nothing)) + "\n"
    }
}
