//! What there is to know of the selected person, thing or place.

use bevy_egui::egui::{self, Color32, RichText, Ui};

use super::legend_entry;
use crate::api::{Dossier, EntryState, Id, Mind, palette};
use crate::view::Viewer;

pub const FALSE_BELIEF_COLOUR: Color32 = Color32::from_rgb(255, 150, 90);

fn section<T>(ui: &mut Ui, title: &str, is_open: bool, rows: &[T], row: impl Fn(&mut Ui, &T)) {
    if !rows.is_empty() {
        egui::CollapsingHeader::new(RichText::new(title).strong()).default_open(is_open).show(
            ui,
            |ui| {
                egui::Grid::new(title).show(ui, |ui| {
                    for item in rows {
                        row(ui, item);
                        ui.end_row();
                    }
                })
            },
        );
    }
}

fn cells(ui: &mut Ui, texts: &[&str]) {
    texts.iter().for_each(|&text| _ = ui.label(text));
}

fn bar(ui: &mut Ui, fraction: f32, text: String, is_bright: bool) {
    let fill = if is_bright { Color32::from_rgb(0, 114, 178) } else { Color32::from_gray(85) };
    ui.add(
        egui::ProgressBar::new(fraction)
            .text(text)
            .desired_width(84.0)
            .desired_height(15.0)
            .corner_radius(2)
            .fill(fill),
    );
}

fn mind_sections(ui: &mut Ui, mind: &Mind) {
    let most = mind.goals.iter().filter_map(|goal| goal.value).fold(100.0, f64::max);
    section(ui, "Goals", true, &mind.goals, |ui, goal| {
        ui.label(&goal.name);
        let weight =
            if goal.weight == 1.0 { String::new() } else { format!(" (×{})", goal.weight) };
        bar(
            ui,
            (goal.value.unwrap_or_default() / most) as f32,
            goal.value.map(|value| format!("{value:.0}{weight}")).unwrap_or_default(),
            goal.state == EntryState::Active,
        );
        ui.label(goal.state.as_str());
    });
    section(ui, "Plan", true, mind.plan.as_slice(), |ui, plan| {
        _ = ui.add(egui::Label::new(RichText::new(plan.trim_end()).monospace().size(10.5)).extend())
    });
    if !mind.surmises.is_empty() {
        let title = RichText::new("Thinks that").strong();
        egui::CollapsingHeader::new(title).default_open(true).show(ui, |ui| {
            for surmise in &mind.surmises {
                let text = RichText::new(&surmise.text).size(11.5);
                ui.label(if surmise.differs { text.color(FALSE_BELIEF_COLOUR) } else { text });
            }
        });
    }
    let wrong = mind.beliefs.iter().filter(|belief| !belief.is_true).count();
    let title =
        RichText::new(format!("Beliefs: {}, of which {wrong} false", mind.beliefs.len())).strong();
    egui::CollapsingHeader::new(title).id_salt("beliefs").default_open(true).show(ui, |ui| {
        let mut beliefs: Vec<_> = mind.beliefs.iter().rev().collect();
        beliefs.sort_by_key(|belief| belief.is_true);
        for belief in beliefs {
            let text = RichText::new(format!(
                "{}{}  ({}, {})",
                if belief.is_true { "" } else { "FALSE  " },
                belief.fact,
                belief.source,
                belief.observed
            ))
            .size(11.5);
            ui.add(
                egui::Label::new(if belief.is_true {
                    text
                } else {
                    text.color(FALSE_BELIEF_COLOUR)
                })
                .extend(),
            );
        }
    });
}

impl Viewer {
    pub(super) fn inspector(&mut self, ui: &mut Ui, id: Id, dossier: &Dossier) {
        ui.add_space(6.0);
        ui.label(RichText::new(&dossier.name).size(20.0).color(Color32::WHITE));
        ui.horizontal(|ui| {
            ui.label(&dossier.kind);
            if ui.selectable_label(self.show.following == Some(id), "Follow").clicked() {
                self.follow_selected();
            }
            if ui.button("Close").clicked() {
                self.show.selected = None;
            }
        });
        if dossier.mind.is_some() {
            ui.horizontal(|ui| self.question_buttons(ui, id));
        }
        let groups = dossier.mind.iter().flat_map(|mind| &mind.groups);
        ui.horizontal_wrapped(|ui| {
            groups.for_each(|&group| legend_entry(ui, palette(group), &self.groups[group].label))
        });
        egui::ScrollArea::both().auto_shrink(false).show(ui, |ui| {
            section(ui, "Annotations", true, &dossier.annotations, |ui, annotation| {
                cells(ui, &annotation.each_ref().map(String::as_str))
            });
            section(ui, "Affordances", true, &dossier.affordances, |ui, (name, hours, is_on)| {
                cells(ui, &[name, hours, if *is_on { "on" } else { "off" }])
            });
            section(ui, "Needs", true, &dossier.needs, |ui, (name, value, fraction)| {
                ui.label(name);
                bar(ui, *fraction, value.clone(), true);
            });
            dossier.mind.iter().for_each(|mind| mind_sections(ui, mind));
            section(ui, "Holds", true, &dossier.contents, |ui, (name, count)| {
                cells(ui, &[name, &if *count > 1 { format!("× {count}") } else { String::new() }])
            });
            section(
                ui,
                "Attributes",
                dossier.mind.is_none(),
                &dossier.attributes,
                |ui, (name, value)| cells(ui, &[name, value]),
            );
        });
    }
}
