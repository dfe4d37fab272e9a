//! A sum that cannot be done gives `nothing`. The evaluator also notes why, in a log that whoever
//! runs it has lent.

use std::sync::OnceLock;

use super::Fault;
use crate::base::Number;
use crate::model::{Operator, Site};

/// Keeps the first fault, since later ones often follow from it.
#[derive(Debug, Default)]
pub struct FaultLog(OnceLock<Fault>);

impl FaultLog {
    pub fn note(&self, fault: Fault) {
        self.0.get_or_init(|| fault);
    }

    pub fn take(&mut self) -> Option<Fault> {
        self.0.take()
    }

    #[cold]
    pub(super) fn note_failed_sum(&self, operator: Operator, right: Number, site: Site) {
        let why = match (operator, right) {
            (Operator::Divide, Number::ZERO) => {
                "it divides by zero; guard it with `if ... then ... else`"
            }
            _ => "its result is too large; a number has 12 digits before the point",
        };
        if let Some(span) = site.0 {
            self.note(Fault { span, why });
        }
    }
}
