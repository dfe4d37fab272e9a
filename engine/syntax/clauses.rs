//! Builds the tree of a block and its clauses.

use super::Rule;
use super::reader::{Pair, Reader, child, children, has};
use super::tree::*;

impl Reader<'_, '_> {
    pub fn block(&mut self, pair: Pair) -> Option<Block> {
        let (head_rule, clause_rule) = match pair.as_rule() {
            Rule::goal => (Rule::head, Rule::goal_clause),
            Rule::action => (Rule::head, Rule::action_clause),
            Rule::group => (Rule::group_head, Rule::group_clause),
            Rule::norm => (Rule::head, Rule::norm_clause),
            Rule::occasion => (Rule::head, Rule::occasion_clause),
            Rule::mishap => (Rule::head, Rule::mishap_clause),
            Rule::outcome => (Rule::outcome_head, Rule::outcome_clause),
            Rule::event => (Rule::head, Rule::event_clause),
            Rule::rewording => (Rule::body_head, Rule::rewording_clause),
            Rule::motion => (Rule::head, Rule::motion_clause),
            Rule::phase => (Rule::body_head, Rule::phase_clause),
            _ => (Rule::method_head, Rule::method_clause),
        };
        self.report_damage(&pair, head_rule, clause_rule);
        let mut broken_lines = Vec::new();
        let mut clauses = Vec::new();
        for inner in pair.clone().into_inner() {
            let (span, text) = (self.span(&inner), inner.as_str());
            let clause = match inner.as_rule() {
                Rule::method => self.block(inner).map(Clause::Method),
                Rule::outcome => self.outcome(inner),
                Rule::phase => self.block(inner).map(Clause::Phase),
                rule if rule == clause_rule => self.clause(inner.into_inner().next()?),
                Rule::bad_clause | Rule::unclosed => None,
                _ => continue,
            };
            match clause {
                Some(clause) => clauses.push((clause, span)),
                None => broken_lines.push(text.to_owned()),
            }
        }
        let head = child(&pair, head_rule)?;
        let (name, parameters) = (self.first_name(&head)?, self.parameters(&head));
        Some(Block { name, parameters, clauses, broken_lines })
    }

    fn outcome(&mut self, pair: Pair) -> Option<Clause> {
        let (outcome, head) = (self.block(pair.clone())?, child(&pair, Rule::outcome_head)?);
        let percent = self.first_operand(&head)?;
        Some(Clause::Sometimes { percent, instead: has(&head, Rule::kw_instead), outcome })
    }

    fn first_operand(&mut self, owner: &Pair) -> Option<Expr> {
        self.expression(child(owner, Rule::operand)?)
    }

    fn calls(&mut self, owner: &Pair) -> Option<Vec<Call>> {
        children(owner, Rule::call).map(|call| self.call(&call)).collect()
    }

    fn part_choices(&self, uses: &Pair) -> PartChoices {
        children(uses, Rule::part_choice).map(|choice| self.names(&choice)).collect()
    }

    fn telling(&mut self, pair: &Pair) -> Option<Clause> {
        let mut operands = self.parts(pair, Rule::operand)?;
        let message = match (has(pair, Rule::kw_that), has(pair, Rule::kw_about)) {
            (true, _) => Message::That(self.first_expression(pair)?),
            (_, true) => Message::About(operands.pop()?),
            _ => Message::News,
        };
        Some(match pair.as_rule() {
            Rule::asks => Clause::Asks(operands.pop()?, message),
            _ => Clause::Tells(operands.pop(), message),
        })
    }

    fn clause(&mut self, pair: Pair) -> Option<Clause> {
        Some(match pair.as_rule() {
            Rule::when => Clause::When(self.first_expression(&pair)?),
            Rule::wants => Clause::Wants(self.first_expression(&pair)?),
            Rule::priority => Clause::Priority(self.first_expression(&pair)?),
            Rule::again => Clause::Again(self.first_expression(&pair)?),
            Rule::lapses => Clause::Lapses(self.first_expression(&pair)?),
            Rule::needs => Clause::Needs(self.first_expression(&pair)?),
            Rule::occupies => Clause::Occupies(self.first_expression(&pair)?),
            Rule::costs => Clause::Costs(self.first_expression(&pair)?),
            Rule::seeks => {
                let mut names = self.names(&pair).into_iter();
                Clause::Seeks {
                    affordance: names.next()?,
                    venue: names.next()?,
                    kind: names.next(),
                }
            }
            Rule::considers => Clause::Considers(self.count(&pair)?.0),
            Rule::claimed_by => Clause::ClaimedBy(self.count(&pair)?.0),
            Rule::wants_done => Clause::WantsDone(self.call(&child(&pair, Rule::call)?)?),
            Rule::only_for => Clause::OnlyFor(self.names(&pair)),
            Rule::only_within => Clause::OnlyWithin(self.names(&pair)),
            Rule::otherwise => Clause::Otherwise(self.wording(&pair)?),
            Rule::takes => Clause::Takes(self.spread(&child(&pair, Rule::spread)?)?),
            Rule::steps => Clause::Steps(self.calls(&pair)?),
            Rule::together => Clause::Together(self.calls(&pair)?),
            Rule::upon => Clause::Upon(self.calls(&pair)?.pop()?),
            Rule::goes_by => Clause::GoesBy(self.first_name(&pair)?),
            Rule::kw_notable => Clause::Notable,
            Rule::uses => Clause::Uses(self.part_choices(&pair)),
            Rule::prefers => Clause::Prefers(self.names(&pair)),
            Rule::if_interrupted => Clause::Resumes(has(&pair, Rule::kw_resume)),
            Rule::partner => Clause::With(
                self.first_name(&pair)?,
                child(&pair, Rule::uses).map(|uses| self.part_choices(&uses)),
            ),
            Rule::refused => Clause::RefusedIf(self.first_expression(&pair)?),
            Rule::from_afar => Clause::FromAfar,
            Rule::waits => Clause::Waits(self.first_expression(&pair)?),
            Rule::follows => Clause::Follows(
                self.first_operand(&pair)?,
                self.spread(&child(&pair, Rule::spread)?)?,
            ),
            Rule::speed => Clause::Speed(self.first_expression(&pair)?),
            Rule::stops => Clause::Stops(self.first_operand(&pair)?),
            Rule::dodges => Clause::Dodges(self.first_operand(&pair)?),
            Rule::throws => {
                let [thing, target] = self.parts(&pair, Rule::operand)?.try_into().ok()?;
                Clause::Throws { thing, target, scatter: self.expressions(&pair)?.pop() }
            }
            Rule::about_every => Clause::AboutEvery(self.first_expression(&pair)?),
            Rule::heard => Clause::Heard(self.first_expression(&pair)?),
            Rule::seen => Clause::Seen(self.first_expression(&pair)?),
            Rule::tells | Rule::asks => self.telling(&pair)?,
            Rule::says | Rule::speaks => {
                let moment = |word: Pair| {
                    Some(match word.as_rule() {
                        Rule::kw_afterwards => Moment::Afterwards,
                        Rule::kw_stuck => Moment::Stuck,
                        Rule::kw_asked => Moment::Asked,
                        Rule::kw_refused => Moment::Refused,
                        Rule::kw_interrupted => Moment::Interrupted,
                        Rule::kw_continued => Moment::Continued,
                        Rule::kw_failed => Moment::Failed,
                        Rule::kw_offended => Moment::Offended,
                        _ => return None,
                    })
                };
                let moment = pair.clone().into_inner().find_map(moment).unwrap_or(Moment::Start);
                Clause::Says(moment, self.wording(&pair)?)
            }
            Rule::effect => Clause::Effect(self.effect(pair)?),
            Rule::shape => Clause::Shape(self.shape(&pair)?),
            Rule::shows => self.shows(&pair)?,
            _ => match self.movement(&pair) {
                Some(movement) => Clause::Movement(movement),
                None => self.cultural_clause(&pair)?,
            },
        })
    }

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
        } else {
            self.change(&child(&pair, Rule::change)?)?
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
