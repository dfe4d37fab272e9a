//! Passes beliefs from one agent to another. A belief keeps the time at which it was first
//! observed, so old gossip never beats a newer sighting.

use super::dulled::hears_words;
use super::forgetting::{Ranked, sort_by_importance, stake_in};
use super::statements::stated;
use super::{Exposure, LieTold, Omission, REACTION_TIME, Senses, Witness};
use crate::logic::{Bindings, Fact, Facts};
use crate::model::*;
use crate::sim::mind::{About, Belief, Knowledge, Mind, Origin, Percept, Standing};
use crate::sim::parts::RecordKind;
use crate::sim::present::Present;

/// How many pieces of news are passed on in one telling. The rest wait for the next.
const MOST_NEWS: usize = 3;

/// What a listener makes of being told something.
#[derive(PartialEq)]
enum Reception {
    /// It knows better, or has no mind.
    Rejected,
    Confirmed,
    MindChanged,
}

/// Whether a secret about an agent, which it knows to be otherwise, has yet to be said to it.
fn is_unheard_talk(present: Present, mind: &Mind, fact: &Fact, value: Value) -> bool {
    matches!(*fact, Fact::Related(id, _) if present.model[id].is_secret)
        && fact.subject() == Some(mind.agent)
        && fact.read(present.world, present.now) != value
        && mind.beliefs.confirmation(fact, present.now).is_none_or(|heard| heard.value != value)
}

impl Senses<'_> {
    /// The teller of one of an action's or a mishap's tellings, and those whom it reaches.
    pub fn parties_to(
        &self,
        Telling { teller, listener, .. }: &Telling,
        id: ActionId,
        args: &[Value],
        audience: &[Witness],
    ) -> (Option<EntityId>, Vec<Witness>) {
        let (present, bindings) = (self.present, &mut Bindings::from_slice(args));
        let (action, truth) = (&present.model[id], present.truth());
        let performer =
            args.first().and_then(|first| first.entity()).filter(|_| !action.is_mishap());
        let teller = teller.as_ref().map_or(performer, |teller| truth.entity(teller, bindings));
        let can_hear = |&listener: &EntityId| {
            let is_in_view =
                |teller| present.world.eye(listener, present.now).undulled().sees(teller);
            let exposure =
                || Exposure::of(present, id, args).filter(|_| action.heard_within.is_some());
            action.role_of(listener, args).is_some()
                || (hears_words(present, listener, teller) && teller.is_none_or(is_in_view))
                || exposure().is_some_and(|exposure| exposure.is_heard_clearly_by(listener))
        };
        let is_deaf = |listener| {
            teller.is_some() && !hears_words(present, listener, teller) && !can_hear(&listener)
        };
        let listeners: Vec<Witness> = match listener {
            None => audience.iter().copied().filter(|witness| !is_deaf(witness.agent)).collect(),
            Some(named) => {
                let named = truth.entity(named, bindings).filter(can_hear);
                let sees =
                    |agent| audience.iter().any(|witness| witness.agent == agent && witness.sees);
                named.map(|agent| Witness { agent, sees: sees(agent) }).into_iter().collect()
            }
        };
        (teller, listeners)
    }

    /// Tells the facts that an action or a mishap tells. `audience` has its witnesses.
    pub fn pass_on(
        &mut self,
        id: ActionId,
        args: &[Value],
        audience: &[Witness],
        cause: u64,
    ) -> Vec<LieTold> {
        let (present, bindings) = (self.present, &mut Bindings::from_slice(args));
        let (action, mut lies) = (&present.model[id], Vec::new());
        for telling in action.tells.iter().filter(|telling| !telling.is_of_deeds()) {
            let (teller, listeners) = self.parties_to(telling, id, args, audience);
            let (mut told, earlier_lies) = (Vec::new(), lies.len());
            for witness @ Witness { agent: listener, sees } in listeners {
                let content = self.content(telling, teller, listener, bindings);
                // A script's hook can call for witnesses too, and must change no belief.
                let sees = sees
                    && action.heard_within.is_none()
                    && present.rules.is_worth_witnessing[id.index()];
                for (fact, known) in content.unwrap_or_default() {
                    let origin = if sees { Origin::Seen } else { known.origin };
                    let known = Knowledge { origin, ..known };
                    // An author's words can say what is stated, but not which news is passed on.
                    let has_words = match fact {
                        Fact::Related(id, _) => !present.model[id].means.lines.is_empty(),
                        _ => false,
                    };
                    let is_narrated = has_words && !matches!(telling.message, Message::That(..));
                    if present.model.imaginers.is_some() {
                        let is_aware = witness.sees || telling.listener.is_some();
                        told.push((
                            fact.clone(),
                            known.value,
                            Witness { sees: is_aware, ..witness },
                        ));
                    }
                    let liar = teller.filter(|&teller| {
                        telling.may_be_a_lie && self.is_lie(teller, listener, &fact, known.value)
                    });
                    match liar {
                        Some(liar) => {
                            let is_first = lies.len() == earlier_lies;
                            let words = (is_narrated, is_first);
                            lies.push(self.tell_lie(
                                [liar, listener],
                                fact,
                                known,
                                Some(cause),
                                words,
                            ))
                        }
                        None => self.tell(teller, listener, fact, known, Some(cause), is_narrated),
                    }
                }
            }
            self.disclose_telling(teller, told);
        }
        lies
    }

    /// Whether one agent can tell another something outside any action.
    pub fn can_address(&self, agent: EntityId, listener: EntityId) -> bool {
        self.present.sees(agent, listener) && hears_words(self.present, listener, Some(agent))
    }

    /// An agent passes on what it believes of a fact, or claims some value for it, outside any action.
    pub fn tell_aside(
        &mut self,
        agent: EntityId,
        listener: EntityId,
        fact: Fact,
        claimed: Option<Value>,
        cause: Option<u64>,
    ) -> Option<LieTold> {
        let mind = self.minds.get(agent)?;
        let known = match claimed {
            Some(value) => {
                Knowledge { value, observed: self.present.now, origin: Origin::Heard, cause: None }
            }
            None => self.present.beliefs(mind).knowledge(&fact),
        };
        if !known.is_worth_telling() || !self.can_address(agent, listener) {
            return None;
        }
        let told = vec![(fact.clone(), known.value, Witness { agent: listener, sees: true })];
        let mut lie = None;
        match self.is_lie(agent, listener, &fact, known.value) {
            true => lie = Some(self.tell_lie([agent, listener], fact, known, cause, (true, true))),
            false => self.tell(Some(agent), listener, fact, known, cause, true),
        }
        self.disclose_telling(Some(agent), told);
        lie
    }

    /// The fact and the value of a statement that names only the scene's things.
    pub fn statement(&self, message: &Message) -> Option<(Fact, Value)> {
        let Message::That(subject, value) = message else { return None };
        let (truth, bindings) = (self.present.truth(), &mut Bindings::new());
        let fact = truth.told_fact(subject, bindings)?;
        let exists = |thing: &Value| thing.entity().is_some_and(|it| truth.facts.exists(it));
        let value = stated(subject, value, Default::default(), truth, bindings).ok();
        value.filter(|_| fact.things().iter().all(exists)).map(|value| (fact, value))
    }

    pub fn sees_otherwise(&self, agent: EntityId, fact: &Fact, value: Value) -> bool {
        let Present { world, now, .. } = self.present;
        let beliefs = self.minds.get(agent).map(|mind| self.present.beliefs(mind));
        beliefs.is_some_and(|it| it.perceives_fact(fact) && fact.read(world, now) != value)
    }

    pub fn plant(&mut self, agent: EntityId, fact: Fact, value: Value, cause: u64) {
        let known =
            Knowledge { value, observed: self.present.now, origin: Origin::Heard, cause: None };
        self.tell(None, agent, fact, known, Some(cause), false);
    }

    fn content(
        &mut self,
        Telling { message, span, .. }: &Telling,
        teller: Option<EntityId>,
        listener: EntityId,
        bindings: &mut Bindings,
    ) -> Option<Vec<(Fact, Knowledge)>> {
        if let Message::News = message {
            return self.news(teller?, listener);
        }
        let present = self.present;
        let beliefs = teller.and_then(|teller| Some(present.beliefs(self.minds.get(teller)?)));
        let evaluator = beliefs.as_ref().map_or(present.truth(), |beliefs| beliefs.evaluator());
        let (fact, known) = match message {
            Message::News | Message::Deeds | Message::Deed(..) => return None,
            Message::About(subject) => {
                let fact = evaluator.told_fact(subject, bindings)?;
                let known = beliefs.as_ref()?.knowledge(&fact);
                (fact, Some(known).filter(Knowledge::is_worth_telling)?)
            }
            Message::That(subject, value) => {
                let fact = evaluator.told_fact(subject, bindings)?;
                let value = stated(subject, value, *span, evaluator, bindings);
                let value = value.map_err(|fault| present.faults.note(fault)).ok()?;
                // Whoever repeats what they were told vouches for nothing newer.
                let repeated = beliefs.as_ref().map(|beliefs| beliefs.knowledge(&fact));
                let repeated = repeated.filter(|known| {
                    known.value == value && matches!(known.origin, Origin::Told(_))
                });
                let claimed =
                    Knowledge { value, observed: present.now, origin: Origin::Heard, cause: None };
                (fact, repeated.unwrap_or(claimed))
            }
        };
        Some(vec![(fact, known)])
    }

    /// Of the teller's beliefs that are news, and that the listener has wrong or has not heard,
    /// those that matter most to either of them.
    fn news(&mut self, teller: EntityId, listener: EntityId) -> Option<Vec<(Fact, Knowledge)>> {
        let (present @ Present { model, now, .. }, mind) = (self.present, self.minds.get(teller)?);
        let listeners_mind = self.minds.get(listener)?;
        let (tellers, listeners) = (present.beliefs(mind), present.beliefs(listeners_mind));
        let is_news = |fact: &Fact| match *fact {
            Fact::Attribute(thing, attribute) => model[thing.kind()].news.contains(&attribute),
            Fact::Related(relation, _) => model[relation].is_news,
            Fact::Offers(..) | Fact::Exists(_) | Fact::Position(_) => false,
        };
        let fresh = |position: usize| {
            let About::Fact(fact) = &mind.beliefs.all()[position].about else { return None };
            mind.beliefs.recall(fact, now).filter(|_| is_news(fact))?;
            let (known, theirs) = (tellers.knowledge(fact), listeners.knowledge(fact));
            let is_fresh = theirs.value != known.value
                && (theirs.observed < known.observed
                    || theirs.origin == Origin::Expected
                    || is_unheard_talk(present, listeners_mind, fact, known.value));
            is_fresh.then(|| (fact.clone(), known))
        };
        let rank = |position| {
            let ((_, known), belief) = (fresh(position)?, &mind.beliefs.all()[position]);
            let stake = |agent| stake_in(present, present.stakes(agent), &belief.about);
            // To the listener it is a surprise, even if it is as the teller expected.
            let freshness = (tellers.surprise(belief).max(1), known.observed.0);
            Some(Ranked::new(
                present,
                mind,
                position,
                stake(teller).max(stake(listener)),
                freshness,
            ))
        };
        let mut ranked: Vec<Ranked> = (0..mind.beliefs.all().len()).filter_map(rank).collect();
        present.faults.count_looks(mind.beliefs.all().len());
        sort_by_importance(&mut ranked);
        let mut news = ranked.iter().filter_map(|ranked| fresh(ranked.position));
        let told = news.by_ref().take(MOST_NEWS).collect();
        if let Some(omissions) = self.omissions.as_mut().filter(|traced| traced.agent == listener) {
            for (fact, Knowledge { value, .. }) in news.rev() {
                omissions.note(Omission::Untold { fact, value, teller, told: MOST_NEWS }, now);
            }
        }
        Some(told)
    }

    fn tell(
        &mut self,
        teller: Option<EntityId>,
        listener: EntityId,
        fact: Fact,
        known: Knowledge,
        cause: Option<u64>,
        is_narrated: bool,
    ) {
        let known = self.record_telling(teller, listener, &fact, known, cause, is_narrated);
        self.hear(teller, listener, fact, known);
    }

    /// Gives the knowledge as the listener would have it.
    pub(super) fn record_telling(
        &mut self,
        teller: Option<EntityId>,
        listener: EntityId,
        fact: &Fact,
        known: Knowledge,
        cause: Option<u64>,
        is_narrated: bool,
    ) -> Knowledge {
        let causes = cause.into_iter().chain(known.cause.filter(|&source| Some(source) != cause));
        let kind = RecordKind::Told(fact.clone(), known.value, is_narrated);
        let told = self.recorder.record(teller, Some(listener), kind, &fact.things(), causes);
        let origin = teller.map_or(known.origin, Origin::Told);
        Knowledge { origin, cause: Some(told), ..known }
    }

    pub(super) fn hear(
        &mut self,
        teller: Option<EntityId>,
        listener: EntityId,
        fact: Fact,
        known: Knowledge,
    ) {
        let present @ Present { scenario, model, now, .. } = self.present;
        if let Some(mind) = self.minds.get(listener).filter(|_| teller != Some(listener))
            && is_unheard_talk(present, mind, &fact, known.value)
        {
            // It changes no belief, but the agent now knows what is said of it.
            let heard = Belief {
                standing: Standing::Confirmation,
                ..present.beliefs(mind).belief(fact.clone(), known)
            };
            self.remember(listener, vec![heard]);
            if self.policy.notices_news() {
                self.perceive(listener, Percept::News(fact, known), REACTION_TIME);
            }
            return;
        }
        if teller.is_some_and(|teller| teller != listener && !self.takes_word_of(listener, teller))
        {
            return;
        }
        let reception = self.come_to_believe(listener, fact.clone(), known);
        if reception == Reception::Rejected {
            return;
        }
        if let (Fact::Attribute(thing, attribute), Some(teller)) = (&fact, teller)
            && (*attribute, known.value) == (model.core.holder, scenario.outdoors.into())
        {
            let Some(mind) = self.minds.get(teller) else { return };
            let value = present.beliefs(mind).position(*thing, now).into();
            self.come_to_believe(listener, Fact::Position(*thing), Knowledge { value, ..known });
        }
        if reception == Reception::MindChanged
            && self.policy.notices_news()
            && teller != Some(listener)
        {
            self.perceive(listener, Percept::News(fact, known), REACTION_TIME);
        }
    }

    fn come_to_believe(&mut self, listener: EntityId, fact: Fact, known: Knowledge) -> Reception {
        let Some(mind) = self.minds.get(listener) else { return Reception::Rejected };
        let beliefs = self.present.beliefs(mind);
        let old = beliefs.knowledge(&fact);
        let is_no_older = old.observed > known.observed
            || (old.observed == known.observed && old.value == known.value);
        if beliefs.perceives_fact(&fact) || (old.origin != Origin::Expected && is_no_older) {
            return Reception::Rejected;
        }
        let mut belief = beliefs.belief(fact, known);
        // To make up one's mind is a deed too.
        if known.origin == Origin::Told(listener) {
            belief.standing = Standing::OwnWork;
        }
        drop(beliefs);
        if belief.expires <= self.present.now {
            return Reception::Rejected;
        }
        self.remember(listener, vec![belief]);
        self.alert(listener);
        if old.value == known.value { Reception::Confirmed } else { Reception::MindChanged }
    }

    /// Whoever is asked to come to the asker learns where that is.
    pub fn pass_on_whereabouts(
        &mut self,
        asker: EntityId,
        party: EntityId,
        action: ActionId,
        args: &[Value],
        cause: u64,
    ) {
        let Present { scenario, model, world, now, .. } = self.present;
        let role = model[action].role_of(asker, args);
        let is_asker = |side: &Expr| side.slot().is_some_and(|slot| args[slot] == asker.into());
        let is_by_asker =
            |need: &Need| need.condition.op == Op::At && need.condition.args.iter().any(is_asker);
        if !role.is_some_and(|role| role.stays || !role.stays_by.is_empty())
            && !model[action].needs.iter().any(is_by_asker)
        {
            return;
        }
        self.note_whereabouts(party, asker);
        let told = |value| Knowledge {
            value,
            observed: now,
            origin: Origin::Told(asker),
            cause: Some(cause),
        };
        let (place, holder) = (Fact::Attribute(asker, model.core.holder), world.holder(asker));
        if self.come_to_believe(party, place, told(holder.into())) != Reception::Rejected
            && holder == Some(scenario.outdoors)
            && let Some(point) = world.position(asker, now)
        {
            self.come_to_believe(party, Fact::Position(asker), told(point.into()));
        }
    }
}
