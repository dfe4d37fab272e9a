//! Where things are: the map, walls, ways across it, and who is on the move.

mod cover;
mod edges;
mod ground;
mod traffic;
mod trip;

pub use cover::coordinates;
pub use ground::{Ground, GroundBuilder, NodeId, Opening, Role, Site};
pub use traffic::{Cell, Traffic, cells_in};
pub use trip::{Flight, Spot, Trip, Underway};
