//! What OpenStreetMap says of an area. An extract may name nodes and ways that it does not hold.

mod pbf;
mod xml;

use rustc_hash::FxHashMap;

pub use pbf::read_pbf;
pub use xml::read_xml;

/// Longitude and latitude.
pub type Degrees = [f64; 2];

#[derive(Default)]
pub struct Extract {
    pub nodes: FxHashMap<i64, Degrees>,
    /// The south-west and north-east corners of each area that was asked for.
    pub bounds: Vec<[Degrees; 2]>,
    /// All ways and relations, and the nodes that have tags. Each is here once.
    pub features: Vec<Feature>,
    /// What the server has said of its answer.
    pub remarks: Vec<String>,
}

#[derive(Default)]
pub struct Feature {
    /// `n`, `w` or `r`
    pub sort: char,
    pub id: i64,
    pub tags: Vec<(String, String)>,
    /// A way's nodes, or a relation's ways.
    pub parts: Vec<i64>,
    /// Overpass may give this in place of an outline.
    pub centre: Option<Degrees>,
}

impl Feature {
    pub fn tag(&self, key: &str) -> Option<&str> {
        self.tags.iter().find(|(name, _)| name == key).map(|(_, value)| &**value)
    }

    /// Whether it has a tag with any value but `no`.
    pub fn has(&self, key: &str) -> bool {
        self.tag(key).is_some_and(|value| value != "no")
    }
}

impl Extract {
    pub fn ways(&self) -> impl Iterator<Item = &Feature> + Clone {
        self.features.iter().filter(|feature| feature.sort == 'w')
    }

    /// An answer to several queries has a feature once for each, with or without its tags and parts.
    fn merge_repeats(&mut self) {
        let mut positions: FxHashMap<(char, i64), usize> = FxHashMap::default();
        for feature in std::mem::take(&mut self.features) {
            let position =
                *positions.entry((feature.sort, feature.id)).or_insert(self.features.len());
            let Some(first) = self.features.get_mut(position) else {
                self.features.push(feature);
                continue;
            };
            first.centre = first.centre.or(feature.centre);
            if first.tags.is_empty() {
                first.tags = feature.tags;
            }
            let known =
                |parts: &[i64]| parts.iter().filter(|id| self.nodes.contains_key(id)).count();
            if first.parts.is_empty()
                || (first.sort == 'w' && known(&feature.parts) > known(&first.parts))
            {
                first.parts = feature.parts;
            }
        }
    }
}
