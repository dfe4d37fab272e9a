//! The words on the screen: names, what was just said, and what each villager knows of the pedlar.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Color32, FontId, RichText};
use folkways::plugin::{Happened, Town};
use folkways::{Answer, DeedSource};

use crate::level::Level;
use crate::pedlar::Options;

const LINES_KEPT: usize = 7;

/// The latest lines of the story.
#[derive(Resource, Default)]
pub struct Talk(Vec<String>);

pub fn listen(mut happenings: MessageReader<Happened>, mut talk: ResMut<Talk>) {
    let is_a_walk = |happening: &Happened| matches!(&*happening.name, "go" | "approach");
    for happening in happenings.read().filter(|happening| !is_a_walk(happening)) {
        let spoken = happening
            .speech
            .iter()
            .map(|line| format!("{}: \"{}\"", line.name.as_deref().unwrap_or_default(), line.text));
        for line in happening.text.clone().into_iter().chain(spoken) {
            println!("{}  {line}", happening.time);
            talk.0.push(line);
        }
    }
    let spare = talk.0.len().saturating_sub(LINES_KEPT);
    talk.0.drain(..spare);
}

pub fn show(
    mut contexts: EguiContexts,
    (town, options, talk, level): (Res<Town>, Res<Options>, Res<Talk>, Option<Res<Level>>),
    camera: Single<(&Camera, &GlobalTransform)>,
    people: Query<(&Name, &Transform), With<folkways::plugin::Agent>>,
) -> Result {
    let context = contexts.ctx_mut()?;
    context.all_styles_mut(|style| style.visuals.override_text_color = Some(Color32::LIGHT_GRAY));
    let painter = context.layer_painter(egui::LayerId::background());
    let names =
        people.iter().map(|(name, body)| (name.as_str(), body.translation.with_y(2.4), 15.0));
    let signs = level.iter().flat_map(|level| &level.signs).map(|(name, at)| (&**name, *at, 13.0));
    for (name, point, size) in signs.chain(names) {
        if let Ok(at) = camera.0.world_to_viewport(camera.1, point) {
            let font = FontId::proportional(size);
            painter.text(egui::pos2(at.x, at.y), Align2::CENTER_BOTTOM, name, font, Color32::BLACK);
        }
    }
    let corner = |title: &str, anchor: Align2| {
        let margin = -10.0 * anchor.to_sign();
        egui::Window::new(title).anchor(anchor, margin).resizable(false).collapsible(false)
    };
    corner("Windfall", Align2::LEFT_TOP).show(context, |ui| {
        ui.label(RichText::new(objective(&town)).strong());
        ui.label("Arrows or WASD walk. F5 saves, and F9 loads.");
        if let Ok(Answer::Number(apples)) = town.ask("you.apples") {
            ui.label(format!("Apples: {apples}"));
        }
        for (number, (label, _)) in (1..).zip(&options.0) {
            ui.label(RichText::new(format!("{number}  {label}")).color(Color32::WHITE));
        }
    });
    corner("What happens", Align2::LEFT_BOTTOM).show(context, |ui| ui.label(talk.0.join("\n")));
    corner("What they know of you", Align2::RIGHT_TOP).show(context, |ui| opinions(ui, &town));
    Ok(())
}

fn objective(town: &Town) -> String {
    let dusk = town.project().moment("18:00").is_ok_and(|dusk| town.now() >= dusk);
    match town.ask("you.bed") {
        Ok(Answer::Name(place)) => format!("You have a bed at the {place}. Sleep well."),
        _ if dusk => "Night has fallen, and you sleep in a ditch.".to_owned(),
        _ => format!("{}. Win someone over, and ask for a bed by 18:00.", town.now()),
    }
}

fn opinions(ui: &mut egui::Ui, town: &Town) -> Result {
    let figures = town.frame().figures;
    let name = |id: &str| figures.iter().find(|it| it.id == id).map_or("", |it| &it.name);
    for row in town.select("villager: Villager", &["regard(villager, you)"])? {
        let Answer::Number(regard) = row.values[0] else { continue };
        ui.label(RichText::new(format!("{}  {regard:+.0}", name(&row.id))).strong());
        for memory in town.memories(&row.id)? {
            ui.label(match (memory.source, memory.teller) {
                (DeedSource::Seen, _) | (_, None) => format!("    saw that {}", memory.text),
                (_, Some(teller)) => {
                    format!("    heard from {} that {}", name(&teller), memory.text)
                }
            });
        }
    }
    Ok(())
}
