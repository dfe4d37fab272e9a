//! Moves the run along with the wall clock, and keeps what there is to show of it.

use std::collections::VecDeque;
use std::time::Duration;

use bevy::prelude::*;

use super::Show;
use crate::api::{Frame, Happening, Moment, Simulation};

/// Simulated seconds for each real one.
pub const SPEEDS: [u32; 5] = [1, 5, 20, 120, 900];
const STORY_LINES: usize = 300;
/// When starting late, the story of this last stretch is shown too.
const RECAP: Duration = Duration::from_secs(3 * 3600);

#[derive(Resource)]
pub struct Playback {
    simulation: Simulation,
    pub frame: Frame,
    pub story: VecDeque<Happening>,
    pub trouble: Vec<String>,
    pub title: String,
    pub speed: u32,
    pub is_paused: bool,
    pub following: Option<String>,
    /// Simulated time that has not yet added up to a millisecond.
    owed: Duration,
}

pub fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, (keys, advance).chain());
}

impl Playback {
    pub fn new(mut simulation: Simulation, show: &Show) -> Self {
        let end = show.at.unwrap_or(simulation.now()) + Duration::from_millis(1);
        let lead = Duration::from_millis((end.millis() - simulation.now().millis()) as u64);
        simulation.skip_to(simulation.now() + lead.saturating_sub(RECAP));
        let mut playback = Self {
            frame: simulation.frame(),
            simulation,
            story: VecDeque::new(),
            trouble: Vec::new(),
            title: show.title.clone(),
            speed: SPEEDS[2],
            is_paused: show.screenshot.is_some(),
            following: show.follow.clone(),
            owed: Duration::ZERO,
        };
        playback.run_until(end);
        playback
    }

    fn run_until(&mut self, end: Moment) {
        for happening in self.simulation.run_until(end).filter(|happening| happening.text.is_some())
        {
            if self.story.len() == STORY_LINES {
                self.story.pop_front();
            }
            self.story.push_back(happening);
        }
        for diagnostic in self.simulation.take_diagnostics() {
            eprintln!("{diagnostic}\n");
            self.trouble.push(diagnostic.message().to_owned());
        }
        self.frame = self.simulation.frame();
    }
}

fn advance(mut playback: ResMut<Playback>, time: Res<Time>) {
    if !playback.is_paused {
        let owed = playback.owed + time.delta() * playback.speed;
        let whole = Duration::from_millis(owed.as_millis() as u64);
        playback.owed = owed - whole;
        let end = playback.frame.time + whole;
        playback.run_until(end);
    }
}

fn keys(mut playback: ResMut<Playback>, keys: Res<ButtonInput<KeyCode>>) {
    playback.is_paused ^= keys.just_pressed(KeyCode::Space);
    let digits =
        [KeyCode::Digit1, KeyCode::Digit2, KeyCode::Digit3, KeyCode::Digit4, KeyCode::Digit5];
    if let Some(index) = digits.iter().position(|&digit| keys.just_pressed(digit)) {
        playback.speed = SPEEDS[index];
    }
    if keys.just_pressed(KeyCode::Escape) {
        playback.following = None;
    }
}
