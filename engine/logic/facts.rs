//! What the evaluator may ask of a state.

use std::ops::ControlFlow;

use smallvec::SmallVec;

use crate::base::{Hours, Number, Point, Time};
use crate::model::{AffordanceId, AttributeId, EntityId, KindId, KindRange, RelationId, Value};

pub type Flow = ControlFlow<()>;
pub const GO_ON: Flow = ControlFlow::Continue(());
pub const STOP: Flow = ControlFlow::Break(());

pub type Visit<'v> = &'v mut dyn FnMut(EntityId) -> Flow;
pub type VisitTuple<'v> = &'v mut dyn FnMut(&[Value]) -> Flow;
pub type Tuple = SmallVec<[Value; 2]>;
pub type Kinds = SmallVec<[KindId; 16]>;

/// The address of one fact, without its value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Fact {
    Attribute(EntityId, AttributeId),
    Related(RelationId, Tuple),
    Offers(EntityId, AffordanceId),
    Exists(EntityId),
}

impl Fact {
    pub fn read(&self, facts: &dyn Facts, now: Time) -> Value {
        match self {
            Fact::Attribute(entity, attribute) => facts.value(*entity, *attribute, now),
            Fact::Related(relation, args) => facts.related(*relation, args).into(),
            Fact::Offers(entity, affordance) => facts.offers(*entity, *affordance).into(),
            Fact::Exists(entity) => facts.exists(*entity).into(),
        }
    }
}

/// Any id may be stale: a thing that is gone has no attributes and is in no index.
/// Every index visits in an order that depends only on the history of the state.
pub trait Facts {
    fn exists(&self, entity: EntityId) -> bool;

    /// The entity's kind must have the attribute.
    fn value(&self, entity: EntityId, attribute: AttributeId, now: Time) -> Value;

    /// The change per day of a drifting attribute.
    fn drift(&self, entity: EntityId, attribute: AttributeId) -> Number;

    fn related(&self, relation: RelationId, args: &[Value]) -> bool;

    /// Whether the offer stands, whatever the hour.
    fn offers(&self, entity: EntityId, affordance: AffordanceId) -> bool;

    fn hours(&self, entity: EntityId, affordance: AffordanceId) -> Hours;

    /// Only for what has a position of its own. Anything else is where its holder is.
    fn position(&self, entity: EntityId, now: Time) -> Option<Point>;

    /// At least those kinds of which some thing holds another.
    fn holder_kinds(&self) -> Kinds;

    fn each_of_kind(&self, kinds: KindRange, visit: Visit) -> Flow;

    /// The things whose `attribute` is `target`.
    fn each_referrer(
        &self,
        attribute: AttributeId,
        target: EntityId,
        kinds: KindRange,
        visit: Visit,
    ) -> Flow;

    /// A relation's tuples: all of them, or those with a given value at a given position.
    fn each_tuple(
        &self,
        relation: RelationId,
        key: Option<(usize, Value)>,
        visit: VisitTuple,
    ) -> Flow;

    /// The things whose offer stands, nearest first.
    fn each_venue(&self, affordance: AffordanceId, near: Point, visit: Visit) -> Flow;
}
