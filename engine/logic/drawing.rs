//! Draws one match of some conditions, with each as likely as any other.

use smallvec::SmallVec;

use super::{Bindings, Evaluator, GO_ON, Source, Unbound};
use crate::base::Dice;
use crate::model::*;

/// Gives each thing of a kind as often as any other. It may also give one that is gone.
pub type Guess<'g> = &'g dyn Fn(KindId, &mut Dice) -> Option<EntityId>;

impl Evaluator<'_> {
    /// Guessing is quick when many things would do, and listing them all is quick when an index
    /// gives few. Both are even, so they take turns, with more work each time, until one succeeds.
    /// `accepts` has the last word on a match.
    pub fn draw_match(
        &self,
        conditions: &[&Expr],
        open: &[Unbound],
        bindings: &mut Bindings,
        dice: &mut Dice,
        guess: Guess,
        accepts: &dyn Fn(&mut Bindings) -> bool,
    ) -> Option<Bindings> {
        let unbound = open.iter().fold(0, |slots: Slots, (slot, _)| slots | 1 << slot);
        let (mut varying, fixed): (SmallVec<[&Expr; 8]>, SmallVec<[&Expr; 8]>) =
            conditions.iter().copied().partition(|condition| condition.free & unbound != 0);
        if !fixed.iter().all(|condition| self.holds(condition, bindings)) {
            return None;
        }
        // What an index would have ruled out is ruled out first, so that it causes no fault.
        varying.sort_by_key(|condition| {
            open.iter()
                .all(|&(slot, _)| matches!(Source::of(condition, slot, unbound), Source::Kind))
        });
        let mut guesses: usize = 2;
        loop {
            for _ in 0..guesses {
                self.count_looks(open.len());
                for &(slot, kind) in open {
                    bindings[slot] = guess(kind, dice)?.into();
                }
                let exists = |&(slot, _): &Unbound| {
                    bindings[slot].entity().is_some_and(|thing| self.facts.exists(thing))
                };
                if open.iter().all(exists)
                    && varying.iter().all(|condition| self.holds(condition, bindings))
                    && accepts(bindings)
                {
                    return (!self.has_run_away()).then(|| bindings.clone());
                }
                if self.has_run_away() {
                    return None;
                }
            }
            let (mut matches, mut drawn) = (0, None);
            let listing =
                self.each_match(&varying, open, bindings, &mut (4 * guesses), &mut |found| {
                    if accepts(found) {
                        matches += 1;
                        if dice.below(matches) == 0 {
                            drawn = Some(found.clone());
                        }
                    }
                    GO_ON
                });
            if self.has_run_away() {
                return None;
            }
            if listing.is_continue() {
                return drawn;
            }
            guesses *= 4;
        }
    }
}
