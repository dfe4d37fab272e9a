//! A need for some thing, not yet chosen, to be at a place.

use smallvec::smallvec;

use super::{Needs, Search, Want};
use crate::logic::Bindings;
use crate::model::*;
use crate::planner::Work;
use crate::planner::outcome::Topic;

impl<'a> Search<'a> {
    /// Offers what would put such a thing there. False if the agent might instead carry one there,
    /// which can only be found by trying each thing of the kind. It will not carry what cannot be
    /// moved, or what the step is to pick up from that very place.
    pub(super) fn offer_deliveries(
        &mut self,
        want: Want<'a>,
        needs: Needs<'a>,
        bindings: &mut Bindings,
        open: Slots,
    ) -> bool {
        let (model, holder) = (self.situation.model, self.situation.model.core.holder);
        let (Op::At, [thing, target]) = (&want.condition.op, &want.condition.args[..]) else {
            return false;
        };
        let (Some(slot), Some(kind)) = (thing.slot(), thing.ty.kind()) else { return false };
        let place =
            (target.free & open == 0).then(|| self.state.evaluator().value(target, bindings));
        let Some(place) =
            place.filter(|place| place.entity().is_none_or(|place| model.is_place(place)))
        else {
            return false;
        };
        let picks_it_up = |effect: &Effect| {
            matches!(&effect.change, Change::Set { subject, attribute, .. }
                if *attribute == holder && subject.slot() == Some(slot))
        };
        let is_picked_up = matches!(needs, Needs::Listed(_, Some(Work::Action(action)))
            if model[action].effects.iter().any(picks_it_up));
        let movers = self.situation.catalog.achievers(Topic::Attribute(holder)).iter();
        let mut movers = movers.map(|mover| &mover.outcome).filter(|outcome| {
            let moved = outcome.terms[0].kind().filter(|_| !outcome.creates());
            moved.is_some_and(|moved| model.overlap(kind, moved))
        });
        let can_move = model.overlap(kind, model.core.agent) || movers.clone().next().is_some();
        if (can_move && !is_picked_up) || self.situation.catalog.can_change(model, target) {
            return false;
        }
        // What puts a thing in a room or a cupboard there is left to a complete search.
        self.is_incomplete |= movers.any(|outcome| {
            outcome.terms[1].kind().is_none_or(|holder| !model.is_a(holder, model.core.agent))
        });
        if place != Value::NOTHING {
            let cells =
                smallvec![Some(want.frame.cell(slot)), Some(self.variables.constant(place))];
            self.offer_setters(want, holder, cells);
        }
        true
    }
}
