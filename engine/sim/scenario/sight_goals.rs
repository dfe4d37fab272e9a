//! The goals that arise from who is in sight, taken apart so that one passer-by can be tried
//! against them without going through everyone else again.

use super::rule_index::for_some_things;
use crate::logic::Source;
use crate::model::*;

/// That a goal arises, with one of its variables given.
pub struct Probe {
    pub slot: Slot,
    pub kinds: KindRange,
    pub condition: Expr,
}

pub struct SightGoal {
    pub goal: GoalId,
    /// One for each variable that it is enough to find one agent for.
    pub probes: Vec<Probe>,
    /// The kinds that it counts, compares or wants none of. Any of those may change it by coming or going.
    pub tallied: Vec<KindRange>,
}

#[derive(Default)]
pub struct SightGoals {
    pub goals: Vec<SightGoal>,
    /// What their conditions read.
    pub attributes: Vec<AttributeId>,
    pub relations: Vec<RelationId>,
    pub reads_positions: bool,
}

/// Whether a quantifier may find its things among the agents in sight.
fn looks_round(model: &Model, binder: &Binder, filter: &Expr) -> bool {
    let mut offers_sight = |part: &Expr| match Source::of(part, binder.slot, 1 << binder.slot) {
        Source::Referrers(attribute, _) => attribute == model.core.holder,
        Source::Near { path, .. } => path.slot().is_some(),
        source => matches!(
            source,
            Source::InSight(_) | Source::Within(_) | Source::InPlace(_) | Source::Around(_)
        ),
    };
    model.overlap(binder.kind, model.core.agent) && filter.contains(&mut offers_sight)
}

/// A probe for each `some` that looks round and can only help a condition to hold. The kinds of
/// any other quantifier that looks round are added to `tallied`.
fn probes(model: &Model, condition: &Expr, tallied: &mut Vec<KindRange>) -> Vec<Probe> {
    if !matches!(condition.op, Op::All | Op::Any | Op::Gather(Gather::Some, _)) {
        condition.visit(&mut |part| {
            if let Op::Gather(_, binder) = &part.op
                && looks_round(model, binder, &part.args[0])
            {
                tallied.push(model.family(binder.kind));
            }
        });
        return Vec::new();
    }
    let mut found = Vec::new();
    if let Op::Gather(_, binder) = &condition.op
        && looks_round(model, binder, &condition.args[0])
    {
        let kinds = model.family(binder.kind);
        found.push(Probe { slot: binder.slot, kinds, condition: condition.args[0].clone() });
    }
    for (position, arg) in condition.args.iter().enumerate() {
        for probe in probes(model, arg, tallied) {
            let mut args = condition.args.clone();
            args[position] = probe.condition;
            found.push(Probe { condition: condition.with_args(args), ..probe });
        }
    }
    found
}

/// That a goal's `when` holds, and that what it wants is not so already, for some of its things.
fn arises(goal: &Goal) -> Expr {
    let wants = Expr::all(goal.wants.iter().map(|want| want.condition.clone()));
    let can_be_met = goal.steps.is_empty() && goal.seeks.is_none() && goal.deadline.is_none();
    let is_unmet = can_be_met.then(|| wants.denied());
    for_some_things(goal, Expr::all(goal.when.iter().cloned().chain(is_unmet)))
}

impl SightGoals {
    /// `triggers` has something for each goal that arises by its `when` alone.
    pub fn new(model: &Model, triggers: &[Option<Expr>]) -> Self {
        let mut all = Self::default();
        for (index, goal) in
            model.goals.iter().enumerate().filter(|goal| triggers[goal.0].is_some())
        {
            let (condition, mut tallied) = (arises(goal), Vec::new());
            let probes = probes(model, &condition, &mut tallied);
            if !probes.is_empty() || !tallied.is_empty() {
                condition.visit(&mut |part| all.note_read(model, part));
                all.goals.push(SightGoal { goal: GoalId::new(index), probes, tallied });
            }
        }
        all
    }

    fn note_read(&mut self, model: &Model, part: &Expr) {
        match part.op.input() {
            OpInput::Attribute(attribute) if attribute != model.core.holder => {
                self.attributes.push(attribute)
            }
            OpInput::Relation(relation) => self.relations.push(relation),
            OpInput::Sight => self.reads_positions |= part.args[0].slot() != Some(0),
            // A thing with no tag of its own takes that of where it is.
            OpInput::Attribute(_) | OpInput::Positions | OpInput::Layer(_) | OpInput::AllLayers => {
                self.reads_positions = true
            }
            OpInput::Nothing
            | OpInput::Beliefs
            | OpInput::Clock
            | OpInput::Offers(_)
            | OpInput::Memories
            | OpInput::Things => {}
        }
    }
}
