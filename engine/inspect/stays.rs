//! Where everyone has spent their time.

use super::culture::{Ground, groups_of};
use super::frame::metres;
use crate::base::{MINUTE, Time};
use crate::narrate::Narrator;
use crate::run::Run;
use crate::story::Moment;

/// A stretch of time that an agent has spent at one point.
pub struct Stay<'a> {
    pub agent: &'a str,
    /// Positions in [`super::groups`].
    pub groups: &'a [usize],
    pub from: Moment,
    pub minutes: f64,
    pub position: [f32; 2],
    /// The building or the open place that it is in, unless that is the street.
    pub place: Option<&'a str>,
    pub is_home: bool,
    pub ground: Ground,
}

/// The groups of each agent, as positions in [`super::groups`].
pub fn census(run: &Run) -> impl Iterator<Item = Vec<usize>> {
    let agents = run.town.world.entities(run.town.model.core.agent);
    agents.map(|agent| groups_of(run, agent))
}

/// Visits all the stays since this was last called, and must be called again by `next`. The first
/// call only starts the count.
pub fn take_stays(run: &mut Run, next: Time, mut visit: impl FnMut(Stay)) {
    let all = run.town.world.take_stays(run.town.now, next);
    let narrator = Narrator::new(&run.town.scenario);
    for (agent, stays) in all {
        let agent = &narrator.id(agent);
        for stay in stays {
            visit(Stay {
                agent,
                groups: &stay.groups,
                from: Moment(stay.from),
                minutes: (stay.to - stay.from) as f64 / MINUTE as f64,
                position: metres(stay.point),
                place: stay.building.map(|building| narrator.id(building)).as_deref(),
                is_home: stay.is_home,
                ground: Ground::of(&stay.readings),
            });
        }
    }
}
