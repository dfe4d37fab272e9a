//! A camera that directs itself: it frames whoever is talking, or goes through a story shot by shot.

use std::collections::VecDeque;
use std::f32::consts::{PI, TAU};
use std::time::Duration;

use glam::Vec3;

use super::Show;
use super::camera::Camera;
use crate::api::{Id, Moment, Tale};

/// A shot of a story begins so long before its happening, and ends so long after.
const LEAD: Duration = Duration::from_secs(4);
const TAIL: Duration = Duration::from_millis(2_500);
/// In real seconds: how long a shot is held before another may take its place.
const SHORTEST_SHOT: f32 = 4.0;
/// In metres. Those who are further from the first subject are left out of its shot, and a camera
/// that has further to go cuts.
const WIDEST_SHOT: f32 = 12.0;
const CLOSEST_SHOT: f32 = 5.2;
const ROOM_SHOT: f32 = 8.0;
const SURROUNDINGS: f32 = 5.0;
/// In radians: how far round from side-on two people are seen, and from how far above.
const ASIDE: f32 = 0.3;
const PITCH: f32 = 0.36;

struct Shot {
    time: Moment,
    cast: Vec<Id>,
    caption: String,
}

#[derive(Default)]
pub struct Director {
    subjects: Vec<Id>,
    held_for: f32,
    /// Of a story: the shot that is running, and those to come.
    shots: VecDeque<Shot>,
    is_cutting: bool,
}

impl Director {
    pub fn of_story(tale: &Tale) -> Self {
        let shots = tale.lines.iter().map(|line| Shot {
            time: line.time,
            cast: line.cast.into_iter().flatten().collect(),
            caption: line.text.clone(),
        });
        let mut shots: VecDeque<Shot> = shots.collect();
        shots.make_contiguous().sort_by_key(|shot| shot.time);
        Self { shots, ..Self::default() }
    }

    pub fn caption(&self) -> Option<(Moment, &str)> {
        self.shots.front().map(|shot| (shot.time, &*shot.caption))
    }

    /// The time that passed unseen before a shot does not count.
    pub fn start_holding(&mut self) {
        self.held_for = 0.0;
    }

    pub fn subjects(&self) -> &[Id] {
        &self.subjects
    }

    pub fn replace_ids(&mut self, new_id: impl Fn(Id) -> Option<Id>) {
        for cast in self.shots.iter_mut().map(|shot| &mut shot.cast).chain([&mut self.subjects]) {
            *cast = cast.iter().copied().filter_map(&new_id).collect();
        }
    }
}

impl Show {
    /// Goes to the start of the story's next shot. After the last, the run is over.
    pub fn begin_shot(&mut self) {
        let Some(director) = &mut self.director else { return };
        let now = self.playback.simulation.now();
        let Some(shot) = director.shots.front() else { return self.playback.end = Some(now) };
        let wait = Duration::from_millis((shot.time.millis() - now.millis()).max(0) as u64)
            .saturating_sub(LEAD);
        (director.subjects, director.is_cutting) = (shot.cast.clone(), true);
        self.run_to_start(now + wait, now + wait, None);
    }

    pub fn follow_story(&mut self) {
        let (Some(director), now) = (&mut self.director, self.playback.simulation.now()) else {
            return;
        };
        let is_over =
            |shot: &Shot| now >= shot.time + TAIL && director.held_for >= TAIL.as_secs_f32();
        if director.shots.front().is_some_and(is_over) {
            director.shots.pop_front();
            self.begin_shot();
        }
    }

    /// It stays with a conversation to its end, and then turns to whoever spoke last.
    fn choose_subjects(&self, director: &Director) -> Option<Vec<Id>> {
        let simulation = &self.playback.simulation;
        let anchor = self.following.or(director.subjects.first().copied());
        if let Some(company) = anchor.and_then(|agent| simulation.company(agent)) {
            let cast =
                director.shots.front().into_iter().flat_map(|shot| shot.cast.iter().copied());
            return Some(anchor.into_iter().chain(company).chain(cast).collect());
        }
        if !director.shots.is_empty() || (director.held_for < SHORTEST_SHOT && anchor.is_some()) {
            return None;
        }
        let mut spoken = self.playback.recent_lines().filter(|line| line.is_spoken());
        let line = spoken
            .find(|line| self.following.is_none_or(|followed| line.involved.contains(&followed)));
        let cast =
            line.map(|line| line.agent.into_iter().chain(line.involved.iter().copied()).collect());
        // Rather than look at an empty room, it goes with whoever last did something.
        let is_idle = anchor.is_none() && director.held_for > SHORTEST_SHOT;
        let busy = self.playback.story.back().filter(|_| is_idle).and_then(|line| line.agent);
        cast.or(self.following.or(busy).map(|followed| vec![followed]))
    }

    /// Also gives its pitch. Outside a story, someone who is talking to nobody is seen with the room.
    fn shot_of(&self, subjects: &[Vec3], is_of_a_story: bool) -> (Camera, f32) {
        let (&[alone], false) = (subjects, is_of_a_story) else {
            return (self.camera.framing(subjects, CLOSEST_SHOT), PITCH);
        };
        let others = self.stage.actors().iter().map(|actor| actor.position);
        let near = others.filter(|other| other.distance(alone) < SURROUNDINGS);
        let shot = self.camera.framing(&Vec::from_iter(near.chain([alone])), ROOM_SHOT);
        (shot, shot.pitch)
    }

    /// Moves the camera towards its shot. Returns false if it has none.
    pub fn direct(&mut self, seconds: f32) -> bool {
        let Some(mut director) = self.director.take() else { return false };
        director.held_for += seconds;
        if let Some(subjects) = self.choose_subjects(&director) {
            if !subjects.iter().any(|subject| director.subjects.contains(subject)) {
                director.held_for = 0.0;
            }
            director.subjects = subjects;
        }
        let simulation = &self.playback.simulation;
        let mut points: Vec<Vec3> = director
            .subjects
            .iter()
            .filter_map(|&id| Some(self.stage.find(simulation, id)?.0))
            .collect();
        let first = points.first().copied();
        points.retain(|point| first.is_some_and(|first| point.distance(first) < WIDEST_SHOT));
        if let Some(first) = first {
            let (camera, (wanted, pitch)) =
                (self.camera, self.shot_of(&points, !director.shots.is_empty()));
            let towards = |yaw: f32| (yaw - camera.yaw + PI).rem_euclid(TAU) - PI;
            let line = points.iter().map(|&point| point - first).find(|line| line.length() > 0.3);
            let sides = line.into_iter().flat_map(|line| {
                [ASIDE, -ASIDE, PI + ASIDE, PI - ASIDE]
                    .map(|turn| towards((-line.z).atan2(line.x) + turn))
            });
            let turn = sides.min_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(0.0);
            let is_cut = std::mem::take(&mut director.is_cutting)
                || wanted.focus.distance(camera.focus) > WIDEST_SHOT;
            let share = if is_cut { 1.0 } else { 1.0 - (-2.5 * seconds).exp() };
            self.camera.focus = camera.focus.lerp(wanted.focus.with_y(1.1), share);
            self.camera.distance += (wanted.distance - camera.distance) * share;
            (self.camera.yaw, self.camera.pitch) =
                (camera.yaw + turn * share, camera.pitch + (pitch - camera.pitch) * share);
        }
        self.director = Some(director);
        first.is_some()
    }
}
