//! What is written over the town: speech, moods, a caption, and the names of people and places.

use bevy_egui::egui::{
    self, Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, pos2, vec2,
};
use glam::Vec3;

use super::placement::Placement;
use crate::api::{Id, Mood};
use crate::show::camera::Projector;
use crate::show::playback::Line;
use crate::view::Viewer;

const MAX_BUBBLES: usize = 4;
const MAX_NAMES: usize = 24;
const MAX_SIGNS: usize = 40;
const INK: Color32 = Color32::from_rgb(44, 38, 34);
const PAPER: Color32 = Color32::from_rgb(255, 252, 244);

struct Writer<'a> {
    painter: &'a Painter,
    projector: Projector,
    placement: &'a mut Placement,
    /// The bodies of the labels, which go over every tail.
    bodies: Vec<Shape>,
}

fn glossed(line: &Line) -> String {
    line.gloss.as_ref().map_or(line.text.clone(), |gloss| format!("{}\n{gloss}", line.text))
}

impl Writer<'_> {
    fn on_screen(&self, point: Vec3) -> Option<Pos2> {
        let spot = self.projector.project(point).map(|spot| pos2(spot.x, spot.y));
        spot.filter(|&spot| self.placement.screen.contains(spot))
    }

    /// Returns where it went, or `None` if there is no room for it.
    fn write(
        &mut self,
        text: String,
        (size, width): (f32, f32),
        [ink, paper]: [Color32; 2],
        place: impl FnOnce(&mut Placement, egui::Vec2) -> Option<Rect>,
    ) -> Option<Rect> {
        let (text, margin) = (
            self.painter.layout(
                super::direction::laid_out(&text, size, width),
                FontId::proportional(size),
                ink,
                width,
            ),
            vec2(0.6, 0.3) * (size - 5.0),
        );
        let label = place(self.placement, text.size() + 2.0 * margin)?;
        self.bodies.extend([
            Shape::rect_filled(label, margin.x + 1.0, paper),
            Shape::galley(label.min + margin, text, ink),
        ]);
        Some(label)
    }

    fn bubble(&mut self, face: Rect, text: String) -> bool {
        let place = |placement: &mut Placement, size| {
            placement.above(face.center_top() - vec2(0.0, 12.0), size, 8)
        };
        let Some(label) = self.write(text, (15.0, 230.0), [INK, PAPER], place) else {
            return false;
        };
        let root = label.shrink(10.0).clamp(face.center());
        let (tip, across) =
            (face.expand(2.0).clamp(root), (face.center() - root).normalized().rot90() * 7.0);
        self.painter.add(Shape::convex_polygon(
            vec![root - across, root + across, tip],
            PAPER,
            Stroke::NONE,
        ));
        true
    }

    /// A small face beside the real one. Its mouth and brows tell the moods apart, as its colour does.
    fn mood(&mut self, face: Rect, mood: Mood) {
        let size = face.height().clamp(20.0, 30.0);
        let around = [(1.0, -0.8), (-1.0, -0.8), (0.0, -1.1), (1.1, 0.0), (-1.1, 0.0), (0.0, -2.0)];
        let wanted = around.map(|(x, y)| {
            Rect::from_center_size(
                face.center() + vec2(x, y) * (face.height() / 2.0 + size / 2.0 + 4.0),
                vec2(size, size),
            )
        });
        let Some(sign) = self.placement.take(wanted.into_iter()) else { return };
        let (at, stroke) = (
            |x: f32, y: f32| sign.center() + vec2(x, y) * size / 2.0,
            Stroke::new(size / 13.0, INK),
        );
        let mouth = |bend: f32, level: f32| {
            Shape::line(
                [-0.45_f32, -0.25, 0.0, 0.25, 0.45].map(|x| at(x, level - bend * x * x)).into(),
                stroke,
            )
        };
        let (colour, features) = match mood {
            Mood::Pleased => (Color32::from_rgb(255, 214, 92), vec![mouth(1.5, 0.52)]),
            Mood::Offended => {
                let brow = |side: f32| {
                    Shape::line_segment([at(0.55 * side, -0.5), at(0.12 * side, -0.28)], stroke)
                };
                (Color32::from_rgb(240, 120, 92), vec![mouth(-1.2, 0.3), brow(1.0), brow(-1.0)])
            }
            Mood::Surprised => (
                Color32::from_rgb(160, 212, 244),
                vec![Shape::circle_stroke(at(0.0, 0.42), size / 9.0, stroke)],
            ),
        };
        self.bodies.push(Shape::circle_filled(sign.center(), size / 2.0, colour));
        self.bodies.extend(
            [-0.33, 0.33]
                .map(|x| Shape::circle_filled(at(x, -0.14), size / 15.0, INK))
                .into_iter()
                .chain(features),
        );
    }

    /// Along the bottom, or if a face is there, along the top.
    fn caption(&mut self, text: String) {
        let screen = self.placement.screen.shrink(14.0);
        let ends = [
            (Align2::CENTER_BOTTOM, screen.center_bottom()),
            (Align2::CENTER_TOP, screen.center_top() + vec2(0.0, 34.0)),
        ];
        let place = |placement: &mut Placement, size| {
            placement.take(ends.into_iter().map(|(align, at)| align.anchor_size(at, size)))
        };
        self.write(
            text,
            (17.0, 0.8 * screen.width()),
            [PAPER, Color32::from_black_alpha(170)],
            place,
        );
    }
}

impl Viewer {
    /// Where there is no room for all, speech comes first, then moods, names and signs.
    pub(super) fn labels(&self, painter: &Painter, placement: &mut Placement) {
        let mut writer = Writer {
            painter,
            projector: self.show.camera.projector(),
            placement,
            bodies: Vec::new(),
        };
        let mut faces = self.faces_in_view(&writer);
        writer.placement.faces.extend(faces.iter().map(|&(_, _, face)| face));
        faces.truncate(MAX_NAMES);
        let mut speakers = Vec::new();
        if !self.panels.is_wordless {
            self.add_caption(&mut writer, &faces);
            speakers = self.add_bubbles(&mut writer, &faces);
        }
        let moods = self.show.playback.recent_moods();
        for &(id, _, face) in faces.iter().filter(|(.., face)| face.height() > 7.0) {
            moods
                .iter()
                .rfind(|(agent, _)| *agent == id)
                .into_iter()
                .for_each(|&(_, mood)| writer.mood(face, mood));
        }
        if !self.panels.is_bare {
            let is_named = |&&(id, at, _): &&(Id, Vec3, Rect)| {
                !speakers.contains(&id) && self.show.is_named(id, at)
            };
            for &(id, _, face) in faces.iter().filter(is_named) {
                let place =
                    |placement: &mut Placement, size| placement.above(face.center_top(), size, 1);
                writer.write(
                    self.show.playback.simulation.noun(id),
                    (12.0, 160.0),
                    [INK, Color32::from_white_alpha(170)],
                    place,
                );
            }
            // They would bury an overlay's lines.
            if self.links.subject.is_none() {
                self.add_signs(&mut writer);
            }
        }
        painter.extend(writer.bodies);
    }

    fn faces_in_view(&self, writer: &Writer) -> Vec<(Id, Vec3, Rect)> {
        let faces = self.show.faces_in_view().into_iter().map(|face| {
            let middle = pos2(face.spot.x, face.spot.y);
            (face.id, face.middle, Rect::from_center_size(middle, vec2(face.side, face.side)))
        });
        faces.filter(|(.., face)| writer.placement.screen.contains(face.center())).collect()
    }

    /// A story's line, or the latest that is told of someone near the middle of the view.
    fn add_caption(&self, writer: &mut Writer, faces: &[(Id, Vec3, Rect)]) {
        let of_story = self.show.director.as_ref().and_then(|director| director.caption());
        let of_story = of_story.map(|(time, text)| {
            format!("{} {time}   {text}", self.show.playback.simulation.weekday(time))
        });
        let subjects = self.show.director.as_ref().map_or(&[][..], |director| director.subjects());
        let is_central = |agent: Id| {
            let is_near = faces.iter().any(|&(id, at, _)| {
                id == agent && at.distance(self.show.camera.focus) < 0.6 * self.show.camera.distance
            });
            is_near && (subjects.is_empty() || subjects.contains(&agent))
        };
        let told = || {
            self.show
                .playback
                .recent_lines()
                .find(|line| !line.is_spoken() && line.agent.is_some_and(is_central))
                .map(glossed)
        };
        // The open panel tells the same.
        of_story
            .or_else(|| told().filter(|_| !self.panels.is_open))
            .into_iter()
            .for_each(|text| writer.caption(text));
    }

    /// Returns the figures that got a bubble.
    fn add_bubbles(&self, writer: &mut Writer, faces: &[(Id, Vec3, Rect)]) -> Vec<Id> {
        let lines = self.show.lines_on_show(faces.iter().map(|&(id, _, face)| (id, face)));
        lines
            .take(MAX_BUBBLES)
            .filter(|&(_, face, line)| writer.bubble(face, glossed(line)))
            .map(|(id, ..)| id)
            .collect()
    }

    fn add_signs(&self, writer: &mut Writer) {
        let signs = self.show.signs().into_iter();
        let signs: Vec<_> =
            signs.filter_map(|(point, name)| Some((writer.on_screen(point)?, name))).collect();
        for (spot, name) in signs.into_iter().take(MAX_SIGNS) {
            writer.write(
                name.to_owned(),
                (12.0, 210.0),
                [PAPER, Color32::from_black_alpha(130)],
                |placement, size| placement.above(spot, size, 0),
            );
        }
    }
}
