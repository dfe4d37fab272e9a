//! Refuses a `when` whose moment cannot be worked out ahead. Nothing polls, so each side of a
//! comparison must move in straight lines over time.

use crate::model::{Expr, Gather, Op, OpInput, Operator};

pub fn is_foreseeable(condition: &Expr) -> bool {
    let moves = |expr: &Expr| expr.timed && expr.ty.is_quantity() && changes_smoothly(expr);
    !condition.contains(&mut |part| match part.op {
        Op::Arithmetic(Operator::Multiply, _) => part.args.iter().all(moves),
        Op::Arithmetic(Operator::Divide, _) => moves(&part.args[1]),
        Op::Gather(Gather::Most | Gather::Least, _) => moves(&part.args[1]),
        // These keep straight lines straight, or change only in jumps.
        Op::Arithmetic(Operator::Add | Operator::Subtract, _)
        | Op::Gather(Gather::Some | Gather::Count | Gather::Total, _)
        | Op::Constant(_)
        | Op::Variable(_)
        | Op::Attribute(_)
        | Op::Layer(_)
        | Op::Within(..)
        | Op::Readings(_)
        | Op::PlaceOf
        | Op::Clock
        | Op::Weekday
        | Op::Distance
        | Op::Compare(_)
        | Op::Between
        | Op::IsKind(_)
        | Op::At
        | Op::Sees
        | Op::Believes
        | Op::Affords(_)
        | Op::Related(_)
        | Op::Tie(..)
        | Op::Remembers(_)
        | Op::AmountOf
        | Op::AsAmount(_)
        | Op::Not
        | Op::All
        | Op::Any
        | Op::If => false,
    })
}

/// Whether a timed amount changes smoothly, and not only in jumps.
fn changes_smoothly(amount: &Expr) -> bool {
    match amount.op.input() {
        OpInput::Clock | OpInput::Attribute(_) | OpInput::Relation(_) => true,
        OpInput::Nothing
        | OpInput::Layer(_)
        | OpInput::AllLayers
        | OpInput::Positions
        | OpInput::Sight
        | OpInput::Beliefs
        | OpInput::Offers(_)
        | OpInput::Memories
        | OpInput::Things => {
            amount.args.iter().any(|arg| arg.timed && arg.ty.is_quantity() && changes_smoothly(arg))
        }
    }
}
