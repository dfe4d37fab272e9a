//! The panel that edits the scene: it tags things, and paints layers on the ground.

use bevy_egui::egui::{self, Color32, RichText, Ui};
use glam::Vec3;

use super::egui_colour;
use crate::api::{Edit, Id, Tags};
use crate::view::Viewer;
use crate::view::overlay::tint;

/// How many of the marked things are named.
const MAX_NAMED: usize = 4;

impl Viewer {
    pub(super) fn tagger(&mut self, ui: &mut Ui) {
        let count = self.editor.draft.len();
        ui.add_space(6.0);
        ui.label(RichText::new("Edit the scene").size(20.0).color(Color32::WHITE));
        ui.horizontal(|ui| {
            if ui.add_enabled(count > 0, egui::Button::new("Save")).clicked() {
                self.save_scene();
            }
            if ui.add_enabled(count > 0, egui::Button::new("Undo")).clicked() {
                self.undo();
            }
            ui.weak(if count == 0 {
                "no unsaved edits".to_owned()
            } else {
                format!("{count} unsaved")
            });
        });
        ui.separator();
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            self.brushes(ui);
            ui.separator();
            self.tags(ui);
        });
    }

    fn tags(&mut self, ui: &mut Ui) {
        ui.strong("Tag");
        let simulation = &self.show.playback.simulation;
        let tags: Vec<Tags> =
            self.editor.marked.iter().filter_map(|&id| simulation.tags(id)).collect();
        if tags.is_empty() {
            ui.weak(
                "Click a place, a person or a thing that the scene names. \
                 With Shift, click or drag for more.",
            );
            return;
        }
        let mut names: Vec<String> =
            tags.iter().take(MAX_NAMED).map(|thing| thing.name.clone()).collect();
        names.extend(
            (tags.len() > MAX_NAMED).then(|| format!("and {} more", tags.len() - MAX_NAMED)),
        );
        ui.label(names.join(", "));
        let edits = [self.annotations(ui, &tags), self.affordances(ui, &tags)].concat();
        if !edits.is_empty() {
            self.edit(edits);
        }
    }

    fn brushes(&mut self, ui: &mut Ui) {
        ui.strong("Paint").on_hover_text("Choose a value, and drag a rectangle over the ground.");
        for (index, layer) in self.layers.iter().enumerate() {
            ui.horizontal_wrapped(|ui| {
                ui.label(&layer.term.label);
                for (position, value) in layer.values.iter().enumerate() {
                    let is_chosen = self.editor.brush == Some((index, position));
                    let text = RichText::new(&value.label).color(egui_colour(tint(position)));
                    if ui
                        .add(
                            egui::Button::new(text)
                                .selected(is_chosen)
                                .wrap_mode(egui::TextWrapMode::Extend),
                        )
                        .clicked()
                    {
                        (self.editor.brush, self.shown_layer) =
                            ((!is_chosen).then_some((index, position)), Some(index));
                    }
                }
            });
        }
    }

    fn annotations(&self, ui: &mut Ui, tags: &[Tags]) -> Vec<Edit> {
        let mut edits = Vec::new();
        for (index, layer) in self.layers.iter().enumerate() {
            let label = |value: Option<usize>| {
                value.map_or("inherited", |value| &layer.values[value].label)
            };
            let shared = Some(tags[0].values[index])
                .filter(|&first| tags.iter().all(|thing| thing.values[index] == first));
            egui::ComboBox::from_label(&layer.term.label)
                .selected_text(shared.map_or("mixed", label))
                .show_ui(ui, |ui| {
                    for value in std::iter::once(None).chain((0..layer.values.len()).map(Some)) {
                        if ui.selectable_label(shared == Some(value), label(value)).clicked() {
                            edits.extend(
                                tags.iter().filter(|thing| thing.values[index] != value).map(
                                    |thing| Edit::Tag {
                                        thing: thing.name.clone(),
                                        layer: layer.term.name.clone(),
                                        value: value.map(|value| layer.values[value].name.clone()),
                                    },
                                ),
                            );
                        }
                    }
                });
        }
        edits
    }

    fn affordances(&self, ui: &mut Ui, tags: &[Tags]) -> Vec<Edit> {
        let mut edits = Vec::new();
        for name in self.show.playback.simulation.affordances() {
            let count = tags.iter().filter(|thing| thing.affords.contains(name)).count();
            let mut is_on = count == tags.len();
            let tick = egui::Checkbox::new(&mut is_on, format!("affords {name}"))
                .indeterminate(0 < count && count < tags.len());
            if ui.add(tick).changed() {
                edits.extend(
                    tags.iter().filter(|thing| thing.affords.contains(name) != is_on).map(
                        |thing| Edit::Afford {
                            thing: thing.name.clone(),
                            affordance: name.clone(),
                            sign: thing.sign(name),
                            is_on,
                            others: thing
                                .affords
                                .iter()
                                .filter(|&other| other != name)
                                .map(|other| thing.sign(other))
                                .collect(),
                        },
                    ),
                );
            }
        }
        edits
    }

    pub(super) fn mark(&mut self, thing: Option<Id>, is_adding: bool) {
        let marked = &mut self.editor.marked;
        let was_marked = is_adding && thing.is_some_and(|id| marked.contains(&id));
        marked.retain(|&id| is_adding && Some(id) != thing);
        marked.extend(thing.filter(|_| !was_marked));
    }

    /// Paints a rectangle, or with no brush, marks the places in it.
    pub(super) fn finish_drag(&mut self, [from, to]: [Vec3; 2]) {
        let (least, most) = (from.min(to), from.max(to));
        let Some((layer, value)) = self.editor.brush else {
            let is_inside =
                |point: Vec3| point.with_y(least.y).clamp(least, most) == point.with_y(least.y);
            let inside = self.show.scenery.places.iter().filter(|place| {
                place.kind != crate::api::PlotKind::Room && place.area.into_iter().all(is_inside)
            });
            let new: Vec<Id> = inside
                .map(|place| place.id)
                .filter(|id| !self.editor.marked.contains(id))
                .collect();
            return self.editor.marked.extend(new);
        };
        let (extent, layer) = (self.show.scenery.extent, &self.layers[layer]);
        let rect =
            [(least.x, extent.x), (-most.z, extent.y), (most.x, extent.x), (-least.z, extent.y)];
        let rect = rect.map(|(edge, limit)| edge.clamp(0.0, limit).round() as i32);
        if rect[0] < rect[2] && rect[1] < rect[3] {
            self.edit(vec![Edit::Paint {
                rect,
                layer: layer.term.name.clone(),
                value: layer.values[value].name.clone(),
            }]);
        }
    }
}
