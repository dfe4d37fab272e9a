//! Works out ahead of time when a condition can next change, so that nothing has to poll.

use super::{Bindings, Evaluator, GO_ON, Source};
use crate::base::{DAY, Millis, Number, Time};
use crate::model::*;

// Neither bound changes what anyone does. Past either, the answer is early, and is asked for again.
/// Nobody looks further ahead.
pub(super) const HORIZON: Millis = 400 * DAY;
/// How many changes that leave a condition as it is are skipped in one go.
pub(super) const MAX_SKIPPED_CHANGES: usize = 16;

impl Evaluator<'_> {
    pub(super) fn at(&self, now: Time) -> Self {
        Self { now, ..*self }
    }

    /// When a false condition first becomes true through time alone, or `until` if it does not.
    /// The answer may be early, so ask again then. It is never late.
    pub fn next_true(&self, condition: &Expr, bindings: &mut Bindings, until: Time) -> Time {
        self.next_being(true, condition, bindings, until)
    }

    /// The same for either value.
    pub fn next_being(
        &self,
        wanted: bool,
        condition: &Expr,
        b: &mut Bindings,
        until: Time,
    ) -> Time {
        let mut time = self.now;
        for _ in 0..MAX_SKIPPED_CHANGES {
            time = self.at(time).change_before(until, condition, b);
            if time >= until || self.at(time).holds(condition, b) == wanted {
                break;
            }
        }
        time
    }

    /// Until this instant, a condition keeps its value and an amount keeps to one straight line.
    pub fn next_change(&self, expr: &Expr, bindings: &mut Bindings) -> Time {
        self.change_before(Time::NEVER, expr, bindings)
    }

    /// Like `next_change`, but no later than `until`.
    #[deny(clippy::wildcard_enum_match_arm)]
    pub(super) fn change_before(&self, until: Time, expr: &Expr, b: &mut Bindings) -> Time {
        if !expr.timed {
            return until;
        }
        let args = &expr.args[..];
        if let Op::Gather(_, binder) = &expr.op {
            return self
                .searching(binder.site, |search| search.change_among(until, binder, args, b));
        }
        // While one part is false, the others make no difference.
        if let Some(part) = args.iter().find(|part| expr.op == Op::All && !self.holds(part, b)) {
            return self.change_before(until, part, b);
        }
        let inner = args.iter().fold(until, |first, arg| self.change_before(first, arg, b));
        let of_operator = match expr.op {
            Op::Clock | Op::Weekday => Some(self.now.next(0)),
            Op::Arithmetic(..) if expr.ty == Type::Clock => {
                self.number(expr, b).map(|clock| self.now + (DAY - clock.thousandths()))
            }
            Op::Attribute(attribute) if self.model[attribute].drifts => {
                self.entity(&args[0], b).and_then(|entity| self.reaches_limit(entity, attribute))
            }
            Op::Affords(affordance) => {
                let entity = self.entity(&args[0], b).filter(|&e| self.facts.offers(e, affordance));
                entity.map(|entity| self.facts.hours(entity, affordance).next_change(self.now))
            }
            Op::Tie(relation, _) => {
                let fading = self.bond_of(relation, args, b).zip(self.model[relation].tie);
                let ends =
                    fading.and_then(|(bond, tie)| Some(bond.since + tie.lifetime(bond.value)?));
                ends.filter(|&ends| ends > self.now)
            }
            Op::Remembers(recall) => self.recollect(recall, args, b).map(|(_, ends)| ends),
            Op::Compare(_) if args[0].ty.is_quantity() => {
                self.crossing(&args[0], &args[1], inner, b)
            }
            Op::Between => [(0, 1), (0, 2), (1, 2)]
                .into_iter()
                .filter_map(|(x, y)| self.crossing(&args[x], &args[y], inner, b))
                .min(),
            // No later change is foreseen for these, beyond those of their arguments.
            Op::Constant(_)
            | Op::Variable(_)
            | Op::Attribute(_)
            | Op::Layer(_)
            | Op::Within(..)
            | Op::Readings(_)
            | Op::PlaceOf
            | Op::Distance
            | Op::Arithmetic(..)
            | Op::Compare(_)
            | Op::IsKind(_)
            | Op::At
            | Op::Sees
            | Op::Believes
            | Op::Related(_)
            | Op::AmountOf
            | Op::AsAmount(_)
            | Op::Not
            | Op::All
            | Op::Any
            | Op::If
            | Op::Gather(..) => None,
        };
        of_operator.map_or(inner, |time| time.min(inner))
    }

    /// The same for a quantifier.
    fn change_among(&self, until: Time, binder: &Binder, args: &[Expr], b: &mut Bindings) -> Time {
        let mut source = steady_source(binder, &args[0]);
        if source.is_wide()
            && let Some(part) = self.fails_for_all(binder, &args[0], b)
        {
            return self.change_before(until, part, b);
        }
        if let Source::Venues(sign) = source
            && args.len() == 1
            && is_plain_offer(&args[0])
        {
            source = Source::Timetable(sign);
        }
        let mut first = until;
        let _ = self.each_candidate(source, binder.slot, binder.kind, b, &mut |_, b| {
            first = args.iter().fold(first, |first, arg| self.change_before(first, arg, b));
            GO_ON
        });
        first
    }

    fn reaches_limit(&self, entity: EntityId, id: AttributeId) -> Option<Time> {
        let value = self.attribute(entity, id).number()?;
        let rate = self.facts.drift(entity, id);
        let limit =
            if rate > Number::ZERO { self.model[id].greatest } else { self.model[id].least };
        if rate == Number::ZERO || value == limit {
            return None;
        }
        let millis =
            (i128::from(limit.0) - i128::from(value.0)) * i128::from(DAY) / i128::from(rate.0);
        Some(self.now + (millis.min(HORIZON.into()) as Millis + 1))
    }

    /// The first instant before `until` at which two straight lines change their order.
    fn crossing(&self, left: &Expr, right: &Expr, until: Time, b: &mut Bindings) -> Option<Time> {
        let last = Time(until.min(self.now + HORIZON).0 - 1);
        if !(left.timed || right.timed) || last <= self.now {
            return None;
        }
        let mut gap = |time: Time| {
            let then = self.at(time);
            Some(i128::from(then.number(left, b)?.0) - i128::from(then.number(right, b)?.0))
        };
        let (first_gap, last_gap) = (gap(self.now)?, gap(last)?);
        if first_gap.signum() == last_gap.signum() {
            return None;
        }
        // Interpolation gives a close guess. Rounding may move the true instant, so search around it.
        let (mut before, mut after) = (self.now, last);
        let share = first_gap as f64 / (first_gap - last_gap) as f64;
        let mut guess = self.now + ((last - self.now) as f64 * share).round() as Millis;
        let mut stride = 1;
        while after - before > 1 {
            if guess <= before || guess >= after {
                guess = if stride == 1 {
                    guess.clamp(before + 1, after + -1)
                } else {
                    before + (after - before) / 2
                };
            }
            if gap(guess)?.signum() == first_gap.signum() {
                (before, guess) = (guess, guess + stride);
            } else {
                (after, guess) = (guess, guess + -stride);
            }
            stride = stride.saturating_mul(2);
        }
        Some(after)
    }
}

/// Gives each thing that could pass a filter, now or later.
pub(super) fn steady_source<'e>(binder: &Binder, filter: &'e Expr) -> Source<'e> {
    let steady = filter
        .conjuncts()
        .iter()
        .filter(|part| !part.timed || is_plain_offer(part) || only_lapses(part));
    Source::best(steady, binder.slot, 1 << binder.slot)
}

/// The index of venues lists them at all hours, so it serves for the future too.
fn is_plain_offer(condition: &Expr) -> bool {
    matches!(condition.op, Op::Affords(_)) && !condition.args[0].timed
}

/// Time alone makes no tie and no memory, so their indexes serve for the future too.
fn only_lapses(condition: &Expr) -> bool {
    let read = condition.unusual_tie().unwrap_or(condition);
    matches!(read.op, Op::Tie(..) | Op::Remembers(_)) && read.args.iter().all(|arg| !arg.timed)
}
