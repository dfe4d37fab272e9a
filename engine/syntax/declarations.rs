//! Builds the tree of declarations and clauses.

use super::Rule;
use super::reader::{Pair, Reader, child, children, has};
use super::tree::*;
use crate::base::{Hours, Number, Span};

impl Reader<'_, '_> {
    pub fn file(&mut self, root: Pair) -> File {
        let mut file = File::default();
        for pair in root.into_inner() {
            match pair.as_rule() {
                Rule::import => file.imports.extend(self.import(&pair)),
                Rule::affordance => file.affordances.extend(self.names(&pair)),
                Rule::relation => file.relations.extend(self.relation(&pair)),
                Rule::definition => file.definitions.extend(self.definition(&pair)),
                Rule::kind => file.kinds.extend(self.kind(pair)),
                Rule::goal => file.goals.extend(self.block(pair)),
                Rule::action => file.actions.extend(self.block(pair)),
                Rule::event => file.events.extend(self.block(pair)),
                Rule::bad_declaration => self.bad_declaration(&pair),
                _ => {}
            }
        }
        file.damaged = std::mem::take(&mut self.damaged);
        file
    }

    fn import(&self, pair: &Pair) -> Option<Name> {
        let name = self.name(&pair.clone().into_inner().next_back()?);
        Some(Name { text: name.text.trim_matches('"').to_owned(), ..name })
    }

    fn relation(&self, pair: &Pair) -> Option<Relation> {
        let mutual = child(pair, Rule::kw_mutual).map(|word| self.span(&word));
        Some(Relation { name: self.first_name(pair)?, parameters: self.parameters(pair), mutual })
    }

    fn definition(&mut self, pair: &Pair) -> Option<Definition> {
        let name = self.first_name(pair)?;
        let Some(body) = self.first_expression(pair) else {
            self.damaged.push(name.text);
            return None;
        };
        Some(Definition { name, parameters: self.parameters(pair), body })
    }

    fn parameters(&self, owner: &Pair) -> Vec<Parameter> {
        let list = child(owner, Rule::parameters).unwrap_or_else(|| owner.clone());
        children(&list, Rule::parameter).filter_map(|pair| self.parameter(&pair)).collect()
    }

    pub fn parameter(&self, pair: &Pair) -> Option<Parameter> {
        let [name, kind] = self.names(pair).try_into().ok()?;
        Some(Parameter { name, kind })
    }

    fn kind(&mut self, pair: Pair) -> Option<Kind> {
        self.report_damage(&pair, Rule::kind_head, Rule::kind_clause);
        let clauses = children(&pair, Rule::kind_clause).filter_map(|c| c.into_inner().next());
        let mut members = Vec::new();
        for clause in clauses {
            match self.member(&clause) {
                Some(member) => members.push(member),
                None => self.damaged.extend(self.first_name(&clause).map(|name| name.text)),
            }
        }
        let mut names = self.names(&child(&pair, Rule::kind_head)?).into_iter();
        Some(Kind { name: names.next()?, parent: names.next(), members })
    }

    fn member(&mut self, pair: &Pair) -> Option<Member> {
        let name = self.first_name(pair);
        Some(match pair.as_rule() {
            Rule::attribute | Rule::starting_value => {
                let ty = match pair.as_rule() {
                    Rule::attribute => Some(self.value_type(&pair.clone().into_inner().nth(2)?)?),
                    _ => None,
                };
                let start = child(pair, Rule::spread).and_then(|start| self.spread(&start));
                let drift = child(pair, Rule::drift).and_then(|drift| {
                    Some(Drift {
                        rate: self.first_expression(&drift)?,
                        per: self.first_name(&drift)?,
                    })
                });
                Member::Attribute {
                    name: name?,
                    ty,
                    start: start.map(Box::new),
                    drift: drift.map(Box::new),
                }
            }
            Rule::offer => Member::Affords(self.offer(pair.clone())?),
            Rule::holds => Member::Holds { count: self.count(pair), kind: name? },
            Rule::secret => Member::Secret(name?),
            Rule::forget => {
                Member::Forget { attribute: name?, after: self.first_expression(pair)? }
            }
            Rule::crossed_by => Member::CrossedBy(name?),
            _ => Member::Called(self.wording(pair)?),
        })
    }

    fn value_type(&mut self, pair: &Pair) -> Option<ValueType> {
        Some(match pair.as_rule() {
            Rule::range_type => {
                let ends = children(pair, Rule::signed_number).map(|end| self.number(&end));
                let ends: Vec<Number> = ends.collect::<Option<_>>()?;
                ValueType::Range(*ends.first()?, ends.get(1).copied(), self.span(pair))
            }
            Rule::yes_no_type => ValueType::YesNo,
            Rule::choice_type => ValueType::Choice(self.names(pair)),
            Rule::optional_type => ValueType::Optional(self.first_name(pair)?),
            _ => ValueType::Named(self.name(pair)),
        })
    }

    fn count(&mut self, owner: &Pair) -> Option<(Number, Span)> {
        let pair = child(owner, Rule::number)?;
        Some((self.number(&pair)?, self.span(&pair)))
    }

    pub fn offer(&mut self, pair: Pair) -> Option<Offer> {
        let mut hours = Hours::ALWAYS;
        if let Some(given) = child(&pair, Rule::hours) {
            let ends: Vec<_> = children(&given, Rule::clock).map(|end| self.clock(&end)).collect();
            hours = Hours { opens: ends[0]?, closes: ends[1]? };
            if hours.opens == hours.closes {
                let hint = "for all day, leave the hours out";
                return self.problems.fail(self.span(&given), "these hours are empty", hint);
            }
        }
        Some(Offer { affordance: self.first_name(&pair)?, hours })
    }

    fn spread(&mut self, pair: &Pair) -> Option<Spread> {
        let mut ends = self.expressions(pair)?.into_iter();
        Some(Spread { low: ends.next()?, high: ends.next() })
    }

    fn block(&mut self, pair: Pair) -> Option<Block> {
        let (head_rule, clause_rule) = match pair.as_rule() {
            Rule::goal => (Rule::head, Rule::goal_clause),
            Rule::action => (Rule::head, Rule::action_clause),
            Rule::event => (Rule::head, Rule::event_clause),
            _ => (Rule::method_head, Rule::method_clause),
        };
        self.report_damage(&pair, head_rule, clause_rule);
        let mut lost = Vec::new();
        let mut clauses = Vec::new();
        for inner in pair.clone().into_inner() {
            let (span, text) = (self.span(&inner), inner.as_str());
            let clause = match inner.as_rule() {
                Rule::method => self.block(inner).map(Clause::Method),
                rule if rule == clause_rule => self.clause(inner.into_inner().next()?),
                Rule::bad_clause | Rule::unclosed => None,
                _ => continue,
            };
            match clause {
                Some(clause) => clauses.push((clause, span)),
                None => lost.push(text.to_owned()),
            }
        }
        let head = child(&pair, head_rule)?;
        let (name, parameters) = (self.first_name(&head)?, self.parameters(&head));
        Some(Block { name, parameters, clauses, lost })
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
            Rule::wants_done => Clause::WantsDone(self.call(&child(&pair, Rule::call)?)?),
            Rule::only_for => Clause::OnlyFor(self.names(&pair)),
            Rule::only_within => Clause::OnlyWithin(self.names(&pair)),
            Rule::otherwise => Clause::Otherwise(self.wording(&pair)?),
            Rule::takes => Clause::Takes(self.spread(&child(&pair, Rule::spread)?)?),
            Rule::steps => {
                let steps = children(&pair, Rule::call).map(|step| self.call(&step));
                Clause::Steps(steps.collect::<Option<_>>()?)
            }
            Rule::says => {
                let moment = match (has(&pair, Rule::kw_afterwards), has(&pair, Rule::kw_stuck)) {
                    (true, _) => Moment::Afterwards,
                    (_, true) => Moment::Stuck,
                    _ => Moment::Start,
                };
                Clause::Says(moment, self.wording(&pair)?)
            }
            _ => Clause::Effect(self.effect(pair)?),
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
        let condition = match filter.or_else(|| child(&pair, Rule::effect_if)) {
            Some(owner) => Some(self.first_expression(&owner)?),
            None => None,
        };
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

    fn wording(&mut self, owner: &Pair) -> Option<Wording> {
        let pair = child(owner, Rule::wording)?;
        let mut pieces = Vec::new();
        for piece in child(&pair, Rule::text)?.into_inner() {
            match piece.as_rule() {
                Rule::letters => pieces.push(Piece::Text(self.name(&piece).text)),
                Rule::escape => pieces.push(Piece::Text(piece.as_str()[1..].to_owned())),
                Rule::blank => pieces.push(Piece::Blank(self.first_expression(&piece)?)),
                _ => {}
            }
        }
        Some(Wording { language: self.name(&child(&pair, Rule::language)?), pieces })
    }
}
