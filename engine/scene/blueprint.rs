//! A scene, checked against a model but not yet built.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::entries::{Door, Entry, Section};
use super::map::{MapSpec, read_map};
use super::ordering::Precedent;
use super::originals::Originals;
use super::reading::Reader;
use super::timeline::{Line, read_timeline};
use super::values::{StartingValue, parse_start, read};
use super::yaml::{self, Node, Shape, unknown_key};
use crate::base::{DAY, FileId, HOUR, Millis, Problems, Span, Time, closest};
use crate::model::{AttributeId, Model};
use crate::syntax::tree::Name;

const KEYS: [&str; 19] = [
    "title",
    "use",
    "scripts",
    "start",
    "for",
    "seed",
    "map",
    "regions",
    "places",
    "ways",
    "things",
    "crowds",
    "facts",
    "timeline",
    "languages",
    "speakers",
    "strangers",
    "player",
    "imported",
];

const SECTIONS: [(&str, Section); 5] = [
    ("regions", Section::Region),
    ("places", Section::Place),
    ("ways", Section::Way),
    ("things", Section::Thing),
    ("crowds", Section::Crowd),
];

/// A scene's YAML, and the files that it asks for.
pub struct Document {
    root: Node,
    pub uses: Vec<Name>,
    pub scripts: Vec<Name>,
}

impl Document {
    pub fn parse(file: FileId, text: &str, problems: &mut Problems) -> Option<Self> {
        let root = yaml::parse(file, text, problems)?;
        let mut listed = |key: &str| {
            // A slip in the key is reported later. Reading it now spares an error for every name.
            let is_slip =
                |name: &str| closest(name, KEYS) == Some(key) || name == format!("{key}s");
            let node = root.get(key).or_else(|| {
                let entries = root.entries("a scene", problems);
                entries.iter().find(|(name, _)| is_slip(&name.text)).map(|(_, node)| node)
            });
            node.map(|node| node.texts(problems)).unwrap_or_default()
        };
        let (uses, scripts) = (listed("use"), listed("scripts"));
        super::cut_text::warn(&root, false, text, problems);
        Some(Self { root, uses, scripts })
    }

    /// What it calls its entries. A crowd in a list goes by its kind.
    fn entry_names(&self) -> FxHashSet<String> {
        let mut names = FxHashSet::default();
        for section in SECTIONS.iter().filter_map(|(key, _)| self.root.get(key)) {
            match &section.shape {
                Shape::Map(pairs) => names.extend(pairs.iter().map(|(id, _)| id.text.clone())),
                _ => {
                    let kinds = section.items().iter().filter_map(|crowd| crowd.get("is"));
                    let kinds = kinds.filter_map(|kind| kind.text(&mut Problems::default()));
                    names.extend(kinds.map(|kind| kind.text.to_lowercase()));
                }
            }
        }
        names
    }

    /// Whether this could be `earlier` after some edits, and is not another scene or other YAML.
    pub fn is_version_of(&self, earlier: &Document) -> bool {
        match earlier.entry_names() {
            names if names.is_empty() => self.is_a_scene(),
            names => !names.is_disjoint(&self.entry_names()),
        }
    }

    /// Its title, its languages and whether it sets objectives, without the work of loading it.
    #[cfg(feature = "page")]
    pub fn cover(&self) -> (Option<String>, Vec<String>, bool) {
        let texts = |key| {
            let names = self.root.get(key).map(|node| node.texts(&mut Problems::default()));
            Vec::from_iter(names.into_iter().flatten().map(|name| name.text))
        };
        (
            texts("title").pop(),
            texts("languages"),
            self.root.get("player").is_some_and(|part| part.get("objectives").is_some()),
        )
    }

    /// False for YAML that has nothing to do with a town, such as some tool's settings.
    pub fn is_a_scene(&self) -> bool {
        ["use", "places", "things", "crowds", "timeline"]
            .iter()
            .any(|key| self.root.get(key).is_some())
    }
}

pub struct Blueprint {
    pub title: Option<String>,
    /// The languages that it can be told in, with the default first.
    pub languages: Vec<Name>,
    pub start: Time,
    pub duration: Millis,
    pub seed: u64,
    pub population: Option<u32>,
    pub originals: Originals,
    pub(super) map: MapSpec,
    /// Regions first, then places, ways, things and crowds.
    pub(super) entries: Vec<Entry>,
    /// The names of entries that were left out because of an error.
    pub(super) damaged: Vec<String>,
    pub(super) facts: Vec<Name>,
    pub(super) timeline: Vec<Line>,
    /// It names things, so it is read once they are made.
    pub(super) player: Option<Node>,
    pub(super) speakers: Option<Node>,
    pub(super) strangers: Option<Node>,
}

impl Blueprint {
    fn all_entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().flat_map(|entry| entry.rooms.iter().chain([entry])).flat_map(|entry| {
            let door = if let Door::Way(door) = &entry.door { Some(&**door) } else { None };
            door.into_iter().chain([entry])
        })
    }

    /// The entries, with resized crowds rounded as they were in a run that is under way.
    pub(super) fn entries_after(&self, precedent: &Precedent) -> Cow<'_, [Entry]> {
        let mut entries = Cow::Borrowed(&self.entries[..]);
        if self.population.is_some() && !precedent.is_empty() {
            let reported = &mut Problems::default();
            super::sizing::resize(entries.to_mut(), self.population, precedent, reported);
        }
        entries
    }

    /// Each attribute that some entry sets, and the range of its values where that is known.
    pub fn settings(&self) -> impl Iterator<Item = (AttributeId, Option<[i64; 2]>)> {
        self.all_entries().flat_map(|entry| &entry.settings).flat_map(|(attribute, given, _)| {
            let ranges = match given {
                StartingValue::Range(low, high) => {
                    vec![Some([low.0, high.0]).filter(|_| low <= high)]
                }
                StartingValue::Among(values) => {
                    values.iter().map(|value| Some([value.0; 2])).collect()
                }
                StartingValue::Named(_)
                | StartingValue::Any(_)
                | StartingValue::Nearest(_)
                | StartingValue::New(_) => vec![None],
            };
            ranges.into_iter().map(|range| (*attribute, range))
        })
    }

    /// Where an entry is named. A room's id may have its building's name in front.
    pub fn span_of(&self, id: &str) -> Option<Span> {
        let is_room = |entry: &&Entry| {
            entry.section == Section::Room && id.ends_with(&format!("_{}", entry.id.text))
        };
        self.all_entries()
            .find(|entry| entry.id.text == id)
            .or_else(|| self.all_entries().find(is_room))
            .map(|entry| entry.id.span)
    }

    /// False, with an error, if it is too large to be built.
    pub fn fits(&self, model: &Model, problems: &mut Problems) -> bool {
        super::size_limits::fits(&self.entries, model, problems)
    }

    /// With `population`, the crowds are resized to that many in all.
    pub fn read(
        document: &Document,
        model: &Model,
        population: Option<u32>,
        problems: &mut Problems,
    ) -> Self {
        let root = &document.root;
        if matches!(root.shape, Shape::Empty) {
            problems.error(
                root.span,
                "this scene is empty",
                "start with `use: [std/town]` and some `things`",
            );
        }
        let mut reader = Reader { model, problems, entries: Vec::new(), damaged: Vec::new() };
        for (key, node) in root.entries("a scene", reader.problems) {
            if !KEYS.contains(&key.text.as_str()) {
                reader.problems.push(unknown_key(key, "a scene", KEYS, ""));
                reader.mark_all_damaged(node);
            }
        }
        for (key, section) in SECTIONS {
            root.get(key).into_iter().for_each(|node| reader.section(node, key, section));
        }
        let Reader { mut entries, damaged, .. } = reader;
        super::sizing::resize(&mut entries, population, &Precedent::default(), problems);

        let start = root.get("start").and_then(|node| {
            read(
                node,
                "a start",
                "write it like `saturday 17:50` or `06:00`",
                problems,
                parse_start,
            )
        });
        let start = start.unwrap_or(Time(6 * HOUR));
        let duration = root.get("for").and_then(|node| {
            read(
                node,
                "a duration",
                "write it like `90m`, `2h` or `1d`",
                problems,
                super::values::duration,
            )
        });
        let duration = duration.unwrap_or(DAY);
        let seed = root.get("seed").and_then(|node| {
            read(node, "a seed", "give a whole number", problems, super::numbers::parse_whole)
        });
        Self {
            title: root.get("title").and_then(|node| node.text(problems)).map(|title| title.text),
            languages: root
                .get("languages")
                .map(|node| super::words::languages(node, problems))
                .unwrap_or_default(),
            start,
            duration,
            population,
            seed: seed.unwrap_or(1),
            originals: root
                .get("imported")
                .map(|node| Originals::read(node, problems))
                .unwrap_or_default(),
            map: read_map(root, problems),
            entries,
            damaged,
            player: root.get("player").cloned(),
            speakers: root.get("speakers").cloned(),
            strangers: root.get("strangers").cloned(),
            facts: root.get("facts").map(|node| node.texts(problems)).unwrap_or_default(),
            timeline: root
                .get("timeline")
                .map(|node| read_timeline(node, start, start + duration, problems))
                .unwrap_or_default(),
        }
    }
}
