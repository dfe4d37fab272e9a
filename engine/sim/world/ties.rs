//! The ties that differ from the usual. Each holder has only so many of each sort.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Topic, World};
use crate::base::{Number, Time};
use crate::logic::{Bond, Flow, VisitTuple};
use crate::model::*;

/// Of one relation.
#[derive(Clone, Default)]
pub struct Ties {
    /// By holder, and sorted by the other.
    held: BTreeMap<EntityId, Vec<Held>>,
    /// Each pair, the other first.
    towards: BTreeSet<[EntityId; 2]>,
}

#[derive(Clone, Copy)]
pub struct Held {
    pub other: EntityId,
    pub bond: Bond,
    /// How far the bond's cause moved it.
    pub blow: u64,
}

impl Ties {
    pub fn of(&self, holder: EntityId) -> &[Held] {
        self.held.get(&holder).map_or(&[], Vec::as_slice)
    }

    pub fn get(&self, holder: EntityId, other: EntityId) -> Option<&Held> {
        let all = self.of(holder);
        all.binary_search_by_key(&other, |held| held.other).ok().map(|position| &all[position])
    }

    fn put(&mut self, holder: EntityId, new: Held) {
        let all = self.held.entry(holder).or_default();
        match all.binary_search_by_key(&new.other, |held| held.other) {
            Ok(position) => all[position] = new,
            Err(position) => {
                all.insert(position, new);
                self.towards.insert([new.other, holder]);
            }
        }
    }

    fn cut(&mut self, [holder, other]: [EntityId; 2]) {
        if self.towards.remove(&[other, holder])
            && let Some(all) = self.held.get_mut(&holder)
        {
            all.retain(|held| held.other != other);
            if all.is_empty() {
                self.held.remove(&holder);
            }
        }
    }

    fn holders_of(&self, other: EntityId) -> impl Iterator<Item = EntityId> {
        let from = self.towards.range([other, EntityId::new(KindId(0), 0, 0)]..);
        from.take_while(move |pair| pair[0] == other).map(|pair| pair[1])
    }

    pub fn all(&self) -> impl Iterator<Item = (EntityId, &Held)> {
        self.held.iter().flat_map(|(&holder, all)| all.iter().map(move |held| (holder, held)))
    }

    pub fn each(&self, key: Option<(usize, Value)>, visit: VisitTuple) -> Flow {
        let mut visit = |ends: [EntityId; 2]| visit(&ends.map(Value::from));
        match key.map(|(position, value)| (position, value.entity())) {
            None => self.all().try_for_each(|(holder, held)| visit([holder, held.other])),
            Some((0, Some(holder))) => {
                self.of(holder).iter().try_for_each(|held| visit([holder, held.other]))
            }
            Some((_, other)) => other.into_iter().try_for_each(|other| {
                self.holders_of(other).try_for_each(|holder| visit([holder, other]))
            }),
        }
    }
}

impl World {
    pub fn ties(&self, relation: RelationId) -> &Ties {
        &self.ties[relation.index()]
    }

    /// Sets a tie, and nothing that would follow from that in a run.
    pub fn enter_tie(&mut self, relation: RelationId, holder: EntityId, held: Held) {
        Arc::make_mut(&mut self.ties[relation.index()]).put(holder, held);
    }

    /// Whoever has too many loses the weakest of the others, so that a new one can always grow.
    pub(super) fn write_tie(
        &mut self,
        relation: RelationId,
        ends @ [holder, other]: [EntityId; 2],
        value: Number,
        now: Time,
    ) {
        let Some(tie) = self.model[relation].tie else { return };
        if value == tie.usual {
            return self.cut_tie(relation, ends);
        }
        let old = self.ties(relation).get(holder, other).copied();
        let current = |held: &Held| tie.faded(held.bond.value, now - held.bond.since);
        // Once a tie has faded or turned, what made it no longer explains it.
        let standing = old.filter(|old| current(old).cmp(&tie.usual) == value.cmp(&tie.usual));
        let (cause, blow) = standing
            .map_or((None, 0), |old| (old.bond.cause, old.blow.min(tie.strength(current(&old)))));
        let others = self.ties(relation).of(holder);
        if old.is_none() && others.len() >= tie.most_each {
            let weakest = others
                .iter()
                .min_by_key(|held| (tie.strength(current(held)), self.lots.of(held.other)));
            if let Some(dropped) = weakest.map(|held| held.other) {
                self.cut_tie(relation, [holder, dropped]);
            }
        }
        self.enter_tie(
            relation,
            holder,
            Held { other, bond: Bond { value, since: now, cause }, blow },
        );
        self.announce_tie(relation, ends);
    }

    fn cut_tie(&mut self, relation: RelationId, ends @ [holder, other]: [EntityId; 2]) {
        if self.ties(relation).get(holder, other).is_some() {
            let ties = Arc::make_mut(&mut self.ties[relation.index()]);
            ties.cut(ends);
            if self.model[relation].mutual {
                ties.cut([other, holder]);
            }
            self.announce_tie(relation, ends);
        }
    }

    fn announce_tie(&mut self, relation: RelationId, ends: [EntityId; 2]) {
        let Relation { is_secret, mutual, .. } = self.model[relation];
        for knower in ends.into_iter().take(if is_secret && !mutual { 1 } else { 2 }) {
            self.announce(Topic::Relation(relation, Some(knower)));
        }
    }

    /// A happening has just moved a tie by some amount. It becomes the tie's cause if it has
    /// done at least as much to take it from the usual as is left of any other's doing.
    pub fn credit_tie(
        &mut self,
        relation: RelationId,
        [one, other]: [EntityId; 2],
        moved: Option<Number>,
        cause: u64,
    ) {
        let Relation { tie: Some(tie), mutual, .. } = self.model[relation] else { return };
        for [holder, other] in
            [[one, other], [other, one]].into_iter().take(1 + usize::from(mutual))
        {
            let Some(&held) = self.ties(relation).get(holder, other) else { continue };
            let blow = match moved {
                Some(moved) if (moved.0 > 0) != (held.bond.value > tie.usual) => continue,
                Some(moved) => moved.0.unsigned_abs(),
                None => tie.strength(held.bond.value),
            };
            if blow >= held.blow {
                self.enter_tie(
                    relation,
                    holder,
                    Held { other, blow, bond: Bond { cause: Some(cause), ..held.bond } },
                );
            }
        }
    }

    pub(super) fn cut_ties_of(&mut self, thing: EntityId) {
        for relation in (0..self.ties.len()).map(RelationId::new) {
            let ties = self.ties(relation);
            let held = ties.of(thing).iter().map(|held| [thing, held.other]);
            let all: Vec<_> =
                held.chain(ties.holders_of(thing).map(|holder| [holder, thing])).collect();
            all.into_iter().for_each(|ends| self.cut_tie(relation, ends));
        }
    }
}
