//! Builds the tree of the clauses that actions, mishaps and their like have.

use crate::syntax::Rule;
use crate::syntax::reader::{Pair, Reader, child, children, has};
use crate::syntax::tree::*;

impl Reader<'_, '_> {
    pub fn action_clause(&mut self, pair: &Pair) -> Option<ActionClause> {
        Some(match pair.as_rule() {
            Rule::occupies => ActionClause::Occupies(self.first_expression(pair)?),
            Rule::takes | Rule::per_turn => {
                ActionClause::Takes(self.spread(&child(pair, Rule::spread)?)?)
            }
            Rule::together => ActionClause::Together(self.calls(pair)?),
            Rule::uses => ActionClause::Uses(self.part_choices(pair)),
            Rule::prefers => ActionClause::Prefers(self.names(pair)),
            Rule::if_interrupted => ActionClause::Resumes(has(pair, Rule::kw_resume)),
            Rule::partner => ActionClause::With(
                self.first_name(pair)?,
                child(pair, Rule::uses).map(|uses| self.part_choices(&uses)),
            ),
            Rule::refused => ActionClause::RefusedIf(self.first_expression(pair)?),
            Rule::from_afar => ActionClause::FromAfar,
            Rule::waits => ActionClause::Waits(self.first_expression(pair)?),
            Rule::follows => ActionClause::Follows(
                self.first_operand(pair)?,
                self.spread(&child(pair, Rule::spread)?)?,
            ),
            Rule::speed => ActionClause::Speed(self.first_expression(pair)?),
            Rule::stops => ActionClause::Stops(self.first_operand(pair)?),
            Rule::dodges => ActionClause::Dodges(self.first_operand(pair)?),
            Rule::throws => {
                let [thing, target] = self.parts(pair, Rule::operand)?.try_into().ok()?;
                ActionClause::Throws { thing, target, scatter: self.expressions(pair)?.pop() }
            }
            Rule::about_every => ActionClause::AboutEvery(self.first_expression(pair)?),
            Rule::heard => ActionClause::Heard(self.first_expression(pair)?),
            Rule::seen => ActionClause::Seen(self.first_expression(pair)?),
            Rule::sight => ActionClause::Sight(self.expressions(pair)?.pop()),
            Rule::hearing => ActionClause::Hearing(self.expressions(pair)?.pop()),
            Rule::woken => {
                ActionClause::Woken { by_sounds: has(pair, Rule::kw_sounds), by: self.calls(pair)? }
            }
            Rule::tells | Rule::asks => self.telling(pair)?,
            Rule::shows => ActionClause::Shows(self.first_name(pair), self.shown_motion(pair)?),
            Rule::outcome => self.outcome(pair)?,
            _ => return self.unread(pair),
        })
    }

    fn outcome(&mut self, pair: &Pair) -> Option<ActionClause> {
        let (outcome, head) = (self.block(pair)?, child(pair, Rule::outcome_head)?);
        let percent = self.first_operand(&head)?;
        Some(ActionClause::Sometimes { percent, instead: has(&head, Rule::kw_instead), outcome })
    }

    fn first_operand(&mut self, owner: &Pair) -> Option<Expr> {
        self.expression(child(owner, Rule::operand)?)
    }

    fn part_choices(&self, uses: &Pair) -> PartChoices {
        children(uses, Rule::part_choice).map(|choice| self.names(&choice)).collect()
    }

    fn telling(&mut self, pair: &Pair) -> Option<ActionClause> {
        let mut operands = self.parts(pair, Rule::operand)?;
        let message = match (has(pair, Rule::kw_that), has(pair, Rule::kw_about)) {
            (true, _) => Message::That(self.first_expression(pair)?),
            (_, true) => Message::About(operands.pop()?),
            _ if has(pair, Rule::kw_deeds) => Message::Deeds,
            _ => Message::News,
        };
        Some(match pair.as_rule() {
            Rule::asks => ActionClause::Asks(operands.pop()?, message),
            _ => ActionClause::Tells(operands.pop(), message),
        })
    }

    /// A motion with no parameters may be named without brackets.
    pub fn shown_motion(&mut self, pair: &Pair) -> Option<Call> {
        let reference = child(pair, Rule::reference)?;
        if has(&reference, Rule::arguments) {
            return self.call(&reference);
        }
        let (name, span) = (self.first_name(&reference)?, self.span(&reference));
        Some(Call { name, arguments: Vec::new(), span })
    }
}
