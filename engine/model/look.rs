//! How things look, and where bodies go to use them. Lengths are in metres to the right, up and
//! forward, and angles in radians. Of all this, a run reads only the names and keepers of spots.

use std::sync::Arc;

use super::*;
use crate::syntax::tree::{Name, Ration, Siting};

pub type Colour = [u8; 3];

/// How many pieces one `furnished` line may give a place, and how many spots of one name anything has.
pub const MOST_PIECES: u32 = 200;
pub const MOST_SPOTS: u32 = 500;

/// What a kind, a prop, a body or a group says of appearance.
#[derive(Clone, Debug, Default)]
pub struct Look {
    pub shapes: Vec<Shape>,
    /// A later one takes the place of an earlier one that is worn as the same thing.
    pub displays: Vec<Display>,
    /// Of those for one name, the last that applies holds.
    pub dyes: Vec<Dye>,
    /// It is drawn in place of the shapes.
    pub file: Option<ModelFileId>,
    pub bones: Vec<(JointId, Vec<String>)>,
    pub spots: Vec<Spot>,
    pub surfaces: Vec<Surface>,
    pub furnishings: Vec<Furnishing>,
}

impl Look {
    /// It has no shapes, spots or props. It may still name a file.
    pub fn is_bare(&self) -> bool {
        self.shapes.is_empty() && self.spots.is_empty() && self.displays.is_empty()
    }

    /// One for each run of spots that share a name.
    pub fn spot_names(&self) -> impl Iterator<Item = SpotId> {
        self.spots.chunk_by(|a, b| a.name == b.name).map(|run| run[0].name)
    }

    pub fn spots_called(&self, name: SpotId) -> impl Iterator<Item = &Spot> {
        self.spots.iter().filter(move |spot| spot.name == name)
    }
}

#[derive(Clone, Debug)]
pub enum Paint {
    /// Each thing keeps to one of them.
    Among(Vec<Colour>),
    /// That of the wearer's first group, or its second.
    Group(usize),
    Named(DyeId),
}

#[derive(Clone, Debug)]
pub struct Shape {
    pub form: Form,
    pub size: [f32; 3],
    /// Without one, it stands on the ground.
    pub joint: Option<JointId>,
    pub offset: [f32; 3],
    /// Pitch, yaw and roll.
    pub tilt: [f32; 3],
    /// How wide its top is, as a share of its bottom.
    pub taper: f32,
    pub paint: Paint,
}

impl Shape {
    pub fn mirrored(&self, model: &Model) -> Self {
        let ([right, up, forward], [pitch, yaw, roll]) = (self.offset, self.tilt);
        Self {
            joint: self.joint.map(|joint| model[joint].twin),
            offset: [-right, up, forward],
            tilt: [pitch, -yaw, -roll],
            ..self.clone()
        }
    }
}

/// Furniture, dress or a dish. It is no thing of the run.
#[derive(Clone, Debug, Default)]
pub struct Prop {
    pub name: String,
    pub look: Look,
}

#[derive(Clone, Debug)]
pub struct Display {
    /// Each thing keeps to one of them.
    pub props: Vec<Option<PropId>>,
    /// A hash of the name that it is worn as.
    pub worn_as: Option<u64>,
    pub at_each: Option<SpotId>,
    pub mood: Option<Mood>,
    /// On variable 0, the thing.
    pub condition: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Dye {
    pub name: DyeId,
    pub paint: Paint,
    pub condition: Option<Expr>,
}

#[derive(Debug)]
pub struct SpotName {
    pub text: String,
    /// `at_NAME(who, thing)`, if a kind has such a spot and no rule has taken that name.
    pub relation: Option<RelationId>,
}

#[derive(Clone, Debug)]
pub struct Spot {
    pub name: SpotId,
    /// To the right and forward.
    pub offset: [f32; 2],
    /// To the right of its thing's forward.
    pub facing: f32,
    /// What a body there does, with its arguments over variable 0, the thing.
    pub posture: Option<(MotionId, Vec<Expr>)>,
    /// Whether variable 1 takes this spot of variable 0 unasked.
    pub keeper: Option<(KindId, Expr)>,
}

/// Where small things are put.
#[derive(Clone, Copy, Debug)]
pub struct Surface {
    pub size: [f32; 2],
    pub offset: [f32; 3],
}

#[derive(Clone, Debug)]
pub struct Furnishing {
    pub props: Vec<PropId>,
    pub ration: Ration<u32>,
    pub siting: Siting<f32>,
    pub condition: Option<Expr>,
}

/// Where one role of an action is taken.
#[derive(Clone, Debug)]
pub struct SpotWish {
    pub slot: Slot,
    /// `None` is at no spot.
    pub spot: Option<SpotId>,
    /// `None` is the place that the agent is in.
    pub host: Option<Expr>,
    /// The action waits until one is free.
    pub is_needed: bool,
}

#[derive(Clone, Debug)]
pub struct Emotion {
    pub slot: Slot,
    pub mood: Mood,
    pub condition: Option<Expr>,
}

/// For each joint, what its bone may be called in a file.
type BoneNames = Vec<(JointId, Vec<String>)>;

/// A `model` line.
#[derive(Debug)]
pub struct ModelFile {
    pub path: Name,
    pub height: Option<f32>,
    /// The body whose motions it must follow, and the names to look for. `None` for a thing.
    pub rig: Option<(BodyId, BoneNames)>,
    /// Whoever loads the files puts it here.
    pub sculpture: Option<Arc<Sculpture>>,
}

impl Model {
    pub fn sculpture(&self, look: &Look) -> Option<&Arc<Sculpture>> {
        self[look.file?].sculpture.as_ref()
    }

    pub fn dye_named(&self, name: &str) -> Option<DyeId> {
        self.dyes.iter().position(|dye| dye == name).map(DyeId::new)
    }
}
