//! How an imported scene differs from the files that it was made from.

use rustc_hash::FxHashMap;

use super::yaml::{Node, unknown_key};
use crate::base::Problems;

#[derive(Debug, Default)]
pub struct Originals {
    /// The original name for each name that the import had to change.
    names: FxHashMap<String, String>,
    /// The events that the import added.
    added: Vec<String>,
}

impl Originals {
    pub(super) fn read(node: &Node, problems: &mut Problems) -> Self {
        let mut all = Self::default();
        for (key, node) in node.entries("`imported`", problems) {
            match key.text.as_str() {
                "names" => {
                    for (ours, theirs) in node.entries("`names`", problems) {
                        let theirs = theirs.text(problems);
                        all.names.extend(theirs.map(|theirs| (ours.text.clone(), theirs.text)));
                    }
                }
                "added" => all.added.extend(node.texts(problems).into_iter().map(|name| name.text)),
                _ => problems.push(unknown_key(key, "`imported`", ["names", "added"], "")),
            }
        }
        all
    }

    pub fn name<'n>(&'n self, ours: &'n str) -> &'n str {
        self.names.get(ours).map_or(ours, String::as_str)
    }

    pub fn is_added(&self, event: &str) -> bool {
        self.added.iter().any(|added| added == event)
    }
}
