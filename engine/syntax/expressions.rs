//! Builds the tree of an expression.

use super::Rule;
use super::reader::{Pair, Reader, child, children, has};
use super::tree::*;

/// Every later pass recurses over the tree, so its depth is capped here, once.
const MAX_DEPTH: usize = 100;

impl Reader<'_, '_> {
    pub fn first_expression(&mut self, owner: &Pair) -> Option<Expr> {
        self.expression(child(owner, Rule::expression)?)
    }

    /// The expression of a `where` or an `if` that may be left out. `None` after an error.
    pub fn condition(&mut self, owner: Option<Pair>) -> Option<Option<Expr>> {
        match owner {
            Some(owner) => self.first_expression(&owner).map(Some),
            None => Some(None),
        }
    }

    pub fn expressions(&mut self, owner: &Pair) -> Option<Vec<Expr>> {
        self.parts(owner, Rule::expression)
    }

    pub fn parts(&mut self, owner: &Pair, rule: Rule) -> Option<Vec<Expr>> {
        children(owner, rule).map(|part| self.expression(part)).collect()
    }

    fn boxed(&mut self, owner: &Pair, rule: Rule) -> Option<Box<Expr>> {
        self.expression(child(owner, rule)?).map(Box::new)
    }

    pub fn call(&mut self, pair: &Pair) -> Option<Call> {
        let arguments = self.expressions(&child(pair, Rule::arguments)?)?;
        Some(Call { name: self.first_name(pair)?, arguments, span: self.span(pair) })
    }

    pub fn expression(&mut self, mut pair: Pair) -> Option<Expr> {
        while is_level(pair.as_rule()) && pair.clone().into_inner().len() == 1 {
            pair = pair.into_inner().next()?;
        }
        let levels = match pair.as_rule() {
            // These nest once for each link of the chain.
            Rule::sum | Rule::product | Rule::operand => pair.clone().into_inner().len() / 2,
            _ => 1,
        };
        let span = self.span(&pair);
        if self.depth + levels > MAX_DEPTH {
            let hint = "give parts of it names with `define`";
            return self.problems.fail(span, "this expression is nested too deeply", hint);
        }
        self.depth += levels;
        let node = self.node(&pair);
        self.depth -= levels;
        Some(Expr { node: node?, span })
    }

    fn node(&mut self, pair: &Pair) -> Option<Node> {
        Some(match pair.as_rule() {
            Rule::expression => Node::Any(self.parts(pair, Rule::conjunction)?),
            Rule::one_of => Node::Any(self.expressions(pair)?),
            Rule::conjunction => Node::All(self.parts(pair, Rule::negation)?),
            Rule::negation => {
                let inner = self.boxed(pair, Rule::comparison)?;
                let denied = children(pair, Rule::kw_not).count() % 2 == 1;
                if denied { Node::Not(inner) } else { Node::All(vec![*inner]) }
            }
            Rule::comparison => self.comparison(pair)?,
            Rule::sum | Rule::product => self.arithmetic(pair)?,
            Rule::signed => Node::Negate(self.boxed(pair, Rule::operand)?),
            Rule::operand => self.operand(pair)?,
            Rule::clock => Node::Clock(self.clock(pair)?),
            Rule::quantity => {
                let unit = child(pair, Rule::unit).map(|unit| self.name(&unit));
                Node::Quantity(self.number(&child(pair, Rule::number)?)?, unit)
            }
            Rule::conditional => {
                let [test, then, otherwise] = self.expressions(pair)?.try_into().ok()?;
                Node::If(Box::new(test), Box::new(then), Box::new(otherwise))
            }
            Rule::quantified => Node::Quantified(Box::new(self.quantified(pair)?)),
            Rule::kw_yes => Node::Truth(true),
            Rule::kw_no => Node::Truth(false),
            Rule::kw_nothing => Node::Nothing,
            Rule::reference if has(pair, Rule::arguments) => Node::Call(self.call(pair)?),
            Rule::reference => Node::Name(self.first_name(pair)?),
            _ => return self.unread(pair),
        })
    }

    fn comparison(&mut self, pair: &Pair) -> Option<Node> {
        let left = self.boxed(pair, Rule::sum)?;
        let tail = pair.clone().into_inner().next_back()?;
        let node = match tail.as_rule() {
            Rule::order => {
                let comparison = match child(&tail, Rule::order_sign)?.as_str() {
                    "<" => Comparison::Less,
                    "<=" => Comparison::AtMost,
                    ">" => Comparison::Greater,
                    ">=" => Comparison::AtLeast,
                    _ => return self.unread(&tail),
                };
                Node::Compare(comparison, left, self.boxed(&tail, Rule::sum)?)
            }
            Rule::is_kind => Node::IsKind(left, self.first_name(&tail)?),
            Rule::is_same => Node::Compare(Comparison::Is, left, self.boxed(&tail, Rule::sum)?),
            Rule::at => Node::At(left, self.boxed(&tail, Rule::sum)?),
            Rule::sees => Node::Sees(left, self.boxed(&tail, Rule::sum)?),
            Rule::believes => Node::Believes(left, self.boxed(&tail, Rule::expression)?),
            Rule::remembers => Node::Remembers {
                who: left,
                deed: self.call(&child(&tail, Rule::call)?)?,
                within: self.parts(&tail, Rule::sum)?.pop().map(Box::new),
                doubts: has(&tail, Rule::kw_doubts),
            },
            Rule::affords => Node::Affords(left, self.first_name(&tail)?),
            Rule::between => {
                let [from, to] = self.parts(&tail, Rule::sum)?.try_into().ok()?;
                Node::Between(left, Box::new(from), Box::new(to))
            }
            _ => return self.unread(&tail),
        };
        let denied = has(&tail, Rule::kw_not);
        Some(if denied { Node::Not(Box::new(Expr { node, span: self.span(pair) })) } else { node })
    }

    fn arithmetic(&mut self, pair: &Pair) -> Option<Node> {
        let mut parts = pair.clone().into_inner();
        let mut left = self.expression(parts.next()?)?;
        while let (Some(sign), Some(right)) = (parts.next(), parts.next()) {
            let operator = match sign.as_str() {
                "+" => Operator::Add,
                "-" => Operator::Subtract,
                "*" => Operator::Multiply,
                "/" => Operator::Divide,
                _ => return self.unread(&sign),
            };
            let right = self.expression(right)?;
            let span = left.span.to(right.span);
            left = Expr { node: Node::Arithmetic(operator, Box::new(left), Box::new(right)), span };
        }
        Some(left.node)
    }

    fn operand(&mut self, pair: &Pair) -> Option<Node> {
        let primary = pair.clone().into_inner().find(|part| part.as_rule() != Rule::open_paren)?;
        let mut subject = self.expression(primary)?;
        for name in self.names(pair) {
            let span = subject.span.to(name.span);
            subject = Expr { node: Node::Attribute(Box::new(subject), name), span };
        }
        Some(subject.node)
    }

    fn quantified(&mut self, pair: &Pair) -> Option<Quantified> {
        let quantifier = match pair.clone().into_inner().next()?.as_rule() {
            Rule::kw_some => Quantifier::Some,
            Rule::kw_no => Quantifier::No,
            Rule::kw_every => Quantifier::Every,
            Rule::kw_count => Quantifier::Count,
            Rule::kw_total => Quantifier::Total,
            Rule::kw_most => Quantifier::Most,
            Rule::kw_least => Quantifier::Least,
            _ => return self.unread(pair),
        };
        let Parameter { name: variable, kind } = self.parameter(&child(pair, Rule::parameter)?)?;
        let filter = self.condition(child(pair, Rule::filter))?;
        let body = match child(pair, Rule::expression).or_else(|| child(pair, Rule::sum)) {
            Some(body) => Some(self.expression(body)?),
            None => None,
        };
        Some(Quantified { quantifier, variable, kind, filter, body })
    }
}

/// A level of precedence, which means nothing when it has a single part.
fn is_level(rule: Rule) -> bool {
    use Rule::*;
    matches!(
        rule,
        expression | conjunction | negation | comparison | sum | product | signed | operand
    )
}
