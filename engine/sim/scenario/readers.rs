//! Which rules read each attribute, and so whom a change to it can concern.

use crate::logic::Tallies;
use crate::model::*;

#[derive(Clone, Default)]
pub struct Readers {
    /// Some resident may read it in deciding what to do.
    pub is_thought_about: bool,
    /// The rules in which a resident reads it of anything but their first parameter.
    pub of_others: Vec<Rule>,
    /// The goals whose `when` tallies it. Empty if one that may arise reads it in another way.
    pub tallying: Vec<GoalId>,
}

/// By attribute. `triggers` and `tallies` are by goal.
pub(super) fn readers(
    model: &Model,
    triggers: &[Option<Expr>],
    tallies: &[Tallies],
) -> Vec<Readers> {
    // The engine itself reads tags, and what the core declares.
    let core = model[model.core.holder].span.file;
    let of_engine = |attribute: &Attribute| Readers {
        is_thought_about: attribute.is_layer || attribute.span.file == core,
        ..Readers::default()
    };
    let mut all: Vec<Readers> = model.attributes.iter().map(of_engine).collect();
    let mut is_untallied = vec![false; all.len()];
    for (rule, parts) in model.rule_parts() {
        for &(_, expr) in parts.expressions.iter().filter(|(reader, _)| *reader == Reader::Resident)
        {
            expr.visit(&mut |part| {
                let Op::Attribute(attribute) = part.op else { return };
                let (readers, subject) = (&mut all[attribute.index()], part.args[0].slot());
                readers.is_thought_about = true;
                if subject == Some(0) {
                    return;
                }
                if readers.of_others.last() != Some(&rule) {
                    readers.of_others.push(rule);
                }
                match rule {
                    Rule::Goal(id) if triggers[id.index()].is_some() => {
                        let goal = &model[id];
                        let is_when =
                            goal.when.as_ref().is_some_and(|when| std::ptr::eq(when, expr));
                        // The rest of a goal is read only of a thing for which its `when` holds.
                        let is_of_target =
                            subject == Some(1) && goal.signature.parameters.len() > 1;
                        if !(tallies[id.index()].cover(attribute) && (is_when || is_of_target)) {
                            is_untallied[attribute.index()] = true;
                        } else if readers.tallying.last() != Some(&id) {
                            readers.tallying.push(id);
                        }
                    }
                    Rule::Standing => is_untallied[attribute.index()] = true,
                    Rule::Goal(_) | Rule::Task(_) => {}
                }
            });
        }
    }
    for (readers, _) in all.iter_mut().zip(is_untallied).filter(|&(_, is_untallied)| is_untallied) {
        readers.tallying.clear();
    }
    all
}
