//! Supposes that things were otherwise: that someone were in some place, or had done something.

use super::Situation;
use super::hypothesis::Hypothesis;
use crate::base::Point;
use crate::logic::{Bindings, Fact, commit};
use crate::model::*;

impl Situation<'_> {
    /// Lends `run` this situation with someone put in a place, and on the street, at a point.
    pub fn supposing<T>(
        self,
        person: EntityId,
        (place, point): (EntityId, Option<Point>),
        run: impl FnOnce(Situation) -> T,
    ) -> T {
        let mut supposed = Hypothesis::new(self);
        supposed.write(Fact::Attribute(person, self.model.core.holder), place.into());
        supposed.write(Fact::Position(person), point.into());
        run(Situation { beliefs: &supposed, ..self })
    }
}

/// Whether the effects of some actions, taken in turn, would give any goal a want that it lacks.
/// Each goal comes as its wants and their variables' values.
pub fn would_meet_a_want<'g>(
    situation: Situation,
    steps: &[(ActionId, Values)],
    goals: impl Iterator<Item = (&'g [Need], &'g [Value])>,
) -> bool {
    let mut state = Hypothesis::ignoring_offence(situation);
    let wants =
        goals.flat_map(|(wants, given)| wants.iter().map(move |want| (&want.condition, given)));
    let holds = |state: &Hypothesis, (want, given): (&Expr, &[Value])| {
        want.free >> given.len() == 0
            && state.evaluator().holds(want, &mut Bindings::from_slice(given))
    };
    let unmet: Vec<_> = wants.filter(|&want| !holds(&state, want)).collect();
    for (action, args) in steps.iter().filter(|_| !unmet.is_empty()) {
        let updates = state
            .evaluator()
            .resolve(&situation.model[*action].effects, &mut Bindings::from_slice(args));
        commit(
            situation.model,
            &mut state,
            &updates.unwrap_or_default(),
            situation.now,
            None,
            situation.faults,
        );
    }
    unmet.into_iter().any(|want| holds(&state, want))
}
