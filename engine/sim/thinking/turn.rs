//! An agent's turn: it finishes what is due, reacts, and goes over its queue until that settles.

use smallvec::SmallVec;

use crate::base::{DAY, Problem, Time};
use crate::logic::Bindings;
use crate::model::*;
use crate::sim::Town;
use crate::sim::mind::{EntryId, State};

/// More rounds than this for one agent in one instant can only be a loop.
const MOST_ROUNDS: u32 = 2_000;

impl Town {
    pub(in crate::sim) fn take_turn(&mut self, agent: EntityId) -> Option<()> {
        let now = self.now;
        // An action that ends in this very millisecond ends, whatever else the millisecond brings.
        for job in
            self.mind(agent)?.jobs(|own| own.activity.as_ref().is_some_and(|own| own.due() <= now))
        {
            self.attend_to(job);
        }
        self.react(agent);
        if now < self.mind(agent)?.thinks {
            return None;
        }
        self.look_about(agent);
        while self.count_round(agent)? {
            let mind = self.mind_mut(agent)?;
            mind.lookout.clear();
            mind.thinks = Time::NEVER;
            if std::mem::take(&mut mind.has_news) {
                self.validate(agent);
            }
            self.conclude(agent);
            self.consider_requests(agent);
            let (next_goal, dormant) = self.review_goals(agent)?;
            let entries = self.mind(agent)?.queue.len();
            let overtaken = self.choose(agent)?;
            // The policy may have put something else forward, which has yet to be weighed.
            if self.mind(agent)?.queue.len() > entries {
                continue;
            }
            if self.drive(agent)? && !self.fill(agent)? {
                return self.foresee(agent, next_goal.min(overtaken), &dormant);
            }
        }
        None
    }

    /// Moves on each entry that has its turn, highest first. False if the agent must think again.
    fn drive(&mut self, agent: EntityId) -> Option<bool> {
        let queue = &self.mind(agent)?.queue;
        let mut engaged: SmallVec<[_; 2]> = SmallVec::new();
        queue.iter().filter_map(|own| Some((own.turn?, own.job))).for_each(|own| engaged.push(own));
        engaged.sort_unstable_by_key(|entry| std::cmp::Reverse(entry.0));
        let is_settled = |&(_, job): &(_, EntryId)| match self.entry(job) {
            Some(own) if own.turn.is_some() && own.running().is_none() => {
                self.proceed(job).unwrap_or(false)
            }
            _ => true,
        };
        Some(engaged.iter().all(is_settled))
    }

    /// Sets the next thought for when a pause ends, a goal arises, or the view changes.
    fn foresee(&mut self, agent: EntityId, until: Time, dormant: &[GoalId]) -> Option<()> {
        let (mind, now) = (self.mind(agent)?, self.now);
        let pauses = mind.queue.iter().map(|own| own.not_before).filter(|&time| time > now);
        // The agent thinks anyway when an activity ends, so it need look no further.
        let ends =
            mind.activities().map(|activity| match (activity.state, self.world.underway(agent)) {
                (State::Moving { chase: Some(chase), .. }, _) => chase.until,
                (State::Moving { .. }, Some(underway)) => {
                    underway.motion().map_or(now, |motion| motion.0)
                }
                _ => activity.due(),
            });
        // Waking daily keeps superseded entries from piling up in the schedule.
        let until = pauses.chain(ends).fold(until.min(mind.thinks), Time::min).min(now + DAY);

        let outlook = self.outlook(mind);
        let bindings = &mut Bindings::from_slice(&[agent.into()]);
        let openings = &self.digest.openings;
        let lulls = openings.renew(&mind.lulls, &self.world, agent);
        let thinks = dormant.iter().fold(until, |until, &goal| {
            let trigger = (openings.end(&lulls, goal) < until)
                .then(|| self.digest.triggers[goal.index()].as_ref());
            trigger
                .flatten()
                .map_or(until, |own| outlook.evaluator().next_true(own, bindings, until))
        });
        let glimpses = outlook.into_glimpses();
        self.watch(agent, &glimpses, false);
        let thinks = self.keep_lookout(agent, thinks)?;
        self.mind_mut(agent)?.thinks = thinks;
        Some(())
    }

    fn count_round(&mut self, agent: EntityId) -> Option<bool> {
        let now = self.now;
        let mind = self.mind_mut(agent)?;
        mind.burst = (now, if mind.burst.0 == now { mind.burst.1 + 1 } else { 1 });
        if mind.burst.1 <= MOST_ROUNDS {
            return Some(!self.halted);
        }
        let model = &self.model;
        let recent =
            self.records.iter().rev().take(64).filter(|record| record.agent == Some(agent));
        let pending = self.mind(agent)?.queue.iter().map(|own| own.signature(model));
        let mut cycle: Vec<&Signature> =
            recent.filter_map(|record| record.kind.signature(model)).chain(pending).collect();
        cycle.sort_by_key(|rule| rule.span);
        cycle.dedup_by_key(|rule| rule.span);
        let names: Vec<String> = cycle.iter().map(|rule| format!("`{}`", rule.name)).collect();
        let who = self.scenario.roster.id(model, agent);
        let message =
            format!("at {}, {who} goes round {} without time passing", self.now, names.join(", "));
        let hint = "give an action a `takes`, or a goal an `again after`";
        let problem = Problem {
            span: cycle.first().map(|rule| rule.span),
            ..Problem::unplaced(message, hint)
        };
        self.halt(problem);
        Some(false)
    }
}
