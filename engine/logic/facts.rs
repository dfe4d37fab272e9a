//! What the evaluator may ask of a state.

use std::ops::ControlFlow;

use smallvec::SmallVec;

use crate::base::{Hours, Number, Point, Rect, Time};
use crate::model::*;

pub type Flow = ControlFlow<()>;
pub const GO_ON: Flow = ControlFlow::Continue(());
pub const STOP: Flow = ControlFlow::Break(());

pub type Visit<'v> = &'v mut dyn FnMut(EntityId) -> Flow;
pub type VisitTuple<'v> = &'v mut dyn FnMut(&[Value]) -> Flow;
pub type Tuple = SmallVec<[Value; 2]>;
/// One venue to stand for all those of its kind that keep its hours.
pub type Timetable = SmallVec<[(EntityId, Hours); 4]>;
pub type Kinds = SmallVec<[KindId; 16]>;

/// How many things there are of some kinds.
#[derive(Clone, Copy)]
pub struct Population {
    pub at_most: usize,
    pub is_exact: bool,
}

/// The address of one fact, without its value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Fact {
    Attribute(EntityId, AttributeId),
    Related(RelationId, Tuple),
    Offers(EntityId, AffordanceId),
    Exists(EntityId),
    /// Where on the street a thing is.
    Position(EntityId),
}

impl Fact {
    pub fn read(&self, facts: &dyn Facts, now: Time) -> Value {
        match self {
            Fact::Attribute(entity, attribute) => facts.value(*entity, *attribute, now),
            Fact::Related(relation, args) => facts.related(*relation, args).into(),
            Fact::Offers(entity, affordance) => facts.offers(*entity, *affordance).into(),
            Fact::Exists(entity) => facts.exists(*entity).into(),
            Fact::Position(entity) => facts.position(*entity, now).into(),
        }
    }

    /// The KB's name for its attribute, relation or affordance.
    pub fn name<'m>(&self, model: &'m Model) -> &'m str {
        match *self {
            Fact::Attribute(_, attribute) => &model[attribute].name,
            Fact::Related(relation, _) => &model[relation].signature.name,
            Fact::Offers(_, affordance) => &model[affordance],
            Fact::Exists(_) => "exists",
            Fact::Position(_) => "position",
        }
    }

    pub fn things(&self) -> Tuple {
        match self {
            Fact::Related(_, args) => args.clone(),
            Fact::Attribute(..) | Fact::Offers(..) | Fact::Exists(_) | Fact::Position(_) => {
                Tuple::from_slice(&[self.subject().into()])
            }
        }
    }

    pub fn ty(&self, model: &Model) -> Type {
        if let Fact::Attribute(_, attribute) = *self { model[attribute].ty } else { Type::Truth }
    }

    /// The thing that it is chiefly about.
    pub fn subject(&self) -> Option<EntityId> {
        match *self {
            Fact::Attribute(entity, _)
            | Fact::Offers(entity, _)
            | Fact::Exists(entity)
            | Fact::Position(entity) => Some(entity),
            Fact::Related(_, ref args) => args.first()?.entity(),
        }
    }
}

/// Any id may be stale: a thing that is gone has no attributes and is in no index.
/// Every index visits in an order that depends only on the history of the state, and so on the
/// order of a scene's lines. Nothing may be chosen for coming first in one.
pub trait Facts {
    fn exists(&self, entity: EntityId) -> bool;

    /// The entity's kind must have the attribute.
    fn value(&self, entity: EntityId, attribute: AttributeId, now: Time) -> Value;

    /// The change per day of a drifting attribute.
    fn drift(&self, entity: EntityId, attribute: AttributeId) -> Number;

    fn related(&self, relation: RelationId, args: &[Value]) -> bool;

    /// `None` if the pair's tie is the usual one. `each_tuple` gives at least the pairs that have one.
    fn bond(&self, relation: RelationId, holder: EntityId, other: EntityId) -> Option<super::Bond>;
    /// Some may have expired.
    fn recollections(&self, agent: EntityId) -> &[super::Recollection];
    /// Whether the offer stands, whatever the hour.
    fn offers(&self, entity: EntityId, affordance: AffordanceId) -> bool;

    fn hours(&self, entity: EntityId, affordance: AffordanceId) -> Hours;

    /// Only for what has a position of its own. Anything else is where its holder is.
    fn position(&self, entity: EntityId, now: Time) -> Option<Point>;

    fn sees(&self, viewer: EntityId, thing: EntityId, now: Time) -> bool;

    /// At least the things that `viewer` sees.
    fn each_in_sight(&self, viewer: EntityId, kinds: KindRange, now: Time, visit: Visit) -> Flow;

    /// What the topmost region at a point that has a value in a layer says.
    fn painted(&self, layer: AttributeId, point: Point) -> Value;

    /// `None` unless a host has measured some.
    fn walk_lengths(&self) -> Option<&super::WalkLengths> {
        None
    }

    /// How far what an agent is doing lets it see, if that is known to set a limit.
    fn sight_limit(&self, _agent: EntityId) -> Option<i64> {
        None
    }

    /// Lends `run` what the believer of these facts takes another to believe, if the town were as
    /// `state` has it and `later` had been disclosed too. With no idea of other minds, that is `state`.
    fn imagine(
        &self,
        _other: EntityId,
        (state, _later): (&dyn Facts, &[super::Disclosure]),
        run: &mut dyn FnMut(&dyn Facts),
    ) {
        run(state)
    }

    /// How many things have been imagined in getting to this state.
    fn imagined_count(&self) -> u32 {
        0
    }

    fn is_switched_on(&self, layer: AttributeId) -> bool;

    /// A number drawn from the run's seed and a thing's name, by which ties are broken.
    fn lot(&self, thing: EntityId) -> u64;

    /// At least those kinds of which some thing holds another.
    fn holder_kinds(&self) -> Kinds;

    /// Whether any place or way is directly in a thing. That is part of the map, so all know it.
    fn has_fixtures(&self, holder: EntityId) -> bool;

    fn each_of_kind(&self, kinds: KindRange, visit: Visit) -> Flow;

    /// At least the things whose attribute is yes, or is some word.
    fn each_with_value(&self, _: (AttributeId, Value), kinds: KindRange, visit: Visit) -> Flow {
        self.each_of_kind(kinds, visit)
    }

    /// At least those who see a thing.
    fn each_viewer(&self, _: EntityId, kinds: KindRange, _: Time, visit: Visit) -> Flow {
        self.each_of_kind(kinds, visit)
    }

    fn population(&self, kinds: KindRange) -> Population;

    /// At least the places whose position is in an area.
    fn each_place_in(&self, area: Rect, visit: Visit) -> Flow;

    /// At least the other things that have a position of their own in an area, some more than once.
    /// `sought` are the kinds that the asker hopes to find among them, or inside them.
    fn each_mover_in(&self, area: Rect, sought: KindRange, now: Time, visit: Visit) -> Flow;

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

    /// `None` if there is no telling without going through them all.
    fn timetable(&self, affordance: AffordanceId) -> Option<Timetable>;

    /// The things whose offer stands, nearest first.
    fn each_venue(&self, affordance: AffordanceId, near: Point, visit: Visit) -> Flow;
}
