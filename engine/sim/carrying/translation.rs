//! Turns each number of a snapshot into the one that means the same now, or into `None`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Snapshot;
use super::glossary::{Glossary, Sort, Term};
use super::matching::Matching;
use super::snapshot::Fingerprints;
use crate::base::{Span, Time};
use crate::logic::Fact;
use crate::model::*;
use crate::planner::Work;
use crate::sim::mind::{EntryId, Glimpse};
use crate::sim::schedule::Topic;
use crate::sim::space::{NodeId, Spot, Underway};
use crate::sim::{Label, Scenario};

pub struct Translation<'a> {
    pub snapshot: &'a Snapshot,
    pub fresh: &'a Scenario,
    pub model: &'a Model,
    pub old: &'a Glossary,
    pub new: Glossary,
    pub fingerprints: Fingerprints,
    pub things: Matching<'a>,
    pub labels: FxHashMap<EntityId, Label>,
    /// The names of the declarations that are new or mean something else.
    pub edited: FxHashSet<String>,
    /// By old position: the new one, and whether the shape is the same.
    relations: Vec<Option<(usize, bool)>>,
    actions: Vec<Option<(usize, bool)>>,
    events: Vec<Option<(usize, bool)>>,
    goals: Vec<Option<(usize, bool)>>,
    norms: Vec<Option<(usize, bool)>>,
    nodes: Vec<Option<NodeId>>,
    spans: FxHashMap<Span, Span>,
}

fn by_name(old: &[Term], new: &[Term]) -> Vec<Option<(usize, bool)>> {
    let new: FxHashMap<&str, _> =
        new.iter().enumerate().map(|(index, own)| (&*own.name, (index, own.shape))).collect();
    old.iter().map(|own| new.get(&*own.name).map(|found| (found.0, found.1 == own.shape))).collect()
}

fn same_shape(table: &[Option<(usize, bool)>], index: usize) -> Option<usize> {
    (*table.get(index)?).filter(|own| own.1).map(|own| own.0)
}

impl<'a> Translation<'a> {
    pub fn new(snapshot: &'a Snapshot, fresh: &'a Scenario) -> Self {
        let (baseline, model) = (&*snapshot.baseline, &*fresh.world.model);
        let (old, new, things) =
            (&baseline.glossary, Glossary::new(model), Matching::new(snapshot, fresh));
        let nodes = fresh.world.ground.nodes();
        let by_point: FxHashMap<_, _> =
            nodes.iter().enumerate().map(|(index, own)| ((own.point, own.place), index)).collect();
        let node = |(index, &(point, place)): (usize, &(_, EntityId))| {
            let key = (point, things.thing(place)?);
            // Two nodes can lie on one point.
            let unmoved =
                nodes.get(index).filter(|own| (own.point, own.place) == key).map(|_| index);
            unmoved.or_else(|| by_point.get(&key).copied()).map(NodeId::new)
        };
        let places: FxHashMap<&str, Span> =
            new.complaints.iter().map(|own| (&*own.0, own.1)).collect();
        let edited = new.gists.iter().filter(|&(title, gist)| old.gists.get(title) != Some(gist));
        Self {
            relations: by_name(&old.relations, &new.relations),
            actions: by_name(&old.actions, &new.actions),
            events: by_name(&old.events, &new.events),
            goals: by_name(&old.goals, &new.goals),
            norms: by_name(&old.norms, &new.norms),
            nodes: baseline.nodes.iter().enumerate().map(node).collect(),
            spans: old
                .complaints
                .iter()
                .filter_map(|own| Some((own.1, *places.get(&*own.0)?)))
                .collect(),
            edited: edited.filter_map(|own| Some(own.0.split_once(' ')?.1.to_owned())).collect(),
            labels: baseline.labels.iter().copied().collect(),
            fingerprints: Fingerprints::new(fresh),
            snapshot,
            fresh,
            model,
            old,
            new,
            things,
        }
    }

    pub fn now(&self) -> Time {
        self.snapshot.now
    }

    pub fn is_new_map(&self) -> bool {
        self.snapshot.baseline.fingerprints.map != self.fingerprints.map
    }

    /// What the old scene called a thing's entry, or else its kind.
    pub fn old_name(&self, thing: EntityId) -> &str {
        let entry = self
            .labels
            .get(&thing)
            .and_then(|own| self.snapshot.baseline.entries.get(own.entry as usize));
        entry
            .map(|own| &own.id)
            .or(self.old.kinds.get(thing.kind().index()).map(|own| &own.name))
            .map_or("", |own| own)
    }

    pub fn is_edited(&self, rule: &Signature) -> bool {
        self.edited.contains(&rule.name)
    }

    pub fn thing(&self, thing: EntityId) -> Option<EntityId> {
        self.things.thing(thing)
    }

    pub fn job(&self, job: EntryId) -> Option<EntryId> {
        Some(EntryId { agent: self.thing(job.agent)?, ..job })
    }

    /// A thing, or nothing.
    pub fn reference(&self, value: Value) -> Option<Value> {
        value.entity().map_or(Some(Value::NOTHING), |own| self.thing(own).map(Value::from))
    }

    /// The values of a rule's variables, if each is still there and of a kind that fits.
    pub fn args(&self, args: &[Value], variables: &[Parameter]) -> Option<Values> {
        let args: Values = args.iter().map(|&own| self.reference(own)).collect::<Option<_>>()?;
        let fits = |(arg, own): (&Value, &Parameter)| {
            arg.entity().is_none_or(|arg| self.model.is_a(arg.kind(), own.kind))
        };
        (args.len() >= variables.len() && args.iter().zip(variables).all(fits)).then_some(args)
    }

    pub fn call(&self, action: ActionId, args: &[Value]) -> Option<(ActionId, Values)> {
        let action = self.action(action)?;
        Some((action, self.args(args, &self.model[action].signature.parameters)?))
    }

    pub fn duty(&self, norm: NormId, args: &[Value]) -> Option<(NormId, Values)> {
        let norm = self.norm(norm)?;
        Some((norm, self.args(args, &self.model[norm].signature.parameters)?))
    }

    pub fn action(&self, action: ActionId) -> Option<ActionId> {
        same_shape(&self.actions, action.index()).map(ActionId::new)
    }

    pub fn norm(&self, norm: NormId) -> Option<NormId> {
        same_shape(&self.norms, norm.index()).map(NormId::new)
    }

    pub fn relation(&self, relation: RelationId) -> Option<RelationId> {
        same_shape(&self.relations, relation.index()).map(RelationId::new)
    }

    /// Also whether a plan for it is still one.
    pub fn goal(&self, goal: GoalId) -> Option<(GoalId, bool)> {
        (*self.goals.get(goal.index())?).map(|own| (GoalId::new(own.0), own.1))
    }

    pub fn work(&self, work: Work) -> Option<Work> {
        match work {
            Work::Action(action) => self.action(action).map(Work::Action),
            Work::Method(event, method) => {
                let event = EventId::new(same_shape(&self.events, event.index())?);
                self.model[event].methods.get(method as usize).map(|_| Work::Method(event, method))
            }
        }
    }

    pub fn affordance(&self, affordance: AffordanceId) -> Option<AffordanceId> {
        self.model.names.affordances.get(self.old.affordances.get(affordance.index())?)
    }

    /// The attribute of that name and sort that some new kind has.
    pub fn attribute(&self, kind: KindId, attribute: AttributeId) -> Option<AttributeId> {
        let (name, sort) = self.old.attributes.get(attribute.index())?;
        self.model.attribute(kind, name).filter(|&own| Sort::of(self.model[own].ty) == *sort)
    }

    /// A value for a new attribute.
    pub fn value(&self, attribute: AttributeId, value: Value) -> Option<Value> {
        match self.model[attribute].ty {
            _ if value == Value::NOTHING => Some(value),
            Type::Thing(kind) => self
                .thing(value.entity()?)
                .filter(|own| self.model.is_a(own.kind(), kind))
                .map(Value::from),
            Type::Choice(choice) => {
                let word =
                    self.model.names.words.get(self.old.words.get(value.word()?.index())?)?;
                self.model[choice].contains(word).then_some((*word).into())
            }
            _ => Some(value),
        }
    }

    pub fn kinds(&self, kinds: KindRange) -> Option<KindRange> {
        let first = self.things.kind(kinds.first)?;
        let is_family = self.old.kinds[kinds.first.index()].end == kinds.end;
        Some(if is_family { self.model.family(first) } else { KindRange::exactly(first) })
    }

    pub fn parts(&self, parts: Parts) -> Option<Parts> {
        let position = |bit: usize| {
            self.model.parts.iter().position(|own| Some(own) == self.old.parts.get(bit))
        };
        parts.bits().try_fold(Parts::NONE, |all, bit| Some(all | Parts::single(position(bit)?)))
    }

    pub fn span(&self, span: Span) -> Span {
        self.spans.get(&span).copied().unwrap_or(span)
    }

    pub fn fact(&self, fact: &Fact) -> Option<Fact> {
        Some(match *fact {
            Fact::Attribute(thing, attribute) => {
                let thing = self.thing(thing)?;
                Fact::Attribute(thing, self.attribute(thing.kind(), attribute)?)
            }
            Fact::Related(relation, ref args) => {
                let relation = self.relation(relation)?;
                let wanted = &self.model[relation].signature.parameters;
                Fact::Related(
                    relation,
                    self.args(args, wanted).filter(|own| own.len() == wanted.len())?[..].into(),
                )
            }
            Fact::Offers(thing, affordance) => {
                Fact::Offers(self.thing(thing)?, self.affordance(affordance)?)
            }
            Fact::Exists(thing) => Fact::Exists(self.thing(thing)?),
            Fact::Position(thing) => Fact::Position(self.thing(thing)?),
        })
    }

    pub fn fact_and_value(&self, fact: &Fact, value: Value) -> Option<(Fact, Value)> {
        match self.fact(fact)? {
            fact @ Fact::Attribute(_, attribute) => Some((fact, self.value(attribute, value)?)),
            fact => Some((fact, value)),
        }
    }

    fn about(&self, thing: Option<EntityId>) -> Option<Option<EntityId>> {
        self.reference(thing.into()).map(Value::entity)
    }

    /// The attribute by which things of some old kinds, or of one among them, refer to others.
    fn referring(&self, kinds: KindRange, attribute: AttributeId) -> Option<AttributeId> {
        kinds.iter().find_map(|own| self.attribute(self.things.kind(own)?, attribute))
    }

    pub fn glimpse(&self, glimpse: &Glimpse) -> Option<Glimpse> {
        Some(match *glimpse {
            Glimpse::Fact(ref fact) => Glimpse::Fact(self.fact(fact)?),
            Glimpse::Referrers(attribute, target, kinds) => Glimpse::Referrers(
                self.referring(kinds, attribute)?,
                self.thing(target)?,
                self.kinds(kinds)?,
            ),
            Glimpse::Tuples(relation, about) => {
                Glimpse::Tuples(self.relation(relation)?, self.about(about)?)
            }
            Glimpse::Venues(affordance) => Glimpse::Venues(self.affordance(affordance)?),
            Glimpse::Kinds(kinds) => Glimpse::Kinds(self.kinds(kinds)?),
            Glimpse::Sight(thing) => Glimpse::Sight(self.thing(thing)?),
            Glimpse::Looking(kinds) => Glimpse::Looking(self.kinds(kinds)?),
        })
    }

    pub fn topic(&self, topic: Topic) -> Option<Topic> {
        Some(match topic {
            Topic::Attribute(thing, attribute) => {
                let thing = self.thing(thing)?;
                Topic::Attribute(thing, self.attribute(thing.kind(), attribute)?)
            }
            Topic::Referrers(attribute, target, kind) => {
                let kind = self.things.kind(kind)?;
                Topic::Referrers(self.attribute(kind, attribute)?, self.thing(target)?, kind)
            }
            Topic::Relation(relation, about) => {
                Topic::Relation(self.relation(relation)?, self.about(about)?)
            }
            Topic::Affordance(affordance) => Topic::Affordance(self.affordance(affordance)?),
            Topic::Kind(kind) => Topic::Kind(self.things.kind(kind)?),
            Topic::Claim(thing) => Topic::Claim(self.thing(thing)?),
            Topic::Moves(thing) => Topic::Moves(self.thing(thing)?),
            Topic::Passes(kind, cell) => Topic::Passes(self.things.kind(kind)?, cell),
        })
    }

    fn node(&self, node: NodeId) -> Option<NodeId> {
        *self.nodes.get(node.index())?
    }

    pub fn spot(&self, spot: Spot) -> Option<Spot> {
        let (from, to) = (self.node(spot.from)?, self.node(spot.to)?);
        (0..=self.fresh.world.ground.length(from, to)).contains(&spot.along).then_some(Spot {
            from,
            to,
            ..spot
        })
    }

    /// `None` if its road is no longer the same.
    pub fn underway(&self, underway: &Underway) -> Option<Underway> {
        let mut underway = underway.clone();
        match &mut underway {
            Underway::Walking(trip) => {
                trip.stops
                    .iter_mut()
                    .try_for_each(|stop| self.node(stop.0).map(|own| stop.0 = own))?;
                let is_same = |pair: &[(NodeId, i64)]| {
                    Some(self.fresh.world.ground.length(pair[0].0, pair[1].0))
                        == pair[1].1.checked_sub(pair[0].1)
                };
                (!trip.stops.is_empty() && trip.speed.0 > 0 && trip.stops.windows(2).all(is_same))
                    .then_some(())?;
            }
            Underway::Halted(spot) => *spot = self.spot(*spot)?,
            Underway::Flying(_) => {}
        }
        Some(underway)
    }
}
