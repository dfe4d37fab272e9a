//! Compiles the uses of `elapsed` in an action.

use super::checker::Checker;
use crate::model::*;
use crate::syntax::tree::{self, Clause, Name};

/// An action that is cut short may only change amounts, since anything else would be half done.
pub fn may_read_elapsed(clause: &Clause) -> bool {
    matches!(
        clause,
        Clause::Says(Moment::Afterwards | Moment::Interrupted, _)
            | Clause::Effect(tree::Effect {
                change: tree::Change::Rises(..) | tree::Change::Falls(..),
                ..
            })
    )
}

impl Checker<'_> {
    pub fn elapsed(&mut self, name: &Name) -> Option<Expr> {
        if self.may_read_elapsed {
            return Some(Expr::elapsed());
        }
        self.model.names.report(&name.text, self.problems, || {
            let hint = "it is how long an action has run, and goes in that action's `rises by`, \
                        `falls by`, `says afterwards` and `says if interrupted`";
            crate::base::Problem::new(name.span, "`elapsed` means nothing here", hint)
        })
    }

    /// Moves the lines that read `elapsed` aside, and leaves in their place what plans count on.
    pub fn set_elapsed_aside(&mut self, action: &mut Action, has_takes_line: bool) {
        let no_time = Expr::constant(crate::base::Number::ZERO, Type::Duration);
        let planned = action.takes.as_ref().map_or(&no_time, |takes| &takes.low);
        let (mut written, mut first_use) = (ByElapsed::default(), None);
        for (position, effect) in action.effects.iter_mut().enumerate() {
            if effect.reads_elapsed() {
                first_use.get_or_insert(effect.span);
                let replacement = effect.with_elapsed(planned);
                written.effects.push((position, std::mem::replace(effect, replacement)));
            }
        }
        for (moment, says) in &mut action.says {
            if says.blanks.iter().any(Expr::reads_elapsed) {
                first_use = first_use.or(says.lines.first().map(|line| line.span));
                let blanks = says.blanks.iter().map(|blank| blank.with_elapsed(planned)).collect();
                written.blanks.push((*moment, std::mem::replace(&mut says.blanks, blanks)));
            }
        }
        let Some(span) = first_use else { return };
        if action.takes.is_none() && !has_takes_line {
            let message = "this reads `elapsed`, but the action has no length of its own";
            self.problems.error(span, message, "give it a `takes` line");
        }
        action.by_elapsed = Some(Box::new(written));
    }
}
