//! Puts a walker on its way.

use crate::base::{Millis, Number, Point};
use crate::logic::{Bindings, Evaluator};
use crate::model::*;
use crate::sim::deliberation::View;
use crate::sim::mind::{ActivityState, Chase};
use crate::sim::space::{Ground, NodeId, Spot, Trip};
use crate::sim::town::Town;

/// To someone who avoids it, a metre of hostile ground is as long as this many of any other.
const HOSTILE_GROUND_FACTOR: i64 = 5;

pub struct NoRoute;

pub fn draw_duration(
    view: &View,
    agent: EntityId,
    action: ActionId,
    spread: &Spread,
    args: &[Value],
) -> Millis {
    let mut dice = view.dice(Some(agent), &view.model[action].signature.name);
    let bindings = &mut Bindings::from_slice(args);
    let drawn = view.with_truth(|truth| truth.draw(spread, bindings, Some(&mut dice)));
    drawn.number().map_or(0, |seconds| seconds.thousandths().max(0))
}

/// `None` if there is no getting there.
pub fn set_out(
    town: &mut Town,
    agent: EntityId,
    id: ActionId,
    args: &[Value],
) -> Option<ActivityState> {
    let (view, bindings) = (town.view(), &mut Bindings::from_slice(args));
    let (model, truth, next) = (view.model, view.truth(), view.now);
    let speed = match &model[id].speed {
        Some(speed) => truth.number(speed, bindings),
        None => truth.attribute(agent, model.core.speed).number(),
    };
    let is_held = truth.outwards(agent).skip(1).any(|holder| model.is_agent(holder));
    let speed = speed.filter(|speed| speed.0 > 0 && !is_held)?;
    let chase = match model[id].travel.as_ref()? {
        Travel::To(place) => {
            let end = Spot::at(view.world.ground.site(truth.entity(place, bindings)?)?.node);
            head_for(town, agent, end, speed).ok()?;
            None
        }
        Travel::After(quarry, limit) => {
            let quarry = truth.entity(quarry, bindings)?;
            let until = next + draw_duration(&view, agent, id, limit, args);
            Some(Chase { quarry, until, heading: None, target: None })
        }
    };
    Some(ActivityState::Moving { next, speed, chase })
}

pub fn head_for(town: &mut Town, agent: EntityId, end: Spot, speed: Number) -> Result<(), NoRoute> {
    let (ground, start) = (&town.world.ground, town.world.spot(agent, town.now).ok_or(NoRoute)?);
    let route = wary_route(town.present().truth(), ground, agent, [start, end])
        .or_else(|| ground.route(&mut town.route_finder, start, end))
        .ok_or(NoRoute)?;
    let trip = Trip::new(ground, [start, end], &route, town.now, speed);
    town.world.start_walking(agent, trip);
    Ok(())
}

/// The route of an agent whose group avoids hostile ground, if it is in one.
fn wary_route(
    truth: Evaluator,
    ground: &Ground,
    agent: EntityId,
    [start, end]: [Spot; 2],
) -> Option<Vec<NodeId>> {
    truth.ruling(agent, |_, group| group.avoids_hostile_ground.then_some(group))?;
    let hostile_values = |layer: &Layer| -> Vec<Value> {
        let values = layer.values.iter().map(|value| Value::from(value.word));
        values.filter(|&value| truth.reading(agent, layer, value) == Reading::Hostile).collect()
    };
    let layers = truth.model.layers.iter().map(|layer| (layer.attribute, hostile_values(layer)));
    let feared: Vec<_> = layers.filter(|(_, values)| !values.is_empty()).collect();
    if feared.is_empty() {
        return None;
    }
    let is_hostile = |point: Point| {
        feared.iter().any(|(layer, values)| values.contains(&truth.facts.painted(*layer, point)))
    };
    ground.weighted_route(
        start,
        end,
        |point| if is_hostile(point) { HOSTILE_GROUND_FACTOR } else { 1 },
    )
}
