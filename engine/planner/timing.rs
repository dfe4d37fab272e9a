//! When each step of a plan would begin. The searches hold time still, so this is what keeps a
//! plan from reaching a step after a sign has gone off or an hour has passed.

use smallvec::SmallVec;

use super::hypothesis::Hypothesis;
use super::{Situation, Step};
use crate::base::{DAY, HOUR, MINUTE, Millis, Number, Time};
use crate::logic::{Bindings, Evaluator};
use crate::model::*;

/// An agent who must be done by some time, or be somewhere before it shuts, allows this much more.
const TIME_TO_SPARE: Millis = MINUTE;
const WEEK: Millis = 7 * DAY;

/// How fast the agent gets through its steps.
#[derive(Clone, Copy)]
pub struct Pace<'a> {
    /// When the first step begins.
    pub start: Time,
    /// The first step is under way.
    pub has_begun: bool,
    /// What is done in place of `go`.
    pub gait: ActionId,
    /// How long the route from one place to another takes at some speed, if there is one.
    pub walk: &'a dyn Fn(EntityId, EntityId, Number) -> Option<Millis>,
}

/// When a plan must begin, and how long it takes at most.
#[derive(Clone, Copy, Debug)]
pub struct Departure {
    pub time: Time,
    pub takes: Millis,
}

impl Departure {
    /// With the time that it keeps to spare.
    pub fn ends(self) -> Time {
        self.time + self.takes + TIME_TO_SPARE
    }
}

/// What is taken for the length of an action that `takes` a range.
#[derive(Clone, Copy)]
enum Length {
    Middle,
    Longest,
}

/// Whether a step may be taken at a later stretch of the hours that it needs, such as tomorrow's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reopening {
    Counts,
    /// For a search that would otherwise fill the night with steps that only pass the time.
    Ignored,
}

/// No route is worth measuring if there is this much time for what takes `estimate` in a straight
/// line.
pub fn ample_time_for(estimate: Millis) -> Millis {
    estimate.saturating_mul(3).saturating_add(HOUR)
}

/// Streets make a walk about a third longer than the straight line.
pub fn rough_walking_time(metres: Number, speed: Number) -> Option<Millis> {
    (speed.0 > 0).then(|| Some(metres.over(speed)?.thousandths().min(1 << 40) * 4 / 3))?
}

/// Lends `run` the situation as it would be once the agent had walked to a place.
pub fn after_walk_to<T>(
    situation: Situation,
    place: EntityId,
    run: impl FnOnce(Situation) -> T,
) -> Option<T> {
    let mut state = Hypothesis::ignoring_offence(situation);
    state.take(&state.walk_to(place)).ok()?;
    Some(run(Situation { beliefs: &state, ..situation }))
}

fn at(evaluator: Evaluator, now: Time) -> Evaluator {
    Evaluator { now, ..evaluator }
}

impl Hypothesis<'_> {
    /// The position of a need of `step` that holds in this state, and will not by the time that
    /// the steps `before` it are done. `cost` is what those cost.
    pub fn missed_need<'s>(
        &self,
        step: &Step,
        before: impl Iterator<Item = &'s Step>,
        cost: Millis,
        reopening: Reopening,
    ) -> Option<usize> {
        let (situation, evaluator) = (self.situation, self.evaluator());
        let (pace, needs) = (situation.pace?, step.work.needs(situation.model));
        let is_looking_ahead = pace.start < situation.now;
        let latest = if is_looking_ahead { Time::NEVER } else { pace.start + ample_time_for(cost) };
        let lapse = |(position, Need { condition, .. }): (usize, &Need)| {
            let bindings = &mut step.bindings();
            let may_lapse = condition.reads_clock()
                && evaluator.next_change(condition, bindings) < latest
                && evaluator.holds(condition, bindings);
            let denied = may_lapse.then(|| condition.clone().denied())?;
            Some((evaluator.next_true(&denied, bindings, situation.now + WEEK), position))
        };
        let lapses: SmallVec<[(Time, usize); 2]> =
            needs.iter().enumerate().filter_map(lapse).collect();
        let (first_lapse, first) = lapses.iter().copied().min()?;
        let limit = if reopening == Reopening::Ignored { first_lapse } else { Time::NEVER };
        let begins = follow(situation, pace, before, (Length::Middle, limit), |_, _, _| {});
        if begins >= limit {
            return Some(first);
        }
        let mut positions = lapses.into_iter().map(|(_, position)| position);
        positions.find(|&need| {
            !at(evaluator, begins).holds(&needs[need].condition, &mut step.bindings())
        })
    }

    fn duration(&self, pace: &Pace, step: &Step, begins: Time, length: Length) -> Option<Millis> {
        let Situation { model, agent, .. } = self.situation;
        let (id, evaluator, bindings) = (step.action()?, self.evaluator(), &mut step.bindings());
        let performer = step.args[0].entity()?;
        let action = &model[if id == model.core.go && performer == agent { pace.gait } else { id }];
        let Some(travel @ (Travel::To(target) | Travel::After(target, _))) = &action.travel else {
            let (takes, then) = (action.takes.as_ref()?, at(evaluator, begins));
            let seconds = match length {
                Length::Middle => then.draw(takes, bindings, None),
                Length::Longest => then.value(takes.top(), bindings),
            };
            return Some(seconds.number()?.thousandths().clamp(0, 1 << 40));
        };
        let target = evaluator.entity(target, bindings)?;
        let speed = match &action.speed {
            Some(speed) => evaluator.number(speed, bindings)?,
            None => evaluator.attribute(performer, model.core.speed).number()?,
        };
        let is_own_walk = performer == agent && matches!(travel, Travel::To(_));
        let start = is_own_walk.then(|| evaluator.place_of(agent)).flatten();
        start
            .and_then(|start| (pace.walk)(start, target, speed))
            .or_else(|| rough_walking_time(evaluator.walking_distance(performer, target)?, speed))
    }
}

/// Imagines some steps, and shows `visit` each with the state and the time in which it begins.
/// Gives the time at which the last one ends, or the first that reaches `limit`.
fn follow<'s>(
    situation: Situation,
    pace: &Pace,
    steps: impl Iterator<Item = &'s Step>,
    (length, limit): (Length, Time),
    mut visit: impl FnMut(Evaluator, &Step, Time),
) -> Time {
    let (mut state, mut time) = (Hypothesis::ignoring_offence(situation), pace.start);
    for (index, step) in steps.enumerate() {
        visit(state.evaluator(), step, time);
        // A walk that is under way is measured from where the agent is. Anything else may be
        // about to end.
        let travels = step.action().is_some_and(|id| situation.model[id].travel.is_some());
        if index > 0 || travels || !pace.has_begun {
            time = time + state.duration(pace, step, time, length).unwrap_or(0);
        }
        if time >= limit || state.take(step).is_err() {
            break;
        }
    }
    time
}

/// When a plan first has the agent at a venue, or else ends.
pub fn arrival(situation: Situation, pace: &Pace, steps: &[Step], venue: EntityId) -> Time {
    let mut first = None;
    let end =
        follow(situation, pace, steps.iter(), (Length::Middle, Time::NEVER), |state, _, time| {
            first = first.or(state.is_at(situation.agent, venue).then_some(time));
        });
    first.unwrap_or(end)
}

/// The latest that a plan can begin, so as to be done by a deadline and to reach each step while
/// the clock allows it. `sign` is the condition that a venue is open, with values that end in it.
pub fn departure(
    situation: Situation,
    pace: &Pace,
    steps: &[Step],
    sign: Option<(&Expr, &[Value])>,
    deadline: Time,
) -> Departure {
    let takes = follow(situation, pace, steps.iter(), (Length::Longest, Time::NEVER), |_, _, _| {})
        - pace.start;
    let delay = deadline + -(takes + TIME_TO_SPARE) - pace.start;
    // How much sooner or later than that each need on the clock would have the plan begin.
    let mut shifts: SmallVec<[Millis; 4]> = SmallVec::new();
    let mut note = |state: Evaluator, condition: &Expr, bindings: &mut Bindings, soonest: Time| {
        let wanted = soonest.max(soonest + delay);
        shifts.push(
            nearest_holding(state, condition, bindings, [soonest, wanted, deadline]) - wanted,
        );
    };
    let clock_needs = |step: &Step| {
        step.work.needs(situation.model).iter().filter(|need| need.condition.reads_clock())
    };
    if steps.iter().flat_map(clock_needs).next().is_some() {
        follow(
            situation,
            pace,
            steps.iter(),
            (Length::Longest, Time::NEVER),
            |state, step, soonest| {
                for need in clock_needs(step) {
                    note(state, &need.condition, &mut step.bindings(), soonest);
                }
            },
        );
    }
    if let Some((is_open, given)) = sign
        && let Some(venue) = given.last().and_then(|venue| venue.entity())
    {
        let state = situation.evaluator_over(situation.beliefs);
        note(
            state,
            is_open,
            &mut Bindings::from_slice(given),
            arrival(situation, pace, steps, venue),
        );
    }
    let sooner = shifts.iter().copied().min().filter(|&shift| shift < 0);
    let time = match sooner.or(shifts.into_iter().max()) {
        None | Some(0) => pace.start + delay,
        Some(shift) => pace.start + (delay.max(0) + shift),
    };
    Departure { time, takes }
}

/// The last time from `soonest` to `wanted` at which a condition holds, or else the first after
/// that up to `limit`. With neither, even `soonest` is too late.
fn nearest_holding(
    state: Evaluator,
    condition: &Expr,
    bindings: &mut Bindings,
    [soonest, wanted, limit]: [Time; 3],
) -> Time {
    if at(state, wanted).holds(condition, bindings) {
        return wanted;
    }
    let (mut time, mut last) = (soonest, None);
    while time < wanted {
        let then = at(state, time);
        let change = then.next_change(condition, bindings).clamp(time + 1, wanted);
        if then.holds(condition, bindings) {
            last = Some(time.max(change + -TIME_TO_SPARE));
        }
        time = change;
    }
    last.unwrap_or_else(|| {
        let first = at(state, wanted).next_true(condition, bindings, limit + 1);
        if first <= limit { first } else { soonest + -1 }
    })
}
