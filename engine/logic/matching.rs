//! Finds values for variables through indexes, so that what is irrelevant is never looked at.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::nearby::{Things, sorted};
use super::{Bindings, Evaluator, Flow, GO_ON, STOP, Visit};
use crate::base::Hours;
use crate::model::*;

/// A variable that has no value yet, and the kind that its value must be.
pub type Unbound = (Slot, KindId);

/// The greatest breadth of a source whose values do not grow with the town.
const NARROW: u8 = 5;

/// Where a variable's values can be found, given one condition on it. It may give more than
/// the condition allows, so the condition is still tested.
#[derive(Clone, Copy, Debug)]
pub enum Source<'e> {
    /// `v is e`
    Equal(&'e Expr),
    /// `v.attribute is e`
    Referrers(AttributeId, &'e Expr),
    /// `relation(.., v, .., e, ..)`
    Tuples { relation: RelationId, position: usize, key: Option<(usize, &'e Expr)> },
    /// `e remembers deed(.., v, ..)`
    Memories { agent: &'e Expr, deed: DeedName, position: usize },
    /// `e at v`
    Around(&'e Expr),
    /// `v at e`
    Within(&'e Expr),
    /// `v.place is e`
    InPlace(&'e Expr),
    /// `distance(path, centre) < radius`, where the path is `v`, `v.home` or the like.
    Near { path: &'e Expr, centre: &'e Expr, radius: &'e Expr },
    /// `e sees v`
    InSight(&'e Expr),
    /// `v affords a`
    Venues(AffordanceId),
    /// `v affords a`, giving only one venue for each combination of kind and opening hours.
    Timetable(AffordanceId),
    /// `v sees e`
    Viewers(&'e Expr),
    /// `v.attribute is word`, or with no word, `v.attribute`
    Valued(AttributeId, Option<&'e Expr>),
    /// `a or b`, where each ties `v` down.
    Either { parts: &'e [Expr], unbound: Slots },
    /// `some w where ...`, which ties `w` down, and `v` by way of that.
    Through { binder: &'e Binder, filter: &'e Expr, unbound: Slots },
    /// Every thing of the variable's kind.
    Kind,
}

impl<'e> Source<'e> {
    /// What `condition` offers for the variable in `slot`, while those in `unbound` have no value.
    pub fn of(condition: &'e Expr, slot: Slot, unbound: Slots) -> Self {
        let args = &condition.args[..];
        let is_variable = |expr: &Expr| expr.slot() == Some(slot);
        let known = |expr: &Expr| expr.free & unbound == 0;
        match &condition.op {
            _ if !condition.mentions(slot) => Source::Kind,
            &Op::Remembers(Recall { deed, .. }) if known(&args[0]) => {
                let position = args[Recall::LEADING..].iter().position(is_variable);
                position.map_or(Source::Kind, |position| Source::Memories {
                    agent: &args[0],
                    deed,
                    position,
                })
            }
            Op::Compare(Comparison::Is) => {
                let (open, other) =
                    if known(&args[0]) { (&args[1], &args[0]) } else { (&args[0], &args[1]) };
                match open.op {
                    _ if !known(other) || other.ty.kind().is_none() => Source::Kind,
                    Op::Variable(_) => Source::Equal(other),
                    Op::Attribute(attribute) if is_variable(&open.args[0]) => {
                        Source::Referrers(attribute, other)
                    }
                    Op::PlaceOf if is_variable(&open.args[0]) => Source::InPlace(other),
                    _ => Source::Kind,
                }
            }
            Op::Compare(Comparison::Less | Comparison::AtMost) => {
                Source::near(&args[0], &args[1], slot, unbound)
            }
            Op::Compare(Comparison::Greater | Comparison::AtLeast) => {
                Source::near(&args[1], &args[0], slot, unbound)
            }
            &Op::Related(relation) => {
                args.iter().position(is_variable).map_or(Source::Kind, |position| Source::Tuples {
                    relation,
                    position,
                    key: args.iter().enumerate().find(|arg| known(arg.1)),
                })
            }
            Op::At if is_variable(&args[0]) && known(&args[1]) => Source::Within(&args[1]),
            Op::At if is_variable(&args[1]) && known(&args[0]) => Source::Around(&args[0]),
            Op::Sees if is_variable(&args[1]) && known(&args[0]) => Source::InSight(&args[0]),
            &Op::Affords(affordance) if is_variable(&args[0]) => Source::Venues(affordance),
            Op::At | Op::Sees | Op::Affords(_) => Source::Kind,
            // No index lists the things for which these hold.
            Op::Constant(_)
            | Op::Variable(_)
            | Op::Attribute(_)
            | Op::Layer(_)
            | Op::Within(..)
            | Op::Readings(_)
            | Op::PlaceOf
            | Op::Clock
            | Op::Weekday
            | Op::Distance
            | Op::Arithmetic(..)
            | Op::Between
            | Op::Tie(..)
            | Op::Remembers(_)
            | Op::AmountOf
            | Op::AsAmount(_)
            | Op::IsKind(_)
            | Op::Believes
            | Op::Not
            | Op::All
            | Op::Any
            | Op::If
            | Op::Gather(..) => Source::Kind,
        }
    }

    /// For the condition that `distance` is no more than `radius`.
    fn near(distance: &'e Expr, radius: &'e Expr, slot: Slot, unbound: Slots) -> Self {
        let (Op::Distance, [one, other]) = (&distance.op, &distance.args[..]) else {
            return Source::Kind;
        };
        let (path, centre) = if one.mentions(slot) { (one, other) } else { (other, one) };
        let mut start = path;
        while let Op::Attribute(_) | Op::PlaceOf = start.op {
            start = &start.args[0];
        }
        let is_indexed = start.slot() == Some(slot) && (centre.free | radius.free) & unbound == 0;
        if is_indexed { Source::Near { path, centre, radius } } else { Source::Kind }
    }

    /// What a condition offers that `of` does not. These take more work, and a planner that wants
    /// the condition to come true could make no use of them.
    fn indirect(condition: &'e Expr, slot: Slot, unbound: Slots) -> Self {
        let is_variable = |expr: &Expr| expr.slot() == Some(slot);
        let known = |expr: &Expr| expr.free & unbound == 0;
        let ties = |filter: &Expr, slot, unbound| {
            Source::best(filter.conjuncts(), slot, unbound).breadth() <= NARROW
        };
        match (&condition.op, &condition.args[..]) {
            _ if !condition.mentions(slot) => Source::Kind,
            _ if let Some(Expr { op: Op::Tie(relation, _), args, .. }) =
                condition.unusual_tie() =>
            {
                let key = args.iter().enumerate().find(|arg| known(arg.1));
                let position = args.iter().position(is_variable);
                position.map_or(Source::Kind, |position| Source::Tuples {
                    relation: *relation,
                    position,
                    key,
                })
            }
            (Op::Sees, [viewer, seen]) if is_variable(viewer) && known(seen) => {
                Source::Viewers(seen)
            }
            (&Op::Attribute(attribute), [subject]) if is_variable(subject) => {
                Source::Valued(attribute, None)
            }
            (Op::Compare(Comparison::Is), [one, other]) => {
                let (read, word) = if known(one) { (other, one) } else { (one, other) };
                match (&read.op, read.ty) {
                    (&Op::Attribute(attribute), Type::Choice(_) | Type::Truth)
                        if is_variable(&read.args[0]) && known(word) =>
                    {
                        Source::Valued(attribute, Some(word))
                    }
                    _ => Source::Kind,
                }
            }
            (Op::Any, parts) if parts.iter().all(|part| ties(part, slot, unbound)) => {
                Source::Either { parts, unbound }
            }
            (Op::Gather(Gather::Some, binder), [filter])
                if ties(filter, binder.slot, unbound | 1 << binder.slot)
                    && ties(filter, slot, unbound & !(1 << binder.slot)) =>
            {
                Source::Through { binder, filter, unbound }
            }
            _ => Source::Kind,
        }
    }

    pub fn best(
        conditions: impl IntoIterator<Item = &'e Expr>,
        slot: Slot,
        unbound: Slots,
    ) -> Self {
        let sources =
            conditions.into_iter().map(|condition| match Source::of(condition, slot, unbound) {
                Source::Kind => Source::indirect(condition, slot, unbound),
                source => source,
            });
        sources.min_by_key(Source::breadth).unwrap_or(Source::Kind)
    }

    /// Lower for sources that tend to give fewer values.
    pub fn breadth(&self) -> u8 {
        match self {
            Source::Equal(_) => 0,
            Source::Referrers(..)
            | Source::Tuples { key: Some(_), .. }
            | Source::Memories { .. } => 1,
            Source::Around(_) | Source::Within(_) | Source::InPlace(_) | Source::InSight(_) => 2,
            Source::Venues(_) | Source::Timetable(_) => 3,
            Source::Near { .. } => 4,
            Source::Viewers(_) | Source::Either { .. } | Source::Through { .. } => NARROW,
            Source::Tuples { key: None, .. } => 6,
            Source::Valued(..) => 7,
            Source::Kind => 8,
        }
    }

    /// Whether it is worth some trouble not to go through it.
    pub(super) fn is_wide(&self) -> bool {
        self.breadth() >= 4
    }
}

impl Evaluator<'_> {
    /// Narrows a search for an open venue when all are shut, so that it need not try each one.
    pub(super) fn unless_shut<'e>(&self, source: Source<'e>, kind: KindId) -> Source<'e> {
        let Source::Venues(affordance) = source else { return source };
        let is_open = |&(venue, ref hours): &(EntityId, Hours)| {
            self.model.is_a(venue.kind(), kind) && hours.contain(self.now)
        };
        match self.facts.timetable(affordance) {
            Some(all) if !all.iter().any(is_open) => Source::Timetable(affordance),
            _ => source,
        }
    }

    /// Puts each value of a source into `slot` in turn. The slot gets its old value back.
    pub fn each_candidate(
        &self,
        source: Source,
        slot: Slot,
        kind: KindId,
        bindings: &mut Bindings,
        visit: &mut dyn FnMut(EntityId, &mut Bindings) -> Flow,
    ) -> Flow {
        if bindings.len() <= slot {
            bindings.resize(slot + 1, Value::NOTHING);
        }
        let (kinds, saved) = (self.model.family(kind), bindings[slot]);
        let (mut anchor, mut listed, mut word) = (None, None, Value::YES);
        match source {
            Source::Equal(expr)
            | Source::Referrers(_, expr)
            | Source::Around(expr)
            | Source::Within(expr)
            | Source::InPlace(expr)
            | Source::InSight(expr)
            | Source::Viewers(expr)
            | Source::Memories { agent: expr, .. }
            | Source::Tuples { key: Some((_, expr)), .. } => anchor = self.entity(expr, bindings),
            Source::Near { path, centre, radius } => {
                listed = self.near_by_path(path, centre, radius, kinds, bindings);
            }
            Source::Either { .. } | Source::Through { .. } => {
                listed = Some(self.list_by_parts(source, (slot, kind), bindings));
            }
            Source::Valued(_, Some(expr)) => word = self.value(expr, bindings),
            Source::Tuples { key: None, .. }
            | Source::Valued(_, None)
            | Source::Venues(_)
            | Source::Timetable(_)
            | Source::Kind => {}
        }
        let (outer, mut looks) = (self.enter_loop(1 << slot), 0);
        let mut try_value = |entity: EntityId| {
            looks += 1;
            if !kinds.contains(entity.kind()) {
                return GO_ON;
            }
            bindings[slot] = entity.into();
            if self.may_try(outer) { visit(entity, bindings) } else { STOP }
        };
        let flow = match (listed, source) {
            (Some(things), _) => things.into_iter().try_for_each(&mut try_value),
            (None, Source::Valued(attribute, _)) if word != Value::NOTHING => {
                self.facts.each_with_value((attribute, word), kinds, &mut try_value)
            }
            (None, _) => self.each_from(source, anchor, kinds, &mut try_value),
        };
        bindings[slot] = saved;
        self.enter_loop(outer);
        self.count_looks(looks);
        flow
    }

    /// The values of a source that is made of others, each once.
    fn list_by_parts(&self, source: Source, (slot, kind): Unbound, b: &mut Bindings) -> Things {
        let mut found = Things::new();
        let mut add = |filter: &Expr, unbound: Slots, b: &mut Bindings| {
            let source = Source::best(filter.conjuncts(), slot, unbound);
            self.each_candidate(source, slot, kind, b, &mut |thing, _| {
                found.push(thing);
                GO_ON
            })
        };
        if let Source::Either { parts, unbound } = source {
            let _ = parts.iter().try_for_each(|part| add(part, unbound, b));
        } else if let Source::Through { binder, filter, unbound } = source {
            let bit = 1 << binder.slot;
            let between = Source::best(filter.conjuncts(), binder.slot, unbound | bit);
            let _ = self.each_candidate(between, binder.slot, binder.kind, b, &mut |_, b| {
                add(filter, unbound & !bit, b)
            });
        }
        sorted(found)
    }

    fn each_from(
        &self,
        source: Source,
        anchor: Option<EntityId>,
        kinds: KindRange,
        visit: Visit,
    ) -> Flow {
        let facts = self.facts;
        match (source, anchor) {
            (Source::Equal(_), Some(entity)) if facts.exists(entity) => visit(entity),
            (Source::Referrers(attribute, _), Some(target)) => {
                facts.each_referrer(attribute, target, kinds, visit)
            }
            (Source::Tuples { relation, position, key }, _) => {
                let mut seen = FxHashSet::default();
                let key = key.map(|(at, _)| (at, anchor.into()));
                facts.each_tuple(relation, key, &mut |tuple| match tuple[position].entity() {
                    // A pair with one end fixed cannot repeat its other end.
                    Some(entity) if (tuple.len() <= 2 && key.is_some()) || seen.insert(entity) => {
                        visit(entity)
                    }
                    _ => GO_ON,
                })
            }
            (Source::Memories { deed, position, .. }, Some(agent)) => {
                let readings =
                    facts.recollections(agent).iter().flat_map(|memory| memory.deed.read_as(deed));
                let things = readings.filter_map(|args| args[position].entity());
                sorted(things.filter(|&thing| facts.exists(thing)).collect())
                    .into_iter()
                    .try_for_each(visit)
            }
            (Source::Around(_), Some(thing)) => self.each_around(thing, kinds, visit),
            (Source::Within(_) | Source::InPlace(_), Some(target)) => {
                self.each_at(target, kinds, visit)
            }
            (Source::InSight(_), Some(viewer)) => self.each_seen(viewer, kinds, visit),
            (Source::Viewers(_), Some(thing)) => facts.each_viewer(thing, kinds, self.now, visit),
            (Source::Timetable(affordance), _) if let Some(all) = facts.timetable(affordance) => {
                all.into_iter().try_for_each(|(venue, _)| visit(venue))
            }
            (Source::Venues(affordance) | Source::Timetable(affordance), _) => {
                let near = self.viewer.and_then(|viewer| self.position(viewer));
                facts.each_venue(affordance, near.unwrap_or_default(), visit)
            }
            // No index lists the things that refer to nothing, or that are nowhere.
            (
                Source::Kind
                | Source::Referrers(..)
                | Source::InPlace(_)
                | Source::Near { .. }
                | Source::Valued(..)
                | Source::Either { .. }
                | Source::Through { .. },
                _,
            ) => facts.each_of_kind(kinds, visit),
            (Source::Equal(_) | Source::Memories { .. }, _)
            | (
                Source::Around(_) | Source::Within(_) | Source::InSight(_) | Source::Viewers(_),
                None,
            ) => GO_ON,
        }
    }

    /// Visits each way of giving the `open` variables values under which all `conditions` hold.
    /// `work` is spent on each value tried; the visit stops when none is left. With `usize::MAX`
    /// of it, the match is a search that is stopped only if it runs away.
    pub fn each_match(
        &self,
        conditions: &[&Expr],
        open: &[Unbound],
        bindings: &mut Bindings,
        work: &mut usize,
        visit: &mut dyn FnMut(&mut Bindings) -> Flow,
    ) -> Flow {
        if *work == usize::MAX && self.search.is_none() && !open.is_empty() {
            return self.searching(Site(None), |search| {
                search.each_match(conditions, open, bindings, work, visit)
            });
        }
        let unbound = open.iter().fold(0, |slots: Slots, (slot, _)| slots | 1 << slot);
        let mut later: SmallVec<[&Expr; 8]> = SmallVec::new();
        for &condition in conditions {
            if condition.free & unbound != 0 {
                later.push(condition);
            } else if !self.holds(condition, bindings) {
                return GO_ON;
            }
        }
        let sources =
            open.iter().map(|&(slot, _)| Source::best(later.iter().copied(), slot, unbound));
        let Some((index, source)) = sources.enumerate().min_by_key(|(_, source)| source.breadth())
        else {
            return visit(bindings);
        };
        let mut rest: SmallVec<[Unbound; 8]> = SmallVec::from_slice(open);
        let (slot, kind) = rest.remove(index);
        let source = self.unless_shut(source, kind);
        self.each_candidate(source, slot, kind, bindings, &mut |_, bindings| {
            if *work == 0 {
                return STOP;
            }
            *work -= 1;
            self.each_match(&later, &rest, bindings, work, visit)
        })
    }
}
