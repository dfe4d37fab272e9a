//! The discrete-event loop.

mod cues;
mod deeds;

pub use deeds::take_deed;

use std::sync::Arc;

use crate::base::{HOUR, Time};
use crate::model::EntityId;
use crate::sim::outcomes::{schedule_first_mishaps, settle_spot};
use crate::sim::parts::Timer;
use crate::sim::policy::Policy;
use crate::sim::scenario::Scenario;
use crate::sim::town::Town;
use crate::sim::turn::{let_everyone_muse, next_musing, take_turn};
use crate::sim::{acting, playing, sifting};

/// After this many happenings for each agent, minds forget the reactions that no longer matter.
const TIDYING_PERIOD: u64 = 32;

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
    /// gives false. Sightings are taken as the clock reaches them, even at `end`, so that a save
    /// never has any still to come in its own millisecond. After those, cues come first, then contacts,
    /// musings, the calendar, turns, calls to those who wait for a thing, and the other timers.
    pub fn step(&mut self, end: Time) -> bool {
        if self.is_halted() {
            return false;
        }
        let (cue, contact) = (self.next_cue_time(), self.missiles.next_contact());
        let (timer, wake) = (self.schedule.next_timer(), self.schedule.next_wake());
        let time = timer.map_or(Time::NEVER, |(time, _)| time).min(cue).min(contact).min(wake);
        let musing = next_musing(self);
        let time = time.min(musing);
        let is_call = self.lines.has_calls() && self.now < wake.min(cue).min(contact);
        let time = if is_call { self.now } else { time };
        let look = sifting::next_look(self);
        let (is_only_look, time) = (look < time, time.min(look));
        let sighting = self.meetings.next_due();
        let is_sighting = sighting <= time.min(end) && sighting != Time::NEVER;
        let time = time.min(sighting);
        if time >= end && !is_sighting {
            self.now = self.now.max(end);
            return false;
        }
        (self.now, self.steps) = (time, self.steps + 1);
        self.problems.begin_step(time);
        let happenings = self.chronicle.last_id();
        if is_sighting {
            let sightings = self.meetings.take_due(time);
            self.spread_sightings(sightings);
        } else if is_only_look {
            // Every step looks for stories, below.
        } else if time == cue {
            self.take_cue();
        } else if time == contact {
            acting::make_contact(self);
        } else if is_call {
            acting::call_lines(self);
        } else if time == musing {
            let_everyone_muse(self);
        } else if time < wake || matches!(timer, Some((due, Timer::Calendar(..))) if due == time) {
            self.take_timer();
        } else if let Some(agent) = self.schedule.begin_turn(&self.minds, &self.world) {
            self.counts.wake_ups += 1;
            take_turn(self, agent);
            settle_spot(self, agent);
            acting::let_norms_arise(self, agent);
            self.spread_news();
            self.schedule.end_turn(&mut self.minds);
        }
        playing::keep_up(self);
        self.spread_news();
        self.look_for_stories();
        self.missiles.track(&self.world, time);
        self.world.log_stays(time);
        playing::prompt_if_idle(self);
        self.tidy_minds(happenings);
        self.trace(|tracer| tracer.note_omissions());
        self.problems.end_step(&self.model, time);
        true
    }

    fn look_for_stories(&mut self) {
        sifting::sift(self);
        let hour = self.now.0 / HOUR;
        let last = std::mem::replace(&mut self.plots.hour, hour);
        if hour != last {
            sifting::find_standing(self);
        }
        if hour / 24 != last / 24 {
            self.plots.tidy(&self.model, self.now);
            self.talks.tidy(self.now, |owner| self.minds.entry(owner).is_some());
        }
    }

    /// Goes through everyone only once in several happenings for each, so its cost is spread thin.
    fn tidy_minds(&mut self, happenings_before: u64) {
        let has_passed =
            |period: u64| self.chronicle.last_id() / period > happenings_before / period;
        let agents = || self.world.count(self.model.core.agent).max(1).next_power_of_two() as u64;
        if has_passed(TIDYING_PERIOD) && has_passed(TIDYING_PERIOD * agents()) {
            self.minds.forget_ended_chains();
        }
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
