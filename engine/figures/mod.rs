//! Reads a user's glTF figure or prop, and fits a figure's bones to a body's joints.

mod document;
mod meshes;
mod rigging;

use std::f32::consts::PI;

use glam::{Affine3A, Vec3};

use crate::model::{Model, ModelFile, Sculpture};
use document::Document;

/// What is wrong with a file. `why` follows its name.
pub struct Flaw {
    pub why: String,
    pub hint: String,
}

impl Flaw {
    pub fn new(why: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { why: why.into(), hint: hint.into() }
    }

    fn damaged(what: &str) -> Self {
        Self::new(format!("is damaged: {what}"), "export it again, as glTF 2.0")
    }
}

/// Reads a file that another names, by its path from there.
pub type Neighbours<'a> = &'a mut dyn FnMut(&str) -> Result<Vec<u8>, Flaw>;

pub fn read(
    model: &Model,
    file: &ModelFile,
    bytes: &[u8],
    neighbours: Neighbours,
) -> Result<Sculpture, Flaw> {
    let document = Document::read(bytes, neighbours)?;
    let nodes = meshes::nodes(&document)?;
    let rig = file
        .rig
        .as_ref()
        .map(|(body, names)| rigging::Rig::new(model, &model[*body], names, &nodes));
    let rig = rig.transpose()?;
    // Its hands are for the things of the run.
    let is_left_out = |node: usize| rig.as_ref().is_some_and(|rig| rig.is_in_a_hand(node));
    let mut sculpture = meshes::gather(&document, &nodes, is_left_out, neighbours)?;
    sculpture.bones = rig.iter().flat_map(|_| rigging::bones(&nodes)).collect();

    // In glTF the front is towards plus z.
    sculpture.transform(Affine3A::from_rotation_y(
        rig.as_ref().and_then(rigging::Rig::turn_to_front).unwrap_or(PI),
    ));
    let [least, most] = sculpture.bounds;
    let height = file.height.or(rig.as_ref().map(rigging::Rig::height));
    let scale = height.map_or(1.0, |height| height / (most.y - least.y));
    if !(1e-4..=LARGEST).contains(&((most - least).max_element() * scale)) {
        let hint = "give it a height, as in `model \"chair.glb\", 0.9 high`";
        return Err(Flaw::new(
            format!("would be over {LARGEST} metres across, or too small to see"),
            hint,
        ));
    }
    let middle =
        rig.as_ref().map_or(least.midpoint(most), |rig| sculpture.bones[rig.root()].position);
    sculpture.transform(
        Affine3A::from_scale(Vec3::splat(scale))
            * Affine3A::from_translation(-middle.with_y(least.y)),
    );
    rig.into_iter().for_each(|rig| rig.fit(&mut sculpture));
    Ok(sculpture)
}

/// In metres.
const LARGEST: f32 = 100.0;
