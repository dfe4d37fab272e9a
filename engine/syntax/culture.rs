//! Builds the tree of layers, dimensions, groups, norms and occasions.

use super::Rule;
use super::reader::{Pair, Reader, child, children, has};
use super::tree::*;

/// A layer's values are read by recursion.
const MAX_DEPTH: usize = 16;

pub(super) fn gloss(line: &Pair, words: Wording) -> Gloss {
    if has(line, Rule::kw_called) { Gloss::Called(words) } else { Gloss::Means(words) }
}

impl Reader<'_, '_> {
    pub fn descriptor(&mut self, pair: &Pair, depth: usize) -> Option<Descriptor> {
        let name = self.first_name(pair)?;
        if depth > MAX_DEPTH {
            return self.problems.fail(
                name.span,
                "this value is nested too deeply",
                format!("a layer may have {MAX_DEPTH} levels"),
            );
        }
        let values = children(pair, Rule::descriptor)
            .filter_map(|value| self.descriptor(&value, depth + 1))
            .collect();
        Some(Descriptor { name, glosses: self.glosses(pair), values })
    }

    fn glosses(&mut self, owner: &Pair) -> Vec<Gloss> {
        let mut all = Vec::new();
        for line in children(owner, Rule::gloss) {
            all.extend(self.wordings(&line).into_iter().flatten().map(|words| gloss(&line, words)));
        }
        all
    }

    pub fn dimension(&mut self, pair: &Pair) -> Option<Dimension> {
        let (range, usual) = (
            self.value_type(&child(pair, Rule::range_type)?)?,
            self.spread(&child(pair, Rule::spread)?)?,
        );
        Some(Dimension { name: self.first_name(pair)?, range, usual, glosses: self.glosses(pair) })
    }

    /// A group is also a definition, so that `hillfolk(x)` asks whether `x` is in it.
    pub fn group(&mut self, pair: &Pair) -> Option<(Block, Definition)> {
        let head = child(pair, Rule::group_head);
        let group = self.block(pair)?;
        let named = |text: &str| Name { text: text.to_owned(), span: group.name.span };
        let kind = self.names(&head?).into_iter().nth(1).unwrap_or_else(|| named("Agent"));
        let expr = |node| Expr { node, span: group.name.span };
        let lines = group.clauses.iter().filter_map(|(clause, _)| {
            if let Clause::OfGroup(GroupClause::Members(condition)) = clause {
                Some(condition.clone())
            } else {
                None
            }
        });
        let is_of_kind = expr(Node::IsKind(Box::new(expr(Node::Name(named("me")))), kind.clone()));
        let (body, parameters) = (
            expr(Node::All(std::iter::once(is_of_kind).chain(lines).collect())),
            vec![Parameter { name: named("me"), kind }],
        );
        let definition = Definition { name: group.name.clone(), parameters, body, is_group: true };
        Some((group, definition))
    }

    /// An occasion is also a relation, which holds while it lasts.
    pub fn occasion(&mut self, pair: &Pair) -> Option<(Block, Relation)> {
        let head = child(pair, Rule::head);
        let occasion = self.block(pair)?;
        let (name, parameters) = (occasion.name.clone(), self.parameters(&head?));
        let relation = Relation {
            name,
            parameters,
            mutual: None,
            is_secret: false,
            is_news: false,
            forget_after: None,
            scale: None,
            fades: None,
            most_each: None,
            means: Vec::new(),
        };
        Some((occasion, relation))
    }

    fn quoted_text(&self, owner: &Pair) -> Option<Name> {
        child(owner, Rule::quoted_path).map(|quoted| self.unquoted(&quoted))
    }

    pub fn group_clause(&mut self, pair: &Pair) -> Option<GroupClause> {
        Some(match pair.as_rule() {
            Rule::members => GroupClause::Members(self.first_expression(pair)?),
            Rule::weighs => {
                let weights: Vec<_> = children(pair, Rule::number)
                    .map(|weight| self.number(&weight))
                    .collect::<Option<_>>()?;
                GroupClause::Weighs(self.names(pair).into_iter().zip(weights).collect())
            }
            Rule::stance => {
                let mut names = self.names(pair);
                GroupClause::Stance(has(pair, Rule::kw_friendly), names.remove(0), names)
            }
            Rule::avoids => GroupClause::Avoids,
            Rule::policy => GroupClause::Policy(self.quoted_text(pair)?),
            Rule::tendency => GroupClause::Tendency(
                self.first_name(pair)?,
                self.spread(&child(pair, Rule::spread)?)?,
            ),
            _ => return self.unread(pair),
        })
    }

    /// One for each action that the line names.
    pub fn triggers(&mut self, pair: &Pair) -> Option<Vec<NormClause>> {
        if has(pair, Rule::kw_lying) {
            let listener = child(pair, Rule::name).map(|name| self.name(&name));
            return Some(vec![NormClause::ForbidsLying(listener)]);
        }
        let keyword = pair.clone().into_inner().next()?;
        let timing = match keyword.as_rule() {
            Rule::kw_forbids if has(pair, Rule::kw_ignoring) => Timing::Ignoring,
            Rule::kw_forbids if has(pair, Rule::kw_refusing) => Timing::Refusing,
            Rule::kw_forbids => Timing::Never,
            Rule::kw_before => Timing::Before,
            Rule::kw_after => Timing::After,
            Rule::kw_instead => Timing::Instead,
            _ => return self.unread(&keyword),
        };
        Some(self.calls(pair)?.into_iter().map(|call| NormClause::Trigger(timing, call)).collect())
    }

    pub fn norm_clause(&mut self, pair: &Pair) -> Option<NormClause> {
        Some(match pair.as_rule() {
            Rule::among => NormClause::Among(self.names(pair)),
            Rule::found_out => NormClause::JudgedWhenFoundOut,
            Rule::judges => NormClause::JudgesAnyone,
            Rule::judged_by => NormClause::JudgedBy(self.names(pair)),
            Rule::arising => NormClause::Upon(self.first_expression(pair)?),
            Rule::again => match child(pair, Rule::for_any) {
                Some(any) => {
                    let message = "a norm rests only for the same things";
                    return self.problems.fail(self.span(&any), message, "leave out `for any`");
                }
                None => NormClause::Again(self.first_expression(pair)?),
            },
            Rule::requires | Rule::mended => {
                let within = self.condition(child(pair, Rule::leeway))?;
                match (pair.as_rule(), child(pair, Rule::course)) {
                    (_, None) => NormClause::RequiresState(self.first_expression(pair)?, within),
                    (Rule::mended, Some(course)) => {
                        NormClause::MendedBy(self.course(&course)?, within)
                    }
                    (_, Some(course)) => NormClause::Requires(self.course(&course)?, within),
                }
            }
            Rule::worth => NormClause::Worth(self.count(pair)?.0),
            Rule::offence => NormClause::Offence(self.first_expression(pair)?),
            Rule::source => NormClause::Source(self.quoted_text(pair)?.text),
            _ => return self.unread(pair),
        })
    }

    fn course(&mut self, course: &Pair) -> Option<Vec<Due>> {
        let due = |due: Pair| {
            let times = match child(&due, Rule::repetition) {
                Some(times) => Some(self.count(&times)?),
                None => None,
            };
            Some(Due { calls: self.calls(&due)?, times })
        };
        children(course, Rule::due).map(due).collect()
    }

    /// An occasion starts as a mishap does, so it also has some clauses of an action.
    pub fn occasion_clause(&mut self, pair: &Pair) -> Option<Clause> {
        Some(Clause::OfOccasion(match pair.as_rule() {
            Rule::calendar => {
                let day = self
                    .first_name(pair)
                    .map(|name| Expr { span: name.span, node: Node::Name(name) });
                let period = day.or_else(|| self.expression(child(pair, Rule::quantity)?))?;
                OccasionClause::Calendar(period, self.clock(&child(pair, Rule::clock)?)?)
            }
            Rule::lasts => OccasionClause::Lasts(self.first_expression(pair)?),
            Rule::role => {
                let call = self.call(&child(pair, Rule::call)?);
                let filter = self.condition(child(pair, Rule::filter))?;
                OccasionClause::Role(self.parameter(&child(pair, Rule::parameter)?)?, filter, call?)
            }
            _ => return self.action_clause(pair).map(Clause::OfAction),
        }))
    }
}
