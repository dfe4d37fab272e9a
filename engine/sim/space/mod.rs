//! Where things are: the map, walls, ways across it, and who is on the move.

mod cover;
mod edges;
mod ground;
mod sightline;
mod traffic;
mod trip;

pub use cover::coordinates;
pub use ground::{Ground, GroundBuilder, NodeId, Opening, Role, Site};
pub use sightline::{BLINK, Course, Sightline};
pub use traffic::{ANY_CELL, Cell, Traffic, cells_in, count_cells};
pub use trip::{Flight, Spot, Trip, Underway};
