//! Declares bodies and their parts. A part's name means the same in every body that has it.

use super::Compiler;
use super::checker::Checker;
use crate::base::{Problem, Span};
use crate::model::{Body, BodyId, KindId, Parts, Type, Usage};
use crate::syntax::tree::{self, Name, PartChoices};

impl Compiler<'_> {
    pub(super) fn declare_bodies(&mut self) {
        for body in self.files.iter().flat_map(|file| &file.bodies) {
            let id = BodyId::new(self.model.bodies.len());
            if self.model.names.bodies.declare(&body.name, id, self.sources, self.problems).is_ok()
            {
                let parts = self.declare_parts(body);
                let joints = self.skeleton(body, parts);
                self.model.bodies.push(Body { parts, joints, ..Body::default() });
            }
        }
    }

    fn declare_parts(&mut self, body: &tree::Body) -> Parts {
        if body.parts.is_empty() && !body.is_damaged {
            let message = format!("`{}` has no parts", body.name.text);
            self.problems.error(body.name.span, message, "add a line such as `part legs, mouth`");
        }
        let mut declared: Vec<(&str, Parts)> = Vec::new();
        for name in &body.parts {
            declared
                .extend(self.part_bit(name).map(|bit| (name.text.as_str(), Parts::single(bit))));
        }
        for (group, members) in &body.groups {
            let mut parts = Parts::NONE;
            for member in members {
                match declared.iter().find(|(name, _)| *name == member.text) {
                    Some(&(_, named)) => parts |= named,
                    None => {
                        let message = format!("`{}` has no part `{}`", body.name.text, member.text);
                        let (known, advice) =
                            (declared.iter().map(|&(name, _)| name), "list it after `part`");
                        self.problems.push(Problem::unknown(
                            member.span,
                            message,
                            &member.text,
                            known,
                            advice,
                        ));
                    }
                }
            }
            declared.push((&group.text, parts));
        }
        for &(name, parts) in &declared {
            *self.model.names.parts.entry(name.to_owned()).or_default() |= parts;
        }
        declared.iter().fold(Parts::NONE, |all, &(_, parts)| all | parts)
    }

    fn part_bit(&mut self, name: &Name) -> Option<usize> {
        let parts = &mut self.model.parts;
        if !parts.contains(&name.text) && parts.len() < Parts::CAPACITY {
            parts.push(name.text.clone());
        }
        parts.iter().position(|part| *part == name.text).or_else(|| {
            self.model.names.damaged.insert(name.text.clone());
            let hint = format!("all bodies together may name {}", Parts::CAPACITY);
            self.problems.fail(name.span, "there are too many parts", hint)
        })
    }
}

impl Checker<'_> {
    pub fn parts(&mut self, names: &[Name]) -> Vec<Parts> {
        names.iter().filter_map(|name| self.model.names.part(name, self.problems)).collect()
    }

    pub fn part_choices(&mut self, choices: &PartChoices) -> Vec<Vec<Parts>> {
        choices.iter().map(|names| self.parts(names)).filter(|parts| !parts.is_empty()).collect()
    }

    /// Refuses a use of parts that nobody of a kind could ever manage.
    pub fn check_usage(&mut self, usage: &Usage, kind: KindId, span: Span) {
        let model = self.model;
        let fits = |kind| usage.fit(model.body(kind), Parts::NONE, Parts::NONE).is_some();
        if model[kind].body.is_some() && !model.family(kind).iter().any(fits) {
            let message =
                format!("{} cannot use all these parts at once", model.describe(Type::Thing(kind)));
            let hint = format!(
                "each part can be used once, and its body has {}",
                model.part_names(model.body(kind)).join(", ")
            );
            let first = self.problems.len();
            self.problems.error(span, message, hint);
            self.problems.label_from(first, crate::base::Code::PartClash);
        }
    }
}
