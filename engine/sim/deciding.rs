//! An agent's turn: which goals have arisen, and which of them it acts on.

use smallvec::SmallVec;

use super::mind::{Activity, Intention, Mind, Outlook};
use super::trip::Underway;
use super::{Prospect, Town, Viewpoint, What};
use crate::base::{DAY, MINUTE, Millis, Number, Problem, Time};
use crate::logic::{Bindings, Evaluator, Facts, GO_ON, STOP, Source, Unbound};
use crate::model::*;

const DEFAULT_PRIORITY: Number = Number::whole(50);
/// A waiting goal gains a point in this time, up to a limit. That decides between waiting goals,
/// and never interrupts a running one.
const AGEING: Millis = 10 * MINUTE;
const MOST_AGEING: i64 = 20;
/// How many venues are weighed for one goal, and how many are looked at to find them.
const SHORTLIST: usize = 4;
const VENUES_TO_LOOK_AT: usize = 256;
/// How many of one goal, for different things, an agent takes on at a time.
const MOST_OF_ONE_GOAL: usize = 4;
/// A goal that a policy finds worthless, or drops, is weighed again after this long.
pub const SECOND_THOUGHTS: Millis = 30 * MINUTE;
/// More rounds than this for one agent in one instant can only be a loop.
const MOST_ROUNDS: u32 = 2_000;

/// A goal's `when` as a condition on the agent alone.
pub fn trigger(goal: &Goal) -> Option<Expr> {
    let others = goal.signature.parameters.iter().enumerate().skip(1).rev();
    Some(others.fold(goal.when.clone()?, |inner, (slot, Parameter { name, kind })| {
        Expr::test(
            Op::Gather(Gather::Some, Binder { name: name.as_str().into(), slot, kind: *kind }),
            vec![inner],
        )
    }))
}

/// A goal with its best venue and what that is worth.
#[derive(Clone, Copy)]
pub struct Weighed {
    pub venue: Option<EntityId>,
    pub value: Number,
}

fn is_met(goal: &Goal, beliefs: Evaluator, bindings: &mut Bindings) -> bool {
    goal.steps.is_empty()
        && goal.seeks.is_none()
        && goal.wants.iter().all(|want| beliefs.holds(&want.condition, bindings))
}

impl Town {
    pub(super) fn take_turn(&mut self, mind: &mut Mind) {
        let was_busy = mind.activity.is_some();
        self.attend_to_activity(mind);
        self.react(mind);
        let is_free = match mind.activity {
            Some(Activity::Waiting { deadline }) => deadline <= self.now,
            Some(_) => false,
            None => was_busy,
        };
        if !is_free && self.now < mind.thinks {
            return;
        }
        while self.world.exists(mind.agent) && self.count_round(mind) {
            self.conclude(mind);
            let (next_goal, dormant) = self.review_goals(mind);
            self.choose(mind);
            let is_ready = matches!(mind.activity, None | Some(Activity::Waiting { .. }));
            if mind.current.is_none() || !is_ready || self.proceed(mind) {
                let pauses =
                    mind.queue.iter().map(|own| own.not_before).filter(|&time| time > self.now);
                // Waking daily keeps superseded entries from piling up in the schedule.
                mind.thinks = pauses.fold(next_goal, Time::min).min(self.now + DAY);
                self.foresee(mind, &dormant);
                return;
            }
        }
    }

    /// Brings the next thought forward to when one of some goals arises.
    fn foresee(&mut self, mind: &mut Mind, dormant: &[GoalId]) {
        // The agent thinks anyway when its activity ends, so it need look no further.
        let free = match (&mind.activity, self.world.underway.get(mind.agent).map(|own| &**own)) {
            (Some(Activity::Walking { .. }), Some(Underway::Walking(trip))) => trip.arrives(),
            (activity, _) => activity.as_ref().map_or(Time::NEVER, Activity::due),
        };
        let outlook = self.outlook(mind);
        let bindings = &mut Bindings::from_slice(&[mind.agent.into()]);
        let triggers = dormant.iter().filter_map(|goal| self.triggers[goal.index()].as_ref());
        let thinks = triggers.fold(mind.thinks.min(free), |until, trigger| {
            outlook.evaluator().next_true(trigger, bindings, until)
        });
        let glimpses = outlook.into_glimpses();
        mind.thinks = thinks;
        self.watch(mind.agent, &glimpses, false);
    }

    fn count_round(&mut self, mind: &mut Mind) -> bool {
        mind.burst = (self.now, if mind.burst.0 == self.now { mind.burst.1 + 1 } else { 1 });
        if mind.burst.1 <= MOST_ROUNDS {
            return true;
        }
        let model = &self.model;
        let recent =
            self.records.iter().rev().take(64).filter(|record| record.agent == Some(mind.agent));
        let pending = mind.intentions().map(|own| &model[own.goal].signature);
        let mut cycle: Vec<&Signature> =
            recent.filter_map(|record| record.what.signature(model)).chain(pending).collect();
        cycle.sort_by_key(|rule| rule.span);
        cycle.dedup_by_key(|rule| rule.span);
        let names: Vec<String> = cycle.iter().map(|rule| format!("`{}`", rule.name)).collect();
        let who = self.scenario.roster.id(model, mind.agent);
        let message =
            format!("at {}, {who} goes round {} without time passing", self.now, names.join(", "));
        let hint = "give an action a `takes`, or a goal an `again after`";
        let problem = Problem {
            span: cycle.first().map(|rule| rule.span),
            ..Problem::unplaced(message, hint)
        };
        self.halt(problem);
        false
    }

    /// Drops the goals that have lapsed and adds those that have arisen. Gives the time at which
    /// to look again, and the goals whose `when` does not hold.
    fn review_goals(&mut self, mind: &mut Mind) -> (Time, SmallVec<[GoalId; 16]>) {
        let (model, now) = (&*self.model, self.now);
        mind.resting.retain(|entry| entry.1 > now);
        let outlook = self.outlook(mind);
        let beliefs = outlook.evaluator();
        let has_lapsed = |own: &Intention| {
            let (goal, bindings) = (&model[own.goal], &mut Bindings::from_slice(&own.args));
            let patience =
                goal.lapses_after.as_ref().and_then(|patience| beliefs.number(patience, bindings));
            let is_moot = goal.when.as_ref().is_some_and(|when| !beliefs.holds(when, bindings))
                || is_met(goal, beliefs, bindings);
            (is_moot && !own.asked)
                || patience.is_some_and(|patience| now - own.since > patience.thousandths())
        };
        let lapsed: SmallVec<[usize; 2]> =
            (0..mind.queue.len()).filter(|&index| has_lapsed(&mind.queue[index])).collect();

        let (mut next, mut dormant) = (Time::NEVER, SmallVec::new());
        let mut arisen: SmallVec<[(GoalId, Values); 2]> = SmallVec::new();
        for (index, (goal, trigger)) in model.goals.iter().zip(&self.triggers).enumerate() {
            let (id, parameters) = (GoalId::new(index), &goal.signature.parameters);
            let Some((when, trigger)) = goal.when.as_ref().zip(trigger.as_ref()) else { continue };
            let mut held = mind.intentions().filter(|own| own.goal == id).count();
            if !model.is_a(mind.agent.kind(), parameters[0].kind)
                || (held > 0 && parameters.len() == 1)
            {
                continue;
            }
            if let Some(&(_, until)) = mind.resting.iter().find(|entry| entry.0 == id) {
                next = next.min(until);
                continue;
            }
            let bindings = &mut Bindings::from_slice(&[mind.agent.into()]);
            if !beliefs.holds(trigger, bindings) {
                dormant.push(id);
                continue;
            }
            let open: SmallVec<[Unbound; 2]> =
                parameters.iter().enumerate().skip(1).map(|(slot, p)| (slot, p.kind)).collect();
            if !open.is_empty() {
                next = next.min(beliefs.next_change(trigger, bindings));
            }
            let parts: SmallVec<[&Expr; 4]> = when.conjuncts().iter().collect();
            let _ =
                beliefs.each_match(&parts, &open, bindings, &mut { usize::MAX }, &mut |bindings| {
                    let args = Values::from_slice(&bindings[..parameters.len()]);
                    if is_met(goal, beliefs, bindings) {
                        next = goal.wants.iter().fold(next, |next, want| {
                            next.min(beliefs.next_change(&want.condition, bindings))
                        });
                    } else if held < MOST_OF_ONE_GOAL && !mind.intends(id, &args) {
                        arisen.push((id, args));
                        held += 1;
                    }
                    if held < MOST_OF_ONE_GOAL { GO_ON } else { STOP }
                });
        }

        let glimpses = outlook.into_glimpses();
        self.learn(mind, &glimpses, false);
        self.watch(mind.agent, &glimpses, false);
        for index in lapsed.into_iter().rev() {
            let own = mind.queue.remove(index);
            self.give_up(own);
        }
        mind.queue.extend(arisen.into_iter().map(|(goal, args)| Intention::new(goal, args, now)));
        (next, dormant)
    }

    pub(super) fn give_up(&mut self, intention: Intention) {
        if let Some(course) = &intention.course {
            self.record(What::Dropped(intention.goal), &course.given, intention.cause);
        }
    }

    /// Takes up the best waiting goal for which there is a plan, if it outranks the current one.
    fn choose(&mut self, mind: &mut Mind) {
        let mut ranked: SmallVec<[(Number, Weighed, usize); 4]> = SmallVec::new();
        for index in 0..mind.queue.len() {
            let own = &mut mind.queue[index];
            // Once outranked, a goal with a fixed priority waits for the running one to end.
            let is_fixed = self.model[own.goal]
                .priority
                .as_ref()
                .is_none_or(|priority| priority.free == 0 && !priority.timed);
            if own.not_before > self.now || (own.is_outranked && is_fixed && mind.current.is_some())
            {
                continue;
            }
            own.is_outranked = false;
            match self.weigh(mind, &mind.queue[index]) {
                Err(opens) => self.lack_venue(mind, index, opens),
                Ok(weighed) if weighed.value <= Number::ZERO => {
                    let own = &mut mind.queue[index];
                    (own.not_before, own.since, own.is_stuck) =
                        (self.now + SECOND_THOUGHTS, self.now, false);
                }
                Ok(weighed) => {
                    let age = Number::whole(
                        ((self.now - mind.queue[index].since) / AGEING).min(MOST_AGEING),
                    );
                    ranked.push((weighed.value.plus(age).unwrap_or(Number::MAX), weighed, index));
                }
            }
        }
        if let Some((current, course)) =
            mind.current.as_ref().zip(mind.course()).filter(|_| !ranked.is_empty())
        {
            let venue = course.given.get(current.args.len()).and_then(|venue| venue.entity());
            let is_challenged = ranked.iter().any(|entry| entry.1.value > course.value);
            let now = is_challenged.then(|| self.value_of(mind, current, &[venue])).flatten();
            let bar = now.map_or(course.value, |now| now.value.max(course.value));
            ranked.iter().for_each(|entry| mind.queue[entry.2].is_outranked = entry.1.value <= bar);
            ranked.retain(|entry| entry.1.value > bar);
        }
        ranked.sort_by_key(|&(aged, _, index)| (std::cmp::Reverse(aged), index));
        for (aged, weighed, index) in ranked {
            if self.take_up(mind, index, Weighed { value: aged, ..weighed }) {
                // The winner has just been found to be worth more than each of them.
                mind.queue
                    .iter_mut()
                    .filter(|own| own.not_before <= self.now)
                    .for_each(|own| own.is_outranked = true);
                return;
            }
        }
    }

    /// The error is the time at which some venue opens, if the goal seeks one and none is open.
    pub(super) fn weigh(&mut self, mind: &Mind, intention: &Intention) -> Result<Weighed, Time> {
        let goal = &self.model[intention.goal];
        let (Some(affordance), Some(wanted)) = (goal.seeks, goal.given().last()) else {
            return self.value_of(mind, intention, &[None]).ok_or(Time::NEVER);
        };
        if let Some(course) = intention.course.as_ref().filter(|course| course.has_progress) {
            return self
                .value_of(mind, intention, &[course.given.last().and_then(|venue| venue.entity())])
                .ok_or(Time::NEVER);
        }
        let signs = self.world.evaluator(self.now).seen_by(mind.agent);
        let mut shortlist: SmallVec<[(i64, EntityId); SHORTLIST]> = SmallVec::new();
        let (mut opens, mut looks) = (Time::NEVER, 0);
        let _ = signs.each_candidate(
            Source::Venues(affordance),
            0,
            wanted.kind,
            &mut Bindings::new(),
            &mut |venue, _| {
                if let Some(&(_, until)) =
                    intention.shunned.iter().find(|entry| entry.0 == venue && entry.1 > self.now)
                {
                    opens = opens.min(until);
                } else if signs.affords(venue, affordance) {
                    let metres = signs.distance(mind.agent, venue).unwrap_or_default();
                    shortlist.push((metres.thousandths() * self.taste(mind, venue), venue));
                } else {
                    opens = opens.min(signs.facts.hours(venue, affordance).next_change(self.now));
                }
                looks += 1;
                if shortlist.len() < SHORTLIST && looks < VENUES_TO_LOOK_AT { GO_ON } else { STOP }
            },
        );
        shortlist.sort_unstable();
        let venues: SmallVec<[Option<EntityId>; SHORTLIST]> =
            shortlist.iter().map(|entry| Some(entry.1)).collect();
        self.value_of(mind, intention, &venues).ok_or(opens)
    }

    /// The first of the venues at which a goal is worth the most.
    fn value_of(
        &mut self,
        mind: &Mind,
        intention: &Intention,
        venues: &[Option<EntityId>],
    ) -> Option<Weighed> {
        let outlook = Outlook::new(&self.scenario, &self.world, &mind.memory, mind.agent, self.now);
        let viewpoint = Viewpoint::new(&self.scenario, &outlook, mind);
        let mut best: Option<Weighed> = None;
        for &venue in venues {
            let bindings =
                &mut intention.args.iter().copied().chain(venue.map(Value::from)).collect();
            let given = self.model[intention.goal].priority.as_ref();
            let priority = given.map_or(DEFAULT_PRIORITY, |given| {
                viewpoint.beliefs.number(given, bindings).unwrap_or_default()
            });
            let value = self.policy.goal_value(
                &viewpoint,
                &Prospect { goal: intention.goal, args: &intention.args, venue, priority },
            );
            if best.is_none_or(|best| value > best.value) {
                best = Some(Weighed { venue, value });
            }
        }
        best
    }

    /// How far off a venue seems to an agent, in percent. If everyone ranked venues alike, they
    /// would all find the same shelf empty.
    pub(super) fn taste(&self, mind: &Mind, venue: EntityId) -> i64 {
        200 - self.scenario.roster.taste(&self.model, self.scenario.seed, mind.agent, venue).0
            / 10_000
    }
}

impl<'a> Viewpoint<'a> {
    pub(super) fn new(scenario: &'a super::Scenario, outlook: &'a Outlook, mind: &Mind) -> Self {
        Self {
            beliefs: outlook.evaluator(),
            roster: &scenario.roster,
            agent: mind.agent,
            keys: [scenario.seed, mind.key],
        }
    }
}
