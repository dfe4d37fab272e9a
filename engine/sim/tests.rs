//! Builds a town for the tests of `sim`'s modules.

use std::path::{Path, PathBuf};

use super::Town;
use crate::model::{AttributeId, EntityId, SceneNames};
use crate::project::{Memory, load_from_memory};
use crate::script::Scripts;

/// Nobody in it has had a turn yet. The scene must `use: rules`.
pub fn town(kb: &str, scene: &str) -> Town {
    let files = [("kb/rules.kb", kb), ("scene.yaml", scene)];
    let files = files.map(|(path, text)| (PathBuf::from(path), text.as_bytes().to_vec()));
    let loaded = load_from_memory(Path::new("scene.yaml"), Memory::new(files), None, None).unwrap();
    let scripts =
        Scripts::new(&loaded.scenario.world.model, &loaded.scripts, loaded.sources.clone());
    Town::new(loaded.scenario, Box::new(scripts))
}

pub fn thing(town: &Town, id: &str) -> EntityId {
    town.scenario.roster.find(id).unwrap()
}

pub fn attribute(town: &Town, thing: EntityId, name: &str) -> AttributeId {
    town.model.attribute(thing.kind(), name).unwrap()
}
