//! Spares an agent from asking, at every thought, whether it is bedtime yet.
//!
//! A goal's `when` usually begins with a gate: conditions on the agent's own attributes and the
//! clock. When a gate is shut, we work out when it will open. The goal is not asked about until
//! then, or until one of those attributes is set.

use crate::base::{DAY, SECOND, Time};
use crate::logic::{Bindings, Evaluator};
use crate::model::*;
use crate::sim::world::World;

/// Any further goals are simply asked about every time.
const MOST_GATES: usize = 30;

/// Until when each of one agent's gates is known to be shut.
#[derive(Clone, Copy, Default)]
pub struct Dormancy {
    /// Of the attributes from which the times were worked out.
    stamp: u64,
    /// In whole seconds, rounded down so that no goal arises late.
    ends: [u32; MOST_GATES],
}

#[derive(Default)]
pub struct Gates {
    /// By goal: the position of its gate.
    positions: Vec<Option<u8>>,
    conditions: Vec<Expr>,
    /// By kind: those of its attributes that any gate reads.
    attributes: Vec<Vec<AttributeId>>,
}

#[deny(clippy::wildcard_enum_match_arm)]
pub(super) fn reads_only_agent_and_clock(model: &Model, condition: &Expr) -> bool {
    !condition.contains(&mut |part| match part.op {
        // An attribute that names a thing is left out: the thing may be gone and still believed in.
        Op::Attribute(attribute) => {
            part.args[0].slot() != Some(0) || model[attribute].ty.kind().is_some()
        }
        Op::Variable(slot) => slot != 0,
        Op::Constant(_) | Op::Clock | Op::Weekday | Op::IsKind(_) => false,
        Op::Arithmetic(..) | Op::Compare(_) | Op::Between => false,
        Op::Not | Op::All | Op::Any | Op::If => false,
        Op::Layer(_) | Op::Within(..) | Op::Readings(_) => true,
        Op::PlaceOf | Op::Distance | Op::At | Op::Sees | Op::Believes => true,
        Op::Affords(_) | Op::Related(_) | Op::Gather(..) => true,
        Op::Tie(..) | Op::Remembers(_) | Op::AmountOf | Op::AsAmount(_) => true,
    })
}

impl Gates {
    pub fn new(model: &Model, triggers: &[Option<Expr>]) -> Self {
        let (mut gates, mut read) = (Self::default(), Vec::new());
        for trigger in triggers {
            let parts = trigger.iter().flat_map(Expr::conjuncts);
            let parts: Vec<Expr> =
                parts.take_while(|part| reads_only_agent_and_clock(model, part)).cloned().collect();
            let condition = (!parts.is_empty()).then(|| Expr::all(parts));
            // Goals that begin alike share a gate.
            let mut known = gates.conditions.iter();
            if let Some(shared) = known.position(|known| Some(known) == condition.as_ref()) {
                gates.positions.push(Some(shared as u8));
                continue;
            }
            let position = gates.conditions.len();
            let condition = condition.filter(|_| position < MOST_GATES);
            if let Some(condition) = &condition {
                condition.visit(&mut |part| {
                    if let Op::Attribute(attribute) = part.op
                        && !read.contains(&attribute)
                    {
                        read.push(attribute);
                    }
                });
            }
            gates.positions.push(condition.as_ref().map(|_| position as u8));
            gates.conditions.extend(condition);
        }
        let of_kind = |kind| {
            let is_its = |id: &AttributeId| model.is_a(KindId::new(kind), model[*id].owner);
            read.iter().copied().filter(is_its).collect()
        };
        gates.attributes = (0..model.kinds.len()).map(of_kind).collect();
        gates
    }

    /// The agent's dormancy, or a blank one if an attribute that it rests on has been set since.
    pub fn still_valid(&self, dormancy: &Dormancy, world: &World, agent: EntityId) -> Dormancy {
        let stamp = world.stamp(agent, self.attributes(agent));
        if stamp == dormancy.stamp { *dormancy } else { Dormancy { stamp, ends: [0; MOST_GATES] } }
    }

    /// Those on which an agent's dormancy rests.
    pub fn attributes(&self, agent: EntityId) -> &[AttributeId] {
        &self.attributes[agent.kind().index()]
    }

    /// The goal does not arise before this.
    pub fn shut_until(&self, dormancy: &Dormancy, goal: GoalId) -> Time {
        let position = self.positions[goal.index()].map(usize::from);
        Time(position.map_or(0, |position| i64::from(dormancy.ends[position]) * SECOND))
    }

    /// If a goal's gate is shut, notes when it will open.
    #[inline]
    pub fn note_if_shut(
        &self,
        dormancy: &mut Dormancy,
        goal: GoalId,
        beliefs: Evaluator,
        agent: &mut Bindings,
    ) {
        if let Some(position) = self.positions[goal.index()].map(usize::from)
            && let condition = &self.conditions[position]
            && !beliefs.holds(condition, agent)
        {
            let end = beliefs.next_true(condition, agent, beliefs.now + 2 * DAY);
            dormancy.ends[position] = u32::try_from(end.0 / SECOND).unwrap_or(0);
        }
    }
}
