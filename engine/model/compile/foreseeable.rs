//! Refuses a `when` whose moment cannot be worked out ahead. Nothing polls, so each side of a
//! comparison must move in straight lines over time.

use crate::model::{Expr, Gather, Op, Operator};

pub fn is_foreseeable(condition: &Expr) -> bool {
    let moves = |expr: &Expr| expr.timed && expr.ty.is_quantity() && changes_smoothly(expr);
    !condition.contains(&mut |part| match part.op {
        Op::Arithmetic(Operator::Multiply, _) => part.args.iter().all(moves),
        Op::Arithmetic(Operator::Divide, _) => moves(&part.args[1]),
        Op::Gather(Gather::Most | Gather::Least, _) => moves(&part.args[1]),
        _ => false,
    })
}

/// Whether a timed amount changes smoothly, and not only in jumps.
fn changes_smoothly(amount: &Expr) -> bool {
    match amount.op {
        Op::Clock | Op::Attribute(_) => true,
        _ => {
            amount.args.iter().any(|arg| arg.timed && arg.ty.is_quantity() && changes_smoothly(arg))
        }
    }
}
