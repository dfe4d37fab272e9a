//! What the world announces when it changes, and so what an agent can wait for.

use crate::model::{AffordanceId, AttributeId, EntityId, KindId, RelationId};
use crate::sim::space::Cell;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Topic {
    Attribute(EntityId, AttributeId),
    Referrers(AttributeId, EntityId, KindId),
    Relation(RelationId, Option<EntityId>),
    Affordance(AffordanceId),
    /// A thing of this kind that was made during the run comes into view, or is removed in view.
    Kind(KindId),
    /// This attribute of a thing of this kind changes in view, or such a thing comes into view
    /// with a value that the watcher did not expect.
    AttributeInView(KindId, AttributeId),
    /// This thing is removed.
    Removal(EntityId),
    /// A claim on this thing is released, or this agent falls idle.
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
            | Topic::AttributeInView(..)
            | Topic::Removal(_)
            | Topic::Claim(_)
            | Topic::Moves(_)
            | Topic::Passes(..) => None,
        }
    }

    /// The thing after whose removal there can be no more of this news.
    pub fn thing(self) -> Option<EntityId> {
        match self {
            Topic::Removal(thing) | Topic::Claim(thing) | Topic::Moves(thing) => Some(thing),
            _ => self.subject(),
        }
    }

    /// Whether the KB alone decides how many such topics there are.
    pub fn is_town_wide(self) -> bool {
        self.thing().is_none() && !matches!(self, Topic::Passes(..))
    }
}
