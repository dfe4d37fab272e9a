//! Works out quantifiers.

use smallvec::SmallVec;

use super::{Bindings, Evaluator, Flow, GO_ON, STOP, Source, Unbound};
use crate::base::Number;
use crate::model::*;

impl Evaluator<'_> {
    pub(super) fn gather(
        &self,
        quantifier: &Expr,
        gather: Gather,
        binder: &Binder,
        b: &mut Bindings,
    ) -> Value {
        let args = &quantifier.args[..];
        self.once_per_loop(quantifier, b, |b| {
            self.searching(binder.site, |search| match gather {
                Gather::Some => search.is_any(binder, &args[0], b).into(),
                Gather::Count => search.count(binder, &args[0], Number::MAX, b).into(),
                Gather::Total => search.total(binder, args, b).into(),
                Gather::Most => search.least(binder, args, -1, b).into(),
                Gather::Least => search.least(binder, args, 1, b).into(),
            })
        })
    }

    fn is_any(&self, binder: &Binder, mut filter: &Expr, b: &mut Bindings) -> bool {
        // Variables that are bound one after another are matched together, in the best order.
        let mut open: SmallVec<[Unbound; 4]> = SmallVec::from_slice(&[(binder.slot, binder.kind)]);
        while let Op::Gather(Gather::Some, inner) = &filter.op
            && open.iter().all(|&(slot, _)| slot != inner.slot)
        {
            open.push((inner.slot, inner.kind));
            filter = &filter.args[0];
        }
        let found = if open.len() == 1 {
            self.each_satisfying(binder, filter, b, &mut |_, _| STOP)
        } else {
            let parts: SmallVec<[&Expr; 4]> = filter.conjuncts().iter().collect();
            self.each_match(&parts, &open, b, &mut { usize::MAX }, &mut |_| STOP)
        };
        found.is_break() && !self.has_run_away()
    }

    /// A count, or any number above `level` if the count is.
    #[inline(never)]
    pub(super) fn count_past(
        &self,
        level: Number,
        count: &Expr,
        binder: &Binder,
        b: &mut Bindings,
    ) -> Option<Number> {
        let work_out = |b: &mut Bindings| {
            self.searching(binder.site, |search| {
                search.count(binder, &count.args[0], level, b).into()
            })
        };
        self.once_per_loop(count, b, work_out).number()
    }

    /// It may stop once the count is above `enough`.
    fn count(&self, binder: &Binder, filter: &Expr, enough: Number, b: &mut Bindings) -> Number {
        if filter.conjuncts().is_empty()
            && let population = self.facts.population(self.model.family(binder.kind))
            && population.is_exact
        {
            return Number::whole(population.at_most as i64);
        }
        let mut count = 0;
        let _ = self.each_satisfying(binder, filter, b, &mut |_, _| {
            count += 1;
            if Number::whole(count) > enough { STOP } else { GO_ON }
        });
        Number::whole(count)
    }

    fn total(&self, binder: &Binder, args: &[Expr], b: &mut Bindings) -> Option<Number> {
        let mut sum = Some(Number::ZERO);
        let _ = self.each_satisfying(binder, &args[0], b, &mut |_, b| {
            sum = sum.and_then(|sum| sum.plus(self.number(&args[1], b).unwrap_or_default()));
            GO_ON
        });
        sum
    }

    /// A tie goes by the things' own lots, so that all who ask agree on who is the richest.
    fn least(
        &self,
        binder: &Binder,
        args: &[Expr],
        sign: i64,
        b: &mut Bindings,
    ) -> Option<EntityId> {
        let mut best: Option<(i64, EntityId)> = None;
        let _ = self.each_satisfying(binder, &args[0], b, &mut |thing, b| {
            if let Some(rank) = self.number(&args[1], b).map(|measure| measure.0 * sign)
                && best.is_none_or(|(least, rival)| {
                    rank < least || (rank == least && self.facts.lot(thing) < self.facts.lot(rival))
                })
            {
                best = Some((rank, thing));
            }
            GO_ON
        });
        best.map(|(_, thing)| thing)
    }

    /// Visits each thing that a quantifier's variable can be while its filter holds.
    pub fn each_satisfying(
        &self,
        binder: &Binder,
        filter: &Expr,
        bindings: &mut Bindings,
        visit: &mut dyn FnMut(EntityId, &mut Bindings) -> Flow,
    ) -> Flow {
        let source = Source::best(filter.conjuncts(), binder.slot, 1 << binder.slot);
        if source.is_wide() && self.fails_for_all(binder, filter, bindings).is_some() {
            return GO_ON;
        }
        let source = self.unless_shut(source, binder.kind);
        self.each_candidate(source, binder.slot, binder.kind, bindings, &mut |entity, bindings| {
            if self.holds(filter, bindings) { visit(entity, bindings) } else { GO_ON }
        })
    }

    /// A part of a filter that is false whatever the variable is.
    pub(super) fn fails_for_all<'e>(
        &self,
        binder: &Binder,
        filter: &'e Expr,
        bindings: &mut Bindings,
    ) -> Option<&'e Expr> {
        let mut is_guarded = false;
        filter.conjuncts().iter().find(|part| {
            let is_skipped = part.mentions(binder.slot) || (is_guarded && part.divides());
            is_guarded |= is_skipped;
            !is_skipped && !self.holds(part, bindings)
        })
    }
}
