//! What the engine asks of a host's bodies.

use super::frame::metres;
use super::furniture::{on_map, spot_id};
use crate::base::Point;
use crate::model::EntityId;
use crate::narrate::Narrator;
use crate::run::{AgentId, OrderId, PlaceId, Run, ThingId};
use crate::sim::hosting::{HostInput, OrderView, orders, orders_stamp};
use crate::stage::{Floors, spot_of, whereabouts};
use crate::story::Moment;

/// All that one hosted agent's body should be doing now. It replaces any earlier orders.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Directions {
    /// Whose they are.
    pub agent: AgentId,
    /// Several may run at once, on different parts of the body. With none, it stands idle.
    pub orders: Vec<Order>,
    /// Where the host must put it: it has just been handed over, or a rule has moved it.
    pub put_at: Option<[f32; 2]>,
    /// Who or what is carrying it. Until it is put down, `place` leaves it where that is.
    pub carrier: Option<ThingId>,
    /// The spot that it has in its place, such as a seat, and where that is.
    pub spot: Option<(String, [f32; 2])>,
    /// It has been removed from the run.
    #[cfg_attr(feature = "serde", serde(rename = "gone"))]
    pub is_gone: bool,
}

/// A walk or an action that a hosted agent has started.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Order {
    /// For `Simulation::end`.
    pub id: OrderId,
    /// The KB's name for the action.
    pub action: String,
    /// Its arguments, the performer first.
    pub args: Vec<ThingId>,
    /// The parts of this agent's body that it takes.
    pub parts: Vec<String>,
    /// It goes on until the host ends it. A conversation and a partner's share end by themselves.
    pub awaits_host: bool,
    /// When the KB would have it end, unless it is a walk or a conversation.
    pub due: Option<Moment>,
    /// Where it takes the body, if anywhere.
    pub walk: Option<Walk>,
}

/// Where an [`Order`] takes a body.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Walk {
    /// The place that it is to, unless it is after something.
    pub place: Option<PlaceId>,
    /// What it is after, while that is in sight. The engine ends it on catching up, or losing track.
    pub follows: Option<ThingId>,
    /// The KB's speed for it, in metres a second.
    pub speed: f32,
    /// The corners of the engine's own way there. A host that finds its own needs only the last.
    pub route: Vec<[f32; 2]>,
}

fn order(narrator: Narrator, run: &Run, view: OrderView) -> Order {
    let model = &run.town.model;
    Order {
        id: OrderId(view.started),
        action: model[view.action].signature.name.clone(),
        args: narrator.ids(view.args).iter().map(ThingId::new).collect(),
        parts: model.part_names(view.parts),
        awaits_host: view.awaits_host,
        due: view.due.map(Moment),
        walk: view.walk.map(|walk| Walk {
            place: walk.place.map(|place| PlaceId::new(narrator.id(place))),
            follows: walk.follows.map(|quarry| ThingId::new(narrator.id(quarry))),
            speed: walk.speed.to_f64() as f32,
            route: walk.route.into_iter().map(metres).collect(),
        }),
    }
}

/// `is_new` says that the host has yet to hear where the body is.
pub fn directions(run: &Run, floors: &mut Floors, agent: EntityId, is_new: bool) -> Directions {
    let (town, narrator) = (&run.town, Narrator::new(&run.town.scenario));
    let is_displaced = town.world.hosted_body(agent).is_some_and(|body| body.is_displaced);
    let holder = town.world.holder(agent);
    let floor = town.occupancy(agent).and_then(|at| at.spot.and(floors.of(town, holder?)));
    let spot = floor.and_then(|floor| spot_of(town, &floor, agent));
    let put_at = (is_new || is_displaced).then(|| whereabouts(town, floors, agent)).flatten();
    Directions {
        agent: AgentId::new(narrator.id(agent)),
        orders: orders(town, agent).into_iter().map(|view| order(narrator, run, view)).collect(),
        put_at: put_at.map(|there| on_map(there.position)),
        carrier: holder
            .filter(|&it| !town.model.is_place(it))
            .map(|it| ThingId::new(narrator.id(it))),
        spot: spot.map(|(taken, placed)| (spot_id(run, taken), on_map(placed.position))),
        is_gone: false,
    }
}

/// Keeps each body that has just been handed over where it is drawn now.
pub fn pin_bodies(run: &mut Run, floors: &mut Floors) {
    let town = &run.town;
    let new = town.world.hosted_bodies().filter(|body| body.latest.is_none() && !body.is_displaced);
    let pin = |agent| {
        let [x, y] = on_map(whereabouts(town, floors, agent)?.position);
        Some((agent, Point::new((x * 1000.0).round() as i32, (y * 1000.0).round() as i32)))
    };
    let pins = new.map(|body| body.agent).filter_map(pin).collect();
    run.take_from_host(HostInput::Pin(pins));
}

/// Those that are not as the host last had them, in order of id.
pub fn take_directions(run: &mut Run, floors: &mut Floors) -> Vec<Directions> {
    let (mut changed, mut hosted) = (Vec::new(), 0);
    for body in run.town.world.hosted_bodies() {
        let (stamp, told) = (orders_stamp(&run.town, body.agent), run.host.told.get(&body.agent));
        if body.is_displaced || told.is_none_or(|&(_, told)| told != stamp) {
            changed.push((body.agent, stamp, directions(run, floors, body.agent, told.is_none())));
        }
        hosted += 1;
    }
    for (agent, stamp, directions) in &changed {
        run.host.told.insert(*agent, (directions.agent.clone(), *stamp));
        run.town.world.note_displacement_told(*agent);
    }
    let mut all: Vec<Directions> = changed.into_iter().map(|(.., directions)| directions).collect();
    let mut gone = std::mem::take(&mut run.host.told_before_edit);
    gone.retain(|agent| run.hosted_agent(agent).is_err());
    if run.host.told.len() > hosted {
        let removed = run.host.told.extract_if(|&agent, _| !run.town.world.is_hosted(agent));
        gone.extend(removed.map(|(_, (agent, _))| agent));
    }
    all.extend(gone.into_iter().map(|agent| Directions {
        agent,
        orders: Vec::new(),
        put_at: None,
        carrier: None,
        spot: None,
        is_gone: true,
    }));
    all.sort_by(|a, b| a.agent.cmp(&b.agent));
    all
}
