//! The discrete-event loop.

mod cues;

use std::sync::Arc;

use crate::base::Time;
use crate::model::EntityId;
use crate::sim::outcomes::schedule_first_mishaps;
use crate::sim::parts::Timer;
use crate::sim::policy::Policy;
use crate::sim::scenario::Scenario;
use crate::sim::town::Town;
use crate::sim::turn::take_turn;
use crate::sim::{acting, playing};

impl Town {
    pub fn new(scenario: Arc<Scenario>, policy: Box<dyn Policy>) -> Self {
        let mut town = Self::deserted(scenario.world.clone(), scenario, policy);
        let agents: Vec<EntityId> = town.world.entities(town.model.core.agent).collect();
        agents.into_iter().for_each(|agent| town.enlist(agent));
        schedule_first_mishaps(&mut town, |_| true);
        acting::open_calendar(&mut town, |_| true);
        town.spread_news();
        town.problems.end_step(&town.model, town.now);
        town
    }

    /// Takes whatever next falls due before `end`. If nothing does, moves the clock to `end` and
    /// gives false. Within one millisecond, cues come first, then contacts, the calendar, turns
    /// and the other timers.
    pub fn step(&mut self, end: Time) -> bool {
        if self.is_halted() {
            return false;
        }
        let (cue, contact) = (self.next_cue_time(), self.missiles.next_contact());
        let (timer, wake) = (self.schedule.next_timer(), self.schedule.next_wake());
        let time = timer.map_or(Time::NEVER, |(time, _)| time).min(cue).min(contact).min(wake);
        if time >= end {
            self.now = self.now.max(end);
            return false;
        }
        (self.now, self.steps) = (time, self.steps + 1);
        self.problems.begin_step(time);
        if time == cue {
            self.take_cue();
        } else if time == contact {
            acting::make_contact(self);
        } else if time < wake || matches!(timer, Some((due, Timer::Calendar(..))) if due == time) {
            self.take_timer();
        } else if let Some(agent) = self.schedule.begin_turn(&self.minds, &self.world) {
            self.counts.wake_ups += 1;
            take_turn(self, agent);
            self.spread_news();
            self.schedule.end_turn(&mut self.minds);
        }
        self.spread_news();
        self.missiles.track(&self.world, time);
        self.world.log_moves(time);
        playing::prompt_if_idle(self);
        self.problems.end_step(&self.model, time);
        true
    }

    fn take_timer(&mut self) {
        match self.schedule.take_timer() {
            Some(Timer::Mishap(mishap, thing)) => acting::try_recurring_mishap(self, mishap, thing),
            Some(Timer::Deadline(request)) => acting::expire(self, request),
            Some(Timer::Calendar(occasion, line)) => acting::keep_calendar(self, occasion, line, 0),
            Some(Timer::Close(start)) => acting::close_occasion(self, start),
            Some(Timer::Obligation(agent)) => acting::call_in_debts(self, agent),
            None => {}
        }
    }
}
