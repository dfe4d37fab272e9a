//! Declares each kind's attributes and their types.

use super::Compiler;
use crate::base::{Number, Problem, WEEKDAYS};
use crate::model::{Attribute, AttributeId, ChoiceId, KindId, Type, WordId};
use crate::syntax::tree::{self, Member, Name, ValueType};

const TYPE_NAMES: [(&str, Type); 4] = [
    ("number", Type::Number),
    ("duration", Type::Duration),
    ("distance", Type::Distance),
    ("time", Type::Clock),
];

/// No attribute may have these names. All but the last two are keys of a thing in a scene.
const RESERVED_NAMES: [&str; 20] = [
    "one_per",
    "at",
    "in",
    "name",
    "names",
    "count",
    "rooms",
    "position",
    "size",
    "door",
    "affords",
    "holds",
    "known_to",
    "between",
    "household",
    "related_by",
    "rect",
    "polygon",
    "place",
    "contents",
];

impl Compiler<'_> {
    pub(super) fn declare_attributes(&mut self, kinds: &[&tree::Kind]) {
        self.choice(WEEKDAYS);
        for (index, kind) in kinds.iter().enumerate() {
            if let Some(parent) = self.model.kinds[index].parent {
                self.model.kinds[index].attributes = self.model[parent].attributes.clone();
            }
            match kind.name.text.as_str() {
                "Thing" => self.declare_layers(KindId::new(index)),
                "Agent" => self.declare_dimensions(KindId::new(index)),
                _ => {}
            }
            for member in &kind.members {
                if let Member::Attribute { name, ty: Some(ty), drift, .. } = member
                    && self
                        .declare_attribute(KindId::new(index), name, ty, drift.is_some())
                        .is_none()
                {
                    self.model.names.damaged.insert(name.text.clone());
                }
            }
        }
    }

    pub(super) fn declare_attribute(
        &mut self,
        owner: KindId,
        name: &Name,
        declared: &ValueType,
        drifts: bool,
    ) -> Option<AttributeId> {
        let text = &name.text;
        if RESERVED_NAMES.contains(&text.as_str()) {
            let hint = format!(
                "`{text}` already means something in a scene or a kind, so choose another name"
            );
            return self.problems.fail(
                name.span,
                format!("an attribute cannot be called `{text}`"),
                hint,
            );
        }
        if let Some(first) = self.model.attribute(owner, text).map(|id| &self.model[id]) {
            let message = format!("`{}` already has `{text}`", self.model[first.owner].name);
            let (here, there) = self.sources.blame(first.span, name.span);
            let hint = match first.owner == owner || here != name.span {
                true => format!("remove one; the other is at {}", self.sources.position(there)),
                false => format!("to change how it starts, leave out the type: `{text} = ...`"),
            };
            return self.problems.fail(here, message, hint);
        }
        let (mut least, mut greatest) = (Number::MIN, Number::MAX);
        let ty = match declared {
            ValueType::Named(name) => self.named_type(name)?,
            ValueType::Optional(name) => Type::Thing(self.model.names.kind(name, self.problems)?),
            ValueType::YesNo => Type::Truth,
            ValueType::Choice(words) => {
                Type::Choice(self.choice(words.iter().map(|word| &*word.text)))
            }
            ValueType::Range(low, high, span) => {
                (least, greatest) = (*low, high.unwrap_or(greatest));
                if least > greatest {
                    let hint = format!("write `{greatest}..{least}`");
                    return self.problems.fail(*span, "this range runs backwards", hint);
                }
                Type::Number
            }
        };
        if drifts && ty != Type::Number {
            let hint = "give it the type `number`, or a range such as `0..100`";
            return self.problems.fail(name.span, "only a number can drift", hint);
        }
        let id = AttributeId::new(self.model.attributes.len());
        self.model.kinds[owner.index()].attributes.push(id);
        self.model.attributes.push(Attribute {
            name: text.clone(),
            span: name.span,
            owner,
            ty,
            optional: matches!(declared, ValueType::Optional(_)),
            least,
            greatest,
            drifts,
            steers_drift: false,
            is_told: false,
            is_layer: false,
        });
        Some(id)
    }

    pub(super) fn named_type(&mut self, name: &Name) -> Option<Type> {
        let names = &self.model.names;
        let plain = TYPE_NAMES.iter().find(|(word, _)| *word == name.text).map(|&(_, ty)| ty);
        plain.or_else(|| names.kinds.get(&name.text).map(Type::Thing)).or_else(|| {
            names.report(&name.text, self.problems, || {
                let message = format!("there is no kind or type called `{}`", name.text);
                let known = names.kinds.names().chain(TYPE_NAMES.map(|(word, _)| word));
                let advice = "write a kind, `number`, `0..100`, `yes or no` or `one of { ... }`";
                Problem::unknown(name.span, message, &name.text, known, advice)
            })
        })
    }

    fn choice<'w>(&mut self, words: impl IntoIterator<Item = &'w str>) -> ChoiceId {
        let model = &mut self.model;
        let intern = |word: &str| {
            *model.names.words.entry(word.to_owned()).or_insert_with(|| {
                model.words.push(word.to_owned());
                WordId::new(model.words.len() - 1)
            })
        };
        let words = words.into_iter().map(intern).collect();
        model.choices.push(words);
        ChoiceId::new(model.choices.len() - 1)
    }
}
