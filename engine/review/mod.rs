//! What is doubtful in files that have no errors. Each check errs towards silence: it reports only
//! what no seed and no plan could make right, and none of them searches.

// So that a new kind of node is an error wherever it must be handled.
#![deny(clippy::wildcard_enum_match_arm)]

mod allowances;
mod consistency;
mod possibility;
mod reach;
mod redundancy;
mod translations;
mod twins;
mod unused;

use crate::base::{Code, Problem, Problems, Sources, Span};
use crate::model::Model;
use crate::scene::Blueprint;
use crate::sim::Scenario;
use crate::syntax::Index;
use possibility::Possibilities;

pub struct Subject<'a> {
    pub model: &'a Model,
    pub sources: &'a Sources,
    /// Of each KB file, with whether it is the user's own.
    pub indexes: &'a [(Index, bool)],
    /// A KB that no scene uses is checked only for what does not depend on one.
    pub scene: Option<Scene<'a>>,
}

pub struct Scene<'a> {
    pub blueprint: &'a Blueprint,
    pub scenario: &'a Scenario,
    /// The scene's own text, and that of its scripts.
    pub texts: Vec<&'a str>,
}

#[derive(Default)]
struct Findings(Problems);

impl Findings {
    fn add(&mut self, code: Code, span: Span, message: impl Into<String>, hint: impl Into<String>) {
        self.0.push(Problem::new(span, message, hint).into_finding(code));
    }
}

pub fn review(subject: &Subject) -> Problems {
    let findings = &mut Findings::default();
    consistency::check(subject, findings);
    redundancy::check(subject.model, findings);
    unused::check(subject, findings);
    allowances::check(subject, findings);
    translations::check(subject, findings);
    twins::check(subject.model, findings);
    if let Some(scene) = &subject.scene {
        let possible = &Possibilities::new(subject.model, scene);
        redundancy::check_in_scene(subject.model, scene, possible, findings);
        reach::check(subject.model, scene, possible, findings);
    }
    findings.0.drop_allowed(subject.sources);
    std::mem::take(&mut findings.0)
}
