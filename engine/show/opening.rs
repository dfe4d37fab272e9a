//! How a show begins: at a late start, with the first view, or at a player's first turn.

use std::time::Duration;

use super::Show;
use super::camera::{CLOSE_UP_DISTANCE, Camera};
use super::director::Director;
use super::playing::{Play, PlayWriter};
use crate::api::{Command, Id, Moment, PlotKind, Simulation};

/// With a late start, the story of this much time before it is shown.
const STORY_BEFORE_START: Duration = Duration::from_secs(3 * 3600);
/// With a late start, this much time before it is animated unseen, to bring figures into pose.
const ANIMATION_BEFORE_START: Duration = Duration::from_secs(15);
const ANIMATION_STEP: Duration = Duration::from_millis(33);
const PLACES_IN_A_TOWN: usize = 24;

/// How the first view is chosen.
pub struct Opening<'a> {
    pub place: Option<Id>,
    /// It is of the people in that place, or in the liveliest.
    pub is_framed: bool,
    pub camera: &'a [f32],
}

impl Opening<'_> {
    pub const USUAL: Self = Self { place: None, is_framed: true, camera: &[] };
}

impl Show {
    /// Skips most of the way to a late start, and animates the last stretch, until `end`.
    pub fn run_to_start(&mut self, at: Moment, end: Moment, opening: Option<&Opening>) {
        let start = self.playback.simulation.now();
        let lead = Duration::from_millis((at.millis() - start.millis()) as u64);
        self.playback.skip(lead.saturating_sub(STORY_BEFORE_START));
        self.playback.run_until(start + lead.saturating_sub(ANIMATION_BEFORE_START));
        opening.into_iter().for_each(|opening| self.open_on(opening));
        let goes_on =
            |run: &Simulation| run.now() < end && !run.is_halted() && run.played().is_none();
        while goes_on(&self.playback.simulation) {
            self.animate_step(end);
        }
        opening.into_iter().for_each(|opening| self.open_on(opening));
        self.director.iter_mut().for_each(Director::start_holding);
    }

    fn open_on(&mut self, opening: &Opening) {
        if opening.is_framed {
            let people = self.playback.simulation.gathering(opening.place);
            let place = people.first().and_then(|&point| self.scenery.place_at(point));
            // A town is seen aslant, and from far enough to show that it is one.
            let (nearest, yaw) = match place.map(|place| place.kind) {
                _ if opening.place.is_none() && self.scenery.places.len() > PLACES_IN_A_TOWN => {
                    (3.6, 0.45)
                }
                Some(PlotKind::Building | PlotKind::Room) => (0.6, 0.0),
                _ => (1.3, 0.0),
            };
            self.camera =
                Camera { yaw, ..self.camera.framing(&people, nearest * CLOSE_UP_DISTANCE) };
        }
        let (camera, given) = (&mut self.camera, |index: usize| opening.camera.get(index).copied());
        camera.distance = given(0).unwrap_or(camera.distance);
        camera.yaw = given(1).map_or(camera.yaw, f32::to_radians);
        camera.pitch = given(2).map_or(camera.pitch, f32::to_radians);
    }

    fn animate_step(&mut self, end: Moment) {
        self.playback.run_until(end.min(self.playback.simulation.now() + ANIMATION_STEP));
        self.update_stage(1.0);
    }

    /// The earlier story is cleared, since the player did not see it.
    pub fn take_over(&mut self, agent: String, learner: Option<&str>, writer: PlayWriter) {
        let run = &mut self.playback.simulation;
        if run.player().is_none() {
            _ = run.command(Command::Play(agent));
        }
        learner.into_iter().for_each(|name| run.set_learner(name));
        let end = self.playback.end.take().unwrap_or(run.scene_end());
        (self.following, self.play) = (run.played(), Some(Play::new(end, writer)));
        (self.playback.story, self.playback.lines_told) = Default::default();
    }

    /// Takes an agent over, and animates the first moments unseen.
    #[cfg(feature = "view")]
    pub fn begin_play(&mut self, agent: String, learner: Option<&str>, writer: PlayWriter) {
        self.take_over(agent, learner, writer);
        let Some(end) = self.play.as_ref().map(|play| play.end) else { return };
        for _ in 0..ANIMATION_BEFORE_START.as_millis() / ANIMATION_STEP.as_millis() {
            self.animate_step(end);
        }
        self.prompt_or_end_play();
    }
}
