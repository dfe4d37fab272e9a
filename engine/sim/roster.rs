//! What things are called. A crowd shares one entry, so a million names take no strings.

use std::sync::{Arc, OnceLock};

use crate::base::{Dice, Number, Translated, draw_lot, stable_hash};
use crate::model::{AttributeId, EntityId, KindId, Model, Noun, SceneNames};
use crate::save;
use crate::sim::per_thing::PerThing;
use crate::sim::saving::Capture;

/// One entry of a scene.
#[derive(Clone, Debug, Default)]
pub struct SceneEntry {
    pub id: String,
    /// What a story calls its things, in turn. If empty, the narrator makes something up.
    pub names: Vec<Translated<Noun>>,
    /// The kind whose noun stands in for a name, if not its things' own.
    pub likeness: Option<KindId>,
    /// For each attribute that it sets, a number that changes whenever the setting does.
    pub settings: Vec<(AttributeId, u64)>,
}

#[derive(Clone, Copy, Debug)]
pub struct Label {
    pub entry: u32,
    /// From 1 where the entry makes several things, and otherwise 0.
    pub number: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Roster {
    entries: Vec<SceneEntry>,
    /// Of their ids.
    hashes: Vec<u64>,
    labels: PerThing<(EntityId, Label)>,
    /// Each thing after its key, sorted. It is made when a name is first looked up.
    by_key: OnceLock<Vec<(u64, EntityId)>>,
}

pub fn unnamed_id(kind: &str, row: usize, generation: u16) -> String {
    match generation {
        0 => format!("{kind}#{}", row + 1),
        _ => format!("{kind}#{}.{generation}", row + 1),
    }
}

impl Roster {
    pub fn add_entry(&mut self, scene_entry: SceneEntry) -> u32 {
        self.hashes.push(stable_hash(&scene_entry.id));
        self.entries.push(scene_entry);
        self.entries.len() as u32 - 1
    }

    pub fn label(&mut self, entity: EntityId, label: Label) {
        self.labels.put(entity, (entity, label));
        self.by_key.take();
    }

    pub fn entries(&self) -> &[SceneEntry] {
        &self.entries
    }

    pub fn labels(&self) -> impl Iterator<Item = (EntityId, Label)> {
        self.labels.values().copied()
    }

    /// The scene's entry for a thing, and the thing's number within it.
    pub fn entry(&self, entity: EntityId) -> Option<(&SceneEntry, u32)> {
        let (_, label) = self.labels.get(entity).filter(|entry| entry.0 == entity)?;
        Some((&self.entries[label.entry as usize], label.number))
    }

    /// What the scene calls a thing, and how many earlier things of its entry are called so too.
    pub fn name(&self, entity: EntityId) -> Option<(&Translated<Noun>, u32)> {
        let (scene_entry, number) =
            self.entry(entity).filter(|(entry, _)| !entry.names.is_empty())?;
        let (index, count) = (number.saturating_sub(1), scene_entry.names.len() as u32);
        Some((&scene_entry.names[(index % count) as usize], index / count))
    }

    /// The name that scenes, scripts and JSON use. No two things ever share one.
    pub fn id(&self, model: &Model, entity: EntityId) -> String {
        if let Some(amount) = model.amount(entity) {
            return amount.to_string();
        }
        match self.entry(entity) {
            Some((scene_entry, 0)) => scene_entry.id.clone(),
            Some((scene_entry, number)) => format!("{}_{number}", scene_entry.id),
            None => unnamed_id(&model[entity.kind()].name, entity.row(), entity.generation()),
        }
    }

    /// Keys a thing's dice. It comes from the name, so adding one thing reshuffles no other.
    pub fn key(&self, model: &Model, entity: EntityId) -> u64 {
        match self.labels.get(entity).filter(|entry| entry.0 == entity) {
            Some((_, label)) => self.hashes[label.entry as usize].wrapping_add(label.number.into()),
            None => {
                stable_hash(&model[entity.kind()].name)
                    ^ (entity.row() as u64) << 16
                    ^ u64::from(entity.generation())
            }
        }
    }

    /// How well one thing likes another, from 0 up to 1. It is the same for a whole run.
    pub fn taste(&self, model: &Model, seed: u64, taster: EntityId, thing: EntityId) -> Number {
        Dice::new(&[seed, self.key(model, taster), self.key(model, thing)]).fraction()
    }

    /// The first thing of each entry, in the scene's order.
    pub fn firsts(&self) -> Vec<EntityId> {
        let mut firsts: Vec<_> = self.labels.values().filter(|entry| entry.1.number <= 1).collect();
        firsts.sort_by_key(|entry| entry.1.entry);
        firsts.into_iter().map(|entry| entry.0).collect()
    }
}

/// Draws the lots by which a run breaks ties. They come from names, so the order of a file's lines
/// plays no part.
#[derive(Clone)]
pub struct Lots {
    pub seed: u64,
    pub model: Arc<Model>,
    pub roster: Arc<Roster>,
}

impl Lots {
    pub fn of(&self, thing: EntityId) -> u64 {
        draw_lot([self.seed, self.roster.key(&self.model, thing)])
    }
}

impl SceneNames for Roster {
    fn find(&self, id: &str) -> Option<EntityId> {
        let numbered = id
            .rsplit_once('_')
            .and_then(|(scene_entry, number)| Some((scene_entry, number.parse::<u32>().ok()?)));
        let is_it = |label: &Label| {
            let scene_entry = self.entries[label.entry as usize].id.as_str();
            if label.number == 0 {
                scene_entry == id
            } else {
                numbered == Some((scene_entry, label.number))
            }
        };
        let by_key = self.by_key.get_or_init(|| {
            let key =
                |label: Label| self.hashes[label.entry as usize].wrapping_add(label.number.into());
            let mut by_key: Vec<_> =
                self.labels().map(|(thing, label)| (key(label), thing)).collect();
            by_key.sort_unstable();
            by_key
        });
        let with_key = |wanted: u64| {
            let from = by_key.partition_point(|&(key, _)| key < wanted);
            by_key[from..]
                .iter()
                .take_while(move |&&(key, _)| key == wanted)
                .map(|&(_, thing)| thing)
        };
        let as_member =
            numbered.map(|(entry, number)| stable_hash(entry).wrapping_add(u64::from(number)));
        let candidates = [stable_hash(id)].into_iter().chain(as_member).flat_map(with_key);
        candidates
            .filter(|&thing| self.labels.get(thing).is_some_and(|(_, label)| is_it(label)))
            .min()
    }

    fn names(&self) -> Vec<&str> {
        self.entries.iter().map(|scene_entry| scene_entry.id.as_str()).collect()
    }

    fn is_damaged(&self, _: &str) -> bool {
        false
    }
}

impl Capture for SceneEntry {
    type Saved = save::SceneEntry;

    fn capture(&self) -> save::SceneEntry {
        // What things are called always comes from the latest scene.
        let SceneEntry { id, names: _, likeness: _, settings } = self;
        save::SceneEntry { id: id.clone(), settings: settings.capture() }
    }
}

impl Capture for Label {
    type Saved = save::Label;

    fn capture(&self) -> save::Label {
        let Label { entry, number } = *self;
        save::Label { entry, number }
    }
}
