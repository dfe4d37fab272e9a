//! Writes one rule's conditions, effects and steps in the KB language.

use super::naming::{Names, first_free, plain};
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
                let mut taken = variables.iter().chain(given.iter().map(|own| &own.1));
                name != "me" && !hidden(name) && taken.all(|own| own.0 != name)
            };
            let known = given.iter().find(|own| own.0 == Some(index)).map(|own| own.1.clone());
            let fresh = || (first_free(&plain(name), is_free), model.types.kind(types));
            let own = known.unwrap_or_else(fresh);
            variables.push(own);
        }
        Self { model, names, rule, variables }
    }

    pub fn term(&self, term: Term) -> &str {
        match term {
            Term::Variable(own) => &self.variables[own].0,
            Term::Object(own) => &self.names.objects[own],
        }
    }

    fn kind(&self, term: Term) -> usize {
        match term {
            Term::Variable(own) => self.variables[own].1,
            Term::Object(own) => self.model.objects[own],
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
            first.into_iter().chain(terms.iter().map(|&own| self.term(own))).collect();
        format!("{name}({})", args.join(", "))
    }

    pub fn atom(&self, Atom(predicate, terms): &Atom) -> String {
        self.call(&self.names.predicates[*predicate], None, terms)
    }

    pub fn step(&self, Atom(task, terms): &Atom) -> String {
        self.call(&self.names.tasks[*task], Some("me"), terms)
    }

    /// A KB refuses to compare things that cannot be the same.
    fn can_be(&self, term: Term, kind: usize) -> bool {
        let (types, own) = (&self.model.types, self.kind(term));
        types.descends(own, kind) || types.descends(kind, own)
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
        let conjuncts = |own: &'f Formula| match own {
            Formula::All(parts) => &parts[..],
            _ => std::slice::from_ref(own),
        };
        let parts: Vec<String> =
            parts.into_iter().flat_map(conjuncts).map(|own| self.part(own)).collect();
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
        let filter = filter.map(|own| format!(" where {own}")).unwrap_or_default();
        format!("{}{filter}", self.declared(variable))
    }

    pub fn condition(&self, formula: &Formula) -> String {
        match formula {
            Formula::Atom(atom) => {
                let kinds = self.model.predicates[atom.0]
                    .iter()
                    .map(|own| self.model.types.kind(&own.types));
                let fits = atom.1.iter().zip(kinds).all(|(&term, kind)| self.can_be(term, kind));
                if fits { self.atom(atom) } else { "no".to_owned() }
            }
            &Formula::Same(a, b) if !self.can_be(a, self.kind(b)) => "no".to_owned(),
            &Formula::Same(a, b) => format!("{} is {}", self.term(a), self.term(b)),
            &Formula::Is(term, ref types) => {
                let roots =
                    self.model.types.roots(types).into_iter().filter(|&own| self.can_be(term, own));
                let test = |kind: &String| {
                    let article =
                        if kind.starts_with(['A', 'E', 'I', 'O', 'U']) { "an" } else { "a" };
                    format!("{} is {article} {kind}", self.term(term))
                };
                Self::any(roots.map(|own| test(&self.names.kinds[own])).collect())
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
            Formula::Any(parts) => Self::any(parts.iter().map(|own| self.part(own)).collect()),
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
        let guards =
            variables.into_iter().filter_map(|own| self.guard(own)).map(|own| self.condition(&own));
        let all = guards.chain(needs.into_iter().map(|own| self.condition(own)));
        all.map(|own| format!("{start} {own}\n")).collect()
    }

    pub fn effects(&self) -> String {
        let (mut text, mut costs) = (String::new(), Vec::new());
        for Effect { change, every, when } in &self.rule.effects {
            let guards: Vec<Formula> = every.iter().filter_map(|&own| self.guard(own)).collect();
            let condition = self.all(guards.iter().chain(when));
            let amount = match change {
                Change::Cost(amount) => amount.to_string(),
                Change::Tariff(atom) => self.call(&self.names.functions[atom.0], None, &atom.1),
                Change::Fact(atom, holds) => {
                    text += &format!(
                        "  causes {}{}",
                        if *holds { "" } else { "not " },
                        self.atom(atom)
                    );
                    let every: Vec<String> = every.iter().map(|&own| self.declared(own)).collect();
                    text.extend(
                        (!every.is_empty()).then(|| format!(" for every {}", every.join(", "))),
                    );
                    let word = if every.is_empty() { "if" } else { "where" };
                    text += &condition.map_or("\n".to_owned(), |own| format!(" {word} {own}\n"));
                    continue;
                }
            };
            costs.push(
                condition.map(|own| format!("(if {own} then {amount} else 0)")).unwrap_or(amount),
            );
        }
        text.extend((!costs.is_empty()).then(|| format!("  costs {}\n", costs.join(" + "))));
        text
    }

    pub fn steps(&self, indent: &str, steps: &[Atom]) -> String {
        let nothing = steps.is_empty().then(|| "nothing".to_owned());
        listing(indent, "steps", steps.iter().map(|own| self.step(own)).chain(nothing)) + "\n"
    }
}
