//! What an edit has changed, and what of the run could not be carried over it.

use std::collections::BTreeMap;

/// How many changes a summary names.
const NAMED: usize = 6;

#[derive(Clone, Debug, Default)]
pub struct Differences {
    /// Such as "action buy changed".
    pub changes: Vec<String>,
    /// The old and the new id of each unnamed thing whose row has changed.
    pub renamed: Vec<[String; 2]>,
    /// Each sort of loss, and how often it came up.
    losses: BTreeMap<String, usize>,
    /// The first that is more than a plan, which can be made again.
    lasting_loss: Option<String>,
}

impl Differences {
    pub(in crate::sim) fn change(&mut self, what: String) {
        // One entry of a scene can change a million things in a row.
        if !self.changes.iter().rev().take(64).any(|change| *change == what) {
            self.changes.push(what);
        }
    }

    pub(in crate::sim) fn lose(&mut self, what: String) {
        self.lasting_loss.get_or_insert_with(|| what.clone());
        *self.losses.entry(what).or_default() += 1;
    }

    pub(in crate::sim) fn lose_plan(&mut self, rule: &str) {
        *self.losses.entry(format!("a plan for `{rule}` no longer fits")).or_default() += 1;
    }

    pub fn lasting_loss(&self) -> Option<&str> {
        self.lasting_loss.as_deref()
    }

    pub fn is_empty(&self) -> bool {
        self.changes.is_empty() && self.losses.is_empty()
    }

    pub fn losses(&self) -> Vec<String> {
        let counted = |(what, &count): (&String, _)| match count {
            1 => what.clone(),
            _ => format!("{what} ({count} times)"),
        };
        self.losses.iter().map(counted).collect()
    }

    pub fn summary(&self) -> String {
        let more = self.changes.len().checked_sub(NAMED).filter(|&more| more > 0);
        let named = self.changes.iter().take(NAMED).cloned();
        named.chain(more.map(|more| format!("and {more} more"))).collect::<Vec<_>>().join(", ")
    }
}
