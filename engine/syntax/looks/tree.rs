//! The clauses that say how things look and where bodies go, as they were written.

use crate::base::{Number, Span};
use crate::syntax::tree::{Axis, Call, Expr, Name, Triple};

/// Right and forward, in metres.
pub type Couple = [Number; 2];

#[derive(Clone, Debug)]
pub enum LookClause {
    Shape(Shape),
    Display(Display),
    Dye(Name, Paint, Option<Expr>),
    /// A glTF file, and how high it is drawn.
    Model(Name, Option<(Number, Span)>),
    /// A joint, and what a file may call it.
    Bone(Name, Vec<Name>),
    Spots(Box<Spots>),
    Surface(Couple, Triple),
    Furnished(Furnishing),
    Gaze(Name),
    Hands(Vec<Name>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Box,
    Ball,
    Rod,
    Cone,
    /// A rod with round ends.
    Pill,
}

#[derive(Clone, Debug)]
pub enum Paint {
    Among(Vec<Name>),
    /// That of the wearer's first group, or its second.
    Group(usize),
    Named(Name),
}

#[derive(Clone, Debug)]
pub struct Shape {
    pub form: Form,
    pub size: Triple,
    pub joint: Option<Name>,
    pub offset: Triple,
    pub tilts: Vec<(Axis, Number)>,
    pub taper: Option<Number>,
    pub paint: Paint,
    pub is_mirrored: bool,
    pub span: Span,
}

/// What a face shows for a few seconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mood {
    Pleased,
    Offended,
    Surprised,
}

#[derive(Clone, Debug)]
pub struct Display {
    /// `None` is `nothing`.
    pub props: Vec<Option<Name>>,
    pub worn_as: Option<Name>,
    pub at_each: Option<Name>,
    pub mood: Option<Mood>,
    pub condition: Option<Expr>,
}

#[derive(Clone, Debug)]
pub enum Arrangement {
    /// With its radius.
    Ring(Number),
    Row(Couple, Couple),
}

#[derive(Clone, Debug)]
pub struct Spots {
    pub name: Name,
    pub count: Option<(Number, Span)>,
    pub arrangement: Arrangement,
    pub facing: Option<Number>,
    pub posture: Option<Call>,
    pub keeper: Option<Keeper>,
}

/// Whom a spot is `for`.
#[derive(Clone, Debug)]
pub struct Keeper {
    pub variable: Option<Name>,
    pub kind: Name,
    pub filter: Option<Expr>,
}

#[derive(Clone, Copy, Debug)]
pub enum Siting<Length> {
    ByTheWall,
    InTheMiddle,
    AroundTheMiddle,
    /// Right and forward from the middle, and quarter turns to the right.
    At([Length; 2], u8),
}

#[derive(Clone, Copy, Debug)]
pub enum Ration<Amount> {
    Count(Amount),
    Residents(Amount),
    SquareMetres(Amount),
}

#[derive(Clone, Debug)]
pub struct Furnishing {
    pub props: Vec<Name>,
    pub ration: Ration<Option<(Number, Span)>>,
    pub siting: Siting<Number>,
    pub condition: Option<Expr>,
}

/// `at a seat of table`, or `prefers a seat`.
#[derive(Clone, Debug)]
pub struct SpotWish {
    /// Which partner it is, if not the performer.
    pub who: Option<Name>,
    /// `None` is `no spot`.
    pub spot: Option<Name>,
    pub host: Option<Expr>,
    pub is_needed: bool,
}
