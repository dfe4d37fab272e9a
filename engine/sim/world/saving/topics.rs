//! Captures and restores a topic.

use crate::save;
use crate::sim::saving::{Capture, Translation};
use crate::sim::world::Topic;

impl Capture for Topic {
    type Saved = save::Topic;

    fn capture(&self) -> save::Topic {
        use save::Topic as Saved;
        match self {
            Topic::Attribute(thing, attribute) => {
                Saved::Attribute(thing.capture(), attribute.capture())
            }
            Topic::Referrers(attribute, target, kind) => {
                Saved::Referrers(attribute.capture(), target.capture(), kind.capture())
            }
            Topic::Relation(relation, about) => {
                Saved::Relation(relation.capture(), about.capture())
            }
            Topic::Affordance(affordance) => Saved::Affordance(affordance.capture()),
            Topic::Kind(kind) => Saved::Kind(kind.capture()),
            Topic::AttributeInView(kind, attribute) => {
                Saved::AttributeInView(kind.capture(), attribute.capture())
            }
            Topic::Removal(thing) => Saved::Removal(thing.capture()),
            Topic::Claim(thing) => Saved::Claim(thing.capture()),
            Topic::Moves(thing) => Saved::Moves(thing.capture()),
            Topic::Passes(kind, cell) => Saved::Passes(kind.capture(), *cell),
        }
    }
}

impl Topic {
    pub fn restore(saved: save::Topic, by: &Translation) -> Option<Self> {
        use save::Topic as Saved;
        Some(match saved {
            Saved::Attribute(thing, attribute) => {
                let thing = by.thing(thing)?;
                Topic::Attribute(thing, by.attribute(thing.kind(), attribute)?)
            }
            Saved::Referrers(attribute, target, kind) => {
                let kind = by.kind(kind)?;
                Topic::Referrers(by.attribute(kind, attribute)?, by.thing(target)?, kind)
            }
            Saved::Relation(relation, about) => {
                Topic::Relation(by.relation(relation)?, by.optional_thing(about)?)
            }
            Saved::Affordance(affordance) => Topic::Affordance(by.affordance(affordance)?),
            Saved::Kind(kind) => Topic::Kind(by.kind(kind)?),
            Saved::AttributeInView(kind, attribute) => {
                let kind = by.kind(kind)?;
                Topic::AttributeInView(kind, by.attribute(kind, attribute)?)
            }
            Saved::Removal(thing) => Topic::Removal(by.thing(thing)?),
            Saved::Claim(thing) => Topic::Claim(by.thing(thing)?),
            Saved::Moves(thing) => Topic::Moves(by.thing(thing)?),
            Saved::Passes(kind, cell) => Topic::Passes(by.kind(kind)?, cell),
        })
    }
}
