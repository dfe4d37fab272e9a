//! Captures and restores what an agent has perceived, and what it is watching for.

use crate::save;
use crate::sim::mind::{Glimpse, Knowledge, Percept, Response, Stirring};
use crate::sim::saving::{Capture, Translation, restore_stir};

impl Capture for Percept {
    /// The format keeps two lists.
    type Saved = Result<save::Percept, save::Prompting>;

    fn capture(&self) -> Self::Saved {
        Ok(match *self {
            Percept::Happening { id, action, is_start, ref args, place, is_seen, root } => {
                let (action, args, place) = (action.capture(), args.capture(), place.capture());
                save::Percept::Happening { id, action, is_start, args, place, is_seen, root }
            }
            Percept::Meeting(other) => save::Percept::Meeting(other.capture()),
            Percept::News(ref fact, known) => save::Percept::News(fact.capture(), known.capture()),
            Percept::Stirring(ref stirring) => {
                let Stirring { stir, ref deed, other, cause } = **stirring;
                return Err(save::Prompting::Deed(
                    stir.capture(),
                    deed.capture(),
                    other.capture(),
                    cause,
                ));
            }
            Percept::Story(story, ref args, cause) => {
                return Err(save::Prompting::Story(story.0, args.capture(), cause));
            }
            Percept::Morning => return Err(save::Prompting::Morning),
        })
    }
}

impl Percept {
    pub fn restore_prompting(saved: &save::Prompting, by: &Translation) -> Option<Self> {
        Some(match *saved {
            save::Prompting::Deed(stir, ref deed, other, cause) => {
                let (deed, other) =
                    (by.deed(deed)?.into(), other.and_then(|other| by.thing(other)));
                Percept::Stirring(Box::new(Stirring {
                    stir: restore_stir(stir),
                    deed,
                    other,
                    cause,
                }))
            }
            save::Prompting::Story(story, ref args, cause) => {
                let story = by.story(story)?;
                Percept::Story(story, by.args(args, &by.model[story].signature.parameters)?, cause)
            }
            save::Prompting::Morning => Percept::Morning,
        })
    }

    pub fn restore(saved: &save::Percept, by: &Translation) -> Option<Self> {
        Some(match *saved {
            save::Percept::Happening { id, action, is_start, ref args, place, is_seen, root } => {
                let (action, args) = by.action_with_args(action, args)?;
                let place = place.and_then(|place| by.thing(place));
                Percept::Happening { id, action, is_start, args, place, is_seen, root }
            }
            save::Percept::Meeting(other) => Percept::Meeting(by.thing(other)?),
            save::Percept::News(ref fact, known) => {
                let (fact, value) = by.fact_and_value(fact, known.value)?;
                Percept::News(fact, Knowledge::restore(known, value, by))
            }
        })
    }
}

impl Capture for Response {
    type Saved = save::Response;

    fn capture(&self) -> save::Response {
        match self {
            Response::Goal(goal) => save::Response::Goal(goal.capture()),
            Response::Action(action) => save::Response::Action(action.capture()),
        }
    }
}

impl Response {
    pub fn restore(saved: save::Response, by: &Translation) -> Option<Self> {
        match saved {
            save::Response::Goal(goal) => by.goal(goal).map(Response::Goal),
            save::Response::Action(action) => by.action(action).map(Response::Action),
        }
    }
}

impl Capture for Glimpse {
    type Saved = save::Observation;

    fn capture(&self) -> save::Observation {
        use save::Observation as Saved;
        match self {
            Glimpse::Fact(fact) => Saved::Fact(fact.capture()),
            Glimpse::Referrers(attribute, target, kinds) => {
                Saved::Referrers(attribute.capture(), target.capture(), kinds.capture())
            }
            Glimpse::AttributeOfKind(kind, attribute) => {
                Saved::AttributeOfKind(kind.capture(), attribute.capture())
            }
            Glimpse::AllContents(holder, kinds) => {
                Saved::AllContents(holder.capture(), kinds.capture())
            }
            Glimpse::Tuples(relation, about) => Saved::Tuples(relation.capture(), about.capture()),
            Glimpse::Venues(affordance) => Saved::Venues(affordance.capture()),
            // Only what needs a lookout is kept from one turn to the next, and `Sifted` needs none.
            Glimpse::Kinds(kinds) | Glimpse::Sifted(kinds, _) => Saved::Kinds(kinds.capture()),
            Glimpse::Sight(thing) => Saved::Sight(thing.capture()),
            Glimpse::Screening(kinds) => Saved::Screening(kinds.capture()),
            Glimpse::Looking(kinds) => Saved::Looking(kinds.capture()),
        }
    }
}

impl Glimpse {
    pub fn restore(saved: &save::Observation, by: &Translation) -> Option<Self> {
        use save::Observation as Saved;
        Some(match *saved {
            Saved::Fact(ref fact) => Glimpse::Fact(by.fact(fact)?),
            Saved::Referrers(attribute, target, kinds) => {
                // The attribute may belong to only some of the kinds.
                let attribute = (kinds.first..kinds.end)
                    .find_map(|kind| by.attribute(by.kind(kind)?, attribute))?;
                Glimpse::Referrers(attribute, by.thing(target)?, by.kinds(kinds)?)
            }
            Saved::AttributeOfKind(kind, attribute) => {
                let kind = by.kind(kind)?;
                Glimpse::AttributeOfKind(kind, by.attribute(kind, attribute)?)
            }
            Saved::AllContents(holder, kinds) => {
                Glimpse::AllContents(by.thing(holder)?, by.kinds(kinds)?)
            }
            Saved::Tuples(relation, about) => {
                Glimpse::Tuples(by.relation(relation)?, by.optional_thing(about)?)
            }
            Saved::Venues(affordance) => Glimpse::Venues(by.affordance(affordance)?),
            Saved::Kinds(kinds) => Glimpse::Kinds(by.kinds(kinds)?),
            Saved::Sight(thing) => Glimpse::Sight(by.thing(thing)?),
            Saved::Screening(kinds) => Glimpse::Screening(by.kinds(kinds)?),
            Saved::Looking(kinds) => Glimpse::Looking(by.kinds(kinds)?),
        })
    }
}
