//! What layers say of a thing, which groups an agent is in, and which norms an action touches.

use super::{Bindings, Evaluator};
use crate::base::Number;
use crate::model::*;

impl<'a> Evaluator<'a> {
    /// An agent has only its own tag. Anything else falls back on what it is in, and then on the
    /// ground below it. Switching a layer off blanks all but who people are.
    pub fn annotation(&self, thing: EntityId, layer: AttributeId) -> Value {
        let tag = |own| Some(self.attribute(own, layer)).filter(|&tag| tag != Value::NOTHING);
        if self.model.is_agent(thing) {
            return tag(thing).into();
        }
        let own = self.outwards(thing).filter(|&own| !self.model.is_agent(own)).find_map(tag);
        own.or_else(|| Some(self.facts.painted(layer, self.position(thing)?)))
            .filter(|_| self.heeds(layer))
            .into()
    }

    fn heeds(&self, layer: AttributeId) -> bool {
        self.reads_all_layers || self.facts.is_switched_on(layer)
    }

    /// In the order in which they win.
    pub fn groups(&self, agent: EntityId) -> impl Iterator<Item = &'a Group> + use<'a> {
        let own = *self;
        self.model.groups.iter().filter(move |group| own.is_in(agent, group))
    }

    pub fn is_in(&self, agent: EntityId, group: &Group) -> bool {
        self.holds(&group.members, &mut Bindings::from_slice(&[agent.into()]))
    }

    /// A stance of the agent's groups decides. Failing that, its own branch of the layer is friendly.
    pub fn reading(&self, agent: EntityId, layer: &Layer, value: Value) -> Reading {
        let Some(value) = value.word().filter(|_| self.heeds(layer.attribute)) else {
            return Reading::Unknown;
        };
        let applies = |own: &&(AttributeId, WordId, Reading)| {
            own.0 == layer.attribute && layer.is_within(value, own.1)
        };
        let stance = self.groups(agent).find_map(|group| group.stances.iter().rfind(applies));
        let own = self.attribute(agent, layer.attribute).word();
        let is_kin =
            own.is_some_and(|own| layer.is_within(value, own) || layer.is_within(own, value));
        stance.map_or(if is_kin { Reading::Friendly } else { Reading::Unknown }, |stance| stance.2)
    }

    /// Each layer's value on a thing. The street is read where the agent stands on it.
    pub fn annotations(
        &self,
        agent: EntityId,
        thing: EntityId,
    ) -> impl Iterator<Item = (&'a Layer, Value)> {
        let underfoot =
            (thing == self.model.core.outdoors()).then(|| self.position(agent)).flatten();
        self.model.layers.iter().map(move |layer| match underfoot {
            Some(point) => (layer, self.facts.painted(layer.attribute, point)),
            None => (layer, self.annotation(thing, layer.attribute)),
        })
    }

    pub fn readings(&self, agent: EntityId, thing: EntityId) -> impl Iterator<Item = Reading> {
        self.annotations(agent, thing).map(move |(layer, value)| self.reading(agent, layer, value))
    }

    /// By how much an agent's groups multiply a goal's priority.
    pub fn weight(&self, agent: EntityId, goal: GoalId) -> Number {
        let given = |group: &Group| group.weights.iter().find(|own| own.0 == goal).map(|own| own.1);
        if self.may_have(agent, goal) {
            self.groups(agent).find_map(given).unwrap_or(Number::ONE)
        } else {
            Number::ZERO
        }
    }

    pub fn may_have(&self, agent: EntityId, goal: GoalId) -> bool {
        self.model[goal]
            .only_for
            .as_ref()
            .is_none_or(|own| self.holds(own, &mut Bindings::from_slice(&[agent.into()])))
    }

    pub fn keeps(&self, agent: EntityId, norm: NormId) -> bool {
        let (norm, bindings) = (&self.model[norm], &mut Bindings::from_slice(&[agent.into()]));
        self.model.is_a(agent.kind(), norm.variables[0].kind) && self.holds(&norm.keepers, bindings)
    }

    /// The places that an action would take its performer into, innermost first. To run somewhere,
    /// to carry something there or to climb in is also to go there, and a room is in its building.
    fn entered(&self, action: &Action, args: &[Value]) -> Option<Values> {
        let destination = match (&action.travel, action.effects.last().map(|own| &own.change)) {
            (Some(Travel::To(place)), _) => place,
            (_, Some(Change::Set { value, .. })) if action.crosses => value,
            _ => return None,
        };
        let (walker, places) = (
            args[0].entity()?,
            self.outwards(self.entity(destination, &mut Bindings::from_slice(args))?),
        );
        Some(places.take_while(|&place| !self.is_at(walker, place)).map(Value::from).collect())
    }

    /// The norms that bear on an action here and now, whoever keeps them, with their arguments.
    pub fn norms_on(&self, action: ActionId, args: &[Value]) -> Vec<(NormId, Values)> {
        let (model, mut found) = (self.model, Vec::new());
        let entered =
            std::cell::LazyCell::new(|| self.entered(&model[action], args).unwrap_or_default());
        // A manner of walking does not call for itself, and cannot replace a door.
        let is_exempt = |norm: &Norm| {
            norm.timing == Timing::Instead
                && norm.requires.as_ref().is_some_and(|own| own.task == Task::Action(action))
        };
        for (index, norm) in model.norms.iter().enumerate().filter(|own| !is_exempt(own.1)) {
            let parameters = &norm.signature.parameters;
            let fits = |own: &Values| {
                let kinds_fit = own.iter().zip(parameters).all(|(arg, own)| {
                    arg.entity().is_some_and(|arg| model.is_a(arg.kind(), own.kind))
                });
                kinds_fit && self.holds(&norm.when, &mut Bindings::from_slice(own))
            };
            for upon in &norm.triggers {
                let bind = |happened: &[Value]| {
                    upon.bind(happened, smallvec::smallvec![Value::NOTHING; parameters.len()])
                        .filter(fits)
                };
                let bound = match upon.action {
                    _ if upon.action != model.core.go => {
                        (upon.action == action).then(|| bind(args)).flatten()
                    }
                    _ if norm.timing == Timing::Instead && model[action].crosses => None,
                    _ => entered.iter().find_map(|&place| bind(&[args[0], place])),
                };
                found.extend(bound.map(|own| (NormId::new(index), own)));
            }
        }
        found
    }

    /// Those of them that bind one agent, and that it keeps.
    pub fn own_norms_on(
        &self,
        agent: EntityId,
        action: ActionId,
        args: &[Value],
    ) -> Vec<(NormId, Values)> {
        let mut norms = self.norms_on(action, args);
        norms.retain(|(norm, own)| own[0] == agent.into() && self.keeps(agent, *norm));
        norms
    }

    /// Whether an action is what a norm requires.
    pub fn fulfils(&self, norm: NormId, bound: &[Value], action: ActionId, args: &[Value]) -> bool {
        self.model[norm]
            .requires
            .as_ref()
            .filter(|call| call.task == Task::Action(action))
            .is_some_and(|call| {
                let is_open = |arg: &Expr| arg.slot().is_some_and(|slot| slot >= bound.len());
                call.args.iter().zip(args).all(|(own, &arg)| {
                    is_open(own) || self.value(own, &mut Bindings::from_slice(bound)) == arg
                })
            })
    }
}
