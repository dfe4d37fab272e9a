//! Language tags, text in several languages, and the plural rules of the Unicode CLDR.

use icu_locale_core::Locale;
use icu_plurals::{PluralCategory, PluralRules};

/// What stands in for a language that something is not given in.
pub const ENGLISH: &str = "en";

/// `es` or `es-MX`
pub fn is_language(tag: &str) -> bool {
    let first = tag.split('-').next().unwrap_or_default();
    (2..=3).contains(&first.len())
        && first.bytes().all(|own| own.is_ascii_lowercase())
        && tag
            .split('-')
            .all(|own| !own.is_empty() && own.bytes().all(|own| own.is_ascii_alphanumeric()))
}

/// The language itself if it is there, or else a wider one: `es` for `es-MX`.
pub fn choose_language<'t>(wanted: &str, given: impl Iterator<Item = &'t str>) -> Option<&'t str> {
    let covers = |own: &&str| {
        wanted.strip_prefix(*own).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
    };
    given.filter(covers).max_by_key(|own| own.len())
}

/// Something in some languages. An empty tag stands for all the others.
#[derive(Clone, Debug, PartialEq)]
pub struct Translated<T = String>(pub Vec<(String, T)>);

impl<T> Default for Translated<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Translated<T> {
    pub fn in_english(own: T) -> Self {
        Self(vec![(ENGLISH.to_owned(), own)])
    }

    pub fn exactly(&self, language: &str) -> Option<&T> {
        let tag = choose_language(language, self.0.iter().map(|own| &*own.0)).unwrap_or_default();
        self.0.iter().rfind(|own| own.0 == tag).map(|own| &own.1)
    }

    /// Another language is better than silence.
    pub fn get(&self, language: &str) -> Option<&T> {
        self.exactly(language).or(self.exactly(ENGLISH)).or(self.0.first().map(|own| &own.1))
    }
}

fn rules(language: &str) -> Option<PluralRules> {
    PluralRules::try_new_cardinal(language.parse::<Locale>().ok()?.into()).ok()
}

fn name(category: PluralCategory) -> &'static str {
    match category {
        PluralCategory::Zero => "zero",
        PluralCategory::One => "one",
        PluralCategory::Two => "two",
        PluralCategory::Few => "few",
        PluralCategory::Many => "many",
        PluralCategory::Other => "other",
    }
}

pub fn plural_categories(language: &str) -> Vec<&'static str> {
    rules(language).map_or(vec!["other"], |own| own.categories().map(name).collect())
}

/// Of a number as it is written, since 1 and 1.5 can differ by more than their size.
pub fn plural_category(language: &str, written: &str) -> &'static str {
    let number = written.parse::<fixed_decimal::Decimal>().ok();
    rules(language).zip(number).map_or("other", |(rules, own)| name(rules.category_for(&own)))
}
