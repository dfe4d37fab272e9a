//! Applies the tagger's and the painter's edits to a scene's text. It changes the thing's entry if
//! it can. For a room, a member of a crowd or an entry shared by an anchor, it adds to `facts`.

use super::splicing::{add_section, append, remove, replace, source, start_block};
use super::yaml::{self, Node, Shape};
use crate::base::Problems;
use crate::syntax::tree::Name;

#[derive(Clone, Debug)]
pub enum Edit {
    /// With no value, the thing inherits again.
    Tag { thing: String, layer: String, value: Option<String> },
    /// `sign` is the affordance with its hours. `others` are the thing's other signs, which a list
    /// in its entry has to repeat.
    Afford { thing: String, affordance: String, sign: String, is_on: bool, others: Vec<String> },
    /// West, south, east and north, in metres.
    Paint { rect: [i32; 4], layer: String, value: String },
}

const SECTIONS: [&str; 4] = ["places", "ways", "things", "regions"];

fn parse(text: &str) -> Option<Node> {
    let mut problems = Problems::default();
    yaml::parse(Default::default(), text, &mut problems).filter(|_| !problems.has_errors())
}

fn pair<'n>(node: &'n Node, key: &str) -> Option<(usize, &'n (Name, Node))> {
    let Shape::Map(pairs) = &node.shape else { return None };
    pairs.iter().enumerate().find(|(_, (name, _))| name.text == key)
}

fn words_of(node: &Node) -> Vec<&str> {
    if let Shape::Text(text) = &node.shape { text.split_whitespace().collect() } else { Vec::new() }
}

/// Every value with the keys that lead to it.
fn leaves(node: &Node, path: &str, all: &mut Vec<(String, String)>) {
    match &node.shape {
        Shape::Empty => {}
        Shape::Text(text) => all.push((path.to_owned(), text.clone())),
        Shape::List(items) => items.iter().for_each(|item| leaves(item, path, all)),
        Shape::Map(pairs) => pairs
            .iter()
            .for_each(|(key, value)| leaves(value, &format!("{path}/{}", key.text), all)),
    }
}

/// A change is accepted if what is under `path` is then as wanted, and nothing else has changed.
fn if_only_changed(
    old: &Node,
    new: String,
    path: &str,
    is_wanted: impl Fn(Vec<&str>) -> bool,
) -> Option<String> {
    let (mut before, mut after) = (Vec::new(), Vec::new());
    leaves(old, "", &mut before);
    leaves(&parse(&new)?, "", &mut after);
    let is_within = |(leaf_path, _): &&(String, String)| {
        leaf_path.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    // `bank: Bank` has had to become `bank: {is: Bank}`.
    let outside = |all: &[(String, String)]| -> Vec<_> {
        all.iter()
            .filter(|leaf| !is_within(leaf))
            .map(|(leaf_path, value)| (leaf_path.trim_end_matches("/is").to_owned(), value.clone()))
            .collect()
    };
    (outside(&before) == outside(&after)
        && is_wanted(after.iter().filter(is_within).map(|(_, value)| value.as_str()).collect()))
    .then_some(new)
}

/// Adds a line to a section, which may be empty or not there yet.
fn add_to(text: &str, root: &Node, section: &str, dash: &str, line: &str) -> Option<String> {
    match pair(root, section) {
        None => Some(add_section(text, section, &format!("{dash}{line}"))),
        Some((_, (key, Node { shape: Shape::Empty, .. }))) => {
            start_block(text, key, &format!("{dash}{line}"))
        }
        Some((_, (key, node @ Node { shape: Shape::Text(_), .. }))) => {
            replace(text, key, node, &format!("[{}, {line}]", source(text, node)?))
        }
        Some((_, (_, node))) => append(text, node, line),
    }
}

fn set(text: &str, (id, entry): &(Name, Node), key: &str, value: Option<&str>) -> Option<String> {
    let written = pair(entry, key).filter(|(_, (name, _))| name.span.start >= entry.span.start);
    match (written, value, &entry.shape) {
        (Some((index, _)), None, _) => remove(text, entry, index),
        (Some((_, (key, old))), Some(value), _) => replace(text, key, old, value),
        (None, None, _) => Some(text.to_owned()),
        (None, Some(value), Shape::Empty) => {
            replace(text, id, entry, &format!("{{{key}: {value}}}"))
        }
        (None, Some(value), Shape::Text(_)) => {
            replace(text, id, entry, &format!("{{is: {}, {key}: {value}}}", source(text, entry)?))
        }
        (None, Some(value), _) => append(text, entry, &format!("{key}: {value}")),
    }
}

impl Edit {
    fn subject(&self) -> Option<(&str, &str)> {
        match self {
            Edit::Tag { thing, layer, .. } => Some((thing, layer)),
            Edit::Afford { thing, .. } => Some((thing, "affords")),
            Edit::Paint { .. } => None,
        }
    }

    /// Whether one of the scene's facts sets the same tag or affordance as this edit.
    fn has_same_subject_as(&self, fact: &Node) -> bool {
        match (self, &words_of(fact)[..]) {
            (Edit::Tag { thing, layer, .. }, [first, "becomes", _]) => {
                *first == format!("{thing}.{layer}")
            }
            (
                Edit::Afford { thing, affordance, .. },
                ["not", subject, "affords", object] | [subject, "affords", object],
            ) => subject == thing && object == affordance,
            (Edit::Tag { .. } | Edit::Afford { .. } | Edit::Paint { .. }, _) => false,
        }
    }

    fn entry<'n>(&self, root: &'n Node) -> Option<(&'static str, &'n (Name, Node))> {
        let found = SECTIONS
            .into_iter()
            .find_map(|section| Some((section, pair(root.get(section)?, self.subject()?.0)?.1)));
        found.filter(|(_, (_, entry))| entry.get("count").is_none())
    }

    /// What a scene now says about this edit's subject. It shows whether someone else changed it.
    pub fn reading(&self, text: &str) -> Option<Vec<String>> {
        let (root, mut all) = (parse(text)?, Vec::new());
        let in_entry = self.entry(&root).and_then(|(_, (_, entry))| entry.get(self.subject()?.1));
        let facts = root
            .get("facts")
            .map_or(&[][..], Node::items)
            .iter()
            .filter(|fact| self.has_same_subject_as(fact));
        in_entry.into_iter().chain(facts).for_each(|node| leaves(node, "", &mut all));
        Some(all.into_iter().map(|(_, value)| value).collect())
    }

    /// `None` if the scene is written in a way that leaves no safe place for it.
    pub fn apply(&self, text: &str) -> Option<String> {
        let root = parse(text)?;
        let facts = root.get("facts");
        if let Some((facts, index)) = facts.and_then(|facts| {
            Some((facts, facts.items().iter().position(|fact| self.has_same_subject_as(fact))?))
        }) {
            let new = if let Shape::Text(_) = facts.shape {
                remove(text, &root, pair(&root, "facts")?.0)
            } else {
                remove(text, facts, index)
            };
            return self.apply(&if_only_changed(&root, new?, "/facts", |values| {
                values.len() + 1 == facts.items().len()
            })?);
        }
        let fact = match self {
            Edit::Tag { thing, layer, value } => {
                format!("{thing}.{layer} becomes {}", value.as_deref().unwrap_or("nothing"))
            }
            Edit::Afford { thing, affordance, is_on, .. } => {
                format!("{}{thing} affords {affordance}", if *is_on { "" } else { "not " })
            }
            Edit::Paint { rect: [west, south, east, north], layer, value } => {
                let is_free = |id: &String| {
                    SECTIONS
                        .iter()
                        .filter_map(|name| root.get(name))
                        .all(|section| section.get(id).is_none())
                };
                let id = (1..).map(|number| format!("{value}_patch{number}")).find(is_free)?;
                let line =
                    format!("{id}: {{rect: [{west}, {south}, {east}, {north}], {layer}: {value}}}");
                return if_only_changed(
                    &root,
                    add_to(text, &root, "regions", "", &line)?,
                    &format!("/regions/{id}"),
                    |values| values.len() == 5,
                );
            }
        };
        let as_fact = || {
            if_only_changed(&root, add_to(text, &root, "facts", "- ", &fact)?, "/facts", |values| {
                values.last() == Some(&&*fact)
            })
        };
        self.in_entry(text, &root).or_else(as_fact)
    }

    fn in_entry(&self, text: &str, root: &Node) -> Option<String> {
        let ((section, entry), (thing, key)) = (self.entry(root)?, self.subject()?);
        let path = format!("/{section}/{thing}/{key}");
        let Edit::Afford { affordance, sign, is_on, others, .. } = self else {
            let value = if let Edit::Tag { value, .. } = self { value.as_deref() } else { None };
            return if_only_changed(root, set(text, entry, key, value)?, &path, |values| {
                values == value.as_slice()
            });
        };
        let is_affordance = |offer: &str| offer.split_whitespace().next() == Some(affordance);
        let added = is_on.then_some(&**sign);
        let new = match entry.1.get(key) {
            None => set(
                text,
                entry,
                key,
                Some(&format!(
                    "[{}]",
                    others.iter().map(|other| &**other).chain(added).collect::<Vec<_>>().join(", ")
                )),
            ),
            Some(list) => match (
                list.items()
                    .iter()
                    .position(|offer| words_of(offer).first() == Some(&&**affordance)),
                &list.shape,
            ) {
                (found, _) if found.is_some() == *is_on => Some(text.to_owned()),
                (None, Shape::List(_)) => append(text, list, sign),
                (Some(index), Shape::List(items))
                    if items.len() > 1 || source(text, list)?.starts_with('[') =>
                {
                    remove(text, list, index)
                }
                (Some(_), Shape::Text(_)) => set(text, entry, key, Some("[]")),
                (None, Shape::Text(_)) => {
                    set(text, entry, key, Some(&format!("[{}, {sign}]", source(text, list)?)))
                }
                _ => None,
            },
        };
        if_only_changed(root, new?, &path, |values| values.into_iter().any(is_affordance) == *is_on)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SCENE: &str = "# A harbour.
places:
  quay:  # wet
  bank: Bank
  inn: {is: Inn, folk: hill, affords: [ale from 10:00 to 23:00, beds]}  # noisy
  \"café\":
    is: Inn
    folk: 'river'  # for now
    affords:
      - ale  # warm
      - beds
    rooms: [cellar]

  # Twins.
  left: &hut {is: Hut, folk: hill}
  right: *hut
things: {ann: {is: Sailor}}
";

    fn tag(thing: &str, value: Option<&str>) -> Edit {
        Edit::Tag {
            thing: thing.to_owned(),
            layer: "folk".to_owned(),
            value: value.map(str::to_owned),
        }
    }

    fn afford(thing: &str, affordance: &str, is_on: bool) -> Edit {
        let (thing, affordance) = (thing.to_owned(), affordance.to_owned());
        let sign = affordance.clone();
        Edit::Afford { thing, affordance, sign, is_on, others: vec!["cash".to_owned()] }
    }

    #[test]
    fn an_edit_changes_its_own_words_and_nothing_else() {
        let facts = |line: &str| format!("Sailor}}}}\n\nfacts:\n  - {line}\n");
        let paint =
            Edit::Paint { rect: [0, 1, 20, 30], layer: "folk".to_owned(), value: "fen".to_owned() };
        let region = "Sailor}}\n\nregions:\n  fen_patch1: {rect: [0, 1, 20, 30], folk: fen}\n";
        for (edit, old, new) in [
            (tag("quay", Some("fen")), "quay:  #", "quay: {folk: fen}  #"),
            (tag("bank", Some("fen")), "bank: Bank", "bank: {is: Bank, folk: fen}"),
            (tag("inn", Some("fen")), "Inn, folk: hill", "Inn, folk: fen"),
            (tag("inn", None), "Inn, folk: hill,", "Inn,"),
            (tag("café", Some("fen")), "'river'", "fen"),
            (tag("café", None), "folk: 'river'  # for", "# for"),
            (tag("ann", Some("fen")), "is: Sailor", "is: Sailor, folk: fen"),
            (tag("cellar", Some("fen")), "Sailor}}\n", &facts("cellar.folk becomes fen")),
            (tag("left", Some("fen")), "Sailor}}\n", &facts("left.folk becomes fen")),
            (tag("right", None), "Sailor}}\n", &facts("right.folk becomes nothing")),
            (afford("bank", "ale", true), "bank: Bank", "bank: {is: Bank, affords: [cash, ale]}"),
            (afford("inn", "ale", false), "ale from 10:00 to 23:00, ", ""),
            (afford("inn", "song", true), "beds]", "beds, song]"),
            (afford("café", "ale", false), "- ale  # warm", "# warm"),
            (afford("café", "song", true), "- beds\n", "- beds\n      - song\n"),
            (afford("cellar", "ale", false), "Sailor}}\n", &facts("not cellar affords ale")),
            (paint, "Sailor}}\n", region),
        ] {
            assert_eq!(SCENE.matches(old).count(), 1, "{old}");
            assert_eq!(edit.apply(SCENE), Some(SCENE.replace(old, new)), "{edit:?}");
        }
    }

    #[test]
    fn a_second_fact_takes_the_place_of_the_first() {
        let once = |text: &str, value| tag("cellar", Some(value)).apply(text).unwrap();
        assert_eq!(once(&once(SCENE, "hill"), "fen"), once(SCENE, "fen"));
    }
}
