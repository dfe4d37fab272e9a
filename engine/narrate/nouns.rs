//! What a story calls things and amounts.

use super::{Narrator, capitalised};
use crate::base::{Number, Time, describe_duration};
use crate::model::{EntityId, KindId, Type, Value, article};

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
        let has_own_name = self.model.is_agent(thing) || self.model.is_place(thing);
        match self.scenario.roster.entry(thing) {
            Some((stem, number)) if !stem.names.is_empty() => {
                let (index, count) = (number.saturating_sub(1) as usize, stem.names.len());
                match (&stem.names[index % count], index / count) {
                    (name, round) if round == 0 || !has_own_name => name.clone(),
                    (name, round) => format!("{name} {}", round + 1),
                }
            }
            Some((stem, 0)) if self.model.is_agent(thing) => {
                stem.id.split('_').map(capitalised).collect::<Vec<_>>().join(" ")
            }
            Some((stem, 0)) => format!("the {}", stem.id.replace('_', " ")),
            Some((stem, number)) if has_own_name => {
                format!("{} {number}", capitalised(&stem.id.replace('_', " ")))
            }
            _ => self.any_of(thing.kind()),
        }
    }

    fn any_of(&self, kind: KindId) -> String {
        self.fill(&self.model[kind].called, &[], 0).unwrap_or_else(|| {
            let name = spaced(&self.model[kind].name);
            format!("{} {name}", article(&name))
        })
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
            Type::Truth => if value == Value::YES { "yes" } else { "no" }.to_owned(),
            _ if value == Value::NOTHING => "nothing".to_owned(),
            Type::Thing(_) | Type::Nothing => {
                value.entity().map(|thing| name(self, thing)).unwrap_or_default()
            }
            Type::Choice(_) | Type::Word(_) => {
                value.word().map(|word| self.model[word].clone()).unwrap_or_default()
            }
            Type::Number => number.rounded().to_string(),
            Type::Duration => describe_duration(number.thousandths()),
            Type::Distance => format!("{} metres", number.to_f64().round()),
            Type::Clock => Time(number.thousandths()).to_string(),
        }
    }
}
