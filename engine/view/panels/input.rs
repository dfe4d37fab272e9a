//! Keys, and the pointer where it is over the town.

use std::time::Duration;

use bevy_egui::egui::{self, Key, PointerButton, Ui};
use glam::{Vec2, Vec3};

use crate::api::Id;
use crate::view::Viewer;
use crate::view::buildings::{Building, entry};
use crate::view::director::Director;
use crate::view::playback::SPEEDS;

pub const STEP: Duration = Duration::from_millis(100);
/// In points of the screen: how far from a figure a click may land.
const CLICK_TOLERANCE: f32 = 10.0;

fn from_egui(vector: egui::Vec2) -> Vec2 {
    Vec2::new(vector.x, vector.y)
}

impl Viewer {
    pub(super) fn take_input(&mut self, root: &mut Ui, town: egui::Rect) {
        self.take_pointer(root, town);
        self.take_keys(root);
    }

    fn take_pointer(&mut self, root: &Ui, town: egui::Rect) {
        // The town never takes the keyboard's focus, or Space would click on it.
        let pointer = root.interact(town, "town".into(), egui::Sense::CLICK | egui::Sense::DRAG);
        if pointer.dragged_by(PointerButton::Secondary) {
            self.camera.turn(from_egui(pointer.drag_delta()));
        } else if pointer.dragged() {
            let (shift, origin) =
                root.input(|input| (input.modifiers.shift, input.pointer.press_origin()));
            let is_editing = self.editor.is_open
                && pointer.dragged_by(PointerButton::Primary)
                && (shift || self.editor.brush.is_some());
            let [from, to] = [origin, pointer.interact_pointer_pos()]
                .map(|point| self.ground_at(from_egui(point?.to_vec2())));
            match is_editing {
                true => self.editor.dragged = from.zip(to).map(Into::into).or(self.editor.dragged),
                false => self.pan(from_egui(pointer.drag_delta())),
            }
        } else if let Some(corners) = self.editor.dragged.take() {
            self.finish_drag(corners);
        }
        if pointer.hovered() {
            self.camera.zoom(
                root.input(|input| {
                    (-input.smooth_scroll_delta.y / 300.0).exp() / input.zoom_delta()
                }),
            );
        }
        if let Some(point) = pointer.interact_pointer_pos().filter(|_| pointer.clicked()) {
            self.selected = self.pick(from_egui(point.to_vec2()));
            self.mark(self.selected, root.input(|input| input.modifiers.shift));
            if pointer.double_clicked() {
                self.follow_selected();
            }
        }
    }

    fn take_keys(&mut self, root: &Ui) {
        let (pressed, nudge) = root.input(|input| {
            let press = |event: &egui::Event| {
                if let &egui::Event::Key { key, physical_key, pressed: true, modifiers, .. } = event
                {
                    Some((
                        if modifiers.shift { physical_key.unwrap_or(key) } else { key },
                        modifiers,
                    ))
                } else {
                    None
                }
            };
            let axis =
                |less, more| f32::from(input.key_down(less)) - f32::from(input.key_down(more));
            (
                input.events.iter().filter_map(press).collect::<Vec<_>>(),
                Vec2::new(
                    axis(Key::ArrowLeft, Key::ArrowRight),
                    axis(Key::ArrowUp, Key::ArrowDown),
                ) * 600.0
                    * input.stable_dt.min(0.1),
            )
        });
        self.pan(nudge);
        pressed.into_iter().for_each(|(key, modifiers)| self.press(key, modifiers));
        root.memory_mut(|memory| {
            memory.focused().into_iter().for_each(|widget| memory.surrender_focus(widget))
        });
    }

    fn pan(&mut self, by: Vec2) {
        if by != Vec2::ZERO {
            self.camera.pan(by);
            (self.following, self.destination, self.director) = (None, None, None);
        }
    }

    pub(super) fn follow_selected(&mut self) {
        self.go_to(self.selected, None);
    }

    fn press(&mut self, key: Key, egui::Modifiers { shift, command, .. }: egui::Modifiers) {
        if self.play.is_some() && self.press_in_play(key) {
            return;
        }
        match key {
            Key::Z if command => self.undo(),
            Key::S if command => self.save_scene(),
            Key::E => self.editor.is_open ^= true,
            Key::W => self.selected.into_iter().for_each(|agent| self.ask_why(agent, None)),
            Key::Space => self.playback.is_paused ^= true,
            Key::Period => self.playback.step(if shift { Duration::from_secs(60) } else { STEP }),
            Key::N => self.playback.start_search(),
            Key::F => self.follow_selected(),
            Key::R => self.roofs.are_all_lifted ^= true,
            Key::L => {
                self.shown_layer = Some(self.shown_layer.map_or(0, |layer| layer + 1))
                    .filter(|&layer| layer < self.layers.len())
            }
            Key::Tab => (self.panels.is_open, self.panels.is_bare) = (!self.panels.is_open, false),
            Key::D => self.director = self.director.is_none().then(Director::default),
            Key::T => self.links.show_next_tie(&self.playback.simulation),
            Key::G => self.links.toggle_rumour(),
            Key::H | Key::F1 => self.panels.shows_help ^= true,
            Key::Escape => {
                (self.editor.brush, self.editor.marked) = (None, Vec::new());
                (self.following, self.selected, self.destination) = (None, None, None);
                (self.panels.answer, self.panels.shows_help) = (None, false);
                (self.playback.search_until, self.director) = (None, None);
            }
            _ => {
                let speed = [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5]
                    .iter()
                    .position(|&digit| digit == key);
                self.playback.speed = speed.map_or(self.playback.speed, |index| SPEEDS[index]);
            }
        }
    }

    /// The figure or thing under a point of the screen, or else the building or the place.
    fn pick(&self, point: Vec2) -> Option<Id> {
        let (projector, eye, ray) =
            (self.camera.projector(), self.camera.eye(), self.camera.ray(point));
        let actors = self
            .stage
            .actors()
            .iter()
            .map(|actor| (actor.id, actor.position, actor.height() + 0.3));
        let others = self
            .stage
            .extras()
            .iter()
            .map(|extra| (extra.id, extra.position, 1.8))
            .chain(self.stage.props().map(|(id, foot)| (id, foot, 0.3)));
        let figure_hit = |(id, foot, height): (Id, Vec3, f32)| {
            let (low, high) =
                (projector.project(foot)?, projector.project(foot + Vec3::Y * height)?);
            let nearest = low.lerp(
                high,
                ((point - low).dot(high - low) / low.distance_squared(high).max(1.0))
                    .clamp(0.0, 1.0),
            );
            Some((nearest.distance(point), id))
                .filter(|&(distance, _)| distance < CLICK_TOLERANCE + 0.15 * low.distance(high))
        };
        let building_hit = |(index, building): (usize, &Building)| {
            let enters = entry(building.bounds(), eye, ray).filter(|&enters| enters > 0.0)?;
            Some((enters, building.id?)).filter(|_| !self.roofs.is_lifted(index, building))
        };
        let closest = |hits: &mut dyn Iterator<Item = (f32, Id)>| {
            hits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id)
        };
        closest(&mut actors.chain(others).filter_map(figure_hit))
            .or_else(|| {
                closest(&mut self.scenery.buildings.iter().enumerate().filter_map(building_hit))
            })
            .or_else(|| Some(self.scenery.place_at(self.ground_at(point)?)?.id))
    }

    fn ground_at(&self, point: Vec2) -> Option<Vec3> {
        let (eye, ray) = (self.camera.eye(), self.camera.ray(point));
        (ray.y < 0.0).then(|| (eye - ray * eye.y / ray.y).with_y(0.0))
    }
}
