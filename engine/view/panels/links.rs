//! Lines between people, over the town: the ties of one name, or the way that a rumour has gone.

use bevy_egui::egui::epaint::QuadraticBezierShape;
use bevy_egui::egui::{Align2, Color32, FontId, Painter, Pos2, Stroke, pos2, vec2};

use super::placement::Placement;
use super::{egui_colour, text_format};
use crate::api::{Id, Simulation, palette};
use crate::view::Viewer;

const MOST_TIES: usize = 250;
const FRAMES_BETWEEN_READS: u32 = 30;
/// Positions in the palette.
const BLUE: usize = 5;
const ORANGE: usize = 6;
const PINK: usize = 3;

#[derive(Clone, PartialEq)]
pub enum Subject {
    Tie(String),
    Rumour,
}

/// From one to another, with a colour and a strength from 0 to 1.
type Link = ([Id; 2], usize, f32);

#[derive(Default)]
pub struct Links {
    pub subject: Option<Subject>,
    links: Vec<Link>,
    title: String,
    legend: Vec<(usize, &'static str)>,
    frames_left: u32,
}

impl Links {
    pub fn forget(&mut self) {
        (self.links, self.frames_left) = (Vec::new(), 0);
    }

    pub fn show_next_tie(&mut self, simulation: &Simulation) {
        let mut ties = simulation.tie_names().into_iter().map(|name| Subject::Tie(name.to_owned()));
        if matches!(self.subject, Some(Subject::Tie(_))) {
            ties.find(|tie| Some(tie) == self.subject.as_ref());
        }
        (self.subject, self.frames_left) = (ties.next(), 0);
    }

    pub fn toggle_rumour(&mut self) {
        let is_shown = self.subject == Some(Subject::Rumour);
        (self.subject, self.frames_left) = ((!is_shown).then_some(Subject::Rumour), 0);
    }

    fn read_ties(&mut self, simulation: &Simulation, name: &str, of: Option<Id>) {
        let mut ties = simulation.tie_lines(name);
        ties.retain(|(ends, _)| of.is_none_or(|of| ends.contains(&of)));
        ties.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()).then(a.0.cmp(&b.0)));
        let whose =
            of.map(|of| format!(", to and from {}", simulation.noun(of))).unwrap_or_default();
        let count = if ties.len() > MOST_TIES {
            format!("the strongest {MOST_TIES} of {}", ties.len())
        } else {
            ties.len().to_string()
        };
        self.title = format!("{}{whose}: {count}", name.replace('_', " "));
        let strongest = ties.first().map_or(1.0, |(_, value)| value.abs());
        let link = |&(ends, value): &([Id; 2], f32)| {
            (ends, if value > 0.0 { BLUE } else { ORANGE }, value.abs() / strongest)
        };
        self.links = ties.iter().take(MOST_TIES).map(link).collect();
        self.legend = vec![(BLUE, "above the usual"), (ORANGE, "below it")];
    }

    fn read_rumour(&mut self, simulation: &Simulation) {
        let rumour = simulation.widest_rumour();
        let tellings = rumour.iter().flat_map(|rumour| &rumour.tellings);
        let colour = |is_believed: bool, is_true: bool| {
            if !is_believed {
                ORANGE
            } else if is_true {
                BLUE
            } else {
                PINK
            }
        };
        self.links =
            tellings.map(|told| (told.ends, colour(told.is_believed, told.is_true), 0.8)).collect();
        self.title = match rumour {
            Some(rumour) => format!("{} Told to {}.", rumour.text, self.links.len()),
            None => "No rumour has gone round yet.".to_owned(),
        };
        self.legend = vec![(BLUE, "believed"), (PINK, "believed, but untrue"), (ORANGE, "doubted")];
    }
}

/// It bends to its right, so that the one coming back lies beside it.
fn draw_arrow(painter: &Painter, [from, to]: [Pos2; 2], colour: Color32, strength: f32) {
    let bend = from.lerp(to, 0.5) + (to - from).rot90() * 0.14;
    let (stroke, back) = (
        Stroke::new(1.0 + 2.0 * strength, colour),
        (bend - to).normalized() * (6.0 + 4.0 * strength),
    );
    painter.add(QuadraticBezierShape::from_points_stroke(
        [from, bend, to],
        false,
        Color32::TRANSPARENT,
        stroke,
    ));
    painter.line(vec![to + back + back.rot90() * 0.5, to, to + back - back.rot90() * 0.5], stroke);
    painter.circle(from, 3.0, colour, Stroke::new(1.0, Color32::WHITE));
}

impl Viewer {
    pub(super) fn draw_links(&mut self, painter: &Painter, placement: &mut Placement) {
        let (links, simulation) = (&mut self.links, &self.show.playback.simulation);
        let Some(subject) = links.subject.clone().filter(|_| self.show.play.is_none()) else {
            return;
        };
        if links.frames_left == 0 {
            links.frames_left = FRAMES_BETWEEN_READS;
            match &subject {
                Subject::Tie(name) => {
                    links.read_ties(simulation, name, self.show.selected.or(self.show.following))
                }
                Subject::Rumour => links.read_rumour(simulation),
            }
        }
        links.frames_left -= 1;
        let projector = self.show.camera.projector();
        let on_screen = |id: Id| {
            let spot = projector.project(self.show.stage.find(simulation, id)?.0.with_y(0.9))?;
            Some(pos2(spot.x, spot.y)).filter(|spot| spot.to_vec2().length() < 1e5)
        };
        for &([from, to], colour, strength) in links.links.iter().rev() {
            if let Some((from, to)) =
                on_screen(from).zip(on_screen(to)).filter(|(from, to)| from.distance(*to) > 1.0)
            {
                draw_arrow(
                    painter,
                    [from, to],
                    egui_colour(palette(colour)).gamma_multiply(0.55 + 0.45 * strength),
                    strength,
                );
            }
        }
        let mut text = bevy_egui::egui::text::LayoutJob::simple(
            format!("{}\n", links.title),
            FontId::proportional(15.0),
            Color32::WHITE,
            420.0,
        );
        for &(colour, label) in &links.legend {
            text.append("■ ", 0.0, text_format(13.0, egui_colour(palette(colour))));
            text.append(&format!("{label}   "), 0.0, text_format(13.0, Color32::WHITE));
        }
        let (text, margin) = (painter.layout_job(text), vec2(8.0, 6.0));
        let corner = Align2::RIGHT_TOP.anchor_size(
            placement.screen.right_top() + vec2(-10.0, 10.0),
            text.size() + 2.0 * margin,
        );
        painter.rect_filled(corner, 6.0, Color32::from_black_alpha(190));
        painter.galley(corner.min + margin, text, Color32::WHITE);
        placement.labels.push(corner);
    }
}
