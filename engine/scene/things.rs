//! Creates a scene's things, with nothing in them yet, and gives them their names.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Blueprint;
use super::entries::{Door, Entry, Section};
use super::ordering::Precedent;
use super::values::StartingValue;
use crate::base::{Dice, Problem, Problems, Translated, stable_hash};
use crate::logic::Store;
use crate::model::{EntityId, KindId, Model, SceneNames, article};
use crate::sim::{Label, Roster, SceneEntry, World};
use crate::syntax::tree::Name;

/// One entry and the things made from it.
pub struct ThingGroup {
    pub entry: Entry,
    pub things: Vec<EntityId>,
    /// The indices of the groups for its rooms and its door. Each has as many things as this one.
    pub rooms: Vec<usize>,
    pub door: Option<usize>,
    /// For each thing, the number of its household.
    pub households: Vec<u32>,
    /// The index of the group of homes that were made for those households.
    pub homes: Option<usize>,
}

pub struct SceneThings {
    pub groups: Vec<ThingGroup>,
    /// The indices of the groups in the order in which they are laid out, and each one's place in that.
    pub order: Vec<usize>,
    pub ranks: Vec<usize>,
    pub roster: Roster,
    pub outdoors: EntityId,
    pub(super) by_id: FxHashMap<String, usize>,
    /// Room names that several buildings use, and the longer name of one such room.
    shared: FxHashMap<String, String>,
    damaged: FxHashSet<String>,
    /// The things that the KB names, until their entries take them.
    reserved: FxHashMap<String, EntityId>,
}

impl SceneThings {
    pub fn new(
        blueprint: &Blueprint,
        precedent: &Precedent,
        world: &mut World,
        problems: &mut Problems,
    ) -> Self {
        let entries = &*blueprint.entries_after(precedent);
        let mut scene = SceneThings {
            groups: Vec::new(),
            order: Vec::new(),
            ranks: Vec::new(),
            roster: Roster::default(),
            outdoors: world.add(world.model.core.place),
            by_id: FxHashMap::default(),
            shared: FxHashMap::default(),
            damaged: blueprint.damaged.iter().cloned().collect(),
            reserved: FxHashMap::default(),
        };
        scene.reserve(blueprint, world, problems);
        let entry_index = scene.roster.add_entry(SceneEntry {
            id: "outdoors".to_owned(),
            names: vec![Translated::in_english("the street".to_owned().into())],
            ..SceneEntry::default()
        });
        scene.roster.label(scene.outdoors, Label { entry: entry_index, number: 0 });

        let mut uses: FxHashMap<&str, u32> = FxHashMap::default();
        for entry in entries.iter().flat_map(|entry| entry.rooms.iter().chain([entry])) {
            *uses.entry(&entry.id.text).or_default() += 1;
        }
        for entry in entries {
            let index = scene.add(entry.clone(), world, problems);
            for room in &entry.rooms {
                let mut room = Entry { count: entry.count, ..room.clone() };
                if uses[&*room.id.text] > 1 {
                    scene.qualify(&mut room, &entry.id.text);
                }
                let room = scene.add(room, world, problems);
                scene.groups[index].rooms.push(room);
            }
        }
        for (id, &index) in &scene.by_id {
            if scene.numbered(id).is_some() {
                let message = format!("`{id}` is also the name of one of a numbered group");
                problems.error(scene.groups[index].entry.id.span, message, "rename one");
            }
        }
        scene.put_in_order(precedent);
        scene
    }

    /// Makes the things that the KB names, if the scene has them all.
    fn reserve(&mut self, blueprint: &Blueprint, world: &mut World, problems: &mut Problems) {
        let (model, mut has_all) = (world.model.clone(), true);
        let entries = blueprint
            .entries
            .iter()
            .flat_map(|outer| outer.rooms.iter().chain([outer]).map(move |entry| (entry, outer)));
        let mut single: FxHashMap<&str, Option<&Entry>> = FxHashMap::default();
        for (entry, outer) in entries.filter(|_| !model.things.is_empty()) {
            let slot = single.entry(&entry.id.text).and_modify(|earlier| *earlier = None);
            slot.or_insert(outer.count.is_none().then_some(entry));
        }
        for (Name { text, span }, thing) in &model.things {
            let kind = &model[thing.kind()].name;
            match single.get(&**text) {
                Some(Some(entry)) if entry.kind == thing.kind() => continue,
                Some(Some(entry)) => problems.error(
                    entry.id.span,
                    format!("the KB says that `{text}` is {} `{kind}`", article(kind)),
                    format!(
                        "write `is: {kind}` here, or `thing {text}: {}` there",
                        model[entry.kind].name
                    ),
                ),
                Some(None) => problems.error(
                    *span,
                    format!("the scene has several things called `{text}`"),
                    "give one a name and an entry of its own",
                ),
                None if self.has_damage() => {}
                None => problems.error(
                    *span,
                    format!("the scene has nothing called `{text}`"),
                    format!("add `{text}: {kind}` to it"),
                ),
            }
            has_all = false;
        }
        for (name, thing) in model.things.iter().filter(|_| has_all) {
            self.reserved.insert(name.text.clone(), world.add(thing.kind()));
        }
    }

    /// Turns `kitchen` into `stone_house_kitchen`.
    fn qualify(&mut self, room: &mut Entry, building: &str) {
        let long = format!("{building}_{}", room.id.text);
        if room.names.is_empty() {
            room.names.push(Translated::in_english(
                format!("the {}", room.id.text.replace('_', " ")).into(),
            ));
        }
        if let Door::Way(door) = &mut room.door {
            door.id.text = format!("{long}_door");
        }
        self.shared.entry(std::mem::replace(&mut room.id.text, long.clone())).or_insert(long);
    }

    pub fn add(&mut self, entry: Entry, world: &mut World, problems: &mut Problems) -> usize {
        let index = self.groups.len();
        if entry.id.text == "outdoors" || self.by_id.insert(entry.id.text.clone(), index).is_some()
        {
            problems.error(
                entry.id.span,
                format!("two things are called `{}`", entry.id.text),
                "rename one",
            );
        }
        let count = entry.count.unwrap_or(1);
        let settings = entry
            .settings
            .iter()
            .map(|(attribute, given, _)| (*attribute, given.fingerprint(&world.model, *attribute)));
        let (id, names) = (entry.id.text.clone(), entry.names.clone());
        let entry_index = self.roster.add_entry(SceneEntry {
            id,
            names,
            likeness: None,
            settings: settings.collect(),
        });
        let mut reserved =
            self.reserved.remove(&entry.id.text).filter(|thing| thing.kind() == entry.kind);
        let things: Vec<EntityId> =
            (0..count).map(|_| reserved.take().unwrap_or_else(|| world.add(entry.kind))).collect();
        for (position, &thing) in things.iter().enumerate() {
            self.roster.label(
                thing,
                Label {
                    entry: entry_index,
                    number: entry.count.map_or(0, |_| position as u32 + 1),
                },
            );
        }
        // The town is the same for every seed; only its residents' day differs.
        let mut dice = Dice::new(&[stable_hash(&entry.id.text)]);
        let mut size =
            || dice.stepped(entry.household.0.into(), entry.household.1.into(), 1) as usize;
        let households: Vec<u32> = (0..)
            .flat_map(|number| std::iter::repeat_n(number, size()))
            .take(things.len())
            .collect();

        let door = match &entry.door {
            Door::Way(door) => Some(Entry { count: entry.count, ..(**door).clone() }),
            Door::Plain | Door::Missing => None,
        };
        let homes = entry.settings.iter().find_map(|(_, given, span)| {
            let StartingValue::New(kind) = *given else { return None };
            let id = Name { text: format!("{}_home", entry.id.text), span: *span };
            let count = entry.count.map(|_| households.last().map_or(0, |last| last + 1));
            Some(Entry { count, ..Entry::new(id, kind, Section::Place) })
        });
        self.groups.push(ThingGroup {
            entry,
            things,
            rooms: Vec::new(),
            door: None,
            households,
            homes: None,
        });
        self.groups[index].door = door.map(|door| self.add(door, world, problems));
        self.groups[index].homes = homes.map(|homes| self.add(homes, world, problems));
        index
    }

    pub fn has_damage(&self) -> bool {
        !self.damaged.is_empty()
    }

    fn numbered(&self, name: &str) -> Option<EntityId> {
        let (base_name, number) = name.rsplit_once('_')?;
        let group = &self.groups[*self.by_id.get(base_name)?];
        group
            .entry
            .count
            .and(group.things.get(number.parse::<usize>().ok()?.checked_sub(1)?))
            .copied()
    }

    pub fn all_of(&self, model: &Model, kind: KindId) -> Vec<EntityId> {
        self.order
            .iter()
            .map(|&index| &self.groups[index])
            .filter(|group| model.is_a(group.entry.kind, kind))
            .flat_map(|group| group.things.clone())
            .collect()
    }

    /// Finds a thing that must be of some kind. `role` names what it is for.
    pub fn resolve(
        &self,
        model: &Model,
        name: &Name,
        kind: KindId,
        role: &str,
        problems: &mut Problems,
    ) -> Option<EntityId> {
        let Name { text, span } = name;
        let describe = |kind| model.describe(crate::model::Type::Thing(kind));
        match self.find(text) {
            Some(thing) if model.is_a(thing.kind(), kind) => Some(thing),
            Some(thing) => problems.fail(
                *span,
                format!("{role} must be {}", describe(kind)),
                format!("`{text}` is {}", describe(thing.kind())),
            ),
            None if self.is_damaged(text) => None,
            None if self.by_id.contains_key(text) => problems.fail(
                *span,
                format!("`{text}` is a numbered group"),
                format!("name one, as in `{text}_1`, or write `any` and a kind"),
            ),
            None if self.shared.contains_key(text) => problems.fail(
                *span,
                format!("several rooms are called `{text}`"),
                format!("put the building first, as in `{}`", self.shared[text]),
            ),
            None if model.names.kinds.get(text).is_some() => problems.fail(
                *span,
                format!("`{text}` is a kind, not one thing"),
                format!("name one, or write `any {text}`"),
            ),
            None => {
                let fitting = problems
                    .candidates(|| self.names())
                    .into_iter()
                    .filter(|id| self.find(id).is_some_and(|thing| model.is_a(thing.kind(), kind)));
                problems.push(Problem::unknown(
                    *span,
                    format!("nothing in this scene is called `{text}`"),
                    text,
                    fitting,
                    "add it to the scene",
                ));
                None
            }
        }
    }
}

impl SceneNames for SceneThings {
    fn find(&self, name: &str) -> Option<EntityId> {
        let group = self
            .by_id
            .get(name)
            .map(|&index| &self.groups[index])
            .filter(|group| group.entry.count.is_none());
        group
            .map(|group| group.things[0])
            .or_else(|| self.numbered(name))
            .or((name == "outdoors").then_some(self.outdoors))
            .or_else(|| name.starts_with("outside_").then(|| self.roster.find(name))?)
    }

    fn names(&self) -> Vec<&str> {
        self.by_id.keys().map(String::as_str).chain(["outdoors"]).collect()
    }

    fn is_damaged(&self, name: &str) -> bool {
        let base_name = name.rsplit_once('_').map_or(name, |(base_name, _)| base_name);
        self.damaged.contains(name) || self.damaged.contains(base_name)
    }
}
