//! The pictures that go with lines and questions.

use std::collections::HashMap;

use bevy_egui::egui::{self, ColorImage, TextureHandle, Ui};

use crate::api::Simulation;

/// In pixels, on its longer side.
const LARGEST: u32 = 512;

/// By path. `None` is a recording, or a picture that the window cannot read.
#[derive(Default)]
pub struct Pictures(HashMap<String, Option<TextureHandle>>);

fn texture(ui: &Ui, simulation: &Simulation, path: &str) -> Option<TextureHandle> {
    let picture = image::load_from_memory(&simulation.picture(path)?).ok()?;
    let is_large = picture.width().max(picture.height()) > LARGEST;
    let picture = if is_large { picture.thumbnail(LARGEST, LARGEST) } else { picture }.to_rgba8();
    let size = [picture.width(), picture.height()].map(|side| side as usize);
    let pixels = ColorImage::from_rgba_unmultiplied(size, &picture);
    Some(ui.ctx().load_texture(path, pixels, Default::default()))
}

impl Pictures {
    /// What cannot be shown is named.
    pub fn show(&mut self, ui: &mut Ui, simulation: &Simulation, paths: &[String]) {
        for path in paths {
            match self.0.entry(path.clone()).or_insert_with(|| texture(ui, simulation, path)) {
                Some(texture) => ui.add(
                    egui::Image::new(&*texture).max_size(egui::vec2(ui.available_width(), 220.0)),
                ),
                None => ui.weak(simulation.interface().medium(path)),
            };
        }
    }
}
