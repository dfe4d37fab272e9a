//! Kinds and their attributes, with everything inherited already copied in.

use super::{ActionId, AffordanceId, AttributeId, BodyId, Expr, KindId, Noun, Spread, Type, Value};
use crate::base::{Hours, Millis, Number, Span, Translated};

#[derive(Clone, Debug, Default)]
pub struct Kind {
    pub name: String,
    pub span: Span,
    pub parent: Option<KindId>,
    /// One past its last descendant.
    pub end: KindId,
    /// Its parent's attributes come first, in the same order.
    pub attributes: Vec<AttributeId>,
    /// Each comes after those that it reads.
    pub starts: Vec<Start>,
    /// The change per day of each drifting attribute. Variable 0 is the thing itself.
    pub drifts: Vec<(AttributeId, Expr)>,
    pub offers: Vec<Offer>,
    /// What a scene puts inside each thing of this kind.
    pub holds: Vec<(KindId, u32)>,
    pub secrets: Vec<AttributeId>,
    /// The attributes that are passed on in gossip.
    pub news: Vec<AttributeId>,
    pub body: Option<BodyId>,
    /// How long a belief about an attribute lasts before the old expectation returns.
    pub forgets: Vec<(AttributeId, Millis)>,
    /// The same for a belief about what such a thing holds.
    pub forgets_contents: Option<Millis>,
    pub crossed_by: Option<ActionId>,
    pub called: Translated<Noun>,
    pub look: super::Look,
    /// Such a thing is nowhere, and is known to the agents whom it names.
    pub is_record: bool,
    /// The kind is that of a parameter which holds one of these numbers. It is not under `Thing`.
    pub amounts: Option<std::ops::RangeInclusive<u32>>,
    pub deeds_kept: Option<usize>,
    /// In percent, of hearsay that an agent, variable 0, passes on.
    pub misremembers: Option<Expr>,
    /// From 0 to 100: how far variable 0 believes variable 1.
    pub credence: Option<Expr>,
    /// How many minds deep such an agent follows what others believe. At 0, it does not.
    pub imagines: usize,
}

#[derive(Clone, Debug)]
pub struct Attribute {
    pub name: String,
    pub span: Span,
    pub owner: KindId,
    pub ty: Type,
    pub optional: bool,
    pub least: Number,
    pub greatest: Number,
    pub drifts: bool,
    /// Some drift's rate reads it.
    pub steers_drift: bool,
    /// Some action tells of it, or it is news of some kind of thing.
    pub is_told: bool,
    pub is_layer: bool,
}

impl Attribute {
    pub fn clamp(&self, value: Value) -> Value {
        match value.number() {
            Some(number) if self.ty.is_quantity() => number.clamp(self.least, self.greatest).into(),
            _ => value,
        }
    }

    /// "0..100" or "0.."
    pub fn range(&self) -> String {
        let end =
            if self.greatest == Number::MAX { String::new() } else { self.greatest.to_string() };
        format!("{}..{end}", self.least)
    }
}

/// An attribute's value in a new thing. Variable 0 is that thing.
#[derive(Clone, Debug)]
pub struct Start {
    pub attribute: AttributeId,
    pub value: Spread,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Offer {
    pub affordance: AffordanceId,
    pub hours: Hours,
}

impl Kind {
    pub fn has_start(&self, attribute: AttributeId) -> bool {
        self.starts.iter().any(|start| start.attribute == attribute)
    }

    pub fn forgets_after(&self, attribute: AttributeId) -> Option<Millis> {
        self.forgets.iter().find(|(id, _)| *id == attribute).map(|&(_, after)| after)
    }
}

/// A run of kind ids: a whole family, or one kind without its descendants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct KindRange {
    pub first: KindId,
    pub end: KindId,
}

impl KindRange {
    pub fn exactly(kind: KindId) -> Self {
        Self { first: kind, end: KindId(kind.0 + 1) }
    }

    /// The shortest run that holds both.
    pub fn spanning(self, other: Self) -> Self {
        Self { first: self.first.min(other.first), end: self.end.max(other.end) }
    }

    pub fn contains(self, kind: KindId) -> bool {
        self.first <= kind && kind < self.end
    }

    pub fn iter(self) -> impl Iterator<Item = KindId> {
        (self.first.0..self.end.0).map(KindId)
    }
}
