//! What the world announces when it changes, and so what an agent can wait for.

use crate::model::{AffordanceId, AttributeId, EntityId, KindId, RelationId};
use crate::sim::space::Cell;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Topic {
    Attribute(EntityId, AttributeId),
    Referrers(AttributeId, EntityId, KindId),
    Relation(RelationId, Option<EntityId>),
    Affordance(AffordanceId),
    /// A thing of this kind is created or removed.
    Kind(KindId),
    /// A claim on this thing is released.
    Claim(EntityId),
    /// This thing sets off, stops or turns.
    Moves(EntityId),
    /// A thing of this kind sets off on a way through this cell.
    Passes(KindId, Cell),
}

impl Topic {
    /// The thing that this is news about.
    pub fn subject(self) -> Option<EntityId> {
        match self {
            Topic::Attribute(entity, _) | Topic::Referrers(_, entity, _) => Some(entity),
            Topic::Relation(_, entity) => entity,
            Topic::Affordance(_)
            | Topic::Kind(_)
            | Topic::Claim(_)
            | Topic::Moves(_)
            | Topic::Passes(..) => None,
        }
    }
}
