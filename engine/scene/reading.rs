//! Reads a scene's entries, and checks each against the model.

use super::entries::{Door, Entry, MAX_COUNT, Section};
use super::values::{self, StartingValue, length, pair, read, tail, whole};
use super::yaml::{Node, Shape, unknown_key};
use super::{decor, words};
use crate::base::{Number, Problem, Problems, Reported};
use crate::model::*;
use crate::syntax::{is_name, tree::Name};

impl Section {
    /// The keys that its entries take besides attributes.
    fn keys(self) -> Vec<&'static str> {
        let particular: &[&str] = match self {
            Section::Region => &["rect", "polygon"],
            Section::Place => &[
                "count",
                "one_per",
                "names",
                "in",
                "position",
                "size",
                "rooms",
                "door",
                "furniture",
            ],
            Section::Room => &["door", "furniture"],
            Section::Door => &[],
            Section::Way => &["between", "length"],
            Section::Thing => &["count", "one_per", "names", "at", "position", "facing"],
            Section::Crowd => &["count", "names", "at", "household", "related_by"],
        };
        [&["is", "name", "affords", "holds", "known_to"], particular].concat()
    }
}

/// Reads `4` or `2..6`.
fn household_sizes(text: &str) -> Option<(u32, u32)> {
    let (low, high) = values::range(text, Type::Number)?;
    let size = |end: Number| u32::try_from(end.as_whole()?).ok().filter(|&size| size > 0);
    size(low).zip(size(high))
}

pub struct Reader<'a> {
    pub model: &'a Model,
    pub problems: &'a mut Problems,
    pub entries: Vec<Entry>,
    pub damaged: Vec<String>,
}

impl Reader<'_> {
    pub fn section(&mut self, node: &Node, key: &str, section: Section) {
        if section == Section::Crowd && matches!(node.shape, Shape::List(_)) {
            for crowd in node.items() {
                let kind = crowd.get("is").and_then(|kind| kind.text(&mut Problems::default()));
                let mut text = kind.map_or("crowd".to_owned(), |kind| kind.text.to_lowercase());
                while self.entries.iter().any(|entry| entry.id.text == text) {
                    text.insert_str(0, "other_");
                }
                let entry = self.entry(&Name { text, span: crowd.span }, crowd, section);
                self.entries.extend(entry);
            }
            return;
        }
        for (id, body) in node.entries(&format!("`{key}`"), self.problems) {
            let entry = self.entry(id, body, section);
            self.entries.extend(entry);
        }
    }

    /// Marks every name that a node might have declared, so that its uses are not errors too.
    pub fn mark_all_damaged(&mut self, node: &Node) {
        match &node.shape {
            Shape::Text(text) => self.damaged.push(text.clone()),
            Shape::List(items) => items.iter().for_each(|item| self.mark_all_damaged(item)),
            Shape::Map(pairs) => pairs.iter().for_each(|(key, value)| {
                self.damaged.push(key.text.clone());
                self.mark_all_damaged(value);
            }),
            Shape::Empty => {}
        }
    }

    fn entry(&mut self, id: &Name, body: &Node, section: Section) -> Option<Entry> {
        let Some(kind) = self.kind_of(id, body, section) else {
            self.damaged.push(id.text.clone());
            body.get("rooms").into_iter().for_each(|rooms| self.mark_all_damaged(rooms));
            return None;
        };
        let mut entry = Entry::new(id.clone(), kind, section);
        let pairs = if let Shape::Map(pairs) = &body.shape { &pairs[..] } else { &[] };
        let mut is_sound = true;
        for (key, node) in pairs {
            is_sound &= self.field(&mut entry, key, node).is_ok();
        }
        if is_sound {
            self.check_placing(&entry);
            self.check_complete(&entry);
        }
        Some(entry)
    }

    fn check_placing(&mut self, entry: &Entry) {
        let is_placed = entry.placing.offset.is_some() || entry.placing.facing.is_some();
        let (message, hint) = match entry.count {
            _ if is_placed && self.model.is_a(entry.kind, self.model.core.agent) => (
                "an agent has no fixed `position` or `facing`",
                "give its place a `spot` that is `for` it",
            ),
            Some(2..) if entry.placing.offset.is_some() => {
                ("these would all have one `position`", "list each on its own, or leave it out")
            }
            _ if entry.furniture.is_some() && !entry.rooms.is_empty() => {
                ("a building with rooms has no floor of its own", "give each room its `furniture`")
            }
            _ => return,
        };
        self.problems.error(entry.id.span, message, hint);
    }

    /// `bank: Bank` is short for `bank: {is: Bank}`.
    fn kind_of(&mut self, id: &Name, body: &Node, section: Section) -> Option<KindId> {
        let (model, core) = (self.model, self.model.core);
        if !is_name(&id.text) && !matches!(id.text.as_str(), "no" | "yes") {
            let hint = "use letters, digits and `_`, and put what the story calls it under `name`";
            return self.problems.fail(
                id.span,
                format!("`{}` cannot be a name in a scene", id.text),
                hint,
            );
        }
        let (ancestor, home) = match section {
            Section::Place | Section::Room => (core.place, "places"),
            Section::Door | Section::Way => (core.way, "ways"),
            Section::Region => (core.region, "regions"),
            Section::Thing => (core.thing, "things"),
            Section::Crowd => (core.agent, "crowds"),
        };
        let given = match &body.shape {
            Shape::Text(_) => Some(body),
            Shape::List(_) => {
                return self.problems.fail(
                    body.span,
                    "an entry cannot be a list",
                    "write it like `{is: Kind}`",
                );
            }
            Shape::Empty | Shape::Map(_) => body.get("is"),
        };
        let name = match given {
            Some(node) => node.text(self.problems)?,
            None if model.is_fixed(ancestor) || section == Section::Region => {
                return Some(ancestor);
            }
            None => {
                return self.problems.fail(
                    id.span,
                    format!("`{}` has no kind", id.text),
                    "add `is: ...`, with a space after the colon",
                );
            }
        };
        let kind = model.names.kind(&name, self.problems)?;
        if !model.is_a(kind, ancestor) || model.is_fixed(kind) != model.is_fixed(ancestor) {
            let right = [(core.place, "places"), (core.way, "ways")]
                .into_iter()
                .find(|&(ancestor, _)| model.is_a(kind, ancestor));
            let message =
                format!("{} does not belong among the {home}", model.describe(Type::Thing(kind)));
            return self.problems.fail(
                name.span,
                message,
                format!("list it under `{}`", right.map_or("things", |(_, section)| section)),
            );
        }
        Some(kind)
    }

    fn field(&mut self, entry: &mut Entry, key: &Name, node: &Node) -> Result<(), Reported> {
        let (model, problems) = (self.model, &mut *self.problems);
        let keys = entry.section.keys();
        let is_laid_out = |id: &AttributeId| {
            model.is_fixed(entry.kind)
                && (*id == model.core.holder || model.core.sides.contains(id))
        };
        let attribute = match key.text.as_str() {
            "at" if keys.contains(&"at") => Some(model.core.holder),
            name => model.attribute(entry.kind, name).filter(|id| !is_laid_out(id)),
        };
        if let Some(id) = attribute {
            return self.setting(entry, id, key, node);
        }
        match key.text.as_str() {
            name if !keys.contains(&name) => {
                let settable = model[entry.kind].attributes.iter().filter(|id| !is_laid_out(id));
                let known = keys.into_iter().chain(settable.map(|&id| &*model[id].name));
                let advice = match name {
                    "in" if !model.is_fixed(entry.kind) => {
                        "say where a thing is with `at`".to_owned()
                    }
                    "at" => "say which place a place lies in with `in`".to_owned(),
                    _ => format!("add it to `kind {}`", model[entry.kind].name),
                };
                let owner = model.describe(Type::Thing(entry.kind));
                let known = known.filter(|_| !matches!(name, "in" | "at"));
                return model
                    .names
                    .report(name, problems, || unknown_key(key, &owner, known, &advice))
                    .ok_or(Reported);
            }
            "name" | "names" if !entry.names.is_empty() => {
                return problems.reject(key.span, "this has both `name` and `names`", "keep one");
            }
            "rect" | "polygon" if !entry.outline.is_empty() => {
                return problems.reject(
                    key.span,
                    "this has both a `rect` and a `polygon`",
                    "keep one",
                );
            }
            "name" => entry.names = vec![words::name(model, node, problems).ok_or(Reported)?],
            "names" => {
                entry.names = node
                    .items()
                    .iter()
                    .filter_map(|item| words::name(model, item, problems))
                    .collect()
            }
            "count" => {
                entry.written_count = whole(node, 0..=MAX_COUNT, problems).ok_or(Reported)?;
                entry.count = Some(entry.written_count);
            }
            "one_per" => {
                entry.one_per = Some(whole(node, 1..=MAX_COUNT, problems).ok_or(Reported)?)
            }
            "known_to" => entry.known_to = node.texts(problems),
            "in" => entry.inside = Some(node.text(problems).ok_or(Reported)?),
            "position" if entry.section == Section::Thing => {
                entry.placing.offset = Some(decor::position(node, problems).ok_or(Reported)?)
            }
            "facing" => entry.placing.facing = Some(decor::facing(node, problems).ok_or(Reported)?),
            "furniture" => entry.furniture = Some(decor::furniture(model, node, problems)),
            "position" => {
                entry.position = Some(
                    pair(node, "[120, 40]", problems, |axis, problems| length(axis, 0, problems))
                        .ok_or(Reported)?,
                )
            }
            "size" => {
                entry.size = Some(
                    pair(node, "[12, 10]", problems, |side, problems| length(side, 2000, problems))
                        .ok_or(Reported)?,
                )
            }
            "length" => entry.length = Some(length(node, 0, problems).ok_or(Reported)?),
            "between" => {
                entry.between =
                    Some(pair(node, "[garden, study]", problems, Node::text).ok_or(Reported)?)
            }
            "affords" => {
                let offers = node.texts(problems);
                entry.affords = Some(
                    offers
                        .iter()
                        .filter_map(|offer| compile_offer(model, &offer.text, offer.span, problems))
                        .collect(),
                );
            }
            "holds" => {
                let holdings = node.texts(problems);
                entry.holds =
                    Some(holdings.iter().filter_map(|holding| self.holding(holding)).collect());
            }
            "household" => {
                let hint = "write it like `4` or `2..6`";
                entry.household =
                    read(node, "a size of household", hint, problems, household_sizes)
                        .ok_or(Reported)?;
            }
            "door" if matches!(&node.shape, Shape::Text(text) if values::truth(text).is_some()) => {
                let has_one = read(node, "", "", problems, values::truth).ok_or(Reported)?;
                entry.door = if has_one { Door::Plain } else { Door::Missing };
            }
            "door" => {
                let id = Name { text: format!("{}_door", entry.id.text), span: key.span };
                entry.door =
                    Door::Way(Box::new(self.entry(&id, node, Section::Door).ok_or(Reported)?));
            }
            "rect" | "polygon" => {
                entry.is_relative = values::has_shares(node);
                entry.outline =
                    values::outline(node, key.text == "rect", entry.is_relative, problems)
                        .ok_or(Reported)?
            }
            "related_by" => {
                entry.related_by = Some(self.relation_within(entry.kind, node).ok_or(Reported)?)
            }
            "rooms" => entry.rooms = self.rooms(node),
            _ => {}
        }
        Ok(())
    }

    fn setting(
        &mut self,
        entry: &mut Entry,
        id: AttributeId,
        key: &Name,
        node: &Node,
    ) -> Result<(), Reported> {
        let model = self.model;
        if entry.settings.iter().any(|(attribute, ..)| *attribute == id) {
            return self.problems.reject(
                key.span,
                "`at` and `holder` say the same thing",
                "remove one",
            );
        }
        let given =
            values::starting_value(model, &model[id], node, self.problems).ok_or(Reported)?;
        if let StartingValue::New(kind) = given {
            if id != model.core.home {
                return self.problems.reject(
                    node.span,
                    "only a `home` can be `new`",
                    "add the things to the scene, and use `any`",
                );
            }
            if let Some(missing) = model.required_attributes(kind).next() {
                let hint = format!("give `{}` a starting value in its kind", model[missing].name);
                return self.problems.reject(
                    node.span,
                    "such a home cannot be made from its kind alone",
                    hint,
                );
            }
        }
        entry.settings.push((id, given, node.span));
        Ok(())
    }

    /// A relation that can hold between two of one kind.
    fn relation_within(&mut self, kind: KindId, node: &Node) -> Option<RelationId> {
        let model = self.model;
        let name = node.text(self.problems)?;
        let fits = |id: &RelationId| match &model[*id].signature.parameters[..] {
            [a, b] => model.is_a(kind, a.kind) && model.is_a(kind, b.kind),
            _ => false,
        };
        let relations = || (0..model.relations.len()).map(RelationId::new).filter(fits);
        relations().find(|&id| model[id].signature.name == name.text).or_else(|| {
            model.names.report(&name.text, self.problems, || {
                let message = format!("`{}` is no relation between two of this crowd", name.text);
                let known = relations().map(|id| &*model[id].signature.name);
                Problem::unknown(name.span, message, &name.text, known, "declare one")
            })
        })
    }

    fn rooms(&mut self, node: &Node) -> Vec<Entry> {
        let mut rooms = Vec::new();
        for item in node.items() {
            if let Shape::Map(pairs) = &item.shape {
                rooms.extend(
                    pairs.iter().filter_map(|(id, body)| self.entry(id, body, Section::Room)),
                );
            } else if let Some(id) = item.text(self.problems) {
                rooms.extend(self.entry(
                    &id,
                    &Node { shape: Shape::Empty, span: id.span },
                    Section::Room,
                ));
            }
        }
        rooms
    }

    /// Reads `12 Bread` or `Stove`.
    fn holding(&mut self, holding: &Name) -> Option<(KindId, u32)> {
        let digits = holding.text.find(|c: char| !c.is_ascii_digit()).unwrap_or(holding.text.len());
        let count = if digits == 0 {
            Some(1)
        } else {
            holding.text[..digits].parse().ok().filter(|&count| count <= MAX_COUNT)
        };
        let name = tail(holding, digits);
        let kind = self.model.names.kind(&name, self.problems)?;
        if let Some(problem) = self.model.cannot_be_held(kind, name.span) {
            self.problems.push(problem);
            return None;
        }
        count.map(|count| (kind, count)).or_else(|| {
            self.problems.fail(
                holding.span,
                "this is too many",
                format!("the limit is {MAX_COUNT}"),
            )
        })
    }

    fn check_complete(&mut self, entry: &Entry) {
        let (model, id) = (self.model, &entry.id);
        let is_given = |attribute: &AttributeId| {
            model.core.sides.contains(attribute)
                || entry.settings.iter().any(|(id, ..)| *id == *attribute)
        };
        for missing in
            model.required_attributes(entry.kind).filter(|attribute| !is_given(attribute))
        {
            let name = &model[missing].name;
            let hint = format!("add `{name}: ...`, or give it a starting value in its kind");
            self.problems.error(id.span, format!("`{}` has no `{name}`", id.text), hint);
        }
        match entry.section {
            _ if entry.one_per.is_some() && (entry.count.is_some() || entry.position.is_some()) => {
                self.problems.error(
                    id.span,
                    "`one_per` decides how many there are",
                    "remove it, or `count` and `position`",
                )
            }
            Section::Way if entry.between.is_none() => self.problems.error(
                id.span,
                format!("`{}` leads nowhere", id.text),
                "add `between: [one_place, another]`",
            ),
            Section::Region if entry.outline.is_empty() => self.problems.error(
                id.span,
                "this region has no shape",
                "add `rect: [west, south, east, north]` or a `polygon`",
            ),
            Section::Crowd if entry.count.is_none() => {
                self.problems.error(id.span, "this crowd has no size", "add `count: ...`")
            }
            Section::Place
                if entry.position.is_some() && entry.count.is_some_and(|count| count > 1) =>
            {
                self.problems.error(
                    id.span,
                    "several places cannot share one position",
                    "remove `position` or `count`",
                );
            }
            Section::Region
            | Section::Place
            | Section::Room
            | Section::Door
            | Section::Way
            | Section::Thing
            | Section::Crowd => {}
        }
    }
}
