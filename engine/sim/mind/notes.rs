//! What scripts keep for one agent between calls.

use std::collections::BTreeMap;

use crate::base::Number;
use crate::model::{EntityId, GoalId};
use crate::save;
use crate::sim::saving::{Capture, Translation};

#[derive(Clone, Debug, PartialEq)]
pub enum Note {
    Nothing,
    Truth(bool),
    Whole(i64),
    /// A float, by its bits.
    Float(u64),
    Text(String),
    Thing(EntityId),
    List(Vec<Note>),
    Map(Vec<(String, Note)>),
}

#[derive(Clone, Default)]
pub struct Notes {
    pub values: BTreeMap<String, Note>,
    /// Each takes the place of what the KB gives for that goal.
    pub priorities: BTreeMap<GoalId, Number>,
}

impl Capture for Note {
    type Saved = save::Note;

    fn capture(&self) -> save::Note {
        match self {
            Note::Nothing => save::Note::Nothing,
            Note::Truth(truth) => save::Note::Truth(*truth),
            Note::Whole(whole) => save::Note::Whole(*whole),
            Note::Float(bits) => save::Note::Float(*bits),
            Note::Text(text) => save::Note::Text(text.clone()),
            Note::Thing(thing) => save::Note::Thing(thing.capture()),
            Note::List(items) => save::Note::List(items.capture()),
            Note::Map(entries) => save::Note::Map(
                entries.iter().map(|(key, note)| (key.clone(), note.capture())).collect(),
            ),
        }
    }
}

impl Note {
    /// A thing that an edit has taken away becomes nothing.
    fn restore(saved: &save::Note, by: &Translation) -> Self {
        match saved {
            save::Note::Nothing => Note::Nothing,
            save::Note::Truth(truth) => Note::Truth(*truth),
            save::Note::Whole(whole) => Note::Whole(*whole),
            save::Note::Float(bits) => Note::Float(*bits),
            save::Note::Text(text) => Note::Text(text.clone()),
            save::Note::Thing(thing) => by.thing(*thing).map_or(Note::Nothing, Note::Thing),
            save::Note::List(items) => {
                Note::List(items.iter().map(|item| Note::restore(item, by)).collect())
            }
            save::Note::Map(entries) => Note::Map(
                entries.iter().map(|(key, note)| (key.clone(), Note::restore(note, by))).collect(),
            ),
        }
    }
}

impl Notes {
    pub(super) fn capture_into(&self, saved: &mut save::Mind) {
        saved.notes = self.values.iter().map(|(key, note)| (key.clone(), note.capture())).collect();
        saved.priorities =
            self.priorities.iter().map(|(goal, priority)| (goal.capture(), priority.0)).collect();
    }

    pub(super) fn restore(saved: &save::Mind, by: &Translation) -> Option<Box<Self>> {
        let values = saved.notes.iter().map(|(key, note)| (key.clone(), Note::restore(note, by)));
        let priorities = saved
            .priorities
            .iter()
            .filter_map(|&(goal, priority)| Some((by.goal(goal)?, Number(priority))));
        let has_any = !saved.notes.is_empty() || !saved.priorities.is_empty();
        has_any
            .then(|| Box::new(Self { values: values.collect(), priorities: priorities.collect() }))
    }
}
