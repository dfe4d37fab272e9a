//! The order in which a scene's entries are laid out and filled in. It goes by their names, so that
//! the order of their lines decides nothing.

use rustc_hash::{FxHashMap, FxHashSet};

use super::buildings::Placements;
use super::entries::Section;
use super::things::SceneThings;
use super::values::StartingValue;
use crate::model::{AttributeId, EntityId, KindId, Model, Op, SceneNames};
use crate::sim::Scenario;

/// The names of the entries of a run that is under way, in the order in which they were laid out.
/// The run keeps to that, so its buildings stay where they are. Any others come after.
#[derive(Default)]
pub struct Precedent<'a>(FxHashMap<&'a str, usize>);

impl<'a> Precedent<'a> {
    pub fn new(names: impl Iterator<Item = &'a str>) -> Self {
        Self(names.zip(0..).collect())
    }

    pub fn is_followed_by(&self, scenario: &Scenario) -> bool {
        let entries = scenario.roster.entries();
        let order = scenario.layout_order.iter();
        order.map(|&index| self.rank(&entries[index as usize].id)).is_sorted()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn rank(&self, name: &str) -> usize {
        self.0.get(name).copied().unwrap_or(usize::MAX)
    }
}

impl SceneThings {
    /// The index of the group that a thing was made for.
    pub fn group_of(&self, thing: EntityId) -> Option<usize> {
        self.by_id.get(&self.roster.entry(thing)?.0.id).copied()
    }

    /// `order`, as indices of the roster's entries, of which the street's is the first.
    pub fn layout_order(&self) -> Vec<u32> {
        self.order.iter().map(|&index| index as u32 + 1).collect()
    }

    /// Settles `order` and `ranks`, and the order of each building's rooms after the first.
    pub(super) fn put_in_order(&mut self, precedent: &Precedent) {
        let name = |index: usize| self.groups[index].entry.id.text.as_str();
        let mut order: Vec<usize> = (0..self.groups.len()).collect();
        order.sort_by_key(|&index| name(index));
        let rows = self.rows_of_rooms(&order);
        order.sort_by_cached_key(|&index| {
            let section = self.groups[index].entry.section;
            (precedent.rank(name(index)), section, rows.get(&index).copied())
        });
        self.ranks = vec![0; order.len()];
        order.iter().enumerate().for_each(|(rank, &index)| self.ranks[index] = rank);
        for rooms in self.groups.iter_mut().filter_map(|group| group.rooms.get_mut(1..)) {
            rooms.sort_by_key(|&room| self.ranks[room]);
        }
        self.order = order;
    }

    /// Numbers the back rooms so that those with a way between them lie side by side, and one with a
    /// way to the street lies at the end.
    fn rows_of_rooms(&self, by_name: &[usize]) -> FxHashMap<usize, usize> {
        let back_rooms = self.groups.iter().flat_map(|group| group.rooms.iter().skip(1));
        let mut neighbours: FxHashMap<usize, Vec<usize>> =
            back_rooms.map(|&room| (room, Vec::new())).collect();
        let mut on_the_street = FxHashSet::default();
        for names in by_name.iter().filter_map(|&way| self.groups[way].entry.between.as_ref()) {
            let ends = names.each_ref().map(|name| {
                self.by_id.get(&name.text).copied().filter(|room| neighbours.contains_key(room))
            });
            for (near, far) in [(0, 1), (1, 0)] {
                match (ends[near], ends[far]) {
                    (Some(room), Some(other)) => neighbours.entry(room).or_default().push(other),
                    (Some(room), None) if names[far].text == "outdoors" => {
                        on_the_street.insert(room);
                    }
                    _ => {}
                }
            }
        }
        let mut pending: Vec<usize> =
            by_name.iter().copied().filter(|room| neighbours.contains_key(room)).collect();
        pending.sort_by_key(|room| (neighbours[room].len() > 1, !on_the_street.contains(room)));
        pending.reverse();
        let mut numbers = FxHashMap::default();
        while let Some(room) = pending.pop() {
            if !numbers.contains_key(&room) {
                numbers.insert(room, numbers.len());
                pending.extend(&neighbours[&room]);
            }
        }
        numbers
    }
}

/// What an entry's starting values are worked out from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source {
    Group(usize),
    AllOf(KindId),
}

/// The order in which the groups are given their values: regions as they are listed, since the later
/// lies on top, then the rest of the map, and then what moves. Each comes after what it reads.
pub fn filling_order(scene: &SceneThings, model: &Model, placements: &Placements) -> Vec<usize> {
    let entry = |index: usize| &scene.groups[index].entry;
    let mut order: Vec<usize> =
        (0..scene.groups.len()).filter(|&index| entry(index).section == Section::Region).collect();
    for is_fixed in [true, false] {
        let is_due = |index: usize| {
            entry(index).section != Section::Region && model.is_fixed(entry(index).kind) == is_fixed
        };
        let due = || scene.order.iter().copied().filter(|&index| is_due(index));
        // With each source is whether all that it reads has been seen to.
        let mut pending: Vec<_> = due().rev().map(|index| (Source::Group(index), false)).collect();
        let mut seen = FxHashSet::default();
        while let Some((source, is_ready)) = pending.pop() {
            match source {
                Source::Group(index) if is_ready => order.push(index),
                _ if !seen.insert(source) => {}
                Source::Group(index) if is_due(index) => {
                    pending.push((source, true));
                    let read = sources(scene, model, placements, index).into_iter();
                    pending.extend(read.map(|source| (source, false)));
                }
                Source::Group(_) => {}
                Source::AllOf(kind) => {
                    let all = due().rev().filter(|&index| model.is_a(entry(index).kind, kind));
                    pending.extend(all.map(|index| (Source::Group(index), false)));
                }
            }
        }
    }
    order
}

fn sources(
    scene: &SceneThings,
    model: &Model,
    placements: &Placements,
    index: usize,
) -> Vec<Source> {
    let group = &scene.groups[index];
    let (kind, mut sources) = (&model[group.entry.kind], Vec::new());
    let of_thing = |thing: Option<EntityId>| scene.group_of(thing?).map(Source::Group);
    let mut read: Vec<AttributeId> = vec![model.core.holder];
    let starts = kind.starts.iter().map(|start| &start.value);
    let formulas = starts.flat_map(|value| value.high.iter().chain([&value.low]));
    for formula in formulas.chain(kind.drifts.iter().map(|(_, rate)| rate)) {
        formula.visit(&mut |part| {
            if let Op::Gather(_, binder) = &part.op {
                sources.push(Source::AllOf(binder.kind));
            } else if let Op::Attribute(attribute) = part.op {
                read.push(attribute);
            } else if part.ty.kind().is_some() {
                sources.extend(of_thing(part.as_constant().and_then(|value| value.entity())));
            }
        });
    }
    let placed = group.things.first().and_then(|first| placements.get(first));
    for (_, value) in placed.into_iter().flatten().filter(|(id, _)| read.contains(id)) {
        sources.extend(of_thing(value.entity()));
    }
    for (attribute, given, _) in &group.entry.settings {
        match given {
            StartingValue::Nearest(kind) if !model.is_fixed(*kind) => {
                sources.push(Source::AllOf(*kind))
            }
            _ if !read.contains(attribute) => {}
            StartingValue::Named(names) => {
                sources.extend(names.iter().filter_map(|name| of_thing(scene.find(&name.text))))
            }
            StartingValue::Any(kind) | StartingValue::Nearest(kind) => {
                sources.push(Source::AllOf(*kind))
            }
            StartingValue::New(_) | StartingValue::Range(..) | StartingValue::Among(_) => {}
        }
    }
    sources
}
