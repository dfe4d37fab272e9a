//! How much ground a thing or a prop takes, worked out from its shapes and spots.

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};

use super::Area;
use crate::model::{Look, Model, Siting};
use crate::stage::dress::{shape_frame, spot_frame};

/// In metres. Feet pass over what is lower than the first, and heads under what is above the second.
const KNEE_HEIGHT: f32 = 0.2;
const HEAD_HEIGHT: f32 = 1.6;
const BODY_RADIUS: f32 = 0.32;
/// A thing that is lower and narrower than these can be put on a table.
const TALLEST_SMALL_THING: f32 = 0.6;
const WIDEST_SMALL_THING: f32 = 1.0;
const PARCEL: f32 = 0.16;

/// In its own frame, in which it faces minus y.
pub struct Outline {
    /// What bodies must walk round.
    pub blocks: Vec<Area>,
    /// Those, its flat parts, and the room that bodies take at its spots.
    pub reach: Area,
    pub height: f32,
    pub is_small: bool,
    /// Where it goes if nothing says.
    pub siting: Siting<f32>,
}

fn boxes(model: &Model, look: &Look, frame: Affine3A, found: &mut Vec<[Vec3; 2]>) {
    let mut add = |frame: Affine3A, half: Vec3| {
        let reach = frame.matrix3.abs().mul_vec3(half);
        found.push([Vec3::from(frame.translation) - reach, Vec3::from(frame.translation) + reach]);
    };
    if let Some(sculpture) = model.sculpture(look) {
        let [least, most] = sculpture.bounds;
        add(frame * Affine3A::from_translation(least.midpoint(most)), (most - least) / 2.0);
    } else {
        for shape in &look.shapes {
            let widest = shape.taper.max(1.0);
            add(frame * shape_frame(shape), Vec3::new(widest, 1.0, widest) / 2.0);
        }
    }
    for display in &look.displays {
        let spots = display.at_each.into_iter().flat_map(|name| look.spots_called(name));
        let frames =
            spots.map(spot_frame).chain(display.at_each.is_none().then_some(Affine3A::IDENTITY));
        for inner in frames {
            for &prop in display.props.iter().flatten() {
                boxes(model, &model[prop].look, frame * inner, found);
            }
        }
    }
}

impl Outline {
    pub fn of(model: &Model, look: &Look) -> Self {
        let mut found = Vec::new();
        boxes(model, look, Affine3A::IDENTITY, &mut found);
        let height = found.iter().map(|[_, most]| most.y).reduce(f32::max).unwrap_or(PARCEL);
        found.retain(|[least, _]| least.y < HEAD_HEIGHT);
        let area = |[least, most]: &[Vec3; 2]| Area::spanning(least.xz(), most.xz());
        let mut solid: Vec<Area> =
            found.iter().filter(|[_, most]| most.y > KNEE_HEIGHT).map(area).collect();
        solid.sort_by(|a, b| b.size().element_product().total_cmp(&a.size().element_product()));
        // Parts that touch are one block, as a chair's back and seat are, unless that would fill a gap.
        let mut blocks: Vec<Area> = Vec::new();
        for part in solid {
            let joins = |block: &&mut Area| {
                let [whole, alone] =
                    [block.union(part), **block].map(|area| area.size().element_product());
                block.grown(0.02).overlaps(part) && whole < 1.3 * alone
            };
            match blocks.iter_mut().find(joins) {
                Some(block) => *block = block.union(part),
                None => blocks.push(part),
            }
        }
        let bodies = look
            .spots
            .iter()
            .map(|spot| Area::around(spot_frame(spot).translation.xz(), BODY_RADIUS));
        let reach = found.iter().map(area).chain(bodies).reduce(Area::union);
        let reach = reach.unwrap_or(Area::around(Vec2::ZERO, PARCEL / 2.0));
        let back = blocks.iter().map(|block| block.max.y).fold(0.0, f32::max);
        let is_used_from_behind =
            look.spots.iter().any(|spot| -spot.offset[1] > back - BODY_RADIUS);
        let is_used = !look.spots.is_empty() || !look.surfaces.is_empty();
        Self {
            is_small: !is_used
                && height < TALLEST_SMALL_THING
                && reach.size().max_element() < WIDEST_SMALL_THING,
            siting: match is_used_from_behind || blocks.is_empty() {
                true => Siting::InTheMiddle,
                false => Siting::ByTheWall,
            },
            blocks,
            reach,
            height,
        }
    }
}
