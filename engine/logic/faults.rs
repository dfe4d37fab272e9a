//! A sum that cannot be done gives `nothing`, and leaves word here for whoever runs the evaluator.
//! Evaluators are made in too many places, and too often, for each to carry a list.

use std::cell::Cell;

use super::Fault;
use crate::base::Number;
use crate::model::{Operator, Site};

thread_local! {
    static FIRST: Cell<Option<Fault>> = const { Cell::new(None) };
}

#[cold]
pub(super) fn note(operator: Operator, right: Number, site: Site) {
    let why = match (operator, right) {
        (Operator::Divide, Number::ZERO) => {
            "it divides by zero; guard it with `if ... then ... else`"
        }
        _ => "its result is too large; a number has 12 digits before the point",
    };
    FIRST.set(FIRST.get().or(site.0.map(|span| Fault { span, why })));
}

/// The first on this thread since this was last called. Call it before the work too, since an
/// earlier one may be of other files.
pub fn take_fault() -> Option<Fault> {
    FIRST.take()
}
