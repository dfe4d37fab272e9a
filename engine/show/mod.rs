//! A run as it is watched, in the window or on a page: its pace, the camera, and triangles to draw.
//! It is all plain data, and knows no renderer.

pub mod buildings;
pub mod camera;
mod crowd;
pub mod director;
mod forms;
pub mod light;
pub mod mesh;
mod opening;
pub mod picture;
pub mod playback;
pub mod playing;
mod roofs;
pub mod scenery;
mod spotting;

use std::time::Duration;

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::api::{Directory, Happening, Id, Interest, Simulation, Stage};
use camera::{CLOSE_UP_DISTANCE, Camera};
use director::Director;
use mesh::Shapes;
pub use opening::Opening;
use picture::Picture;
use playback::{HappeningSite, Line, Playback};
use playing::Play;
use roofs::Roofs;
use scenery::{ChunkKey, Scenery};

const MAX_SKELETONS: usize = 80;
/// Only figures within this many metres of the camera's focus get skeletons.
const SKELETON_REACH: f32 = 70.0;
/// No figure gets a skeleton while the camera is further off than this.
const SKELETON_DISTANCE: f32 = 140.0;

pub type Listener = Box<dyn Fn(&Happening) + Send + Sync>;

/// For each id of before a reload or a jump in time, the one that it has now.
pub type Heirs = FxHashMap<Id, Id>;

pub struct Show {
    pub playback: Playback,
    pub stage: Stage,
    pub scenery: Scenery,
    pub roofs: Roofs,
    pub camera: Camera,
    pub following: Option<Id>,
    pub selected: Option<Id>,
    /// Where the camera is gliding to.
    pub destination: Option<Vec3>,
    pub director: Option<Director>,
    pub play: Option<Play>,
    /// How many corners and indices the last frame's crowd had.
    last_crowd_size: (usize, usize),
    /// The scenery has yet to be drawn.
    is_map_new: bool,
}

/// What has to be drawn anew. Each pair of shapes is what is solid, and what is lit at night.
pub struct Drawing {
    /// Everything that never moves. It replaces the old scenery and all the old roofs.
    pub scenery: Option<Vec<[Shapes; 2]>>,
    pub crowd: Picture,
    pub roofs: Vec<(ChunkKey, [Shapes; 2])>,
}

impl Show {
    pub fn new(simulation: Simulation, listener: Option<Listener>) -> Self {
        let scenery = Scenery::new(&simulation);
        Self {
            stage: Stage::new(&simulation),
            roofs: Roofs::new(&scenery),
            camera: Camera::over(scenery.extent),
            playback: Playback::new(simulation, listener),
            scenery,
            following: None,
            selected: None,
            destination: None,
            director: None,
            play: None,
            last_crowd_size: (0, 0),
            is_map_new: true,
        }
    }

    /// Makes the camera follow an agent, or with none, glide to a position.
    pub fn go_to(&mut self, agent: Option<Id>, position: Option<Vec3>) {
        (self.following, self.destination) = (agent, position);
        self.selected = agent.filter(|_| self.selected.is_some()).or(self.selected);
        if agent.is_some() || position.is_some() {
            self.camera.distance = self.camera.distance.min(2.0 * CLOSE_UP_DISTANCE);
        }
    }

    fn move_camera(&mut self, seconds: f32) {
        let (simulation, focus) = (&self.playback.simulation, self.camera.focus);
        // The figure is a frame behind the run. At high speed that is off the screen, so the camera
        // jumps to where the run has the agent.
        let ahead = self
            .following
            .and_then(|id| simulation.position(id))
            .filter(|position| self.playback.speed > 10.0 && position.distance(focus) > 10.0);
        let followed = self
            .following
            .and_then(|id| self.stage.find(simulation, id))
            .map(|(foot, height)| foot.with_y(height / 2.0));
        let target = followed.or(self.destination).unwrap_or(focus);
        self.camera.focus = ahead.unwrap_or(focus.lerp(target, 1.0 - (-12.0 * seconds).exp()));
    }

    /// Brings the camera, the roofs and the figures up to the run's time.
    pub fn update_stage(&mut self, seconds: f32) {
        if !self.direct(seconds) {
            self.move_camera(seconds);
        }
        self.roofs.advance(&self.scenery, &self.camera);
        let is_heard = |line: &&Line| {
            line.is_spoken()
                && line.position.is_some_and(|at| at.distance(self.camera.focus) < SKELETON_REACH)
        };
        let spoken = self.playback.recent_lines().filter(is_heard).take(MAX_SKELETONS);
        let mut speakers: Vec<Id> = spoken.filter_map(|line| line.agent).collect();
        speakers.reverse();
        let (projector, roofs) = (self.camera.projector(), &self.roofs);
        let shows = |point, is_under_a_roof| {
            if is_under_a_roof { roofs.is_uncovered(point) } else { projector.shows(point) }
        };
        let reach = if self.camera.distance < SKELETON_DISTANCE { SKELETON_REACH } else { 0.0 };
        self.stage.follow(
            &self.playback.simulation,
            &Interest {
                focus: self.camera.focus,
                reach,
                most: MAX_SKELETONS,
                shows: &shows,
                witness: self.playback.simulation.played(),
                speakers: &speakers,
                moods: &self.playback.recent_moods(),
                has_picture: true,
            },
        );
    }

    /// Moves the run on by so much real time.
    pub fn run(&mut self, real_time: Duration) {
        if self.play.is_some() {
            self.advance_play(real_time);
        } else if let Some(HappeningSite { agent, position, .. }) = self.playback.advance(real_time)
        {
            self.go_to(agent, position);
        }
        self.follow_story();
    }

    /// As things stood when the stage was last updated, with the buildings of some stale chunks.
    pub fn draw(&mut self, chunks: Vec<ChunkKey>) -> Drawing {
        Drawing {
            scenery: std::mem::take(&mut self.is_map_new).then(|| self.scenery.build()),
            crowd: self.draw_crowd(),
            roofs: self.roofs.rebuild(&self.scenery, chunks),
        }
    }

    /// The next drawing will have everything.
    pub fn forget_drawing(&mut self) {
        let are_all_lifted = self.roofs.are_all_lifted;
        (self.roofs, self.is_map_new) = (Roofs::new(&self.scenery), true);
        self.roofs.are_all_lifted = are_all_lifted;
    }

    /// Drags the ground by so many points of the screen. The camera then follows nobody.
    pub fn pan(&mut self, by: glam::Vec2) {
        if by != glam::Vec2::ZERO {
            self.camera.pan(by);
            (self.following, self.destination, self.director) = (None, None, None);
        }
    }

    /// Catches up with a reload or a jump in time, which may change any id.
    pub fn refresh(&mut self, directory: &Directory) -> Heirs {
        let simulation = &self.playback.simulation;
        let (heirs, scenery) = (directory.heirs(simulation), Scenery::new(simulation));
        let new_id = |old_id: Id| heirs.get(&old_id).copied();
        (self.following, self.selected) =
            (self.following.and_then(new_id), self.selected.and_then(new_id));
        self.director.iter_mut().for_each(|director| director.replace_ids(new_id));
        let is_alike = scenery.looks_like(&self.scenery);
        (self.stage, self.scenery) = (Stage::new(simulation), scenery);
        if !is_alike {
            self.forget_drawing();
        }
        self.playback.replace_ids(new_id);
        self.play.iter_mut().for_each(|play| play.prompt = None);
        self.playback.run_until(self.playback.simulation.now());
        heirs
    }
}

/// A number from 0 up to 1 that looks random, and is always the same for the same keys.
fn pseudo_random(keys: [i32; 3]) -> f32 {
    let mixed = keys.iter().fold(0x811c_9dc5_u32, |hash, &key| {
        let hash = (hash ^ key as u32).wrapping_mul(0x9e37_79b1);
        (hash ^ (hash >> 15)).wrapping_mul(0x85eb_ca6b)
    });
    (mixed >> 8) as f32 / (1 << 24) as f32
}

/// The town's east and north are the stage's x and minus z.
pub fn on_ground([east, north]: [f32; 2]) -> glam::Vec3 {
    glam::Vec3::new(east, 0.0, -north)
}
