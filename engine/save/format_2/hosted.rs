//! What a host has taken over.

use serde::{Deserialize, Serialize};

use super::*;

#[derive(Serialize, Deserialize)]
pub struct Hosted {
    pub bodies: Vec<HostedBody>,
    /// Between two places, in millimetres.
    pub walk_lengths: Vec<(ThingId, ThingId, i64)>,
    /// What is at no spot of a route, and its straight line. One that stands has no length.
    pub off_route: Vec<(ThingId, Flight)>,
}

#[derive(Serialize, Deserialize)]
pub struct HostedBody {
    pub agent: ThingId,
    pub latest: Option<Point>,
    pub is_placed: bool,
    pub is_displaced: bool,
    pub sees: Option<Vec<ThingId>>,
}
