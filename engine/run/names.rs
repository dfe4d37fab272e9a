//! The names that a caller may use: the scene's, and the ids of what has been made since.

use crate::logic::Facts;
use crate::model::{EntityId, SceneNames};
use crate::sim::Town;

pub struct LiveNames<'t>(pub &'t Town);

impl LiveNames<'_> {
    /// Reads an id such as `Loaf#3` or `Loaf#3.1`.
    fn unnamed(&self, id: &str) -> Option<EntityId> {
        let Town { model, world, scenario, .. } = self.0;
        let (kind, number) = id.split_once('#')?;
        let (row, generation) = number.split_once('.').unwrap_or((number, "0"));
        let (kind, row) = (model.names.kinds.get(kind)?, row.parse::<u32>().ok()?.checked_sub(1)?);
        let thing = EntityId::new(kind, row, generation.parse().ok()?);
        (world.exists(thing) && scenario.roster.id(model, thing) == id).then_some(thing)
    }
}

impl SceneNames for LiveNames<'_> {
    fn find(&self, name: &str) -> Option<EntityId> {
        self.0.scenario.roster.find(name).or_else(|| self.unnamed(name))
    }

    fn names(&self) -> Vec<&str> {
        self.0.scenario.roster.names()
    }

    fn is_damaged(&self, _: &str) -> bool {
        false
    }
}
