//! Joints and the clauses of a motion, as they were written.

use crate::base::{Number, Span};
use crate::syntax::tree::{Block, Call, Expr, Name};

/// Right, up and forward, in metres.
pub type Triple = [Number; 3];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    Pitch,
    Yaw,
    Roll,
    /// Not a turn but a shift upwards.
    Lift,
}

#[derive(Clone, Debug)]
pub struct Joint {
    pub name: Name,
    pub parent: Option<Name>,
    pub part: Option<Name>,
    pub offset: Triple,
    pub freedoms: Vec<(Axis, [Number; 2], Span)>,
    pub is_mirrored: bool,
}

#[derive(Clone, Debug)]
pub enum MotionClause {
    Phase(Block),
    Repeats(Option<Name>),
    Stride(Expr),
    /// The motion with which another answers it.
    Answer(Name, Call),
    /// A foot, the percentages of a stride between which it is off the ground, and how high.
    Footfall(Name, [Number; 2], Expr),
}

#[derive(Clone, Debug)]
pub enum PhaseClause {
    Share(Number),
    Lasting(Expr),
    /// With no distance, until reached.
    Until(Option<Number>),
    Faces(Name),
    Stands(Expr, Name),
    Grips(Name, Name, Triple),
    Rests(Vec<Name>),
    /// A joint, what it makes for, and a point beside that.
    Reaches(Name, Option<Name>, Vec<Expr>),
    Turns(Name, Vec<(Axis, Expr)>),
}
