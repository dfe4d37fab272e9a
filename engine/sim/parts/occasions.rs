//! The occasions that are on.

use rustc_hash::FxHashMap;

use crate::model::{ActionId, Value, Values};
use crate::save;
use crate::sim::mind::EntryId;
use crate::sim::saving::{Capture, Translation, by_key, restore_all};

pub struct Gathering {
    pub action: ActionId,
    pub args: Values,
    /// The entries of those who have roles in it.
    pub entries: Vec<EntryId>,
}

/// By the happening that began each.
#[derive(Default)]
pub struct Occasions(FxHashMap<u64, Gathering>);

impl Occasions {
    pub fn open(&mut self, start: u64, gathering: Gathering) {
        self.0.insert(start, gathering);
    }

    pub fn close(&mut self, start: u64) -> Option<Gathering> {
        self.0.remove(&start)
    }

    pub fn is_on(&self, occasion: ActionId) -> bool {
        self.0.values().any(|gathering| gathering.action == occasion)
    }

    pub fn is_on_for(&self, occasion: ActionId, args: &[Value]) -> bool {
        self.0.values().any(|gathering| gathering.action == occasion && gathering.args[..] == *args)
    }
}

impl Capture for Occasions {
    type Saved = Vec<save::Occasion>;

    fn capture(&self) -> Self::Saved {
        let capture = |(start, Gathering { action, args, entries }): (u64, &Gathering)| {
            save::Occasion(start, action.capture(), args.capture(), entries.capture())
        };
        by_key(&self.0).map(capture).collect()
    }
}

impl Occasions {
    pub fn restore(saved: &[save::Occasion], by: &Translation) -> Self {
        Self(restore_all(saved, |save::Occasion(start, action, args, entries)| {
            let (action, args) = by.action_with_args(*action, args)?;
            Some((*start, Gathering { action, args, entries: EntryId::restore_all(entries, by) }))
        }))
    }
}
