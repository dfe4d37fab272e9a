//! Actions as they start, run and end: alone, with others, on foot and through the air.

mod chasing;
mod checking;
mod claims;
mod consequences;
mod ending;
mod joining;
mod mishaps;
mod missiles;
mod reflexes;
mod requests;
mod steps;
mod walking;

pub use claims::{Claim, Claimed, Claims};
pub use missiles::Missile;
pub use requests::Request;
