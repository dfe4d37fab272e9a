//! Agents whose bodies are a host's. They think as ever. The host says where they are and what they
//! see, and ends their walks and timed actions.

mod endings;
mod orders;
mod placing;

pub use endings::{Ending, EndingFault, check_ending};
pub use orders::{OrderView, orders, orders_stamp};
pub use placing::{pending_move, sift_moves};

use std::sync::Arc;

use crate::base::Point;
use crate::model::EntityId;
use crate::sim::acting::change_hands;
use crate::sim::sifting::follow_input;
use crate::sim::town::Town;

/// Something that a host has said, and that has been found to make sense.
#[derive(Clone)]
pub enum HostInput {
    Host(Box<[EntityId]>),
    Unhost(Box<[EntityId]>),
    /// Where bodies that have just been handed over are drawn, until they are placed.
    Pin(Box<[(EntityId, Point)]>),
    Place(Box<[(EntityId, Point)]>),
    /// An agent's action, by the happening of its start.
    End(EntityId, u64, Ending),
    /// The agents that a viewer sees, in order of id.
    See(Box<[Sight]>),
    Measure(Box<[([EntityId; 2], Option<i64>)]>),
}

pub type Sight = (EntityId, Option<Arc<[EntityId]>>);

impl HostInput {
    /// How many things it names, to which the memory that it takes is in proportion.
    pub fn size(&self) -> usize {
        match self {
            HostInput::Host(agents) | HostInput::Unhost(agents) => agents.len(),
            HostInput::Pin(moves) | HostInput::Place(moves) => moves.len(),
            HostInput::End(..) => 1,
            HostInput::See(sights) => {
                sights.iter().map(|(_, seen)| 2 + seen.as_ref().map_or(0, |seen| seen.len())).sum()
            }
            HostInput::Measure(walks) => 2 * walks.len(),
        }
    }
}

pub fn take_from_host(town: &mut Town, input: &HostInput) {
    town.world.note_host();
    match input {
        HostInput::Host(agents) => {
            agents.iter().for_each(|&agent| town.world.host(agent, town.now));
            agents.iter().for_each(|&agent| change_hands(town, agent));
        }
        HostInput::Unhost(agents) => {
            for &agent in agents {
                if town.world.hosted_body(agent).is_some_and(|body| body.is_placed) {
                    town.spots.approach_afresh(agent, town.now);
                }
                town.world.unhost(agent);
            }
            agents.iter().for_each(|&agent| change_hands(town, agent));
        }
        HostInput::Pin(bodies) => {
            bodies.iter().for_each(|&(agent, point)| town.world.show_at(agent, point, false))
        }
        HostInput::Place(moves) => placing::place(town, moves),
        &HostInput::End(agent, started, ending) => endings::end(town, agent, started, ending),
        HostInput::See(sights) => {
            for (viewer, seen) in sights {
                town.world.list_sight(*viewer, seen.clone());
                town.senses().note_threshold(*viewer, false);
            }
        }
        HostInput::Measure(walks) => {
            walks.iter().for_each(|&(places, length)| town.world.set_walk_length(places, length))
        }
    }
    follow_input(town);
}
