//! What an agent pays attention to while it consults its beliefs.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashSet;

use crate::base::Time;
use crate::logic::Fact;
use crate::model::*;
use crate::sim::world::Topic;

/// Up to this many glimpses, a repeat is found sooner by going through them than by a set.
const FEW: usize = 24;

/// Something in view that an agent has looked at. It may remember it, or watch for it to change.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Glimpse {
    Fact(Fact),
    /// This attribute of whichever things of this kind are in view, or come into it.
    AttributeOfKind(KindId, AttributeId),
    /// Which things of some kinds have some value as an attribute. Those in view that do not were
    /// not gone through, though the agent has seen as much.
    Sifted(KindRange, AttributeId),
    Referrers(AttributeId, EntityId, KindRange),
    /// Every one of the many things of these kinds that a holder has.
    AllContents(EntityId, KindRange),
    Tuples(RelationId, Option<EntityId>),
    Venues(AffordanceId),
    Kinds(KindRange),
    /// Whether this thing is in sight.
    Sight(EntityId),
    /// Which things of these kinds are in sight.
    Looking(KindRange),
    /// The same for agents, and all that the `when` of a goal reads of each. A change to one of
    /// them calls only for a glance.
    Screening(KindRange),
}

impl Glimpse {
    /// Whether it can change through nothing but someone walking, which no topic announces.
    pub fn needs_lookout(&self) -> bool {
        matches!(
            self,
            Glimpse::Sight(_)
                | Glimpse::Looking(_)
                | Glimpse::Screening(_)
                | Glimpse::Fact(Fact::Position(_))
        )
    }

    /// The one thing that it looks out for, if it is that sort of glimpse.
    pub fn thing(&self) -> Option<EntityId> {
        match *self {
            Glimpse::Sight(thing) | Glimpse::Fact(Fact::Position(thing)) => Some(thing),
            _ => None,
        }
    }

    /// Whether a change to it is a move of this thing's, or news about it.
    fn is_about(&self, thing: EntityId) -> bool {
        match *self {
            Glimpse::Fact(Fact::Exists(_) | Fact::Offers(..)) => false,
            Glimpse::Fact(ref fact) => fact.subject() == Some(thing),
            Glimpse::Referrers(_, target, _) | Glimpse::Sight(target) => target == thing,
            Glimpse::AllContents(holder, _) => holder == thing,
            Glimpse::Tuples(_, about) => about == Some(thing),
            Glimpse::AttributeOfKind(..)
            | Glimpse::Sifted(..)
            | Glimpse::Venues(_)
            | Glimpse::Kinds(_)
            | Glimpse::Looking(_)
            | Glimpse::Screening(_) => false,
        }
    }

    /// What would have to change for a second look to differ.
    pub fn each_topic(&self, mut visit: impl FnMut(Topic)) {
        let only = match *self {
            Glimpse::Referrers(attribute, target, kinds) => {
                let topics = kinds.iter().map(|kind| Topic::Referrers(attribute, target, kind));
                return topics.for_each(visit);
            }
            Glimpse::Kinds(kinds) => return kinds.iter().map(Topic::Kind).for_each(visit),
            Glimpse::Fact(Fact::Attribute(entity, attribute)) => {
                Topic::Attribute(entity, attribute)
            }
            Glimpse::Fact(Fact::Related(relation, ref args)) => {
                Topic::Relation(relation, args.first().and_then(|arg| arg.entity()))
            }
            Glimpse::Fact(Fact::Offers(_, affordance)) | Glimpse::Venues(affordance) => {
                Topic::Affordance(affordance)
            }
            Glimpse::Sight(_)
            | Glimpse::Looking(_)
            | Glimpse::Screening(_)
            | Glimpse::Fact(Fact::Position(_)) => return,
            // These come with other glimpses, of those referrers or that attribute.
            Glimpse::AllContents(..) | Glimpse::Sifted(..) => return,
            Glimpse::AttributeOfKind(kind, attribute) => Topic::AttributeInView(kind, attribute),
            Glimpse::Fact(Fact::Exists(entity)) => Topic::Removal(entity),
            Glimpse::Tuples(relation, about) => Topic::Relation(relation, about),
        };
        visit(only)
    }
}

/// Where a [`BeliefView`](super::BeliefView) notes what the agent takes in. Whoever asks the
/// questions owns it, so the beliefs themselves never change by being read.
#[derive(Default)]
pub struct GlimpseLog {
    glimpses: RefCell<Vec<Glimpse>>,
    /// The same, once they are more than a few.
    noted: RefCell<FxHashSet<Glimpse>>,
    next_opening: Cell<Option<Time>>,
    latest_source: Cell<Option<u64>>,
    is_for_goals: bool,
    /// The agent, among those in sight, whom a condition is being tried on.
    passer_by: Cell<Option<EntityId>>,
    is_paused: Cell<bool>,
}

impl GlimpseLog {
    /// For the `when` of goals. It leaves out what is read of each agent who is merely in sight,
    /// since `Screening` stands for that.
    pub fn for_goals() -> Self {
        Self { is_for_goals: true, ..Self::default() }
    }

    pub(super) fn is_for_goals(&self) -> bool {
        self.is_for_goals
    }

    /// Runs `read` with some agent as the one who is merely in sight.
    pub fn glancing_at<T>(&self, passer_by: Option<EntityId>, read: impl FnOnce() -> T) -> T {
        let outer = self.passer_by.replace(passer_by);
        let result = read();
        self.passer_by.set(outer);
        result
    }

    /// While it is paused, the agent takes in nothing that it looks at.
    pub fn set_paused(&self, is_paused: bool) {
        self.is_paused.set(is_paused);
    }

    pub(super) fn note(&self, glimpse: Glimpse) {
        if self.is_paused.get()
            || self.passer_by.get().is_some_and(|passer_by| glimpse.is_about(passer_by))
        {
            return;
        }
        let mut glimpses = self.glimpses.borrow_mut();
        let is_new = if glimpses.len() < FEW {
            !glimpses.contains(&glimpse)
        } else {
            let mut noted = self.noted.borrow_mut();
            if noted.is_empty() {
                noted.reserve(4 * FEW);
                noted.extend(glimpses.iter().cloned());
            }
            noted.insert(glimpse.clone())
        };
        if is_new {
            glimpses.push(glimpse);
        }
    }

    pub(super) fn note_shut_until(&self, opens: Time) {
        self.next_opening.set(Some(self.next_opening().min(opens)));
    }

    pub(super) fn note_source(&self, happening: Option<u64>) {
        self.latest_source.set(self.latest_source.get().max(happening));
    }

    /// When the first of the venues that the agent found shut will open.
    pub fn next_opening(&self) -> Time {
        self.next_opening.get().unwrap_or(Time::NEVER)
    }

    /// Of the beliefs recalled since this was last asked, the latest happening that one came from.
    pub fn take_latest_source(&self) -> Option<u64> {
        self.latest_source.take()
    }

    pub fn into_glimpses(self) -> Vec<Glimpse> {
        self.glimpses.into_inner()
    }
}
