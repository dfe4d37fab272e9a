//! Plays with nobody at the keys: by one of the scene's styles, or as an earlier play went.

use std::collections::VecDeque;

use super::journal::Move;
use crate::api::{Diagnostic, Happening, Moment, Project, Simulation, refusal, unknown};
use crate::base::Time;
use crate::model::EntityId;
use crate::sim::{Habit, Pilot};

pub(crate) struct Autopilot(Pilot);

impl Project {
    pub(crate) fn style(&self, name: &str) -> Result<(EntityId, &[Habit]), Diagnostic> {
        let part = self.0.scenario.part.as_deref();
        let styles = part.iter().flat_map(|part| {
            part.styles.iter().map(|style| (&*style.0, (part.agent, &style.1[..])))
        });
        let found = styles.clone().find(|style| style.0 == name).map(|style| style.1);
        found.ok_or_else(|| {
            unknown(
                "style",
                name,
                styles.map(|style| style.0),
                "add it to the `styles` of the scene's `player`",
            )
        })
    }
}

impl Autopilot {
    /// Takes the agent over, unless someone is being played already.
    pub fn new(run: &mut Simulation, agent: EntityId, habits: &[Habit]) -> Self {
        _ = run.play(&run.narrator().id(agent));
        Self(Pilot(habits.to_vec()))
    }

    pub fn choose(&mut self, run: &mut Simulation) {
        let choice = self.0.choose(&run.town);
        run.take(&choice);
    }
}

impl Simulation {
    /// One step of the town, or one choice of the pilot's. A play that is over needs no more of those.
    pub(in crate::api) fn step_with(&mut self, pilot: &mut Option<Autopilot>, end: Time) -> bool {
        let turn = if pilot.is_some() { self.town.players_turn() } else { Time::NEVER };
        if self.town.step(end.min(turn)) {
            self.collect();
            return true;
        }
        pilot.take_if(|_| turn < end && self.town.is_play_over());
        pilot.iter_mut().filter(|_| turn < end).for_each(|pilot| pilot.choose(self));
        turn < end
    }
}

/// An earlier play, from its scene's start.
pub(crate) struct Replay {
    pub run: Simulation,
    moves: VecDeque<Move>,
    end: Moment,
}

impl Replay {
    pub fn of(saved: &Simulation) -> Result<Self, Diagnostic> {
        let hint = "name a file that `folkways play --save` has written";
        let journal = saved
            .journal
            .as_ref()
            .ok_or_else(|| refusal("nobody was played in this save".to_owned(), hint))?;
        let mut run = saved.project.start(saved.seed());
        run.telling = saved.telling.clone();
        Ok(Self { run, moves: journal.moves.iter().cloned().collect(), end: saved.now() })
    }

    /// The next thing that the player perceived.
    pub fn advance(&mut self) -> Result<Option<Happening>, Diagnostic> {
        let run = &mut self.run;
        loop {
            // With no time to run to, this only empties what has been collected.
            if let Some(happening) = run.play_until(run.now()).next() {
                return Ok(Some(happening));
            }
            let (steps, end) = self
                .moves
                .front()
                .map_or((u64::MAX, self.end.0), |next| (next.steps, next.time + 1));
            if run.town.steps < steps && run.town.step(end) {
                run.collect();
                continue;
            }
            let Some(next) = self.moves.pop_front() else { return Ok(None) };
            run.town.now = next.time;
            if (run.town.steps, run.town.last_id) != (next.steps, next.happenings)
                || run.command(next.command()).is_err()
            {
                let message = format!("by {}, this play no longer goes as it did", next.time);
                return Err(refusal(
                    message,
                    "its files have changed since; `--resume` still goes on from its end",
                ));
            }
        }
    }
}
