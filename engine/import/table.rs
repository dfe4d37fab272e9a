//! The table that says which kind of place each of OpenStreetMap's tags makes.

use rustc_hash::FxHashMap;

use super::osm::Feature;
use crate::syntax::tree::Name;

/// A key and a value, in small letters. The value `*` stands for any.
pub type Tag = (String, String);

pub struct Row {
    /// The cell as it is written.
    pub title: Name,
    /// A thing must have them all.
    pub(super) tags: Vec<Tag>,
    /// Empty for what is to be left out.
    pub kind: Name,
    /// Replaces what the kind affords.
    pub affords: Vec<Name>,
    /// The affordances that such a place has, which its opening hours are for.
    pub signs: Vec<String>,
}

pub struct Table {
    pub rows: Vec<Row>,
    /// The positions of the rows, by their first tags.
    by_tag: FxHashMap<Tag, Vec<usize>>,
}

fn covers((key, value): &Tag, narrower: &Tag) -> bool {
    *key == narrower.0 && (*value == narrower.1 || (value == "*" && narrower.1 != "no"))
}

impl Row {
    fn is_met_by(&self, tags: &[Tag]) -> bool {
        self.tags.iter().all(|wanted| tags.iter().any(|tag| covers(wanted, tag)))
    }

    /// Most buildings say no more than that they are one, so any other tag says more.
    fn is_a_last_resort(&self) -> bool {
        self.tags.iter().any(|(key, value)| key == "building" && matches!(&**value, "yes" | "*"))
    }

    pub fn has_same_tags(&self, other: &Row) -> bool {
        self.tags == other.tags
    }
}

impl Table {
    pub(super) fn new(rows: Vec<Row>) -> Self {
        let mut by_tag: FxHashMap<Tag, Vec<usize>> = FxHashMap::default();
        for (position, row) in rows.iter().enumerate() {
            by_tag.entry(row.tags[0].clone()).or_default().push(position);
        }
        Self { rows, by_tag }
    }

    /// The positions of the rows that fit, with the winner first. That is the earliest, unless a
    /// later one is a narrower case of it.
    pub(super) fn fitting(&self, feature: &Feature) -> Vec<usize> {
        let mut tags: Vec<Tag> = Vec::new();
        for (key, value) in &feature.tags {
            // A value may be a list, such as `cafe;bar`.
            let values =
                value.split(';').map(str::trim).filter(|part| part != value).chain([&**value]);
            tags.extend(values.map(|value| (key.to_lowercase(), value.to_lowercase())));
        }
        let keys = tags.iter().flat_map(|tag| [tag.clone(), (tag.0.clone(), "*".to_owned())]);
        let listed = keys.filter_map(|key| self.by_tag.get(&key)).flatten().copied();
        let mut fitting: Vec<usize> =
            listed.filter(|&row| self.rows[row].is_met_by(&tags)).collect();
        fitting.sort_unstable_by_key(|&row| (self.rows[row].is_a_last_resort(), row));
        fitting.dedup();
        for later in 1..fitting.len() {
            if self.rows[fitting[0]].is_met_by(&self.rows[fitting[later]].tags) {
                fitting.swap(0, later);
            }
        }
        fitting
    }
}
