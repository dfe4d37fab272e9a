//! Which way an agent would walk.

use super::View;
use crate::base::Number;
use crate::logic::Evaluator;
use crate::model::*;
use crate::sim::space::{Node, Spot, Trip};

/// To someone who avoids it, a metre of hostile ground is as long as this many of any other.
const HOSTILE_GROUND_FACTOR: i64 = 5;

/// Where a walk is to end.
#[derive(Clone, Copy)]
pub struct Journey {
    pub end: Spot,
    /// The place that is gone to, if it is not a chase.
    pub destination: Option<EntityId>,
    pub speed: Number,
}

/// The shortest, allowing for hostile ground and for the places that the agent believes its norms forbid.
pub fn find_trip(view: &View, agent: EntityId, start: Spot, journey: Journey) -> Option<Trip> {
    let Journey { end, destination, speed } = journey;
    let (present, ground) = (view.present(), &view.world.ground);
    let truth = present.truth();
    let is_there = view.world.spot(agent, view.now) == Some(start);
    let place = if is_there { view.world.holder(agent)? } else { ground.node(start.from).place };
    let feared = feared_ground(truth, agent);
    let mind = truth.minds_where_it_goes(agent).then(|| view.minds.get(agent)).flatten();
    let believed = mind.map(|mind| present.beliefs(mind));
    let edge_cost = |from: Node, to: Node, length: i64| {
        let is_hostile = |(layer, values): &(AttributeId, Vec<Value>)| {
            values.contains(&truth.facts.painted(*layer, to.point.towards(from.point, 1, 2)))
        };
        let toll = believed.as_ref().and_then(|believed| {
            let passing = ground.passing(from.place, to.place)?;
            Some(believed.evaluator().toll(agent, passing, destination, speed))
        });
        let factor = if feared.iter().any(is_hostile) { HOSTILE_GROUND_FACTOR } else { 1 };
        length * factor + toll.unwrap_or(0)
    };
    let route = ground.route(place, [start, end], &edge_cost, present.faults)?;
    Some(Trip::new(ground, [start, end], &route, view.now, speed))
}

/// By layer, the values that an agent walks round, if its group avoids hostile ground.
fn feared_ground(truth: Evaluator, agent: EntityId) -> Vec<(AttributeId, Vec<Value>)> {
    if truth.ruling(agent, |_, group| group.avoids_hostile_ground.then_some(group)).is_none() {
        return Vec::new();
    }
    let hostile_values = |layer: &Layer| -> Vec<Value> {
        let values = layer.values.iter().map(|value| Value::from(value.word));
        values.filter(|&value| truth.reading(agent, layer, value) == Reading::Hostile).collect()
    };
    let layers = truth.model.layers.iter().map(|layer| (layer.attribute, hostile_values(layer)));
    layers.filter(|(_, values)| !values.is_empty()).collect()
}
