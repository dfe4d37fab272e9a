//! The model's namespaces.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{AffordanceId, BodyId, DeedName, GoalId, KindId, MotionId, NormId, Parts, Predicate};
use super::{Signature, TagId, Task, WordId};
use crate::base::{Problem, Problems, Reported, Sources, Span};
use crate::syntax::tree::Name;

#[derive(Debug, Default)]
pub struct Names {
    pub kinds: Namespace<KindId>,
    pub affordances: Namespace<AffordanceId>,
    pub predicates: Namespace<Predicate>,
    pub tasks: Namespace<Task>,
    pub goals: Namespace<GoalId>,
    pub tags: Namespace<TagId>,
    /// Known before any norm is compiled, since other rules speak of breaches.
    pub norms: Namespace<NormId>,
    pub norm_signatures: Vec<Signature>,
    /// The actions, mishaps and norms that have a `memorable` line.
    pub memorable: FxHashSet<DeedName>,
    pub bodies: Namespace<BodyId>,
    pub motions: Namespace<MotionId>,
    pub props: Namespace<super::PropId>,
    /// A part, or a name for several, in any body.
    pub parts: FxHashMap<String, Parts>,
    pub words: FxHashMap<String, WordId>,
    /// Names whose declarations have errors. Their uses are not errors of their own.
    pub damaged: FxHashSet<String>,
    /// A file is missing, so any name at all may have been declared there.
    pub incomplete: bool,
}

/// The error for a name that is none of the `known` ones.
pub fn undeclared<'k>(
    what: &str,
    name: &Name,
    known: impl IntoIterator<Item = &'k str>,
) -> Problem {
    let message = format!("there is no {what} called `{}`", name.text);
    let advice = "declare it, or `use` the file that does";
    Problem::unknown(name.span, message, &name.text, known, advice)
}

impl Names {
    pub fn is_damaged(&self, name: &str) -> bool {
        self.incomplete || self.damaged.contains(name)
    }

    /// Reports a name that was not found, unless that follows from an earlier error.
    pub fn report<T>(
        &self,
        name: &str,
        problems: &mut Problems,
        why: impl FnOnce() -> Problem,
    ) -> Option<T> {
        if !self.is_damaged(name) {
            problems.push(why());
        }
        None
    }

    fn find<Id: Copy>(
        &self,
        space: &Namespace<Id>,
        what: &str,
        name: &Name,
        problems: &mut Problems,
    ) -> Option<Id> {
        space.get(&name.text).or_else(|| {
            let known = problems.candidates(|| space.names());
            self.report(&name.text, problems, || undeclared(what, name, known))
        })
    }

    pub fn kind(&self, name: &Name, problems: &mut Problems) -> Option<KindId> {
        if self.kinds.get(&name.text).is_none() && self.predicates.get(&name.text).is_some() {
            let hint =
                format!("name a kind, and test for a group in a condition: `{}(who)`", name.text);
            return problems.fail(name.span, format!("`{}` is not a kind", name.text), hint);
        }
        self.find(&self.kinds, "kind", name, problems)
    }

    pub fn affordance(&self, name: &Name, problems: &mut Problems) -> Option<AffordanceId> {
        self.find(&self.affordances, "affordance", name, problems)
    }

    pub fn body(&self, name: &Name, problems: &mut Problems) -> Option<BodyId> {
        self.find(&self.bodies, "body", name, problems)
    }

    pub fn goal(&self, name: &Name, problems: &mut Problems) -> Option<GoalId> {
        self.find(&self.goals, "goal", name, problems)
    }

    pub fn motion(&self, name: &Name, problems: &mut Problems) -> Option<MotionId> {
        self.find(&self.motions, "motion", name, problems)
    }

    pub fn prop(&self, name: &Name, problems: &mut Problems) -> Option<super::PropId> {
        self.find(&self.props, "prop", name, problems)
    }

    pub fn part(&self, name: &Name, problems: &mut Problems) -> Option<Parts> {
        self.parts.get(&name.text).copied().or_else(|| {
            self.report(&name.text, problems, || {
                let message = format!("no body has a part called `{}`", name.text);
                let known = self.parts.keys().map(String::as_str);
                Problem::unknown(name.span, message, &name.text, known, "add it to a `body`")
            })
        })
    }

    pub fn task(&self, name: &Name, problems: &mut Problems) -> Option<Task> {
        self.find(&self.tasks, "action or event", name, problems)
    }
}

#[derive(Debug)]
pub struct Namespace<Id>(FxHashMap<String, (Id, Span)>);

impl<Id> Default for Namespace<Id> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<Id: Copy> Namespace<Id> {
    pub fn get(&self, name: &str) -> Option<Id> {
        self.0.get(name).map(|&(id, _)| id)
    }

    /// In no particular order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// Refuses a name that is taken.
    pub fn declare(
        &mut self,
        name: &Name,
        id: Id,
        sources: &Sources,
        problems: &mut Problems,
    ) -> Result<(), Reported> {
        if let Some(&(_, first)) = self.0.get(&name.text) {
            let (here, there) = sources.blame(first, name.span);
            let hint = format!("rename one; the other is at {}", sources.position(there));
            return problems.reject(here, format!("`{}` is declared twice", name.text), hint);
        }
        self.0.insert(name.text.clone(), (id, name.span));
        Ok(())
    }
}
