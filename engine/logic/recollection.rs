//! What ties and memories of deeds are, and how conditions read them.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Bindings, Evaluator, Fact, GO_ON, STOP};
use crate::base::{DAY, Millis, Number, Time};
use crate::model::*;

/// One pair's tie.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bond {
    pub value: Number,
    pub since: Time,
    /// The happening that has done the most to make it what it is.
    pub cause: Option<u64>,
}

/// Something that was done, or is said to have been. All who remember it alike share one.
#[derive(Clone, Debug, PartialEq)]
pub struct Deed {
    /// Never a tag.
    pub name: DeedName,
    pub args: Values,
    pub tags: Vec<(TagId, Values)>,
    pub time: Time,
    pub place: Option<EntityId>,
    /// Its own happening, or that in which it was made up. A garbled account keeps the true one's.
    pub happening: u64,
    pub is_true: bool,
}

/// How an agent knows of a deed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provenance {
    Did,
    Saw,
    /// From evidence, with nobody to tell it.
    Found,
    Told(EntityId),
    /// From a teller whom an edit has since taken away.
    Heard,
    /// The agent made it up.
    Invented,
}

#[derive(Clone, Debug)]
pub struct Recollection {
    pub deed: Arc<Deed>,
    pub provenance: Provenance,
    /// From 0, for what the agent knows to be false, to 100.
    pub certainty: u8,
    /// How memorable it is to this agent.
    pub weight: Number,
    pub expires: Time,
    /// The happening in which the agent came by it.
    pub cause: u64,
}

/// Happenings that a condition rests on.
pub type Grounds = SmallVec<[u64; 2]>;

impl Provenance {
    pub fn as_str(self) -> &'static str {
        match self {
            Provenance::Did => "did",
            Provenance::Saw => "seen",
            Provenance::Found => "found",
            Provenance::Told(_) | Provenance::Heard => "told",
            Provenance::Invented => "invented",
        }
    }

    pub fn is_hearsay(self) -> bool {
        matches!(self, Provenance::Told(_) | Provenance::Heard)
    }

    pub fn teller(self) -> Option<EntityId> {
        if let Provenance::Told(teller) = self { Some(teller) } else { None }
    }
}

impl Deed {
    /// Its arguments under each name that it goes by.
    pub fn readings(&self) -> impl Iterator<Item = (DeedName, &[Value])> {
        let tags = self.tags.iter().map(|(tag, args)| (DeedName::Tag(*tag), &args[..]));
        std::iter::once((self.name, &self.args[..])).chain(tags)
    }

    pub fn read_as(&self, name: DeedName) -> impl Iterator<Item = &[Value]> {
        self.readings().filter(move |reading| reading.0 == name).map(|reading| reading.1)
    }

    /// `None` in the pattern is anything.
    pub fn fits(&self, name: DeedName, pattern: &[Option<Value>]) -> bool {
        self.read_as(name).any(|args| {
            pattern.iter().zip(args).all(|(wanted, arg)| wanted.is_none_or(|wanted| wanted == *arg))
        })
    }

    pub fn doer(&self) -> Option<EntityId> {
        self.args.first()?.entity()
    }

    /// Whether both say that the same was done by and to the same, at whatever time.
    pub fn is_alike(&self, other: &Deed) -> bool {
        (self.name, &self.args) == (other.name, &other.args)
    }

    /// The same, laid at another's door.
    pub fn blamed_on(&self, other: EntityId) -> Deed {
        let (mut deed, doer) = (Deed { is_true: false, ..self.clone() }, self.args[0]);
        let all = deed.args.iter_mut().chain(deed.tags.iter_mut().flat_map(|(_, args)| args));
        all.filter(|arg| **arg == doer).for_each(|arg| *arg = other.into());
        deed
    }
}

impl Recollection {
    pub const CERTAIN: u8 = 100;
    /// Anything less is doubt.
    pub const CREDIBLE: u8 = 50;

    /// A day at 20, and three times as long for each 10 more.
    pub fn lifetime(weight: Number) -> Millis {
        let ten = Number::whole(10).0;
        let weight = weight.0.clamp(0, 10 * ten);
        let at_step = DAY / 9 * 3_i64.pow((weight / ten) as u32);
        at_step + (i128::from(2 * at_step) * i128::from(weight % ten) / i128::from(ten)) as Millis
    }

    /// How sure two sources make someone, who would have been so sure from either alone.
    pub fn corroborated(one: u8, other: u8) -> u8 {
        let [one, other] = [one, other].map(u32::from);
        (one + (100 - one) * other / 100).min(one.max(99)) as u8
    }

    pub fn is_believed(&self) -> bool {
        self.certainty >= Self::CREDIBLE
    }

    /// Its weight, falling evenly to nothing over its life.
    pub fn strength(&self, now: Time) -> i64 {
        let (left, life) = ((self.expires - now).max(0), (self.expires - self.deed.time).max(1));
        (i128::from(self.weight.0) * i128::from(left) / i128::from(life)) as i64
    }
}

impl Evaluator<'_> {
    pub fn tie(&self, relation: RelationId, holder: EntityId, other: EntityId) -> Option<Number> {
        let tie = self.model[relation].tie.as_ref()?;
        let bond = self.facts.bond(relation, holder, other);
        Some(bond.map_or(tie.usual, |bond| tie.faded(bond.value, self.now - bond.since)))
    }

    /// Like `Fact::read`, but of a tie it gives the number.
    pub fn fact(&self, fact: &Fact) -> Value {
        match *fact {
            Fact::Related(relation, ref ends) if self.model[relation].tie.is_some() => ends[0]
                .entity()
                .zip(ends[1].entity())
                .and_then(|(holder, other)| self.tie(relation, holder, other))
                .into(),
            _ => fact.read(self.facts, self.now),
        }
    }

    pub(super) fn bond_of(
        &self,
        relation: RelationId,
        ends: &[Expr],
        b: &mut Bindings,
    ) -> Option<Bond> {
        self.facts.bond(relation, self.entity(&ends[0], b)?, self.entity(&ends[1], b)?)
    }

    /// The values of a deed's arguments, with `None` for each `_`.
    pub fn deed_pattern(&self, args: &[Expr], b: &mut Bindings) -> SmallVec<[Option<Value>; 4]> {
        args.iter().map(|arg| (!arg.is_blank()).then(|| self.value(arg, b))).collect()
    }

    /// The memory by which a `remembers` holds for the longest, and until when.
    pub(super) fn recollect(
        &self,
        recall: Recall,
        args: &[Expr],
        b: &mut Bindings,
    ) -> Option<(&Recollection, Time)> {
        let memories = self.facts.recollections(self.entity(&args[0], b)?);
        if memories.is_empty() {
            return None;
        }
        let (age, pattern) =
            (self.number(&args[1], b), self.deed_pattern(&args[Recall::LEADING..], b));
        let fitting = memories.iter().filter(|memory| {
            memory.is_believed() != recall.doubts && memory.deed.fits(recall.deed, &pattern)
        });
        let ends = |memory: &Recollection| {
            age.map_or(memory.expires, |age| {
                memory.expires.min(memory.deed.time + age.thousandths())
            })
        };
        fitting
            .map(|memory| (memory, ends(memory)))
            .filter(|&(_, ends)| self.now < ends)
            .max_by_key(|&(memory, ends)| (ends, memory.cause))
    }

    /// Adds the happenings behind the ties and memories that an expression reads, as far as they
    /// decide its value.
    pub fn add_grounds(&self, expr: &Expr, b: &mut Bindings, grounds: &mut Grounds) {
        let found = match (&expr.op, &expr.args[..]) {
            (&Op::Remembers(recall), args) => {
                self.recollect(recall, args, b).map(|(memory, _)| memory.cause)
            }
            (&Op::Tie(relation, usual), ends) if self.number(expr, b) != Some(usual) => {
                self.bond_of(relation, ends, b).and_then(|bond| bond.cause)
            }
            // It would hold with no tie at all.
            (Op::Compare(_), [tie, level])
                if matches!((&tie.op, &level.op), (Op::Tie(..), Op::Constant(_)))
                    && expr.unusual_tie().is_none() =>
            {
                None
            }
            (Op::Not, _) => None,
            (Op::Any, parts) => {
                let holding: SmallVec<[&Expr; 2]> =
                    parts.iter().filter(|part| self.holds(part, b)).collect();
                return holding.into_iter().for_each(|part| self.add_grounds(part, b, grounds));
            }
            (Op::If, [test, then, otherwise]) => {
                let taken = if self.holds(test, b) {
                    [Some(test), Some(then)]
                } else {
                    [None, Some(otherwise)]
                };
                return taken
                    .into_iter()
                    .flatten()
                    .for_each(|part| self.add_grounds(part, b, grounds));
            }
            (Op::Gather(Gather::Some, binder), [filter]) if has_grounds(filter) => {
                let before = grounds.len();
                let _ = self.each_satisfying(binder, filter, b, &mut |_, b| {
                    self.add_grounds(filter, b, grounds);
                    if grounds.len() > before + 2 { STOP } else { GO_ON }
                });
                None
            }
            (Op::Gather(..), _) => None,
            (_, args) => return args.iter().for_each(|arg| self.add_grounds(arg, b, grounds)),
        };
        grounds.extend(found.filter(|cause| !grounds.contains(cause)));
    }
}

/// Whether an expression reads any tie or memory.
pub fn has_grounds(expr: &Expr) -> bool {
    expr.contains(&mut |part| matches!(part.op, Op::Tie(..) | Op::Remembers(_)))
}
