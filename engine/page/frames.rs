//! One frame of the picture: time passes, the camera moves, and all is drawn.

use std::time::Duration;

use glam::{Mat4, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::meshes::{self, Meshes};
use super::state::{Said, State};
use super::visit::Visit;
use crate::api::{Moment, Mood};
use crate::show::Show;
use crate::show::light::Lamp;

/// In seconds. Feet slide over a longer step, so a slow frame is made in several.
const LONGEST_STEP: f32 = 0.1;
const MOST_STEPS: f32 = 5.0;
const LONGEST_HURRY: Duration = Duration::from_secs(30 * 60);
/// A whole town at once would hold up the first frame, and fill a phone's memory.
const CHUNKS_IN_A_FRAME: usize = 4;
const MOST_FIGURES: usize = 24;
const MOST_SIGNS: usize = 16;
/// In metres. A camera that has moved less than this in a frame has come to rest.
const STILLNESS: f32 = 0.002;
/// The share of white that a surface gives back for each lux, as the window's camera exposes it.
const EXPOSURE: f32 = 1.0 / 998.0;

#[derive(Deserialize)]
pub struct Tick {
    /// Real seconds since the last.
    seconds: f32,
    /// 0 holds the clock still.
    speed: f32,
    /// A moment to hurry on to, a stretch in each frame, whatever the speed.
    hurries_to: Option<i64>,
    size: [f32; 2],
    /// In points of the screen.
    turn: [f32; 2],
    pan: [f32; 2],
    zoom: f32,
    /// The camera cuts, and never glides.
    is_calm: bool,
    draws: bool,
    /// The page has lost all that it was given to draw.
    is_blank: bool,
}

/// A face on the screen.
#[derive(Serialize)]
struct Figure {
    id: String,
    name: Option<String>,
    at: [f32; 2],
    side: f32,
    mood: Option<&'static str>,
    says: Option<Said>,
}

/// Colours are in linear light.
#[derive(Serialize)]
struct View {
    matrix: [f32; 16],
    /// The same for the sun's own view of what is near the focus.
    sun_matrix: [f32; 16],
    /// How many metres that takes in.
    sun_span: f32,
    eye: [f32; 3],
    sunbeam: [f32; 3],
    fill_beam: [f32; 3],
    sun: [f32; 3],
    fill: [f32; 3],
    ambient: [f32; 3],
    sky: [f32; 3],
    panes: [f32; 3],
    haze: [f32; 2],
}

#[derive(Serialize)]
struct Picture {
    view: View,
    meshes: Meshes,
    figures: Vec<Figure>,
    signs: Vec<(String, [f32; 2])>,
}

#[derive(Serialize)]
pub struct Frame {
    state: State,
    picture: Option<Picture>,
    /// Nothing has moved, so no other frame is needed until something is done.
    is_still: bool,
}

fn view(show: &Show) -> View {
    let (camera, light) = (&show.camera, show.light());
    let linear = |colour: Vec3| colour.powf(2.2);
    let exposed = |lamp: Lamp, spread: f32| {
        (linear(lamp.colour) * lamp.brightness * EXPOSURE * spread).into()
    };
    // In whole steps, or shadows would swim whenever the camera moves.
    let reach = 2f32.powf((1.1 * camera.distance + 4.0).log2().ceil());
    let towards_sun = Mat4::look_to_rh(Vec3::ZERO, light.sunbeam, Vec3::X);
    let middle = (towards_sun.transform_point3(camera.focus) * 16.0 / reach).round() * reach / 16.0;
    let depth = 2.0 * reach + 40.0;
    let sun_matrix = Mat4::orthographic_rh_gl(-reach, reach, -reach, reach, -depth, depth)
        * Mat4::from_translation(-middle)
        * towards_sun;
    View {
        matrix: camera.matrix_for_web().to_cols_array(),
        sun_matrix: sun_matrix.to_cols_array(),
        sun_span: 2.0 * reach,
        eye: camera.eye().into(),
        sunbeam: light.sunbeam.into(),
        fill_beam: light.fill_beam.into(),
        sun: exposed(light.sun, std::f32::consts::FRAC_1_PI),
        fill: exposed(light.fill, std::f32::consts::FRAC_1_PI),
        ambient: exposed(light.ambient, 0.5),
        sky: linear(light.sky).into(),
        panes: linear(light.panes).into(),
        haze: light.haze,
    }
}

fn is_on_screen(show: &Show, spot: Vec2) -> bool {
    spot.cmpge(Vec2::ZERO).all() && spot.cmple(show.camera.size).all()
}

fn figures(show: &Show) -> Vec<Figure> {
    let (simulation, moods) = (&show.playback.simulation, show.playback.recent_moods());
    let mut faces = show.faces_in_view();
    faces.retain(|face| is_on_screen(show, face.spot));
    faces.truncate(MOST_FIGURES);
    let lines: Vec<_> = show.lines_on_show(faces.iter().map(|face| (face.id, ()))).collect();
    let figures = faces.iter().map(|face| {
        let mood = moods.iter().rfind(|(agent, _)| *agent == face.id).map(|(_, mood)| match mood {
            Mood::Pleased => "pleased",
            Mood::Offended => "offended",
            Mood::Surprised => "surprised",
        });
        let line = lines.iter().find(|(agent, ..)| *agent == face.id);
        Figure {
            id: simulation.id(face.id),
            name: show.is_named(face.id, face.middle).then(|| simulation.noun(face.id)),
            at: face.spot.into(),
            side: face.side,
            mood,
            says: line.map(|(.., line)| Said::of(line, simulation)),
        }
    });
    figures.collect()
}

fn signs(show: &Show) -> Vec<(String, [f32; 2])> {
    let projector = show.camera.projector();
    let placed = show.signs().into_iter().filter_map(|(point, name)| {
        let spot = projector.project(point).filter(|&spot| is_on_screen(show, spot))?;
        Some((name.to_owned(), spot.into()))
    });
    let is_playing_indoors = show.play.is_some() && show.roofs.opened().next().is_some();
    placed.take(if is_playing_indoors { 0 } else { MOST_SIGNS }).collect()
}

impl Visit<'_> {
    fn steer(&mut self, Tick { size, turn, pan, zoom, .. }: &Tick) {
        let show = &mut *self.show;
        show.camera.resize((*size).into());
        // Below the middle, to leave room for bubbles.
        show.camera.middle.y *= 1.16;
        if *turn != [0.0; 2] || *zoom != 1.0 {
            show.director = None;
            show.camera.turn((*turn).into());
            show.camera.zoom(*zoom);
        }
        if show.play.is_none() {
            show.pan((*pan).into());
        }
    }

    pub fn tick(&mut self, tick: Tick) -> Frame {
        let before =
            (self.simulation().now(), self.show.camera.eye(), self.show.stage.actors().len());
        self.steer(&tick);
        if tick.is_blank && tick.draws {
            self.show.forget_drawing();
            self.visitor.textures = Default::default();
        }
        if let Some(end) = tick.hurries_to.map(Moment::from_millis).filter(|&end| end > before.0) {
            self.show.playback.run_until(end.min(before.0 + LONGEST_HURRY));
            if self.simulation().now() == end {
                self.settle();
            }
        }
        let seconds = tick.seconds.clamp(0.0, MOST_STEPS * LONGEST_STEP);
        let steps = (seconds / LONGEST_STEP).ceil().max(1.0);
        let playback = &mut self.show.playback;
        (playback.speed, playback.is_paused) = (tick.speed.max(1.0), tick.speed == 0.0);
        for _ in 0..steps as usize {
            if tick.speed > 0.0 || self.show.playback.search_until.is_some() {
                self.show.run(Duration::from_secs_f32(seconds / steps));
            }
            if tick.draws {
                self.show.update_stage(if tick.is_calm { 10.0 } else { seconds / steps });
            }
        }
        let camera = self.show.camera;
        let mut chunks = self.show.roofs.stale_near(camera.focus, 220.0 + 4.0 * camera.distance);
        let is_drawn_whole = !tick.draws || chunks.len() <= CHUNKS_IN_A_FRAME;
        chunks.truncate(CHUNKS_IN_A_FRAME);
        let picture = tick.draws.then(|| {
            let mut drawing = self.show.draw(chunks);
            self.show.draw_rings(&mut drawing.crowd.shapes, self.show.selected.as_slice());
            let meshes = meshes::pack(drawing, &mut self.visitor.textures, self.attachment);
            Picture {
                view: view(self.show),
                meshes,
                figures: figures(self.show),
                signs: signs(self.show),
            }
        });
        let is_still = is_drawn_whole
            && before.0 == self.simulation().now()
            && before.1.distance(self.show.camera.eye()) < STILLNESS
            && before.2 == self.show.stage.actors().len();
        Frame { state: self.state(), picture, is_still }
    }
}
