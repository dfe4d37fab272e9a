//! Imagines one step being taken.

use smallvec::SmallVec;

use super::hypothesis::Hypothesis;
use super::{Demand, Situation, Step, Work};
use crate::base::{MINUTE, Number, SECOND, Span};
use crate::logic::{Bindings, Fact, Facts, Fault, Updates, commit};
use crate::model::*;

/// Why a step whose needs hold cannot be taken.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StepError {
    /// One of its things is gone or unfit, or there is no way there.
    Impossible,
    /// It has lately come to nothing.
    Futile(ActionId),
    Effect(Fault),
}

/// In thousandths. The costs of a long plan must add up without overflow.
pub const GREATEST_COST: i64 = 1_000_000_000_000;

/// Roughly, in milliseconds, for someone whose speed is not known. At a usual pace, and with the
/// turns of streets, a metre of straight line takes a second.
pub fn time_to_walk(metres: Number) -> i64 {
    metres.thousandths()
}

impl Situation<'_> {
    /// What `costs` says, in milliseconds.
    fn extra_cost(
        &self,
        facts: &dyn Facts,
        (costs, span): (&Option<Expr>, Span),
        bindings: &mut Bindings,
    ) -> i64 {
        let costs =
            costs.as_ref().and_then(|costs| self.evaluator_over(facts).number(costs, bindings));
        let costs = costs.map_or(0, Number::thousandths);
        if !(0..=GREATEST_COST).contains(&costs) {
            let why = "its `costs` must come to between 0 and 1,000,000,000; guard it with `max(..., 0)`, or divide it";
            self.faults.note(Fault { span, why });
        }
        costs.clamp(0, GREATEST_COST) * (MINUTE / 1000)
    }

    /// What an action costs the agent, in milliseconds, apart from any travel.
    pub(super) fn action_cost(
        &self,
        facts: &dyn Facts,
        id: ActionId,
        bindings: &mut Bindings,
    ) -> i64 {
        let (model, evaluator) = (self.model, self.evaluator_over(facts));
        let count = model[id].signature.parameters.len();
        let mut cost = self.cost_apart_from_offence(facts, id, bindings);
        for (norm, _) in evaluator.kept_norms_on(self.agent, id, &bindings[..count]) {
            // A point of offence weighs as much as a minute. What a norm requires is added
            // afterwards.
            if model[norm].timing == Timing::Never {
                cost += model[norm].offence.thousandths().min(1 << 30) * (MINUTE / 1000);
            }
        }
        cost
    }

    fn cost_apart_from_offence(
        &self,
        facts: &dyn Facts,
        id: ActionId,
        bindings: &mut Bindings,
    ) -> i64 {
        let (action, evaluator) = (&self.model[id], self.evaluator_over(facts));
        let takes =
            action.takes.as_ref().and_then(|takes| evaluator.draw(takes, bindings, None).number());
        self.extra_cost(facts, (&action.costs, action.signature.span), bindings)
            + takes.map_or(0, |time| time.thousandths().clamp(0, 1 << 40))
    }
}

impl Hypothesis<'_> {
    pub fn step(&self, work: Work, args: Values) -> Step {
        Step { first_imagined: self.next_imagined(), ..Step::new(work, args) }
    }

    /// Where to walk so as to be at a thing: its places, or the thing itself if it is on the
    /// street, or is someone on their way across an open place.
    pub fn destinations(&self, target: EntityId) -> SmallVec<[EntityId; 2]> {
        let evaluator = self.evaluator();
        let mut places = evaluator.places_at(target);
        let model = self.situation.model;
        if model.is_agent(target) && self.position(target, self.situation.now).is_some() {
            places.retain(|&mut place| evaluator.attribute(place, model.core.roofed) != Value::NO);
        }
        if places.is_empty() && evaluator.position(target).is_some() {
            places.push(target);
        }
        places
    }

    /// The place in which a walk to one of those destinations ends.
    pub fn arrival(&self, destination: EntityId) -> Option<EntityId> {
        match self.situation.model.is_place(destination) {
            true => Some(self.situation.terrain.arrival(destination)),
            false => self.evaluator().place_of(destination),
        }
    }

    pub fn walk_to(&self, destination: EntityId) -> Step {
        let Situation { model, agent, .. } = self.situation;
        let action = if model.is_place(destination) { model.core.go } else { model.core.approach };
        self.step(Work::Action(action), Values::from_slice(&[agent.into(), destination.into()]))
    }

    pub fn can_walk_to(&self, place: EntityId) -> bool {
        let Situation { model, terrain, agent, .. } = self.situation;
        let evaluator = self.evaluator();
        // Someone who is being carried cannot walk.
        let mut holders =
            evaluator.outwards(agent).skip(1).take_while(|&holder| !model.is_agent(holder));
        let here =
            holders.find(|&holder| model.is_place(holder)).and_then(|place| terrain.zone(place));
        here.is_some() && here == terrain.zone(place)
    }

    /// The place to which some work of the agent's travels, if a gate lies in between.
    pub fn destination_beyond_gates(
        &self,
        work: Work,
        bindings: &mut Bindings,
    ) -> Option<EntityId> {
        let (Situation { model, agent, .. }, Work::Action(action)) = (self.situation, work) else {
            return None;
        };
        let travel = model[action].travel.as_ref().filter(|_| bindings[0] == agent.into())?;
        let destination = self.destination(travel, bindings)?;
        (!self.can_walk_to(self.arrival(destination)?)).then_some(destination)
    }

    pub(super) fn destination(&self, travel: &Travel, bindings: &mut Bindings) -> Option<EntityId> {
        match travel {
            Travel::To(place) => self
                .evaluator()
                .entity(place, bindings)
                .filter(|&thing| self.situation.model.is_place(thing)),
            Travel::After(quarry, _) => {
                self.destinations(self.evaluator().entity(quarry, bindings)?).first().copied()
            }
        }
    }

    /// Whether each need of a step holds, or is for someone else to see to.
    pub fn is_ready_for(&self, step: &Step) -> bool {
        let bindings = &mut step.bindings();
        step.work.needs(self.situation.model).iter().all(|need| {
            self.evaluator().holds(&need.condition, bindings)
                || self.situation.leaves_to_others(step.work, &need.condition, &step.args)
        })
    }

    /// The agent's norms that forbid an action in this state, with their arguments.
    pub fn forbidding_norms(&self, action: ActionId, args: &[Value]) -> Vec<(NormId, Values)> {
        let Situation { model, agent, .. } = self.situation;
        let mut norms = self.evaluator().kept_norms_on(agent, action, args);
        norms.retain(|&(norm, _)| model[norm].timing == Timing::Never);
        norms
    }

    /// Those that forbid a step, or a place that it would pass through.
    pub fn breaches_by(&self, step: &Step) -> Vec<(NormId, Values)> {
        let Some(action) = step.action() else { return Vec::new() };
        let mut norms = self.forbidding_norms(action, &step.args);
        norms.extend(self.trespasses(step));
        norms
    }

    /// Takes a step whose needs hold, and gives its cost.
    pub fn take(&mut self, step: &Step) -> Result<i64, StepError> {
        let Situation { model, now, agent, faults, .. } = self.situation;
        let bindings = &mut step.bindings();
        let performer = step.args[0]
            .entity()
            .filter(|performer| {
                performer.is_imagined() || model.may_perform(performer.kind(), step.work.task())
            })
            .ok_or(StepError::Impossible)?;
        let (id, action) = match step.work {
            Work::Method(event, method) => {
                let costs = &model[event].methods[method as usize].costs;
                return Ok(self.situation.extra_cost(
                    self,
                    (costs, model[event].signature.span),
                    bindings,
                ));
            }
            Work::Action(id) => (id, &model[id]),
        };
        let can_play = |role: &Role| {
            step.args[role.slot].entity().is_some_and(|player| model.can_play(player.kind(), role))
        };
        if !step.args.iter().all(|arg| arg.entity().is_some_and(|entity| self.exists(entity)))
            || !action.roles[1..].iter().all(can_play)
        {
            return Err(StepError::Impossible);
        }
        if (self.situation.is_futile)(id, &step.args) {
            return Err(StepError::Futile(id));
        }
        let mut cost = self.wait_before(id, &step.args);
        if performer != agent || action.roles.len() > 1 {
            cost += self.bring_participants(step, bindings);
        }
        if self.counts_offence {
            cost += self.situation.action_cost(self, id, bindings);
            cost += self.evaluator().offence_as_time(&self.trespasses(step));
        } else {
            cost += self.situation.cost_apart_from_offence(self, id, bindings);
        }
        if let Some(travel) = &action.travel {
            cost +=
                self.travel(performer, action, travel, bindings).ok_or(StepError::Impossible)?;
        }
        if !action.effects.is_empty() {
            let mut updates = Updates::new();
            let narrowed = self.focus.as_ref().map(|focus| focus.narrow(model, &action.effects));
            self.evaluator()
                .resolve_into(narrowed.as_ref().unwrap_or(&action.effects), bindings, &mut updates)
                .map_err(StepError::Effect)?;
            self.reserve_imagined(step.first_imagined);
            commit(model, self, &updates, now, None, faults);
            if self.follows_minds {
                self.disclose(id, &step.args, &updates);
            }
        } else if self.follows_minds {
            self.disclose(id, &step.args, &[]);
        }
        // Every step costs something, so that the shorter of two free plans wins.
        Ok(cost.max(SECOND))
    }

    /// How long the agent expects to wait until all the people and things of a step are free.
    fn wait_before(&self, action: ActionId, args: &[Value]) -> i64 {
        let Situation { model, agent, wait_for, .. } = self.situation;
        if model.is_errand(action) {
            return 0;
        }
        let demand = Demand { action, args, is_here: !self.has_moved(agent) };
        let occupied = self.evaluator().values(&model[action].occupies, &mut args.into());
        let things = args.iter().chain(&occupied).filter_map(|thing| thing.entity());
        let others = things.filter(|&thing| thing != agent && !thing.is_imagined());
        others.map(|other| wait_for(other, Some(demand))).max().unwrap_or(0)
    }

    /// Moves the other agents in a step to where it needs them. Gives the longest of their walks.
    fn bring_participants(&mut self, step: &Step, bindings: &mut Bindings) -> i64 {
        let mut longest = 0;
        for Need { condition, .. } in step.work.needs(self.situation.model) {
            let evaluator = self.evaluator();
            if condition.op == Op::At
                && self.situation.leaves_to_others(step.work, condition, &step.args)
                && !evaluator.holds(condition, bindings)
                && let Some(who) = evaluator.entity(&condition.args[0], bindings)
                && let Some(target) = evaluator.entity(&condition.args[1], bindings)
                && let Some(&destination) = self.destinations(target).first()
                && self.situation.model.is_agent(who)
            {
                let walk = evaluator.walking_distance(who, destination).map_or(0, time_to_walk);
                longest = longest.max(walk);
                self.put_at(who, destination);
            }
        }
        longest
    }

    fn travel(
        &mut self,
        who: EntityId,
        action: &Action,
        travel: &Travel,
        bindings: &mut Bindings,
    ) -> Option<i64> {
        let (model, evaluator) = (self.situation.model, self.evaluator());
        let destination = self.destination(travel, bindings)?;
        if who == self.situation.agent && !self.can_walk_to(self.arrival(destination)?) {
            return None;
        }
        let speed = match &action.speed {
            Some(speed) => evaluator.number(speed, bindings),
            None => evaluator.attribute(who, model.core.speed).number(),
        };
        let metres = evaluator.walking_distance(who, destination).unwrap_or_default();
        let cost = super::rough_walking_time(metres, speed?)?;
        let partners =
            action.roles[1..].iter().filter_map(|role| Some((bindings[role.slot].entity()?, role)));
        let along: SmallVec<[EntityId; 2]> = partners
            .filter(|&(partner, role)| {
                model.comes_along(partner.kind(), role) && evaluator.is_at(partner, who)
            })
            .map(|(partner, _)| partner)
            .collect();
        along.into_iter().chain([who]).for_each(|mover| self.put_at(mover, destination));
        Some(cost)
    }

    fn put_at(&mut self, who: EntityId, destination: EntityId) {
        let model = self.situation.model;
        let point = (!model.is_place(destination))
            .then(|| self.evaluator().position(destination))
            .flatten();
        self.write(Fact::Attribute(who, model.core.holder), self.arrival(destination).into());
        if point.is_some() || self.has_changed(&Fact::Position(who)) {
            self.write(Fact::Position(who), point.into());
        }
    }
}
