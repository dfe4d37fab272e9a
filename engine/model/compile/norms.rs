//! Compiles norms.

use super::Compiler;
use super::checker::Checker;
use crate::base::{HOUR, Millis, Number, Reported, Span};
use crate::model::*;
use crate::syntax::tree::{self, Block, Clause, Name, NormClause};

const USUAL_OFFENCE: Number = Number::whole(30);
const USUAL_REST: Millis = 12 * HOUR;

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
    let is_circular = |required: &Demand| {
        let mut own_acts = norm.triggers.iter().filter(|upon| upon.slots[0] == Some(0));
        let is_only_answer = |action| required.steps().all(|step| step.action == action);
        required.state.is_none() && own_acts.any(|upon| is_only_answer(upon.action))
    };
    let is_asked_for = |upon: &Upon| {
        model[upon.action].roles.len() > 1 && !model[upon.action].is_turn
            || upon.slots[0] == Some(0)
    };
    let is_remembered = |upon: &Upon| model[upon.action].remembrance.weight.is_some();
    let can_come_out = norm.remembrance.weight.is_some()
        || (norm.timing == Timing::Never
            && norm.lying.is_none()
            && norm.triggers.iter().all(is_remembered));
    let required = Some(&norm.requires).filter(|required| !required.is_empty());
    Some(match (norm.timing, required) {
        _ if norm.is_judged_later && !can_come_out => (
            "nobody could find this out",
            "add a line such as `memorable 50`, here or to the action that it forbids",
        ),
        _ if norm.lying.is_some() && !(norm.triggers.is_empty() && norm.arises.is_none()) => {
            ("this norm is about both lying and something else", "make it two norms")
        }
        _ if norm.triggers.is_empty() && norm.arises.is_none() && norm.lying.is_none() => (
            "this norm is about no action",
            "add `forbids`, or `before`, `after`, `upon` or `instead of` with `requires`",
        ),
        _ if !norm.triggers.is_empty() && norm.arises.is_some() => (
            "this norm is about both an action and a state of things",
            "make it two norms, or write the condition after `when`",
        ),
        (Timing::Ignoring | Timing::Refusing, _) if !norm.triggers.iter().all(is_asked_for) => (
            "nobody is asked to take part in this",
            "name a conversation, or an action that has `with`",
        ),
        (Timing::Never | Timing::Ignoring | Timing::Refusing, None) => return None,
        (Timing::Never | Timing::Ignoring | Timing::Refusing, Some(_)) => {
            ("a norm either forbids or requires", "make it two norms")
        }
        (_, None) => ("this norm requires nothing", "add a `requires` line"),
        (Timing::Instead, Some(required)) if required.stages.len() != 1 => (
            "only one action can take the place of another",
            "for several steps, or for a state of things, write `before`",
        ),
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
            judges: (signature.parameters[0].kind, yes.clone()),
            signature,
            keepers: yes.clone(),
            judges_anyone: false,
            is_judged_later: false,
            remembrance: Remembrance::default(),
            when: yes,
            timing: Timing::Never,
            triggers: Vec::new(),
            lying: None,
            arises: None,
            again_after: USUAL_REST,
            requires: Demand::default(),
            amends: Demand::default(),
            offence: USUAL_OFFENCE,
            effects: Vec::new(),
            says: Says::default(),
            says_if_offended: Says::default(),
            explanation: Says::default(),
            title: Says::default(),
            advice: Says::default(),
            worth: 1,
            source: None,
            is_notable: false,
            span,
        };
        // A clause about an action that has errors fails without one of its own.
        let mut is_whole = block.broken_lines.is_empty();
        let (mut among, mut judges, mut offence, mut worth) = (None, None, None, None);
        for (clause, span) in &block.clauses {
            match clause {
                Clause::OfNorm(NormClause::Among(names)) => {
                    self.set_once(&mut among, Some(names), "among", *span)
                }
                Clause::OfNorm(NormClause::JudgedBy(names)) => {
                    self.set_once(&mut judges, Some(names), "judged by", *span)
                }
                Clause::OfNorm(NormClause::Worth(share)) => {
                    self.set_once(&mut worth, Some(share), "worth", *span)
                }
                Clause::OfNorm(NormClause::Offence(amount)) => {
                    self.set_once(&mut offence, Some(amount), "offence", *span)
                }
                _ => {}
            }
            is_whole &= self.line_of_norm(&mut norm, clause, *span).is_ok();
        }
        self.bind(&Name { text: "witness".to_owned(), span }, self.model.core.agent)?;
        let named = judges.or(among.filter(|_| norm.judges_anyone));
        let kind = named.and_then(|names| self.kind_of_all(names)).unwrap_or(norm.kind());
        let is_wider = judges.is_none() && self.model.is_a(norm.kind(), kind);
        if judges.is_none() {
            norm.judges.1 = norm.keepers.clone();
        }
        // What befalls a witness may make sense only for one of the kind that the norm binds.
        let before = self.problems.len();
        self.reactions(&mut norm, block, kind);
        if is_wider && self.problems.len() > before {
            self.problems.truncate(before);
            let kind = norm.kind();
            self.reactions(&mut norm, block, kind);
        }
        if !is_whole || self.problems.len() > earlier {
            return None;
        }
        match incoherence(self.model, &norm) {
            Some((message, hint)) => self.problems.fail(span, message, hint),
            None => Some(norm),
        }
    }

    /// The narrowest kind that has everyone in some groups and kinds.
    fn kind_of_all(&self, names: &[Name]) -> Option<KindId> {
        let model = self.model;
        let kind = |name: &Name| match model.names.predicates.get(&name.text) {
            Some(Predicate::Definition(id)) if model[id].is_group => {
                model[id].parameters.first()?.1.kind()
            }
            Some(_) | None => model.names.kinds.get(&name.text),
        };
        let common = names.iter().filter_map(kind).reduce(|a, b| model.common_kind(a, b))?;
        model.narrower(common, model.core.agent)
    }

    /// The lines about each `witness`, who is of some kind and is the last variable.
    fn reactions(&mut self, norm: &mut Norm, block: &Block, kind: KindId) {
        (norm.judges.0, norm.effects, norm.says_if_offended) = (kind, Vec::new(), Says::default());
        self.variables.last_mut().into_iter().for_each(|witness| witness.1 = Type::Thing(kind));
        for (clause, _) in &block.clauses {
            if let Clause::Effect(effect) = clause {
                norm.effects.extend(self.effect(effect));
            } else if let Clause::Says(Moment::Offended, wording) = clause {
                self.wording(wording, &mut norm.says_if_offended);
            }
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
            | Clause::OfQuestion(_)
            | Clause::OfPhase(_) => {}
        }
        Ok(())
    }

    #[expect(clippy::wildcard_enum_match_arm, reason = "any other node is a condition")]
    fn norm_clause(
        &mut self,
        norm: &mut Norm,
        clause: &NormClause,
        span: Span,
    ) -> Result<(), Reported> {
        match clause {
            NormClause::Among(names) => norm.keepers = self.membership(names),
            NormClause::JudgedBy(names) => norm.judges.1 = self.membership(names),
            NormClause::Upon(condition) => match &condition.node {
                tree::Node::Call(call) if self.is_task(&call.name) => {
                    let after = NormClause::Trigger(Timing::After, call.clone());
                    return self.norm_clause(norm, &after, span);
                }
                _ => {
                    let condition = Some(self.circumstance(condition).ok_or(Reported)?);
                    self.set_once(&mut norm.arises, condition, "upon", span);
                    norm.timing = Timing::After;
                }
            },
            NormClause::Again(rest) => {
                norm.again_after = self.fixed_duration(rest).ok_or(Reported)?
            }
            NormClause::JudgesAnyone => norm.judges_anyone = true,
            NormClause::JudgedWhenFoundOut => norm.is_judged_later = true,
            NormClause::ForbidsLying(listener) => {
                let lying = self.lying(listener.as_ref(), span);
                self.set_once(&mut norm.lying, Some(lying.ok_or(Reported)?), "forbids lying", span)
            }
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
                        "make it a norm of its own; one norm has one sort of trigger",
                    );
                }
                norm.timing = *timing;
                norm.triggers.push(upon);
            }
            NormClause::Requires(..) | NormClause::RequiresState(..)
                if !norm.requires.is_empty() =>
            {
                let hint = "join the two with `or` if either will do, or with `then` for both";
                return self.problems.reject(span, "`requires` is given twice", hint);
            }
            NormClause::MendedBy(..) if !norm.amends.is_empty() => {
                return self.problems.reject(
                    span,
                    "`mended by` is given twice",
                    "join them with `or`",
                );
            }
            NormClause::Requires(course, within) => {
                norm.requires = self.demand(course, within.as_ref()).ok_or(Reported)?
            }
            NormClause::RequiresState(state, within) => {
                norm.requires = self.required_state(state, within.as_ref()).ok_or(Reported)?
            }
            NormClause::MendedBy(course, within) => {
                norm.amends = self.required_steps(course, within.as_ref()).ok_or(Reported)?
            }
            NormClause::Worth(share) => norm.worth = self.worth(*share, span).ok_or(Reported)?,
            NormClause::Advice(wording) => self.wording(wording, &mut norm.advice),
            NormClause::Called(wording) => {
                self.label(wording).ok_or(Reported)?;
                self.wording(wording, &mut norm.title)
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

    fn lying(&mut self, listener: Option<&Name>, span: Span) -> Option<Lying> {
        let slot = listener.map_or(Some(None), |name| self.parameter_slot(name).map(Some))?;
        let (model, second) =
            (self.model, self.variables.get(1).and_then(|second| second.1.kind()));
        let is_agent = second.is_some_and(|kind| model.overlap(kind, model.core.agent));
        match (slot, self.variables.len()) {
            (None, 1) => Some(Lying::ToAnyone),
            (Some(1), 2) if is_agent => Some(Lying::ToSecond),
            _ => {
                let hint = "give the norm the liar alone, or the liar and an agent to name in `forbids lying to`";
                self.problems.fail(span, "a lie does not give these parameters", hint)
            }
        }
    }

    /// A norm is judged by what is so, which leaves out what anyone imagines.
    fn circumstance(&mut self, condition: &tree::Expr) -> Option<Expr> {
        let checked = self.condition_with_blanks(condition)?;
        if checked.is_about_another_mind() && self.model.imaginers.is_some() {
            let hint = "ask it in the `when` of a goal or a choice, or in a need of the action";
            return self.problems.fail(condition.span, "a norm reads no mind", hint);
        }
        Some(checked)
    }

    /// Among the arguments of an occasion or a relation, `_` is anything.
    fn condition_with_blanks(&mut self, condition: &tree::Expr) -> Option<Expr> {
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
