//! Skeletons and motions. They are only ever shown, so they may use floats.
//! Lengths are in metres to the right, up and forward, and angles in radians.

use super::*;

/// A joint's name, which means the same in every body that has it.
#[derive(Debug)]
pub struct JointName {
    pub text: String,
    /// Its namesake on the other side, or itself.
    pub twin: JointId,
}

#[derive(Clone, Debug)]
pub struct Joint {
    pub name: JointId,
    /// A position in its body's list, in which it comes earlier.
    pub parent: Option<usize>,
    pub part: Parts,
    pub offset: [f32; 3],
    /// The least and the most, by [`Axis`].
    pub limits: [[f32; 2]; 4],
    /// 1, or -1 for a mirror image, so that one angle means the same pose on both sides.
    pub side: f32,
}

/// A position in a motion's `amounts`.
pub type Amount = usize;

#[derive(Debug, Default)]
pub struct Motion {
    pub name: String,
    /// `me`, `speed`, and then its own.
    pub variables: Vec<(String, Type)>,
    /// It plays whenever this holds, with no action.
    pub when: Option<Expr>,
    pub amounts: Vec<Expr>,
    pub phases: Vec<Phase>,
    pub repeats_from: Option<usize>,
    /// A gait's phases share this much ground.
    pub stride: Option<Amount>,
    pub footfalls: Vec<Footfall>,
    pub shapes: Vec<Shape>,
    /// The spots that an action which shows it prefers, the first first. `None` is `no spot`.
    pub spots: Vec<Option<SpotId>>,
    /// What others do meanwhile, such as taking what is held out to them.
    pub answers: Vec<Showing>,
}

impl Motion {
    /// How many of its variables come before its parameters.
    pub const GIVEN: usize = 2;
}

#[derive(Debug)]
pub struct Footfall {
    pub foot: JointId,
    /// The fractions of a stride at which it leaves the ground and lands.
    pub swing: [f32; 2],
    pub lift: Amount,
}

#[derive(Clone, Copy, Debug, Default)]
pub enum Length {
    #[default]
    Usual,
    Seconds(Amount),
    /// Of its action.
    Share(f32),
}

/// It has all that earlier phases have set, unless it has let go of that.
#[derive(Clone, Debug, Default)]
pub struct Phase {
    pub name: String,
    pub length: Length,
    /// It goes on until every joint that reaches is this near to its goal.
    pub contact: Option<f32>,
    /// In degrees, or in metres for a lift.
    pub turns: Vec<(JointId, Axis, Amount)>,
    pub reaches: Vec<Reach>,
    pub faces: Option<Slot>,
    pub stands: Option<(Amount, Slot)>,
    pub grips: Vec<(Slot, JointId, [f32; 3])>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Reach {
    pub joint: JointId,
    pub anchor: Anchor,
    pub offset: Option<[Amount; 3]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Anchor {
    Ground,
    Joint(JointId),
    Thing(Slot),
}

/// A motion that goes with an action.
#[derive(Clone, Debug)]
pub struct Showing {
    /// Which of the action's parameters shows it.
    pub slot: Slot,
    pub motion: MotionId,
    pub args: Vec<Expr>,
}
