//! All that the viewer knows, and one frame of it.

use std::time::Duration;

use bevy_egui::egui::FontDefinitions;
use glam::Vec3;

use super::camera::{CLOSE_UP, Camera};
use super::editing::Editor;
use super::mesh::Shapes;
use super::panels::Panels;
use super::playback::{Playback, Sighting};
use super::playing::{Keeper, Play};
use super::roofs::Roofs;
use super::scenery::{ChunkKey, Scenery};
use super::{Show, overlay};
use crate::api::{Command, Id, Interest, Layer, Moment, Simulation, Stage, Term};

/// When starting late: the story of this last stretch is shown, and this last one is acted out.
const RECAP: Duration = Duration::from_secs(3 * 3600);
const RUN_UP: Duration = Duration::from_secs(15);
const RUN_UP_STEP: Duration = Duration::from_millis(33);
/// Skeletons are for this many figures, within this many metres, until the camera is this far off.
const MOST_SKELETONS: usize = 80;
const SKELETON_REACH: f32 = 70.0;
const SKELETON_DISTANCE: f32 = 140.0;
/// The layers are read again once in this many frames, since a run can repaint them.
const LAYER_FRESHNESS: u32 = 30;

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
    pub(super) last_size: (usize, usize),
    pub(super) editor: Editor,
    /// The layer that the overlay was last painted from.
    pub(super) painted: Option<Layer>,
    /// The scenery has yet to be drawn.
    pub(super) is_map_new: bool,
    pub(super) play: Option<Play>,
    /// They have yet to be handed to the panels.
    pub(super) fonts: Option<FontDefinitions>,
    pub(super) missing_fonts: Vec<String>,
    letters: Vec<(String, std::collections::BTreeSet<char>)>,
    frames: u32,
}

/// What has to be drawn anew.
pub(super) struct Changes {
    /// All that never moves, in place of what there was, lids included.
    pub scenery: Option<Vec<[Shapes; 2]>>,
    pub crowd: Shapes,
    pub lids: Vec<(ChunkKey, [Shapes; 2])>,
    pub overlay: Option<Vec<u8>>,
}

impl Viewer {
    pub fn new(simulation: Simulation, show: Show) -> Self {
        let (scenery, start) = (Scenery::new(&simulation), simulation.now());
        let mut viewer = Self {
            title: show.title,
            stage: Stage::new(&simulation),
            roofs: Roofs::new(&scenery.buildings),
            camera: Camera::over(scenery.extent),
            panels: Panels::new(show.is_bare),
            layers: simulation.layers(),
            groups: simulation.groups(),
            playback: Playback::new(simulation, show.listener),
            scenery,
            shown_layer: show.layer,
            following: show.follow,
            selected: show.inspect,
            destination: None,
            last_size: (0, 0),
            editor: Editor::default(),
            is_map_new: true,
            painted: None,
            play: None,
            fonts: None,
            missing_fonts: Vec::new(),
            letters: Vec::new(),
            frames: 0,
        };
        viewer.find_fonts();
        if show.follow.is_some() || show.play.is_some() {
            (viewer.camera.distance, viewer.camera.pitch) = (CLOSE_UP, 0.6);
        }
        let (camera, given) = (&mut viewer.camera, |index: usize| show.camera.get(index).copied());
        camera.distance = given(0).unwrap_or(camera.distance);
        (camera.yaw, camera.pitch) =
            (given(1).map_or(0.0, f32::to_radians), given(2).map_or(camera.pitch, f32::to_radians));

        let at = show.at.unwrap_or(start);
        // A millisecond on, so that what happens at that very moment is shown.
        viewer.run_up(at, at + Duration::from_millis(show.play.is_none().into()));
        (viewer.playback.speed, viewer.playback.is_paused, viewer.playback.end) =
            (show.speed, show.is_paused, show.duration.map(|own| at + own));
        show.play.into_iter().for_each(|(agent, keeper)| viewer.begin_play(agent, keeper));
        viewer
    }

    /// Hurries most of the way to a late start, and acts out the last stretch until `end`.
    fn run_up(&mut self, at: Moment, end: Moment) {
        let start = self.playback.simulation.now();
        let lead = Duration::from_millis((at.millis() - start.millis()) as u64);
        self.playback.hurry(lead.saturating_sub(RECAP));
        self.playback.run_until(start + lead.saturating_sub(RUN_UP));
        let goes_on =
            |run: &Simulation| run.now() < end && !run.is_halted() && run.played().is_none();
        while goes_on(&self.playback.simulation) {
            self.act_out_step(end);
        }
    }

    fn act_out_step(&mut self, end: Moment) {
        self.playback.run_until(end.min(self.playback.simulation.now() + RUN_UP_STEP));
        self.stage_it(1.0);
    }

    /// Runs on to the player's first turn. What happened earlier is not theirs to know.
    fn begin_play(&mut self, agent: String, keeper: Keeper) {
        let run = &mut self.playback.simulation;
        if run.player().is_none() {
            _ = run.command(Command::Play(agent));
        }
        let end = self.playback.end.take().unwrap_or(run.scene_start() + run.project().duration());
        (self.following, self.play) = (run.played(), Some(Play::new(end, keeper)));
        (self.playback.story, self.playback.lines_told) = Default::default();
        for _ in 0..RUN_UP.as_millis() / RUN_UP_STEP.as_millis() {
            self.act_out_step(end);
        }
        self.take_turn();
    }

    pub(super) fn find_fonts(&mut self) {
        let letters = self.playback.simulation.letters();
        if letters != self.letters {
            let (fonts, missing) = super::fonts::for_letters(letters.clone());
            missing.iter().for_each(|own| crate::api::note(&format!("warning: {own}")));
            (self.fonts, self.missing_fonts, self.letters) = (Some(fonts), missing, letters);
        }
    }

    /// Takes the camera to someone, and keeps it on them, or else to some point.
    pub(super) fn go_to(&mut self, agent: Option<Id>, position: Option<Vec3>) {
        (self.following, self.destination) = (agent, position);
        self.selected = agent.filter(|_| self.selected.is_some()).or(self.selected);
        if agent.is_some() || position.is_some() {
            self.camera.distance = self.camera.distance.min(2.0 * CLOSE_UP);
        }
    }

    fn move_camera(&mut self, seconds: f32) {
        let (simulation, focus) = (&self.playback.simulation, self.camera.focus);
        // The last frame's figure is a step behind, which at high speed is off the screen.
        let ahead = self
            .following
            .and_then(|id| simulation.position(id))
            .filter(|own| self.playback.speed > 10.0 && own.distance(focus) > 10.0);
        let followed = self
            .following
            .and_then(|id| self.stage.find(simulation, id))
            .map(|(foot, height)| foot.with_y(height / 2.0));
        let target = followed.or(self.destination).unwrap_or(focus);
        self.camera.focus = ahead.unwrap_or(focus.lerp(target, 1.0 - (-12.0 * seconds).exp()));
    }

    /// Brings the camera, the roofs and the figures up to the run's time.
    fn stage_it(&mut self, seconds: f32) {
        self.move_camera(seconds);
        self.roofs.advance(&self.scenery.buildings, &self.camera, seconds);
        let (lens, roofs) = (self.camera.lens(), &self.roofs);
        let shows = |point, is_under_a_roof| {
            if is_under_a_roof { roofs.reveal(point) } else { lens.shows(point) }
        };
        let reach = if self.camera.distance < SKELETON_DISTANCE { SKELETON_REACH } else { 0.0 };
        self.stage.follow(
            &self.playback.simulation,
            &Interest {
                focus: self.camera.focus,
                reach,
                most: MOST_SKELETONS,
                shows: &shows,
                witness: self.playback.simulation.played(),
            },
        );
    }

    /// Moves the run on by so much real time.
    pub fn run(&mut self, real: Duration) {
        self.follow_files();
        if self.play.is_some() {
            self.play_on(real);
        } else if let Some(Sighting { agent, position, .. }) = self.playback.advance(real) {
            self.go_to(agent, position);
        }
    }

    pub(super) fn draw(&mut self, real: Duration) -> Changes {
        self.stage_it(real.as_secs_f32());
        self.frames += 1;
        if self.frames.is_multiple_of(LAYER_FRESHNESS) {
            self.layers = self.playback.simulation.layers();
        }
        let repainted = self.shown_layer.map(|own| &self.layers[own]).filter(|own| {
            self.painted.as_ref().is_none_or(|painted| {
                (&painted.term, &painted.patches) != (&own.term, &own.patches)
            })
        });
        let overlay = repainted.map(|layer| overlay::paint(layer, self.scenery.extent));
        self.painted = repainted.cloned().or(self.painted.take());
        Changes {
            scenery: std::mem::take(&mut self.is_map_new).then(|| self.scenery.build()),
            crowd: self.draw_crowd(),
            lids: self.roofs.rebuild(&self.scenery.buildings),
            overlay,
        }
    }

    /// A layer that is on is both shown and heeded.
    pub(super) fn switch_layer(&mut self, index: usize, is_on: bool) {
        if self.playback.simulation.switch_layer(&self.layers[index].term.name, is_on).is_ok() {
            self.layers[index].is_on = is_on;
            self.shown_layer =
                if is_on { Some(index) } else { self.shown_layer.filter(|&own| own != index) };
            self.playback.run_until(self.playback.simulation.now());
        }
    }

    pub(super) fn window_title(&self) -> String {
        let selected =
            self.selected.map(|own| format!(" - {}", self.playback.simulation.noun(own)));
        let unsaved = if self.editor.draft.len() > 0 { "*" } else { "" };
        format!("Folkways: {}{unsaved}{}", self.title, selected.unwrap_or_default())
    }
}
