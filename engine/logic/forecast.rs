//! Foresight for conditions about many things. A count of hundreds changes hundreds of times, and
//! nobody need stop at each. So one pass through the things gives bounds on the count at any later
//! time, and on how far changes to some of them could move it.

use super::foresight::{HORIZON, MAX_SKIPPED_CHANGES, steady_source};
use super::intervals::{Interval, join, share};
use super::{Bindings, Evaluator, GO_ON, STOP};
use crate::base::{DAY, Number, Time};
use crate::model::*;

/// With fewer things than this, to look again after each change is cheap enough.
const MANY_THINGS: usize = 16;
/// How far rounding may take an amount off its straight line, in millionths.
const WOBBLE: i128 = 1_000;
/// More changes than this are as good as any number.
const COUNTLESS: u32 = 1 << 24;

/// What may happen to the things that a condition counts or totals, with it staying false.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Leeway {
    /// So many of them may change.
    pub changes: u32,
    /// After its change, none may add more than this to a total of an amount that has no bounds.
    pub largest_share: Number,
}

impl Leeway {
    const BOUNDLESS: Self = Self { changes: COUNTLESS, largest_share: Number::MAX };

    pub fn and(self, other: Self) -> Self {
        let largest_share = self.largest_share.min(other.largest_share);
        Self { changes: self.changes.min(other.changes), largest_share }
    }
}

/// How a condition can go on from now.
enum Outlook {
    /// `is_fragile` says that a change to any thing that it counts could alter it.
    Settled {
        holds: bool,
        until: Time,
        is_fragile: bool,
    },
    /// An `or` if its flag is set, and otherwise an `and`.
    Joined(bool, Vec<Outlook>),
    Not(Box<Outlook>),
    Compare(Comparison, Box<[Prospect; 2]>),
}

/// How an amount can go on from now.
enum Prospect {
    Course(Course),
    Arithmetic(Operator, Box<[Prospect; 2]>),
    /// The branch that is taken now, for as long as its test has this value.
    Branch(Box<(Outlook, bool, Prospect)>),
    Unknown,
}

/// A sum of amounts that each keep to a line for a while. Pairs are downwards and upwards.
#[derive(Default)]
struct Course {
    value: i128,
    per_day: [i128; 2],
    wobble: i128,
    /// By time: how far all the jumps up to then can have taken it.
    jumps: Vec<(Time, [i128; 2])>,
    /// How far a change to one thing can take it.
    swing: i128,
}

/// A time, and a number of things that have changed by then.
#[derive(Clone, Copy)]
struct Future {
    now: Time,
    then: Time,
    changes: u32,
}

impl Course {
    fn range(&self, Future { now, then, changes }: Future) -> Interval {
        let jumps = &self.jumps[..self.jumps.partition_point(|&(time, _)| time <= then)];
        let [down, up] = [0, 1].map(|side| {
            let drift = self.per_day[side].saturating_mul((then - now).into()) / i128::from(DAY);
            let wobble = if then > now { self.wobble } else { 0 };
            drift
                + wobble
                + jumps.last().map_or(0, |jump| jump.1[side])
                + self.swing * i128::from(changes)
        });
        Interval::new(self.value - down, self.value + up)
    }

    /// From `time` on, a share that is now `value` may be anywhere in `range`.
    fn add_jump(&mut self, time: Time, value: i128, range: Interval) {
        self.jumps.push((time, [(value - range.low).max(0), (range.high - value).max(0)]));
    }

    fn finished(mut self) -> Prospect {
        self.jumps.sort_unstable();
        let mut sums = [0, 0];
        for (_, jump) in &mut self.jumps {
            sums = [sums[0] + jump[0], sums[1] + jump[1]];
            *jump = sums;
        }
        Prospect::Course(self)
    }
}

impl Prospect {
    fn range(&self, future: Future) -> Interval {
        match self {
            Prospect::Course(course) => course.range(future),
            Prospect::Arithmetic(operator, sides) => {
                sides[0].range(future).combine(*operator, sides[1].range(future))
            }
            Prospect::Branch(branch) if branch.0.verdict(future) == Some(branch.1) => {
                branch.2.range(future)
            }
            Prospect::Branch(_) | Prospect::Unknown => Interval::ANY,
        }
    }
}

impl Outlook {
    /// The value that it is sure to have all the way to some future.
    fn verdict(&self, future: Future) -> Option<bool> {
        match self {
            &Outlook::Settled { holds, until, is_fragile } => {
                (future.then < until && !(is_fragile && future.changes > 0)).then_some(holds)
            }
            Outlook::Joined(decisive, parts) => {
                join(*decisive, parts.iter().map(|part| part.verdict(future)))
            }
            Outlook::Not(inner) => inner.verdict(future).map(|value| !value),
            Outlook::Compare(how, sides) => {
                sides[0].range(future).compare(*how, sides[1].range(future))
            }
        }
    }
}

pub(super) fn has_sum(expr: &Expr) -> bool {
    expr.contains(&mut |part| matches!(part.op, Op::Gather(Gather::Count | Gather::Total, _)))
}

struct Forecaster<'f> {
    present: Evaluator<'f>,
    until: Time,
    /// How many things the counts and totals have gone through.
    things: usize,
    largest_share: Number,
}

impl Forecaster<'_> {
    fn value_now(&self, outlook: &Outlook) -> Option<bool> {
        outlook.verdict(Future { now: self.present.now, then: self.present.now, changes: 0 })
    }

    /// It reads what evaluating would read, so a guard still guards, and it is sure of the present.
    fn outlook(&mut self, condition: &Expr, b: &mut Bindings) -> Outlook {
        let args = &condition.args[..];
        if let Op::All | Op::Any = condition.op {
            let (decisive, mut parts) = (condition.op == Op::Any, Vec::new());
            for arg in args {
                let part = self.outlook(arg, b);
                if self.value_now(&part) == Some(decisive) {
                    return part;
                }
                parts.push(part);
            }
            return Outlook::Joined(decisive, parts);
        }
        if condition.op == Op::Not {
            return Outlook::Not(Box::new(self.outlook(&args[0], b)));
        }
        if let Op::Gather(Gather::Some, binder) = &condition.op {
            let (holds, until) = self.present.searching(binder.site, |search| {
                search.outlook_of_any(binder, &args[0], self.until, b)
            });
            return Outlook::Settled { holds, until, is_fragile: false };
        }
        if let Op::Compare(how) = condition.op
            && args[0].ty.is_quantity()
            && has_sum(condition)
            && let sides = [0, 1].map(|side| self.prospect(&args[side], b))
            && let outlook = Outlook::Compare(how, Box::new(sides))
            && self.value_now(&outlook).is_some()
        {
            return outlook;
        }
        let (holds, until) = self.present.value_and_flip(condition, self.until, b);
        Outlook::Settled { holds, until, is_fragile: has_sum(condition) }
    }

    #[expect(clippy::wildcard_enum_match_arm, reason = "knowing nothing is always safe")]
    fn prospect(&mut self, amount: &Expr, b: &mut Bindings) -> Prospect {
        let args = &amount.args[..];
        match amount.op {
            _ if !has_sum(amount) => {
                let Some(value) = self.present.number(amount, b) else { return Prospect::Unknown };
                let mut course = Course::default();
                let bends = self.present.follow_line(amount, value, self.until, &mut course, b);
                course.add_jump(
                    bends,
                    0,
                    Interval { low: -1 << 64, high: 1 << 64, ..Interval::ANY },
                );
                course.finished()
            }
            Op::Arithmetic(operator, _) if amount.ty != Type::Clock => {
                let sides = [0, 1].map(|side| self.prospect(&args[side], b));
                Prospect::Arithmetic(operator, Box::new(sides))
            }
            Op::If => {
                let test = self.outlook(&args[0], b);
                let Some(holds) = self.value_now(&test) else { return Prospect::Unknown };
                let taken = self.prospect(&args[if holds { 1 } else { 2 }], b);
                Prospect::Branch(Box::new((test, holds, taken)))
            }
            Op::Gather(Gather::Count | Gather::Total, ref binder) => {
                let present = self.present;
                present.searching(binder.site, |search| self.sum(search, binder, amount, b))
            }
            _ => Prospect::Unknown,
        }
    }

    fn sum(
        &mut self,
        search: &Evaluator,
        binder: &Binder,
        sum: &Expr,
        b: &mut Bindings,
    ) -> Prospect {
        let (filter, measure, until) = (&sum.args[0], sum.args.get(1), self.until);
        let (range, mut course, mut largest) = (share_of(search.model, sum), Course::default(), 0);
        let source = steady_source(binder, filter);
        let _ = search.each_candidate(source, binder.slot, binder.kind, b, &mut |_, b| {
            self.things += 1;
            let (counts, mut ends) = search.value_and_flip(filter, until, b);
            let mut value = Number::ZERO;
            match measure {
                Some(measure) if counts => {
                    value = search.number(measure, b).unwrap_or_default();
                    ends = search.follow_line(measure, value, ends, &mut course, b);
                }
                None if counts => {
                    value = Number::ONE;
                    course.value += i128::from(value.0);
                }
                Some(_) | None => {}
            }
            largest = value.0.saturating_abs().max(largest);
            if ends < until {
                course.add_jump(ends, value.0.into(), range);
            }
            GO_ON
        });
        course.swing = range.high - range.low;
        if range.is_unbounded() && measure.is_some_and(|measure| !measure.timed) {
            let allowed = largest.saturating_mul(2).saturating_add(Number::SCALE);
            self.largest_share = self.largest_share.min(Number(allowed));
            course.swing = i128::from(allowed) + i128::from(largest);
        }
        course.finished()
    }
}

/// What one thing can add to a count or a total, in a town of any size.
pub(super) fn share_of(model: &Model, sum: &Expr) -> Interval {
    share(model, sum, &|_| u32::MAX as usize)
}

impl Evaluator<'_> {
    /// A condition's value, and until when it is sure to keep that.
    pub(super) fn value_and_flip(
        &self,
        condition: &Expr,
        until: Time,
        b: &mut Bindings,
    ) -> (bool, Time) {
        let holds = self.holds(condition, b);
        (holds, self.next_being(!holds, condition, b, until))
    }

    /// The same for `some`, which needs only one thing to go on holding.
    fn outlook_of_any(
        &self,
        binder: &Binder,
        filter: &Expr,
        until: Time,
        b: &mut Bindings,
    ) -> (bool, Time) {
        let source = steady_source(binder, filter);
        if let Some(part) = self.fails_for_all(binder, filter, b) {
            return (false, self.next_true(part, b, until));
        }
        let (mut first, mut witnessed) = (until, None);
        let _ = self.each_candidate(source, binder.slot, binder.kind, b, &mut |_, b| {
            if self.holds(filter, b) {
                witnessed = Some(self.next_being(false, filter, b, until));
                return STOP;
            }
            first = self.next_true(filter, b, first);
            GO_ON
        });
        (witnessed.is_some(), witnessed.unwrap_or(first))
    }

    /// Adds an amount to a course. Gives the time at which it may leave its line, or else `until`.
    fn follow_line(
        &self,
        amount: &Expr,
        value: Number,
        until: Time,
        course: &mut Course,
        b: &mut Bindings,
    ) -> Time {
        course.value += i128::from(value.0);
        let bends = self.change_before(until, amount, b);
        let last = bends + -1;
        if amount.timed && last > self.now {
            let change = i128::from(self.at(last).number(amount, b).unwrap_or_default().0)
                - i128::from(value.0);
            if change != 0 {
                let per_day = change.abs() * i128::from(DAY) / i128::from(last - self.now) + 1;
                course.per_day[usize::from(change > 0)] += per_day;
                course.wobble += WOBBLE;
            }
        }
        bends
    }

    /// Like `next_true`, but it also says what may change meanwhile. It gives up time for leeway,
    /// so that whoever waits looks again only when about half of the margin may be gone.
    pub(super) fn forecast(
        &self,
        condition: &Expr,
        b: &mut Bindings,
        until: Time,
    ) -> (Time, Leeway) {
        let (mut now, until, mut leeway) =
            (self.now, until.min(self.now + HORIZON), Leeway::BOUNDLESS);
        for _ in 0..MAX_SKIPPED_CHANGES {
            if now >= until {
                break;
            }
            let present = self.at(now);
            let mut forecaster =
                Forecaster { present, until, things: 0, largest_share: Number::MAX };
            let outlook = forecaster.outlook(condition, b);
            let is_false =
                |then, changes| outlook.verdict(Future { now, then, changes }) == Some(false);
            if !is_false(now, 0) && now > self.now {
                break;
            }
            let most_changes = |then| {
                let powers = (0..=COUNTLESS.ilog2()).map(|power| 1 << power);
                powers.take_while(|&changes| is_false(then, changes)).last().unwrap_or(0)
            };
            let changes = match most_changes(now) {
                COUNTLESS => COUNTLESS,
                _ if forecaster.things < MANY_THINGS => 0,
                at_first => most_changes(until + -1).max(at_first / 2),
            };
            leeway = leeway.and(Leeway { changes, largest_share: forecaster.largest_share });
            let (mut safe, mut doubtful) = (now, until);
            while doubtful - safe > 1 {
                let middle = safe + (doubtful - safe) / 2;
                *(if is_false(middle, changes) { &mut safe } else { &mut doubtful }) = middle;
            }
            if changes == 0 && doubtful < until {
                // Bounds cannot tell that two drifts keep apart, as their lines can.
                doubtful = doubtful.max(present.change_before(until, condition, b));
            }
            now = doubtful;
            if (1..COUNTLESS).contains(&changes) {
                break;
            }
        }
        (now, leeway)
    }
}
