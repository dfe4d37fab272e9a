//! Language tags, text in several languages, and the plural rules of the Unicode CLDR.

use icu_locale_core::Locale;
use icu_plurals::{PluralCategory, PluralRules};

/// What stands in for a language that something is not given in.
pub const ENGLISH: &str = "en";

/// `es` or `es-MX`
pub fn is_language(tag: &str) -> bool {
    let first = tag.split('-').next().unwrap_or_default();
    (2..=3).contains(&first.len())
        && first.bytes().all(|byte| byte.is_ascii_lowercase())
        && tag.split('-').all(|subtag| {
            !subtag.is_empty() && subtag.bytes().all(|byte| byte.is_ascii_alphanumeric())
        })
}

/// The language itself if it is there, or else a wider one: `es` for `es-MX`.
pub fn choose_language<'t>(wanted: &str, given: impl Iterator<Item = &'t str>) -> Option<&'t str> {
    let covers = |tag: &&str| {
        wanted.strip_prefix(*tag).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
    };
    given.filter(covers).max_by_key(|tag| tag.len())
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
    pub fn in_english(value: T) -> Self {
        Self(vec![(ENGLISH.to_owned(), value)])
    }

    pub fn exactly(&self, language: &str) -> Option<&T> {
        let tag =
            choose_language(language, self.0.iter().map(|(tag, _)| &**tag)).unwrap_or_default();
        self.0.iter().rfind(|(given, _)| given == tag).map(|(_, value)| value)
    }

    /// In this language, or else in English, or else in the first that is given.
    pub fn get(&self, language: &str) -> Option<&T> {
        self.exactly(language).or(self.exactly(ENGLISH)).or(self.0.first().map(|(_, value)| value))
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
    rules(language).map_or(vec!["other"], |rules| rules.categories().map(name).collect())
}

/// Takes the number as it is written, since `1` and `1.0` can be in different categories.
pub fn plural_category(language: &str, written: &str) -> &'static str {
    let number = written.parse::<fixed_decimal::Decimal>().ok();
    rules(language).zip(number).map_or("other", |(rules, number)| name(rules.category_for(&number)))
}
