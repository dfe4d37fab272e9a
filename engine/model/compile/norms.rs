//! Compiles norms.

use super::Compiler;
use super::checker::Checker;
use crate::base::{MINUTE, Millis, Number, Reported, Span};
use crate::model::*;
use crate::syntax::tree::{self, Block, Clause, Name, NormClause};

const USUAL_OFFENCE: Number = Number::whole(30);
const USUAL_LEEWAY: Millis = 10 * MINUTE;

impl Compiler<'_> {
    pub(super) fn compile_norms(&mut self, declared: &[&Block]) {
        for (index, block) in declared.iter().enumerate() {
            let signature = &self.model.names.norm_signatures[index];
            let norm = Checker::with(&self.model, self.problems, &signature.parameters)
                .norm(signature.clone(), block);
            self.model.norms.extend(norm);
        }
    }
}

/// A message and a hint, if a norm's lines make no sense together.
fn incoherence(model: &Model, norm: &Norm) -> Option<(&'static str, &'static str)> {
    // A norm may require the action that triggers it, if someone else performs the trigger.
    let is_circular = |required: &Call| {
        let mut own_acts = norm.triggers.iter().filter(|upon| upon.slots[0] == Some(0));
        own_acts.any(|upon| required.task == Task::Action(upon.action))
    };
    let is_remembered = |upon: &Upon| model[upon.action].remembrance.weight.is_some();
    let can_come_out = norm.remembrance.weight.is_some()
        || (norm.timing == Timing::Never && norm.triggers.iter().all(is_remembered));
    Some(match (norm.timing, &norm.requires) {
        _ if norm.is_judged_later && !can_come_out => (
            "nobody could find this out",
            "add a line such as `memorable 50`, here or to the action that it forbids",
        ),
        _ if norm.triggers.is_empty() => (
            "this norm is about no action",
            "add `forbids`, or `before`, `after` or `instead of` with `requires`",
        ),
        (Timing::Never, None) => return None,
        (Timing::Never, Some(_)) => ("a norm either forbids or requires", "make it two norms"),
        (_, None) => ("this norm requires nothing", "add a `requires` line"),
        (Timing::Before | Timing::After, Some(required)) if is_circular(required) => {
            ("this norm requires the very action that it is about", "require another action")
        }
        (_, Some(_)) => return None,
    })
}

impl Checker<'_> {
    #[expect(clippy::wildcard_enum_match_arm, reason = "`line_of_norm` lists every clause")]
    fn norm(&mut self, signature: Signature, block: &Block) -> Option<Norm> {
        let (span, earlier, yes) = (block.name.span, self.problems.len(), Expr::all([]));
        let mut norm = Norm {
            variables: signature.parameters.clone(),
            signature,
            keepers: yes.clone(),
            judges_anyone: false,
            is_judged_later: false,
            remembrance: Remembrance::default(),
            when: yes,
            timing: Timing::Never,
            triggers: Vec::new(),
            requires: None,
            within: USUAL_LEEWAY,
            offence: USUAL_OFFENCE,
            effects: Vec::new(),
            says: Says::default(),
            says_if_offended: Says::default(),
            explanation: Says::default(),
            source: None,
            is_notable: false,
            span,
        };
        // A clause about an action that has errors fails without one of its own.
        let mut is_whole = block.broken_lines.is_empty();
        let (mut among, mut offence) = (None, None);
        for (clause, span) in &block.clauses {
            match clause {
                Clause::OfNorm(NormClause::Among(names)) => {
                    self.set_once(&mut among, Some(names), "among", *span)
                }
                Clause::OfNorm(NormClause::Offence(amount)) => {
                    self.set_once(&mut offence, Some(amount), "offence", *span)
                }
                _ => {}
            }
            is_whole &= self.line_of_norm(&mut norm, clause, *span).is_ok();
        }
        self.bind(&Name { text: "witness".to_owned(), span }, self.model.core.agent)?;
        // The witness has the kind of the norm's first parameter, so effects can use its attributes.
        self.variables.last_mut()?.1 = self.variables[0].1;
        for (clause, _) in &block.clauses {
            match clause {
                Clause::Effect(effect) => norm.effects.extend(self.effect(effect)),
                Clause::Says(Moment::Offended, wording) => {
                    self.wording(wording, &mut norm.says_if_offended)
                }
                _ => {}
            }
        }
        if !is_whole || self.problems.len() > earlier {
            return None;
        }
        match incoherence(self.model, &norm) {
            Some((message, hint)) => self.problems.fail(span, message, hint),
            None => Some(norm),
        }
    }

    fn line_of_norm(
        &mut self,
        norm: &mut Norm,
        clause: &Clause,
        span: Span,
    ) -> Result<(), Reported> {
        match clause {
            Clause::OfNorm(clause) => self.norm_clause(norm, clause, span)?,
            Clause::Notable => norm.is_notable = true,
            Clause::OfDeed(clause) => self.deed_clause(&mut norm.remembrance, clause, span),
            Clause::When(condition) => {
                norm.when =
                    Expr::all([norm.when.clone(), self.circumstance(condition).ok_or(Reported)?])
            }
            Clause::Says(Moment::Start, wording) => self.wording(wording, &mut norm.says),
            // `norm` reads these later, when `witness` is in scope.
            Clause::Effect(_) | Clause::Says(Moment::Offended, _) => {}
            Clause::Says(..) => self.problems.error(
                span,
                "this is not said of a norm",
                "a norm has `says` and `says if offended`",
            ),
            // The grammar allows none of these in a norm.
            Clause::Upon(_)
            | Clause::OnlyFor(_)
            | Clause::OnlyWithin(_)
            | Clause::Needs(_)
            | Clause::Otherwise(_)
            | Clause::Costs(_)
            | Clause::Priority(_)
            | Clause::Look(_)
            | Clause::OfAction(_)
            | Clause::OfGoal(_)
            | Clause::OfEvent(_)
            | Clause::OfGroup(_)
            | Clause::OfOccasion(_)
            | Clause::OfMotion(_)
            | Clause::UponStir(..)
            | Clause::OfStory(_)
            | Clause::OfPhase(_) => {}
        }
        Ok(())
    }

    fn norm_clause(
        &mut self,
        norm: &mut Norm,
        clause: &NormClause,
        span: Span,
    ) -> Result<(), Reported> {
        match clause {
            NormClause::Among(names) => norm.keepers = self.membership(names),
            NormClause::JudgesAnyone => norm.judges_anyone = true,
            NormClause::JudgedWhenFoundOut => norm.is_judged_later = true,
            NormClause::Trigger(timing, call) => {
                let upon = self.upon(call, true).ok_or(Reported)?;
                if !upon.slots.contains(&Some(0)) || self.model[upon.action].is_mishap() {
                    let hint = format!(
                        "name an action that has `{}` among its arguments",
                        self.variables[0].0
                    );
                    return self.problems.reject(
                        call.span,
                        "this is not something that the norm's first parameter does",
                        hint,
                    );
                }
                if !norm.triggers.is_empty() && norm.timing != *timing {
                    return self.problems.reject(
                        span,
                        "this does not go with the line above",
                        "make it a norm of its own",
                    );
                }
                norm.timing = *timing;
                norm.triggers.push(upon);
            }
            NormClause::Requires(call, within) => {
                let count = self.variables.len();
                let step = self.step(call, None);
                norm.variables = self.parameters();
                self.variables.truncate(count);
                let step = Some(step.ok_or(Reported)?).filter(|step| {
                    matches!(step.task, Task::Action(_)) && step.args[0].slot() == Some(0)
                });
                let hint = format!("name an action, with `{}` first", self.variables[0].0);
                let step = step.or_else(|| {
                    self.problems.fail(
                        call.span,
                        "a norm requires one action of whom it binds",
                        hint,
                    )
                });
                self.set_once(&mut norm.requires, step, "requires", span);
                if let Some(within) = within {
                    norm.within = self.fixed_duration(within).ok_or(Reported)?;
                }
            }
            NormClause::Offence(amount) => {
                let fixed = self
                    .check_as(amount, Type::Number, "an offence")
                    .ok_or(Reported)?
                    .as_constant()
                    .and_then(Value::number)
                    .filter(|number| number.0 >= 0);
                let Some(offence) = fixed else {
                    let hint = "give 0 or more, on the scale of `priority`";
                    return self.problems.reject(amount.span, "this must be a fixed number", hint);
                };
                norm.offence = offence;
            }
            NormClause::Explain(wording) => self.wording(wording, &mut norm.explanation),
            NormClause::Source(source) => norm.source = Some(source.clone()),
        }
        Ok(())
    }

    /// A condition. Among the arguments of an occasion or a relation, `_` is anything.
    fn circumstance(&mut self, condition: &tree::Expr) -> Option<Expr> {
        let (tree::Node::Call(call), count) = (&condition.node, self.variables.len()) else {
            return self.condition(condition);
        };
        let relation = match self.model.names.predicates.get(&call.name.text) {
            Some(Predicate::Relation(relation)) if self.model[relation].tie.is_none() => relation,
            Some(_) | None => return self.condition(condition),
        };
        let args = self.arguments_of(call, &self.model[relation].signature, true);
        let blanks = self.variables.split_off(count);
        let mut condition = Expr::test(Op::Related(relation), args?);
        for (offset, (name, ty)) in blanks.into_iter().enumerate().rev() {
            let (slot, site) = (count + offset, Site(Some(call.span)));
            let binder = Binder { name: name.into(), slot, kind: ty.kind()?, site };
            condition = Expr::test(Op::Gather(Gather::Some, binder), vec![condition]);
        }
        Some(condition)
    }
}
