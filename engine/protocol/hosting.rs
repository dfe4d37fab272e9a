//! The requests of a host that has its own bodies.

use serde::Deserialize;
use serde_json::Value;

use super::requests::{Params, WholeNumber};
use super::{Failure, Reply};
use crate::api::{AgentId, Ending, OrderId, PlaceId, Simulation, ThingId};

pub enum HostRequest {
    Host(Agents),
    Unhost(Agents),
    Place(Place),
    End(End),
    See(See),
    Walks(Walks),
    Directions(WhoseDirections),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Agents {
    agents: Vec<AgentId>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Place {
    positions: Params,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct End {
    agent: AgentId,
    order: WholeNumber,
    #[serde(rename = "as")]
    ending: Ending,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct See {
    sights: std::collections::BTreeMap<AgentId, Option<Vec<AgentId>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Walks {
    lengths: Vec<(PlaceId, PlaceId, Option<f32>)>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WhoseDirections {
    agent: AgentId,
}

/// Read by hand, so that an error can say whose it is. Many writers of JSON turn NaN into `null`.
fn position((name, given): (&String, &Value)) -> Result<(ThingId, [f32; 2]), Failure> {
    let metres = <[f64; 2]>::deserialize(given).map_err(|_| {
        Failure::bad_params(format!(
            "the position of `{name}` is not two finite numbers: give `[east, north]`, in metres"
        ))
    })?;
    Ok((ThingId::new(name), metres.map(|metres| (metres as f32).clamp(f32::MIN, f32::MAX))))
}

pub fn handle(simulation: &mut Simulation, request: HostRequest) -> Result<Reply, Failure> {
    let time = simulation.now().millis();
    match request {
        HostRequest::Host(Agents { agents }) => {
            simulation.host(&agents)?;
            return Ok(Reply::Directions { time, directions: simulation.take_directions() });
        }
        HostRequest::Directions(WhoseDirections { agent }) => {
            return Ok(Reply::Directions {
                time,
                directions: vec![simulation.directions(&agent)?],
            });
        }
        HostRequest::Unhost(Agents { agents }) => simulation.unhost(&agents)?,
        HostRequest::Place(Place { positions }) => {
            let positions = positions.iter().map(position).collect::<Result<Vec<_>, _>>()?;
            simulation.place_things(positions.iter().map(|(thing, at)| (thing, *at)))?
        }
        HostRequest::End(End { agent, order, ending }) => {
            simulation.end(&agent, OrderId(order.0), ending)?
        }
        HostRequest::See(See { sights }) => {
            simulation.set_sight(sights.iter().map(|(viewer, seen)| (viewer, seen.as_deref())))?
        }
        HostRequest::Walks(Walks { lengths }) => {
            simulation.set_walk_lengths(lengths.iter().map(|(a, b, metres)| (a, b, *metres)))?
        }
    }
    Ok(Reply::Time { time })
}
