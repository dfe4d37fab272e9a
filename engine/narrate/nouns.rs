//! What a story calls things and amounts.

use super::{Narrator, capitalised};
use crate::base::{ENGLISH, Number, Time, in_digits_of, measure_duration};
use crate::model::{EntityId, Features, Language, Noun, Type, Value};

/// `PoliceOfficer` and `police_officer` both give "police officer".
pub fn spaced(name: &str) -> String {
    let mut words = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && words.ends_with(char::is_alphanumeric) {
            words.push(' ');
        }
        words.extend(if letter == '_' { ' ' } else { letter }.to_lowercase());
    }
    words
}

impl Narrator<'_> {
    pub fn id(&self, thing: EntityId) -> String {
        let kind = &self.model[thing.kind()].name;
        match thing.is_imagined() {
            true if thing.row() == u32::MAX as usize => format!("some {kind}"),
            true => format!("new {kind}"),
            false => self.scenario.roster.id(self.model, thing),
        }
    }

    pub fn noun(&self, thing: EntityId) -> String {
        if let Some(amount) = self.model.amount(thing) {
            return amount.to_string();
        }
        self.name(thing).text
    }

    pub(super) fn noun_in(&self, thing: EntityId, form: &str) -> String {
        let noun = self.name(thing);
        self.grammar().map_or(noun.text.clone(), |grammar| grammar.inflect(&noun, form))
    }

    fn grammar(&self) -> Option<&Language> {
        self.model.in_language(self.language, |grammar| {
            Some(grammar).filter(|grammar| !grammar.forms.is_empty())
        })
    }

    pub(super) fn features(&self, thing: EntityId) -> Features {
        let noun = self.name(thing);
        let features = self.grammar().map_or(noun.features, |grammar| grammar.features(&noun));
        // A person's gender need be written in only one language.
        let names = self.scenario.roster.name(thing).filter(|_| self.model.is_agent(thing));
        let shared =
            names.and_then(|(names, _)| names.0.iter().find_map(|(_, noun)| noun.features.gender));
        Features { gender: features.gender.or(shared), ..features }
    }

    fn name(&self, thing: EntityId) -> Noun {
        let (roster, is_agent) = (&self.scenario.roster, self.model.is_agent(thing));
        let is_stranger =
            is_agent && self.acquaintances.is_some_and(|known| !known.contains(&thing));
        if is_stranger
            && let Some(description) = self.scenario.strangers.get(self.model, thing)
            && let Some(noun) = description.get(self.language)
        {
            return noun.clone();
        }
        let (entry, given) = (roster.entry(thing), roster.name(thing));
        let is_numbered = is_agent || self.model.is_place(thing);
        let numbered = |noun: Noun, number: u32| match number {
            1.. if is_numbered => Noun { text: format!("{} {number}", noun.text), ..noun },
            _ => noun,
        };
        let as_given = |(noun, round): (&Noun, u32)| {
            numbered(noun.clone(), if round == 0 { 0 } else { round + 1 })
        };
        if let Some(noun) =
            given.and_then(|(names, round)| Some((names.exactly(self.language)?, round)))
        {
            return as_given(noun);
        }
        if let Some(noun) = self.word("outdoors").filter(|_| thing == self.scenario.outdoors) {
            return noun.clone();
        }
        // A name in the scene serves as an English one. Other languages go by the thing's kind.
        let called = &self.model
            [entry.and_then(|(listed, _)| listed.likeness).unwrap_or(thing.kind())]
        .called;
        let is_named_agent =
            is_agent && entry.is_some_and(|(_, number)| number == 0 || given.is_some());
        if let Some((noun, (_, number))) = called.exactly(self.language).zip(entry)
            && !self.is_english()
            && !is_named_agent
            && (is_numbered || entry.is_some_and(|(_, number)| number == 0))
        {
            let text =
                self.grammar().map_or(noun.text.clone(), |grammar| grammar.inflect(noun, "the"));
            return numbered(Noun { text, ..noun.clone() }, number);
        }
        if let Some(noun) =
            given.and_then(|(names, round)| Some((names.get(self.language)?, round)))
        {
            return as_given(noun);
        }
        Noun::from(match entry {
            Some((listed, 0)) if is_agent => {
                listed.id.split('_').map(capitalised).collect::<Vec<_>>().join(" ")
            }
            Some((listed, 0)) => format!("the {}", listed.id.replace('_', " ")),
            Some((listed, number)) if is_numbered => {
                format!("{} {number}", capitalised(&listed.id.replace('_', " ")))
            }
            _ if let Some(noun) = called.get(self.language) => return noun.clone(),
            _ => {
                let name = spaced(&self.model[thing.kind()].name);
                let english = self.model.language(ENGLISH);
                let has_vowel = english.is_some_and(|english| english.begins_with_vowel(&name));
                format!("{} {name}", if has_vowel { "an" } else { "a" })
            }
        })
    }

    fn word(&self, word: &str) -> Option<&Noun> {
        self.model
            .in_language(self.language, |grammar| {
                grammar.words.iter().rfind(|(key, _)| key == word)
            })
            .map(|(_, noun)| noun)
    }

    /// A weekday, or another value of a choice.
    pub fn translated(&self, word: &str) -> String {
        self.word(word).map_or(word, |noun| &noun.text).to_owned()
    }

    /// Each digit of a text as the language writes it.
    fn digits(&self, text: &str) -> String {
        let localised = |letter: char| match letter.is_ascii_digit() {
            true => in_digits_of(self.language, &letter.to_string()),
            false => letter.to_string(),
        };
        text.chars().map(localised).collect()
    }

    fn measure(&self, amount: f64, unit: &str) -> String {
        self.stock(unit, &[Number::from_f64(amount).unwrap_or_default().into()])
    }

    /// `name` says how things are written.
    pub fn value(
        &self,
        value: Value,
        ty: Type,
        name: impl Fn(&Self, EntityId) -> String,
    ) -> String {
        let number = Number(value.0);
        match ty {
            Type::Truth => self.translated(if value == Value::YES { "yes" } else { "no" }),
            _ if value == Value::NOTHING => self.translated("nothing"),
            Type::Thing(_) | Type::Nothing => {
                value.entity().map(|thing| name(self, thing)).unwrap_or_default()
            }
            Type::Choice(_) | Type::Word(_) => {
                value.word().map(|word| self.translated(&self.model[word])).unwrap_or_default()
            }
            Type::Number => {
                let sign = self
                    .model
                    .in_language(self.language, |grammar| grammar.decimal_sign.as_deref());
                let written = number.rounded().to_string();
                match sign.zip(written.split_once('.')) {
                    Some((sign, (whole, fraction))) => {
                        [&*self.digits(whole), sign, &self.digits(fraction)].concat()
                    }
                    None => in_digits_of(self.language, &written),
                }
            }
            Type::Duration => {
                let (amount, unit) = measure_duration(number.thousandths());
                self.measure(amount, &format!("{unit}s"))
            }
            Type::Distance => self.measure(number.to_f64().round(), "metres"),
            Type::Clock => self.digits(&Time(number.thousandths()).to_string()),
        }
    }
}
