//! Numbers happenings, and holds them until they are taken. The town keeps no history.

use super::Record;
use crate::model::{Parts, Values};

#[derive(Default)]
pub struct Chronicle {
    untaken: Vec<Record>,
    last_id: u64,
}

impl Chronicle {
    /// Goes on from a save, which keeps only the count.
    pub fn restore(last_id: u64) -> Self {
        Self { untaken: Vec::new(), last_id }
    }

    /// Gives a happening its id.
    pub fn add(&mut self, record: Record) -> &mut Record {
        self.last_id += 1;
        self.untaken.push_mut(Record { id: self.last_id, ..record })
    }

    /// Says which parts of the body the action that has just been recorded takes.
    pub fn set_latest_parts(&mut self, parts: Parts) {
        if let Some(record) = self.untaken.last_mut() {
            record.parts = parts;
        }
    }

    /// Gives other values to the blanks of the happening that has just been recorded.
    pub fn set_latest_blanks(&mut self, blanks: Values) {
        if let Some(record) = self.untaken.last_mut() {
            record.blanks = blanks;
        }
    }

    /// Gives a deed to its own happening.
    pub fn set_deed(&mut self, deed: &std::sync::Arc<crate::logic::Deed>) {
        if let Some(record) = self.untaken.iter_mut().rfind(|record| record.id == deed.happening) {
            record.deed = Some(deed.clone());
        }
    }

    pub fn latest_mut(&mut self) -> Option<&mut Record> {
        self.untaken.last_mut()
    }

    /// Also how many happenings there have been.
    pub fn last_id(&self) -> u64 {
        self.last_id
    }

    /// Oldest first.
    pub fn untaken(&self) -> &[Record] {
        &self.untaken
    }

    /// Those after some id.
    pub fn since(&mut self, id: u64) -> &mut [Record] {
        let first = self.untaken.partition_point(|record| record.id <= id);
        &mut self.untaken[first..]
    }

    pub fn find(&self, id: u64) -> Option<&Record> {
        self.untaken.iter().rev().find(|record| record.id == id)
    }

    pub fn take(&mut self) -> impl Iterator<Item = Record> {
        self.untaken.drain(..)
    }

    pub fn discard(&mut self) {
        self.untaken.clear();
    }
}
