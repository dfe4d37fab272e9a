//! Checks effects.

use super::checker::Checker;
use crate::base::{Number, Reported, Span};
use crate::model::*;
use crate::syntax::tree::{self, Name, Node};

const MAX_COUNT: i64 = 1_000_000;

impl Checker<'_> {
    pub fn effect(&mut self, effect: &tree::Effect) -> Option<Effect> {
        let depth = self.variables.len();
        let checked = self.scoped_effect(effect);
        self.variables.truncate(depth);
        checked
    }

    fn scoped_effect(&mut self, effect: &tree::Effect) -> Option<Effect> {
        let mut for_every = Vec::new();
        for variable in &effect.for_every {
            let kind = self.model.names.kind(&variable.kind, self.problems)?;
            for_every.push(self.bind(&variable.name, kind)?);
        }
        let condition = effect.condition.as_ref().map(|condition| self.condition(condition));
        let change = self.change(&effect.change)?;
        let condition = condition.map_or(Some(None), |checked| checked.map(Some))?;
        Some(Effect { change, for_every, condition, span: effect.span })
    }

    fn change(&mut self, change: &tree::Change) -> Option<Change> {
        Some(match change {
            tree::Change::Becomes(target, amount)
            | tree::Change::Rises(target, amount)
            | tree::Change::Falls(target, amount)
                if let Node::Call(call) = &target.node
                    && let Some(Predicate::Relation(relation)) =
                        self.model.names.predicates.get(&call.name.text) =>
            {
                self.change_of_tie(change, (relation, call), amount)?
            }
            tree::Change::Becomes(target, value) => {
                let (subject, attribute) = self.target(target)?;
                Change::Set { subject, attribute, value: self.value_for(attribute, value)? }
            }
            tree::Change::Rises(target, amount) | tree::Change::Falls(target, amount) => {
                let (subject, attribute) = self.target(target)?;
                let ty = self.model[attribute].ty;
                if !ty.is_quantity() || ty == Type::Clock {
                    let hint = format!("this is {}; use `becomes`", self.model.describe(ty));
                    return self.problems.fail(target.span, "only amounts rise and fall", hint);
                }
                let amount = self.check_as(amount, ty, "the change")?;
                Change::Add {
                    subject,
                    attribute,
                    amount,
                    rises: matches!(change, tree::Change::Rises(..)),
                }
            }
            tree::Change::Fact(fact, holds) => self.fact(fact, *holds)?,
            tree::Change::Affords(subject, name, holds) => {
                let subject = self.thing(subject, "what affords something");
                let affordance = self.model.names.affordance(name, self.problems)?;
                Change::Afford { subject: subject?, affordance, holds: *holds }
            }
            tree::Change::Creates { count, kind, settings } => {
                self.creation(*count, kind, settings)?
            }
            tree::Change::Removes(subject) => {
                let checked = self.thing(subject, "what is removed")?;
                self.require_movable(checked.ty.kind()?, subject.span, "removed").ok()?;
                Change::Remove(checked)
            }
        })
    }

    fn change_of_tie(
        &mut self,
        change: &tree::Change,
        (relation, call): (RelationId, &tree::Call),
        amount: &tree::Expr,
    ) -> Option<Change> {
        let (args, checked) =
            (self.call(call)?.args, self.check_as(amount, Type::Number, "the change"));
        let Some(tie) = self.model[relation].tie else {
            let hint = "it holds or does not; to give it a number, declare it with a range, as in `: 0..100`";
            return self.problems.fail(
                call.span,
                format!("`{}` has no number", call.name.text),
                hint,
            );
        };
        let operator = match matches!(change, tree::Change::Rises(..)) {
            true => Operator::Add,
            false => Operator::Subtract,
        };
        let operator = Some(operator).filter(|_| !matches!(change, tree::Change::Becomes(..)));
        let level =
            checked.as_ref()?.as_constant().and_then(Value::number).filter(|_| operator.is_none());
        if level.is_some_and(|level| tie.clamp(level) != level) {
            let message = format!("this is outside the range of `{}`", call.name.text);
            return self.problems.fail(
                amount.span,
                message,
                format!("give {} or more, up to {}", tie.least, tie.greatest),
            );
        }
        Some(Change::Tie {
            relation,
            ends: Box::new(args.try_into().ok()?),
            amount: checked?,
            operator,
        })
    }

    fn require_placeable(
        &mut self,
        kind: KindId,
        attribute: AttributeId,
        span: Span,
    ) -> Option<()> {
        if attribute == self.model.core.holder && self.model[kind].is_record {
            let hint = "it is known to the agents whom its attributes name, wherever they are";
            return self.problems.fail(span, "a record has no `holder`", hint);
        }
        Some(())
    }

    pub fn require_movable(
        &mut self,
        kind: KindId,
        span: Span,
        verb: &str,
    ) -> Result<(), Reported> {
        if self.model.is_fixed(kind) {
            let hint = "the scene lays these out; change their attributes or affordances instead";
            return self.problems.reject(span, format!("places and ways cannot be {verb}"), hint);
        }
        Ok(())
    }

    fn target(&mut self, target: &tree::Expr) -> Option<(Expr, AttributeId)> {
        let Node::Attribute(subject, name) = &target.node else {
            self.expression(target)?;
            let hint = "name the thing and its attribute, as in `buyer.money`";
            return self.problems.fail(target.span, "only an attribute can change", hint);
        };
        let checked = self.thing(subject, "what has an attribute")?;
        let kind = checked.ty.kind()?;
        let attribute = self.find_attribute(kind, name)?;
        if attribute == self.model.core.holder || self.model.core.sides.contains(&attribute) {
            self.require_movable(kind, target.span, "moved").ok()?;
        }
        self.require_placeable(kind, attribute, target.span)?;
        Some((checked, attribute))
    }

    fn value_for(&mut self, id: AttributeId, value: &tree::Expr) -> Option<Expr> {
        let attribute = &self.model[id];
        let checked = self.check_as(value, attribute.ty, &format!("`{}`", attribute.name))?;
        self.require_in_range(id, &checked, value.span).ok()?;
        Some(checked)
    }

    /// Refuses a literal that its attribute could not hold.
    pub fn require_in_range(
        &mut self,
        id: AttributeId,
        value: &Expr,
        span: Span,
    ) -> Result<(), Reported> {
        let attribute = &self.model[id];
        if value.ty == Type::Nothing && !attribute.optional {
            let message = format!("`{}` cannot be `nothing`", attribute.name);
            return self.problems.reject(span, message, "declare it as `optional` to allow that");
        }
        if value.as_constant().is_some_and(|value| attribute.clamp(value) != value) {
            let message = format!("this is outside the range of `{}`", attribute.name);
            return self.problems.reject(
                span,
                message,
                format!("its range is {}", attribute.range()),
            );
        }
        Ok(())
    }

    #[expect(clippy::wildcard_enum_match_arm, reason = "anything else is reported")]
    fn fact(&mut self, fact: &tree::Expr, holds: bool) -> Option<Change> {
        let checked = self.expression(fact)?;
        let name = match &fact.node {
            Node::Call(tree::Call { name, .. }) | Node::Name(name) => name.text.as_str(),
            _ => "",
        };
        let hint = match (self.model.names.predicates.get(name), checked.ty) {
            (Some(Predicate::Relation(relation)), _) if checked.op == Op::Related(relation) => {
                return Some(Change::Relate { relation, args: checked.args, holds });
            }
            (Some(Predicate::Relation(_)), Type::Number) => {
                "add `becomes`, `rises by` or `falls by`, and a value"
            }
            (Some(Predicate::Relation(_)), _) => "give the relation its things, in brackets",
            (Some(_), _) => "a definition is worked out, so change what it reads",
            (_, Type::Truth) => "add `becomes yes` or `becomes no`",
            _ => "add `becomes`, `rises by` or `falls by`, and a value",
        };
        self.problems.fail(fact.span, "this does not say what changes", hint)
    }

    pub fn count(&mut self, count: Option<(Number, Span)>) -> Option<u32> {
        let Some((number, span)) = count else { return Some(1) };
        let whole = number.as_whole().filter(|whole| (0..=MAX_COUNT).contains(whole));
        whole.map(|whole| whole as u32).or_else(|| {
            self.problems.fail(
                span,
                "this is not a count",
                format!("give a whole number up to {MAX_COUNT}"),
            )
        })
    }

    fn creation(
        &mut self,
        count: Option<(Number, Span)>,
        name: &Name,
        given: &[(Name, tree::Expr)],
    ) -> Option<Change> {
        let (model, count) = (self.model, self.count(count));
        let kind = model.names.kind(name, self.problems)?;
        self.require_movable(kind, name.span, "created").ok()?;
        let mut settings: Vec<(AttributeId, Expr)> = Vec::new();
        for (name, value) in given {
            let attribute = self.find_attribute(kind, name)?;
            self.require_placeable(kind, attribute, name.span)?;
            if settings.iter().any(|setting| setting.0 == attribute) {
                return self.problems.fail(
                    name.span,
                    format!("`{}` is given twice", name.text),
                    "remove one",
                );
            }
            settings.push((attribute, self.value_for(attribute, value)?));
        }
        let is_given = |id: AttributeId| settings.iter().any(|setting| setting.0 == id);
        if let Some(missing) = model.required_attributes(kind).find(|&id| !is_given(id)) {
            let message = format!("a new `{}` needs its `{}`", name.text, model[missing].name);
            let hint =
                format!("add `with {} = ...`, or give it a starting value", model[missing].name);
            return self.problems.fail(name.span, message, hint);
        }
        // As in a scene, an agent that is given no other place starts at home.
        let holder = model.core.holder;
        if model.is_a(kind, model.core.agent) && !is_given(holder) && !model[kind].has_start(holder)
        {
            let home = settings.iter().find(|setting| setting.0 == model.core.home);
            settings.extend(home.map(|(_, home)| (holder, home.clone())));
        }
        Some(Change::Create { kind, count: count?, settings })
    }
}
