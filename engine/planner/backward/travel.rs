//! Gets the agent somewhere: on foot within a zone, and through gates between zones.

use smallvec::smallvec;

use super::{
    AgendaItem, Alternative, Backtrack, Cause, Frame, Progress, Search, StepPosition, Want,
};
use crate::logic::{Bindings, Fact};
use crate::model::*;
use crate::planner::catalog::{Achiever, least_cost};
use crate::planner::fingerprint::fingerprint;
use crate::planner::outcome::Topic;
use crate::planner::{Gate, Snag, Work};

impl<'a> Search<'a> {
    /// Offers the ways to change whether one thing is at another.
    pub(super) fn offer_whereabouts(&mut self, want: Want<'a>, bindings: &mut Bindings) {
        let (model, agent, args) =
            (self.situation.model, self.situation.agent, &want.condition.args);
        args.iter().for_each(|arg| self.mark_incomplete_if_changeable(arg));
        let evaluator = self.state.evaluator();
        let Some((thing, target)) =
            evaluator.entity(&args[0], bindings).zip(evaluator.entity(&args[1], bindings))
        else {
            return;
        };
        let comes_along = |entity| evaluator.outwards(entity).any(|holder| holder == agent);
        let destination = match (comes_along(thing), comes_along(target)) {
            (true, false) => Some(target),
            (false, true) => Some(thing),
            _ => None,
        };
        let places = destination
            .filter(|_| want.wanted)
            .map(|there| self.state.destinations(there))
            .unwrap_or_default();
        let target_place = evaluator.places_at(target).first().copied();
        for &place in &places {
            self.offer(AgendaItem::GoTo {
                place,
                position: StepPosition::default(),
                cause: Some(want.cause),
            });
        }
        // Only the agent's own walks are all tried here. Other ways are left to a complete search.
        let movers = self.situation.catalog.achievers(Topic::Attribute(model.core.holder));
        let can_be_moved = |entity: EntityId| {
            movers.iter().any(|mover| {
                !mover.outcome.creates()
                    && mover.outcome.terms[0]
                        .kind()
                        .is_some_and(|kind| model.is_a(entity.kind(), kind))
            })
        };
        self.is_incomplete |= !want.wanted || can_be_moved(thing) || can_be_moved(target);
        if can_be_moved(thing) {
            let place = target_place
                .filter(|_| want.wanted)
                .map(|place| self.variables.constant(place.into()));
            let cells = smallvec![Some(self.variables.constant(thing.into())), place];
            self.offer_setters(want, model.core.holder, cells);
        }
    }

    /// Offers a walk for `me.place is somewhere`, or the same said with `holder`.
    pub(super) fn offer_walk_to_place(&mut self, want: Want<'a>, bindings: &mut Bindings) -> bool {
        let (model, atom) = (self.situation.model, want.condition);
        if atom.op != Op::Compare(Comparison::Is)
            || atom.free & self.variables.load(want.frame).1 != 0
        {
            return false;
        }
        for (read, other) in [(&atom.args[0], &atom.args[1]), (&atom.args[1], &atom.args[0])] {
            let evaluator = self.state.evaluator();
            if (read.op == Op::PlaceOf || read.op == Op::Attribute(model.core.holder))
                && evaluator.entity(&read.args[0], bindings) == Some(self.situation.agent)
            {
                self.is_incomplete = true;
                let place = evaluator
                    .entity(other, bindings)
                    .filter(|&place| want.wanted && model.is_place(place));
                let Some(place) = place else { continue };
                self.offer(AgendaItem::GoTo {
                    place,
                    position: StepPosition::default(),
                    cause: Some(want.cause),
                });
                return true;
            }
        }
        false
    }

    pub(super) fn go_to(
        &mut self,
        place: EntityId,
        position: StepPosition,
        cause: Option<u32>,
    ) -> Progress {
        let (model, terrain, agent) =
            (self.situation.model, self.situation.terrain, self.situation.agent);
        let (here, there) = (
            self.state.evaluator().place_of(agent),
            self.state.arrival(place).ok_or(Backtrack::DeadEnd)?,
        );
        if (here == Some(there) && model.is_place(place))
            || (position.within.is_some() && self.state.evaluator().is_at(agent, place))
        {
            return Ok(());
        }
        let cause =
            self.add_cause(Cause { destination: Some(place), parent: cause, ..Cause::default() });
        if self.state.can_walk_to(there) {
            let walk = self.state.walk_to(place);
            if let Some(norm) = self.norm_in_the_way(&walk) {
                self.push(AgendaItem::GoTo { place, position, cause: Some(cause) });
                return self.get_round(norm, Some(cause));
            }
            self.add_step(walk, Frame::default(), position, Some(cause))?;
            return self.spend(0);
        }
        let zones = here
            .and_then(|here| terrain.zone(here))
            .zip(terrain.zone(there))
            .filter(|(from, to)| from != to);
        let Some((from, to)) = zones else { return self.dead_end(cause) };
        // A gate already crossed may not lead back.
        self.is_incomplete |= self.state.has_changed(&Fact::Attribute(agent, model.core.holder))
            && self.steps.iter().filter_map(|(step, _)| step.action()).any(|id| model[id].crosses);
        let entering = self.pursue(cause, fingerprint(to)).ok_or(Backtrack::DeadEnd)?;
        self.push(AgendaItem::GoTo { place, position, cause: Some(cause) });

        let mut gates = terrain.gates_into(to, from);
        gates.sort_by_key(|gate| {
            let crossing = model[gate.way.kind()].crossed_by;
            let cost = crossing.map(|action| least_cost(model, Work::Action(action)));
            let lot = self.state.evaluator().tie_break(agent, gate.way);
            (terrain.zone(gate.near) != Some(from), cost, lot)
        });
        let (first, likeliest) = (self.choices.len(), gates.first().map(|gate| gate.way));
        for gate in gates {
            let action = model[gate.way.kind()]
                .crossed_by
                .filter(|&id| model.may_perform(agent.kind(), Task::Action(id)));
            if let Some(achiever) =
                action.and_then(|action| self.situation.catalog.crossing(action))
            {
                self.choices
                    .push(Alternative::Cross { achiever, gate, cause: Some(entering) }.into());
            }
        }
        match likeliest {
            _ if self.choices.len() > first => self.open_choices(first),
            Some(way) => self.snagged(Some(cause), Snag::Barred(way)),
            None => self.dead_end(cause),
        }
    }

    pub(super) fn cross(
        &mut self,
        achiever: &'a Achiever,
        gate: Gate,
        cause: Option<u32>,
    ) -> Progress {
        let frame = self.frame_for(achiever.variables.iter().copied());
        self.variables.assign(frame.cell(1), gate.way.into());
        self.variables.assign(frame.cell(frame.len as usize - 1), gate.near.into());
        self.begin(achiever.work, &achiever.needs, frame, StepPosition::default(), cause)
    }
}
