//! When an agent must set about a goal that has a deadline.

use super::View;
use super::thinker::{Deliberated, Scratch, deliberate};
use super::timing::{sign_sought, with_pace};
use crate::base::{DAY, Time};
use crate::logic::{Bindings, Evaluator};
use crate::model::*;
use crate::planner::{self, Budget, Departure, Situation, Step};
use crate::sim::mind::{Deadline, Entry, Glimpse, GlimpseLog, LATENESS, Mind};

/// What a goal would take, if the agent set about it now.
#[derive(Clone, Copy)]
pub enum Outlook {
    /// Nothing. Time alone will not change that before this instant.
    Met(Time),
    Plan(Departure),
    /// There is no plan, and time alone will bring none before this instant.
    NoPlan(Time),
}

pub struct Forecast {
    pub outlook: Outlook,
    /// Where the plan's last walk ends, if it has one.
    pub ends_in: Option<EntityId>,
    pub searches: u64,
    pub nodes: usize,
    pub glimpses: Vec<Glimpse>,
}

/// The instant that an entry's `by` now stands for. It keeps the day that it had.
pub fn deadline_of(view: &View, mind: &Mind, entry: &Entry) -> Option<Time> {
    let (time, _) = view.model[entry.goal()?].deadline.as_ref()?;
    let time = view.beliefs(mind).evaluator().number(time, &mut Bindings::from_slice(&entry.args));
    let Some(of_day) = time.map(|time| time.thousandths() % DAY) else { return Some(Time::NEVER) };
    let known = entry.deadline.as_ref().map(|deadline| deadline.at);
    let known = known.filter(|&known| known < Time::NEVER && known.of_day() == of_day);
    Some(known.unwrap_or_else(|| (view.now + -LATENESS).next(of_day)))
}

/// `walk` is a place that the agent would first go to, and the time at which it would arrive.
pub fn forecast<'s>(
    view: &View,
    mind: &Mind,
    (entry, deadline): (&Entry, Time),
    venue: Option<EntityId>,
    walk: Option<(EntityId, Time)>,
    scratch: &'s mut Scratch,
) -> Deliberated<'s, Forecast> {
    let (log, mut searches, mut nodes, mut ends_in) = (GlimpseLog::default(), 0, 0, None);
    let given: Values = entry.args.iter().copied().chain(venue.map(Value::from)).collect();
    let (aim, sign) = (entry.aim(view.model, &given), sign_sought(view.model, entry, &given));
    let deliberated = deliberate(view, mind, scratch, Some(&log), |thinker, _| {
        let next_change = |condition: &Expr, bindings: &[Value]| {
            thinker.beliefs.next_change(condition, &mut Bindings::from_slice(bindings))
        };
        let mut look_ahead = |situation: Situation| {
            let mut search = |now: Time| {
                let found = planner::plan(Situation { now, ..situation }, aim, Budget::EVERYDAY);
                searches += 1;
                nodes += found.as_ref().map_or_else(|failure| failure.nodes, |plan| plan.nodes);
                found
            };
            // What is shut now may be open by the deadline.
            let found = search(view.now).or_else(|failure| match view.now < deadline {
                true => search(deadline).or(Err(failure)),
                false => Err(failure),
            });
            match found {
                Ok(plan) if plan.steps.is_empty() => {
                    let changes = aim.wants.iter().map(|want| next_change(&want.condition, &given));
                    Outlook::Met(changes.min().unwrap_or(Time::NEVER))
                }
                Ok(plan) => {
                    let is_walk = |step: &&Step| step.action() == Some(view.model.core.go);
                    ends_in =
                        plan.steps.iter().rfind(is_walk).and_then(|walk| walk.args[1].entity());
                    let start = walk.map_or(view.now, |(_, arrival)| arrival);
                    let sign = sign.as_ref().map(|is_open| (is_open, &given[..]));
                    Outlook::Plan(with_pace(view, entry, start, |pace| {
                        planner::departure(situation, pace, &plan.steps, sign, deadline)
                    }))
                }
                Err(failure) => {
                    let unmet =
                        failure.obstacles.iter().filter_map(|obstacle| obstacle.chain.last());
                    let changes =
                        unmet.map(|unmet| next_change(&unmet.need.condition, &unmet.bindings));
                    Outlook::NoPlan(changes.fold(log.next_opening(), Time::min))
                }
            }
        };
        thinker.with_situation(|situation| match walk {
            Some((place, _)) => planner::after_walk_to(situation, place, look_ahead)
                .unwrap_or(Outlook::NoPlan(Time::NEVER)),
            None => look_ahead(situation),
        })
    });
    deliberated.map(|outlook| Forecast {
        outlook,
        ends_in,
        searches,
        nodes,
        glimpses: log.into_glimpses(),
    })
}

/// Whether the `when` of a goal that waits for its turn no longer calls for it. The hour at which
/// such a goal arises is only the hour at which the agent starts to think of it.
pub(super) fn has_lost_its_reason(
    beliefs: Evaluator,
    when: &Expr,
    deadline: &Deadline,
    bindings: &mut Bindings,
) -> bool {
    when.conjuncts().iter().any(|part| {
        !beliefs.holds(part, bindings)
            && (beliefs.now >= deadline.at || !part.contains(&mut |inner| inner.op == Op::Clock))
    })
}
