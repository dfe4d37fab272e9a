//! Turns each saved id into the one that means the same under today's files, or into `None`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::glossary::{glossary, value_type};
use super::things::ThingMap;
use crate::base::{FileId, Point, Span, Time};
use crate::logic::Fact;
use crate::model::*;
use crate::save::{self, Snapshot, ThingId};
use crate::sim::space::{Ground, NodeId};

pub struct Translation<'a> {
    pub snapshot: &'a Snapshot,
    pub ground: &'a Ground,
    pub model: &'a Model,
    pub old: &'a save::Glossary,
    pub new: save::Glossary,
    pub fingerprints: save::Fingerprints,
    pub things: ThingMap<'a>,
    pub labels: FxHashMap<ThingId, save::Label>,
    /// The names of the declarations that are new or mean something else.
    pub edited: FxHashSet<String>,
    relations: Successors,
    actions: Successors,
    events: Successors,
    /// By old event and old position.
    methods: Vec<Vec<Option<u32>>>,
    goals: Successors,
    norms: Successors,
    nodes: Vec<Option<NodeId>>,
    spans: FxHashMap<save::Span, save::Span>,
}

/// By old position: the rule that has the same name now.
struct Successors(Vec<Option<Successor>>);

#[derive(Clone, Copy)]
struct Successor {
    position: usize,
    has_same_shape: bool,
}

impl Successors {
    fn new(old: &[save::Rule], new: &[save::Rule]) -> Self {
        let positions: FxHashMap<&str, usize> =
            new.iter().enumerate().map(|(position, rule)| (&*rule.name, position)).collect();
        let successor = |rule: &save::Rule| {
            let position = *positions.get(&*rule.name)?;
            Some(Successor { position, has_same_shape: new[position].shape == rule.shape })
        };
        Self(old.iter().map(successor).collect())
    }

    fn of(&self, old: u32) -> Option<Successor> {
        *self.0.get(old as usize)?
    }

    fn with_same_shape(&self, old: u32) -> Option<usize> {
        self.of(old).filter(|rule| rule.has_same_shape).map(|rule| rule.position)
    }
}

impl<'a> Translation<'a> {
    pub fn new(
        things: ThingMap<'a>,
        model: &'a Model,
        ground: &'a Ground,
        fingerprints: save::Fingerprints,
    ) -> Self {
        let (snapshot, baseline) = (things.snapshot, &*things.snapshot.baseline);
        let (old, new, nodes) = (&baseline.glossary, glossary(model), ground.nodes());
        let by_point: FxHashMap<_, _> = nodes
            .iter()
            .enumerate()
            .map(|(index, node)| ((node.point, node.place), index))
            .collect();
        let new_node = |(index, &(point, place)): (usize, &(save::Point, ThingId))| {
            let key = (Point::new(point.x, point.y), things.thing(place)?);
            // Two nodes can lie on one point.
            let unmoved =
                nodes.get(index).filter(|node| (node.point, node.place) == key).map(|_| index);
            unmoved.or_else(|| by_point.get(&key).copied()).map(NodeId::new)
        };
        let spans: FxHashMap<&str, save::Span> =
            new.complaints.iter().map(|(name, span)| (&**name, *span)).collect();
        let edited = new
            .declarations
            .iter()
            .filter(|&(title, hash)| old.declarations.get(title) != Some(hash))
            .filter_map(|(title, _)| title.split_once(' '))
            .map(|(_keyword, name)| name.to_owned());
        let events = Successors::new(&old.events, &new.events);
        let methods = old.events.iter().zip(0..).map(|(old_event, index)| {
            let Some(Successor { position, .. }) = events.of(index) else { return Vec::new() };
            let saved = baseline.methods.get(index as usize);
            super::methods::successors(model, &model.events[position], old_event, saved)
        });
        Self {
            methods: methods.collect(),
            relations: Successors::new(&old.relations, &new.relations),
            actions: Successors::new(&old.actions, &new.actions),
            events,
            goals: Successors::new(&old.goals, &new.goals),
            norms: Successors::new(&old.norms, &new.norms),
            nodes: baseline.nodes.iter().enumerate().map(new_node).collect(),
            spans: old
                .complaints
                .iter()
                .filter_map(|(name, span)| Some((*span, *spans.get(&**name)?)))
                .collect(),
            edited: edited.collect(),
            labels: baseline.labels.iter().copied().collect(),
            fingerprints,
            snapshot,
            ground,
            model,
            old,
            new,
            things,
        }
    }

    pub fn now(&self) -> Time {
        Time(self.snapshot.now)
    }

    pub fn is_new_map(&self) -> bool {
        self.snapshot.baseline.fingerprints.map != self.fingerprints.map
    }

    pub fn old_entry(&self, thing: ThingId) -> Option<&'a save::SceneEntry> {
        self.snapshot.baseline.entries.get(self.labels.get(&thing)?.entry as usize)
    }

    /// What the old scene called a thing's entry, or else its kind.
    pub fn old_name(&self, thing: ThingId) -> &str {
        let kind = self.old.kinds.get(usize::from(thing.kind())).map_or("", |kind| &kind.name);
        self.old_entry(thing).map_or(kind, |entry| &entry.id)
    }

    pub fn is_edited(&self, rule: &Signature) -> bool {
        self.edited.contains(&rule.name)
    }

    pub fn kind(&self, kind: save::KindId) -> Option<KindId> {
        self.things.kind(kind)
    }

    pub fn thing(&self, thing: ThingId) -> Option<EntityId> {
        self.things.thing(thing)
    }

    /// Those that are left.
    pub fn things<C: FromIterator<EntityId>>(&self, things: &[ThingId]) -> C {
        things.iter().filter_map(|&thing| self.thing(thing)).collect()
    }

    /// The outer `None` says that there was a thing, and it is gone.
    pub fn optional_thing(&self, thing: Option<ThingId>) -> Option<Option<EntityId>> {
        thing.map_or(Some(None), |thing| self.thing(thing).map(Some))
    }

    /// For a value that is a thing or nothing.
    pub fn reference(&self, value: save::Value) -> Option<Value> {
        self.optional_thing(value.thing()).map(Value::from)
    }

    /// The values of a rule's variables, if each is still there and of a kind that fits.
    pub fn args(&self, args: &[save::Value], variables: &[Parameter]) -> Option<Values> {
        let args: Values = args.iter().map(|&arg| self.reference(arg)).collect::<Option<_>>()?;
        let fits = |(arg, variable): (&Value, &Parameter)| {
            arg.entity().is_none_or(|arg| self.model.is_a(arg.kind(), variable.kind))
        };
        (args.len() >= variables.len() && args.iter().zip(variables).all(fits)).then_some(args)
    }

    pub fn action(&self, action: save::ActionId) -> Option<ActionId> {
        self.actions.with_same_shape(action).map(ActionId::new)
    }

    pub fn action_with_args(
        &self,
        action: save::ActionId,
        args: &[save::Value],
    ) -> Option<(ActionId, Values)> {
        let action = self.action(action)?;
        Some((action, self.args(args, &self.model[action].signature.parameters)?))
    }

    pub fn method(&self, event: save::EventId, method: u32) -> Option<(EventId, u32)> {
        let method = (*self.methods.get(event as usize)?.get(method as usize)?)?;
        Some((EventId::new(self.events.of(event)?.position), method))
    }

    pub fn norm(&self, norm: save::NormId) -> Option<NormId> {
        self.norms.with_same_shape(norm).map(NormId::new)
    }

    pub fn norm_with_args(
        &self,
        norm: save::NormId,
        args: &[save::Value],
    ) -> Option<(NormId, Values)> {
        let norm = self.norm(norm)?;
        Some((norm, self.args(args, &self.model[norm].signature.parameters)?))
    }

    pub fn relation(&self, relation: save::RelationId) -> Option<RelationId> {
        self.relations.with_same_shape(relation).map(RelationId::new)
    }

    /// A goal outlasts a change of its steps, though its plans do not.
    pub fn goal(&self, goal: save::GoalId) -> Option<GoalId> {
        self.goals.of(goal).map(|goal| GoalId::new(goal.position))
    }

    pub fn has_same_steps(&self, goal: save::GoalId) -> bool {
        self.goals.with_same_shape(goal).is_some()
    }

    pub fn affordance(&self, affordance: save::AffordanceId) -> Option<AffordanceId> {
        self.model.names.affordances.get(self.old.affordances.get(affordance as usize)?)
    }

    /// The attribute of that name and type that some new kind has.
    pub fn attribute(&self, kind: KindId, attribute: save::AttributeId) -> Option<AttributeId> {
        let (name, ty) = self.old.attributes.get(attribute as usize)?;
        self.model.attribute(kind, name).filter(|&found| value_type(self.model[found].ty) == *ty)
    }

    /// A value for a new attribute.
    pub fn value(&self, attribute: AttributeId, value: save::Value) -> Option<Value> {
        if value == save::Value::NOTHING {
            return Some(Value::NOTHING);
        }
        match self.model[attribute].ty {
            Type::Thing(kind) => self
                .thing(value.thing()?)
                .filter(|thing| self.model.is_a(thing.kind(), kind))
                .map(Value::from),
            Type::Choice(choice) => {
                let spelling = self.old.words.get(usize::try_from(value.0).ok()?)?;
                let word = self.model.names.words.get(spelling)?;
                self.model[choice].contains(word).then_some((*word).into())
            }
            Type::Number
            | Type::Duration
            | Type::Distance
            | Type::Clock
            | Type::Truth
            | Type::Word(_)
            | Type::Nothing => Some(Value(value.0)),
        }
    }

    pub fn kinds(&self, kinds: save::KindRange) -> Option<KindRange> {
        let first = self.kind(kinds.first)?;
        let is_family = self.old.kinds[usize::from(kinds.first)].end == kinds.end;
        Some(if is_family { self.model.family(first) } else { KindRange::exactly(first) })
    }

    pub fn parts(&self, parts: save::Parts) -> Option<Parts> {
        let position = |bit: usize| {
            self.model.parts.iter().position(|part| Some(part) == self.old.parts.get(bit))
        };
        let mut bits = (0..save::Parts::BITS as usize).filter(|bit| parts >> bit & 1 == 1);
        bits.try_fold(Parts::NONE, |all, bit| Some(all | Parts::single(position(bit)?)))
    }

    pub fn span(&self, span: save::Span) -> Span {
        let save::Span { file, start, end } = self.spans.get(&span).copied().unwrap_or(span);
        Span { file: FileId(file), start, end }
    }

    pub fn node(&self, node: save::NodeId) -> Option<NodeId> {
        *self.nodes.get(node as usize)?
    }

    pub fn related(&self, relation: save::RelationId, args: &[save::Value]) -> Option<Fact> {
        let relation = self.relation(relation)?;
        let wanted = &self.model[relation].signature.parameters;
        let args = self.args(args, wanted).filter(|args| args.len() == wanted.len())?;
        Some(Fact::Related(relation, args[..].into()))
    }

    pub fn fact(&self, fact: &save::Fact) -> Option<Fact> {
        Some(match *fact {
            save::Fact::Attribute(thing, attribute) => {
                let thing = self.thing(thing)?;
                Fact::Attribute(thing, self.attribute(thing.kind(), attribute)?)
            }
            save::Fact::Related(relation, ref args) => self.related(relation, args)?,
            save::Fact::Offers(thing, affordance) => {
                Fact::Offers(self.thing(thing)?, self.affordance(affordance)?)
            }
            save::Fact::Exists(thing) => Fact::Exists(self.thing(thing)?),
            save::Fact::Position(thing) => Fact::Position(self.thing(thing)?),
        })
    }

    pub fn fact_and_value(&self, fact: &save::Fact, value: save::Value) -> Option<(Fact, Value)> {
        let fact = self.fact(fact)?;
        let value = match fact {
            Fact::Attribute(_, attribute) => self.value(attribute, value)?,
            Fact::Related(..) | Fact::Offers(..) | Fact::Exists(_) | Fact::Position(_) => {
                Value(value.0)
            }
        };
        Some((fact, value))
    }
}

/// Keeps the items that can be restored.
pub fn restore_all<Saved, T, C: FromIterator<T>>(
    saved: &[Saved],
    restore: impl FnMut(&Saved) -> Option<T>,
) -> C {
    saved.iter().filter_map(restore).collect()
}
