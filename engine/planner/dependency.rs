//! What each kind of expression reads of the world. The planner asks here whenever it must know
//! whether some work could change a condition, so a new operator has to be placed only once.

use crate::model::{AffordanceId, AttributeId, Expr, KindId, Model, Op, RelationId};

/// What one node of an expression reads, apart from its arguments.
#[derive(Clone, Copy)]
pub enum Dependency {
    /// Nothing else that a plan can change. Time stands still while an agent plans.
    OnlyArguments,
    Attribute(AttributeId),
    /// A layer's value, which a thing may inherit from what it is in.
    Layer(AttributeId),
    EveryLayer,
    /// Where its arguments are.
    Whereabouts,
    Relation(RelationId),
    Affordance(AffordanceId),
    /// Which things of a kind exist.
    Population(KindId),
}

impl Dependency {
    #[inline(always)]
    pub fn of(op: &Op) -> Self {
        match op {
            Op::Attribute(attribute) => Self::Attribute(*attribute),
            Op::Layer(layer) => Self::Layer(*layer),
            Op::Readings(_) => Self::EveryLayer,
            Op::At | Op::Sees | Op::PlaceOf | Op::Distance => Self::Whereabouts,
            Op::Related(relation) | Op::Tie(relation, _) => Self::Relation(*relation),
            Op::Affords(affordance) => Self::Affordance(*affordance),
            Op::Gather(_, binder) => Self::Population(binder.kind),
            Op::Constant(_)
            | Op::Variable(_)
            | Op::Within(..)
            | Op::Clock
            | Op::Weekday
            | Op::Arithmetic(..)
            | Op::Compare(_)
            | Op::Between
            | Op::IsKind(_)
            | Op::Believes
            | Op::Remembers(_)
            | Op::AmountOf
            | Op::AsAmount(_)
            | Op::Not
            | Op::All
            | Op::Any
            | Op::If => Self::OnlyArguments,
        }
    }
}

/// Whether a condition depends on where some agent is, which changes with every walk.
pub fn reads_whereabouts(model: &Model, condition: &Expr) -> bool {
    let is_agent =
        |arg: &Expr| arg.ty.kind().is_some_and(|kind| model.overlap(kind, model.core.agent));
    condition.contains(&mut |part| match Dependency::of(&part.op) {
        Dependency::Whereabouts => part.args.iter().any(is_agent),
        Dependency::Attribute(attribute) => {
            attribute == model.core.holder && is_agent(&part.args[0])
        }
        Dependency::OnlyArguments
        | Dependency::Layer(_)
        | Dependency::EveryLayer
        | Dependency::Relation(_)
        | Dependency::Affordance(_)
        | Dependency::Population(_) => false,
    })
}
