//! Passes beliefs from one agent to another. A belief keeps the time at which it was first
//! observed, so old gossip never beats a newer sighting.

use super::Witness;
use super::witnessing::REACTION_TIME;
use crate::logic::{Bindings, Evaluator, Fact, Facts};
use crate::model::*;
use crate::sim::{Knowledge, Origin, Percept, RecordKind, Town};

/// How many pieces of news are passed on in one telling.
const MOST_NEWS: usize = 3;

fn fact(subject: &Subject, evaluator: Evaluator, bindings: &mut Bindings) -> Option<Fact> {
    Some(match subject {
        Subject::Attribute(thing, attribute) => {
            Fact::Attribute(evaluator.entity(thing, bindings)?, *attribute)
        }
        Subject::Related(relation, args) => {
            let args = args.iter().map(|arg| evaluator.entity(arg, bindings).map(Value::from));
            Fact::Related(*relation, args.collect::<Option<_>>()?)
        }
    })
}

impl Town {
    /// Tells whatever an action or a mishap tells.
    pub(in crate::sim) fn pass_on(
        &mut self,
        id: ActionId,
        args: &[Value],
        witnesses: &[Witness],
        cause: u64,
    ) {
        let (model, bindings) = (self.model.clone(), &mut Bindings::from_slice(args));
        let action = &model[id];
        for Telling { teller, listener, message } in &action.tells {
            let truth = self.world.evaluator(self.now);
            let performer =
                args.first().and_then(|first| first.entity()).filter(|_| !action.is_mishap());
            let teller = teller.as_ref().map_or(performer, |teller| truth.entity(teller, bindings));
            let listeners: Vec<EntityId> = match listener {
                None => witnesses.iter().map(|own| own.agent).collect(),
                Some(listener) => {
                    let can_hear = |&own: &EntityId| {
                        action.role_of(own, args).is_some()
                            || teller.is_none_or(|teller| self.world.sees(own, teller, self.now))
                            || (action.heard_within.is_some()
                                && self.witnesses(id, args).iter().any(|other| other.agent == own))
                    };
                    truth.entity(listener, bindings).filter(can_hear).into_iter().collect()
                }
            };
            for listener in listeners {
                for (fact, known) in
                    self.content(message, teller, listener, bindings).unwrap_or_default()
                {
                    let sees = witnesses.iter().any(|own| own.agent == listener && own.sees)
                        && action.heard_within.is_none();
                    let origin = if sees { Origin::Seen } else { known.origin };
                    self.tell(
                        teller,
                        listener,
                        fact,
                        Knowledge { origin, ..known },
                        Some(cause),
                        false,
                    );
                }
            }
        }
    }

    fn content(
        &self,
        message: &Message,
        teller: Option<EntityId>,
        listener: EntityId,
        bindings: &mut Bindings,
    ) -> Option<Vec<(Fact, Knowledge)>> {
        let outlook = teller.and_then(|teller| self.mind(teller)).map(|mind| self.outlook(mind));
        let evaluator =
            outlook.as_ref().map_or(self.world.evaluator(self.now), |outlook| outlook.evaluator());
        let (fact, known) = match message {
            Message::News => return self.news(teller?, listener),
            Message::About(subject) => {
                let fact = fact(subject, evaluator, bindings)?;
                let known = outlook.as_ref()?.knowledge(&fact);
                (fact, Some(known).filter(Knowledge::is_worth_telling)?)
            }
            Message::That(subject, value) => {
                let (fact, value) =
                    (fact(subject, evaluator, bindings)?, evaluator.value(value, bindings));
                // Whoever repeats what they were told vouches for nothing newer.
                let heard = outlook
                    .as_ref()
                    .map(|own| own.knowledge(&fact))
                    .filter(|own| own.value == value && matches!(own.origin, Origin::Told(_)));
                (
                    fact,
                    heard.unwrap_or(Knowledge {
                        value,
                        observed: self.now,
                        origin: Origin::Heard,
                        cause: None,
                    }),
                )
            }
        };
        Some(vec![(fact, known)])
    }

    /// The teller's latest beliefs that are news, and that the listener has wrong or has not heard.
    fn news(&self, teller: EntityId, listener: EntityId) -> Option<Vec<(Fact, Knowledge)>> {
        let (model, mind) = (&self.model, self.mind(teller)?);
        let (own, other) = (self.outlook(mind), self.outlook(self.mind(listener)?));
        let is_news = |fact: &&Fact| match **fact {
            Fact::Attribute(thing, attribute) => model[thing.kind()].news.contains(&attribute),
            Fact::Related(relation, _) => model[relation].is_news,
            _ => false,
        };
        let known = mind
            .memory
            .facts(self.now)
            .rev()
            .map(|entry| entry.0)
            .filter(is_news)
            .map(|fact| (fact.clone(), own.knowledge(fact)));
        let is_fresh = |(fact, known): &(Fact, Knowledge)| {
            let theirs = other.knowledge(fact);
            theirs.value != known.value
                && (theirs.observed < known.observed || theirs.origin == Origin::Expected)
        };
        Some(known.filter(is_fresh).take(MOST_NEWS).collect())
    }

    /// `is_aside` says that it is told outside any action.
    pub(super) fn tell(
        &mut self,
        teller: Option<EntityId>,
        listener: EntityId,
        fact: Fact,
        known: Knowledge,
        cause: Option<u64>,
        is_aside: bool,
    ) -> Option<()> {
        let args = fact.things();
        let causes = cause.into_iter().chain(known.cause.filter(|&own| Some(own) != cause));
        let told = self.record_by(
            teller,
            Some(listener),
            RecordKind::Told(fact.clone(), known.value, is_aside),
            &args,
            causes,
        );
        let known = Knowledge {
            origin: teller.map_or(known.origin, Origin::Told),
            cause: Some(told),
            ..known
        };
        let was_news = self.come_to_believe(listener, fact.clone(), known)?;
        if let (Fact::Attribute(thing, attribute), Some(teller)) = (&fact, teller)
            && (*attribute, known.value) == (self.model.core.holder, self.scenario.outdoors.into())
        {
            let value = self.outlook(self.mind(teller)?).position(*thing, self.now).into();
            self.come_to_believe(listener, Fact::Position(*thing), Knowledge { value, ..known });
        }
        if was_news && self.policy.notices_news() && teller != Some(listener) {
            self.perceive(listener, Percept::News(fact, known), REACTION_TIME);
        }
        Some(())
    }

    /// `None` if the listener knows better, and otherwise whether its mind is changed.
    fn come_to_believe(
        &mut self,
        listener: EntityId,
        fact: Fact,
        known: Knowledge,
    ) -> Option<bool> {
        let outlook = self.outlook(self.mind(listener)?);
        let old = outlook.knowledge(&fact);
        let knows_better = outlook.perceives_fact(&fact)
            || (old.origin != Origin::Expected && old.observed > known.observed)
            || (old.origin != Origin::Expected
                && old.observed == known.observed
                && old.value == known.value);
        let belief = (!knows_better)
            .then(|| outlook.belief(fact, known))
            .filter(|own| own.expires > self.now)?;
        drop(outlook);
        self.remember(listener, belief);
        self.alert(listener);
        Some(old.value != known.value)
    }

    /// Whoever is asked to come to the asker learns where that is.
    pub(in crate::sim) fn pass_on_whereabouts(
        &mut self,
        asker: EntityId,
        party: EntityId,
        action: ActionId,
        args: &[Value],
        cause: u64,
    ) -> Option<()> {
        self.model[action]
            .role_of(asker, args)
            .filter(|role| role.stays || !role.stays_by.is_empty())?;
        self.note_whereabouts(party, asker);
        let own = Knowledge {
            value: Value::NOTHING,
            observed: self.now,
            origin: Origin::Told(asker),
            cause: Some(cause),
        };
        let holder = self.world.holder(asker);
        self.come_to_believe(
            party,
            Fact::Attribute(asker, self.model.core.holder),
            Knowledge { value: holder.into(), ..own },
        )?;
        let point = self
            .world
            .position(asker, self.now)
            .filter(|_| holder == Some(self.scenario.outdoors))?;
        self.come_to_believe(party, Fact::Position(asker), Knowledge { value: point.into(), ..own })
            .map(drop)
    }
}
