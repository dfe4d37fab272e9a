//! Keys, and the pointer where it is over the town.

use std::time::Duration;

use bevy_egui::egui::{self, Key, PointerButton, Ui};
use glam::Vec2;

use crate::show::director::Director;
use crate::show::playback::SPEEDS;
use crate::view::Viewer;

pub const STEP: Duration = Duration::from_millis(100);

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
            self.show.camera.turn(from_egui(pointer.drag_delta()));
        } else if pointer.dragged() {
            let (shift, origin) =
                root.input(|input| (input.modifiers.shift, input.pointer.press_origin()));
            let is_editing = self.editor.is_open
                && pointer.dragged_by(PointerButton::Primary)
                && (shift || self.editor.brush.is_some());
            let [from, to] = [origin, pointer.interact_pointer_pos()]
                .map(|point| self.show.ground_at(from_egui(point?.to_vec2())));
            match is_editing {
                true => self.editor.dragged = from.zip(to).map(Into::into).or(self.editor.dragged),
                false => self.show.pan(from_egui(pointer.drag_delta())),
            }
        } else if let Some(corners) = self.editor.dragged.take() {
            self.finish_drag(corners);
        }
        if pointer.hovered() {
            self.show.camera.zoom(
                root.input(|input| {
                    (-input.smooth_scroll_delta.y / 300.0).exp() / input.zoom_delta()
                }),
            );
        }
        if let Some(point) = pointer.interact_pointer_pos().filter(|_| pointer.clicked()) {
            self.show.selected = self.show.pick(from_egui(point.to_vec2()));
            self.mark(self.show.selected, root.input(|input| input.modifiers.shift));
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
        self.show.pan(nudge);
        pressed.into_iter().for_each(|(key, modifiers)| self.press(key, modifiers));
        root.memory_mut(|memory| {
            memory.focused().into_iter().for_each(|widget| memory.surrender_focus(widget))
        });
    }

    pub(super) fn follow_selected(&mut self) {
        self.show.go_to(self.show.selected, None);
    }

    fn press(&mut self, key: Key, egui::Modifiers { shift, command, .. }: egui::Modifiers) {
        if self.show.play.is_some() && self.press_in_play(key) {
            return;
        }
        match key {
            Key::Z if command => self.undo(),
            Key::S if command => self.save_scene(),
            Key::E => self.editor.is_open ^= true,
            Key::W => self.show.selected.into_iter().for_each(|agent| self.ask_why(agent, None)),
            Key::Space => self.show.playback.is_paused ^= true,
            Key::Period => {
                self.show.playback.step(if shift { Duration::from_secs(60) } else { STEP })
            }
            Key::N => self.show.playback.start_search(),
            Key::F => self.follow_selected(),
            Key::R => self.show.roofs.are_all_lifted ^= true,
            Key::L => {
                self.shown_layer = Some(self.shown_layer.map_or(0, |layer| layer + 1))
                    .filter(|&layer| layer < self.layers.len())
            }
            Key::Tab => (self.panels.is_open, self.panels.is_bare) = (!self.panels.is_open, false),
            Key::D => self.show.director = self.show.director.is_none().then(Director::default),
            Key::T => self.links.show_next_tie(&self.show.playback.simulation),
            Key::G => self.links.toggle_rumour(),
            Key::H | Key::F1 => self.panels.shows_help ^= true,
            Key::Escape => {
                (self.editor.brush, self.editor.marked) = (None, Vec::new());
                (self.show.following, self.show.selected, self.show.destination) =
                    (None, None, None);
                (self.panels.answer, self.panels.shows_help) = (None, false);
                (self.show.playback.search_until, self.show.director) = (None, None);
            }
            _ => {
                let speed = [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5]
                    .iter()
                    .position(|&digit| digit == key);
                self.show.playback.speed =
                    speed.map_or(self.show.playback.speed, |index| SPEEDS[index]);
            }
        }
    }
}
