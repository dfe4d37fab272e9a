//! What one agent can tell of other minds: what has been disclosed to whom, what an action would
//! tell, and whether that would be a lie or be believed.

use smallvec::SmallVec;

use super::{Bindings, Evaluator, Fact, Recollection, Update};
use crate::base::{Number, Time};
use crate::model::*;

/// From 0 to 99: how far an agent takes another's word, if its kind does not say.
const USUAL_CREDENCE: u8 = 70;

pub type Party = SmallVec<[EntityId; 4]>;

/// A fact came out in front of some agents, each of whom knows that the others have it too. So one
/// disclosure gives "Bo believes it", "Bo believes that Cy believes it", and so on to any depth.
#[derive(Clone, Debug, PartialEq)]
pub struct Disclosure {
    pub fact: Fact,
    pub value: Value,
    pub time: Time,
    /// Sorted. One who looked on unseen keeps the disclosure, and is not in it.
    pub among: Party,
    /// With none, they saw it.
    pub teller: Option<EntityId>,
    /// Whoever keeps it believed otherwise at the time.
    pub is_false: bool,
}

/// A fact that an action tells.
#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    pub teller: EntityId,
    /// `None` is everyone there.
    pub listener: Option<EntityId>,
    pub fact: Fact,
    pub value: Value,
    pub is_lie: bool,
}

/// What a lie says.
#[derive(Clone, Debug, PartialEq)]
pub enum Lie {
    Fact(Fact, Value),
    Deed(DeedName, Values),
}

impl Disclosure {
    pub fn seen(fact: Fact, value: Value, time: Time, mut among: Party) -> Self {
        among.sort_unstable();
        among.dedup();
        Self { fact, value, time, among, teller: None, is_false: false }
    }

    pub fn includes(&self, agent: EntityId) -> bool {
        self.among.binary_search(&agent).is_ok()
    }

    /// Whether it says of everyone in another all that the other did.
    pub fn covers(&self, other: &Disclosure) -> bool {
        self.fact == other.fact && other.among.iter().all(|&agent| self.includes(agent))
    }
}

impl Lie {
    pub fn things(&self) -> Values {
        match self {
            Lie::Fact(fact, _) => Values::from_slice(&fact.things()),
            Lie::Deed(_, things) => things.clone(),
        }
    }
}

/// Whether those who see a fact come about can be seen to learn it. An amount that a person has,
/// such as hunger, changes too often to follow unless some action tells it.
pub fn is_on_show(model: &Model, fact: &Fact) -> bool {
    match *fact {
        Fact::Attribute(_, id) if id == model.core.holder => true,
        Fact::Attribute(thing, id) => {
            !model[thing.kind()].secrets.contains(&id)
                && (model[id].is_told || !(model.is_agent(thing) && model[id].ty.is_quantity()))
        }
        Fact::Related(id, _) => model[id].tie.is_none() && !model[id].is_public,
        Fact::Offers(..) | Fact::Exists(_) | Fact::Position(_) => false,
    }
}

impl Update {
    /// The attribute or the relation that it changes.
    pub fn fact(&self) -> Option<Fact> {
        match *self {
            Update::Set { entity, attribute, .. } | Update::Add { entity, attribute, .. } => {
                Some(Fact::Attribute(entity, attribute))
            }
            Update::Relate { relation, ref args, .. } => {
                Some(Fact::Related(relation, args.clone()))
            }
            Update::Tie { .. }
            | Update::Afford { .. }
            | Update::Create { .. }
            | Update::Remove(_) => None,
        }
    }
}

impl Evaluator<'_> {
    /// Runs `read` over what the believer of these facts takes another to believe.
    pub fn in_mind_of<T>(&self, other: EntityId, read: impl FnOnce(Evaluator) -> T) -> T {
        self.in_mind_after(&[], other, read)
    }

    /// A fact as the last of some minds has it, where each is in the mind of the one before.
    pub fn fact_in_minds(&self, minds: &[EntityId], fact: &Fact) -> Value {
        match minds.split_first() {
            Some((&next, rest)) => self.in_mind_of(next, |mind| mind.fact_in_minds(rest, fact)),
            None => self.fact(fact),
        }
    }

    /// Like `in_mind_of`, if some more had been disclosed.
    pub fn in_mind_after<T>(
        &self,
        later: &[Disclosure],
        other: EntityId,
        read: impl FnOnce(Evaluator) -> T,
    ) -> T {
        let (mut read, mut result) = (Some(read), None);
        self.facts.imagine(other, (self.facts, later), &mut |facts| {
            let is_same_mind = std::ptr::addr_eq(facts, self.facts);
            // A search keeps the answers of its quantifiers, which hold for one mind only.
            let (viewer, search) =
                if is_same_mind { (self.viewer, self.search) } else { (Some(other), None) };
            let mind = Evaluator { facts, viewer, search, minds: None, ..*self };
            result = read.take().map(|read| read(mind));
        });
        result.expect("`imagine` runs what it is given")
    }

    /// From 0 to 99: how far one agent takes another's word.
    pub fn credence(&self, listener: EntityId, teller: EntityId) -> u8 {
        let Some(credence) = &self.model[listener.kind()].credence else { return USUAL_CREDENCE };
        let level =
            self.number(credence, &mut Bindings::from_slice(&[listener.into(), teller.into()]));
        level.map_or(USUAL_CREDENCE, |level| (level.0 / Number::SCALE).clamp(0, 99) as u8)
    }

    pub fn told_fact(&self, subject: &Subject, bindings: &mut Bindings) -> Option<Fact> {
        Some(match subject {
            Subject::Attribute(thing, attribute) => {
                Fact::Attribute(self.entity(thing, bindings)?, *attribute)
            }
            Subject::Related(relation, args) => {
                let args = args.iter().map(|arg| self.entity(arg, bindings).map(Value::from));
                Fact::Related(*relation, args.collect::<Option<_>>()?)
            }
        })
    }

    /// Each telling that an action is sure of, with its teller, its listener and its arguments.
    fn each_telling(
        &self,
        (action, args): (ActionId, &[Value]),
        mut visit: impl FnMut(&Telling, EntityId, Option<EntityId>, &mut Bindings),
    ) {
        for (turn, telling) in self.model.sure_tellings(action) {
            let bindings = &mut turn
                .map_or_else(|| args.into(), |turn| Bindings::from_slice(&turn.args(args)));
            let teller = match &telling.teller {
                Some(teller) => self.entity(teller, bindings),
                None => bindings[0].entity(),
            };
            let listener = telling.listener.as_ref().map(|named| self.entity(named, bindings));
            if let Some(teller) =
                teller.filter(|_| listener != Some(None) && listener != Some(teller))
            {
                visit(telling, teller, listener.flatten(), bindings);
            }
        }
    }

    /// The facts that an action would tell others, by what each teller is thought to believe.
    pub fn claims(&self, action: ActionId, args: &[Value]) -> Vec<Claim> {
        let mut claims = Vec::new();
        self.each_telling((action, args), |telling, teller, listener, bindings| {
            let (Message::That(subject, _) | Message::About(subject)) = &telling.message else {
                return;
            };
            claims.extend(self.in_mind_of(teller, |mind| {
                let fact = mind.told_fact(subject, bindings)?;
                let believed = fact.read(mind.facts, mind.now);
                let value = match (&telling.message, &fact) {
                    (Message::That(_, value), &Fact::Attribute(_, id)) => {
                        mind.model[id].clamp(mind.value(value, bindings))
                    }
                    (Message::That(_, value), _) => mind.value(value, bindings),
                    _ => Some(believed).filter(|&believed| believed != Value::NOTHING)?,
                };
                let is_lie = telling.may_be_a_lie && value != believed;
                Some(Claim { teller, listener, fact, value, is_lie })
            }));
        });
        claims
    }

    /// What comes of a claim that is made to some listeners. It leaves out those who would not
    /// take the teller's word, or would know better.
    pub fn disclosure_of(&self, claim: &Claim, listeners: &[EntityId]) -> Option<Disclosure> {
        let Claim { teller, ref fact, value, .. } = *claim;
        let everyone = listeners.iter().copied().chain([teller]).collect();
        let told = Disclosure {
            teller: Some(teller),
            is_false: fact.read(self.facts, self.now) != value,
            ..Disclosure::seen(fact.clone(), value, self.now, everyone)
        };
        let is_convinced = |&listener: &EntityId| {
            self.in_mind_after(std::slice::from_ref(&told), listener, |mind| {
                mind.credence(listener, teller) >= Recollection::CREDIBLE
                    && fact.read(mind.facts, mind.now) == value
            })
        };
        let among = told.among.iter().copied();
        let among: Party = among.filter(|agent| *agent == teller || is_convinced(agent)).collect();
        (among.len() > 1).then_some(Disclosure { among, ..told })
    }

    /// The norms that forbid one agent to lie to another, whoever keeps them, with their arguments.
    pub fn norms_against_lying(
        &self,
        liar: EntityId,
        listener: Option<EntityId>,
    ) -> impl Iterator<Item = (NormId, Values)> {
        self.model.lookup.lying_norms.iter().filter_map(move |&id| {
            let (norm, mut bound) = (&self.model[id], Values::from_slice(&[liar.into()]));
            if norm.lying == Some(Lying::ToSecond) {
                bound.push(listener?.into());
            }
            (self.fits(&norm.signature, &bound) && self.holds(&norm.when, &mut bound[..].into()))
                .then_some((id, bound))
        })
    }

    /// The same for the lies that an agent, whose beliefs these are, would tell in an action.
    pub fn norms_against_lies_in(
        &self,
        agent: EntityId,
        action: ActionId,
        args: &[Value],
    ) -> Vec<(NormId, Values)> {
        let lies = self.claims(action, args).into_iter().filter(|claim| claim.is_lie);
        let mut deceived: Vec<Option<EntityId>> =
            lies.filter(|lie| lie.teller == agent).map(|lie| lie.listener).collect();
        self.each_telling((action, args), |telling, teller, listener, bindings| {
            if let Message::Deed(name, things, _) = &telling.message
                && telling.may_be_a_lie
                && teller == agent
                && !self.recalls(agent, *name, &self.deed_pattern(things, bindings))
            {
                deceived.push(listener);
            }
        });
        let mut norms = Vec::new();
        for broken in deceived.into_iter().flat_map(|other| self.norms_against_lying(agent, other))
        {
            norms.extend((!norms.contains(&broken)).then_some(broken));
        }
        norms
    }

    /// Whether an agent believes that some such deed was done.
    pub fn recalls(&self, agent: EntityId, name: DeedName, pattern: &[Option<Value>]) -> bool {
        self.facts.recollections(agent).iter().any(|memory| {
            self.now < memory.expires && memory.is_believed() && memory.deed.fits(name, pattern)
        })
    }
}
