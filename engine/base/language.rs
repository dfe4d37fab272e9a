//! Language tags, text in several languages, and what Unicode says of capitals, digits and plurals.

use icu_casemap::CaseMapper;
use icu_casemap::options::{LeadingAdjustment, TitlecaseOptions, TrailingCase};
use icu_decimal::DecimalFormatter;
use icu_decimal::options::GroupingStrategy;
use icu_locale::{LanguageIdentifier, Locale, LocaleExpander};

/// What stands in for a language that something is not given in.
pub const ENGLISH: &str = "en";

/// `es` or `es-MX`, in any case.
pub fn is_language(tag: &str) -> bool {
    let first = primary(tag);
    (2..=3).contains(&first.len())
        && first.bytes().all(|byte| byte.is_ascii_alphabetic())
        && tag.split('-').all(|subtag| {
            !subtag.is_empty() && subtag.bytes().all(|byte| byte.is_ascii_alphanumeric())
        })
}

/// `zh-Hant-TW` for `ZH_hant_tw`.
pub fn canonical_tag(tag: &str) -> String {
    if tag.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return tag.to_owned();
    }
    let tag = tag.replace('_', "-");
    Locale::normalize(&tag).map_or_else(|_| tag.clone(), Into::into)
}

/// `zh` for `zh-Hant`.
pub fn primary(tag: &str) -> &str {
    tag.split('-').next().unwrap_or(tag)
}

/// Whether `wider` leaves out only what `tag` says or implies: `zh-Hant` for `zh-TW`.
fn is_implied(wider: &str, tag: &str) -> bool {
    let [Ok(wider), Ok(mut tag)] = [wider, tag].map(str::parse::<LanguageIdentifier>) else {
        return false;
    };
    let region = tag.region;
    LocaleExpander::new_common().maximize(&mut tag);
    wider.script.is_none_or(|script| Some(script) == tag.script)
        && wider.region.is_none_or(|wanted| Some(wanted) == region)
        && wider.variants.is_empty()
}

/// Whether what is written in `tag` serves `wanted`, as `es` does `es-MX`. Both are canonical.
pub fn covers(tag: &str, wanted: &str) -> bool {
    match wanted.strip_prefix(tag) {
        Some(rest) => rest.is_empty() || rest.starts_with('-'),
        None => tag.len() > 3 && primary(tag) == primary(wanted) && is_implied(tag, wanted),
    }
}

/// The language itself if it is there, or else the narrowest that covers it.
pub fn choose_language<'t>(wanted: &str, given: impl Iterator<Item = &'t str>) -> Option<&'t str> {
    given.filter(|tag| covers(tag, wanted)).max_by_key(|tag| (*tag == wanted, tag.len()))
}

/// Gives a text's first letter its title case, which may follow `¿` or `¡`.
pub fn capitalised_in(language: &str, text: &str) -> String {
    let (marks, rest) = text.split_at(text.len() - text.trim_start_matches(['¿', '¡']).len());
    if !rest.starts_with(char::is_lowercase) {
        return text.to_owned();
    }
    // Every line of a story comes by here, and of plain letters only these two vary by language.
    if rest.starts_with(|letter: char| letter.is_ascii() && !matches!(letter, 'i' | 'j')) {
        let mut text = text.to_owned();
        text[marks.len()..=marks.len()].make_ascii_uppercase();
        return text;
    }
    let mut options = TitlecaseOptions::default();
    options.trailing_case = Some(TrailingCase::Unchanged);
    options.leading_adjustment = Some(LeadingAdjustment::None);
    let language = primary(language).parse().unwrap_or(LanguageIdentifier::UNKNOWN);
    let mapper = CaseMapper::new();
    [marks, &mapper.titlecase_segment_with_only_case_data_to_string(rest, &language, options)]
        .concat()
}

/// A number such as `-12.5` in a language's digits and signs, with no grouping.
pub fn in_digits_of(language: &str, written: &str) -> String {
    let localised = || {
        let locale = Some(language).filter(|&tag| tag != ENGLISH)?.parse::<Locale>().ok()?;
        let formatter = DecimalFormatter::try_new(locale.into(), GroupingStrategy::Never.into());
        Some(formatter.ok()?.format(&written.parse().ok()?).to_string())
    };
    localised().unwrap_or_else(|| written.to_owned())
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
