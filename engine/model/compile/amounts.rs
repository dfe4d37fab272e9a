//! Parameters that hold a number, such as `sum: 1..50`. Each range becomes a kind.

use super::Compiler;
use super::checker::Checker;
use crate::base::Span;
use crate::model::*;
use crate::syntax::tree::{self, Block, Clause, EventClause, Name};

/// A planner and a player's menu go through every value of a range.
const MOST_VALUES: u32 = 1_000;
const HIGHEST: u32 = 1_000_000;

fn ranges_in<'f>(block: &'f Block, ranges: &mut Vec<&'f Name>) {
    let kinds = block.parameters.iter().map(|parameter| &parameter.kind);
    ranges.extend(kinds.filter(|kind| kind.text.contains("..")));
    for (clause, _) in &block.clauses {
        if let Clause::OfEvent(EventClause::Method(method)) = clause {
            ranges_in(method, ranges);
        }
    }
}

impl Compiler<'_> {
    pub(super) fn declare_amounts(&mut self) {
        let mut ranges = Vec::new();
        for file in self.files {
            let tree::File {
                actions, mishaps, occasions, events, goals, norms, tags, stories, ..
            } = file;
            let blocks = [actions, mishaps, occasions, events, goals, norms, tags, stories];
            blocks.into_iter().flatten().for_each(|block| ranges_in(block, &mut ranges));
        }
        for range in ranges {
            let names = &mut self.model.names;
            if names.kinds.get(&range.text).is_some() || names.damaged.contains(&range.text) {
                continue;
            }
            let ends = range.text.split_once("..").and_then(|(low, high)| {
                Some((low.parse::<u32>().ok()?, high.parse::<u32>().ok()?))
            });
            let fits = |&(low, high): &(u32, u32)| {
                low <= high && high <= HIGHEST && high - low < MOST_VALUES
            };
            let Some((low, high)) = ends.filter(fits) else {
                let hint = format!(
                    "give whole numbers up to {HIGHEST}, the smaller first, that span at most {MOST_VALUES}; for more, count in tens"
                );
                self.problems.error(range.span, "a parameter cannot have this range", hint);
                names.damaged.insert(range.text.clone());
                continue;
            };
            let id = KindId::new(self.model.kinds.len());
            _ = names.kinds.declare(range, id, self.sources, self.problems);
            let (name, end) = (range.text.clone(), KindId::new(id.index() + 1));
            self.model.kinds.push(Kind {
                name,
                span: range.span,
                end,
                amounts: Some(low..=high),
                // It has no things in any table, so each of these reads as nothing.
                attributes: self.model[self.model.core.thing].attributes.clone(),
                ..Kind::default()
            });
        }
    }
}

impl Checker<'_> {
    /// A variable as an expression reads it.
    pub fn variable(&self, slot: Slot) -> Expr {
        let held = Expr::variable(slot, self.variables[slot].1);
        match held.ty.kind().is_some_and(|kind| self.model[kind].amounts.is_some()) {
            true => Expr::new(Op::AmountOf, vec![held], Type::Number),
            false => held,
        }
    }

    /// A number as the argument for a parameter of some range.
    pub fn as_amount(&mut self, mut number: Expr, kind: KindId, span: Span) -> Option<Expr> {
        let (ty, range) = (Type::Thing(kind), self.model[kind].amounts.as_ref()?);
        if number.op == Op::AmountOf && number.args[0].ty == ty {
            return number.args.pop();
        }
        let Some(constant) = number.as_constant().and_then(Value::number) else {
            return Some(Expr::new(Op::AsAmount(kind), vec![number], ty));
        };
        let whole = constant.as_whole().and_then(|whole| u32::try_from(whole).ok());
        match whole.filter(|whole| range.contains(whole)) {
            Some(whole) => Some(Expr::constant(EntityId::new(kind, whole, 0), ty)),
            None => {
                let hint = format!("give a whole number in {}", self.model[kind].name);
                self.problems.fail(span, "this amount is out of range", hint)
            }
        }
    }
}
