//! One layer, as a picture to lay over the ground.

use glam::Vec2;

use crate::api::{Layer, palette};

pub const SIDE: usize = 1024;
const OPACITY: u8 = 235;
/// A place that has a tag of its own shows it in a halo, this many metres wide.
const HALO: f32 = 5.0;

/// The colour of a layer's value. It is paler than on a figure, so that figures stand out.
pub fn tint(value: usize) -> [u8; 3] {
    palette(value).map(|channel| channel / 3 * 2 + 72)
}

/// RGBA, with north at the top.
pub fn paint(layer: &Layer, extent: Vec2) -> Vec<u8> {
    let (mut pixels, scale) = (vec![[0; 4]; SIDE * SIDE], SIDE as f32 / extent);
    for (index, (outline, value)) in layer.patches.iter().enumerate() {
        let middle =
            outline.iter().map(|&corner| Vec2::from(corner)).sum::<Vec2>() / outline.len() as f32;
        let halo = if index < layer.regions { 0.0 } else { HALO };
        let ([red, green, blue], corners) = (
            tint(*value),
            outline.iter().map(|&corner| {
                (Vec2::from(corner) + (Vec2::from(corner) - middle).signum() * halo) * scale
            }),
        );
        let (south, north) = corners.clone().fold((f32::MAX, 0.0), |(least, most), corner| {
            (corner.y.min(least), corner.y.max(most))
        });
        for row in south as usize..(north.ceil() as usize).min(SIDE) {
            let (level, edges) =
                (row as f32 + 0.5, corners.clone().zip(corners.clone().cycle().skip(1)));
            let crossing = |(from, to): (Vec2, Vec2)| {
                ((from.y <= level) != (to.y <= level))
                    .then(|| from.x + (to.x - from.x) * (level - from.y) / (to.y - from.y))
            };
            let mut columns: Vec<usize> = edges
                .filter_map(crossing)
                .map(|column| (column.round() as usize).min(SIDE))
                .collect();
            columns.sort_unstable();
            let line = &mut pixels[(SIDE - 1 - row) * SIDE..][..SIDE];
            columns
                .chunks_exact(2)
                .for_each(|pair| line[pair[0]..pair[1]].fill([red, green, blue, OPACITY]));
        }
    }
    pixels.into_flattened()
}
