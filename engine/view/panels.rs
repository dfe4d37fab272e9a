//! The clock and its controls, the story, and the names over places and people.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, FontId, RichText};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};

use super::figures::Figure;
use super::on_ground;
use super::playback::{Playback, SPEEDS};
use super::scenery::{TownMap, area};
use crate::api::PlotKind;

const STORY_WIDTH: f32 = 330.0;
/// Names further from the camera than this many metres, or beyond this many, are left out.
const READING_DISTANCE: f32 = 600.0;
const MOST_NAMES: usize = 120;
const HELP: &str = "Drag to pan, right-drag to turn, scroll to zoom. Space pauses; 1 to 5 set the speed. \
    Click a line to follow that resident; Esc lets go.";

pub fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, (names, story).chain());
}

fn story(mut contexts: EguiContexts, mut playback: ResMut<Playback>) -> Result {
    let context = contexts.ctx_mut()?;
    let whole = egui::UiBuilder::new()
        .layer_id(egui::LayerId::background())
        .max_rect(context.viewport_rect());
    let mut root = egui::Ui::new(context.clone(), "window".into(), whole);
    egui::Panel::right("story").exact_size(STORY_WIDTH).resizable(false).show(&mut root, |ui| {
        ui.add_space(6.0);
        controls(ui, &mut playback);
        ui.separator();
        let mut chosen = None;
        egui::ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).show(ui, |ui| {
            for happening in &playback.story {
                let stands_out =
                    playback.following.is_none() || happening.agent == playback.following;
                let line = RichText::new(format!(
                    "{}  {}",
                    happening.time,
                    happening.text.as_deref().unwrap_or_default()
                ));
                let line =
                    line.size(13.5).color(Color32::from_gray(if stands_out { 230 } else { 130 }));
                if ui
                    .add(egui::Label::new(line).selectable(false).sense(egui::Sense::click()))
                    .clicked()
                {
                    chosen = Some(happening.agent.clone());
                }
            }
        });
        if let Some(agent) = chosen {
            playback.following = agent;
        }
    });
    Ok(())
}

fn controls(ui: &mut egui::Ui, playback: &mut Playback) {
    let (time, day) = (playback.frame.time, playback.frame.time.weekday());
    ui.label(&playback.title);
    ui.label(
        RichText::new(format!("{}{} {time}", day[..1].to_uppercase(), &day[1..]))
            .size(24.0)
            .color(Color32::WHITE),
    );
    ui.horizontal(|ui| {
        ui.toggle_value(&mut playback.is_paused, "Pause");
        SPEEDS.into_iter().for_each(|speed| {
            _ = ui.selectable_value(&mut playback.speed, speed, format!("{speed}×"))
        });
    });
    ui.label(RichText::new(HELP).size(11.0));
    playback.trouble.iter().for_each(|message| _ = ui.colored_label(Color32::LIGHT_RED, message));
}

fn names(
    mut contexts: EguiContexts,
    town: Res<TownMap>,
    figures: Query<(&Figure, &Transform)>,
    camera: Single<(&Camera, &Transform)>,
) -> Result {
    let painter = contexts.ctx_mut()?.layer_painter(egui::LayerId::background());
    let (camera, eye) = (camera.0, GlobalTransform::from(*camera.1));
    let people = figures
        .iter()
        .map(|(figure, at)| (&figure.name, at.translation + Vec3::Y * 2.0 * at.scale.y, true));
    let signposted =
        town.0.plots.iter().filter(|plot| plot.kind != PlotKind::Room && area(plot).width() > 2.0);
    let places =
        signposted.map(|plot| (&plot.name, on_ground([area(plot).center().x, plot.min[1]]), false));

    let mut taken: Vec<egui::Rect> = Vec::new();
    for (name, spot, is_person) in
        places.chain(people).filter(|entry| entry.1.distance(eye.translation()) < READING_DISTANCE)
    {
        let Ok(point) = camera.world_to_viewport(&eye, spot) else { continue };
        let point = egui::pos2(point.x, point.y);
        if taken.len() == MOST_NAMES || !painter.clip_rect().contains(point) {
            continue;
        }
        let (ink, paper, anchor) = match is_person {
            true => (Color32::BLACK, Color32::from_white_alpha(215), Align2::CENTER_BOTTOM),
            false => (Color32::WHITE, Color32::from_black_alpha(150), Align2::CENTER_TOP),
        };
        let text = painter.layout_no_wrap(name.clone(), FontId::proportional(12.0), ink);
        let wanted = anchor.anchor_size(point, text.size() + egui::vec2(6.0, 2.0));
        // Names in a huddle are stacked, up to a point.
        let mut raised = (0..6).map(|level| {
            wanted.translate(egui::vec2(0.0, -(wanted.height() + 1.0) * level as f32))
        });
        if let Some(label) =
            raised.find(|label| !taken.iter().any(|other| other.intersects(*label)))
        {
            painter.rect_filled(label, 3.0, paper);
            painter.galley(label.min + egui::vec2(3.0, 1.0), text, ink);
            taken.push(label);
        }
    }
    Ok(())
}
