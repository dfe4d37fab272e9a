//! Reads a problem's facts, tasks and goal.

use rustc_hash::FxHashSet;

use super::ReadResult;
use super::declarations::{Fields, sections_called};
use super::formulas::{Scope, cost};
use super::lists::Node;
use super::networks::METHOD;
use super::tree::*;
use crate::base::{Number, Problems, closest};

impl Model {
    pub fn add_problem(&mut self, sections: &[Node], warnings: &mut Problems) -> ReadResult<()> {
        for section in sections_called(sections, ":domain") {
            let [name] = section.parts("(:domain NAME)")?;
            if name.word != self.titles[0] {
                let hint = format!(
                    "the domain is called `{}`; are these the right files?",
                    self.titles[0]
                );
                warnings
                    .push(name.error("this problem is for another domain", hint).into_warning());
            }
        }
        for section in sections_called(sections, ":metric") {
            if !matches!(section.rest(), [way, what] if way.word == "minimize" && what.head() == "total-cost")
            {
                return Err(section
                    .refusal("this metric", "only `minimize (total-cost)` has a counterpart"));
            }
        }
        let mut valued = FxHashSet::default();
        for section in sections_called(sections, ":init") {
            let mut scope = Scope::new(self, section, None, true)?;
            scope.file = None;
            let mut facts = section.rest().iter().flat_map(Node::conjuncts);
            facts.try_for_each(|fact| scope.initial(fact, &mut valued, warnings))?;
        }
        for section in sections_called(sections, ":htn") {
            let fields = Fields::read(section.rest(), &METHOD[2..])?;
            let mut scope = Scope::new(self, &section.items[0], fields.get(":parameters"), true)?;
            scope.network(&fields)?;
            let Scope { rule, .. } = scope;
            self.network = Some(rule);
        }
        for section in sections_called(sections, ":goal") {
            let mut scope = Scope::new(self, section, None, true)?;
            scope.add_needs(section.parts::<1>("(:goal (and ...))")?[0].conjuncts())?;
            let Scope { rule, .. } = scope;
            self.goal = rule;
        }
        Ok(())
    }
}

impl Scope<'_> {
    fn initial(
        &mut self,
        node: &Node,
        valued: &mut FxHashSet<Atom>,
        warnings: &mut Problems,
    ) -> ReadResult<()> {
        let (head, predicates) = (node.head(), &self.model.predicates);
        match node.rest() {
            [function, _] if head == "=" && function.head() == "total-cost" => {}
            [function, value] if head == "=" => {
                let (atom, amount) = (self.assigned_function(function)?, cost(value)?);
                if !valued.insert(atom.clone()) {
                    return Err(function.error("this is given a value twice", "keep one"));
                }
                self.model.values.push((atom, amount));
            }
            // Whatever is not listed is false already.
            [fact] if head == "not" && fact.is_list() => _ = self.fact(fact)?,
            [time, fact]
                if head == "at" && fact.is_list() && Number::parse(&time.word).is_some() =>
            {
                return Err(node.refusal("timed facts", "put it in the scene's `timeline`"));
            }
            // Problems are often shared by domains that do not all have every predicate.
            _ if !head.is_empty()
                && predicates.get(head).is_none()
                && closest(head, predicates.names()).is_none() =>
            {
                let message = format!("there is no predicate called `{head}`, so this is left out");
                warnings.push(node.error(message, "declare it in the domain").into_warning());
            }
            _ => {
                let fact = self.fact(node)?;
                self.model.facts.push(fact);
            }
        }
        Ok(())
    }
}
