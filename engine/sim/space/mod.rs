//! Where things are: the map, walls, ways across it, and who is on the move.

mod builder;
mod cover;
mod crossings;
mod edges;
mod ground;
mod routing;
mod sightline;
mod traffic;
mod trip;
mod zones;

pub use builder::GroundBuilder;
pub use cover::coordinates;
pub use ground::{Ground, Node, NodeId, Opening, Role, Site};
pub use sightline::{BLINK, Course, Sightline};
pub use traffic::{ANY_CELL, Cell, Traffic, cells_in, count_cells};
pub use trip::{Flight, Spot, Trip, Underway};
