//! Compiles tags, and all that rules say of remembering deeds.

use super::Compiler;
use super::checker::Checker;
use super::signatures::{Declared, MAX_PARAMETERS, parameters};
use crate::base::{Number, Span};
use crate::model::*;
use crate::syntax::tree::{self, Block, Clause, DeedClause, Member, Name};

const MOST_DEEDS_KEPT: i64 = 10_000;

fn is_memorable(block: &Block) -> bool {
    block
        .clauses
        .iter()
        .any(|(clause, _)| matches!(clause, Clause::OfDeed(DeedClause::Memorable { .. })))
        || !block.broken_lines.is_empty()
}

impl<'a> Compiler<'a> {
    /// Declares tags and norms, so that any rule may speak of them. Gives the norms, by id.
    pub(super) fn declare_deeds(&mut self, declared: &Declared) -> Vec<&'a Block> {
        let mut norms = Vec::new();
        for block in self.files.iter().flat_map(|file| &file.norms) {
            let id = NormId::new(norms.len());
            match self.agent_signature(block) {
                Some(signature)
                    if self
                        .model
                        .names
                        .norms
                        .declare(&block.name, id, self.sources, self.problems)
                        .is_ok() =>
                {
                    self.model.names.norm_signatures.push(signature);
                    self.model
                        .names
                        .memorable
                        .extend(is_memorable(block).then_some(DeedName::Breach(id)));
                    norms.push(block);
                }
                _ => _ = self.model.names.damaged.insert(block.name.text.clone()),
            }
        }
        for Block { name, parameters: given, .. } in self.files.iter().flat_map(|file| &file.tags) {
            let (id, model) = (TagId::new(self.model.tags.len()), &mut self.model);
            let is_taken = model.names.tasks.get(&name.text).is_some()
                || model.names.norms.get(&name.text).is_some();
            let parameters = match is_taken {
                true => self.problems.fail(
                    name.span,
                    format!("`{}` is the name of another deed", name.text),
                    "rename the tag",
                ),
                false => parameters(model, given, MAX_PARAMETERS, self.problems),
            };
            match parameters {
                Some(parameters)
                    if model.names.tags.declare(name, id, self.sources, self.problems).is_ok() =>
                {
                    model.tags.push(Signature {
                        name: name.text.clone(),
                        span: name.span,
                        parameters,
                    });
                    model.names.memorable.insert(DeedName::Tag(id));
                }
                _ => _ = model.names.damaged.insert(name.text.clone()),
            }
        }
        let actions = declared.actions.iter().enumerate().filter(|(_, block)| is_memorable(block));
        self.model
            .names
            .memorable
            .extend(actions.map(|(id, _)| DeedName::Action(ActionId::new(id))));
        norms
    }
}

impl Checker<'_> {
    pub fn deed_clause(&mut self, remembrance: &mut Remembrance, clause: &DeedClause, span: Span) {
        match clause {
            DeedClause::Memorable { weight, is_secret } => {
                let count = self.variables.len();
                let is_taken = self.variables.iter().any(|(name, _)| name == "witness");
                let name = if is_taken { "" } else { "witness" };
                self.variables.push((name.to_owned(), Type::Thing(self.model.core.agent)));
                let checked = self.percentage(weight, "how memorable it is");
                self.variables.truncate(count);
                self.set_once(&mut remembrance.weight, checked, "memorable", span);
                remembrance.is_secret = *is_secret;
            }
            DeedClause::Recalled(wording) => {
                let known = remembrance.recalled.blanks.len();
                self.wording(wording, &mut remembrance.recalled);
                if remembrance.recalled.blanks[known..]
                    .iter()
                    .any(|blank| blank.parameter().is_none())
                {
                    let hint = "name only parameters, with no `if`; anything else may have changed by the time that it is retold";
                    self.problems.error(wording.written.span, "a memory does not hold this", hint);
                }
            }
            DeedClause::CountsAs(call, condition) => {
                remembrance.tags.extend(self.tagging(call, condition.as_ref()))
            }
        }
    }

    fn percentage(&mut self, given: &tree::Expr, role: &str) -> Option<Expr> {
        let checked = self.check_as(given, Type::Number, role)?;
        match checked
            .as_constant()
            .is_some_and(|value| !(0..=Number::whole(100).0).contains(&value.0))
        {
            true => self.problems.fail(given.span, "this is off the scale", "give 0 to 100"),
            false => Some(checked),
        }
    }

    fn tagging(&mut self, call: &tree::Call, condition: Option<&tree::Expr>) -> Option<Tagging> {
        let names = &self.model.names;
        let tag = names
            .tags
            .get(&call.name.text)
            .or_else(|| self.unknown("tag", &call.name, names.tags.names()))?;
        let args = self.arguments_of(call, &self.model[tag], false);
        let condition =
            condition.map_or(Some(None), |condition| self.condition(condition).map(Some));
        Some(Tagging { tag, args: args?, condition: condition? })
    }

    pub fn deed(&mut self, name: &Name) -> Option<DeedName> {
        let model = self.model;
        model
            .deed_named(&name.text)
            .or_else(|| self.unknown("action, mishap, norm or tag", name, model.deed_names()))
    }

    fn memorable_deed(&mut self, name: &Name) -> Option<DeedName> {
        let deed = self.deed(name)?;
        if !self.model.names.memorable.contains(&deed) {
            let hint = "give it a line such as `memorable 50`";
            return self.problems.fail(
                name.span,
                format!("nobody remembers `{}`", name.text),
                hint,
            );
        }
        Some(deed)
    }

    /// A deed that can be remembered, and its arguments, with the literal `nothing` for each `_`.
    pub fn deed_pattern(&mut self, call: &tree::Call) -> Option<(DeedName, Vec<Expr>)> {
        let (deed, count) = (self.memorable_deed(&call.name)?, self.variables.len());
        let args = self.arguments_of(call, self.model.deed_signature(deed), true);
        self.variables.truncate(count);
        let blanked = |arg: Expr| match arg.slot().is_some_and(|slot| slot >= count) {
            true => Expr::constant(Value::NOTHING, Type::Nothing),
            false => arg,
        };
        Some((deed, args?.into_iter().map(blanked).collect()))
    }

    pub fn recall(
        &mut self,
        who: &tree::Expr,
        call: &tree::Call,
        within: Option<&tree::Expr>,
        doubts: bool,
    ) -> Option<Expr> {
        let (who, pattern) = (self.agent(who, "whoever remembers"), self.deed_pattern(call));
        let age = match within {
            Some(within) => Expr::constant(
                Number::from_thousandths(self.fixed_duration(within)?),
                Type::Duration,
            ),
            None => Expr::constant(Value::NOTHING, Type::Nothing),
        };
        let (deed, args) = pattern?;
        Some(Expr::test(
            Op::Remembers(Recall { deed, doubts }),
            [who?, age].into_iter().chain(args).collect(),
        ))
    }

    /// A goal's must name all its parameters. A mishap draws those that are left.
    pub fn upon_stir(
        &mut self,
        stir: Stir,
        call: &tree::Call,
        other: Option<&Name>,
        must_bind: bool,
    ) -> Option<UponStir> {
        let model = self.model;
        let first = self.variables.first().and_then(|first| first.1.kind());
        if !first.is_some_and(|kind| model.overlap(kind, model.core.agent)) {
            let hint = "make the first parameter the agent who learns, does or is refused";
            return self.problems.fail(call.span, "this does not say whose reaction it is", hint);
        }
        let deed = match stir {
            Stir::Learning | Stir::Doubting | Stir::Unlearning => {
                self.memorable_deed(&call.name)?
            }
            Stir::Doing | Stir::Refusal => self.deed(&call.name)?,
        };
        if stir == Stir::Refusal
            && !matches!(deed, DeedName::Action(action) if !model[action].is_mishap())
        {
            return self.problems.fail(
                call.name.span,
                "nobody is asked for this",
                "name an action or a conversation",
            );
        }
        if stir == Stir::Doing
            && matches!(deed, DeedName::Action(action) if model[action].is_mishap())
        {
            return self.problems.fail(
                call.name.span,
                "a mishap is nobody's doing",
                "leave out `doing`",
            );
        }
        let other = match other {
            Some(name) if stir == Stir::Doing => {
                return self.problems.fail(
                    name.span,
                    "nobody tells of one's own deed",
                    "leave out `from`",
                );
            }
            Some(name) => Some(self.parameter_slot(name)?),
            None => None,
        };
        let slots = self
            .slots_of(call, model.deed_signature(deed), |slot| must_bind && Some(slot) != other)?;
        Some(UponStir { stir, deed, slots, other })
    }

    pub fn parameter_slot(&mut self, name: &Name) -> Option<Slot> {
        let known: Vec<String> = self.variables.iter().map(|(name, _)| name.clone()).collect();
        let slot = known.iter().position(|known| *known == name.text);
        slot.or_else(|| {
            let (message, known) =
                (format!("`{}` is not a parameter", name.text), known.iter().map(String::as_str));
            self.problems.push(crate::base::Problem::unknown(
                name.span,
                message,
                &name.text,
                known,
                "make it one",
            ));
            None
        })
    }

    /// A kind's `remembers`, `misremembers` or `trusts`.
    pub fn trait_of_memory(&mut self, member: &Member, id: KindId, kind: &mut Kind) -> Option<()> {
        if !self.model.is_a(id, self.model.core.agent) {
            let hint = format!("declare it as `kind {} is Agent`", kind.name);
            return self.problems.fail(kind.span, "only an agent remembers deeds", hint);
        }
        let outer =
            std::mem::replace(&mut self.variables, vec![("me".to_owned(), Type::Thing(id))]);
        if let &Member::DeedsKept(count, span) = member {
            let count = count.as_whole().filter(|count| (0..=MOST_DEEDS_KEPT).contains(count));
            kind.deeds_kept = count.map(|count| count as usize).or_else(|| {
                self.problems.fail(
                    span,
                    "this is not a count",
                    format!("give a whole number up to {MOST_DEEDS_KEPT}"),
                )
            });
        } else if let Member::Misremembers(percent) = member {
            kind.misremembers = self.percentage(percent, "a chance");
        } else if let Member::Trusts(teller, credence) = member {
            kind.credence = self
                .bind(teller, self.model.core.agent)
                .and_then(|_| self.percentage(credence, "trust"));
        }
        self.variables = outer;
        Some(())
    }
}
