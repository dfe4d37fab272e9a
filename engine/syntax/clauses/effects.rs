//! Builds the tree of an effect.

use crate::syntax::Rule;
use crate::syntax::reader::{Pair, Reader, child, children, has};
use crate::syntax::tree::*;

impl Reader<'_, '_> {
    pub fn effect(&mut self, pair: Pair) -> Option<Effect> {
        let change = if let Some(creates) = child(&pair, Rule::creates) {
            let settings = children(&creates, Rule::setting)
                .map(|setting| Some((self.first_name(&setting)?, self.first_expression(&setting)?)))
                .collect::<Option<_>>()?;
            Change::Creates {
                count: self.count(&creates),
                kind: self.first_name(&creates)?,
                settings,
            }
        } else if let Some(removes) = child(&pair, Rule::removes) {
            Change::Removes(self.expression(child(&removes, Rule::operand)?)?)
        } else if let Some(change) = child(&pair, Rule::change) {
            self.change(&change)?
        } else {
            return self.unread(&pair.into_inner().next()?);
        };
        let every = child(&pair, Rule::for_every);
        let for_every = every.as_ref().map(|every| self.parameters(every)).unwrap_or_default();
        let filter = every.and_then(|every| child(&every, Rule::filter));
        let condition = self.condition(filter.or_else(|| child(&pair, Rule::effect_if)))?;
        Some(Effect { change, for_every, condition, span: self.span(&pair) })
    }

    fn change(&mut self, pair: &Pair) -> Option<Change> {
        let subject = self.expression(child(pair, Rule::operand)?)?;
        let denial = child(pair, Rule::kw_not);
        if let Some(affords) = child(pair, Rule::affords) {
            return Some(Change::Affords(subject, self.first_name(&affords)?, denial.is_none()));
        }
        let Some(value) = child(pair, Rule::expression) else {
            return Some(Change::Fact(subject, denial.is_none()));
        };
        if let Some(denial) = denial {
            let hint = "`not` goes with a relation or `affords`; here, give the new value";
            return self.problems.fail(self.span(&denial), "a change cannot be denied", hint);
        }
        let value = self.expression(value)?;
        Some(match (has(pair, Rule::kw_rises), has(pair, Rule::kw_falls)) {
            (true, _) => Change::Rises(subject, value),
            (_, true) => Change::Falls(subject, value),
            _ => Change::Becomes(subject, value),
        })
    }
}
