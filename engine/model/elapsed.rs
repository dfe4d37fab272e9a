//! The lines of an action that read `elapsed`, which is how long the action has run.

use super::{Action, Change, Effect, Expr, MAX_SLOTS, Moment, Slot, Type, Value};
use crate::base::{Millis, Number};

/// No rule has a variable here, so it stands for `elapsed`.
const SLOT: Slot = MAX_SLOTS;

/// The lines as they were written. In the action's own effects and words, `elapsed` has been
/// replaced by the least that the action `takes`, which is what plans count on.
#[derive(Clone, Debug, Default)]
pub struct ByElapsed {
    /// Each with its position among the action's effects.
    pub effects: Vec<(usize, Effect)>,
    pub blanks: Vec<(Moment, Vec<Expr>)>,
}

impl Expr {
    pub(super) fn elapsed() -> Self {
        Self::variable(SLOT, Type::Duration)
    }

    pub(super) fn reads_elapsed(&self) -> bool {
        self.mentions(SLOT)
    }

    pub(super) fn with_elapsed(&self, duration: &Expr) -> Self {
        match self.slot() {
            Some(SLOT) => duration.clone(),
            _ if !self.reads_elapsed() => self.clone(),
            _ => self.with_args(self.args.iter().map(|arg| arg.with_elapsed(duration)).collect()),
        }
    }
}

impl Effect {
    pub(super) fn reads_elapsed(&self) -> bool {
        self.change.reads().into_iter().chain(&self.condition).any(Expr::reads_elapsed)
    }

    pub(super) fn with_elapsed(&self, duration: &Expr) -> Self {
        let mut effect = self.clone();
        if let Change::Add { subject, amount, .. } = &mut effect.change {
            for part in [subject, amount].into_iter().chain(&mut effect.condition) {
                *part = part.with_elapsed(duration);
            }
        }
        effect
    }
}

impl ByElapsed {
    /// The values of the variables of its lines, for an action that has run so long.
    pub fn bindings<B: FromIterator<Value>>(args: &[Value], elapsed: Millis) -> B {
        let blanks = std::iter::repeat_n(Value::NOTHING, SLOT - args.len());
        let elapsed = Number::from_thousandths(elapsed).into();
        args.iter().copied().chain(blanks).chain([elapsed]).collect()
    }

    /// All of the action's effects, with those that read `elapsed` as they were written.
    pub fn all_effects<'a>(&'a self, action: &'a Action) -> impl Iterator<Item = &'a Effect> {
        action.effects.iter().enumerate().map(|(position, planned)| {
            let written = self.effects.iter().find(|(other, _)| *other == position);
            written.map_or(planned, |(_, effect)| effect)
        })
    }

    /// `None` if what is said at that moment does not read `elapsed`.
    pub fn blanks_at(&self, moment: Moment) -> Option<&[Expr]> {
        Some(&self.blanks.iter().find(|(when, _)| *when == moment)?.1)
    }
}
