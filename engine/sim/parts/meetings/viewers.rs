//! Finds the agents who are looking out for others, and might see some agent.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::base::Time;
use crate::model::EntityId;
use crate::sim::space::{Cell, Ground, Traffic, cells_in};
use crate::sim::world::{FAR_SIGHT, Vantage, World};

#[derive(Default)]
pub struct Viewers {
    /// By each thing that they look into.
    inside: FxHashMap<EntityId, FxHashSet<EntityId>>,
    /// By each agent that a host has said that they see.
    listing: FxHashMap<EntityId, FxHashSet<EntityId>>,
    /// By each cell that they will see some of.
    outside: Traffic,
    far_sighted: FxHashSet<EntityId>,
}

impl Viewers {
    pub fn add(&mut self, viewer: EntityId, vantage: &Vantage, ground: &Ground, now: Time) {
        for &holder in vantage.looks_into() {
            self.inside.entry(holder).or_default().insert(viewer);
        }
        for &other in vantage.listed() {
            self.listing.entry(other).or_default().insert(viewer);
        }
        match vantage.range() {
            Some(range) if range > FAR_SIGHT => _ = self.far_sighted.insert(viewer),
            Some(range) => self.outside.place(viewer, cells_along(vantage, ground, now, range)),
            None => {}
        }
    }

    /// With the vantage that it was added with.
    pub fn remove(&mut self, viewer: EntityId, vantage: &Vantage) {
        for (index, keys) in
            [(&mut self.inside, vantage.looks_into()), (&mut self.listing, vantage.listed())]
        {
            for key in keys {
                if let Some(viewers) = index.get_mut(key)
                    && viewers.remove(&viewer)
                    && viewers.is_empty()
                {
                    index.remove(key);
                }
            }
        }
        self.far_sighted.remove(&viewer);
        self.outside.place(viewer, SmallVec::new());
    }

    /// A quick test, which is true whenever someone might see an agent, and sometimes when not.
    pub fn are_near(&self, world: &World, agent: EntityId) -> bool {
        let is_watched = |cell| !self.outside.listed_in(cell).is_empty();
        world.holder(agent).is_some_and(|holder| {
            !world.model.is_place(holder)
                || self.inside.contains_key(&holder)
                || self.listing.contains_key(&agent)
                || (world.ground.is_open(holder)
                    && (!self.far_sighted.is_empty() || world.cells_of(agent).any(is_watched)))
        })
    }

    /// Adds at least those who see an agent, or will while its vantage holds. In no promised order.
    pub fn gather(&self, vantage: &Vantage, ground: &Ground, now: Time, found: &mut Vec<EntityId>) {
        found.extend(self.inside.get(&vantage.shown_by()).into_iter().flatten());
        found.extend(self.listing.get(&vantage.agent).into_iter().flatten());
        let cells = cells_along(vantage, ground, now, 0);
        found.extend(cells.iter().flat_map(|&cell| self.outside.listed_in(cell)));
        if !cells.is_empty() {
            found.extend(&self.far_sighted);
        }
    }
}

fn cells_along(vantage: &Vantage, ground: &Ground, now: Time, margin: i64) -> SmallVec<[Cell; 4]> {
    let mut cells: SmallVec<[Cell; 4]> =
        vantage.areas(ground, now, margin).into_iter().flat_map(cells_in).collect();
    cells.sort_unstable();
    cells.dedup();
    cells
}
