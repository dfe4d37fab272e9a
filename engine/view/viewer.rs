//! The viewer's state, and the work that it does in each frame.

use std::time::Duration;

use bevy_egui::egui::FontDefinitions;
use glam::Vec3;

use super::camera::{CLOSE_UP_DISTANCE, Camera};
use super::director::Director;
use super::editing::Editor;
use super::mesh::Shapes;
use super::panels::{Links, Panels};
use super::picture::Picture;
use super::playback::{HappeningSite, Line, Playback};
use super::playing::{Play, PlayWriter};
use super::roofs::Roofs;
use super::scenery::{ChunkKey, Scenery};
use super::{ViewOptions, overlay};
use crate::api::{Command, Id, Interest, Layer, Moment, PlotKind, Simulation, Stage, Term};

/// With a late start, the story of this much time before it is shown.
const STORY_BEFORE_START: Duration = Duration::from_secs(3 * 3600);
/// With a late start, this much time before it is animated unseen, to bring figures into pose.
const ANIMATION_BEFORE_START: Duration = Duration::from_secs(15);
const ANIMATION_STEP: Duration = Duration::from_millis(33);
const PLACES_IN_A_TOWN: usize = 24;
const MAX_SKELETONS: usize = 80;
/// Only figures within this many metres of the camera's focus get skeletons.
const SKELETON_REACH: f32 = 70.0;
/// No figure gets a skeleton while the camera is further off than this.
const SKELETON_DISTANCE: f32 = 140.0;
/// The layers are read again once in this many frames, since a run can repaint them.
const FRAMES_BETWEEN_LAYER_READS: u32 = 30;

pub struct Viewer {
    pub(super) title: String,
    pub(super) playback: Playback,
    pub(super) stage: Stage,
    pub(super) scenery: Scenery,
    pub(super) roofs: Roofs,
    pub(super) camera: Camera,
    pub(super) panels: Panels,
    pub(super) layers: Vec<Layer>,
    pub(super) groups: Vec<Term>,
    pub(super) shown_layer: Option<usize>,
    pub(super) following: Option<Id>,
    pub(super) selected: Option<Id>,
    /// Where the camera is gliding to.
    pub(super) destination: Option<Vec3>,
    /// How many corners and indices the last frame's crowd had.
    pub(super) last_crowd_size: (usize, usize),
    pub(super) editor: Editor,
    pub(super) director: Option<Director>,
    pub(super) links: Links,
    /// The layer that the overlay was last painted from.
    pub(super) painted_layer: Option<Layer>,
    /// The scenery has yet to be drawn.
    pub(super) is_map_new: bool,
    pub(super) play: Option<Play>,
    /// Fonts that have yet to be handed to the panels.
    pub(super) fonts: Option<FontDefinitions>,
    pub(super) missing_fonts: Vec<String>,
    letters: Vec<(String, std::collections::BTreeSet<char>)>,
    frames: u32,
}

/// How the first view is chosen.
pub(super) struct Opening<'a> {
    place: Option<Id>,
    /// It is of the people in that place, or in the liveliest.
    is_framed: bool,
    camera: &'a [f32],
}

impl Opening<'_> {
    pub const USUAL: Self = Self { place: None, is_framed: true, camera: &[] };
}

/// What has to be drawn anew.
pub(super) struct Changes {
    /// Everything that never moves. It replaces the old scenery and all the old roofs.
    pub scenery: Option<Vec<[Shapes; 2]>>,
    pub crowd: Picture,
    pub roofs: Vec<(ChunkKey, [Shapes; 2])>,
    pub overlay: Option<Vec<u8>>,
}

impl Viewer {
    pub fn new(simulation: Simulation, options: ViewOptions) -> Self {
        let (scenery, start) = (Scenery::new(&simulation), simulation.now());
        let mut viewer = Self {
            panels: Panels::new(&options),
            title: options.title,
            stage: Stage::new(&simulation),
            roofs: Roofs::new(&scenery),
            camera: Camera::over(scenery.extent),
            layers: simulation.layers(),
            groups: simulation.groups(),
            playback: Playback::new(simulation, options.listener),
            scenery,
            shown_layer: options.layer,
            following: options.follow,
            selected: options.inspect,
            destination: None,
            last_crowd_size: (0, 0),
            editor: Editor::default(),
            director: None,
            links: Links::default(),
            is_map_new: true,
            painted_layer: None,
            play: None,
            fonts: None,
            missing_fonts: Vec::new(),
            letters: Vec::new(),
            frames: 0,
        };
        viewer.find_fonts();
        if let Some([width, height]) = options.size {
            viewer.camera.size = glam::Vec2::new(width as f32, height as f32);
            viewer.camera.middle = viewer.camera.size / 2.0;
        }
        let is_close = options.follow.is_some() || options.play.is_some();
        if is_close {
            (viewer.camera.distance, viewer.camera.pitch) = (CLOSE_UP_DISTANCE, 0.55);
        }
        // A layer or an overlay is about the whole town.
        let is_overview =
            options.place.is_none() && (options.layer.is_some() || options.links.is_some());
        let opening = Opening {
            place: options.place,
            is_framed: !is_close && !is_overview,
            camera: &options.camera,
        };
        viewer.links.subject = options.links;
        let at = options.at.unwrap_or(start);
        if let Some(tale) = &options.story {
            viewer.director = Some(Director::of_story(tale));
            viewer.begin_shot();
        } else {
            viewer.director = options.is_directed.then(Director::default);
            // A millisecond on, so that what happens at that very moment is shown.
            viewer.run_to_start(
                at,
                at + Duration::from_millis(options.play.is_none().into()),
                Some(&opening),
            );
        }
        (viewer.playback.speed, viewer.playback.is_paused, viewer.playback.end) =
            (options.speed, options.is_paused, options.duration.map(|duration| at + duration));
        options.play.into_iter().for_each(|(agent, writer)| {
            viewer.begin_play(agent, options.learner.as_deref(), writer)
        });
        viewer
    }

    /// Skips most of the way to a late start, and animates the last stretch, until `end`.
    pub(super) fn run_to_start(&mut self, at: Moment, end: Moment, opening: Option<&Opening>) {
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

    /// Runs on to the player's first turn. The earlier story is cleared, since they did not see it.
    fn begin_play(&mut self, agent: String, learner: Option<&str>, writer: PlayWriter) {
        let run = &mut self.playback.simulation;
        if run.player().is_none() {
            _ = run.command(Command::Play(agent));
        }
        learner.into_iter().for_each(|name| run.set_learner(name));
        let end = self.playback.end.take().unwrap_or(run.scene_end());
        (self.following, self.play) = (run.played(), Some(Play::new(end, writer)));
        (self.playback.story, self.playback.lines_told) = Default::default();
        for _ in 0..ANIMATION_BEFORE_START.as_millis() / ANIMATION_STEP.as_millis() {
            self.animate_step(end);
        }
        self.prompt_or_end_play();
    }

    pub(super) fn find_fonts(&mut self) {
        let letters = self.playback.simulation.letters();
        if letters != self.letters {
            let (fonts, missing) = super::fonts::for_letters(letters.clone());
            missing.iter().for_each(|warning| crate::api::note(&format!("warning: {warning}")));
            (self.fonts, self.missing_fonts, self.letters) = (Some(fonts), missing, letters);
        }
    }

    /// Makes the camera follow an agent, or with none, glide to a position.
    pub(super) fn go_to(&mut self, agent: Option<Id>, position: Option<Vec3>) {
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
    fn update_stage(&mut self, seconds: f32) {
        if !self.direct(seconds) {
            self.move_camera(seconds);
        }
        self.roofs.advance(&self.scenery, &self.camera);
        let is_heard = |line: &&Line| {
            line.is_spoken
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
        self.follow_files();
        if self.play.is_some() {
            self.advance_play(real_time);
        } else if let Some(HappeningSite { agent, position, .. }) = self.playback.advance(real_time)
        {
            self.go_to(agent, position);
        }
        self.follow_story();
    }

    pub(super) fn draw(&mut self, real_time: Duration) -> Changes {
        self.update_stage(real_time.as_secs_f32());
        self.frames += 1;
        if self.frames.is_multiple_of(FRAMES_BETWEEN_LAYER_READS) {
            self.layers = self.playback.simulation.layers();
        }
        let repainted = self.shown_layer.map(|index| &self.layers[index]).filter(|layer| {
            self.painted_layer.as_ref().is_none_or(|painted| {
                (&painted.term, &painted.patches) != (&layer.term, &layer.patches)
            })
        });
        let overlay = repainted.map(|layer| overlay::paint(layer, self.scenery.extent));
        self.painted_layer = repainted.cloned().or(self.painted_layer.take());
        Changes {
            scenery: std::mem::take(&mut self.is_map_new).then(|| self.scenery.build()),
            crowd: self.draw_crowd(),
            roofs: self.roofs.rebuild(&self.scenery),
            overlay,
        }
    }

    /// Sets whether people heed a layer, and shows or hides it to match.
    pub(super) fn switch_layer(&mut self, index: usize, is_on: bool) {
        if self.playback.simulation.switch_layer(&self.layers[index].term.name, is_on).is_ok() {
            self.layers[index].is_on = is_on;
            self.shown_layer =
                if is_on { Some(index) } else { self.shown_layer.filter(|&shown| shown != index) };
            self.playback.run_until(self.playback.simulation.now());
        }
    }

    pub(super) fn window_title(&self) -> String {
        let selected = self.selected.map(|id| format!(" - {}", self.playback.simulation.noun(id)));
        let unsaved = if self.editor.draft.len() > 0 { "*" } else { "" };
        format!("Folkways: {}{unsaved}{}", self.title, selected.unwrap_or_default())
    }
}
