//! Spares an agent from asking, at every thought, whether it is bedtime yet.
//!
//! A goal's `when` mostly begins with what the agent alone and the clock decide. Once that is
//! false, it is worked out for how long it will be, and that stands until the agent changes.

use crate::base::{DAY, SECOND, Time};
use crate::logic::{Bindings, Evaluator};
use crate::model::*;
use crate::sim::World;

/// Any further goals are simply asked every time.
const MOST: usize = 14;

#[derive(Clone, Copy, Default)]
pub struct Lulls {
    /// Of the attributes from which they were worked out.
    stamp: u64,
    /// In whole seconds, rounded down so that no goal arises late.
    ends: [u32; MOST],
}

/// The part of each goal's trigger that lulls are about.
#[derive(Default)]
pub struct Openings {
    /// By goal: its position among the conditions and the lulls.
    positions: Vec<Option<u8>>,
    conditions: Vec<Expr>,
    reads: Vec<AttributeId>,
}

fn is_private(model: &Model, condition: &Expr) -> bool {
    !condition.contains(&mut |part| match part.op {
        // A thing that is gone may still be believed in.
        Op::Attribute(own) => part.args[0].slot() != Some(0) || model[own].ty.kind().is_some(),
        Op::Constant(_) | Op::Variable(0) | Op::Clock | Op::Weekday | Op::IsKind(_) => false,
        Op::Arithmetic(..) | Op::Compare(_) | Op::Between => false,
        Op::Not | Op::All | Op::Any | Op::If => false,
        _ => true,
    })
}

impl Openings {
    pub fn new(model: &Model, triggers: &[Option<Expr>]) -> Self {
        let mut all = Self::default();
        for trigger in triggers {
            let parts = trigger.iter().flat_map(Expr::conjuncts);
            let parts: Vec<Expr> =
                parts.take_while(|own| is_private(model, own)).cloned().collect();
            let position = all.conditions.len();
            let condition = (!parts.is_empty() && position < MOST).then(|| Expr::all(parts));
            if let Some(condition) = &condition {
                condition.visit(&mut |part| match part.op {
                    Op::Attribute(own) if !all.reads.contains(&own) => all.reads.push(own),
                    _ => {}
                });
            }
            all.positions.push(condition.as_ref().map(|_| position as u8));
            all.conditions.extend(condition);
        }
        all
    }

    /// Those of an agent's lulls that still stand.
    pub fn renew(&self, lulls: &Lulls, world: &World, agent: EntityId) -> Lulls {
        let stamp = world.stamp(agent, &self.reads);
        if stamp == lulls.stamp { *lulls } else { Lulls { stamp, ends: [0; MOST] } }
    }

    /// The goal does not arise before this.
    pub fn end(&self, lulls: &Lulls, goal: GoalId) -> Time {
        let position = self.positions[goal.index()].map(usize::from);
        Time(position.map_or(0, |own| i64::from(lulls.ends[own]) * SECOND))
    }

    /// For a goal whose trigger has been found false.
    pub fn begin(&self, lulls: &mut Lulls, goal: GoalId, beliefs: Evaluator, me: &mut Bindings) {
        if let Some(position) = self.positions[goal.index()].map(usize::from)
            && let condition = &self.conditions[position]
            && !beliefs.holds(condition, me)
        {
            let end = beliefs.next_true(condition, me, beliefs.now + 2 * DAY);
            lulls.ends[position] = u32::try_from(end.0 / SECOND).unwrap_or(0);
        }
    }
}
